"""Rules that choose an operating point."""

import math
import re
from bisect import bisect_left
from dataclasses import dataclass, replace
from enum import StrEnum
from fractions import Fraction

import numpy as np

from core.curves.curve import Curve
from core.curves.steps import Counts
from core.data import Floats, Mask
from core.errors import InputError
from core.metrics.value import upper_bound
from core.text import amount, listed, parse_number, percent, quoted

# Merits that differ by less than this, relative to their size, are equal.
_ROUNDING = 4e-15


class RuleKind(StrEnum):
    START = "start"
    EER = "eer"
    FPR = "fpr<="
    SAFE_FPR = "safe-fpr<="
    COST = "cost"
    COST_UNDER_FPR = "cost,fpr<="
    TPR = "tpr>="
    PRECISION = "precision>="
    YOUDEN = "youden"
    F1 = "f1"
    THRESHOLD = "threshold"

    @property
    def takes_share(self) -> bool:
        return self.value.endswith("=")

    @property
    def caps_fpr(self) -> bool:
        return self.value.endswith("fpr<=")

    @property
    def minimises_cost(self) -> bool:
        return self.value.startswith("cost")


# How each rule is offered, and how it opens a sentence.
RULE_WORDS = {
    RuleKind.START: ("Starting point", "At the starting point"),
    RuleKind.EER: ("Equal error rate (EER)", "At the equal error rate"),
    RuleKind.FPR: ("FPR at most", "With at most {} false positives"),
    RuleKind.SAFE_FPR: ("FPR safely at most", "Safely within {} false positives"),
    RuleKind.COST: ("Least cost", "At the least cost"),
    RuleKind.COST_UNDER_FPR: (
        "Least cost, FPR at most",
        "At the least cost within {} false positives",
    ),
    RuleKind.TPR: ("TPR at least", "With at least {} of the positives found"),
    RuleKind.PRECISION: ("Precision at least", "With at least {} precision"),
    RuleKind.YOUDEN: ("Best Youden index", "At the best Youden index"),
    RuleKind.F1: ("Best F1", "At the best F1"),
    RuleKind.THRESHOLD: ("One threshold for all", "At the chosen threshold"),
}


@dataclass(frozen=True)
class Rule:
    kind: RuleKind = RuleKind.START
    value: float = 0.0

    def __post_init__(self) -> None:
        if self.kind.takes_share and not 0 <= self.value <= 1:
            raise InputError(
                f"{amount(self.value)} is not a share. Give one from 0 to 1, or a percentage.",
                flag="--at RULE",
            )

    @property
    def opening(self) -> str:
        return RULE_WORDS[self.kind][1].format(percent(self.value))

    def __str__(self) -> str:
        if self.kind is RuleKind.THRESHOLD:
            return repr(self.value)
        return f"{self.kind}{self.value!r}" if self.kind.takes_share else str(self.kind)


def parse_rule(text: str) -> Rule:
    spelled = re.sub(r"\s", "", text.lower()).replace("≤", "<=").replace("≥", ">=")
    if (threshold := parse_number(spelled)) is not None:
        return Rule(RuleKind.THRESHOLD, threshold)
    named = [kind for kind in RuleKind if kind is not RuleKind.THRESHOLD]
    for kind in named:
        if spelled == kind and not kind.takes_share:
            return Rule(kind)
        share = parse_number(spelled.removeprefix(kind))
        if kind.takes_share and share is not None:
            return Rule(kind, share)
    forms = [f'"{kind}X"' if kind.takes_share else kind for kind in named]
    raise InputError(
        f"{quoted(text)} is not a rule. Give a number, {listed(forms, 20, 'or')}.", flag="--at RULE"
    )


@dataclass(frozen=True)
class Stakes:
    """What the four outcomes cost, and the world that they are met in."""

    tp: float = 0.0
    fn: float = 1.0
    fp: float = 1.0
    tn: float = 0.0
    prevalence: float | None = None
    rows_per_case: float = 1.0

    def once(self) -> "Stakes":
        """For rows among which no case recurs."""
        return replace(self, rows_per_case=1.0)

    def share_positive(self, p: float, n: float) -> float:
        return p / (p + n) if self.prevalence is None else self.prevalence

    def negative_weight(self, p: float, n: float) -> float:
        """How many negatives each one in the file stands for, a positive standing for one."""
        return 1.0 if self.prevalence is None else (1 - self.prevalence) / self.prevalence * p / n

    def mean_cost(self, tp: Counts, fp: Counts, p: float, n: float) -> Floats:
        share = self.share_positive(p, n)
        # No term is subtracted, so a huge cost that is never paid cannot drown a small one.
        of_positives = (self.tp * tp + self.fn * (p - tp)) * (share / p)
        of_negatives = (self.fp * fp + self.tn * (n - fp)) * ((1 - share) / n)
        return np.asarray(of_positives + of_negatives)

    def unsigned(self) -> "Stakes":
        return replace(self, tp=abs(self.tp), fn=abs(self.fn), fp=abs(self.fp), tn=abs(self.tn))

    def precision(self, tp: Counts, fp: Counts, p: float, n: float) -> Floats:
        """NaN where nothing is positive."""
        flagged = tp + fp * self.negative_weight(p, n)
        unflagged = np.full(np.shape(flagged), np.nan)
        return np.asarray(np.divide(tp, flagged, out=unflagged, where=flagged > 0))

    def f1(self, tp: Counts, fp: Counts, p: float, n: float) -> Floats:
        return np.asarray(2 * tp / (tp + fp * self.negative_weight(p, n) + p))

    @property
    def ratio(self) -> float | None:
        """What a miss costs over what a false alarm does, where both cost something."""
        miss, alarm = self.fn - self.tp, self.fp - self.tn
        return miss / alarm if miss > 0 and alarm > 0 else None


def most_false_positives(rule: Rule, n: int, rows_per_case: float) -> int:
    """How many of `n` negatives a cap lets through; -1 where even none is not safe."""
    if rule.kind is not RuleKind.SAFE_FPR:
        # As a fraction, so that 1 in 10 is exactly 10%.
        return math.floor(Fraction(str(rule.value)) * n)

    def unsafe(fp: int) -> bool:
        return upper_bound(fp / rows_per_case, n / rows_per_case) > rule.value

    return bisect_left(range(n + 1), True, key=unsafe) - 1


def negatives_needed(cap: float) -> int | None:
    """The fewest negatives with which any threshold can be safe."""
    # Below this the number is past any file, and soon past any float.
    return math.ceil(math.log(0.05) / math.log1p(-cap)) if 1e-15 <= cap < 1 else None


def allows(rule: Rule, stakes: Stakes, tp: Counts, fp: Counts, p: int, n: int) -> Mask:
    """Which operating points meet the rule's condition."""
    # Resampled counts are not whole, and a weighted precision is not exact.
    slack = 1e-9
    if rule.kind.caps_fpr:
        return np.asarray(fp <= most_false_positives(rule, n, stakes.rows_per_case) + slack)
    if rule.kind is RuleKind.TPR:
        return np.asarray(tp >= math.ceil(Fraction(str(rule.value)) * p) - slack)
    if rule.kind is RuleKind.PRECISION:
        return stakes.precision(tp, fp, p, n) >= rule.value * (1 - 1e-14)
    return np.ones(np.shape(tp), dtype=bool)


def merit(rule: Rule, stakes: Stakes, tp: Counts, fp: Counts, p: int, n: int) -> Floats:
    """What the rule wants the most of. One that only fixes a threshold wants the least cost."""
    match rule.kind:
        case RuleKind.FPR | RuleKind.SAFE_FPR | RuleKind.PRECISION:
            return np.asarray(tp / p)
        case RuleKind.TPR:
            return np.asarray(-fp / n)
        case RuleKind.YOUDEN:
            return np.asarray(tp / p - fp / n)
        case RuleKind.EER:
            return np.asarray(-(1 - tp / p + fp / n) / 2)
        case RuleKind.F1:
            return stakes.f1(tp, fp, p, n)
        case _:
            return -stakes.mean_cost(tp, fp, p, n)


def choose_threshold(curve: Curve, rule: Rule, stakes: Stakes) -> float | None:
    """The rule's threshold, or None where no threshold meets it.

    Of equally good points the strictest wins, unless it is TPR that is free to be had.
    """
    if rule.kind is RuleKind.THRESHOLD:
        return rule.value
    if rule.kind is RuleKind.START and curve.is_probability:
        return 0.5
    if not curve.defined:
        return None
    if rule.kind in (RuleKind.START, RuleKind.EER):
        return curve.eer_threshold
    if rule.kind is RuleKind.SAFE_FPR:
        most = most_false_positives(rule, curve.n, stakes.rows_per_case)
        return curve.sign * curve.lowest_with(most) if most >= 0 else None
    level = _best_level(curve, rule, stakes)
    return None if level is None else curve.sign * level


def _candidates(curve: Curve, rule: Rule, stakes: Stakes) -> tuple[Floats, Counts, Counts]:
    """The rising levels among which the best one lies, with TP and FP at each."""
    if rule.kind.minimises_cost and stakes.fp < stakes.tn:
        # A false alarm pays here, so the best point need not be at a positive's score.
        levels = curve.all_levels()[::-1]
        return levels, *curve.counts(levels)
    steps = curve.steps
    return np.append(steps.levels, math.inf), np.append(steps.tp, 0), np.append(steps.fp, 0)


def _best_level(curve: Curve, rule: Rule, stakes: Stakes) -> float | None:
    levels, tp, fp = _candidates(curve, rule, stakes)
    allowed = allows(rule, stakes, tp, fp, curve.p, curve.n)
    if not allowed.any():
        return None
    merits = np.where(allowed, merit(rule, stakes, tp, fp, curve.p, curve.n), -np.inf)
    top = merits.argmax()
    scale = 1.0
    if rule.kind.minimises_cost:
        scale = float(stakes.unsigned().mean_cost(tp[top], fp[top], curve.p, curve.n))
    best = np.flatnonzero(merits >= merits[top] - _ROUNDING * scale)
    return float(levels[best[0] if rule.kind is RuleKind.TPR else best[-1]])
