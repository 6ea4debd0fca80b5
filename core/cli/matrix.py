"""foldwise matrix"""

import math
from argparse import ArgumentParser, Namespace
from typing import Any

from core.analysis import cost_ranking, sentences
from core.analysis.contenders import Contender, Field
from core.cli import flags
from core.cli.console import as_json, paragraphs
from core.cli.inputs import given_project
from core.curves.hull import Reign
from core.labels import conventional_positive
from core.metrics.per_class import ReportRow, class_report
from core.metrics.table import Tally
from core.reading.choices import Kind
from core.report.forms import as_text
from core.report.matrix_sheets import grid_sheet, metrics_sheet, per_class_sheet, side_by_side_sheet
from core.text import quoted

# A larger matrix is unreadable as text; JSON has it whole.
_MOST_PRINTED_CLASSES = 30


def tally_json(tally: Tally) -> dict[str, Any]:
    def rates(row: ReportRow) -> dict[str, float | None]:
        return {key: value.number for key, value in row.rates.items()}

    report, confusion = class_report(tally), tally.confusion
    return {
        "confusion": {"labels": confusion.labels, "counts": confusion.counts.tolist()},
        "metrics": {key: value.number for key, value in tally.items()},
        "intervals": {key: value.interval for key, value in tally.items() if value.interval},
        "undefined": {key: value.note for key, value in tally.items() if value.number is None},
        "per_class": {row.name: rates(row) | {"cases": row.cases} for row in report.classes},
        "averages": {row.name: rates(row) for row in report.averages},
    }


def tally_text(name: str, tally: Tally) -> list[str]:
    labels, counts = tally.confusion.labels, tally.confusion.counts
    grid = f"The confusion matrix of {name} is too large to print; --json has it."
    if len(labels) <= _MOST_PRINTED_CLASSES:
        grid = as_text(grid_sheet(f"Confusion matrix of {name}", labels, counts))
    return [grid, as_text(metrics_sheet(tally)), as_text(per_class_sheet(tally))]


def tally_notes(name: str, tally: Tally) -> list[str]:
    return [f"{name}: {note}" for note in class_report(tally).notes]


def reigns_json(reigns: list[Reign]) -> list[dict[str, Any]]:
    return [
        {
            "cheapest": reign.names,
            "from": reign.low,
            "to": reign.high if math.isfinite(reign.high) else None,
        }
        for reign in reigns
    ]


def add_flags(parser: ArgumentParser) -> None:
    flags.add_files(parser)
    flags.add_json(parser)
    flags.add_stakes(parser, thresholds=False)
    parser.add_argument(
        "--transpose", action="store_const", const=True, help="the rows are the predicted classes"
    )


def run(options: Namespace) -> str:
    project, notes = given_project(options, "matrix", Kind.MATRIX, read_as=Kind.MATRIX)
    field = Field(project)
    notes += _notes(field, options.positive is not None)
    reigns = cost_ranking.cost_reigns(field) if len(field.peers) > 1 else []
    if not options.json:
        return paragraphs(_text(field, reigns), notes)
    document = {
        "notes": notes,
        "matrices": [_matrix_json(one) for one in field.contenders],
        "cheapest": [one.name for one in cost_ranking.cheapest(field.peers)],
        "cost_ratios": reigns_json(reigns),
    }
    return as_json(document)


def _notes(field: Field, positive_given: bool) -> list[str]:
    notes = []
    for one in field.contenders:
        named = positive_given or conventional_positive(one.labels)
        if len(one.labels) == 2 and not named:
            label = quoted(one.positive_label)
            notes.append(f"{one.name}: neither class is named as positive, so {label} is taken.")
        notes += tally_notes(one.name, one.tally)
    if len(field.peers) < len(field.contenders):
        notes.append("The matrices differ in their classes; only those like the first compete.")
    return notes


def _matrix_json(one: Contender) -> dict[str, Any]:
    return {
        "name": one.name,
        "positive": one.positive_label if len(one.labels) == 2 else None,
        **tally_json(one.tally),
        "chance": one.tally.confusion.chance().tolist(),
    }


def _text(field: Field, reigns: list[Reign]) -> list[str]:
    parts = [
        sentences.cost_sentence(field.peers),
        sentences.reigns_sentence(field) if reigns else "",
    ]
    if len(field.peers) > 1:
        parts.append(as_text(side_by_side_sheet(field.peers)))
    for one in field.contenders:
        sentence = sentences.accuracy_sentence(one)
        if len(one.labels) == 2:
            sentence += f" The positive class is {quoted(one.positive_label)}."
        parts += [sentence, *tally_text(one.name, one.tally)]
    return parts
