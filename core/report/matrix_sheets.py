"""The tables about confusion matrices."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

from numpy.typing import NDArray

from core.analysis.contenders import Contender
from core.analysis.sentences import cheapest
from core.metrics.per_class import REPORT_RATES, class_report
from core.metrics.table import METRICS, Tally
from core.report.sheet import Cell, Sheet, number_cell
from core.text import amount, span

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


def metrics_sheet(tally: Tally, keys: Iterable[str] = METRICS) -> Sheet:
    rows = [
        [
            Cell(tally.name_of(key), tip=METRICS[key].meaning),
            number_cell(tally[key], METRICS[key].show),
            Cell(
                span(tally[key].interval) if tally[key].number is not None else tally[key].note,
                tip=tally[key].note,
            ),
        ]
        for key in keys
    ]
    return Sheet("Metrics", ["Metric", "Value", "95% interval"], rows)


def per_class_sheet(tally: Tally) -> Sheet:
    report = class_report(tally)
    names = [Cell(row.name) for row in report.classes]
    names += [Cell(f"{row.name} average", strong=True) for row in report.averages]
    rows = [
        [name, *map(number_cell, row.rates.values()), Cell(f"{row.cases:,}", row.cases)]
        for name, row in zip(names, report.classes + report.averages, strict=True)
    ]
    return Sheet(
        "Per class", ["Class", *(METRICS[key].short for key in REPORT_RATES), "Cases"], rows
    )


def side_by_side_sheet(peers: Sequence[Contender]) -> Sheet:
    keys = ("cost", "mean_cost", "accuracy", "error_rate", "precision", "recall", "f1", "kappa")
    winners = cheapest(list(peers)) if len(peers) > 1 else []
    rows = [
        [
            Cell(one.name, strong=one in winners),
            *(
                number_cell(one.tally[k], METRICS[k].show, one in winners and "cost" in k)
                for k in keys
            ),
        ]
        for one in peers
    ]
    names = [
        peers[0].tally.name_of(key).replace(METRICS[key].name, METRICS[key].short) for key in keys
    ]
    return Sheet("Under one cost matrix", ["Matrix", *names], rows)
