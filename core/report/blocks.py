"""What a report is made of, before it is laid out as a web page or on paper."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import NamedTuple

from core.charts.chart import Chart, Heat
from core.report.pieces import column_groups, column_letters, continued, piece
from core.report.sheet import Sheet

# Past these a table cannot be read on a page. The workbook has every table whole.
_MOST_ROWS = 120
_MOST_COLUMNS = 25
# In letters.
_LINE, _WRAPPED_TEXT = 126, 18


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
    """Two that are not `wide` stand side by side. `key` says how to read it."""

    chart: Chart
    wide: bool = True
    key: str = ""
    number: int = 0

    @property
    def caption(self) -> str:
        return f"Figure {self.number}. {self.chart.title}"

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


def in_print(blocks: Iterable[Block], numbers: Counter[str]) -> list[Block]:
    """Tables fitted to the page, and they and the figures numbered on from `numbers`."""
    ready: list[Block] = []
    for block in blocks:
        if isinstance(block, Sheet):
            numbers["Table"] += 1
            ready += fitted(replace(block, title=f"Table {numbers['Table']}. {block.title}"))
        elif isinstance(block, Figure):
            numbers["Figure"] += 1
            ready.append(replace(block, number=numbers["Figure"]))
        else:
            ready.append(block)
    return ready


def fitted(sheet: Sheet) -> list[Block]:
    """A table as pieces that each fit across a page."""
    body, columns = len(sheet.rows) - sheet.totals, range(min(len(sheet.headers), _MOST_COLUMNS))
    kept = [*sheet.rows[: min(body, _MOST_ROWS)], *sheet.rows[body:]]
    rows = range(len(kept))
    shown = piece(replace(sheet, rows=kept), rows, columns)
    widths = [letters + 2 for letters in column_letters(shown, _WRAPPED_TEXT)]
    first, *others = (piece(shown, rows, own) for own in column_groups(shown, widths, _LINE))
    blocks: list[Block] = [first, *(replace(own, title=continued(own.title)) for own in others)]
    cuts = []
    if body > _MOST_ROWS:
        cuts.append(f"{_MOST_ROWS:,} of its {body:,} rows")
    if len(columns) < len(sheet.headers):
        cuts.append(f"{len(columns):,} of its {len(sheet.headers):,} columns")
    if cuts:
        note = f"This shows the first {' and '.join(cuts)}. The workbook has all."
        blocks.append(Paragraph(note))
    return blocks
