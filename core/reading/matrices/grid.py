"""Reads a confusion or cost matrix, with or without labels and totals."""

import re
from collections.abc import Callable, Collection, Iterable

import numpy as np

from core import limits
from core.data import Floats
from core.errors import InputError
from core.labels import default_labels, label_key, synonyms, tidy_label
from core.metrics.confusion import Confusion, Costs, parse_cost, parse_count
from core.reading.choices import Kind, Plan, Role, Source
from core.reading.habits import is_metric, is_summary, mentions, only_says
from core.reading.matrices.lists import OUTCOMES, outcome_table, read_outcomes, read_pairs
from core.reading.numbers import among_hundreds, decimal_votes, unsure_marks
from core.reading.table import Table
from core.text import counted, listed, quoted

_ACTUAL = "actual|true|truth|observed|real|disease|condition"
_PREDICTED = "predicted|prediction|predict|pred|previsto|test"
_AXIS = rf"(?:{_ACTUAL}|{_PREDICTED})(?: class| as)?"
_JOINED_AXIS = r"(?:actual|true|predicted|pred)(?=\d|(?-i:[A-Z][a-z]))"
_SIDE = re.compile(r"\b(row|column)s?\W+(?:are )?(?:the )?(\w+)", re.I)
_AXIS_WORD = re.compile(rf"^{_AXIS}\.?[ _:.=]+(?=\S)|^{_JOINED_AXIS}|[ _(]+{_AXIS}\)?$", re.I)


def _bare(label: str) -> str:
    return tidy_label(_AXIS_WORD.sub("", label.strip()))


def _in_words_of(rows: list[str], heads: list[str]) -> list[str]:
    """The row labels, with "positive" as "present" where that is the columns' word for it."""
    spelt = {label_key(head): head for head in heads}
    meant = synonyms(spelt) if synonyms({label_key(row) for row in rows}) else {}
    return [spelt[meant[label_key(row)]] for row in rows] if meant else rows


def _is_total(name: str, opposite: Collection[str]) -> bool:
    """Whether a row or column sums up the others. "win" is a class if the other side has it too."""
    if only_says(name, "total") or name in ("Σ", "∑"):
        return True
    measures = is_summary(name) or mentions(name, "higher", "lower") or is_metric(name)
    return (measures or only_says(name, "of a metric")) and label_key(_bare(name)) not in opposite


def _keys(texts: Iterable[str]) -> set[str]:
    return {label_key(_bare(text)) for text in texts}


def _plan_matrix(plan: Plan) -> None:
    table = plan.table
    limits.check(table.rows, limits.CLASSES + 1, "rows for a matrix", table.name)
    worded = [c for place, c in enumerate(table.columns) if place == 0 or not c.numeric][:3]
    row_names = _keys(text for column in worded for text in column.cells)
    for column in plan.free:
        is_corner = column is table.columns[0] or not column.numeric
        if column.named and not is_corner and _is_total(column.name, row_names):
            plan.give(column, Role.UNUSED, "It sums up the other columns.")
            plan.note(f"The column {quoted(column.name)} is left out: it sums up the others.")
    if not plan.first(Role.LABEL):
        _find_row_labels(plan)
    for column in plan.free:
        shares = column.fractional and not column.named
        remarks = shares or (not column.numeric and label_key(_bare(column.name)) not in row_names)
        if remarks and plan.first(Role.LABEL) and table.has_header:
            plan.give(column, Role.UNUSED, "It holds no counts, and names no class.")
    for column in plan.free:
        plan.give(column, Role.VALUE, "It is one class's column.")
    if (names := plan.first(Role.LABEL)) and table.has_header:
        heads = _keys(column.name for column in table.columns)
        totals = np.array([_is_total(text, heads) for text in names.cells])
        # SPSS ends with a row that has only a percentage.
        totals |= np.all([c.blank() for c in plan.having(Role.LABEL, Role.VALUE)], axis=0)
        plan.table = table.without(np.flatnonzero(totals), "summing up the others")


def _find_row_labels(plan: Plan) -> None:
    table, free = plan.table, plan.free
    if free and not free[0].numeric and sum(map(bool, free[0].cells)) == 1 < table.rows:
        plan.give(free.pop(0), Role.UNUSED, "It names the rows' axis.")
    # The labels may stand on the right, or after an index.
    for place, column in enumerate(free):
        if place not in (1, 2, len(free) - 1) or (column.numeric and place < len(free) - 1):
            continue
        own, heads = _keys(column.cells), _keys(c.name for c in free if c is not column)
        if own == heads or (not column.numeric and len(own & heads) > 1):
            for index in (c for c in free[:place] if _keys([c.name]).isdisjoint(own)):
                plan.give(index, Role.UNUSED, "It numbers the rows.")
            plan.give(column, Role.LABEL, "It names each row's class.")
            return
    if not free or len(own := _keys(free[0].cells)) < table.rows:
        return
    first = free[0]
    heads = _keys(column.name for column in free[1:] if column.named)
    # R prints a table of 0 and 1 against FALSE and TRUE.
    heads |= synonyms(heads).keys()
    corner = not first.named or mentions(first.name, "truth", "predicted", "class", "cost")
    if not first.numeric or (own & heads and (corner or len(free) == table.rows + 1)):
        plan.give(first, Role.LABEL, "It names each row's class.")


def looks_like_matrix(table: Table) -> bool:
    if (outcomes := outcome_table(table)) and len(outcomes.columns) <= len(OUTCOMES) + 1:
        return True
    if not 2 <= table.rows <= limits.CLASSES or len(table.columns) > limits.CLASSES + 4:
        return False
    plan = Plan(table, Kind.MATRIX)
    _plan_matrix(plan)
    values, names = plan.having(Role.VALUE), plan.first(Role.LABEL)
    if not values or 2 * sum(column.numeric for column in values) <= len(values):
        return False
    if names and table.has_header:
        heads = [_bare(column.name) for column in values]
        rows = _in_words_of([_bare(text) for text in names.cells], heads)
        shared = len(_keys(rows) & _keys(heads))
        return 2 * shared >= max(len(rows), len(heads)) and shared >= min(len(heads), 2)
    whole = not any(column.fractional for column in values)
    named = any(_names_a_role(column.name) for column in table.columns if column is not names)
    return len(values) == table.rows and whole and not named


def _names_a_role(name: str) -> bool:
    of_labels = only_says(name, "truth", "class", "predicted") and label_key(name) != "true"
    return of_labels or mentions(name, "fold", "dataset", "model", "learner", "score")


def names_costs(table: Table) -> bool:
    corners = [c.name for c in table.columns if c is table.columns[0] or not c.numeric]
    return any(mentions(text, "cost") for text in (*corners, *table.titles))


def _says_predicted(text: str) -> bool | None:
    """Which axis a text names, if it names just one."""
    predicted = mentions(text, "predicted", "predicted side")
    actual = mentions(text, "truth", "actual side")
    return None if predicted == actual else predicted


def _named_alike(plan: Plan) -> bool:
    """Whether both sides have the same names, so that "Test A" is a class and names no axis."""
    names = plan.first(Role.LABEL)
    rows = {label_key(text) for text in names.cells} if names else set()
    return rows == {label_key(column.name) for column in plan.having(Role.VALUE)}


def _rows_are_predicted(plan: Plan) -> bool:
    names = plan.first(Role.LABEL)
    marked = [text for text in names.cells if _AXIS_WORD.search(text)] if names else []
    heads = [column.name for column in plan.having(Role.VALUE) if _AXIS_WORD.search(column.name)]
    if _named_alike(plan):
        marked, heads = [], []
    beside = [" ".join(c.cells) for c in plan.having(Role.UNUSED) if not c.numeric]
    corner, *across = re.split(r"[\\/|]| x | vs\.? ", names.name if names else "")
    for side, axis in _SIDE.findall(" ".join(plan.table.titles)):
        if (predicted := _says_predicted(axis)) is not None:
            return predicted if side.lower() == "row" else not predicted
    for text in (*plan.table.subtitles, *beside, *marked[:1], corner):
        if (predicted := _says_predicted(text)) is not None:
            return predicted
    titles = [title for title in plan.table.titles[-1:] if only_says(title, "truth", "class")]
    return any(_says_predicted(text) is False for text in heads + titles + across)


def _read(
    plan: Plan, transposed: bool | None, parse: Callable[[str], float]
) -> tuple[tuple[str, ...], Floats]:
    """The labels (none if the file has none) and the cells, with rows actual."""
    has_counts = any(only_says(column.name, "count") for column in plan.table.columns)
    if (has_counts or not looks_like_matrix(plan.table)) and (pairs := read_pairs(plan, parse)):
        labels, cells = pairs
        plan.transposed = bool(transposed)
        return labels, cells.T if transposed else cells
    _plan_matrix(plan)
    table, columns, names = plan.table, plan.having(Role.VALUE), plan.first(Role.LABEL)
    cells = table.parsed(columns, parse)
    shown = tidy_label if _named_alike(plan) else _bare
    heads = [shown(column.name) for column in columns] if all(c.named for c in columns) else []
    rows = [shown(text) for text in names.cells] if names else []
    if plan.kind is Kind.MATRIX and not (heads and rows) and _ends_in_totals(cells):
        plan.note("The last row and column are left out: they are the totals of the others.")
        cells, heads, rows = cells[:-1, :-1], heads[:-1], rows[:-1]
    if heads and rows:
        labels, cells = _squared(plan, _in_words_of(rows, heads), heads, cells)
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
        down, across = listed(map(quoted, rows)), listed(map(quoted, heads))
        raise plan.error(
            f"The rows ({down}) and the columns ({across}) do not name the same classes. "
            "Give both the same labels, with the actual classes down the side."
        )
    if one_sided:
        absent = listed(quoted(shown[key]) for key in keys if key in one_sided)
        plan.note(f"{absent} has only a row or only a column; the other is taken as zeros.")
    place = {key: index for index, key in enumerate(keys)}
    square = np.zeros((len(keys), len(keys)))
    square[np.ix_([place[key] for key in row_keys], [place[key] for key in head_keys])] = cells
    return tuple(shown[key] for key in keys), square


def read_confusions(plan: Plan, transposed: bool | None) -> dict[str, Confusion]:
    """The table's matrices by name: one, or one for each row under TP, FN, FP and TN."""
    if outcomes := outcome_table(plan.table):
        return read_outcomes(plan, outcomes)
    return {plan.table.stem: _read_confusion(plan, transposed)}


def _read_confusion(plan: Plan, transposed: bool | None) -> Confusion:
    labels, cells = _read(plan, transposed, parse_count)
    if not cells.any():
        raise plan.error("Every count is 0.")
    if not labels:
        labels = default_labels(len(cells))
        plan.note(f"It has no labels, so its classes are called {listed(labels)}, in that order.")
    return Confusion(labels, cells.astype(np.int64))


def read_costs(plan: Plan, source: Source) -> Costs:
    """Costs under the file's own labels; with none, `labels` is empty."""
    decimal = plan.table.format.decimal or ""
    if not source.format.decimal:
        _check_marks(plan)
    return Costs(*_read(plan, source.transposed, lambda text: parse_cost(text, decimal)))


def _check_marks(plan: Plan) -> None:
    """Beside a cost of 200, one of 1.500 may be in thousands, whichever column it is in."""
    table = plan.table
    cells = [text.strip() for column in table.columns for text in column.texts or ()]
    # A workbook has no separator, and in a plain CSV a point is a decimal mark.
    unsure = [cell for cell in unsure_marks(cells) if "," in cell or table.format.separator != ","]
    if unsure and table.format.separator and among_hundreds(cells) and not decimal_votes(cells):
        raise plan.error(f"{unsure[0]} may be in thousands. Write it with no mark, or 4 decimals.")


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
        "Label its rows and columns with them: the actual classes down the side, "
        "and the predicted ones across the top."
    )
