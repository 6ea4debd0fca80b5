"""The one Project that a window shows, and its history."""

from collections.abc import Callable
from dataclasses import dataclass

from PySide6.QtCore import QObject, Signal

from core.project import Project
from gui import garbage

Change = Callable[[Project], Project]
_MOST_STEPS = 200
# Of data that only the history still holds. What has been worked out from it takes as much again.
_MOST_BYTES = 500_000_000


@dataclass
class Step:
    label: str
    before: Project
    after: Project
    gesture: object
    held_bytes: int


class Document(QObject):
    changed = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.project = Project()
        self.done: list[Step] = []
        self.undone: list[Step] = []

    def edit(self, label: str, change: Change, gesture: object = None) -> None:
        """Edits of one `gesture`, such as a drag, are undone as one. InputError changes nothing."""
        before, after = self.project, change(self.project)
        if after is before:
            return
        self.undone.clear()
        if gesture is not None and self.done and self.done[-1].gesture == gesture:
            self.done[-1].after = after
        else:
            self.done.append(Step(label, before, after, gesture, before.bytes_not_in(after)))
            self._forget_the_oldest()
        self._show(after)

    def _forget_the_oldest(self) -> None:
        """The latest step can always be undone, however large it is."""
        del self.done[:-_MOST_STEPS]
        while len(self.done) > 1 and sum(step.held_bytes for step in self.done) > _MOST_BYTES:
            del self.done[0]
            garbage.collect_soon()

    def undo(self) -> None:
        if self.done:
            self.undone.append(self.done.pop())
            self._show(self.undone[-1].before)

    def redo(self) -> None:
        if self.undone:
            self.done.append(self.undone.pop())
            self._show(self.done[-1].after)

    @property
    def is_untouched(self) -> bool:
        return self.project.is_empty and not (self.done or self.undone)

    def look(self, change: Change) -> None:
        """A change of what is being looked at, which is no step to undo."""
        self._show(change(self.project))

    def reset(self, project: Project) -> None:
        """Starts afresh from this project, with no history."""
        self.done, self.undone = [], []
        garbage.collect_soon()
        self._show(project)

    def follow(self, act: Callable[[Project], object]) -> None:
        """Hands over the project now, and after every change."""
        self.changed.connect(lambda: act(self.project))
        act(self.project)

    def _show(self, project: Project) -> None:
        self.project = project
        self.changed.emit()
