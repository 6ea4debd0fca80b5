"""A table of shown values, and its plain text, Markdown, LaTeX and CSV forms."""

import csv
import io
import math
import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import overload

from core.metrics.value import Value
from core.text import UNDEFINED, alike, fixed, span


@dataclass(frozen=True)
class Cell:
    """`number` is what `text` rounds, and `tip` says more."""

    text: str
    number: float | None = None
    tip: str = ""
    strong: bool = False


def number_cell(
    value: Value | float | None, show: Callable[[float | None], str] = fixed, strong: bool = False
) -> Cell:
    if not isinstance(value, Value):
        number = None if value is None or math.isnan(value) else value
        return Cell(show(number), number, strong=strong)
    interval = f"95% interval {span(value.interval)}" if value.interval else ""
    return Cell(show(value.number), value.number, value.note or interval, strong)


def amounts_alike(values: Iterable[Value]) -> Callable[[float | None], str]:
    """Shows the amounts of one column with the same places."""
    show = alike(value.number for value in values if value.number is not None)
    return lambda number: UNDEFINED if number is None else show(number)


class LazyRows(Sequence[Sequence[Cell]]):
    """Rows that are made when they are looked at, since there can be millions."""

    def __init__(self, count: int, make: Callable[[int], Sequence[Cell]]) -> None:
        self._places, self._make = range(count), lru_cache(maxsize=256)(make)

    def __len__(self) -> int:
        return len(self._places)

    @overload
    def __getitem__(self, place: int) -> Sequence[Cell]: ...
    @overload
    def __getitem__(self, place: slice) -> Sequence[Sequence[Cell]]: ...
    def __getitem__(self, place: int | slice) -> Sequence[Cell] | Sequence[Sequence[Cell]]:
        if isinstance(place, slice):
            return [self._make(row) for row in self._places[place]]
        return self._make(self._places[place])


@dataclass(frozen=True)
class Sheet:
    title: str
    headers: Sequence[str]
    rows: Sequence[Sequence[Cell]]

    def is_numeric(self, column: int) -> bool:
        return any(
            row[column].number is not None or row[column].text == UNDEFINED
            for row in self.rows[:50]
        )


def _one_line(text: str) -> str:
    return " ".join(text.split())


def as_text(sheet: Sheet) -> str:
    lines = [[_one_line(header) for header in sheet.headers]]
    lines += [[_one_line(cell.text) for cell in row] for row in sheet.rows]
    columns = []
    for place, texts in enumerate(zip(*lines, strict=True)):
        width = max(map(len, texts))
        align = str.rjust if sheet.is_numeric(place) else str.ljust
        columns.append([align(text, width) for text in texts])
    body = ["  " + "  ".join(line).rstrip() for line in zip(*columns, strict=True)]
    return "\n".join([sheet.title, *body])


def as_markdown(sheet: Sheet) -> str:
    def escaped(text: str) -> str:
        return re.sub(r"([\\`*_\[\]<>|&~$])", r"\\\1", _one_line(text))

    def shown(cell: Cell) -> str:
        return f"**{escaped(cell.text)}**" if cell.strong else escaped(cell.text)

    rules = ["---:" if sheet.is_numeric(place) else "---" for place in range(len(sheet.headers))]
    lines = [map(escaped, sheet.headers), rules, *(map(shown, row) for row in sheet.rows)]
    return "".join(f"| {' | '.join(cells)} |\n" for cells in lines)


_LATEX = {
    **{mark: f"\\{mark}" for mark in "&%$#_{}"},
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    # After a row's \\ or a rule, these would be read as its argument.
    "[": "{[}",
    "*": "{*}",
    UNDEFINED: "--",
    "−": "$-$",
    "±": r"$\pm$",
    "α": r"$\alpha$",
    "β": r"$\beta$",
    "χ": r"$\chi$",
    "²": "$^2$",
    "≤": r"$\leq$",
    "≥": r"$\geq$",
    "▲": r"$\bigtriangleup$",
    "▼": r"$\bigtriangledown$",
    '"': r"\textquotedbl{}",
}


def as_latex(sheet: Sheet) -> str:
    """Needs the booktabs package."""

    def escaped(text: str) -> str:
        return "".join(_LATEX.get(letter, letter) for letter in _one_line(text))

    def shown(cell: Cell) -> str:
        text = escaped(cell.text)
        if cell.number is not None and cell.text.startswith("-"):
            text = "$-$" + text[1:]
        return rf"\textbf{{{text}}}" if cell.strong else text

    columns = "".join(
        "r" if sheet.is_numeric(place) else "l" for place in range(len(sheet.headers))
    )
    lines = [
        r"\begin{table}",
        r"\centering",
        rf"\caption{{{escaped(sheet.title)}}}",
        rf"\begin{{tabular}}{{{columns}}}",
        r"\toprule",
        " & ".join(map(escaped, sheet.headers)) + r" \\",
        r"\midrule",
        *(" & ".join(map(shown, row)) + r" \\" for row in sheet.rows),
        r"\bottomrule",
        r"\end{tabular}",
        r"\end{table}",
    ]
    return "\n".join(lines) + "\n"


def inert(text: str) -> str:
    """Text that a spreadsheet will not run as a formula. Reading it back drops the apostrophe."""
    risky = text.lstrip("'").lstrip().startswith(("=", "+", "-", "@"))
    harmless = re.fullmatch(r"[-+](?:[.,]?\d[\d.,]*(?:e[-+]?\d+)?%?)?", text)
    return f"'{text}" if risky and not harmless else text


def as_csv(sheet: Sheet, separator: str = ",") -> str:
    """Numbers in full."""

    def cell_text(cell: Cell) -> str:
        if cell.number is not None and math.isfinite(cell.number):
            return repr(float(cell.number) + 0.0).removesuffix(".0")
        return "" if cell.text == UNDEFINED else inert(cell.text)

    buffer = io.StringIO()
    writer = csv.writer(buffer, delimiter=separator, lineterminator="\n")
    writer.writerows([map(inert, sheet.headers), *(map(cell_text, row) for row in sheet.rows)])
    return buffer.getvalue()


FORMS: dict[str, Callable[[Sheet], str]] = {
    "latex": as_latex,
    "markdown": as_markdown,
    "csv": as_csv,
}
