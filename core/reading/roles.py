"""Gives each column of a table of predictions its role, and groups the columns into models."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from os.path import commonprefix

import numpy as np

from core.labels import natural_order
from core.reading.choices import CHOSEN, Plan, Role, Use
from core.reading.class_columns import largest, named_groups, unnamed_vectors
from core.reading.habits import mentions, without
from core.reading.structure import find_model_column, find_structure
from core.reading.table import Column
from core.reading.truth import (
    both_yes_or_no,
    classes_of,
    find_truth,
    high_side,
    named_as_truth,
    shares_labels,
)
from core.text import listed, quoted, unused_name

SCORES_OR_FEATURES = "--score COL (with --positive LABEL and --lower-is-positive COL as needed)"


@dataclass
class _Output:
    """What may be one model: its score columns by class key, and its predicted classes."""

    stem: str
    scores: dict[str | None, Column] = field(default_factory=dict)
    predicted: Column | None = None

    @property
    def columns(self) -> list[Column]:
        return [*self.scores.values(), *([self.predicted] if self.predicted else [])]


def plan_predictions(plan: Plan, named_models_only: bool) -> None:
    find_structure(plan)
    truth = find_truth(plan)
    find_model_column(plan, truth)
    chosen = plan.having(Role.SCORE, Role.PREDICTED)
    chosen = [column for column in chosen if plan.use(column).reason == CHOSEN]

    _find_named_predictions(plan, truth)
    outputs = _find_class_columns(plan, truth)
    if not (named_models_only and any(plan.use(c).role is Role.SCORE for c in chosen)):
        _find_named_scores(plan, truth)
    _find_implied_predictions(plan, truth, outputs)
    if not plan.having(Role.SCORE, Role.PREDICTED):
        _find_unnamed_outputs(plan, truth)
    elif not plan.having(Role.SCORE) and not named_models_only:
        _find_score_behind_prediction(plan)

    grouped = [column for output in outputs for column in output.columns]
    outputs += [_Output(c.name, {None: c}) for c in plan.having(Role.SCORE) if c not in grouped]
    outputs = _paired(plan, truth, outputs)
    if named_models_only and chosen:
        for output in [o for o in outputs if not any(c in chosen for c in o.columns)]:
            outputs.remove(output)
            for column in output.columns:
                plan.give(column, Role.UNUSED, "Other models were asked for.")
    if not outputs:
        problem = f"Beside the true class {quoted(truth.name)} there is no score or prediction."
        raise plan.error(problem, "--score COL or --predicted COL")
    _name_models(plan, truth, outputs)
    for column in plan.free:
        plan.give(column, Role.UNUSED, "It is not named as a score or a prediction.")


def _find_named_predictions(plan: Plan, truth: Column) -> None:
    for column in plan.free:
        if not (mentions(column.name, "predicted") and column.labels):
            continue
        if mentions(column.name, "score") and column.numeric:
            continue
        # Whole numbers beyond the classes, such as votes, are scores.
        same = shares_labels(column, truth) or shares_labels(truth, column)
        beyond = column.numeric and len(classes_of(column)) > len(classes_of(truth)) + 1
        if (same and not beyond) or both_yes_or_no(column, truth) or not column.numeric:
            plan.give(column, Role.PREDICTED, "Its name says so, and its values are classes.")
        elif not beyond and not named_groups([column], classes_of(truth)):
            plan.give(column, Role.PREDICTED, "Its name says so.")


def _find_class_columns(plan: Plan, truth: Column) -> list[_Output]:
    def candidates(grouped: Sequence[Column] = ()) -> list[Column]:
        open_to_it = plan.free + plan.having(Role.SCORE)
        return [c for c in plan.table.columns if c in open_to_it and c.numeric and c not in grouped]

    outputs = []
    for group in named_groups(candidates(), truth.labels.keys()):
        columns = list(group.columns.values())
        one_hot = not any(c.fractional for c in columns) and not mentions(
            group.stem, "score", "predicted"
        )
        if not (one_hot and not group.stem.endswith("(")):
            outputs.append(_Output(group.stem, dict(group.columns.items())))
            _give_scores(plan, columns, "Its name carries a class.")
    classes = sorted(classes_of(truth), key=natural_order)
    grouped = [column for output in outputs for column in output.columns]
    vectors = unnamed_vectors(candidates(grouped), len(classes)) if len(classes) > 1 else []
    for columns in vectors:
        if len(vectors) > 1 and not columns[0].fractional:
            continue
        order = _order_of_classes(plan, truth, columns, classes)
        stem = commonprefix([column.name for column in columns if column.named])
        outputs.append(_Output(stem, dict(zip(order, columns, strict=True))))
        _give_scores(plan, columns, "With its neighbours it adds up to 1.")
    return outputs


def _give_scores(plan: Plan, columns: Sequence[Column], reason: str) -> None:
    for column in columns:
        plan.uses.setdefault(column.name, Use(Role.SCORE, reason))


def _order_of_classes(
    plan: Plan, truth: Column, columns: list[Column], classes: list[str]
) -> list[str]:
    """Which class each of some unnamed probability columns is for."""
    winners = largest(columns)
    for predicted in plan.having(Role.PREDICTED):
        codes, keys = predicted.sample.keys()
        pairs = Counter(zip(winners.tolist(), codes.tolist(), strict=True))
        by_place = {place: code for (place, code), _ in reversed(pairs.most_common())}
        agreeing = sum(pairs[pair] for pair in by_place.items())
        known = {place: keys[code] for place, code in by_place.items()}
        rest = iter(label for label in classes if label not in known.values())
        consistent = len(set(known.values())) == len(known) and set(known.values()) <= set(classes)
        if consistent and agreeing >= 0.95 * len(winners) and len(known) >= len(classes) - 1:
            return [known[place] if place in known else next(rest) for place in range(len(classes))]
    names = listed(quoted(column.name) for column in columns)
    if all(re.match(r"-?\d", label) for label in classes):
        plan.note(f"{names} are read as the probabilities of {listed(classes)}, in that order.")
    elif not all(plan.use(column).reason == CHOSEN for column in columns):
        plan.ask(
            f"Are {names} the probabilities of {listed(classes)}, in that order? "
            "If not, put each class in its column's name.",
            "--score COL for each, if they are",
        )
    return classes


def _find_named_scores(plan: Plan, truth: Column) -> None:
    named = [
        column
        for column in plan.free
        if mentions(column.name, "score", "predicted")
        and not column.blank().all()
        and (column.numeric or not without(column.name, "score", "predicted", "class"))
    ]
    # Beside a model's own columns, credit_score is a feature.
    others = plan.having(Role.SCORE) or plan.having(Role.PREDICTED)
    plain = [
        c for c in named if c.in_unit_range or not without(c.name, "score", "predicted", "class")
    ]
    if plain or plan.having(Role.SCORE):
        named = [
            c
            for c in named
            if c in plain or mentions(c.name, "learner") or not _features(plan, named)
        ]
    doubtful = named and not plain and not others and _features(plan, named)
    _give_scores(plan, named, "Its name says so, and its values are numbers.")
    if doubtful and not named_as_truth(truth):
        _ask_scores(plan, named + _features(plan, named))
    suffixes = {column.name[-1] for column in named}
    if (
        len(named) == 2
        and suffixes == classes_of(truth)
        and not all(c.in_unit_range for c in named)
    ):
        plan.ask(
            f"Are {listed(quoted(c.name) for c in named)} two models? If they are one model's "
            "outputs for each class, give their difference or a probability as the score.",
            SCORES_OR_FEATURES,
        )
    # logreg beside forest_score is a model too.
    if named:
        learners = [c for c in plan.free if c.fractional and mentions(c.name, "learner")]
        learners = [column for column in learners if column.in_unit_range and len(column.name) > 2]
        _give_scores(
            plan, learners, "It is named after a learner, and its values are probabilities."
        )


def _features(plan: Plan, scores: Sequence[Column]) -> list[Column]:
    return [column for column in plan.free if column.numeric and column not in scores]


def _find_implied_predictions(plan: Plan, truth: Column, outputs: list[_Output]) -> None:
    """Label columns that are not named as predictions, but belong with a model's scores."""
    stems = {_identity(output.stem, truth) for output in outputs} - {()}
    scores = plan.having(Role.SCORE)
    for column in plan.free:
        if not (column.labels and shares_labels(column, truth)) or named_as_truth(column):
            continue
        codes = column.sample.keys()[0]
        if _identity(column.name, truth) in stems:
            plan.give(column, Role.PREDICTED, "It has the name of a model, and holds classes.")
        elif plan.having(Role.PREDICTED) and not mentions(column.name, "learner"):
            continue
        elif any(_decides(output, column) for output in outputs) or (
            (plan.table.rows >= 20 or mentions(column.name, "class"))
            and any(high_side(score.sample.numbers, codes) is not None for score in scores)
        ):
            plan.give(column, Role.PREDICTED, "It follows from the scores.")
        elif (scores or plan.having(Role.PREDICTED)) and mentions(column.name, "learner", "class"):
            if mentions(column.name, "learner") or (
                named_as_truth(truth) and "correct" not in column.name.lower()
            ):
                plan.give(column, Role.PREDICTED, "It holds the same classes as the truth.")


def _decides(output: _Output, column: Column) -> bool:
    codes, keys = column.sample.keys()
    winners = np.array(list(output.scores))[largest(list(output.scores.values()))]
    return len(output.scores) > 1 and bool((winners == np.array(keys)[codes]).mean() > 0.99)


def _find_score_behind_prediction(plan: Plan) -> None:
    for predicted in plan.having(Role.PREDICTED):
        codes = predicted.sample.keys()[0]
        numeric = [column for column in plan.free if column.fractional]
        cut = [c for c in numeric if high_side(c.sample.numbers, codes) is not None]
        if len(cut) == 1 and (plan.table.rows >= 20 or len(numeric) == 1):
            _give_scores(plan, cut, "A cut on it gives the predicted classes.")
    learners = [c for c in plan.free if c.fractional and mentions(c.name, "learner")]
    _give_scores(plan, learners, "It is named after a learner, and its values are numbers.")


def _find_unnamed_outputs(plan: Plan, truth: Column) -> None:
    free = [column for column in plan.free if not column.blank().all()]
    labels = [
        c
        for c in free
        if (c.labels and classes_of(c) <= classes_of(truth)) or shares_labels(c, truth)
    ]
    labels = [column for column in labels if "correct" not in column.name.lower()]
    numeric = [column for column in free if column.numeric and column not in labels]
    # A column that never changes, or that only takes two values, is a setting or a trait.
    numeric = [column for column in numeric if len(column.labels) not in (1, 2)] or (
        [] if labels else numeric
    )
    found = labels + numeric
    traits = [column for column in free if column not in found and len(column.labels) > 1]
    reason = "It stands beside the true class."
    joined = plan.table.declared.get(truth.name) == "joined"
    certain = named_as_truth(truth) or joined or (len(found) == 1 and not traits)
    certain = certain or all(mentions(column.name, "learner") for column in found)
    for column in labels:
        plan.give(column, Role.PREDICTED, "It holds the same classes as the truth.")
    _give_scores(plan, numeric, reason if certain else "A guess: its values are numbers.")
    if found and not certain and (numeric or truth.numeric or traits):
        _ask_scores(plan, found)


def _ask_scores(plan: Plan, columns: Sequence[Column]) -> None:
    names = listed(quoted(column.name) for column in columns)
    plan.ask(
        f"Which of {names} are scores, of which class, and which way does each point? "
        f"If they are features, {plan.table.name} is a data set.",
        SCORES_OR_FEATURES,
    )


_ABOUT_OUTPUT = ("score", "predicted", "class", "filler")


def _identity(name: str, truth: Column) -> tuple[str, ...]:
    """The words of a column's name that tell which model it is of."""
    return without(name.replace(f"({truth.name}", "("), *_ABOUT_OUTPUT)


def _paired(plan: Plan, truth: Column, outputs: list[_Output]) -> list[_Output]:
    predicted = plan.having(Role.PREDICTED)
    for column in list(predicted):
        own = _identity(column.name, truth)
        free = [output for output in outputs if not output.predicted]
        same = [output for output in free if _identity(output.stem, truth) == own]
        if not same and len(predicted) == 1 and len(outputs) == 1:
            codes, scores = column.sample.keys()[0], list(outputs[0].scores.values())
            follows = high_side(scores[-1].sample.numbers, codes) is not None
            if follows or not own or not _identity(outputs[0].stem, truth) or not column.named:
                same = outputs
        if same:
            # Of several, a cut on the right one gives the predicted classes.
            codes = column.sample.keys()[0]
            max(
                same,
                key=lambda output: (
                    len(output.scores),
                    any(
                        high_side(s.sample.numbers, codes) is not None
                        for s in output.scores.values()
                    ),
                ),
            ).predicted = column
        else:
            outputs.append(_Output(column.name, predicted=column))
    # The confidence of the predicted class adds nothing to the probabilities of all classes.
    full = {_identity(o.stem, truth) for o in outputs if len(o.scores) > 1}
    for output in [o for o in outputs if None in o.scores and _identity(o.stem, truth) in full]:
        if plan.use(output.scores[None]).reason != CHOSEN and not output.predicted:
            plan.give(output.scores[None], Role.UNUSED, "Each class has its own probability.")
            outputs.remove(output)
    order = plan.table.columns.index
    return sorted(outputs, key=lambda output: min(map(order, output.columns)))


def _name_models(plan: Plan, truth: Column, outputs: list[_Output]) -> None:
    taken: set[str] = set()
    for output in outputs:
        own = _identity(output.stem, truth)
        if (not own or not output.columns[0].named) and len(outputs) == 1:
            name = ""
        elif (len(output.columns) == 1 and (None in output.scores or output.predicted)) or not own:
            name = output.columns[0].name
        else:
            parts = re.split(r"([\W_]+)", output.stem)
            kept = [place for place, part in enumerate(parts) if _identity(part, truth)]
            name = "".join(parts[kept[0] : kept[-1] + 1]) if kept else output.stem
        name = unused_name(name, taken)
        taken.add(name)
        for label, column in output.scores.items():
            plan.uses[column.name] = replace(plan.use(column), model=name, label=label)
        if output.predicted:
            plan.uses[output.predicted.name] = replace(plan.use(output.predicted), model=name)
