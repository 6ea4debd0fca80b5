"""Compares models case by case: by DeLong's test, McNemar's or a paired bootstrap."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from core.analysis import comparison
from core.analysis.areas import SCORE_METRICS, Areas
from core.analysis.entries import Decided, Entry, Scored
from core.analysis.points import Assessment, assessments
from core.comparison import paired
from core.comparison.paired import Outcome
from core.comparison.ranks import differences
from core.comparison.settings import Settings, Test
from core.comparison.verdict import Verdict, pair_places
from core.curves import delong
from core.curves.paired_draws import PairedDraws
from core.data import Design, Floats, Integers, Predictions
from core.errors import InputError, Progress
from core.metrics.value import Value
from core.parallel import in_parallel
from core.project import Project

# Below this, threads cost more than they save.
_MANY_ROWS = 50_000


def compare_cases(
    project: Project, settings: Settings, notes: list[str], progress: Progress
) -> Verdict:
    models = assessments(project)
    names = tuple(one.name for one in models)
    first, second = pair_places(names, settings.control)
    key = comparison.metric_of(project)
    comparison.check_comparable(key, models)
    deciders = _deciders(key, models)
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
        right = [entry.truth == entry.output for entry in entries if isinstance(entry, Decided)]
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
        blocks=round(len(entries[0].truth) / predictions.rows_per_test),
        means=means,
        first=first,
        second=second,
        outcomes=outcomes,
        deciding=deciding,
        deciders=deciders,
        effects=odds,
        effect_name="" if odds is None else "Odds ratio",
        widening=widening,
        chosen_thresholds=has_chosen_thresholds(key, models),
    )


def has_chosen_thresholds(key: str, models: Sequence[Assessment]) -> bool:
    return key not in SCORE_METRICS and any(one.is_tuned for one in models)


def p_with_thresholds_rechosen(project: Project, verdict: Verdict, progress: Progress) -> Floats:
    """For each pair of a comparison by folds: the paired bootstrap's p on the pooled cases."""
    models = [one for one in assessments(project) if one.name in verdict.models]
    entries = _entries(comparison.metric_of(project), models, [], progress)
    means = np.array([entry.value.number for entry in entries], dtype=float)
    errors = _bootstrap_errors(verdict.models, entries, verdict.first, verdict.second, progress)
    return paired.z_test(means[verdict.first] - means[verdict.second], errors, verdict.alpha).p


def _deciders(key: str, models: Sequence[Assessment]) -> tuple[Test, ...]:
    if models[0].predictions.rows_per_test > 1:
        # DeLong's and McNemar's tests take every row as independent.
        return (Test.BOOTSTRAP,)
    if key == "auc" and not Areas(models[0]).is_macro:
        return Test.DELONG, Test.BOOTSTRAP
    if key not in ("accuracy", "error_rate"):
        return (Test.BOOTSTRAP,)
    if models[0].predictions.leave_one_out or has_chosen_thresholds(key, models):
        # Only the bootstrap can allow for shared training rows, or for the luck of a threshold.
        return Test.BOOTSTRAP, Test.MCNEMAR
    return Test.MCNEMAR, Test.BOOTSTRAP


def _entries(
    key: str, models: Sequence[Assessment], notes: list[str], progress: Progress
) -> list[Entry]:
    predictions = models[0].predictions
    if predictions.folds and not predictions.leave_one_out:
        notes.append(
            "The cases come from folds, each with its own fitted model. A test on cases leaves "
            "out how those vary, so it rejects too often as a test of the methods."
        )
    rows = _each_case_once(predictions, notes)
    if key in SCORE_METRICS:
        return [Scored(key, Areas(one, rows)) for one in models]
    taken = slice(None) if rows is None else rows
    decisions = [comparison.fair_decisions(one, notes, progress) for one in models]
    return [
        Decided(key, Areas(one, rows), one.truth[taken], given[taken])
        for one, given in zip(models, decisions, strict=True)
    ]


def _each_case_once(predictions: Predictions, notes: list[str]) -> Integers | None:
    """The rows of the first fold that each case is tested in; None where that is all of them."""
    folds, cases = predictions.folds, predictions.cases
    if predictions.rows_per_test > 1:
        notes.append("A case has several rows. All count, but the test takes them as one case.")
    if folds is None or predictions.folds_per_case == 1:
        return None
    notes.append("Cases are tested several times, so each counts by its first test.")
    if cases is None:
        return np.flatnonzero(folds.repeats[folds.codes] == 0)
    first = np.full(int(cases.max()) + 1, len(folds.names))
    np.minimum.at(first, cases, folds.codes)
    return np.flatnonzero(folds.codes == first[cases])


def _values(names: Sequence[str], entries: Sequence[Entry], progress: Progress) -> Floats:
    def measure(entry: Entry) -> Value:
        progress("Measuring each model", None)
        return entry.value

    values = in_parallel(measure, entries, len(entries[0].truth) > _MANY_ROWS)
    for name, entry, value in zip(names, entries, values, strict=True):
        if value.number is None:
            problem = f"{comparison.COMPARABLE[entry.key]} is undefined for {name}. {value.note}"
            raise InputError(problem, flag="--metric NAME")
    return np.array([value.number for value in values], dtype=float)


def _delong_variances(
    entries: Sequence[Entry], first: Integers, second: Integers, progress: Progress
) -> dict[str, Floats]:
    areas = [entry.areas for entry in entries if isinstance(entry, Scored)]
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
    entries: Sequence[Entry],
    first: Integers,
    second: Integers,
    progress: Progress,
) -> Floats:
    by_name = [entries[names.index(name)] for name in sorted(names)]
    outputs = (column for each in by_name for column in each.contents)
    tiers = (each.tiers() for each in by_name)
    together = entries[0].areas.one.predictions.rows_per_test
    draws = PairedDraws(entries[0].truth, outputs, tiers, together, progress)

    def errors(resampled: list[Floats]) -> Floats:
        # A resample in which the metric is undefined is passed over.
        every = np.array(resampled)
        swings = np.ma.masked_invalid(every[first] - every[second])
        return np.asarray(np.ma.filled(swings.std(axis=1, ddof=1), 0.0))

    fixed = errors(in_parallel(lambda entry: entry.resampled(draws, progress), entries))
    decided = [entry for entry in entries if isinstance(entry, Decided)]
    if not any(entry.one.is_tuned for entry in decided):
        return fixed
    # The wider, since a rate that the rule holds still would hardly move when it chooses again.
    return np.maximum(
        fixed, errors(in_parallel(lambda own: own.rechosen(draws, progress), decided))
    )
