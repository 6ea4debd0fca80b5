"""An exercise, its questions, and the chance that it is drawn by."""

import random
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import TypeVar

from core.project import Project
from core.report.sheet import Sheet
from core.teaching.answers import Feedback, check_choice, check_number
from core.teaching.workings.topics import Topic, working_of
from core.teaching.workings.working import Working

T = TypeVar("T")


@dataclass(frozen=True)
class Question:
    """`shown` is the answer in the key. With `choices` it is one of them, and has no number."""

    text: str
    topic: Topic
    shown: str
    number: float | None = None
    tolerance: float = 0.0
    slips: Mapping[str, float | None] = field(default_factory=dict)
    choices: tuple[str, ...] = ()

    def check(self, typed: str) -> Feedback:
        if self.number is None:
            return check_choice(typed, self.shown)
        return check_number(typed, self.number, self.tolerance, self.slips)


@dataclass(frozen=True)
class Exercise:
    """`tables` are what the student is given; `project` holds the same data for the workings."""

    task: str
    tables: Sequence[Sheet]
    questions: Sequence[Question]
    project: Project

    def working(self, question: Question) -> Working:
        return working_of(self.project, question.topic)


class Dice:
    """The same throws for the same seed, on every computer and in every version.

    Of all the generators at hand, only Python's `random()` promises that.
    """

    def __init__(self, seed: str) -> None:
        self._random = random.Random(seed).random

    def between(self, low: int, high: int) -> int:
        """Both ends included."""
        return low + int(self._random() * (high - low + 1))

    def pick(self, items: Sequence[T]) -> T:
        return items[self.between(0, len(items) - 1)]

    def shuffled(self, items: Sequence[T]) -> list[T]:
        return sorted(items, key=lambda _: self._random())
