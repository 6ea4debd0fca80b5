"""Who costs least: under the costs that are set, and over every ratio of them."""

import math
from functools import partial

from core.analysis.contenders import Contender, Field
from core.curves.hull import Hull, Reign, reigns
from core.metrics.table import Tally


def cheapest(peers: list[Contender]) -> list[Contender]:
    costs = {one: cost for one in peers if (cost := one.tally["mean_cost"].number) is not None}
    least = min(costs.values(), default=0.0)
    return [
        one
        for one, cost in costs.items()
        if math.isclose(cost, least, rel_tol=1e-12, abs_tol=1e-15)
    ]


def cheapest_constant(tally: Tally) -> tuple[str, float]:
    """The one answer that costs least when every case gets it, and that cost."""
    totals = tally.basis("cost").confusion.actual @ tally.costs
    return tally.confusion.labels[int(totals.argmin())], float(totals.min())


def hulls(peers: list[Contender]) -> dict[str, Hull]:
    found = {}
    for one in peers:
        if (curve := one.curve) and one.assessment:
            key = ("hull", one.assessment.positive, curve.sign)
            found[one.name] = one.assessment.model.memo.get(key, partial(Hull.of, curve))
        elif one.rates:
            found[one.name] = Hull.of_point(*one.rates)
    return found


def prevalence_of(one: Contender) -> float:
    tp, fn, fp, tn = one.outcomes
    return one.stakes.share_positive(tp + fn, fp + tn)


def cost_reigns(field: Field) -> list[Reign]:
    """For two classes: who costs least over which range of the ratio of FN cost to FP cost."""
    focus = field.focus
    if focus is None or len(focus.labels) != 2 or focus.rates is None:
        return []
    return reigns(hulls(field.peers), prevalence_of(focus))
