"""The import dialog: how files are read, with the one question that they leave open."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QDialog, QDialogButtonBox, QFormLayout, QWidget

from core.analysis.sentences import class_balance
from core.edits import readings
from core.errors import InputError
from core.reading.choices import ROLES_OF_KIND, Kind, Plan, Reading, Role
from core.text import counted, listed, shortened
from gui import theme
from gui.dialogs.format_form import FormatForm
from gui.jobs import Jobs
from gui.widgets.activity import Activity
from gui.widgets.controls import Choice, Field, button
from gui.widgets.labels import Text, no_mnemonic
from gui.widgets.layouts import boxed, column, form, row, scrolling, split
from gui.widgets.messages import Notice
from gui.widgets.reading_view import ReadingView

_TURNED = {
    Kind.RESULTS: "The rows are the models",
    Kind.MATRIX: "The rows are the predicted classes",
    Kind.COSTS: "The rows are the predicted classes",
}
_MOST_DIRECTIONS = 12


class ImportDialog(QDialog):
    """`reading` is the result, once it is accepted. Until then nothing else changes."""

    def __init__(self, parent: QWidget, reading: Reading) -> None:
        super().__init__(parent)
        self.setWindowTitle("Import")
        self.reading = reading
        self.jobs = Jobs(self)
        self._runner = self.jobs.runner()
        self._runner.cancelled.connect(lambda: self._present(self.reading))
        self.finished.connect(self.jobs.close)
        self._place = _first_in_doubt(reading)
        self._build()
        self._connect()
        self._present(reading)
        self.resize(theme.em(self, 60), theme.em(self, 35))
        self.resize(self.size().boundedTo(self.screen().availableSize() * 0.92))

    def _build(self) -> None:
        self.notice, self.format = Notice(), FormatForm()
        self.view = ReadingView(self, self.jobs.runner())
        self.file, self.kind = Choice("File"), Choice("What the file holds")
        self.positive, self.group = Choice("Positive class"), Choice("Rows to use")
        self.truth = Choice("Column of true classes")
        self.higher = Choice("Which values are better")
        self.metric_name = Field("Metric", 12, "Its name in the table")
        self.turned = QCheckBox()
        self.remove = button("Remove", lambda: self._revise_file(readings.without_source))
        self._file_row = boxed(row(self.file, self.remove, grow=self.file))
        self.directions = [QCheckBox() for _ in range(_MOST_DIRECTIONS)]
        self.found = Text()
        self.found.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.form: QFormLayout = form(
            ("&File", self._file_row),
            ("&It holds", self.kind),
            ("&True class", self.truth),
            ("Positive &class", self.positive),
            ("&Metric", self.metric_name),
            ("&Better is", self.higher),
            ("R&ows to use", self.group),
            ("", self.turned),
        )
        choices = scrolling(boxed(column(self.form, *self.directions, self.found, None, gap=5)))
        side = split(Qt.Orientation.Vertical, (choices, 3), (self.view.roles, 2))
        middle = split(Qt.Orientation.Horizontal, (self.view.preview, 5), (side, 4))
        standard = QDialogButtonBox.StandardButton
        self.buttons = QDialogButtonBox(standard.Ok | standard.Cancel)
        self.ok = self.buttons.button(standard.Ok)
        foot = row(Activity(self.jobs), None, self.buttons)
        self.setLayout(column(self.notice, self.format, middle, foot, grow=middle, margin=12))
        self.ok.setFocus()

    def _connect(self) -> None:
        self.buttons.accepted.connect(self.accept)
        self.buttons.rejected.connect(self.reject)
        self.file.on_choice(self._look_at)
        self.kind.on_choice(lambda kind: self._revise_file(readings.with_kind, kind))
        self.format.changed.connect(lambda own: self._revise_file(readings.with_format, own))
        self.turned.clicked.connect(lambda on: self._revise_file(readings.with_transposed, on))
        self.view.role_chosen.connect(
            lambda name, role: self._revise_file(readings.with_role, name, Role(role))
        )
        for box in self.directions:
            box.clicked.connect(partial(self._reverse, box))
        self.truth.on_choice(lambda name: self._revise_file(readings.with_role, name, Role.TRUTH))
        self.positive.on_choice(lambda label: self._choose(positive=label))
        self.higher.on_choice(lambda higher: self._choose(higher_is_better=higher))
        self.group.on_choice(lambda group: self._choose(group=group))
        self.metric_name.entered.connect(lambda text: self._choose(metric=text.strip() or None))

    def _look_at(self, place: int) -> None:
        self._place = place
        self._present(self.reading)

    def _choose(self, **changes: object) -> None:
        self._revise(lambda own, progress: readings.with_choices(own, progress, **changes))

    def _revise_file(self, change: Callable[..., Reading], *arguments: object) -> None:
        place = self._place
        self._revise(lambda reading, progress: change(reading, place, *arguments, progress))

    def _revise(self, revision: readings.Revision) -> None:
        self.ok.setEnabled(False)
        self._runner.start(partial(revision, self.reading), self._present, self._fail, "Reading")

    def _fail(self, error: InputError) -> None:
        self.notice.say(str(error), tone="error")

    def accept(self) -> None:
        if self.ok.isEnabled():
            self.reading = readings.answered(self.reading)
            super().accept()

    def _present(self, reading: Reading) -> None:
        self.reading = reading
        self._place = min(self._place, len(reading.sources) - 1)
        plan = reading.plans[self._place] if reading.plans else None
        if reading.error:
            self._fail(reading.error)
        else:
            self.notice.say(reading.question.text if reading.question else "", tone="warning")
        self.format.show_source(reading.sources[self._place])
        self.view.show_plan(plan)
        self._show_choices(reading, plan)
        self._show_directions(reading)
        self.found.setText("" if reading.error else _what_was_found(reading))
        self.ok.setEnabled(reading.error is None)
        self.ok.setDefault(True)

    def _show_choices(self, reading: Reading, plan: Plan | None) -> None:
        results, predictions = reading.results, reading.predictions
        self.file.offer(dict(enumerate(one.table.name for one in reading.sources)), self._place)
        self.kind.offer(list(Kind), plan and plan.kind)
        has_truth = plan is not None and Role.TRUTH in ROLES_OF_KIND[plan.kind]
        truth = plan.first(Role.TRUTH) if plan else None
        self.truth.offer(
            [own.name for own in plan.table.columns] if plan else (), truth and truth.name
        )
        self.positive.offer(predictions.classes if predictions else (), reading.positive)
        self.higher.offer({True: "Higher", False: "Lower"}, results and results.higher_is_better)
        self.group.offer(reading.groups, reading.group)
        self.metric_name.show_text(results.metric if results else "")
        self.turned.setText(_TURNED.get(plan.kind, "") if plan else "")
        self.turned.setChecked(bool(plan and plan.transposed))
        for field, shown in (
            (self._file_row, len(reading.sources) > 1),
            (self.kind, plan is not None),
            (self.truth, has_truth),
            (self.positive, predictions is not None),
            (self.metric_name, plan is not None and plan.kind is Kind.RESULTS),
            (self.higher, results is not None),
            (self.group, bool(reading.groups)),
            (self.turned, bool(self.turned.text())),
        ):
            self.form.setRowVisible(field, shown)

    def _show_directions(self, reading: Reading) -> None:
        models = reading.predictions.models if reading.predictions else ()
        scored = [model for model in models if model.scores][:_MOST_DIRECTIONS]
        for place, box in enumerate(self.directions):
            box.setVisible(place < len(scored))
        for box, model in zip(self.directions, scored, strict=False):
            box.setText(f"{no_mnemonic(shortened(model.name, 24))}: lower is positive")
            box.setProperty("model", model.name)
            box.setChecked(model.reversed)

    def _reverse(self, box: QCheckBox, *_: object) -> None:
        name, lower = box.property("model"), box.isChecked()
        self._revise(lambda own, told: readings.with_lower_is_positive(own, name, lower, told))


def _first_in_doubt(reading: Reading) -> int:
    unread = [place for place, one in enumerate(reading.sources) if not one.table.columns]
    asking = [place for place, plan in enumerate(reading.plans) if plan.questions]
    return [*unread, *asking, 0][0]


def _what_was_found(reading: Reading) -> str:
    lines = []
    if data := reading.predictions or reading.dataset:
        lines.append(class_balance(data))
    if reading.predictions:
        names = [model.name for model in reading.predictions.models]
        lines.append(f"{counted(len(names), 'model')}: {listed(names)}.")
    if results := reading.results:
        models = counted(len(results.models), "model")
        lines.append(
            f"{counted(len(results.blocks), 'row')} of {models}: {listed(results.models)}."
        )
    return "\n".join([*lines, *(reading.all_notes or ["No row is left out."])])
