"""A table on paper. Its header is repeated on every page that it runs on to."""

from collections.abc import Sequence
from itertools import pairwise

from core.report.pieces import continued
from core.report.sheet import Cell, Sheet
from gui.export.paper import CAPTION, POINT, Paper, Style
from gui.theme import LIGHT

# Type shrinks a little to keep each row on one line, and further only so that no word is broken.
_FOR_ONE_LINE, _FOR_WHOLE_WORDS = (8, 7.5, 7), (7.5, 7, 6.5, 6)
_SIDE, _ABOVE = 4 * POINT, 2.5 * POINT
# Text that follows a column of numbers stands this far off, so that the two do not run together.
_AFTER_NUMBERS = 6 * POINT
# A table of no more rows than this is never split between pages, nor are the ends of a longer one.
_FEW_ROWS, _END_ROWS = 18, 4


def _shared_out(room: float, least: Sequence[float], most: Sequence[float]) -> list[float]:
    if sum(most) <= room:
        stretch = max(0.55 * room / sum(most), 1)
        return [width * stretch for width in most]
    if sum(least) >= room:
        return [width * room / sum(least) for width in least]
    share = (room - sum(least)) / (sum(most) - sum(least))
    return [low + share * (high - low) for low, high in zip(least, most, strict=True)]


class PaperTable:
    def __init__(self, paper: Paper, sheet: Sheet) -> None:
        self._paper, self._sheet = paper, sheet
        self._numeric = sheet.numeric_columns
        self._header = [Cell(header, strong=True) for header in sheet.headers]
        self._indents = [_SIDE]
        for before, numeric in pairwise(self._numeric):
            self._indents.append(_SIDE + _AFTER_NUMBERS if before and not numeric else _SIDE)
        self._points = self._type_size()
        self._widths = _shared_out(paper.width, *self._limits(self._points))

    def _type_size(self) -> float:
        usual = _FOR_ONE_LINE[0]
        least, most = map(sum, self._limits(usual))
        padding = sum(self._indents) + _SIDE * len(self._indents)
        room = self._paper.width - padding
        sizes = [size for size in _FOR_ONE_LINE if (most - padding) * size / usual <= room]
        sizes += [size for size in _FOR_WHOLE_WORDS if (least - padding) * size / usual <= room]
        return sizes[0] if sizes else _FOR_WHOLE_WORDS[-1]

    def _limits(self, points: float) -> tuple[Sequence[float], Sequence[float]]:
        needs = [self._needs(column, points) for column in range(len(self._header))]
        return [least for least, _ in needs], [most for _, most in needs]

    def _style(self, column: int, cell: Cell) -> Style:
        return Style(self._points, cell.strong, right=self._numeric[column])

    def _needs(self, column: int, points: float) -> tuple[float, float]:
        """A column's width with every line broken that can be, and with none."""
        paper, header = self._paper, self._header[column]
        least = most = 0.0
        for cell in [header, *(row[column] for row in self._sheet.rows)]:
            style = Style(points, cell.strong)
            whole = paper.width_of(cell.text, style)
            longest_word = max(cell.text.split(), key=len, default="")
            unbroken = self._numeric[column] and cell is not header
            least = max(least, whole if unbroken else paper.width_of(longest_word, style))
            most = max(most, whole)
        if not self._numeric[column]:
            # A short phrase, such as an interval, stays on one line too.
            least = max(least, min(most, paper.width / 7))
        padding = self._indents[column] + _SIDE
        return min(least, paper.width / 5) + padding, min(most, paper.width / 2.5) + padding

    def _room(self, column: int) -> float:
        return self._widths[column] - self._indents[column] - _SIDE

    def _heights(self, cells: Sequence[Cell]) -> list[float]:
        return [
            self._paper.height_of(cell.text, self._style(column, cell), self._room(column))
            for column, cell in enumerate(cells)
        ]

    def _row(self, cells: Sequence[Cell], drops: Sequence[float], height: float) -> None:
        """Each cell starts its drop below the top of the row."""
        paper, left = self._paper, self._paper.left
        for column, cell in enumerate(cells):
            at = left + self._indents[column], paper.y + _ABOVE + drops[column]
            paper.write(cell.text, self._style(column, cell), *at, self._room(column))
            left += self._widths[column]
        paper.y += height

    def _head(self, title: str, under: float) -> None:
        """The caption and the header, on a page that has so much room `under` them."""
        paper, heights = self._paper, self._heights(self._header)
        height = max(heights) + 2 * _ABOVE
        paper.need(paper.height_of(title, CAPTION, paper.width) + 2 * POINT + height + under)
        paper.flow(title, CAPTION)
        paper.skip(2)
        self._row(self._header, [max(heights) - own for own in heights], height)
        paper.rule(sum(self._widths), LIGHT.text, 0.5)

    def write(self) -> None:
        paper, sheet = self._paper, self._sheet
        heights = [max(self._heights(row)) + 2 * _ABOVE for row in sheet.rows]
        self._head(sheet.title, sum(heights if len(heights) <= _FEW_ROWS else heights[:_END_ROWS]))
        for place, row in enumerate(sheet.rows):
            last_few = place > 0 and place == len(heights) - _END_ROWS
            if not paper.fits(sum(heights[place:]) if last_few else heights[place]):
                paper.new_page()
                self._head(continued(sheet.title), 0)
            self._row(row, [0] * len(row), heights[place])
            colour = LIGHT.text if sheet.starts_totals(place + 1) and sheet.totals else LIGHT.rule
            paper.rule(sum(self._widths), colour, 0.5)
