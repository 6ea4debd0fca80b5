"""Compares a project's models: on its table of results, fold by fold, or case by case."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from core.analysis.areas import SCORE_METRICS, Areas, fold_values
from core.analysis.held_out import held_out_decisions
from core.analysis.points import Assessment, assessments
from core.comparison.overlap import cautious_overlap
from core.comparison.settings import Settings
from core.data import Design, Floats, Folds, Integers, Predictions, Results
from core.errors import InputError, Progress, no_progress
from core.metrics.confusion import Confusion
from core.metrics.many import of_each
from core.metrics.names import METRICS
from core.metrics.table import Tally
from core.metrics.totals import Totals
from core.project import Project
from core.text import counted, listed, percent, quoted

COMPARABLE = {key: metric.name for key, metric in SCORE_METRICS.items()} | {
    key: metric.short for key, metric in METRICS.items() if key != "baseline_accuracy"
}
_ALIASES = {
    "error": "error_rate",
    "sensitivity": "recall",
    "tpr": "recall",
    "ap": "average_precision",
    "roc_auc": "auc",
}


def uses_table(project: Project) -> bool:
    wants_predictions = project.predictions is not None and project.comparison.from_predictions
    return project.results is not None and not wants_predictions


def design_of(predictions: Predictions) -> Design:
    folds = predictions.folds
    if folds is None or predictions.leave_one_out:
        return Design.CASES
    if folds.datasets:
        return Design.DATASETS
    repeated = folds.repeat_count > 1 or predictions.folds_per_case > 1.05
    return Design.REPEATED if repeated else Design.FOLDS


def metric_of(project: Project) -> str:
    """The chosen metric; else AUC where every model has it, and accuracy where not."""
    wanted = project.comparison.metric
    if wanted is not None:
        key = wanted.strip().lower().replace("-", "_").replace(" ", "_")
        if _ALIASES.get(key, key) not in COMPARABLE:
            problem = f"{quoted(wanted)} is not a metric. There is {listed(COMPARABLE, 30)}."
            raise InputError(problem, flag="--metric NAME")
        return _ALIASES.get(key, key)
    models = assessments(project)
    scored = all(one.curve and not one.predictions.leave_one_out for one in models)
    alike = len({Areas(one).is_macro for one in models}) < 2
    return "auc" if scored and alike else "accuracy"


def check_comparable(key: str, models: Sequence[Assessment]) -> None:
    """Refuses a metric that would not mean the same, or be fair, for all these models."""
    if key in SCORE_METRICS:
        if SCORE_METRICS[key].of_steps and models[0].predictions.leave_one_out:
            problem = (
                f"Leave-one-out gives no fair {COMPARABLE[key]}: a fold has one row, and pooling "
                "the folds biases it. Compare on accuracy or another metric of the matrix."
            )
            raise InputError(problem, flag="--metric NAME")
        partial = [one.name for one in models if one.model.scores and not Areas(one).is_macro]
        whole = [one.name for one in models if Areas(one).is_macro]
    else:
        partial = [one.name for one in models if not one.decides_among_all]
        whole = [one.name for one in models if one.decides_among_all]
    if partial and whole:
        problem = (
            f"{COMPARABLE[key]} would be of one class against the rest for {listed(partial)}, "
            f"but of all classes for {listed(whole)}. Compare models of one kind."
        )
        raise InputError(problem, flag="--ignore COL")


def higher_is_better(key: str) -> bool:
    return (SCORE_METRICS.get(key) or METRICS[key]).higher_is_better


def metric_name(key: str, one: Assessment) -> str:
    if key in METRICS:
        return one.tally.short_name_of(key)
    macro = Areas(one).is_macro and SCORE_METRICS[key].of_steps
    if key == "average_precision" and not macro and one.project.prevalence is not None:
        return f"{SCORE_METRICS[key].name} at {percent(one.project.prevalence)}"
    return SCORE_METRICS[key].name + (", macro" if macro else "")


def fair_decisions(one: Assessment, notes: list[str], progress: Progress) -> Integers:
    """Decisions that no row's own truth has had a say in, where the folds allow it."""
    if one.point.unmet:
        notes.append(f"{one.name} is at its starting point. {one.point.unmet}")
    if not one.rule_reads_truth:
        return one.decisions
    held_out = held_out_decisions(one, progress)
    if held_out is not None:
        notes.append("Each fold's threshold is chosen on the other folds.")
        return held_out
    if one.predictions.folds:
        notes.append(f"The threshold of {one.name} cannot be held out, which flatters it.")
    else:
        notes.append(
            "Thresholds are chosen on the very rows that they are scored on, which flatters them."
        )
    return one.decisions


def fold_results(project: Project, notes: list[str], progress: Progress = no_progress) -> Results:
    """The metric for each fold and model, or for each data set where there are several."""
    predictions, models = project.predictions, assessments(project)
    if predictions is None or predictions.folds is None or not models:
        raise InputError("Comparing by folds needs a fold column.", flag="--fold COL")
    folds, key = predictions.folds, metric_of(project)
    check_comparable(key, models)
    values = np.array([_by_fold(key, one, folds, notes, progress) for one in models]).T
    if np.isnan(values).all():
        raise InputError(
            f"{COMPARABLE[key]} is undefined in every fold. Choose another metric.",
            flag="--metric NAME",
        )
    design = design_of(predictions)
    blocks = folds.names
    if folds.datasets:
        blocks, values = _by_dataset(folds.datasets, values, notes)
    return Results(
        blocks,
        tuple(one.name for one in models),
        values,
        Design.FOLDS if design is Design.CASES else design,
        metric_name(key, models[0]),
        higher_is_better(key),
        _test_over_train(predictions),
    )


def _by_dataset(
    datasets: tuple[str, ...], values: Floats, notes: list[str]
) -> tuple[tuple[str, ...], Floats]:
    """Each data set's mean over those of its folds where every model has a value."""
    names = tuple(dict.fromkeys(datasets))
    if len(names) == len(datasets):
        return names, values
    notes.append("Each data set's folds are averaged first.")
    scored = ~np.isnan(values).all(axis=0)
    whole = ~np.isnan(values[:, scored]).any(axis=1)
    if lacking := int((~whole).sum()):
        notes.append(f"Left out {counted(lacking, 'fold')} where the metric is undefined.")
    means, owners = np.full((len(names), values.shape[1]), np.nan), np.array(datasets)
    for place, name in enumerate(names):
        if (own := whole & (owners == name)).any():
            means[place] = values[own].mean(axis=0)
    return names, means


def _by_fold(
    key: str, one: Assessment, folds: Folds, notes: list[str], progress: Progress
) -> Floats:
    if key in SCORE_METRICS:
        return fold_values(key, one, progress)
    decisions = fair_decisions(one, notes, progress)
    progress("Measuring each fold", None)
    totals = Totals.of_groups(folds.codes, one.truth, decisions, one.tally.costs)
    return of_each(key, totals, one.tally)


def fold_tally(one: Assessment, decisions: Integers, rows: Integers) -> Tally:
    """One fold's matrix, for showing the working of its value."""
    return replace(one.tally, confusion=Confusion.of(one.labels, one.truth[rows], decisions[rows]))


def _test_over_train(predictions: Predictions) -> float | None:
    folds = predictions.folds
    if folds is None or folds.datasets:
        return None
    if folds.test_over_train is not None:
        return folds.test_over_train
    tested = predictions.rows / len(folds.names)
    trained = predictions.rows / predictions.folds_per_case - tested
    return tested / trained if trained >= 1 else None


def overlap_factor(predictions: Predictions) -> float:
    """How much wider the allowance for shared training rows makes a standard error over cases."""
    folds = predictions.folds
    if folds is None:
        return 1.0
    splits = len(folds.names) / len(set(folds.datasets or [None]))
    per_repeat = splits / predictions.folds_per_case
    ratio = folds.test_over_train or (1 / (per_repeat - 1) if per_repeat > 1.01 else 0)
    if not predictions.leave_one_out:
        ratio = cautious_overlap(ratio, splits, repeated=folds.repeat_count > 1)
    return math.sqrt(max(per_repeat * (1 / splits + ratio), 1))


def eligible(project: Project, notes: list[str]) -> Project:
    """Less the models that miss a rule which others keep, where the metric hangs on it."""
    if uses_table(project) or project.predictions is None or metric_of(project) in SCORE_METRICS:
        return project
    models = assessments(project)
    unmet = [one for one in models if one.point.unmet]
    if len(unmet) in (0, len(models)):
        return project
    if len(models) - len(unmet) < 2 or project.comparison.control in [one.name for one in unmet]:
        why = f"{unmet[0].name} does not meet the rule. {unmet[0].point.unmet}"
        raise InputError(f"{why} Choose another rule, or compare on AUC.", flag="--at RULE")
    notes += [f"{one.name} is left out: it does not meet the rule." for one in unmet]
    return replace(project, hidden=project.hidden.union(one.name for one in unmet))


def shown_results(
    project: Project, notes: list[str], progress: Progress = no_progress
) -> Results | None:
    """The table that the comparison is made on; None where it is made on cases."""
    if uses_table(project):
        return project.results
    if project.predictions is None:
        raise InputError("There is nothing to compare: open predictions or a table of results.")
    if (project.comparison.design or design_of(project.predictions)) is Design.CASES:
        return None
    return fold_results(eligible(project, notes), notes, progress)


def settings_of(project: Project, results: Results | None) -> Settings:
    """A control that is no longer among the models is no control."""
    settings = project.comparison
    models = results.models if results else project.shown_names
    return settings if settings.control in (None, *models) else replace(settings, control=None)
