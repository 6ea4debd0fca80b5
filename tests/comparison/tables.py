"""Verdicts on tables of results."""

import numpy as np

from core.comparison.blocks import compare_blocks
from core.comparison.settings import Settings
from core.data import Design, Results

# The lecture's error rates on ten folds, in percent (S09).
C1 = [10, 15, 7, 6, 13, 11, 12, 9, 17, 14]
C2 = [17, 14, 12, 16, 23, 18, 10, 8, 19, 22]


def verdict(columns, design=Design.FOLDS, higher=True, metric="", **settings):
    values = np.array(list(columns.values()), dtype=float).T
    blocks = tuple(str(block + 1) for block in range(len(values)))
    results = Results(blocks, tuple(columns), values, design, metric, higher)
    return compare_blocks(results, Settings(**settings))


def pair_of(a, b=None, **choices):
    return verdict({"A": a, "B": np.zeros(len(a)) if b is None else b}, **choices).pairs[0]
