"""How a column is kept: the dtype that pandas is asked for, and what is made of its answer."""

import re
from collections.abc import Sequence
from itertools import zip_longest
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from core.data import Integers
from core.errors import Progress
from core.reading.habits import MISSING, PERHAPS_MISSING
from core.reading.texts import MOST_LISTED, distinct, end_to_end, unpacked

# Between these two are bytes of a fixed width, such as "S16", which pandas fills on all its cores.
NUMBERS, LONG_TEXTS = "", "object"
WIDE_TABLE_COLUMNS = 100
NO_NUMBER = frozenset(
    ["NaN", "None", *MISSING, *PERHAPS_MISSING, *map(str.upper, MISSING | PERHAPS_MISSING)]
)
_SMALL_TABLE_ROWS = 100
_JUDGED_ROWS = 400
_MOST_BYTES = 128


class Piece(NamedTuple):
    """One block of one column: numbers, or places in `texts`."""

    values: NDArray[Any]
    texts: NDArray[Any] | None = None


def first_dtypes(sample: Sequence[Sequence[str]], width: int, decimal: str) -> list[str]:
    # 007 is text, and so is an id with more digits than a float holds.
    fraction = rf"(?:{re.escape(decimal)}\d*)?" if decimal else ""
    number = re.compile(rf"[-+]?(?:0|[1-9]\d{{0,14}}){fraction}(?:[eE][-+]?\d+)?")
    # In a small table numbers keep their spelling: 1.000 may be a count.
    large = sum(map(bool, sample)) > _SMALL_TABLE_ROWS or width > WIDE_TABLE_COLUMNS
    dtypes = []
    for cells in zip_longest([""] * width, *sample[:_JUDGED_ROWS], fillvalue=""):
        found = set(cells) - NO_NUMBER
        numeric = large and found and all(map(number.fullmatch, found))
        dtypes.append(NUMBERS if numeric else _text_dtype(found))
    return dtypes


def _text_dtype(found: set[str]) -> str:
    longest = max((len(text.encode()) for text in found), default=0)
    # The first rows of stacked models show only one of their names.
    size = longest + (8 if len(found) > 1 else 24)
    return f"S{size // 8 * 8 + 8}" if size < _MOST_BYTES else LONG_TEXTS


def roomier(dtype: str) -> str:
    return "S32" if dtype == NUMBERS else LONG_TEXTS


def piece_of(cells: NDArray[Any], dtype: str) -> Piece | None:
    """None where the cells do not fit the dtype."""
    if dtype == NUMBERS:
        return Piece(_narrowed(cells)) if cells.dtype.kind in "fi" else None
    if dtype == LONG_TEXTS:
        return Piece(*pd.factorize(cells))
    codes, texts = distinct(np.ascontiguousarray(cells, dtype))
    # pandas cuts a longer text short.
    full = texts.view(np.uint8)[texts.itemsize - 1 :: texts.itemsize].any()
    return None if full else Piece(codes.astype(_code_dtype(len(texts)), copy=False), texts)


def _code_dtype(count: int) -> type[np.integer[Any]]:
    return np.int8 if count < 128 else np.int32


def _narrowed(values: NDArray[Any]) -> NDArray[Any]:
    """Classes and folds fit in a byte, with room left to subtract one from another."""
    if (values[:100] != values[:100].round()).any() or not -64 < values.min() <= values.max() < 64:
        return values
    whole = values.astype(np.int8)
    return whole if values.dtype.kind == "i" or (whole == values).all() else values


def joined(pieces: list[Piece], progress: Progress) -> tuple[NDArray[Any], Sequence[str] | None]:
    """A column's values and texts."""
    values, own_texts = zip(*pieces, strict=True)
    if own_texts[0] is None:
        return (values[0] if len(pieces) == 1 else np.concatenate(values)), None
    if own_texts[0].dtype == object:
        return _joined_long_texts(pieces, progress)
    progress("Reading", None)
    places: Integers
    places, texts = np.arange(len(own_texts[0])), own_texts[0]
    if len(pieces) > 1:
        places, texts = distinct(end_to_end(own_texts))
        progress("Reading", None)
    first = values[0][:_JUDGED_ROWS]
    if len(texts) <= MOST_LISTED and len(np.unique(first)) <= max(len(first) // 2, 30):
        # Texts that recur are sorted, so that a feature's levels do not hang on the rows' order.
        texts, ranks = np.unique(texts, return_inverse=True)
        places = ranks[places]
    bounds = np.cumsum([len(own) for own in own_texts])[:-1]
    of_pieces = np.split(places.astype(_code_dtype(len(texts))), bounds)
    return np.concatenate(list(map(np.take, of_pieces, values))), unpacked(texts)


def _joined_long_texts(pieces: list[Piece], progress: Progress) -> tuple[Integers, list[str]]:
    places: dict[str, int] = {}
    codes = []
    for values, texts in pieces:
        assert texts is not None
        own = [places.setdefault(text, len(places)) for text in texts]
        codes.append(np.array(own, np.int32).take(values))
        progress("Reading", None)
    return np.concatenate(codes), list(places)
