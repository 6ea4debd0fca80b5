"""The manual, read from the program's own folder. No link in it leaves the program."""

import re
from collections.abc import Iterator
from itertools import product
from pathlib import Path

from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import (
    QColor,
    QGuiApplication,
    QImageReader,
    QKeySequence,
    QShortcut,
    QTextBlock,
    QTextCursor,
    QTextDocument,
    QTextTable,
)
from PySide6.QtWidgets import (
    QDialog,
    QGridLayout,
    QLabel,
    QLineEdit,
    QListWidget,
    QTextBrowser,
    QWidget,
)

import resources
from gui import theme

# Pages that are not named here follow, by name.
READING_ORDER = [
    *("data", "files", "matrix", "roc", "compare", "experiment", "projects", "reports"),
    *("learn", "command-line", "methods", "install"),
]
PICTURE_WIDTH = 680


def manual_folder() -> Path:
    """An installed or frozen program has the manual among its resources, a checkout in docs."""
    packed = resources.FOLDER / "manual"
    return packed if packed.is_dir() else resources.FOLDER.parent / "docs"


def read_pages() -> dict[str, str]:
    found = {path.stem: path for path in sorted(manual_folder().glob("*.md"))}
    names = [name for name in READING_ORDER if name in found]
    names += [name for name in found if name not in READING_ORDER]
    return {name: found[name].read_text(encoding="utf-8") for name in names}


def _anchor_of(heading: str) -> str:
    return re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-")


class Page(QTextBrowser):
    """Markdown, with room to read. It follows no link by itself."""

    def __init__(self, name: str) -> None:
        super().__init__(openLinks=False)
        self.setAccessibleName(name)
        self.document().setDocumentMargin(16)

    def show_markdown(self, markdown: str) -> None:
        self.setCurrentCharFormat(QTextCursor().charFormat())
        features = QTextDocument.MarkdownFeature
        self.document().setMarkdown(
            markdown, features.MarkdownDialectGitHub | features.MarkdownNoHTML
        )
        for block in self._blocks():
            self._style_block(block)
            self._fit_pictures(block)
        for frame in self.document().rootFrame().childFrames():
            if isinstance(frame, QTextTable):
                self._style_table(frame)
        self.moveCursor(QTextCursor.MoveOperation.Start)

    def show_heading(self, anchor: str) -> None:
        for block in self._blocks():
            if block.blockFormat().headingLevel() and _anchor_of(block.text()) == anchor:
                self.setTextCursor(QTextCursor(block))
                top = self.document().documentLayout().blockBoundingRect(block).top()
                self.verticalScrollBar().setValue(int(top))
                return

    def _blocks(self) -> Iterator[QTextBlock]:
        block = self.document().begin()
        while block.isValid():
            yield block
            block = block.next()

    def _style_block(self, block: QTextBlock) -> None:
        style = block.blockFormat()
        if style.headingLevel():
            style.setTopMargin(18)
            style.setBottomMargin(6)
        style.setNonBreakableLines(False)
        QTextCursor(block).setBlockFormat(style)

    def _style_table(self, table: QTextTable) -> None:
        style = table.format()
        style.setBorderCollapse(True)
        style.setBorder(0)
        style.setCellPadding(5)
        style.setTopMargin(8)
        style.setBottomMargin(8)
        table.setFormat(style)
        for row, column in product(range(table.rows()), range(table.columns())):
            cell = table.cellAt(row, column)
            rule = cell.format().toTableCellFormat()
            rule.setBottomBorder(1)
            rule.setBottomBorderStyle(style.BorderStyle.BorderStyle_Solid)
            rule.setBottomBorderBrush(QColor(theme.ink().rule))
            cell.setFormat(rule)

    def _fit_pictures(self, block: QTextBlock) -> None:
        for run in block.textFormats():
            if not run.format.isImageFormat():
                continue
            picture = run.format.toImageFormat()
            path = str(manual_folder() / picture.name())
            picture.setName(QUrl.fromLocalFile(path).toString())
            picture.setWidth(min(QImageReader(path).size().width(), PICTURE_WIDTH))
            cursor = QTextCursor(block)
            cursor.setPosition(block.position() + run.start)
            cursor.setPosition(cursor.position() + run.length, QTextCursor.MoveMode.KeepAnchor)
            cursor.setCharFormat(picture)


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
        self.page = Page("Manual page")
        self.note = QLabel(textFormat=Qt.TextFormat.PlainText, wordWrap=True)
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
            self._say(f"The manual has no page called {page}.")
            return
        self.search.clear()
        self.contents.setCurrentRow(self._names.index(page))
        self.page.show_heading(anchor)

    def _lay_out(self) -> None:
        grid = QGridLayout(self)
        grid.addWidget(self.search, 0, 0)
        grid.addWidget(self.contents, 1, 0)
        grid.addWidget(self.page, 0, 1, 2, 1)
        grid.addWidget(self.note, 2, 0, 1, 2)
        grid.setColumnStretch(1, 1)
        self.search.setFixedWidth(220)
        self.contents.setFixedWidth(220)

    def _say(self, note: str) -> None:
        self.note.setText(note)
        self.note.setVisible(bool(note))

    def _show_row(self, row: int) -> None:
        self._say("")
        self.page.show_markdown(self._pages[self._names[row]])
        self._find_next()

    def _filter(self, words: str) -> None:
        found = [words.casefold() in text.casefold() for text in self._pages.values()]
        for row, is_found in enumerate(found):
            self.contents.setRowHidden(row, not is_found)
        if not any(found):
            self._say(f"No page has “{words}”.")
            return
        self._say("")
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
            self._say(f"Foldwise stays offline. The address is on the clipboard: {link.toString()}")
