"""Clears a parsed table of what is not data, and opens cells that hold several numbers."""

import re
from dataclasses import replace

import numpy as np

from core.data import Integers
from core.reading.columns.class_columns import shared_start
from core.reading.columns.pairing import shared_codes
from core.reading.columns.truth import named_as_truth
from core.reading.files.shape import CODE_FENCE, is_blank
from core.reading.habits import is_missing, is_summary, mentions, only_says
from core.reading.table import Column, Table
from core.text import listed, parse_number, quoted, unused_name

_FOOTER_ROWS = 12
_STATISTIC = re.compile(r"\d\d%|p[- _]?val\w*|w\W+[tdl]\W+[tdl]", re.I)
_PART = r"[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?"
_WRAPPER = re.compile(r"np\.(?:float|int)\d+|array|tensor|dtype=\w+")
_VECTOR = re.compile(rf"[\s\[({{]*(?:\*?{_PART}(?:[\s,;()\]}}]+|$))+")


def tidy(table: Table) -> Table:
    table = table.without(_blank_rows(table))
    table = table.without(_repeated_headers(table), "repeating the header")
    table = _without_footers(table)
    filled = [column for column in table.columns if column.named or not column.empty]
    table = replace(table, columns=tuple(part for column in filled for part in _opened(column)))
    if table.rows == 0:
        return table
    if table.has_header:
        return _with_one_truth(table)
    return _with_same_identity(_with_sections(table))


def _with_one_truth(table: Table) -> Table:
    """True classes that are coded one-hot, as in true_cat and true_dog, become one column."""
    hot = [c for c in table.columns if named_as_truth(c) and c.numeric and not c.fractional]
    if len(hot) < 2 or not all(column.labels.keys() <= {"0", "1"} for column in hot):
        return table
    start = shared_start([column.name for column in hot])
    stem = re.sub(r"(?<=[\W_])[^\W_]*$", "", start)
    numbers = np.array([column.numbers for column in hot])
    if not mentions(stem, "truth") or (numbers.sum(axis=0) != 1).any():
        return table
    labels = [column.name.removeprefix(stem) for column in hot]
    others = [column for column in table.columns if column not in hot]
    name = unused_name(stem.strip(" _.#"), [column.name for column in others])
    return replace(table, columns=(Column(name, numbers.argmax(axis=0), labels), *others))


def _with_sections(table: Table) -> Table:
    """Rows of a data set's folds, under a heading for each model, get the model as a column."""
    if len(table.columns) < 3 or not table.titles or not all(c.numeric for c in table.columns[1:]):
        return table
    names, *values = table.columns
    heads = np.all([column.blank() for column in values], axis=0)
    if names.numeric or not heads.any():
        return table
    models = [table.titles[-1], *(names.text(row) for row in np.flatnonzero(heads).tolist())]
    columns = (
        Column("model", np.cumsum(heads), models),
        replace(names, name="dataset", named=True),
        *(replace(column, name=f"fold{n}", named=True) for n, column in enumerate(values, 1)),
    )
    above = tuple(replace(entry, lines=entry.lines[:-1]) for entry in table.left_out[:1])
    left_out = (*(entry for entry in above if len(entry.lines)), *table.left_out[1:])
    return replace(table, columns=columns, left_out=left_out).without(np.flatnonzero(heads))


def _with_same_identity(table: Table) -> Table:
    """A claimed identity, a real one and a score: a row is genuine where the two are the same."""
    if len(table.columns) < 3 or any(column.numeric for column in table.columns[:-1]):
        return table
    claimed, real, score = *table.columns[:2], table.columns[-1]
    identities = len(claimed.labels.keys() & real.labels.keys())
    # Otherwise they could be true and predicted classes, with a confidence.
    if identities <= 2 or not score.fractional or score.sample_numbers.min() >= 1 / identities:
        return table
    same = np.equal(*shared_codes([claimed, real])).astype(np.int8)
    truth = Column(f"{claimed.name} = {real.name}", same, ["impostor", "genuine"])
    columns = (truth, *table.columns[:-1], replace(score, name="score"))
    return replace(table, columns=columns, declared={truth.name: "class"})


def _blank_rows(table: Table) -> Integers:
    # Numbers first, since they are the quickest to test.
    columns = sorted(table.columns, key=lambda column: column.texts is not None)
    rows = np.flatnonzero(columns[0].blank())
    for column in columns[1:]:
        rows = rows[column.blank(rows)] if len(rows) else rows
    return rows


def _repeated_headers(table: Table) -> Integers:
    """As left by joining files end to end."""
    rows = np.arange(0)
    named = [column for column in table.columns if column.named and column.texts is not None]
    numbered = any(parse_number(column.name) is not None for column in named)
    if numbered or len(named) < min(2, len(table.columns)):
        return rows
    for place, column in enumerate(named):
        if column.texts is None or column.name not in column.texts:
            return rows[:0]
        same = column.values == column.texts.index(column.name)
        rows = rows[same[rows]] if place else np.flatnonzero(same)
    return rows


def _without_footers(table: Table) -> Table:
    """Rows such as "Mean" or "Wins" at the end, and the like of "Friedman rank" under them."""
    footers: dict[int, str] = {}
    likely: dict[int, str] = {}
    unknown = 0
    for row in range(table.rows - 1, max(table.rows - _FOOTER_ROWS, 0), -1):
        cells = [(column, column.text(row).strip()) for column in table.columns[:50]]
        filled = [(column, text) for column, text in cells if not is_missing(text)]
        if not filled:
            continue
        column, text = filled[0]
        if is_blank([text for _, text in filled]) or _is_footer(
            table, column, row, alone=len(filled) == 1
        ):
            footers |= {**likely, row: text}
        elif mentions(text, "summary") or _STATISTIC.fullmatch(text):
            likely[row] = text
        elif footers or (unknown := unknown + 1) > 2:
            break
    rows = sorted(footers)
    names = listed(quoted(footers[row], 30) for row in rows)
    return table.without(np.array(rows, np.intp), f"under the table, {names}")


def _is_footer(table: Table, column: Column, row: int, alone: bool) -> bool:
    text = column.text(row).strip()
    sentence = len(text.split()) > 2
    astray = len(table.columns) > 1 and column.numeric
    remark = text == CODE_FENCE or (alone and parse_number(text) is None and (sentence or astray))
    # In a matrix, "win" heads a column too and is a class.
    summary = is_summary(text) and (only_says(text, "total") or not table.find(text))
    return (summary or remark) and (column.values == column.values[row]).sum() == 1


def _opened(column: Column) -> list[Column]:
    """A column of cells such as "[0.2, 0.8]" as one column for each place in them."""
    if column.texts is None or column.numeric:
        return [column]

    def parts(text: str) -> list[float] | None:
        bare = _WRAPPER.sub("", text)
        return [float(p) for p in re.findall(_PART, bare)] if _VECTOR.fullmatch(bare) else None

    probed = [column.text(row) for row in range(min(len(column.values), 20))]
    found = [parts(text) for text in probed if not is_missing(text)]
    if not found or not all(found):
        return [column]
    size = len(found[0] or ())
    # Accountants write a negative number as (0.5).
    if size == 1 and any(text.strip().startswith("(") for text in probed):
        return [column]
    if size > 1 and not all(abs(sum(vector or ()) - 1) < 0.05 for vector in found):
        return [column]
    numbers = np.full((size, len(column.texts)), np.nan)
    for code, text in enumerate(column.texts):
        vector = parts(text)
        if vector and len(vector) == size:
            numbers[:, code] = vector
        elif not is_missing(text) and column.text_counts[code]:
            return [column]
    names = [f"{column.name} #{place + 1}" for place in range(size)] if size > 1 else [column.name]
    return [
        Column(name, row.take(column.values), named=column.named)
        for name, row in zip(names, numbers, strict=True)
    ]
