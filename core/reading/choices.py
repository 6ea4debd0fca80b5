"""What a reading is made from (sources and the user's choices), and what it gives."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from pathlib import Path

import numpy as np

from core.data import DataSet, Integers, Predictions, Results
from core.errors import InputError
from core.labels import label_key
from core.metrics.confusion import Confusion, Costs
from core.reading.digest import Digest
from core.reading.table import Column, Format, LeftOut, Table
from core.text import listed, quoted


class Kind(StrEnum):
    PREDICTIONS = "Predictions"
    TRUTH = "True classes only"
    SCORES = "Scores of one class"
    RESULTS = "Table of results"
    MATRIX = "Confusion matrix"
    COSTS = "Cost matrix"
    DATASET = "Data set"


class Role(StrEnum):
    TRUTH = "True class"
    SCORE = "Score"
    PREDICTED = "Predicted class"
    FOLD = "Fold"
    ID = "Id"
    MODEL = "Model name"
    DATASET = "Data set name"
    SPLIT = "Train or test"
    GROUP = "Group of rows"
    VALUE = "Value"
    FEATURE = "Feature"
    LABEL = "Class name"
    UNUSED = "Not used"


ROLES_OF_KIND = {
    Kind.PREDICTIONS: (
        *(Role.TRUTH, Role.SCORE, Role.PREDICTED, Role.FOLD, Role.ID, Role.MODEL),
        *(Role.DATASET, Role.SPLIT, Role.UNUSED),
    ),
    Kind.TRUTH: (Role.TRUTH, Role.ID, Role.FOLD, Role.DATASET, Role.SPLIT, Role.UNUSED),
    Kind.SCORES: (Role.SCORE, Role.UNUSED),
    Kind.RESULTS: (Role.VALUE, Role.FOLD, Role.DATASET, Role.MODEL, Role.GROUP, Role.UNUSED),
    Kind.MATRIX: (Role.VALUE, Role.LABEL, Role.UNUSED),
    Kind.COSTS: (Role.VALUE, Role.LABEL, Role.UNUSED),
    Kind.DATASET: (Role.TRUTH, Role.FEATURE, Role.ID, Role.UNUSED),
}
CHOSEN = "You chose this."
ALL_GROUPS = "all"


@dataclass(frozen=True)
class Use:
    """A column's role and the reason for it.

    A score or a prediction belongs to `model`; `label` is the key of the class that a score is for.
    """

    role: Role
    reason: str
    model: str = ""
    label: str | None = None


_UNCALLED_FOR = Use(Role.UNUSED, "Nothing calls for it.")


@dataclass(frozen=True)
class Question:
    """Something that the file cannot tell. The reading goes on with a best guess."""

    text: str
    flag: str


@dataclass(frozen=True, eq=False)
class Source:
    """A file or pasted text, its cells, and what the user has said about it."""

    table: Table
    path: Path | None = None
    text: str | None = None
    format: Format = field(default_factory=Format)
    kind: Kind | None = None
    roles: Mapping[str, Role] = field(default_factory=dict)
    transposed: bool | None = None
    # Of the file as it was when read; empty for pasted text.
    digest: Digest = field(default_factory=Digest)


@dataclass(frozen=True)
class Choices:
    """What the user has said about all the files together. Models go by their names as read."""

    positive: str | None = None
    lower_is_positive: frozenset[str] = frozenset()
    # Only the models whose columns the user has named.
    named_models_only: bool = False
    metric: str | None = None
    higher_is_better: bool | None = None
    group: str | None = None
    across_datasets: bool = False
    renamed: Mapping[str, str] = field(default_factory=dict)
    removed: frozenset[str] = frozenset()

    def name_as_read(self, name: str) -> str:
        return next((old for old, new in self.renamed.items() if new == name), name)


@dataclass(eq=False)
class Plan:
    """How one table is read. Detection fills it in."""

    table: Table
    kind: Kind
    uses: dict[str, Use] = field(default_factory=dict)
    questions: list[Question] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    transposed: bool = False

    @staticmethod
    def start(source: Source, kind: Kind) -> "Plan":
        """A plan that holds just the roles that the user has chosen."""
        plan = Plan(source.table, kind)
        for name, role in source.roles.items():
            if (column := source.table.find(name)) and role in ROLES_OF_KIND[kind]:
                plan.give(column, role, CHOSEN)
        return plan

    def give(self, column: Column, role: Role, reason: str) -> None:
        self.uses[column.name] = Use(role, reason)

    def suggest_scores(self, columns: Iterable[Column], reason: str) -> None:
        """Those that already have a role keep it."""
        for column in columns:
            self.uses.setdefault(column.name, Use(Role.SCORE, reason))

    def is_chosen(self, column: Column) -> bool:
        return self.use(column).reason == CHOSEN

    def use(self, column: Column) -> Use:
        return self.uses.get(column.name, _UNCALLED_FOR)

    @property
    def free(self) -> list[Column]:
        return [column for column in self.table.columns if column.name not in self.uses]

    def having(self, *roles: Role) -> list[Column]:
        return [column for column in self.table.columns if self.use(column).role in roles]

    def first(self, role: Role) -> Column | None:
        return next(iter(self.having(role)), None)

    def ask(self, text: str, flag: str) -> None:
        self.questions.append(Question(text, flag))

    def note(self, text: str) -> None:
        self.notes.append(f"{self.table.name}: {text}")

    def error(self, problem: str, flag: str = "", column: str = "") -> InputError:
        return InputError(problem, file=self.table.name, column=column, flag=flag)


@dataclass(frozen=True, eq=False)
class Origin:
    """Which plan's table a model's rows come from, and which rows; None is all, in order."""

    plan: Plan
    rows: Integers | None


@dataclass(eq=False)
class Reading:
    """All that came of reading some sources. With an `error`, only `plans` can be relied on."""

    sources: tuple[Source, ...]
    choices: Choices
    plans: list[Plan] = field(default_factory=list)
    predictions: Predictions | None = None
    positive: str | None = None
    origins: dict[str, Origin] = field(default_factory=dict)
    results: Results | None = None
    groups: tuple[str, ...] = ()
    group: str | None = None
    matrices: dict[str, Confusion] = field(default_factory=dict)
    costs: Costs | None = None
    dataset: DataSet | None = None
    questions: list[Question] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    left_out: list[LeftOut] = field(default_factory=list)
    error: InputError | None = None

    @property
    def question(self) -> Question | None:
        """Everything that is still open, as one question."""
        if not self.questions:
            return None
        texts = dict.fromkeys(question.text for question in self.questions)
        flags = dict.fromkeys(question.flag for question in self.questions)
        return Question(" ".join(texts), " and ".join(flags))

    def choose_group(self, wanted: str, plan: Plan) -> None:
        found = [name for name in self.groups if label_key(name) == label_key(wanted)]
        if not found:
            groups = listed(map(quoted, self.groups[1:]))
            raise plan.error(f"It has no group {quoted(wanted)}. It has {groups}.", "--group NAME")
        self.group = found[-1]

    def leave_out(self, table: Table, rows: Integers, reason: str) -> None:
        if len(rows):
            self.left_out.append(LeftOut(table.name, reason, table.lines_of(np.sort(rows))))

    @property
    def all_notes(self) -> list[str]:
        return [*map(str, self.left_out), *dict.fromkeys(self.notes)]

    def settled(self) -> "Reading":
        """Itself, for a caller who cannot answer a question."""
        if self.error:
            raise self.error
        if question := self.question:
            raise InputError(question.text, flag=question.flag)
        return self
