"""Parses the body of delimited text into columns: through pandas, in blocks, on several cores.

Blocks keep every step short, so progress is told, Cancel is heard and a window stays alive.
"""

import io
import re
from collections import deque
from collections.abc import Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from enum import StrEnum
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from core.errors import InputError, Progress
from core.parallel import CORES
from core.reading.containers import Text
from core.reading.table import Column
from core.text import counted

BLOCK_BYTES = 2 << 20
# pandas has a fixed cost for each column of each block.
_BLOCK_BYTES_PER_COLUMN = 8 << 10
_JUDGED_ROWS = 400
_NO_NUMBER = ("", "NA", "N/A", "NaN", "nan", "null", "NULL", "None", "?", "#N/A")


@dataclass(frozen=True)
class Body:
    """The text from `first_line` on. `sample` is its first rows."""

    text: Text
    file: str
    separator: str
    decimal: str
    width: int
    first_line: int
    sample: Sequence[Sequence[str]]


class _Storage(StrEnum):
    """How a column is kept, by the dtype that pandas is asked for."""

    NUMBERS = ""
    FEW_TEXTS = "category"
    MANY_TEXTS = "object"


class _Piece(NamedTuple):
    """One block of one column: numbers, or places in `texts`."""

    values: NDArray[Any]
    texts: list[str] | None = None


class _CutInsideQuotes(Exception):
    """A block ends in a quoted cell."""


def read_columns(body: Body, progress: Progress) -> list[Column]:
    """One column for each place, as yet unnamed."""
    storage = [_storage(body, place) for place in range(body.width)]
    size = max(BLOCK_BYTES, _BLOCK_BYTES_PER_COLUMN * body.width)
    while True:
        try:
            pieces, mixed = _read_pieces(body, storage, size, progress)
        except _CutInsideQuotes:
            size = -1
            continue
        if not mixed:
            break
        # Text far down a column of numbers: start again, and keep that column as text.
        for place in mixed:
            storage[place] = _Storage.MANY_TEXTS
    columns = []
    while pieces:
        columns.append(_joined(pieces.popleft(), body.decimal, progress))
    return columns


def _storage(body: Body, place: int) -> _Storage:
    cells = [row[place] for row in body.sample[:_JUDGED_ROWS] if place < len(row)]
    distinct = set(cells).difference(_NO_NUMBER)
    many = len(distinct) > max(len(cells) // 2, 30)
    mark = re.escape(body.decimal or ".")
    # 007 is text, and so is an id with more digits than a float holds.
    number = re.compile(rf"[-+]?(?:0|[1-9]\d{{0,14}})(?:{mark}\d*)?(?:[eE][-+]?\d+)?")
    if distinct and all(map(number.fullmatch, distinct)):
        fractional = any(re.search(rf"{mark}\d*[1-9]|[eE]-", cell) for cell in distinct)
        # In a small table 1.000 may be a count, so it keeps its spelling.
        if many or len(cells) == _JUDGED_ROWS or (fractional and len(cells) > 30):
            return _Storage.NUMBERS
    return _Storage.MANY_TEXTS if many else _Storage.FEW_TEXTS


def _read_pieces(
    body: Body, storage: list[_Storage], size: int, progress: Progress
) -> tuple[deque[list[_Piece]], list[int]]:
    """Each column's pieces. It stops at a block with text in columns of numbers, and names them."""
    columns: deque[list[_Piece]] = deque([] for _ in storage)
    line, done = body.first_line, 0
    with ThreadPoolExecutor(CORES) as pool:
        for length, parsing in _started(pool, body, storage, size):
            try:
                pieces = parsing.result()
            except pd.errors.ParserError as error:
                if "inside string" in str(error) and size > 0:
                    raise _CutInsideQuotes from None
                raise _explained(str(error), body, line) from None
            mixed = [p for p, piece in enumerate(pieces) if piece.values.dtype.kind not in "fi"]
            if mixed:
                return columns, mixed
            for column, piece in zip(columns, pieces, strict=True):
                column.append(piece)
            line, done = line + len(pieces[0].values), done + length
            progress("Reading", done / body.text.size if done <= body.text.size else None)
    return columns, []


def _started(
    pool: ThreadPoolExecutor, body: Body, storage: list[_Storage], size: int
) -> Iterator[tuple[int, Future[list[_Piece]]]]:
    """Each block's length and its parse, with a few more under way behind it."""
    waiting: deque[tuple[int, Future[list[_Piece]]]] = deque()
    for block in body.text.blocks(body.first_line, size):
        if b"\0" in block:
            raise InputError("The file is damaged: part of it is not text.", file=body.file)
        waiting.append((len(block), pool.submit(_parse, block, body, storage)))
        if len(waiting) > 2 * CORES:
            yield waiting.popleft()
    yield from waiting


def _parse(block: bytes, body: Body, storage: list[_Storage]) -> list[_Piece]:
    # A first row of our own sets the width, and keeps pandas from reading 007 as 7 in categories.
    guard = body.separator.join('""' if kind else "0" for kind in storage) + "\n"
    frame = pd.read_csv(
        io.BytesIO(guard.encode() + block),
        sep=body.separator,
        decimal=body.decimal or ".",
        header=None,
        dtype={place: kind.value for place, kind in enumerate(storage) if kind} or None,
        keep_default_na=False,
        na_values={place: _NO_NUMBER for place, kind in enumerate(storage) if not kind},
        skip_blank_lines=False,
        skipinitialspace=True,
        low_memory=False,
    )
    return [_piece(cells, kind) for (_, cells), kind in zip(frame.items(), storage, strict=True)]


def _piece(cells: "pd.Series[Any]", storage: _Storage) -> _Piece:
    if storage is _Storage.FEW_TEXTS:
        return _Piece(cells.cat.codes.to_numpy()[1:], cells.cat.categories.tolist())
    values = cells.to_numpy()[1:]
    if storage is _Storage.MANY_TEXTS:
        return _Piece(np.arange(len(values)), values.tolist())
    if values.dtype.kind == "i" and values.min() > -64 and values.max() < 64:
        values = values.astype(np.int8)
    return _Piece(values)


def _joined(pieces: list[_Piece], decimal: str, progress: Progress) -> Column:
    if pieces[0].texts is None:
        return Column("", np.concatenate([piece.values for piece in pieces]), decimal=decimal)
    if _all_different(pieces):
        texts: list[str] = []
        for piece in pieces:
            texts += piece.texts or ()
        return Column("", np.arange(len(texts), dtype=np.int32), texts, decimal)
    places: dict[str, int] = {}
    codes = []
    for piece in pieces:
        own = [places.setdefault(text, len(places)) for text in piece.texts or ()]
        codes.append(np.array(own, np.int8 if len(places) < 128 else np.int32).take(piece.values))
        progress("Reading", None)
    return Column("", np.concatenate(codes), list(places), decimal)


def _all_different(pieces: list[_Piece]) -> bool:
    """Whether every cell has a text of its own, as ids do. Their hashes are quick to sort."""
    if not all(np.array_equal(p.values, np.arange(len(p.texts or ()))) for p in pieces):
        return False
    hashes = np.concatenate([np.fromiter(map(hash, p.texts or ()), np.int64) for p in pieces])
    hashes.sort()
    return bool((hashes[1:] != hashes[:-1]).all())


def too_many_cells(file: str, line: int, found: int, width: int) -> InputError:
    return InputError(
        f"This row has {counted(found, 'cell')} where the table has {counted(width, 'column')}. "
        "A cell that holds the separator, such as a decimal comma, needs quotes around it.",
        file=file,
        line=line,
    )


def _explained(message: str, body: Body, first_line: int) -> InputError:
    """pandas counts lines from 1 and rows from 0, and both from the guard row."""
    if ragged := re.search(r"in line (\d+), saw (\d+)", message):
        line = first_line + int(ragged[1]) - 2
        return too_many_cells(body.file, line, int(ragged[2]), body.width)
    if unclosed := re.search(r"inside string starting at row (\d+)", message):
        line = first_line + int(unclosed[1]) - 1
        return InputError("A quotation mark is opened and never closed.", file=body.file, line=line)
    return InputError(f"This text cannot be read as a table ({message.strip()}).", file=body.file)
