"""The tables about a comparison."""

from collections import Counter
from collections.abc import Callable
from functools import partial

import numpy as np

from core.comparison import words
from core.comparison.ranks import ranks_by_block
from core.comparison.settings import BLOCK_NOUNS, TEST_NAMES, Test
from core.comparison.verdict import Level, Pair, Verdict
from core.data import Floats
from core.report.sheet import Cell, LazyRows, Sheet, number_cell
from core.text import UNDEFINED, amount, fixed, p_value, percent


def value_format(verdict: Verdict) -> Callable[[float | None], str]:
    """As many places in every cell, and enough of them to tell the best two means apart."""
    scale = float(abs(verdict.means if verdict.values is None else verdict.values).max())
    if not 1e-3 <= scale < 1e6:
        return amount
    usual = 0 if scale >= 1000 else 2 if scale >= 2 else 3
    best, second = np.sort(-verdict.sign * verdict.means)[:2].tolist()
    telling = (n for n in range(usual, usual + 3) if round(best, n) != round(second, n))
    places = next(telling, usual)
    return lambda number: UNDEFINED if number is None else f"{number:.{places}f}"


def tests_sheet(pair: Pair) -> Sheet:
    verdict = pair.verdict
    others = [test for test in verdict.outcomes if test is not verdict.deciding]
    headers = ["Test", "Statistic", "p", "Adjusted p", f"At α = {amount(verdict.alpha)}"]
    rows = [_test_row(pair, test) for test in (verdict.deciding, *others)] + _overall_rows(verdict)
    if len(verdict.first) == 1:
        adjusted = headers.index("Adjusted p")
        del headers[adjusted]
        for row in rows:
            del row[adjusted]
    return Sheet(f"Tests of {pair.a} against {pair.b}", headers, rows)


def _test_row(pair: Pair, test: Test) -> list[Cell]:
    decides = test is pair.verdict.deciding
    return [
        Cell(f"{TEST_NAMES[test]} (decides)" if decides else TEST_NAMES[test], strong=decides),
        Cell(words.test_details(pair, test)),
        number_cell(pair.p(test), p_value),
        number_cell(pair.p_adjusted(test), p_value),
        Cell(words.test_conclusion(pair, test), strong=decides),
    ]


def overall_conclusion(verdict: Verdict, p: float) -> str:
    """Of a test of all the models at once."""
    if not verdict.independent_enough:
        return words.NOT_VALID
    return "Rejects: some differ" if p <= verdict.alpha else "Does not reject"


def _overall_rows(verdict: Verdict) -> list[list[Cell]]:
    def row(name: str, details: str, p: float) -> list[Cell]:
        about = [Cell(f"{name}, all models"), Cell(details)]
        return [*about, number_cell(p, p_value), Cell(""), Cell(overall_conclusion(verdict, p))]

    friedman = verdict.friedman
    if friedman is None:
        return []
    rows = [row("Friedman", f"χ² = {amount(friedman.statistic)}, df = {friedman.df}", friedman.p)]
    if friedman.f_p is not None:
        rows.append(row("Iman-Davenport", f"F = {amount(friedman.f)}", friedman.f_p))
    return rows


def ranking_sheet(verdict: Verdict) -> Sheet:
    show, ranks = value_format(verdict), verdict.mean_ranks
    beats = Counter(verdict.pairs[place].better for place in np.flatnonzero(verdict.proven))

    def row(model: int) -> list[Cell]:
        name = verdict.models[model]
        cells = [Cell(name), number_cell(float(verdict.means[model]), show)]
        if ranks is not None:
            cells.append(number_cell(float(ranks[model]), _rank))
        return [*cells, Cell(str(beats[name]), beats[name])]

    is_a_mean = verdict.metric.lower().startswith("mean ")
    mean = verdict.metric if is_a_mean else f"Mean {verdict.metric}".strip()
    values = [verdict.metric] if ranks is None else [mean, "Mean rank"]
    return Sheet("Models", ["Model", *values, "Models beaten"], [row(m) for m in verdict.order])


def _rank(number: float | None) -> str:
    return fixed(number, 2)


def _outcome(pair: Pair) -> str:
    if pair.level is Level.BETTER:
        return f"{pair.better} is better"
    if pair.level is Level.SUGGESTIVE:
        return f"Suggestive for {pair.favoured()}"
    return "Not enough evidence"


def pair_row(pair: Pair) -> list[Cell]:
    estimate, interval = pair.size
    ends = UNDEFINED if interval is None else " to ".join(amount(end, 3) for end in interval)
    cells = [Cell(pair.a), Cell(pair.b), Cell(amount(estimate, 3), estimate), Cell(ends)]
    if record := pair.record:
        cells.append(Cell("/".join(map(str, record))))
    if pair.verdict.effects is not None:
        cells.append(number_cell(pair.effect, partial(amount, digits=2)))
    p = number_cell(pair.p_adjusted(), p_value)
    return [*cells, p, Cell(_outcome(pair), strong=pair.level is Level.BETTER)]


def pairs_sheet(verdict: Verdict) -> Sheet:
    difference = "Typical A − B" if verdict.by_ranks else "A − B"
    headers = ["A", "B", difference, f"{percent(1 - verdict.alpha)} interval"]
    if verdict.differences is not None:
        headers.append("Wins/ties/losses")
    if verdict.effects is not None:
        headers.append(verdict.effect_name)
    headers += ["Adjusted p" if len(verdict.pairs) > 1 else "p", "Verdict"]
    rows = LazyRows(len(verdict.pairs), lambda place: pair_row(verdict.pairs[place]))
    return Sheet("Pairs", headers, rows, names=2)


def pair_matrix_sheet(verdict: Verdict) -> Sheet:
    """Adjusted p for each pair; ▲ where the row's model is the better, ▼ where it is the worse."""
    order = verdict.order

    def cell(one: int, other: int) -> Cell:
        pair = verdict.pair(one, other)
        if pair is None:
            return Cell("")
        p, tip = pair.p_adjusted(), f"{pair.a} and {pair.b}: {_outcome(pair)}"
        if pair.better is None:
            return Cell(p_value(p), p, tip)
        mark = "▲" if pair.better == verdict.models[one] else "▼"
        return Cell(f"{mark} {p_value(p)}", p, tip, strong=True)

    def row(place: int) -> list[Cell]:
        return [Cell(verdict.models[order[place]]), *(cell(order[place], other) for other in order)]

    headers = ["Adjusted p", *(verdict.models[model] for model in order)]
    return Sheet("Pair matrix", headers, LazyRows(len(order), row))


def results_sheet(verdict: Verdict) -> Sheet:
    """The table for a paper: each block's best value in bold, then the means and mean ranks."""
    values, ranks, mean_ranks = verdict.values, verdict.ranks, verdict.mean_ranks
    if values is None or ranks is None or mean_ranks is None:
        return ranking_sheet(verdict)
    show = value_format(verdict)
    rows = [
        _results_row(name, own, rank, show)
        for name, own, rank in zip(verdict.block_names, values, ranks, strict=True)
    ]
    ranks_of_means = ranks_by_block(verdict.means[None, :], verdict.higher_is_better)[0]
    rows.append(_results_row("Mean", verdict.means, ranks_of_means, show))
    rows.append(_results_row("Mean rank", mean_ranks, mean_ranks, _rank))
    noun, direction = BLOCK_NOUNS[verdict.design], "higher" if verdict.higher_is_better else "lower"
    title = f"{verdict.metric or 'Results'} by {noun}; {direction} is better"
    headers = [noun.capitalize(), *verdict.models]
    return Sheet(title[0].upper() + title[1:], headers, rows, totals=2)


def _results_row(
    name: str, numbers: Floats, ranks: Floats, show: Callable[[float | None], str]
) -> list[Cell]:
    cells = zip(numbers.tolist(), (ranks == ranks.min()).tolist(), strict=True)
    return [Cell(name), *(number_cell(number, show, best) for number, best in cells)]
