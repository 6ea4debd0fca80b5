"""Finds groups of columns that hold one probability for each class."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from core.data import Floats, Integers
from core.labels import label_key, synonyms
from core.reading.habits import PERHAPS_MISSING, mentions, only_says
from core.reading.table import Column

_BEFORE_CLASS = re.compile(r"^|(?<=[ _.(=:\[-])|(?<=[^\W\d_])(?=\d)")
_AFTER_CLASS = re.compile(r"(?=[ _.(:-])")


@dataclass(frozen=True)
class ClassColumns:
    """`stem` is what their names share. `columns` is keyed by each class's label key."""

    stem: str
    columns: dict[str, Column]


def _totals(columns: Iterable[Column]) -> Floats:
    numbers = (column.sample.numbers for column in columns)
    return np.asarray(sum(np.where(np.isnan(own), 0, own) for own in numbers))


def sums_to_one(columns: Collection[Column]) -> bool:
    totals = _totals(columns)
    # Rounded probabilities, and percentages, still count.
    close = (abs(totals - 1) <= min(0.006 * len(columns), 0.06)) | (abs(totals - 100) <= 0.5)
    return len(columns) > 1 and bool(close.mean() > 0.8)


def largest(columns: Sequence[Column]) -> Integers:
    """For each sampled row, the place of the column that is highest in it."""
    return np.asarray(np.argmax([np.nan_to_num(column.sample.numbers) for column in columns], 0))


def sampled_keys(column: Column) -> NDArray[np.str_]:
    """Each sampled row's label key, or "" where it has none."""
    codes, keys = column.sample.keys()
    return np.array([*keys, ""])[codes]


def agreement_with_largest(columns: Mapping[str, Column], labelled: Column) -> float:
    """The share of sampled rows whose label is the class with the highest probability."""
    winners = np.array(list(columns))[largest(list(columns.values()))]
    return float((winners == sampled_keys(labelled)).mean())


def shared_start(names: Sequence[str]) -> str:
    start = names[0] if names else ""
    while not all(name.startswith(start) for name in names):
        start = start[:-1]
    return start


def _splits(name: str) -> Iterator[tuple[str, str]]:
    """The ways to read a name as a stem and a class, the longest class first."""
    for cut in _BEFORE_CLASS.finditer(name):
        stem, label = name[: cut.start()], name[cut.start() :]
        if stem.count("(") > stem.count(")") or stem.count("[") > stem.count("]"):
            label = re.sub(r"[)\]]$", "", label)
        yield stem, label_key(label.strip("'\""))
    for cut in reversed(list(_AFTER_CLASS.finditer(name))):
        if mentions(name[cut.start() :], "score"):
            yield name[cut.start() :], label_key(name[: cut.start()])


def named_groups(numeric: Sequence[Column], classes: Collection[str]) -> list[ClassColumns]:
    """Columns whose names carry a class: `yes`, `p1`, `P (y=1)`, `Model (1)` or `yes_prob`."""
    meant = synonyms(classes)
    by_stem: dict[str, dict[str, Column]] = defaultdict(dict)
    known: dict[str, dict[str, Column]] = defaultdict(dict)
    for column in (column for column in numeric if column.named):
        ways = [(stem, meant.get(label, label)) for stem, label in _splits(column.name)]
        for stem, label in ways:
            by_stem[stem].setdefault(label, column)
        if way := next((way for way in ways if way[1] in classes), None):
            known[way[0]].setdefault(way[1], column)
    groups = []
    for stem, columns in known.items():
        siblings = by_stem[stem].items() if stem else ()
        own = set(columns.values())
        others = {label: column for label, column in siblings if column not in own}
        # A class may have a column though no row is actually in it.
        covering = columns.keys() >= set(classes) - PERHAPS_MISSING
        lone = len(columns) == 1 and len(classes) <= 3 and not any(map(str.isdigit, others))
        each = len(columns) == len(classes) > 2 and mentions(stem, "score", "predicted")
        if covering and others and _complete_the_sum(others.values(), columns.values()):
            groups.append(ClassColumns(stem, columns | others))
        elif each or sums_to_one(columns.values()) or (lone and _names_class(stem, columns)):
            groups.append(ClassColumns(stem, columns))
    return groups


def _complete_the_sum(others: Collection[Column], columns: Collection[Column]) -> bool:
    """Whether the others bring the sum to one, even if it is nearly one without them."""
    if not sums_to_one([*columns, *others]):
        return False
    before, after = _totals(columns), _totals([*columns, *others])
    whole = 100 if np.median(after) > 2 else 1
    return bool(np.median(abs(after - whole)) <= np.median(abs(before - whole)))


def _names_class(stem: str, columns: dict[str, Column]) -> bool:
    label, column = next(iter(columns.items()))
    if label.isdigit() and (only_says(stem, "score") and "score" in stem.lower()):
        # score1 is as likely the first of several scores.
        return False
    bracketed = stem.rstrip().endswith(("(", "[", "=")) and column.in_unit_range
    return bracketed or mentions(stem, "score", "predicted") or (not stem and column.in_unit_range)


def unnamed_vectors(numeric: Sequence[Column], size: int) -> list[list[Column]]:
    """Runs of `size` neighbouring columns that add up to one."""
    found: list[list[Column]] = []
    # From the right, where probabilities usually are.
    end = len(numeric)
    while end >= size:
        run = list(numeric[end - size : end])
        # Whole numbers under a header are more likely a feature, coded one-hot.
        plausible = all(column.in_unit_range for column in run) and (
            any(column.fractional for column in run) or not any(column.named for column in run)
        )
        if plausible and sums_to_one(run):
            found.insert(0, run)
            end -= size
        else:
            end -= 1
    return found
