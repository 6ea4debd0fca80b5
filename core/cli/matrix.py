"""foldwise matrix"""

import math
from argparse import ArgumentParser, Namespace
from typing import Any

from core.analysis import sentences
from core.analysis.contenders import Field
from core.cli import flags
from core.cli.console import as_json, paragraphs
from core.cli.inputs import project_of, read_files
from core.curves.hull import Reign
from core.labels import conventional_positive
from core.metrics.per_class import ReportRow, class_report
from core.metrics.table import Tally
from core.reading.choices import Kind
from core.report.matrix_sheets import grid_sheet, metrics_sheet, per_class_sheet, side_by_side_sheet
from core.report.sheet import as_text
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
    confusion = tally.confusion
    grid = grid_sheet(f"Confusion matrix of {name}", confusion.labels, confusion.counts)
    sheets = [grid] * (len(confusion.labels) <= _MOST_PRINTED_CLASSES)
    return [as_text(sheet) for sheet in (*sheets, metrics_sheet(tally), per_class_sheet(tally))]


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
    project, notes = project_of(read_files(options, Kind.MATRIX).settled(), options)
    field = Field(project)
    for one in field.contenders:
        if len(one.labels) == 2 and not (
            project.chosen_positive(one.labels) or conventional_positive(one.labels)
        ):
            notes.append(
                f"{one.name}: the first class, {quoted(one.positive_label)}, is taken as positive."
            )
        notes += tally_notes(one.name, one.tally)
    if len(field.peers) < len(field.contenders):
        notes.append(
            "The matrices do not all have the same classes; only those like the first are compared."
        )
    several = len(field.peers) > 1
    reigns = sentences.cost_reigns(field) if several else []
    if options.json:
        matrices = [
            {
                "name": one.name,
                "positive": one.positive_label if len(one.labels) == 2 else None,
                **tally_json(one.tally),
                "chance": one.tally.confusion.chance().tolist(),
            }
            for one in field.contenders
        ]
        cheapest = [one.name for one in sentences.cheapest(field.peers)]
        return as_json(
            {
                "notes": notes,
                "matrices": matrices,
                "cheapest": cheapest,
                "cost_ratios": reigns_json(reigns),
            }
        )
    parts = [sentences.cost_sentence(field.peers), sentences.reigns_sentence(reigns)]
    parts += [as_text(side_by_side_sheet(field.peers))] * several
    for one in field.contenders:
        positive = f" The positive class is {quoted(one.positive_label)}." * (len(one.labels) == 2)
        parts += [sentences.accuracy_sentence(one) + positive, *tally_text(one.name, one.tally)]
    return paragraphs(parts, notes)
