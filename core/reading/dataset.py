"""Reads a data set: features and a class, with no predictions."""

import re
from dataclasses import replace
from functools import partial

import numpy as np

from core.data import DataSet, Feature, Mask
from core.labels import conventional_positive, find_label, label_key, tidy_label
from core.reading.choices import Plan, Reading, Role
from core.reading.columns.pairing import in_order_of_coming, shared_codes
from core.reading.columns.splits import marks_training_rows
from core.reading.columns.structure import counts_rows, named_as_id
from core.reading.columns.truth import find_truth, named_as_class
from core.reading.columns.vocabulary import Vocabulary
from core.reading.habits import mentions, only_says, words
from core.reading.numbers import code_for_none
from core.reading.table import SAMPLE_ROWS, Column
from core.text import listed, quoted

# With fewer values, "subject" or "image" is as likely a feature as an id.
_MOST_LEVELS = 20
_MONEY = re.compile(r"\s*(?:R?\$|[€£₪¥₹])\s*")
_UNKNOWN = ("unknown", "unk", "missing", "not available", "not known", "desconhecido", "לא ידוע")
# With a smaller share of different values, most rows have a fellow.
_RECURRING = 0.7
_BEYOND_CHANCE = np.log(1e-9)


def read_dataset(reading: Reading, plan: Plan) -> None:
    if reading.dataset:
        raise plan.error("Only one data set can be open at a time.")
    column = _plan(plan)
    vocabulary = Vocabulary([column])
    truth = vocabulary.encode(column)
    known = truth >= 0
    reading.leave_out(plan.table, np.flatnonzero(~known), "with no class")
    if len(vocabulary.classes) < 2:
        raise plan.error("Every row is of one class.", "--truth COL", column.name)
    features = tuple(_feature(plan, feature, known) for feature in plan.having(Role.FEATURE))
    recurring = [own for own in plan.having(Role.ID) if not own.all_different]
    ids = tuple(_id(own, known) for own in sorted(recurring, key=partial(_to_group_by, plan)))
    reading.notes += vocabulary.notes
    reading.dataset = DataSet(vocabulary.classes, truth[known], features, column.name, ids=ids)
    reading.positive = _positive(reading.dataset, reading.choices.positive)


def _plan(plan: Plan) -> Column:
    table = plan.table
    in_arff = table.declared and "class" not in table.declared.values()
    if in_arff and plan.free and not plan.first(Role.TRUTH):
        named = [column for column in plan.free if named_as_class(column) and column.labels]
        plan.give((named or plan.free)[-1], Role.TRUTH, "In an ARFF file the class comes last.")
    truth = find_truth(plan)
    columns = (own if own is truth else _as_numbers(plan, own) for own in table.columns)
    plan.table = replace(table, columns=tuple(columns))
    for column in plan.free:
        if reason := _id_reason(plan, column):
            plan.give(column, Role.ID, reason)
        elif table.declared.get(column.name) == "meta":
            plan.give(column, Role.UNUSED, "The file declares that it is no feature.")
        elif not column.numeric and marks_training_rows(column):
            plan.give(column, Role.UNUSED, "It marks a split, and an experiment makes its own.")
        elif column.empty:
            plan.give(column, Role.UNUSED, "It is empty.")
        else:
            plan.give(column, Role.FEATURE, "Nominal." if _is_nominal(plan, column) else "Numeric.")
    _find_unnamed_group(plan, truth)
    return truth


def _find_unnamed_group(plan: Plan, truth: Column) -> None:
    """Beside a known id, a column that is constant within it is a trait, and leaks nothing."""
    if any(_has_many_values(own) and own.variety < _RECURRING for own in plan.having(Role.ID)):
        return
    possible = [
        column
        for column in plan.having(Role.FEATURE)
        if not (column.fractional or plan.is_chosen(column))
        and column.variety < _RECURRING
        and _has_many_values(column)
        and _gives_the_class_away(column, truth)
    ]
    if possible:
        reason = "Rows with one value share a class, as an id's do, so learning from it would leak."
        plan.give(max(possible, key=lambda column: column.variety), Role.ID, reason)


def _as_numbers(plan: Plan, column: Column) -> Column:
    """Sums of money less their sign, and "unknown" among numbers as a gap."""
    if column.texts is None or plan.table.declared.get(column.name) == "nominal":
        return column
    if any(map(_MONEY.search, column.texts[:_MOST_LEVELS])):
        bare = replace(column, texts=[_MONEY.sub("", text) for text in column.texts])
        column = bare if bare.numeric else column
    if not column.numeric or not (wordy := np.isinf(column.numbers)).any():
        return column
    texts = list(column.texts or ())
    gaps = [code for code in np.unique(column.values[wordy]) if label_key(texts[code]) in _UNKNOWN]
    if gaps:
        said = listed((quoted(texts[code]) for code in gaps), last="or")
        plan.note(f"In {quoted(column.name)}, {said} is read as a missing value.")
    for code in gaps:
        texts[code] = ""
    return replace(column, texts=texts)


def _to_group_by(plan: Plan, column: Column) -> tuple[bool, bool, bool, float]:
    """The best first: the user's, a person's, then the widest groups of which there are many."""
    many = _has_many_values(column)
    width = column.variety if many else -column.variety
    return not plan.is_chosen(column), not mentions(column.name, "person"), not many, width


def _has_many_values(column: Column) -> bool:
    return column.variety * len(column.sample.values) > _MOST_LEVELS


def _gives_the_class_away(column: Column, truth: Column) -> bool:
    """Whether rows of one value share their class as one patient's do, and as no measure's do."""
    values, classes = column.values[:SAMPLE_ROWS], truth.values[:SAMPLE_ROWS]
    order = np.argsort(values, kind="stable")
    again, same_class = (own[1:] == own[:-1] for own in (values[order], classes[order]))
    together = (values[1:] == values[:-1]).sum() == again.sum()
    if not same_class[again].all():
        return bool(together and _changes_mostly_between(~same_class, again))
    _, of_row, sizes = np.unique(classes, return_inverse=True, return_counts=True)
    log_chance = np.log(sizes[of_row][order][1:][again] / len(classes)).sum()
    # A measure that settles the class does so over ranges, and its rows are not side by side.
    scattered = (~same_class).sum() > 3 * len(sizes)
    return bool(log_chance < _BEYOND_CHANCE and (together or scattered))


def _changes_mostly_between(changes: Mask, within: Mask) -> bool:
    """Along a sorted measure, the class changes as often within one value as between two."""
    inside, between = changes[within].mean(), changes[~within].mean()
    error = np.sqrt(changes.var() * (1 / within.sum() + 1 / (~within).sum()))
    return bool(inside < between / 2 and between - inside > 4 * error)


def _id_reason(plan: Plan, column: Column) -> str:
    if column.fractional:
        return ""
    distinct = column.variety > 0.95 and plan.table.rows > _MOST_LEVELS
    index = not column.named and plan.table.has_header
    if counts_rows(column) or (distinct and (index or not column.numeric)):
        return "Hardly any value comes twice, so nothing can be learnt from it."
    many = _has_many_values(column)
    surely = "id" in words(column.name) and (many or not mentions(column.name, "code"))
    # A pain_index or a product_name is a feature.
    if (surely and named_as_id(column)) or (many and only_says(column.name, "id", "person")):
        return "It is named as an id, so learning from it would leak."
    return ""


def _is_nominal(plan: Plan, column: Column) -> bool:
    is_code = "id" in words(column.name) and mentions(column.name, "code")
    return plan.table.declared.get(column.name) == "nominal" or not column.numeric or is_code


def _feature(plan: Plan, column: Column, rows: Mask) -> Feature:
    if not _is_nominal(plan, column):
        numbers = plan.table.numbers(column)[rows]
        if (code := code_for_none(numbers)) is not None:
            plan.note(f"In {quoted(column.name)}, {code:g} is read as a missing value.")
            numbers = np.where(numbers == code, np.nan, numbers)
        return Feature(column.name, numbers)
    codes, keys = column.keys()
    rarest_first = sorted(zip(column.text_counts.tolist(), column.coded[1], strict=True))
    spelt = {label_key(text): tidy_label(text) for _, text in rarest_first}
    values = np.where(codes < 0, np.nan, codes)
    return Feature(column.name, values[rows], tuple(spelt[key] for key in keys))


def _id(column: Column, rows: Mask) -> Feature:
    codes = in_order_of_coming(column.values) if column.texts is None else shared_codes([column])[0]
    return Feature(column.name, np.where(codes < 0, np.nan, codes)[rows])


def _positive(dataset: DataSet, wanted: str | None) -> str:
    if wanted is not None:
        return find_label(wanted, dataset.classes)
    rarest = dataset.classes[int(dataset.class_counts.argmin())]
    return conventional_positive(dataset.classes) or rarest
