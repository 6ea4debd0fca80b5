"""foldwise experiment"""

import re
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Callable, Iterable, Mapping
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any, TypeVar

from core.analysis.experiment import Finding, Findings, findings_of
from core.cli import flags
from core.cli.console import as_json, paragraphs, show_progress
from core.cli.given_files import read_files
from core.cli.inputs import project_of
from core.comparison.verdict import known
from core.data import DataSet, Floats
from core.edits.experiment import with_experiment
from core.errors import InputError
from core.experiment.checks import check
from core.experiment.names import LEARNERS, REMEDIES, SCHEMES, About
from core.experiment.setup import (
    KNOBS,
    RESAMPLERS,
    SCHEME_NUMBERS,
    Learner,
    Remedy,
    Scheme,
    Setup,
    Validation,
)
from core.experiment.splits import features_of
from core.metrics.confusion import are_plain
from core.parallel import CORES
from core.project import Project
from core.reading.choices import Kind, Reading
from core.report import experiment_words as words
from core.report.experiment_csv import write_predictions
from core.report.experiment_sheets import experiment_sheets
from core.report.forms import as_text
from core.saving import is_project
from core.saving.files import check_target, replacing
from core.text import listed, quoted

Name = TypeVar("Name", Scheme, Learner, Remedy)

# The flags that only some schemes read.
_SCHEME_FLAGS = SCHEME_NUMBERS | {"learning_curve": (Scheme.HOLD_OUT,)}


def _one_of(names: Mapping[Name, About], allowed: Iterable[Name]) -> Callable[[str], Name]:
    """Takes a key or a name as it is shown, so that kfold, k-fold and K_FOLD are all one."""
    keys = list(allowed)

    def letters(text: str) -> str:
        return re.sub(r"[\W_]", "", text).casefold()

    def parse(text: str) -> Name:
        for key in keys:
            if letters(text) in map(letters, (key, names[key].short, names[key].title)):
                return key
        raise ArgumentTypeError(f"{quoted(text)} is not one of {listed(keys, 20, 'or')}")

    return parse


def _setting(text: str) -> tuple[str, float]:
    key, equals, value = text.partition("=")
    if not equals:
        raise ArgumentTypeError(f"{quoted(text)} is not NAME=VALUE, as knn.k=3 is")
    return key.strip().lower(), flags.number(value)


def add_flags(parser: ArgumentParser) -> None:
    flags.add_files(parser)
    flags.add_json(parser)
    parser.add_argument("--out", metavar="FILE", type=Path, help="a .csv or .foldwise to write")
    parser.add_argument(
        "--threads", metavar="N", type=int, default=CORES, help="default: all cores"
    )
    parser.set_defaults(prevalence=None)

    add = parser.add_argument_group("the data set").add_argument
    add("--target", "--truth", dest="truth", metavar="COL", help="the column of classes")
    add("--id", metavar="COL", help="the column that names each case")
    add("--ignore", metavar="COL", action="append", default=[], help="no feature; may be repeated")
    add("--positive", metavar="LABEL", help="the positive class")
    add("--costs", metavar="FILE", type=Path, help="a cost matrix: rows actual, matched by label")
    add("--cost-ratio", metavar="R", type=flags.ratio, help="a miss costs R false alarms")

    add = parser.add_argument_group("what to try (each NAME flag may be repeated)").add_argument
    resamplers = (Remedy.NONE, *RESAMPLERS)
    for flag, parse, known_names in (
        ("--learner", _one_of(LEARNERS, Learner), Learner),
        ("--resample", _one_of(REMEDIES, resamplers), resamplers),
    ):
        add(flag, metavar="NAME", type=parse, action="append", help=", ".join(known_names))
    add("--metacost", action="store_true", help="MetaCost, the plain learner and least cost")
    add("--least-cost", action="store_true", help="least-expected-cost decisions")
    add("--cost-sweep", action="store_true", help="MetaCost at cost ratios from 1 to 100")
    add("--set", metavar="NAME=VALUE", type=_setting, action="append", help=", ".join(KNOBS))

    add = parser.add_argument_group("validation (default: stratified 10 x 3-fold)").add_argument
    add("--scheme", metavar="NAME", type=_one_of(SCHEMES, Scheme), help=", ".join(SCHEMES))
    add("--folds", metavar="K", type=int, help="for kfold (default 3)")
    add("--repeats", metavar="N", type=int, help="for kfold (default 10)")
    add("--rounds", metavar="N", type=int, help="for subsampling and bootstrap (default 30)")
    add("--train-share", metavar="SHARE", type=flags.number, help="for holdout and subsampling")
    add("--learning-curve", action="store_const", const=True, help="holdout from 5%% to 90%%")
    add("--no-stratify", dest="stratified", action="store_false", help="ignore the classes")
    add("--group", dest="grouping", metavar="COL", help='keep its rows together; "" for none')
    add("--seed", metavar="N", type=int, help="fixes every random choice (default 1)")


def _validation(options: Namespace) -> Validation:
    scheme = options.scheme or (Scheme.HOLD_OUT if options.learning_curve else Scheme.K_FOLD)
    for name, schemes in _SCHEME_FLAGS.items():
        if getattr(options, name) is not None and scheme not in schemes:
            problem = f"--{name.replace('_', '-')} does not go with {SCHEMES[scheme].short}."
            raise InputError(problem, flag=f"--scheme {listed(schemes, last='or')}")
    numbers = (*SCHEME_NUMBERS, "seed")
    given = {name: value for name in numbers if (value := getattr(options, name)) is not None}
    return Validation(scheme, stratified=options.stratified, group=options.grouping, **given)


def _setup(options: Namespace) -> Setup:
    remedies = list(options.resample or [Remedy.NONE])
    if options.least_cost:
        remedies.append(Remedy.LEAST_COST)
    if options.metacost or options.cost_sweep:
        remedies.append(Remedy.METACOST)
    return Setup(
        _validation(options),
        tuple(dict.fromkeys(options.learner or Setup().learners)),
        tuple(dict.fromkeys(remedies)),
        dict(options.set or ()),
        bool(options.learning_curve),
        options.cost_sweep,
    )


def _read(options: Namespace) -> Reading:
    if any(map(is_project, options.files)):
        raise InputError("An experiment takes a data set, not a project.")
    try:
        return read_files(options, Kind.DATASET).settled()
    except InputError as error:
        error.flag = error.flag.replace("--truth", "--target")
        raise


def run(options: Namespace) -> str:
    setup, inputs = _setup(options), [*options.files, *filter(None, [options.costs])]
    if options.threads < 1:
        raise InputError("An experiment needs at least one thread.", flag="--threads N")
    if options.out:
        if options.out.suffix.lower() not in (".csv", ".foldwise"):
            problem = "Predictions are written as .csv, and a whole project as .foldwise."
            raise InputError(problem, file=options.out.name, flag="--out FILE")
        check_target(options.out, inputs)
    reading = _read(options)
    project, notes = project_of(reading, options)
    dataset = project.dataset
    assert dataset is not None
    check(dataset, setup)

    # Only now, so that a mistake in the flags is told without waiting for scikit-learn.
    from core.experiment.runner import run_experiment

    costs, positive = project.costs.matrix(dataset.classes), project.positive_in(dataset.classes)
    done = run_experiment(dataset, setup, costs, positive, show_progress, options.threads)
    project = with_experiment(replace(project, setup=setup), *done)
    if options.out:
        _write(project, options.out, inputs)
    findings = findings_of(project, show_progress)
    assert findings is not None
    notes += [*words.left_out_lines(reading), *findings.experiment.notes]
    if options.out and options.out.suffix.lower() == ".csv" and not are_plain(costs):
        notes.append("The CSV holds each decision but no costs: give them again when you read it.")
    if options.json:
        return as_json(_json(findings, dataset, notes))
    about = (
        f"{words.dataset_sentence(dataset, setup, positive)} "
        f"Validated by {words.scheme_words(setup.validation)}, seed {setup.validation.seed}."
    )
    answer = "\n".join([words.headline(findings), *words.details(findings), about])
    failures = "\n".join(words.failure_lines(findings.experiment))
    return paragraphs([answer, failures, *map(as_text, experiment_sheets(findings))], notes)


def _write(project: Project, path: Path, inputs: list[Path]) -> None:
    if path.suffix.lower() == ".foldwise":
        from core.saving.project_file import save_project

        save_project(project, path, show_progress)
    elif project.experiment and project.predictions:
        with replacing(path, inputs) as stream:
            write_predictions(stream, project.experiment, project.predictions, show_progress)


def _numbers(values: Floats) -> list[float | None]:
    return [known(value) for value in values.tolist()]


def _model_json(one: Finding) -> dict[str, Any]:
    trial, confusion = one.trial, one.assessment.confusion
    curve, sweep = trial.learning_curve, trial.cost_sweep
    return {
        "name": one.name,
        "learner": trial.learner,
        "remedy": trial.remedy,
        "auc": one.auc,
        "confusion": {"labels": confusion.labels, "counts": confusion.counts.tolist()},
        "metrics": {key: value.number for key, value in one.assessment.tally.items()},
        "against_plain": one.change and asdict(one.change),
        "auc_against_plain": one.ranking and asdict(one.ranking),
        "out_of_bag_error": one.out_of_bag_error,
        "resubstitution_error": trial.resubstitution_error,
        "error_632": one.error_632,
        "learning_curve": curve and {key: _numbers(values) for key, values in curve.items()},
        "cost_sweep": sweep and {key: _numbers(values) for key, values in vars(sweep).items()},
    }


def _json(findings: Findings, dataset: DataSet, notes: list[str]) -> dict[str, Any]:
    experiment = findings.experiment
    return {
        "rows": dataset.rows,
        "truth": dataset.truth_name,
        "classes": dict(zip(dataset.classes, dataset.class_counts.tolist(), strict=True)),
        "positive": findings.positive_label,
        "features": [feature.name for feature in features_of(dataset, experiment.setup)],
        "scheme": experiment.setup.validation.scheme,
        "seed": experiment.setup.validation.seed,
        "splits": len(experiment.train_sizes),
        "optimistic": findings.optimistic,
        "metric": findings.metric,
        "verdict": words.headline(findings),
        "details": words.details(findings),
        "methods": words.methods_paragraph(findings),
        "notes": [*notes, *words.failure_lines(experiment)],
        "train_shares": experiment.train_shares,
        "cost_ratios": experiment.cost_ratios,
        "models": [_model_json(one) for one in findings.models],
        "failures": [asdict(failure) for failure in experiment.failures],
    }
