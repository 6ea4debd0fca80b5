"""Parses the body of delimited text into columns, through pandas.

It is read in blocks, so that progress is told, Cancel is heard and a window stays alive.
A plain file that pandas can read whole in a few seconds, on several cores, is left to it.
"""

import io
import re
import warnings
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from dataclasses import dataclass
from enum import StrEnum
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from core.errors import InputError, Progress
from core.parallel import CORES
from core.reading.files.containers import Text
from core.reading.habits import MISSING, PERHAPS_MISSING
from core.reading.many_texts import ManyTexts
from core.reading.table import Column
from core.text import counted, parse_number

BLOCK_BYTES = 2 << 20
WHOLE_BYTES = range(5 << 20, 1 << 30)
CANCEL_SECONDS = 0.05
# pandas has a fixed cost for each column of each block.
_BLOCK_BYTES_PER_COLUMN = 8 << 10
_JUDGED_ROWS = 400
_SMALL_TABLE_ROWS = 100
_WIDE_TABLE_COLUMNS = 100
_NO_NUMBER = frozenset(
    ["NaN", "None", *MISSING, *PERHAPS_MISSING, *map(str.upper, MISSING | PERHAPS_MISSING)]
)


@dataclass(frozen=True)
class Body:
    """The text from `first_line` on. `above` are the rows before it, `sample` its first rows."""

    text: Text
    file: str
    separator: str
    decimal: str
    width: int
    first_line: int
    above: Sequence[Sequence[str]]
    sample: Sequence[Sequence[str]]


class _Storage(StrEnum):
    """How a column is kept, by the dtype that pandas is asked for."""

    NUMBERS = ""
    FEW_TEXTS = "category"
    MANY_TEXTS = "object"


class _Piece(NamedTuple):
    """One block of one column: numbers, or places in `texts`."""

    values: NDArray[Any]
    texts: Sequence[str] | None = None


class _CutInsideQuotes(Exception):
    """A block ends in a quoted cell."""


def read_columns(body: Body, progress: Progress) -> list[Column]:
    """One column for each place, as yet unnamed."""
    storage = [_storage(body, place) for place in range(body.width)]
    progress("Reading", None)
    pieces = _read_whole(body, storage, progress) or _read_blocks(body, storage, progress)
    while mixed := _not_numbers([own[-1] for own in pieces]):
        # Text far down a column of numbers: start again, and keep that column as text.
        for place in mixed:
            storage[place] = _text_storage(_first_cells(body, place))
        pieces = _read_blocks(body, storage, progress)
    columns = []
    for own in pieces:
        columns.append(_joined(own, body.decimal, progress))
        own.clear()
    return columns


def _first_cells(body: Body, place: int) -> list[str]:
    return [row[place] for row in body.sample[:_JUDGED_ROWS] if place < len(row)]


def _text_storage(cells: list[str]) -> _Storage:
    many = len(set(cells)) > max(len(cells) // 2, 30)
    return _Storage.MANY_TEXTS if many else _Storage.FEW_TEXTS


def _storage(body: Body, place: int) -> _Storage:
    cells = _first_cells(body, place)
    distinct = set(cells).difference(_NO_NUMBER)
    mark = re.escape(body.decimal or ".")
    # 007 is text, and so is an id with more digits than a float holds.
    number = re.compile(rf"[-+]?(?:0|[1-9]\d{{0,14}})(?:{mark}\d*)?(?:[eE][-+]?\d+)?")
    # In a small table numbers keep their spelling: 1.000 may be a count.
    large = len(cells) > _SMALL_TABLE_ROWS or body.width > _WIDE_TABLE_COLUMNS
    if distinct and large and all(map(number.fullmatch, distinct)):
        return _Storage.NUMBERS
    return _text_storage(cells)


def _not_numbers(pieces: list[_Piece]) -> list[int]:
    return [place for place, piece in enumerate(pieces) if piece.values.dtype.kind not in "fi"]


def _read_csv(source: Path | io.BytesIO, body: Body, options: dict[str, Any]) -> pd.DataFrame:
    frame: pd.DataFrame = pd.read_csv(
        source,
        sep=body.separator,
        decimal=body.decimal or ".",
        header=None,
        names=range(body.width),
        keep_default_na=False,
        skip_blank_lines=False,
        compression=None,
        **options,
    )
    return frame


def _read_whole(
    body: Body, storage: list[_Storage], progress: Progress
) -> list[list[_Piece]] | None:
    """None where the file is not plain enough, or has a fault that blocks will find."""
    plain = (
        body.text.size in WHOLE_BYTES
        and _Storage.MANY_TEXTS not in storage
        and body.width <= _WIDE_TABLE_COLUMNS
        and body.first_line == len(body.above) + 1
        and all(len(row) <= body.width for row in body.above)
    )
    if body.text.path is None or not plain:
        return None
    # Where labels come in runs, as stacked models' do, pandas starts again on one core.
    if any(kind and len(set(_first_cells(body, p))) == 1 for p, kind in enumerate(storage)):
        return None
    # To skip an empty line pandas would give up its other cores, so from there on lines are read.
    skipped = next((place for place, row in enumerate(body.above) if not row), len(body.above))
    early = body.above[skipped:]
    words = [cell for row in early for cell in row if parse_number(cell) is None]
    options = _options(storage, words)
    options |= {"skiprows": skipped, "skipinitialspace": any(storage)}
    try:
        with warnings.catch_warnings(action="ignore", category=pd.errors.DtypeWarning):
            frame = _awaited(partial(_read_csv, body.text.path, body, options), progress)
    except pd.errors.ParserError:
        return None
    pieces = [
        _as_spelt(piece, _first_cells(body, place))
        for place, piece in enumerate(_pieces(frame, storage, len(early)))
    ]
    # Left to itself, pandas turns the category 007 into 7.
    if not all(isinstance(text, str) for piece in pieces for text in piece.texts or ()):
        return None
    return [[piece] for piece in pieces]


def _awaited(read: Callable[[], pd.DataFrame], progress: Progress) -> pd.DataFrame:
    """pandas cannot be stopped, so after Cancel it is left to finish by itself."""
    pool = ThreadPoolExecutor(1)
    reading = pool.submit(read)
    try:
        while not wait([reading], CANCEL_SECONDS).done:
            progress("Reading", None)
        return reading.result()
    finally:
        pool.shutdown(wait=reading.done())


def _as_spelt(piece: _Piece, cells: list[str]) -> _Piece:
    """Undoes pandas' turning TRUE and FALSE into booleans."""
    if not piece.texts or not all(isinstance(text, bool) for text in piece.texts):
        return piece
    spelt = {cell.title(): cell for cell in cells}
    return piece._replace(texts=[spelt.get(str(text), str(text)) for text in piece.texts])


def _options(storage: list[_Storage], ignored: Sequence[str] = ()) -> dict[str, Any]:
    """`ignored` are more words that leave a column of numbers one of numbers."""
    if not any(storage):
        return {"na_values": [*_NO_NUMBER, *ignored]}
    # pandas prepares each column's list by itself, which in a wide table takes seconds.
    missing = [*(_NO_NUMBER if len(storage) <= _WIDE_TABLE_COLUMNS else ("", "NA")), *ignored]
    return {
        "dtype": {place: kind.value for place, kind in enumerate(storage) if kind},
        "na_values": {place: missing for place, kind in enumerate(storage) if not kind},
    }


def _read_blocks(body: Body, storage: list[_Storage], progress: Progress) -> list[list[_Piece]]:
    # pandas holds the interpreter while it makes a block's texts.
    size = BLOCK_BYTES // 4 if _Storage.MANY_TEXTS in storage else BLOCK_BYTES
    size = max(size, _BLOCK_BYTES_PER_COLUMN * body.width)
    try:
        return _gathered(body, storage, size, progress)
    except _CutInsideQuotes:
        return _gathered(body, storage, -1, progress)


def _gathered(
    body: Body, storage: list[_Storage], size: int, progress: Progress
) -> list[list[_Piece]]:
    """Each column's pieces, up to the first block that has text in a column of numbers."""
    columns: list[list[_Piece]] = [[] for _ in storage]
    line, done = body.first_line, 0
    with ThreadPoolExecutor(CORES) as pool:
        for length, parsing in _started(pool, body, storage, size):
            try:
                pieces = parsing.result()
            except pd.errors.ParserError as error:
                if "inside string" in str(error) and size > 0:
                    raise _CutInsideQuotes from None
                raise _explained(str(error), body, line) from None
            for column, piece in zip(columns, pieces, strict=True):
                column.append(piece)
            if _not_numbers(pieces):
                break
            line, done = line + len(pieces[0].values), done + length
            progress("Reading", done / body.text.size if done <= body.text.size else None)
    return columns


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
    options = _options(storage)
    options |= {"skipinitialspace": b" " in block, "low_memory": False}
    return _pieces(_read_csv(io.BytesIO(guard.encode() + block), body, options), storage, 1)


def _pieces(frame: pd.DataFrame, storage: list[_Storage], first_row: int) -> list[_Piece]:
    pieces = []
    for (_, cells), kind in zip(frame.items(), storage, strict=True):
        if kind is _Storage.FEW_TEXTS:
            codes = cells.cat.codes.to_numpy()[first_row:]
            pieces.append(_Piece(codes, cells.cat.categories.tolist()))
        elif kind is _Storage.MANY_TEXTS:
            texts = ManyTexts([cells.to_numpy()[first_row:]])
            pieces.append(_Piece(np.arange(len(texts)), texts))
        else:
            pieces.append(_Piece(_narrowed(cells.to_numpy()[first_row:])))
    return pieces


def _narrowed(values: NDArray[Any]) -> NDArray[Any]:
    """Classes and folds fit in a byte, with room left to subtract one from another."""
    if values.dtype.kind not in "if" or (values[:100] != values[:100].round()).any():
        return values
    if not -64 < values.min() <= values.max() < 64:
        return values
    whole = values.astype(np.int8)
    return whole if values.dtype.kind == "i" or (whole == values).all() else values


def _joined(pieces: list[_Piece], decimal: str, progress: Progress) -> Column:
    if len(pieces) == 1 and pieces[0].texts is None:
        return Column("", pieces[0].values, decimal=decimal)
    if pieces[0].texts is None:
        return Column("", np.concatenate([piece.values for piece in pieces]), decimal=decimal)
    if len(pieces) > 1 and _all_different(pieces, progress):
        texts = ManyTexts([piece.texts or () for piece in pieces])
        return Column("", np.arange(len(texts), dtype=np.int32), texts, decimal)
    places: dict[str, int] = {}
    codes = []
    for piece in pieces:
        own = [places.setdefault(text, len(places)) for text in piece.texts or ()]
        codes.append(np.array(own, np.int8 if len(places) < 128 else np.int32).take(piece.values))
        progress("Reading", None)
    return Column("", np.concatenate(codes), list(places), decimal)


def _all_different(pieces: list[_Piece], progress: Progress) -> bool:
    """Whether every cell has a text of its own, as ids do. Their hashes are quick to sort."""
    of_pieces = []
    for piece in pieces:
        if not np.array_equal(piece.values, np.arange(len(piece.texts or ()))):
            return False
        of_pieces.append(np.fromiter(map(hash, piece.texts or ()), np.int64))
        progress("Reading", None)
    hashes = np.concatenate(of_pieces)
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
