"""Pages of HTML as a PDF, black on white whatever the screen's colours.

Every Qt object here is made and dropped within one call, so any thread may make it.
"""

from collections.abc import Sequence

from PySide6.QtCore import QRectF, QSizeF
from PySide6.QtGui import QFont, QPdfWriter, QTextDocument

from core.errors import Progress
from gui import theme
from gui.learn.page_view import style_sheet
from gui.pdf import content_of, memory_file, pdf_pages, usual_paper

_POINTS = 11
_MARGIN_MM = 20
# The pages' margins and paddings are in the pixels of an ordinary screen.
_DOTS_AN_INCH = 96


def as_pdf(parts: Sequence[str], title: str, font_family: str, progress: Progress) -> bytes:
    """Each part starts on a new page."""
    buffer = memory_file()
    with pdf_pages(buffer, usual_paper(), title, _DOTS_AN_INCH, _MARGIN_MM) as (writer, painter):
        page = QRectF(0, 0, writer.width(), writer.height())
        for done, html in enumerate(parts):
            progress("Printing", done / len(parts))
            document = _laid_out(html, font_family, writer)
            for number in range(document.pageCount()):
                if done or number:
                    writer.newPage()
                painter.resetTransform()
                painter.translate(0, -number * page.height())
                document.drawContents(painter, page.translated(0, number * page.height()))
    return content_of(buffer)


def _laid_out(html: str, font_family: str, writer: QPdfWriter) -> QTextDocument:
    document = QTextDocument()
    document.documentLayout().setPaintDevice(writer)
    document.setDefaultFont(QFont(font_family, _POINTS))
    document.setDefaultStyleSheet(style_sheet(theme.LIGHT))
    document.setHtml(f'<body style="color: black">{html}</body>')
    document.setPageSize(QSizeF(writer.width(), writer.height()))
    return document
