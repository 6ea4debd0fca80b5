"""Chooses the rows to judge, where a table marks training rows or holds several data sets."""

import numpy as np

from core.data import Integers, Mask
from core.labels import label_key, tidy_label
from core.reading.choices import ALL_GROUPS, Plan, Question, Reading, Role
from core.reading.columns.splits import TEST, TRAINING, VALIDATION, split_parts
from core.reading.table import Column
from core.text import listed, quoted


def rows_to_judge(reading: Reading, plan: Plan) -> Integers | None:
    """None is every row."""
    kept = None
    if split := plan.first(Role.SPLIT):
        kept, sets = _held_out(reading, plan, split)
        if len(sets) > 1:
            return np.flatnonzero(_within_group(reading, plan, split, sets, kept))
    if (datasets := plan.first(Role.DATASET)) and len(datasets.labels) > 1:
        kept = _within_group(reading, plan, datasets, list(datasets.labels), kept)
    return None if kept is None or kept.all() else np.flatnonzero(kept)


def _marked(column: Column, wanted: list[str]) -> Mask:
    codes, keys = column.keys()
    return np.isin(codes, [code for code, key in enumerate(keys) if key in wanted])


def _held_out(reading: Reading, plan: Plan, split: Column) -> tuple[Mask | None, list[str]]:
    """The rows that no model was trained or tuned on, and the sets that they are in."""
    parts = split_parts(split)

    def leave_out(part: str, reason: str) -> Mask:
        rows = _marked(split, [key for key in parts if parts[key] == part])
        reading.leave_out(plan.table, np.flatnonzero(rows), reason)
        return rows

    sets = [key for key, part in parts.items() if part != TRAINING]
    sets.sort(key=lambda key: parts[key] != TEST)
    if not sets:
        plan.note("Every row is a training row, so the results flatter the models.")
        return None, []
    kept = ~leave_out(TRAINING, "that the models were trained on")
    if TEST in parts.values():
        kept &= ~leave_out(VALIDATION, "of validation, beside the test rows")
        sets = [key for key in sets if parts[key] != VALIDATION]
    return kept, sets


def _within_group(
    reading: Reading, plan: Plan, column: Column, keys: list[str], kept: Mask | None
) -> Mask:
    kept = np.ones(plan.table.rows, bool) if kept is None else kept
    spelt = {label_key(text): tidy_label(text) for text in column.coded[1]}
    names = [spelt[key] for key in keys]
    reading.groups, wanted = (ALL_GROUPS, *names), reading.choices.group
    if wanted is None and plan.use(column).role is Role.SPLIT:
        sets = listed(map(quoted, names), last="or")
        text = f"There are {len(names)} sets of held-out rows. Judge on {sets}, or on all?"
        reading.questions.append(Question(text, "--group NAME (or --group all)"))
        wanted = names[0]
    reading.choose_group(wanted or ALL_GROUPS, plan)
    if reading.group is None or reading.group not in names:
        return kept
    within = _marked(column, [label_key(reading.group)])
    others = np.flatnonzero(kept & ~within)
    reading.leave_out(plan.table, others, f"outside {quoted(reading.group)}")
    return kept & within
