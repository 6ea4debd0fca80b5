"""A table as plain text, Markdown or CSV."""

import csv
import io
import math
import re
from collections.abc import Callable

from core.report.latex import as_latex
from core.report.sheet import Cell, Sheet
from core.text import UNDEFINED, one_line


def as_text(sheet: Sheet) -> str:
    lines = [[one_line(header) for header in sheet.headers]]
    lines += [[one_line(cell.text) for cell in row] for row in sheet.rows]
    columns = []
    for place, texts in enumerate(zip(*lines, strict=True)):
        width = max(map(len, texts))
        align = str.rjust if sheet.is_numeric(place) else str.ljust
        columns.append([align(text, width) for text in texts])
    body = ["  " + "  ".join(line).rstrip() for line in zip(*columns, strict=True)]
    return "\n".join([sheet.title, *body])


def as_markdown(sheet: Sheet) -> str:
    def escaped(text: str) -> str:
        return re.sub(r"([\\`*_\[\]<>|&~$])", r"\\\1", one_line(text))

    def shown(cell: Cell) -> str:
        return f"**{escaped(cell.text)}**" if cell.strong else escaped(cell.text)

    rules = ["---:" if numeric else "---" for numeric in sheet.numeric_columns]
    lines = [map(escaped, sheet.headers), rules, *(map(shown, row) for row in sheet.rows)]
    return "".join(f"| {' | '.join(cells)} |\n" for cells in lines)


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
