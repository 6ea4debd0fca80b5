"""Edits of a reading: its files, their formats and roles, and the answers to its questions.

Each gives a new Reading, which carries its error or question if it has one.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from core.errors import InputError, Progress
from core.reading.choices import Choices, Kind, Reading, Role, Source
from core.reading.table import Format, Table

Revision = Callable[[Reading, Progress], Reading]
_ONE_COLUMN_ONLY = (Role.TRUTH, Role.MODEL, Role.DATASET, Role.SPLIT)


def unread_file(path: Path) -> Source:
    return Source(Table(path.name, (), range(0)), path.absolute())


def unread_text(text: str) -> Source:
    return Source(Table("Pasted table", (), range(0)), text=text)


def _unread(source: Source, format: Format) -> Source:
    return replace(source, table=Table(source.table.name, (), range(0)), format=format)


def read(sources: Sequence[Source], choices: Choices, progress: Progress) -> Reading:
    """Loads the sources that have no cells yet. One that fails keeps its place, to be put right."""
    # Imported here, so that the window can open before the readers and pandas are loaded.
    from core.reading.importer import interpret, reloaded

    loaded = list(sources)
    for place, source in enumerate(sources):
        try:
            if not source.table.columns:
                loaded[place] = reloaded(source, source.format, progress)
        except InputError as error:
            return Reading(tuple(loaded), choices, error=error)
    return interpret(loaded, choices, progress)


def read_again(reading: Reading, progress: Progress) -> Reading:
    """The files as they are now. Pasted text cannot have changed."""
    sources = [_unread(one, one.format) if one.path else one for one in reading.sources]
    return read(sources, reading.choices, progress)


def with_sources(reading: Reading, added: Sequence[Source], progress: Progress) -> Reading:
    return read([*reading.sources, *added], reading.choices, progress)


def without_source(reading: Reading, place: int, progress: Progress) -> Reading:
    return read(reading.sources[:place] + reading.sources[place + 1 :], reading.choices, progress)


def _with_source(
    reading: Reading, place: int, source: Source, choices: Choices, progress: Progress
) -> Reading:
    sources = (*reading.sources[:place], source, *reading.sources[place + 1 :])
    return read(sources, choices, progress)


def _for_other_columns(choices: Choices) -> Choices:
    """Less the choices that name a class or a group, which other columns need not have."""
    return replace(choices, positive=None, group=None, metric=None)


def with_format(reading: Reading, place: int, format: Format, progress: Progress) -> Reading:
    source = _unread(reading.sources[place], format)
    return _with_source(reading, place, source, _for_other_columns(reading.choices), progress)


def with_kind(reading: Reading, place: int, kind: Kind, progress: Progress) -> Reading:
    source = replace(reading.sources[place], kind=kind, roles={}, transposed=None)
    return _with_source(reading, place, source, _for_other_columns(reading.choices), progress)


def with_transposed(reading: Reading, place: int, transposed: bool, progress: Progress) -> Reading:
    source = replace(reading.sources[place], transposed=transposed)
    return _with_source(reading, place, source, reading.choices, progress)


def with_role(reading: Reading, place: int, column: str, role: Role, progress: Progress) -> Reading:
    source, plan, choices = reading.sources[place], reading.plans[place], reading.choices
    roles = {
        name: own
        for name, own in source.roles.items()
        if own != role or own not in _ONE_COLUMN_ONLY
    }
    was_truth = column in (each.name for each in plan.having(Role.TRUTH))
    if role is Role.TRUTH or was_truth:
        choices = _for_other_columns(choices)
    source = replace(source, kind=plan.kind, roles={**roles, column: role})
    return _with_source(reading, place, source, choices, progress)


def with_choices(reading: Reading, progress: Progress, **changes: Any) -> Reading:  # noqa: ANN401
    return read(reading.sources, replace(reading.choices, **changes), progress)


def without_model(reading: Reading, name: str, progress: Progress) -> Reading:
    """Read again without it, since rows that only it lacked then come back."""
    removed = reading.choices.removed | {reading.choices.name_as_read(name)}
    return with_choices(reading, progress, removed=removed)


def with_lower_is_positive(reading: Reading, name: str, lower: bool, progress: Progress) -> Reading:
    as_read = reading.choices.name_as_read
    models = reading.predictions.models if reading.predictions else ()
    others = {as_read(model.name) for model in models if model.reversed and model.name != name}
    chosen = frozenset({*others, as_read(name)} if lower else others)
    return with_choices(reading, progress, lower_is_positive=chosen)


def answered(reading: Reading) -> Reading:
    """Takes the guesses as the user's answers, so that reading the files again asks nothing."""
    if not reading.questions:
        return reading
    sources = tuple(
        replace(
            source,
            kind=plan.kind,
            roles={name: use.role for name, use in plan.uses.items()}
            if plan.questions
            else source.roles,
            format=replace(source.format, sheet=source.table.format.sheet),
        )
        for source, plan in zip(reading.sources, reading.plans, strict=True)
    )
    higher = reading.results.higher_is_better if reading.results else None
    choices = replace(
        reading.choices, positive=reading.positive, higher_is_better=higher, group=reading.group
    )
    return replace(reading, sources=sources, choices=choices, questions=[])
