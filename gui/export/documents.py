"""Writes a report, a workbook or the decisions. The window and `foldwise report` both come here."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from pathlib import Path

from core.errors import InputError, Progress
from core.report.blocks import Figure, Report, Section
from core.report.contents import report_of
from core.report.decisions import write_decisions
from core.report.subject import Subject
from core.report.web_page import as_html
from core.report.workbook import write_workbook
from core.saving.files import replacing, write_file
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
    if suffix not in list(Form):
        raise InputError(f"The name has to end in {listed(Form, last='or')}.", file=path.name)
    return Form(suffix)


@dataclass(frozen=True)
class Order:
    """Where to write. `inputs` are the files that it must not take the place of."""

    path: Path
    inputs: Sequence[Path] = ()


def draw(figure: Figure) -> Drawing:
    """Call it on the UI thread. All the rest can run on any."""
    width, points = (_WIDE, 8.5) if figure.wide else (_NARROW, 7.5)
    # Its title is in the caption, which can wrap.
    chart = replace(figure.chart, title="")
    return drawing_of(chart, Look(width, round(width * figure.shape), points, grows=True))


def write_report(
    report: Report, drawings: Mapping[Figure, Drawing], order: Order, progress: Progress
) -> None:
    if form_of(order.path) is Form.PDF:
        content = report_pdf(report, drawings, progress)
    else:
        pictures = {}
        for number, (figure, drawing) in enumerate(drawings.items()):
            progress("Writing the figures", number / len(drawings))
            pictures[figure] = as_svg(drawing, f"figure{number}-")
        content = as_html(report, pictures).encode("utf-8", "replace")
    progress("Writing the report", None)
    write_file(order.path, content, order.inputs)


def write_table(subject: Subject, order: Order) -> None:
    with replacing(order.path, order.inputs) as stream:
        if form_of(order.path) is Form.WORKBOOK:
            write_workbook(subject, stream)
        else:
            write_decisions(subject.project, stream, subject.progress)
        subject.progress("Writing", None)


def export(
    subject: Subject, order: Order, sections: Collection[Section] = tuple(Section), title: str = ""
) -> None:
    """Any form from start to end, for a caller with no window to keep moving."""
    if form_of(order.path).has_sections:
        report = report_of(subject, sections, title)
        drawings = {figure: draw(figure) for figure in report.figures}
        write_report(report, drawings, order, subject.progress)
    else:
        write_table(subject, order)
