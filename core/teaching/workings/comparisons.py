"""The working of a test: its own lines, then Holm's adjustment and what it concludes."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from core.comparison import words
from core.comparison.settings import TEST_NAMES, Test
from core.comparison.verdict import Pair, Verdict
from core.errors import InputError
from core.report.comparison_sheets import overall_conclusion
from core.report.sheet import Cell, Sheet, number_cell
from core.teaching.workings import mean_tests, rank_tests
from core.teaching.workings.wilcoxon import wilcoxon_working
from core.teaching.workings.working import MOST_ROWS, Line, Working, brief, table, term_cell
from core.text import amount, listed, p_value

_WRITERS: dict[Test, Callable[[Pair], Working]] = {
    Test.CORRECTED_T: mean_tests.corrected_t_working,
    Test.PAIRED_T: mean_tests.paired_t_working,
    Test.DELONG: mean_tests.delong_working,
    Test.MCNEMAR: mean_tests.mcnemar_working,
    Test.BOOTSTRAP: mean_tests.bootstrap_working,
    Test.WILCOXON: wilcoxon_working,
    Test.SIGN: rank_tests.sign_working,
    Test.NEMENYI: rank_tests.nemenyi_working,
}


def comparison_working(key: str, verdict: Verdict, name: str = "", other: str = "") -> Working:
    if key in ("friedman", "iman_davenport"):
        return _of_all_models(key, verdict)
    test = Test(key)
    if test not in verdict.outcomes:
        made = listed((TEST_NAMES[each] for each in verdict.outcomes), 8)
        raise InputError(
            f"The {TEST_NAMES[test]} test is not made here. On these "
            f"{verdict.design_name} there is: {made}."
        )
    pair = _pair_named(verdict, name, other)
    working = _WRITERS[test](pair)
    decision = f"At α = {amount(verdict.alpha)}: {words.test_conclusion(pair, test)}."
    working = replace(working, conclusion=f"{working.conclusion} {decision}".strip())
    if len(verdict.pairs) == 1 or test is Test.NEMENYI:
        return working
    remark = f"for testing {len(verdict.pairs):,} pairs: see Holm's table"
    adjusted = Line("Adjusted p", p_value(pair.p_adjusted(test)), remark)
    return replace(
        working, lines=[*working.lines, adjusted], tables=[*working.tables, _holm(pair, test)]
    )


def _pair_named(verdict: Verdict, name: str, other: str) -> Pair:
    if name in verdict.models and other in verdict.models:
        pair = verdict.pair(verdict.models.index(name), verdict.models.index(other))
        if pair is not None:
            return pair
    return words.key_pair(verdict)


def _holm(pair: Pair, test: Test) -> Sheet:
    pairs, rows = pair.verdict.pairs, []
    order = np.argsort(pair.verdict.outcomes[test].p, kind="stable")
    for done, place in enumerate(order[:MOST_ROWS].tolist()):
        each = pairs[place]
        rows.append(
            [
                Cell(f"{brief(each.a)} and {brief(each.b)}", strong=place == pair.place),
                number_cell(each.p(test), p_value),
                term_cell(len(pairs) - done),
                number_cell(each.p_adjusted(test), p_value, strong=place == pair.place),
            ]
        )
    title = "Holm: p × the pairs that are left, at most 1 and never less than the row above"
    return table(title, ["Pair", "p", "Pairs left", "Adjusted p"], rows, len(pairs))


def _of_all_models(key: str, verdict: Verdict) -> Working:
    friedman = verdict.friedman
    if friedman is None:
        raise InputError("This test needs three or more models, compared over folds or data sets.")
    if key == "friedman":
        working = rank_tests.friedman_working(verdict, friedman)
    else:
        working = rank_tests.iman_davenport_working(verdict, friedman)
    p = friedman.p if key == "friedman" else friedman.f_p
    if p is None:
        return working
    decision = overall_conclusion(verdict, p)
    return replace(working, conclusion=f"At α = {amount(verdict.alpha)}: {decision}.")
