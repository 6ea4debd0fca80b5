"""Files that Qt writes into memory, and the pages of a PDF. Any thread may use them."""

from collections.abc import Iterator
from contextlib import contextmanager

from PySide6.QtCore import QBuffer, QIODevice, QLocale, QMarginsF
from PySide6.QtGui import QPageLayout, QPageSize, QPainter, QPdfWriter

from core import __version__

_LETTER_COUNTRIES = (QLocale.Country.UnitedStates, QLocale.Country.Canada)


def memory_file() -> QBuffer:
    buffer = QBuffer()
    buffer.open(QIODevice.OpenModeFlag.WriteOnly)
    return buffer


def content_of(buffer: QBuffer) -> bytes:
    return bytes(buffer.data().data())


def usual_paper() -> QPageSize:
    """The size that printers hold where the user lives."""
    sizes = QPageSize.PageSizeId
    return QPageSize(sizes.Letter if QLocale().territory() in _LETTER_COUNTRIES else sizes.A4)


@contextmanager
def pdf_pages(
    buffer: QBuffer, size: QPageSize, title: str, dots_an_inch: int, margin_mm: float = 0
) -> Iterator[tuple[QPdfWriter, QPainter]]:
    writer = QPdfWriter(buffer)
    writer.setPageSize(size)
    margins = QMarginsF(margin_mm, margin_mm, margin_mm, margin_mm)
    writer.setPageMargins(margins, QPageLayout.Unit.Millimeter)
    writer.setResolution(dots_an_inch)
    writer.setTitle(title)
    writer.setCreator(f"Foldwise {__version__}")
    with QPainter(writer) as painter:
        yield writer, painter
