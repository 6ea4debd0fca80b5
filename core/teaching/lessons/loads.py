"""The `load` of a lesson's step: a new project from typed matrices, a table or a file."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from core.edits.data import checked_name, opened
from core.errors import InputError, Progress
from core.project import Project
from core.reading.choices import Choices, Kind, Source
from core.teaching.lessons.entry import Entry
from core.teaching.lessons.facts import counts_of
from resources.examples import EXAMPLES

Load = Callable[[Progress], Project]

_SOURCES = ("matrices", "table", "file", "example")
_KINDS = {"predictions": Kind.PREDICTIONS, "results": Kind.RESULTS, "dataset": Kind.DATASET}
_KEYS_OF = {
    "matrices": ("classes",),
    "table": ("name", "kind", "positive", "metric", "higher_is_better"),
    "file": ("kind", "positive", "metric", "higher_is_better"),
    "example": ("positive",),
}


def read_load(entry: Entry, folder: Path) -> Load:
    sources = [key for key in _SOURCES if key in entry.table()]
    if len(sources) != 1:
        raise entry.error("Give exactly one of matrices, table, file and example.")
    given = entry.table([sources[0], *_KEYS_OF[sources[0]]])
    if "matrices" in given:
        project = _typed(given)
        return lambda progress: project
    kind = _KINDS[given["kind"].one_of(_KINDS)] if "kind" in given else None
    choices = Choices(
        positive=given["positive"].label() if "positive" in given else None,
        higher_is_better=given["higher_is_better"].flag() if "higher_is_better" in given else None,
    )
    metric = given["metric"].text() if "metric" in given else ""

    def load(progress: Progress) -> Project:
        from core.reading.importer import interpret

        with entry.blamed():
            source = replace(_source(given, folder, progress), kind=kind)
            project = opened(Project(), interpret([source], choices, progress).settled())
        if metric and project.results:
            return replace(project, results=replace(project.results, metric=metric))
        return project

    return load


def _typed(given: dict[str, Entry]) -> Project:
    labels: tuple[str, ...] = ()
    for item in given["classes"].items() if "classes" in given else ():
        with item.blamed():
            labels += (checked_name(item.label(), labels),)
    matrices = {name: counts_of(each, labels) for name, each in given["matrices"].table().items()}
    return Project(matrices=matrices, positives=labels[:1], focus=next(iter(matrices), None))


def _source(given: dict[str, Entry], folder: Path, progress: Progress) -> Source:
    from core.reading.importer import file_source, text_source

    if "example" in given:
        paths = {example.path.stem: example.path for example in EXAMPLES}
        return file_source(paths[given["example"].one_of(paths)], progress=progress)
    if "table" in given:
        name = given["name"].text() if "name" in given else "Lesson data"
        lines = [line.strip(" ") for line in given["table"].text().splitlines()]
        return text_source("\n".join(lines), name, progress)
    # Checked as text, before the disk is touched: a lesson from someone else reads only what
    # came with it, and cannot name another computer's share.
    name = given["file"].text().replace("\\", "/")
    if name.startswith("/") or ":" in name or ".." in name.split("/"):
        raise InputError("The file has to be in the lesson's own folder, or one inside it.")
    return file_source(folder / name, progress=progress)
