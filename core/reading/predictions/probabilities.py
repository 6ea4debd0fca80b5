"""Finds the models that give a probability for each class, and which column is which class's."""

import re
from collections import Counter

from core.labels import natural_order
from core.reading.choices import Plan, Role
from core.reading.columns.class_columns import (
    agreement_with_largest,
    largest,
    named_groups,
    sampled_keys,
    shared_start,
    unnamed_vectors,
)
from core.reading.columns.truth import classes_of
from core.reading.habits import mentions
from core.reading.predictions.outputs import Output
from core.reading.table import Column
from core.text import listed, parse_number, quoted


def _possible_scores(plan: Plan) -> list[Column]:
    open_to_it = {*plan.free, *plan.having(Role.SCORE)}
    return [column for column in plan.table.columns if column in open_to_it and column.numeric]


def find_class_columns(plan: Plan, truth: Column) -> list[Output]:
    outputs = []
    for group in named_groups(_possible_scores(plan), truth.labels.keys()):
        columns = list(group.columns.values())
        if [column.name for column in columns] == ["0"]:
            plan.note('The lone header "0" is taken for pandas\' own, and not for the class 0.')
            plan.suggest_scores(columns, "It is the only column of numbers under such a name.")
            continue
        named = mentions(group.stem, "score", "predicted") or group.stem.endswith("(")
        # Otherwise they are a feature, coded one-hot.
        if named or any(column.fractional for column in columns):
            outputs.append(Output(group.stem, dict(group.columns.items())))
            plan.suggest_scores(columns, "Its name carries a class.")
    return outputs


def find_vectors(plan: Plan, truth: Column, found: list[Output]) -> list[Output]:
    """Probabilities of each class whose names do not say of which."""
    classes = sorted(classes_of(truth), key=natural_order)
    grouped = [column for output in found for column in output.columns]
    numeric = [column for column in _possible_scores(plan) if column not in grouped]
    vectors = unnamed_vectors(numeric, len(classes)) if len(classes) > 1 else []
    outputs = []
    for columns in vectors:
        if len(vectors) > 1 and not columns[0].fractional:
            continue
        order = _order_by_predictions(plan, columns, classes)
        chosen = [column for column in columns if plan.is_chosen(column)]
        if order is None and len(chosen) == 1:
            for column in set(columns) - set(chosen):
                plan.give(column, Role.UNUSED, f"{quoted(chosen[0].name)} is the score.")
            continue
        if order is None and not chosen:
            order = _guessed_order(plan, truth, columns, classes)
        stem = shared_start([column.name for column in columns if column.named])
        outputs.append(Output(stem, dict(zip(order or classes, columns, strict=True))))
        plan.suggest_scores(columns, "With its neighbours it adds up to 1.")
    return outputs


def _order_by_predictions(
    plan: Plan, columns: list[Column], classes: list[str]
) -> list[str] | None:
    """Each column's class, where it is highest just when that class is predicted."""
    winners = largest(columns).tolist()
    for predicted in plan.having(Role.PREDICTED):
        pairs = Counter(zip(winners, sampled_keys(predicted).tolist(), strict=True))
        known = {place: key for (place, key), _ in reversed(pairs.most_common())}
        rest = [label for label in classes if label not in known.values()]
        one_each = len(known) + len(rest) == len(classes) and set(known.values()) <= set(classes)
        agreeing = sum(pairs[pair] for pair in known.items())
        if one_each and len(rest) <= 1 and agreeing >= 0.95 * len(winners):
            return [known[place] if place in known else rest[0] for place in range(len(classes))]
    return None


def _guessed_order(
    plan: Plan, truth: Column, columns: list[Column], classes: list[str]
) -> list[str]:
    """Numbered columns follow numbered classes, if the truth agrees. Anything else is asked."""
    numbers = [tuple(map(int, re.findall(r"\d{1,9}", column.name))) for column in columns]
    numbered = all(numbers) and numbers == sorted(set(numbers))
    numbered = numbered and all(parse_number(label) is not None for label in classes)
    agreement = agreement_with_largest(dict(zip(classes, columns, strict=True)), truth)
    plausible = agreement >= 1 / len(classes)
    names = listed(quoted(column.name) for column in columns)
    if numbered and plausible:
        plan.note(f"{names} are read as the probabilities of {listed(classes)}, in that order.")
        return classes
    flag = "--score COL for each, if they are"
    if len(classes) == 2:
        flag = "--score COL for the positive class's alone"
        classes = classes if plausible else classes[::-1]
    plan.ask(
        f"Are {names} the probabilities of {listed(classes)}, in that order? "
        "If not, put each class in its column's name.",
        flag,
    )
    return classes
