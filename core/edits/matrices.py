"""Edits of confusion and cost matrices. An edit of a model's matrix goes to a what-if copy."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import count
from typing import Any

import numpy as np
from numpy.typing import NDArray

from core import limits
from core.edits.data import checked_name, with_a_positive_in, with_cost_matrix
from core.errors import InputError
from core.labels import default_labels, tidy_label
from core.metrics.confusion import Confusion, parse_cost, parse_count, plain_costs
from core.project import Project
from core.reading.choices import Kind, Reading
from core.text import parse_number, split_cells, unused_name

Cells = Sequence[Sequence[str]]


def with_new_matrix(project: Project, labels: tuple[str, ...] = ()) -> Project:
    labels = labels or default_labels(2)
    numbered = (f"Matrix {number}" for number in count(1))
    name = next(name for name in numbered if name not in project.names)
    return _put(project, name, Confusion(labels, np.zeros((len(labels),) * 2, dtype=np.int64)))


def _put(project: Project, name: str, matrix: Confusion) -> Project:
    if name in project.model_names:
        name = unused_name(f"{name} what-if", project.names)
    matrices = {**project.matrices, name: matrix}
    return replace(project, matrices=matrices, focus=name, hidden=project.hidden - {name})


def without_matrix(project: Project, name: str) -> Project:
    return replace(
        project, matrices={n: m for n, m in project.matrices.items() if n != name}, focus=None
    )


def _filled(
    values: NDArray[Any], row: int, column: int, cells: Cells, parse: Callable[[str], float]
) -> NDArray[Any]:
    if row + len(cells) > len(values) or column + max(map(len, cells)) > len(values):
        raise InputError("The pasted cells run past the edge of the matrix.")
    values = values.copy()
    for down, texts in enumerate(cells):
        values[row + down, column : column + len(texts)] = [parse(text) for text in texts]
    return values


def with_counts(
    project: Project, name: str, shown: Confusion, row: int, column: int, cells: Cells
) -> Project:
    return _put(
        project,
        name,
        Confusion(shown.labels, _filled(shown.counts, row, column, cells, parse_count)),
    )


def with_costs(
    project: Project, labels: tuple[str, ...], row: int, column: int, cells: Cells
) -> Project:
    values = _filled(project.costs.matrix(labels), row, column, cells, parse_cost)
    return with_cost_matrix(project, labels, values)


def with_cost_ratio(project: Project, labels: tuple[str, ...], ratio: float) -> Project:
    """Makes a miss cost `ratio` false alarms, over what the right answers cost."""
    if not 1e-9 <= ratio <= 1e9:
        raise InputError("A miss costs more than 0 false alarms, and at most a billion.")
    positive = project.positive_in(labels)
    order = (labels[positive], labels[1 - positive])
    (tp, _), (fp, tn) = project.costs.matrix(order).tolist()
    alarm = fp - tn if fp > tn else 1.0
    values = np.array([[tp, tp + ratio * alarm], [tn + alarm, tn]])
    return with_cost_matrix(project, order, values)


def _block_within(text: str, row: int, column: int, size: int) -> Cells | None:
    """Pasted numbers that fit the matrix from this cell on. Anything else is a whole matrix."""
    cells = split_cells(text)
    if cells is None or row + len(cells) > size or column + len(cells[0]) > size:
        return None
    if len(cells) == len(cells[0]) == 1:
        return cells
    # Lines such as 100,200 are a matrix with commas, not a column of large numbers.
    has_commas = len(cells[0]) == 1 and "," in text
    numbers = all(parse_number(cell) is not None for own in cells for cell in own)
    return cells if numbers and not has_commas else None


def _read_pasted(text: str, kind: Kind) -> Reading:
    from core.reading.importer import interpret, text_source

    return interpret([replace(text_source(text), kind=kind)]).settled()


def with_pasted_counts(
    project: Project, name: str, shown: Confusion, row: int, column: int, text: str
) -> Project:
    """Some cells, or a whole matrix with or without labels and totals."""
    if cells := _block_within(text, row, column, len(shown.labels)):
        return with_counts(project, name, shown, row, column, cells)
    pasted = next(iter(_read_pasted(text, Kind.MATRIX).matrices.values()))
    size = len(pasted.labels)
    if pasted.labels == default_labels(size) and size == len(shown.labels):
        pasted = Confusion(shown.labels, pasted.counts)
    return with_a_positive_in(_put(project, name, pasted), pasted)


def with_pasted_costs(
    project: Project, labels: tuple[str, ...], row: int, column: int, text: str
) -> Project:
    if cells := _block_within(text, row, column, len(labels)):
        return with_costs(project, labels, row, column, cells)
    from core.reading.matrices.grid import fit_costs

    costs = _read_pasted(text, Kind.COSTS).costs
    if costs is None:
        return project
    values = fit_costs(costs, labels, ordered=True)
    return with_cost_matrix(project, labels, values)


def with_plain_costs(project: Project, labels: tuple[str, ...]) -> Project:
    return with_cost_matrix(project, labels, plain_costs(len(labels)))


def with_copy(project: Project, name: str, shown: Confusion) -> Project:
    return _put(project, unused_name(f"{name} what-if", project.names), shown)


def transposed(project: Project, name: str, shown: Confusion) -> Project:
    return _put(project, name, Confusion(shown.labels, shown.counts.T.copy()))


def with_transposed_costs(project: Project, labels: tuple[str, ...]) -> Project:
    return with_cost_matrix(project, labels, project.costs.matrix(labels).T)


def _for_all_alike(
    project: Project, name: str, shown: Confusion, change: Callable[[Confusion], Confusion]
) -> Project:
    """Changes every typed matrix that has the shown one's classes, so they stay comparable."""
    project = _put(project, name, shown)
    alike = set(shown.labels)
    matrices = {n: change(m) if set(m.labels) == alike else m for n, m in project.matrices.items()}
    return replace(project, matrices=matrices)


def with_new_class(project: Project, name: str, shown: Confusion) -> Project:
    limits.check(len(shown.labels) + 1, limits.CLASSES, "classes")
    label = unused_name(f"Class {len(shown.labels) + 1}", shown.labels)
    return _for_all_alike(
        project, name, shown, lambda m: Confusion((*m.labels, label), np.pad(m.counts, (0, 1)))
    )


def without_class(project: Project, name: str, shown: Confusion, label: str) -> Project:
    if len(shown.labels) <= 2:
        raise InputError("A matrix needs at least two classes.")

    def change(matrix: Confusion) -> Confusion:
        kept = [place for place, own in enumerate(matrix.labels) if own != label]
        return Confusion(
            tuple(matrix.labels[place] for place in kept), matrix.counts[np.ix_(kept, kept)]
        )

    return _for_all_alike(project, name, shown, change)


def with_class_renamed(
    project: Project, name: str, shown: Confusion, old: str, new: str
) -> Project:
    """The class keeps its costs, and stays positive if it was."""
    new = checked_name(tidy_label(new), [label for label in shown.labels if label != old])

    def relabelled(labels: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(new if label == old else label for label in labels)

    labels = relabelled(shown.labels)
    positive = labels[project.positive_in(shown.labels)]
    costs = project.costs.updated(labels, project.costs.matrix(shown.labels))
    project = _for_all_alike(
        project, name, shown, lambda m: Confusion(relabelled(m.labels), m.counts)
    )
    of_data = [
        p for p in project.positives if project.predictions and p in project.predictions.classes
    ][:1]
    others = [label for label in project.positives if label not in labels]
    return replace(
        project, costs=costs, positives=tuple(dict.fromkeys([*of_data, positive, *others]))
    )
