"""A threshold that a rule chose is chosen again in each resample, since it varies too."""

import numpy as np

from core.analysis.points import Assessment
from core.curves.rules import RuleKind, Stakes, allows, merit
from core.curves.steps import Counts, Steps
from core.metrics.table import Tally
from core.metrics.totals import Totals


def chosen_points(one: Assessment, steps: Steps, stakes: Stakes) -> tuple[Counts, Counts]:
    """TP and FP in each resample. Where none meets the rule, nothing is positive."""
    rule = one.rule
    if rule.kind in (RuleKind.START, RuleKind.EER) or one.point.unmet:
        rate = steps.eer()
        return (1 - rate) * steps.p, rate * steps.n
    # The first point is the one where nothing is positive.
    tp, fp = (np.pad(counts, [(0, 0), (1, 0)]) for counts in (steps.tp, steps.fp))
    merits = merit(rule, stakes, tp, fp, steps.p, steps.n)
    allowed = allows(rule, stakes, tp, fp, steps.p, steps.n)
    chosen = np.where(allowed, merits, -np.inf).argmax(axis=1)
    resamples = np.arange(len(chosen))
    return tp[resamples, chosen], fp[resamples, chosen]


def with_outcomes_moved(tally: Tally, totals: Totals, tp: Counts, fp: Counts) -> Totals:
    """Each of the resamples' `totals`, with this many true and false positives in place of its own.

    Of many classes, the others share the change by their sizes.
    """
    positive, size = tally.positive, len(tally.costs)
    more_tp = tp - totals.hits[:, positive]
    more_fp = fp - (totals.predicted - totals.hits)[:, positive]
    others = np.delete(np.arange(size), positive)
    shares = (tally.confusion.actual[others] / tally.confusion.actual[others].sum())[:, None]
    cells = [[positive * (size + 1)], positive * size + others, others * size + positive]
    changes = [[more_tp], -shares * more_tp, shares * more_fp, -shares * more_fp]
    return totals.moved(
        np.concatenate([*cells, others * (size + 1)]), np.concatenate(changes), tally.costs
    )
