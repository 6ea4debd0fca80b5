"""An experiment's pictures: the result, the two sweeps, the splits and a resampler's scatter."""

from collections.abc import Sequence
from itertools import compress, pairwise
from typing import TYPE_CHECKING

import numpy as np

from core.analysis.comparison import higher_is_better
from core.analysis.experiment import Effect, Finding, Findings, deciding_metric, metric_title
from core.charts.chart import (
    UNIT,
    Area,
    Axis,
    Chart,
    Layer,
    Line,
    Marks,
    Note,
    guide,
    padded,
    segments,
)
from core.data import Floats
from core.experiment.names import REMEDIES
from core.experiment.results import CostSweep
from core.experiment.setup import Learner
from core.experiment.split_map import Part, SplitMap
from core.text import amount, fixed, percent, shortened

if TYPE_CHECKING:
    from core.experiment.scatter import Scatter

# With more models than this, a chart shows one learner's at a time.
MOST_MODELS = 13
_MOST_MARKS = 1500
_MOST_CLASSES = 8
_FEW_MARKS = 150
_PARTS = {
    Part.TEST: ("Tests", 0, 1.0),
    Part.TRAIN: ("Trains", None, 0.22),
    Part.TRAIN_AGAIN: ("Trains twice or more", None, 0.6),
    Part.BOTH: ("Trains and tests", 1, 0.7),
}


def _shown(findings: Findings, learner: Learner | None) -> list[tuple[int, Finding]]:
    """Each model with its style, which is its place among all of them."""
    models = list(enumerate(findings.models))
    if len(models) <= MOST_MODELS:
        return models
    learner = findings.learner_shown(learner)
    return [(style, one) for style, one in models if one.trial.learner is learner]


def _metric_axis(key: str) -> str:
    direction = "higher" if higher_is_better(key) else "lower"
    return f"{metric_title(key)} ({direction} is better)"


def _span(values: Sequence[float] | Floats, share: float) -> tuple[float, float]:
    return padded(float(np.min(values)), float(np.max(values)), share) if len(values) else UNIT


def _model_axis(models: Sequence[tuple[int, Finding]]) -> Axis:
    ticks = [(-row, shortened(one.name, 44)) for row, (_, one) in enumerate(models)]
    return Axis("", (0.4 - len(models), 0.6), ticks, grid=False)


def result_chart(findings: Findings, learner: Learner | None = None) -> Chart:
    """A dot for each model. Its whisker is the interval of its change from the plain learner."""
    models, key = _shown(findings, learner), findings.metric
    layers: list[Layer] = []
    ends: list[float] = []
    labels = {}
    for row, (style, one) in enumerate(models):
        if (value := one.value(key)) is None:
            continue
        ends.append(value)
        tested = [other for other in findings.tested if findings.plain(other) is one]
        if tested:
            layers.append(guide([value, value], [-row, -row - len(tested) - 0.4]))
        if one.change and one.change.interval:
            whisker = [value + end - one.change.difference for end in one.change.interval]
            layers.append(Line(whisker, [-row, -row], style, dashed=False))
            ends += whisker
        layers.append(Marks([value], [-row], style, size=11))
        labels[row] = findings.shown(value)
        if one.change and one.change.effect is not Effect.UNCLEAR:
            labels[row] += f"  {one.change.effect}"
    left, right = _span(ends, 0.04)
    span = left, right + 0.22 * (right - left)
    if len(set(ends)) == 1:
        # A lone value gives the axis no scale.
        right = ends[0]
        span = padded(min(2 * right, 0), max(2 * right, 0)) if key == "mean_cost" else (0, 1.1)
    layers += [Note(right, -row, label, (1, 0)) for row, label in labels.items()]
    return Chart(
        "Each model against its plain learner" if findings.tested else "Each model's result",
        Axis(_metric_axis(key), span),
        _model_axis(models),
        layers,
        zooms=False,
    )


def bootstrap_chart(findings: Findings, learner: Learner | None = None) -> Chart | None:
    """Each model's .632 error, between the two errors that it blends."""
    models = [(s, one) for s, one in _shown(findings, learner) if one.error_632 is not None]
    if not models:
        return None
    rows = -np.arange(len(models))
    apparent, blended, out_of_bag = np.transpose(
        [(one.trial.resubstitution_error, one.error_632, one.out_of_bag_error) for _, one in models]
    ).astype(float)
    left, right = _span(np.append(apparent, out_of_bag), 0.06)
    layers: list[Layer] = [
        guide(*segments(apparent, rows, out_of_bag, rows)),
        Marks(apparent, rows, None, "Resubstitution (optimistic)", hollow=True),
        Marks(out_of_bag, rows, None, "Out of bag"),
        *(Marks([blended[row]], [-row], style, size=12) for row, (style, _) in enumerate(models)),
    ]
    return Chart(
        "The .632 estimate of the error rate",
        Axis("Error rate", (left, right + 0.5 * (right - left))),
        _model_axis(models),
        layers,
        legend=(1, 1),
        zooms=False,
    )


def _joined(style: int, name: str, x: Floats, y: Floats, tips: Sequence[str]) -> list[Layer]:
    """Dots on a line, less those that could not be measured."""
    known = np.isfinite(x) & np.isfinite(y)
    if not known.any():
        return []
    own = [f"{name}\n{tip}" for tip in compress(tips, known)]
    line = Line(x[known], y[known], style, shortened(name))
    return [line, Marks(line.x, line.y, style, size=7, tips=own)]


def _heights(layers: Sequence[Layer]) -> tuple[float, float]:
    return _span(np.concatenate([layer.y for layer in layers if isinstance(layer, Line)]), 0.12)


def learning_chart(findings: Findings, learner: Learner | None = None) -> Chart | None:
    shares, key = findings.experiment.train_shares, deciding_metric(findings.experiment)
    layers: list[Layer] = []
    for style, one in _shown(findings, learner):
        if one.trial.learning_curve:
            values = one.trial.learning_curve[key]
            pairs = zip(shares, values.tolist(), strict=True)
            tips = [f"{amount(value, 3)} with {percent(share)} to train" for share, value in pairs]
            layers += _joined(style, one.name, np.array(shares), values, tips)
    if not layers:
        return None
    return Chart(
        "Learning curve",
        Axis("Share of the rows that train", (0.02, 0.93), [(s, percent(s)) for s in shares]),
        Axis(metric_title(key), _heights(layers)),
        layers,
        legend=(1, -1 if higher_is_better(key) else 1),
    )


def sweep_chart(findings: Findings, learner: Learner | None = None) -> Chart | None:
    ratios = [f"{amount(ratio)}:1" for ratio in findings.experiment.cost_ratios]
    sweeps = [(s, one, w) for s, one in _shown(findings, learner) if (w := one.trial.cost_sweep)]
    layers: list[Layer] = []
    for style, one, sweep in sweeps:
        points = zip(ratios, sweep.recall.tolist(), sweep.accuracy.tolist(), strict=True)
        tips = [f"At {r}: recall {fixed(x)}, accuracy {fixed(y)}" for r, x, y in points]
        layers += _joined(style, one.name, sweep.recall, sweep.accuracy, tips)
    if not layers:
        return None
    low, high = _heights(layers)
    left = min(float(np.min(layer.x)) for layer in layers if isinstance(layer, Line))
    return Chart(
        "Accuracy against recall, as a miss grows dearer",
        Axis(
            f"Recall of {shortened(findings.rare_label)}",
            (max(min(left, 0.5) - 0.08, -0.05), 1.02),
            show=percent,
        ),
        Axis("Overall accuracy", (low, high), show=percent),
        [*layers, *_ratio_notes(sweeps[-1][2], ratios, high - low)],
        legend=(-1, -1),
    )


def _ratio_notes(sweep: CostSweep, ratios: list[str], height: float) -> list[Note]:
    """A point too near the last one that is labelled goes without."""
    notes: list[Note] = []
    for ratio, x, y in zip(ratios, sweep.recall.tolist(), sweep.accuracy.tolist(), strict=True):
        if not notes or abs(x - notes[-1].x) > 0.05 or abs(y - notes[-1].y) > 0.08 * height:
            notes.append(Note(x, y, ratio, (-1, -1)))
    return notes


def splits_chart(picture: SplitMap) -> Chart:
    count, width = picture.parts.shape
    # Each row of the data is a step: its two edges, at one height.
    edges = np.repeat(np.arange(width + 1), 2)[1:-1]
    layers: list[Layer] = []
    for part, (name, style, opacity) in _PARTS.items():
        for place, line in enumerate(np.flatnonzero((picture.parts == part).any(axis=1))):
            floor = np.full(len(edges), -line - 0.4)
            top = floor + 0.8 * np.repeat(picture.parts[line] == part, 2)
            layers.append(Area(edges, floor, top, style, "" if place else name, opacity))
    bounds = [0, *(np.flatnonzero(np.diff(picture.truth)) + 1).tolist(), width]
    ticks = []
    if len(bounds) <= _MOST_CLASSES + 1:
        layers += [guide([bound, bound], [1 - count - 0.6, 0.6]) for bound in bounds[1:-1]]
        ticks = [
            ((start + end) / 2, shortened(picture.classes[picture.truth[start]], 20))
            for start, end in pairwise(bounds)
            if end - start > width / 12 or len(bounds) == 3
        ]
    rows = "Rows" if width == picture.rows else f"{width} of the {picture.rows:,} rows"
    splits = "Split" if count == picture.splits else f"{count} of the {picture.splits:,} splits"
    numbers = [(-line, str(number)) for line, number in enumerate(picture.numbers)]
    return Chart(
        "Which rows train and which test",
        Axis(f"{rows}, by class", (0, width * 1.27), ticks, grid=False, line=False),
        Axis(splits, (0.4 - count, 0.6), numbers, grid=False, line=False),
        layers,
        legend=(1, 1),
        zooms=False,
    )


def scatter_chart(scatter: "Scatter") -> Chart:
    """Kept rows are dots in their class's colour, and new or dropped ones are outlines."""
    total = len(scatter.before) + len(scatter.added)
    # One share of every large kind of row, so that their densities stay true to each other.
    step = 1 + total // _MOST_MARKS
    layers: list[Layer] = []

    def draw(points: Floats, style: int | None, name: str, size: float, hollow: bool) -> None:
        if len(points):
            x, y = points[:: step if len(points) > _FEW_MARKS else 1].T
            layers.append(Marks(x, y, style, name, size, hollow))

    by_size = np.argsort(-np.bincount(scatter.truth), kind="stable").tolist()
    draw(scatter.before[scatter.removed], None, "Removed", 6, True)
    for style, label in enumerate(by_size):
        name = shortened(scatter.classes[label], 24)
        draw(scatter.added[scatter.added_truth == label], style, f"{name}, added", 6, True)
        draw(scatter.before[(scatter.truth == label) & ~scatter.removed], style, name, 5, False)
    (left, right), heights = (_span(values, 0.04) for values in scatter.before.T)
    return Chart(
        f"Training rows before and after {REMEDIES[scatter.remedy].short}",
        Axis(scatter.axes[0], (left, right + 0.25 * (right - left)), grid=False),
        Axis(scatter.axes[1], heights, grid=False),
        layers,
        legend=(1, 1),
    )


def experiment_charts(findings: Findings) -> list[Chart]:
    extra = (bootstrap_chart(findings), learning_chart(findings), sweep_chart(findings))
    return [result_chart(findings), *filter(None, extra)]
