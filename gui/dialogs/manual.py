"""The manual, read from the program's own folder. No link in it leaves the program."""

from pathlib import Path

from PySide6.QtCore import QUrl
from PySide6.QtGui import (
    QGuiApplication,
    QKeySequence,
    QShortcut,
    QTextCursor,
)
from PySide6.QtWidgets import (
    QDialog,
    QLineEdit,
    QListWidget,
    QWidget,
)

import resources
from gui.widgets.labels import Text
from gui.widgets.layouts import GAP, column, row
from gui.widgets.markdown_view import MarkdownView

# Pages that are not named here follow, by name.
READING_ORDER = [
    *("data", "files", "matrix", "roc", "compare", "experiment", "projects", "reports"),
    *("learn", "command-line", "methods", "install"),
]


def manual_folder() -> Path:
    """An installed or frozen program has the manual among its resources, a checkout in docs."""
    packed = resources.FOLDER / "manual"
    return packed if packed.is_dir() else resources.FOLDER.parent / "docs"


def read_pages() -> dict[str, str]:
    found = {path.stem: path for path in sorted(manual_folder().glob("*.md"))}
    names = [name for name in READING_ORDER if name in found]
    names += [name for name in found if name not in READING_ORDER]
    return {name: found[name].read_text(encoding="utf-8") for name in names}


class ManualDialog(QDialog):
    def __init__(self, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.setWindowTitle("Foldwise manual")
        self.resize(1000, 640)
        self._pages = read_pages()
        self._names = list(self._pages)
        self.search = QLineEdit(placeholderText="Search", clearButtonEnabled=True)
        self.search.setAccessibleName("Search the manual")
        self.contents = QListWidget()
        self.contents.setAccessibleName("Pages")
        self.contents.setWordWrap(True)
        self.contents.setSpacing(2)
        for text in self._pages.values():
            self.contents.addItem(text.partition("\n")[0].lstrip("# "))
        self.page = MarkdownView("Manual page")
        self.note = Text()
        self._lay_out()
        self.contents.currentRowChanged.connect(self._show_row)
        self.search.textChanged.connect(self._filter)
        self.search.returnPressed.connect(self._find_next)
        self.page.anchorClicked.connect(self._follow)
        QShortcut(QKeySequence.StandardKey.Find, self).activated.connect(self.search.setFocus)
        self.contents.setCurrentRow(0)

    def show_page(self, name: str) -> None:
        """`name` is a file of the manual without ".md", and may end in "#a-heading"."""
        page, _, anchor = name.partition("#")
        self.show()
        self.raise_()
        if page not in self._pages:
            self.note.say(f"The manual has no page called {page}.")
            return
        self.search.clear()
        self.contents.setCurrentRow(self._names.index(page))
        self.page.show_heading(anchor)

    def _lay_out(self) -> None:
        self.search.setFixedWidth(220)
        self.contents.setFixedWidth(220)
        sides = row(column(self.search, self.contents), self.page, grow=self.page)
        self.setLayout(column(sides, self.note, grow=sides, margin=GAP))

    def _show_row(self, place: int) -> None:
        self.note.say("")
        self.page.show_markdown(self._pages[self._names[place]])
        self._find_next()

    def _filter(self, words: str) -> None:
        found = [words.casefold() in text.casefold() for text in self._pages.values()]
        for place, is_found in enumerate(found):
            self.contents.setRowHidden(place, not is_found)
        if not any(found):
            self.note.say(f"No page has “{words}”.")
            return
        self.note.say("")
        if found[self.contents.currentRow()]:
            self.page.moveCursor(QTextCursor.MoveOperation.Start)
            self._find_next()
        else:
            self.contents.setCurrentRow(found.index(True))

    def _find_next(self) -> None:
        if not self.page.find(self.search.text()):
            self.page.moveCursor(QTextCursor.MoveOperation.Start)
            self.page.find(self.search.text())

    def _follow(self, link: QUrl) -> None:
        if link.isRelative():
            page = Path(link.path()).stem or self._names[self.contents.currentRow()]
            self.show_page(f"{page}#{link.fragment()}")
        else:
            QGuiApplication.clipboard().setText(link.toString())
            self.note.say(
                f"Foldwise stays offline. The address is on the clipboard: {link.toString()}"
            )
