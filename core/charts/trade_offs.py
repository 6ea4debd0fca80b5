"""Views in which each model is a curve of one rate against another: ROC, PR, DET, gain and lift."""

from dataclasses import dataclass

import numpy as np

from core.analysis.areas import of_positive
from core.analysis.contenders import Contender
from core.analysis.cost_ranking import hulls, prevalence_of
from core.analysis.uncertainty import FPR_GRID, band, fold_curves
from core.charts.chart import (
    UNIT,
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
)
from core.charts.scene import Scene, point_of
from core.curves.hull import outer_hull
from core.curves.rules import RuleKind
from core.curves.traces import Points, Quantity, Trace, deviate
from core.errors import InputError
from core.text import fixed, percent, quoted, shortened

_DET_TICKS = (1e-6, 1e-5, 1e-4, 1e-3, 0.01, 0.05, 0.1, 0.2, 0.4, 0.6, 0.8, 0.95, 0.99)
_LEGEND_NAMES = {"auc": "AUC", "average_precision": "AP", "eer": "EER"}


@dataclass(frozen=True)
class Plane:
    """Two quantities of an operating point, and the area that sums up a curve of them."""

    x: Quantity
    y: Quantity
    summary: str = ""
    stepped: bool = False

    def traces(self, scene: Scene) -> dict[str, Trace]:
        if not any(one.rates for one in scene.field.contenders):
            raise InputError("This view needs cases of the positive class and of another.")
        return {one.name: scene.trace(one, curve, self.x, self.y) for one, curve in scene.curves}

    def lines(self, scene: Scene, traces: dict[str, Trace]) -> list[Layer]:
        lines: list[Layer] = []
        for one, _ in scene.curves:
            own = traces[one.name]
            x, y = own.x, own.y
            if self.stepped:
                # Each precision holds back to the recall before it, as in average precision.
                x, y = np.repeat(np.append(x, 0), 2)[1:-1], np.repeat(y, 2)
            lines.append(Line(x, y, scene.style(one), self._legend(one), scene.weight(one)))
        return lines

    def _legend(self, one: Contender) -> str:
        model = one.assessment
        if not self.summary or model is None or model.predictions.leave_one_out:
            return shortened(one.name)
        value = fixed(of_positive(self.summary, model).number)
        return f"{shortened(one.name)}, {_LEGEND_NAMES[self.summary]} {value}"

    def points(self, scene: Scene) -> list[Layer]:
        """Every contender's operating point, the one in focus on top."""
        layers: list[Layer] = []
        placed = [one for one in scene.field.contenders if one.rates]
        for one in sorted(placed, key=lambda one: one is scene.focus):
            point = point_of(one)
            x, y = float(self.x(point)[0]), float(self.y(point)[0])
            size = 15 if one is scene.focus else 9
            layers.append(Marks([x], [y], scene.style(one), size=size, tips=[one.name]))
            if one.curve is None:
                layers.append(Note(x, y, shortened(one.name), (1, 1), scene.style(one)))
        return layers


ROC = Plane(Points.fpr, Points.tpr, "auc")
PRECISION_RECALL = Plane(Points.tpr, Points.precision, "average_precision", stepped=True)
DET = Plane(Points.fpr_deviate, Points.fnr_deviate, "eer")
GAIN = Plane(Points.flagged, Points.tpr)
LIFT = Plane(Points.flagged, Points.lift)


def _positives(scene: Scene) -> str:
    return quoted(scene.focus.positive_label, 24)


def roc_chart(scene: Scene) -> Chart:
    traces = ROC.traces(scene)
    layers: list[Layer] = [*_uncertainty(scene), *ROC.lines(scene, traces)]
    layers.append(guide([0, 1], [0, 1], "Chance"))
    if fpr_range := scene.field.project.fpr_range:
        layers.insert(0, Area(fpr_range, [0, 0], [1, 1], None, "Partial AUC range", 0.12))
    if scene.extras.hull:
        fpr, tpr = outer_hull(hulls(scene.field.contenders))
        layers.append(Line(fpr, tpr, None, "Convex hull", dashed=False))
    if scene.curves:
        layers.append(Line([0, 1], [1, 0], weight=Weight.FAINT, dashed=True))
    for one, curve in scene.curves:
        if scene.weight(one) is Weight.THIN:
            continue
        label = f"EER {fixed(curve.eer)}"
        at, tips = ([curve.eer], [1 - curve.eer]), [f"{one.name}: {label}"]
        layers.append(Marks(*at, scene.style(one), hollow=True, tips=tips))
        if one is scene.focus:
            side = (-1, 1) if curve.eer > 0.14 else (1, -1)
            layers.append(Note(curve.eer, 1 - curve.eer, label, side, scene.style(one)))
    x = Axis("False positive rate (1 − specificity)", UNIT)
    y = Axis("True positive rate (sensitivity)", UNIT)
    return Chart(f"ROC curve for {_positives(scene)}", x, y, layers, handles=traces)


def _uncertainty(scene: Scene) -> list[Layer]:
    model, style = scene.focus.assessment, scene.style(scene.focus)
    layers: list[Layer] = []
    if model and scene.extras.band and (bounds := band(model)):
        layers.append(Area(FPR_GRID, *bounds, style, "95% band"))
    if model and scene.extras.folds and (folds := fold_curves(model)):
        each, mean = folds
        layers += [Line(FPR_GRID, tpr, style, weight=Weight.FAINT, dashed=False) for tpr in each]
        layers.append(Line(FPR_GRID, mean, None, "Mean of the folds", dashed=True))
    return layers


def roc_point(scene: Scene) -> list[Layer]:
    rule, focus = scene.field.project.rule, scene.focus
    layers: list[Layer] = []
    if rule.kind.caps_fpr:
        layers.append(guide([rule.value] * 2, UNIT))
        layers.append(Note(rule.value, 0.0, f"FPR {percent(rule.value)}"))
    elif rule.kind is RuleKind.TPR:
        layers.append(guide(UNIT, [rule.value] * 2))
    costed = (scene.extras.hull or rule.kind.minimises_cost) and len(focus.labels) == 2
    if costed and focus.rates and (ratio := focus.stakes.ratio):
        (fpr, tpr), share = focus.rates, prevalence_of(focus)
        slope = (1 - share) / (share * ratio)
        ends = np.clip([fpr - tpr / slope, fpr + (1 - tpr) / slope], 0, 1)
        heights = tpr + slope * (ends - fpr)
        layers.append(Line(ends, heights, None, weight=Weight.THIN, dashed=False))
        layers.append(Note(float(ends[1]), float(heights[1]), "Equal cost", (1, -1)))
    return layers + ROC.points(scene)


def precision_recall_chart(scene: Scene) -> Chart:
    traces = PRECISION_RECALL.traces(scene)
    layers = PRECISION_RECALL.lines(scene, traces)
    if scene.focus.rates:
        layers.append(guide([0, 1], [prevalence_of(scene.focus)] * 2, "Chance"))
    x, y = Axis("Recall (true positive rate)", UNIT), Axis("Precision", UNIT)
    title = f"Precision and recall for {_positives(scene)}"
    return Chart(title, x, y, layers, legend=(-1, -1), handles=traces)


def det_chart(scene: Scene) -> Chart:
    traces = DET.traces(scene)
    placed = [one.outcomes for one in scene.field.contenders if one.rates]
    negatives, positives = max(o.fp + o.tn for o in placed), max(o.tp + o.fn for o in placed)
    places = deviate(np.array(_DET_TICKS)).tolist()
    ticks = list(zip(places, map(percent, _DET_TICKS), strict=True))

    def axis(title: str, cases: float) -> Axis:
        return Axis(title, padded(*deviate(np.array([0.0, 1.0]), cases).tolist()), ticks)

    layers = [*DET.lines(scene, traces), guide([-9, 9], [-9, 9], "Equal error rates")]
    x, y = axis("False positive rate", negatives), axis("False negative rate", positives)
    return Chart(f"DET curve for {_positives(scene)}", x, y, layers, legend=(1, 1), handles=traces)


def gain_chart(scene: Scene) -> Chart:
    traces = GAIN.traces(scene)
    layers = [*GAIN.lines(scene, traces), guide([0, 1], [0, 1], "Chance")]
    x = Axis("Share of all cases called positive", UNIT)
    y = Axis("Share of the positives found", UNIT)
    return Chart(f"Gain for {_positives(scene)}", x, y, layers, handles=traces)


def lift_chart(scene: Scene) -> Chart:
    traces = LIFT.traces(scene)
    layers = [*LIFT.lines(scene, traces), guide([0, 1], [1, 1], "Chance")]
    most = max(1 / prevalence_of(one) for one in scene.field.contenders if one.rates)
    x = Axis("Share of all cases called positive", UNIT)
    y = Axis("Lift: precision over prevalence", padded(0, most))
    return Chart(f"Lift for {_positives(scene)}", x, y, layers, legend=(1, 1), handles=traces)
