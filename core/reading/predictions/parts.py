"""Cuts tables of predictions into parts, one for each stacked model, and lines their rows up."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from core import limits
from core.data import Integers, Mask, group_rows
from core.errors import InputError
from core.reading.choices import Plan, Reading, Role
from core.reading.columns.pairing import combined, is_unique, match, ranked, shared_codes
from core.reading.habits import only_says
from core.reading.predictions.folds import fold_columns
from core.reading.predictions.held_out import rows_to_judge
from core.reading.table import Column
from core.text import listed, quoted, unused_name


@dataclass(eq=False)
class Part:
    """Rows of one table that hold each case once per fold: a whole file, or one stacked model."""

    plan: Plan
    rows: Integers | None
    stacked_as: str = ""
    # Each model's name, and the name that the plan knows its columns by.
    models: dict[str, str] = field(default_factory=dict)

    def of(self, values: NDArray[Any]) -> NDArray[Any]:
        return values if self.rows is None else values[self.rows]

    def table_rows(self, chosen: Integers | Mask) -> Integers:
        return np.arange(self.plan.table.rows)[chosen] if self.rows is None else self.rows[chosen]

    @property
    def selection(self) -> Integers | slice:
        return slice(None) if self.rows is None else self.rows

    @property
    def size(self) -> int:
        return self.plan.table.rows if self.rows is None else len(self.rows)

    @cached_property
    def truth(self) -> Column:
        return self.plan.having(Role.TRUTH)[0]

    @property
    def title(self) -> str:
        return quoted(self.stacked_as) if self.stacked_as else self.plan.table.name

    @cached_property
    def _outputs(self) -> dict[tuple[Role, str], list[Column]]:
        found = defaultdict(list)
        for column in self.plan.having(Role.SCORE, Role.PREDICTED):
            use = self.plan.use(column)
            found[use.role, use.model].append(column)
        return found

    def columns(self, role: Role, model: str | None = None) -> list[Column]:
        """The scores or the predicted classes of one model, or of all."""
        wanted = self.models.values() if model is None else [self.models[model]]
        return [column for name in wanted for column in self._outputs.get((role, name), ())]


def parts_of(reading: Reading, plans: list[Plan]) -> list[Part]:
    """The parts that have a model left, each model under a name of its own."""
    parts = [part for plan in plans for part in _stacked(reading, plan)]
    names = _name_models(parts, reading.choices.removed)
    scores = {column.name for plan in plans for column in plan.having(Role.SCORE)}
    if unknown := reading.choices.lower_is_positive - names - scores:
        problem = f"{listed(map(quoted, sorted(unknown)))} is not a score."
        models = f"The models are {listed(sorted(names))}."
        raise InputError(f"{problem} {models}", flag="--lower-is-positive COL")
    if not any(part.models for part in parts):
        raise InputError("Every model has been removed.")
    return [part for part in parts if part.models]


def _stacked(reading: Reading, plan: Plan) -> list[Part]:
    rows = rows_to_judge(reading, plan)
    stack = plan.having(Role.MODEL)
    if not stack:
        return [Part(plan, rows)]
    keys = [Part(plan, rows).of(column.keys()[0]) + 1 for column in stack]
    nameless = np.all([key == 0 for key in keys], axis=0)
    if nameless.all():
        raise plan.error("No row names its model.", "--model-column COL", stack[0].name)
    rows = np.arange(plan.table.rows) if rows is None else rows
    reading.leave_out(plan.table, rows[nameless], "with no model name")
    used, codes = ranked(combined(keys))
    limits.check(len(used) - int(nameless.any()), limits.MODELS, "models")
    groups = group_rows(codes.astype(np.int16), len(used))
    named = [rows[group] for group in groups if not nameless[group[0]]]
    named.sort(key=lambda group: int(group[0]))
    return [Part(plan, group, _stacked_name(stack, int(group[0]))) for group in named]


def _stacked_name(stack: list[Column], row: int) -> str:
    """A setting goes with its name, as in mtry=2."""
    names = []
    for column in stack:
        text = column.text(row).strip()
        is_setting = column.numeric and not only_says(column.name, "model")
        names.append(f"{column.name}={text}" if is_setting else text)
    return " ".join(names).strip()


def _name_models(parts: list[Part], removed: frozenset[str]) -> set[str]:
    """Fills in each part's models, and gives all the names, those of removed models too."""
    own: dict[Part, list[str]] = {}
    for part in parts:
        columns = part.plan.having(Role.SCORE, Role.PREDICTED)
        own[part] = list(dict.fromkeys(part.plan.use(column).model for column in columns))

    def plain(part: Part, model: str) -> str:
        outer = part.stacked_as or ("" if model else part.plan.table.stem)
        return outer if outer and len(own[part]) == 1 else f"{outer} {model}".strip()

    uses = Counter(plain(part, model) for part in parts for model in own[part])
    limits.check(uses.total(), limits.MODELS, "models")
    taken: set[str] = set()
    for part in parts:
        for model in own[part]:
            name, stem = plain(part, model), part.plan.table.stem
            if uses[name] > 1 and name != stem:
                name = stem if len(own[part]) == 1 and not part.stacked_as else f"{stem} {name}"
            name = unused_name(name, taken)
            taken.add(name)
            if name not in removed:
                part.models[name] = model
    return taken


def line_up(reading: Reading, parts: list[Part], truths: list[Integers]) -> None:
    """Pairs by id and fold; by position only where the truths match row for row."""
    errors = []
    for levels in _ways_to_pair(parts):
        matched = match(list(zip(*levels, strict=True)))
        if error := _mismatch(parts, truths, matched):
            errors.append(error)
            continue
        for part, rows in zip(parts, matched, strict=True):
            if len(rows) < part.size:
                lacking = part.table_rows(np.delete(np.arange(part.size), rows))
                reading.leave_out(part.plan.table, lacking, "that another model lacks")
            part.rows = part.table_rows(rows)
        return
    if errors:
        raise errors[0]
    sizes = listed(f"{part.title} has {part.size:,}" for part in parts)
    problem = f"The models do not have the same number of rows ({sizes}), and no id pairs them."
    stacked = any(part.stacked_as for part in parts)
    flag = "--id COL, or --ignore COL if it names no models" if stacked else "--id COL"
    raise InputError(problem, flag=flag)


def _ways_to_pair(parts: list[Part]) -> list[list[list[Integers]]]:
    """Each way is the levels of a key, and each level has every part's codes."""

    def codes(columns: list[Column]) -> list[Integers]:
        distinct = list(dict.fromkeys(columns))
        shared = dict(zip(distinct, shared_codes(distinct), strict=True))
        return [part.of(shared[column]) for part, column in zip(parts, columns, strict=True)]

    by_fold = [fold_columns(part.plan) for part in parts]
    same_folds = len({len(columns) for columns in by_fold}) == 1
    folds = [codes(list(level)) for level in zip(*by_fold, strict=True)] if same_folds else []
    id_columns = [column for part in parts for column in part.plan.having(Role.ID)[:1]]
    ways = []
    if len(id_columns) == len(parts):
        ids = codes(id_columns)
        ways.append([ids] if all(map(is_unique, ids)) else [ids, *folds])
    # An unnamed index may only number the rows of its own file.
    by_position = not ways or not all(column.named for column in id_columns)
    if by_position and len({part.size for part in parts}) == 1:
        anywhere: list[Integers] = [np.zeros(part.size, np.intp) for part in parts]
        ways.append([anywhere, *folds])
    return ways


def _mismatch(
    parts: list[Part], truths: list[Integers], matched: list[Integers]
) -> InputError | None:
    if len(matched[0]) == 0:
        names = listed(part.title for part in parts)
        return InputError(f"{names} have no id and fold in common.", flag="--id COL")
    first = truths[0][matched[0]]
    for part, truth, rows in zip(parts[1:], truths[1:], matched[1:], strict=True):
        differs = (truth[rows] != first) & (truth[rows] >= 0) & (first >= 0)
        if differs.any():
            at = differs.argmax()
            row, other = part.table_rows(rows[at]), parts[0].table_rows(matched[0][at])
            return part.plan.table.error(
                f"The true class here differs from that on line {parts[0].plan.table.lines[other]} "
                f"of {parts[0].plan.table.name}, which it pairs with. "
                "Models are compared on the same cases, in the same order or with an id.",
                part.truth,
                int(row),
                "--id COL",
            )
    return None
