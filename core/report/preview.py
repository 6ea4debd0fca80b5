"""A file's own cells as a table to look through, in any order."""

import numpy as np

from core.data import Integers
from core.labels import natural_order
from core.reading.table import Column


def sorted_rows(column: Column, rows: Integers | None, descending: bool) -> Integers:
    """These rows (None is all) by the column's values. Empty cells come last."""
    if column.texts is None or column.numeric:
        keys = column.numbers
    else:
        texts = column.texts
        order = sorted(range(len(texts)), key=lambda place: natural_order(texts[place]))
        keys = np.where(column.blank(), np.nan, np.argsort(order)[column.values])
    keys = keys if rows is None else keys[rows]
    places = np.argsort(-keys if descending else keys, kind="stable")
    return places if rows is None else rows[places]
