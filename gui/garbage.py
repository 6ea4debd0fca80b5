"""Left to itself Python collects garbage on any thread, and a widget may die only on its own."""

import gc

from PySide6.QtCore import QObject, QTimer


def collect_on_this_thread(owner: QObject) -> None:
    gc.disable()
    timer = QTimer(owner, interval=500)
    timer.timeout.connect(_collect_what_is_due)
    timer.start()


def _collect_what_is_due() -> None:
    counts, limits = gc.get_count(), gc.get_threshold()
    due = [age for age in range(3) if counts[age] > limits[age]]
    if due:
        gc.collect(due[-1])


def collect_soon() -> None:
    """For when data has been let go. Python counts objects, so a few huge ones never fall due."""
    QTimer.singleShot(0, lambda: gc.collect())
