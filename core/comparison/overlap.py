"""How much to allow for the training rows that splits share, before a lead counts as proven."""

import math

# One run of up to so many folds keeps its false positives near alpha with the usual correction.
_MOST_PLAIN_FOLDS = 10


def cautious_overlap(test_over_train: float, splits: float, repeated: bool) -> float:
    """What stands in for test over training size, so that the test holds for unstable learners.

    Nadeau and Bengio's ratio r allows for the test rows. A learner that picks among near ties, as
    a stump does, also changes its mind when a few rows leave, and that fades only as the root of r.
    From r = 1/2 (three folds) up, r itself is enough. docs/methods.md has the simulations.
    """
    if splits <= _MOST_PLAIN_FOLDS and not repeated:
        return test_over_train
    return max(test_over_train, math.sqrt(test_over_train / 2))
