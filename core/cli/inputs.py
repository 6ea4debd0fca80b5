"""From a command's options to a Project."""

from argparse import Namespace
from dataclasses import replace
from pathlib import Path
from typing import Any

from core.cli.console import show_progress
from core.comparison.settings import Test
from core.curves.rules import parse_rule
from core.data import Design, Results
from core.edits.data import opened, with_matrices, with_positive, with_reversed, with_rule
from core.edits.matrices import with_cost_ratio
from core.edits.results import with_settings
from core.errors import InputError
from core.labels import find_label
from core.project import Project
from core.reading.choices import Choices, Kind, Reading, Role, Source
from core.reading.importer import file_source, interpret
from core.reading.table import Format
from core.saving import is_project
from core.text import listed, quoted

_ROLE_FLAGS = {
    "ignore": Role.UNUSED,
    "truth": Role.TRUTH,
    "score": Role.SCORE,
    "predicted": Role.PREDICTED,
    "fold": Role.FOLD,
    "id": Role.ID,
    "model_column": Role.MODEL,
    "dataset_column": Role.DATASET,
}
_READING_FLAGS = (
    *("separator", "decimal", "encoding", "sheet", "header_row", "range"),
    *("truth_file", "group", "transpose", *_ROLE_FLAGS),
)
_SEPARATOR_NAMES = {"tab": "\t", "\\t": "\t", "space": " ", "comma": ",", "semicolon": ";"}


def _format(options: Namespace) -> Format:
    separator = _SEPARATOR_NAMES.get(options.separator, options.separator)
    if separator is not None and (
        len(separator) != 1 or not separator.isascii() or separator in '"\r\n'
    ):
        raise InputError(f"{quoted(separator)} cannot be a separator.", flag="--separator MARK")
    return Format(
        separator,
        options.decimal,
        options.encoding,
        options.sheet,
        options.header_row,
        options.range,
    )


def _roles(options: Namespace, sources: list[Source]) -> dict[str, Role]:
    roles: dict[str, Role] = {}
    for option, role in _ROLE_FLAGS.items():
        given = getattr(options, option, None) or []
        flag = f"--{option.replace('_', '-')} COL"
        for name in [given] if isinstance(given, str) else given:
            if not any(source.table.find(name) for source in sources):
                names = dict.fromkeys(
                    quoted(c.name) for source in sources for c in source.table.columns
                )
                raise InputError(
                    f"There is no column {quoted(name)}. There is {listed(names, 20)}.", flag=flag
                )
            if roles.setdefault(name, role) is not role:
                raise InputError(f"The column {quoted(name)} is given two roles.")
    return roles


def read_files(options: Namespace, kind: Kind | None = None, hashed: bool = False) -> Reading:
    def source(path: Path, kind: Kind | None) -> Source:
        return replace(file_source(path, _format(options), show_progress, hashed), kind=kind)

    truth_file = getattr(options, "truth_file", None)
    paths = [
        path for path in options.files if not truth_file or path.resolve() != truth_file.resolve()
    ]
    sources = [source(path, kind) for path in paths]
    if truth_file:
        sources.append(source(truth_file, Kind.TRUTH))
    roles = _roles(options, sources)
    transposed = getattr(options, "transpose", None)
    across_datasets = getattr(options, "design", None) == "datasets"
    choices = Choices(
        positive=options.positive,
        lower_is_positive=frozenset(getattr(options, "lower_is_positive", ())),
        named_models_only=True,
        metric=getattr(options, "metric", None),
        higher_is_better=getattr(options, "higher", None),
        group=getattr(options, "group", None),
        across_datasets=across_datasets,
    )
    sources = [replace(source, roles=roles, transposed=transposed) for source in sources]
    return interpret(sources, choices, show_progress)


def require(reading: Reading, command: str, *kinds: Kind) -> Reading:
    """Says what a file is, where the command takes another kind."""
    advice = {
        Kind.RESULTS: "foldwise compare, or --truth COL if it holds predictions",
        Kind.MATRIX: "foldwise matrix",
        Kind.COSTS: "--costs FILE",
        Kind.DATASET: "--score COL if a column is a score",
    }
    for plan in reading.plans:
        if plan.kind in advice and plan.kind not in kinds:
            raise plan.error(
                f"This looks like a {plan.kind.lower()}, which {command} does not take.",
                advice[plan.kind],
            )
    return reading.settled()


def given_project(
    options: Namespace,
    command: str,
    *kinds: Kind,
    read_as: Kind | None = None,
    hashed: bool = False,
) -> tuple[Project, list[str]]:
    """The data files or the project, with every flag that is given applied; and the notes.

    `kinds` are the kinds of file that the command takes besides predictions.
    """
    if any(map(is_project, options.files)):
        project, notes = _with_stakes(_saved_project(options, command, kinds, read_as), options)
        if hidden := [name for name in project.names if name in project.hidden]:
            notes.append(f"Hidden in the project, and so left out: {listed(hidden, 10)}.")
    else:
        reading = require(read_files(options, read_as, hashed), command, *kinds)
        if reading.results and reading.predictions:
            raise InputError("Give either predictions or tables of results, not both at once.")
        project, notes = project_of(reading, options)
    if hasattr(options, "alpha"):
        project = _with_comparison(project, options)
    return project, notes


def project_of(reading: Reading, options: Namespace) -> tuple[Project, list[str]]:
    """The project, and the notes of reading its files."""
    return _with_stakes(replace(opened(Project(), reading), focus=None), options)


def _saved_project(
    options: Namespace, command: str, kinds: tuple[Kind, ...], read_as: Kind | None
) -> Project:
    from core.saving.project_file import open_project

    path = options.files[0]
    if len(options.files) > 1:
        raise InputError("A project holds its own data. Give it alone, with no other file.")
    for option in _READING_FLAGS:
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


def _given(options: Namespace, **fields: str) -> dict[str, Any]:
    """The value of each field whose flag is given."""
    values = {field: getattr(options, option, None) for field, option in fields.items()}
    return {field: value for field, value in values.items() if value is not None}


def _with_stakes(project: Project, options: Namespace) -> tuple[Project, list[str]]:
    given = _given(options, beta="beta", prevalence="prevalence", fpr_range="partial_auc")
    project = replace(project, **given)
    notes = project.notes
    if options.costs:
        costs = interpret([replace(file_source(options.costs), kind=Kind.COSTS)]).settled()
        focus = project.focus
        # A cost matrix is fitted to the classes of whatever is in focus.
        for name in [*project.model_names[:1], *project.matrices] or [""]:
            project = replace(with_matrices(replace(project, focus=name), costs), focus=focus)
        notes += costs.all_notes
    two_classes = len(project.classes) == 2
    if options.cost_ratio is not None:
        if not two_classes or options.costs:
            raise InputError(
                "A cost ratio is for two classes, in place of a cost matrix.", flag="--costs FILE"
            )
        project = with_cost_ratio(project, project.classes, options.cost_ratio)
    if options.prevalence is not None and not two_classes:
        raise InputError("A prevalence can be set for two classes only.")
    if getattr(options, "at", None) is not None:
        project = with_rule(project, parse_rule(options.at))
        has_positive = project.chosen_positive(project.classes) is not None
        if len(project.classes) > 2 and not has_positive and str(project.rule) != "cost":
            problem = "With more than two classes, a threshold is for one class against the rest."
            raise InputError(problem, flag="--positive LABEL")
    return project, notes


def _test(name: str) -> Test:
    key = name.strip().lower().replace("-", "_")
    if key not in list(Test):
        problem = f"{quoted(name)} is not a test. There is {listed(Test, 10)}."
        raise InputError(problem, flag="--test NAME")
    return Test(key)


def _with_comparison(project: Project, options: Namespace) -> Project:
    from core.analysis.comparison import uses_table
    from core.comparison.verdict import pair_places

    names = ("design", "metric", "alpha", "test", "control", "test_over_train", "negligible")
    given = _given(options, **{name: name for name in names})
    if "design" in given:
        given["design"] = Design(given["design"])
    if "test" in given:
        given["test"] = _test(given["test"])
    table = project.results if uses_table(project) else None
    if "control" in given:
        shown = tuple(model.name for model in project.shown_models)
        pair_places(table.models if table else shown, given["control"])
    if table and is_project(options.files[0]):
        _check_metric(table, given.get("metric"))
    # As in the window, a test that was chosen for one metric or design is not kept for another.
    changed = {key: new for key, new in given.items() if new != getattr(project.comparison, key)}
    settings = with_settings(project, **changed).comparison
    return replace(project, comparison=replace(settings, **given))


def _check_metric(table: Results, metric: str | None) -> None:
    if metric is not None and metric.casefold() != table.metric.casefold():
        raise InputError("The metric of a project's table of results is chosen in the window.")
