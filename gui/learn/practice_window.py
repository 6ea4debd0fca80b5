"""Practice: an exercise from a number, its answers checked, then their working."""

import random
from functools import partial
from itertools import pairwise
from pathlib import Path

from PySide6.QtCore import QSettings, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QGridLayout, QLineEdit, QPushButton, QSpinBox, QWidget

from core.errors import Progress
from core.saving.files import write_file
from core.saving.names import unused_path
from core.teaching.answers import Mark
from core.teaching.practice.exercise import Question
from core.teaching.practice.kinds import KINDS, LARGEST_NUMBER, exercise
from core.teaching.practice.pages import MOST_VARIANTS, exercise_html, sheet_pages
from core.text import counted
from gui import theme
from gui.dialogs.files import ask_to_save, usual_folder
from gui.jobs import Jobs
from gui.learn.feedback import FeedbackLabel
from gui.learn.page_view import PageView
from gui.learn.printing import as_pdf
from gui.learn.side_window import SideWindow
from gui.learn.working_view import WorkingPane
from gui.widgets.activity import Activity
from gui.widgets.controls import Choice, button
from gui.widgets.labels import Text
from gui.widgets.layouts import GAP, boxed, column, labelled, row, split
from gui.widgets.messages import Notice

# Short enough to read out to a class.
_LARGEST_FRESH_NUMBER = 9999
# The settings that bring the same exercise back.
_KIND, _NUMBER = "practice/kind", "practice/number"


class AnswerRow:
    """A question, where its answer goes, and what is said of it."""

    def __init__(self, question: Question) -> None:
        self.question = question
        self.label, self.feedback = Text(question.text), FeedbackLabel()
        self.field: Choice | QLineEdit
        if question.choices:
            self.field = Choice(question.text)
            self.field.offer(question.choices, None)
            self.field.activated.connect(self.feedback.clear)
        else:
            self.field = QLineEdit()
            self.field.setAccessibleName(question.text)
            self.field.textEdited.connect(self.feedback.clear)

    def check(self) -> Mark:
        typed = self.field.currentText() if isinstance(self.field, Choice) else self.field.text()
        feedback = self.question.check(typed)
        self.feedback.give(feedback)
        return feedback.mark


class PracticeWindow(SideWindow):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent, "Practice")
        self.jobs, kept = Jobs(self), QSettings().value
        self._printer = self.jobs.runner()
        self.finished.connect(self._closed)
        self.kind = Choice("Kind of exercise", 14)
        last_kind = kept(_KIND) if kept(_KIND) in KINDS else next(iter(KINDS))
        self.kind.offer({key: kind.name for key, kind in KINDS.items()}, last_kind)
        self.number = QSpinBox(minimum=1, maximum=LARGEST_NUMBER)
        self.number.setKeyboardTracking(False)
        self.number.setAccessibleName("Number of the exercise")
        self.number.setToolTip("Everyone who types this number gets the same exercise.")
        self.variants = QSpinBox(minimum=1, maximum=MOST_VARIANTS, value=10)
        self.variants.setAccessibleName("Variants to print")
        self.another = button("&Another", self._draw_number, "An exercise with other numbers.")
        self.print_button = button(
            "&Print to PDF…", self._print, "A page for each number from this one on, then the key."
        )
        self.page, self.pane = PageView("The exercise"), WorkingPane()
        self.rows: list[AnswerRow] = []
        self.working_buttons: list[QWidget] = []
        self.check_button, self.score = button("&Check", self._check), Text(bold=True)
        self.check_button.setDefault(True)
        self.notice = Notice("accent")
        self._answers = QWidget()
        self._lay_out()
        self.number.setValue(int(str(kept(_NUMBER, random.randint(1, _LARGEST_FRESH_NUMBER)))))
        self.kind.on_choice(lambda _: self._set_exercise())
        self.number.valueChanged.connect(self._set_exercise)
        self._set_exercise()
        self.rows[0].field.setFocus()

    def _lay_out(self) -> None:
        top = row(
            labelled("&Exercise", self.kind),
            labelled("N&umber", self.number),
            self.another,
            None,
            labelled("&Variants", self.variants),
            self.print_button,
        )
        checking = row(self.score, self.check_button, grow=self.score)
        self._left = column(self.page, self._answers, checking, grow=self.page)
        sides = split(Qt.Orientation.Horizontal, (boxed(self._left), 6), (self.pane, 7))
        self.setLayout(column(top, Activity(self.jobs), self.notice, sides, grow=sides, margin=GAP))
        room = self.screen().availableGeometry()
        width, height = theme.em(self, 74), theme.em(self, 42)
        self.resize(min(width, room.width() - 40), min(height, room.height() - 70))

    def _draw_number(self) -> None:
        others = set(range(1, _LARGEST_FRESH_NUMBER + 1)) - {self.number.value()}
        self.number.setValue(random.choice(list(others)))

    def _set_exercise(self) -> None:
        self.exercise = exercise(self.kind.value, self.number.value())
        self.page.show_page(exercise_html(self.exercise))
        self.pane.say("Work it out on paper, type your answers and press Check.")
        self.score.clear()
        self.notice.say("")
        self.rows = [AnswerRow(question) for question in self.exercise.questions]
        self.working_buttons = []
        grid = QGridLayout()
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setVerticalSpacing(3)
        for place, own in enumerate(self.rows):
            working = button("Working", partial(self._show_working, own.question))
            working.setAccessibleName(f"Working of {own.question.text}")
            working.setEnabled(False)
            self.working_buttons.append(working)
            for across, part in enumerate((own.label, own.field, own.feedback, working)):
                grid.addWidget(part, place, across)
        for across, share in enumerate((5, 3, 5)):
            grid.setColumnStretch(across, share)
        self._put_answers(boxed(grid))

    def _put_answers(self, answers: QWidget) -> None:
        self._left.replaceWidget(self._answers, answers)
        self._answers.hide()
        self._answers.deleteLater()
        self._answers = answers
        fields = [own.field for own in self.rows]
        for first, second in pairwise(
            [self.page, *fields, self.check_button, *self.working_buttons]
        ):
            QWidget.setTabOrder(first, second)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Enter goes on to the next answer, and checks after the last."""
        fields: list[QWidget] = [own.field for own in self.rows]
        if event.key() not in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            super().keyPressEvent(event)
        elif (focus := self.focusWidget()) in fields[:-1] and not self.score.text():
            fields[fields.index(focus) + 1].setFocus()
        elif focus in fields:
            self._check()
        elif isinstance(focus, QPushButton):
            focus.click()
        elif focus is self.number:
            fields[0].setFocus()

    def _check(self) -> None:
        marks = [own.check() for own in self.rows]
        self.score.setText(f"{marks.count(Mark.RIGHT)} of {len(marks)} right.")
        for working in self.working_buttons:
            working.setEnabled(True)
        # A question that has not been tried keeps its answer to itself.
        right = [own for own, mark in zip(self.rows, marks, strict=True) if mark is Mark.RIGHT]
        wrong = [own for own, mark in zip(self.rows, marks, strict=True) if mark is Mark.WRONG]
        if shown := wrong[:1] or right[-1:]:
            self._show_working(shown[0].question)

    def _show_working(self, question: Question) -> None:
        self.pane.present(self.exercise.working(question))

    def _print(self) -> None:
        name = f"{KINDS[self.kind.value].name} {self.number.value()}"
        suggested = unused_path(usual_folder(), name, ".pdf")
        ask_to_save(self, "Print to PDF", "PDF", suggested, self._write_sheet)

    def _write_sheet(self, path: Path) -> None:
        kind, first, family = self.kind.value, self.number.value(), self.font().family()
        numbers = range(first, min(first + self.variants.value(), LARGEST_NUMBER + 1))
        written = f"Wrote {counted(len(numbers), 'variant')} and the answer key to {path}."

        def write(progress: Progress) -> None:
            pages = sheet_pages(kind, numbers)
            write_file(path, as_pdf(pages, KINDS[kind].name, family, progress))

        self.notice.say("")
        self._printer.start(
            write,
            lambda _: self.notice.say(written, tone="accent"),
            lambda error: self.notice.say(str(error), tone="error"),
            "Printing",
        )

    def _closed(self) -> None:
        self.jobs.close()
        QSettings().setValue(_KIND, self.kind.value)
        QSettings().setValue(_NUMBER, self.number.value())
