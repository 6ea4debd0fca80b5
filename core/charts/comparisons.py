"""The pictures of a verdict: paired values, differences and the critical-difference diagram."""

import math
from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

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
    style_of,
)
from core.comparison.settings import BLOCK_NOUNS, TEST_NAMES, Test
from core.comparison.verdict import Level, Pair, Verdict
from core.data import Design, Floats
from core.errors import InputError
from core.project import Project
from core.text import amount, fixed, percent, shortened

_MOST_BLOCKS = 300
_MOST_PAIRS = 15
_MOST_SIDE_BY_SIDE = 10
# So many fit under a plot.
_LETTERS = 72
_NEEDS_BLOCKS = "This picture needs folds or data sets, and these models share one test set."


def paired_chart(project: Project, verdict: Verdict) -> Chart:
    """One line for each fold or data set, across the models from the best."""
    if verdict.values is None:
        raise InputError(_NEEDS_BLOCKS)
    stride = math.ceil(len(verdict.values) / _MOST_BLOCKS)
    values, blocks = verdict.values[::stride, verdict.order], verdict.block_names[::stride]
    names = [verdict.models[model] for model in verdict.order]
    places, noun = np.arange(len(names)), BLOCK_NOUNS[verdict.design]
    upright = len(names) <= _MOST_SIDE_BY_SIDE and max(map(len, names)) * len(names) <= _LETTERS

    def at(place: ArrayLike, value: ArrayLike) -> tuple[ArrayLike, ArrayLike]:
        return (place, value) if upright else (value, np.negative(place))

    each_place = np.tile(np.append(places, np.nan), len(values))
    each_value = np.column_stack([values, np.full(len(values), np.nan)]).ravel()
    each = f"One {noun}" if stride == 1 else f"One {noun} in {stride}"
    layers: list[Layer] = [Line(*at(each_place, each_value), None, each, Weight.FAINT, False)]
    for place, (name, own) in enumerate(zip(names, values.T.tolist(), strict=True)):
        tips = [f"{name}, {block}: {amount(v)}" for block, v in zip(blocks, own, strict=True)]
        style = style_of(project, name)
        layers.append(Marks(*at([place] * len(own), own), style, size=7, tips=tips))
    layers.append(Line(*at(places, verdict.means[verdict.order]), None, "Mean", Weight.BOLD, False))
    x_axis, y_axis = _paired_axes(verdict, names, values, upright)
    title = f"Each {noun}, paired"
    return Chart(title, x_axis, y_axis, layers, legend=(1, 1), x_on_top=not upright, zooms=upright)


def _paired_axes(
    verdict: Verdict, names: list[str], values: Floats, upright: bool
) -> tuple[Axis, Axis]:
    """Names that have no room side by side go down the side. The legend has room on the right."""
    metric, (low, high) = verdict.metric or "Value", padded(values.min(), values.max(), 0.06)
    better = f"{'higher' if verdict.higher_is_better else 'lower'} is better"
    if upright:
        span = (-0.4, len(names) - 1 + 0.2 * max(len(names), 3))
        ticks = [(float(place), name) for place, name in enumerate(names)]
        return Axis(f"From the best; {better}", span, ticks, grid=False), Axis(metric, (low, high))
    ticks = [(float(-place), shortened(name)) for place, name in enumerate(names)]
    down = Axis("", (0.4 - len(names), 0.6), ticks, grid=False)
    return Axis(f"{metric} ({better})", (low, high + 0.3 * (high - low))), down


def _shown_pairs(verdict: Verdict) -> list[Pair]:
    """All of a few pairs; of many, the leader's."""
    if len(verdict.pairs) <= _MOST_PAIRS or verdict.settings.control:
        return verdict.pairs[: 2 * _MOST_PAIRS]
    leader, *others = verdict.order
    pairs = [verdict.pair(leader, other) for other in others[:_MOST_PAIRS]]
    return [pair for pair in pairs if pair]


def differences_chart(project: Project, verdict: Verdict) -> Chart:
    """Each pair's difference with its interval; a filled mark where it is proven."""
    pairs, reach = _shown_pairs(verdict), verdict.negligible or 0.0
    layers: list[Layer] = [guide([0, 0], [1, -len(pairs)])]
    for row, pair in enumerate(pairs):
        (estimate, interval), leader = pair.size, pair.favoured()
        style = style_of(project, leader) if leader else None
        if interval:
            layers.append(Line(interval, [-row, -row], style, dashed=False))
        tip, unproven = f"{pair.a} − {pair.b}: {amount(estimate)}", pair.level is not Level.BETTER
        layers.append(Marks([estimate], [-row], style, size=11, hollow=unproven, tips=[tip]))
        reach = max(reach, abs(estimate), *map(abs, interval or ()))
    ticks = [
        (float(-row), f"{shortened(pair.a, 22)} − {shortened(pair.b, 22)}")
        for row, pair in enumerate(pairs)
    ]
    x_title = f"Difference in {verdict.metric or 'value'}, {percent(1 - verdict.alpha)} interval"
    x_axis = Axis(f"{x_title}; filled where proven", padded(-reach, reach, 0.05))
    y_axis = Axis("", (0.3 - len(pairs), 0.7), ticks, grid=False, line=False)
    return Chart("Differences between models", x_axis, y_axis, layers, zooms=False)


def ranks_chart(project: Project, verdict: Verdict) -> Chart:
    """Demšar's diagram: models hang from their mean ranks, and bars join those not told apart."""
    if verdict.mean_ranks is None:
        raise InputError(_NEEDS_BLOCKS)
    order, count = verdict.by_rank, len(verdict.models)
    ranks = verdict.mean_ranks[order].tolist()
    span = padded(1, count, 0.04)
    bars = [] if verdict.settings.control else verdict.bars
    bar_rows = _rows_of_bars([(ranks[start], ranks[end]) for start, end in bars], span)
    top = -0.45 * (max(bar_rows, default=0) + 1) - 0.7
    layers: list[Layer] = []
    sides: tuple[list[tuple[float, str]], ...] = ([], [])
    for place, (model, rank) in enumerate(zip(order, ranks, strict=True)):
        side = int(place >= count / 2)
        y, name = top - min(place, count - 1 - place), verdict.models[model]
        style = style_of(project, name)
        layers.append(Line([rank, rank, span[side]], [0, y, y], style, "", Weight.THIN, False))
        sides[side].append((y, f"{shortened(name, 28)} ({fixed(rank, 2)})"))
    for (start, end), row in zip(bars, bar_rows, strict=True):
        ends, y = [ranks[start] - 0.012 * count, ranks[end] + 0.012 * count], -0.45 * (row + 1)
        layers.append(Line(ends, [y, y], None, weight=Weight.BOLD, dashed=False))
        layers.append(Marks(ranks[start : end + 1], [y] * (end + 1 - start), size=6))
    bottom = top - math.ceil(count / 2)
    layers += _ranks_key(verdict, bottom)
    ticks = [(float(rank), str(rank)) for rank in range(1, count + 1, math.ceil(count / 15))]
    left, right = (
        Axis("", (min(bottom - 1.3, -6), 0), names, grid=False, line=False) for names in sides
    )
    x_axis = Axis("Mean rank (1 is best)", span, ticks, grid=False)
    title = "Critical-difference diagram"
    return Chart(title, x_axis, left, layers, right=right, x_on_top=True, zooms=False)


def _rows_of_bars(bars: list[tuple[float, float]], span: tuple[float, float]) -> list[int]:
    """Each bar takes the first row that has room for it."""
    gap = 0.04 * (span[1] - span[0])
    taken_to: list[float] = []
    rows = []
    for start, end in bars:
        row = next((row for row, last in enumerate(taken_to) if last + gap < start), len(taken_to))
        taken_to[row : row + 1] = [end]
        rows.append(row)
    return rows


def _ranks_key(verdict: Verdict, y: float) -> list[Layer]:
    if verdict.deciding is Test.NEMENYI and verdict.friedman:
        width = verdict.friedman.critical_difference
        label = Note(1, y, f"Critical difference {fixed(width, 2)} (Nemenyi)", (1, -1))
        return [Line([1, 1 + width], [y, y], dashed=False), label]
    test = TEST_NAMES[verdict.deciding] + (", Holm" if len(verdict.pairs) > 1 else "")
    text = f"A bar joins models not shown to differ ({test}, α = {amount(verdict.alpha)})"
    if verdict.settings.control:
        text = "No bars: only the pairs with the control are tested"
    return [Note((1 + len(verdict.models)) / 2, y - 0.3, text, (0, 0))]


PICTURES: dict[str, Callable[[Project, Verdict], Chart]] = {
    "Paired": paired_chart,
    "Differences": differences_chart,
    "Ranks": ranks_chart,
}


def usual_picture(verdict: Verdict) -> str:
    if verdict.values is None:
        return "Differences"
    return "Ranks" if verdict.design is Design.DATASETS and len(verdict.models) > 2 else "Paired"
