"""Pages of a PDF that fill from the top down. All that is written on them is plain text."""

from dataclasses import dataclass, replace

from PySide6.QtCore import QLineF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QPainter, QPdfWriter, QPen, QTextOption

from core.report.sheet import with_minus_signs
from core.text import in_reading_order
from gui.export.drawing import plain_font
from gui.export.pictures import PDF_DOTS_AN_INCH
from gui.theme import LIGHT

POINT = PDF_DOTS_AN_INCH / 72
_MARGIN = 48 * POINT


@dataclass(frozen=True)
class Style:
    points: float
    bold: bool = False
    colour: str = LIGHT.text
    right: bool = False


CAPTION = Style(9, bold=True)
_FOOTER = Style(7.5, colour=LIGHT.muted)


def _as_set(text: str) -> str:
    """With true minus signs, and no break in the middle of "p = 0.03"."""
    return in_reading_order(with_minus_signs(text).replace("p = ", "p\u00a0=\u00a0"))


class Paper:
    """`y` is where the next thing goes. Lengths are in the PDF's dots; see POINT."""

    def __init__(self, writer: QPdfWriter, painter: QPainter, footer: str) -> None:
        self.painter, self._writer, self._footer = painter, writer, footer
        self.left, self.width = _MARGIN, writer.width() - 2 * _MARGIN
        self.top, self.bottom = _MARGIN, writer.height() - _MARGIN - 6 * POINT
        self.y, self.page = self.top, 1
        self._fonts: dict[tuple[float, bool], QFont] = {}
        self._write_footer()

    def _write_footer(self) -> None:
        y, room = self.bottom + 14 * POINT, self.width * 0.85
        metrics = QFontMetricsF(self._font(_FOOTER), self._writer)
        title = metrics.elidedText(self._footer, Qt.TextElideMode.ElideRight, room - POINT)
        self.write(title, _FOOTER, self.left, y, room)
        self.write(str(self.page), replace(_FOOTER, right=True), self.left, y, self.width)

    def new_page(self) -> None:
        self._writer.newPage()
        self.y, self.page = self.top, self.page + 1
        self._write_footer()

    def fits(self, height: float) -> bool:
        return self.y + height <= self.bottom

    def need(self, height: float) -> None:
        """Turns the page unless there is this much room."""
        if not self.fits(height) and self.y > self.top:
            self.new_page()

    def skip(self, points: float) -> None:
        if self.y > self.top:
            self.y += points * POINT

    def _font(self, style: Style) -> QFont:
        key = (style.points, style.bold)
        if key not in self._fonts:
            self._fonts[key] = plain_font(*key)
        return self._fonts[key]

    def _use(self, style: Style) -> QTextOption:
        self.painter.setFont(self._font(style))
        self.painter.setPen(QColor(style.colour))
        option = QTextOption(
            Qt.AlignmentFlag.AlignRight if style.right else Qt.AlignmentFlag.AlignLeft
        )
        option.setWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
        # An English sentence keeps its order even where it opens with a Hebrew name.
        option.setTextDirection(Qt.LayoutDirection.LeftToRight)
        return option

    def width_of(self, text: str, style: Style) -> float:
        metrics = QFontMetricsF(self._font(style), self._writer)
        return metrics.horizontalAdvance(_as_set(text)) + POINT

    def height_of(self, text: str, style: Style, width: float) -> float:
        option = self._use(style)
        return self.painter.boundingRect(
            QRectF(0, 0, width, 1e6), _as_set(text) or " ", option
        ).height()

    def write(self, text: str, style: Style, left: float, top: float, width: float) -> None:
        option = self._use(style)
        self.painter.drawText(
            QRectF(left, top, width, self._writer.height() - top), _as_set(text), option
        )

    def flow(self, text: str, style: Style, indent: float = 0) -> None:
        """A paragraph, which goes on over the page only where no page could hold it."""
        width = self.width - indent
        height = self.height_of(text, style, width)
        if height > self.bottom - self.top:
            cut = text.rfind(" ", 1, len(text) // 2) + 1 or len(text) // 2
            self.flow(text[:cut], style, indent)
            self.flow(text[cut:], style, indent)
            return
        self.need(height)
        self.write(text, style, self.left + indent, self.y, width)
        self.y += height

    def rule(self, width: float, colour: str, points: float) -> None:
        self.painter.setPen(QPen(QColor(colour), points * POINT, c=Qt.PenCapStyle.FlatCap))
        self.painter.drawLine(QLineF(self.left, self.y, self.left + width, self.y))
