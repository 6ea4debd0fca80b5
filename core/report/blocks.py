"""What a report is made of, before it is laid out as a web page or on paper."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

from core.charts.chart import Chart, Heat
from core.report.sheet import Sheet

# Past these a table cannot be read on a page. The workbook has every table whole.
_MOST_ROWS = 120
_MOST_COLUMNS = 25
_LETTERS_A_LINE = 126
_LONGEST_NUMBER, _WRAPPED_TEXT = 26, 18


class Section(StrEnum):
    SUMMARY = "Summary"
    DATA = "Data"
    CURVES = "Curves and threshold"
    MATRICES = "Confusion matrices"
    COMPARISON = "Comparison"
    EXPERIMENT = "Experiment"
    METHODS = "Methods"
    PROVENANCE = "Provenance"


@dataclass(frozen=True)
class Heading:
    text: str


@dataclass(frozen=True)
class Answer:
    """The sentence that a section opens with."""

    text: str


@dataclass(frozen=True)
class Paragraph:
    text: str


@dataclass(frozen=True)
class Bullets:
    entries: Sequence[str]


class Tile(NamedTuple):
    value: str
    meaning: str
    detail: str = ""


@dataclass(frozen=True)
class Tiles:
    """A few numbers in large type, side by side."""

    tiles: Sequence[Tile]


@dataclass(frozen=True)
class Facts:
    """Names on the left, and their values on the right."""

    entries: Sequence[tuple[str, str]]


@dataclass(frozen=True, eq=False)
class Figure:
    """Two that are not `wide` stand side by side."""

    chart: Chart
    wide: bool = True

    @property
    def shape(self) -> float:
        """Its height over its width. A chart that lists names down its side grows with them."""
        names = len(self.chart.y.ticks or ()) if not self.chart.y.grid else 0
        if any(isinstance(layer, Heat) for layer in self.chart.layers):
            return min(0.35 + 0.04 * names, 0.95) if self.wide else 0.65
        if names:
            return min(0.2 + 0.04 * names + (0.1 if self.chart.right else 0), 1.3)
        return 0.5 if self.wide else 0.78


Block = Heading | Answer | Paragraph | Bullets | Tiles | Facts | Sheet | Figure


@dataclass(frozen=True)
class Part:
    section: Section
    blocks: Sequence[Block]


@dataclass(frozen=True)
class Report:
    title: str
    subtitle: str
    parts: Sequence[Part]

    @property
    def figures(self) -> list[Figure]:
        return [b for part in self.parts for b in part.blocks if isinstance(b, Figure)]


def paragraphs(*texts: str | None) -> list[Block]:
    return [Paragraph(text) for text in texts if text]


def bullets(*entries: str | None) -> list[Block]:
    kept = list(dict.fromkeys(entry for entry in entries if entry))
    if len(kept) > _MOST_ROWS:
        kept[_MOST_ROWS:] = [f"And {len(kept) - _MOST_ROWS:,} more."]
    return [Bullets(kept)] if kept else []


def fitted(sheet: Sheet) -> list[Block]:
    """A table as pieces that each fit across a page, and that each start with its first column."""
    rows, width = sheet.rows[:_MOST_ROWS], min(len(sheet.headers), _MOST_COLUMNS)
    letters = []
    for column in range(width):
        longest_word = max(map(len, sheet.headers[column].split()), default=0)
        longest_cell = max((len(row[column].text) for row in rows), default=0)
        most = _LONGEST_NUMBER if sheet.is_numeric(column) else _WRAPPED_TEXT
        letters.append(min(max(longest_word, longest_cell), most) + 2)
    blocks: list[Block] = []
    for columns in _column_groups(letters):
        title = f"{sheet.title} (continued)" if blocks else sheet.title
        headers = [sheet.headers[column] for column in columns]
        blocks.append(Sheet(title, headers, [[row[column] for column in columns] for row in rows]))
    cuts = []
    if len(rows) < len(sheet.rows):
        cuts.append(f"{len(rows):,} of its {len(sheet.rows):,} rows")
    if width < len(sheet.headers):
        cuts.append(f"{width:,} of its {len(sheet.headers):,} columns")
    if cuts:
        blocks.append(
            Paragraph(f"This shows the first {' and '.join(cuts)}. The workbook has all.")
        )
    return blocks


def _column_groups(letters: list[int]) -> list[list[int]]:
    """As few pieces as fit, with about as many columns in each."""
    others = list(range(1, len(letters)))
    for pieces in range(1, len(others) + 1):
        size = math.ceil(len(others) / pieces)
        groups = [[0, *others[start : start + size]] for start in range(0, len(others), size)]
        if all(sum(letters[column] for column in group) <= _LETTERS_A_LINE for group in groups):
            return groups
    return [[0]]
