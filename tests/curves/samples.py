"""Scores for the tests, and curves worked out the slow and obvious way."""

import math

from hypothesis import strategies as st

# The lecture's twenty scores (S07, S08).
POSITIVES = [0.9, 0.8, 0.6, 0.55, 0.54, 0.51, 0.4, 0.38, 0.34, 0.3]
NEGATIVES = [0.7, 0.53, 0.52, 0.505, 0.39, 0.37, 0.36, 0.35, 0.33, 0.1]

_SCORES = st.one_of(
    st.integers(-3, 3).map(float),
    st.sampled_from([-1.7e308, -1e18, -0.0, 5e-324, 1e-10, 0.1 + 0.2, 0.3, 1e18, 1.7e308]),
    st.floats(allow_nan=False, allow_infinity=False),
)
# Ties, negative, tiny and huge scores.
one_class = st.lists(_SCORES, min_size=1, max_size=12)


def every_point(positives, negatives):
    """Threshold, TP and FP, from the strictest."""
    return [
        (at, sum(score >= at for score in positives), sum(score >= at for score in negatives))
        for at in sorted({math.inf, *positives, *negatives}, reverse=True)
    ]
