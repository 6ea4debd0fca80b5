"""An experiment's tables."""

from dataclasses import replace
from typing import TYPE_CHECKING

from core.analysis.experiment import (
    Change,
    Effect,
    Finding,
    Findings,
    deciding_metric,
    metric_title,
)
from core.comparison.verdict import known
from core.data import Floats
from core.experiment.setup import SPLITS_PER_SHARE
from core.report.sheet import Cell, Sheet, number_cell
from core.text import UNDEFINED, amount, p_value, percent

if TYPE_CHECKING:
    from core.experiment.scatter import Scatter

_POOLED_AUC = "Leave-one-out pools the scores of many models, which biases AUC."


def _three_digits(value: float | None) -> str:
    return amount(value, 3)


def results_sheet(findings: Findings) -> Sheet:
    """Figures are pooled over all the test rows, as on the other tabs."""
    rows = [_result_cells(findings, one) for one in findings.models]
    title = f"Models, over all the test rows; {findings.positive_label} is positive"
    return Sheet(title, list(rows[0]), [list(row.values()) for row in rows])


def _result_cells(findings: Findings, one: Finding) -> dict[str, Cell]:
    key, change = deciding_metric(findings.experiment), one.change
    cells = {"Model": Cell(one.name)}
    if findings.tested:
        cells["Against plain"] = _change_cell(change) if change else Cell("")
        cells["Adjusted p"] = number_cell(change.p, p_value) if change else Cell("")
    pooled = findings.predictions.leave_one_out
    cells |= {
        metric_title(key): number_cell(one.value(key), findings.shown),
        "Recall": number_cell(one.rates[0]),
        "FPR": number_cell(one.rates[1]),
        "Accuracy": number_cell(one.assessment.tally["accuracy"]),
        "AUC": Cell(UNDEFINED, tip=_POOLED_AUC) if pooled else number_cell(one.auc),
    }
    if findings.merit(one) == findings.merit(findings.best):
        title = metric_title(findings.metric)
        cells[title] = replace(cells[title], strong=True)
    return cells


def _change_cell(change: Change) -> Cell:
    tip = f"The change is {_three_digits(change.difference)}"
    if change.interval:
        low, high = map(_three_digits, change.interval)
        tip += f", with an interval from {low} to {high}"
    text = "not proven" if change.effect is Effect.UNCLEAR else str(change.effect)
    if change.suggestive:
        text = "suggestive"
    return Cell(text, tip=f"{tip}.", strong=change.effect is Effect.HELPS)


def bootstrap_sheet(findings: Findings) -> Sheet | None:
    if all(one.error_632 is None for one in findings.models):
        return None
    headers = [
        "Model",
        "Out-of-bag error, by case",
        "Resubstitution error (optimistic)",
        ".632 error",
    ]
    rows = []
    for one in findings.models:
        errors = (one.out_of_bag_error, one.trial.resubstitution_error, one.error_632)
        rows.append([Cell(one.name), *map(number_cell, errors)])
    return Sheet("The .632 estimate", headers, rows)


def _cells(values: Floats) -> list[Cell]:
    return [number_cell(known(value)) for value in values.tolist()]


def learning_sheet(findings: Findings) -> Sheet | None:
    key, shares = deciding_metric(findings.experiment), findings.experiment.train_shares
    rows = [
        [Cell(one.name), *_cells(curve[key])]
        for one in findings.models
        if (curve := one.trial.learning_curve)
    ]
    title = f"{metric_title(key)} by training share, over {SPLITS_PER_SHARE} splits each"
    return Sheet(title, ["Model", *map(percent, shares)], rows) if rows else None


def sweep_sheet(findings: Findings) -> Sheet | None:
    rows = []
    for one in findings.models:
        if sweep := one.trial.cost_sweep:
            rows.append([Cell(one.name), Cell("Accuracy"), *_cells(sweep.accuracy)])
            rows.append([Cell(one.name), Cell("Recall"), *_cells(sweep.recall)])
    ratios = [f"{amount(ratio)}:1" for ratio in findings.experiment.cost_ratios]
    title = f"By the cost of missing {findings.rare_label}"
    return Sheet(title, ["Model", "Metric", *ratios], rows) if rows else None


def experiment_sheets(findings: Findings) -> list[Sheet]:
    extra = (bootstrap_sheet(findings), learning_sheet(findings), sweep_sheet(findings))
    return [results_sheet(findings), *filter(None, extra)]


def counts_sheet(scatter: "Scatter") -> Sheet:
    columns = [counts.tolist() for counts in scatter.counts()]
    rows = [
        [Cell(label), *(Cell(f"{count:,}", count) for count in counts)]
        for label, *counts in zip(scatter.classes, *columns, strict=True)
    ]
    return Sheet("Training rows", ["Class", "Before", "Added", "Removed", "After"], rows)
