"""Reads a genuine and an impostor list of scores as one table of predictions."""

from collections.abc import Sequence

import numpy as np

from core.reading.choices import Kind, Plan, Question, Reading, Role, Use
from core.reading.habits import mentions
from core.reading.table import Column, Table
from core.text import listed, quoted, unused_name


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
