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
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from core.errors import InputError, Progress
from core.parallel import CORES, in_parallel
from core.reading.files.dialect import SPACES
from core.reading.files.storage import (
    LONG_TEXTS,
    NO_NUMBER,
    NUMBERS,
    WIDE_TABLE_COLUMNS,
    Piece,
    first_dtypes,
    joined,
    piece_of,
    roomier,
)
from core.reading.files.text import Text
from core.reading.table import Column
from core.text import counted, parse_number

BLOCK_BYTES = 2 << 20
WHOLE_BYTES = range(5 << 20, 1 << 30)
CANCEL_SECONDS = 0.05
# pandas holds the interpreter while it puts a column of texts together.
_WHOLE_COLUMN_BYTES = 40 << 20
# pandas has a fixed cost for each column of each block.
_BLOCK_BYTES_PER_COLUMN = 8 << 10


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


class _CutInsideQuotes(Exception):
    """A block ends in a quoted cell."""


class _Misfits(Exception):
    """Far down these columns is text among numbers, or a text that is longer than expected."""

    def __init__(self, places: list[int]) -> None:
        self.places = places


def read_columns(body: Body, progress: Progress) -> list[Column]:
    """One column for each place, as yet unnamed."""
    dtypes = first_dtypes(body.sample, body.width, body.decimal)
    size = max(BLOCK_BYTES, _BLOCK_BYTES_PER_COLUMN * body.width)
    read = _read_whole if _is_plain(body, dtypes) else partial(_read_blocks, size=size)
    progress("Reading", None)
    while True:
        try:
            pieces = read(body, dtypes, progress=progress)
            break
        except _Misfits as misfits:
            for place in misfits.places:
                dtypes[place] = roomier(dtypes[place])
        except _CutInsideQuotes:
            size = -1
        except pd.errors.ParserError:
            # Blocks will find the fault's line.
            pass
        read = partial(_read_blocks, size=size)
    columns = []
    for own in pieces:
        values, texts = joined(own, progress)
        columns.append(Column("", values, texts, body.decimal))
        own.clear()
    return columns


def _read_csv(
    source: Path | io.BytesIO,
    body: Body,
    dtypes: list[str],
    ignored: Sequence[str] = (),
    **options: Any,  # noqa: ANN401
) -> pd.DataFrame:
    """`ignored` are more words that leave a column of numbers one of numbers."""
    # pandas prepares each column's list by itself, which in a wide table takes seconds.
    missing = [*(NO_NUMBER if body.width <= WIDE_TABLE_COLUMNS else ("", "NA")), *ignored]
    numeric = [place for place, dtype in enumerate(dtypes) if dtype == NUMBERS]
    options["na_values"] = dict.fromkeys(numeric, missing) if LONG_TEXTS in dtypes else missing
    frame: pd.DataFrame = pd.read_csv(
        source,
        sep=r"\s+" if body.separator == SPACES else body.separator,
        decimal=body.decimal or ".",
        header=None,
        names=range(body.width),
        dtype={place: dtype for place, dtype in enumerate(dtypes) if dtype != NUMBERS} or None,
        keep_default_na=False,
        skip_blank_lines=False,
        compression=None,
        **options,
    )
    return frame


def _checked(pieces: list[Piece | None]) -> list[Piece]:
    if misfits := [place for place, piece in enumerate(pieces) if piece is None]:
        raise _Misfits(misfits)
    return [piece for piece in pieces if piece is not None]


def _is_plain(body: Body, dtypes: list[str]) -> bool:
    """Whether pandas can read the file whole: on all its cores, and without stalling a window."""
    last = body.sample[-20:]
    rows = body.text.size * len(last) // sum(len(",".join(row)) + 1 for row in last)
    widest_text = max((np.dtype(dtype).itemsize for dtype in dtypes if dtype), default=0)
    return (
        body.text.path is not None
        and body.text.size in WHOLE_BYTES
        and LONG_TEXTS not in dtypes
        and rows * widest_text < _WHOLE_COLUMN_BYTES
        and body.first_line == len(body.above) + 1
        and all(len(row) <= body.width for row in body.above)
    )


def _read_whole(body: Body, dtypes: list[str], progress: Progress) -> list[list[Piece]]:
    assert body.text.path is not None
    # To skip an empty line pandas would give up its other cores, so from there on lines are read.
    skipped = next((place for place, row in enumerate(body.above) if not row), len(body.above))
    early = body.above[skipped:]
    words = [cell for row in early for cell in row if parse_number(cell) is None]
    options = {"skiprows": skipped, "skipinitialspace": any(dtypes)}
    with warnings.catch_warnings(action="ignore", category=pd.errors.DtypeWarning):
        read = partial(_read_csv, body.text.path, body, dtypes, words, **options)
        frame = _awaited(read, progress)
    columns = [cells.to_numpy()[len(early) :] for _, cells in frame.items()]
    pieces = in_parallel(lambda own: piece_of(*own), list(zip(columns, dtypes, strict=True)))
    return [[piece] for piece in _checked(pieces)]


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


def _read_blocks(body: Body, dtypes: list[str], progress: Progress, size: int) -> list[list[Piece]]:
    columns: list[list[Piece]] = [[] for _ in dtypes]
    line, done = body.first_line, 0
    pool = ThreadPoolExecutor(CORES)
    try:
        for length, parsing in _started(pool, body, dtypes, size):
            pieces = parsing.result()
            for column, piece in zip(columns, pieces, strict=True):
                column.append(piece)
            line, done = line + len(pieces[0].values), done + length
            progress("Reading", done / body.text.size if done <= body.text.size else None)
    except pd.errors.ParserError as error:
        if "inside string" in str(error) and size > 0:
            raise _CutInsideQuotes from None
        raise _explained(str(error), body, line) from None
    finally:
        pool.shutdown(cancel_futures=True)
    return columns


def _started(
    pool: ThreadPoolExecutor, body: Body, dtypes: list[str], size: int
) -> Iterator[tuple[int, Future[list[Piece]]]]:
    """Each block's length and its parse, with a few more under way behind it."""
    waiting: deque[tuple[int, Future[list[Piece]]]] = deque()
    for block in body.text.blocks(body.first_line, size):
        if b"\0" in block:
            raise InputError("The file is damaged: part of it is not text.", file=body.file)
        waiting.append((len(block), pool.submit(_parse, block, body, dtypes)))
        if len(waiting) > 2 * CORES:
            yield waiting.popleft()
    yield from waiting


def _parse(block: bytes, body: Body, dtypes: list[str]) -> list[Piece]:
    # A first row of our own sets the width. pandas would take a longer one to have an index.
    guard = body.separator.join("0" * body.width) + "\n"
    source = io.BytesIO(guard.encode() + block)
    frame = _read_csv(source, body, dtypes, skipinitialspace=b" " in block, low_memory=False)
    columns = [cells.to_numpy()[1:] for _, cells in frame.items()]
    return _checked(list(map(piece_of, columns, dtypes)))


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
