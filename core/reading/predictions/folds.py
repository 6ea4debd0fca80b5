"""Works out each row's fold and repeat, and which rows are the same case."""

import re
from collections.abc import Sequence

import numpy as np

from core.data import Folds, Integers
from core.labels import natural_order, tidy_label
from core.reading.choices import Plan, Role
from core.reading.columns.pairing import (
    combined,
    in_order_of_coming,
    occurrences,
    ranked,
    shared_codes,
)
from core.reading.columns.structure import is_repeat, names_a_person
from core.reading.habits import only_says
from core.reading.table import Column
from core.text import counted, quoted

_REPEAT_IN_NAME = re.compile(r"rep(?:eat)?\W?(\d+)", re.I)


def fold_columns(plan: Plan) -> list[Column]:
    """The data set first, then the repeat, then the fold."""
    columns = [c for c in plan.having(Role.FOLD) if not c.empty]
    return plan.having(Role.DATASET) + sorted(columns, key=lambda c: not is_repeat(c))


def _in_natural_order(column: Column) -> tuple[Integers, list[str]]:
    """Codes in the natural order of the values, and the values."""
    texts = column.coded[1]
    used = zip(texts, column.text_counts.tolist(), strict=True)
    shown = {tidy_label(text).casefold(): tidy_label(text) for text, count in used if count}
    order = {key: place for place, key in enumerate(sorted(shown, key=natural_order))}
    places = [order.get(tidy_label(text).casefold(), 0) for text in texts]
    codes = column.recoded(places, np.int16 if len(order) < 2**15 else np.int32)
    return codes, [shown[key] for key in order]


def read_folds(
    plan: Plan, rows: Integers | slice, truth: Integers
) -> tuple[Folds | None, Integers | None]:
    """The folds of these rows of the table, and their cases if any case recurs."""
    id_column = plan.first(Role.ID)
    ids = id_column.take(rows) if id_column else None
    levels = [(column, *_in_natural_order(column.take(rows))) for column in fold_columns(plan)]
    levels = [level for level in levels if len(level[2]) > 1]
    if not levels:
        folds = ids and _folds_from_restarts(plan, ids)
        return (folds, None) if folds else (None, _cases(plan, rows, ids, truth, None))

    outer, outer_codes, outer_names = levels[0]
    codes = outer_codes
    paths: list[tuple[str, ...]] = [(name,) for name in outer_names]
    for _, inner, names in levels[1:]:
        used, codes = ranked(codes.astype(np.int64) * len(names) + inner)
        paths = [(*paths[pair // len(names)], names[pair % len(names)]) for pair in used.tolist()]
    has_datasets = plan.use(outer).role is Role.DATASET
    # Where no case comes twice, an "iteration" is a fold and no repeat.
    only_repeats = is_repeat(levels[-1][0]) and not (ids and ids.named and ids.all_different)
    repeat_names = [_repeat_of(path[1:] if has_datasets else path, only_repeats) for path in paths]
    folds = Folds(
        codes,
        tuple(" / ".join(path) for path in paths),
        np.unique(repeat_names, return_inverse=True)[1],
        tuple(path[0] for path in paths) if has_datasets else None,
        _test_over_train(plan, rows, codes),
    )
    if ids and not only_repeats and _numbers_rows_within(ids, folds):
        ids = None
    return folds, _cases(plan, rows, ids, truth, folds, outer_codes if has_datasets else None)


def _test_over_train(plan: Plan, rows: Integers | slice, codes: Integers) -> float | None:
    """The mean size of a fold over that of a training set, where the file gives the latter."""
    for column in plan.table.columns:
        if only_says(column.name, "train size") and column.numeric:
            sizes = np.bincount(codes)
            trained = float((np.bincount(codes, column.numbers[rows]) / sizes).mean())
            return float(sizes.mean()) / trained if 0 < trained < np.inf else None
    return None


def _folds_from_restarts(plan: Plan, ids: Column) -> Folds | None:
    codes = _restarts(ids)
    if codes is None:
        return None
    count = int(codes[-1]) + 1
    plan.note(f"{quoted(ids.name)} starts again {counted(count - 1, 'time')}: {count} folds.")
    return Folds(codes, tuple(map(str, range(1, count + 1))), np.zeros(count, np.intp))


def _repeat_of(part: Sequence[str], only_repeats: bool) -> str:
    if len(part) > 1 or only_repeats:
        return part[0]
    found = _REPEAT_IN_NAME.search("".join(part))
    return found[1] if found else ""


def _restarts(ids: Column) -> Integers | None:
    """Each row's run, where the id counts up and then starts again."""
    if not ids.numeric or ids.all_different:
        return None
    numbers = ids.numbers
    is_first = numbers == numbers[0]
    runs = int(is_first.sum())
    if not 1 < runs <= len(numbers) // 2 or not np.isfinite(numbers).all():
        return None
    steps = np.diff(numbers)[~is_first[1:]]
    # A row that was left out leaves a gap.
    return np.cumsum(is_first) - 1 if (steps > 0).all() and (steps == 1).mean() > 0.9 else None


def _numbers_rows_within(ids: Column, folds: Folds) -> bool:
    """Whether the id starts again in each fold, and so says nothing of which case a row is."""
    if not ids.numeric or ids.all_different or not np.isfinite(ids.numbers).all():
        return False
    return bool(((ids.numbers - ids.numbers.min()) == occurrences(folds.codes)).mean() > 0.9)


def _differ_within(groups: Integers, values: Integers) -> bool:
    value_of = np.empty(int(groups.max()) + 1, values.dtype)
    value_of[groups] = values
    return bool((value_of[groups] != values).any())


def _numbered(ids: Column, dataset: Integers | None) -> Integers:
    codes = shared_codes([ids])[0]
    codes = np.where(codes < 0, codes.max() + 1 + np.arange(len(codes)), codes)
    return in_order_of_coming(codes if dataset is None else combined([codes, dataset]))


def _people(
    plan: Plan, rows: Integers | slice, truth: Integers, dataset: Integers | None
) -> Column | None:
    """A patient_id beside an image_id: each person is one case, if their rows share a class."""
    for column in plan.having(Role.UNUSED):
        if names_a_person(column) and not plan.is_chosen(column):
            people = column.take(rows)
            cases = _numbered(people, dataset)
            # Where the classes are people themselves, a person is no case.
            many = int(truth.max()) * 2 < int(cases.max()) < len(cases) - 1
            if many and not _differ_within(cases, truth):
                return people
    return None


def _cases(
    plan: Plan,
    rows: Integers | slice,
    ids: Column | None,
    truth: Integers,
    folds: Folds | None,
    dataset: Integers | None = None,
) -> Integers | None:
    ids = _people(plan, rows, truth, dataset) or ids
    if ids is None or ids.all_different:
        return None
    cases = _numbered(ids, dataset)
    count = int(cases.max()) + 1
    if count == len(cases):
        return None
    if _differ_within(cases, truth):
        plan.note(
            f'Rows with one "{ids.name}" differ in class, so each row counts as its own case.'
        )
        return None
    plan.note(
        f"The {len(cases):,} rows are {counted(count, 'case')}, and intervals count each case once."
    )
    if folds:
        in_repeat = combined([cases, folds.repeats[folds.codes]])
        if _differ_within(in_repeat, folds.codes):
            plan.note(f'Some values of "{ids.name}" are in two folds of one repeat.')
    return cases
