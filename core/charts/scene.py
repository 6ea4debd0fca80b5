"""What every view of the operating point starts from."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from core.analysis.contenders import Contender, Field
from core.charts.chart import Weight, style_of
from core.curves.curve import Curve
from core.curves.traces import PIXELS, Points, Quantity, Trace, Window, trace
from core.errors import InputError
from core.text import percent, quoted, shortened

# Past this many curves, those that are not in focus are drawn thin, and less finely.
_FEW_CURVES = 8


@dataclass(frozen=True)
class Extras:
    """What the ROC view shows beside the curves."""

    band: bool = False
    folds: bool = False
    hull: bool = False


@dataclass(frozen=True, eq=False)
class Scene:
    """`window` is the part that is zoomed in on, which curves are traced more finely for."""

    field: Field
    extras: Extras = Extras()
    window: Window | None = None

    @cached_property
    def focus(self) -> Contender:
        if self.field.focus is None:
            raise InputError("Every model is hidden. Tick one above.")
        return self.field.focus

    @property
    def focus_curve(self) -> Curve:
        if self.focus.curve is None:
            raise InputError(f"This view needs scores, and {quoted(self.focus.name)} has none.")
        return self.focus.curve

    @cached_property
    def curves(self) -> list[tuple[Contender, Curve]]:
        return [(one, one.curve) for one in self.field.contenders if one.curve]

    def style(self, one: Contender) -> int:
        return style_of(self.field.project, one.name)

    def weight(self, one: Contender) -> Weight:
        if one is self.focus:
            return Weight.BOLD
        return Weight.NORMAL if len(self.curves) <= _FEW_CURVES else Weight.THIN

    def trace(self, one: Contender, curve: Curve, x: Quantity, y: Quantity) -> Trace:
        pixels = PIXELS // 8 if self.weight(one) is Weight.THIN else PIXELS
        return trace(curve, one.stakes, x, y, self.window, pixels)

    @property
    def curves_key(self) -> tuple[object, ...]:
        """Equal for two scenes whose curves have the same areas."""
        project = self.field.project
        return project.predictions, project.positives, project.prevalence, project.fpr_range

    @property
    def backdrop_key(self) -> tuple[object, ...]:
        """Equal for two scenes that differ only in where their thresholds are."""
        project = self.field.project
        others = (project.matrices, project.hidden, project.costs)
        return *self.curves_key, *others, self.focus.name, self.extras, self.window


def point_of(one: Contender) -> Points:
    """Where a contender stands now, whether or not it has scores."""
    tp, fn, fp, tn = map(int, one.outcomes)
    # Only the sizes of the classes are read from the curve, so one with no scores will do.
    curve = one.curve or Curve(np.broadcast_to(0.0, tp + fn), np.broadcast_to(0.0, fp + tn))
    level = np.nan if one.threshold is None else curve.sign * one.threshold
    return Points(curve, one.stakes, np.array([level]), np.array([tp]), np.array([fp]))


def readout(one: Contender, threshold: float) -> str:
    """What a threshold would do, for the point under the mouse."""
    if one.curve is None:
        return one.name
    fpr, tpr = one.curve.rates(threshold)
    return (
        f"{shortened(one.name)}, threshold {one.curve.threshold_text(threshold)}\n"
        f"TPR {percent(tpr)}, FPR {percent(fpr)}"
    )
