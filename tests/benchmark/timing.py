"""One row of the benchmark, and how its two sides are timed."""

import time
from dataclasses import dataclass
from importlib import import_module

FRAME = 1 / 60


@dataclass(frozen=True)
class Row:
    """Our cost beside another's. `goal` is the least that theirs over ours should be."""

    work: str
    ours: float
    against: str
    theirs: float | None
    goal: float | None = None
    unit: str = "s"

    def _amount(self, value):
        if self.unit != "s":
            return f"{value:,.1f} {self.unit}"
        return f"{value:.2f} s" if value >= 1 else f"{value * 1000:.3g} ms"

    def __str__(self):
        if self.theirs is None:
            cells = [f"{self.against}: not installed", "", ""]
        else:
            ratio = self.theirs / self.ours
            goal = (
                "" if self.goal is None else f"{self.goal:.2g}x" + " MISSED" * (ratio < self.goal)
            )
            cells = [f"{self.against}: {self._amount(self.theirs)}", f"{ratio:.3g}x", goal]
        return f"| {' | '.join([self.work, self._amount(self.ours), *cells])} |"


def print_part(part):
    for row in import_module(f"tests.benchmark.bench_{part}").rows():
        print(row, flush=True)


def seconds(work):
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def best_of(*works, runs=5):
    """The least time of each. They take turns, so that a busy moment falls on all alike."""
    turns = [[seconds(work) for work in works] for _ in range(runs)]
    return [min(times) for times in zip(*turns, strict=True)]
