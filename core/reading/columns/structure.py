"""Finds the columns that say where a row belongs: its fold, case, model and data set."""

import numpy as np

from core import limits
from core.data import Integers
from core.reading.choices import Plan, Role
from core.reading.columns.pairing import combined, ranked
from core.reading.columns.splits import marks_training_rows
from core.reading.habits import mentions, names_a_fold, only_says, words
from core.reading.table import SAMPLE_ROWS, Column
from core.text import listed, quoted

# In a longer table, 1, 2, 3 and so on are row numbers even under "Obs".
_MOST_TYPED_ROWS = 20


def find_structure(plan: Plan) -> None:
    chosen = {use.role for use in plan.uses.values()}
    for column in plan.free:
        if only_says(column.name, "weight", "id") and mentions(column.name, "weight"):
            plan.give(column, Role.UNUSED, "Weights are not applied.")
            plan.note(
                f"The weights in {quoted(column.name)} are not applied: each row counts once."
            )
        elif only_says(column.name, "train size", "test size"):
            plan.give(column, Role.UNUSED, "It gives the size of a fold's training or test set.")
        elif column.fractional:
            continue
        elif marks_training_rows(column):
            plan.give(column, Role.SPLIT, "Its values say which rows were trained on.")
        elif _numbers_trials(column):
            if not column.all_different:
                plan.give(column, Role.UNUSED, "It numbers the trials, and each row is one.")
        elif Role.FOLD not in chosen and (reason := fold_reason(column)):
            plan.give(column, Role.FOLD, reason)
        elif only_says(column.name, "dataset") and column.labels:
            plan.give(column, Role.DATASET, "Its name says so.")
    _find_id(plan)


def _numbers_trials(column: Column) -> bool:
    """A trial is a repeat where its rows stand together, and otherwise one case of a study."""
    if not (only_says(column.name, "id") and mentions(column.name, "repeat")):
        return False
    start = column.values[:SAMPLE_ROWS]
    return 2 * int(np.count_nonzero(start[1:] != start[:-1])) > len(start)


def fold_reason(column: Column) -> str:
    if only_says(column.name, "fold", "repeat"):
        return "Its name says so."
    of_cases = mentions(column.name, "truth", "class", "predicted", "score")
    if "fold" in words(column.name) and not (of_cases or names_a_fold(column.name)):
        return "Its name says so."
    values = [column.text(row) for row in range(min(len(column.values), 50))]
    if not mentions(column.name, "truth", "class", "predicted") and all(map(names_a_fold, values)):
        return "Its values name folds."
    return ""


def is_repeat(column: Column) -> bool:
    named = mentions(column.name, "repeat") or mentions(column.text(0), "repeat")
    return named and not (mentions(column.name, "fold") or mentions(column.text(0), "fold"))


def counts_rows(column: Column) -> bool:
    """Whether it runs 1, 2, 3, as row numbers do."""
    if not column.numeric or column.fractional or len(column.values) < 6:
        return False
    start = column.take(slice(200)).numbers
    return bool(np.isfinite(start).all() and start[0] in (0, 1) and (np.diff(start) == 1).all())


def named_as_id(column: Column) -> bool:
    if mentions(column.name, "truth", "class", "predicted", "score", "model"):
        return False
    ending = words(column.name)[-1:]
    return only_says(column.name, "id") or ending in (("id",), ("index",), ("idx",), ("name",))


def names_a_person(column: Column) -> bool:
    named = mentions(column.name, "person") and only_says(column.name, "person", "id")
    return named and not column.fractional and len(column.labels) not in (1, 2)


def _find_id(plan: Plan) -> None:
    def unnamed_index(column: Column) -> bool:
        first = column is plan.table.columns[0] and not column.named
        return first and (plan.table.has_header or (column.variety == 1 and not column.numeric))

    candidates = [
        column
        for column in plan.free
        if not column.fractional
        and (named_as_id(column) or unnamed_index(column) or counts_rows(column))
        and len(column.labels) not in (1, 2)
        and not mentions(column.name, "score")
        and not (mentions(column.name, "truth") and len(column.values) <= _MOST_TYPED_ROWS)
    ]
    # An unnamed index mostly numbers the rows of its own file, so a named id is better.
    candidates.sort(key=lambda c: (not named_as_id(c) or "unnamed" in words(c.name), -c.variety))
    for column in candidates:
        if plan.first(Role.ID):
            plan.give(column, Role.UNUSED, "It identifies rows, but another column is the id.")
        else:
            named = named_as_id(column)
            plan.give(column, Role.ID, "Its name says so." if named else "It numbers the rows.")


def find_model_columns(plan: Plan, truth: Column) -> None:
    """The column, or the settings, under which several models' rows are stacked."""
    if plan.first(Role.MODEL):
        return
    ids = plan.first(Role.ID)
    recurring = ids if ids and not ids.all_different else None
    free = [c for c in plan.free if not (c.labels and c.labels.keys() <= truth.labels.keys())]
    named = [column for column in free if column.labels and only_says(column.name, "model")]
    if ids and not recurring:
        # Each case is there once, so "method" may be a trait of the case.
        named = [column for column in named if len(set(column.labels.values())) == 1]
    settings = []
    if recurring or not (named or (ids and ids.named)):
        others = [c for c in free if c not in named and not only_says(c.name, "part of a case")]
        settings = [c for c in others if _evenly_used(c) and _repeats(c, recurring, truth)]
    # Names are taken first, and a setting only where it tells more models apart.
    stack: list[Column] = []
    for column in [*named, *sorted(settings, key=lambda column: column.numeric)]:
        if not stack or _groups([*stack, column]) > _groups(stack):
            stack = [column] if stack and _groups(stack) == 1 else [*stack, column]
    for column in stack:
        reason = "The same cases come under each of its values."
        plan.give(column, Role.MODEL, "Its name says so." if column in named else reason)
    unsure = [
        column for column in stack if column not in named and (column.numeric or not recurring)
    ]
    if unsure and not (recurring and plan.first(Role.FOLD)):
        plan.ask(
            f"The same cases seem to come under each value of "
            f"{listed(quoted(column.name) for column in unsure)}. Is each value a model?",
            "--model-column COL if so, or --ignore COL",
        )


def _evenly_used(column: Column) -> bool:
    """Whether it has a few values, each on equally many rows."""
    distinct = column.variety * len(column.sample.values)
    if not 1 < distinct <= min(limits.MODELS, len(column.values) / 4):
        return False
    counts = column.text_counts
    return len(np.unique(counts[counts > 0])) == 1


def _groups(columns: list[Column]) -> int:
    return len(ranked(combined([column.coded[0] for column in columns]))[0])


def _repeats(column: Column, ids: Column | None, truth: Column) -> bool:
    """Whether its first two values have the same ids or, with no ids, the same run of truths."""
    codes = column.coded[0]
    first, second = (codes == code for code in np.flatnonzero(column.text_counts)[:2])
    if ids:
        return np.array_equal(np.sort(ids.values[first]), np.sort(ids.values[second]))
    return same_irregular_run(truth.values[first], truth.values[second], len(truth.labels))


def same_irregular_run(first: Integers, second: Integers, classes: int) -> bool:
    # Classes that are sorted, or that take turns, would match by design.
    changes = min(int((first[lag:] != first[:-lag]).sum()) for lag in (1, 2))
    return changes > 2 * classes + 5 and np.array_equal(first, second)
