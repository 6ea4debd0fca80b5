"""The working of each metric of a confusion matrix, and of the per-class report."""

from collections.abc import Callable
from dataclasses import replace
from itertools import islice
from typing import Any

import numpy as np
from numpy.typing import NDArray

from core.metrics.confusion import Outcomes
from core.metrics.names import METRICS
from core.metrics.table import RATES, Tally, average, micro_average
from core.report.sheet import Cell, Sheet
from core.teaching.workings.cautions import CAUTIONS
from core.teaching.workings.matrix_tables import by_class_table, confusion_table, grid
from core.teaching.workings.working import (
    MOST_TERMS,
    Line,
    Working,
    added,
    chain,
    fraction,
    interval_sentence,
    solved,
    term,
)
from core.text import amount, fixed, percent, quoted

Written = tuple[list[Line], list[Sheet]]

# Each is filled in twice: with the names of the four outcomes, then with their counts.
_RATE_FORMULAS = {
    "precision": "{tp} / ({tp} + {fp})",
    "recall": "{tp} / ({tp} + {fn})",
    "specificity": "{tn} / ({tn} + {fp})",
    "fpr": "{fp} / ({fp} + {tn})",
    "fnr": "{fn} / ({fn} + {tp})",
    "npv": "{tn} / ({tn} + {fn})",
    "f1": "2 × {tp} / (2 × {tp} + {fp} + {fn})",
    "f_beta": "(1 + {beta}²) × {tp} / ((1 + {beta}²) × {tp} + {beta}² × {fn} + {fp})",
}
_MCC_FORMULA = (
    "({tp} × {tn} − {fp} × {fn}) / √(({tp} + {fp}) × ({tp} + {fn}) × ({tn} + {fp}) × ({tn} + {fn}))"
)
_SYMBOLS = {"tp": "TP", "fn": "FN", "fp": "FP", "tn": "TN", "beta": "β"}


def metric_working(key: str, tally: Tally, name: str = "") -> Working:
    basis = tally.basis(key)
    if tally.confusion.total:
        write = _rate if key in RATES else _WRITERS[key]
        lines, tables = write(key, basis)
    else:
        lines, tables = _ending(key, tally), []
    title = "Confusion matrix"
    if basis is not tally:
        title += f", reweighted so that {percent(tally.prevalence)} of the cases are positive"
    return Working(
        tally.name_of(key),
        _subject(tally, name),
        METRICS[key].meaning,
        CAUTIONS[key],
        lines,
        [*tables, confusion_table(title, basis)],
        interval_sentence(tally[key]) or (tally[key].note if tally[key].number is not None else ""),
        _conventions(key, basis) if tally.confusion.total else [],
    )


def formula_of(key: str, tally: Tally) -> str:
    """A two-class rate in letters. No other metric is short enough to head a column."""
    if tally.binary and key in _RATE_FORMULAS and key != "f_beta" and tally.basis(key) is tally:
        return _RATE_FORMULAS[key].format(**_SYMBOLS)
    return "Worked out"


def _subject(tally: Tally, name: str) -> str:
    labels = tally.confusion.labels
    classes = f"positive class {quoted(labels[tally.positive], 30)}"
    if not tally.binary:
        classes = f"{len(labels):,} classes"
    return f"{name}, {classes}" if name else classes


def _ending(key: str, tally: Tally, *forms: str) -> list[Line]:
    metric = METRICS[key]
    return solved(metric.short, [*forms, fraction(tally[key])], tally[key], metric.show)


def _filled(formula: str, tally: Tally, outcomes: Outcomes) -> str:
    counts = {name: term(count) for name, count in outcomes._asdict().items()}
    return formula.format(beta=term(tally.beta), **counts)


def _of_outcomes(key: str, tally: Tally, formula: str) -> list[Line]:
    outcomes = tally.confusion.outcomes(tally.positive)
    return _ending(key, tally, formula.format(**_SYMBOLS), _filled(formula, tally, outcomes))


def _sum_of(values: NDArray[Any]) -> str:
    return added([term(value) for value in values[:MOST_TERMS].tolist()], len(values))


def _sum_of_products(left: NDArray[Any], right: NDArray[Any]) -> str:
    pairs = zip(left[:MOST_TERMS].tolist(), right[:MOST_TERMS].tolist(), strict=True)
    return added([f"{term(a)} × {term(b)}" for a, b in pairs], len(left))


def _rate(key: str, tally: Tally) -> Written:
    if tally.binary:
        return _of_outcomes(key, tally, _RATE_FORMULAS[key]), []
    each = Line("Each class", _RATE_FORMULAS[key].format(**_SYMBOLS), "against all the others")
    mean = _ending(key, tally, "the mean over the classes", _mean_of_rates(key, tally))
    return [each, *mean], [by_class_table(tally, [key])]


def _mean_of_rates(key: str, tally: Tally, weighted: bool = False) -> str:
    worst = "0" if METRICS[key].higher_is_better else "1"
    terms = []
    for outcomes in islice(tally.by_class.values(), MOST_TERMS):
        rate = RATES[key](tally, outcomes).number
        shown = worst if rate is None else term(rate)
        terms.append(f"{term(outcomes.tp + outcomes.fn)} × {shown}" if weighted else shown)
    whole = tally.confusion.total if weighted else len(tally.by_class)
    return f"({added(terms, len(tally.by_class))}) / {term(whole)}"


def _accuracy(key: str, tally: Tally) -> Written:
    if tally.binary:
        return _of_outcomes(key, tally, "({tp} + {tn}) / ({tp} + {fn} + {fp} + {tn})"), []
    diagonal, total = _sum_of(tally.confusion.counts.diagonal()), term(tally.confusion.total)
    return _ending(key, tally, "the diagonal / all cases", f"({diagonal}) / {total}"), []


def _error_rate(key: str, tally: Tally) -> Written:
    if tally.binary:
        return _of_outcomes(key, tally, "({fp} + {fn}) / ({tp} + {fn} + {fp} + {tn})"), []
    total, correct = term(tally.confusion.total), term(tally.confusion.correct)
    formula = "(all cases − the diagonal) / all cases"
    return _ending(key, tally, formula, f"({total} − {correct}) / {total}"), []


def _baseline(key: str, tally: Tally) -> Written:
    return _ending(key, tally, "the largest row total / all cases"), []


def _balanced_accuracy(key: str, tally: Tally) -> Written:
    every = [RATES["recall"](tally, outcomes) for outcomes in tally.by_class.values()]
    recalls = [recall for recall in every if recall.number is not None]
    forms = ["the mean recall of the classes that occur"]
    if tally[key].number is not None:
        forms.append(f"({added([fraction(recall) for recall in recalls])}) / {len(recalls)}")
        forms.append(f"({added([term(recall.number) for recall in recalls])}) / {len(recalls)}")
    return _ending(key, tally, *forms), [by_class_table(tally, ["recall"])]


def _observed(tally: Tally) -> list[Line]:
    matrix = tally.confusion
    diagonal = _sum_of(matrix.counts.diagonal())
    return [
        Line("N", term(matrix.total), "all cases"),
        *chain("D", diagonal, term(matrix.correct), remark="right answers: the diagonal"),
    ]


def _mcc(key: str, tally: Tally) -> Written:
    matrix, value = tally.confusion, tally[key]
    if tally.binary:
        # The general formula's top and bottom are both twice those of the one for two classes.
        top, bottom = value.fraction or (0, 0)
        filled = _filled(_MCC_FORMULA, tally, matrix.outcomes(tally.positive))
        forms = [_MCC_FORMULA.format(**_SYMBOLS), filled, f"{term(top / 2)} / {term(bottom / 2)}"]
        return solved("MCC", forms, value, METRICS[key].show), []
    rows, columns = matrix.actual, matrix.predicted
    sums = {
        "S": (rows, columns, "row total × column total, for each class"),
        "R": (rows, rows, "the row totals, squared"),
        "C": (columns, columns, "the column totals, squared"),
    }
    lines = _observed(tally)
    for name, (left, right, remark) in sums.items():
        total = term(np.dot(left.astype(float), right))
        lines += chain(name, _sum_of_products(left, right), total, remark=remark)
    return [*lines, *_ending(key, tally, "(D × N − S) / √((N² − R) × (N² − C))")], []


def _kappa(key: str, tally: Tally) -> Written:
    matrix = tally.confusion
    chance, total = matrix.chance(), term(matrix.total)

    def cell(row: int, column: int) -> Cell:
        product = f"{term(matrix.actual[row])} × {term(matrix.predicted[column])} / {total}"
        return Cell(f"{product} = {term(chance[row, column])}", strong=row == column)

    expected = term(tally.correct_by_chance)
    remark = "right answers by chance: the chance matrix's diagonal"
    numbers = f"({term(matrix.correct)} − {expected}) / ({total} − {expected})"
    lines = [
        *_observed(tally),
        *chain("E", _sum_of(chance.diagonal()), expected, remark=remark),
        *_ending(key, tally, "(D − E) / (N − E)", numbers),
    ]
    return lines, [grid("Chance matrix: row total × column total / N", matrix.labels, cell)]


def _cost(key: str, tally: Tally) -> Written:
    counts, costs, products = tally.confusion.counts, tally.costs, tally.cost_products

    def cell(row: int, column: int) -> Cell:
        factors = f"{term(counts[row, column])} × {term(costs[row, column])}"
        product = products[row, column]
        return Cell(f"{factors} = {term(product).strip('()')}", strong=bool(product))

    priced = costs != 0
    forms = [_sum_of_products(counts[priced], costs[priced]), _sum_of(products[priced])]
    lines = _ending("cost", tally, "the sum of count × cost over the cells", *forms)
    if key == "mean_cost":
        lines += _ending(key, tally, "total cost / all cases")
    return lines, [grid("Count × cost", tally.confusion.labels, cell)]


_WRITERS: dict[str, Callable[[str, Tally], Written]] = {
    "accuracy": _accuracy,
    "baseline_accuracy": _baseline,
    "error_rate": _error_rate,
    "balanced_accuracy": _balanced_accuracy,
    "mcc": _mcc,
    "kappa": _kappa,
    "cost": _cost,
    "mean_cost": _cost,
}


def _conventions(key: str, tally: Tally) -> list[str]:
    found = []
    if tally[key].number is None and key in ("precision", "recall", "f1", "f_beta", "mcc"):
        found.append("Where this is 0 / 0, scikit-learn reports 0.")
    if key == "f1" and tally.binary and tally["f1"].number:
        precision, recall = term(tally["precision"].number), term(tally["recall"].number)
        found.append(
            f"Many books write 2 × precision × recall / (precision + recall), here 2 × {precision} "
            f"× {recall} / ({precision} + {recall}). It is the same number, but 0 / 0 when TP is 0."
        )
    if key in RATES:
        found.append(_other_averages(key, tally))
    if key == "kappa" and tally[key].number is not None:
        chance = tally.correct_by_chance / tally.confusion.total
        found.append(
            "Many books divide through by N and write (accuracy − chance accuracy) / (1 − chance "
            f"accuracy), here ({term(tally['accuracy'].number)} − {term(chance)}) / "
            f"(1 − {term(chance)}). It is the same number."
        )
    if key in ("cost", "mean_cost") and not np.array_equal(tally.costs, tally.costs.T):
        turned = replace(tally, costs=tally.costs.T)[key].number
        found.append(
            "Rows are actual classes here. Some texts, the MetaCost paper among them, put "
            f"predicted classes in the rows: read that way, these costs give {amount(turned)}."
        )
    return found


def _other_averages(key: str, tally: Tally) -> str:
    weighted = fixed(average(tally, key, weighted=True).number)
    if not tally.binary:
        return (
            f"This is the macro average. Weighted by class size, as in WEKA's summary row, it is "
            f"{weighted}; from the pooled counts (micro) it is "
            f"{fixed(micro_average(tally, key).number)}."
        )
    other = 1 - tally.positive
    turned = fixed(RATES[key](tally, tally.confusion.outcomes(other)).number)
    return (
        f"With {quoted(tally.confusion.labels[other], 30)} as the positive class it is {turned}. "
        f"A tool that averages both classes gives {fixed(average(tally, key).number)} (macro) or "
        f"{weighted} (weighted, as in WEKA's summary row)."
    )


def per_class_working(tally: Tally, name: str = "") -> Working:
    keys = ["precision", "recall", "f1"]
    lines = []
    for key in keys:
        short = METRICS[key].short
        means = {
            "macro": (_mean_of_rates(key, tally), average(tally, key)),
            "weighted": (_mean_of_rates(key, tally, True), average(tally, key, weighted=True)),
            "micro": (_filled(_RATE_FORMULAS[key], tally, tally.pooled), micro_average(tally, key)),
        }
        for kind, (form, value) in means.items():
            lines += solved(f"{short}, {kind}", [form] if tally.by_class else [], value, fixed)
    return Working(
        "Per-class report",
        _subject(tally, name),
        "Each class in turn is positive. Macro is the plain mean, weighted goes by each class's "
        "cases, and micro adds up the counts first.",
        CAUTIONS["per_class"],
        lines,
        [by_class_table(tally, keys), confusion_table("Confusion matrix", tally)],
        average(tally, "precision").note,
        ['The "avg / total" row of older scikit-learn reports is the weighted average.'],
    )
