"""The workbook's tables: whole, and with each number in a cell of its own."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from core.analysis.areas import SCORE_METRICS, Areas, auc_name
from core.analysis.contenders import Contender
from core.analysis.uncertainty import held_out_tally
from core.comparison import words
from core.comparison.settings import TEST_NAMES
from core.comparison.verdict import Verdict
from core.curves.curve import Curve
from core.curves.rules import Stakes
from core.data import Mask
from core.metrics.confusion import plain_costs
from core.metrics.names import METRICS
from core.metrics.value import Value
from core.report import comparison_sheets, curve_sheets, matrix_sheets, provenance
from core.report.blocks import Answer, Bullets, Paragraph
from core.report.curve_sheets import WITH_INTERVALS
from core.report.cut_offs import cut_off_columns, cut_off_headers, few_levels
from core.report.experiment_sheets import experiment_sheets
from core.report.sheet import Cell, LazyRows, Sheet, number_cell
from core.report.subject import Subject
from core.report.summary import summary_blocks
from core.text import amount, fixed, p_value

# A curve with more cut-offs than its share of these is listed at about that many.
_CUT_OFFS_OF_ONE, _CUT_OFFS_OF_ALL = 2000, 10_000
# A matrix of more classes than this is a list of its cells, and a cost matrix of its own costs.
_MOST_CLASSES_IN_A_GRID = 100
_VALUE_HEADERS = ["Value", "95% low", "95% high", "Note"]


class Tab(NamedTuple):
    """One tab of the workbook, with its tables from the top down."""

    name: str
    sheets: Sequence[Sheet]


def tabs_of(subject: Subject) -> Iterator[Tab]:
    yield Tab("Summary", [_texts("Summary", _summary(subject))])
    contenders = subject.from_the_best
    curves = [(one.name, one.curve, one.stakes) for one in subject.models if one.curve]
    if curves:
        models = curve_sheets.models_sheet(subject.field)
        # The intervals have cells of their own in the next tab.
        yield Tab("Models", [replace(models, title=models.title.removesuffix(WITH_INTERVALS))])
        yield Tab("Areas", [_areas(subject)])
    if contenders:
        yield Tab("Metrics", [_metrics(subject, contenders)])
        yield Tab("Matrices", [_confusion(one) for one in contenders])
        yield Tab("Per class", [_per_class(one) for one in contenders])
        yield Tab("Costs", [_costs(subject.leader or contenders[0])])
    if curves:
        most = min(_CUT_OFFS_OF_ONE, _CUT_OFFS_OF_ALL // len(curves))
        yield Tab("Cut-offs", [_cut_offs(*own, most) for own in curves])
    if verdict := subject.verdict:
        yield Tab("Ranking", [comparison_sheets.ranking_sheet(verdict)])
        if verdict.values is not None:
            yield Tab("Results", [comparison_sheets.results_sheet(verdict)])
        yield Tab("Pairs", [_pairs(verdict)])
        key_tests = comparison_sheets.tests_sheet(words.key_pair(verdict))
        yield Tab("Tests", [key_tests, _tests(verdict)])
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


def _number(number: float | None) -> Cell:
    return number_cell(number, partial(fixed, places=4))


def _value_cells(value: Value) -> list[Cell]:
    numbers = [value.number, *(value.interval or (None, None))]
    return [*map(_number, numbers), Cell(value.note)]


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


def _matrix(title: str, labels: Sequence[str], values: NDArray[Any]) -> Sheet:
    def row(place: int) -> list[Cell]:
        return [Cell(labels[place]), *(Cell("", value) for value in values[place].tolist())]

    return Sheet(title, [matrix_sheets.AXES, *labels], LazyRows(len(labels), row))


def _listed_cells(title: str, labels: Sequence[str], values: NDArray[Any], which: Mask) -> Sheet:
    actual, predicted = np.nonzero(which)

    def row(place: int) -> list[Cell]:
        at = actual[place], predicted[place]
        return [Cell(labels[at[0]]), Cell(labels[at[1]]), Cell("", values[at].item())]

    return Sheet(title, ["Actual", "Predicted", "Value"], LazyRows(len(actual), row))


def _confusion(one: Contender) -> Sheet:
    title, counts = f"Confusion matrix of {one.name}", one.tally.confusion.counts
    if len(one.labels) <= _MOST_CLASSES_IN_A_GRID:
        return _matrix(title, one.labels, counts)
    return _listed_cells(f"{title}: the cells that are not 0", one.labels, counts, counts != 0)


def _costs(one: Contender) -> Sheet:
    costs = one.tally.costs
    if len(one.labels) <= _MOST_CLASSES_IN_A_GRID:
        return _matrix("Cost matrix", one.labels, costs)
    title = "Cost matrix: an error costs 1 and a right answer 0, except in these cells"
    return _listed_cells(title, one.labels, costs, costs != plain_costs(len(costs)))


def _per_class(one: Contender) -> Sheet:
    return replace(matrix_sheets.per_class_sheet(one.tally), title=f"Each class, for {one.name}")


def _cut_offs(name: str, curve: Curve, stakes: Stakes, most: int) -> Sheet:
    levels, title = curve.spread_levels(most * 2 // 5, most // 20)[::-1], f"Some cut-offs of {name}"
    if (every := few_levels(curve, most)) is not None:
        levels, title = every[1:], f"All cut-offs of {name}"
    columns = [column.tolist() for column in cut_off_columns(curve, stakes, levels)]

    def row(place: int) -> list[Cell]:
        own = [column[place] for column in columns]
        threshold_and_counts = [Cell("", number) for number in own[:5]]
        return threshold_and_counts + [Cell(f"{rate:.4f}", rate) for rate in own[5:]]

    return Sheet(title, cut_off_headers(stakes), LazyRows(len(levels), row))


def _pairs(verdict: Verdict) -> Sheet:
    def row(place: int) -> list[Cell]:
        pair = verdict.pairs[place]
        estimate, interval = pair.size
        cells = [_number(own) for own in (pair.difference, estimate, *(interval or (None, None)))]
        cells += [number_cell(count, amount) for count in pair.record or (None, None, None)]
        cells += [_number(pair.effect), number_cell(pair.p_adjusted(), p_value)]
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
    rows = LazyRows(len(verdict.pairs) * len(tests), row)
    return Sheet("Every test of every pair", headers, rows)
