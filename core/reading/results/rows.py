"""Tidies the rows of a table of results once its columns have their roles."""

from dataclasses import replace

import numpy as np

from core.data import Floats
from core.reading.choices import Plan, Role
from core.reading.columns.splits import TEST, TRAINING, VALIDATION, marks_training_rows, split_parts
from core.reading.habits import is_summary

_KEYS = (Role.FOLD, Role.DATASET, Role.MODEL, Role.GROUP)
_FOOTER_ROWS = 5


def leave_out_training(plan: Plan) -> None:
    """Of results for training and for test rows, only the latter say how good a model is."""
    split = next((c for c in plan.free if not c.numeric and marks_training_rows(c)), None)
    if split is None or split.all_different:
        return
    parts = split_parts(split)
    unwanted = (TRAINING, VALIDATION) if TEST in parts.values() else (TRAINING,)
    codes, keys = split.keys()
    rows = np.isin(codes, [code for code, key in enumerate(keys) if parts[key] in unwanted])
    if not rows.all():
        plan.give(split, Role.GROUP, "It says which rows a result is for.")
        plan.table = plan.table.without(np.flatnonzero(rows), "of training or tuning results")


def leave_out_summaries(plan: Plan) -> None:
    """Rows such as "Average" between the others, and a row of means under any name or none."""
    table = plan.table
    summaries = np.zeros(table.rows, dtype=bool)
    for column in plan.having(Role.FOLD, Role.DATASET):
        codes, texts = column.coded
        summaries |= np.array([is_summary(text) for text in texts], dtype=bool).take(codes)
    values = np.array([column.numbers for column in plan.having(Role.VALUE)]).T
    if values.size and np.isfinite(values).all():
        for row in range(max(table.rows - _FOOTER_ROWS, 3), table.rows):
            summaries[row] |= _is_mean_of(values[row], values[:row])
    if not summaries.all():
        plan.table = table.without(np.flatnonzero(summaries), "summing up the others")


def _is_mean_of(row: Floats, above: Floats) -> bool:
    """Whether it is their mean to its last digit, which is too close to be chance."""
    places = next((n for n in range(12) if (np.round(row, n) == row).all()), 12)
    tolerance = 0.6 * 10.0**-places
    with np.errstate(all="ignore"):
        chance = np.minimum(tolerance / above.std(axis=0), 1).prod()
        return bool((abs(above.mean(axis=0) - row) <= tolerance).all() and chance < 1e-4)


def fill_down(plan: Plan) -> None:
    """A name that stands once above its rows, as in merged cells, is the name of them all."""
    table, keys = plan.table, plan.having(*_KEYS)
    blanks = [column.blank() for column in keys]
    rows = np.arange(table.rows)
    filled = {}
    for column, blank in zip(keys, blanks, strict=True):
        # A few empty cells are missing names, and not a way to write the table.
        if not blank[0] and blank.mean() >= 0.4:
            above = np.maximum.accumulate(np.where(blank, 0, rows))
            filled[column] = column.take(np.where(np.all(blanks, axis=0), rows, above))
    if filled:
        plan.table = replace(table, columns=tuple(filled.get(c, c) for c in table.columns))
