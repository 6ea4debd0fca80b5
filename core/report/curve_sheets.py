"""The tables about curves and operating points."""

import math
from collections.abc import Mapping, Sequence

from core.analysis.areas import SCORE_METRICS, Areas, of_positive
from core.analysis.contenders import Contender, Field
from core.analysis.points import Assessment
from core.curves.curve import Curve
from core.curves.rules import Stakes
from core.curves.steps import standardised
from core.curves.traces import Points
from core.data import Floats
from core.errors import InputError
from core.metrics.table import METRICS, Tally
from core.metrics.value import Value, undefined
from core.report.sheet import Cell, LazyRows, Sheet, inert, number_cell
from core.text import UNDEFINED, amount, fixed, percent, span

Intervals = Mapping[str, Mapping[str, Value]]


def _with_interval(value: Value) -> Cell:
    if value.interval is None:
        return number_cell(value)
    low, high = map(fixed, value.interval)
    return Cell(
        f"{fixed(value.number)} ({low}–{high})",
        value.number,
        f"95% interval {span(value.interval)}",
    )


def threshold_cell(one: Contender) -> Cell:
    finite = one.threshold is not None and math.isfinite(one.threshold)
    tip = one.unmet or (
        "" if one.threshold is not None else "It is at its own decisions, not at a threshold."
    )
    lower = finite and one.curve is not None and one.curve.sign < 0
    text = "rule not met" if one.unmet else "≤ " * lower + one.threshold_text
    return Cell(text, one.threshold if finite and not one.unmet else None, tip)


def models_sheet(field: Field, intervals: Intervals | None = None) -> Sheet:
    """One row a contender: its areas, then its operating point."""
    project = field.project
    keys = ["auc", "average_precision", "eer"] + ["partial_auc"] * (project.fpr_range is not None)
    models = [one.assessment for one in field.contenders if one.assessment]
    macro = any(Areas(one).is_macro for one in models)
    costed = all(len(one.labels) == 2 for one in field.contenders)
    ranks = {one.name: place for place, (one, _) in enumerate(field.ranking, 1)}
    ranked = len(field.contenders) > 1

    def row(one: Contender) -> list[Cell]:
        model, tally = one.assessment, one.two_class_tally
        known = (intervals or {}).get(one.name, {})
        none = undefined("A typed matrix has no scores.")
        areas = [(known.get(key) or of_positive(key, model)) if model else none for key in keys]
        means = [
            Areas(model).value("auc", weighted) if model else none
            for weighted in (False, True)
            if macro
        ]
        rank = ranks.get(one.name)
        return [
            Cell(one.name, strong=ranked and rank == 1),
            *[Cell(str(rank or UNDEFINED), rank, "At the operating point.")] * ranked,
            *map(_with_interval, areas),
            *map(number_cell, means),
            threshold_cell(one),
            *(number_cell(tally[key]) for key in ("recall", "fpr", "precision")),
            *([number_cell(tally["mean_cost"], amount)] if costed else []),
        ]

    names = [SCORE_METRICS[key].name for key in keys]
    if project.fpr_range:
        names[-1] += f" {percent(project.fpr_range[0])}–{percent(project.fpr_range[1])}"
    if project.predictions and project.predictions.leave_one_out:
        names[0] = "Pooled AUC (biased)"
    elif project.predictions and project.predictions.folds:
        names[0] = "AUC, pooled"
    headers = ["Model", *["Rank"] * ranked, *names, *["Macro AUC", "Weighted AUC"] * macro]
    headers += ["Threshold", "TPR", "FPR", "Precision", *["Mean cost"] * costed]
    return Sheet("Models, with 95% intervals", headers, [row(one) for one in field.contenders])


POINT_KEYS = ("recall", "fpr", "precision", "npv", "accuracy", "f1", "mean_cost")


def point_sheet(tally: Tally, held_out: Tally | None = None, costed: bool = True) -> Sheet:
    """The metrics of one operating point, apparent and (where there are folds) held out."""
    short = {"recall": "TPR (recall)"}
    rows = [
        [
            Cell(
                short.get(key) or tally.name_of(key).replace(METRICS[key].name, METRICS[key].short),
                tip=METRICS[key].meaning,
            ),
            number_cell(tally[key], METRICS[key].show),
            number_cell(held_out[key], METRICS[key].show)
            if held_out
            else Cell(span(tally[key].interval)),
        ]
        for key in POINT_KEYS
        if costed or key != "mean_cost"
    ]
    return Sheet(
        "Operating point",
        ["", "Apparent", "Held out"] if held_out else ["", "Value", "95% interval"],
        rows,
    )


def partial_auc_words(value: Value, fpr_range: tuple[float, float]) -> str:
    if value.number is None:
        return ""
    scaled = standardised(value.number, *fpr_range)
    return f"Partial AUC {fixed(value.number, 4)}, or {fixed(scaled)} on the scale where 0.5 is chance and 1 is perfect."


def cut_offs_sheet(curve: Curve, stakes: Stakes, levels: Floats) -> Sheet:
    """`levels` are the curve's own, from the strictest."""

    def row(place: int) -> list[Cell]:
        point = Points.at(curve, stakes, levels[place : place + 1])
        threshold = float(point.threshold()[0])
        rates = (point.tpr(), point.fpr(), point.precision(), point.f1(), point.accuracy())
        return [
            Cell(curve.threshold_text(threshold), threshold),
            *(Cell(f"{count:,}", count) for count in curve.outcomes(threshold)),
            *(number_cell(float(rate[0])) for rate in rates),
            number_cell(float(point.mean_cost()[0]), amount),
        ]

    headers = ["Threshold", "TP", "FN", "FP", "TN", "TPR", "FPR", "Precision", "F1", "Accuracy"]
    return Sheet("All cut-offs", [*headers, "Mean cost"], LazyRows(len(levels), row))


def write_cut_offs(models: Sequence[Assessment]) -> str:
    """Every cut-off of every model as CSV, made a column at a time."""
    import pandas as pd

    frames = []
    for one in models:
        if curve := one.curve:
            at = Points.at(curve, one.stakes, curve.all_levels()[1:])
            counts = {"tp": at.tp, "fn": curve.p - at.tp, "fp": at.fp, "tn": curve.n - at.fp}
            rates = (at.tpr, at.fpr, at.precision, at.f1, at.accuracy, at.mean_cost)
            columns = {"model": inert(one.name), "threshold": at.threshold(), **counts}
            frames.append(pd.DataFrame(columns | {rate.__name__: rate() for rate in rates}))
    if not frames:
        raise InputError("No model has scores, so there are no cut-offs.")
    return pd.concat(frames).to_csv(index=False, lineterminator="\n").rstrip("\n")
