"""How a file's text is cut into cells: what was detected, and the user's own choices."""

from dataclasses import replace
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from core.reading.choices import Source
from core.reading.table import Format
from gui.widgets.controls import Choice, Field
from gui.widgets.layouts import labelled, row

_SEPARATORS = {",": "Comma", ";": "Semicolon", "\t": "Tab", " ": "Spaces", "|": "Bar"}
_DECIMALS = {".": "Point", ",": "Comma"}
_ENCODINGS = {
    "utf-8": "UTF-8",
    "utf-16": "UTF-16",
    "windows-1252": "Western (1252)",
    "windows-1250": "Central European (1250)",
    "windows-1251": "Cyrillic (1251)",
    "windows-1253": "Greek (1253)",
    "windows-1254": "Turkish (1254)",
    "windows-1255": "Hebrew (1255)",
    "windows-1256": "Arabic (1256)",
    "mac-roman": "Mac Roman",
    "cp850": "DOS (850)",
    "gb18030": "Chinese (GB18030)",
    "big5": "Chinese (Big5)",
    "cp932": "Japanese (Shift JIS)",
    "cp949": "Korean (949)",
}
_HEADER_ROWS = {0: "None"} | {line: f"Line {line}" for line in range(1, 101)}


class FormatForm(QWidget):
    changed = Signal(Format)

    def __init__(self) -> None:
        super().__init__()
        self._format = Format()
        self.sheet, self.header_row = Choice("Sheet", 10), Choice("Header row", 6)
        self.separator, self.decimal = Choice("Separator", 7), Choice("Decimal mark", 5)
        self.encoding = Choice("Encoding", 9)
        self.cell_range = Field("Cells", 4.5, "All")
        self.cell_range.setToolTip("Only these cells, such as B2:G69")
        for name in ("sheet", "separator", "decimal", "encoding", "header_row"):
            getattr(self, name).on_choice(lambda value, name=name: self._change(**{name: value}))
        self.cell_range.entered.connect(lambda text: self._change(cell_range=text.strip() or None))
        self._of_workbook = labelled("&Sheet", self.sheet)
        self._of_text = labelled("Se&parator", self.separator)
        self._of_file = labelled("&Encoding", self.encoding)
        shared = [
            labelled("&Decimal mark", self.decimal),
            labelled("&Header", self.header_row),
            labelled("Ce&lls", self.cell_range),
        ]
        self.setLayout(row(self._of_workbook, self._of_text, self._of_file, *shared, None, gap=14))

    def _change(self, **changes: Any) -> None:  # noqa: ANN401
        self.changed.emit(replace(self._format, **changes))

    def show_source(self, source: Source) -> None:
        self._format, sheets = source.format, source.table.sheets
        used = source.table.format if source.table.columns else source.format
        options: list[tuple[Choice, dict[Any, str], object]] = [
            (self.separator, _SEPARATORS, used.separator),
            (self.decimal, _DECIMALS, used.decimal),
            (self.encoding, _ENCODINGS, used.encoding and used.encoding.lower()),
            (self.header_row, _HEADER_ROWS, used.header_row),
            (self.sheet, {sheet: sheet for sheet in sheets}, used.sheet),
        ]
        for choice, known, own in options:
            other = {} if own in known or not own else {own: str(own)}
            choice.offer(known | other, own)
        self.cell_range.show_text(source.format.cell_range or "")
        self._of_workbook.setVisible(bool(sheets))
        self._of_text.setVisible(not sheets)
        self._of_file.setVisible(not sheets and source.path is not None)
