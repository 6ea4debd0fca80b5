"""What a report or a workbook is about. Each costly result is worked out once."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from core.analysis.contenders import Contender, Field
from core.analysis.experiment import Findings, findings_of
from core.analysis.lead import Lead, lead
from core.analysis.points import Assessment, assessments
from core.analysis.uncertainty import with_intervals
from core.analysis.verdicts import verdict_of
from core.comparison.verdict import Verdict
from core.errors import InputError, Progress, no_progress
from core.metrics.value import Value
from core.project import InputFile, Project

OPTIMISTIC = "Optimistic: these models were tested on the very rows that they were trained on."


@dataclass(frozen=True, eq=False)
class Subject:
    """`notes` and `other_files` are for what the caller knows and the project does not."""

    project: Project
    progress: Progress = no_progress
    notes: Sequence[str] = ()
    other_files: Sequence[InputFile] = ()

    @cached_property
    def models(self) -> list[Assessment]:
        return assessments(self.project)

    @cached_property
    def field(self) -> Field:
        """Everything that is shown, with the leader in focus whichever the user last looked at."""
        return Field(replace(self.project, focus=self.leader.name if self.leader else None))

    @cached_property
    def candidates(self) -> Field:
        """Those that can be recommended. Beside models, a typed matrix is only a what-if."""
        project = replace(self.project, matrices={}) if self.models else self.project
        first = Field(project)
        leader = first.ranking[0][0] if first.ranking else first.focus
        return Field(replace(project, focus=leader.name if leader else None))

    @property
    def leader(self) -> Contender | None:
        return self.candidates.focus

    @cached_property
    def lead(self) -> Lead | None:
        return lead(self.candidates, self.progress)

    def best(self, most: int) -> Field:
        """The field less all but so many, for a picture that more would crowd."""
        others = {one.name for one in self.from_the_best[most:] if one is not self.field.focus}
        return Field(replace(self.field.project, hidden=self.project.hidden | others))

    @cached_property
    def from_the_best(self) -> list[Contender]:
        ranked = [one for one, _ in self.field.ranking]
        return ranked + [one for one in self.field.contenders if one not in ranked]

    @property
    def has_positive(self) -> bool:
        """Whether one class is singled out, as it always is among two."""
        labels = self.leader.labels if self.leader else ()
        return len(labels) == 2 or self.project.chosen_positive(labels) is not None

    @cached_property
    def intervals(self) -> dict[str, dict[str, Value]]:
        found: dict[str, dict[str, Value]] = {}
        for one in self.models:
            self.progress("Finding intervals", len(found) / len(self.models))
            found[one.name] = with_intervals(one)
        return found

    @property
    def can_compare(self) -> bool:
        return self.project.results is not None or len(self.models) > 1

    @cached_property
    def _comparison(self) -> Verdict | str:
        try:
            return verdict_of(self.project, self.progress) if self.can_compare else ""
        except InputError as error:
            return f"The models could not be compared. {error}"

    @property
    def verdict(self) -> Verdict | None:
        return self._comparison if isinstance(self._comparison, Verdict) else None

    @property
    def why_no_verdict(self) -> str:
        return self._comparison if isinstance(self._comparison, str) else ""

    @cached_property
    def findings(self) -> Findings | None:
        return findings_of(self.project, self.progress) if self.models else None

    @property
    def optimistic(self) -> bool:
        """Whether the models were tested on the rows that they were trained on."""
        return self.findings is not None and self.findings.optimistic

    @property
    def blocks_are_rows(self) -> bool:
        """Whether a table by fold would give individual rows away, as with leave-one-out."""
        predictions = self.project.predictions
        by_predictions = self.verdict is not None and bool(self.verdict.metric_key)
        return by_predictions and predictions is not None and predictions.leave_one_out

    @property
    def all_notes(self) -> list[str]:
        return list(dict.fromkeys([*self.project.notes, *self.notes]))

    @property
    def guesses(self) -> list[str]:
        """What the files left open and nobody has settled."""
        questions = self.project.reading.questions if self.project.reading else []
        return [f"Still open, and so guessed: {question.text}" for question in questions]
