"""Views with the threshold along the x axis: scores, metrics, cost and calibration."""

import math

import numpy as np

from core.analysis.areas import of_positive
from core.analysis.contenders import Contender
from core.charts.chart import (
    RIGHT,
    UNIT,
    WRONG,
    Area,
    Axis,
    Chart,
    Layer,
    Line,
    Marks,
    Note,
    Weight,
    guide,
    padded,
    segments,
)
from core.charts.scene import Scene, point_of
from core.curves.calibration import calibration_bins
from core.curves.curve import Curve
from core.curves.traces import Points, Quantity, Trace, histograms
from core.data import Floats
from core.errors import InputError
from core.text import counted, fixed, percent, quoted, shortened

_METRICS: dict[str, Quantity] = {
    "TPR (recall)": Points.tpr,
    "Specificity": Points.specificity,
    "Precision": Points.precision,
    "F1": Points.f1,
    "Accuracy": Points.accuracy,
}
_FAR = 1e300


def _score_axis(scene: Scene, title: str = "Threshold") -> Axis:
    curve = scene.focus_curve
    low, high = (0.0, 1.0) if curve.is_probability else curve.score_range
    direction = "lower" if curve.sign < 0 else "higher"
    return Axis(f"{title} ({direction} means positive)", padded(low, high))


def _handle(scene: Scene) -> dict[str, Trace]:
    one = scene.focus
    own = scene.trace(one, scene.focus_curve, Points.threshold, Points.tpr)
    return {one.name: own}


def _steps(scene: Scene, one: Contender, curve: Curve, quantity: Quantity) -> tuple[Floats, Floats]:
    """A value holds from its own score back to the one before, and beyond both ends."""
    own = scene.trace(one, curve, Points.threshold, quantity)
    nothing_positive = quantity(Points.at(curve, one.stakes, np.array([math.inf])))
    x = np.concatenate([[-curve.sign * _FAR], own.x, [curve.sign * _FAR]])
    return np.repeat(x, 2)[1:-1], np.repeat(np.append(own.y, nothing_positive), 2)


def _threshold_line(scene: Scene, x: float | None = None) -> list[Layer]:
    x = scene.focus.threshold if x is None else x
    if x is None or math.isinf(x):
        return []
    return [Line([x, x], [-_FAR, _FAR], None, dashed=False)]


def scores_chart(scene: Scene) -> Chart:
    edges, positives, negatives = histograms(scene.focus_curve)
    x, tallest = np.repeat(edges, 2), float(max(positives.max(), negatives.max())) * 1.25
    outlines = [
        Line(x, np.pad(np.repeat(heights, 2), 1), None, weight=Weight.THIN, dashed=False)
        for heights in (positives, -negatives)
    ]
    label = quoted(scene.focus.positive_label, 20)
    y = Axis(f"the rest  ←  share of class  →  {label}", (-tallest, tallest), show=_size_of_share)
    title = f"Scores of {shortened(scene.focus.name)} by true class"
    x_axis = _score_axis(scene, "Score")
    return Chart(title, x_axis, y, outlines, handles=_handle(scene), pick_by_x=True)


def _size_of_share(share: float) -> str:
    return percent(abs(share))


def scores_point(scene: Scene) -> list[Layer]:
    """The four outcomes: each class's distribution, shaded on either side of the threshold."""
    curve, threshold = scene.focus_curve, scene.focus.threshold
    if threshold is None:
        return []
    edges, positives, negatives = histograms(curve)
    cut = float(np.clip(threshold, edges[0], edges[-1]))
    x, height = np.repeat(edges, 2)[1:-1], float(max(positives.max(), negatives.max())) * 1.15
    forward = int(curve.sign)
    tp, fn, fp, tn = scene.focus.outcomes
    layers: list[Layer] = []
    for name, count, shares, up, side, style in (
        ("true positive", tp, positives, 1, forward, RIGHT),
        ("false negative", fn, positives, 1, -forward, WRONG),
        ("false positive", fp, negatives, -1, forward, WRONG),
        ("true negative", tn, negatives, -1, -forward, RIGHT),
    ):
        own = np.maximum(x, cut) if side > 0 else np.minimum(x, cut)
        layers.append(Area(own, np.zeros(len(x)), up * np.repeat(shares, 2), style, opacity=0.55))
        corner = float(edges[-1 if side > 0 else 0])
        layers.append(Note(corner, up * height, counted(int(count), name), (-side, 0), style))
    return _threshold_line(scene) + layers


def metrics_chart(scene: Scene) -> Chart:
    layers = [
        Line(*_steps(scene, scene.focus, scene.focus_curve, quantity), style, name)
        for style, (name, quantity) in enumerate(_METRICS.items())
    ]
    title = f"Metrics of {shortened(scene.focus.name)} against the threshold"
    x, y = _score_axis(scene), Axis("Value", UNIT)
    return Chart(title, x, y, layers, legend=(0, -1), handles=_handle(scene), pick_by_x=True)


def metrics_point(scene: Scene) -> list[Layer]:
    point = point_of(scene.focus)
    marks = [
        Marks(point.threshold(), quantity(point), style, size=10)
        for style, quantity in enumerate(_METRICS.values())
    ]
    return [*_threshold_line(scene), *marks]


def require_two_classes(scene: Scene) -> None:
    if len(scene.focus.labels) != 2:
        raise InputError(
            'This view is for two classes. With more, the rule "Least cost" gives each case '
            "its cheapest class, and the Matrix tab shows what that costs."
        )


def _on_one_scale(scene: Scene) -> list[tuple[Contender, Curve]]:
    """The model in focus; and where its scores are probabilities, the others that give them."""
    own = scene.focus_curve
    return [
        (one, curve)
        for one, curve in scene.curves
        if curve is own or (own.is_probability and curve.is_probability and curve.sign == own.sign)
    ]


def cost_chart(scene: Scene) -> Chart:
    require_two_classes(scene)
    layers: list[Layer] = []
    lowest, highest = math.inf, -math.inf
    for one, curve in _on_one_scale(scene):
        x, y = _steps(scene, one, curve, Points.mean_cost)
        lowest, highest = min(lowest, y.min()), max(highest, y.max())
        layers.append(Line(x, y, scene.style(one), shortened(one.name), scene.weight(one)))
    x_axis, y_axis = _score_axis(scene), Axis("Mean cost a case", padded(min(lowest, 0), highest))
    title, handle = "Cost against the threshold", _handle(scene)
    return Chart(title, x_axis, y_axis, layers, legend=(1, 1), handles=handle, pick_by_x=True)


def cost_point(scene: Scene) -> list[Layer]:
    layers = _threshold_line(scene)
    for one, _ in _on_one_scale(scene):
        point, size = point_of(one), 15 if one is scene.focus else 9
        layers.append(Marks(point.threshold(), point.mean_cost(), scene.style(one), size=size))
    return layers


def _as_probability(curve: Curve, threshold: Floats) -> Floats:
    return threshold if curve.sign > 0 else 1 - threshold


def calibration_chart(scene: Scene) -> Chart:
    if not scene.focus_curve.is_probability:
        name = quoted(scene.focus.name)
        raise InputError(f"Calibration is for probabilities, and the scores of {name} are not.")
    layers: list[Layer] = []
    for one, curve in scene.curves:
        if curve.is_probability:
            layers += _reliability(scene, one, curve)
    layers.append(guide([0, 1], [0, 1], "Perfectly calibrated"))
    own = _handle(scene)[scene.focus.name]
    handle = Trace(_as_probability(scene.focus_curve, own.x), own.y, own.thresholds)
    label = quoted(scene.focus.positive_label, 24)
    x, y = Axis(f"Predicted probability of {label}", UNIT), Axis("Share observed", UNIT)
    return Chart("Calibration", x, y, layers, handles={scene.focus.name: handle}, pick_by_x=True)


def _reliability(scene: Scene, one: Contender, curve: Curve) -> list[Layer]:
    bins, style = calibration_bins(curve, one.rows_per_case), scene.style(one)
    x, y = [b.predicted for b in bins], [b.observed.number or 0.0 for b in bins]
    name = shortened(one.name)
    if one.assessment:
        brier, loss = (of_positive(key, one.assessment).number for key in ("brier", "log_loss"))
        name += f", Brier {fixed(brier)}, log loss {'infinite' if loss is None else fixed(loss)}"
    tips = [f"{one.name}: {percent(b.observed.number)} of {counted(b.rows, 'row')}" for b in bins]
    layers: list[Layer] = [
        Line(x, y, style, name, scene.weight(one)),
        Marks(x, y, style, tips=tips),
    ]
    if one is scene.focus:
        low, high = np.array([b.observed.interval for b in bins]).T
        layers.append(Line(*segments(x, low, x, high), style, weight=Weight.THIN, dashed=False))
    return layers


def calibration_point(scene: Scene) -> list[Layer]:
    at = _as_probability(scene.focus_curve, point_of(scene.focus).threshold())
    return _threshold_line(scene, float(at[0]))
