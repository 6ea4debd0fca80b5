"""Work off the UI thread. Workers touch no Qt object: the UI thread asks how they are doing."""

import time
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from dataclasses import dataclass, field
from typing import Any, TypeVar

from PySide6.QtCore import QObject, QTimer, Signal

from core.errors import Cancelled, InputError, Progress
from gui import loading

T = TypeVar("T")
# Work that ends within this many seconds is shown at once, with no frame between.
_PATIENCE = 0.012
_POLL_MS = 10
_REST_EVERY = 0.01


@dataclass(eq=False)
class Job:
    done: Callable[[Any], None]
    failed: Callable[[InputError], None]
    stage: str
    fraction: float | None = None
    stopped: bool = False
    started: float = field(default_factory=time.monotonic)
    _rested: float = field(default_factory=time.monotonic, init=False)

    def progress(self, stage: str, fraction: float | None) -> None:
        if self.stopped:
            raise Cancelled
        self.stage, self.fraction = stage, fraction
        if time.monotonic() - self._rested > _REST_EVERY:
            # Many short numpy calls in a row would never give the UI thread its turn.
            time.sleep(0.0002)
            self._rested = time.monotonic()


def _after_loading(work: Callable[[Progress], T], progress: Progress) -> T:
    loading.wait()
    return work(progress)


class Runner(QObject):
    """One job at a time. A new one drops the last, whose result would be stale."""

    started = Signal()
    cancelled = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.job: Job | None = None
        self._future: Future[Any] = Future()
        self._thread = ThreadPoolExecutor(1, "foldwise")
        self._poll = QTimer(self, interval=_POLL_MS)
        self._poll.timeout.connect(self._collect)

    def start(
        self,
        work: Callable[[Progress], T],
        done: Callable[[T], None],
        failed: Callable[[InputError], None],
        stage: str = "Working",
    ) -> None:
        """`done` or `failed` is called on the UI thread, perhaps before this returns."""
        self.drop()
        self.job = Job(done, failed, stage)
        self._future = self._thread.submit(_after_loading, work, self.job.progress)
        wait([self._future], _PATIENCE)
        self._poll.start()
        self._collect()
        if self.job:
            self.started.emit()

    def drop(self) -> None:
        """Forgets the job, which stops at its next word of progress."""
        if self.job:
            self.job.stopped = True
        self._future.cancel()
        self._future, self.job = Future(), None
        self._poll.stop()

    def cancel(self) -> None:
        """As `drop`, at the user's wish."""
        if self.job:
            self.drop()
            self.cancelled.emit()

    def close(self) -> None:
        self.drop()
        self._thread.shutdown(wait=False)

    def _collect(self) -> None:
        job, future = self.job, self._future
        if job is None or not future.done():
            return
        self.drop()
        try:
            result = future.result()
        except InputError as error:
            job.failed(error)
        except MemoryError:
            job.failed(InputError("There is not enough memory for this."))
        except Exception:
            # What is on screen must not pass for the result. The fault's own dialog follows.
            job.failed(InputError("This could not be done, through a fault in Foldwise."))
            raise
        else:
            job.done(result)


class Jobs(QObject):
    """All the runners of one window."""

    started = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._runners: list[Runner] = []

    def runner(self) -> Runner:
        runner = Runner(self)
        runner.started.connect(self.started)
        self._runners.append(runner)
        return runner

    @property
    def running(self) -> list[Job]:
        return [runner.job for runner in self._runners if runner.job]

    def cancel(self, job: Job) -> None:
        for runner in self._runners:
            if runner.job is job:
                runner.cancel()

    def close(self) -> None:
        for runner in self._runners:
            runner.close()
