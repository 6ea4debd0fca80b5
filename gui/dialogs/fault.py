"""The dialog that tells of an unexpected error, and the versions that a report of it needs."""

import sys

from PySide6.QtCore import QSysInfo, Qt, qVersion
from PySide6.QtGui import QFontDatabase, QGuiApplication
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QLabel, QPlainTextEdit, QWidget

from core import __version__
from gui.widgets.layouts import column


def versions() -> str:
    python = sys.version.split()[0]
    return (
        f"Foldwise {__version__}, Python {python}, Qt {qVersion()}, {QSysInfo.prettyProductName()}"
    )


class FaultDialog(QDialog):
    """Not modal, so that the work can be saved whatever keeps going wrong."""

    def __init__(self, parent: QWidget | None) -> None:
        super().__init__(parent)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setWindowTitle("Unexpected error")
        self.resize(680, 400)
        message = QLabel(
            "<h3>Something went wrong in Foldwise</h3>"
            "Your work is still open, but the last step may not have finished. "
            "If you report the fault, please include these details."
        )
        message.setWordWrap(True)
        self.details = QPlainTextEdit(readOnly=True, tabChangesFocus=True)
        self.details.setAccessibleName("Details of the error")
        self.details.setFont(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont))
        self.log_note = QLabel(textFormat=Qt.TextFormat.PlainText, wordWrap=True)
        self.log_note.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Close)
        buttons.rejected.connect(self.reject)
        self.copy_button = buttons.addButton("&Copy details", buttons.ButtonRole.ActionRole)
        self.copy_button.clicked.connect(self._copy)
        self.setLayout(column(message, self.details, self.log_note, buttons, margin=12))

    def add(self, details: str, log_note: str) -> None:
        self.details.appendPlainText(details)
        self.log_note.setText(log_note)
        self.show()

    def _copy(self) -> None:
        QGuiApplication.clipboard().setText(self.details.toPlainText())
