"""The Data tab: the rows, how each column is read, the models, and what is left out."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLayout, QPlainTextEdit

from core.analysis import doubts, sentences
from core.analysis.contenders import Field
from core.data import Model
from core.edits import readings
from core.edits.data import renamed, with_reversed
from core.errors import Progress
from core.project import Project
from core.reading.choices import Reading, Role
from core.report.sheet import Cell, Sheet
from core.text import counted, listed
from gui.desk import Desk
from gui.tabs.tab import Tab
from gui.widgets.balance import BalanceBar
from gui.widgets.controls import Choice, button
from gui.widgets.grid import InPlaceEditor
from gui.widgets.labels import heading
from gui.widgets.layouts import boxed, column, row, split
from gui.widgets.messages import EmptyState, Notice
from gui.widgets.reading_view import ReadingView
from gui.widgets.sheet_table import SheetTable
from resources.examples import credit_for

_MOST_IN_NOTICE = 2


@dataclass(frozen=True)
class _Shown:
    project: Project
    sentence: str
    warnings: list[str]


def _describe(project: Project, progress: Progress) -> _Shown:
    if data := project.dataset or project.predictions:
        sentence = sentences.class_balance(data)
    elif results := project.reading and project.reading.results:
        models = counted(len(results.models), "model")
        sentence = f"A table of results: {counted(len(results.blocks), 'row')} for {models}."
    else:
        sentence = ""
    return _Shown(project, sentence, doubts.warnings(Field(project)))


class DataTab(Tab[_Shown]):
    def __init__(self, desk: Desk) -> None:
        needs = (
            "Open predictions (a true class with scores or predicted classes), a table of "
            "results, or a data set to experiment on."
        )
        super().__init__(desk, EmptyState("No file is open", needs, desk.ways_in))
        opener = desk.opener
        self._place = 0
        self.view = ReadingView(self, desk.jobs.runner())
        self.view.role_chosen.connect(self._set_role)
        self.file = Choice("File", 18)
        self.file.on_choice(self._look_at)
        self.balance, self.selection = BalanceBar(), Notice("accent")
        self.reload = button("Reload", opener.reload, "Read the files again, keeping your choices")
        tools = row(
            self.file,
            button("Add a file…", opener.choose_more_files, "More models, or the true classes"),
            self.reload,
            button("Import settings…", opener.review, "Separator, encoding, sheet and the like"),
            self.balance,
            grow=self.balance,
        )
        self.notes = QPlainTextEdit(readOnly=True, tabChangesFocus=True)
        self.notes.setAccessibleName("Notes")
        self._models_box = boxed(self._build_models())
        roles = boxed(column(heading("Columns"), self.view.roles, gap=4))
        notes = boxed(column(heading("Left out and assumed"), self.notes, gap=4))
        side = column(roles, self._models_box, notes)
        side.setStretch(0, 5)
        side.setStretch(2, 3)
        rows = boxed(column(self.selection, self.view.preview, grow=self.view.preview))
        middle = split(Qt.Orientation.Horizontal, (rows, 3), (boxed(side), 2))
        self.body.setLayout(column(tools, middle, grow=middle))

    def _build_models(self) -> QLayout:
        self.models = SheetTable("Models", most_rows=4)
        self.models.icons = self.desk.swatch
        self.models.row_opened.connect(self._rename)
        self.rename = button("Rename", self._rename)
        self.reverse = button("Reverse", self._reverse, "Swap which end of the scores is positive")
        self.remove = button("Remove", self._remove)
        title = row(heading("Models"), None, self.rename, self.reverse, self.remove, gap=4)
        return column(title, self.models, gap=4)

    def has_content(self, project: Project) -> bool:
        return project.reading is not None or project.predictions is not None

    def work(self, project: Project) -> Callable[[Progress], _Shown]:
        return partial(_describe, project)

    def present(self, result: _Shown) -> None:
        project, reading = result.project, result.project.reading
        self.answer.say(result.sentence, _contents(project))
        left_out = [str(entry) for entry in reading.left_out] if reading else []
        self.notice.say(" ".join([*left_out, *result.warnings][:_MOST_IN_NOTICE]))
        credits = [credit_for(one.path) for one in reading.sources] if reading else []
        notes = [*project.notes, *result.warnings] or ["No row is left out."]
        self.notes.setPlainText("\n".join(filter(None, [*notes, *credits])))
        self.balance.show_data(project.dataset or project.predictions)
        self._show_file(reading)
        self._show_models(project)

    def forget(self) -> None:
        self.view.show_plan(None)

    def _show_file(self, reading: Reading | None) -> None:
        plans, rows = reading.plans if reading else [], self.desk.rows
        if rows and rows.plan in plans:
            self._place = plans.index(rows.plan)
        self._place = min(self._place, max(len(plans) - 1, 0))
        self.file.offer(dict(enumerate(plan.table.name for plan in plans)), self._place)
        self.file.setVisible(len(plans) > 1)
        self.reload.setEnabled(bool(reading and any(one.path for one in reading.sources)))
        if rows:
            self.view.show_plan(rows.plan, rows.rows)
        else:
            self.view.show_plan(plans[self._place] if plans else None)
        offer = {"Show all rows": partial(self._look_at, self._place)}
        self.selection.say(f"{rows.description}." if rows else "", offer)

    def _show_models(self, project: Project) -> None:
        models = project.predictions.models if project.predictions else ()
        rows = [[Cell(model.name, tip=model.name), Cell(_gives(model))] for model in models]
        self.models.show_sheet(Sheet("Models", ["Model", "Gives"], rows))
        self._models_box.setVisible(bool(models))
        if models and self.models.current_row is None:
            self.models.go_to(0)
        self.remove.setEnabled(len(models) > 1 and project.experiment is None)

    def _look_at(self, place: int) -> None:
        self._place, self.desk.rows = place, None
        self.refresh()

    def _set_role(self, name: str, role: str) -> None:
        place = self._place
        self.desk.opener.revise(
            "Change a role",
            lambda own, progress: readings.with_role(own, place, name, Role(role), progress),
        )

    @property
    def _model(self) -> str:
        return self.models.sheet.rows[self.models.current_row or 0][0].text

    def _rename(self) -> None:
        old, part = self._model, self.models.cell_rect(max(self.models.currentIndex().row(), 0), 0)

        def finish(new: str) -> None:
            self.edit(self.models, "Rename", lambda own: renamed(own, old, new), part=part)

        InPlaceEditor(self.models, part, old, finish)

    def _reverse(self) -> None:
        self.edit(self.reverse, "Reverse the scores", lambda own: with_reversed(own, self._model))

    def _remove(self) -> None:
        name = self._model
        self.desk.opener.revise(
            "Remove a model", lambda own, progress: readings.without_model(own, name, progress)
        )


def _gives(model: Model) -> str:
    parts = []
    if model.scores:
        parts.append(f"scores ({'lower' if model.reversed else 'higher'} is positive)")
    if model.predicted is not None:
        parts.append("predicted classes")
    return listed(parts)


def _contents(project: Project) -> str:
    if predictions := project.predictions:
        folds = f" in {counted(len(predictions.folds.names), 'fold')}" if predictions.folds else ""
        models = counted(len(predictions.models), "model")
        return f'Predictions of {models}{folds}. The true class is "{predictions.truth_name}".'
    if dataset := project.dataset:
        features = counted(len(dataset.features), "feature")
        return f'A data set of {features}, with the class in "{dataset.truth_name}".'
    return "The Compare tab has the verdict."
