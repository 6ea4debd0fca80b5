"""Reads a matrix that is written as a list: of its four outcomes, or of pairs of classes."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from core import limits
from core.data import Floats
from core.labels import default_labels
from core.metrics.confusion import Confusion, parse_count
from core.reading.choices import Kind, Plan, Role
from core.reading.columns.pairing import is_unique
from core.reading.columns.truth import named_as_truth, shares_labels
from core.reading.columns.vocabulary import Vocabulary
from core.reading.habits import mentions, only_says
from core.reading.table import Column, Table
from core.text import quoted, unused_name

OUTCOMES = ("tp", "fn", "fp", "tn")


def _outcome(name: str) -> str:
    """tp for "TP", "True Positives" or "true_positive (TP)"; other names give other text."""
    letters = "".join(filter(str.isalpha, name.partition("(")[0].lower())).removesuffix("s")
    for word in ("true", "false", "positive", "negative"):
        letters = letters.replace(word, word[0])
    return letters


def outcome_table(table: Table) -> Table | None:
    """The table with a matrix on each row, if it has TP, FN, FP and TN across or down."""
    if set(OUTCOMES) <= {_outcome(column.name) for column in table.columns}:
        return table
    if table.rows != len(OUTCOMES) or len(table.columns) != 2:
        return None
    names, counts = table.columns
    if set(map(_outcome, names.cells)) != set(OUTCOMES):
        return None
    across = (replace(counts.take(slice(n, n + 1)), name=own) for n, own in enumerate(names.cells))
    return replace(table, columns=tuple(across), lines=table.lines[:1])


def read_outcomes(plan: Plan, table: Table) -> dict[str, Confusion]:
    limits.check(table.rows, limits.MODELS, "matrices", table.name)
    by_outcome = {_outcome(column.name): column for column in table.columns}
    outcomes = [by_outcome[outcome] for outcome in OUTCOMES]
    names = next((c for c in table.columns if c not in outcomes and not c.fractional), None)
    for column in plan.table.columns:
        if column is names or not column.numeric:
            plan.give(column, Role.LABEL, "It names the rows.")
        elif column in outcomes or table is not plan.table:
            plan.give(column, Role.VALUE, "It counts the outcomes.")
    matrices: dict[str, Confusion] = {}
    for row, counts in enumerate(table.parsed(outcomes, parse_count).astype(np.int64)):
        if not counts.any():
            raise table.error("Every count is 0.", outcomes[0], row)
        name = unused_name((names and names.text(row).strip()) or table.stem, matrices)
        matrices[name] = Confusion(default_labels(2), counts.reshape(2, 2))
    return matrices


def _pair_columns(plan: Plan, amounts: list[Column]) -> tuple[Column, Column] | None:
    """The actual and the predicted classes, where the table has nothing else but amounts."""
    others = [column for column in plan.table.columns if column.named and column not in amounts]
    predicted = [column for column in others if mentions(column.name, "predicted")]
    actual = [column for column in others if column not in predicted]
    if len(actual) == len(predicted) == 1 and shares_labels(predicted[0], actual[0]):
        return actual[0], predicted[0]
    if amounts and len(actual) == len(others) == 2 and _are_factors(*others):
        first, second = others[::-1] if named_as_truth(others[1]) else others
        plan.note(f"{quoted(first.name)} is taken as the actual class.")
        return first, second
    return None


def _are_factors(first: Column, second: Column) -> bool:
    """As R's Var1 and Var2 are, and as a matrix's labels and counts are not."""
    return first.variety < 1 and second.variety < 1 and shares_labels(first, second)


def read_pairs(plan: Plan, parse: Callable[[str], float]) -> tuple[tuple[str, ...], Floats] | None:
    """The labels and cells of lines such as "actual, predicted, count", or of one line a case."""
    table, habit = plan.table, "cost" if plan.kind is Kind.COSTS else "count"
    amounts = [column for column in table.columns if only_says(column.name, habit)][:1]
    pair = _pair_columns(plan, amounts)
    if pair is None or (plan.kind is Kind.COSTS and not amounts):
        return None
    vocabulary = Vocabulary(pair[:1], pair[1:])
    plan.notes += vocabulary.notes
    labels, size = vocabulary.classes, len(vocabulary.classes)
    if size < 2:
        raise plan.error("A matrix needs at least two classes.")
    places = np.zeros(table.rows, np.intp)
    for column in pair:
        codes = vocabulary.encode(column)
        if codes.min() < 0:
            raise table.error("This row has no class.", column, int(codes.argmin()))
        places = places * size + codes
        plan.give(column, Role.LABEL, "It names a class of each pair.")
    if plan.kind is Kind.COSTS and not is_unique(places):
        raise plan.error("A pair of classes has two costs.")
    weights = None
    for column in amounts:
        plan.give(column, Role.VALUE, f"It holds each pair's {habit}.")
        weights = table.parsed(amounts, parse)[:, 0]
    cells = np.bincount(places, weights, size * size).astype(np.float64).reshape(size, size)
    return labels, cells
