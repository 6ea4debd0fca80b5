"""The plain values of a project file: how they are spelled, and reading them with their types."""

import math
from collections.abc import Callable, Iterator
from enum import Enum
from typing import Any, TypeVar

T = TypeVar("T")
Member = TypeVar("Member", bound=Enum)
Plain = dict[str, Any]


class Damaged(Exception):
    """The file is not as the format says."""


def word(member: Enum | None) -> str | None:
    """By its name: its value is what the window shows, and may be reworded."""
    return None if member is None else member.name.lower()


def real(number: float | None) -> float | str | None:
    """JSON has no infinity, which a threshold can be."""
    if number is None:
        return None
    return float(number) if math.isfinite(number) else str(float(number))


def unless_none(write: Callable[..., T], value: object, *others: object) -> T | None:
    return None if value is None else write(value, *others)


class Node:
    """A value somewhere in the file. A key that is absent is null."""

    def __init__(self, value: object, place: str = "project") -> None:
        self.value, self.place = value, place

    def require(self, holds: object, problem: str) -> None:
        if not holds:
            raise Damaged(f"{self.place} {problem}")

    def _as(self, kind: type[T], name: str) -> T:
        if type(self.value) is not kind:
            raise Damaged(f"{self.place} is not {name}")
        return self.value

    def __getitem__(self, key: str) -> "Node":
        return Node(self._as(dict, "an object").get(key), f"{self.place}.{key}")

    def __iter__(self) -> Iterator["Node"]:
        for index, value in enumerate(self._as(list, "a list")):
            yield Node(value, f"{self.place}[{index}]")

    def items(self) -> Iterator[tuple[str, "Node"]]:
        for key in self._as(dict, "an object"):
            yield key, self[key]

    def maybe(self, read: Callable[..., T], *others: object) -> T | None:
        return None if self.value is None else read(self, *others)

    def text(self) -> str:
        return self._as(str, "text")

    def texts(self) -> tuple[str, ...]:
        return tuple(node.text() for node in self)

    def flag(self) -> bool:
        return self._as(bool, "true or false")

    def whole(self) -> int:
        number = self._as(int, "a whole number")
        self.require(0 <= number < 2**62, "is out of range")
        return number

    def number(self) -> float:
        if type(self.value) is int and abs(self.value) < 2**62:
            return float(self.value)
        number = self._as(float, "a number")
        self.require(math.isfinite(number), "is not a finite number")
        return number

    def threshold(self) -> float:
        return float(self.text()) if self.value in ("inf", "-inf") else self.number()

    def member(self, kind: type[Member]) -> Member:
        name = self.text().upper()
        self.require(name in kind.__members__, "is not one of its choices")
        return kind[name]
