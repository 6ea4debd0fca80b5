"""Lines up rows that are about the same case, across files or stacked models."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from core.data import Integers
from core.labels import label_key
from core.reading.habits import MISSING
from core.reading.table import Column
from core.reading.texts import ManyTexts, distinct, end_to_end

_UNTIDY_ENDINGS = (b" ", b"\t", "\u00a0".encode(), b".0", b",0")
_MISSING_AS_WRITTEN = [text.encode() for text in ("NaN", *MISSING, *map(str.upper, MISSING))]


def shared_codes(columns: Sequence[Column]) -> list[Integers]:
    """Each column's values as numbers from 0 that mean the same in all; -1 where it is empty."""
    if all(column.texts is None for column in columns):
        bounds = np.cumsum([len(column.values) for column in columns])[:-1]
        return np.split(_number_codes(np.concatenate([c.values for c in columns])), bounds)
    texts = [column.coded[1] for column in columns]
    places = _packed_places(texts) or _places(texts)
    return [own.take(column.coded[0]) for own, column in zip(places, columns, strict=True)]


def _number_codes(numbers: NDArray[Any]) -> Integers:
    if numbers.dtype.kind == "i" and int(numbers.max()) - int(numbers.min()) < 4 * len(numbers):
        return numbers.astype(np.intp) - int(numbers.min())
    return in_order_of_coming(numbers)


def _places(texts: list[Sequence[str]]) -> list[Integers]:
    places: dict[str, int] = {}

    def place(text: str) -> int:
        key = text.strip()
        if key.endswith((".0", ",0")):
            key = label_key(key)
        return -1 if key.lower() in MISSING else places.setdefault(key, len(places))

    return [np.array([place(text) for text in own], np.intp) for own in texts]


def _packed_places(texts: list[Sequence[str]]) -> list[Integers] | None:
    """As `_places`, for many texts of which none needs tidying."""
    packed = [own.packed for own in texts if isinstance(own, ManyTexts)]
    if len(packed) < len(texts):
        return None
    every = end_to_end(packed)
    untidy = [np.strings.endswith(every, ending).any() for ending in _UNTIDY_ENDINGS]
    if any(untidy) or np.strings.startswith(every, b" ").any():
        return None
    places = distinct(every)[0] if len(packed) > 1 else np.arange(len(every))
    short = np.flatnonzero(np.strings.str_len(every) <= max(map(len, MISSING)))
    places[short[np.isin(every[short], _MISSING_AS_WRITTEN)]] = -1
    return np.split(places, np.cumsum([len(own) for own in packed])[:-1])


def in_order_of_coming(values: NDArray[Any]) -> Integers:
    """0 for the first value, 1 for the next different one, and so on; -1 for NaN."""
    import pandas as pd

    return pd.factorize(values)[0]


def ranked(codes: Integers) -> tuple[Integers, Integers]:
    """The codes that are used, in order, and each row's place among them."""
    if codes.max(initial=0) > 4 * len(codes):
        return np.unique(codes, return_inverse=True)
    used = np.zeros(int(codes.max(initial=0)) + 1, dtype=bool)
    used[codes] = True
    return np.flatnonzero(used), codes if used.all() else (np.cumsum(used) - 1).take(codes)


def combined(parts: Sequence[Integers]) -> Integers:
    """One number from 0 for each combination of these codes, none of which is negative."""
    key = parts[0]
    for codes in parts[1:]:
        key = ranked(key.astype(np.int64) * (int(codes.max(initial=0)) + 1) + codes)[1]
    return key


def occurrences(codes: Integers) -> Integers:
    """For each row, how many earlier rows have its code."""
    order = np.argsort(codes, kind="stable")
    sizes = np.bincount(codes)
    counts = np.empty(len(codes), dtype=np.intp)
    counts[order] = np.arange(len(codes)) - np.repeat(np.cumsum(sizes) - sizes, sizes)
    return counts


def is_unique(codes: Integers) -> bool:
    return int(np.bincount(codes[codes >= 0]).max(initial=0)) <= 1


def match(keys: Sequence[Sequence[Integers]]) -> list[Integers]:
    """For each set of rows, those that are in all the sets, in the order of the first.

    A set is given as the columns of its key. Rows with one key pair up in their order; a row
    with a negative code pairs with none.
    """
    sizes = [len(key[0]) for key in keys]
    if all(np.array_equal(a, b) for key in keys[1:] for a, b in zip(keys[0], key, strict=True)):
        return [np.arange(sizes[0])] * len(keys)
    bounds = np.cumsum(sizes)[:-1]
    columns = [np.concatenate(column) for column in zip(*keys, strict=True)]
    keyless = np.any([column < 0 for column in columns], axis=0)
    codes = combined([column + 1 for column in columns])
    if not all(map(is_unique, np.split(codes, bounds))):
        codes = combined([codes, np.concatenate([occurrences(c) for c in np.split(codes, bounds)])])
    in_all = np.bincount(codes[~keyless], minlength=int(codes.max()) + 1) == len(keys)
    sets = np.split(codes, bounds)
    wanted = sets[0][in_all[sets[0]]]
    matched = []
    for own in sets:
        row_of = np.empty(len(in_all), dtype=np.intp)
        row_of[own] = np.arange(len(own))
        matched.append(row_of[wanted])
    return matched
