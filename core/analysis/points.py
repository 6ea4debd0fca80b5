"""Each model's operating point under the project's rule, and the decisions that follow."""

from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from core.analysis.many_classes import MatrixSweep, least_expected_cost, most_likely
from core.curves.curve import Curve
from core.curves.rules import Rule, RuleKind, Stakes, allows, choose_threshold, negatives_needed
from core.data import Floats, Integers, Mask, Model, Predictions, Score
from core.metrics.confusion import Confusion, Costs, Outcomes
from core.metrics.table import Tally
from core.project import Project
from core.text import UNDEFINED, percent


def against_rest(label: str) -> tuple[str, str]:
    return label, f"not {label}"


@lru_cache(maxsize=4)
def _cost_matrix(costs: Costs, labels: tuple[str, ...]) -> Floats:
    """Shared by every tally, since for 1,000 classes it is a million cells."""
    matrix = costs.matrix(labels)
    matrix.flags.writeable = False
    return matrix


def tally_of(project: Project, confusion: Confusion, rows_per_case: float = 1.0) -> Tally:
    labels = confusion.labels
    positive, costs = project.positive_in(labels), _cost_matrix(project.costs, labels)
    return Tally(confusion, positive, costs, project.beta, rows_per_case, project.prevalence)


def stakes_of(project: Project, labels: tuple[str, ...], rows_per_case: float = 1.0) -> Stakes:
    """For two classes."""
    positive = project.positive_in(labels)
    costs = _cost_matrix(project.costs, (labels[positive], labels[1 - positive]))
    tp, fn, fp, tn = costs.ravel().tolist()
    return Stakes(tp, fn, fp, tn, project.prevalence, rows_per_case)


def meets(rule: Rule, stakes: Stakes, outcomes: Outcomes) -> bool:
    """Whether a fixed point meets the rule's condition. It needs cases of both classes."""
    tp, fn, fp, tn = map(int, outcomes)
    if not (tp + fn and fp + tn):
        return False
    return bool(allows(rule, stakes, np.array([tp]), np.array([fp]), tp + fn, fp + tn)[0])


def class_curve(predictions: Predictions, model: Model, label: int) -> Curve | None:
    score = model.score_for(label, len(predictions.classes))
    if score is None:
        return None
    key = ("curve", label, score.lower_is_positive)
    return model.memo.get(key, lambda: Curve.of(score, predictions.truth == label))


@dataclass(frozen=True)
class Point:
    """With no threshold the model's own decisions stand. `unmet` says why the rule is not met."""

    threshold: float | None
    unmet: str = ""


@dataclass(frozen=True, eq=False)
class Assessment:
    """One model, seen from the project's positive class, rule and costs."""

    project: Project
    predictions: Predictions
    model: Model

    @property
    def name(self) -> str:
        return self.model.name

    @cached_property
    def positive(self) -> int:
        return self.project.positive_in(self.predictions.classes)

    @property
    def class_count(self) -> int:
        return len(self.predictions.classes)

    @cached_property
    def score(self) -> Score | None:
        return self.model.score_for(self.positive, self.class_count)

    @cached_property
    def curve(self) -> Curve | None:
        """None where there is no score, or no row of the positive class."""
        curve = class_curve(self.predictions, self.model, self.positive)
        return curve if curve and curve.defined else None

    @property
    def is_positive(self) -> Mask:
        return np.asarray(self.predictions.truth == self.positive)

    @property
    def two_labels(self) -> tuple[str, ...]:
        classes = self.predictions.classes
        return classes if len(classes) == 2 else against_rest(classes[self.positive])

    @property
    def decides_among_all(self) -> bool:
        """Whether, of more than two classes, it can name each."""
        return self.class_count > 2 and (
            len(self.model.scores) > 1 or self.model.predicted is not None
        )

    @property
    def labels(self) -> tuple[str, ...]:
        return self.predictions.classes if self.decides_among_all else self.two_labels

    @cached_property
    def stakes(self) -> Stakes:
        return stakes_of(self.project, self.two_labels, self.predictions.rows_per_case)

    @property
    def rule(self) -> Rule:
        by_hand = self.project.thresholds.get(self.name)
        return self.project.rule if by_hand is None else Rule(RuleKind.THRESHOLD, by_hand)

    @property
    def rule_reads_truth(self) -> bool:
        """Whether the threshold is chosen by looking at the rows that it is scored on."""
        if self.curve is None or self.point.threshold is None:
            return False
        if self.rule.kind is RuleKind.START or self.point.unmet:
            return self.model.predicted is None and not self.curve.is_probability
        return self.rule.kind is not RuleKind.THRESHOLD

    @property
    def is_tuned(self) -> bool:
        """Whether a rule of the user's has chosen its threshold from the true classes."""
        return self.rule_reads_truth and self.rule.kind is not RuleKind.START

    @property
    def is_at_start(self) -> bool:
        """Whether it has a threshold to move, and no rule has moved it."""
        return self.rule.kind is RuleKind.START and self.curve is not None

    def threshold_for(self, rule: Rule) -> float | None:
        curve = self.curve
        if curve is None:
            return None
        if rule.kind is RuleKind.THRESHOLD:
            return rule.value
        key = ("threshold", self.positive, curve.sign, rule, self.stakes)
        return self.model.memo.get(key, lambda: choose_threshold(curve, rule, self.stakes))

    @cached_property
    def point(self) -> Point:
        rule = self.rule
        if rule.kind is RuleKind.START:
            return Point(self._start)
        if self._by_expected_cost:
            return Point(None)
        if self.curve is None:
            met = meets(rule, self.stakes, self._own_confusion.outcomes(self.positive_place))
            return Point(None, "" if met else "It has no scores to move.")
        if rule.kind.minimises_cost and self.decides_among_all:
            needs = "two classes" if rule.kind.caps_fpr else "a probability for every class"
            return Point(self._start, f"This rule needs {needs}.")
        if (threshold := self.threshold_for(rule)) is not None:
            return Point(threshold)
        if rule.kind is RuleKind.SAFE_FPR:
            return Point(self._start, self.no_safe_threshold(rule.value))
        return Point(self._start, f"No threshold reaches {percent(rule.value)} precision.")

    def no_safe_threshold(self, cap: float) -> str:
        needed = negatives_needed(cap)
        if needed is None:
            return "No number of negatives can show an FPR of 0."
        negatives = self.predictions.rows - int(self.predictions.class_counts[self.positive])
        have = round(negatives / self.predictions.rows_per_case)
        return (
            f"A safe threshold for {percent(cap)} needs {needed:,} negatives; there are {have:,}."
        )

    @property
    def positive_label(self) -> str:
        return self.predictions.classes[self.positive]

    @property
    def positive_place(self) -> int:
        """In `labels`."""
        return self.positive if len(self.labels) == self.class_count else 0

    @cached_property
    def _start(self) -> float | None:
        """The threshold that gives the file's own predicted classes, if one does."""
        score, curve, predicted = self.score, self.curve, self.model.predicted
        if score is None or curve is None or self.decides_among_all:
            return None
        if predicted is None:
            return self.threshold_for(Rule())

        def find() -> float | None:
            flagged = predicted == self.positive
            if curve.is_probability and np.array_equal(score.reaches(0.5), flagged):
                return 0.5
            lowest = curve.sign * np.min(curve.sign * score.values, where=flagged, initial=np.inf)
            return float(lowest) if np.array_equal(score.reaches(lowest), flagged) else None

        return self.model.memo.get(("start", self.positive, curve.sign), find)

    @cached_property
    def has_probabilities(self) -> bool:
        """Whether it gives every class a probability."""

        def check() -> bool:
            return all(v.min() >= 0 and v.max() <= 1 for v in self.model.scores.values())

        every = self.model.scores_every_class(self.class_count) and not self.model.reversed
        return every and self.model.memo.get("probabilities", check)

    @property
    def _by_expected_cost(self) -> bool:
        return self.rule.kind is RuleKind.COST and self.class_count > 2 and self.has_probabilities

    @cached_property
    def truth(self) -> Integers:
        """Each row's place in `labels`."""
        same = len(self.labels) == self.class_count
        return self.predictions.truth if same else (~self.is_positive).astype(np.int8)

    @property
    def _otherwise(self) -> Integers:
        """Of many classes, the one that each row gets where it does not reach the threshold."""
        model, positive = self.model, self.positive

        def find() -> Integers:
            if len(model.scores) > 1 or model.predicted is None:
                return most_likely(model, self.predictions.rows, but=positive)
            # With no other class's score to go by, the largest other class takes its place.
            others = np.delete(np.arange(self.class_count), positive)
            largest = int(others[self.predictions.class_counts[others].argmax()])
            return np.where(model.predicted == positive, largest, model.predicted)

        return model.memo.latest(("otherwise", positive, model.reversed), find)

    def decisions_at(self, flagged: Mask) -> Integers:
        """The classes given, where these rows reach the threshold."""
        if self.decides_among_all:
            return np.where(flagged, np.int16(self.positive), self._otherwise)
        return (flagged if self.positive_place else ~flagged).astype(np.int8)

    @property
    def _own_decisions(self) -> Integers:
        model, rows = self.model, self.predictions.rows
        if model.predicted is not None:
            return model.predicted
        if self.decides_among_all:
            return model.memo.get(("most likely", model.reversed), lambda: most_likely(model, rows))
        return self.decisions_at(np.zeros(rows, dtype=bool))

    @property
    def _cheapest(self) -> tuple[Integers, Confusion]:
        def find() -> tuple[Integers, Confusion]:
            costs = self.project.costs.matrix(self.labels)
            decisions = least_expected_cost(self.model, self.predictions.rows, costs, self.positive)
            return decisions, Confusion.of(self.labels, self.truth, decisions)

        key = ("least expected cost", self.project.costs, self.positive)
        return self.model.memo.latest(key, find)

    @cached_property
    def decisions(self) -> Integers:
        if self.point.threshold is not None and self.score is not None:
            return self.decisions_at(self.score.reaches(self.point.threshold))
        return self._cheapest[0] if self._by_expected_cost else self._own_decisions

    @property
    def _own_confusion(self) -> Confusion:
        key = ("confusion", self.positive, self.model.reversed)
        return self.model.memo.latest(
            key, lambda: Confusion.of(self.labels, self.truth, self._own_decisions)
        )

    @cached_property
    def confusion(self) -> Confusion:
        score = self.score
        if self.point.threshold is None or score is None:
            return self._cheapest[1] if self._by_expected_cost else self._own_confusion
        if not self.decides_among_all:
            return self.two_class_confusion
        sweep = self.model.memo.latest(
            ("sweep", self.positive, self.model.reversed),
            lambda: MatrixSweep.of(
                self.class_count, self.positive, score, self.truth, self._otherwise
            ),
        )
        return Confusion(self.labels, sweep.counts(int(self.outcomes.fn + self.outcomes.tn)))

    @cached_property
    def outcomes(self) -> Outcomes:
        if self.curve is not None and self.point.threshold is not None:
            return self.curve.outcomes(self.point.threshold)
        return self.confusion.outcomes(self.positive_place)

    @property
    def two_class_confusion(self) -> Confusion:
        labels = self.two_labels
        return Confusion.binary(labels, labels.index(self.positive_label), self.outcomes)

    @cached_property
    def tally(self) -> Tally:
        # Kept, so that dragging one model's threshold recomputes nothing for the others.
        project, repeats = self.project, self.predictions.rows_per_case
        point = (self.positive, self.model.reversed, self.point.threshold, self._by_expected_cost)
        key = ("tally", point, project.costs, project.beta, project.prevalence, repeats)
        return self.model.memo.latest(key, lambda: tally_of(project, self.confusion, repeats))

    @property
    def threshold_text(self) -> str:
        threshold = self.point.threshold
        if threshold is None or self.curve is None:
            return UNDEFINED
        return self.curve.threshold_text(threshold)


def assessments(project: Project) -> list[Assessment]:
    if project.predictions is None:
        return []
    return [Assessment(project, project.predictions, model) for model in project.shown_models]
