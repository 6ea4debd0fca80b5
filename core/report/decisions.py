"""Every row with each model's decision, as a CSV file that Foldwise reads back."""

import re
from typing import IO

import numpy as np

from core.analysis.points import Assessment, assessments
from core.data import Folds
from core.errors import InputError, Progress, no_progress
from core.project import Project
from core.reading.choices import Role
from core.reading.habits import HABITS
from core.report.long_csv import Cells, blocks, header_line, labels, numbers
from core.text import unused_name

_END = "\r\n"

# A header, and the cells under it.
Column = tuple[str, Cells]


def write_decisions(project: Project, stream: IO[bytes], progress: Progress = no_progress) -> None:
    predictions, models = project.predictions, assessments(project)
    if predictions is None or not models:
        raise InputError("There are no rows to decide on: that takes a model's predictions.")
    columns = [*_names_of_rows(project, models[0]), *_fold_columns(predictions.folds)]
    if predictions.cases is not None and predictions.rows_per_test > 1:
        columns.append(("person", numbers(predictions.cases + 1)))
    columns.append(("actual", labels(predictions.truth, predictions.classes)))
    stems = [_stem(one.name) for one in models]
    for one, stem in zip(models, stems, strict=True):
        columns += _model_columns(one, stem if stems.count(stem) == 1 else one.name)
    headers: list[str] = []
    for header, _ in columns:
        headers.append(unused_name(header, headers))
    # The mark makes a spreadsheet read the file as UTF-8.
    stream.write(header_line(headers, _END).encode("utf-8-sig", "replace"))
    for share, lines in blocks([cells for _, cells in columns], predictions.rows, _END):
        progress("Writing the decisions", share)
        stream.write(lines.encode("utf-8", "replace"))


def _names_of_rows(project: Project, one: Assessment) -> list[Column]:
    """The file's own id; else the line, by which a row can be found in the file again."""
    if project.experiment:
        return [("row", numbers(project.experiment.rows + 1))]
    reading = project.reading
    origin = reading.origins.get(reading.choices.name_as_read(one.name)) if reading else None
    if origin is None:
        return []
    rows = np.arange(one.predictions.rows) if origin.rows is None else origin.rows
    column = origin.plan.first(Role.ID)
    if column is None:
        return [("line", numbers(origin.plan.table.lines_of(rows)))]
    if column.texts is None and column.values.dtype.kind != "f":
        return [("id", numbers(column.values[rows]))]
    codes, texts = column.coded
    return [("id", labels(codes[rows], texts))]


def _fold_columns(folds: Folds | None) -> list[Column]:
    if folds is None:
        return []
    columns = [("dataset", labels(folds.codes, folds.datasets))] if folds.datasets else []
    if folds.repeat_count > 1:
        columns.append(("repeat", numbers(folds.repeats[folds.codes] + 1)))
    return [*columns, ("fold", labels(folds.codes, folds.names))]


def _stem(name: str) -> str:
    """A model named "svm_score" decides under "svm predicted", which is not taken for a score."""
    parts = re.split(r"([\s_.]+)", name)
    of_scores = HABITS["score"] - HABITS["score or learner"]
    return "".join(part for part in parts if part.casefold() not in of_scores).strip(" _.")


def _model_columns(one: Assessment, name: str) -> list[Column]:
    columns: list[Column] = []
    for label, values in one.model.scores.items():
        of_class = "" if label is None else f" {one.predictions.classes[label]}"
        columns.append((f"{name} score{of_class}".strip(), numbers(values)))
    return [*columns, (f"{name} predicted".strip(), labels(one.decisions, one.labels))]
