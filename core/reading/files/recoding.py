"""Gives plain columns for what a file writes in a way of its own: vectors, one-hot, sections."""

import re
from collections.abc import Set
from dataclasses import replace

import numpy as np

from core.labels import label_key
from core.reading.columns.class_columns import shared_start
from core.reading.columns.pairing import shared_codes
from core.reading.columns.truth import named_as_truth
from core.reading.habits import is_missing, mentions
from core.reading.table import Column, Table
from core.text import listed, quoted, unused_name

_YES, _NO = ("yes", "true", "1", "y"), ("no", "false", "0", "n")
_MOST_ANSWERS = 40
_PART = r"[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?"
_WRAPPER = re.compile(r"np\.(?:float|int)\d+|array|tensor|dtype=[\w.]+|device='.*?'|grad_fn=<\w+>")
_VECTOR = re.compile(rf"[\s\[({{]*(?:\*?{_PART}(?:[\s,;()\]}}]+|$))+")


def recoded(table: Table) -> Table:
    table = replace(table, columns=tuple(part for own in table.columns for part in _opened(own)))
    if table.has_header:
        return _with_one_truth(_with_one_yes_and_no(table))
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


def _with_one_yes_and_no(table: Table) -> Table:
    """A column that is typed partly as yes and no, and partly as Y and N or 1 and 0."""
    columns, notes = [], []
    for column in table.columns:
        keys = [label_key(text) for text in (column.texts or ())[:_MOST_ANSWERS]]
        used = {key for key in keys if not is_missing(key)}
        if len(used) > 2 and len(keys) < _MOST_ANSWERS and used <= {*_YES, *_NO}:
            spelt = dict(zip(keys, column.texts or (), strict=True))
            texts = [spelt[_plainest_word(key, used)] for key in keys]
            different, places = np.unique(texts, return_inverse=True)
            column = replace(column, values=places[column.values], texts=different.tolist())
            words = listed(quoted(spelt[key]) for key in sorted(used))
            notes.append(f"{table.name}: In {quoted(column.name)}, {words} are read as yes or no.")
        columns.append(column)
    return replace(table, columns=tuple(columns), notes=tuple(notes))


def _plainest_word(key: str, used: Set[str]) -> str:
    family = next((words for words in (_YES, _NO) if key in words), (key,))
    return next((word for word in family if word in used), key)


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
