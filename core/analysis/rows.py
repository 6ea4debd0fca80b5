"""The rows of the file that lie behind a cell of a confusion matrix."""

from dataclasses import dataclass

import numpy as np

from core.analysis.points import Assessment
from core.data import Integers
from core.reading.choices import Plan
from core.text import counted, quoted


@dataclass(frozen=True, eq=False)
class RowSelection:
    plan: Plan
    rows: Integers
    description: str


def rows_behind(one: Assessment, actual: int, predicted: int) -> RowSelection | None:
    reading = one.project.reading
    origin = reading.origins.get(reading.choices.name_as_read(one.name)) if reading else None
    if origin is None:
        return None
    rows = np.flatnonzero((one.truth == actual) & (one.decisions == predicted))
    description = (
        f"{counted(len(rows), 'row')} of class {quoted(one.labels[actual], 30)} "
        f"that {one.name} calls {quoted(one.labels[predicted], 30)}"
    )
    return RowSelection(
        origin.plan, rows if origin.rows is None else origin.rows[rows], description
    )
