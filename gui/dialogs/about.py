"""The version, and what Foldwise owes to others: example data, libraries and their licences."""

from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import (
    QDialog,
    QDialogButtonBox,
    QLabel,
    QListWidget,
    QWidget,
)

import resources
from core import __version__
from gui.dialogs.fault import versions
from gui.widgets.layouts import column, row
from gui.widgets.markdown_view import MarkdownView


def notices() -> dict[str, Path]:
    """A frozen build adds to the licences folder the text of everything that it bundles."""
    licences = sorted(
        (resources.FOLDER / "licences").glob("*.txt"), key=lambda path: path.stem.lower()
    )
    return {
        "Example data": resources.FOLDER / "examples" / "credits.md",
        "Libraries": resources.FOLDER / "licences" / "libraries.md",
    } | {path.stem: path for path in licences}


class AboutDialog(QDialog):
    def __init__(self, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.setWindowTitle("About Foldwise")
        self.resize(860, 560)
        self._notices = notices()
        self.heading = QLabel(
            f"<h2>Foldwise {__version__}</h2>"
            "How good is a classifier, where should its threshold go, and does it really beat "
            "another?<br>Foldwise works offline: it never opens a network connection."
        )
        self.heading.setWordWrap(True)
        self.versions = QLabel(versions(), textFormat=Qt.TextFormat.PlainText)
        self.versions.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.contents = QListWidget()
        self.contents.setAccessibleName("Credits and licences")
        self.contents.setFixedWidth(200)
        self.contents.addItems(list(self._notices))
        self.notice = MarkdownView("Text of the credit or licence")
        self._lay_out()
        self.contents.currentTextChanged.connect(self._show_notice)
        self.contents.setCurrentRow(0)

    def _lay_out(self) -> None:
        icon = QLabel()
        icon.setPixmap(QIcon(str(resources.FOLDER / "icon.svg")).pixmap(72))
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Close)
        buttons.rejected.connect(self.reject)
        top = row(icon, self.heading, grow=self.heading, gap=16)
        middle = row(self.contents, self.notice, grow=self.notice)
        bottom = row(self.versions, buttons, grow=self.versions)
        self.setLayout(column(top, middle, bottom, grow=middle, margin=12, gap=12))

    def _show_notice(self, name: str) -> None:
        path = self._notices[name]
        text = path.read_text(encoding="utf-8")
        if path.suffix == ".md":
            self.notice.show_markdown(text)
        else:
            self.notice.document().setPlainText(text)
