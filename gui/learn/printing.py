"""A page of HTML as a PDF, black on white whatever the screen's colours."""

from PySide6.QtCore import QBuffer, QIODevice, QLocale, QMarginsF, QSizeF
from PySide6.QtGui import QFont, QPageLayout, QPageSize, QPdfWriter, QTextDocument

from gui import theme
from gui.learn.page_view import style_sheet

_POINTS = 11
_MARGIN_MM = 20
# The pages' margins and paddings are in the pixels of an ordinary screen.
_DOTS_AN_INCH = 96


def as_pdf(html: str, title: str) -> bytes:
    buffer = QBuffer()
    buffer.open(QIODevice.OpenModeFlag.WriteOnly)
    writer = QPdfWriter(buffer)
    writer.setTitle(title)
    writer.setCreator("Foldwise")
    writer.setResolution(_DOTS_AN_INCH)
    letter = QLocale.system().territory() in (QLocale.Country.UnitedStates, QLocale.Country.Canada)
    writer.setPageSize(
        QPageSize(QPageSize.PageSizeId.Letter if letter else QPageSize.PageSizeId.A4)
    )
    writer.setPageMargins(QMarginsF(*[_MARGIN_MM] * 4), QPageLayout.Unit.Millimeter)
    document = QTextDocument()
    document.documentLayout().setPaintDevice(writer)
    document.setDefaultFont(QFont(theme.scaled_font().family(), _POINTS))
    document.setDefaultStyleSheet(style_sheet(theme.LIGHT))
    document.setHtml(html)
    document.setPageSize(QSizeF(writer.width(), writer.height()))
    document.print_(writer)
    return bytes(buffer.data().data())
