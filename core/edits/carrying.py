"""Carries the user's work over to a new reading of the same files, and says what cannot come."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from core.data import Feature, Floats, Results
from core.project import Project
from core.reading.choices import Reading
from core.text import listed

_TABLE_SETTINGS = ("design", "metric", "higher_is_better", "test_over_train")
_Cells = dict[tuple[str, str], float | None]


def carried_results(project: Project, after: Reading) -> Results | None:
    """The table as it is read now, with what the user has changed in it."""
    before = project.reading
    if not (before and before.results):
        return after.results or project.results
    tables = _three_tables(project, after)
    return after.results if tables is None else _merged(*tables)


def _three_tables(project: Project, after: Reading) -> tuple[Results, Results, Results] | None:
    """As read, as edited and as read now, all under the user's names. None if no edit can come."""
    before, mine, new = project.reading, project.results, after.results
    old = before and before.results
    if not (before and old and mine and new and _same_measure(before, after)) or old.same_as(mine):
        return None
    models = _renamings(old.models, mine.models, old.values.T, mine.values.T)
    blocks = _renamings(old.blocks, mine.blocks, old.values, mine.values)

    def renamed(table: Results) -> Results:
        return replace(
            table,
            models=tuple(models.get(name, name) for name in table.models),
            blocks=tuple(blocks.get(name, name) for name in table.blocks),
        )

    return renamed(old), mine, renamed(new)


def _renamings(
    old: Sequence[str], mine: Sequence[str], old_lines: Floats, my_lines: Floats
) -> dict[str, str]:
    """A new name stands for one that is gone where most of its values are that one's."""
    gone = {name: line for name, line in zip(old, old_lines, strict=True) if name not in mine}
    found = {}
    for name, line in zip(mine, my_lines, strict=True):
        if name not in old and gone:
            shared = {other: np.isin(line, values).mean() for other, values in gone.items()}
            if shared[closest := max(shared, key=lambda other: shared[other])] >= 0.5:
                found[closest] = name
                del gone[closest]
    return found


def _same_measure(before: Reading, after: Reading) -> bool:
    """Whether a cell of one table means what the cell of the same names does in the other."""
    old, new = before.results, after.results
    if old is None or new is None or (old.metric, before.group) != (new.metric, after.group):
        return False
    return not set(old.models).isdisjoint(new.models) and not set(old.blocks).isdisjoint(new.blocks)


def _cells(results: Results) -> _Cells:
    return {
        (block, model): None if math.isnan(value) else value
        for block, row in zip(results.blocks, results.values.tolist(), strict=True)
        for model, value in zip(results.models, row, strict=True)
    }


def _names(old: Sequence[str], mine: Sequence[str], new: Sequence[str]) -> tuple[str, ...]:
    """Less those that either side has removed, and with those that either has added."""
    removed = set(old) - (set(mine) & set(new))
    every = [*new, *mine] if old == mine else [*mine, *new]
    return tuple(name for name in dict.fromkeys(every) if name not in removed)


def _edits(old: Results, mine: Results, new: Results) -> tuple[_Cells, _Cells]:
    """The cells that the user has changed: those that stand, and those that the file overrules."""
    was, now = _cells(old), _cells(new)
    standing: _Cells = {}
    overruled: _Cells = {}
    for key, value in _cells(mine).items() - was.items():
        changed = key in was and (key not in now or now[key] not in (was[key], value))
        (overruled if changed else standing)[key] = value
    return standing, overruled


def _merged(old: Results, mine: Results, new: Results) -> Results:
    blocks = _names(old.blocks, mine.blocks, new.blocks)
    models = _names(old.models, mine.models, new.models)
    cells = _cells(new) | _edits(old, mine, new)[0]
    values = np.array([[cells.get((block, model)) for model in models] for block in blocks], float)
    changed = [key for key in _TABLE_SETTINGS if getattr(mine, key) != getattr(old, key)]
    settings = {key: getattr(mine, key) for key in changed}
    values = values.reshape(len(blocks), len(models))
    return replace(new, blocks=blocks, models=models, values=values, **settings)


def keeps_experiment(project: Project, after: Reading) -> bool:
    """Whether there is one, and the new reading is of just the data set that it ran on."""
    one, other = project.dataset, after.dataset
    if not (project.experiment and one and other) or after.predictions or after.results:
        return False

    def same(these: Sequence[Feature], those: Sequence[Feature]) -> bool:
        return len(these) == len(those) and all(
            (a.name, a.levels) == (b.name, b.levels)
            and np.array_equal(a.values, b.values, equal_nan=True)
            for a, b in zip(these, those, strict=True)
        )

    alike = same(one.features, other.features) and same(one.ids, other.ids)
    return alike and one.classes == other.classes and np.array_equal(one.truth, other.truth)


def what_is_lost(project: Project, after: Reading) -> str:
    """Empty where all the work comes along."""
    before, mine = project.reading, project.results
    if project.experiment and not keeps_experiment(project, after):
        return "The data has changed, so the experiment has to run again."
    if tables := _three_tables(project, after):
        cells = listed(f"{model} on {block}" for block, model in sorted(_edits(*tables)[1]))
        return cells and f"Your edits give way to the file as it is now read: {cells}."
    if before and before.results and mine and not before.results.same_as(mine):
        return "This is another table, so your edits to the last one are not in it."
    return ""
