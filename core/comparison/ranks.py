"""Differences and ranks in which float noise neither makes nor breaks a tie."""

import numpy as np

from core.data import Floats

# Far above the error of a subtraction or a change of units, far below any reported digit.
_RELATIVE_NOISE = 1e-11
_ROW_NOISE = 1e-14


def noise(a: Floats, b: Floats) -> Floats:
    """For each value of each row. One near 0 keeps the error of the larger ones it came from."""
    size = np.maximum(abs(a), abs(b))
    return np.asarray(_RELATIVE_NOISE * size + _ROW_NOISE * size.max(axis=1, keepdims=True))


def differences(a: Floats, b: Floats) -> Floats:
    return np.where(abs(a - b) > noise(a, b), a - b, 0.0)


def mid_ranks(values: Floats, tolerance: Floats) -> Floats:
    """Each row's ranks, from 1 for the smallest. Values within tolerance share their mean rank."""
    rows, width = values.shape
    order = (np.argsort(values, axis=1) + width * np.arange(rows)[:, None]).ravel()
    ranked, slack = values.ravel()[order], tolerance.ravel()[order]
    is_first = np.append(True, ranked[1:] - ranked[:-1] > np.maximum(slack[1:], slack[:-1]))
    is_first[::width] = True
    starts = np.flatnonzero(is_first)
    sizes = np.diff(starts, append=values.size)
    ranks = np.empty(values.size)
    ranks[order] = np.repeat(starts % width + (sizes + 1) / 2, sizes)
    return ranks.reshape(rows, width)


def ranks_by_block(values: Floats, higher_is_better: bool) -> Floats:
    """Each row's ranks, 1 for its best model."""
    return mid_ranks(-values if higher_is_better else values, noise(values, values))


def holm(p_values: Floats) -> Floats:
    """Holm's adjustment. A test that could not be made (NaN) still counts as one of the family."""
    known = np.nan_to_num(p_values, nan=1.0)
    order = np.argsort(known)
    adjusted = np.empty(len(order))
    adjusted[order] = np.maximum.accumulate(known[order] * np.arange(len(order), 0, -1))
    return np.where(np.isnan(p_values), np.nan, np.minimum(adjusted, 1.0))
