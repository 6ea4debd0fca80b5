"""What a lesson can say about the window. A step sets a fact up, or waits until it holds."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from core.analysis.areas import SCORE_METRICS, of_positive
from core.analysis.comparison import COMPARABLE
from core.analysis.contenders import Contender, Field
from core.analysis.points import stakes_of
from core.charts.views import VIEWS as ROC_VIEWS
from core.comparison.settings import Test
from core.curves.rules import parse_rule
from core.data import Design
from core.edits import data, experiment, matrices, point, results
from core.errors import InputError, Progress
from core.experiment.setup import Learner, Remedy, Scheme
from core.labels import default_labels, find_label, label_key
from core.metrics.confusion import Confusion, parse_cost, parse_count
from core.metrics.names import METRICS
from core.project import Project
from core.teaching.lessons.entry import Entry
from core.teaching.workings.topics import TOPICS
from core.text import listed, quoted

TABS = ("data", "matrix", "roc", "compare", "experiment")
VIEWS = (
    *("side by side", "mix-ups", "per class"),
    *(name.lower() for name in ROC_VIEWS),
    *("table", "paired", "differences", "ranks"),
    *("result", "splits", "resampling", ".632 estimate", "learning curve", "cost sweep"),
)
MEASURES = (*METRICS, *SCORE_METRICS)


@dataclass(frozen=True)
class Scene:
    """What the student has before them: `view` is that tab's, `working` the open topic's key."""

    project: Project
    tab: str = ""
    view: str = ""
    working: str = ""


@dataclass(frozen=True)
class Fact:
    holds: Callable[[Scene], bool]
    make: Callable[[Scene, Progress], Scene]


def _of_project(holds: Callable[[Project], bool], make: Callable[[Project], Project]) -> Fact:
    return Fact(lambda s: holds(s.project), lambda s, _: replace(s, project=make(s.project)))


def _shown(name: str, options: tuple[str, ...]) -> Callable[[Entry], Fact]:
    def read(entry: Entry) -> Fact:
        change: dict[str, Any] = {name: entry.one_of(options)}
        return Fact(lambda s: getattr(s, name) == change[name], lambda s, _: replace(s, **change))

    return read


@dataclass(frozen=True)
class _Settings:
    """A group of a project's plain settings, and the edit that changes them."""

    of: Callable[[Project], object]
    edit: Callable[..., Project]

    def fact(self, read: Callable[[Entry], object]) -> Callable[[Entry], Fact]:
        """The setting has the name of the entry's key."""

        def from_entry(entry: Entry) -> Fact:
            name, value = entry.keys[-1], read(entry)
            return _of_project(
                lambda project: getattr(self.of(project), name) == value,
                lambda project: self.edit(project, **{name: value}),
            )

        return from_entry


_OWN = _Settings(lambda project: project, replace)
_COMPARISON = _Settings(lambda project: project.comparison, results.with_settings)
_SETUP = _Settings(lambda project: project.setup, experiment.with_setup)
_VALIDATION = _Settings(lambda project: project.setup.validation, experiment.with_validation)


def counts_of(entry: Entry, labels: tuple[str, ...]) -> Confusion:
    """With no labels, the classes get the usual names."""
    cells = entry.square()
    if labels and len(labels) != len(cells):
        raise entry.error(f"It has {len(cells)} rows, but there are {len(labels)} classes.")
    with entry.blamed():
        counts = np.array([[parse_count(cell) for cell in row] for row in cells])
    return Confusion(labels or default_labels(len(cells)), counts)


def _matrices(entry: Entry) -> Fact:
    named = entry.table()
    wanted = [counts_of(each, ()).counts for each in named.values()]

    def holds(project: Project) -> bool:
        typed = [matrix.counts for matrix in project.matrices.values()]
        return all(any(np.array_equal(own, counts) for own in typed) for counts in wanted)

    def make(project: Project) -> Project:
        for name, each in named.items():
            matrix = counts_of(each, project.classes)
            project = matrices.with_counts(project, name, matrix, 0, 0, each.square())
        return project

    return _of_project(holds, make)


def _positive(entry: Entry) -> Fact:
    label = entry.label()

    def holds(project: Project) -> bool:
        classes = project.classes
        if not classes:
            return False
        return label_key(classes[project.positive_in(classes)]) == label_key(label)

    return _of_project(holds, lambda p: data.with_positive(p, find_label(label, p.classes)))


def _costs(entry: Entry) -> Fact:
    cells = entry.square()
    values = np.array([[parse_cost(cell) for cell in row] for row in cells])

    def make(project: Project) -> Project:
        if len(project.classes) != len(cells):
            raise InputError(f"It has {len(cells)} rows for {len(project.classes)} classes.")
        return matrices.with_costs(project, project.classes, 0, 0, cells)

    return _of_project(lambda p: np.array_equal(p.costs.matrix(p.classes), values), make)


def _cost_ratio(entry: Entry) -> Fact:
    ratio = entry.number()

    def holds(project: Project) -> bool:
        own = stakes_of(project, project.classes).ratio if len(project.classes) == 2 else None
        return own is not None and math.isclose(own, ratio)

    def make(project: Project) -> Project:
        if len(project.classes) != 2:
            raise InputError("A cost ratio is for two classes.")
        return matrices.with_cost_ratio(project, project.classes, ratio)

    return _of_project(holds, make)


def _focus(entry: Entry) -> Fact:
    name = entry.label()

    def make(project: Project) -> Project:
        if name not in project.names:
            there = listed(map(quoted, project.names), 10) or "none"
            raise InputError(f"There is no model or matrix {quoted(name)}. There is {there}.")
        return replace(data.with_shown(project, name, True), focus=name)

    def holds(project: Project) -> bool:
        one = Field(project).focus
        return one is not None and one.name == name

    return _of_project(holds, make)


def _rule(entry: Entry) -> Fact:
    rule = parse_rule(entry.text())
    return _of_project(
        lambda p: p.rule == rule and not p.thresholds, lambda p: point.with_rule(p, rule)
    )


def _threshold(entry: Entry) -> Fact:
    threshold = entry.number()

    def holds(project: Project) -> bool:
        """Any threshold that classifies every case the same way will do."""
        one = Field(project).focus
        return bool(one and one.curve and one.curve.outcomes(threshold) == one.outcomes)

    def make(project: Project) -> Project:
        one = Field(project).focus
        if one is None or one.curve is None:
            raise InputError("A threshold needs a model with scores.")
        return point.with_threshold(project, one.name, threshold)

    return _of_project(holds, make)


def measure(one: Contender | None, key: str) -> float | None:
    if one is None:
        return None
    if key in METRICS:
        return one.tally[key].number
    return of_positive(key, one.assessment).number if one.assessment else None


def _bound(sign: int) -> Callable[[Entry], Fact]:
    def read(entry: Entry) -> Fact:
        bounds = {key: each.number() for key, each in entry.table(MEASURES).items()}

        def holds(project: Project) -> bool:
            one = Field(project).focus
            values = [(measure(one, key), bound) for key, bound in bounds.items()]
            return all(v is not None and sign * (v - bound) >= -1e-12 for v, bound in values)

        # There are many ways to meet a bound, so none is taken for the student.
        return _of_project(holds, lambda project: project)

    return read


def _run(entry: Entry) -> Fact:
    if not entry.flag():
        raise entry.error("Give true, or leave it out.")

    def holds(scene: Scene) -> bool:
        project, last = scene.project, scene.project.experiment
        if last is None or project.dataset is None or last.setup != project.setup:
            return False
        return np.array_equal(last.costs, project.costs.matrix(project.dataset.classes))

    def make(scene: Scene, progress: Progress) -> Scene:
        from core.experiment.runner import run_experiment

        project, dataset = scene.project, scene.project.dataset
        if dataset is None:
            raise InputError("An experiment needs a data set. Load one first.")
        costs = project.costs.matrix(dataset.classes)
        positive = project.positive_in(dataset.classes)
        outcome = run_experiment(dataset, project.setup, costs, positive, progress)
        return replace(scene, project=experiment.with_experiment(project, *outcome))

    return Fact(holds, make)


def _member(kind: type[Test | Design | Scheme]) -> Callable[[Entry], object]:
    return lambda entry: kind(entry.one_of(list(kind)))


def _ticked(kind: type[Learner | Remedy]) -> Callable[[Entry], Fact]:
    """Sets up just these, but holds for a student who has ticked others too."""

    def read(entry: Entry) -> Fact:
        name, named = entry.keys[-1], {item.one_of(list(kind)) for item in entry.items()}
        members = tuple(member for member in kind if member in named)
        return _of_project(
            lambda project: named.issubset(getattr(project.setup, name)),
            lambda project: experiment.with_setup(project, **{name: members}),
        )

    return read


def _tuning(entry: Entry) -> Mapping[str, float]:
    """TOML reads knn.k = 1 as a table within a table."""
    tuning = {}
    for owner, knobs in entry.table().items():
        for knob, value in knobs.table().items():
            tuning[f"{owner}.{knob}"] = value.number()
    return tuning


# In the order in which they are set up, whatever their order in the file.
FACTS: dict[str, Callable[[Entry], Fact]] = {
    "matrices": _matrices,
    "positive": _positive,
    "costs": _costs,
    "cost_ratio": _cost_ratio,
    "prevalence": _OWN.fact(Entry.number),
    "beta": _OWN.fact(Entry.number),
    "scheme": _VALIDATION.fact(_member(Scheme)),
    "folds": _VALIDATION.fact(Entry.whole_number),
    "repeats": _VALIDATION.fact(Entry.whole_number),
    "rounds": _VALIDATION.fact(Entry.whole_number),
    "train_share": _VALIDATION.fact(Entry.number),
    "learners": _ticked(Learner),
    "remedies": _ticked(Remedy),
    "tuning": _SETUP.fact(_tuning),
    "learning_curve": _SETUP.fact(Entry.flag),
    "cost_sweep": _SETUP.fact(Entry.flag),
    "run": _run,
    "focus": _focus,
    "rule": _rule,
    "threshold": _threshold,
    "design": _COMPARISON.fact(_member(Design)),
    "metric": _COMPARISON.fact(lambda entry: entry.one_of(list(COMPARABLE))),
    "alpha": _COMPARISON.fact(Entry.number),
    "test": _COMPARISON.fact(_member(Test)),
    "at_least": _bound(1),
    "at_most": _bound(-1),
    "tab": _shown("tab", TABS),
    "view": _shown("view", VIEWS),
    "working": _shown("working", tuple(TOPICS)),
}
BOUNDS = ("at_least", "at_most")


def read_facts(entry: Entry, bounds: bool) -> dict[str, Fact]:
    """Each blames its own place in the file for anything that it cannot set up."""
    given = entry.table([key for key in FACTS if bounds or key not in BOUNDS])
    return {key: _placed(given[key], read) for key, read in FACTS.items() if key in given}


def _placed(entry: Entry, read: Callable[[Entry], Fact]) -> Fact:
    with entry.blamed():
        fact = read(entry)

    def make(scene: Scene, progress: Progress) -> Scene:
        with entry.blamed():
            return fact.make(scene, progress)

    return Fact(fact.holds, make)
