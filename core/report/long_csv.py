"""CSV of millions of rows, made from whole columns a block of rows at a time."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache

from core.data import Floats, Integers
from core.report.forms import inert

# Few enough that a block never holds up the window's thread.
_CELLS_A_BLOCK = 50_000
_NEEDS_QUOTES = re.compile(r'[",\r\n]')

# A column: gives its finished cells for a slice of the rows.
Cells = Callable[[slice], list[str]]


def _cell(text: str) -> str:
    text = inert(text)
    return '"' + text.replace('"', '""') + '"' if _NEEDS_QUOTES.search(text) else text


def numbers(values: Floats | Integers) -> Cells:
    """In full, so that they read back as they are."""
    return lambda rows: list(map(repr, values[rows].tolist()))


def labels(codes: Integers, texts: Sequence[str]) -> Cells:
    @lru_cache(maxsize=4096)
    def cell(code: int) -> str:
        return _cell(texts[code])

    return lambda rows: list(map(cell, codes[rows].tolist()))


def constant(text: str) -> Cells:
    return lambda rows: [_cell(text)] * (rows.stop - rows.start)


def header_line(headers: Iterable[str], end: str = "\n") -> str:
    return ",".join(map(_cell, headers)) + end


def blocks(columns: Sequence[Cells], rows: int, end: str = "\n") -> Iterator[tuple[float, str]]:
    """The share of the rows that came before, and the lines of the next few."""
    step = max(_CELLS_A_BLOCK // len(columns), 1)
    for start in range(0, rows, step):
        block = slice(start, min(start + step, rows))
        lines = map(",".join, zip(*[column(block) for column in columns], strict=True))
        yield start / rows, end.join(lines) + end
