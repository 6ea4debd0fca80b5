"""A report as a PDF, with text that can be selected and figures that are vectors."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPen

from core.errors import Progress
from core.report.blocks import (
    Answer,
    Block,
    Bullets,
    Facts,
    Figure,
    Heading,
    Paragraph,
    Part,
    Report,
    Section,
    Tiles,
)
from core.report.sheet import Sheet
from gui.export.drawing import Drawing
from gui.export.paper import CAPTION, POINT, Paper, Style
from gui.export.paper_table import PaperTable
from gui.export.pictures import PDF_DOTS_AN_INCH
from gui.pdf import content_of, memory_file, pdf_pages, usual_paper
from gui.theme import LIGHT

_TITLE, _SUBTITLE = Style(19, bold=True), Style(9, colour=LIGHT.muted)
_SECTION, _HEADING = Style(13, bold=True), Style(10.5, bold=True)
_ANSWER, _BODY = Style(11, bold=True), Style(9)
_TILE = (Style(17, True, LIGHT.accent), Style(8.5), Style(7, colour=LIGHT.muted))
_FACT_NAME, _FACT = Style(8, colour=LIGHT.muted), Style(8)
_KEY = Style(8, colour=LIGHT.muted)
_PAD = 7 * POINT
# A heading is never left at the foot of a page with less than this under it.
_UNDER_A_HEADING = 110 * POINT


def report_pdf(report: Report, drawings: Mapping[Figure, Drawing], progress: Progress) -> bytes:
    buffer = memory_file()
    with pdf_pages(buffer, usual_paper(), report.title, PDF_DOTS_AN_INCH) as (writer, painter):
        paper = Paper(writer, painter, f"{report.title} · {report.subtitle}")
        paper.flow(report.title, _TITLE)
        paper.flow(report.subtitle, _SUBTITLE)
        for place, part in enumerate(report.parts):
            if place and report.parts[place - 1].section is Section.SUMMARY:
                paper.new_page()
            _part(paper, part, drawings, progress)
    return content_of(buffer)


def _part(paper: Paper, part: Part, drawings: Mapping[Figure, Drawing], progress: Progress) -> None:
    paper.skip(14)
    illustrated = any(isinstance(block, Figure) for block in part.blocks)
    needs_more = illustrated or part.section is Section.PROVENANCE
    paper.need(_UNDER_A_HEADING * (2.4 if needs_more else 1))
    paper.flow(part.section, _SECTION)
    paper.skip(2)
    paper.rule(paper.width, LIGHT.accent, 1.2)
    paper.skip(8)
    for blocks in _side_by_side(part.blocks):
        progress(f"Writing page {paper.page}", None)
        if figures := [block for block in blocks if isinstance(block, Figure)]:
            _figures(paper, figures, drawings)
        else:
            _block(paper, blocks[0])
        paper.skip(6)


def _side_by_side(blocks: Sequence[Block]) -> Iterator[Sequence[Block]]:
    """One at a time, but narrow figures in twos."""
    for narrow, run in groupby(blocks, lambda block: isinstance(block, Figure) and not block.wide):
        own, across = list(run), 2 if narrow else 1
        for start in range(0, len(own), across):
            yield own[start : start + across]


def _block(paper: Paper, block: Block) -> None:
    match block:
        case Heading(text):
            paper.skip(6)
            paper.need(_UNDER_A_HEADING * 0.7)
            paper.flow(text, _HEADING)
        case Answer(text):
            _answer(paper, text)
        case Paragraph(text):
            paper.flow(text, _BODY)
        case Bullets(entries):
            _bullets(paper, entries)
        case Tiles():
            _tiles(paper, block)
        case Facts(entries):
            _facts(paper, entries)
        case Sheet():
            paper.skip(5)
            PaperTable(paper, block).write()
            paper.skip(3)


def _figures(paper: Paper, figures: Sequence[Figure], drawings: Mapping[Figure, Drawing]) -> None:
    width = paper.width if figures[0].wide else paper.width / 2
    room = width - _PAD
    caption = max(paper.height_of(figure.caption, CAPTION, room) for figure in figures)
    key = max(paper.height_of(own.key, _KEY, room) if own.key else 0 for own in figures)
    plot = max(drawings[own].height * width / drawings[own].width for own in figures)
    paper.skip(4)
    paper.need(caption + key + plot)
    for place, figure in enumerate(figures):
        left, drawing = paper.left + place * width, drawings[figure]
        drawing.paint(paper.painter, left, paper.y + caption + key, width / drawing.width)
        paper.write(figure.caption, CAPTION, left, paper.y, room)
        paper.write(figure.key, _KEY, left, paper.y + caption, room)
    paper.y += caption + key + plot


def _answer(paper: Paper, text: str) -> None:
    width = paper.width - 3 * _PAD
    height = paper.height_of(text, _ANSWER, width) + 2 * _PAD
    paper.need(height)
    box = QRectF(paper.left, paper.y, paper.width, height)
    paper.painter.fillRect(box, LIGHT.tint(LIGHT.accent, 0.07))
    paper.painter.fillRect(QRectF(paper.left, paper.y, 3 * POINT, height), QColor(LIGHT.accent))
    paper.write(text, _ANSWER, paper.left + 1.7 * _PAD, paper.y + _PAD, width)
    paper.y += height


def _bullets(paper: Paper, entries: Sequence[str]) -> None:
    indent = 12 * POINT
    for entry in entries:
        paper.need(paper.height_of(entry, _BODY, paper.width - indent))
        paper.write("•", _BODY, paper.left, paper.y, indent)
        paper.flow(entry, _BODY, indent)
        paper.skip(3.5)


def _tiles(paper: Paper, block: Tiles) -> None:
    step = (paper.width + _PAD) / len(block.tiles)
    width = step - 3 * _PAD
    # Each of the three lines starts at one height in all the tiles.
    heights = [
        max(paper.height_of(text, style, width) for text in texts) + 2 * POINT
        for style, texts in zip(_TILE, zip(*block.tiles, strict=True), strict=True)
    ]
    whole = sum(heights) + 1.6 * _PAD
    paper.need(whole)
    for place, tile in enumerate(block.tiles):
        left, top = paper.left + place * step, paper.y + _PAD
        paper.painter.setPen(QPen(QColor(LIGHT.rule), 0.7 * POINT))
        paper.painter.setBrush(Qt.BrushStyle.NoBrush)
        paper.painter.drawRoundedRect(QRectF(left, paper.y, step - _PAD, whole), _PAD / 2, _PAD / 2)
        for text, style, height in zip(tile, _TILE, heights, strict=True):
            paper.write(text, style, left + _PAD, top, width)
            top += height
    paper.y += whole


def _facts(paper: Paper, entries: Sequence[tuple[str, str]]) -> None:
    indent = 0.25 * paper.width
    for name, value in entries:
        own = paper.height_of(name, _FACT_NAME, indent - _PAD)
        height = max(own, paper.height_of(value, _FACT, paper.width - indent))
        paper.need(height)
        paper.write(name, _FACT_NAME, paper.left, paper.y, indent - _PAD)
        paper.write(value, _FACT, paper.left + indent, paper.y, paper.width - indent)
        paper.y += height + 3 * POINT
