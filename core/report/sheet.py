"""A table of shown values."""

import math
import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import overload

from core.metrics.value import Value
from core.text import UNDEFINED, alike, fixed, span

_ROWS_LOOKED_AT = 50
_HYPHEN_AS_MINUS = re.compile(r"(?<![^\s(])-(?=\d)")


@dataclass(frozen=True)
class Cell:
    """`number` is what `text` rounds, and `tip` says more."""

    text: str
    number: float | None = None
    tip: str = ""
    strong: bool = False


def number_cell(
    value: Value | float | None, show: Callable[[float | None], str] = fixed, strong: bool = False
) -> Cell:
    if not isinstance(value, Value):
        number = None if value is None or math.isnan(value) else value
        return Cell(show(number), number, strong=strong)
    interval = f"95% interval {span(value.interval)}" if value.interval else ""
    return Cell(show(value.number), value.number, value.note or interval, strong)


def amounts_alike(values: Iterable[Value]) -> Callable[[float | None], str]:
    """Shows the amounts of one column with the same places."""
    show = alike(value.number for value in values if value.number is not None)
    return lambda number: UNDEFINED if number is None else show(number)


class LazyRows(Sequence[Sequence[Cell]]):
    """Rows that are made when they are looked at, since there can be millions."""

    def __init__(self, count: int, make: Callable[[int], Sequence[Cell]]) -> None:
        self._places, self._make = range(count), lru_cache(maxsize=256)(make)

    def __len__(self) -> int:
        return len(self._places)

    @overload
    def __getitem__(self, place: int) -> Sequence[Cell]: ...
    @overload
    def __getitem__(self, place: slice) -> Sequence[Sequence[Cell]]: ...
    def __getitem__(self, place: int | slice) -> Sequence[Cell] | Sequence[Sequence[Cell]]:
        if isinstance(place, slice):
            return [self._make(row) for row in self._places[place]]
        return self._make(self._places[place])


@dataclass(frozen=True)
class Sheet:
    """The first `names` columns say what a row is, and the last `totals` rows sum up the rest."""

    title: str
    headers: Sequence[str]
    rows: Sequence[Sequence[Cell]]
    names: int = 1
    totals: int = 0

    def starts_totals(self, row: int) -> bool:
        return row > 0 and row == len(self.rows) - self.totals

    def is_numeric(self, column: int) -> bool:
        cells = (row[column] for row in self.rows[:_ROWS_LOOKED_AT])
        return any(cell.number is not None or cell.text == UNDEFINED for cell in cells)

    @property
    def numeric_columns(self) -> list[bool]:
        return [self.is_numeric(column) for column in range(len(self.headers))]


def with_minus_signs(text: str) -> str:
    """For print, in which a hyphen before a number is too short to be seen."""
    return _HYPHEN_AS_MINUS.sub("−", text)
