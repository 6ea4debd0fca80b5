"""Builds Predictions from planned tables: every model on the same rows."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from core.data import Integers, Mask, Model, Predictions
from core.errors import InputError, Progress
from core.reading.choices import Origin, Plan, Reading, Role
from core.reading.columns.class_columns import sampled_keys
from core.reading.columns.vocabulary import Vocabulary
from core.reading.predictions.doubts import (
    ask_about_certainty,
    ask_about_distances,
    ask_about_scale,
)
from core.reading.predictions.folds import fold_columns, read_folds
from core.reading.predictions.orientation import choose_positive, oriented
from core.reading.predictions.parts import Part, line_up, parts_of
from core.reading.table import Column
from core.text import counted, listed, quoted

_STAGE = "Pairing the rows"
# Each row's class number, for every column of classes.
_Encoded = dict[Column, Integers]


def build_predictions(reading: Reading, plans: list[Plan], progress: Progress) -> None:
    progress(_STAGE, None)
    parts = parts_of(reading, plans)
    vocabulary = _vocabulary(parts)
    reading.notes += vocabulary.notes
    for part in parts:
        _check_predicted(part, vocabulary)
    labelled = dict.fromkeys(
        c for part in parts for c in (part.truth, *part.columns(Role.PREDICTED))
    )
    encoded = {column: vocabulary.encode(column) for column in labelled}
    if len(parts) > 1:
        line_up(reading, parts, [part.of(encoded[part.truth]) for part in parts])
    _drop_incomplete(reading, parts, encoded, progress)
    progress(_STAGE, None)

    truth = parts[0].of(encoded[parts[0].truth])
    models = tuple(
        _model(reading, part, name, vocabulary, encoded) for part in parts for name in part.models
    )
    predictions = Predictions(vocabulary.classes, truth, models, parts[0].truth.name)
    if any(part.rows is not None for part in parts):
        predictions = _without_unused_classes(predictions)
    if (predictions.class_counts > 0).sum() < 2:
        only = quoted(predictions.classes[predictions.truth[0]])
        problem = f"Every row is of one class, {only}. Judging a classifier takes at least two."
        raise parts[0].plan.error(problem, column=parts[0].truth.name)
    predictions = _oriented(reading, parts, _with_folds(reading, parts, predictions))
    renamed = reading.choices.renamed
    reading.predictions = predictions.with_models(
        replace(model, name=renamed.get(model.name, model.name)) for model in predictions.models
    )
    reading.origins = {name: Origin(part.plan, part.rows) for part in parts for name in part.models}


def _vocabulary(parts: list[Part]) -> Vocabulary:
    labels = {part.plan.use(column).label for part in parts for column in part.columns(Role.SCORE)}
    predicted = [column for part in parts for column in part.columns(Role.PREDICTED)]
    return Vocabulary(
        [part.truth for part in parts],
        predicted,
        {label for label in labels if label is not None},
        two_class_scores=None in labels and not predicted,
    )


def _model(
    reading: Reading, part: Part, name: str, vocabulary: Vocabulary, encoded: _Encoded
) -> Model:
    columns = part.columns(Role.SCORE, name)
    scores = {}
    for column in columns:
        label = part.plan.use(column).label
        values = part.of(column.numbers)
        scores[None if label is None else vocabulary.place(label)] = values
        ask_about_scale(part.plan, column, values)
    predicted = next((part.of(encoded[c]) for c in part.columns(Role.PREDICTED, name)), None)
    names = {name, *(column.name for column in columns)}
    return Model(name, scores, predicted, not names.isdisjoint(reading.choices.lower_is_positive))


def _oriented(reading: Reading, parts: list[Part], predictions: Predictions) -> Predictions:
    """Settles which way each score points, and the positive class."""
    lone: dict[str, tuple[Plan, Column]] = {}
    for part in parts:
        for name in part.models:
            if len(columns := part.columns(Role.SCORE, name)) == 1:
                lone[name] = part.plan, columns[0]
    named = {place for m in predictions.models if m.name in lone for place in m.scores}
    predictions = predictions.with_models(
        oriented(*lone[model.name], model, len(predictions.classes))
        if model.name in lone
        else model
        for model in predictions.models
    )
    for model in predictions.models:
        if model.name in lone:
            ask_about_certainty(*lone[model.name], model, predictions.truth)
    reading.positive = choose_positive(reading, predictions, named - {None})
    ask_about_distances(reading, predictions, {name: own[1] for name, own in lone.items()})
    return predictions


def _check_predicted(part: Part, vocabulary: Vocabulary) -> None:
    actual = {vocabulary.place(key) for key in part.truth.labels} - {-1}
    for column in part.columns(Role.PREDICTED):
        if not actual & {vocabulary.place(key) for key in column.labels}:
            values = listed(map(quoted, list(column.labels) or [column.text(0)]))
            raise part.plan.error(
                f"Its values ({values}) are none of the true classes "
                f"({listed(quoted(vocabulary.classes[place]) for place in sorted(actual))}). "
                "Write both columns with the same labels, or name the column that is meant.",
                "--truth COL, --predicted COL or --score COL",
                column.name,
            )
        if shift := _shift(column, part.truth):
            raise part.plan.error(
                f"Its classes seem to be numbered one {'higher' if shift > 0 else 'lower'} than "
                "the true classes. Write both columns with the same labels.",
                column=column.name,
            )
        if _marks_outliers(column, part.truth):
            raise part.plan.error(
                "Its -1 goes with the true class 1, as an outlier detector's does. "
                "Write both columns with the same labels.",
                column=column.name,
            )


def _shift(predicted: Column, truth: Column) -> int:
    """1 or -1 where it counts the classes from another start, as an argmax does; else 0."""
    keys = {*predicted.labels, *truth.labels}
    if predicted.labels.keys() <= truth.labels.keys() or not all(map(str.isdecimal, keys)):
        return 0
    gaps = predicted.sample.numbers - truth.sample.numbers
    for shift in (1, -1):
        fits = {str(int(key) - shift) for key in predicted.labels} <= truth.labels.keys()
        if fits and (gaps == shift).sum() > (gaps == 0).sum():
            return shift
    return 0


def _marks_outliers(predicted: Column, truth: Column) -> bool:
    if predicted.labels.keys() != {"-1", "1"} or truth.labels.keys() != {"0", "1"}:
        return False
    marked, positive = sampled_keys(predicted) == "-1", sampled_keys(truth) == "1"
    return bool((marked & positive).mean() > marked.mean() * positive.mean())


def _gaps(part: Part, encoded: _Encoded) -> Iterator[tuple[Column, Mask]]:
    """For each column that a row needs, the rows that lack it."""
    for column in (part.truth, *part.columns(Role.PREDICTED)):
        yield column, part.of(encoded[column]) < 0
    for column in part.columns(Role.SCORE):
        scores = part.plan.table.numbers(column)
        yield column, np.zeros(0, bool) if column.all_finite else np.isnan(part.of(scores))
    for column in fold_columns(part.plan):
        yield column, column.blank(part.selection)


def _drop_incomplete(
    reading: Reading, parts: list[Part], encoded: _Encoded, progress: Progress
) -> None:
    dropped = np.zeros(parts[0].size, dtype=bool)
    for part in parts:
        for column, gap in _gaps(part, encoded):
            progress(_STAGE, None)
            if not gap.any():
                continue
            if gap.all() or (column in fold_columns(part.plan) and gap.mean() > 0.5):
                problem = f"It is empty in {counted(int(gap.sum()), 'row')} of {len(gap):,}."
                raise part.plan.error(problem, column=column.name)
            lacking = "true class" if column is part.truth else quoted(column.name)
            reading.leave_out(
                part.plan.table, part.table_rows(gap & ~dropped), f"with no {lacking}"
            )
            dropped |= gap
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


def _with_folds(reading: Reading, parts: list[Part], predictions: Predictions) -> Predictions:
    having = [part for part in parts if fold_columns(part.plan)] or parts[:1]
    if not any(part.plan.first(Role.ID) for part in having):
        # With no id, the models of one file were paired by their folds.
        having = list({part.plan: part for part in having}.values())
    (folds, cases), *others = (
        read_folds(part.plan, part.selection, predictions.truth) for part in having
    )
    if folds and not all(other and np.array_equal(other.codes, folds.codes) for other, _ in others):
        reading.notes.append("The models were not tested on the same folds, so folds are not used.")
        folds = None
    return predictions.with_folds(folds, cases)
