"""The tables about curves and operating points."""

import math
from collections.abc import Callable, Mapping
from functools import partial
from typing import NamedTuple

from core.analysis.areas import SCORE_METRICS, Areas, auc_name, of_positive
from core.analysis.contenders import Contender, Field
from core.analysis.uncertainty import area_keys
from core.curves.steps import standardised
from core.metrics.names import METRICS
from core.metrics.table import Tally
from core.metrics.value import Value, undefined
from core.report.sheet import Cell, Sheet, amounts_alike, number_cell
from core.text import UNDEFINED, fixed, percent, quoted, span

WITH_INTERVALS = ", with 95% intervals"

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
    if one.unmet:
        return Cell("rule not met", tip=one.unmet)
    if one.threshold is None or one.curve is None:
        return Cell(UNDEFINED, tip="It is at its own decisions, not at a threshold.")
    if math.isinf(one.threshold):
        return Cell(one.threshold_text, tip="No case is positive.")
    text = f"≤ {one.threshold_text}" if one.curve.sign < 0 else one.threshold_text
    return Cell(text, one.threshold)


class _Column(NamedTuple):
    header: str
    cell: Callable[[Contender], Cell]


def models_sheet(field: Field, intervals: Intervals | None = None) -> Sheet:
    """One row a contender: its areas, then its operating point."""
    columns = [*_rank_columns(field), *_area_columns(field, intervals or {})]
    return _by_model(field, "Models{}" + WITH_INTERVALS, columns + _point_columns(field))


def areas_sheet(field: Field, intervals: Intervals) -> Sheet:
    title = "Each model's curves{}" + WITH_INTERVALS
    return _by_model(field, title, _area_columns(field, intervals))


def points_sheet(field: Field) -> Sheet:
    title = "Each model at its operating point{}"
    return _by_model(field, title, _rank_columns(field) + _point_columns(field))


def _by_model(field: Field, title: str, columns: list[_Column]) -> Sheet:
    """The title's braces are where the class is named, if it is one of many."""
    leader = field.ranking[0][0] if field.ranking and len(field.contenders) > 1 else None
    rows = [
        [Cell(one.name, strong=one is leader), *(column.cell(one) for column in columns)]
        for one in field.contenders
    ]
    label = _one_of_many(field)
    title = title.format(f": {label} against the rest" if label else "")
    return Sheet(title, ["Model", *(column.header for column in columns)], rows)


def _rank_columns(field: Field) -> list[_Column]:
    ranks = {one.name: place for place, (one, _) in enumerate(field.ranking, 1)}

    def rank(one: Contender) -> Cell:
        place = ranks.get(one.name)
        return Cell(str(place or UNDEFINED), place, "At the operating point.")

    return [_Column("Rank", rank)] if len(field.contenders) > 1 else []


def _one_of_many(field: Field) -> str:
    """The positive class in quotes, where there are more than two classes."""
    for one in field.contenders:
        if len(one.labels) > 2 or (one.assessment and one.assessment.class_count > 2):
            return quoted(one.positive_label, 20)
    return ""


def _area_columns(field: Field, intervals: Intervals) -> list[_Column]:
    project, no_scores = field.project, undefined("A typed matrix has no scores.")

    def area(key: str, one: Contender) -> Cell:
        if one.assessment is None:
            return number_cell(no_scores)
        known = intervals.get(one.name, {})
        return _with_interval(known.get(key) or of_positive(key, one.assessment))

    def mean_auc(weighted: bool, one: Contender) -> Cell:
        if one.assessment is None:
            return number_cell(no_scores)
        if not (areas := Areas(one.assessment)).is_macro:
            return number_cell(undefined("It has no score for each class."))
        return number_cell(areas.value("auc", weighted))

    names = {key: SCORE_METRICS[key].name for key in area_keys(project)}
    names["auc"] = auc = auc_name(project.predictions)
    if project.prevalence is not None:
        names["average_precision"] += f" at {percent(project.prevalence)}"
    if project.fpr_range:
        names["partial_auc"] += f" {percent(project.fpr_range[0])}–{percent(project.fpr_range[1])}"
    if label := _one_of_many(field):
        names["auc"] = auc.replace("AUC", f"AUC of {label}")
    columns = []
    if any(one.assessment and Areas(one.assessment).is_macro for one in field.contenders):
        for kind, weighted in (("Macro", False), ("Weighted", True)):
            header = f"{kind} {auc.replace('Pooled', 'pooled')}"
            columns.append(_Column(header, partial(mean_auc, weighted)))
    return columns + [_Column(name, partial(area, key)) for key, name in names.items()]


def _point_columns(field: Field) -> list[_Column]:
    def metric(key: str, one: Contender) -> Cell:
        return number_cell(one.two_class_tally[key])

    prevalence = field.project.prevalence
    at = "" if prevalence is None else f" at {percent(prevalence)}"
    names = {"recall": "TPR", "fpr": "FPR", "precision": f"Precision{at}"}
    columns = [_Column("Threshold", threshold_cell)]
    columns += [_Column(name, partial(metric, key)) for key, name in names.items()]
    if all(len(one.labels) == 2 for one in field.contenders):
        show = amounts_alike(one.tally["mean_cost"] for one in field.contenders)
        cost = _Column(f"Mean cost{at}", lambda one: number_cell(one.tally["mean_cost"], show))
        columns.append(cost)
    return columns


POINT_KEYS = ("recall", "fpr", "precision", "npv", "accuracy", "f1", "mean_cost")


def _narrow_span(ends: tuple[float, float]) -> str:
    """With as few places as tell the ends apart."""
    low, high = ends
    places = next((n for n in range(2, 6) if high - low >= 2 * 10**-n), 6)
    return f"{fixed(low, places)}{' to ' if low < 0 else '–'}{fixed(high, places)}"


def point_sheet(tally: Tally, held_out: Tally | None = None, costed: bool = True) -> Sheet:
    """The metrics of one operating point, apparent and (where there are folds) held out."""

    def row(key: str) -> list[Cell]:
        metric = METRICS[key]
        name = "TPR (recall)" if key == "recall" else tally.short_name_of(key)
        ends = tally[key].interval
        cells = [
            Cell(name, tip=metric.meaning),
            number_cell(tally[key], metric.show),
            Cell("" if ends is None else _narrow_span(ends), tip=span(ends)),
        ]
        return cells if held_out is None else [*cells, number_cell(held_out[key], metric.show)]

    headers = ["Value", "95% interval"]
    if held_out is not None:
        headers = ["Apparent", "95% interval", "Held out"]
    rows = [row(key) for key in POINT_KEYS if costed or key != "mean_cost"]
    return Sheet("Operating point", ["", *headers], rows)


def partial_auc_words(value: Value, fpr_range: tuple[float, float]) -> str:
    if value.number is None:
        return ""
    scaled = fixed(standardised(value.number, *fpr_range))
    return (
        f"Partial AUC {fixed(value.number, 4)}, "
        f"or {scaled} on the scale where 0.5 is chance and 1 is perfect."
    )
