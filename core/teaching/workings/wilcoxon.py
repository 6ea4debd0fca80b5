"""The working of Wilcoxon's signed-rank test, with its table of critical values."""

import math
from dataclasses import replace

import numpy as np
from scipy.special import ndtr

from core.comparison.settings import Test
from core.comparison.verdict import Pair
from core.comparison.wilcoxon import (
    EXACT_WITH_TIES,
    SignedRanks,
    critical_values,
    exact_p,
    fewest_pairs,
)
from core.data import Floats
from core.report.sheet import Cell, Sheet
from core.teaching.workings.pair_tables import (
    differences_table,
    p_lines,
    pair_working,
    sign_cells,
    values_of,
)
from core.teaching.workings.working import (
    MOST_ROWS,
    MOST_TERMS,
    Line,
    Working,
    added,
    chain,
    term,
    term_cell,
)
from core.text import UNDEFINED, amount, p_equals

TABLE_ALPHAS = (0.1, 0.05, 0.02, 0.01)
LARGEST_TABLE_N = 30
# Past this, the number of sign patterns is too long to be worth writing out.
_COUNTED_N = 20


def critical_table(n: int = 0, alpha: float = 0, sizes: range | None = None) -> Sheet:
    """With the cell for this `n` and `alpha` marked."""
    rows = []
    for size in sizes or range(fewest_pairs(max(TABLE_ALPHAS)), LARGEST_TABLE_N + 1):
        row = [term_cell(size, strong=size == n)]
        for level in TABLE_ALPHAS:
            bounds = critical_values(size, level)
            text = f"{bounds[0]}, {bounds[1]}" if bounds else UNDEFINED
            row.append(
                Cell(text, bounds[0] if bounds else None, strong=(size, level) == (n, alpha))
            )
        rows.append(row)
    headers = ["n", *(f"α = {level:.2f}" for level in TABLE_ALPHAS)]
    return Sheet("Two-sided critical values: a W at or beyond either bound rejects", headers, rows)


def wilcoxon_working(pair: Pair) -> Working:
    first, second, _ = values_of(pair)
    signed = SignedRanks.of(first[None, :], second[None, :])
    differences, ranks, n = signed.differences[0], signed.ranks[0], int(signed.n[0])
    smaller = float(min(signed.w_plus[0], signed.w_minus[0]))
    lines = [
        Line("n", term(n), "differences that are not 0"),
        *chain(
            "W+", _sum(ranks[differences > 0]), term(signed.w_plus[0]), remark="ranks with sign +"
        ),
        *chain(
            "W−", _sum(ranks[differences < 0]), term(signed.w_minus[0]), remark="ranks with sign −"
        ),
        Line("W", term(smaller), "the smaller of the two"),
        *_to_p(signed, pair.p(Test.WILCOXON) or 0.0, smaller),
    ]
    more = {
        "Rank of |d|": [term_cell(rank) if rank else Cell(UNDEFINED) for rank in ranks[:MOST_ROWS]],
        "Sign": sign_cells(differences),
    }
    tables = [differences_table(pair, "Differences; equal sizes share their mean rank", more)]
    if n <= LARGEST_TABLE_N:
        tables.append(critical_table(n, pair.verdict.alpha))
    working = pair_working(
        pair,
        Test.WILCOXON,
        "Ranks the differences by size. If neither model is better, the ranks with sign + and "
        "those with sign − add up to about the same.",
        lines,
        tables,
        _conventions(signed, smaller) if n else [],
    )
    return replace(working, conclusion=_by_table(signed, smaller, pair))


def _sum(ranks: Floats) -> str:
    return added([term(rank) for rank in np.sort(ranks)[:MOST_TERMS]], len(ranks))


def _to_p(signed: SignedRanks, p: float, smaller: float) -> list[Line]:
    n = int(signed.n[0])
    if not signed.exact[0]:
        gap = f"|{term(signed.w_plus[0])} − {term(signed.w_minus[0])}|"
        formula = "|W+ − W−| / √(the sum of the squared ranks)"
        z = abs(float(signed.z[0]))
        return [
            *chain("z", formula, f"{gap} / √({term(signed.squares[0])})", term(z)),
            *p_lines(f"2 × P(a standard normal value ≥ {term(z)})", p),
        ]
    formula = f"the share of all ways to sign these ranks that give W ≤ {term(smaller)}"
    lines = p_lines(formula, p)
    if 0 < n <= _COUNTED_N:
        lines.insert(1, Line("", f"{term(round(p * 2**n))} / {term(2**n)}"))
    return lines


def _by_table(signed: SignedRanks, smaller: float, pair: Pair) -> str:
    n, alpha = int(signed.n[0]), pair.verdict.alpha
    bounds = critical_values(n, alpha)
    if bounds is None:
        return (
            f"With n = {n} no W can reject: α = {amount(alpha)} takes at least "
            f"{fewest_pairs(alpha)} differences."
        )
    beyond = smaller <= bounds[0]
    sentence = (
        f"For n = {n:,} the critical values are {bounds[0]:,} and {bounds[1]:,}, and W = "
        f"{term(smaller)} is {'at or beyond' if beyond else 'between'} them."
    )
    if beyond != ((pair.p(Test.WILCOXON) or 0.0) <= alpha):
        sentence += " The table assumes no ties; p allows for them, so p decides."
    return sentence


def _conventions(signed: SignedRanks, smaller: float) -> list[str]:
    n, differences = int(signed.n[0]), signed.differences[0]
    gap = abs(float(signed.w_plus[0] - signed.w_minus[0]))
    continuous = 2 * ndtr(-max(gap - 1, 0) / math.sqrt(signed.squares[0]))
    found = [
        "With a continuity correction, as R's wilcox.test uses when there are ties, the normal "
        f"approximation gives {p_equals(float(continuous))}."
    ]
    if not signed.exact[0]:
        return found
    found.insert(
        0,
        "The normal approximation, which older SciPy and many textbooks use, gives z = "
        f"{amount(abs(float(signed.z[0])))} and {p_equals(float(signed.p_normal[0]))}.",
    )
    if signed.tied[0]:
        untied = exact_p(np.arange(1.0, n + 1), math.ceil(smaller))
        found.append(
            f'Ignoring the ties, as SciPy\'s method="exact" does, gives {p_equals(untied)}.'
        )
    zeros = len(differences) - n
    if zeros and len(differences) <= EXACT_WITH_TIES:
        ranks = signed.ranks[0] + zeros
        least = min(ranks[differences > 0].sum(), ranks[differences < 0].sum())
        pratt = exact_p(ranks[differences != 0], float(least))
        found.append(
            f"Pratt's rule ranks the zeros before it drops them, which gives {p_equals(pratt)}."
        )
    return found
