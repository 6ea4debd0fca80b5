"""Clears a parsed table of what is not data: empty rows and columns, headers and footers."""

import re
from collections.abc import Sequence, Set
from dataclasses import replace

import numpy as np

from core.data import Integers
from core.reading.files.shape import CODE_FENCE, is_blank
from core.reading.habits import is_header_word, is_missing, is_summary, mentions, only_says
from core.reading.table import REPEATED_HEADER, Column, Table
from core.reading.texts import among
from core.text import listed, parse_number, quoted

_FOOTER_ROWS = 12
_ELLIPSES = frozenset(["..", "...", "…", "⋮"])
_STATISTIC = re.compile(r"\d\d%|p[- _]?val\w*|w\W+[tdl]\W+[tdl]", re.I)


def tidy(table: Table) -> Table:
    table = table.without(_blank_rows(table))
    table = table.without(_repeated_headers(table), REPEATED_HEADER)
    _refuse_abridged(table)
    table = _without_footers(table)
    filled = [column for column in table.columns if column.named or not column.empty]
    return replace(table, columns=tuple(filled))


def _blank_rows(table: Table) -> Integers:
    # Numbers first, since they are the quickest to test.
    columns = sorted(table.columns, key=lambda column: column.texts is not None)
    rows = np.flatnonzero(columns[0].blank())
    for column in columns[1:]:
        rows = rows[column.blank(rows)] if len(rows) else rows
    return rows


def _rows_of_only(columns: Sequence[Column], wanted: Set[str]) -> Integers:
    """The rows in which each of these columns has one of the wanted texts."""
    rows = np.arange(0)
    for place, column in enumerate(columns):
        if not (found := among(column.texts or (), wanted)).any():
            return rows[:0]
        rows = rows[found[column.values[rows]]] if place else np.flatnonzero(found[column.values])
    return rows


def _repeated_headers(table: Table) -> Integers:
    """As left by joining files end to end, each perhaps with its byte-order mark."""
    named = [column for column in table.columns if column.named and column.texts is not None]
    numbered = any(parse_number(column.name) is not None for column in named)
    if numbered or len(named) < min(2, len(table.columns)):
        return np.arange(0)
    names = {column.name for column in named}
    marked = {f"\ufeff{quote}{named[0].name}{quote}" for quote in ("", '"')}
    rows = same = _rows_of_only(named, names | marked)
    for column in named if len(rows) else ():
        same = np.intersect1d(same, _rows_of_only([column], {column.name, *marked}))
    if len(same) < len(rows) and any(map(is_header_word, names)):
        problem = "The header comes again with its columns in another order. Put them in one order."
        raise table.error(problem, named[0], int(np.setdiff1d(rows, same)[0]))
    return same


def _refuse_abridged(table: Table) -> None:
    if len(table.columns) > 1 and len(rows := _rows_of_only(table.columns[::-1], _ELLIPSES)):
        problem = "Rows are left out here, as in a printout. Save the whole table as CSV."
        raise table.error(problem, table.columns[-1], int(rows[0]))


def _without_footers(table: Table) -> Table:
    """Rows such as "Mean" or "Wins" at the end, and the like of "Friedman rank" under them."""
    footers: dict[int, str] = {}
    likely: dict[int, str] = {}
    unknown = 0
    for row in range(table.rows - 1, max(table.rows - _FOOTER_ROWS, 0), -1):
        cells = [(column, column.text(row).strip()) for column in table.columns[:50]]
        filled = [(column, text) for column, text in cells if not is_missing(text)]
        if not filled:
            continue
        column, text = filled[0]
        if is_blank([text for _, text in filled]) or _is_footer(
            table, column, row, alone=len(filled) == 1
        ):
            footers |= {**likely, row: text}
        elif mentions(text, "summary") or _STATISTIC.fullmatch(text):
            likely[row] = text
        elif footers or unknown == 2:
            break
        else:
            unknown += 1
    rows = sorted(footers)
    names = listed(quoted(footers[row], 30) for row in rows)
    return table.without(np.array(rows, np.intp), f"under the table, {names}")


def _is_footer(table: Table, column: Column, row: int, alone: bool) -> bool:
    text = column.text(row).strip()
    sentence = len(text.split()) > 2
    astray = len(table.columns) > 1 and column.numeric
    remark = text == CODE_FENCE or (alone and parse_number(text) is None and (sentence or astray))
    # In a matrix, "win" heads a column too and is a class.
    summary = is_summary(text) and (only_says(text, "total") or not table.find(text))
    return (summary or remark) and (column.values == column.values[row]).sum() == 1
