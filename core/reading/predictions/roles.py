"""Gives each column of a table of predictions its role."""

from collections.abc import Sequence
from string import digits

import numpy as np

from core.labels import NO, YES
from core.reading.choices import Plan, Role
from core.reading.columns.class_columns import (
    agreement_with_largest,
    named_groups,
    sampled_keys,
)
from core.reading.columns.structure import find_model_columns, find_structure
from core.reading.columns.truth import (
    CONVINCING_ROWS,
    both_yes_or_no,
    classes_of,
    find_truth,
    named_as_class,
    named_as_truth,
    shares_labels,
)
from core.reading.habits import HABITS, mentions, only_says, without, words
from core.reading.predictions.doubts import (
    ask_about_bare_confidence,
    ask_about_second_run,
    tell_of_possible_models,
)
from core.reading.predictions.outputs import Output, a_cut_gives, identity, name_models, paired
from core.reading.predictions.probabilities import find_class_columns, find_vectors
from core.reading.table import Column
from core.text import listed, quoted

SCORES_OR_FEATURES = "--score COL (with --positive LABEL and --lower-is-positive COL as needed)"


def plan_predictions(plan: Plan, named_models_only: bool) -> None:
    find_structure(plan)
    truth = find_truth(plan)
    find_model_columns(plan, truth)
    chosen = [c for c in plan.having(Role.SCORE, Role.PREDICTED) if plan.is_chosen(c)]
    scores_are_given = named_models_only and bool(plan.having(Role.SCORE))

    _find_named_predictions(plan, truth)
    outputs = find_class_columns(plan, truth)
    outputs += find_vectors(plan, truth, outputs)
    if not scores_are_given:
        _find_named_scores(plan, truth)
    _find_implied_predictions(plan, truth, outputs)
    if not plan.having(Role.SCORE, Role.PREDICTED):
        _find_unnamed_outputs(plan, truth)
    elif not plan.having(Role.SCORE) and not (named_models_only and chosen):
        _find_score_behind_prediction(plan)

    grouped = [column for output in outputs for column in output.columns]
    outputs += [Output(c.name, {None: c}) for c in plan.having(Role.SCORE) if c not in grouped]
    outputs = paired(plan, truth, outputs)
    if named_models_only and chosen:
        for output in [o for o in outputs if not any(c in chosen for c in o.columns)]:
            outputs.remove(output)
            for column in output.columns:
                plan.give(column, Role.UNUSED, "Other models were asked for.")
    if not outputs:
        problem = f"Beside the true class {quoted(truth.name)} there is no score or prediction."
        raise plan.error(problem, "--score COL or --predicted COL")
    ask_about_bare_confidence(plan, outputs)
    ask_about_second_run(plan, truth)
    name_models(plan, truth, outputs)
    if not (named_models_only and chosen):
        tell_of_possible_models(plan, truth)
    for column in plan.free:
        plan.give(column, Role.UNUSED, "It is not named as a score or a prediction.")
        if mentions(column.name, "score", "predicted", "learner") and column.empty:
            plan.give(column, Role.UNUSED, "It is empty.")
            plan.note(f"{quoted(column.name)} is not used: it is empty.")


def _named_as(column: Column, truth: Column, *habits: str) -> bool:
    """Whether its name says so, and is no remark on such a column, as prediction_time is."""
    own = set(without(column.name, "score", "predicted")) - {"is", *words(truth.name)}
    remarks = own & HABITS["of an output"]
    remark = bool(remarks) and own - remarks <= HABITS["class"]
    # Alone, "hat" is R's word for leverage.
    return mentions(column.name, *habits) and not remark and words(column.name) != ("hat",)


def _find_named_predictions(plan: Plan, truth: Column) -> None:
    foreign = []
    for column in plan.free:
        if not _named_as(column, truth, "predicted") or not column.labels:
            continue
        if mentions(column.name, "score") and column.numeric:
            continue
        # Whole numbers beyond the classes, such as votes, are scores.
        if column.numeric and len(classes_of(column)) > len(classes_of(truth)) + 1:
            continue
        same = shares_labels(column, truth) or shares_labels(truth, column)
        if same or both_yes_or_no(column, truth):
            plan.give(column, Role.PREDICTED, "Its name says so, and its values are classes.")
        elif not (column.numeric and named_groups([column], classes_of(truth))):
            foreign.append(column)
    # Alone, such a column is reported later, as naming none of the classes.
    role = Role.UNUSED if plan.having(Role.PREDICTED) else Role.PREDICTED
    for column in foreign:
        plan.give(column, role, "It is named as a prediction, but its values are not the classes.")
        if role is Role.UNUSED:
            plan.note(f"{quoted(column.name)} is not used: its values are not the classes.")


def _says_only_score(column: Column) -> bool:
    return not without(column.name, "score", "predicted", "class")


def _scores_something_else(plan: Plan, truth: Column, score: Column, among_features: bool) -> bool:
    """Whether it is a feature such as credit_score, beside the predictions of a model."""
    predicted = plan.having(Role.PREDICTED)
    own = set(identity(score.name, truth)) - set(words(truth.name))
    if not own or not predicted or mentions(score.name, "learner", "confidence", "predicted"):
        return False
    if "score" not in words(score.name) or (score.in_unit_range and not among_features):
        return False
    return not any(
        identity(column.name, truth) or a_cut_gives(score, column) for column in predicted
    )


def _are_all_models(plan: Plan, named: list[Column], others: list[Column]) -> bool:
    """Whether no column is truly named as a score, as with Decision Tree beside Ours."""
    learners_only = not any(
        mentions(" ".join(without(column.name, "score or learner")), "score", "predicted")
        or (_says_only_score(column) and not mentions(column.name, "learner"))
        for column in named
    )
    alike = all(column.in_unit_range for column in (*named, *others))
    return learners_only and alike and not plan.having(Role.SCORE, Role.PREDICTED)


def _find_named_scores(plan: Plan, truth: Column) -> None:
    named = []
    for column in plan.free:
        if not _named_as(column, truth, "score", "predicted") or column.empty:
            continue
        if mentions(column.name, "truth") and mentions(column.name, "class"):
            plan.give(column, Role.UNUSED, "It is made from the true class.")
        elif mentions(column.name, "spread"):
            plan.give(column, Role.UNUSED, "It is the spread of a score.")
        elif column.numeric or _says_only_score(column):
            named.append(column)
    features = [column for column in plan.free if column.numeric and column not in named]
    if features and _are_all_models(plan, named, features):
        return
    for column in [c for c in named if _scores_something_else(plan, truth, c, bool(features))]:
        named.remove(column)
        plan.give(column, Role.UNUSED, "The predicted classes do not follow from it.")
        plan.note(f"{quoted(column.name)} is not used: the predictions do not follow from it.")
    plain = [column for column in named if column.in_unit_range or _says_only_score(column)]
    if len(features) > 1:
        # Among features, whole numbers under "score" or "P" may be one more.
        plain = [c for c in plain if c.fractional or c.in_unit_range or not c.numeric]
    if features and (plain or plan.having(Role.SCORE)):
        # Beside a model's own columns, credit_score is a feature.
        named = [c for c in named if c in plain or mentions(c.name, "learner")]
    elif features and named and not plan.having(Role.PREDICTED) and not named_as_truth(truth):
        _ask_scores(plan, named + features)
    plan.suggest_scores(named, "Its name says so, and its values are numbers.")
    one_for_each_class = len(named) == 2 and {c.name[-1] for c in named} == classes_of(truth)
    if one_for_each_class and not all(column.in_unit_range for column in named):
        plan.ask(
            f"Are {listed(quoted(c.name) for c in named)} two models? If they are one model's "
            "outputs for each class, give their difference or a probability as the score.",
            SCORES_OR_FEATURES,
        )
    if named:
        # logreg beside forest_score is a model too, but lr is as likely a learning rate.
        learners = [c for c in _learners(plan) if c.in_unit_range and len(c.name) > 2]
        plan.suggest_scores(learners, "It is named after a learner, and holds probabilities.")
        margins = [c for c in _learners(plan) if {"svm", "svc"} & set(words(c.name))]
        plan.suggest_scores(margins, "It is named after a learner, and holds numbers.")


def _learners(plan: Plan) -> list[Column]:
    return [
        column for column in plan.free if column.fractional and mentions(column.name, "learner")
    ]


def _find_implied_predictions(plan: Plan, truth: Column, outputs: list[Output]) -> None:
    """Label columns that are not named as predictions, but belong with a model's scores."""
    stems = {identity(output.stem, truth) for output in outputs} - {()}
    for column in plan.free:
        if not column.labels or not shares_labels(column, truth) or named_as_truth(column):
            continue
        of_a_learner = mentions(column.name, "learner")
        beside_truth = named_as_truth(truth) and named_as_class(column)
        if identity(column.name, truth) in stems:
            plan.give(column, Role.PREDICTED, "It has the name of a model, and holds classes.")
        elif plan.having(Role.PREDICTED) and not of_a_learner:
            continue
        elif _follows(plan, column, outputs):
            plan.give(column, Role.PREDICTED, "It follows from the scores.")
        elif plan.having(Role.SCORE, Role.PREDICTED) and (
            of_a_learner or (beside_truth and "correct" not in column.name.lower())
        ):
            plan.give(column, Role.PREDICTED, "It holds the same classes as the truth.")


def _follows(plan: Plan, column: Column, outputs: list[Output]) -> bool:
    """Whether it is the most probable class of a model, or a cut on a score."""
    for output in outputs:
        by_class = {label: score for label, score in output.scores.items() if label is not None}
        if len(by_class) > 1 and agreement_with_largest(by_class, column) > 0.99:
            return True
    convincing = plan.table.rows >= CONVINCING_ROWS or mentions(column.name, "class")
    return convincing and any(a_cut_gives(score, column) for score in plan.having(Role.SCORE))


def _find_score_behind_prediction(plan: Plan) -> None:
    for predicted in plan.having(Role.PREDICTED):
        numeric = [column for column in plan.free if column.fractional]
        cut = [column for column in numeric if a_cut_gives(column, predicted)]
        if len(cut) == 1 and (plan.table.rows >= CONVINCING_ROWS or len(numeric) == 1):
            plan.suggest_scores(cut, "A cut on it gives the predicted classes.")
    plan.suggest_scores(_learners(plan), "It is named after a learner, and holds numbers.")


def _is_by_product(plan: Plan, truth: Column, column: Column) -> bool:
    """Whether it is a model's residual or interval, or marks the rows that a model has right."""
    if mentions(column.name, "by-product"):
        # A reconstruction_error is a score.
        return not without(column.name, "by-product", "of a by-product")
    if not column.labels or not column.labels.keys() <= YES | NO:
        return False
    actual, said_yes = sampled_keys(truth), np.isin(sampled_keys(column), list(YES))
    # A model and its marks mirror each other, so the one that is further right is the marks.
    before = plan.table.columns[: plan.table.columns.index(column)]
    models = [c for c in before if c is not truth and c.labels and shares_labels(c, truth)]
    agreements = (((sampled_keys(model) == actual) == said_yes).mean() for model in models[:20])
    return plan.table.rows >= CONVINCING_ROWS and any(share in (0, 1) for share in agreements)


def _find_unnamed_outputs(plan: Plan, truth: Column) -> None:
    free = [column for column in plan.free if not column.empty]
    for column in [c for c in free if len(free) > 1 and _is_by_product(plan, truth, c)]:
        free.remove(column)
        plan.give(column, Role.UNUSED, "It is worked out from a model's output.")
        plan.note(f"{quoted(column.name)} is not used: it is worked out from a model's output.")
    found = free
    if named_as_truth(truth) or _learners(plan):
        found = [c for c in free if not only_says(c.name.rstrip(digits + "."), "aside")] or free
    labels = [
        column
        for column in found
        if shares_labels(column, truth) and "correct" not in column.name.lower()
    ]
    numeric = [column for column in found if column.numeric and column not in labels]
    # A column that never changes, or that only takes two values, is a setting or a trait.
    varied = [c for c in numeric if len(c.labels) not in (1, 2) and np.ptp(c.sample_numbers) > 0]
    numeric = varied if varied or labels else numeric
    found = labels + numeric
    traits = [c for c in free if c not in found and (len(c.labels) > 1 or c.fractional)]
    certain = (
        named_as_truth(truth)
        or plan.table.declared.get(truth.name) == "joined"
        or (len(found) == 1 and not traits)
        or all(mentions(column.name, "learner") for column in found)
    )
    for column in labels:
        plan.give(column, Role.PREDICTED, "It holds the same classes as the truth.")
    reason = "It stands beside the true class." if certain else "A guess: its values are numbers."
    plan.suggest_scores(numeric, reason)
    if found and not certain and (numeric or truth.numeric or traits):
        _ask_scores(plan, found)


def _ask_scores(plan: Plan, columns: Sequence[Column]) -> None:
    names = listed(quoted(column.name) for column in columns)
    which = f"Is {names} a score" if len(columns) == 1 else f"Which of {names} are scores"
    plan.ask(
        f"{which}, of which class, and pointing which way? "
        f"With only features and no score, {plan.table.name} is a data set.",
        SCORES_OR_FEATURES,
    )
