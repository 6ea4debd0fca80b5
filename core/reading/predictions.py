"""Builds Predictions from planned tables: every model on the same rows."""

from collections import Counter
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from core import limits
from core.data import Integers, Mask, Model, Predictions
from core.errors import InputError
from core.reading.choices import Origin, Plan, Reading, Role
from core.reading.folds import fold_columns, read_folds, split_by
from core.reading.habits import HABITS
from core.reading.orientation import choose_positive, orient
from core.reading.pairing import is_unique, match, shared_codes
from core.reading.table import Column, LeftOut
from core.reading.vocabulary import Vocabulary
from core.text import counted, listed, quoted, unused_name


@dataclass(eq=False)
class _Part:
    """Rows of one table that hold each case once per fold: a whole file, or one stacked model."""

    plan: Plan
    rows: Integers | None
    stacked_as: str = ""
    # Each model's name, and the name that the plan knows its columns by.
    models: dict[str, str] = field(default_factory=dict)

    def of(self, values: NDArray[Any]) -> NDArray[Any]:
        return values if self.rows is None else values[self.rows]

    def table_rows(self, chosen: Integers | Mask) -> Integers:
        return np.arange(self.plan.table.rows)[chosen] if self.rows is None else self.rows[chosen]

    @property
    def size(self) -> int:
        return self.plan.table.rows if self.rows is None else len(self.rows)

    @property
    def truth(self) -> Column:
        return self.plan.having(Role.TRUTH)[0]

    @property
    def title(self) -> str:
        return quoted(self.stacked_as) if self.stacked_as else self.plan.table.name

    def columns(self, role: Role, model: str | None = None) -> list[Column]:
        wanted = self.models.values() if model is None else [self.models[model]]
        return [c for c in self.plan.having(role) if self.plan.use(c).model in wanted]


def build_predictions(reading: Reading, plans: list[Plan]) -> None:
    parts = _named([part for plan in plans for part in _parts(reading, plan)], reading)
    scores = [(part, column) for part in parts for column in part.columns(Role.SCORE)]
    labels = [part.plan.use(column).label for part, column in scores]
    vocabulary = Vocabulary(
        [part.truth for part in parts],
        [column for part in parts for column in part.columns(Role.PREDICTED)],
        {label for label in labels if label is not None},
        two_class_scores=None in labels and not any(p.columns(Role.PREDICTED) for p in parts),
    )
    reading.notes += vocabulary.notes
    encoded = {
        column: vocabulary.encode(column)
        for plan in plans
        for column in plan.having(Role.TRUTH, Role.PREDICTED)
        if column.labels or plan.use(column).role is Role.TRUTH
    }
    for part in parts:
        _check_predicted(part, vocabulary)
    if len(parts) > 1:
        _line_up(reading, parts, encoded)
    _drop_incomplete(reading, parts, encoded)

    truth = parts[0].of(encoded[parts[0].truth])
    models = [
        Model(
            name,
            {
                None if (label := part.plan.use(c).label) is None else vocabulary.place(label): part.of(c.numbers)
                for c in part.columns(Role.SCORE, name)
            },
            next((part.of(encoded[c]) for c in part.columns(Role.PREDICTED, name)), None),
            reversed=name in reading.choices.lower_is_positive
            or any(c.name in reading.choices.lower_is_positive for c in part.columns(Role.SCORE, name)),
        )
        for part in parts
        for name in part.models
    ]  # fmt: skip
    predictions = Predictions(vocabulary.classes, truth, tuple(models), parts[0].truth.name)
    if any(part.rows is not None for part in parts):
        predictions = _without_unused_classes(predictions)
    if (predictions.class_counts > 0).sum() < 2:
        only = quoted(predictions.classes[truth[0]])
        problem = f"Every row is of one class, {only}. Judging a classifier takes at least two."
        raise parts[0].plan.error(problem, column=parts[0].truth.name)
    predictions = _with_folds(reading, parts, predictions)
    named_class = {
        place for model in predictions.models if len(model.scores) == 1 for place in model.scores
    }
    predictions = orient(reading, predictions)
    reading.positive = choose_positive(reading, predictions, named_class - {None})
    renamed = reading.choices.renamed
    reading.predictions = predictions.with_models(
        replace(model, name=renamed.get(model.name, model.name)) for model in predictions.models
    )
    reading.origins = {name: Origin(part.plan, part.rows) for part in parts for name in part.models}


def _leave_out(reading: Reading, plan: Plan, rows: Integers, reason: str) -> None:
    if len(rows):
        reading.left_out.append(
            LeftOut(plan.table.name, reason, plan.table.lines_of(np.sort(rows)))
        )


def _parts(reading: Reading, plan: Plan) -> list[_Part]:
    rows = None
    if split := plan.first(Role.SPLIT):
        codes, keys = split.keys()
        trained = np.isin(
            codes, [code for code, key in enumerate(keys) if key in HABITS["training"]]
        )
        if trained.all():
            plan.note("Every row is a training row, so the results flatter the models.")
        else:
            _leave_out(reading, plan, np.flatnonzero(trained), "that the models were trained on")
            rows = np.flatnonzero(~trained)
    stack = plan.first(Role.MODEL)
    if stack is None:
        return [_Part(plan, rows)]
    groups = split_by(stack, rows)
    limits.check(len(groups), limits.MODELS, "models", plan.table.name)
    _leave_out(reading, plan, np.flatnonzero(stack.keys()[0] < 0), "with no model name")
    if not groups:
        raise plan.error("No row names its model.", "--model-column COL", stack.name)
    return [_Part(plan, own, name) for name, own in groups.items()]


def _named(parts: list[_Part], reading: Reading) -> list[_Part]:
    """The parts that have a model left, each model under a name of its own."""
    own = {
        part: list(dict.fromkeys(part.plan.use(c).model for c in part.plan.having(Role.SCORE, Role.PREDICTED)))
        for part in parts
    }  # fmt: skip

    def plain(part: _Part, model: str) -> str:
        outer = part.stacked_as or ("" if model else part.plan.table.stem)
        return outer if outer and len(own[part]) == 1 else f"{outer} {model}".strip()

    uses = Counter(plain(part, model) for part in parts for model in own[part])
    limits.check(uses.total(), limits.MODELS, "models")
    taken: set[str] = set()
    for part in parts:
        for model in own[part]:
            name, stem = plain(part, model), part.plan.table.stem
            if uses[name] > 1 and name != stem:
                name = stem if len(own[part]) == 1 and not part.stacked_as else f"{stem} {name}"
            name = unused_name(name, taken)
            taken.add(name)
            if name not in reading.choices.removed:
                part.models[name] = model
    scores = {column.name for part in parts for column in part.plan.having(Role.SCORE)}
    if unknown := reading.choices.lower_is_positive - taken - scores:
        problem = f"{listed(map(quoted, unknown))} is not a score. The models are {listed(sorted(taken))}."
        raise InputError(problem, flag="--lower-is-positive COL")
    if not any(part.models for part in parts):
        raise InputError("Every model has been removed.")
    return [part for part in parts if part.models]


def _check_predicted(part: _Part, vocabulary: Vocabulary) -> None:
    actual = {vocabulary.place(key) for key in part.truth.labels} - {-1}
    for column in part.columns(Role.PREDICTED):
        if not actual & {vocabulary.place(key) for key in column.labels}:
            values = listed(map(quoted, list(column.labels) or [column.text(0)]))
            raise part.plan.error(
                f"Its values ({values}) are none of the true classes "
                f"({listed(quoted(vocabulary.classes[place]) for place in sorted(actual))}).",
                "--predicted COL or --score COL",
                column.name,
            )


def _line_up(reading: Reading, parts: list[_Part], encoded: dict[Column, Integers]) -> None:
    """Pairs by id and fold; by position only where the truths match row for row."""

    def codes(columns: list[Column]) -> list[Integers]:
        distinct = list(dict.fromkeys(columns))
        shared = dict(zip(distinct, shared_codes(distinct), strict=True))
        return [part.of(shared[column]) for part, column in zip(parts, columns, strict=True)]

    by_fold = [fold_columns(part.plan) for part in parts]
    same_folds = len({len(columns) for columns in by_fold}) == 1
    folds = [codes(list(level)) for level in zip(*by_fold, strict=True)] if same_folds else []
    id_columns = [column for part in parts for column in part.plan.having(Role.ID)[:1]]
    attempts = []
    if len(id_columns) == len(parts):
        ids = codes(id_columns)
        attempts.append([ids] if all(map(is_unique, ids)) else [ids, *folds])
    if not attempts or not all(column.named for column in id_columns):
        whole = [np.zeros(part.size, np.intp) for part in parts]
        attempts += [[whole, *folds]] if len({part.size for part in parts}) == 1 else []
    if not attempts:
        sizes = listed(f"{part.title} has {part.size:,}" for part in parts)
        problem = f"The models do not have the same number of rows ({sizes}), and no id pairs them."
        raise InputError(problem, flag="--id COL")

    truths = [part.of(encoded[part.truth]) for part in parts]
    problems = []
    for levels in attempts:
        matched = match(list(zip(*levels, strict=True)))
        problem = _mismatch(parts, truths, matched)
        if problem is None:
            for part, rows in zip(parts, matched, strict=True):
                if len(rows) < part.size:
                    lacking = np.delete(np.arange(part.size), rows)
                    _leave_out(
                        reading, part.plan, part.table_rows(lacking), "that another model lacks"
                    )
                part.rows = part.table_rows(rows)
            return
        problems.append(problem)
    raise problems[0]


def _mismatch(
    parts: list[_Part], truths: list[Integers], matched: list[Integers]
) -> InputError | None:
    if len(matched[0]) == 0:
        names = listed(part.title for part in parts)
        return InputError(f"{names} have no id and fold in common.", flag="--id COL")
    first = truths[0][matched[0]]
    for part, truth, rows in zip(parts[1:], truths[1:], matched[1:], strict=True):
        differs = (truth[rows] != first) & (truth[rows] >= 0) & (first >= 0)
        if differs.any():
            at = differs.argmax()
            row, other = part.table_rows(rows[at]), parts[0].table_rows(matched[0][at])
            return part.plan.table.error(
                f"The true class here differs from that on line {parts[0].plan.table.lines[other]} "
                f"of {parts[0].plan.table.name}, which it pairs with. "
                "Models are compared on the same cases, in the same order or with an id.",
                part.truth,
                int(row),
                "--id COL",
            )
    return None


def _drop_incomplete(reading: Reading, parts: list[_Part], encoded: dict[Column, Integers]) -> None:
    dropped = np.zeros(parts[0].size, dtype=bool)
    for part in parts:
        table = part.plan.table
        gaps = [(part.truth, "with no true class", encoded[part.truth] < 0)]
        gaps += [
            (c, f"with no {quoted(c.name)}", np.isnan(table.numbers(c)))
            for c in part.columns(Role.SCORE)
        ]
        gaps += [
            (c, f"with no {quoted(c.name)}", encoded[c] < 0) for c in part.columns(Role.PREDICTED)
        ]
        for column in fold_columns(part.plan):
            if column.values.dtype.kind == "f" or column.texts is not None:
                gaps.append((column, f"with no {quoted(column.name)}", column.blank()))
        for column, reason, gap in gaps:
            if (own := part.of(gap)).any():
                if own.all() or (column in fold_columns(part.plan) and own.mean() > 0.5):
                    problem = f"It is empty in {counted(int(own.sum()), 'row')} of {len(own):,}."
                    raise part.plan.error(problem, column=column.name)
                _leave_out(reading, part.plan, part.table_rows(own & ~dropped), reason)
                dropped |= own
    if dropped.all():
        raise InputError("No row has a true class and a value for every model.")
    if dropped.any():
        for part in parts:
            part.rows = part.table_rows(~dropped)


def _without_unused_classes(predictions: Predictions) -> Predictions:
    """A label that was only on rows that are left out is no class."""
    used = predictions.class_counts > 0
    for model in predictions.models:
        used[[place for place in model.scores if place is not None]] = True
        if model.predicted is not None and not used.all():
            used |= np.bincount(model.predicted, minlength=len(used)) > 0
    if used.all():
        return predictions
    new = (np.cumsum(used) - 1).astype(np.int16)
    models = tuple(
        replace(
            model,
            scores={None if p is None else int(new[p]): v for p, v in model.scores.items()},
            predicted=None if model.predicted is None else new[model.predicted],
        )
        for model in predictions.models
    )
    classes = tuple(label for label, kept in zip(predictions.classes, used, strict=True) if kept)
    return replace(predictions, classes=classes, truth=new[predictions.truth], models=models)


def _with_folds(reading: Reading, parts: list[_Part], predictions: Predictions) -> Predictions:
    having = [part for part in parts if fold_columns(part.plan)] or parts[:1]
    first_of_each = {part.plan: part for part in reversed(having)}
    checked = (
        having
        if any(p.plan.first(Role.ID) for p in having)
        else [*reversed(first_of_each.values())]
    )
    found = [
        read_folds(part.plan, slice(None) if part.rows is None else part.rows, predictions.truth)
        for part in checked
    ]
    folds, cases = found[0]
    if folds and any(
        not other or not np.array_equal(other.codes, folds.codes) for other, _ in found
    ):
        reading.notes.append("The models were not tested on the same folds, so folds are not used.")
        folds = None
    return predictions.with_folds(folds, cases)
