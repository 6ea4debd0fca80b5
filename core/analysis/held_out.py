"""A rule's thresholds chosen on the other folds, so that no row is scored on its own choice."""

import numpy as np

from core.analysis.points import Assessment
from core.curves.curve import Curve
from core.curves.rules import Rule, choose_threshold
from core.data import Integers, Mask, Score
from core.errors import Progress, no_progress

# With more folds than this in a repeat, as in leave-one-out, folds are held out in groups.
_MOST_GROUPS = 50


def held_out_decisions(one: Assessment, progress: Progress = no_progress) -> Integers | None:
    """None where there are no other folds to choose on, or some cannot meet the rule."""
    if not one.rule_reads_truth or one.predictions.folds is None or one.score is None:
        return None
    rule = Rule() if one.point.unmet else one.rule
    key = ("held out", one.positive, one.score.lower_is_positive, rule, one.stakes)
    flagged = one.model.memo.latest(key, lambda: _flag(one, rule, progress))
    return None if flagged is None else one.decisions_at(flagged)


def _flag(one: Assessment, rule: Rule, progress: Progress) -> Mask | None:
    folds, score, is_positive = one.predictions.folds, one.score, one.is_positive
    if folds is None or score is None:
        return None
    flagged = np.zeros(one.predictions.rows, dtype=bool)
    runs: dict[object, list[int]] = {}
    for fold, repeat in enumerate(folds.repeats.tolist()):
        runs.setdefault((folds.datasets and folds.datasets[fold], repeat), []).append(fold)
    cases = one.predictions.cases
    if all(len(run) == 1 for run in runs.values()) and cases is not None and not folds.datasets:
        runs = {None: list(range(len(folds.names)))}
    for run in runs.values():
        in_run = np.isin(folds.codes, run)
        for start in range(min(len(run), _MOST_GROUPS)):
            progress("Choosing on the other folds", run[start] / len(folds.names))
            held = np.concatenate([folds.rows[fold] for fold in run[start::_MOST_GROUPS]])
            others = in_run.copy()
            others[held] = False
            if cases is not None:
                others &= ~np.isin(cases, cases[held])
            if not others.any():
                return None
            rest = Score(np.compress(others, score.values), score.lower_is_positive)
            stakes = one.stakes if len(runs) == 1 else one.stakes.once()
            threshold = choose_threshold(
                Curve.of(rest, np.compress(others, is_positive)), rule, stakes
            )
            if threshold is None:
                return None
            flagged[held] = Score(score.values[held], score.lower_is_positive).reaches(threshold)
    return flagged
