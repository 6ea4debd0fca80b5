"""All of a project's tables as an xlsx workbook: numbers as numbers, and text always as text."""

import io
import math
from collections.abc import Iterator, Sequence
from typing import IO, Any

import xlsxwriter

from core.report.contents import require_results
from core.report.sheet import Cell, Sheet
from core.report.subject import OPTIMISTIC, Subject
from core.report.workbook_sheets import Tab, tabs_of
from core.text import UNDEFINED

_ROWS_A_TAB = 1_048_576
_WIDEST_COLUMN = 45
_PROSE_WIDTH = 120


def write_workbook(subject: Subject, stream: IO[bytes]) -> None:
    require_results(subject.project)
    # In memory, since its temporary files would leave results in a folder that others share.
    content = io.BytesIO()
    book = xlsxwriter.Workbook(content, {"in_memory": True})
    styles = {
        "title": book.add_format({"bold": True, "font_size": 13}),
        "header": book.add_format({"bold": True, "bottom": 1}),
        "strong": book.add_format({"bold": True}),
        "prose": book.add_format({"text_wrap": True, "valign": "top"}),
    }
    for tab in tabs_of(subject):
        for line, (cells, style) in enumerate(_lines(tab, subject.optimistic)):
            subject.progress(f"Writing {tab.name}", None)
            overflow, row = divmod(line, _ROWS_A_TAB)
            if row == 0:
                page = book.add_worksheet(f"{tab.name} {overflow + 1}" if overflow else tab.name)
                _arrange(page, tab)
            for column, cell in enumerate(cells):
                _write(page, row, column, cell, styles.get("strong" if cell.strong else style))
    book.close()
    stream.write(content.getbuffer())


def _is_prose(sheet: Sheet) -> bool:
    return not sheet.headers and all(len(row) == 1 for row in sheet.rows)


def _lines(tab: Tab, optimistic: bool) -> Iterator[tuple[Sequence[Cell], str]]:
    for sheet in tab.sheets:
        yield [Cell(f"{sheet.title}. {OPTIMISTIC}" if optimistic else sheet.title)], "title"
        if sheet.headers:
            yield [Cell(header) for header in sheet.headers], "header"
        style = "prose" if _is_prose(sheet) else ""
        for row in sheet.rows:
            yield row, style
        yield [], ""


def _write(page: Any, row: int, column: int, cell: Cell, style: object) -> None:  # noqa: ANN401
    if cell.number is not None and math.isfinite(cell.number):
        page.write_number(row, column, cell.number, style)
    elif cell.text.startswith("<r>") and cell.text.endswith("</r>"):
        # XlsxWriter takes such a string for its own markup, unless it comes in pieces.
        page.write_rich_string(row, column, "<", "r", cell.text[2:], *filter(None, [style]))
    elif cell.text not in ("", UNDEFINED):
        page.write_string(row, column, cell.text, style)


def _arrange(page: Any, tab: Tab) -> None:  # noqa: ANN401
    first = tab.sheets[0]
    if _is_prose(first):
        page.set_column(0, 0, _PROSE_WIDTH)
        return
    widths: dict[int, int] = {}
    for sheet in tab.sheets[:5]:
        for row in [[Cell(header) for header in sheet.headers], *sheet.rows[:50]]:
            for column, cell in enumerate(row):
                letters = len(cell.text) if cell.number is None else 10
                widths[column] = max(widths.get(column, 0), letters)
    for column, letters in widths.items():
        page.set_column(column, column, min(letters + 2, _WIDEST_COLUMN))
    if len(tab.sheets) == 1 and first.headers:
        page.freeze_panes(2, 1)
