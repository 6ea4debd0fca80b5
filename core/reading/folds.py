"""Works out each row's fold and repeat, and which rows are the same case."""

import re
from collections.abc import Sequence

import numpy as np

from core.data import Folds, Integers, group_rows
from core.labels import natural_order, tidy_label
from core.reading.choices import Plan, Role
from core.reading.habits import mentions
from core.reading.pairing import combined, occurrences, shared_codes
from core.reading.table import Column
from core.text import counted

_REPEAT_IN_NAME = re.compile(r"rep(?:eat)?\W?(\d+)", re.I)


def fold_columns(plan: Plan) -> list[Column]:
    """The data set first, then the repeat, then the fold."""
    columns = [c for c in plan.having(Role.FOLD) if not c.blank().all()]
    return plan.having(Role.DATASET) + sorted(columns, key=lambda c: not is_repeat(c))


def is_repeat(column: Column) -> bool:
    named = mentions(column.name, "repeat") or mentions(column.text(0), "repeat")
    return named and not (mentions(column.name, "fold") or mentions(column.text(0), "fold"))


def _ranked(column: Column) -> tuple[Integers, list[str]]:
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
    every = fold_columns(plan)
    columns = [column.take(rows) for column in every]
    levels = [_ranked(column) for column in columns]
    varying = [place for place, (_, names) in enumerate(levels) if len(names) > 1]
    id_column = plan.first(Role.ID)
    ids = id_column.take(rows) if id_column else None
    if not varying:
        restarts = _restarts(ids) if ids else None
        if restarts is None:
            return None, _cases(plan, ids, truth, None)
        count = int(restarts[-1]) + 1
        plan.note(
            f'"{id_column and id_column.name}" starts again {count - 1} times: {count} folds.'
        )
        return Folds(restarts, tuple(map(str, range(1, count + 1))), np.zeros(count, np.intp)), None

    codes, names = levels[varying[0]]
    parts = [(name,) for name in names]
    for inner, inner_names in (levels[place] for place in varying[1:]):
        used, codes = np.unique(
            codes.astype(np.int64) * len(inner_names) + inner, return_inverse=True
        )
        parts = [(*parts[u // len(inner_names)], inner_names[u % len(inner_names)]) for u in used]  # type: ignore[misc]
    has_datasets = plan.use(every[varying[0]]).role is Role.DATASET
    inner_parts = [part[has_datasets:] for part in parts]
    only_repeats = is_repeat(columns[varying[-1]])
    repeat_names = [_repeat_of(part, only_repeats) for part in inner_parts]
    repeats = np.unique(repeat_names, return_inverse=True)[1]
    datasets = tuple(part[0] for part in parts) if has_datasets else None
    folds = Folds(codes, tuple(" / ".join(part) for part in parts), repeats, datasets)
    if ids and not only_repeats and _numbers_rows_within(ids, folds):
        ids = None
    return folds, _cases(plan, ids, truth, folds, levels[varying[0]][0] if has_datasets else None)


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


def _cases(
    plan: Plan,
    ids: Column | None,
    truth: Integers,
    folds: Folds | None,
    dataset: Integers | None = None,
) -> Integers | None:
    if ids is None or ids.all_different:
        return None
    codes = shared_codes([ids])[0]
    codes = np.where(codes < 0, codes.max() + 1 + np.arange(len(codes)), codes)
    cases = combined([codes, np.zeros_like(codes) if dataset is None else dataset])
    count = int(cases.max()) + 1
    if count == len(cases):
        return None
    class_of = np.empty(count, dtype=truth.dtype)
    class_of[cases] = truth
    if (class_of[cases] != truth).any():
        plan.note(
            f'Rows with one "{ids.name}" differ in class, so each row counts as its own case.'
        )
        return None
    plan.note(
        f"The {len(cases):,} rows are {counted(count, 'case')}, and intervals count each case once."
    )
    if folds:
        in_repeat = combined([cases, folds.repeats[folds.codes]])
        in_fold = combined([in_repeat, folds.codes])
        if in_fold.max() > in_repeat.max():
            plan.note(f'Some values of "{ids.name}" are in two folds of one repeat.')
    return cases


def split_by(column: Column, rows: Integers | None) -> dict[str, Integers]:
    """The rows under each of a column's values, in the order that the values first appear."""
    own = column if rows is None else column.take(rows)
    codes, keys = own.keys()
    groups = sorted(filter(len, group_rows(codes + 1, len(keys) + 1)[1:]), key=lambda g: g[0])
    return {own.text(g[0]).strip(): g if rows is None else rows[g] for g in groups}
