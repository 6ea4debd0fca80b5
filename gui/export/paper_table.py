"""A table on paper. Its header is repeated on every page that it runs on to."""

from collections.abc import Sequence

from core.report.sheet import Cell, Sheet
from gui.export.paper import POINT, Paper, Style
from gui.theme import LIGHT

_POINTS = (8, 7.5, 7, 6.5, 6)
_CAPTION = Style(9, bold=True)
_SIDE, _ABOVE = 4 * POINT, 2.5 * POINT
# A table of no more rows than this is never split between pages.
_FEW_ROWS = 10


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
        self._numeric = [sheet.is_numeric(place) for place in range(len(sheet.headers))]
        self._header = [Cell(header, strong=True) for header in sheet.headers]
        # The largest type in which no word or number has to be broken.
        for points in _POINTS:
            self._points = points
            least, most = zip(*map(self._needs, range(len(self._header))), strict=True)
            if sum(least) <= paper.width:
                break
        self._widths = _shared_out(paper.width, least, most)

    def _style(self, column: int, cell: Cell) -> Style:
        return Style(self._points, cell.strong, right=self._numeric[column])

    def _needs(self, column: int) -> tuple[float, float]:
        """A column's width with every line broken that can be, and with none."""
        paper, header = self._paper, self._header[column]
        least = most = 0.0
        for cell in [header, *(row[column] for row in self._sheet.rows)]:
            style = self._style(column, cell)
            whole = paper.width_of(cell.text, style)
            longest_word = max(cell.text.split(), key=len, default="")
            unbroken = self._numeric[column] and cell is not header
            least = max(least, whole if unbroken else paper.width_of(longest_word, style))
            most = max(most, whole)
        if not self._numeric[column]:
            # A short phrase, such as an interval, stays on one line too.
            least = max(least, min(most, paper.width / 7))
        least = min(least, paper.width / 5)
        return least + 2 * _SIDE, min(most, paper.width / 2.5) + 2 * _SIDE

    def _heights(self, cells: Sequence[Cell]) -> list[float]:
        return [
            self._paper.height_of(cell.text, self._style(column, cell), width - 2 * _SIDE)
            for column, (cell, width) in enumerate(zip(cells, self._widths, strict=True))
        ]

    def _height(self, cells: Sequence[Cell]) -> float:
        return max(self._heights(cells)) + 2 * _ABOVE

    def _row(self, cells: Sequence[Cell]) -> None:
        paper, heights, is_header = self._paper, self._heights(cells), cells is self._header
        left = paper.left
        for column, (cell, width) in enumerate(zip(cells, self._widths, strict=True)):
            top = paper.y + _ABOVE + (max(heights) - heights[column] if is_header else 0)
            paper.write(cell.text, self._style(column, cell), left + _SIDE, top, width - 2 * _SIDE)
            left += width
        paper.y += max(heights) + 2 * _ABOVE
        paper.rule(sum(self._widths), LIGHT.text if is_header else LIGHT.rule, 0.5)

    def write(self) -> None:
        paper, rows = self._paper, self._sheet.rows
        together = [self._header, *(rows if len(rows) <= _FEW_ROWS else rows[:4])]
        caption = paper.height_of(self._sheet.title, _CAPTION, paper.width)
        paper.need(caption + sum(map(self._height, together)) + 2 * POINT)
        paper.flow(self._sheet.title, _CAPTION)
        paper.skip(2)
        self._row(self._header)
        for row in rows:
            if not paper.fits(self._height(row)):
                paper.new_page()
                self._row(self._header)
            self._row(row)
