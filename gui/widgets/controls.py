"""Buttons, choices and fields. Their signals come from the user's gestures only."""

from collections.abc import Callable, Collection, Iterable, Mapping
from typing import Any

from PySide6.QtCore import QEvent, QSignalBlocker, QSize, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QFocusEvent,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QShowEvent,
    QWheelEvent,
)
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
    QWidget,
    QWidgetAction,
)

from core.text import exact, in_reading_order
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


class _Popover(QMenu):
    """A menu keeps the keys for its own items. This one leaves them to the controls in it."""

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self.setFocus()
        self.focusNextChild()

    def focusNextPrevChild(self, forward: bool) -> bool:
        return QWidget.focusNextPrevChild(self, forward)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.close()


def popover(text: str, content: QLayout) -> QPushButton:
    """A button that folds options away."""
    made = QPushButton(text, autoDefault=False)
    content.setContentsMargins(12, 10, 12, 10)
    menu, action = _Popover(made), QWidgetAction(made)
    action.setDefaultWidget(boxed(content))
    menu.addAction(action)
    made.setMenu(menu)
    return made


class Choice(QComboBox):
    """A choice among values, each shown by its text."""

    def __init__(self, name: str, letters: int = 8) -> None:
        super().__init__()
        self._options: dict[Any, str] = {}
        self.setAccessibleName(name)
        self.setMinimumContentsLength(letters)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setMaxVisibleItems(25)
        self.currentTextChanged.connect(self._offer_in_full)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)

    def _offer_in_full(self, text: str) -> None:
        self.setToolTip(tip(text) if len(text) > self.minimumContentsLength() else "")

    def paintEvent(self, event: QPaintEvent) -> None:
        """A long name gives up its middle, where Qt would cut off its end."""
        option = QStyleOptionComboBox()
        self.initStyleOption(option)
        whole, field = QStyle.ComplexControl.CC_ComboBox, QStyle.SubControl.SC_ComboBoxEditField
        room = self.style().subControlRect(whole, option, field, self).width() - 2
        text = self.fontMetrics().elidedText(option.currentText, Qt.TextElideMode.ElideMiddle, room)
        option.currentText = in_reading_order(text)
        painter = QStylePainter(self)
        with painter:
            painter.drawComplexControl(whole, option)
            painter.drawControl(QStyle.ControlElement.CE_ComboBoxLabel, option)

    def wheelEvent(self, event: QWheelEvent) -> None:
        """The wheel scrolls the panel around it, and never changes a choice in passing."""
        event.ignore()

    def on_choice(self, act: Callable[[Any], object]) -> None:
        self.activated.connect(lambda _: act(self.value))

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
                painter.setPen(QColor(ink.text if usable else ink.disabled))
                painter.drawText(box, Qt.AlignmentFlag.AlignCenter, self.tabText(place))

    @property
    def view(self) -> str:
        return self.tabText(self.currentIndex())

    def place_of(self, view: str) -> int:
        return [self.tabText(place) for place in range(self.count())].index(view)

    def select(self, view: str) -> None:
        self.setCurrentIndex(self.place_of(view))

    def present(
        self, view: str, hidden: Collection[str] = (), dimmed: Collection[str] = ()
    ) -> None:
        """Follows a result, and so tells nobody."""
        with QSignalBlocker(self):
            for place in range(self.count()):
                self.setTabEnabled(place, self.tabText(place) not in dimmed)
                shown = self.tabText(place) not in hidden
                # A call that changes nothing makes Qt forget to close the gap of an earlier one.
                if self.isTabVisible(place) != shown:
                    self.setTabVisible(place, shown)
            self.select(view)
