"""Lines up rows that are about the same case, across files or stacked models."""

from collections.abc import Sequence

import numpy as np

from core.data import Integers
from core.labels import label_key
from core.reading.habits import MISSING
from core.reading.table import Column


def shared_codes(columns: Sequence[Column]) -> list[Integers]:
    """Each column's values as numbers from 0 that mean the same in all; -1 where it is empty."""
    import pandas as pd

    bounds = np.cumsum([len(column.values) for column in columns])[:-1]
    if all(column.texts is None for column in columns):
        return np.split(pd.factorize(np.concatenate([c.values for c in columns]))[0], bounds)
    places: dict[str, int] = {}

    def place(text: str) -> int:
        key = text if text.isalnum() and text.isascii() else text.strip()
        if key.endswith((".0", ",0")):
            key = label_key(key)
        return (
            -1 if len(key) < 8 and key.lower() in MISSING else places.setdefault(key, len(places))
        )

    return [np.array([place(t) for t in c.coded[1]], np.intp).take(c.coded[0]) for c in columns]


def combined(parts: Sequence[Integers]) -> Integers:
    """One number from 0 for each combination of these codes, none of which is negative."""
    import pandas as pd

    key: Integers = parts[0].astype(np.int64)
    for codes in parts[1:]:
        key = pd.factorize(key * (int(codes.max(initial=0)) + 1) + codes)[0]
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
