"""Applies to a Project the flags that say what is at stake, and how models are compared."""

from argparse import Namespace
from dataclasses import replace
from typing import Any

from core.comparison.settings import Test
from core.curves.rules import parse_rule
from core.data import Design, Results
from core.edits.data import with_matrices
from core.edits.matrices import with_cost_ratio
from core.edits.point import with_rule
from core.edits.results import with_settings
from core.errors import InputError
from core.project import Project
from core.reading.choices import Kind
from core.reading.importer import file_source, interpret
from core.saving import is_project
from core.text import listed, quoted


def _given(options: Namespace, **fields: str) -> dict[str, Any]:
    """The value of each field whose flag is given."""
    values = {field: getattr(options, option, None) for field, option in fields.items()}
    return {field: value for field, value in values.items() if value is not None}


def with_stakes(project: Project, options: Namespace, hashed: bool) -> tuple[Project, list[str]]:
    given = _given(options, beta="beta", prevalence="prevalence", fpr_range="partial_auc")
    project = replace(project, **given)
    notes = project.notes
    if options.costs:
        source = file_source(options.costs, hashed=hashed)
        costs = interpret([replace(source, kind=Kind.COSTS)]).settled()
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


def with_comparison(project: Project, options: Namespace) -> Project:
    from core.analysis.comparison import uses_table
    from core.comparison.verdict import pair_places

    names = ("design", "metric", "alpha", "test", "control", "test_over_train", "negligible")
    given = _given(options, **{name: name for name in names})
    if options.partial_auc and project.comparison.metric is None and not uses_table(project):
        given.setdefault("metric", "partial_auc")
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
