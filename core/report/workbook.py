"""All of a project's tables as an xlsx workbook: numbers as numbers, and text always as text."""

import io
import math
import re
import textwrap
from collections.abc import Iterator, Sequence
from enum import Enum, auto
from typing import IO, Any

import xlsxwriter

from core.report.contents import require_results
from core.report.sheet import Cell, Sheet
from core.report.subject import OPTIMISTIC, Subject
from core.report.workbook_sheets import Tab, tabs_of
from core.text import UNDEFINED

_ROWS_A_TAB = 1_048_576
_WIDEST_COLUMN, _ROWS_MEASURED = 70, 200
_NUMBER_WIDTH, _PROSE_WIDTH = 10, 100
_POINTS_A_LINE = 15
_DECIMALS = re.compile(r"-?\d+\.(\d+)(?![\de%])")


class _Line(Enum):
    TITLE = auto()
    HEADER = auto()
    PROSE = auto()
    ROW = auto()


_LOOKS: dict[_Line, dict[str, object]] = {
    _Line.TITLE: {"bold": True, "font_size": 13},
    _Line.HEADER: {"bold": True, "bottom": 1},
    _Line.PROSE: {"text_wrap": True, "valign": "top"},
    _Line.ROW: {},
}


class _Book:
    def __init__(self, content: IO[bytes]) -> None:
        # In memory, since its temporary files would leave results in a folder that others share.
        self.book = xlsxwriter.Workbook(content, {"in_memory": True})
        self._styles: dict[object, object] = {}
        self._page: Any = None

    def start_page(self, name: str, tab: Tab) -> None:
        page = self._page = self.book.add_worksheet(name)
        page.set_landscape()
        page.fit_to_pages(1, 0)
        for column, letters in enumerate(_widths(tab)):
            page.set_column(column, column, letters)
        if len(tab.sheets) == 1 and tab.sheets[0].headers:
            page.freeze_panes(2, 1)
            page.repeat_rows(1)

    def _style(self, line: _Line, strong: bool, right: bool, places: int) -> object:
        key = (line, strong, right, places)
        if key not in self._styles:
            # Left to right, or a sentence that opens with a Hebrew name would be turned round.
            side = {"align": "right" if right else "left", "reading_order": 1}
            look = {"bold": strong, **side, **_LOOKS[line]}
            if places:
                look["num_format"] = "0." + "0" * places
            self._styles[key] = self.book.add_format(look)
        return self._styles[key]

    def write(self, row: int, cells: Sequence[Cell], line: _Line, right: Sequence[bool]) -> None:
        if line is _Line.PROSE:
            # Not every spreadsheet makes a row as tall as its wrapped text.
            lines = len(textwrap.wrap(cells[0].text, _PROSE_WIDTH))
            self._page.set_row(row, _POINTS_A_LINE * (lines + 0.4))
        for column, cell in enumerate(cells):
            if cell.number is not None and math.isfinite(cell.number):
                style = self._style(line, cell.strong, True, _places(cell.number, cell.text))
                self._page.write_number(row, column, cell.number, style)
            elif cell.text not in ("", UNDEFINED):
                style = self._style(line, cell.strong, bool(right) and right[column], 0)
                self._write_text(row, column, cell.text, style)

    def _write_text(self, row: int, column: int, text: str, style: object) -> None:
        if text.startswith("<r>") and text.endswith("</r>"):
            # XlsxWriter takes such a string for its own markup, unless it comes in pieces.
            self._page.write_rich_string(row, column, "<", "r", text[2:], style)
        else:
            self._page.write_string(row, column, text, style)


def write_workbook(subject: Subject, stream: IO[bytes]) -> None:
    require_results(subject.project)
    content = io.BytesIO()
    book = _Book(content)
    for tab in tabs_of(subject):
        for place, (cells, line, right) in enumerate(_lines(tab, subject.optimistic)):
            subject.progress(f"Writing {tab.name}", None)
            overflow, row = divmod(place, _ROWS_A_TAB)
            if row == 0:
                book.start_page(f"{tab.name} {overflow + 1}" if overflow else tab.name, tab)
            book.write(row, cells, line, right)
    subject.progress("Packing the workbook", None)
    book.book.close()
    stream.write(content.getbuffer())


def _is_prose(sheet: Sheet) -> bool:
    return not sheet.headers and all(len(row) == 1 for row in sheet.rows)


def _lines(tab: Tab, optimistic: bool) -> Iterator[tuple[Sequence[Cell], _Line, Sequence[bool]]]:
    """Each with its kind, and whether each of its texts is set to the right."""
    for sheet in tab.sheets:
        title = f"{sheet.title}. {OPTIMISTIC}" if optimistic else sheet.title
        yield [Cell(title)], _Line.TITLE, ()
        numeric = sheet.numeric_columns
        if sheet.headers:
            yield [Cell(header) for header in sheet.headers], _Line.HEADER, numeric
        line = _Line.PROSE if _is_prose(sheet) else _Line.ROW
        for row in sheet.rows:
            yield row, line, numeric
        yield [], _Line.ROW, ()


def _places(number: float, text: str) -> int:
    """The decimals that the window shows, where rounding gives that text; else 0, for all."""
    found = _DECIMALS.match(text)
    places = len(found[1]) if found else 0
    return places if found and f"{number:.{places}f}" == found[0] else 0


def _widths(tab: Tab) -> list[int]:
    if _is_prose(tab.sheets[0]):
        return [_PROSE_WIDTH]
    widths: dict[int, int] = {}
    for sheet in tab.sheets:
        stride = len(sheet.rows) * len(tab.sheets) // _ROWS_MEASURED + 1
        for row in [[Cell(header) for header in sheet.headers], *sheet.rows[::stride]]:
            for column, cell in enumerate(row):
                letters = len(cell.text) if cell.number is None else _NUMBER_WIDTH
                widths[column] = max(widths.get(column, 0), letters)
    return [min(letters + 3, _WIDEST_COLUMN) for letters in widths.values()]
