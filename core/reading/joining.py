"""Makes one table of predictions out of files that each hold only a part of it."""

from dataclasses import replace

import numpy as np

from core.reading.choices import Plan, Question, Reading, Role, Source
from core.reading.pairing import is_unique, shared_codes
from core.reading.structure import find_structure
from core.reading.table import Column, LeftOut, Table
from core.reading.truth import find_truth
from core.text import listed, quoted, unused_name


def plan_truth_file(plan: Plan) -> None:
    find_structure(plan)
    find_truth(plan)


def with_truth(reading: Reading, source: Source, plan: Plan, truth_plan: Plan) -> Table:
    """A table of predictions with the true classes of another file beside them."""
    table, truth_table = source.table, truth_plan.table
    find_structure(plan)
    own_id, truth_id = plan.first(Role.ID), truth_plan.first(Role.ID)
    if truth_id and truth_id.named:
        own_id = table.find(truth_id.name) or own_id
    if own_id and truth_id:
        own, theirs = shared_codes([own_id, truth_id])
        if not is_unique(theirs):
            raise truth_plan.error(
                "An id occurs twice, so rows cannot be paired.", column=truth_id.name
            )
        row_of = np.full(max(own.max(), theirs.max()) + 2, -1)
        row_of[theirs] = np.arange(len(theirs))
        row_of[-1] = -1
        rows = row_of[own]
        if (rows < 0).all():
            problem = f"None of its ids is in {quoted(truth_id.name)} of {truth_table.name}."
            raise plan.error(problem, "--id COL", own_id.name)
    elif table.rows == truth_table.rows:
        rows = np.arange(table.rows)
        reading.notes.append(
            f"{table.name} and {truth_table.name} share no id, so they pair row by row."
        )
    else:
        raise plan.error(
            f"It has {table.rows:,} rows and {truth_table.name} has {truth_table.rows:,}, "
            "and no id pairs them.",
            "--id COL",
        )
    unpredicted = np.setdiff1d(np.arange(truth_table.rows), rows)
    if len(unpredicted):
        reason = f"that {table.name} lacks"
        reading.left_out.append(
            LeftOut(truth_table.name, reason, truth_table.lines_of(unpredicted))
        )
    table = table.without(np.flatnonzero(rows < 0), f"that {truth_table.name} lacks")
    names = {column.name for column in table.columns}
    brought = truth_plan.having(Role.TRUTH) + [
        column for column in truth_plan.having(Role.FOLD) if column.name not in names
    ]
    truth, *folds = (column.take(rows[rows >= 0]) for column in brought)
    if truth.name in names:
        truth = replace(truth, name=unused_name(f"{truth.name} ({truth_table.stem})", names))
    return replace(table, columns=(*table.columns, truth, *folds), declared={truth.name: "joined"})


def plan_score_list(plan: Plan) -> None:
    if not plan.first(Role.SCORE):
        numeric = [column for column in plan.free if column.numeric]
        if not numeric:
            raise plan.error("It has no column of numbers.")
        plan.give(numeric[-1], Role.SCORE, "It is the file's column of numbers.")


def stacked_lists(reading: Reading, plans: list[Plan]) -> Table:
    """A genuine and an impostor list as one table, in which each file is a class."""
    if len(plans) != 2:
        raise plans[0].error(
            "It holds scores but no true classes. Open it together with one more file: "
            "the other class's scores, or the true classes."
        )
    names = [plans[0].table.stem, unused_name(plans[1].table.stem, [plans[0].table.stem])]
    scores = [plan.table.numbers(plan.having(Role.SCORE)[0]) for plan in plans]
    if reading.choices.positive is None:
        reading.questions.append(
            Question(
                f"Which file holds the genuine (positive) scores, {listed(map(quoted, names), last='or')}, "
                "and are they similarities (higher is genuine) or distances (lower is)?",
                "--positive FILE, and for distances --lower-is-positive score",
            )
        )
    columns = (
        Column("class", np.repeat([0, 1], [len(own) for own in scores]), names),
        Column("score", np.concatenate(scores)),
    )
    lines = np.concatenate([np.asarray(plan.table.lines) for plan in plans])
    return Table(" and ".join(plan.table.name for plan in plans), columns, lines)
