"""Puts text on the clipboard that may take too long to write for the window to wait."""

from collections.abc import Callable

from PySide6.QtCore import QCoreApplication, Qt
from PySide6.QtGui import QGuiApplication

from gui.jobs import Runner


def copiers() -> list[Runner]:
    """There is at most one at work, since there is one clipboard."""
    direct = Qt.FindChildOption.FindDirectChildrenOnly
    return list(_application().findChildren(Runner, options=direct))


def copy_text(write: Callable[[], str]) -> None:
    """`write` runs on a worker, and touches no Qt object."""
    _stop_copying()
    Runner(_application()).start(lambda _: write(), _put, lambda _: _stop_copying())


def _put(text: str) -> None:
    _stop_copying()
    QGuiApplication.clipboard().setText(text)


def _stop_copying() -> None:
    for runner in copiers():
        runner.close()
        runner.deleteLater()


def _application() -> QCoreApplication:
    application = QCoreApplication.instance()
    assert application is not None
    return application
