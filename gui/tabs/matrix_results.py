"""Gathers what the Matrix tab shows."""

from dataclasses import dataclass

from core.analysis import sentences
from core.analysis.contenders import Contender, Field
from core.charts.matrices import HeatMatrix, Shown, confusion_heat, cost_heat
from core.charts.scene import Scene
from core.edits.data import with_focus
from core.errors import Progress
from core.metrics.per_class import class_report
from core.project import Project
from core.report.matrix_sheets import metrics_sheet, per_class_sheet, side_by_side_sheet
from core.report.mix_ups import mix_ups
from core.report.sheet import Sheet

SIDE_BY_SIDE, PER_CLASS, MIX_UPS = TABLES = "Side by side", "Per class", "Mix-ups"


@dataclass(frozen=True)
class Measured:
    """`tables` are those that apply, and `mixed_cells` go with the rows of the mix-ups."""

    focus: Contender
    peers: list[str]
    confusion: HeatMatrix
    costs: HeatMatrix
    sentence: str
    detail: str
    metrics: Sheet
    tables: dict[str, Sheet]
    mixed_cells: list[tuple[int, int]]
    notes: list[str]


def measure(project: Project, shown: Shown, progress: Progress) -> Measured:
    focus = Scene(Field(project)).focus
    # The peers are those of the matrix that is shown, whoever leads.
    field, tally = Field(with_focus(project, focus.name)), focus.tally
    mixed = mix_ups(tally) if len(focus.labels) > 2 else None
    tables = {SIDE_BY_SIDE: side_by_side_sheet(field.peers)} if len(field.peers) > 1 else {}
    tables[PER_CLASS] = per_class_sheet(tally)
    if mixed:
        tables[MIX_UPS] = mixed.sheet
    first, *rest = _sentences(field, focus)
    return Measured(
        focus,
        [one.name for one in field.peers],
        confusion_heat(focus.name, tally.confusion, shown),
        cost_heat(tally.confusion.labels, tally.costs),
        first,
        " ".join(rest),
        metrics_sheet(tally),
        tables,
        mixed.cells if mixed else [],
        class_report(tally).notes if mixed else [],
    )


def _sentences(field: Field, focus: Contender) -> list[str]:
    """Whoever types a second matrix wants to know first which is cheaper."""
    said = [sentences.accuracy_sentence(focus), sentences.cost_sentence(field.peers)]
    if focus.assessment is None and len(field.peers) > 1 and focus.tally.confusion.total:
        said = [*said[::-1], sentences.reigns_sentence(field)]
    return list(filter(None, said))
