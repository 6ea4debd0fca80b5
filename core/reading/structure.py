"""Finds the columns that say where a row belongs: its fold, case, model and data set."""

import numpy as np

from core import limits
from core.reading.choices import Plan, Role
from core.reading.habits import HABITS, mentions, names_a_fold, only_says, words
from core.reading.table import Column


def find_structure(plan: Plan) -> None:
    chosen = {use.role for use in plan.uses.values()}
    for column in plan.free:
        if column.fractional:
            if only_says(column.name, "weight", "id") and mentions(column.name, "weight"):
                plan.give(column, Role.UNUSED, "Weights are not applied.")
                plan.note(f'The weights in "{column.name}" are not applied: every row counts once.')
        elif _marks_training_rows(column):
            plan.give(column, Role.SPLIT, "Its values say which rows were trained on.")
        elif Role.FOLD not in chosen and (reason := fold_reason(column)):
            plan.give(column, Role.FOLD, reason)
        elif only_says(column.name, "dataset") and column.labels:
            plan.give(column, Role.DATASET, "Its name says so.")
    _find_id(plan)


def _marks_training_rows(column: Column) -> bool:
    values = set(column.labels)
    return (
        not mentions(column.name, "truth", "class", "predicted")
        and values <= HABITS["training"] | HABITS["held out"]
        and bool(values & HABITS["training"])
    )


def fold_reason(column: Column) -> str:
    if only_says(column.name, "fold", "repeat"):
        return "Its name says so."
    values = [column.text(row) for row in range(min(len(column.values), 50))]
    if not mentions(column.name, "truth", "class", "predicted") and all(map(names_a_fold, values)):
        return "Its values name folds."
    return ""


def counts_rows(column: Column) -> bool:
    """Whether it runs 1, 2, 3, as row numbers do."""
    if not column.numeric or column.fractional or len(column.values) < 6:
        return False
    start = column.take(slice(200)).numbers
    return bool(np.isfinite(start).all() and start[0] in (0, 1) and (np.diff(start) == 1).all())


def _find_id(plan: Plan) -> None:
    def named_as_id(column: Column) -> bool:
        if mentions(column.name, "truth", "class", "predicted", "score", "model"):
            return False
        ending = words(column.name)[-1:]
        return only_says(column.name, "id") or ending in (("id",), ("index",), ("idx",), ("name",))

    def unnamed_index(column: Column) -> bool:
        first = column is plan.table.columns[0] and not column.named
        return first and (plan.table.has_header or (column.variety == 1 and not column.numeric))

    candidates = [
        column
        for column in plan.free
        if not column.fractional
        and (len(column.labels) > 2 or not column.labels)
        and (named_as_id(column) or unnamed_index(column) or counts_rows(column))
        and not mentions(column.name, "score", "truth")
    ]
    # An unnamed index mostly numbers the rows of its own file, so a named id is better.
    candidates.sort(key=lambda c: (not named_as_id(c) or "unnamed" in words(c.name), -c.variety))
    for column in candidates:
        if plan.first(Role.ID):
            plan.give(column, Role.UNUSED, "It identifies rows, but another column is the id.")
        else:
            named = named_as_id(column)
            plan.give(column, Role.ID, "Its name says so." if named else "It numbers the rows.")


def find_model_column(plan: Plan, truth: Column) -> None:
    """The column under which several models' rows are stacked."""
    if plan.first(Role.MODEL):
        return
    ids = plan.first(Role.ID)
    for column in plan.free:
        if not column.labels or column.labels.keys() <= truth.labels.keys():
            continue
        if only_says(column.name, "model") and not (ids and ids.all_different and _uneven(column)):
            limits.check(len(column.labels), limits.MODELS, "models", plan.table.name)
            plan.give(column, Role.MODEL, "Its name says so.")
            return
    if ids and not ids.all_different:
        for column in plan.free:
            if not column.numeric and _each_holds_every_id(column, ids):
                plan.give(column, Role.MODEL, "The same ids come under each of its values.")
                return


def _uneven(column: Column) -> bool:
    return len(set(column.labels.values())) > 1


def _each_holds_every_id(column: Column, ids: Column) -> bool:
    if not 1 < len(column.labels) <= limits.MODELS or _uneven(column):
        return False
    codes, id_codes = column.keys()[0], ids.coded[0]
    first, second = (np.sort(id_codes[codes == code]) for code in (0, 1))
    return bool(np.array_equal(first, second))
