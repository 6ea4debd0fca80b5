"""Keeps a recovery copy up to date with a window's unsaved work, on a thread of its own."""

import time
from concurrent.futures import Future, ThreadPoolExecutor
from threading import Event

from PySide6.QtCore import QObject, QTimer, Signal

from core.errors import Cancelled, InputError
from core.project import Project
from gui.saving.recovery import Copy, Origin, recovery_folder

_TICK_MS = 1000
# A large project is copied less often, so that copying takes about a tenth of the time.
_REST_OVER_WORK = 9


class Autosave(QObject):
    failed = Signal(str)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._copy: Copy | None = None
        self._waiting: tuple[Project, Origin] | None = None
        self._writing: Future[float] | None = None
        self._unwanted = Event()
        self._not_before = 0.0
        # One thread, so that a copy is removed only after the last write to it.
        self._thread = ThreadPoolExecutor(1, "foldwise-recovery")
        self.timer = QTimer(self, interval=_TICK_MS)
        self.timer.timeout.connect(self._tick)

    def keep(self, project: Project, origin: Origin) -> None:
        self._waiting = (project, origin)
        if not self.timer.isActive():
            self.timer.start()

    def adopt(self, copy: Copy) -> None:
        """Recovered work stays in the copy that it came from, until it is saved or discarded."""
        self.discard()
        self._copy = copy

    def discard(self) -> None:
        self._unwanted.set()
        self.timer.stop()
        if self._copy:
            self._thread.submit(self._copy.remove)
        self._copy = self._waiting = self._writing = None
        self._unwanted, self._not_before = Event(), 0.0

    def close(self) -> None:
        """Python waits for the thread as it exits, so the copy does go."""
        self.discard()
        self._thread.shutdown(wait=False)

    def _tick(self) -> None:
        try:
            if self._writing and self._writing.done():
                finished, self._writing = self._writing, None
                self._not_before = finished.result()
            if self._waiting and not self._writing and time.monotonic() >= self._not_before:
                (project, origin), self._waiting = self._waiting, None
                self._copy = self._copy or Copy.new(recovery_folder())
                work = (self._copy, project, origin, self._unwanted)
                self._writing = self._thread.submit(_write, *work)
        except InputError as error:
            self.failed.emit(f"No recovery copy could be made, so save your work. {error}")
        if not (self._waiting or self._writing):
            self.timer.stop()


def _write(copy: Copy, project: Project, origin: Origin, unwanted: Event) -> float:
    """Gives the time before which no other copy should be made."""

    def progress(stage: str, fraction: float | None) -> None:
        if unwanted.is_set():
            raise Cancelled

    started = time.monotonic()
    copy.write(project, origin, progress)
    return time.monotonic() + _REST_OVER_WORK * (time.monotonic() - started)
