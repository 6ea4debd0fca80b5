"""How often a threshold chosen under a 10% FPR cap breaks it in the population."""

import numpy as np
from scipy.special import ndtr

from core.analysis.points import assessments
from core.analysis.uncertainty import cap_check
from tests.analysis.projects import project_of

CAP = 0.1


def broken_caps(random, rows_a_class, step=None):
    """Negatives score N(0, 1) and positives N(1.5, 1), rounded down to `step` if one is given."""
    truth = np.repeat([0, 1], rows_a_class)
    scores = random.normal(size=len(truth)) + 1.5 * truth
    if step:
        scores = np.floor(scores / step) * step
    (one,) = assessments(project_of(truth, {"model": scores}, f"fpr<={CAP}"))
    check, true_fpr = cap_check(one), ndtr(-one.point.threshold)
    return {
        "plain pick over the cap": true_fpr > CAP,
        "safe threshold over the cap": ndtr(-check.safe_threshold) > CAP,
        "plain pick over its bound": true_fpr > check.bound,
    }
