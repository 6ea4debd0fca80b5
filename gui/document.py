"""The one Project that a window shows, and its history."""

from collections.abc import Callable

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QUndoCommand, QUndoStack

from core.project import Project

Change = Callable[[Project], Project]
_UNDO_STEPS = 200


class Document(QObject):
    changed = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.project = Project()
        self.history = QUndoStack(self)
        self.history.setUndoLimit(_UNDO_STEPS)

    def edit(self, label: str, change: Change, gesture: object = None) -> None:
        """Edits of one `gesture`, such as a drag, are undone as one. InputError changes nothing."""
        after = change(self.project)
        if after is not self.project:
            self.history.push(_Swap(self, label, after, gesture))

    def look(self, change: Change) -> None:
        """A change of what is being looked at, which is no step to undo."""
        self.show(change(self.project))

    def reset(self, project: Project) -> None:
        """Starts afresh from this project, with no history."""
        self.history.clear()
        self.show(project)

    def show(self, project: Project) -> None:
        self.project = project
        self.changed.emit()


class _Swap(QUndoCommand):
    def __init__(self, document: Document, label: str, after: Project, gesture: object) -> None:
        super().__init__(label)
        self._show, self._before = document.show, document.project
        self.after, self.gesture = after, gesture

    def redo(self) -> None:
        self._show(self.after)

    def undo(self) -> None:
        self._show(self._before)

    def id(self) -> int:
        return -1 if self.gesture is None else 1

    def mergeWith(self, other: QUndoCommand) -> bool:
        if not isinstance(other, _Swap) or other.gesture != self.gesture:
            return False
        self.after = other.after
        return True
