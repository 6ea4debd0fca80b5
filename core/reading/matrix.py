"""Reads a confusion or cost matrix, with or without labels and totals."""

import re
from collections.abc import Callable

import numpy as np

from core import limits
from core.data import Floats
from core.errors import InputError
from core.labels import default_labels, label_key, tidy_label
from core.metrics.confusion import Confusion, Costs, parse_cost, parse_count
from core.reading.choices import Kind, Plan, Role
from core.reading.habits import is_summary, mentions, only_says
from core.reading.table import Column, Table
from core.text import counted, listed, quoted

_AXIS = r"(?:actual|true|truth|observed|real|predicted|prediction|pred|previsto)(?: class| as)?"
_AXIS_WORD = re.compile(rf"^{_AXIS}\.?[ _:.=]+(?=\S)|[ _(]+{_AXIS}\)?$", re.I)


def _bare(label: str) -> str:
    return tidy_label(_AXIS_WORD.sub("", label.strip()))


def _texts(column: Column) -> list[str]:
    return [column.text(row).strip() for row in range(len(column.values))]


def _is_total(name: str) -> bool:
    return (
        is_summary(name)
        or name in ("Σ", "∑")
        or (mentions(name, "higher", "lower") and " " in name.strip())
        or only_says(name, "higher")
    )


def plan_matrix(plan: Plan) -> None:
    table = plan.table
    limits.check(table.rows, limits.CLASSES + 1, "rows for a matrix", table.name)
    for column in plan.free:
        if column.named and column is not table.columns[0] and _is_total(column.name):
            plan.give(column, Role.UNUSED, "It sums up the other columns.")
            plan.note(f"The column {quoted(column.name)} is left out: it sums up the others.")
    if not plan.first(Role.LABEL):
        free = plan.free
        heads = {label_key(_bare(column.name)) for column in free[1:] if column.named}
        for column in free[:2]:
            texts = _texts(column)
            own = {label_key(_bare(text)) for text in texts}
            axis = not column.named or mentions(column.name, "truth", "predicted", "class", "cost")
            if "" in own and not column.numeric and sum(map(bool, texts)) == 1:
                plan.give(column, Role.UNUSED, "It names the rows' axis.")
            elif len(own) == len(texts) and (
                not column.numeric
                or (table.has_header and own & heads and (axis or len(free) == table.rows + 1))
            ):
                plan.give(column, Role.LABEL, "It names each row's class.")
                break
            else:
                break
    for column in plan.free:
        plan.give(column, Role.VALUE, "It is one class's column.")


def looks_like_matrix(table: Table) -> bool:
    if not 2 <= table.rows <= limits.CLASSES or len(table.columns) > limits.CLASSES + 4:
        return False
    plan = Plan(table, Kind.MATRIX)
    plan_matrix(plan)
    values, names = plan.having(Role.VALUE), plan.first(Role.LABEL)
    if not values or 2 * sum(column.numeric for column in values) <= len(values):
        return False
    if names and table.has_header:
        rows = {label_key(_bare(text)) for text in _texts(names)}
        heads = {label_key(_bare(column.name)) for column in values}
        return 2 * len(rows & heads) >= max(len(rows), len(heads)) and len(rows & heads) > (
            len(heads) > 1
        )
    named_otherwise = any(
        mentions(column.name, "fold", "dataset", "model", "learner", "score")
        or (
            only_says(column.name, "truth", "class", "predicted")
            and label_key(column.name) != "true"
        )
        for column in table.columns
        if column is not names
    )
    whole = not any(column.fractional for column in values)
    return len(values) == table.rows and whole and not named_otherwise


def names_costs(table: Table) -> bool:
    return any(mentions(text, "cost") for text in (table.columns[0].name, *table.titles))


def _rows_are_predicted(plan: Plan) -> bool:
    names = plan.first(Role.LABEL)
    beside = [" ".join(_texts(c)) for c in plan.having(Role.UNUSED) if not c.numeric]
    corner = re.split(r"[\\/|]| x | vs\.? ", names.name)[0] if names else ""
    marked = [text for text in _texts(names) if _AXIS_WORD.search(text)] if names else []
    for text in (*plan.table.subtitles, *beside, *marked[:1], corner):
        if mentions(text, "predicted") != mentions(text, "truth"):
            return mentions(text, "predicted")
    heads = [column.name for column in plan.having(Role.VALUE) if _AXIS_WORD.search(column.name)]
    titles = [title for title in plan.table.titles[-1:] if only_says(title, "truth", "class")]
    return any(
        mentions(text, "truth") and not mentions(text, "predicted") for text in heads + titles
    )


def _read(
    plan: Plan, transposed: bool | None, parse: Callable[[str], float]
) -> tuple[tuple[str, ...], Floats]:
    """The labels (none if the file has none) and the cells, with rows actual."""
    table, columns, names = plan.table, plan.having(Role.VALUE), plan.first(Role.LABEL)
    cells = np.zeros((table.rows, len(columns)))
    for place, column in enumerate(columns):
        codes, texts = column.coded
        numbers = np.zeros(len(texts))
        for code in np.flatnonzero(column.text_counts):
            try:
                numbers[code] = parse(texts[code])
            except InputError as error:
                raise table.error(str(error), column, int((codes == code).argmax())) from None
        cells[:, place] = numbers[codes]
    heads = [_bare(column.name) for column in columns] if all(c.named for c in columns) else []
    rows = [_bare(text) for text in _texts(names)] if names else []
    if plan.kind is Kind.MATRIX and not (heads and rows) and _ends_in_totals(cells):
        plan.note("The last row and column are left out: they are the totals of the others.")
        cells, heads, rows = cells[:-1, :-1], heads[:-1], rows[:-1]
    if heads and rows:
        labels, cells = _squared(plan, rows, heads, cells)
    elif cells.shape[0] != cells.shape[1]:
        shape = f"{counted(cells.shape[0], 'row')} and {counted(cells.shape[1], 'column')}"
        raise plan.error(f"A matrix has one row and one column a class, but this has {shape}.")
    else:
        labels = tuple(heads or rows)
    if len(cells) < 2:
        raise plan.error("A matrix needs at least two classes.")
    limits.check(len(cells), limits.CLASSES, "classes", table.name)
    plan.transposed = _rows_are_predicted(plan) if transposed is None else transposed
    if plan.transposed:
        plan.note("Its rows are the predicted classes, so it is transposed to put actual in rows.")
    return labels, cells.T if plan.transposed else cells


def _ends_in_totals(cells: Floats) -> bool:
    inner = cells[:-1, :-1]
    return (
        min(cells.shape) > 2
        and inner.sum() > 0
        and np.array_equal(cells[:-1, -1], inner.sum(axis=1))
        and np.array_equal(cells[-1], cells[:-1].sum(axis=0))
    )


def _squared(
    plan: Plan, rows: list[str], heads: list[str], cells: Floats
) -> tuple[tuple[str, ...], Floats]:
    """Matches rows and columns by label, and adds a class that only one side has."""
    row_keys, head_keys = ([label_key(label) for label in side] for side in (rows, heads))
    for side in (row_keys, head_keys):
        if len(set(side)) < len(side):
            twice = next(key for key in side if side.count(key) > 1)
            raise plan.error(f"The class {quoted(twice)} is named twice.")
    shown = dict(zip(head_keys, heads, strict=True)) | dict(zip(row_keys, rows, strict=True))
    keys = list(dict.fromkeys(row_keys + head_keys))
    one_sided = set(row_keys) ^ set(head_keys)
    nested = len(keys) == max(len(rows), len(heads))
    if one_sided and (not nested or plan.kind is Kind.COSTS):
        raise plan.error(
            f"The rows ({listed(map(quoted, rows))}) and the columns ({listed(map(quoted, heads))}) "
            "do not name the same classes."
        )
    if one_sided:
        absent = listed(quoted(shown[key]) for key in keys if key in one_sided)
        plan.note(f"{absent} has only a row or only a column; the other is taken as zeros.")
    place = {key: index for index, key in enumerate(keys)}
    square = np.zeros((len(keys), len(keys)))
    square[np.ix_([place[key] for key in row_keys], [place[key] for key in head_keys])] = cells
    return tuple(shown[key] for key in keys), square


def read_confusion(plan: Plan, transposed: bool | None) -> Confusion:
    labels, cells = _read(plan, transposed, parse_count)
    if not cells.any():
        raise plan.error("Every count is 0.")
    if not labels:
        labels = default_labels(len(cells))
        plan.note(f"It has no labels, so its classes are called {listed(labels)}, in that order.")
    return Confusion(labels, cells.astype(np.int64))


def read_costs(plan: Plan, transposed: bool | None) -> Costs:
    """Costs under the file's own labels; with none, `labels` is empty."""
    decimal = plan.table.format.decimal or ""
    return Costs(*_read(plan, transposed, lambda text: parse_cost(text, decimal)))


def fit_costs(costs: Costs, labels: tuple[str, ...], ordered: bool) -> Floats:
    """The costs of a file for these classes. Position can match them only if they are `ordered`."""
    own = {label_key(label): place for place, label in enumerate(costs.labels)}
    if all(label_key(label) in own for label in labels):
        places = [own[label_key(label)] for label in labels]
        return costs.values[np.ix_(places, places)]
    by_position = (not costs.labels and ordered) or labels == default_labels(len(labels))
    if by_position and len(costs.values) == len(labels):
        return costs.values
    found = listed(map(quoted, costs.labels)) if own else f"{len(costs.values)} unnamed classes"
    raise InputError(
        f"The cost matrix is for {found}, but the classes are {listed(map(quoted, labels), 10)}. "
        "Label its rows and columns with them.",
        flag="--costs FILE",
    )
