"""Questions and notes about columns that can be read, but may not mean what they seem to."""

from collections.abc import Mapping

import numpy as np

from core.data import Floats, Integers, Mask, Model, Predictions
from core.reading.choices import Plan, Question, Reading, Role
from core.reading.columns.class_columns import sampled_keys
from core.reading.columns.structure import names_a_person, same_irregular_run
from core.reading.columns.truth import CONVINCING_ROWS, high_side, named_as_class, shares_labels
from core.reading.habits import mentions
from core.reading.numbers import code_for_none
from core.reading.predictions.outputs import Output
from core.reading.table import REPEATED_HEADER, SAMPLE_ROWS, Column
from core.text import exact, listed, quoted

# So many times more scores just under 1 than just outside 0 to 1 show that they are probabilities.
_CLIFF = 12


def _could_be_a_model(column: Column, truth: Column) -> bool:
    """Numbers that vary, or classes that are right more often than the largest class is."""
    if shares_labels(column, truth):
        actual = sampled_keys(truth)
        largest = np.unique(actual, return_counts=True)[1].max()
        return bool((sampled_keys(column) == actual).sum() > largest)
    varies = column.numeric and len(column.labels) not in (1, 2) and np.ptp(column.sample_numbers)
    return bool(varies) or (column.numeric and mentions(column.name, "learner"))


def tell_of_possible_models(plan: Plan, truth: Column) -> None:
    """A column that is taken for a feature by its name alone is not dropped in silence."""
    found = [c for c in plan.free if not (c.empty or names_a_person(c))]
    found = [column for column in found if _could_be_a_model(column, truth)]
    # Only the first few are named.
    found.sort(key=lambda c: (not mentions(c.name, "score", "learner"), not c.in_unit_range))
    if names := listed((quoted(column.name) for column in found), 8):
        unused = "are not used as models" if found[1:] else "is not used as a model"
        plan.note(f"{names} {unused}.")


def ask_about_bare_confidence(plan: Plan, outputs: list[Output]) -> None:
    """The confidence of the predicted class cannot be converted without the predicted class."""
    for output in outputs:
        score = None if output.predicted else output.scores.get(None)
        if not score or plan.is_chosen(score) or plan.table.rows < 2 * CONVINCING_ROWS:
            continue
        if not score.in_unit_range or (lowest := score.sample_numbers.min()) < 0.5:
            continue
        # A similarity can start anywhere, so without a hint it has to start right at a half.
        hinted = mentions(score.name, "confidence") or any(map(named_as_class, plan.free))
        if (hinted and lowest < 0.6) or 0.5 < lowest < 0.51:
            plan.ask(
                f"{quoted(score.name)} is never under 0.5, like a confidence in whichever class is "
                "predicted, and no column has those classes. Is it the positive class's score?",
                "--score COL if it is, or --predicted COL",
            )


def ask_about_second_run(plan: Plan, truth: Column) -> None:
    """Files that are joined end to end may hold two models, and not more cases of one."""
    table = plan.table
    headers = next((own.lines for own in table.left_out if own.reason == REPEATED_HEADER), None)
    if headers is None:
        return
    start = int(np.searchsorted(table.lines_of(np.arange(table.rows)), headers[0]))
    # A title may stand above each header.
    length = max(min(start, table.rows - start) - 2, 0)

    def runs(column: Column) -> tuple[Integers, Integers]:
        return column.values[:length], column.values[start : start + length]

    def differ(*roles: Role) -> bool:
        return not all(np.array_equal(*runs(column)) for column in plan.having(*roles))

    if differ(Role.ID, Role.FOLD, Role.MODEL, Role.DATASET) or not differ(
        Role.SCORE, Role.PREDICTED
    ):
        return
    is_open = not any(map(plan.is_chosen, plan.having(Role.SCORE, Role.PREDICTED)))
    if is_open and same_irregular_run(*runs(truth), len(truth.labels)):
        plan.ask(
            f"From line {headers[0]} of {table.name} the same cases seem to come again. "
            "Are all its rows one model's? If not, give each model a file of its own.",
            "--score COL or --predicted COL if they are",
        )


def ask_about_scale(plan: Plan, column: Column, scores: Floats) -> None:
    """A code for a missing value, such as -999, or a percentage among probabilities."""
    lowest, highest = column.extent
    if (lowest > -1 and highest < 2) or plan.is_chosen(column):
        return
    if (code := code_for_none(scores)) is not None:
        line = plan.table.lines[int((column.numbers == code).argmax())]
        plan.ask(
            f"{quoted(column.name)} is otherwise never negative, but line {line} has "
            f"{exact(code)}. Is that a score? If it stands for none, empty those cells.",
            "--score COL if it is",
        )
        return
    some = scores[:: max(len(scores) // SAMPLE_ROWS, 1)]
    under_one = int(((some > 0.5) & (some < 1)).sum())
    just_outside = int((((some > 1) & (some < 2)) | ((some > -1) & (some < 0))).sum())
    if under_one < _CLIFF * max(just_outside, 1):
        return
    if len(far := scores[(scores <= -1) | (scores >= 2)]):
        line = plan.table.lines[int((column.numbers == far[0]).argmax())]
        plan.ask(
            f"{quoted(column.name)} seems to hold probabilities, but line {line} has "
            f"{exact(far[0])}. Is that a score on the same scale? If not, correct or empty it.",
            "--score COL if it is",
        )


def _rises_with_being_right(scores: Floats, right: Mask) -> bool:
    if min(right.sum(), (~right).sum()) < 5 or np.ptp(scores) == 0:
        return False
    return bool(np.corrcoef(scores, right)[0, 1] * np.sqrt(len(scores)) > 1.5)


def ask_about_certainty(plan: Plan, column: Column, model: Model, truth: Integers) -> None:
    """A score that is high for sure predictions of either class, on a scale of its own."""
    if len(model.scores) != 1 or model.predicted is None or plan.is_chosen(column):
        return
    [every] = model.scores.values()
    step = max(len(truth) // (10 * SAMPLE_ROWS), 1)
    scores, predicted, truth = every[::step], model.predicted[::step], truth[::step]
    if high_side(scores, predicted) is not None:
        return
    sides = [predicted == code for code in (0, 1)]
    if all(_rises_with_being_right(scores[side], (truth == predicted)[side]) for side in sides):
        plan.ask(
            f"{quoted(column.name)} seems to say how sure each prediction is, whichever its class. "
            "Is it a score of the positive class?",
            "--score COL if it is, or --ignore COL",
        )


def ask_about_distances(
    reading: Reading, predictions: Predictions, columns: Mapping[str, Column]
) -> None:
    """A score that is named as a distance, and is lower for the positive class."""
    if reading.positive is None or reading.choices.positive is not None:
        return
    for model in predictions.models:
        if None not in model.scores or model.reversed:
            continue
        if not mentions(columns[model.name].name, "distance"):
            continue
        scores = model.scores[None]
        positive = predictions.truth == predictions.classes.index(reading.positive)
        if positive.any() and scores[positive].mean() < scores[~positive].mean():
            name, label = quoted(columns[model.name].name), quoted(reading.positive)
            flag = "--lower-is-positive COL if so, or --positive LABEL"
            reading.questions.append(Question(f"Does a low {name} stand for {label}?", flag))
