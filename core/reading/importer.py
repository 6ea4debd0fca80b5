"""The way in: loads sources, and turns them and the user's choices into a Reading."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from core.errors import InputError, Progress, no_progress
from core.labels import find_label
from core.reading.choices import Choices, Kind, Plan, Reading, Role, Source
from core.reading.dataset import build_dataset, plan_dataset
from core.reading.joining import plan_score_list, plan_truth_file, stacked_lists, with_truth
from core.reading.kinds import find_kinds
from core.reading.loader import load_file, load_hashed_file, load_text
from core.reading.matrix import plan_matrix, read_confusion, read_costs
from core.reading.predictions import build_predictions
from core.reading.results import build_results
from core.reading.results_roles import plan_results
from core.reading.roles import plan_predictions
from core.reading.table import Format
from core.text import listed, quoted, unused_name


def file_source(
    path: Path, format: Format | None = None, progress: Progress = no_progress, hashed: bool = True
) -> Source:
    format = format or Format()
    if not hashed:
        return Source(load_file(path, format, progress), path.absolute(), format=format)
    table, sha256 = load_hashed_file(path, format, progress)
    return Source(table, path.absolute(), format=format, sha256=sha256)


def text_source(text: str, name: str = "Pasted table", progress: Progress = no_progress) -> Source:
    return Source(load_text(text, name, Format(), progress), text=text)


def reloaded(source: Source, format: Format, progress: Progress = no_progress) -> Source:
    """The source read again, with all that the user has said about it."""
    if source.path is None:
        table = load_text(source.text or "", source.table.name, format, progress)
        return replace(source, table=table, format=format)
    table, sha256 = load_hashed_file(source.path, format, progress)
    return replace(source, table=table, format=format, sha256=sha256)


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
    for plan in reading.plans:
        table = plan.table
        if len(table.sheets) > 1 and not reading.sources[reading.plans.index(plan)].format.sheet:
            sheets = listed(map(quoted, table.sheets), last="or")
            plan.ask(f"Which sheet of {table.name} is to be read: {sheets}?", "--sheet NAME")
            if reading.error:
                reading.error = InputError(
                    f"{reading.error} {plan.questions[-1].text}", flag="--sheet NAME"
                )
    reading.questions[:0] = [question for plan in reading.plans for question in plan.questions]
    reading.notes[:0] = [note for plan in reading.plans for note in plan.notes]
    reading.left_out[:0] = [entry for plan in reading.plans for entry in plan.table.left_out]
    return reading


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
    def of_kind(*kinds: Kind) -> list[tuple[Source, Plan]]:
        pairs = zip(reading.sources, reading.plans, strict=True)
        return [(source, plan) for source, plan in pairs if plan.kind in kinds]

    for source, plan in of_kind(Kind.MATRIX, Kind.COSTS):
        plan_matrix(plan)
        if plan.kind is Kind.COSTS:
            reading.costs = read_costs(plan, source.transposed)
        else:
            name = unused_name(plan.table.stem, reading.matrices)
            reading.matrices[name] = read_confusion(plan, source.transposed)
    for source, plan in of_kind(Kind.RESULTS):
        plan_results(plan, reading.choices, source.transposed)
    if of_kind(Kind.RESULTS):
        build_results(reading, [plan for _, plan in of_kind(Kind.RESULTS)])
    for _, plan in of_kind(Kind.DATASET):
        if reading.dataset:
            raise plan.error("Only one data set can be open at a time.")
        plan_dataset(plan)
        build_dataset(reading, plan)

    truth_files = [plan for _, plan in of_kind(Kind.TRUTH)]
    for plan in truth_files:
        if len(truth_files) > 1 or not of_kind(Kind.PREDICTIONS):
            raise plan.error("One file of true classes goes with one or more files of predictions.")
        plan_truth_file(plan)
    for source, plan in of_kind(Kind.PREDICTIONS):
        if truth_files:
            plan.table = with_truth(reading, source, Plan.start(source, plan.kind), truth_files[0])
            plan.uses = {name: use for name, use in plan.uses.items() if use.role is not Role.TRUTH}
            truth = next(c for c in plan.table.columns if c.name in plan.table.declared)
            plan.give(truth, Role.TRUTH, f"It comes from {truth_files[0].table.name}.")
        plan_predictions(plan, reading.choices.named_models_only)
    plans = [plan for _, plan in of_kind(Kind.PREDICTIONS)]
    if lists := [plan for _, plan in of_kind(Kind.SCORES)]:
        plans.append(_plan_of_lists(reading, lists))
    if plans:
        progress("Pairing the rows", None)
        build_predictions(reading, plans)
    elif reading.choices.positive is not None and reading.matrices:
        reading.positive = find_label(
            reading.choices.positive, next(iter(reading.matrices.values())).labels
        )


def _plan_of_lists(reading: Reading, lists: list[Plan]) -> Plan:
    for plan in lists:
        plan_score_list(plan)
    plan = Plan(stacked_lists(reading, lists), Kind.PREDICTIONS)
    classes, scores = plan.table.columns
    plan.give(classes, Role.TRUTH, "Each file is one class.")
    plan.uses[scores.name] = replace(lists[0].use(lists[0].having(Role.SCORE)[0]), model="score")
    return plan
