"""Small files and projects of every kind, and a way to tell that two projects are the same."""

import dataclasses
from collections.abc import Mapping
from dataclasses import replace
from enum import Enum
from pathlib import Path

import numpy as np

from core.comparison.settings import Settings
from core.comparison.settings import Test as Deciding
from core.curves.rules import Rule, RuleKind
from core.data import Design, Memo
from core.edits import data as edits
from core.edits.experiment import with_experiment
from core.edits.matrices import with_cost_ratio
from core.edits.point import with_rule
from core.errors import InputError
from core.experiment.setup import Learner, Remedy, Scheme, Setup, Validation
from core.metrics.confusion import Confusion
from core.project import Project
from core.reading.choices import Choices
from core.reading.digest import Digest
from core.reading.importer import file_source, interpret, text_source

AWKWARD = ("<b>x</b>", "=1+1", "50%_a&b", "שלום עולם")


def table(header, *columns):
    lines = [header, *zip(*columns, strict=True)]
    return "".join(",".join(map(str, line)) + "\n" for line in lines)


def two_classes(rows=300, seed=0, labels=("churn", "stay"), models=("logreg", "forest", "svm")):
    """An id, five folds, the true class and a score from each model."""
    random = np.random.default_rng(seed)
    positive = np.arange(rows) % 4 == 0
    scores = [
        np.round(1 / (1 + np.exp(1 - random.normal(positive * (1.2 + 0.5 * m), 1))), 4)
        for m in range(len(models))
    ]
    return table(
        ["id", "fold", "actual", *(f"{model} score" for model in models)],
        [f"case-{row:05}" for row in range(rows)],
        np.arange(rows) % 5 + 1,
        np.where(positive, *labels),
        *scores,
    )


def many_classes(rows=300, seed=0, labels=("cat", "dog", "bird", "fish")):
    random = np.random.default_rng(seed)
    truth = np.arange(rows) % len(labels)
    header, columns = ["actual"], [np.array(labels)[truth]]
    for skill, model in enumerate(("knn", "forest"), 1):
        odds = np.exp(random.normal(size=(rows, len(labels))) + skill * np.eye(len(labels))[truth])
        header += [f"{model} prob {label}" for label in labels]
        columns += list(np.round(odds / odds.sum(axis=1, keepdims=True), 5).T)
    return table(header, *columns)


def stacked(rows=120, seed=0):
    """Two models under one column, in different orders, with a gap in one."""
    random = np.random.default_rng(seed)
    ids = np.concatenate([np.arange(rows), random.permutation(rows)])
    scores = np.round(random.random(2 * rows) * 0.7 + 0.3 * (ids % 3 == 0), 5).astype(str)
    scores[7] = ""
    models = np.repeat(["tree", "bayes"], rows)
    return table(["model", "id", "y_true", "score"], models, ids, (ids % 3 == 0) * 1, scores)


def results(blocks=12, seed=0, models=("knn", "tree", "forest", "svm")):
    random = np.random.default_rng(seed)
    level = random.uniform(0.6, 0.85, blocks)
    columns = [
        np.round(level + random.normal(0.02 * m, 0.02, blocks), 3) for m in range(len(models))
    ]
    names = [f"set_{chr(97 + block % 26)}{block // 26 or ''}" for block in range(blocks)]
    return table(["dataset", *models], names, *columns)


def features(rows=90, seed=0):
    random = np.random.default_rng(seed)
    sick = np.arange(rows) // 2 % 4 == 0
    return table(
        ["patient_id", "age", "weight", "ward", "class"],
        np.arange(rows) // 2 + 100,
        np.round(random.normal(50 + 12 * sick, 8), 1),
        np.round(random.normal(70, 9, rows), 1),
        random.choice(["east", "west", "?"], rows),
        np.where(sick, "sick", "well"),
    )


def written(folder, name, text):
    path = folder / name
    path.write_text(text, encoding="utf-8")
    return path


def project_from(*sources, **choices):
    reading = interpret(sources, Choices(**choices))
    assert reading.error is None, reading.error
    return edits.opened(Project(), reading)


def scored(folder=None, **shape):
    """Three models with folds, a miss at five false alarms, and at most 10% of those."""
    text = two_classes(**shape)
    source = file_source(written(folder, "churn.csv", text)) if folder else text_source(text)
    project = project_from(source, positive=shape.get("labels", ["churn"])[0])
    project = with_cost_ratio(project, project.classes, 5)
    return with_rule(project, Rule(RuleKind.COST_UNDER_FPR, 0.1))


def typed(labels=("Positive", "Negative")):
    counts = {"M1": [[150, 40], [60, 250]], "M2": [[250, 45], [5, 200]]}
    project = Project(matrices={n: Confusion(labels, np.array(c)) for n, c in counts.items()})
    return replace(project, costs=project.costs.updated(labels, np.array([[-1.0, 100], [1, 0]])))


def compared(**shape):
    return project_from(text_source(results(**shape)), higher_is_better=True)


def experimented(scheme=Scheme.K_FOLD, **setup):
    from core.experiment.runner import run_experiment
    from core.reading.choices import Kind

    project = project_from(replace(text_source(features()), kind=Kind.DATASET))
    project = with_cost_ratio(edits.with_positive(project, "sick"), project.classes, 4)
    validation = Validation(scheme, folds=4, repeats=2, rounds=3, train_share=0.6, seed=77)
    chosen = {"learners": (Learner.BAYES,), "remedies": (Remedy.NONE, Remedy.UNDER)} | setup
    project = replace(project, setup=Setup(validation, **chosen))
    costs, positive = project.costs.matrix(project.classes), project.positive_in(project.classes)
    return with_experiment(
        project, *run_experiment(project.dataset, project.setup, costs, positive)
    )


def with_every_choice(project):
    first, second, third = project.model_names
    project = edits.renamed(edits.with_reversed(project, third), first, "first")
    return replace(
        project,
        matrices=typed(project.classes).matrices,
        hidden=frozenset([third]),
        focus=second,
        thresholds={second: 0.4, third: np.inf},
        prevalence=0.02,
        fpr_range=(0.0, 0.2),
        beta=0.5,
        comparison=Settings(Design.FOLDS, "f1", 0.1, Deciding.WILCOXON, "first", 0.3, 0.02, True),
    )


def snapshot(value):
    """Plain values that are equal only where every field, however deep, is."""
    if isinstance(value, np.ndarray):
        return str(value.dtype), value.shape, value.tobytes()
    if dataclasses.is_dataclass(value):
        own = {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}
        return {name: snapshot(each) for name, each in own.items() if not isinstance(each, Memo)}
    if isinstance(value, Mapping):
        return [(key, snapshot(each)) for key, each in value.items()]
    if isinstance(value, list | tuple):
        return [snapshot(each) for each in value]
    if isinstance(value, Digest):
        return value.sha256
    if isinstance(value, InputError):
        return str(value), value.flag
    plain = str | int | float | np.number | np.bool_ | frozenset | range | Path | Enum | None
    assert isinstance(value, plain), f"A project file has no place for a {type(value)}."
    return value
