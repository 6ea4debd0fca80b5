"""Predictions, results, data sets and matrices as a project file holds them."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from core import limits
from core.data import DataSet, Design, Feature, Floats, Folds, Integers, Model, Predictions, Results
from core.metrics.confusion import Confusion, Costs
from core.reading.choices import Reading
from core.saving.archive import Packer, Unpacker
from core.saving.record import Node, Plain, real, unless_none, word


def _distinct(node: Node, names: tuple[str, ...]) -> tuple[str, ...]:
    node.require(len(set(names)) == len(names), "has a name twice")
    return names


def _classes(node: Node) -> tuple[str, ...]:
    classes = _distinct(node, node.texts())
    node.require(2 <= len(classes) <= limits.CLASSES, "has too few or too many classes")
    return classes


def _truth(node: Node, classes: tuple[str, ...], file: Unpacker) -> Integers:
    truth = file.codes(node, len(classes))
    node.require(len(truth), "has no rows")
    return truth


def write_predictions(predictions: Predictions, file: Packer, reading: Reading | None) -> Plain:
    return {
        "classes": list(predictions.classes),
        "truth": file.array(predictions.truth),
        "truth_name": predictions.truth_name,
        "models": [_write_model(model, file, reading) for model in predictions.models],
        "folds": unless_none(_write_folds, predictions.folds, file),
        "cases": unless_none(file.array, predictions.cases),
    }


def read_predictions(node: Node, file: Unpacker) -> Predictions:
    classes = _classes(node["classes"])
    truth = _truth(node["truth"], classes, file)
    rows = len(truth)
    listed = list(node["models"])
    node.require(1 <= len(listed) <= limits.MODELS, "has too few or too many models")
    models = tuple(_read_model(model, file, len(classes), rows) for model in listed)
    _distinct(node["models"], tuple(model.name for model in models))
    return Predictions(
        classes=classes,
        truth=truth,
        models=models,
        truth_name=node["truth_name"].text(),
        folds=node["folds"].maybe(_read_folds, file, rows),
        cases=node["cases"].maybe(file.codes, rows, rows),
    )


def _write_model(model: Model, file: Packer, reading: Reading | None) -> Plain:
    origin = reading.origins.get(reading.choices.name_as_read(model.name)) if reading else None

    def scores(values: Floats) -> str | Plain:
        if origin is None:
            return file.array(values)
        return file.picked(values, (c.values for c in origin.plan.table.columns), origin.rows)

    return {
        "name": model.name,
        "scores": [
            {"class": unless_none(int, label), "values": scores(values)}
            for label, values in model.scores.items()
        ],
        "predicted": unless_none(file.array, model.predicted),
        "lower_is_positive": bool(model.reversed),
    }


def _read_model(node: Node, file: Unpacker, classes: int, rows: int) -> Model:
    scores: dict[int | None, Floats] = {}
    for score in node["scores"]:
        label = score["class"].maybe(Node.whole)
        score.require(label is None or label < classes, "is for a class that is not there")
        scores[label] = file.floats(score["values"], rows)
        score.require(np.isfinite(scores[label]).all(), "holds something that is not a number")
    predicted = node["predicted"].maybe(file.codes, classes, rows)
    node.require(scores or predicted is not None, "has neither scores nor predicted classes")
    return Model(
        name=node["name"].text(),
        scores=scores,
        predicted=predicted,
        reversed=node["lower_is_positive"].flag(),
    )


def _write_folds(folds: Folds, file: Packer) -> Plain:
    return {
        "names": file.texts(folds.names),
        "of_rows": file.array(folds.codes),
        "repeats": file.array(folds.repeats),
        "datasets": unless_none(file.texts, folds.datasets),
        "test_over_train": real(folds.test_over_train),
    }


def _read_folds(node: Node, file: Unpacker, rows: int) -> Folds:
    names = tuple(file.texts(node["names"]))
    datasets = node["datasets"].maybe(file.texts)
    node.require(datasets is None or len(datasets) == len(names), "lacks a fold's data set")
    return Folds(
        codes=file.codes(node["of_rows"], len(names), rows),
        names=names,
        repeats=file.codes(node["repeats"], len(names), len(names)),
        datasets=unless_none(tuple, datasets),
        test_over_train=node["test_over_train"].maybe(Node.number),
    )


def write_results(results: Results, file: Packer) -> Plain:
    return {
        "blocks": file.texts(results.blocks),
        "models": list(results.models),
        "values": file.array(results.values),
        "design": word(results.design),
        "metric": results.metric,
        "higher_is_better": unless_none(bool, results.higher_is_better),
        "test_over_train": real(results.test_over_train),
    }


def read_results(node: Node, file: Unpacker) -> Results:
    blocks, models = tuple(file.texts(node["blocks"])), node["models"].texts()
    node.require(len(models) <= limits.MODELS, "has too many models")
    return Results(
        blocks=blocks,
        models=models,
        values=file.floats(node["values"], len(blocks), len(models)),
        design=node["design"].member(Design),
        metric=node["metric"].text(),
        higher_is_better=node["higher_is_better"].maybe(Node.flag),
        test_over_train=node["test_over_train"].maybe(Node.number),
    )


def write_dataset(dataset: DataSet, file: Packer) -> Plain:
    return {
        "classes": list(dataset.classes),
        "truth": file.array(dataset.truth),
        "truth_name": dataset.truth_name,
        "features": [_write_feature(feature, file) for feature in dataset.features],
        "ids": [_write_feature(feature, file) for feature in dataset.ids],
    }


def read_dataset(node: Node, file: Unpacker) -> DataSet:
    classes = _classes(node["classes"])
    truth = _truth(node["truth"], classes, file)
    return DataSet(
        classes=classes,
        truth=truth,
        features=tuple(_read_feature(feature, file, len(truth)) for feature in node["features"]),
        ids=tuple(_read_feature(feature, file, len(truth)) for feature in node["ids"]),
        truth_name=node["truth_name"].text(),
    )


def _write_feature(feature: Feature, file: Packer) -> Plain:
    return {
        "name": feature.name,
        "values": file.array(feature.values),
        "levels": unless_none(file.texts, feature.levels),
    }


def _read_feature(node: Node, file: Unpacker, rows: int) -> Feature:
    values, levels = file.floats(node["values"], rows), node["levels"].maybe(file.texts)
    if levels is not None:
        outside = (values < 0) | (values >= len(levels))
        node.require(not outside.any(), "points at a level that is not there")
    return Feature(name=node["name"].text(), values=values, levels=unless_none(tuple, levels))


def write_matrices(matrices: Mapping[str, Confusion], file: Packer) -> list[Any]:
    return [
        {"name": name, "classes": list(matrix.labels), "counts": file.array(matrix.counts)}
        for name, matrix in matrices.items()
    ]


def read_matrices(node: Node, file: Unpacker) -> dict[str, Confusion]:
    matrices = {}
    for matrix in node:
        classes = _classes(matrix["classes"])
        counts = file.array(matrix["counts"], "if", (len(classes), len(classes)))
        matrix.require(((counts >= 0) & (counts <= limits.COUNT)).all(), "has a bad count")
        matrices[matrix["name"].text()] = Confusion(labels=classes, counts=counts)
    return matrices


def write_costs(costs: Costs, file: Packer) -> Plain:
    return {"classes": list(costs.labels), "values": file.array(costs.values.astype(float))}


def read_costs(node: Node, file: Unpacker) -> Costs:
    classes = _distinct(node, node["classes"].texts())
    values = file.floats(node["values"], len(classes), len(classes))
    node.require(np.isfinite(values).all(), "holds something that is not a number")
    return Costs(labels=classes, values=values)
