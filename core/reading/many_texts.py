"""Millions of texts, kept so that no one step holds the interpreter for long.

One list of them would stop every other thread whenever it is searched, or the garbage collector
walks it. The collector does not look inside a numpy array.
"""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import accumulate, chain
from typing import overload

import numpy as np
from numpy.typing import NDArray


class ManyTexts(Sequence[str]):
    def __init__(self, parts: Sequence[Sequence[str] | NDArray[np.object_]]) -> None:
        self._parts = parts
        self._starts = [0, *accumulate(map(len, parts))]

    def __len__(self) -> int:
        return self._starts[-1]

    def __iter__(self) -> Iterator[str]:
        return chain.from_iterable(self._parts)

    def __contains__(self, text: object) -> bool:
        return any(text in part for part in self._parts)

    @overload
    def __getitem__(self, place: int) -> str: ...
    @overload
    def __getitem__(self, place: slice) -> list[str]: ...
    def __getitem__(self, place: int | slice) -> str | list[str]:
        wanted = range(len(self))[place]
        if isinstance(wanted, int):
            part = bisect_right(self._starts, wanted) - 1
            return self._parts[part][wanted - self._starts[part]]
        if wanted.step != 1:
            return [self[one] for one in wanted]
        texts: list[str] = []
        for start, own in zip(self._starts, self._parts, strict=False):
            if start < wanted.stop and wanted.start < start + len(own):
                texts.extend(own[max(wanted.start - start, 0) : wanted.stop - start])
        return texts
