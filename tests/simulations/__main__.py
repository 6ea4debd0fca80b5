"""Prints the figures of docs/methods.md: python -m tests.simulations [PART ...]"""

import argparse
from itertools import product

from tests.simulations import intervals, thresholds, verdicts
from tests.simulations.rates import rates

_SIZES = [(300, 300), (200, 800)]
# Each part's trial, and the arguments that it is run with.
PARTS = {
    "thresholds": (thresholds.broken_caps, [(30,), (100,), (300,), (3000,), (300, 0.25)]),
    "areas": (intervals.areas, _SIZES),
    "point": (intervals.point, _SIZES),
    "leads": (intervals.leads, _SIZES),
    "cases": (verdicts.cases, [(25,), (250,)]),
    "splits": (verdicts.splits, list(product(verdicts.SCHEMES, verdicts.LEARNERS))),
    "datasets": (verdicts.datasets, [(10, 2), (30, 2), (15, 5), (30, 8)]),
}

parser = argparse.ArgumentParser(prog="python -m tests.simulations", description=__doc__)
parser.add_argument("parts", nargs="*", metavar="PART", help=", ".join(PARTS))
parser.add_argument("--trials", type=int, default=2000)
options = parser.parse_args()
for part in options.parts or PARTS:
    trial, settings = PARTS[part]
    for arguments in settings:
        found = rates(trial, options.trials, *arguments)
        figures = "; ".join(f"{name} {rate:.1%}" for name, rate in found.items())
        print(f"{part} {arguments}: {figures}", flush=True)
