"""Makes one table of predictions out of files that each hold only a part of it."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from core import limits
from core.data import Integers
from core.reading.choices import Kind, Plan, Question, Reading, Role, Use
from core.reading.columns.pairing import combined, is_unique, shared_codes
from core.reading.columns.structure import counts_rows, find_structure
from core.reading.columns.truth import could_be_truth, find_truth, named_as_truth
from core.reading.habits import mentions, only_says
from core.reading.table import Column, Table
from core.text import listed, quoted, unused_name

_MOST_COUNTED_ROWS = 100_000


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
    brought += [column for column in truth_plan.having(Role.FOLD) if column.name not in names]
    truth, *folds = (column.take(rows[rows >= 0]) for column in brought)
    if truth.name in names:
        truth = replace(truth, name=unused_name(f"{truth.name} ({truth_table.stem})", names))
    columns = (*table.columns, truth, *folds)
    plan.table = replace(table, columns=columns, declared={truth.name: "joined"})
    plan.uses = {name: use for name, use in plan.uses.items() if use.role is not Role.TRUTH}
    plan.give(truth, Role.TRUTH, f"It comes from {truth_table.name}.")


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
    return (own, theirs) if own and theirs else None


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
            return rows
    if table.rows != truth_table.rows:
        sizes = f"It has {table.rows:,} rows and {truth_table.name} has {truth_table.rows:,}"
        raise plan.error(f"{sizes}, and no id pairs them.", "--id COL")
    reading.notes.append(
        f"{table.name} and {truth_table.name} share no id, so they pair row by row."
    )
    return np.arange(table.rows)


def are_score_lists(columns: Sequence[Column]) -> bool:
    """Whether they are two classes' scores side by side, such as "genuine" and "impostor"."""
    return len(columns) == 2 and all(
        column.numeric and len(column.labels) not in (1, 2) and mentions(column.name, "one class")
        for column in columns
    )


def plan_of_lists(reading: Reading, plans: list[Plan]) -> Plan:
    """A genuine and an impostor list as one table of predictions, in which each is a class."""
    for plan in plans:
        numeric = [column for column in plan.free if column.numeric]
        numeric.sort(key=lambda column: column.fractional)
        if not plan.first(Role.SCORE):
            for column in numeric[-2:] if len(plans) == 1 else numeric[-1:]:
                plan.give(column, Role.SCORE, "It holds one class's scores.")
        if not plan.first(Role.SCORE):
            raise plan.error("It has no column of numbers.")
    lists = [(plan.table, column) for plan in plans for column in plan.having(Role.SCORE)]
    if len(lists) != 2:
        raise plans[0].error(
            "It holds scores but no true classes. Open it together with one more file: "
            "the other class's scores, or the true classes."
        )
    first, second = (column.name if len(plans) == 1 else table.stem for table, column in lists)
    names = [first, unused_name(second, [first])]
    if reading.choices.positive is None:
        which = listed(map(quoted, names), last="or")
        text = (
            f"Which holds the genuine (positive) scores, {which}, "
            "and are they similarities (higher is genuine) or distances (lower is)?"
        )
        flag = "--positive NAME, and for distances --lower-is-positive score"
        reading.questions.append(Question(text, flag))
    if len(plans) == 1:
        # The shorter list ends in empty cells.
        lists = [(_filled_rows(table, column), column) for table, column in lists]
    scores = [table.numbers(table.find(column.name) or column) for table, column in lists]
    truth = Column("class", np.repeat([0, 1], [len(own) for own in scores]), names)
    lines = np.concatenate([table.lines_of(np.arange(table.rows)) for table, _ in lists])
    name = " and ".join(plan.table.name for plan in plans)
    joined = Plan(
        Table(name, (truth, Column("score", np.concatenate(scores))), lines), Kind.PREDICTIONS
    )
    joined.give(truth, Role.TRUTH, "Each list is one class.")
    joined.uses["score"] = Use(Role.SCORE, "It holds both lists.", model="score")
    return joined


def _filled_rows(table: Table, column: Column) -> Table:
    return table.without(np.flatnonzero(column.blank()))


def spread_counts(plan: Plan) -> None:
    """Where a column says how many cases each row stands for, gives each case a row."""
    table = plan.table
    count = next((c for c in plan.free if only_says(c.name, "count") and c.numeric), None)
    others = [column for column in table.columns if column is not count and column.named]
    if count is None or count.fractional or len(others) < 2 or table.rows > _MOST_COUNTED_ROWS:
        return
    combinations = combined([column.coded[0] for column in others])
    if not is_unique(combinations) or any(column.variety > 0.8 for column in others):
        return
    counts = np.nan_to_num(table.numbers(count))
    if (wrong := (counts < 0) | (counts % 1 != 0)).any():
        raise table.error("A count is a whole number, 0 or more.", count, int(wrong.argmax()))
    limits.check(int(counts.sum()), limits.COUNTED_CASES, "cases counted", table.name)
    if not counts.any():
        raise plan.error("Every count is 0.", column=count.name)
    rows = np.repeat(np.arange(table.rows), counts.astype(np.intp))
    columns = tuple(column.take(rows) for column in table.columns if column.named)
    plan.table = replace(table, columns=columns, lines=table.lines_of(rows))
    plan.give(count, Role.UNUSED, "It says how many cases each line stands for.")
    plan.note(f"Each line counts as often as {quoted(count.name)} says: {len(rows):,} cases.")
