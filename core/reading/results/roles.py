"""Gives each column of a table of results its role: wide either way round, or long."""

import re
from collections import defaultdict
from dataclasses import replace
from functools import lru_cache

import numpy as np

from core.labels import label_key
from core.reading.choices import Choices, Plan, Role
from core.reading.columns.structure import counts_rows, fold_reason
from core.reading.habits import (
    METRIC_HABITS,
    direction,
    is_metric,
    is_summary,
    mentions,
    names_a_fold,
    only_says,
    words,
)
from core.reading.results.rows import fill_down, leave_out_summaries, leave_out_training
from core.reading.table import Column
from core.text import listed, quoted

_ONE_VALUE_EACH = (
    "It has one value of each metric for each model. "
    "A comparison needs one for each fold or data set."
)


@lru_cache(maxsize=4096)
def fold_metric(name: str) -> str:
    """What split0_test_score measures: test_score."""
    return re.sub(r"^[^\W\d_]*[\W_]*\d+[\W_]*|[\W_]*(fold|split)[\W_]*\d+$", "", name, flags=re.I)


def model_and_metric(name: str) -> tuple[str, str]:
    """The two halves of a name such as SVM_acc, SVM~Kappa or "Accuracy SVM"."""
    parts = list(re.finditer(r"[^\W_]+", name))
    habits = [habit for habit in METRIC_HABITS if habit != "filler"]
    own = [part for part in parts if not only_says(part[0], *habits)]
    if not own:
        return "", name
    start, end = own[0].start(), own[-1].end()
    return name[start:end], re.sub(r"\(%\)", "", name[:start] + name[end:]).strip(" _~.-:()[]")


def plan_results(plan: Plan, choices: Choices, transposed: bool | None) -> None:
    _drop_second_table(plan)
    leave_out_training(plan)
    _find_named_keys(plan)
    by_fold = _columns_of_folds(plan)
    if not plan.having(Role.FOLD, Role.DATASET) and not by_fold:
        _find_blocks(plan)
    _find_extra_text(plan, bool(by_fold))
    if by_fold:
        stems = defaultdict(list)
        for column in by_fold:
            stems[fold_metric(column.name)].append(column)
        plan.transposed = True
        _choose_metric(plan, choices, stems)
    elif plan.having(Role.MODEL) and plan.having(Role.FOLD, Role.DATASET):
        _choose_metric(plan, choices, {column.name: [column] for column in _measures(plan)})
    else:
        _plan_wide(plan, choices, transposed)
    for column in plan.free:
        plan.give(column, Role.UNUSED, "It is not one of the values compared.")
    leave_out_summaries(plan)
    fill_down(plan)


def _drop_second_table(plan: Plan) -> None:
    names = [column.name for column in plan.table.columns]
    again = [name for name in names if name.endswith(" #2") and name[:-3] in names]
    again = [name for name in again if words(name[:-3])]
    if again and not plan.uses:
        for column in plan.table.columns[names.index(again[0]) :]:
            plan.give(column, Role.UNUSED, "It seems to belong to a second table.")
        twice = f"{quoted(again[0][:-3])} heads two columns of {plan.table.name}."
        plan.ask(f"{twice} Which cells are the table?", "--range CELLS")


def _find_named_keys(plan: Plan) -> None:
    free = [column for column in plan.free if not column.fractional]
    models = [column for column in free if only_says(column.name, "model")]
    models = [column for column in models if len(column.labels) != 1] or models
    for column in free:
        if column in models and not (column.numeric and plan.first(Role.MODEL)):
            plan.give(column, Role.MODEL, "Its name says so.")
        elif only_says(column.name, "dataset", "person"):
            plan.give(column, Role.DATASET, "Its name says so.")
        elif only_says(column.name, "metric") and not column.numeric:
            if column.all_different:
                raise plan.error(_ONE_VALUE_EACH)
            plan.give(column, Role.GROUP, "It names each row's metric.")
        elif reason := fold_reason(column):
            plan.give(column, Role.FOLD, reason)
        elif plan.first(Role.MODEL) and words(column.name)[-1:] == ("options",):
            plan.give(column, Role.MODEL, "It tells models of one name apart.")


def _columns_of_folds(plan: Plan) -> list[Column]:
    """In a table with a row for each model: split0_test_score, "Fold 1", or just numbers."""
    numeric = [column for column in plan.free if column.numeric and column.named]
    named = [column for column in numeric if names_a_fold(column.name)]
    if len(named) > 1:
        return named
    numbered = [column for column in numeric if column.name.isdigit()]
    return numbered if 3 <= len(numbered) < len(plan.table.columns) else []


def _recurs(column: Column) -> bool:
    recurring = column.variety < 1 and len(column.labels) != 1
    return recurring and not column.fractional and not is_metric(column.name)


def _find_blocks(plan: Plan) -> None:
    """Names of rows, where no header says what they are."""
    if models := plan.first(Role.MODEL):
        if models.variety < 1 and (column := next(filter(_recurs, plan.free), None)):
            role = Role.FOLD if column.numeric else Role.DATASET
            plan.give(column, role, "Its values recur for each model.")
        return
    texts = [column for column in plan.free if not column.numeric and not column.empty]
    first = plan.table.columns[0]
    if distinct := [column for column in texts if column.variety > 0.8]:
        plan.give(distinct[0], Role.DATASET, "It names the rows.")
    elif len(texts) > 1 and len(_measures(plan)) == 1:
        models, blocks = sorted(texts[:2], key=lambda column: column.variety)
        plan.give(models, Role.MODEL, "A guess: it has the fewer names.")
        plan.give(blocks, Role.DATASET, "A guess: it has the more names.")
        plan.ask(f"Does {quoted(models.name)} name the models?", "--model-column COL")
    elif first in plan.free and not first.fractional:
        in_order = any(
            np.array_equal(first.numbers, np.arange(n, plan.table.rows + n)) for n in (0, 1)
        )
        if (in_order and len(plan.free) > 2) or (plan.table.has_header and not first.named):
            plan.give(first, Role.FOLD, "It numbers the rows.")


def _find_extra_text(plan: Plan, by_fold: bool) -> None:
    for column in plan.free:
        if column.numeric or not column.labels or plan.first(Role.MODEL):
            continue
        if by_fold and column.variety == 1:
            plan.give(column, Role.MODEL, "It names the rows.")
        elif plan.first(Role.FOLD) and len(_measures(plan)) == 1:
            plan.give(column, Role.MODEL, "Its values recur for each fold.")
        elif 1 < len(column.labels) < plan.table.rows / 1.5 and not (
            by_fold or plan.first(Role.GROUP)
        ):
            plan.give(column, Role.GROUP, "It sorts the rows into groups.")


def _measures(plan: Plan) -> list[Column]:
    def is_index(column: Column) -> bool:
        return plan.table.has_header and not column.named and not column.fractional

    return [
        column
        for column in plan.free
        if column.numeric
        and not is_index(column)
        and not mentions(column.name, "train size", "test size")
    ]


def _choose_metric(plan: Plan, choices: Choices, options: dict[str, list[Column]]) -> None:
    if plan.having(Role.VALUE):
        return
    if not options:
        raise plan.error("It has no column of numbers to compare.")
    wanted = label_key(choices.metric or "")
    exact = [name for name in options if label_key(name) == wanted]
    asked = exact or [name for name in options if wanted and set(words(wanted)) <= set(words(name))]
    plausible = [
        name
        for name in options
        if not mentions(name, "training", "spread") and "time" not in words(name)
    ] or list(options)
    named = [name for name in plausible if direction(name) is not None] or plausible
    if choices.metric and not asked and len(named) > 1 and not plan.first(Role.GROUP):
        problem = f"It has no metric {quoted(choices.metric)}. It has {listed(named, 10)}."
        raise plan.error(problem, "--metric NAME")
    pool = [name for name in asked if name in plausible] or asked or named
    chosen = next(filter(_is_accuracy, pool), pool[0])
    if len(pool) > 1:
        others = listed([chosen, *(name for name in pool if name != chosen)], last="or")
        plan.ask(f"Which metric is to be compared: {others}?", "--metric NAME")
    for column in options[chosen]:
        plan.give(column, Role.VALUE, "It holds the metric.")


def _is_accuracy(name: str) -> bool:
    return bool({"accuracy", "acc"} & set(words(name))) or words(name) == ("percent", "correct")


def _plan_wide(plan: Plan, choices: Choices, transposed: bool | None) -> None:
    _set_aside_other_numbers(plan)
    measures = _measures(plan)
    names = plan.first(Role.MODEL) or plan.first(Role.DATASET)
    listed_names = [names.text(row) for row in range(min(plan.table.rows, 200))] if names else []
    learners_down = sum(mentions(name, "learner") for name in listed_names)
    if listed_names and 2 * sum(map(is_metric, listed_names)) > len(listed_names):
        raise plan.error(_ONE_VALUE_EACH)
    by_metric = _by_metric(measures)
    of_models = plan.first(Role.MODEL) or 2 * learners_down > len(listed_names)
    if not by_metric and not plan.having(Role.VALUE):
        of_metrics = _mostly_metrics(measures)
        once_each = names and (names.variety == 1 or plan.first(Role.GROUP))
        if of_models and once_each and (of_metrics or _mix_metrics(measures)):
            raise plan.error(_ONE_VALUE_EACH)
        if of_metrics:
            _choose_metric(plan, choices, {column.name: [column] for column in measures})
            return

    if by_metric:
        _choose_metric(plan, choices, by_metric)
        for column in plan.having(Role.VALUE):
            plan.uses[column.name] = replace(
                plan.use(column), model=model_and_metric(column.name)[0]
            )
    else:
        for column in measures:
            plan.give(column, Role.VALUE, "It holds numbers under a name.")
    plan.transposed = plan.first(Role.MODEL) is not None
    is_open = names is not None and not plan.is_chosen(names)
    if names and is_open and not only_says(names.name, "model", "dataset"):
        learners_across = sum(mentions(column.name, "learner") for column in measures)
        plan.transposed = learners_down > max(len(listed_names) / 3, 2 * learners_across)
    if transposed is not None:
        plan.transposed = transposed
    if names and is_open:
        plan.give(names, Role.MODEL if plan.transposed else Role.DATASET, plan.use(names).reason)
    if not plan.transposed and choices.higher_is_better is not False:
        _ask_about_units(plan)


def _set_aside_other_numbers(plan: Plan) -> None:
    """Row numbers, the sizes of data sets, and columns that sum up the models."""
    measures = _measures(plan)
    has_fractions = any(column.fractional for column in measures)
    of_metrics = _mostly_metrics(measures)
    aside = {}
    for column in measures:
        # Models may be called M and N, but are not counted in whole numbers beside fractions.
        is_count = has_fractions and not column.fractional
        if only_says(column.name, "size") and (len(column.name) > 1 or is_count):
            aside[column] = "it is no model's result"
        elif counts_rows(column) and has_fractions:
            aside[column] = "it numbers the rows"
        elif not of_metrics and (why := _why_no_model(column, measures)):
            aside[column] = why
    if len(measures) - len(aside) >= 2 or not any(is_summary(column.name) for column in aside):
        for column, why in aside.items():
            plan.give(column, Role.UNUSED, f"{why.capitalize()}.")
            plan.note(f"The column {quoted(column.name)} is left out: {why}.")


def _why_no_model(column: Column, measures: list[Column]) -> str:
    # In capitals, GAIN is an imputer.
    is_statistic = column.name in ("p", "gain", "Gain") or column.name.startswith(("±", "+/-"))
    if is_statistic or (only_says(column.name, "aside") and len(measures) > 2):
        return "it is no model's result"
    if not column.named and measures[0].named:
        return "it has no name"
    if is_summary(column.name) and _could_sum_up(column, measures):
        return "it is named as a summary of the others"
    if column is measures[-1] and _ends_in_difference(measures):
        return "it is the difference of the others"
    return ""


def _could_sum_up(column: Column, measures: list[Column]) -> bool:
    """An imputer called Mean, or a pooling called Max, has values that no summary could have."""
    others = np.array([own.numbers for own in measures if not is_summary(own.name)])
    if not len(others):
        return True
    low, high = np.fmin.reduce(others), np.fmax.reduce(others)
    ranges = dict.fromkeys(("mean", "average", "avg", "median"), (low, high))
    ranges |= {"max": (high, high), "min": (low, low)}
    if (own := ranges.get(column.name.casefold())) is None:
        return True
    rounding = 0.006 * abs(column.numbers)
    with np.errstate(invalid="ignore"):
        outside = (column.numbers + rounding < own[0]) | (column.numbers - rounding > own[1])
    return bool(outside.mean() < 0.5)


def _mostly_metrics(measures: list[Column]) -> bool:
    return 2 * sum(is_metric(column.name) for column in measures) > len(measures)


def _ends_in_difference(measures: list[Column]) -> bool:
    """Whether the last of three columns is one of the others less the other."""
    if len(measures) != 3 or not all(np.isfinite(column.numbers).all() for column in measures):
        return False
    first, second, last = (column.numbers for column in measures)
    return len(np.unique(last)) > 2 and np.allclose(abs(first - second), abs(last))


def _by_metric(measures: list[Column]) -> dict[str, list[Column]]:
    """The columns of each metric, where every model has several, as in SVM_acc and SVM_f1."""
    columns = defaultdict(list)
    models = set()
    for column in measures:
        model, metric = model_and_metric(column.name)
        columns[metric].append(column)
        models.add(model)
    is_grid = len(models) * len(columns) == len(measures)
    all_named = all(direction(metric) is not None for metric in columns)
    several = min(len(models), len(columns)) > 1 and "" not in models
    return columns if several and (is_grid or all_named) else {}


def _mix_metrics(measures: list[Column]) -> bool:
    """Whether most names say what they measure, and differ in it, as data sets' names do not."""
    metrics = [metric for column in measures if (metric := model_and_metric(column.name)[1])]
    return 2 * len(metrics) > len(measures) and len(set(metrics)) > 1


def _ask_about_units(plan: Plan) -> None:
    values = [column for column in plan.having(Role.VALUE) if column.numeric]
    shares = [c for c in values if c.in_unit_range and c.sample_numbers.min() > 0.1]
    percents = [c for c in values if 10 < c.sample_numbers.min() <= c.sample_numbers.max() <= 100]
    if shares and percents and not plan.is_chosen(percents[0]):
        plan.ask(
            f"{quoted(percents[0].name)} is between 10 and 100, and {quoted(shares[0].name)} "
            "between 0 and 1. Are they results in one unit? If not, write both the same way.",
            "--ignore COL for a column that is no model",
        )
