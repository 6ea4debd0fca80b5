"""Takes a student through a lesson: starts each step, and goes on when its task is done."""

from collections.abc import Callable
from functools import partial
from typing import Protocol

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtWidgets import QWidget

from core.errors import InputError, Progress
from core.teaching.answers import Mark
from core.teaching.lessons.facts import Scene
from core.teaching.lessons.lesson import Lesson, Step
from gui.jobs import Runner
from gui.learn.step_card import StepCard
from gui.widgets.controls import button
from gui.widgets.labels import Text
from gui.widgets.layouts import GAP, column, row, scrolling
from gui.widgets.messages import Notice

# Long enough that dragging or stepping through the goal does not count as reaching it.
SETTLE_MS = 350


class Stage(Protocol):
    """The window, as a lesson sees it."""

    def scene(self) -> Scene: ...
    def show_scene(self, scene: Scene) -> None: ...


class LessonPanel(QWidget):
    ended = Signal()

    def __init__(self, stage: Stage, runner: Runner) -> None:
        super().__init__()
        self._stage, self._runner = stage, runner
        self.lesson = Lesson("", ())
        # The scene as each step began, up to the present one.
        self._beginnings: list[Scene] = []
        self.is_done = False
        self._open_next_lesson: Callable[[], None] | None = None
        self.card = StepCard(Step("", ""), "")
        self.count, self.problem = Text(muted=True), Notice("error")
        self.back = button("Back", lambda: self._return_to(self.place - 1))
        self.restart = button(
            "Restart step", lambda: self._return_to(self.place), "Puts back this step's data."
        )
        self.next = button("Next", self._go_on)
        self.next.setAutoDefault(True)
        self.next_lesson = button("Next lesson", self._go_to_next_lesson)
        self.next_lesson.hide()
        self._scroll = scrolling(self.card)
        self._scroll.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        buttons = row(self.back, self.restart, None, self.next_lesson, self.next, gap=4)
        parts = (self.count, self.problem, self._scroll, buttons)
        self.setLayout(column(*parts, grow=self._scroll, margin=GAP))
        self._settling = QTimer(self, singleShot=True, interval=SETTLE_MS)
        self._settling.timeout.connect(self._look)

    @property
    def place(self) -> int:
        return len(self._beginnings) - 1

    @property
    def step(self) -> Step:
        return self.lesson.steps[self.place]

    @property
    def _following(self) -> Step | None:
        return next(iter(self.lesson.steps[self.place + 1 :]), None)

    def begin(self, lesson: Lesson, scene: Scene, next_lesson: Callable[[], None] | None) -> None:
        """`scene` is the one that the first step starts with."""
        self.stop()
        self.lesson, self._open_next_lesson = lesson, next_lesson
        self._enter("", scene)
        self.take_focus()

    def stop(self) -> None:
        self._runner.drop()
        self._settling.stop()
        self._beginnings = []

    def take_focus(self) -> None:
        self.activateWindow()
        (self.next if self.is_done else self.card.first_control).setFocus()

    def notice_change(self) -> None:
        """To be called whenever the scene may have changed."""
        if self._beginnings and self.step.until and not self.is_done:
            self._settling.start()

    def _look(self) -> None:
        if self._runner.job:
            self._settling.start()
        elif not self.is_done and self.step.is_met(self._stage.scene()):
            self._complete()

    def _answer(self, typed: str) -> None:
        if self.step.ask is None or self.is_done:
            return
        feedback = self.step.ask.check(typed, self._stage.scene().project)
        if feedback.mark is Mark.RIGHT:
            self._complete()
        else:
            self.card.feedback.give(feedback)
            self.card.field.selectAll()

    def _show_me(self) -> None:
        if self.step.ask:
            self.card.fill_in(self.step.ask.shown(self._stage.scene().project))
            self._finish()
            return

        def show(scene: Scene) -> None:
            self._stage.show_scene(scene)
            self._finish()

        # From the step's own beginning, since the student may have lost what it needs.
        self._run(partial(self.step.carried_out, self._beginnings[-1]), show)

    def _complete(self) -> None:
        """A step that changes the screen waits for Next, so that this one's result is seen."""
        following = self._following
        if following is None or following.takes_over:
            self._finish()
        else:
            self._enter(self.step.done or "Done.", self._stage.scene())

    def _finish(self) -> None:
        had_focus = self._has_focus
        self.is_done = True
        self.next.setEnabled(True)
        if had_focus:
            self.next.setFocus()
        self.card.finish(self.step.done or "Done.")

    @property
    def _has_focus(self) -> bool:
        focus = self.window().focusWidget()
        return focus is not None and self.isAncestorOf(focus)

    def _go_on(self) -> None:
        if following := self._following:
            self._run(partial(following.started, self._stage.scene()), partial(self._enter, ""))
        else:
            self.ended.emit()

    def _go_to_next_lesson(self) -> None:
        if self._open_next_lesson:
            self._open_next_lesson()

    def _return_to(self, place: int) -> None:
        self._runner.drop()
        scene = self._beginnings[place]
        del self._beginnings[place:]
        self._enter("", scene)

    def _run(self, work: Callable[[Progress], Scene], done: Callable[[Scene], None]) -> None:
        def failed(error: InputError) -> None:
            self.problem.say(f"{error} Restart step puts back what the lesson needs.")

        self._runner.start(work, done, failed, "Preparing the lesson")

    def _enter(self, before: str, scene: Scene) -> None:
        had_focus = self._has_focus
        self._settling.stop()
        self._beginnings.append(scene)
        step, self.is_done = self.step, not self.step.task
        self._stage.show_scene(scene)
        self.problem.say("")
        self.count.setText(f"Step {self.place + 1} of {len(self.lesson.steps)}")
        self._put_card(StepCard(step, before))
        self.back.setEnabled(self.place > 0)
        goes_on = not self._following and self._open_next_lesson is not None
        # Both are hidden first: room for both, even for a moment, would widen the dock for good.
        self.next_lesson.hide()
        self.restart.hide()
        (self.next_lesson if goes_on else self.restart).show()
        self.next.setText("Next" if self._following else "Finish")
        self.next.setEnabled(self.is_done)
        if step.until and step.is_met(self._stage.scene()):
            self._finish()
        if had_focus:
            (self.next if self.is_done else self.card.first_control).setFocus()

    def _put_card(self, card: StepCard) -> None:
        # The old card may be in the middle of the signal that led here.
        if old := self._scroll.takeWidget():
            old.deleteLater()
        self.card = card
        card.answered.connect(self._answer)
        card.gave_up.connect(self._show_me)
        self._scroll.setWidget(card)
        self._scroll.verticalScrollBar().setValue(0)
