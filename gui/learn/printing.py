"""Pages of HTML as a PDF, black on white whatever the screen's colours.

Every Qt object here is made and dropped within one call, so any thread may make it.
"""

from collections.abc import Sequence

from PySide6.QtCore import QBuffer, QIODevice, QLocale, QMarginsF, QRectF, QSizeF
from PySide6.QtGui import QFont, QPageLayout, QPageSize, QPainter, QPdfWriter, QTextDocument

from core.errors import Progress
from gui import theme
from gui.learn.page_view import style_sheet

_POINTS = 11
_MARGIN_MM = 20
# The pages' margins and paddings are in the pixels of an ordinary screen.
_DOTS_AN_INCH = 96
_LETTER_COUNTRIES = (QLocale.Country.UnitedStates, QLocale.Country.Canada)


def as_pdf(parts: Sequence[str], title: str, font_family: str, progress: Progress) -> bytes:
    """Each part starts on a new page."""
    buffer = QBuffer()
    buffer.open(QIODevice.OpenModeFlag.WriteOnly)
    writer = _writer(buffer, title)
    page = QRectF(0, 0, writer.width(), writer.height())
    with QPainter(writer) as painter:
        for done, html in enumerate(parts):
            progress("Printing", done / len(parts))
            document = _laid_out(html, font_family, writer)
            for number in range(document.pageCount()):
                if done or number:
                    writer.newPage()
                painter.resetTransform()
                painter.translate(0, -number * page.height())
                document.drawContents(painter, page.translated(0, number * page.height()))
    return bytes(buffer.data().data())


def _writer(buffer: QBuffer, title: str) -> QPdfWriter:
    writer = QPdfWriter(buffer)
    writer.setTitle(title)
    writer.setCreator("Foldwise")
    writer.setResolution(_DOTS_AN_INCH)
    sizes, letter = QPageSize.PageSizeId, QLocale.system().territory() in _LETTER_COUNTRIES
    writer.setPageSize(QPageSize(sizes.Letter if letter else sizes.A4))
    writer.setPageMargins(QMarginsF(*[_MARGIN_MM] * 4), QPageLayout.Unit.Millimeter)
    return writer


def _laid_out(html: str, font_family: str, writer: QPdfWriter) -> QTextDocument:
    document = QTextDocument()
    document.documentLayout().setPaintDevice(writer)
    document.setDefaultFont(QFont(font_family, _POINTS))
    document.setDefaultStyleSheet(style_sheet(theme.LIGHT))
    document.setHtml(f'<body style="color: black">{html}</body>')
    document.setPageSize(QSizeF(writer.width(), writer.height()))
    return document
