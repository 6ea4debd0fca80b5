"""Who wins at the operating point, and whether the lead is more than chance."""

from dataclasses import dataclass

import numpy as np

from core.analysis.contenders import Field, by_cost
from core.analysis.points import Assessment
from core.curves.bootstrap import PairedDraws
from core.curves.rules import Rule, RuleKind, allows, merit
from core.data import Floats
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

    @property
    def sentence(self) -> str:
        leader, rival = self.ranking[:2]
        if len(self.tied) > 1:
            return f"{listed(self.tied)} are level on {self.criterion}."
        size = f"by {amount(self.difference, 2)} in {self.criterion}"
        if self.interval is None:
            return f"{leader} leads {rival} {size}; with no paired rows the lead cannot be tested."
        low, high = (amount(end, 2) for end in self.interval)
        verdict = "wins" if self.proven else "leads, not proven"
        others = ", but not clearly ahead of all the others" * (
            low != "0" and self.interval[0] > 0 and not self.proven
        )
        return (
            f"{leader} {verdict}: ahead of {rival} {size} (95% interval {low} to {high}){others}."
        )


def lead(field: Field, progress: Progress = no_progress) -> Lead | None:
    if len(field.ranking) < 2:
        return None
    rule = field.rule
    (leader, best), *others = field.ranking
    criterion = _CRITERIA.get(rule.kind, "mean cost")
    costs = field.project.costs.matrix(leader.labels)
    if (
        by_cost(rule)
        and np.array_equal(costs, 1 - np.eye(len(costs)))
        and not field.project.prevalence
    ):
        criterion = "error rate"
    names = tuple(one.name for one, _ in field.ranking)
    tied = tuple(one.name for one, value in field.ranking if abs(value - best) <= 1e-12 * abs(best))
    gap = best - others[0][1]
    if leader.assessment is None or others[0][0].assessment is None or len(tied) > 1:
        return Lead(criterion, names, tied, gap, None, False)

    predictions = leader.assessment.predictions
    draws = PairedDraws(predictions.truth, predictions.rows_per_case)
    own = _resampled_merit(leader.assessment, rule, draws, progress)
    margins: list[float] = []
    proven = True
    for other, value in others:
        if other.assessment and proven:
            swings = own - _resampled_merit(other.assessment, rule, draws, progress)
            margins.append(Z95 * float(swings.std(ddof=1)))
            proven = 0 < margins[-1] < best - value
    return Lead(criterion, names, tied, gap, (gap - margins[0], gap + margins[0]), proven)


def _resampled_merit(one: Assessment, rule: Rule, draws: PairedDraws, progress: Progress) -> Floats:
    """A threshold that a rule chose is chosen again in each resample, since it varies too."""
    if by_cost(rule) and one.decides_among_all:
        costs = one.project.costs.matrix(one.labels)
        paid = costs[one.truth[draws.rows], one.decisions[draws.rows]]
        return -draws.swings(paid, progress) / one.predictions.rows
    is_positive = one.is_positive
    if one.curve and one.score and rule.kind not in (RuleKind.START, RuleKind.THRESHOLD):
        steps = draws.steps(one.curve, one.score, is_positive, progress, one.point.threshold)
        if rule.kind is RuleKind.EER:
            return -steps.eer()
        tp, fp = (np.pad(counts, [(0, 0), (0, 1)]) for counts in (steps.tp, steps.fp))
        merits = merit(rule, one.stakes, tp, fp, steps.p, steps.n)
        allowed = allows(rule, one.stakes, tp, fp, steps.p, steps.n)
        return np.asarray(np.where(allowed, merits, merits.min()).max(axis=1))
    flagged = one.decisions[draws.rows] == one.labels.index(one.positive_label)
    cells = 2 * ~is_positive[draws.rows] + ~flagged
    counts = np.array(list(draws.counts(cells, np.array(one.outcomes), progress)))
    p, n = int(one.outcomes.tp + one.outcomes.fn), int(one.outcomes.fp + one.outcomes.tn)
    return merit(rule, one.stakes, counts[:, 0], counts[:, 2], p, n)
