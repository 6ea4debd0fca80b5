"""The classes' shares of the rows, as one bar."""

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from core.data import DataSet, Predictions
from core.text import in_reading_order, percent
from gui import theme


class BalanceBar(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._shares: list[tuple[str, float]] = []
        self.setAccessibleName("Class balance")

    def show_data(self, data: Predictions | DataSet | None) -> None:
        self._shares = data.class_shares if data else []
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        ink, left = theme.ink(), 0.0
        with QPainter(self) as painter:
            painter.setPen(QColor(ink.text))
            for place, (label, share) in enumerate(self._shares):
                part = QRectF(left, 1, share * self.width(), self.height() - 2)
                painter.fillRect(part, ink.tint(ink.accent, 0.38 if place % 2 else 0.16))
                text = in_reading_order(f"{label}: {percent(share)}")
                if self.fontMetrics().horizontalAdvance(text) + 6 < part.width():
                    painter.drawText(part, Qt.AlignmentFlag.AlignCenter, text)
                left = part.right()
