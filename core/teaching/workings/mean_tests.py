"""The workings of the tests that go by a difference of means: the t-tests, and those on cases."""

from dataclasses import replace

from scipy.special import chdtrc

from core.comparison.settings import BLOCK_NOUNS, Test
from core.comparison.verdict import Pair
from core.curves.bootstrap import RESAMPLES
from core.report.sheet import Cell, Sheet
from core.teaching.workings.pair_tables import differences_table, p_lines, pair_working, values_of
from core.teaching.workings.working import (
    MOST_ROWS,
    MOST_TERMS,
    Line,
    Working,
    added,
    brief,
    chain,
    term,
    term_cell,
)
from core.text import amount, p_equals


def _part(pair: Pair, test: Test, name: str) -> float:
    return float(pair.verdict.outcomes[test].parts[name][pair.place])


def _t_test(pair: Pair, test: Test, meaning: str, conventions: list[str]) -> Working:
    differences, k = values_of(pair)[2], term(pair.verdict.blocks)
    mean, spread, error = (_part(pair, test, name) for name in ("mean", "spread", "standard_error"))
    t, df = pair.figures(test)["t"], pair.figures(test)["df"]
    total = added([term(d) for d in differences[:MOST_TERMS]], len(differences))
    squares = (differences[:MOST_ROWS] - mean) ** 2
    lines = [
        Line("k", k, f"{BLOCK_NOUNS[pair.verdict.design]}s"),
        *chain("mean", f"({total}) / {k}", amount(mean, 5), remark="of the differences d"),
        *chain(
            "s",
            "√(the sum of (d − mean)² / (k − 1))",
            f"√({term(spread**2 * (df or 0))} / {term(df)})",
            amount(spread, 5),
        ),
    ]
    forms = ["s × √(1 / k)", f"{term(spread)} × √(1 / {k})"]
    if test is Test.CORRECTED_T:
        ratio = term(pair.verdict.test_over_train)
        lines.append(Line("r", ratio, "test size / training size"))
        forms = ["s × √(1 / k + r)", f"{term(spread)} × √(1 / {k} + {ratio})"]
    lines += [
        *chain("SE", *forms, amount(error, 5)),
        *chain("t", "mean / SE", f"{term(mean)} / {term(error)}", amount(t)),
        *p_lines(f"2 × P(T ≥ |t|), with {term(df)} degrees of freedom", pair.p(test)),
    ]
    more = {"(d − mean)²": list(map(term_cell, squares))}
    tables = [differences_table(pair, "Differences", more)]
    return pair_working(pair, test, meaning, lines, tables, conventions)


def _other_t(pair: Pair, test: Test, opening: str) -> list[str]:
    p = pair.p(test)
    if p is None:
        return []
    return [f"{opening} gives t = {amount(pair.figures(test)['t'])} and {p_equals(p)}."]


def corrected_t_working(pair: Pair) -> Working:
    meaning = (
        "Measures the mean difference in standard errors, with the error widened by r because the "
        "splits share training cases."
    )
    plain = _other_t(pair, Test.PAIRED_T, "Leaving out r, as SciPy's ttest_rel does,")
    working = _t_test(pair, Test.CORRECTED_T, meaning, plain)
    if pair.p_cautious is None:
        return working
    verdict, cautions = pair.verdict, []
    if verdict.cautious_overlap is not None:
        cautions.append(
            "With test parts this small, a lead is proven only if the test also rejects with "
            f"√(r / 2) = {term(verdict.cautious_overlap)} in place of r, which allows for "
            "unstable learners."
        )
    if verdict.chosen_thresholds:
        cautions.append("A bootstrap that chooses the thresholds again has to reject too.")
    adjusted = "adjusted " if len(verdict.pairs) > 1 else ""
    cautions.append(f"That gives {adjusted}{p_equals(pair.p_cautious)}.")
    return replace(working, conclusion=" ".join(cautions))


def paired_t_working(pair: Pair) -> Working:
    meaning = "Measures the mean difference in standard errors."
    opening = "Allowing for the overlap, as WEKA's corrected tester does,"
    return _t_test(pair, Test.PAIRED_T, meaning, _other_t(pair, Test.CORRECTED_T, opening))


def _z_test(pair: Pair, test: Test, error: list[Line]) -> list[Line]:
    verdict, figures = pair.verdict, pair.figures(test)
    first, second = (
        term(verdict.means[side[pair.place]]) for side in (verdict.first, verdict.second)
    )
    difference = float(verdict.outcomes[test].lean[pair.place])
    ratio = f"{term(difference)} / {term(figures['standard_error'])}"
    remark = f"{verdict.metric} of {pair.a}, minus that of {pair.b}"
    return [
        *chain("difference", f"{first} − {second}", amount(difference, 5), remark=remark),
        *error,
        *chain("z", "difference / SE", ratio, amount(figures["z"])),
        *p_lines("2 × P(a standard normal value ≥ |z|)", pair.p(test)),
    ]


def delong_working(pair: Pair) -> Working:
    test = Test.DELONG
    positives, negatives = (term(_part(pair, test, n)) for n in ("of_positives", "of_negatives"))
    error = amount(pair.figures(test)["standard_error"], 5)
    lines = [
        Line("placement", "the share of the other class that a case is ranked correctly against"),
        Line("d", f"a case's placement by {pair.a}, minus that by {pair.b}"),
        Line("V₊", positives, "the variance of d among the positives / their number"),
        Line("V₋", negatives, "the same among the negatives"),
        *chain("SE", "√(V₊ + V₋)", f"√({positives} + {negatives})", error),
    ]
    meaning = (
        "Measures the difference between two AUCs in standard errors, allowing for both being "
        "measured on the same cases."
    )
    return pair_working(pair, test, meaning, _z_test(pair, test, lines))


def bootstrap_working(pair: Pair) -> Working:
    test = Test.BOOTSTRAP
    formula = f"the standard deviation of the difference over {RESAMPLES:,} resamples"
    if pair.verdict.chosen_thresholds:
        formula += ", with the thresholds fixed or chosen again in each, whichever gives more"
    if pair.verdict.leave_one_out:
        formula += f", times {term(pair.verdict.widening)} for the overlap of the training sets"
    remark = "each draws one case fewer than a class has, with replacement, for both models alike"
    error = chain("SE", formula, amount(pair.figures(test)["standard_error"], 5), remark=remark)
    meaning = (
        "Draws the test cases again many times, to see how far the difference moves by luck alone."
    )
    other = "Another tool draws other resamples, so its p differs a little."
    return pair_working(pair, test, meaning, _z_test(pair, test, error), conventions=[other])


def split_lines(first: int, second: int, p: float | None) -> list[Line]:
    """From an uneven split to its exact p: McNemar's test, and the sign test."""
    tosses, fewer = first + second, min(first, second)
    lines = p_lines(f"2 × P({fewer:,} or fewer heads in {tosses:,} fair tosses), at most 1", p)
    if fewer < MOST_TERMS and first != second:
        ways = added([f"C({tosses}, {heads})" for heads in range(fewer + 1)])
        lines.insert(1, Line("", f"2 × ({ways}) / 2^{tosses}", "C(n, k): ways to choose k of n"))
    return lines


def mcnemar_working(pair: Pair) -> Working:
    test = Test.MCNEMAR
    b, c = (int(pair.figures(test)[name] or 0) for name in ("only_a", "only_b"))
    lines = [
        Line("b", term(b), f"cases that only {pair.a} gets right"),
        Line("c", term(c), f"cases that only {pair.b} gets right"),
        *split_lines(b, c, pair.p(test)),
    ]
    rows = [
        [Cell(f"Only {brief(pair.a)} is right"), term_cell(b, strong=True)],
        [Cell(f"Only {brief(pair.b)} is right"), term_cell(c, strong=True)],
        [Cell("Both right or both wrong: not used"), term_cell(pair.verdict.blocks - b - c)],
    ]
    conventions = []
    if b != c:
        statistic = (abs(b - c) - 1) ** 2 / (b + c)
        conventions.append(
            "The χ² form with a continuity correction, (|b − c| − 1)² / (b + c), as in R's "
            f"mcnemar.test, gives χ² = {amount(statistic)} and "
            f"{p_equals(float(chdtrc(1, statistic)))}."
        )
    meaning = (
        "Looks only at the cases that just one model gets right. If neither is better, each such "
        "case is a coin toss."
    )
    tables = [Sheet("Who is right", ["", "Cases"], rows)]
    return pair_working(pair, test, meaning, lines, tables, conventions)
