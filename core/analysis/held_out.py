"""A rule's thresholds chosen on the other folds, so that no row is scored on its own choice."""

from typing import NamedTuple

import numpy as np

from core.analysis.points import Assessment
from core.curves.curve import Curve
from core.curves.rules import Rule, choose_threshold
from core.data import Folds, Integers, Predictions, Score
from core.errors import Progress, no_progress
from core.metrics.confusion import Outcomes

# With more folds than this in a repeat, as in leave-one-out, folds are held out in groups.
_MOST_GROUPS = 50


class HeldOutPart(NamedTuple):
    """The folds held out together, the threshold that the others chose, and what it then does."""

    folds: list[int]
    threshold: float
    outcomes: Outcomes


def held_out_parts(one: Assessment, progress: Progress = no_progress) -> list[HeldOutPart] | None:
    """None where there are no other folds to choose on, or some cannot meet the rule."""
    folds, score = one.predictions.folds, one.score
    if not one.rule_reads_truth or folds is None or score is None:
        return None
    rule = Rule() if one.point.unmet else one.rule
    key = ("held out", folds, one.positive, score.lower_is_positive, rule, one.stakes)
    return one.model.memo.latest(key, lambda: _parts(one, folds, score, rule, progress))


def held_out_outcomes(one: Assessment, progress: Progress = no_progress) -> Outcomes | None:
    parts = held_out_parts(one, progress)
    if parts is None:
        return None
    return Outcomes(*np.sum([part.outcomes for part in parts], axis=0).tolist())


def held_out_decisions(one: Assessment, progress: Progress = no_progress) -> Integers | None:
    parts, folds, score = held_out_parts(one, progress), one.predictions.folds, one.score
    if parts is None or folds is None or score is None:
        return None
    thresholds = np.empty(len(folds.names))
    for part in parts:
        thresholds[part.folds] = part.threshold
    own = thresholds[folds.codes]
    return one.decisions_at(score.values <= own if score.lower_is_positive else score.values >= own)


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


def _parts(
    one: Assessment, folds: Folds, score: Score, rule: Rule, progress: Progress
) -> list[HeldOutPart] | None:
    is_positive, cases = one.is_positive, one.predictions.cases
    runs = _runs(one.predictions, folds)
    stakes = one.stakes if len(runs) == 1 else one.stakes.once()

    def rows_of(chosen: list[int]) -> Integers:
        return np.concatenate([folds.rows[fold] for fold in chosen])

    def curve_of(rows: Integers) -> Curve:
        return Curve.of(Score(score.values[rows], score.lower_is_positive), is_positive[rows])

    parts, done = [], 0
    for run in runs:
        rows = rows_of(run)
        whole = one.curve if len(runs) == 1 and one.curve else curve_of(rows)
        for start in range(min(len(run), _MOST_GROUPS)):
            progress("Choosing on the other folds", done / len(folds.names))
            group = run[start::_MOST_GROUPS]
            held = unseen = curve_of(rows_of(group))
            if cases is not None:
                unseen = curve_of(rows[np.isin(cases[rows], cases[rows_of(group)], kind="table")])
            others = whole.without(unseen)
            threshold = choose_threshold(others, rule, stakes) if others.defined else None
            if threshold is None:
                return None
            parts.append(HeldOutPart(group, threshold, held.outcomes(threshold)))
            done += len(group)
    return parts
