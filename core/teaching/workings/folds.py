"""The workings of what is measured fold by fold: held-out values, and a model's mean."""

from core.analysis.areas import Areas
from core.analysis.comparison import fair_decisions, fold_tally
from core.analysis.held_out import HeldOutPart, held_out_parts
from core.analysis.points import Assessment
from core.analysis.uncertainty import held_out_tally
from core.comparison.settings import BLOCK_NOUNS
from core.comparison.verdict import Verdict
from core.data import Folds, Integers
from core.errors import InputError, Progress
from core.metrics.names import METRICS
from core.metrics.value import Value
from core.report.comparison_sheets import value_format
from core.report.curve_sheets import POINT_KEYS
from core.report.sheet import Cell
from core.teaching.workings.cautions import CAUTIONS
from core.teaching.workings.matrices import formula_of
from core.teaching.workings.pair_tables import compared_on
from core.teaching.workings.working import (
    MOST_ROWS,
    MOST_TERMS,
    Line,
    Working,
    added,
    brief,
    chain,
    fraction,
    solved,
    table,
    term,
    term_cell,
)
from core.text import listed, quoted

_OUTCOMES = ("TP", "FN", "FP", "TN")


def held_out_working(one: Assessment, progress: Progress) -> Working:
    parts, tally = held_out_parts(one, progress), held_out_tally(one, progress)
    folds, curve = one.predictions.folds, one.curve
    if parts is None or tally is None or folds is None or curve is None:
        raise InputError(
            "There are no held-out values. They take scores with folds, and a rule that chooses "
            "the threshold from the data, such as FPR at most, and that every fold can meet."
        )
    lines: list[Line] = []
    for place, total in enumerate(tally.confusion.outcomes(tally.positive)):
        terms = [term(part.outcomes[place]) for part in parts[:MOST_TERMS]]
        lines += chain(_OUTCOMES[place], added(terms, len(parts)), term(total))
    # Recall goes last, where a working has its result.
    for key in sorted(POINT_KEYS, key=lambda key: key == "recall"):
        if key != "mean_cost" or one.class_count == 2:
            value = tally[key]
            lines += solved(tally.short_name_of(key), [fraction(value)], value, METRICS[key].show)
    rows = []
    for part in parts[:MOST_ROWS]:
        threshold = Cell(curve.threshold_text(part.threshold), part.threshold)
        rows.append([_folds_cell(folds, part), threshold, *map(term_cell, part.outcomes)])
    return Working(
        "Held-out values",
        f"{one.name}, positive class {quoted(one.positive_label, 30)}",
        "The rule chooses a threshold on the other folds, and the fold that was held out is "
        "counted at that threshold. The counts are added up, and the metrics come from the sums.",
        CAUTIONS["held_out"],
        lines,
        [table("Each fold in turn", ["Held out", "Threshold", *_OUTCOMES], rows, len(parts))],
    )


def _folds_cell(folds: Folds, part: HeldOutPart) -> Cell:
    return Cell(listed((brief(folds.names[fold]) for fold in part.folds), 3))


def mean_working(
    verdict: Verdict, name: str, one: Assessment | None, progress: Progress
) -> Working:
    """`one` is the model itself, where its values were measured from its predictions."""
    if verdict.values is None:
        raise InputError("The models are compared case by case, so no fold has a value of its own.")
    model, noun = verdict.models.index(name), BLOCK_NOUNS[verdict.design]
    values, show = verdict.values[:, model], value_format(verdict)
    names = verdict.block_names[:MOST_ROWS]
    headers, steps = _steps(verdict, one, names, progress)
    rows = [
        [Cell(brief(block)), *own, Cell(show(value), value, strong=True)]
        for block, own, value in zip(names, steps, values.tolist(), strict=False)
    ]
    total = added([term(value) for value in values[:MOST_TERMS].tolist()], len(values))
    mean = Value(float(verdict.means[model]))
    headers = [noun.capitalize(), *headers, verdict.metric or "Value"]
    return Working(
        f"Each {noun}'s value, and their mean",
        f"{name} on {compared_on(verdict)}",
        f"Each {noun} is measured on its own rows, and all count alike in the mean.",
        CAUTIONS["by_fold"],
        solved("Mean", [f"({total}) / {term(len(values))}"], mean, show),
        [table(f"Each {noun}", headers, rows, len(values))],
    )


def _steps(
    verdict: Verdict, one: Assessment | None, names: tuple[str, ...], progress: Progress
) -> tuple[list[str], list[list[Cell]]]:
    """The columns that lead from each fold's rows to its value."""
    folds = one.predictions.folds if one else None
    if one is None or folds is None or folds.datasets:
        return [], [[] for _ in names]
    key, groups = verdict.metric_key, [folds.rows[folds.names.index(name)] for name in names]
    if key in METRICS:
        return _matrix_steps(key, one, groups, progress)
    if key == "auc" and not Areas(one).is_macro:
        return _auc_steps(one, groups, progress)
    return ["Rows"], [[term_cell(len(rows))] for rows in groups]


def _matrix_steps(
    key: str, one: Assessment, groups: list[Integers], progress: Progress
) -> tuple[list[str], list[list[Cell]]]:
    decisions = fair_decisions(one, [], progress)
    steps: list[list[Cell]] = []
    for rows in groups:
        progress("Measuring each fold", len(steps) / len(groups))
        tally = fold_tally(one, decisions, rows)
        matrix = tally.confusion
        counts = matrix.outcomes(tally.positive) if tally.binary else (matrix.correct, matrix.total)
        steps.append([*map(term_cell, counts), Cell(fraction(tally[key]))])
    counted = _OUTCOMES if one.tally.binary else ("Right", "Rows")
    return [*counted, formula_of(key, one.tally)], steps


def _auc_steps(
    one: Assessment, groups: list[Integers], progress: Progress
) -> tuple[list[str], list[list[Cell]]]:
    steps: list[list[Cell]] = []
    for rows in groups:
        progress("Measuring each fold", len(steps) / len(groups))
        curve = Areas(one, rows).curves[one.positive]
        won, tied = (term(int(count)) for count in curve.steps.pairs())
        steps.append([Cell(f"({won} + {tied} / 2) / ({term(curve.p)} × {term(curve.n)})")])
    return ["(pairs won + tied / 2) / (P × N)"], steps
