"""Gets at the cells of a workbook's sheet."""

import re
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from core import limits
from core.errors import InputError, Progress
from core.reading.files.text import Text
from core.text import listed, quoted

if TYPE_CHECKING:
    from python_calamine import CalamineSheet

_ZIP, _OLD_EXCEL = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_LINE_BREAK = re.compile(r"\r\n?|\n")


def is_workbook(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(4) in (_ZIP, _OLD_EXCEL)


def open_sheet(
    path: Path, wanted: str | None, progress: Progress
) -> tuple[Text, str, tuple[str, ...]]:
    """A sheet's cells, its name, and the names of all the sheets that hold a table."""
    from python_calamine import CalamineError, CalamineWorkbook

    _check_workbook_size(path)
    sheets = {}
    try:
        with path.open("rb") as file, CalamineWorkbook.from_filelike(file) as book:
            for name in book.sheet_names:
                progress("Opening the workbook", None)
                sheets[name] = book.get_sheet_by_name(name, load_merged_cells=False)
    except CalamineError as error:
        problem = f"This is not a workbook that can be read ({error})."
        raise InputError(problem, file=path.name) from None
    filled = [name for name, sheet in sheets.items() if sheet.height]
    tables = [name for name in filled if min(sheets[name].height, sheets[name].width) > 1] or filled
    if not filled:
        raise InputError("The workbook is empty.", file=path.name)
    if wanted is not None and wanted not in filled:
        problem = f"No sheet {quoted(wanted)} has cells. There is {listed(filled, 10)}."
        raise InputError(problem, file=path.name, flag="--sheet NAME")
    name = wanted or max(tables, key=lambda name: sheets[name].height * sheets[name].width)
    text = Text.of_rows(_sheet_rows(sheets[name]), progress)
    return text, name, tuple(dict.fromkeys([*tables, name]))


def _sheet_rows(sheet: "CalamineSheet") -> Iterator[list[str]]:
    """From A1, so that lines and cell ranges are those that the user sees."""
    width = (sheet.end or (0, 0))[1] + 1
    for row in sheet.iter_rows():
        yield [""] * (width - len(row)) + [_cell_text(cell) for cell in row]


def _cell_text(cell: object) -> str:
    if isinstance(cell, float):
        return repr(cell).removesuffix(".0")
    return _LINE_BREAK.sub(" ", str(cell))


def _check_workbook_size(path: Path) -> None:
    if not zipfile.is_zipfile(path):
        return
    with zipfile.ZipFile(path) as archive:
        limits.check_size(sum(part.file_size for part in archive.infolist()), path.name)
        for name in archive.namelist():
            if not name.startswith("xl/worksheets/"):
                continue
            with archive.open(name) as part:
                extent = re.search(rb'<dimension ref="(\w+:\w+)"', part.read(4096))
            if extent:
                rows, columns = parse_range(extent[1].decode())
                limits.check(len(rows) * len(columns), limits.SHEET_CELLS, "cells", path.name)


def parse_range(text: str) -> tuple[range, range]:
    """The rows and columns of a range such as B2:G69, counted from 0."""
    cell = r"([A-Z]{1,3})([1-9]\d{0,9})"
    found = re.fullmatch(f"{cell}:{cell}", text.upper().strip())
    if not found:
        raise InputError(f"{quoted(text)} is not a cell range like B2:G69.", flag="--range CELLS")
    left, top, right, bottom = found.groups()
    return range(int(top) - 1, int(bottom)), range(_column_number(left) - 1, _column_number(right))


def _column_number(letters: str) -> int:
    number = 0
    for letter in letters:
        number = 26 * number + ord(letter) - ord("A") + 1
    return number
