"""From a command's options to a Project: that of its data files, or one that was saved."""

from argparse import Namespace
from dataclasses import replace

from core.cli.console import show_progress
from core.cli.given_files import READING_FLAGS, read_files, require
from core.cli.given_settings import with_comparison, with_stakes
from core.edits.data import opened, with_positive, with_reversed
from core.errors import InputError
from core.labels import find_label
from core.project import Project
from core.reading.choices import Kind, Reading
from core.saving import is_project
from core.text import listed, quoted


def given_project(
    options: Namespace,
    command: str,
    *kinds: Kind,
    read_as: Kind | None = None,
    hashed: bool = False,
) -> tuple[Project, list[str]]:
    """The data files or the project, with every flag that is given applied; and the notes.

    `kinds` are the kinds of file that the command takes besides predictions. The files are
    `hashed` only for a command that prints their SHA-256.
    """
    if any(map(is_project, options.files)):
        saved = _saved_project(options, command, kinds, read_as)
        project, notes = with_stakes(saved, options, hashed)
        if hidden := [name for name in project.names if name in project.hidden]:
            notes.append(f"Hidden in the project, and so left out: {listed(hidden, 10)}.")
    else:
        reading = require(read_files(options, read_as, hashed), command, *kinds)
        if reading.results and reading.predictions:
            raise InputError("Give either predictions or tables of results, not both at once.")
        project, notes = project_of(reading, options, hashed)
    if hasattr(options, "alpha"):
        project = with_comparison(project, options)
    return project, notes


def project_of(
    reading: Reading, options: Namespace, hashed: bool = False
) -> tuple[Project, list[str]]:
    """The project, and the notes of reading its files."""
    return with_stakes(replace(opened(Project(), reading), focus=None), options, hashed)


def _saved_project(
    options: Namespace, command: str, kinds: tuple[Kind, ...], read_as: Kind | None
) -> Project:
    from core.saving.project_file import open_project

    path = options.files[0]
    if len(options.files) > 1:
        raise InputError("A project holds its own data. Give it alone, with no other file.")
    for option in READING_FLAGS:
        # A header row of 0 is given too.
        if getattr(options, option, None) not in (None, []):
            raise InputError(
                f"--{option.replace('_', '-')} says how to read a data file, and a project's are "
                "already read. Change it on the Data tab, or give the data files.",
                file=path.name,
            )
    project = open_project(path, show_progress)
    if read_as is Kind.MATRIX:
        project = replace(project, predictions=None, experiment=None)
    usable = [
        project.shown_models,
        Kind.RESULTS in kinds and project.results,
        Kind.MATRIX in kinds and project.shown_names,
    ]
    if not any(usable):
        raise InputError(f"This project shows nothing that {command} takes.", file=path.name)
    if Kind.MATRIX not in kinds:
        project = replace(project, matrices={})
    if options.positive is not None:
        label = find_label(options.positive, project.classes)
        if label != project.chosen_positive(project.classes):
            project = with_positive(project, label)
    return _with_directions(project, options)


def _with_directions(project: Project, options: Namespace) -> Project:
    for name in getattr(options, "lower_is_positive", ()):
        if project.predictions is None or name not in project.model_names:
            models = listed(map(quoted, project.model_names), 20) or "none"
            problem = f"There is no model {quoted(name)}. There is {models}."
            raise InputError(problem, flag="--lower-is-positive MODEL")
        if not project.predictions.model(name).reversed:
            project = with_reversed(project, name)
    higher = getattr(options, "higher", None)
    if project.results and higher is not None:
        project = replace(project, results=replace(project.results, higher_is_better=higher))
    return project
