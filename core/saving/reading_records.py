"""The input files, their columns' roles and what came of them, as a project file holds them.

Nothing is detected again on opening, so a later version's detection cannot change a result.
"""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import TypeVar

from core.errors import InputError
from core.reading.choices import Choices, Kind, Origin, Plan, Question, Reading, Role, Source, Use
from core.reading.digest import Digest
from core.reading.table import Table
from core.saving import data_records as data
from core.saving import table_records as cells
from core.saving.archive import Packer, Unpacker
from core.saving.record import Node, Plain, unless_none, word

T = TypeVar("T")


def _at(node: Node, things: Sequence[T]) -> T:
    node.require(node.whole() < len(things), "points at something that is not there")
    return things[node.whole()]


def write_reading(reading: Reading, file: Packer, folder: Path) -> Plain:
    """`folder` is the project file's own."""
    plans = list(dict.fromkeys([*reading.plans, *(o.plan for o in reading.origins.values())]))
    tables = list(dict.fromkeys([*(s.table for s in reading.sources), *(p.table for p in plans)]))
    return {
        "tables": [cells.write_table(table, file) for table in tables],
        "files": [_write_source(source, tables, folder) for source in reading.sources],
        "choices": _write_choices(reading.choices),
        "layouts": [_write_plan(plan, tables) for plan in plans],
        "layouts_of_files": [plans.index(plan) for plan in reading.plans],
        "origins": {
            name: {"layout": plans.index(origin.plan), "rows": unless_none(file.array, origin.rows)}
            for name, origin in reading.origins.items()
        },
        "predictions": unless_none(data.write_predictions, reading.predictions, file, reading),
        "results": unless_none(data.write_results, reading.results, file),
        "dataset": unless_none(data.write_dataset, reading.dataset, file),
        "matrices": data.write_matrices(reading.matrices, file),
        "costs": unless_none(data.write_costs, reading.costs, file),
        "positive": reading.positive,
        "groups": list(reading.groups),
        "group": reading.group,
        "questions": [_write_question(question) for question in reading.questions],
        "notes": list(reading.notes),
        "left_out": [cells.write_left_out(entry, file) for entry in reading.left_out],
        "error": unless_none(_write_error, reading.error),
    }


def read_reading(node: Node, file: Unpacker, folder: Path) -> Reading:
    tables = [cells.read_table(table, file) for table in node["tables"]]
    plans = [_read_plan(plan, tables) for plan in node["layouts"]]
    sources = tuple(_read_source(source, tables, folder) for source in node["files"])
    of_files = [_at(place, plans) for place in node["layouts_of_files"]]
    error = node["error"].maybe(_read_error)
    node.require(error or len(of_files) == len(sources), "lacks a file's layout")
    return Reading(
        sources=sources,
        choices=_read_choices(node["choices"]),
        plans=of_files,
        origins={name: _read_origin(own, file, plans) for name, own in node["origins"].items()},
        predictions=node["predictions"].maybe(data.read_predictions, file),
        results=node["results"].maybe(data.read_results, file),
        dataset=node["dataset"].maybe(data.read_dataset, file),
        matrices=data.read_matrices(node["matrices"], file),
        costs=node["costs"].maybe(data.read_costs, file),
        positive=node["positive"].maybe(Node.text),
        groups=node["groups"].texts(),
        group=node["group"].maybe(Node.text),
        questions=[_read_question(question) for question in node["questions"]],
        notes=list(node["notes"].texts()),
        left_out=[cells.read_left_out(entry, file) for entry in node["left_out"]],
        error=error,
    )


def _read_origin(node: Node, file: Unpacker, plans: list[Plan]) -> Origin:
    plan = _at(node["layout"], plans)
    return Origin(plan=plan, rows=node["rows"].maybe(file.codes, plan.table.rows))


def write_path(path: Path, folder: Path) -> str:
    """From the project's folder, so that the two can move together."""
    try:
        return Path(os.path.relpath(path, folder)).as_posix()
    except ValueError:
        # On Windows no path leads from one drive to another.
        return path.name


def read_path(node: Node, folder: Path) -> Path:
    # A path with a root could name another computer, which merely looking for it would call.
    own = node.text()
    node.require(own and not Path(own).anchor and "\0" not in own, "is not a relative path")
    return Path(os.path.normpath(folder / own))


def _write_source(source: Source, tables: list[Table], folder: Path) -> Plain:
    return {
        "table": tables.index(source.table),
        "path": unless_none(write_path, source.path, folder),
        "sha256": source.digest.sha256,
        "pasted": source.text,
        "format": cells.write_format(source.format),
        "kind": word(source.kind),
        "roles": {name: word(role) for name, role in source.roles.items()},
        "transposed": source.transposed,
    }


def _read_source(node: Node, tables: list[Table], folder: Path) -> Source:
    return Source(
        table=_at(node["table"], tables),
        path=node["path"].maybe(read_path, folder),
        digest=Digest(node["sha256"].text()),
        text=node["pasted"].maybe(Node.text),
        format=cells.read_format(node["format"]),
        kind=node["kind"].maybe(Node.member, Kind),
        roles={name: role.member(Role) for name, role in node["roles"].items()},
        transposed=node["transposed"].maybe(Node.flag),
    )


def _write_choices(choices: Choices) -> Plain:
    return {
        "positive": choices.positive,
        "lower_is_positive": sorted(choices.lower_is_positive),
        "named_models_only": choices.named_models_only,
        "metric": choices.metric,
        "higher_is_better": choices.higher_is_better,
        "group": choices.group,
        "across_datasets": choices.across_datasets,
        "renamed": dict(choices.renamed),
        "removed": sorted(choices.removed),
    }


def _read_choices(node: Node) -> Choices:
    return Choices(
        positive=node["positive"].maybe(Node.text),
        lower_is_positive=frozenset(node["lower_is_positive"].texts()),
        named_models_only=node["named_models_only"].flag(),
        metric=node["metric"].maybe(Node.text),
        higher_is_better=node["higher_is_better"].maybe(Node.flag),
        group=node["group"].maybe(Node.text),
        across_datasets=node["across_datasets"].flag(),
        renamed={old: new.text() for old, new in node["renamed"].items()},
        removed=frozenset(node["removed"].texts()),
    )


def _write_plan(plan: Plan, tables: list[Table]) -> Plain:
    return {
        "table": tables.index(plan.table),
        "kind": word(plan.kind),
        "columns": {name: _write_use(use) for name, use in plan.uses.items()},
        "questions": [_write_question(question) for question in plan.questions],
        "notes": list(plan.notes),
        "transposed": bool(plan.transposed),
    }


def _read_plan(node: Node, tables: list[Table]) -> Plan:
    return Plan(
        table=_at(node["table"], tables),
        kind=node["kind"].member(Kind),
        uses={name: _read_use(use) for name, use in node["columns"].items()},
        questions=[_read_question(question) for question in node["questions"]],
        notes=list(node["notes"].texts()),
        transposed=node["transposed"].flag(),
    )


def _write_use(use: Use) -> Plain:
    return {"role": word(use.role), "reason": use.reason, "model": use.model, "class": use.label}


def _read_use(node: Node) -> Use:
    return Use(
        role=node["role"].member(Role),
        reason=node["reason"].text(),
        model=node["model"].text(),
        label=node["class"].maybe(Node.text),
    )


def _write_question(question: Question) -> Plain:
    return {"text": question.text, "flag": question.flag}


def _read_question(node: Node) -> Question:
    return Question(text=node["text"].text(), flag=node["flag"].text())


def _write_error(error: InputError) -> Plain:
    return {"text": str(error), "flag": error.flag}


def _read_error(node: Node) -> InputError:
    return InputError(node["text"].text(), flag=node["flag"].text())
