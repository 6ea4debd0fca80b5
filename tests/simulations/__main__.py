"""Prints the figures of docs/methods.md: python -m tests.simulations [PART ...]"""

import argparse
from itertools import product

from tests.simulations import intervals, thresholds, verdicts
from tests.simulations.rates import rates

_RULES = ["fpr<=0.01", "fpr<=0.1", "tpr>=0.9", "f1"]
_SIZES = [(300, 300), (200, 800)]
# Each part's trial, how often it is run, and the arguments that it is run with.
PARTS = {
    "thresholds": (thresholds.broken_caps, 4000, [(30,), (100,), (300,), (300, 0.25)]),
    "areas": (intervals.areas, 1000, _SIZES),
    "point": (intervals.point, 1000, _SIZES),
    "leads": (intervals.leads, 500, _SIZES),
    "cases": (verdicts.cases, 500, [(25,), (250,)]),
    "rules": (verdicts.chosen_thresholds, 200, list(product(_RULES, [0, 10]))),
    "classes": (verdicts.many_classes, 500, [(2,), (5,), (20,)]),
    "splits": (verdicts.splits, 1000, list(product(verdicts.SCHEMES, verdicts.LEARNERS))),
    "power": (verdicts.splits, 500, list(product(verdicts.SCHEMES, verdicts.LEARNERS, [0.9]))),
    "datasets": (verdicts.datasets, 1000, [(10, 2), (30, 2), (15, 5), (30, 8)]),
}

parser = argparse.ArgumentParser(prog="python -m tests.simulations", description=__doc__)
parser.add_argument("parts", nargs="*", metavar="PART", help=", ".join(PARTS))
parser.add_argument("--trials", type=int, help="in place of each part's own number")
options = parser.parse_args()
for part in options.parts or PARTS:
    trial, trials, settings = PARTS[part]
    for arguments in settings:
        found = rates(trial, options.trials or trials, *arguments)
        figures = "; ".join(f"{name} {rate:.1%}" for name, rate in found.items())
        print(f"{part} {arguments}: {figures}", flush=True)
