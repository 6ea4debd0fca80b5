"""The views that share the one threshold."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from core.charts import by_threshold, cost_ratios, trade_offs
from core.charts.chart import Chart, Layer
from core.charts.scene import Scene


@dataclass(frozen=True)
class View:
    """`backdrop` does not depend on any threshold, so a drag redraws only `point`."""

    meaning: str
    backdrop: Callable[[Scene], Chart]
    point: Callable[[Scene], list[Layer]]

    def chart(self, scene: Scene, backdrop: Chart | None = None) -> Chart:
        return replace(backdrop or self.backdrop(scene), moving=self.point(scene))


VIEWS = {
    "ROC": View("True against false positive rate", trade_offs.roc_chart, trade_offs.roc_point),
    "PR": View(
        "Precision against recall",
        trade_offs.precision_recall_chart,
        trade_offs.PRECISION_RECALL.points,
    ),
    "DET": View("Misses against false alarms", trade_offs.det_chart, trade_offs.DET.points),
    "Scores": View(
        "Each class's scores, with the four outcomes",
        by_threshold.scores_chart,
        by_threshold.scores_point,
    ),
    "Metrics": View(
        "Metrics against the threshold", by_threshold.metrics_chart, by_threshold.metrics_point
    ),
    "Cost": View("Cost against the threshold", by_threshold.cost_chart, by_threshold.cost_point),
    "Cost ratio": View(
        "Which model is cheapest at which ratio of costs",
        cost_ratios.cost_ratio_chart,
        cost_ratios.cost_ratio_point,
    ),
    "Gain": View(
        "Positives found against cases flagged", trade_offs.gain_chart, trade_offs.GAIN.points
    ),
    "Lift": View(
        "How many times better than chance", trade_offs.lift_chart, trade_offs.LIFT.points
    ),
    "Calibration": View(
        "Whether probabilities come true",
        by_threshold.calibration_chart,
        by_threshold.calibration_point,
    ),
}
