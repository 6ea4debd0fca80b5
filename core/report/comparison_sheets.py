"""The tables about a comparison."""

import numpy as np

from core.comparison import words
from core.comparison.settings import BLOCK_NOUNS, TEST_NAMES
from core.comparison.verdict import Level, Pair, Verdict
from core.report.sheet import Cell, LazyRows, Sheet, number_cell
from core.text import UNDEFINED, amount, fixed, p_value, percent


def _value(number: float | None, scale: float) -> str:
    """A value of the metric, with as many places in every cell of a table."""
    if number is None or not 1e-3 <= scale < 1e6:
        return amount(number)
    return f"{number:.{3 if scale < 2 else 2 if scale < 1000 else 0}f}"


def tests_sheet(pair: Pair) -> Sheet:
    verdict = pair.verdict
    many = len(verdict.pairs) > 1
    rows = [
        [
            Cell(
                TEST_NAMES[test] + " (decides)" * (test is verdict.deciding),
                strong=test is verdict.deciding,
            ),
            Cell(words.test_details(pair, test)),
            number_cell(pair.p(test), p_value),
            *[number_cell(pair.p_adjusted(test), p_value)] * many,
            Cell(words.test_conclusion(pair, test), strong=test is verdict.deciding),
        ]
        for test in sorted(verdict.outcomes, key=lambda test: test is not verdict.deciding)
    ]
    if friedman := verdict.friedman:
        overall = [
            (
                "Friedman, all models",
                f"χ² = {amount(friedman.statistic)}, df = {friedman.df}",
                friedman.p,
            )
        ]
        if friedman.f is not None and friedman.f_p is not None:
            overall.append(
                ("Iman-Davenport, all models", f"F = {amount(friedman.f)}", friedman.f_p)
            )
        for name, details, p in overall:
            conclusion = "Rejects: some differ" if p <= verdict.alpha else "Does not reject"
            conclusion = conclusion if verdict.independent_enough else words.NOT_VALID
            rows.append(
                [
                    Cell(name),
                    Cell(details),
                    number_cell(p, p_value),
                    *[Cell("")] * many,
                    Cell(conclusion),
                ]
            )
    headers = ["Test", "Statistic", "p", *["Adjusted p"] * many, f"At α = {amount(verdict.alpha)}"]
    return Sheet(f"Tests of {pair.a} against {pair.b}", headers, rows)


def ranking_sheet(verdict: Verdict) -> Sheet:
    scale, ranks = float(abs(verdict.means).max()), verdict.mean_ranks
    beats = dict.fromkeys(verdict.models, 0)
    for place in np.flatnonzero(verdict.proven):
        beats[verdict.pairs[place].better or ""] += 1
    rows = [
        [
            Cell(verdict.models[model]),
            Cell(_value(verdict.means[model], scale), float(verdict.means[model])),
            *([] if ranks is None else [Cell(fixed(ranks[model], 2), float(ranks[model]))]),
            Cell(str(beats[verdict.models[model]]), beats[verdict.models[model]]),
        ]
        for model in verdict.order
    ]
    value = verdict.metric if ranks is None else f"Mean {verdict.metric}".strip()
    return Sheet(
        "Models", ["Model", value, *["Mean rank"] * (ranks is not None), "Models beaten"], rows
    )


def pair_row(pair: Pair) -> list[Cell]:
    estimate, interval = pair.size
    record, verdict = pair.record, pair.verdict
    outcome = {
        Level.BETTER: f"{pair.better} is better",
        Level.SUGGESTIVE: f"Suggestive for {pair.favoured()}",
        Level.UNPROVEN: "Not enough evidence",
    }[pair.level]
    return [
        Cell(pair.a),
        Cell(pair.b),
        Cell(amount(estimate, 3), estimate),
        Cell(UNDEFINED if interval is None else " to ".join(amount(end, 3) for end in interval)),
        *([] if record is None else [Cell("/".join(map(str, record)))]),
        *(
            []
            if verdict.effects is None
            else [number_cell(pair.effect, lambda effect: amount(effect, 2))]
        ),
        number_cell(pair.p_adjusted(), p_value),
        Cell(outcome, strong=pair.level is Level.BETTER),
    ]


def pairs_sheet(verdict: Verdict) -> Sheet:
    typical = verdict.outcomes[verdict.deciding].margin is None
    headers = [
        "A",
        "B",
        "Typical A − B" if typical else "A − B",
        f"{percent(1 - verdict.alpha)} interval",
    ]
    headers += ["Wins/ties/losses"] * (verdict.differences is not None)
    headers += [verdict.effect_name] * (verdict.effects is not None)
    headers += ["Adjusted p" if len(verdict.pairs) > 1 else "p", "Verdict"]
    return Sheet(
        "Pairs", headers, LazyRows(len(verdict.pairs), lambda place: pair_row(verdict.pairs[place]))
    )


def pair_matrix_sheet(verdict: Verdict) -> Sheet:
    """Adjusted p for each pair; ▲ where the row's model is the better, ▼ where it is the worse."""
    order = verdict.order

    def cell(one: int, other: int) -> Cell:
        pair = verdict.pair(one, other)
        if pair is None:
            return Cell("")
        mark = "" if pair.better is None else "▲ " if pair.better == verdict.models[one] else "▼ "
        p = pair.p_adjusted()
        tip = f"{pair.better} is better" if pair.better else "Not enough evidence"
        return Cell(mark + p_value(p), p, f"{pair.a} and {pair.b}: {tip}", bool(mark))

    def row(place: int) -> list[Cell]:
        return [Cell(verdict.models[order[place]]), *(cell(order[place], other) for other in order)]

    return Sheet(
        "Pair matrix",
        ["Adjusted p", *(verdict.models[m] for m in order)],
        LazyRows(len(order), row),
    )


def results_sheet(verdict: Verdict) -> Sheet:
    """The table for a paper: each block's best value in bold, then the means and mean ranks."""
    values, ranks, mean_ranks = verdict.values, verdict.ranks, verdict.mean_ranks
    if values is None or ranks is None or mean_ranks is None:
        return ranking_sheet(verdict)
    scale = float(abs(values).max())

    def row(name: str, numbers: np.ndarray, best: np.ndarray, scale: float) -> list[Cell]:
        cells = zip(numbers.tolist(), best.tolist(), strict=True)
        return [
            Cell(name),
            *(Cell(_value(number, scale), number, strong=top) for number, top in cells),
        ]

    rows = [
        row(name, own, rank == rank.min(), scale)
        for name, own, rank in zip(verdict.block_names, values, ranks, strict=True)
    ]
    turned = verdict.sign * verdict.means
    rows.append(
        row("Mean", verdict.means, np.isclose(turned, turned.max(), rtol=1e-11, atol=0), scale)
    )
    rows.append(row("Mean rank", mean_ranks, mean_ranks == mean_ranks.min(), 10))
    noun = BLOCK_NOUNS[verdict.design]
    title = f"{verdict.metric or 'Results'} by {noun}; {'higher' if verdict.higher_is_better else 'lower'} is better"
    return Sheet(title[0].upper() + title[1:], [noun.capitalize(), *verdict.models], rows)
