"""Counting how often something happens in seeded trials."""

import math
from collections import Counter

import numpy as np


def rates(trial, trials, *arguments):
    """`trial(random, *arguments)` says of each named event whether it happened."""
    counts = Counter()
    for seed in range(trials):
        for name, happened in trial(np.random.default_rng(seed), *arguments).items():
            counts[name] += bool(happened)
    return {name: count / trials for name, count in counts.items()}


def slack(rate, trials):
    """Three standard errors of a rate."""
    return 3 * math.sqrt(rate * (1 - rate) / trials)
