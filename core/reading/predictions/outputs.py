"""Groups the scores and predicted classes of a table into models, and names the models."""

import re
from dataclasses import dataclass, field, replace

from core.reading.choices import Plan, Role
from core.reading.columns.truth import high_side
from core.reading.habits import without
from core.reading.table import Column
from core.text import unused_name


@dataclass
class Output:
    """What may be one model: its score columns by class key, and its predicted classes."""

    stem: str
    scores: dict[str | None, Column] = field(default_factory=dict)
    predicted: Column | None = None

    @property
    def columns(self) -> list[Column]:
        return [*self.scores.values(), *([self.predicted] if self.predicted else [])]


def identity(name: str, truth: Column) -> tuple[str, ...]:
    """The words of a column's name that tell which model it is of."""
    bare = name.replace(f"({truth.name}", "(")
    return without(bare, "score", "predicted", "class", "highest", "filler")


def a_cut_gives(score: Column, labelled: Column) -> bool:
    return high_side(score.sample.numbers, labelled.sample.keys()[0]) is not None


def paired(plan: Plan, truth: Column, outputs: list[Output]) -> list[Output]:
    """Each column of predicted classes with its scores, or else as a model of its own."""
    for column in plan.having(Role.PREDICTED):
        if owner := _owner(plan, truth, column, outputs):
            owner.predicted = column
        else:
            outputs.append(Output(column.name, predicted=column))
    # The confidence of the predicted class adds nothing to the probabilities of all classes.
    full = {identity(output.stem, truth) for output in outputs if len(output.scores) > 1}
    for output in list(outputs):
        lone = None if output.predicted else output.scores.get(None)
        if lone and identity(output.stem, truth) in full and not plan.is_chosen(lone):
            plan.give(lone, Role.UNUSED, "Each class has its own probability.")
            outputs.remove(output)
    place = plan.table.columns.index
    return sorted(outputs, key=lambda output: min(map(place, output.columns)))


def _owner(plan: Plan, truth: Column, predicted: Column, outputs: list[Output]) -> Output | None:
    def gives_it(output: Output) -> bool:
        return any(a_cut_gives(score, predicted) for score in output.scores.values())

    own = identity(predicted.name, truth)
    same = [o for o in outputs if not o.predicted and identity(o.stem, truth) == own]
    if same:
        return max(same, key=lambda output: (len(output.scores), gives_it(output)))
    if len(plan.having(Role.PREDICTED)) > 1:
        return None
    if len(outputs) == 1 and not (own and identity(outputs[0].stem, truth) and predicted.named):
        return outputs[0]
    givers = list(filter(gives_it, outputs))
    return givers[0] if len(givers) == 1 and (len(outputs) == 1 or not own) else None


def name_models(plan: Plan, truth: Column, outputs: list[Output]) -> None:
    taken: set[str] = set()
    for output in outputs:
        own = identity(output.stem, truth)
        if (not own or not output.columns[0].named) and len(outputs) == 1:
            name = ""
        elif (len(output.columns) == 1 and (None in output.scores or output.predicted)) or not own:
            name = output.columns[0].name
        else:
            parts = re.split(r"([\W_]+)", output.stem)
            kept = [place for place, part in enumerate(parts) if identity(part, truth)]
            name = "".join(parts[kept[0] : kept[-1] + 1]) if kept else output.stem
        name = unused_name(name, taken)
        taken.add(name)
        for label, column in output.scores.items():
            plan.uses[column.name] = replace(plan.use(column), model=name, label=label)
        if output.predicted:
            plan.uses[output.predicted.name] = replace(plan.use(output.predicted), model=name)
