"""Runs an experiment's fits on threads, with progress, time left and a way to stop."""

import threading
import time
import warnings
from collections.abc import Callable, Hashable, Iterable, Iterator
from contextlib import contextmanager
from typing import TypeVar

import sklearn
from threadpoolctl import ThreadpoolController

from core.data import Memo
from core.errors import Cancelled, Progress

T = TypeVar("T")
# Long work calls it now and then. It raises Cancelled once the run is to stop.
Checkpoint = Callable[[], None]
Task = Callable[[Checkpoint], None]

_REPORT_EVERY = 0.1
# A fit that cannot be interrupted is not waited for beyond this, in seconds. It ends by itself.
_PATIENCE = 1.0


class Shared(Memo):
    """Results that several threads want. The first to ask computes; the others wait for it."""

    def __init__(self) -> None:
        super().__init__()
        self._locks: dict[Hashable, threading.Lock] = {}

    def get(self, key: Hashable, compute: Callable[[], T]) -> T:
        with self._locks.setdefault(key, threading.Lock()):
            return super().get(key, compute)


def time_left(seconds: float) -> str:
    if seconds < 90:
        return f"about {max(round(seconds), 1)} s left"
    if seconds < 90 * 60:
        return f"about {round(seconds / 60)} min left"
    return f"about {seconds / 3600:.1f} h left"


class _Crew:
    """Threads that take tasks one at a time, so that only a few splits are in memory at once."""

    def __init__(self, tasks: Iterable[Task], libraries: ThreadpoolController) -> None:
        self._tasks, self._libraries = iter(tasks), libraries
        self._lock, self.stopped = threading.Lock(), threading.Event()
        self.done = 0
        self.fault: Exception | None = None

    def checkpoint(self) -> None:
        if self.stopped.is_set():
            raise Cancelled

    def work(self) -> None:
        # Both settings are per thread. The inputs are known to be finite and the settings valid.
        with (
            self._libraries.select(user_api="openmp").limit(limits=1),
            sklearn.config_context(assume_finite=True, skip_parameter_validation=True),
        ):
            try:
                self._drain()
            except Exception as fault:
                self.fault = self.fault or fault
                self.stopped.set()

    def _drain(self) -> None:
        while not self.stopped.is_set():
            with self._lock:
                task = next(self._tasks, None)
            if task is None:
                return
            task(self.checkpoint)
            with self._lock:
                self.done += 1


@contextmanager
def _quiet_libraries() -> Iterator[ThreadpoolController]:
    """One thread for each fit gives the same sums, to the last bit, on any number of cores."""
    libraries = ThreadpoolController()
    with libraries.select(user_api="blas").limit(limits=1), warnings.catch_warnings():
        # Their advice is for programmers, and would repeat for every split. A filter alone is not
        # enough: a forest empties and refills the filters for each tree, under the other threads.
        warnings.resetwarnings()
        warnings.simplefilter("ignore")
        warnings.showwarning = lambda *_, **__: None
        yield libraries


def run_tasks(tasks: Iterable[Task], count: int, threads: int, progress: Progress) -> None:
    with _quiet_libraries() as libraries:
        crew = _Crew(tasks, libraries)
        team = [threading.Thread(target=crew.work, daemon=True) for _ in range(min(threads, count))]
        start = time.monotonic()
        try:
            for thread in team:
                thread.start()
            for thread in team:
                while thread.is_alive():
                    progress(_stage(crew.done, count, time.monotonic() - start), crew.done / count)
                    thread.join(_REPORT_EVERY)
        finally:
            crew.stopped.set()
            deadline = time.monotonic() + _PATIENCE
            for thread in filter(threading.Thread.is_alive, team):
                thread.join(max(deadline - time.monotonic(), 0))
    if crew.fault:
        raise crew.fault


def _stage(done: int, count: int, elapsed: float) -> str:
    stage = f"Training {min(done + 1, count):,} of {count:,}"
    if not done or elapsed < 1:
        return stage
    return f"{stage}, {time_left(elapsed * (count - done) / done)}"
