"""The way in: loads sources, and turns them and the user's choices into a Reading."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from core.errors import InputError, Progress, no_progress
from core.labels import find_label
from core.reading.choices import Choices, Kind, Plan, Reading, Source
from core.reading.dataset import read_dataset
from core.reading.files.loader import load_file, load_text
from core.reading.files.text import Text
from core.reading.kinds import find_kinds, surely_data_set
from core.reading.matrices.grid import read_confusions, read_costs
from core.reading.predictions.build import build_predictions
from core.reading.predictions.joining import add_truth, plan_truth_file
from core.reading.predictions.roles import plan_predictions
from core.reading.predictions.rows import leave_out_totals, spread_counts
from core.reading.predictions.score_lists import plan_of_lists
from core.reading.results.build import build_results
from core.reading.results.roles import plan_results
from core.reading.table import Format
from core.text import listed, quoted, unused_name


def file_source(
    path: Path, format: Format | None = None, progress: Progress = no_progress, hashed: bool = True
) -> Source:
    format = format or Format()
    table, digest = load_file(path, format, hashed, progress)
    return Source(table, path.absolute(), format=format, digest=digest)


def text_source(text: str, name: str = "Pasted table", progress: Progress = no_progress) -> Source:
    return Source(load_text(Text.of(text), name, Format(), progress), text=text)


def reloaded(source: Source, format: Format, progress: Progress = no_progress) -> Source:
    """The source read again, with all that the user has said about it."""
    if source.path is None:
        table = load_text(Text.of(source.text or ""), source.table.name, format, progress)
        return replace(source, table=table, format=format)
    new = file_source(source.path, format, progress)
    return replace(source, table=new.table, format=format, digest=new.digest)


def interpret(
    sources: Sequence[Source], choices: Choices | None = None, progress: Progress = no_progress
) -> Reading:
    """Never raises InputError: the Reading carries it, beside the plans made so far."""
    reading = Reading(_told_apart(sources), choices or Choices())
    progress("Finding what the columns are", None)
    try:
        kinds = find_kinds(reading)
        reading.plans = [
            Plan.start(s, kind) for s, kind in zip(reading.sources, kinds, strict=True)
        ]
        _build(reading, progress)
    except InputError as error:
        reading.error = error
    for source, plan in zip(reading.sources, reading.plans, strict=False):
        if len(source.table.sheets) > 1 and not source.format.sheet:
            _ask_which_sheet(reading, plan)
    reading.questions[:0] = [question for plan in reading.plans for question in plan.questions]
    reading.notes[:0] = [
        note for plan in reading.plans for note in (*plan.table.notes, *plan.notes)
    ]
    reading.left_out[:0] = [entry for plan in reading.plans for entry in plan.table.left_out]
    return reading


def _ask_which_sheet(reading: Reading, plan: Plan) -> None:
    sheets = listed(map(quoted, plan.table.sheets), last="or")
    question = f"Which sheet of {plan.table.name} is to be read: {sheets}?"
    plan.ask(question, "--sheet NAME")
    if reading.error:
        reading.error = InputError(f"{reading.error} {question}", flag="--sheet NAME")


def _ask_if_data_set(plan: Plan) -> None:
    guess = f"No column is named as a score, so the guess is that {plan.table.name} is a data set."
    plan.ask(f"{guess} Or are some of its columns scores?", "--score COL")


def _told_apart(sources: Sequence[Source]) -> tuple[Source, ...]:
    """Files of one name, each in its model's folder, go by their folders too."""
    names = Counter(source.path.name for source in sources if source.path)
    apart = []
    for source in sources:
        if source.path and names[source.path.name] > 1:
            name = f"{source.path.parent.name}/{source.path.name}"
            source = replace(source, table=replace(source.table, name=name))
        apart.append(source)
    return tuple(apart)


def _build(reading: Reading, progress: Progress) -> None:
    of_kind: dict[Kind, list[Plan]] = {kind: [] for kind in Kind}
    for source, plan in zip(reading.sources, reading.plans, strict=True):
        of_kind[plan.kind].append(plan)
        if plan.kind in (Kind.COSTS, Kind.MATRIX):
            # A project keeps only the hash of such a file, and takes it on the UI thread.
            source.digest.finish()
        if plan.kind is Kind.COSTS:
            reading.costs = read_costs(plan, source)
        elif plan.kind is Kind.MATRIX:
            for name, matrix in read_confusions(plan, source.transposed).items():
                reading.matrices[unused_name(name, reading.matrices)] = matrix
        elif plan.kind is Kind.RESULTS:
            plan_results(plan, reading.choices, source.transposed)
        elif plan.kind is Kind.DATASET:
            read_dataset(reading, plan)
            if not (source.kind or plan.questions or surely_data_set(plan.table)):
                _ask_if_data_set(plan)
    if of_kind[Kind.RESULTS]:
        build_results(reading, of_kind[Kind.RESULTS])

    plans = of_kind[Kind.PREDICTIONS]
    _plan_predictions(reading, plans, of_kind[Kind.TRUTH], progress)
    if of_kind[Kind.SCORES]:
        plans.append(plan_of_lists(reading, of_kind[Kind.SCORES]))
    if plans:
        build_predictions(reading, plans, progress)
    elif reading.choices.positive is not None and reading.matrices:
        labels = next(iter(reading.matrices.values())).labels
        reading.positive = find_label(reading.choices.positive, labels)


def _plan_predictions(
    reading: Reading, plans: list[Plan], truth_files: list[Plan], progress: Progress
) -> None:
    if truth_files:
        if len(truth_files) > 1 or not plans:
            problem = "One file of true classes goes with one or more files of predictions."
            raise truth_files[0].error(problem)
        plan_truth_file(truth_files[0], plans)
    for plan in plans:
        progress("Finding what the columns are", None)
        if truth_files:
            add_truth(reading, plan, truth_files[0])
        else:
            leave_out_totals(plan)
            spread_counts(plan)
        plan_predictions(plan, reading.choices.named_models_only)
