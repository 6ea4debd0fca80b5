"""Gives each column of a table of results its role: wide either way round, or long."""

import re
from collections import defaultdict

from core.labels import label_key
from core.reading.choices import CHOSEN, Choices, Plan, Role
from core.reading.habits import (
    direction,
    is_summary,
    mentions,
    names_a_fold,
    only_says,
    without,
    words,
)
from core.reading.structure import counts_rows, fold_reason
from core.reading.table import Column
from core.text import listed, quoted


def is_metric(name: str) -> bool:
    """Whether a column is named after a metric and nothing else."""
    rest = without(name, "higher", "lower", "score", "summary", "filler", "held out", "training")
    named = mentions(name, "higher", "lower", "score") or words(name) in (("value",), ("result",))
    return named and set(rest) <= {"value", "result", "percent", "rate", "balanced", "macro", "weighted", "micro", "fit", "log", "neg", "statistic"}  # fmt: skip


def fold_metric(name: str) -> str:
    """What split0_test_score measures: test_score."""
    return re.sub(r"^[^\W\d_]*[\W_]*\d+[\W_]*|[\W_]*(fold|split)[\W_]*\d+$", "", name, flags=re.I)


def plan_results(plan: Plan, choices: Choices, transposed: bool | None) -> None:
    table = plan.table
    _drop_second_table(plan)
    first = table.columns[0]
    for column in plan.free:
        if column.fractional:
            continue
        if only_says(column.name, "model") and not (column.numeric and plan.first(Role.MODEL)):
            plan.give(column, Role.MODEL, "Its name says so.")
        elif only_says(column.name, "dataset"):
            plan.give(column, Role.DATASET, "Its name says so.")
        elif reason := fold_reason(column):
            plan.give(column, Role.FOLD, reason)
        elif plan.first(Role.MODEL) and words(column.name)[-1:] == ("options",):
            plan.give(column, Role.MODEL, "It tells models of one name apart.")
    numeric = [column for column in plan.free if column.numeric]
    by_fold = [column for column in numeric if names_a_fold(column.name)]
    by_fold = (
        by_fold
        if len(by_fold) > 1
        else [c for c in numeric if c.name.isdigit() and table.has_header]
    )
    if len(by_fold) == len(table.columns) or (
        len(by_fold) < 3 and not any(map(names_a_fold, (c.name for c in by_fold)))
    ):
        by_fold = []

    if not plan.having(Role.FOLD, Role.DATASET) and not by_fold:
        _find_blocks(plan, first)
    _find_extra_text(plan, by_fold)
    if plan.having(Role.MODEL) and plan.having(Role.FOLD, Role.DATASET) and not by_fold:
        _choose_metric(plan, choices, {c.name: [c] for c in _measures(plan)})
    elif by_fold:
        stems = defaultdict(list)
        for column in by_fold:
            stems[fold_metric(column.name)].append(column)
        plan.transposed = True
        _choose_metric(plan, choices, stems)
    else:
        _plan_wide(plan, choices, transposed)
    for column in plan.free:
        plan.give(column, Role.UNUSED, "It is not one of the values compared.")


def _drop_second_table(plan: Plan) -> None:
    names = [column.name for column in plan.table.columns]
    again = [
        place for place, name in enumerate(names) if name.endswith(" #2") and name[:-3] in names
    ]
    if again and not plan.uses:
        for column in plan.table.columns[again[0] :]:
            plan.give(column, Role.UNUSED, "It seems to belong to a second table.")
        plan.ask(
            f"{quoted(names[again[0]][:-3])} heads two columns of {plan.table.name}. "
            "Which cells are the table?",
            "--range CELLS",
        )


def _find_blocks(plan: Plan, first: Column) -> None:
    """Names of rows, where no header says what they are."""
    if plan.first(Role.MODEL):
        stacked = plan.having(Role.MODEL)[0].variety < 1
        for column in plan.free:
            if (
                stacked
                and not column.fractional
                and not is_metric(column.name)
                and column.variety < 1
            ):
                role = Role.FOLD if column.numeric else Role.DATASET
                plan.give(column, role, "Its values recur for each model.")
                return
        return
    texts = [column for column in plan.free if not column.numeric and not column.blank().all()]
    steps = (
        first.numeric
        and not first.fractional
        and (first.numbers[1:] - first.numbers[:-1] == 1).all()
    )
    indexed = steps and (counts_rows(first) or first.numbers[0] in (0, 1)) and len(plan.free) > 2
    if distinct := [column for column in texts if column.variety > 0.9]:
        plan.give(distinct[0], Role.DATASET, "It names the rows.")
    elif len(texts) > 1 and len(_measures(plan)) == 1:
        models, blocks = sorted(texts[:2], key=lambda column: column.variety)
        plan.give(models, Role.MODEL, "A guess: it has the fewer names.")
        plan.give(blocks, Role.DATASET, "A guess: it has the more names.")
        plan.ask(f"Does {quoted(models.name)} name the models?", "--model-column COL")
    elif first in plan.free and (
        indexed or (plan.table.has_header and not first.named and not first.fractional)
    ):
        plan.give(first, Role.FOLD, "It numbers the rows.")


def _find_extra_text(plan: Plan, by_fold: list[Column]) -> None:
    for column in plan.free:
        if column.numeric or not column.labels:
            continue
        if by_fold and not plan.first(Role.MODEL) and column.variety == 1:
            plan.give(column, Role.MODEL, "It names the rows.")
        elif not plan.first(Role.MODEL) and plan.first(Role.FOLD) and len(_measures(plan)) == 1:
            plan.give(column, Role.MODEL, "Its values recur for each fold.")
        elif (
            1 < len(column.labels) < plan.table.rows / 1.5
            and not by_fold
            and not plan.first(Role.GROUP)
        ):
            if not plan.first(Role.MODEL) or "metric" in words(column.name):
                plan.give(column, Role.GROUP, "It sorts the rows into groups.")


def _measures(plan: Plan) -> list[Column]:
    return [
        column
        for column in plan.free
        if column.numeric and (column.named or column.fractional or not plan.table.has_header)
        and not mentions(column.name, "train size", "test size")
    ]  # fmt: skip


def _choose_metric(plan: Plan, choices: Choices, options: dict[str, list[Column]]) -> None:
    if plan.having(Role.VALUE):
        return
    if not options:
        raise plan.error("It has no column of numbers to compare.")
    wanted = label_key(choices.metric or "")
    exact = [name for name in options if label_key(name) == wanted]
    asked = exact or [name for name in options if wanted and set(words(wanted)) <= set(words(name))]
    plausible = [n for n in options if not mentions(n, "training") and "time" not in words(n)]
    plausible = plausible or list(options)
    named = [name for name in plausible if direction(name) is not None] or plausible
    if choices.metric and not asked and len(named) > 1:
        problem = f"It has no metric {quoted(choices.metric)}. It has {listed(named, 10)}."
        raise plan.error(problem, "--metric NAME")
    pool = [name for name in asked if name in plausible] or asked or named
    usual = [
        n for n in pool if {"accuracy", "acc"} & set(words(n)) or words(n) == ("percent", "correct")
    ]
    chosen = (usual or pool)[0]
    if len(pool) > 1:
        others = listed([chosen, *(name for name in pool if name != chosen)], last="or")
        plan.ask(f"Which metric is to be compared: {others}?", "--metric NAME")
    for column in options[chosen]:
        plan.give(column, Role.VALUE, "It holds the metric.")


def _plan_wide(plan: Plan, choices: Choices, transposed: bool | None) -> None:
    measures = _measures(plan)
    for column in measures:
        if (
            is_summary(column.name)
            and len(measures) > 2
            and not all(is_metric(c.name) for c in measures)
        ):
            plan.give(column, Role.UNUSED, "It sums up the other columns.")
            plan.note(f"The column {quoted(column.name)} is left out: it sums up the others.")
    measures = _measures(plan)
    if (
        measures
        and all(is_metric(column.name) for column in measures)
        and not plan.having(Role.VALUE)
    ):
        if plan.first(Role.MODEL) and plan.having(Role.MODEL)[0].variety == 1:
            raise plan.error(
                "It has one value of each metric for each model. "
                "A comparison needs one for each fold or data set."
            )
        _choose_metric(plan, choices, {column.name: [column] for column in measures})
        return
    for column in measures:
        plan.give(column, Role.VALUE, "It holds numbers under a name.")
    names = plan.first(Role.MODEL) or plan.first(Role.DATASET)
    plan.transposed = plan.first(Role.MODEL) is not None
    if names and plan.use(names).reason != CHOSEN and not only_says(names.name, "model", "dataset"):
        down = sum(mentions(names.text(row), "learner") for row in range(plan.table.rows))
        across = sum(mentions(column.name, "learner") for column in measures)
        plan.transposed = 3 * down > plan.table.rows and down > 2 * across
    if transposed is not None:
        plan.transposed = transposed
    if names and plan.use(names).reason != CHOSEN:
        plan.give(names, Role.MODEL if plan.transposed else Role.DATASET, plan.use(names).reason)
