"""The tables about confusion matrices."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

from numpy.typing import NDArray

from core.analysis.contenders import Contender
from core.analysis.cost_ranking import cheapest
from core.metrics.names import METRICS
from core.metrics.per_class import REPORT_RATES, class_report
from core.metrics.table import Tally
from core.metrics.value import Value
from core.report.sheet import Cell, Sheet, amounts_alike, number_cell
from core.text import amount, fixed, span

AXES = "actual \\ predicted"


def grid_sheet(
    title: str,
    labels: Sequence[str],
    values: NDArray[Any],
    show: Callable[[float | None], str] = amount,
) -> Sheet:
    rows = [
        [Cell(label), *(number_cell(v, show) for v in row)]
        for label, row in zip(labels, values.tolist(), strict=True)
    ]
    return Sheet(title, [AXES, *labels], rows)


def interval_cell(value: Value) -> Cell:
    """The interval, or why there is no value."""
    return Cell(value.note if value.number is None else span(value.interval), tip=value.note)


def metrics_sheet(tally: Tally, keys: Iterable[str] = METRICS) -> Sheet:
    def row(key: str) -> list[Cell]:
        name = Cell(tally.name_of(key), tip=METRICS[key].meaning)
        return [name, number_cell(tally[key], METRICS[key].show), interval_cell(tally[key])]

    return Sheet("Metrics", ["Metric", "Value", "95% interval"], [row(key) for key in keys])


def per_class_sheet(tally: Tally) -> Sheet:
    report = class_report(tally)
    names = [Cell(row.name) for row in report.classes]
    names += [Cell(f"{row.name} average", strong=True) for row in report.averages]
    rows = [
        [name, *map(number_cell, row.rates.values()), Cell(f"{row.cases:,}", row.cases)]
        for name, row in zip(names, report.classes + report.averages, strict=True)
    ]
    headers = ["Class", *(METRICS[key].short for key in REPORT_RATES), "Cases"]
    if tally.deployed("precision"):
        headers[0] = "Class, as counted"
    return Sheet("Per class", headers, rows, totals=len(report.averages))


def side_by_side_sheet(peers: Sequence[Contender]) -> Sheet:
    keys = ("cost", "mean_cost", "accuracy", "error_rate", "precision", "recall", "f1", "kappa")
    winners = cheapest(list(peers)) if len(peers) > 1 else []
    costs = {key: amounts_alike(one.tally[key] for one in peers) for key in ("cost", "mean_cost")}

    def row(one: Contender) -> list[Cell]:
        cells = [Cell(one.name, strong=one in winners)]
        for key in keys:
            strong = one in winners and key in costs
            cells.append(number_cell(one.tally[key], costs.get(key, fixed), strong))
        return cells

    headers = ["Matrix", *(peers[0].tally.short_name_of(key) for key in keys)]
    return Sheet("Under one cost matrix", headers, [row(one) for one in peers])
