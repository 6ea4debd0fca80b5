"""Unexpected errors, from any thread: each is logged and shown, and the work stays open."""

import sys
import threading
import time
import traceback
from pathlib import Path
from types import TracebackType

from PySide6.QtCore import QObject, QStandardPaths, Qt, Signal
from PySide6.QtWidgets import (
    QApplication,
    QWidget,
)
from shiboken6 import isValid

from gui.dialogs.fault import FaultDialog, versions

LOG_BYTES = 1_000_000
# A fault in painting comes back with every frame, even the one after its dialog closes.
REPEAT_SECONDS = 2.0


def install(window: QWidget) -> None:
    reporter = _Reporter(window)
    sys.excepthook = reporter.report
    threading.excepthook = reporter.report_from_thread


def log_path() -> Path:
    folder = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.GenericDataLocation)
    return Path(folder) / "Foldwise" / "foldwise.log"


def _log(details: str) -> str:
    """Adds to the log, and says how that went."""
    path = log_path()
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        if path.exists() and path.stat().st_size > LOG_BYTES:
            path.replace(path.with_suffix(".old.log"))
        with path.open("a", encoding="utf-8", errors="replace") as log:
            log.write(f"{time.strftime('%Y-%m-%d %H:%M:%S')} {details}\n")
    except OSError as error:
        return f"The log could not be written to {path}: {error.strerror}."
    return f"The details are also in {path}"


class _Reporter(QObject):
    """Has no Qt parent: the hooks outlive every window."""

    logged = Signal(str, str)

    def __init__(self, window: QWidget) -> None:
        super().__init__()
        self._window_kind = type(window)
        self._dialog: FaultDialog | None = None
        self._last_seen: dict[str, float] = {}
        self._lock = threading.Lock()
        # Queued even on the UI thread, where the fault may have come in the middle of a paint.
        self.logged.connect(self._show, Qt.ConnectionType.QueuedConnection)

    def report(
        self, kind: type[BaseException], error: BaseException | None, trace: TracebackType | None
    ) -> None:
        if issubclass(kind, KeyboardInterrupt):
            QApplication.quit()
            return
        details = f"{versions()}\n{''.join(traceback.format_exception(kind, error, trace))}"
        with self._lock:
            if self._is_repeat(details):
                return
            log_note = _log(details)
        self.logged.emit(details, log_note)

    def report_from_thread(self, fault: threading.ExceptHookArgs) -> None:
        self.report(fault.exc_type, fault.exc_value, fault.exc_traceback)

    def _is_repeat(self, details: str) -> bool:
        now = time.monotonic()
        before = self._last_seen.get(details)
        self._last_seen[details] = now
        return before is not None and now - before < REPEAT_SECONDS

    def _show(self, details: str, log_note: str) -> None:
        if self._dialog is None or not isValid(self._dialog) or not self._dialog.isVisible():
            self._dialog = FaultDialog(self._open_window())
            # Beneath a modal dialog it could be neither copied from nor closed.
            self._dialog.setModal(QApplication.activeModalWidget() is not None)
        self._dialog.add(details, log_note)

    def _open_window(self) -> QWidget | None:
        """The first window may have been closed while others of its kind stay."""
        candidates = [QApplication.activeWindow(), *QApplication.topLevelWidgets()]
        windows = [window for window in candidates if isinstance(window, self._window_kind)]
        return next((window for window in windows if window.isVisible()), None)
