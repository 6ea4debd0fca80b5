"""An experiment's predictions as a CSV file that opens to the same results and verdict."""

import codecs
import csv
from typing import BinaryIO

import numpy as np

from core.data import Integers, Predictions
from core.errors import Progress, no_progress
from core.experiment.results import Experiment
from core.report.forms import inert

# Small enough that writing a block never holds up the window's thread.
_BLOCK_ROWS = 2000


def write_predictions(
    stream: BinaryIO,
    experiment: Experiment,
    predictions: Predictions,
    progress: Progress = no_progress,
) -> None:
    """One line for each model and test row. `id` counts the data set's rows from 1."""
    labels = np.array([inert(label) for label in predictions.classes], dtype=object)
    shared = {"id": experiment.rows + 1, **_split_columns(experiment, predictions)}
    if predictions.cases is not None and predictions.rows_per_test > 1:
        shared["person"] = predictions.cases + 1
    scored = sorted(label for label in predictions.models[0].scores if label is not None)
    headers = ["model", *shared, "truth", "predicted"]
    # The byte-order mark tells a spreadsheet that the labels are UTF-8.
    writer = csv.writer(codecs.getwriter("utf-8-sig")(stream), lineterminator="\n")
    writer.writerow([*headers, *(f"prob({predictions.classes[label]})" for label in scored)])
    for done, model in enumerate(predictions.models):
        columns = [
            np.full(predictions.rows, inert(model.name), dtype=object),
            *shared.values(),
            labels[predictions.truth],
            labels[model.predicted],
            *(model.scores[label] for label in scored),
        ]
        for start in range(0, predictions.rows, _BLOCK_ROWS):
            progress("Writing the predictions", done / len(predictions.models))
            block = (column[start : start + _BLOCK_ROWS].tolist() for column in columns)
            writer.writerows(zip(*block, strict=True))


def _split_columns(experiment: Experiment, predictions: Predictions) -> dict[str, Integers]:
    """`n_train` lets the corrected test allow for the overlap of the training sets."""
    folds = predictions.folds
    if folds is None:
        return {}
    columns = {}
    if folds.repeat_count > 1:
        columns["repeat"] = folds.repeats + 1
    if (per_repeat := len(folds.names) // folds.repeat_count) > 1:
        columns["fold"] = np.arange(len(folds.names)) % per_repeat + 1
    columns["n_train"] = experiment.train_sizes
    return {name: values[folds.codes] for name, values in columns.items()}
