"""Finds the column of true classes, and tells it from a column of predicted ones."""

import re
from collections.abc import Sequence

import numpy as np

from core import limits
from core.data import Floats, Integers
from core.labels import NO, YES
from core.reading.choices import Plan, Role
from core.reading.columns.class_columns import agreement_with_largest, named_groups, sampled_keys
from core.reading.habits import PERHAPS_MISSING, mentions, only_says
from core.reading.table import Column
from core.text import listed, quoted

# Fewer rows than this can agree with a cut by luck.
CONVINCING_ROWS = 20
_CONVINCING_AGREEMENT = 3.5


def classes_of(column: Column) -> set[str]:
    """Its label keys, less those that more likely mark a missing value."""
    certain = column.labels.keys() - PERHAPS_MISSING
    return certain if len(certain) > 1 else set(column.labels)


def shares_labels(first: Column, second: Column) -> bool:
    """Whether the two could hold the same set of classes."""
    one, other = classes_of(first), classes_of(second)
    return 2 * len(one & other) > max(len(one), len(other)) or bool(one and other and one <= other)


def both_yes_or_no(first: Column, second: Column) -> bool:
    return all(0 < len(keys) <= 2 and keys <= YES | NO for keys in map(classes_of, (first, second)))


def named_as_truth(column: Column) -> bool:
    if mentions(column.name, "everyday") and not only_says(column.name, "truth", "class"):
        return False
    other = mentions(column.name, "predicted", "score", "verdict")
    return mentions(column.name, "truth") and not other


def named_as_class(column: Column) -> bool:
    other = mentions(column.name, "predicted", "score", "truth")
    return mentions(column.name, "class") and not other


def could_be_truth(column: Column) -> bool:
    """Whether its values recur as classes do."""
    return 2 <= len(classes_of(column)) <= max(2, len(column.values) // 4) and (
        len(column.values) > len(classes_of(column)) + 1
    )


def high_side(scores: Floats, codes: Integers) -> int | None:
    """Where one cut on the scores gives these two labels exactly, the code of the upper one."""
    known = np.isfinite(scores) & (codes >= 0)
    present = np.flatnonzero(np.bincount(codes[known]))
    if len(present) != 2:
        return None
    first, second = (scores[known & (codes == code)] for code in present)
    if first.max() <= second.min() and first.min() < second.max():
        return int(present[1])
    return int(present[0]) if second.max() <= first.min() and second.min() < first.max() else None


def _other_numbers(column: Column, plan: Plan) -> list[Column]:
    return [other for other in plan.table.columns if other.numeric and other is not column]


def _is_most_probable(column: Column, plan: Plan, share: float) -> bool:
    return any(
        len(group.columns) > 1 and agreement_with_largest(group.columns, column) >= share
        for group in named_groups(_other_numbers(column, plan), classes_of(column))
    )


def _follows_from_scores(column: Column, plan: Plan) -> bool:
    """Whether it agrees with a cut on a score, or with the most probable class."""
    # Rounded probabilities can tie.
    if _is_most_probable(column, plan, 0.995):
        return True
    numeric = _other_numbers(column, plan)
    codes = column.sample.keys()[0]
    scores = [other for other in numeric if mentions(other.name, "score", "predicted")]
    unnamed = [other for other in numeric if other.fractional or not other.named][:20]
    return any(high_side(score.sample.numbers, codes) is not None for score in scores or unnamed)


def _next_column(column: Column, plan: Plan) -> Column | None:
    columns = plan.table.columns
    return next(iter(columns[columns.index(column) + 1 :]), None)


def _precedes_its_confidence(column: Column, plan: Plan) -> bool:
    score = _next_column(column, plan)
    if score is None or not mentions(score.name, "score"):
        return False
    return score.in_unit_range and score.sample_numbers.min() >= 0.5


def same_split(columns: Sequence[Column]) -> bool:
    """Whether they are one column in different words, as a class's name and its number are."""
    codes = np.array([column.sample.keys()[0] for column in columns])
    return bool(np.unique(codes, axis=1).shape[1] == min(len(np.unique(row)) for row in codes))


def _agreement(column: Column, predicted: Sequence[Column]) -> float:
    """How many standard errors above chance its labels agree with the closest of these."""
    best = 0.0
    for other in predicted:
        own, theirs = sampled_keys(column), sampled_keys(other)
        chance = sum((own == key).mean() * (theirs == key).mean() for key in np.unique(own))
        error = np.sqrt(max(chance * (1 - chance), 1e-9) / len(own))
        best = max(best, float(((own == theirs).mean() - chance) / error))
    return best


def find_truth(plan: Plan) -> Column:
    truth = plan.first(Role.TRUTH)
    if truth is None:
        truth, reason = _declared(plan) or _detected(plan)
        plan.give(truth, Role.TRUTH, reason)
    if len(chosen := plan.having(Role.TRUTH)) > 1:
        names = listed(quoted(column.name) for column in chosen)
        raise plan.error(f"Only one column can be the true class, and {names} both are.")
    if not truth.labels:
        if truth.empty:
            raise plan.error("The true class is empty in every row.", "--truth COL", truth.name)
        values = (
            "continuous numbers"
            if truth.fractional
            else f"more different values than the limit of {limits.CLASSES:,} classes"
        )
        problem = f"It holds {values}, so it cannot be the true class."
        raise plan.error(problem, "--truth COL", truth.name)
    return truth


def _declared(plan: Plan) -> tuple[Column, str] | None:
    for column in plan.free:
        if plan.table.declared.get(column.name) == "class":
            return column, "The file declares it as the class."
    free = {column.name: column for column in plan.free}
    for column in plan.table.columns:
        inside = re.search(r"\((.+?)(=.*)?\)$", column.name)
        names_it = inside and (inside[2] or mentions(column.name[: inside.start()], "predicted"))
        if inside and names_it and inside[1] in free and free[inside[1]].labels:
            return free[inside[1]], f"{quoted(column.name)} names it."
    return None


def _detected(plan: Plan) -> tuple[Column, str]:
    labelled = [column for column in plan.free if column.labels]
    predicted = plan.having(Role.PREDICTED) + [c for c in labelled if mentions(c.name, "predicted")]
    others = [c for c in labelled if c not in predicted and not only_says(c.name, "model")]
    if named := [column for column in others if named_as_truth(column)]:
        return _one_of(plan, named, predicted), "Its name says so."

    others = [column for column in others if not _marks_right_answers(column, plan, predicted)]
    unnamed = [c for c in others if could_be_truth(c) and not mentions(c.name, "score")]
    named = [column for column in others if named_as_class(column)]
    if not predicted and (impostor := _prediction_named_as_class(plan, named, unnamed)):
        predicted.append(impostor)
        named.remove(impostor)
        others.remove(impostor)
    matching = [c for c in others if any(shares_labels(c, guess) for guess in predicted)]
    if named and (followed := _followed_instead(named, matching, predicted)):
        _ask(plan, [*named, followed])
        return followed, "A guess: the predictions follow it."
    if named:
        chosen = _one_of(plan, named, predicted)
        if not predicted and plan.table.rows >= 5 * CONVINCING_ROWS and _is_half_cut(chosen, plan):
            plan.ask(
                f"{quoted(chosen.name)} is just what the scores say, as a prediction is. "
                "Is it really the true class?",
                "--truth COL",
            )
        return chosen, "It is named as a class column."
    for column in plan.free:
        # Its values are no classes, which find_truth will say.
        if only_says(column.name, "truth", "class") and not column.labels:
            return column, "Its name says so."
    if len(matching) == 1:
        return matching[0], "It has the same classes as the predictions."
    return _by_values(plan, matching or unnamed, predicted)


def _followed_instead(
    named: list[Column], matching: list[Column], predicted: list[Column]
) -> Column | None:
    """A column that the predictions follow, where they follow none that is named as a class."""

    def is_followed(column: Column) -> bool:
        return _agreement(column, predicted) > _CONVINCING_AGREEMENT

    return None if any(map(is_followed, named)) else next(filter(is_followed, matching), None)


def _prediction_named_as_class(
    plan: Plan, named: list[Column], unnamed: list[Column]
) -> Column | None:
    """A column such as "label" that follows from the scores, beside another of its classes."""
    for column in named:
        others = dict.fromkeys(c for c in named + unnamed if c is not column)
        rivals = [other for other in others if shares_labels(other, column)]
        if rivals and (
            _follows_from_scores(column, plan) or _precedes_its_confidence(column, plan)
        ):
            plan.give(column, Role.PREDICTED, "It follows from the scores, so it is not the truth.")
            if plan.table.rows < CONVINCING_ROWS:
                _ask(plan, [column, *rivals])
            return column
    return None


def _by_values(plan: Plan, pool: list[Column], predicted: list[Column]) -> tuple[Column, str]:
    """The truth among columns whose names say nothing."""
    if not pool and len(plan.table.columns) == 1 and re.search("[,;]", plan.table.columns[0].name):
        raise plan.error(
            "Each row is all in one cell, as when a CSV is opened with the wrong separator. "
            "Split it into columns, or open the file that it came from."
        )
    if not pool:
        names = listed((quoted(column.name) for column in plan.table.columns), 8)
        raise plan.error(
            f"No column holds the true classes (there is {names}). "
            "Name that column, or add the file that has it.",
            "--truth COL or --truth-file FILE",
        )
    # Ratings recur as classes do, but take more values.
    fewest = min(len(classes_of(column)) for column in pool)
    guesses = [column for column in pool if len(classes_of(column)) == fewest]
    ratings = fewest == 2 and all(column.numeric for column in pool if column not in guesses)
    if len(pool) == 1 or (len(guesses) == 1 and ratings):
        return guesses[0], "It is the only column of classes."
    followers = [column for column in guesses[:20] if _follows_from_scores(column, plan)]
    rest = [column for column in guesses if column not in followers] or guesses
    if not plan.table.has_header:
        _ask(plan, pool)
        return rest[0], "A guess: its values are classes."
    best = max(reversed(rest), key=lambda column: _agreement(column, predicted + followers))
    alone = len(guesses) == len(pool) and followers and rest != guesses and same_split(rest)
    if alone and _agreement(best, followers) > _CONVINCING_AGREEMENT:
        return rest[0], "The other columns of its classes follow from the scores, or repeat it."
    followed = [column for column in pool if _agreement(column, predicted) > _CONVINCING_AGREEMENT]
    if followed == [best] and _next_column(best, plan) in predicted:
        return best, "The predictions stand next to it, and follow no other column."
    _ask(plan, sorted(pool, key=lambda column: column is not best))
    return best, "A guess: its values are classes."


def _is_half_cut(column: Column, plan: Plan) -> bool:
    if _is_most_probable(column, plan, 1):
        return True
    codes = column.sample.keys()[0]
    for score in plan.table.columns:
        if mentions(score.name, "score", "predicted") and score.in_unit_range and score.fractional:
            above = score.sample.numbers > 0.5
            if any(np.array_equal(above, codes == code) for code in (0, 1)):
                return True
    return False


def _marks_right_answers(column: Column, plan: Plan, predicted: list[Column]) -> bool:
    """Whether "correct" says if each prediction was right, and not what would have been."""
    if "correct" not in column.name.lower() or not classes_of(column) <= YES | NO:
        return False
    numeric = [other for other in plan.table.columns if other.fractional]
    has_rival = any(
        other is not column and other not in predicted and shares_labels(other, guess)
        for other in plan.table.columns
        for guess in predicted
    )
    return has_rival or not named_groups(numeric, classes_of(column))


def _one_of(plan: Plan, pool: list[Column], predicted: list[Column]) -> Column:
    pool = [c for c in pool if any(shares_labels(c, guess) for guess in predicted)] or pool
    pool = [c for c in pool if only_says(c.name, "truth", "class")] or pool
    if len(pool) > 1 and not same_split(pool):
        _ask(plan, pool)
    return pool[0]


def _ask(plan: Plan, pool: Sequence[Column]) -> None:
    names = listed((quoted(column.name) for column in pool), last="or")
    plan.ask(f"Which column of {plan.table.name} is the true class: {names}?", "--truth COL")
