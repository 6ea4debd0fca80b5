"""Hand-sized exercises. A kind and a number always give the same one, so a class can share it.

Changing the order or the range of any throw here changes every sheet that has been printed.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from core.analysis.areas import of_positive
from core.analysis.points import assessments, tally_of
from core.analysis.verdicts import verdict_of
from core.comparison.settings import Settings, Test
from core.comparison.wilcoxon import critical_values
from core.curves.rules import Rule, RuleKind
from core.data import Design, Model, Predictions, Results
from core.errors import InputError
from core.metrics.confusion import Confusion, Costs
from core.metrics.names import METRICS
from core.metrics.table import Tally
from core.project import Project
from core.report.matrix_sheets import grid_sheet
from core.report.sheet import Cell, Sheet
from core.teaching.answers import RATE_TOLERANCE
from core.teaching.practice.exercise import Dice, Exercise, Question
from core.teaching.workings.topics import Topic
from core.teaching.workings.wilcoxon import critical_table
from core.teaching.workings.working import term_cell
from core.text import amount, fixed, percent

LARGEST_NUMBER = 999_999
_MODEL = "Model"
# A positive class, a negative one, and what tells them apart.
_STORIES = (
    ("spam", "wanted", "A mail filter"),
    ("ill", "healthy", "A screening test"),
    ("fraud", "honest", "A payment checker"),
    ("faulty", "sound", "An inspection camera"),
)
_AXES = "Rows are the actual classes and columns the predicted ones."


def _rate(
    text: str, topic: Topic, number: float | None, slips: dict[str, float | None] | None = None
) -> Question:
    return Question(text, topic, fixed(number), number, RATE_TOLERANCE, slips or {})


def _exact(
    text: str, topic: Topic, number: float | None, slips: dict[str, float | None] | None = None
) -> Question:
    return Question(text, topic, amount(number), number, slips=slips or {})


def _metric(tally: Tally, key: str, *confused_with: str) -> Question:
    slips = {
        f"That is the {_in_a_sentence(other)}.": tally[other].number for other in confused_with
    }
    return _rate(METRICS[key].name, Topic(key), tally[key].number, slips)


def _in_a_sentence(key: str) -> str:
    name = METRICS[key].short
    return name if name.isupper() else name.lower()


def _matrix_metrics(dice: Dice) -> Exercise:
    positive, negative, subject = dice.pick(_STORIES)
    positives, negatives = 10 * dice.between(2, 6), 10 * dice.between(7, 14)
    fn, fp = dice.between(2, positives // 2), dice.between(3, negatives // 3)
    matrix = Confusion((positive, negative), np.array([[positives - fn, fn], [fp, negatives - fp]]))
    project = Project(matrices={_MODEL: matrix}, positives=(positive,))
    tally = tally_of(project, matrix)
    questions = [
        _metric(tally, "accuracy", "error_rate"),
        _metric(tally, "precision", "recall", "npv"),
        _metric(tally, "recall", "precision", "specificity"),
        _metric(tally, "specificity", "npv", "fpr", "recall"),
        _metric(tally, "fpr", "fnr", "specificity"),
        _metric(tally, "f1"),
    ]
    task = f'{subject} gave these counts. The positive class is "{positive}". {_AXES}'
    return Exercise(task, [grid_sheet("Counts", matrix.labels, matrix.counts)], questions, project)


def _kappa(dice: Dice) -> Exercise:
    counts = np.zeros((3, 3), dtype=np.int64)
    totals = dice.shuffled(dice.pick([(50, 30, 20), (60, 20, 20), (40, 40, 20), (40, 30, 30)]))
    for row, total in enumerate(totals):
        for column in range(3):
            counts[row, column] = 0 if row == column else dice.between(1, total // 4)
        counts[row, row] = total - counts[row].sum()
    matrix = Confusion(("a", "b", "c"), counts)
    project = Project(matrices={_MODEL: matrix})
    tally, chance, topic = tally_of(project, matrix), matrix.chance(), Topic("kappa")
    questions = [
        _exact("Right answers, D", topic, matrix.correct),
        _exact("Expected by chance in cell a, a", topic, float(chance[0, 0])),
        _exact("Right answers expected by chance, E", topic, tally.correct_by_chance),
        _metric(tally, "kappa", "accuracy"),
    ]
    task = f"A model sorted 100 cases into three classes. {_AXES}"
    return Exercise(task, [grid_sheet("Counts", matrix.labels, counts)], questions, project)


def _cost(dice: Dice) -> Exercise:
    labels = dice.pick(_STORIES)[:2]
    positives, negatives = 10 * dice.between(3, 5), 10 * dice.between(10, 15)
    misses, alarms = dice.between(2, 8), dice.between(20, 40)
    bold, careful = (misses, alarms), (misses + dice.between(3, 9), alarms - dice.between(10, 18))
    matrices = {}
    for name, (fn, fp) in zip("AB", dice.shuffled([bold, careful]), strict=True):
        matrices[name] = Confusion(labels, np.array([[positives - fn, fn], [fp, negatives - fp]]))
    alarm = dice.between(1, 3)
    prices = np.array([[0.0, alarm + dice.between(1, 8)], [alarm, 0.0]])
    project = Project(matrices=matrices, positives=labels[:1], costs=Costs(labels, prices))
    questions, costs = [], {}
    for name, matrix in matrices.items():
        tally = tally_of(project, matrix)
        costs[name] = tally["cost"].number or 0.0
        swapped = replace(tally, costs=prices.T)["cost"].number
        slips = {"The two costs are swapped: rows are the actual classes.": swapped}
        questions += [
            _rate(f"Error rate of {name}", Topic("error_rate", name), tally["error_rate"].number),
            _exact(f"Total cost of {name}", Topic("cost", name), costs[name], slips),
        ]
    best = min(costs, key=lambda name: costs[name])
    answer = "Neither" if costs["A"] == costs["B"] else best
    choices = ("A", "B", "Neither")
    questions.append(Question("Which is cheaper?", Topic("cost", best), answer, choices=choices))
    tables = [grid_sheet(f"Model {name}", labels, m.counts) for name, m in matrices.items()]
    task = f"Two models were tested on the same cases. {_AXES}"
    return Exercise(task, [*tables, grid_sheet("Costs", labels, prices)], questions, project)


def _roc(dice: Dice) -> Exercise:
    scores = np.array(sorted(dice.shuffled(range(1, 20))[:10], reverse=True)) / 20
    # The top score is a positive's and the last a negative's, so that the curve has a shape.
    inner = sorted(dice.shuffled(range(1, 9))[:4])
    is_positive = np.isin(np.arange(10), [0, *inner])
    order = dice.shuffled(range(10))
    model = Model(_MODEL, {0: scores[order]})
    predictions = Predictions(("+", "−"), (~is_positive[order]).astype(np.intp), (model,))
    threshold, cap = float(scores[dice.between(3, 6)]), dice.pick([0.2, 0.4])
    project = Project(
        predictions=predictions, positives=("+",), rule=Rule(RuleKind.THRESHOLD, threshold)
    )
    one = assessments(project)[0]
    strictly_above = assessments(replace(project, thresholds={_MODEL: threshold + 0.01}))[0].tally
    questions = []
    for name, key in (("TPR", "recall"), ("FPR", "fpr")):
        slips = {"A score equal to the threshold is positive too.": strictly_above[key].number}
        text = f"{name} at threshold {threshold:.2f}"
        questions.append(_rate(text, Topic(key), one.tally[key].number, slips))
    capped = assessments(replace(project, rule=Rule(RuleKind.FPR, cap)))[0].tally["recall"].number
    questions += [
        _rate(f"Highest TPR with FPR at most {percent(cap)}", Topic("roc"), capped),
        _rate("AUC", Topic("auc"), of_positive("auc", one).number),
        _rate("EER", Topic("eer"), of_positive("eer", one).number),
    ]
    rows = [
        [Cell("Class"), *(Cell(predictions.classes[label]) for label in predictions.truth)],
        [Cell("Score"), *(Cell(f"{score:.2f}", score) for score in scores[order].tolist())],
    ]
    task = (
        "Sort these cases by score and draw the ROC curve. A case is called positive (+) when its "
        "score is at or above the threshold."
    )
    headers = ["Case", *map(str, range(1, 11))]
    return Exercise(task, [Sheet("Scores", headers, rows)], questions, project)


def _wilcoxon(dice: Dice) -> Exercise:
    while True:
        results = _error_rates(dice)
        project = Project(results=results, comparison=Settings(test=Test.WILCOXON))
        pair = verdict_of(project).pairs[0]
        figures = pair.figures(Test.WILCOXON)
        n, plus, minus = (figures[name] or 0.0 for name in ("n", "w_plus", "w_minus"))
        bounds = critical_values(int(n), project.comparison.alpha)
        # With ties the printed table can disagree with the exact p, which is no fair exercise.
        if bounds and (min(plus, minus) <= bounds[0]) == (pair.better is not None):
            break
    topic, swapped = Topic("wilcoxon"), "That is the other sum: d is A − B."
    zeros: dict[str, float | None] = {"Drop the differences that are 0.": len(results.blocks)}
    questions = [
        _exact("Differences that count, n", topic, n, zeros),
        _exact("W+", topic, plus, {swapped: minus}),
        _exact("W−", topic, minus, {swapped: plus}),
        _exact("Lower critical value", topic, bounds[0]),
        Question(
            "Conclusion",
            topic,
            f"{pair.better} is better" if pair.better else "Not enough evidence",
            choices=("A is better", "B is better", "Not enough evidence"),
        ),
    ]
    columns = zip(results.models, results.values.T.tolist(), strict=True)
    rows = [[Cell(name), *map(term_cell, values)] for name, values in columns]
    tables = [
        Sheet("Error rate, %", ["Data set", *results.blocks], rows),
        critical_table(sizes=range(6, 11)),
    ]
    task = (
        "Models A and B were tested on the same data sets. Make Wilcoxon's signed-rank test on "
        "d = A − B, two-sided, at α = 0.05."
    )
    return Exercise(task, tables, questions, project)


def _error_rates(dice: Dice) -> Results:
    blocks, lead = dice.between(8, 10), dice.pick([-5, -4, -2, 2, 4, 5])
    values = []
    for _ in range(blocks):
        first = dice.between(13, 30)
        values.append([first, first + lead + dice.between(-6, 6)])
    names = tuple(str(block + 1) for block in range(blocks))
    table = np.array(values, dtype=float)
    return Results(names, ("A", "B"), table, Design.DATASETS, "error rate", higher_is_better=False)


@dataclass(frozen=True)
class Kind:
    name: str
    draw: Callable[[Dice], Exercise]


KINDS = {
    "matrix": Kind("Matrix metrics", _matrix_metrics),
    "kappa": Kind("Kappa", _kappa),
    "cost": Kind("Cost", _cost),
    "roc": Kind("ROC curve", _roc),
    "wilcoxon": Kind("Wilcoxon's test", _wilcoxon),
}


def exercise(kind: str, number: int) -> Exercise:
    if not 1 <= number <= LARGEST_NUMBER:
        raise InputError(f"An exercise's number is from 1 to {LARGEST_NUMBER:,}.")
    return KINDS[kind].draw(Dice(f"{kind} {number}"))


def exercise_title(kind: str, number: int) -> str:
    return f"{KINDS[kind].name}, exercise {number}"
