"""A confusion, chance or cost matrix with its heat, for the Matrix tab and as a figure."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum
from typing import Any

import numpy as np
from numpy.typing import NDArray

from core.charts.chart import RIGHT, WRONG, Axis, Chart, Heat
from core.data import Floats, Integers
from core.metrics.confusion import Confusion
from core.text import UNDEFINED, amount, percent, shortened

# A figure of more classes than this labels only some of them.
_MOST_TICKS = 30


class Shown(StrEnum):
    COUNTS = "Counts"
    ROW_SHARES = "% of row"
    COLUMN_SHARES = "% of column"
    CHANCE = "By chance"


@dataclass(frozen=True, eq=False)
class HeatMatrix:
    """`typed` are the numbers that an edit starts from. Costs have no `totals`."""

    title: str
    labels: tuple[str, ...]
    values: NDArray[Any]
    show: Callable[[float], str]
    strengths: Floats
    styles: Integers
    typed: NDArray[Any]
    totals: Confusion | None = None

    def number(self, row: int, column: int) -> float | None:
        value = self.values[row, column].item()
        return None if math.isnan(value) else value

    def text(self, row: int, column: int) -> str:
        value = self.number(row, column)
        return UNDEFINED if value is None else self.show(value)

    def chart(self) -> Chart:
        size = len(self.labels)
        named = list(enumerate(self.labels))[:: math.ceil(size / _MOST_TICKS)]
        across = [(float(at), shortened(label, max(72 // len(named), 14))) for at, label in named]
        down = [(float(-at), shortened(label, 24)) for at, label in named]
        x = Axis("Predicted", (-0.5, size - 0.5), across, grid=False, line=False)
        y = Axis("Actual", (0.5 - size, 0.5), down, grid=False, line=False)
        heat = Heat(self.strengths, self.styles, self.text)
        return Chart(self.title, x, y, [heat], x_on_top=True, zooms=False)


def confusion_heat(name: str, confusion: Confusion, shown: Shown = Shown.COUNTS) -> HeatMatrix:
    """Heat goes by the share of the row, so that a rare class's errors show as well as any."""
    values: NDArray[Any] = confusion.counts
    shares = confusion.shares("column" if shown is Shown.COLUMN_SHARES else "row")
    show: Callable[[float], str] = "{:,}".format
    if shown is Shown.CHANCE:
        values, show = confusion.chance(), amount
        shares = Confusion(confusion.labels, values).shares("row")
    elif shown is not Shown.COUNTS:
        values, show = shares, percent
    styles = np.where(np.eye(len(values), dtype=bool), np.int8(RIGHT), np.int8(WRONG))
    kind = "Chance matrix" if shown is Shown.CHANCE else "Confusion matrix"
    title, strengths = f"{kind} of {shortened(name)}", np.sqrt(np.nan_to_num(shares))
    return HeatMatrix(
        title, confusion.labels, values, show, strengths, styles, confusion.counts, confusion
    )


def cost_heat(labels: tuple[str, ...], costs: Floats) -> HeatMatrix:
    strengths = 0.6 * abs(costs) / (abs(costs).max() or 1.0)
    styles = np.where(costs < 0, np.int8(RIGHT), np.int8(WRONG))
    return HeatMatrix("Cost matrix", labels, costs, amount, strengths, styles, costs)
