"""The rules that drop rows by their nearest neighbours. Each gives the rows that it keeps.

imbalanced-learn's forms of these let a row, or its duplicate, be its own neighbour, and its CNN
stops after one pass. The rarest class is the minority; all the others count as majority.
"""

import numpy as np
from scipy.spatial.distance import cdist
from sklearn.neighbors import NearestNeighbors

from core.data import Floats, Integers, Mask
from core.experiment.prepare import Rows
from core.experiment.workers import Checkpoint

_VOTERS = 3
_BLOCK_ROWS = 2000
_BLOCK_CELLS = 2_000_000
# Squared distances, between scaled rows, that differ by less than this are a tie.
_NOISE = 1e-9


def _neighbours(rows: Rows, checkpoint: Checkpoint) -> tuple[Floats, Integers]:
    """The squared distances and places of each row's three nearest other rows."""

    def find() -> tuple[Floats, Integers]:
        points, voters = rows.points, min(_VOTERS, len(rows) - 1)
        # Trees are only quicker than brute force in a few dimensions.
        algorithm = "kd_tree" if points.shape[1] <= 6 else "brute"
        index = NearestNeighbors(n_neighbors=voters + 1, algorithm=algorithm).fit(points)
        blocks = []
        for start in range(0, len(rows), _BLOCK_ROWS):
            checkpoint()
            blocks.append(index.kneighbors(points[start : start + _BLOCK_ROWS]))
        distances, places = (np.concatenate(parts) for parts in zip(*blocks, strict=True))
        # Among duplicates a row need not come first in its own list, nor be in it at all.
        itself = places == np.arange(len(rows))[:, None]
        itself[~itself.any(axis=1), -1] = True
        return distances[~itself].reshape(-1, voters) ** 2, places[~itself].reshape(-1, voters)

    return rows.memo.get("neighbours", find)


def in_tomek_link(rows: Rows, checkpoint: Checkpoint) -> Mask:
    """Tomek (1976): two rows of different classes, with no row nearer to either of them."""
    distances, places = _neighbours(rows, checkpoint)
    reach = distances[:, 0] + _NOISE
    # Where a row's two nearest are equally near, the one of another class may be further down.
    tied = (distances[:, 1:2] <= reach[:, None]).any(axis=1)
    suspects = np.flatnonzero(tied | (rows.truth[places[:, 0]] != rows.truth))
    points, truth, reach = rows.points[suspects], rows.truth[suspects], reach[suspects]
    linked = np.zeros(len(rows), dtype=bool)
    # Every link has an end outside the largest class, so only those rows need be tried.
    ends = np.flatnonzero(truth != np.bincount(rows.truth).argmax())
    step = max(_BLOCK_CELLS // max(len(suspects), 1), 1)
    for start in range(0, len(ends), step):
        checkpoint()
        block = ends[start : start + step]
        between = cdist(points[block], points, "sqeuclidean")
        links = (between <= np.minimum.outer(reach[block], reach)) & (truth[block, None] != truth)
        linked[suspects[block[links.any(axis=1)]]] = True
        linked[suspects[links.any(axis=0)]] = True
    return linked


def without_tomek_links(rows: Rows, rare: int, checkpoint: Checkpoint) -> Rows:
    return rows.take(~in_tomek_link(rows, checkpoint) | (rows.truth == rare))


def outvoted(rows: Rows, checkpoint: Checkpoint) -> Mask:
    """Wilson (1972): among the three nearest rows, another class has more votes than its own."""
    votes = rows.truth[_neighbours(rows, checkpoint)[1]]
    own = (votes == rows.truth[:, None]).sum(axis=1)
    most = (votes[:, :, None] == votes[:, None, :]).sum(axis=2).max(axis=1)
    return np.asarray(own < most)


def neighbourhood_cleaned(rows: Rows, rare: int, checkpoint: Checkpoint) -> Rows:
    """Laurikkala (2001). Its limit on the size of a class never binds beside the rarest class."""
    wrong, is_rare = outvoted(rows, checkpoint), rows.truth == rare
    dropped = wrong.copy()
    dropped[_neighbours(rows, checkpoint)[1][wrong & is_rare]] = True
    return rows.take(~dropped | is_rare)


class _Store:
    """Hart's store of kept rows. It tracks which other rows 1-NN on the store gets wrong.

    It starts with the whole minority and one row of each other class.
    """

    def __init__(self, rows: Rows, rare: int, checkpoint: Checkpoint) -> None:
        self._points, self._truth, self._checkpoint = rows.points, rows.truth, checkpoint
        self._nearest = np.full(len(rows), np.inf)
        self.kept = np.zeros(len(rows), dtype=bool)
        self.wrong = np.ones(len(rows), dtype=bool)
        firsts = np.unique(rows.truth, return_index=True)[1]
        for place in np.union1d(np.flatnonzero(rows.truth == rare), firsts).tolist():
            self.add(place)

    def add(self, place: int) -> None:
        self._checkpoint()
        distances = cdist(self._points[place : place + 1], self._points, "sqeuclidean")[0]
        nearer = np.flatnonzero(distances < self._nearest)
        self._nearest[nearer] = distances[nearer]
        self.wrong[nearer] = self._truth[nearer] != self._truth[place]
        # Nothing can be nearer than this, so a kept row is never looked at again.
        self._nearest[place], self.wrong[place], self.kept[place] = 0, False, True


def condensed(rows: Rows, rare: int, seed: int, checkpoint: Checkpoint) -> Rows:
    """Hart (1968): goes round the rows, keeping each that is got wrong, until none is."""
    order = np.random.default_rng(seed).permutation(len(rows))
    store, place = _Store(rows.take(order), rare, checkpoint), 0
    while store.wrong.any():
        ahead = store.wrong[place:]
        place = place + int(ahead.argmax()) if ahead.any() else int(store.wrong.argmax())
        store.add(place)
    return rows.take(np.sort(order[store.kept]))


def one_sided(rows: Rows, rare: int, seed: int, checkpoint: Checkpoint) -> Rows:
    """Kubat and Matwin (1997): the first store and all that it gets wrong, less Tomek links."""
    order = np.random.default_rng(seed).permutation(len(rows))
    store = _Store(rows.take(order), rare, checkpoint)
    subset = rows.take(np.sort(order[store.kept | store.wrong]))
    return without_tomek_links(subset, rare, checkpoint)
