"""Models and typed matrices side by side, each at its operating point, and which leads."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from core.analysis.points import Assessment, against_rest, assessments, meets, stakes_of, tally_of
from core.curves.curve import Curve
from core.curves.rules import Rule, RuleKind, Stakes, merit
from core.metrics.confusion import Confusion, Outcomes, plain_costs
from core.metrics.table import Tally
from core.project import Project
from core.text import UNDEFINED


@dataclass(frozen=True, eq=False)
class Contender:
    """A model, or where `assessment` is None, a typed matrix."""

    project: Project
    name: str
    assessment: Assessment | None = None

    @cached_property
    def tally(self) -> Tally:
        if self.assessment:
            return self.assessment.tally
        return tally_of(self.project, self.project.matrices[self.name])

    @property
    def labels(self) -> tuple[str, ...]:
        return self.assessment.labels if self.assessment else self.tally.confusion.labels

    @property
    def positive_label(self) -> str:
        return self.labels[self.project.positive_in(self.labels)]

    @cached_property
    def outcomes(self) -> Outcomes:
        if self.assessment:
            return self.assessment.outcomes
        return self.tally.confusion.outcomes(self.tally.positive)

    @cached_property
    def two_class_tally(self) -> Tally:
        """The positive class against the rest."""
        if len(self.labels) == 2:
            return self.tally
        confusion = Confusion.binary(against_rest(self.positive_label), 0, self.outcomes)
        costs = plain_costs(2)
        return Tally(
            confusion, 0, costs, self.project.beta, self.rows_per_case, self.project.prevalence
        )

    @property
    def rows_per_case(self) -> float:
        return self.assessment.predictions.rows_per_case if self.assessment else 1.0

    @property
    def stakes(self) -> Stakes:
        if self.assessment:
            return self.assessment.stakes
        return stakes_of(self.project, self.two_class_tally.confusion.labels)

    @property
    def curve(self) -> Curve | None:
        return self.assessment.curve if self.assessment else None

    @property
    def threshold(self) -> float | None:
        return self.assessment.point.threshold if self.assessment else None

    @property
    def threshold_text(self) -> str:
        return self.assessment.threshold_text if self.assessment else UNDEFINED

    @property
    def rates(self) -> tuple[float, float] | None:
        """FPR and TPR, where both classes occur."""
        tp, fn, fp, tn = self.outcomes
        return (fp / (fp + tn), tp / (tp + fn)) if tp + fn and fp + tn else None

    @cached_property
    def unmet(self) -> str:
        """Why its point does not meet the rule; empty where it does."""
        if self.assessment:
            return self.assessment.point.unmet
        if self.rates is None or meets(self.project.rule, self.stakes, self.outcomes):
            return ""
        return "Its counts do not meet the rule."

    def merit(self, rule: Rule) -> float | None:
        if by_cost(rule):
            cost = self.tally["cost"].number
            return None if cost is None else -cost / self.tally.confusion.total
        if self.rates is None:
            return None
        if rule.kind is RuleKind.EER and self.curve:
            return -self.curve.eer
        tp, fn, fp, tn = map(int, self.outcomes)
        return float(merit(rule, self.stakes, np.array(tp), np.array(fp), tp + fn, fp + tn))


def by_cost(rule: Rule) -> bool:
    return rule.kind.minimises_cost or rule.kind in (RuleKind.START, RuleKind.THRESHOLD)


@dataclass(frozen=True, eq=False)
class Field:
    """All the contenders that are shown."""

    project: Project

    @cached_property
    def contenders(self) -> list[Contender]:
        project = self.project
        models = [Contender(project, one.name, one) for one in assessments(project)]
        typed = [name for name in project.matrices if name not in project.hidden]
        return models + [Contender(project, name) for name in typed]

    @property
    def models(self) -> list[Assessment]:
        return [one.assessment for one in self.contenders if one.assessment]

    @property
    def rule(self) -> Rule:
        """What they are ranked by. Once a threshold is set by hand, only cost is fair to all."""
        by_hand = any(name in self.project.thresholds for name in self.project.shown_names)
        return Rule() if by_hand else self.project.rule

    @cached_property
    def peers(self) -> list[Contender]:
        """Those with the same classes as the one in focus."""
        anchor = next((one for one in self.contenders if one.name == self.project.focused), None)
        return [one for one in self.contenders if anchor and set(one.labels) == set(anchor.labels)]

    @cached_property
    def ranking(self) -> list[tuple[Contender, float]]:
        """The peers that meet the rule, from the best, each with its merit."""
        free = self.rule != self.project.rule
        running = [one for one in self.peers if not one.unmet or (free and not one.assessment)]
        merits = [(one, one.merit(self.rule)) for one in running]
        known = [(one, value) for one, value in merits if value is not None]
        standings = {one.name: self._standing(one, value) for one, value in known}
        shared = Counter(standings.values())

        def order(entry: tuple[Contender, float]) -> tuple[float, ...]:
            # Only in a dead heat, since a curve costs a sort.
            own = standings[entry[0].name]
            curve = entry[0].curve if shared[own] > 1 else None
            return *own, curve.auc if curve else 0.0

        return sorted(known, key=order, reverse=True)

    @property
    def starts_unlike(self) -> bool:
        """Whether some start at their EER and others at 0.5, so that a lead says little."""
        starting = [one for one in self.models if one.is_at_start]
        return len({one.rule_reads_truth for one in starting}) > 1

    def _standing(self, one: Contender, merit: float) -> tuple[float, ...]:
        """Those level under a cap or floor go by the other rate, as the rule does, then by cost."""
        rule, (fpr, tpr) = self.rule, one.rates or (0.0, 0.0)
        figures = [merit]
        if not by_cost(rule):
            figures += [tpr - fpr if rule.kind.takes_share else 0.0, one.merit(Rule()) or 0.0]
        # Rounded, so that float noise does not reorder those that are level.
        return tuple(float(f"{figure:.13g}") for figure in figures)

    @cached_property
    def focus(self) -> Contender | None:
        """The one that the user is looking at; until they choose, the leader."""
        for one in self.contenders:
            if one.name == self.project.focus:
                return one
        if len(self.contenders) > 1 and self.ranking:
            return self.ranking[0][0]
        return next(iter(self.contenders), None)
