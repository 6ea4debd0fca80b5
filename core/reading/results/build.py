"""Builds one table of results from planned tables, pairing values by key."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from statistics import fmean
from typing import NamedTuple

import numpy as np

from core import limits
from core.data import Design, Results
from core.labels import label_key, tidy_label
from core.reading.choices import ALL_GROUPS, Plan, Question, Reading, Role
from core.reading.columns.structure import is_repeat
from core.reading.habits import direction, is_metric, mentions, names_a_fold, only_says, words
from core.reading.results.roles import fold_metric, model_and_metric
from core.reading.table import Column
from core.text import listed, quoted, unused_name

# Each model's value in each fold.
_Block = dict[str, dict[tuple[str, ...], float]]


class _Cell(NamedTuple):
    """A value and what it is of. Until it has the value, it serves as a key."""

    model: str
    group: str
    dataset: str
    fold: tuple[str, ...]
    value: float = math.nan


def _texts(column: Column) -> list[str]:
    """Each row's text, in the spelling that it first appears in."""
    codes, texts = column.coded
    first: dict[str, str] = {}
    shown = {}
    for code in dict.fromkeys(codes.tolist()):
        shown[code] = first.setdefault(label_key(texts[code]), tidy_label(texts[code]))
    return [shown[code] for code in codes.tolist()]


def _names(columns: Sequence[Column], rows: int) -> list[tuple[str, ...]]:
    return list(zip(*map(_texts, columns), strict=True)) if columns else [()] * rows


def _model_names(plan: Plan) -> list[str]:
    names = _names(plan.having(Role.MODEL), plan.table.rows)
    # A class path such as weka.classifiers.trees.J48 goes by its last part.
    short = {name: re.sub(r"^([a-z]\w*\.){2,}", "", "".join(name[:1])) for name in set(names)}
    uses = Counter(short.values())
    shown = {
        name: own if uses[own] == 1 else " ".join([own, *name[1:]]).strip()
        for name, own in short.items()
    }
    return [shown[name] for name in names]


def _row_keys(reading: Reading, plan: Plan) -> dict[int, _Cell]:
    """What each row is about. Rows with no name are left out."""
    table = plan.table
    folds = sorted(plan.having(Role.FOLD), key=lambda column: not is_repeat(column))
    names = zip(
        _model_names(plan),
        map(" ".join, _names(plan.having(Role.GROUP), table.rows)),
        map(" ".join, _names(plan.having(Role.DATASET), table.rows)),
        _names(folds, table.rows),
        strict=True,
    )
    keyed = plan.having(Role.FOLD, Role.DATASET, Role.MODEL)
    seen: Counter[_Cell] = Counter()
    keys, nameless = {}, []
    for row, key in enumerate(_Cell(*own) for own in names):
        if keyed and not any([key.model, key.dataset.strip(), *key.fold]):
            nameless.append(row)
        else:
            seen[key] += 1
            keys[row] = _kept_apart(plan, row, key, seen[key])
    reading.leave_out(table, np.array(nameless, np.intp), "with no name")
    return keys


def _kept_apart(plan: Plan, row: int, key: _Cell, occurrence: int) -> _Cell:
    """Rows of one key stay apart: as folds if nothing else tells them apart, else by number."""
    block = key.dataset or " / ".join(key.fold)
    if not block and not plan.transposed:
        return key._replace(fold=(str(occurrence),))
    if not block and not key.model:
        return key._replace(model=f"row {occurrence}")
    if occurrence == 1:
        return key
    if key.model and not plan.transposed:
        problem = f"{quoted(key.model)} already has a value for {quoted(block)}."
        advice = "Name the column that tells them apart."
        raise plan.table.error(f"{problem} {advice}", plan.having(Role.VALUE)[0], row, "--fold COL")
    plan.note(f"{quoted(key.dataset or key.model or block)} names two rows; both are kept.")
    mark = f" #{occurrence}"
    if key.dataset:
        return key._replace(dataset=key.dataset + mark)
    if key.model:
        return key._replace(model=key.model + mark)
    return key._replace(fold=(*key.fold[:-1], key.fold[-1] + mark))


def _cell_key(plan: Plan, row: _Cell, column: Column, alone: bool) -> _Cell:
    """A row's key, completed by a column's name."""
    name = plan.use(column).model or column.name
    if not plan.transposed:
        unnamed = alone and (is_metric(name) or not column.named)
        return row._replace(model=row.model or (plan.table.stem if unnamed else name))
    model = row.model or " / ".join(row.fold)
    if names_a_fold(name) or name.isdigit() or not column.named:
        fold = name.removesuffix(fold_metric(name)).strip("_ ") or name
        return row._replace(model=model, fold=(fold,))
    return _Cell(model, row.group, name, ())


def _cells(reading: Reading, plan: Plan) -> Iterator[_Cell]:
    table, values = plan.table, plan.having(Role.VALUE)
    if not values:
        raise plan.error("It has no column of numbers to compare.")
    limits.check(
        table.rows * len(values), limits.RESULTS, "values in a table of results", table.name
    )
    if not plan.transposed:
        limits.check(len(values), limits.MODELS, "models", table.name)
    numbers = [table.numbers(column).tolist() for column in values]
    for row, key in _row_keys(reading, plan).items():
        for column, own in zip(values, numbers, strict=True):
            yield _cell_key(plan, key, column, len(values) == 1)._replace(value=own[row])


def _metric_name(plan: Plan) -> str:
    table, values = plan.table, plan.having(Role.VALUE)
    if plan.use(values[0]).model:
        return model_and_metric(values[0].name)[1]
    first = values[0]
    if plan.transposed and fold_metric(first.name) not in ("", first.name):
        return fold_metric(first.name)
    if len(values) == 1 and first.named and (plan.first(Role.MODEL) or is_metric(first.name)):
        return first.name
    shared = set.intersection(*(set(words(column.name)) for column in values))
    corner = [column.name for column in plan.having(Role.FOLD, Role.DATASET, Role.MODEL)]
    for text in (*sorted(shared), *corner, *reversed(table.titles)):
        if direction(text) is not None:
            return next((word for word in words(text) if direction(word) == direction(text)), text)
    return ""


def _choose_group(reading: Reading, plans: list[Plan], cells: list[_Cell]) -> list[_Cell]:
    """The rows that are to be compared, where the table holds several groups or data sets."""
    groups = list(dict.fromkeys(cell.group for cell in cells))
    datasets = list(dict.fromkeys(cell.dataset for cell in cells))
    by_dataset = len(groups) == 1 and len(datasets) > 1 and any(cell.fold for cell in cells)
    options = datasets if by_dataset else groups
    if len(options) == 1:
        return cells
    reading.groups = (ALL_GROUPS, *options)
    wanted = reading.choices.group
    if wanted is None and reading.choices.metric in options:
        wanted = reading.choices.metric
    if wanted is None and by_dataset and reading.choices.across_datasets:
        wanted = ALL_GROUPS
    if wanted is None:
        # Two data sets are too few to be what the comparison is across.
        if not by_dataset or len(options) == 2:
            things = "data sets" if by_dataset else "groups of rows, perhaps of different metrics"
            names = listed(map(quoted, options), last="or")
            text = f"There are {len(options)} {things}. Compare within {names}, or across all?"
            reading.questions.append(Question(text, "--group NAME (or --group all)"))
        wanted = ALL_GROUPS if by_dataset and len(options) > 2 else options[0]
    reading.choose_group(wanted, plans[0])
    if reading.group not in options:
        return cells
    return [cell for cell in cells if (cell.dataset if by_dataset else cell.group) == reading.group]


def build_results(reading: Reading, plans: list[Plan]) -> None:
    cells: list[_Cell] = []
    for plan in plans:
        taken = {cell.model for cell in cells}
        cells += [c._replace(model=unused_name(c.model, taken)) for c in _cells(reading, plan)]
    if not cells:
        raise plans[0].error("No row has a name.")
    cells = _choose_group(reading, plans, cells)
    models = tuple(dict.fromkeys(cell.model for cell in cells))
    limits.check(len(models), limits.MODELS, "models", plans[0].table.name)
    across = len({cell.dataset for cell in cells}) > 1
    blocks = _blocks(cells, across)
    values = np.array([_block_means(block, models) for block in blocks.values()])
    if across and any(cell.fold for cell in cells):
        reading.notes.append("Each data set's folds are averaged first.")

    groups = {cell.group for cell in cells}
    metric = _metric_name(plans[0])
    if len(groups) == 1 and direction(cells[0].group) is not None:
        metric = cells[0].group
    elif direction(metric) is None:
        metric = reading.choices.metric or metric
    higher = reading.choices.higher_is_better
    if higher is None and (higher := direction(metric)) is None:
        question = f"Are higher or lower values better in {plans[0].table.name}?"
        reading.questions.append(Question(question, "--higher-is-better or --lower-is-better"))
        higher = True
    design, ratio = _design(plans[0], cells, across)
    reading.results = Results(tuple(blocks), models, values, design, metric, higher, ratio)


def _blocks(cells: list[_Cell], across: bool) -> dict[str, _Block]:
    places = {(cell.dataset, cell.fold) for cell in cells}
    by_group = len({(cell.group, cell.dataset, cell.fold) for cell in cells}) > len(places)
    blocks: dict[str, _Block] = defaultdict(lambda: defaultdict(dict))
    for cell in cells:
        name = cell.dataset if across or not cell.fold else " / ".join(cell.fold)
        block = blocks[f"{cell.group} / {name}" if by_group else name]
        if not math.isnan(cell.value):
            block[cell.model][cell.fold] = cell.value
    return blocks


def _block_means(block: _Block, models: Sequence[str]) -> list[float]:
    """Each model's mean over the folds that every model in the block has."""
    shared = set.intersection(*map(set, block.values())) if block else set()
    return [
        fmean(block[model][fold] for fold in shared) if shared and model in block else math.nan
        for model in models
    ]


def _test_over_train(plan: Plan) -> float | None:
    sizes = [
        float(column.sample_numbers.mean())
        for habit in ("test size", "train size")
        for column in plan.table.columns
        if mentions(column.name, habit) and column.numeric
    ]
    return sizes[0] / sizes[1] if len(sizes) == 2 and min(sizes) > 0 else None


def _design(plan: Plan, cells: list[_Cell], across: bool) -> tuple[Design, float | None]:
    if across:
        numbered = all(cell.dataset.isdigit() for cell in cells)
        named = any(only_says(c.name, "dataset", "person") for c in plan.having(Role.DATASET))
        return (Design.FOLDS if numbered and not named else Design.DATASETS), None
    ratio = _test_over_train(plan)
    folds = {cell.fold for cell in cells}
    inner = {fold[-1:] for fold in folds}
    in_name = {re.sub(r"\W?rep(eat)?\W?\d+\W?", "", fold[0], flags=re.I) for fold in folds if fold}
    per_repeat = len(inner) if len(inner) < len(folds) else len(in_name)
    if 1 < per_repeat < len(folds):
        return Design.REPEATED, ratio or 1 / (per_repeat - 1)
    columns = plan.having(Role.FOLD)
    repeated = bool(columns) and all(map(is_repeat, columns))
    return (Design.REPEATED if repeated else Design.FOLDS), ratio
