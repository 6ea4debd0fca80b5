"""The workings of the sign test, and of the tests that rank all the models in each block."""

import math

import numpy as np
from scipy.special import chdtrc

from core.comparison.friedman import Friedman
from core.comparison.paired import binomial_p
from core.comparison.settings import BLOCK_NOUNS, Test
from core.comparison.verdict import Pair, Verdict
from core.report.sheet import Cell, Sheet
from core.teaching.workings.cautions import CAUTIONS
from core.teaching.workings.mean_tests import split_lines
from core.teaching.workings.pair_tables import (
    compared_on,
    differences_table,
    p_lines,
    pair_working,
    sign_cells,
    values_of,
)
from core.teaching.workings.working import (
    MOST_COLUMNS,
    MOST_ROWS,
    MOST_TERMS,
    Line,
    Working,
    added,
    brief,
    chain,
    table,
    term,
    term_cell,
)
from core.text import UNDEFINED, amount, p_equals


def sign_working(pair: Pair) -> Working:
    above, below = (int(pair.figures(Test.SIGN)[name] or 0) for name in ("above", "below"))
    lines = [
        Line("plus", term(above), f"times that {pair.a} is higher"),
        Line("minus", term(below), f"times that {pair.b} is higher"),
        *split_lines(above, below, pair.p(Test.SIGN)),
    ]
    conventions = []
    if shared := (pair.verdict.blocks - above - below) // 2:
        p = binomial_p(np.array([above + shared]), np.array([below + shared]))[0]
        conventions.append(
            f"Demšar splits the ties evenly instead of dropping them: {p_equals(float(p))}."
        )
    tables = [differences_table(pair, "Signs", {"Sign": sign_cells(values_of(pair)[2])})]
    meaning = "Counts wins and losses. If neither model is better, each is a coin toss."
    return pair_working(pair, Test.SIGN, meaning, lines, tables, conventions)


def _ranks_table(verdict: Verdict) -> Sheet:
    assert verdict.values is not None and verdict.ranks is not None
    assert verdict.mean_ranks is not None
    values, ranks = verdict.values[:, :MOST_COLUMNS], verdict.ranks[:, :MOST_COLUMNS]
    rows = []
    for block, name in enumerate(verdict.block_names[:MOST_ROWS]):
        cells = zip(values[block].tolist(), ranks[block].tolist(), strict=True)
        rows.append(
            [Cell(brief(name)), *(Cell(f"{amount(v)} → {term(rank)}", rank) for v, rank in cells)]
        )
    title = "Value → rank: 1 is the best in its row, and ties share their mean rank"
    if len(verdict.models) > MOST_COLUMNS:
        title += f" (the first {MOST_COLUMNS} of {len(verdict.models)} models)"
    headers = [BLOCK_NOUNS[verdict.design].capitalize(), *map(brief, verdict.models[:MOST_COLUMNS])]
    sheet = table(title, headers, rows, verdict.blocks)
    totals = {"Rank sum": ranks.sum(axis=0), "Mean rank": verdict.mean_ranks[:MOST_COLUMNS]}
    for name, numbers in totals.items():
        rows.append([Cell(name, strong=True), *(term_cell(own, strong=True) for own in numbers)])
    return Sheet(sheet.title, headers, rows)


def _sizes(verdict: Verdict) -> list[Line]:
    return [
        Line("N", term(verdict.blocks), f"{BLOCK_NOUNS[verdict.design]}s"),
        Line("k", term(len(verdict.models)), "models"),
    ]


def _subject(verdict: Verdict) -> str:
    return f"{len(verdict.models)} models on {compared_on(verdict)}"


def friedman_working(verdict: Verdict, friedman: Friedman) -> Working:
    assert verdict.ranks is not None
    k = len(verdict.models)
    middle = (k + 1) / 2
    sums = verdict.ranks[:, :MOST_TERMS].sum(axis=0)
    squares = added([f"({term(own)} − {term(verdict.blocks * middle)})²" for own in sums], k)
    between, within = term(friedman.between), term(friedman.within)
    filled = f"{friedman.df} × {between} / {within}" if friedman.within else ""
    lines = [
        *_sizes(verdict),
        *chain("m", "(k + 1) / 2", term(middle), remark="the mean rank if no model is better"),
        *chain("B", "the sum of (rank sum − N × m)² over the models", squares, between),
        *chain("T", "the sum of (rank − m)² over all the cells", within),
        *chain("χ²", "(k − 1) × B / T", filled, amount(friedman.statistic)),
        *p_lines(f"P(a χ² value this large), with {friedman.df} degrees of freedom", friedman.p),
    ]
    textbook = "The textbook formula, 12 × B / (N × k × (k + 1)), "
    if math.isclose(friedman.uncorrected, friedman.statistic):
        textbook += "gives the same χ² here. It differs only when there are ties."
    else:
        p = float(chdtrc(friedman.df, friedman.uncorrected))
        textbook += f"ignores ties and gives χ² = {amount(friedman.uncorrected)}, {p_equals(p)}."
    return Working(
        "Friedman test",
        _subject(verdict),
        "Ranks the models within each row. If none is better, their rank sums are about equal.",
        CAUTIONS["friedman"],
        lines,
        [_ranks_table(verdict)],
        conventions=[textbook],
    )


def iman_davenport_working(verdict: Verdict, friedman: Friedman) -> Working:
    blocks, df, statistic = verdict.blocks, friedman.df, term(friedman.statistic)
    filled = f"{term(blocks - 1)} × {statistic} / ({term(blocks)} × {df} − {statistic})"
    lines = [
        *_sizes(verdict),
        Line("χ²", statistic, "Friedman's statistic"),
        *chain("F", "(N − 1) × χ² / (N × (k − 1) − χ²)", filled),
    ]
    if friedman.f is None:
        lines.append(Line("", UNDEFINED, "Undefined. Every row ranks the models the same way."))
    else:
        freedom = f"{df} and {df * (blocks - 1):,} degrees of freedom"
        lines.append(Line("", amount(friedman.f)))
        lines += p_lines(f"P(an F value this large), with {freedom}", friedman.f_p)
    return Working(
        "Iman-Davenport test",
        _subject(verdict),
        "Turns Friedman's χ² into an F value, which is less cautious when there are few rows.",
        CAUTIONS["iman_davenport"],
        lines,
        [_ranks_table(verdict)],
    )


def nemenyi_working(pair: Pair) -> Working:
    verdict, test = pair.verdict, Test.NEMENYI
    assert verdict.mean_ranks is not None and verdict.friedman is not None
    k, q = len(verdict.models), pair.figures(test)["q"] or 0.0
    error = term(verdict.outcomes[test].parts["standard_error"][pair.place])
    first, second = (
        term(verdict.mean_ranks[side[pair.place]]) for side in (verdict.first, verdict.second)
    )
    filled = f"√({k} × {k + 1} / (6 × {term(verdict.blocks)}))"
    gap = f"|{first} − {second}| × √(2) / {error}"
    lines = [
        *_sizes(verdict),
        *chain("SE", "√(k × (k + 1) / (6 × N))", filled, error),
        *chain("q", "|the difference in mean rank| × √(2) / SE", gap, amount(q)),
        *p_lines(f"P(the range of {k} standard normal values ≥ q)", pair.p(test)),
    ]
    convention = (
        f"Demšar's table divides q by √2, which gives {amount(q / math.sqrt(2))}, and compares the "
        "gap in mean rank with a critical difference, here "
        f"{amount(verdict.friedman.critical_difference)}. The answer is the same."
    )
    meaning = "Asks whether two mean ranks lie further apart than luck puts any two of the models."
    return pair_working(pair, test, meaning, lines, [_ranks_table(verdict)], [convention])
