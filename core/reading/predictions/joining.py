"""Joins a file of true classes to the predictions for them."""

from dataclasses import replace

import numpy as np

from core.data import Integers
from core.reading.choices import Plan, Reading, Role, Use
from core.reading.columns.pairing import is_unique, shared_codes
from core.reading.columns.structure import counts_rows, find_structure
from core.reading.columns.truth import could_be_truth, find_truth, named_as_truth
from core.reading.table import Column, Table
from core.text import quoted, unused_name


def plan_truth_file(plan: Plan, predictions: list[Plan]) -> None:
    find_structure(plan)
    shared = [c for c in plan.free if all(other.table.find(c.name) for other in predictions)]
    shared = [column for column in shared if column.named and could_be_truth(column)]
    if len(shared) == 1 and not plan.first(Role.TRUTH) and not any(map(named_as_truth, plan.free)):
        plan.give(shared[0], Role.TRUTH, "The predictions have a column of this name.")
    find_truth(plan)


def add_truth(reading: Reading, plan: Plan, truth_plan: Plan) -> None:
    """Puts the true classes of another file beside a plan's predictions."""
    truth_table = truth_plan.table
    rows = _truth_rows(reading, plan, truth_plan)
    unpredicted = np.ones(truth_table.rows, dtype=bool)
    unpredicted[rows[rows >= 0]] = False
    reading.leave_out(truth_table, np.flatnonzero(unpredicted), f"that {plan.table.name} lacks")
    table = plan.table.without(np.flatnonzero(rows < 0), f"that {truth_table.name} lacks")
    names = {column.name for column in table.columns}
    brought = truth_plan.having(Role.TRUTH)
    structure = truth_plan.having(Role.FOLD, Role.SPLIT)
    structure += filter(truth_plan.is_chosen, truth_plan.having(Role.DATASET))
    brought += [column for column in structure if column.name not in names]
    truth, *others = (column.take(rows[rows >= 0]) for column in brought)
    if truth.name in names:
        truth = replace(truth, name=unused_name(f"{truth.name} ({truth_table.stem})", names))
    columns = (*table.columns, truth, *others)
    plan.table = replace(table, columns=columns, declared={truth.name: "joined"})
    plan.uses = {name: use for name, use in plan.uses.items() if use.role is not Role.TRUTH}
    for column, original in zip((truth, *others), brought, strict=True):
        plan.give(column, truth_plan.use(original).role, f"It comes from {truth_table.name}.")


def shared_id(table: Table, other: Table) -> Column | None:
    """A column that is different in every row, and that the other table has too."""
    for column in table.columns:
        keyed = column.named and not column.fractional and table.rows > 2 and column.all_different
        if keyed and other.find(column.name):
            return column
    return None


def _ids(plan: Plan, truth_plan: Plan) -> tuple[Column, Column] | None:
    probe = Plan(plan.table, plan.kind, dict(plan.uses))
    find_structure(probe)
    own, theirs = probe.first(Role.ID), truth_plan.first(Role.ID)
    if not (theirs and theirs.named and plan.table.find(theirs.name)):
        theirs = shared_id(truth_plan.table, plan.table) or theirs
    if theirs and theirs.named and (same := plan.table.find(theirs.name)):
        for owner, column in ((plan, same), (truth_plan, theirs)):
            owner.uses.setdefault(column.name, Use(Role.ID, "Both files have it."))
        return same, theirs
    if own and own.named and not theirs and (theirs := _with_same_values(own, truth_plan)):
        truth_plan.give(theirs, Role.ID, f"It has the values of {quoted(own.name)}.")
    return (own, theirs) if own and theirs else None


def _with_same_values(ids: Column, truth_plan: Plan) -> Column | None:
    for column in truth_plan.free:
        if not column.fractional and column.all_different:
            own, theirs = shared_codes([ids, column])
            if np.isin(own, theirs, kind="table").mean() > 0.5:
                return column
    return None


def _ask_about_index(plan: Plan, ids: tuple[Column, Column]) -> None:
    """A shuffled index beside a fresh one: the rows may well be in step as they stand."""
    if not any(column.named for column in ids) and not plan.is_chosen(ids[0]):
        plan.ask(
            "Both files have an index with no name, in different orders. Do rows pair by it?",
            f"--id {ids[0].name} if so, or --ignore {ids[0].name} to pair them row by row",
        )


def _truth_rows(reading: Reading, plan: Plan, truth_plan: Plan) -> Integers:
    """For each row of predictions, its row in the file of true classes, or -1."""
    table, truth_table = plan.table, truth_plan.table
    if ids := _ids(plan, truth_plan):
        own, theirs = shared_codes(ids)
        if not is_unique(theirs):
            problem = "An id occurs twice, so rows cannot be paired."
            raise truth_plan.error(problem, column=ids[1].name)
        row_of = np.full(max(own.max(), theirs.max()) + 2, -1)
        row_of[theirs] = np.arange(len(theirs))
        row_of[-1] = -1
        rows = row_of[own]
        # One file may keep the index of a larger table, and the other count its own rows.
        only_an_index = any(counts_rows(column) and not column.named for column in ids)
        if not (only_an_index and table.rows == truth_table.rows and (rows < 0).any()):
            if (rows < 0).all():
                problem = f"None of its ids is in {quoted(ids[1].name)} of {truth_table.name}."
                raise plan.error(problem, "--id COL", ids[0].name)
            if only_an_index and table.rows == truth_table.rows and (np.diff(rows) != 1).any():
                _ask_about_index(plan, ids)
            return rows
    if table.rows != truth_table.rows:
        sizes = f"It has {table.rows:,} rows and {truth_table.name} has {truth_table.rows:,}"
        raise plan.error(f"{sizes}, and no id pairs them.", "--id COL")
    reading.notes.append(
        f"{table.name} and {truth_table.name} share no id, so they pair row by row."
    )
    return np.arange(table.rows)
