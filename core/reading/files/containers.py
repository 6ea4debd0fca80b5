"""Gets at the text in a file, a gzip of one, or a workbook's sheet."""

import codecs
import csv
import gzip
import io
import re
import zipfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import IO, TYPE_CHECKING, cast

import chardet
from chardet import EncodingEra

from core import limits
from core.errors import InputError, Progress
from core.text import listed, quoted

if TYPE_CHECKING:
    from python_calamine import CalamineSheet

_DETECTION_BYTES = 200_000
_GZIP_PROBE_BYTES = 16 << 20
_MOST_LINES_IN_A_CELL = 1000
_ROWS_AT_A_TIME = 5000
_ZIP, _OLD_EXCEL, _GZIP = b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"\x1f\x8b"


@dataclass(frozen=True)
class Text:
    """Text that can be read from its start again and again.

    `path` is set where the file on disk is that very text, in UTF-8 and with line feeds.
    """

    open: Callable[[], IO[str]]
    size: int
    encoding: str | None = None
    path: Path | None = None

    @staticmethod
    def of(text: str) -> "Text":
        return Text._of_bytes(text.encode(errors="replace"))

    @staticmethod
    def of_rows(rows: Iterable[Sequence[str]], progress: Progress) -> "Text":
        """Cells that are already apart, as tab-separated text with one row a line."""
        parts = []
        remaining = iter(rows)
        while some := list(islice(remaining, _ROWS_AT_A_TIME)):
            buffer = io.StringIO()
            csv.writer(buffer, delimiter="\t", lineterminator="\n").writerows(some)
            parts.append(buffer.getvalue().encode())
            progress("Reading", None)
        return Text._of_bytes(b"".join(parts))

    @staticmethod
    def _of_bytes(content: bytes) -> "Text":
        return Text(lambda: io.TextIOWrapper(io.BytesIO(content), "utf-8-sig"), len(content))

    def lines(self) -> Iterator[str]:
        with self.open() as stream:
            yield from stream

    def blocks(self, first_line: int, size: int) -> Iterator[bytes]:
        """Whole lines in UTF-8, about `size` bytes at a time, or all at once for -1."""
        with self.path.open("rb") if self.path else self.open() as stream:
            for _ in range(first_line - 1):
                stream.readline()
            while start := _utf8(stream.read(size)):
                parts = [start.removeprefix(codecs.BOM_UTF8), _utf8(stream.readline())]
                quotes = sum(part.count(b'"') for part in parts if b'"' in part)
                # A quoted cell can run over several lines.
                while quotes % 2 and len(parts) < _MOST_LINES_IN_A_CELL:
                    parts.append(_utf8(stream.readline()))
                    quotes += parts[-1].count(b'"')
                yield b"".join(parts)


def _utf8(content: str | bytes) -> bytes:
    return content.encode() if isinstance(content, str) else content


def is_workbook(path: Path) -> bool:
    if path.is_dir():
        raise InputError("This is a folder, not a file.", file=path.name)
    limits.check_size(path.stat().st_size, path.name)
    with path.open("rb") as file:
        return file.read(4) in (_ZIP, _OLD_EXCEL)


def open_text(path: Path, encoding: str | None, progress: Progress) -> Text:
    with path.open("rb") as raw:
        packed = raw.read(2) == _GZIP

    def open_bytes() -> IO[bytes]:
        return cast("IO[bytes]", gzip.open(path)) if packed else path.open("rb")

    size = _unpacked_size(path, progress) if packed else path.stat().st_size
    with open_bytes() as file:
        head = file.read(_DETECTION_BYTES)
    found = encoding or chardet.detect(head, encoding_era=EncodingEra.MODERN_WEB)["encoding"]
    if found is None:
        problem = "This is a binary file, not a table. Save it as CSV or as a workbook."
        raise InputError(problem, file=path.name)
    try:
        "".encode(found)
    except LookupError:
        problem = f"{quoted(found)} is not an encoding. Try utf-8, utf-16 or windows-1252."
        raise InputError(problem, flag="--encoding NAME") from None
    # ASCII is a part of UTF-8, and a byte-order mark is no part of the text.
    is_utf8 = codecs.lookup(found).name in ("ascii", "utf-8", "utf-8-sig")
    codec, shown = ("utf-8-sig", "utf-8") if is_utf8 else (found, found.lower())
    plain = is_utf8 and not packed and not re.search(rb"\r[^\n]", head)
    return Text(lambda: io.TextIOWrapper(open_bytes(), codec), size, shown, path if plain else None)


def _unpacked_size(path: Path, progress: Progress) -> int:
    """A gzip's trailer has its size less any multiple of 4 GB. Its ratio tells the multiple."""
    packed = path.stat().st_size
    with path.open("rb") as raw:
        raw.seek(max(packed - 4, 0))
        recorded = int.from_bytes(raw.read(), "little")
        raw.seek(0)
        size = 0
        with gzip.open(raw) as file:
            # Unpacks until the two agree, which for several gzips end to end they never do.
            while block := file.read(_GZIP_PROBE_BYTES):
                size += len(block)
                estimate = size * packed // raw.tell()
                agreed = abs(estimate - recorded) < recorded // 4
                far_more = estimate - recorded > limits.FILE_BYTES // 2
                limits.check_size(estimate if far_more else size, path.name)
                if agreed and estimate <= limits.FILE_BYTES:
                    return recorded
                progress("Unpacking", None)
    return size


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
    return re.sub(r"\r\n?|\n", " ", str(cell))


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
