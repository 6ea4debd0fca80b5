"""Compares models case by case: by DeLong's test, McNemar's or a paired bootstrap."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from core.analysis import comparison
from core.analysis.areas import SCORE_METRICS, Areas
from core.analysis.points import Assessment, assessments
from core.comparison import paired
from core.comparison.paired import Outcome
from core.comparison.ranks import differences
from core.comparison.settings import Settings, Test
from core.comparison.verdict import Verdict, pair_places
from core.curves import delong
from core.curves.paired_draws import PairedDraws, error_tiers, score_tiers
from core.data import Design, Floats, Integers, Predictions
from core.errors import InputError, Progress
from core.metrics.confusion import Confusion, cells_of
from core.metrics.many import of_each
from core.metrics.table import Tally
from core.metrics.value import Value
from core.parallel import in_parallel
from core.project import Project

# Below this, threads cost more than they save.
_MANY_ROWS = 50_000


@dataclass(frozen=True, eq=False)
class _Scored:
    """A model's scores for the cases, under a metric of scores."""

    key: str
    areas: Areas

    @property
    def truth(self) -> Integers:
        return self.areas.truth

    @property
    def value(self) -> Value:
        return self.areas.value(self.key)

    @property
    def output(self) -> NDArray[Any]:
        score = self.areas.score(min(self.areas.curves))
        return score.values if score else self.truth

    def tiers(self) -> Integers:
        positive = self.areas.one.positive
        curve, score = self.areas.curves.get(positive), self.areas.score(positive)
        if self.areas.is_macro or not (curve and curve.defined and score):
            return np.zeros(len(self.truth), dtype=np.int8)
        return score_tiers(curve, score, self.truth == positive)

    def resampled(self, draws: PairedDraws, progress: Progress) -> Floats:
        """The metric in each resample, give or take a constant."""
        areas, of_steps = self.areas, SCORE_METRICS[self.key].of_steps
        if of_steps is None:
            progress("Resampling", None)
            return draws.swings(areas.losses(self.key)[draws.rows]) / len(self.truth)
        by_class = []
        for done, (label, curve) in enumerate(areas.curves.items()):
            progress("Resampling", done / len(areas.curves))
            if not (curve.defined and (score := areas.score(label))):
                continue
            if self.key == "auc" and areas.is_macro:
                # AUC is so nearly a sum over rows that one pass serves any number of classes.
                is_positive = self.truth[draws.rows] == label
                by_class.append(delong.influence(curve, score.values[draws.rows], is_positive))
            else:
                steps = draws.steps(curve, score, self.truth[draws.rows] == label)
                by_class.append(of_steps(steps, areas.basis))
        mean: Floats = np.mean(by_class, axis=0)
        return draws.swings(mean) if self.key == "auc" and areas.is_macro else mean


@dataclass(frozen=True, eq=False)
class _Decided:
    """A model's decisions on the cases, under a metric of the confusion matrix."""

    key: str
    one: Assessment
    truth: Integers
    output: Integers

    @cached_property
    def tally(self) -> Tally:
        confusion = Confusion.of(self.one.labels, self.truth, self.output)
        return replace(self.one.tally, confusion=confusion, rows_per_case=1.0)

    @property
    def value(self) -> Value:
        return self.tally[self.key]

    def tiers(self) -> Integers:
        return error_tiers(self.truth, self.output)

    def resampled(self, draws: PairedDraws, progress: Progress) -> Floats:
        """NaN for a resample in which the metric is undefined."""
        progress("Resampling", None)
        tally, size = self.tally, len(self.one.labels)
        cells = cells_of(self.truth[draws.rows], self.output[draws.rows], size)
        used, changes = draws.changes(cells, tally.confusion.counts.ravel())
        return of_each(self.key, tally.totals.moved(used, changes, tally.costs), tally)


_Entry = _Scored | _Decided


def compare_cases(
    project: Project, settings: Settings, notes: list[str], progress: Progress
) -> Verdict:
    models = assessments(project)
    names = tuple(one.name for one in models)
    first, second = pair_places(names, settings.control)
    key = comparison.metric_of(project)
    comparison.check_comparable(key, models)
    deciders = _deciders(key, models[0])
    deciding = settings.deciding(deciders, f"on {comparison.COMPARABLE[key]} for cases")
    entries = _entries(key, models, notes, progress)
    means = _values(names, entries, progress)
    difference = differences(means[first, None], means[second, None])[:, 0]
    predictions = models[0].predictions
    widening = comparison.overlap_factor(predictions) if predictions.leave_one_out else 1.0
    outcomes: dict[Test, Outcome] = {}
    if Test.DELONG in deciders:
        parts = _delong_variances(entries, first, second, progress)
        errors = np.sqrt(parts["of_positives"] + parts["of_negatives"])
        outcome = paired.z_test(difference, errors, settings.alpha)
        outcomes[Test.DELONG] = replace(outcome, parts=parts)
    if Test.MCNEMAR in deciders:
        right = [entry.truth == entry.output for entry in entries]
        outcomes[Test.MCNEMAR] = paired.mcnemar(right, first, second, difference, settings.alpha)
    if deciding is Test.BOOTSTRAP:
        errors = widening * _bootstrap_errors(names, entries, first, second, progress)
        errors[errors <= 1e-6 * abs(difference)] = 0
        outcomes[Test.BOOTSTRAP] = paired.z_test(difference, errors, settings.alpha)
    odds = paired.odds_ratios(outcomes[deciding]) if deciding is Test.MCNEMAR else None
    return Verdict(
        design=Design.CASES,
        metric=comparison.metric_name(key, models[0]),
        higher_is_better=comparison.higher_is_better(key),
        settings=settings,
        models=names,
        blocks=len(entries[0].truth),
        means=means,
        first=first,
        second=second,
        outcomes=outcomes,
        deciding=deciding,
        deciders=deciders,
        effects=odds,
        effect_name="" if odds is None else "Odds ratio",
        widening=widening,
    )


def _deciders(key: str, one: Assessment) -> tuple[Test, ...]:
    if key == "auc" and not Areas(one).is_macro:
        return Test.DELONG, Test.BOOTSTRAP
    if key not in ("accuracy", "error_rate"):
        return (Test.BOOTSTRAP,)
    if one.predictions.leave_one_out:
        # Only the bootstrap can allow for the training rows that the folds share.
        return Test.BOOTSTRAP, Test.MCNEMAR
    return Test.MCNEMAR, Test.BOOTSTRAP


def _entries(
    key: str, models: Sequence[Assessment], notes: list[str], progress: Progress
) -> list[_Entry]:
    predictions = models[0].predictions
    if predictions.folds and not predictions.leave_one_out:
        notes.append(
            "The cases come from folds, each with its own fitted model. A test on cases leaves "
            "out how those vary, so it rejects too often as a test of the methods."
        )
    rows = _each_case_once(predictions, notes)
    if key in SCORE_METRICS:
        return [_Scored(key, Areas(one, rows)) for one in models]
    taken = slice(None) if rows is None else rows
    decisions = [comparison.fair_decisions(one, notes, progress) for one in models]
    return [
        _Decided(key, one, one.truth[taken], given[taken])
        for one, given in zip(models, decisions, strict=True)
    ]


def _each_case_once(predictions: Predictions, notes: list[str]) -> Integers | None:
    folds, cases = predictions.folds, predictions.cases
    if predictions.rows_per_case == 1:
        return None
    notes.append("Cases recur, so each counts once: by its first prediction.")
    if cases is None:
        return np.flatnonzero(folds.repeats[folds.codes] == 0) if folds else None
    order = np.concatenate(folds.rows) if folds else np.arange(len(cases))
    return np.sort(order[np.unique(cases[order], return_index=True)[1]])


def _values(names: Sequence[str], entries: Sequence[_Entry], progress: Progress) -> Floats:
    def measure(entry: _Entry) -> Value:
        progress("Measuring each model", None)
        return entry.value

    values = in_parallel(measure, entries, len(entries[0].truth) > _MANY_ROWS)
    for name, entry, value in zip(names, entries, values, strict=True):
        if value.number is None:
            problem = f"{comparison.COMPARABLE[entry.key]} is undefined for {name}. {value.note}"
            raise InputError(problem, flag="--metric NAME")
    return np.array([value.number for value in values], dtype=float)


def _delong_variances(
    entries: Sequence[_Entry], first: Integers, second: Integers, progress: Progress
) -> dict[str, Floats]:
    areas = [entry.areas for entry in entries if isinstance(entry, _Scored)]
    positive = areas[0].one.positive
    is_positive = areas[0].truth == positive
    if not 2 <= np.count_nonzero(is_positive) <= len(is_positive) - 2:
        raise InputError("DeLong's test needs at least two cases of each class.")
    scores = [score for each in areas if (score := each.score(positive))]
    placed = in_parallel(
        lambda score: delong.placements(score, is_positive, progress),
        scores,
        len(is_positive) > _MANY_ROWS,
    )
    return {
        "of_positives": delong.difference_variances(placed, is_positive, first, second),
        "of_negatives": delong.difference_variances(placed, ~is_positive, first, second),
    }


def _bootstrap_errors(
    names: Sequence[str],
    entries: Sequence[_Entry],
    first: Integers,
    second: Integers,
    progress: Progress,
) -> Floats:
    by_name = [entries[names.index(name)] for name in sorted(names)]
    outputs, tiers = (each.output for each in by_name), (each.tiers() for each in by_name)
    draws = PairedDraws(entries[0].truth, outputs, tiers, progress=progress)
    resampled = np.array(in_parallel(lambda entry: entry.resampled(draws, progress), entries))
    # A resample in which the metric is undefined is passed over.
    swings = np.ma.masked_invalid(resampled[first] - resampled[second])
    return np.asarray(np.ma.filled(swings.std(axis=1, ddof=1), 0.0))
