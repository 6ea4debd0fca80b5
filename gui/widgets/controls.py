"""Buttons, choices and fields. Their signals come from the user's gestures only."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any

from PySide6.QtCore import QEvent, QSize, Qt, Signal
from PySide6.QtGui import QColor, QFocusEvent, QKeyEvent, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import (
    QComboBox,
    QLayout,
    QLineEdit,
    QMenu,
    QPushButton,
    QSizePolicy,
    QStyle,
    QStyleOptionComboBox,
    QStylePainter,
    QTabBar,
    QWidgetAction,
)

from core.errors import InputError
from core.text import exact, parse_number, parse_ratio, quoted
from gui import theme
from gui.widgets.labels import tip
from gui.widgets.layouts import boxed


def button(text: str, act: Callable[[], object], hint: str = "") -> QPushButton:
    made = QPushButton(text, autoDefault=False)
    made.setToolTip(tip(hint))
    made.clicked.connect(lambda: act())
    return made


def menu_button(text: str, items: Mapping[str, Callable[[], object]]) -> QPushButton:
    made = QPushButton(text, autoDefault=False)
    menu = QMenu(made)
    for label, act in items.items():
        menu.addAction(label, act)
    made.setMenu(menu)
    return made


def popover(text: str, content: QLayout) -> QPushButton:
    """A button that folds options away."""
    made = menu_button(text, {})
    content.setContentsMargins(12, 10, 12, 10)
    action = QWidgetAction(made)
    action.setDefaultWidget(boxed(content))
    made.menu().addAction(action)
    return made


class Choice(QComboBox):
    """A choice among values, each shown by its text."""

    chosen = Signal(object)

    def __init__(self, name: str, letters: int = 8) -> None:
        super().__init__()
        self._options: dict[Any, str] = {}
        self.setAccessibleName(name)
        self.setMinimumContentsLength(letters)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setMaxVisibleItems(25)
        self.activated.connect(self._activated)

    def paintEvent(self, event: QPaintEvent) -> None:
        """A long name gives up its middle, where Qt would cut off its end."""
        option = QStyleOptionComboBox()
        self.initStyleOption(option)
        room = self.width() - 24
        text = self.fontMetrics().elidedText(option.currentText, Qt.TextElideMode.ElideMiddle, room)
        option.currentText = text
        painter = QStylePainter(self)
        with painter:
            painter.drawComplexControl(QStyle.ComplexControl.CC_ComboBox, option)
            painter.drawControl(QStyle.ControlElement.CE_ComboBoxLabel, option)

    def _activated(self) -> None:
        self.chosen.emit(_Boxed(self.value))

    def on_choice(self, act: Callable[[Any], object]) -> None:
        self.chosen.connect(lambda boxed: act(boxed.value))

    @property
    def value(self) -> Any:  # noqa: ANN401
        return list(self._options)[self.currentIndex()] if self.currentIndex() >= 0 else None

    def offer(self, options: Mapping[Any, str] | Iterable[str], current: object) -> None:
        shown = dict(options) if isinstance(options, Mapping) else {o: str(o) for o in options}
        if list(shown.items()) != list(self._options.items()):
            self._options = shown
            self.clear()
            self.addItems(list(shown.values()))
            widest = max(map(self.fontMetrics().horizontalAdvance, shown.values()), default=0)
            self.view().setMinimumWidth(min(widest + theme.em(self, 3), theme.em(self, 36)))
        self.setCurrentIndex(list(shown).index(current) if current in shown else -1)


class _Boxed:
    """Carries a value through a signal, which would turn a text enum into plain text."""

    def __init__(self, value: object) -> None:
        self.value = value


class Field(QLineEdit):
    """Text that counts when Enter is pressed or the field is left. Escape puts it back."""

    entered = Signal(str)

    def __init__(self, name: str, width: float = 4.5, placeholder: str = "") -> None:
        super().__init__(placeholderText=placeholder)
        self._width, self._shown, self._just_entered = width, "", False
        self.setAccessibleName(name)
        self.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
        self.editingFinished.connect(self._finish)

    def sizeHint(self) -> QSize:
        return QSize(theme.em(self, self._width), super().sizeHint().height())

    def show_text(self, text: str) -> None:
        """Leaves alone what the user is in the middle of typing."""
        self._shown = text
        if not (self.hasFocus() and self.isModified()) and text != self.text():
            self.setText(text)
            self.setCursorPosition(0)

    def show_number(self, value: float | None) -> None:
        self.show_text("" if value is None else exact(value))

    def show_percent(self, share: float | None) -> None:
        self.show_text("" if share is None else f"{share * 100:.10g}%")

    def _finish(self) -> None:
        if self.isModified():
            self.setModified(False)
            self.entered.emit(self.text())

    def mousePressEvent(self, event: QMouseEvent) -> None:
        """The first click selects all, since a number is nearly always typed afresh."""
        super().mousePressEvent(event)
        if self._just_entered:
            self.selectAll()
        self._just_entered = False

    def focusInEvent(self, event: QFocusEvent) -> None:
        super().focusInEvent(event)
        self._just_entered = event.reason() == Qt.FocusReason.MouseFocusReason

    def event(self, event: QEvent) -> bool:
        # With nothing typed here to take back, Undo is the window's.
        if event.type() == QEvent.Type.ShortcutOverride and not self.isModified():
            event.ignore()
            return False
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape and self.text() != self._shown:
            self.setText(self._shown)
        else:
            super().keyPressEvent(event)


def typed_number(text: str) -> float:
    """Takes 0.5, 0,5, 50%, 1/2 and 1:2. A blank is refused like any other text."""
    value = parse_ratio(text)
    if value is None:
        raise InputError(f"{quoted(text)} is not a number." if text.strip() else "Type a number.")
    return value


def typed_share(text: str) -> float:
    """In a field of percentages, 10 and 10% are a tenth. So is 0.1, which has no % sign."""
    value = typed_number(text)
    if "%" not in text and parse_number(text) is not None and value >= 1:
        value = typed_number(f"{text}%")
    if not 0 <= value <= 1:
        raise InputError(f"{text.strip()} is not a share from 0 to 100%.")
    return value


class Switch(QTabBar):
    """Picks one of a few views."""

    def __init__(self, name: str, views: Mapping[str, str] | Iterable[str]) -> None:
        super().__init__(drawBase=False, expanding=False)
        self.setAccessibleName(name)
        for view in views:
            place = self.addTab(view)
            if isinstance(views, Mapping):
                self.setTabToolTip(place, views[view])

    def tabSizeHint(self, place: int) -> QSize:
        width = self.fontMetrics().horizontalAdvance(self.tabText(place))
        return QSize(width + theme.em(self, 1.1), theme.em(self, 1.6))

    def minimumTabSizeHint(self, place: int) -> QSize:
        return self.tabSizeHint(place)

    def paintEvent(self, event: QPaintEvent) -> None:
        """Flat, with the chosen view underlined, so that it is not taken for the window's tabs."""
        ink = theme.ink()
        with QPainter(self) as painter:
            for place in filter(self.isTabVisible, range(self.count())):
                box, chosen = self.tabRect(place), place == self.currentIndex()
                usable = self.isEnabled() and self.isTabEnabled(place)
                if chosen and usable:
                    painter.fillRect(box, ink.tint(ink.accent, 0.25 if self.hasFocus() else 0.1))
                    painter.fillRect(box.adjusted(0, box.height() - 3, 0, 0), QColor(ink.accent))
                painter.setPen(QColor(ink.text) if usable else ink.tint(ink.text, 0.42))
                painter.drawText(box, Qt.AlignmentFlag.AlignCenter, self.tabText(place))

    @property
    def view(self) -> str:
        return self.tabText(self.currentIndex())

    def place_of(self, view: str) -> int:
        return [self.tabText(place) for place in range(self.count())].index(view)

    def select(self, view: str) -> None:
        self.setCurrentIndex(self.place_of(view))
