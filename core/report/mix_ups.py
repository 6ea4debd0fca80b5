"""The errors of a confusion matrix as a list, for when it is too large to take in."""

from dataclasses import dataclass

import numpy as np

from core.metrics.table import Tally
from core.report.sheet import Cell, Sheet, number_cell
from core.text import amount, percent

_MOST = 200


@dataclass(frozen=True)
class MixUps:
    """`cells` has the actual and the predicted class of each of the sheet's rows."""

    sheet: Sheet
    cells: list[tuple[int, int]]


def mix_ups(tally: Tally) -> MixUps:
    """From the dearest in all, which with no costs set is the commonest."""
    confusion = tally.confusion
    actual, predicted = np.nonzero(confusion.counts)
    wrong = actual != predicted
    actual, predicted = actual[wrong], predicted[wrong]
    costs = tally.cost_products[actual, predicted]
    worst = np.argsort(-costs, kind="stable")[:_MOST]
    cells = list(zip(actual[worst].tolist(), predicted[worst].tolist(), strict=True))

    def row(cell: tuple[int, int], cost: float) -> list[Cell]:
        count = confusion.counts[cell].item()
        return [
            *(Cell(confusion.labels[place]) for place in cell),
            Cell(f"{count:,}", count),
            number_cell(count / confusion.actual[cell[0]].item(), percent),
            number_cell(cost, amount),
        ]

    headers = ["Actual", "Predicted", "Cases", "Share of the actual class", "Total cost"]
    rows = list(map(row, cells, costs[worst].tolist()))
    return MixUps(Sheet("Mix-ups", headers, rows, names=2), cells)
