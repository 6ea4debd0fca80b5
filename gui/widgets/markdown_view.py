"""A page of Markdown, with room to read. It follows no link by itself."""

import re
from collections.abc import Iterator
from itertools import product

from PySide6.QtGui import QColor, QTextBlock, QTextCursor, QTextDocument, QTextTable
from PySide6.QtWidgets import QTextBrowser

from gui import theme


def _anchor_of(heading: str) -> str:
    return re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-")


class MarkdownView(QTextBrowser):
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
