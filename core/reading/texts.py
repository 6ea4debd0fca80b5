"""Millions of texts, such as ids, packed in one array of UTF-8 bytes.

As Python strings they would take longer to make than the file takes to parse, and would stop every
other thread whenever they are searched.
"""

from collections.abc import Iterator, Sequence, Set
from itertools import chain
from typing import overload

import numpy as np
from numpy.typing import NDArray

from core.data import Integers, Mask

Packed = NDArray[np.bytes_]
# Up to this many texts are a plain list.
MOST_LISTED = 10_000
_AT_A_TIME = 20_000
_MIXER = np.uint64(0x9E3779B97F4A7C15)


class ManyTexts(Sequence[str]):
    def __init__(self, packed: Packed) -> None:
        self.packed = packed

    def __len__(self) -> int:
        return len(self.packed)

    def __iter__(self) -> Iterator[str]:
        return chain.from_iterable(in_batches(self))

    @overload
    def __getitem__(self, place: int) -> str: ...
    @overload
    def __getitem__(self, place: slice) -> list[str]: ...
    def __getitem__(self, place: int | slice) -> str | list[str]:
        if not isinstance(place, slice):
            return bytes(self.packed[place]).decode()
        some = self.packed[place].tolist()
        return b"\0".join(some).decode().split("\0") if some else []


def in_batches(texts: Sequence[str]) -> Iterator[Sequence[str]]:
    return (texts[start : start + _AT_A_TIME] for start in range(0, len(texts), _AT_A_TIME))


def unpacked(packed: Packed) -> Sequence[str]:
    """Raises UnicodeError now, and not when a text is first looked at."""
    texts = ManyTexts(packed)
    if len(texts) <= MOST_LISTED:
        return texts[:]
    if packed.view(np.uint8).max() > 127:
        for _ in in_batches(texts):
            pass
    return texts


def end_to_end(parts: Sequence[Packed]) -> Packed:
    """As numbers, since numpy holds the interpreter while it joins bytes."""
    widest = max((part.dtype for part in parts), key=lambda dtype: dtype.itemsize)
    words = [part.astype(widest, copy=False).view(np.uint64) for part in parts]
    return np.concatenate(words).view(widest)


def containing(texts: Sequence[str], mark: str) -> Mask:
    if isinstance(texts, ManyTexts):
        return np.strings.find(texts.packed, mark.encode()) >= 0
    return np.array([mark in text for text in texts], dtype=bool)


def among(texts: Sequence[str], wanted: Set[str]) -> Mask:
    if isinstance(texts, ManyTexts):
        return np.isin(texts.packed, [text.encode() for text in wanted])
    return np.array([text in wanted for text in texts], dtype=bool)


def distinct(cells: Packed) -> tuple[Integers, Packed]:
    """Each cell's place among the different ones, and those, in the order that they come."""
    import pandas as pd

    hashes = _hashes(cells)
    if _all_differ(hashes[:1000]) and _all_differ(hashes):
        return np.arange(len(cells), dtype=np.int32), cells
    codes, used = pd.factorize(hashes)
    row_of = np.empty(len(used), np.intp)
    row_of[codes] = np.arange(len(cells))
    different = cells.take(row_of)
    if not np.array_equal(_words(different.take(codes)), _words(cells)):
        # Two texts have one hash.
        codes, objects = pd.factorize(cells.astype(object))
        different = objects.astype(cells.dtype)
    return codes, different


def _words(cells: Packed) -> NDArray[np.uint64]:
    """A row for each cell, whose width is a multiple of eight bytes."""
    return cells.view(np.uint64).reshape(len(cells), cells.itemsize // 8)


def _hashes(cells: Packed) -> NDArray[np.uint64]:
    hashes = np.zeros(len(cells), np.uint64)
    for word in _words(cells).T:
        if not word.any():
            break
        hashes ^= hashes >> np.uint64(29)
        hashes ^= word
        hashes *= _MIXER
    return hashes


def _all_differ(hashes: NDArray[np.uint64]) -> bool:
    ordered = np.sort(hashes)
    return bool((ordered[1:] != ordered[:-1]).all())
