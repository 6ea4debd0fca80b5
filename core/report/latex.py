"""A table as LaTeX that fits the page of a plain article. It needs only the booktabs package."""

import textwrap
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from core.report.latex_text import escaped, needs_another_font
from core.report.pieces import column_groups, column_letters, continued, piece
from core.report.sheet import Cell, Sheet


class _Size(NamedTuple):
    """What a page holds in one size of type. `gap` is the room between columns, in letters."""

    commands: str
    letters: int
    gap: float
    lines: int

    def holds_across(self, columns: Sequence[int]) -> bool:
        return sum(columns) + self.gap * len(columns) <= self.letters


_SIZES = (
    _Size("", 64, 2.3, 40),
    _Size(r"\small\setlength{\tabcolsep}{4pt}", 70, 1.7, 44),
    _Size(r"\footnotesize\setlength{\tabcolsep}{3pt}", 76, 1.4, 50),
)
_LEAST_SIZE = _Size(r"\scriptsize\setlength{\tabcolsep}{2.5pt}", 81, 1.3, 60)
# LaTeX holds only so many tables that wait for their place.
_MOST_WAITING = 16
# Text wraps after the first of these many letters that lets the table fit.
_WRAPPED = (1000, 32, 20)
_EMS_A_LETTER, _SPARE_FOR_BOLD = 0.53, 3
_OTHER_SCRIPT = "% Some names need LuaLaTeX or XeLaTeX, set up for their script.\n"


def as_latex(sheet: Sheet) -> str:
    """One table or, where even small type does not fit, several."""
    # Lazy rows are made once, not at every look.
    sheet = replace(sheet, rows=list(sheet.rows))
    size, letters = _fitting(sheet)
    pages = _pages(sheet, letters, size.lines)
    tables: list[str] = []
    for columns in column_groups(sheet, [width + size.gap for width in letters], size.letters):
        for rows in pages:
            own = piece(sheet, rows, columns)
            if tables:
                own = replace(own, title=continued(own.title))
            tables.append(_table(own, size, [letters[column] for column in columns]))
    for place in range(_MOST_WAITING, len(tables), _MOST_WAITING):
        tables[place] = "\\clearpage\n" + tables[place]
    latex = "\n".join(tables)
    return _OTHER_SCRIPT + latex if needs_another_font(latex) else latex


def _fitting(sheet: Sheet) -> tuple[_Size, list[int]]:
    """The type and each column's letters. Smaller type comes before wrapping, but for the least."""
    texts = [sheet.headers, *([cell.text for cell in row] for row in sheet.rows)]
    whole = [max(map(len, column)) for column in zip(*texts, strict=True)]
    widths = [[min(letters, most) for letters in whole] for most in _WRAPPED]
    widths.append(column_letters(sheet, _WRAPPED[-1]))
    choices = [(size, letters) for letters in widths for size in _SIZES]
    choices += [(_LEAST_SIZE, letters) for letters in widths]
    narrow = [(size, own) for size, own in choices if size.holds_across(own)]
    for size, letters in narrow:
        if len(sheet.rows) < size.lines and len(_pages(sheet, letters, size.lines)) == 1:
            return size, letters
    return narrow[0] if narrow else (_SIZES[-1], widths[-1])


def _lines_of(text: str, letters: int) -> list[str]:
    if len(text) <= letters:
        return [text]
    return textwrap.wrap(text, max(letters, 1)) or [""]


def _pages(sheet: Sheet, letters: Sequence[int], most_lines: int) -> list[range]:
    """The rows of each."""
    pages, start = [], 0
    lines = header = max(map(len, map(_lines_of, sheet.headers, letters)))
    for place, row in enumerate(sheet.rows):
        own = max(map(len, map(_lines_of, (cell.text for cell in row), letters)))
        if lines + own > most_lines and place > start:
            pages.append(range(start, place))
            start, lines = place, header
        lines += own
    return [*pages, range(start, len(sheet.rows))]


def _table(sheet: Sheet, size: _Size, letters: Sequence[int]) -> str:
    sides = ["r" if numeric else "l" for numeric in sheet.numeric_columns]
    body = []
    for place, row in enumerate(sheet.rows):
        if sheet.starts_totals(place):
            body.append(r"\midrule")
        body.append(" & ".join(map(_cell, row, letters)) + r" \\")
    lines = [
        r"\begin{table}",
        r"\centering" + size.commands,
        rf"\caption{{{escaped(sheet.title)}}}",
        rf"\begin{{tabular}}{{{''.join(sides)}}}",
        r"\toprule",
        " & ".join(map(_header, sheet.headers, letters, sides)) + r" \\",
        r"\midrule",
        *body,
        r"\bottomrule",
        r"\end{tabular}",
        r"\end{table}",
    ]
    return "\n".join(lines) + "\n"


def _header(text: str, letters: int, side: str) -> str:
    if len(text) <= letters:
        return escaped(text)
    stack = r" \\ ".join(rf"\strut {escaped(line)}" for line in _lines_of(text, letters))
    return rf"\shortstack[{side}]{{{stack}}}"


def _cell(cell: Cell, letters: int) -> str:
    if len(cell.text) <= letters:
        text = escaped(cell.text)
        return rf"\textbf{{{text}}}" if cell.strong else text
    # A word that is longer than the column has to be broken here: LaTeX may not know how.
    words = textwrap.wrap(cell.text, letters - _SPARE_FOR_BOLD, break_on_hyphens=False)
    text = escaped(" ".join(words))
    font = r"\raggedright\bfseries" if cell.strong else r"\raggedright"
    return rf"\parbox[t]{{{letters * _EMS_A_LETTER:.1f}em}}{{{font} {text}\strut}}"
