"""Each model's operating point under the project's rule, and the decisions that follow."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from core.curves.curve import Curve
from core.curves.rules import Rule, RuleKind, Stakes, allows, choose_threshold, negatives_needed
from core.data import Floats, Integers, Mask, Model, Predictions, Score
from core.metrics.confusion import Confusion, Outcomes
from core.metrics.table import Tally
from core.project import Project
from core.text import UNDEFINED, percent


def against_rest(label: str) -> tuple[str, str]:
    return label, f"not {label}"


def tally_of(project: Project, confusion: Confusion, rows_per_case: float = 1.0) -> Tally:
    labels = confusion.labels
    positive, costs = project.positive_in(labels), project.costs.matrix(labels)
    return Tally(confusion, positive, costs, project.beta, rows_per_case, project.prevalence)


def stakes_of(project: Project, labels: tuple[str, ...], rows_per_case: float = 1.0) -> Stakes:
    """For two classes."""
    positive = project.positive_in(labels)
    tp, fn, fp, tn = project.costs.matrix([labels[positive], labels[1 - positive]]).ravel().tolist()
    return Stakes(tp, fn, fp, tn, project.prevalence, rows_per_case)


def class_curve(predictions: Predictions, model: Model, label: int) -> Curve | None:
    score = model.score_for(label, len(predictions.classes))
    if score is None:
        return None
    key = ("curve", label, score.lower_is_positive)
    return model.memo.get(key, lambda: Curve.of(score, predictions.truth == label))


@dataclass(frozen=True)
class Point:
    """With no threshold the model's own decisions stand; `unmet` says why, if it is not by choice."""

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

    def threshold_for(self, rule: Rule) -> float | None:
        curve = self.curve
        if curve is None or rule.kind is RuleKind.THRESHOLD:
            return None if curve is None else rule.value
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
            return Point(None, "" if self._own_point_meets(rule) else "It has no scores to move.")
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

    def _own_point_meets(self, rule: Rule) -> bool:
        tp, fn, fp, tn = map(
            int, self._own_confusion.outcomes(self.labels.index(self.positive_label))
        )
        if not (tp + fn and fp + tn):
            return False
        return bool(allows(rule, self.stakes, np.array([tp]), np.array([fp]), tp + fn, fp + tn)[0])

    @property
    def positive_label(self) -> str:
        return self.predictions.classes[self.positive]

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

    def _most_likely(self, but: int | None = None) -> Integers:
        def find() -> Integers:
            sign = -1 if self.model.reversed else 1
            best, top = (
                np.zeros(self.predictions.rows, np.int16),
                np.full(self.predictions.rows, -np.inf),
            )
            for label in sorted(key for key in self.model.scores if key is not None and key != but):
                values = sign * self.model.scores[label]
                np.copyto(best, label, where=values > top)
                np.maximum(top, values, out=top)
            return best

        return self.model.memo.get(("most likely", but, self.model.reversed), find)

    def _least_expected_cost(self) -> Integers:
        costs = self.project.costs.matrix(self.predictions.classes)
        chosen = np.empty(self.predictions.rows, np.int16)
        block = max(2_000_000 // self.class_count, 1)
        for start in range(0, len(chosen), block):
            rows = slice(start, start + block)
            shares: Floats = np.array(
                [self.model.scores[c][rows] for c in range(self.class_count)]
            ).T
            chosen[rows] = (shares @ costs).argmin(axis=1)
        return chosen

    @cached_property
    def truth(self) -> Integers:
        """Each row's place in `labels`."""
        same = len(self.labels) == self.class_count
        return self.predictions.truth if same else (~self.is_positive).astype(np.int8)

    def decisions_at(self, flagged: Mask) -> Integers:
        """The classes given, where these rows reach the threshold."""
        place = self.labels.index(self.positive_label)
        if not self.decides_among_all:
            return np.where(flagged, np.int8(place), np.int8(1 - place))
        if len(self.model.scores) > 1 or self.model.predicted is None:
            return np.where(flagged, np.int16(place), self._most_likely(but=place))
        # With no other class's score to go by, a row that is turned down gets the largest class.
        counts = self.predictions.class_counts
        largest = max(set(range(self.class_count)) - {place}, key=lambda c: int(counts[c]))
        return np.where(
            flagged, place, np.where(self.model.predicted == place, largest, self.model.predicted)
        )

    @property
    def _own_decisions(self) -> Integers:
        if self.model.predicted is not None:
            return self.model.predicted
        if self.decides_among_all:
            return self._most_likely()
        return self.decisions_at(np.zeros(self.predictions.rows, dtype=bool))

    @cached_property
    def decisions(self) -> Integers:
        if self.point.threshold is not None and self.score is not None:
            return self.decisions_at(self.score.reaches(self.point.threshold))
        return self._least_expected_cost() if self._by_expected_cost else self._own_decisions

    @property
    def _own_confusion(self) -> Confusion:
        key = ("confusion", self.labels, self.model.reversed)
        return self.model.memo.get(
            key, lambda: Confusion.of(self.labels, self.truth, self._own_decisions)
        )

    @cached_property
    def confusion(self) -> Confusion:
        if self.point.threshold is None and not self._by_expected_cost:
            return self._own_confusion
        if self.decides_among_all:
            return Confusion.of(self.labels, self.truth, self.decisions)
        return self.two_class_confusion

    @cached_property
    def outcomes(self) -> Outcomes:
        if self.curve is not None and self.point.threshold is not None:
            return self.curve.outcomes(self.point.threshold)
        return self.confusion.outcomes(self.labels.index(self.positive_label))

    @property
    def two_class_confusion(self) -> Confusion:
        labels = self.two_labels
        return Confusion.binary(labels, labels.index(self.positive_label), self.outcomes)

    @cached_property
    def tally(self) -> Tally:
        return tally_of(self.project, self.confusion, self.predictions.rows_per_case)

    @property
    def threshold_text(self) -> str:
        threshold = self.point.threshold
        return (
            UNDEFINED
            if threshold is None or not self.curve
            else self.curve.threshold_text(threshold)
        )


def assessments(project: Project) -> list[Assessment]:
    predictions = project.predictions
    return (
        [Assessment(project, predictions, m) for m in project.shown_models] if predictions else []
    )
