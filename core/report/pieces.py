"""Cuts a table that is too wide or too long for a page into pieces."""

import math
from collections.abc import Sequence
from dataclasses import replace

from core.report.sheet import Sheet

_LONGEST_NUMBER = 26
_CONTINUED = " (continued)"


def column_letters(sheet: Sheet, wrapped: int) -> list[int]:
    """Each column's width, where headers break at any space and other text after `wrapped`."""
    letters = []
    for column, header in enumerate(sheet.headers):
        longest_word = max(map(len, header.split()), default=0)
        longest_cell = max((len(row[column].text) for row in sheet.rows), default=0)
        most = _LONGEST_NUMBER if sheet.is_numeric(column) else wrapped
        letters.append(min(max(longest_word, longest_cell), most))
    return letters


def column_groups(sheet: Sheet, widths: Sequence[float], room: float) -> list[list[int]]:
    """As few groups as fit, of about one size. Each starts with the columns that name a row."""
    names, others = list(range(sheet.names)), list(range(sheet.names, len(widths)))
    groups = [names]
    for count in range(1, len(others) + 1):
        size = math.ceil(len(others) / count)
        groups = [names + others[start : start + size] for start in range(0, len(others), size)]
        if all(sum(widths[column] for column in group) <= room for group in groups):
            break
    return groups


def piece(sheet: Sheet, rows: range, columns: Sequence[int]) -> Sheet:
    cells = []
    for row in sheet.rows[rows.start : rows.stop]:
        cells.append([row[column] for column in columns])
    totals = max(sheet.totals - (len(sheet.rows) - rows.stop), 0)
    headers = [sheet.headers[column] for column in columns]
    return replace(sheet, headers=headers, rows=cells, totals=totals)


def continued(title: str) -> str:
    return title.removesuffix(_CONTINUED) + _CONTINUED
