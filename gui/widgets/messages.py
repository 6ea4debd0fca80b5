"""The answer at the head of a tab, notices under it, and a problem beside its cause."""

from collections.abc import Callable, Mapping
from typing import Literal

from PySide6.QtCore import QEvent, QMargins, QObject, QPoint, QRect, QRectF, QSize, Qt
from PySide6.QtGui import (
    QAccessible,
    QAccessibleEvent,
    QColor,
    QPainter,
    QPaintEvent,
    QResizeEvent,
)
from PySide6.QtWidgets import QApplication, QFrame, QWidget

from gui import theme
from gui.widgets.controls import button
from gui.widgets.labels import Text
from gui.widgets.layouts import boxed, column, row

Tone = Literal["accent", "warning", "error"]
Offers = Mapping[str, Callable[[], object]]


class Banner(QFrame):
    """A tinted box with a bar of its tone's colour."""

    def __init__(self, tone: Tone) -> None:
        super().__init__()
        self.tone = tone

    def paintEvent(self, event: QPaintEvent) -> None:
        ink = theme.ink()
        colour = QColor(getattr(ink, self.tone))
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(ink.tint(colour, 0.3))
            painter.setBrush(ink.tint(colour, 0.07 if self.tone == "accent" else 0.12))
            painter.drawRoundedRect(QRectF(self.rect()).adjusted(0.5, 0.5, -0.5, -0.5), 3, 3)
            painter.fillRect(QRectF(0, 0, 4, self.height()), colour)


class Answer(Banner):
    """The answer in a sentence, and under it what qualifies it.

    It places its labels itself. In a layout, each new word would lay out the whole window again.
    """

    _MARGINS = QMargins(14, 6, 10, 6)

    def __init__(self) -> None:
        super().__init__("accent")
        self.sentence, self.detail = Text(scale=1.17, bold=True), Text()
        for label in (self.sentence, self.detail):
            label.setParent(self)
            label.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.setAccessibleName("Answer")

    def say(self, sentence: str, detail: str = "", steady: bool = False) -> None:
        """A `steady` answer does not shrink, so that what is below stays under the mouse."""
        least = self.height() if steady and self.sentence.text() else 0
        self.sentence.setText(sentence)
        self.detail.setText(detail)
        self._place_labels(least)

    def _place_labels(self, least_height: int = 0) -> None:
        room = self.rect().marginsRemoved(self._MARGINS)
        top = room.top()
        for label in (self.sentence, self.detail):
            height = label.heightForWidth(room.width()) + 1 if label.text() else 0
            label.setGeometry(room.left(), top, room.width(), height)
            top += height
        height = max(top + self._MARGINS.bottom(), least_height)
        if height != self.minimumHeight():
            self.setFixedHeight(height)

    def resizeEvent(self, event: QResizeEvent) -> None:
        if event.size().width() != event.oldSize().width():
            self._place_labels()

    def text(self) -> str:
        return f"{self.sentence.text()} {self.detail.text()}".strip()


class Notice(Banner):
    """A warning, a question or an error, with buttons for what can be done. Hidden when empty."""

    def __init__(self, tone: Tone = "warning") -> None:
        super().__init__(tone)
        self.label = Text()
        self.label.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self._offers: Offers = {}
        self._buttons = boxed(row())
        self._row = row(self.label, self._buttons, grow=self.label)
        self._row.setContentsMargins(14, 4, 6, 4)
        self.setLayout(self._row)
        self.hide()

    def say(self, text: str, offers: Offers | None = None, tone: Tone | None = None) -> None:
        offers = offers or {}
        if tone and tone != self.tone:
            self.tone = tone
            self.update()
        if list(offers) != list(self._offers):
            made = boxed(row(*map(self._button, offers)))
            self._row.replaceWidget(self._buttons, made)
            self._buttons.hide()
            self._buttons.deleteLater()
            self._buttons = made
        self._offers = offers
        self.label.setText(text)
        self.setVisible(bool(text))

    def _button(self, label: str) -> QWidget:
        return button(label, lambda: self._offers[label]())

    def text(self) -> str:
        return self.label.text()


class Problem(Banner):
    """Floats beside the control that was given something wrong, until the next click or key."""

    def __init__(self, parent: QWidget) -> None:
        super().__init__("error")
        self.setParent(parent)
        self._over = parent
        self.label = Text()
        layout = row(self.label)
        layout.setContentsMargins(12, 6, 8, 6)
        self.setLayout(layout)
        self.hide()

    def point_at(self, cause: QWidget, text: str, part: QRect | None = None) -> None:
        self.label.setText(text)
        self.setAccessibleName(text)
        width = min(self.fontMetrics().horizontalAdvance(text) + 28, theme.em(self, 24))
        self.resize(QSize(width, self.heightForWidth(width)))
        part = part or cause.rect()
        below = self._over.mapFromGlobal(cause.mapToGlobal(part.bottomLeft()))
        fits_below = below.y() + self.height() + 4 < self._over.height()
        top = below.y() + 4 if fits_below else below.y() - part.height() - self.height() - 4
        self.move(QPoint(max(min(below.x(), self._over.width() - width - 4), 0), max(top, 0)))
        self.show()
        self.raise_()
        QAccessible.updateAccessibility(QAccessibleEvent(self, QAccessible.Event.Alert))
        if application := QApplication.instance():
            application.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.MouseButtonPress, QEvent.Type.ShortcutOverride):
            self.dismiss()
        return False

    def dismiss(self) -> None:
        self.hide()
        if application := QApplication.instance():
            application.removeEventFilter(self)

    def text(self) -> str:
        return self.label.text() if self.isVisible() else ""


class EmptyState(QWidget):
    """What a tab needs before it can answer, with buttons that supply it."""

    def __init__(self, title: str, text: str, offers: Offers) -> None:
        super().__init__()
        self.title, self.detail = Text(title, 1.35, bold=True), Text(text, muted=True)
        for label in (self.title, self.detail):
            label.setAlignment(Qt.AlignmentFlag.AlignCenter)
        buttons = [button(label, act) for label, act in offers.items()]
        self.nearest = Notice("accent")
        self.nearest.label.setWordWrap(False)
        self._extra = row(None, None)
        ways = (row(None, *buttons, None), row(None, self.nearest, None), self._extra)
        parts = (None, self.title, self.detail, *ways, None, None)
        self.setLayout(column(*parts, margin=40, gap=12))

    def add(self, widget: QWidget) -> None:
        self._extra.insertWidget(1, widget, 2)
