"""What every tab does: compute off the UI thread while it is in view, then show the result."""

from collections.abc import Callable
from typing import Generic, TypeVar

from PySide6.QtCore import QEvent, QRect, QTimer
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QMenu, QPushButton, QStackedLayout, QWidget

from core.charts.chart import Chart
from core.errors import InputError, Progress
from core.project import Project
from gui.desk import Desk
from gui.document import Change
from gui.widgets.controls import Field, button
from gui.widgets.layouts import boxed, column, row
from gui.widgets.messages import Answer, EmptyState, Notice, Offers, Problem

T = TypeVar("T")
# After this long, what is on screen is marked as out of date.
_STALE_MS = 200


class Tab(QWidget, Generic[T]):
    """A subclass lays out `body`, and gives `has_content`, `work` and `present`."""

    def __init__(self, desk: Desk, empty: EmptyState) -> None:
        super().__init__()
        self.desk, self.empty = desk, empty
        self.answer, self.notice, self.body = Answer(), Notice(), QWidget()
        policy = self.body.sizePolicy()
        policy.setRetainSizeWhenHidden(True)
        self.body.setSizePolicy(policy)
        main = column(self.answer, self.notice, self.body, grow=self.body)
        self._columns = row(main, grow=main, margin=8)
        self._content = boxed(self._columns)
        self._pages = QStackedLayout(self)
        self._pages.addWidget(empty)
        self._pages.addWidget(self._content)
        self.problem = Problem(self)
        self._shown: Project | None = None
        self._runner = desk.jobs.runner()
        self._runner.cancelled.connect(lambda: self._fail(InputError("Cancelled.")))
        self._stale = QTimer(self, singleShot=True, interval=_STALE_MS)
        self._stale.timeout.connect(self._mark_stale)
        desk.document.changed.connect(self.refresh)

    @property
    def project(self) -> Project:
        return self.desk.document.project

    def put_beside(self, side: QWidget) -> None:
        """Outside the body, so that neither a longer answer nor a wait moves it."""
        self._columns.insertWidget(0, side)

    def has_content(self, project: Project) -> bool:
        raise NotImplementedError

    def work(self, project: Project) -> Callable[[Progress], T]:
        """Reads the tab's own controls, and gives the work for another thread to do."""
        raise NotImplementedError

    def present(self, result: T) -> None:
        raise NotImplementedError

    def figures(self) -> dict[str, Chart]:
        """The pictures now shown, by name, the main one first."""
        return {}

    def nearest_way(self, project: Project) -> tuple[str, Offers]:
        """How what is already open can give this tab, while it is empty, what it needs."""
        if project.dataset is None:
            return "", {}
        go = {"Run an experiment": lambda: self.desk.tab_wanted.emit("Experiment")}
        return "The open data set has features. An experiment makes models from them.", go

    def pause(self) -> None:
        """Stops work that only this tab's display needs."""
        self._runner.drop()
        self._stale.stop()

    def forget(self) -> None:
        """Lets go of the last result, and so of data that is no longer open."""

    def refresh(self) -> None:
        project = self.project
        if self._shown and not _same_data(self._shown, project):
            self._shown = None
            self.forget()
        if not self.isVisible():
            return
        self.pause()
        if not self.has_content(project):
            self.empty.nearest.say(*self.nearest_way(project))
            self._pages.setCurrentWidget(self.empty)
            return
        self._pages.setCurrentWidget(self._content)
        self._stale.start()
        self._runner.start(
            self.work(project), lambda result: self._done(project, result), self._fail
        )
        if self._runner.job and self._shown is None:
            self._mark_stale()
            self.body.hide()

    def _done(self, project: Project, result: T) -> None:
        self._stale.stop()
        self._shown = project
        self.body.show()
        self.present(result)
        self.desk.view_changed.emit()

    def _mark_stale(self) -> None:
        self.answer.say("Working…", steady=True)
        self.notice.say("")

    def _fail(self, error: InputError) -> None:
        self._stale.stop()
        self._shown = None
        self.forget()
        self.body.hide()
        self.answer.say("No result")
        self.notice.say(str(error), {"Try again": self.refresh})

    def showEvent(self, event: QShowEvent) -> None:
        self.refresh()

    def hideEvent(self, event: QHideEvent) -> None:
        self.pause()
        self.problem.dismiss()
        self.answer.say("")

    def changeEvent(self, event: QEvent) -> None:
        if event.type() in (QEvent.Type.PaletteChange, QEvent.Type.FontChange):
            QTimer.singleShot(0, self, self.refresh)

    def edit(
        self,
        cause: QWidget,
        label: str,
        change: Change,
        gesture: object = None,
        part: QRect | None = None,
    ) -> bool:
        """Makes an edit; or shows beside `cause` (or this `part` of it) why it cannot be made."""
        if self._has_lost_its_data(cause):
            return True
        try:
            self.desk.document.edit(label, change, gesture)
        except InputError as error:
            self.problem.point_at(cause, str(error), part)
            return False
        self.problem.dismiss()
        return True

    def _has_lost_its_data(self, control: QWidget) -> bool:
        """What is half typed is entered as its control is hidden, though it was for other data."""
        if self.empty.isAncestorOf(control):
            return not control.isVisibleTo(self.empty)
        stale = self._shown is None or not _same_data(self._shown, self.project)
        return not self.has_content(self.project) or (stale and self.body.isAncestorOf(control))

    def on_entry(self, field: Field, label: str, change: Callable[[Project, str], Project]) -> None:
        field.entered.connect(lambda text: self.edit(field, label, lambda own: change(own, text)))

    def export_button(self, figure: str = "") -> QPushButton:
        hint = "Save or copy this figure (Ctrl+E)"
        return button("Export…", lambda: self.desk.figure_wanted.emit(figure), hint)

    def offer_working(self, menu: QMenu, key: str, name: str, other: str = "") -> None:
        menu.addAction("Show the &working", lambda: self.desk.working_wanted.emit(key, name, other))


def _same_data(shown: Project, project: Project) -> bool:
    """Whether the last result can stay in view until the next is ready."""
    before, now = (own.predictions or own.dataset for own in (shown, project))
    return (before and id(before.truth)) == (now and id(now.truth))
