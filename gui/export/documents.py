"""Writes a report, a workbook or the decisions. The window and `foldwise report` both come here."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from pathlib import Path

from core.errors import InputError, Progress
from core.report.blocks import Figure, Report, Section
from core.report.contents import report_of
from core.report.decisions import write_decisions
from core.report.subject import Subject
from core.report.web_page import as_html
from core.report.workbook import write_workbook
from core.saving.files import replacing
from core.text import listed
from gui.export.drawing import Drawing, Look, drawing_of
from gui.export.paper_report import report_pdf
from gui.export.pictures import as_svg

_WIDE, _NARROW = 680, 340


class Form(StrEnum):
    PDF = ".pdf"
    HTML = ".html"
    WORKBOOK = ".xlsx"
    DECISIONS = ".csv"

    @property
    def has_sections(self) -> bool:
        return self in (Form.PDF, Form.HTML)


def form_of(path: Path) -> Form:
    suffix = path.suffix.lower()
    if suffix == ".htm":
        return Form.HTML
    if suffix not in list(Form):
        raise InputError(f"The name has to end in {listed(Form, last='or')}.", file=path.name)
    return Form(suffix)


@dataclass(frozen=True)
class Order:
    """What is to be written where. `inputs` are the files that it must not take the place of."""

    path: Path
    inputs: Sequence[Path] = ()
    sections: Collection[Section] = field(default_factory=lambda: tuple(Section))
    title: str = ""


def contents(subject: Subject, order: Order) -> Report | None:
    """The first step, for any thread. None where the form has no figures to draw."""
    if form_of(order.path).has_sections:
        return report_of(subject, order.sections, order.title)
    return None


def draw(figure: Figure) -> Drawing:
    """The second step, for each figure, on the UI thread."""
    width, points = (_WIDE, 8.5) if figure.wide else (_NARROW, 7.5)
    return drawing_of(figure.chart, Look(width, round(width * figure.shape), points, grows=True))


def write(
    subject: Subject,
    order: Order,
    report: Report | None,
    drawings: Mapping[Figure, Drawing],
    progress: Progress,
) -> None:
    """The last step, for any thread."""
    form = form_of(order.path)
    with replacing(order.path, order.inputs) as stream:
        if report is None and form is Form.WORKBOOK:
            write_workbook(subject, stream)
        elif report is None:
            write_decisions(subject.project, stream, progress)
        elif form is Form.PDF:
            stream.write(report_pdf(report, drawings, progress))
        else:
            pictures = {}
            for number, (figure, drawing) in enumerate(drawings.items()):
                progress("Writing the figures", number / len(drawings))
                pictures[figure] = as_svg(drawing, f"figure{number}-")
            stream.write(as_html(report, pictures).encode("utf-8", "replace"))


def export(subject: Subject, order: Order) -> None:
    """All three steps, for a caller with no window to keep moving."""
    report = contents(subject, order)
    drawings = {figure: draw(figure) for figure in report.figures} if report else {}
    write(subject, order, report, drawings, subject.progress)
