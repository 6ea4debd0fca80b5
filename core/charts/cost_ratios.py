"""Cost curves: what each contender costs at every ratio of a miss to a false alarm."""

import math

import numpy as np

from core.analysis.cost_ranking import cost_reigns, hulls, prevalence_of
from core.charts.by_threshold import require_two_classes
from core.charts.chart import (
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
from core.charts.scene import Scene
from core.curves.hull import Hull
from core.curves.traces import Trace
from core.data import Floats
from core.errors import InputError
from core.text import amount, shortened

_MOST_BREAK_EVENS = 8
_ONE_CLASS_FOR_ALL = Hull(np.array([0.0, 1.0]), np.array([0.0, 1.0]), np.full(2, math.nan))


def _log_ratios(scene: Scene) -> Floats:
    """Two decades either side of where the classes weigh the same, and as far as the set ratio."""
    share = prevalence_of(scene.focus)
    centre = math.log10((1 - share) / share)
    own = math.log10(scene.focus.stakes.ratio or 1.0)
    return np.linspace(min(centre - 2, own - 0.3), max(centre + 2, own + 0.3), 401)


def cost_ratio_chart(scene: Scene) -> Chart:
    require_two_classes(scene)
    if scene.focus.rates is None:
        raise InputError("This view needs cases of both classes.")
    x, share = _log_ratios(scene), prevalence_of(scene.focus)
    trivial = _ONE_CLASS_FOR_ALL.costs(10**x, share).min(axis=1)
    layers: list[Layer] = []
    handles, highest = {}, 0.05
    found = hulls(scene.field.peers)
    for one in (one for one in scene.field.peers if one.name in found):
        costs = found[one.name].costs(10**x, share)
        least = costs.min(axis=1)
        highest = max(highest, float(least.max()))
        layers.append(Line(x, least, scene.style(one), shortened(one.name), scene.weight(one)))
        if one.curve:
            handles[one.name] = Trace(x, least, found[one.name].thresholds[costs.argmin(axis=1)])
    top = max(min(highest * 1.7, 0.55), highest * 1.1)
    layers.append(guide(x, trivial, "One class for every case"))
    layers += _break_evens(scene, top)
    decades = range(math.floor(x[0]), math.ceil(x[-1]) + 1)
    ratios = [step * 10.0**decade for decade in decades for step in (1, 2, 5)]
    ticks = [(math.log10(ratio), amount(ratio)) for ratio in ratios]
    x_axis = Axis("Cost of a miss over that of a false alarm (FN/FP)", (x[0], x[-1]), ticks)
    y_axis = Axis("Cost, as a share of the worst possible", padded(0, top))
    return Chart("Cost curves", x_axis, y_axis, layers, legend=(1, 1), handles=handles)


def _break_evens(scene: Scene, height: float) -> list[Layer]:
    """Where the lead passes from one contender to another."""
    named = [reign for reign in cost_reigns(scene.field) if reign.names]
    layers: list[Layer] = []
    for place, reign in enumerate(named[1 : 1 + _MOST_BREAK_EVENS]):
        at = math.log10(reign.low)
        layers.append(Line([at, at], [0, 1], weight=Weight.FAINT, dashed=False))
        layers.append(Note(at, height * (0.04 + 0.07 * place), amount(reign.low, 3), (1, 0)))
    return layers


def cost_ratio_point(scene: Scene) -> list[Layer]:
    """What the threshold that is set now would cost at each ratio, marked at the ratio now set."""
    focus, style = scene.focus, scene.style(scene.focus)
    if focus.rates is None:
        return []
    x, share, point = _log_ratios(scene), prevalence_of(focus), Hull.of_point(*focus.rates)
    layers: list[Layer] = []
    if focus.curve:
        layers.append(Line(x, point.costs(10**x, share)[:, 0], style, weight=Weight.THIN))
    if ratio := focus.stakes.ratio:
        at, cost = math.log10(ratio), float(point.costs(np.array([ratio]), share)[0, 0])
        layers.append(Marks([at], [cost], style, size=15))
        layers.append(Note(at, cost, f"Your ratio, {amount(ratio, 3)}", (1, 1), style))
    return layers
