"""Builds one table of results from planned tables, pairing values by key."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from core import limits
from core.data import Design, Results
from core.labels import label_key, tidy_label
from core.reading.choices import Plan, Question, Reading, Role
from core.reading.folds import is_repeat
from core.reading.habits import direction, mentions, names_a_fold, only_says, words
from core.reading.results_roles import fold_metric, is_metric
from core.reading.table import Column, LeftOut
from core.text import listed, quoted, unused_name

ALL_GROUPS = "all"
_MOST_CELLS = 5_000_000


@dataclass(frozen=True)
class _Cell:
    model: str
    group: str
    dataset: str
    fold: tuple[str, ...]
    value: float


def _names(columns: Sequence[Column], rows: int) -> list[tuple[str, ...]]:
    """Each row's texts in these columns, in the spelling that each first appears in."""
    texts = []
    for column in columns:
        codes, distinct = column.coded
        first: dict[str, str] = {}
        shown = {
            c: first.setdefault(label_key(distinct[c]), tidy_label(distinct[c]))
            for c in dict.fromkeys(codes.tolist())
        }
        texts.append([shown[code] for code in codes.tolist()])
    return list(zip(*texts, strict=True)) if texts else [()] * rows


def _model_names(plan: Plan) -> list[str]:
    names = _names(plan.having(Role.MODEL), plan.table.rows)
    # A class path such as weka.classifiers.trees.J48 goes by its last part.
    short = {name: re.sub(r"^([a-z]\w*\.){2,}", "", name[0]) for name in set(names) if name}
    clashes = Counter(short.values())
    return [
        "" if not name else short[name] if clashes[short[name]] == 1 else " ".join([short[name], *name[1:]]).strip()
        for name in names
    ]  # fmt: skip


def _cells(reading: Reading, plan: Plan) -> Iterator[_Cell]:
    table, values = plan.table, plan.having(Role.VALUE)
    if not values:
        raise plan.error("It has no column of numbers to compare.")
    limits.check(table.rows * len(values), _MOST_CELLS, "values for a table of results", table.name)
    numbers = [table.numbers(column).tolist() for column in values]
    models = _model_names(plan)
    folds = _names(sorted(plan.having(Role.FOLD), key=lambda c: not is_repeat(c)), table.rows)
    datasets = _names(plan.having(Role.DATASET), table.rows)
    groups = _names(plan.having(Role.GROUP), table.rows)
    keyed = plan.having(Role.FOLD, Role.DATASET, Role.MODEL)
    nameless = [
        row
        for row in range(table.rows)
        if keyed and not any([models[row], *folds[row], *datasets[row]])
    ]
    if nameless:
        reading.left_out.append(
            LeftOut(table.name, "with no name", table.lines_of(np.array(nameless)))
        )
    seen: Counter[tuple[object, ...]] = Counter()
    for row in sorted(set(range(table.rows)) - set(nameless)):
        group, dataset, fold = " ".join(groups[row]), " ".join(datasets[row]), folds[row]
        # Rows of one key stay apart: as folds if nothing else tells them apart, else by number.
        seen[key := (models[row], group, dataset, fold)] += 1
        if not dataset and not fold and not plan.transposed:
            fold = (str(seen[key]),)
        elif seen[key] > 1:
            if models[row] and not plan.transposed:
                problem = f"{quoted(models[row])} already has a value for {quoted(dataset or ' / '.join(fold))}."
                raise table.error(
                    f"{problem} Name the column that tells them apart.",
                    values[0],
                    row,
                    "--fold COL",
                )
            plan.note(
                f"{quoted(dataset or models[row] or ' / '.join(fold))} names two rows; both are kept."
            )
            mark = f" #{seen[key]}"
            models[row] += mark if plan.transposed and not dataset else ""
            dataset += mark if dataset else ""
            fold = (*fold[:-1], fold[-1] + mark) if fold and not dataset else fold
        for column, own in zip(values, numbers, strict=True):
            if plan.transposed:
                model = models[row] or " / ".join(fold) or f"row {row + 1}"
                if names_a_fold(column.name) or column.name.isdigit() or not column.named:
                    yield _Cell(
                        model,
                        group,
                        dataset,
                        (
                            column.name.removesuffix(fold_metric(column.name)).strip("_ ")
                            or column.name,
                        ),
                        own[row],
                    )
                else:
                    yield _Cell(model, group, column.name, (), own[row])
            else:
                lone = len(values) == 1 and (is_metric(column.name) or not column.named)
                yield _Cell(
                    models[row] or (table.stem if lone else column.name),
                    group,
                    dataset,
                    fold,
                    own[row],
                )


def _metric_name(plan: Plan) -> str:
    table, values = plan.table, plan.having(Role.VALUE)
    if plan.transposed and (name := fold_metric(values[0].name)) != values[0].name and name:
        return name
    if (
        len(values) == 1
        and values[0].named
        and (plan.first(Role.MODEL) or is_metric(values[0].name))
    ):
        return values[0].name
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
            text = f"There are {len(options)} {things}. Compare within {listed(map(quoted, options), last='or')}, or across all?"
            reading.questions.append(Question(text, "--group NAME (or --group all)"))
        wanted = ALL_GROUPS if by_dataset and len(options) > 2 else options[0]
    found = [name for name in reading.groups if label_key(name) == label_key(wanted)]
    if not found:
        problem = f"It has no group {quoted(wanted)}. It has {listed(map(quoted, options))}."
        raise plans[0].error(problem, "--group NAME")
    reading.group = found[-1]
    if reading.group not in options:
        return cells
    return [cell for cell in cells if (cell.dataset if by_dataset else cell.group) == reading.group]


def build_results(reading: Reading, plans: list[Plan]) -> None:
    cells: list[_Cell] = []
    for plan in plans:
        taken = {cell.model for cell in cells}
        cells += [
            _Cell(unused_name(cell.model, taken), cell.group, cell.dataset, cell.fold, cell.value)
            for cell in _cells(reading, plan)
        ]
    if not cells:
        raise plans[0].error("No row has a name.")
    cells = _choose_group(reading, plans, cells)
    across = len({cell.dataset for cell in cells}) > 1
    several_groups = len({(c.group, c.dataset, c.fold) for c in cells}) > len(
        {(c.dataset, c.fold) for c in cells}
    )
    by_block: dict[str, dict[str, dict[tuple[str, ...], float]]] = defaultdict(
        lambda: defaultdict(dict)
    )
    for cell in cells:
        block = cell.dataset if across or not cell.fold else " / ".join(cell.fold)
        by_block[f"{cell.group} / {block}" if several_groups else block][cell.model][cell.fold] = (
            cell.value
        )
    models = tuple(dict.fromkeys(cell.model for cell in cells))
    limits.check(len(models), limits.MODELS, "models", plans[0].table.name)
    values = np.array([_block_means(block, models) for block in by_block.values()])
    if across and any(cell.fold for cell in cells):
        reading.notes.append("Each data set's folds are averaged first.")

    metric = _metric_name(plans[0])
    if reading.group and direction(reading.group) is not None:
        metric = reading.group
    metric = metric if direction(metric) is not None else reading.choices.metric or metric
    higher = reading.choices.higher_is_better
    if higher is None and (higher := direction(metric)) is None:
        question = f"Are higher or lower values better in {plans[0].table.name}?"
        reading.questions.append(Question(question, "--higher-is-better or --lower-is-better"))
        higher = True
    design, ratio = _design(plans[0], cells, across)
    reading.results = Results(tuple(by_block), models, values, design, metric, higher, ratio)


def _block_means(
    block: dict[str, dict[tuple[str, ...], float]], models: Sequence[str]
) -> list[float]:
    """Each model's mean over the folds that every model in the block has."""
    known = {
        m: {f for f, value in folds.items() if not np.isnan(value)} for m, folds in block.items()
    }
    shared = (
        set.intersection(*(folds for folds in known.values() if folds))
        if any(known.values())
        else set()
    )
    return [
        float(np.mean([block[model][fold] for fold in sorted(shared)])) if shared and known.get(model) else np.nan
        for model in models
    ]  # fmt: skip


def _design(plan: Plan, cells: list[_Cell], across: bool) -> tuple[Design, float | None]:
    if across:
        numbered = all(cell.dataset.isdigit() for cell in cells)
        named = any(only_says(column.name, "dataset") for column in plan.having(Role.DATASET))
        return (Design.FOLDS if numbered and not named else Design.DATASETS), None
    sizes = [
        float(np.nanmean(column.numbers))
        for habit in ("test size", "train size")
        for column in plan.table.columns
        if mentions(column.name, habit) and column.numeric
    ]
    ratio = (
        sizes[0] / sizes[1] if len(sizes) == 2 and 0 < min(sizes) <= max(sizes) < np.inf else None
    )
    folds = {cell.fold for cell in cells}
    inner = {fold[-1:] for fold in folds}
    in_name = {re.sub(r"\W?rep(eat)?\W?\d+\W?", "", fold[0], flags=re.I) for fold in folds if fold}
    per_repeat = len(inner) if len(inner) < len(folds) else len(in_name)
    if 1 < per_repeat < len(folds):
        return Design.REPEATED, ratio or 1 / (per_repeat - 1)
    columns = plan.having(Role.FOLD)
    repeated = bool(columns) and all(map(is_repeat, columns))
    return (Design.REPEATED if repeated else Design.FOLDS), ratio
