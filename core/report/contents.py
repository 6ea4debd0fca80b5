"""Puts a report together: each section's answer, then its pictures, then its numbers."""

from collections import Counter
from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from datetime import date
from functools import partial

from core.analysis import doubts, sentences
from core.analysis.areas import Areas, auc_name
from core.analysis.contenders import Contender, Field
from core.analysis.uncertainty import cap_check, held_out_tally
from core.charts.chart import Chart, Note
from core.charts.comparisons import PICTURES, usual_picture
from core.charts.experiment import experiment_charts
from core.charts.matrices import confusion_heat, cost_heat
from core.charts.scene import Scene
from core.charts.views import VIEWS
from core.comparison import words
from core.errors import InputError
from core.metrics.per_class import class_report
from core.project import Project
from core.report import comparison_sheets, curve_sheets, experiment_words, matrix_sheets, provenance
from core.report.blocks import (
    Answer,
    Block,
    Facts,
    Figure,
    Heading,
    Part,
    Report,
    Section,
    bullets,
    in_print,
    paragraphs,
)
from core.report.experiment_sheets import experiment_sheets
from core.report.mix_ups import mix_ups
from core.report.sheet import Cell, Sheet, number_cell
from core.report.subject import OPTIMISTIC, Subject
from core.report.summary import summary_blocks
from core.text import listed, quoted

TITLE = "Classifier evaluation"
# Only so many get a matrix and a table of their own.
_MOST_IN_FULL = 4
_MOST_CURVES = 8
_MOST_CLASSES_IN_HALF = 4
_MOST_CLASS_CURVES = 6
# A larger matrix comes with a list of its worst cells.
_MOST_CLASSES_TAKEN_IN, _MOST_MIX_UPS = 10, 15
_ROC_KEY = "A filled mark is a model's operating point, and a hollow one its equal error rate."
_SMALL_VIEWS = ("PR", "Scores", "Cost", "Calibration")
_WITH_MODELS_NUMBERS = (Section.SUMMARY, Section.CURVES, Section.MATRICES, Section.COMPARISON)


def sections_of(project: Project) -> list[Section]:
    """Those that this project has something for."""
    models, data = project.shown_models, project.predictions or project.dataset
    results = bool(project.shown_names or project.results)
    present = {
        Section.SUMMARY: results,
        Section.DATA: data is not None or bool(project.notes),
        Section.CURVES: any(model.scores for model in models),
        Section.MATRICES: bool(project.shown_names),
        Section.COMPARISON: project.results is not None or len(models) > 1,
        Section.EXPERIMENT: project.experiment is not None and bool(models),
    }
    return [section for section in Section if present.get(section, True)] if results else []


def require_results(project: Project) -> None:
    if not sections_of(project):
        raise InputError("There are no results yet: open predictions, results or a matrix first.")


def report_of(
    subject: Subject, wanted: Collection[Section] = tuple(Section), title: str = ""
) -> Report:
    require_results(subject.project)
    sections = [section for section in sections_of(subject.project) if section in wanted]
    if not wanted:
        raise InputError("Choose at least one section.")
    if not sections:
        present = listed(sections_of(subject.project), 10)
        raise InputError(f"None of these sections has anything in it. There is {present}.")
    parts: list[Part] = []
    numbers: Counter[str] = Counter()
    for section in sections:
        subject.progress("Writing the report", len(parts) / len(sections))
        blocks = _BLOCKS[section](subject)
        if subject.optimistic and section in _WITH_MODELS_NUMBERS:
            blocks.insert(0, Answer(OPTIMISTIC))
        parts.append(Part(section, in_print(blocks, numbers)))
    about = [sentences.data_summary(subject.project), date.today().isoformat()]
    return Report(title.strip() or TITLE, " · ".join(filter(None, about)), parts)


def _figures(makers: Sequence[Callable[[], Chart]], wide: bool, key: str = "") -> list[Block]:
    """Those that apply: raw scores, for one, have no calibration."""
    figures: list[Block] = []
    for make in makers:
        try:
            figures.append(Figure(make(), wide, key))
        except InputError:
            continue
    return figures


def _only_the_best(subject: Subject, most: int) -> list[Block]:
    count = len(subject.field.contenders)
    return paragraphs(f"The figures show the best {most} of {count}.") if count > most else []


def _data(subject: Subject) -> list[Block]:
    data = subject.project.dataset or subject.project.predictions
    notes = bullets(*subject.guesses, *subject.all_notes, *doubts.warnings(subject.field))
    blocks = paragraphs(sentences.class_balance(data)) if data else []
    return [*blocks, *notes]


def _curves(subject: Subject) -> list[Block]:
    if not subject.has_positive:
        return _curves_of_each_class(subject)
    field, scene = subject.field, Scene(subject.best(_MOST_CURVES))
    blocks: list[Block] = [Answer(sentences.point_sentence(field))]
    if len(scene.focus.labels) > 2:
        blocks += paragraphs(
            f"The curves are of {quoted(scene.focus.positive_label)} against the rest."
        )
    blocks += _only_the_best(subject, _MOST_CURVES)
    blocks += _figures([partial(VIEWS["ROC"].chart, scene)], True, _ROC_KEY)
    blocks += _figures([partial(_small_chart, name, scene) for name in _SMALL_VIEWS], wide=False)
    blocks += [curve_sheets.areas_sheet(field, subject.intervals), curve_sheets.points_sheet(field)]
    if leader := scene.focus.assessment:
        held_out = held_out_tally(leader, subject.progress)
        costed = not leader.decides_among_all
        point = curve_sheets.point_sheet(scene.focus.two_class_tally, held_out, costed)
        blocks.append(replace(point, title=f"Operating point of {leader.name}"))
        cap = cap_check(leader)
        blocks += paragraphs(cap.sentence if cap else "")
    if len(field.peers) > 1:
        blocks += paragraphs(sentences.reigns_sentence(field))
    return blocks


def _small_chart(view: str, scene: Scene) -> Chart:
    """Less the notes at its operating point, which have no room. The tables give their numbers."""
    chart = VIEWS[view].chart(scene)
    return replace(chart, moving=[layer for layer in chart.moving if not isinstance(layer, Note)])


def _curves_of_each_class(subject: Subject) -> list[Block]:
    """Where there are many classes, and the user has singled none out."""
    project, predictions = subject.best(_MOST_CURVES).project, subject.models[0].predictions
    counts = dict(zip(predictions.classes, predictions.class_counts.tolist(), strict=True))
    largest = sorted(counts, key=lambda label: -counts[label])[:_MOST_CLASS_CURVES]
    scenes = [Scene(Field(replace(project, positives=(label,)))) for label in largest]
    which = "each class" if len(counts) == len(largest) else f"the {len(largest)} largest classes"
    areas = {one.name: Areas(one) for one in subject.models if Areas(one).is_macro}
    rows = [
        [Cell(name), *(number_cell(own.value("auc", weighted)) for weighted in (False, True))]
        for name, own in areas.items()
    ]
    auc = auc_name(predictions)
    sheet = Sheet("Over all classes", ["Model", f"{auc}, macro", f"{auc}, weighted"], rows)
    return [
        *paragraphs(f"The curves are of {which} against the rest. {_ROC_KEY}"),
        *_only_the_best(subject, _MOST_CURVES),
        *_figures([partial(VIEWS["ROC"].chart, scene) for scene in scenes if scene.curves], False),
        *([sheet] if rows else []),
    ]


def _matrices(subject: Subject) -> list[Block]:
    field, every = subject.field, subject.from_the_best
    shown, leader = every[:_MOST_IN_FULL], subject.leader or every[0]
    blocks: list[Block] = [Answer(sentences.accuracy_sentence(leader))]
    blocks += paragraphs(sentences.cost_sentence(field.peers) if leader.tally.has_costs else "")
    heats = [confusion_heat(one.name, one.tally.confusion) for one in shown]
    if leader.tally.has_costs:
        heats.append(cost_heat(leader.labels, leader.tally.costs))
    blocks += _only_the_best(subject, _MOST_IN_FULL)
    blocks += [Figure(heat.chart(), len(heat.labels) > _MOST_CLASSES_IN_HALF) for heat in heats]
    if len(field.peers) > 1:
        blocks.append(matrix_sheets.side_by_side_sheet([o for o in every if o in field.peers]))
    metrics = matrix_sheets.metrics_sheet(leader.tally)
    blocks.append(replace(metrics, title=f"Metrics of {leader.name}"))
    if len(leader.labels) > _MOST_CLASSES_TAKEN_IN and (errors := mix_ups(leader.tally).sheet).rows:
        title = f"The worst mix-ups of {leader.name}"
        blocks.append(replace(errors, title=title, rows=errors.rows[:_MOST_MIX_UPS]))
    for one in shown:
        blocks += _per_class(one)
    return blocks


def _per_class(one: Contender) -> list[Block]:
    if len(one.labels) == 2:
        return []
    sheet = matrix_sheets.per_class_sheet(one.tally)
    titled = replace(sheet, title=f"Each class, for {one.name}")
    return [titled, *bullets(*class_report(one.tally).notes)]


def _comparison(subject: Subject) -> list[Block]:
    verdict = subject.verdict
    if verdict is None:
        return paragraphs(subject.why_no_verdict)
    pair = words.key_pair(verdict)
    pictures = dict.fromkeys([usual_picture(verdict), "Differences"])
    sheets = [
        comparison_sheets.ranking_sheet(verdict),
        comparison_sheets.tests_sheet(pair),
        comparison_sheets.pairs_sheet(verdict),
    ]
    if subject.blocks_are_rows:
        pictures = {"Differences": None}
    elif verdict.values is not None:
        sheets.append(comparison_sheets.results_sheet(verdict))
    return [
        Answer(words.headline(verdict)),
        *paragraphs(
            words.why_this_test(verdict), words.disagreement(pair), words.chances_sentence(pair)
        ),
        *bullets(*verdict.notes),
        *_figures([partial(PICTURES[name], subject.project, verdict) for name in pictures], True),
        *sheets,
    ]


def _experiment(subject: Subject) -> list[Block]:
    findings = subject.findings
    if findings is None:
        return []
    experiment = findings.experiment
    return [
        Answer(experiment_words.headline(findings)),
        *paragraphs(*experiment_words.details(findings)),
        *bullets(*experiment_words.failure_lines(experiment), *experiment.notes),
        *map(Figure, experiment_charts(findings)),
        *experiment_sheets(findings),
    ]


def _provenance(subject: Subject) -> list[Block]:
    files = provenance.file_facts(subject)
    blocks: list[Block] = [Heading("Input files"), Facts(files)] if files else []
    return [*blocks, Heading("Settings"), Facts(provenance.setting_facts(subject))]


_BLOCKS: dict[Section, Callable[[Subject], list[Block]]] = {
    Section.SUMMARY: summary_blocks,
    Section.DATA: _data,
    Section.CURVES: _curves,
    Section.MATRICES: _matrices,
    Section.COMPARISON: _comparison,
    Section.EXPERIMENT: _experiment,
    Section.METHODS: lambda subject: paragraphs(*provenance.methods(subject)),
    Section.PROVENANCE: _provenance,
}
