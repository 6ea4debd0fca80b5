"""Reads the data files that a command names, as its flags say."""

from argparse import Namespace
from dataclasses import replace
from pathlib import Path

from core.cli.console import show_progress
from core.errors import InputError
from core.reading.choices import ALL_GROUPS, Choices, Kind, Reading, Role, Source
from core.reading.importer import file_source, interpret
from core.reading.table import Format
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
READING_FLAGS = (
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
    reading = interpret(sources, choices, show_progress)
    if choices.group not in (None, ALL_GROUPS) and not (reading.groups or reading.error):
        problem = "There are no groups of rows for --group to choose from."
        raise InputError(problem, flag="--dataset-column COL")
    return reading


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
