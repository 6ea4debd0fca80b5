"""Makes each row of a table of predictions one case."""

from dataclasses import replace

import numpy as np

from core import limits
from core.reading.choices import Plan, Role
from core.reading.columns.pairing import combined, is_unique
from core.reading.habits import only_says
from core.text import quoted

_MOST_COUNTED_ROWS = 100_000
# A smaller sum could be one more class.
_LEAST_TOTAL = 5


def leave_out_totals(plan: Plan) -> None:
    """A spreadsheet's row of sums, with no word beside it, under a column of 0 and 1."""
    table = plan.table
    for column in table.columns:
        last = column.text(table.rows - 1).strip()
        if not last.isdecimal() or len(last) > 9 or int(last) < _LEAST_TOTAL:
            continue
        if column.labels == {"0": column.labels["0"], "1": int(last), last: 1}:
            plan.table = table.without(np.array([table.rows - 1]), "summing up the others")


def spread_counts(plan: Plan) -> None:
    """Where a column says how many cases each row stands for, gives each case a row."""
    table = plan.table
    count = next((c for c in plan.free if only_says(c.name, "count") and c.numeric), None)
    others = [column for column in table.columns if column is not count and column.named]
    if count is None or count.fractional or len(others) < 2 or table.rows > _MOST_COUNTED_ROWS:
        return
    combinations = combined([column.coded[0] for column in others])
    if not is_unique(combinations) or any(column.variety > 0.8 for column in others):
        return
    counts = np.nan_to_num(table.numbers(count))
    if (wrong := (counts < 0) | (counts % 1 != 0)).any():
        raise table.error("A count is a whole number, 0 or more.", count, int(wrong.argmax()))
    limits.check(int(counts.sum()), limits.COUNTED_CASES, "cases counted", table.name)
    if not counts.any():
        raise plan.error("Every count is 0.", column=count.name)
    rows = np.repeat(np.arange(table.rows), counts.astype(np.intp))
    columns = tuple(column.take(rows) for column in table.columns if column.named)
    plan.table = replace(table, columns=columns, lines=table.lines_of(rows))
    plan.give(count, Role.UNUSED, "It says how many cases each line stands for.")
    plan.note(f"Each line counts as often as {quoted(count.name)} says: {len(rows):,} cases.")
