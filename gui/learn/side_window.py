"""A window beside the main one: not modal, freed when closed, with the same keys for text size."""

from functools import partial

from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QDialog, QWidget

from gui import appearance


class SideWindow(QDialog):
    def __init__(self, parent: QWidget, title: str) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.finished.connect(self.deleteLater)
        for keys, steps in (("Ctrl++", 1), ("Ctrl+=", 1), ("Ctrl+-", -1)):
            shortcut = QShortcut(QKeySequence(keys), self)
            shortcut.activated.connect(partial(appearance.step_text_size, steps))
        QShortcut(QKeySequence("Ctrl+0"), self).activated.connect(appearance.reset_text_size)

    def bring_up(self) -> None:
        self.show()
        self.raise_()
        self.activateWindow()
