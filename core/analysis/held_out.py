"""A rule's thresholds chosen on the other folds, so that no row is scored on its own choice."""

from collections.abc import Iterator

import numpy as np

from core.analysis.points import Assessment
from core.curves.curve import Curve
from core.curves.rules import Rule, choose_threshold
from core.data import Folds, Integers, Mask, Predictions, Score
from core.errors import Progress, no_progress
from core.metrics.confusion import Outcomes

# With more folds than this in a repeat, as in leave-one-out, folds are held out in groups.
_MOST_GROUPS = 50


def held_out_decisions(one: Assessment, progress: Progress = no_progress) -> Integers | None:
    """None where there are no other folds to choose on, or some cannot meet the rule."""
    found = _held_out(one, progress)
    return None if found is None else one.decisions_at(found[0])


def held_out_outcomes(one: Assessment, progress: Progress = no_progress) -> Outcomes | None:
    found = _held_out(one, progress)
    return None if found is None else found[1]


def _held_out(one: Assessment, progress: Progress) -> tuple[Mask, Outcomes] | None:
    folds, score = one.predictions.folds, one.score
    if not one.rule_reads_truth or folds is None or score is None:
        return None
    rule = Rule() if one.point.unmet else one.rule

    def compute() -> tuple[Mask, Outcomes] | None:
        flagged = _flag(one, folds, score, rule, progress)
        if flagged is None:
            return None
        positives = int(one.predictions.class_counts[one.positive])
        tp = int(np.count_nonzero(flagged & one.is_positive))
        fp = int(np.count_nonzero(flagged)) - tp
        return flagged, Outcomes(tp, positives - tp, fp, len(flagged) - positives - fp)

    key = ("held out", folds, one.positive, score.lower_is_positive, rule, one.stakes)
    return one.model.memo.latest(key, compute)


def _runs(predictions: Predictions, folds: Folds) -> list[list[int]]:
    """The sets of folds that choose for each other: those of one repeat on one data set."""
    runs: dict[object, list[int]] = {}
    for fold, repeat in enumerate(folds.repeats.tolist()):
        runs.setdefault((folds.datasets and folds.datasets[fold], repeat), []).append(fold)
    single_splits = len(runs) == len(folds.names) and not folds.datasets
    if single_splits and predictions.cases is not None:
        # The other splits choose, on the cases that are not in the one held out.
        return [list(range(len(folds.names)))]
    return list(runs.values())


def _splits(
    predictions: Predictions, folds: Folds, run: list[int]
) -> Iterator[tuple[Integers, Integers]]:
    """The rows that are held out, and the rows that choose for them."""
    rows = np.concatenate([folds.rows[fold] for fold in run])
    sizes = [len(folds.rows[fold]) for fold in run]
    groups = np.repeat(np.arange(len(run), dtype=np.int32) % _MOST_GROUPS, sizes)
    cases = predictions.cases
    for group in range(min(len(run), _MOST_GROUPS)):
        is_held = groups == group
        held, others = rows[is_held], rows[~is_held]
        if cases is not None:
            others = others[~np.isin(cases[others], cases[held], kind="table")]
        yield held, others


def _flag(
    one: Assessment, folds: Folds, score: Score, rule: Rule, progress: Progress
) -> Mask | None:
    is_positive = one.is_positive
    runs = _runs(one.predictions, folds)
    stakes = one.stakes if len(runs) == 1 else one.stakes.once()
    flagged, done = np.zeros(len(is_positive), dtype=bool), 0

    def scores_of(rows: Integers) -> Score:
        return Score(score.values[rows], score.lower_is_positive)

    for run in runs:
        for held, others in _splits(one.predictions, folds, run):
            progress("Choosing on the other folds", done / len(flagged))
            curve = Curve.of(scores_of(others), is_positive[others])
            threshold = choose_threshold(curve, rule, stakes) if curve.defined else None
            if threshold is None:
                return None
            flagged[held] = scores_of(held).reaches(threshold)
            done += len(held)
    return flagged
