"""Who wins at the operating point, and whether the lead is more than chance."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from core.analysis.comparison import overlap_factor
from core.analysis.contenders import Field, by_cost
from core.analysis.points import Assessment
from core.analysis.rechoosing import chosen_points
from core.analysis.sentences import cost_advice
from core.curves.bootstrap import RESAMPLES
from core.curves.paired_draws import PairedDraws, error_tiers, score_tiers
from core.curves.rules import Rule, RuleKind, merit
from core.data import Floats, Integers
from core.errors import Progress, no_progress
from core.metrics.value import Z95
from core.text import amount, listed

_CRITERIA = {
    RuleKind.FPR: "TPR",
    RuleKind.SAFE_FPR: "TPR",
    RuleKind.PRECISION: "TPR",
    RuleKind.TPR: "FPR",
    RuleKind.YOUDEN: "Youden index",
    RuleKind.F1: "F1",
    RuleKind.EER: "EER",
}


@dataclass(frozen=True)
class Lead:
    """`interval` is that of the lead over the runner-up; `proven` speaks of all the others."""

    criterion: str
    ranking: tuple[str, ...]
    tied: tuple[str, ...]
    difference: float
    interval: tuple[float, float] | None
    proven: bool
    # Why a lead whose interval is above 0 is still not proven.
    doubt: str = "not clearly ahead of all the others"
    advice: str = ""

    @property
    def sentence(self) -> str:
        return f"{self._finding} {self.advice}".strip()

    @property
    def _finding(self) -> str:
        leader, rival = self.ranking[:2]
        if len(self.tied) > 1:
            return f"{listed(self.tied)} are level on {self.criterion}."
        size = f"by {amount(self.difference, 2)} in {self.criterion}"
        if self.interval is None:
            return f"{leader} leads {rival} {size}; the lead cannot be tested on these rows."
        low, high = (amount(end, 2) for end in self.interval)
        ahead = f"ahead of {rival} {size} (95% interval {low} to {high})"
        if self.proven:
            return f"{leader} wins: {ahead}."
        if self.interval[0] > 0:
            return f"{leader} leads, not proven: {ahead}, but {self.doubt}."
        return f"{leader} leads, not proven: {ahead}."


def lead(field: Field, progress: Progress = no_progress) -> Lead | None:
    if len(field.ranking) < 2:
        return None
    (leader, best), (runner_up, second), *_ = field.ranking
    names = tuple(one.name for one, _ in field.ranking)
    tied = tuple(one.name for one, value in field.ranking if abs(value - best) <= 1e-12 * abs(best))
    gap = best - second
    untested = Lead(_criterion(field), names, tied, gap, None, False, advice=_advice(field))
    if leader.assessment is None or runner_up.assessment is None or len(tied) > 1:
        return untested

    rivals = [(one.assessment, best - value) for one, value in field.ranking[1:] if one.assessment]
    errors = _errors(leader.assessment, [one for one, _ in rivals], field.rule, progress)
    widening = Z95 * overlap_factor(leader.assessment.predictions)
    margin = widening * next(errors)
    if margin <= 1e-12 * gap:
        return untested
    tested = replace(untested, interval=(gap - margin, gap + margin))
    if leader.assessment.predictions.leave_one_out:
        return replace(tested, doubt="leave-one-out cannot prove a lead")
    if field.starts_unlike:
        return replace(tested, doubt="not all the models start from like thresholds")
    proven = margin < gap and all(
        widening * error < ahead for error, (_, ahead) in zip(errors, rivals[1:], strict=True)
    )
    return replace(tested, proven=proven)


def _advice(field: Field) -> str:
    return cost_advice(field.peers) or ("Try a rule." if field.starts_unlike else "")


def _criterion(field: Field) -> str:
    if not by_cost(field.rule):
        return _CRITERIA[field.rule.kind]
    return "error rate" if field.ranking[0][0].tally.counts_errors else "mean cost"


def _errors(
    leader: Assessment, rivals: Sequence[Assessment], rule: Rule, progress: Progress
) -> Iterator[float]:
    """The standard error of the lead over each rival, worked out only when it is asked for."""
    everyone = sorted([leader, *rivals], key=lambda one: one.name)
    fixed = leader.decides_among_all or not any(one.rule_reads_truth for one in everyone)
    if by_cost(rule) and fixed:
        for rival in rivals:
            yield _cost_error(leader, rival)
        return
    predictions = leader.predictions
    draws = PairedDraws(
        leader.is_positive.astype(np.int8),
        (one.score.values if one.score else one.decisions for one in everyone),
        map(_tiers, everyone),
        predictions.rows_per_case,
        progress,
    )
    own = _resampled_merit(leader, rule, draws)
    for done, rival in enumerate(rivals):
        progress("Testing the lead", done / len(rivals))
        yield float(np.std(own - _resampled_merit(rival, rule, draws), ddof=1))


def _cost_error(leader: Assessment, rival: Assessment) -> float:
    """Between fixed decisions the lead is a mean over rows, so it needs no resampling."""
    costs = leader.project.costs.matrix(leader.labels)
    rows = np.flatnonzero(leader.decisions != rival.decisions)
    truth = leader.truth[rows]
    saved = costs[truth, rival.decisions[rows]] - costs[truth, leader.decisions[rows]]
    sizes = leader.confusion.actual
    sums = np.bincount(truth, saved, len(sizes))
    # One more disagreement in each class keeps a few lucky rows from proving a lead.
    unseen = np.ptp(costs, axis=1) ** 2 * 2 / len(sizes)
    squares = np.bincount(truth, saved**2, len(sizes)) + unseen
    prevalence = leader.project.prevalence
    if prevalence is None or len(sizes) > 2:
        total = float(sizes.sum())
        variance = (squares.sum() - sums.sum() ** 2 / total) / total**2
    else:
        shares = np.where(np.arange(2) == leader.positive_place, prevalence, 1 - prevalence)
        variance = ((squares - sums**2 / sizes) * (shares / sizes) ** 2).sum()
    return math.sqrt(max(variance, 0) * leader.predictions.rows_per_case)


def _tiers(one: Assessment) -> Integers:
    if one.curve and one.score:
        return score_tiers(one.curve, one.score, one.is_positive)
    return error_tiers(one.truth, one.decisions)


def _resampled_merit(one: Assessment, rule: Rule, draws: PairedDraws) -> Floats:
    is_positive = one.predictions.truth[draws.rows] == one.positive
    if one.curve and one.score and one.rule_reads_truth:
        steps = draws.steps(one.curve, one.score, is_positive, one.point.threshold)
        tp, fp = chosen_points(one, steps, one.stakes)
    else:
        flagged = one.decisions[draws.rows] == one.positive_place
        # In the order of Outcomes: TP, FN, FP, TN.
        cells, whole = 2 * ~is_positive + ~flagged, np.array(one.outcomes)
        used, changes = draws.changes(cells, whole)
        counts = np.tile(whole[:, None] + 0.0, RESAMPLES)
        counts[used] += changes
        tp, _, fp, _ = counts
    p, n = int(one.outcomes.tp + one.outcomes.fn), int(one.outcomes.fp + one.outcomes.tn)
    return merit(rule, one.stakes, tp, fp, p, n)
