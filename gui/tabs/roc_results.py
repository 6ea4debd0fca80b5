"""Gathers what the ROC tab shows: at once for each frame of a drag, and the rest when it stops."""

from dataclasses import dataclass

from core.analysis import doubts, sentences
from core.analysis.areas import of_positive
from core.analysis.contenders import Field
from core.analysis.lead import lead
from core.analysis.uncertainty import CapCheck, cap_check, held_out_tally, with_intervals
from core.charts.chart import Chart
from core.charts.scene import Scene
from core.charts.views import VIEWS
from core.errors import InputError, Progress
from core.metrics.table import Tally
from core.project import Project
from core.report.curve_sheets import Intervals, models_sheet, partial_auc_words
from core.report.cut_offs import CutOffs
from core.report.sheet import Sheet

TABLE = "Table"
Picture = Chart | CutOffs | str


@dataclass(frozen=True)
class Quick:
    """A `picture` that is text says why the view cannot be drawn."""

    scene: Scene
    view: str
    picture: Picture
    sentence: str
    detail: str
    cap: CapCheck | None
    warnings: list[str]
    backwards: list[str]
    models: Sheet

    @property
    def project(self) -> Project:
        return self.scene.field.project


@dataclass(frozen=True)
class Slow:
    project: Project
    curves_key: tuple[object, ...]
    intervals: Intervals
    models: Sheet
    lead: str
    held_out: Tally | None


def quick(
    scene: Scene, view: str, last: Quick | None, known: Slow | None, progress: Progress
) -> Quick:
    """Of what is `known` for an earlier threshold, only the intervals of the areas still hold."""
    field, model = scene.field, scene.focus.assessment
    for done, one in enumerate(field.contenders):
        progress("Sorting the scores", done / len(field.contenders))
        _ = one.outcomes
    intervals = known.intervals if known and known.curves_key == scene.curves_key else None
    unchanged = last and last.view == view and last.scene.backdrop_key == scene.backdrop_key
    kept = last if unchanged else None
    return Quick(
        scene,
        view,
        _picture(scene, view, kept.picture if kept else None),
        sentences.point_sentence(field),
        kept.detail if kept else _detail(scene, view),
        cap_check(model) if model else None,
        kept.warnings if kept else doubts.warnings(field),
        kept.backwards if kept else doubts.backwards(field),
        models_sheet(field, intervals),
    )


def _detail(scene: Scene, view: str) -> str:
    model, fpr_range = scene.focus.assessment, scene.field.project.fpr_range
    if view == "Cost ratio":
        return sentences.reigns_sentence(scene.field)
    if model and fpr_range:
        return partial_auc_words(of_positive("partial_auc", model), fpr_range)
    return ""


def _picture(scene: Scene, view: str, kept: Picture | None) -> Picture:
    try:
        if view == TABLE:
            return kept or CutOffs.of(scene.focus_curve, scene.focus.stakes)
        return VIEWS[view].chart(scene, kept if isinstance(kept, Chart) else None)
    except InputError as error:
        return str(error)


def slow(field: Field, progress: Progress) -> Slow:
    scene, intervals = Scene(field), {}
    for done, one in enumerate(field.contenders):
        progress("Resampling", done / len(field.contenders))
        if one.assessment:
            intervals[one.name] = with_intervals(one.assessment)
    leader, model = lead(field, progress), scene.focus.assessment
    held_out = held_out_tally(model, progress) if model else None
    return Slow(
        field.project,
        scene.curves_key,
        intervals,
        models_sheet(field, intervals),
        leader.sentence if leader else "",
        held_out,
    )
