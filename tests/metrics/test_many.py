"""Many matrices at once give what each gives alone."""

from dataclasses import replace

import numpy as np
import pytest
from pytest import approx

from core.metrics.confusion import Confusion
from core.metrics.many import of_each
from core.metrics.names import METRICS
from core.metrics.table import Tally
from core.metrics.totals import Totals

GROUPS = 60


@pytest.mark.parametrize(("classes", "prevalence"), [(2, None), (2, 0.05), (4, None), (4, 0.05)])
@pytest.mark.parametrize("key", sorted(METRICS.keys() - {"baseline_accuracy"}))
def test_folds_and_resamples_match_one_matrix_at_a_time(key, classes, prevalence):
    # So few rows in a group that many a class is absent, and many a value undefined.
    random, labels = np.random.default_rng(0), tuple("abcd"[:classes])
    groups = np.append(np.arange(GROUPS), random.integers(GROUPS, size=200))
    truth, given = random.integers(classes, size=(2, len(groups)))
    costs = random.uniform(-1, 9, (classes, classes))
    whole = Tally(Confusion.of(labels, truth, given), 1, costs, 2, prevalence=prevalence)
    each = [Confusion.of(labels, truth[groups == g], given[groups == g]) for g in range(GROUPS)]
    alone = np.array([replace(whole, confusion=one)[key].number for one in each], dtype=float)
    expected = approx(alone, nan_ok=True)
    assert of_each(key, Totals.of_groups(groups, truth, given, costs), whole) == expected
    changes = np.array([(one.counts - whole.confusion.counts).ravel() for one in each]).T
    moved = whole.totals.moved(np.arange(classes**2), changes, costs)
    assert of_each(key, moved, whole) == expected
