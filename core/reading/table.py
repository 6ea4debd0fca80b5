"""A file's cells, before any of them has a meaning."""

import math
import re
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from core import limits
from core.data import Floats, Integers, Mask
from core.errors import InputError
from core.labels import label_key
from core.reading.habits import MISSING
from core.reading.numbers import decimal_votes, numbers_in, unsure_marks
from core.reading.texts import containing
from core.text import counted, listed, quoted

# Detection looks at about this many rows, spread over the whole table.
SAMPLE_ROWS = 4000
# Up to this many values, a pass over the rows for each is quicker than bincount.
_FEW = 20
REPEATED_HEADER = "repeating the header"


@dataclass(frozen=True, eq=False)
class Column:
    """Plain numbers, or where `texts` is given, each cell's place in it."""

    name: str
    values: NDArray[Any]
    texts: Sequence[str] | None = None
    decimal: str = "."
    named: bool = True

    def take(self, rows: Integers | slice) -> "Column":
        if isinstance(rows, slice) and rows == slice(None):
            return self
        return replace(self, values=self.values[rows])

    def recoded(self, places: Sequence[int], dtype: type[np.integer[Any]]) -> Integers:
        """For each row, the entry of `places` that stands where its text does in `coded`."""
        codes = self.coded[0]
        if list(places) == list(range(len(places))):
            return codes.astype(dtype)
        return np.array(places, dtype).take(codes)

    def text(self, row: int) -> str:
        value = self.values[row]
        return self.texts[value] if self.texts is not None else _spell(value.item())

    @property
    def cells(self) -> list[str]:
        """Every row's text. For small tables only."""
        return [self.text(row).strip() for row in range(len(self.values))]

    @cached_property
    def coded(self) -> tuple[Integers, Sequence[str]]:
        if self.texts is not None:
            return self.values, self.texts
        if self.values.dtype == np.int8 and len(self.values):
            low, high = int(self.values.min()), int(self.values.max())
            return self.values - np.int8(low), [str(value) for value in range(low, high + 1)]
        import pandas as pd

        codes, distinct = pd.factorize(self.values, use_na_sentinel=False)
        return codes, [_spell(value) for value in distinct.tolist()]

    @cached_property
    def text_counts(self) -> Integers:
        codes, texts = self.coded
        if len(texts) <= _FEW and codes.itemsize == 1:
            return np.array([np.count_nonzero(codes == code) for code in range(len(texts))])
        return np.bincount(codes, minlength=len(texts))

    def blank(self, rows: Integers | slice = slice(None)) -> Mask:
        codes = self.values[rows]
        if self.texts is None:
            return np.isnan(codes) if codes.dtype.kind == "f" else np.zeros(len(codes), bool)
        if len(codes) < len(self.texts):
            return np.array([not self.texts[code].strip() for code in codes.tolist()], dtype=bool)
        return np.asarray(self._blank_texts.take(codes))

    @cached_property
    def empty(self) -> bool:
        return bool(self.sample.blank().all() and self.blank().all())

    @cached_property
    def _blank_texts(self) -> Mask:
        return np.array([not text.strip() for text in self.texts or ()], dtype=bool)

    @cached_property
    def numbers(self) -> Floats:
        """Each cell's number: NaN where it is missing, infinite where it is no number."""
        if self.texts is None:
            return self.values.astype(np.float64, copy=False)
        return numbers_in(self.texts, self.decimal).take(self.values)

    @cached_property
    def extent(self) -> tuple[float, float]:
        """The span of its numbers and 0; NaN if any is missing."""
        return float(self.numbers.min(initial=0)), float(self.numbers.max(initial=0))

    @property
    def all_finite(self) -> bool:
        return all(map(math.isfinite, self.extent))

    @cached_property
    def sample(self) -> "Column":
        if len(self.values) <= 2 * SAMPLE_ROWS:
            return self
        rows = _sampled_rows(len(self.values))
        if self.texts is None:
            return self.take(rows)
        used, codes = np.unique(self.values[rows], return_inverse=True)
        return replace(self, values=codes, texts=[self.texts[code] for code in used])

    @cached_property
    def sample_numbers(self) -> Floats:
        return self.sample.numbers[np.isfinite(self.sample.numbers)]

    @cached_property
    def numeric(self) -> bool:
        """Whether most of its cells are numbers."""
        return len(self.sample_numbers) >= max(int(np.isinf(self.sample.numbers).sum()), 1)

    @cached_property
    def fractional(self) -> bool:
        return self.numeric and bool((self.sample_numbers != self.sample_numbers.round()).any())

    @property
    def in_unit_range(self) -> bool:
        return self.numeric and self.sample_numbers.min() >= 0 and self.sample_numbers.max() <= 1

    @cached_property
    def variety(self) -> float:
        """The share of the sampled cells that are different from each other."""
        return len(np.unique(self.sample.values)) / max(len(self.sample.values), 1)

    @cached_property
    def all_different(self) -> bool:
        if self.variety < 1:
            return False
        if (self.values[1:] > self.values[:-1]).all():
            return True
        ordered = np.sort(self.values)
        return bool((ordered[1:] != ordered[:-1]).all())

    @cached_property
    def labels(self) -> Counter[str]:
        """Its values' label keys, counted. Empty where the values cannot be classes."""
        found: Counter[str] = Counter()
        if self.fractional or self.variety * len(self.sample.values) > 2 * limits.CLASSES:
            return found
        for text, count in zip(self.coded[1], self.text_counts.tolist(), strict=True):
            if count and (key := label_key(text)) not in MISSING:
                found[key] += count
        return found if len(found) <= limits.CLASSES else Counter()

    def keys(self) -> tuple[Integers, list[str]]:
        """Codes that are equal where the labels are, with -1 for none, and each code's key."""
        places: dict[str, int] = {}
        used = zip(self.coded[1], self.text_counts.tolist(), strict=True)
        keys = (label_key(text) if count else "" for text, count in used)
        merged = [-1 if key in MISSING else places.setdefault(key, len(places)) for key in keys]
        return self.recoded(merged, np.int32), list(places)


@lru_cache(maxsize=8)
def _sampled_rows(rows: int) -> Integers:
    return np.sort(np.random.default_rng(0).choice(rows, SAMPLE_ROWS, replace=False))


def _spell(value: float) -> str:
    return "" if math.isnan(value) else repr(value).removesuffix(".0")


@dataclass(frozen=True, eq=False)
class LeftOut:
    """Lines of a file that take no part in the results, and why."""

    file: str
    reason: str
    lines: Integers

    def __str__(self) -> str:
        lines = [str(line) for line in self.lines[:6]] + ["…"] * (len(self.lines) > 6)
        where = ("line " if len(lines) == 1 else "lines ") + (
            ", ".join(lines) if len(lines) > 6 else listed(lines, 6)
        )
        return f"{self.file}: left out {counted(len(self.lines), 'row')} {self.reason} ({where})."


@dataclass(frozen=True)
class Format:
    """How a file's text is cut into cells. None means that it is detected."""

    separator: str | None = None
    decimal: str | None = None
    encoding: str | None = None
    sheet: str | None = None
    # A line number; 0 for a file with no header.
    header_row: int | None = None
    cell_range: str | None = None


@dataclass(frozen=True, eq=False)
class Table:
    """`titles` are the lines above the header, and `subtitles` those between it and the cells.

    `declared` is what the file itself says of its columns: "class", "meta" or "nominal".
    """

    name: str
    columns: tuple[Column, ...]
    lines: range | Integers
    format: Format = field(default_factory=Format)
    sheets: tuple[str, ...] = ()
    titles: tuple[str, ...] = ()
    subtitles: tuple[str, ...] = ()
    declared: Mapping[str, str] = field(default_factory=dict)
    left_out: tuple[LeftOut, ...] = ()
    notes: tuple[str, ...] = ()

    @property
    def rows(self) -> int:
        return len(self.lines)

    @property
    def stem(self) -> str:
        return re.sub(r"\.[A-Za-z]\w{1,3}(\.gz)?$", "", self.name, flags=re.I) or self.name

    @property
    def has_header(self) -> bool:
        return any(column.named for column in self.columns)

    def lines_of(self, rows: Integers) -> Integers:
        return rows + self.lines.start if isinstance(self.lines, range) else self.lines[rows]

    def without(self, rows: Integers, reason: str = "") -> "Table":
        """The table less these rows, which are listed as left out if there is a reason."""
        if len(rows) == 0:
            return self
        left_out = [LeftOut(self.name, reason, self.lines_of(rows))] if reason else []
        kept: slice | Integers
        if rows[0] == self.rows - len(rows):
            kept = slice(int(rows[0]))
            lines = self.lines[kept]
        else:
            kept = np.delete(np.arange(self.rows), rows)
            lines = self.lines_of(kept)
        columns = tuple(column.take(kept) for column in self.columns)
        return replace(self, columns=columns, lines=lines, left_out=(*self.left_out, *left_out))

    def find(self, name: str) -> Column | None:
        exact = (column for column in self.columns if column.name == name)
        loose = (column for column in self.columns if label_key(column.name) == label_key(name))
        return next(exact, None) or next(loose, None)

    def error(self, problem: str, column: Column, row: int, flag: str = "") -> InputError:
        line = int(self.lines[row])
        return InputError(problem, file=self.name, line=line, column=column.name, flag=flag)

    def numbers(self, column: Column) -> Floats:
        """A column that has to hold numbers. NaN is a missing one."""
        numbers = column.numbers
        if not column.all_finite and (wrong := np.isinf(numbers)).any():
            row = int(wrong.argmax())
            kind = "finite number" if "inf" in column.text(row).lower() else "number"
            raise self.error(f"{quoted(column.text(row))} is not a {kind}.", column, row)
        if column.texts is not None:
            self._check_spellings(column, column.texts)
        return numbers

    def parsed(self, columns: Sequence[Column], parse: Callable[[str], float]) -> Floats:
        """Rows by columns, through a parser whose errors are given their place."""
        cells = np.zeros((self.rows, len(columns)))
        for place, column in enumerate(columns):
            codes, texts = column.coded
            numbers = np.zeros(len(texts))
            for code in np.flatnonzero(column.text_counts).tolist():
                try:
                    numbers[code] = parse(texts[code])
                except InputError as error:
                    raise self.error(str(error), column, int((codes == code).argmax())) from None
            cells[:, place] = numbers[codes]
        return cells

    def _check_spellings(self, column: Column, texts: Sequence[str]) -> None:
        """Refuses numbers that could be a thousand or a hundred times another."""
        used = column.text_counts > 0
        if not column.decimal:
            self._check_marks(column, [texts[code] for code in np.flatnonzero(used).tolist()])
        marked = containing(texts, "%")
        if (marked & used).any() and (bare := ~marked[column.values] & (column.numbers > 1)).any():
            row = int(bare.argmax())
            problem = f"{column.text(row)} has no % sign, and others in its column have one."
            raise self.error(problem, column, row)

    def _check_marks(self, column: Column, used: list[str]) -> None:
        unsure = next(iter(unsure_marks(used)), None)
        if unsure and not decimal_votes(used):
            row = int((column.values == column.coded[1].index(unsure)).argmax())
            mark = "comma" if "," in unsure else "point"
            problem = f"Is the {mark} in {unsure} a decimal mark? Say which mark is."
            raise self.error(problem, column, row, "--decimal MARK")
