"""The tables in the working of a confusion matrix's metrics."""

from collections.abc import Callable, Sequence
from itertools import islice

from core.metrics.names import METRICS
from core.metrics.table import RATES, Tally
from core.report.matrix_sheets import AXES
from core.report.sheet import Cell, Sheet
from core.teaching.workings.working import (
    MOST_COLUMNS,
    MOST_ROWS,
    brief,
    fraction,
    table,
    term,
    term_cell,
)
from core.text import fixed

# By whether the actual class, then the predicted one, is the positive class.
_OUTCOME_NAMES = {
    (True, True): "TP",
    (True, False): "FN",
    (False, True): "FP",
    (False, False): "TN",
}


def grid(title: str, labels: Sequence[str], cell: Callable[[int, int], Cell]) -> Sheet:
    """A cell for each actual and predicted class."""
    shown = range(min(len(labels), MOST_COLUMNS))
    if len(shown) < len(labels):
        title += f" (the first {len(shown)} of {len(labels):,} classes)"
    rows = [[Cell(brief(labels[row])), *(cell(row, column) for column in shown)] for row in shown]
    return Sheet(title, [AXES, *map(brief, labels[: len(shown)])], rows)


def confusion_table(title: str, tally: Tally) -> Sheet:
    """With its totals and, for two classes, the name of each outcome."""
    matrix = tally.confusion

    def cell(row: int, column: int) -> Cell:
        count = matrix.counts[row, column]
        if not tally.binary:
            return term_cell(count, strong=row == column)
        name = _OUTCOME_NAMES[row == tally.positive, column == tally.positive]
        return Cell(f"{name} = {term(count)}", float(count), strong=row == column)

    counts = grid(title, matrix.labels, cell)
    rows = [
        [*row, term_cell(total)] for row, total in zip(counts.rows, matrix.actual, strict=False)
    ]
    totals = [*matrix.predicted[: len(rows)], matrix.total]
    rows.append([Cell("Total"), *map(term_cell, totals)])
    return Sheet(counts.title, [*counts.headers, "Total"], rows)


def by_class_table(tally: Tally, keys: Sequence[str]) -> Sheet:
    rows = []
    for label, outcomes in islice(tally.by_class.items(), MOST_ROWS):
        rates = [RATES[key](tally, outcomes) for key in keys]
        worked = [Cell(f"{fraction(rate)} = {fixed(rate.number)}", rate.number) for rate in rates]
        rows.append([Cell(brief(label)), *map(term_cell, outcomes), *worked])
    headers = ["Class", "TP", "FN", "FP", "TN", *(METRICS[key].short for key in keys)]
    return table("Each class against the rest", headers, rows, len(tally.by_class))
