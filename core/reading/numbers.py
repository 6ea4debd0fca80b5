"""The numbers that a column's texts spell, and which mark is their decimal mark."""

import math
import re
from collections import Counter
from collections.abc import Collection, Sequence
from contextlib import suppress

import numpy as np

from core.data import Floats
from core.reading.habits import is_missing
from core.reading.texts import containing, in_batches
from core.text import could_be_thousands, parse_number

_VOTERS = 4000
_CODES_FOR_NONE = (-99, -999, -9999)
_OF_PLAIN_NUMBERS = str.maketrans("", "", "0123456789+-eE%|")
_FRACTION = re.compile(r"[*\s]*[-+−]?\d*(?:[.,]\d{3})*([.,])\d+(?![\d.,])")


def decimal_votes(cells: Sequence[str]) -> Counter[str]:
    """How many cells can only be read with a decimal point, and how many with a comma."""
    return Counter(
        found[1]
        for found in map(_FRACTION.match, cells)
        if found and found[0].count(found[1]) == 1 and not could_be_thousands(found[0])
    )


def among_hundreds(cells: Collection[str]) -> bool:
    """Whether a column has the like of 1.076 beside the like of 523."""
    has_hundreds = any(re.fullmatch(r"\s*[-+]?[1-9]\d\d\s*", cell) for cell in cells)
    return has_hundreds and any(map(could_be_thousands, cells))


def unsure_marks(cells: Collection[str]) -> list[str]:
    """The cells of a column whose mark may set off thousands."""
    either = among_hundreds(cells)
    return [cell for cell in cells if (either or "," in cell) and could_be_thousands(cell)]


def code_for_none(numbers: Floats) -> float | None:
    """-999 or its like, where no other number is negative."""
    lowest = float(np.fmin.reduce(numbers, initial=0))
    is_code = lowest in _CODES_FOR_NONE and not ((numbers > lowest) & (numbers < 0)).any()
    return lowest if is_code else None


def numbers_in(texts: Sequence[str], decimal: str) -> Floats:
    """NaN for a missing value, and infinity for text that is no number.

    `decimal` is the table's mark, which gives way where the column clearly has the other.
    """
    first = texts[:_VOTERS]
    if decimal != "." or containing(first, ",").any():
        marks = decimal_votes(first)
        decimal = next(iter(marks)) if len(marks) == 1 else decimal
    batches = [_numbers(batch, decimal) for batch in in_batches(texts)]
    return np.concatenate(batches) if batches else np.empty(0)


def _numbers(texts: Sequence[str], decimal: str) -> Floats:
    """Plain numbers and percentages are parsed all at once, which is ten times as quick."""
    mark = decimal or "."
    together = "|".join(texts) + "|"
    if not together.translate(_OF_PLAIN_NUMBERS).strip(mark):
        cells = together.replace(mark, ".").replace("%|", "e-2|").split("|")[:-1]
        with suppress(ValueError):
            return np.array(cells, np.float64).reshape(len(texts))
    return np.array([_number(text, decimal) for text in texts])


def _number(text: str, decimal: str) -> float:
    value = None if text[:1].isalpha() else parse_number(text, decimal)
    if value is None:
        return math.nan if is_missing(text) else math.inf
    return value
