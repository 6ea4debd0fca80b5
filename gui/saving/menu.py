"""Save, Save as and Quit in the File menu, and the offer of work that a crash left unsaved."""

from collections.abc import Callable

from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QApplication, QMenu
from shiboken6 import isValid

from gui.main_window import MainWindow
from gui.saving.keeper import Keeper
from gui.saving.questions import ask
from gui.saving.recovery import abandoned, recovery_folder


def install(window: MainWindow, file_menu: QMenu) -> None:
    keeper = Keeper(window)
    window.desk.enable_when(
        lambda project: not project.is_empty,
        file_menu.addAction("&Save", QKeySequence("Ctrl+S"), lambda: keeper.save()),
        file_menu.addAction("Save &as…", QKeySequence("Ctrl+Shift+S"), lambda: keeper.save_as()),
    )


def keeper_of(window: MainWindow) -> Keeper:
    return next(iter(window.findChildren(Keeper)))


def quit_when_saved() -> None:
    """Each window is asked about in turn, and none closes unless all may."""
    windows = [one for one in QApplication.topLevelWidgets() if isinstance(one, MainWindow)]
    keepers = [keeper_of(window) for window in windows if window.isVisible()]

    def settle_from(place: int) -> None:
        if place == len(keepers):
            for keeper in filter(isValid, keepers):
                keeper.close_unasked()
        elif isValid(keepers[place]):
            keepers[place].settle(lambda: settle_from(place + 1))
        else:
            settle_from(place + 1)

    settle_from(0)


def offer_recovery(window: MainWindow, new_window: Callable[[], MainWindow]) -> None:
    """Each piece of work comes back in a window of its own."""
    copies = abandoned(recovery_folder())
    if not copies:
        return

    def recover() -> None:
        free = window.desk.document.project.is_empty and not window.desk.jobs.running
        for copy in copies:
            keeper_of(window if free and copy is copies[0] else new_window()).recover(copy)

    def discard() -> None:
        for copy in copies:
            copy.remove()

    def leave() -> None:
        for copy in copies:
            copy.lock.unlock()

    lines = "\n".join(
        f"•  {copy.origin.title}, from {copy.written:%Y-%m-%d %H:%M}" for copy in copies
    )
    text = f"Foldwise stopped before this work was saved. Recover it?\n\n{lines}"
    ask(window, text, {"&Recover": recover, "&Discard": discard, "&Later": leave})
