"""Edits of the table of results, and of how it is compared."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from core import limits
from core.data import Design, Results
from core.edits.data import checked_name
from core.errors import InputError
from core.project import Project
from core.reading.habits import is_missing
from core.text import parse_number, quoted, split_cells, unused_name


def with_results(project: Project, results: Results) -> Project:
    """Per-fold values that came from predictions become a table of their own when edited."""
    return replace(
        project, results=results, comparison=replace(project.comparison, from_predictions=False)
    )


def with_settings(project: Project, **changes: object) -> Project:
    """A test that was chosen for one design or metric is not kept for another."""
    stale = (
        {"test": None}
        if changes.keys() & {"design", "metric", "from_predictions", "control"}
        else {}
    )
    if "from_predictions" in changes:
        stale |= {"design": None, "test_over_train": None}
    if changes.keys() & {"metric", "from_predictions"}:
        stale |= {"negligible": None}
    return replace(project, comparison=replace(project.comparison, **(stale | changes)))  # type: ignore[arg-type]


def blank_results() -> Results:
    return grown(Results((), (), np.empty((0, 0))), 10, 2)


def grown(results: Results, blocks: int, models: int) -> Results:
    """With empty rows and columns added, up to these numbers."""
    limits.check(models, limits.MODELS, "models")
    rows, columns = list(results.blocks), list(results.models)
    noun = "Data set " if results.design is Design.DATASETS else ""
    while len(rows) < blocks:
        rows.append(unused_name(f"{noun}{len(rows) + 1}", rows))
    while len(columns) < models:
        columns.append(unused_name(f"Model {len(columns) + 1}", columns))
    values = np.full((len(rows), len(columns)), np.nan)
    values[: len(results.blocks), : len(results.models)] = results.values
    return replace(results, blocks=tuple(rows), models=tuple(columns), values=values)


def with_cells(results: Results, row: int, column: int, cells: Sequence[Sequence[str]]) -> Results:
    results = grown(results, row + len(cells), column + max(map(len, cells)))
    for down, texts in enumerate(cells):
        for across, text in enumerate(texts):
            value = parse_number(text)
            if value is None and not is_missing(text):
                raise InputError(f"{quoted(text)} is not a number.")
            results.values[row + down, column + across] = np.nan if value is None else value
    return results


def pasted_numbers(text: str) -> list[list[str]] | None:
    """Cells to paste into the table; None for a table with titles, which is to be read whole."""
    cells = split_cells(text)
    if cells is None or len(cells) == len(cells[0]) == 1:
        return cells
    texts = (cell for row in cells for cell in row if not is_missing(cell))
    return cells if all(parse_number(cell) is not None for cell in texts) else None


def with_model_renamed(results: Results, place: int, name: str) -> Results:
    return replace(results, models=_renamed(results.models, place, name))


def with_block_renamed(results: Results, place: int, name: str) -> Results:
    return replace(results, blocks=_renamed(results.blocks, place, name))


def _renamed(names: tuple[str, ...], place: int, name: str) -> tuple[str, ...]:
    before, after = names[:place], names[place + 1 :]
    return (*before, checked_name(name, before + after), *after)


def without(results: Results, blocks: Sequence[int] = (), models: Sequence[int] = ()) -> Results:
    rows = [place for place in range(len(results.blocks)) if place not in blocks]
    columns = [place for place in range(len(results.models)) if place not in models]
    if not rows or not columns:
        raise InputError("The table needs at least one row and one column.")
    return replace(
        results,
        blocks=tuple(results.blocks[place] for place in rows),
        models=tuple(results.models[place] for place in columns),
        values=results.values[np.ix_(rows, columns)],
    )


def transposed(results: Results) -> Results:
    limits.check(len(results.blocks), limits.MODELS, "models")
    return replace(
        results, blocks=results.models, models=results.blocks, values=results.values.T.copy()
    )
