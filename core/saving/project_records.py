"""A whole project as plain values. docs/project-format.md describes them.

Every key is spelled out here, so that renaming a field in the program changes no file.
"""

from pathlib import Path

from core.comparison.settings import Settings, Test
from core.curves.rules import Rule, RuleKind
from core.data import Design
from core.project import InputFile, Project
from core.saving import data_records as data
from core.saving.archive import Packer, Unpacker
from core.saving.experiment_records import (
    read_experiment,
    read_setup,
    write_experiment,
    write_setup,
)
from core.saving.reading_records import read_path, read_reading, write_path, write_reading
from core.saving.record import Node, Plain, real, unless_none, word


def write_project(project: Project, file: Packer, folder: Path) -> Plain:
    reading, fpr_range = project.reading, project.fpr_range
    # First, so that scores can be named as rows of its columns.
    inputs = unless_none(write_reading, reading, file, folder)
    return {
        "positives": list(project.positives),
        "hidden": sorted(project.hidden),
        "focus": project.focus,
        "rule": {"kind": word(project.rule.kind), "value": real(project.rule.value)},
        "thresholds": {name: real(value) for name, value in project.thresholds.items()},
        "prevalence": real(project.prevalence),
        "fpr_range": None if fpr_range is None else [real(end) for end in fpr_range],
        "beta": real(project.beta),
        "comparison": _write_settings(project.comparison),
        "costs": data.write_costs(project.costs, file),
        "matrices": data.write_matrices(project.matrices, file),
        "matrix_files": [_write_file(own, folder) for own in project.matrix_files],
        "predictions": unless_none(data.write_predictions, project.predictions, file, reading),
        "results": unless_none(data.write_results, project.results, file),
        "dataset": unless_none(data.write_dataset, project.dataset, file),
        "setup": write_setup(project.setup),
        "experiment": unless_none(write_experiment, project.experiment, file),
        "inputs": inputs,
    }


def read_project(node: Node, file: Unpacker, folder: Path) -> Project:
    predictions = node["predictions"].maybe(data.read_predictions, file)
    dataset = node["dataset"].maybe(data.read_dataset, file)
    project = Project(
        positives=node["positives"].texts(),
        hidden=frozenset(node["hidden"].texts()),
        focus=node["focus"].maybe(Node.text),
        rule=Rule(node["rule"]["kind"].member(RuleKind), node["rule"]["value"].threshold()),
        thresholds={name: value.threshold() for name, value in node["thresholds"].items()},
        prevalence=node["prevalence"].maybe(Node.number),
        fpr_range=node["fpr_range"].maybe(_read_range),
        beta=node["beta"].number(),
        comparison=_read_settings(node["comparison"]),
        costs=data.read_costs(node["costs"], file),
        matrices=data.read_matrices(node["matrices"], file),
        matrix_files=tuple(_read_file(own, folder) for own in node["matrix_files"]),
        predictions=predictions,
        results=node["results"].maybe(data.read_results, file),
        dataset=dataset,
        setup=read_setup(node["setup"]),
        experiment=node["experiment"].maybe(read_experiment, file, dataset, predictions),
        reading=node["inputs"].maybe(read_reading, file, folder),
    )
    node.require(len(set(project.names)) == len(project.names), "has a name twice")
    return project


def _write_file(file: InputFile, folder: Path) -> Plain:
    path = unless_none(write_path, file.path, folder)
    return {"name": file.name, "path": path, "sha256": file.sha256}


def _read_file(node: Node, folder: Path) -> InputFile:
    path = node["path"].maybe(read_path, folder)
    return InputFile(node["name"].text(), path, node["sha256"].text())


def _read_range(node: Node) -> tuple[float, float]:
    ends = [end.number() for end in node]
    node.require(len(ends) == 2, "does not have two ends")
    return ends[0], ends[1]


def _write_settings(settings: Settings) -> Plain:
    return {
        "design": word(settings.design),
        "metric": settings.metric,
        "alpha": real(settings.alpha),
        "test": word(settings.test),
        "control": settings.control,
        "test_over_train": real(settings.test_over_train),
        "negligible": real(settings.negligible),
        "from_predictions": settings.from_predictions,
    }


def _read_settings(node: Node) -> Settings:
    return Settings(
        design=node["design"].maybe(Node.member, Design),
        metric=node["metric"].maybe(Node.text),
        alpha=node["alpha"].number(),
        test=node["test"].maybe(Node.member, Test),
        control=node["control"].maybe(Node.text),
        test_over_train=node["test_over_train"].maybe(Node.number),
        negligible=node["negligible"].maybe(Node.number),
        from_predictions=node["from_predictions"].flag(),
    )
