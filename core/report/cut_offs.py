"""Every cut-off of a curve, as a table and as CSV."""

import math
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from core.analysis.points import Assessment
from core.curves.curve import Curve
from core.curves.rules import Stakes
from core.curves.traces import Points
from core.data import Floats
from core.errors import InputError
from core.report import long_csv
from core.report.sheet import Cell, LazyRows, Sheet, number_cell
from core.text import amount, percent

_HEADERS = (
    *("Threshold", "TP", "FN", "FP", "TN"),
    *("TPR", "FPR", "Precision", "F1", "Accuracy", "Mean cost"),
)
_AT_A_PREVALENCE = ("Precision", "F1", "Mean cost")


def cut_off_headers(stakes: Stakes) -> list[str]:
    at = "" if stakes.prevalence is None else f" at {percent(stakes.prevalence)}"
    return [name + at if name in _AT_A_PREVALENCE else name for name in _HEADERS]


def few_levels(curve: Curve, most: int) -> Floats | None:
    """All of a curve's levels; None where it has more than `most` distinct scores."""
    # Each class's scores are sorted, so counting them needs no sort.
    for scores in (curve.positives, curve.negatives):
        if np.count_nonzero(scores[1:] != scores[:-1]) >= most:
            return None
    every = curve.all_levels()
    return every if len(every) <= most + 1 else None


def cut_off_columns(curve: Curve, stakes: Stakes, levels: Floats) -> list[NDArray[Any]]:
    """One for each of the headers. `levels` are the curve's own, from the strictest."""
    at = Points.at(curve, stakes, levels)
    counts = [at.tp, curve.p - at.tp, at.fp, curve.n - at.fp]
    rates = [at.tpr(), at.fpr(), at.precision(), at.f1(), at.accuracy()]
    return [at.threshold(), *counts, *rates, at.mean_cost()]


def cut_offs_sheet(curve: Curve, stakes: Stakes, levels: Floats) -> Sheet:
    def row(place: int) -> list[Cell]:
        columns = cut_off_columns(curve, stakes, levels[place : place + 1])
        threshold, tp, fn, fp, tn, *rates, cost = (column.item() for column in columns)
        return [
            Cell(curve.threshold_text(threshold), threshold if math.isfinite(threshold) else None),
            *(Cell(f"{count:,}", count) for count in (tp, fn, fp, tn)),
            *map(number_cell, rates),
            number_cell(cost, amount),
        ]

    return Sheet("All cut-offs", cut_off_headers(stakes), LazyRows(len(levels), row))


def write_cut_offs(models: Sequence[Assessment]) -> str:
    """Those of every model, as CSV."""
    if not any(one.curve for one in models):
        raise InputError("No model has scores, so there are no cut-offs.")
    keys = [header.lower().replace(" ", "_") for header in _HEADERS]
    parts = [long_csv.header_line(["model", *keys])]
    for one in models:
        if one.curve:
            levels = one.curve.all_levels()[1:]
            values = cut_off_columns(one.curve, one.stakes, levels)
            columns = [long_csv.constant(one.name), *map(long_csv.numbers, values)]
            parts += [lines for _, lines in long_csv.blocks(columns, len(levels))]
    return "".join(parts).rstrip("\n")


@dataclass(frozen=True, eq=False)
class CutOffs:
    """The table, and which of its rows a threshold is."""

    sheet: Sheet
    levels: Floats
    sign: float

    @staticmethod
    def of(curve: Curve, stakes: Stakes) -> "CutOffs":
        levels = curve.all_levels()
        return CutOffs(cut_offs_sheet(curve, stakes, levels), levels, curve.sign)

    def place_of(self, threshold: float | None) -> int | None:
        """The row that classifies every case as this threshold does."""
        if threshold is None:
            return None
        return bisect_right(self.levels, -self.sign * threshold, key=lambda level: -level) - 1
