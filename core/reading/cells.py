"""Parses the body of delimited text into columns, through pandas."""

import io
import re
import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from typing import IO, Any

import numpy as np
import pandas as pd

from core.errors import InputError, Progress
from core.reading.containers import Text
from core.reading.table import Column
from core.text import counted

# Up to here pandas' own parallel read, which cannot report progress, takes about a second.
_DIRECT_BYTES = 1 << 30
_NO_NUMBER = ("", "NA", "N/A", "NaN", "nan", "null", "NULL", "None", "?", "#N/A")


@dataclass(frozen=True)
class Body:
    """`above` and `sample` are the rows before the cells, and the first rows of cells."""

    text: Text
    file: str
    separator: str
    decimal: str
    width: int
    first_line: int
    above: Sequence[Sequence[str]]
    sample: Sequence[Sequence[str]]


class _Watched(io.TextIOBase):
    def __init__(self, stream: IO[str], size: int, progress: Progress) -> None:
        self._stream, self._size, self._progress, self._done = stream, size, progress, 0

    def read(self, size: int | None = -1, /) -> str:
        block = self._stream.read(-1 if size is None else size)
        self._done += len(block)
        self._progress("Reading", self._done / self._size if self._done <= self._size else None)
        return block


def read_columns(body: Body, progress: Progress) -> list[Column]:
    """One column for each place, as yet unnamed."""
    kinds = {place: _storage(body, place) for place in range(body.width)}
    frame = _parse(body, kinds, progress)
    # Text far down a column of numbers: read that column again, as text.
    if mixed := [p for p, kind in kinds.items() if not kind and frame[p].dtype.kind not in "fi"]:
        kinds |= dict.fromkeys(mixed, "object")
        frame = _parse(body, kinds, progress)
    return [_column(frame[place], kinds[place], body.decimal) for place in range(body.width)]


def _storage(body: Body, place: int) -> str:
    """The dtype to ask for: none for plain numbers, else one that keeps the text as it is."""
    cells = [row[place] for row in body.sample[:400] if place < len(row)]
    distinct = {cell for cell in cells if cell not in _NO_NUMBER}
    mark = re.escape(body.decimal or ".")
    number = re.compile(rf"[-+]?(?:0|[1-9]\d{{0,14}})(?:{mark}\d*)?(?:[eE][-+]?\d+)?")
    many = len(distinct) > max(len(cells) // 2, 30)
    if distinct and all(map(number.fullmatch, distinct)):
        fractional = any(re.search(rf"{mark}\d*[1-9]|[eE]-", cell) for cell in distinct)
        if many or (fractional and len(cells) > 30):
            return ""
    # Categories are the quickest, but pandas turns 007 into 7 and TRUE into True in them.
    respelled = (re.fullmatch(r"true|false|[-+]?inf|[-+\d.,e]+", cell, re.I) for cell in distinct)
    whole = all(re.fullmatch(r"0|-?[1-9]\d{0,14}", cell) for cell in distinct)
    return "category" if not many and (whole or not all(respelled)) else "object"


def _parse(body: Body, kinds: dict[int, str], progress: Progress) -> pd.DataFrame:
    skipped = len(body.above)
    direct = body.text.path and body.text.size <= _DIRECT_BYTES and body.first_line == skipped + 1
    if direct and all(len(row) <= body.width for row in body.above):
        # pandas gives up its parallel read to skip a blank line, so such lines are read instead.
        skipped = next((place for place, row in enumerate(body.above) if not row), skipped)
    early = body.above[skipped:]
    options: dict[str, Any] = {
        "sep": body.separator,
        "decimal": body.decimal or ".",
        "header": None,
        "names": range(body.width),
        "index_col": False,
        "dtype": {place: kind for place, kind in kinds.items() if kind},
        "keep_default_na": False,
        "na_values": {
            place: [*_NO_NUMBER, *_words_at(early, place)] for place in kinds if not kinds[place]
        },
        "skip_blank_lines": False,
        "skipinitialspace": True,
    }
    try:
        with warnings.catch_warnings(action="ignore", category=pd.errors.DtypeWarning):
            if direct and body.text.path:
                progress("Reading", None)
                frame = pd.read_csv(body.text.path, skiprows=skipped, compression=None, **options)
                return pd.DataFrame(frame).iloc[len(early) :]
            skipped = body.first_line - 1
            with body.text.open() as stream:
                for _ in range(skipped):
                    stream.readline()
                watched: Any = _Watched(stream, body.text.size, progress)
                return pd.DataFrame(pd.read_csv(watched, **options))
    except pd.errors.ParserError as error:
        raise _explain(str(error), body, 0 if direct else skipped) from None


def _words_at(rows: Sequence[Sequence[str]], place: int) -> list[str]:
    cells = (row[place] for row in rows if place < len(row))
    return [cell for cell in cells if not re.fullmatch(r"[-+\d.,]+", cell)]


def too_many_cells(file: str, line: int, found: int, width: int) -> InputError:
    return InputError(
        f"This row has {counted(found, 'cell')} where the table has {counted(width, 'column')}. "
        "A cell that holds the separator, such as a decimal comma, needs quotes around it.",
        file=file,
        line=line,
    )


def _explain(message: str, body: Body, offset: int) -> InputError:
    if ragged := re.search(r"in line (\d+), saw (\d+)", message):
        return too_many_cells(body.file, int(ragged[1]) + offset, int(ragged[2]), body.width)
    if unclosed := re.search(r"inside string starting at row (\d+)", message):
        line = int(unclosed[1]) + offset + 1
        return InputError("A quotation mark is opened and never closed.", file=body.file, line=line)
    return InputError(f"This text cannot be read as a table ({message.strip()}).", file=body.file)


def _column(cells: "pd.Series[Any]", kind: str, decimal: str) -> Column:
    if not kind:
        return Column("", cells.to_numpy(), decimal=decimal)
    if kind == "category":
        codes, distinct = cells.array.codes, cells.cat.categories  # type: ignore[attr-defined]
    else:
        codes, distinct = pd.factorize(cells)
    texts = distinct.tolist()
    if distinct.dtype.kind in "biuf":
        texts, decimal = [str(value).removesuffix(".0") for value in texts], "."
    if len(codes) and codes.min() < 0:
        codes, texts = np.where(codes < 0, np.int32(len(texts)), codes), [*texts, ""]
    return Column("", codes, texts, decimal)
