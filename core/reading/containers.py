"""Gets at the text in a file, a gzip of one, or a workbook's sheet."""

import csv
import gzip
import io
import re
import zipfile
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any

import chardet

from core import limits
from core.errors import InputError, Progress
from core.text import listed, quoted

_DETECTION_BYTES = 200_000
_MOST_GZIP_EXPANSION = 1032
_ZIP, _OLD_EXCEL, _GZIP = b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"\x1f\x8b"


@dataclass(frozen=True)
class Text:
    """Text that can be read from its start again and again.

    `path` is set where the file on disk is that very text in UTF-8, the fastest to read.
    """

    open: Callable[[], IO[str]]
    size: int
    encoding: str | None = None
    path: Path | None = None

    @staticmethod
    def of(text: str) -> "Text":
        return Text(lambda: io.StringIO(text.lstrip("\ufeff"), newline=None), len(text))

    @staticmethod
    def of_rows(rows: Iterable[Sequence[object]]) -> "Text":
        """Cells that are already apart, as tab-separated text with one row a line."""
        buffer = io.StringIO()
        csv.writer(buffer, delimiter="\t", lineterminator="\n").writerows(rows)
        return Text.of(buffer.getvalue())


def is_workbook(path: Path) -> bool:
    if path.is_dir():
        raise InputError("This is a folder, not a file.", file=path.name)
    limits.check_size(path.stat().st_size, path.name)
    with path.open("rb") as file:
        return file.read(4) in (_ZIP, _OLD_EXCEL)


def open_text(path: Path, encoding: str | None, progress: Progress) -> Text:
    with path.open("rb") as file:
        packed = file.read(2) == _GZIP

    def open_bytes() -> Any:  # noqa: ANN401 (GzipFile is a binary file, but is not typed as one)
        return gzip.open(path) if packed else path.open("rb")

    size = path.stat().st_size
    with open_bytes() as file:
        head = file.read(_DETECTION_BYTES)
        if packed and size * _MOST_GZIP_EXPANSION > limits.FILE_BYTES:
            # Gzip records its size only up to 4 GB, so it has to be counted.
            size = len(head)
            while block := file.read(1 << 24):
                size += len(block)
                limits.check_size(size, path.name)
                progress("Unpacking", None)
    found = (
        encoding or chardet.detect(head, encoding_era=chardet.EncodingEra.MODERN_WEB)["encoding"]
    )
    if found is None:
        raise InputError(
            "This is a binary file, not a table. Save it as CSV or as a workbook.", file=path.name
        )
    try:
        "".encode(found)
    except LookupError:
        problem = f"{quoted(found)} is not an encoding. Try utf-8, utf-16 or windows-1252."
        raise InputError(problem, flag="--encoding NAME") from None
    utf8 = found.lower() in ("ascii", "utf-8", "utf-8-sig")
    codec = "utf-8-sig" if utf8 else found
    return Text(
        lambda: io.TextIOWrapper(open_bytes(), codec),
        size,
        "utf-8" if utf8 else found.lower(),
        path if utf8 and not packed and (b"\n" in head or b"\r" not in head) else None,
    )


def open_sheet(path: Path, wanted: str | None) -> tuple[Text, str, tuple[str, ...]]:
    """A sheet's cells, its name, and the names of all the sheets that hold a table."""
    from python_calamine import CalamineError, CalamineWorkbook

    _check_workbook_size(path)
    try:
        with path.open("rb") as file, CalamineWorkbook.from_filelike(file) as book:
            sheets = {name: book.get_sheet_by_name(name) for name in book.sheet_names}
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
    rows = sheets[name].to_python(skip_empty_area=False)
    text = Text.of_rows([_cell_text(cell) for cell in row] for row in rows)
    return text, name, tuple(dict.fromkeys([*tables, name]))


def _cell_text(cell: object) -> str:
    if isinstance(cell, float):
        return repr(cell).removesuffix(".0")
    return str(cell).replace("\n", " ")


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
    found = re.fullmatch(
        r"([A-Z]{1,3})([1-9]\d{0,9}):([A-Z]{1,3})([1-9]\d{0,9})", text.upper().strip()
    )
    if not found:
        raise InputError(f"{quoted(text)} is not a cell range like B2:G69.", flag="--range CELLS")
    left, right = (
        sum((ord(letter) - 64) * 26**place for place, letter in enumerate(reversed(letters)))
        for letters in (found[1], found[3])
    )
    return range(int(found[2]) - 1, int(found[4])), range(left - 1, right)
