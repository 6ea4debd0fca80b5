"""Carries the user's work over to a new reading of the same files, and says what cannot come."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from core.data import Feature, Results
from core.project import Project
from core.reading.choices import Reading

_TABLE_SETTINGS = ("design", "metric", "higher_is_better", "test_over_train")


def carried_results(project: Project, after: Reading) -> Results | None:
    """The table as it is read now, with what the user has changed in it."""
    before, mine = project.reading, project.results
    if not (before and before.results):
        return after.results or mine
    if mine and after.results and _same_measure(before, after):
        return _merged(before.results, mine, after.results)
    return after.results


def _same_measure(before: Reading, after: Reading) -> bool:
    """Whether a cell of one table means what the cell of the same names does in the other."""
    old, new = before.results, after.results
    if old is None or new is None or (old.metric, before.group) != (new.metric, after.group):
        return False
    return not set(old.models).isdisjoint(new.models) and not set(old.blocks).isdisjoint(new.blocks)


def _cells(results: Results) -> dict[tuple[str, str], float | None]:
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


def _is_edited(old: Results, mine: Results) -> bool:
    keys = ("blocks", "models", *_TABLE_SETTINGS)
    alike = all(getattr(old, key) == getattr(mine, key) for key in keys)
    return not (alike and np.array_equal(old.values, mine.values, equal_nan=True))


def _merged(old: Results, mine: Results, new: Results) -> Results:
    if not _is_edited(old, mine):
        return new
    blocks = _names(old.blocks, mine.blocks, new.blocks)
    models = _names(old.models, mine.models, new.models)
    cells = _cells(new) | dict(_cells(mine).items() - _cells(old).items())
    values = np.array([[cells.get((block, model)) for model in models] for block in blocks], float)
    settings = {
        key: getattr(mine, key)
        for key in _TABLE_SETTINGS
        if getattr(mine, key) != getattr(old, key)
    }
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
    edited = before and before.results and mine and _is_edited(before.results, mine)
    if before and edited and not _same_measure(before, after):
        return "This is another table, so your edits to the last one are not in it."
    return ""
