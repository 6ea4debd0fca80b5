"""From a project to a Verdict. It loads the tests' distributions, so import it when it is needed."""

from dataclasses import replace

import numpy as np

from core.analysis import comparison
from core.analysis.areas import SCORE_METRICS, Areas
from core.analysis.points import Assessment, assessments
from core.comparison import paired
from core.comparison.blocks import compare_blocks
from core.comparison.paired import Outcome
from core.comparison.settings import TEST_NAMES, Settings, Test
from core.comparison.verdict import Verdict, pair_places
from core.curves.bootstrap import PairedDraws
from core.curves.delong import placements, variance_of_difference
from core.data import Design, Floats, Integers, Results
from core.errors import InputError, Progress, no_progress
from core.metrics.confusion import Confusion
from core.project import Project
from core.text import listed


def verdict_of(project: Project, progress: Progress = no_progress) -> Verdict:
    notes: list[str] = []
    return verdict_on(project, comparison.shown_results(project, notes, progress), notes, progress)


def verdict_on(
    project: Project, results: Results | None, notes: list[str], progress: Progress
) -> Verdict:
    settings = comparison.settings_of(project, results)
    if results is not None:
        verdict = compare_blocks(results, settings, progress)
    else:
        verdict = _compare_cases(project, settings, notes, progress)
    key = "" if comparison.uses_table(project) else comparison.metric_of(project)
    return replace(verdict, metric_key=key, notes=list(dict.fromkeys([*notes, *verdict.notes])))


def _compare_cases(
    project: Project, settings: Settings, notes: list[str], progress: Progress
) -> Verdict:
    models = assessments(project)
    names = tuple(one.name for one in models)
    first, second = pair_places(names, settings.control)
    key = comparison.metric_of(project)
    rows = _each_case_once(models[0], notes)
    truth = models[0].predictions.truth if rows is None else models[0].predictions.truth[rows]
    areas = [Areas(one, rows) for one in models]
    decisions = []
    if key in SCORE_METRICS:
        values = [each.value(key) for each in areas]
    else:
        for one in models:
            given = comparison.fair_decisions(one, notes, progress)
            decisions.append((one.truth, given) if rows is None else (one.truth[rows], given[rows]))
        tallies = [
            replace(one.tally, confusion=Confusion.of(one.labels, *pair), rows_per_case=1.0)
            for one, pair in zip(models, decisions, strict=True)
        ]
        values = [tally[key] for tally in tallies]
    for name, value in zip(names, values, strict=True):
        if value.number is None:
            problem = f"{comparison.COMPARABLE[key]} is undefined for {name}. {value.note}"
            raise InputError(problem, flag="--metric NAME")
    means = np.array([value.number for value in values], dtype=float)
    difference = means[first] - means[second]
    difference[abs(difference) <= 1e-14 * abs(means).max()] = 0

    deciders: tuple[Test, ...] = (Test.BOOTSTRAP,)
    if key == "auc" and not any(each.is_macro for each in areas):
        deciders = (Test.DELONG, Test.BOOTSTRAP)
    elif key in ("accuracy", "error_rate"):
        deciders = (Test.MCNEMAR, Test.BOOTSTRAP)
    deciding = settings.test or deciders[0]
    if deciding not in deciders:
        raise InputError(
            f"The {TEST_NAMES[deciding]} test cannot decide on {comparison.COMPARABLE[key]} for cases.",
            flag=f"--test {listed(deciders, last='or')}",
        )

    outcomes: dict[Test, Outcome] = {}
    if Test.DELONG in deciders:
        outcomes[Test.DELONG] = paired.z_test(
            difference, _delong_errors(areas, first, second, progress), settings.alpha
        )
    if Test.MCNEMAR in deciders:
        right = [actual == given for actual, given in decisions]
        outcomes[Test.MCNEMAR] = paired.mcnemar(right, first, second, difference, settings.alpha)
    if deciding is Test.BOOTSTRAP:
        draws = PairedDraws(truth)
        if key in SCORE_METRICS:
            resampled = np.array([_resampled_area(key, each, draws, progress) for each in areas])
        else:
            resampled = np.array(
                [
                    [
                        replace(
                            tally,
                            confusion=Confusion(tally.confusion.labels, counts.reshape(size, size)),
                        )[key].number
                        for counts in draws.counts(
                            actual[draws.rows].astype(np.intp) * size + given[draws.rows],
                            tally.confusion.counts.ravel(),
                            progress,
                        )
                    ]
                    for tally, (actual, given) in zip(tallies, decisions, strict=True)
                    if (size := len(tally.confusion.labels))
                ],
                dtype=float,
            )
        # A resample in which the metric is undefined is passed over.
        swings = np.ma.masked_invalid(resampled[first] - resampled[second])
        errors = np.ma.filled(swings.std(axis=1, ddof=1), 0.0)
        outcomes[Test.BOOTSTRAP] = paired.z_test(
            difference, np.where(errors > 1e-13 * abs(means).max(), errors, 0), settings.alpha
        )
    return Verdict(
        Design.CASES,
        comparison.metric_name(key, models[0]),
        comparison.higher_is_better(key),
        settings, names, len(truth), means, first, second, outcomes, deciding, deciders,
    )  # fmt: skip


def _each_case_once(one: Assessment, notes: list[str]) -> Integers | None:
    predictions = one.predictions
    if predictions.rows_per_case == 1:
        return None
    notes.append("Cases recur, so each counts once: by its first prediction.")
    if predictions.cases is not None:
        return np.sort(np.unique(predictions.cases, return_index=True)[1])
    folds = predictions.folds
    return np.flatnonzero(folds.repeats[folds.codes] == 0) if folds else None


def _delong_errors(
    areas: list[Areas], first: Integers, second: Integers, progress: Progress
) -> Floats:
    positive = areas[0].one.positive
    is_positive = areas[0].truth == positive
    placed = []
    for each in areas:
        progress("DeLong's test", len(placed) / len(areas))
        if score := each.score(positive):
            placed.append(placements(score, is_positive))
    variances = [
        variance_of_difference(placed[a], placed[b], is_positive)
        for a, b in zip(first, second, strict=True)
    ]
    if None in variances:
        raise InputError("DeLong's test needs at least two cases of each class.")
    errors = np.sqrt(np.array(variances, dtype=float))
    return np.where(errors > 1e-14, errors, 0)


def _resampled_area(key: str, areas: Areas, draws: PairedDraws, progress: Progress) -> Floats:
    of_steps = SCORE_METRICS[key].of_steps
    if of_steps is None:
        losses = areas.losses(key)
        if losses is None:
            raise InputError(f"The scores of {areas.one.name} are not probabilities.")
        return draws.swings(losses[draws.rows], progress) / len(losses)
    by_class = [
        of_steps(draws.steps(curve, score, areas.truth == label, progress), areas.one)
        for label, curve in areas.curves.items()
        if curve.defined and (score := areas.score(label))
    ]
    return np.asarray(np.mean(by_class, axis=0))
