"""Lessons, and how one is read from its file. docs/lesson-format.md describes the file."""

import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from itertools import takewhile
from pathlib import Path

from core.analysis.contenders import Field
from core.errors import InputError, Progress, no_progress
from core.project import Project
from core.teaching.answers import RATE_TOLERANCE, Feedback, Mark, check_choice, check_number
from core.teaching.lessons.entry import Entry
from core.teaching.lessons.facts import MEASURES, TABS, Fact, Scene, measure, read_facts
from core.teaching.lessons.loads import Load, read_load
from core.teaching.workings.topics import TOPICS
from core.text import amount, parse_ratio, quoted

LARGEST_FILE = 5_000_000
_STEP_KEYS = (
    *("title", "text", "task", "hint", "done"),
    *("load", "set", "until", "answer", "choices", "within"),
)


@dataclass(frozen=True)
class Ask:
    """The answer is a number, one of `choices`, or the key of a metric of the model in focus."""

    entry: Entry
    answer: float | str
    choices: tuple[str, ...] = ()
    within: float | None = None

    def _number(self, project: Project) -> float | None:
        if isinstance(self.answer, str):
            return measure(Field(project).focus, self.answer)
        return self.answer

    def check(self, typed: str, project: Project) -> Feedback:
        if self.choices:
            return check_choice(typed, str(self.answer))
        number = self._number(project)
        if number is None:
            return Feedback(Mark.UNANSWERED, "That number is undefined now. Restart the step.")
        return check_number(typed, number, RATE_TOLERANCE if self.within is None else self.within)

    def require_value(self, project: Project) -> None:
        if not self.choices and self._number(project) is None:
            raise self.entry.error(f"{TOPICS[str(self.answer)]} has no value at this step.")

    def shown(self, project: Project) -> str:
        return str(self.answer) if self.choices else amount(self._number(project))


@dataclass(frozen=True)
class Step:
    """With nothing to wait for and nothing to ask, it is only read."""

    title: str
    text: str
    task: str = ""
    hint: str = ""
    done: str = ""
    load: Load | None = None
    sets: Mapping[str, Fact] = field(default_factory=dict)
    until: Mapping[str, Fact] = field(default_factory=dict)
    ask: Ask | None = None

    @property
    def takes_over(self) -> bool:
        """Whether starting it changes what the student is looking at."""
        return self.load is not None or bool(self.sets)

    def started(self, scene: Scene, progress: Progress = no_progress) -> Scene:
        if self.load:
            scene = Scene(self.load(progress), scene.tab or TABS[0])
        elif "tab" in self.sets:
            # An open working would cover the tab that the step is about.
            scene = replace(scene, working="")
        return _made(self.sets, scene, progress)

    def is_met(self, scene: Scene) -> bool:
        return all(fact.holds(scene) for fact in self.until.values())

    def carried_out(self, scene: Scene, progress: Progress = no_progress) -> Scene:
        """With the task done for the student."""
        return _made(self.until, scene, progress)


def _made(facts: Mapping[str, Fact], scene: Scene, progress: Progress) -> Scene:
    for fact in facts.values():
        scene = fact.make(scene, progress)
    return scene


@dataclass(frozen=True)
class Lesson:
    title: str
    steps: tuple[Step, ...]


def read_lesson(path: Path) -> Lesson:
    """Checks the file's form. `opening_scene` checks it against its data."""
    top = Entry(_parsed(path), path.name)
    given = top.table(("title", "step"))
    if "title" not in given:
        raise top.error('The lesson needs a title, such as title = "Kappa", before its steps.')
    if not isinstance(steps := given.get("step", top).value, list) or not steps:
        raise top.error("The lesson needs steps. Start each with the line [[step]].")
    entries = [Entry(step, f"{path.name}, step {number}") for number, step in enumerate(steps, 1)]
    return Lesson(given["title"].text(), tuple(_step(entry, path.parent) for entry in entries))


def _parsed(path: Path) -> dict[str, object]:
    try:
        if path.stat().st_size > LARGEST_FILE:
            limit = f"{LARGEST_FILE // 10**6} MB"
            raise InputError(
                f"A lesson is at most {limit}. Keep its data in a file.", file=path.name
            )
        return tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except OSError as error:
        raise InputError(f"It cannot be read: {error.strerror}.", file=path.name) from error
    except UnicodeDecodeError as error:
        raise InputError("A lesson is a text file saved as UTF-8.", file=path.name) from error
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise InputError(f"This is not valid TOML. {error}.", file=path.name) from error


def _step(entry: Entry, folder: Path) -> Step:
    given = entry.table(_STEP_KEYS)
    for key in ("title", "text"):
        if key not in given:
            raise entry.error(f"A step needs a {key}.")
    if "until" in given and "answer" in given:
        raise entry.error("A step waits for an action (until) or asks for an answer, not both.")
    if ("task" in given) != ("until" in given or "answer" in given):
        raise entry.error("A task goes with until or answer: give both or neither.")

    def text(key: str) -> str:
        return given[key].text() if key in given else ""

    return Step(
        *(text("title"), text("text"), text("task"), text("hint"), text("done")),
        load=read_load(given["load"], folder) if "load" in given else None,
        sets=read_facts(given["set"], bounds=False) if "set" in given else {},
        until=read_facts(given["until"], bounds=True) if "until" in given else {},
        ask=_ask(given),
    )


def _ask(given: dict[str, Entry]) -> Ask | None:
    if "answer" not in given:
        for key in given.keys() & {"choices", "within"}:
            raise given[key].error("This goes with an answer, and there is none.")
        return None
    answer = given["answer"]
    if "choices" in given:
        choices = tuple(item.label() for item in given["choices"].items())
        if answer.label() not in choices:
            raise answer.error(f"{quoted(answer.label())} is not one of the choices.")
        return Ask(answer, answer.label(), choices)
    within = abs(given["within"].number()) if "within" in given else None
    if isinstance(answer.value, str) and parse_ratio(answer.value) is None:
        return Ask(answer, answer.one_of(MEASURES), within=within)
    return Ask(answer, answer.number(), within=within)


def opening_scene(lesson: Lesson, progress: Progress = no_progress) -> Scene:
    _rehearse(lesson, progress)
    return lesson.steps[0].started(Scene(Project()), progress)


def _rehearse(lesson: Lesson, progress: Progress) -> None:
    """Goes through the steps, so that a mistake shows when the lesson is opened and not in class.

    An experiment takes too long to run here, so what follows one is unchecked up to the next load.
    """
    scene, known = Scene(Project()), True
    for step in lesson.steps:
        known = known or step.load is not None
        if not known:
            continue
        runs = step.sets.get("run") or step.until.get("run")
        if runs:
            until = {} if "run" in step.sets else _before_run(step.until)
            step = replace(step, sets=_before_run(step.sets), until=until, ask=None)
        scene = step.carried_out(step.started(scene, progress), progress)
        if step.ask:
            step.ask.require_value(scene.project)
        # With no data set, running it is the quickest way to say so.
        if runs and scene.project.dataset is None:
            runs.make(scene, progress)
        known = not runs


def _before_run(facts: Mapping[str, Fact]) -> dict[str, Fact]:
    return dict(takewhile(lambda item: item[0] != "run", facts.items()))
