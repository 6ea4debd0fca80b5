"""One step of a lesson as the student sees it: its text, its task and where the answer goes."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent
from PySide6.QtWidgets import QAbstractButton, QLabel, QLineEdit, QRadioButton, QWidget

from core.teaching.answers import Feedback, Mark
from core.teaching.lessons.lesson import Step
from core.teaching.markup import prose
from gui.learn.feedback import FeedbackLabel
from gui.widgets.controls import button
from gui.widgets.labels import Text
from gui.widgets.layouts import Part, boxed, column, row
from gui.widgets.messages import Banner


class _OptionText(Text):
    """A radio button's own text cannot wrap."""

    def __init__(self, text: str, radio: QRadioButton) -> None:
        super().__init__(text)
        self._radio = radio
        radio.setAccessibleName(text)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._radio.setFocus()
        self._radio.click()


class StepCard(QWidget):
    """`before` is what was said of the last step, where this one came by itself."""

    answered = Signal(str)
    gave_up = Signal()

    def __init__(self, step: Step, before: str) -> None:
        super().__init__()
        self.title = Text(step.title, 1.17, bold=True)
        self.text = QLabel(prose(step.text), textFormat=Qt.TextFormat.RichText, wordWrap=True)
        self.text.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.task, self.hint = Text(step.task, bold=True), Text(step.hint, muted=True)
        self.before, self.feedback = FeedbackLabel(), FeedbackLabel()
        self.field = QLineEdit(placeholderText="Your answer")
        self.field.setAccessibleName(step.task)
        self.options = {choice: QRadioButton() for choice in (step.ask.choices if step.ask else ())}
        self.check = button("Check", self._answer)
        self.hint_button = button("Hint", self.hint.show)
        self.show_me = button("Show me", self.gave_up.emit, "Does this step for you.")
        self._controls = boxed(column(*self._answer_parts(), gap=4))
        self._helps = boxed(row(self.hint_button, self.show_me, None))
        box = Banner("accent")
        parts = column(self.task, self._controls, self.feedback, self.hint, self._helps)
        parts.setContentsMargins(12, 8, 8, 8)
        box.setLayout(parts)
        self.setLayout(column(self.before, self.title, self.text, box, None))
        box.setVisible(bool(step.task))
        self._controls.setVisible(step.ask is not None)
        self.hint_button.setVisible(bool(step.hint))
        for label in (self.before, self.feedback, self.hint):
            label.hide()
        if before:
            self.before.give(Feedback(Mark.RIGHT, before))

    def _answer_parts(self) -> list[Part]:
        if not self.options:
            return [row(self.field, self.check, grow=self.field)]
        parts: list[Part] = []
        for choice, radio in self.options.items():
            label = _OptionText(choice, radio)
            parts.append(row(radio, label, grow=label, gap=2))
        return [*parts, row(None, self.check)]

    @property
    def first_control(self) -> QWidget:
        if self._controls.isHidden():
            return self.show_me if self.hint_button.isHidden() else self.hint_button
        return next(iter(self.options.values()), self.field)

    def _answer(self) -> None:
        chosen = [choice for choice, radio in self.options.items() if radio.isChecked()]
        self.answered.emit(chosen[0] if chosen else self.field.text())

    def fill_in(self, answer: str) -> None:
        if self.options:
            self.options[answer].setChecked(True)
        else:
            self.field.setText(answer)

    def finish(self, message: str) -> None:
        self._controls.setEnabled(False)
        self.before.hide()
        self._helps.hide()
        self.hint.hide()
        self.feedback.give(Feedback(Mark.RIGHT, message))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Enter answers with the option that has the focus, or presses the button that has."""
        focus = self.focusWidget()
        if event.key() not in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            super().keyPressEvent(event)
            return
        if isinstance(focus, QAbstractButton):
            focus.click()
        if focus in (self.field, *self.options.values()):
            self._answer()
