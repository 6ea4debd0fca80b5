"""A resampler's before and after, on the training rows of the first split."""

from dataclasses import dataclass

import numpy as np
from sklearn.decomposition import PCA

from core.data import DataSet, Feature, Floats, Integers, Mask
from core.errors import InputError, Progress, no_progress
from core.experiment.checks import check_data
from core.experiment.fold import Fold
from core.experiment.names import REMEDIES
from core.experiment.prepare import Rows
from core.experiment.setup import Remedy, Setup
from core.experiment.splits import Split, each_split, features_of
from core.experiment.workers import Checkpoint, run_tasks
from core.text import counted

_MOST_ROWS = 10_000


@dataclass(frozen=True, eq=False)
class Scatter:
    """`before` and `added` are places on the two `axes`. A copy lies on its original."""

    remedy: Remedy
    classes: tuple[str, ...]
    axes: tuple[str, str]
    before: Floats
    truth: Integers
    removed: Mask
    added: Floats
    added_truth: Integers
    is_sample: bool

    def counts(self) -> tuple[Integers, Integers, Integers, Integers]:
        """Of each class: the rows before, added, removed and after."""
        before, added, removed = (
            np.bincount(truth, minlength=len(self.classes))
            for truth in (self.truth, self.added_truth, self.truth[self.removed])
        )
        return before, added, removed, before + added - removed

    @property
    def sentence(self) -> str:
        changes = (("adds", len(self.added)), ("removes", int(self.removed.sum())))
        done = " and ".join(f"{verb} {counted(count, 'row')}" for verb, count in changes if count)
        where = "a sample of " if self.is_sample else ""
        return (
            f"On {where}the first split's training rows, {REMEDIES[self.remedy].short} "
            f"{done or 'changes nothing'}. Test rows are never resampled."
        )


def scatter_of(
    dataset: DataSet, setup: Setup, remedy: Remedy, progress: Progress = no_progress
) -> Scatter:
    check_data(dataset, setup)
    split = next(each_split(dataset, setup.validation))
    train = split.train
    if is_sample := len(train) > _MOST_ROWS:
        random = np.random.default_rng(setup.validation.seed)
        train = np.sort(random.choice(train, _MOST_ROWS, replace=False))
    fold = Fold(dataset, setup, Split(dataset.rows, split.test[:1], drawn=train), 0)
    found = []

    def draw(checkpoint: Checkpoint) -> None:
        before, after = fold.rows[0], fold.resampled(remedy, checkpoint)
        if not before.has_features:
            raise InputError("No feature varies, so there is nothing to draw.")
        axes, places = _projected(features_of(dataset, setup), before, after)
        removed, added = ~_also_in(before, after), ~_also_in(after, before)
        old, new = places[: len(before)], places[len(before) :][added]
        found.append(
            Scatter(
                remedy,
                dataset.classes,
                axes,
                before=old,
                truth=before.truth,
                removed=removed,
                added=new,
                added_truth=after.truth[added],
                is_sample=is_sample,
            )
        )

    run_tasks([draw], 1, 1, lambda *_: progress("Resampling", None))
    return found[0]


def _also_in(rows: Rows, others: Rows) -> Mask:
    """A row that occurs three times here and twice there is matched twice."""
    order = np.argsort(rows.source, kind="stable")
    ranked = rows.source[order]
    earlier = np.arange(len(ranked)) - np.searchsorted(ranked, ranked)
    there = np.sort(others.source)
    copies = np.searchsorted(there, ranked, "right") - np.searchsorted(there, ranked)
    matched = np.empty(len(rows), dtype=bool)
    matched[order] = earlier < copies
    return matched


def _projected(
    features: list[Feature], before: Rows, after: Rows
) -> tuple[tuple[str, str], Floats]:
    """Two numeric features are their own axes. More are flattened onto principal components."""
    points = np.vstack([before.points, after.points])
    if len(features) == points.shape[1] == 2 and not before.sizes:
        return (f"{features[0].name}, scaled", f"{features[1].name}, scaled"), points
    size = min(2, *before.points.shape)
    places = PCA(size, random_state=0).fit(before.points).transform(points)
    axes = ("Principal component 1", "Principal component 2")
    return axes, np.pad(places, [(0, 0), (0, 2 - size)])
