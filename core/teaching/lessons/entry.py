"""A value from a lesson file, which knows its place and says so when it is of the wrong kind."""

import math
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from difflib import get_close_matches

from core.errors import InputError
from core.text import could_be_thousands, listed, parse_ratio, quoted


@dataclass(frozen=True)
class Entry:
    """`where` is the file and the step; `keys` lead from there to the value."""

    value: object
    where: str
    keys: tuple[str, ...] = ()

    def error(self, problem: str) -> InputError:
        place = f"{self.where}, {'.'.join(self.keys)}" if self.keys else self.where
        return InputError(problem, file=place)

    @contextmanager
    def blamed(self) -> Iterator[None]:
        """Gives this place to whatever is refused inside."""
        try:
            yield
        except InputError as error:
            if str(error).startswith(self.where):
                raise
            raise self.error(str(error)) from error

    def text(self) -> str:
        if not isinstance(self.value, str) or not self.value.strip():
            raise self.error('Give some text, in "quotes".')
        return self.value.strip()

    def label(self) -> str:
        """Text, or a whole number as the name of a class such as 1."""
        return str(self.value) if type(self.value) is int else self.text()

    def flag(self) -> bool:
        if not isinstance(self.value, bool):
            raise self.error("Give true or false, without quotes.")
        return self.value

    def number(self) -> float:
        number = parse_ratio(str(self.value))
        if number is None or not math.isfinite(number):
            raise self.error('Give a number, such as 0.5, "50%" or "1/2".')
        return number

    def whole_number(self) -> int:
        if not self.number().is_integer():
            raise self.error("Give a whole number.")
        return int(self.number())

    def one_of(self, options: Collection[str]) -> str:
        text = self.text()
        if text.lower() not in options:
            raise self.error(_not_among(text, options))
        return text.lower()

    def items(self) -> list["Entry"]:
        if not isinstance(self.value, list) or not self.value:
            raise self.error("Give a list in [brackets], with at least one item.")
        return [Entry(item, self.where, self.keys) for item in self.value]

    def square(self) -> list[list[str]]:
        """The cells of a matrix, as they would be typed."""
        rows = [row.value for row in self.items()]
        cells = [list(map(_as_typed, row)) if isinstance(row, list) else [] for row in rows]
        if len(cells) < 2 or any(len(row) != len(cells) for row in cells):
            raise self.error("Give as many rows as columns, such as [[20, 10], [30, 90]].")
        return cells

    def table(self, keys: Collection[str] | None = None) -> dict[str, "Entry"]:
        """With `keys`, no others are allowed."""
        if not isinstance(self.value, dict):
            raise self.error("Give a table, such as { name = value }.")
        if not self.value and self.keys:
            raise self.error("Give at least one name = value here.")
        for key in self.value:
            if keys is not None and key not in keys:
                raise self.error(_not_among(key, keys))
        return {key: Entry(v, self.where, (*self.keys, key)) for key, v in self.value.items()}


def _as_typed(value: object) -> str:
    """Typed as a count, 1.125 would be a thousand and more. In TOML it never is."""
    if isinstance(value, float) and could_be_thousands(str(value)):
        return f"{value:.4f}"
    return str(value)


def _not_among(word: str, options: Collection[str]) -> str:
    if near := get_close_matches(word.lower(), list(options), 1, 0.7):
        return f"{quoted(word)} is not known here. Did you mean {quoted(near[0])}?"
    return f"{quoted(word)} is not known here. There is {listed(options, 40, 'or')}."
