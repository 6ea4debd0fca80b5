"""The workbook's tables: whole, and with each number in a cell of its own."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from numpy.typing import NDArray

from core.analysis.areas import SCORE_METRICS, Areas, auc_name
from core.analysis.contenders import Contender
from core.analysis.points import Assessment
from core.analysis.uncertainty import held_out_tally
from core.comparison import words
from core.comparison.settings import TEST_NAMES
from core.comparison.verdict import Verdict
from core.metrics.table import METRICS
from core.metrics.value import Value
from core.report import comparison_sheets, curve_sheets, matrix_sheets, provenance
from core.report.blocks import Answer, Bullets, Paragraph
from core.report.cut_offs import cut_offs_sheet
from core.report.experiment_sheets import experiment_sheets
from core.report.sheet import Cell, LazyRows, Sheet, number_cell
from core.report.subject import Subject
from core.report.summary import summary_blocks
from core.text import amount, p_value

# A curve with more cut-offs than this is listed at about this many.
_MOST_CUT_OFFS = 2000
_VALUE_HEADERS = ["Value", "95% low", "95% high", "Note"]


class Tab(NamedTuple):
    """One tab of the workbook, with its tables from the top down."""

    name: str
    sheets: Sequence[Sheet]


def tabs_of(subject: Subject) -> Iterator[Tab]:
    yield Tab("Summary", [_texts("Summary", _summary(subject))])
    contenders = subject.from_the_best
    if any(one.curve for one in subject.models):
        yield Tab("Models", [curve_sheets.models_sheet(subject.field)])
        yield Tab("Areas", [_areas(subject)])
    if contenders:
        yield Tab("Metrics", [_metrics(subject, contenders)])
        yield Tab("Matrices", [_confusion(one) for one in contenders])
        yield Tab("Per class", [_per_class(one) for one in contenders])
        leader = subject.leader or contenders[0]
        yield Tab("Costs", [_grid("Cost matrix", leader.labels, leader.tally.costs)])
    if cut_offs := [sheet for one in subject.models if (sheet := _cut_offs(one))]:
        yield Tab("Cut-offs", cut_offs)
    if verdict := subject.verdict:
        yield Tab("Ranking", [comparison_sheets.ranking_sheet(verdict)])
        if verdict.values is not None:
            yield Tab("Results", [comparison_sheets.results_sheet(verdict)])
        yield Tab("Pairs", [_pairs(verdict)])
        yield Tab(
            "Tests", [comparison_sheets.tests_sheet(words.key_pair(verdict)), _tests(verdict)]
        )
    if subject.findings:
        yield Tab("Experiment", experiment_sheets(subject.findings))
    facts = [*provenance.file_facts(subject), *provenance.setting_facts(subject)]
    rows = [[Cell(name), Cell(value)] for name, value in facts]
    yield Tab("Methods", [_texts("Methods", provenance.methods(subject))])
    yield Tab("Provenance", [Sheet("Files and settings", [], rows)])


def _texts(title: str, texts: Sequence[str]) -> Sheet:
    return Sheet(title, [], [[Cell(text)] for text in texts])


def _summary(subject: Subject) -> list[str]:
    texts: list[str] = []
    for block in summary_blocks(subject):
        if isinstance(block, Answer | Paragraph):
            texts.append(block.text)
        elif isinstance(block, Bullets):
            texts += block.entries
    return [*texts, *subject.all_notes]


def _value_cells(value: Value) -> list[Cell]:
    numbers = [value.number, *(value.interval or (None, None))]
    return [*(number_cell(number, amount) for number in numbers), Cell(value.note)]


def _areas(subject: Subject) -> Sheet:
    rows = []
    for one in subject.models:
        areas = Areas(one)
        against = f", {one.positive_label} against the rest" if one.class_count > 2 else ""
        names = {key: metric.name for key, metric in SCORE_METRICS.items()}
        names["auc"] = auc_name(one.predictions)
        values = {names[key] + against: v for key, v in subject.intervals[one.name].items()}
        if areas.is_macro:
            values[f"{names['auc']}, macro"] = areas.value("auc")
            values[f"{names['auc']}, weighted"] = areas.value("auc", weighted=True)
        values |= {names[key]: areas.value(key) for key in ("brier", "log_loss")}
        rows += [[Cell(one.name), Cell(name), *_value_cells(v)] for name, v in values.items()]
    return Sheet("Metrics of the scores, on all rows", ["Model", "Metric", *_VALUE_HEADERS], rows)


def _metrics(subject: Subject, contenders: Sequence[Contender]) -> Sheet:
    rows = []
    for one in contenders:
        held_out = held_out_tally(one.assessment, subject.progress) if one.assessment else None
        values = {one.tally.name_of(key): one.tally[key] for key in METRICS}
        if held_out is not None and len(one.labels) == 2:
            values |= {f"{held_out.name_of(key)}, held out": held_out[key] for key in METRICS}
        rows += [[Cell(one.name), Cell(name), *_value_cells(v)] for name, v in values.items()]
    return Sheet("Metrics at the operating point", ["Model", "Metric", *_VALUE_HEADERS], rows)


def _grid(title: str, labels: Sequence[str], values: NDArray[Any]) -> Sheet:
    def row(place: int) -> list[Cell]:
        return [Cell(labels[place]), *(Cell("", value) for value in values[place].tolist())]

    return Sheet(title, [matrix_sheets.AXES, *labels], LazyRows(len(labels), row))


def _confusion(one: Contender) -> Sheet:
    return _grid(f"Confusion matrix of {one.name}", one.labels, one.tally.confusion.counts)


def _per_class(one: Contender) -> Sheet:
    return replace(matrix_sheets.per_class_sheet(one.tally), title=f"Each class, for {one.name}")


def _cut_offs(one: Assessment) -> Sheet | None:
    if one.curve is None:
        return None
    levels, title = one.curve.all_levels()[1:], f"All cut-offs of {one.name}"
    if len(levels) > _MOST_CUT_OFFS:
        spread = one.curve.spread_levels(_MOST_CUT_OFFS * 2 // 5, _MOST_CUT_OFFS // 20)[::-1]
        title = f"{len(spread):,} of the {len(levels):,} cut-offs of {one.name}"
        levels = spread
    return replace(cut_offs_sheet(one.curve, one.stakes, levels), title=title)


def _pairs(verdict: Verdict) -> Sheet:
    def row(place: int) -> list[Cell]:
        pair = verdict.pairs[place]
        estimate, interval = pair.size
        numbers = [pair.difference, estimate, *(interval or (None, None))]
        numbers += [*(pair.record or (None, None, None)), pair.effect, pair.p_adjusted()]
        cells = [number_cell(number, amount) for number in numbers]
        return [Cell(pair.a), Cell(pair.b), *cells, Cell(pair.level), Cell(pair.better or "")]

    headers = ["A", "B", "Mean A − B", "Estimate of A − B", "Low", "High", "Wins", "Ties", "Losses"]
    headers += [verdict.effect_name or "Effect size", "Adjusted p", "Evidence", "Better"]
    title = f"Pairs, by {TEST_NAMES[verdict.deciding]} at α = {amount(verdict.alpha)}"
    return Sheet(title, headers, LazyRows(len(verdict.pairs), row))


def _tests(verdict: Verdict) -> Sheet:
    tests = list(verdict.outcomes)

    def row(place: int) -> list[Cell]:
        pair, test = verdict.pairs[place // len(tests)], tests[place % len(tests)]
        ps = [number_cell(p, p_value) for p in (pair.p(test), pair.p_adjusted(test))]
        conclusion = Cell(words.test_conclusion(pair, test))
        return [Cell(pair.a), Cell(pair.b), Cell(TEST_NAMES[test]), *ps, conclusion]

    headers = ["A", "B", "Test", "p", "Adjusted p", "Conclusion"]
    return Sheet(
        "Every test of every pair", headers, LazyRows(len(verdict.pairs) * len(tests), row)
    )
