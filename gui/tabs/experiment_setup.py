"""The Experiment tab's side panel: what to train, what to try, and how to validate."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import Any

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QCheckBox, QFormLayout, QGridLayout, QLabel, QToolButton, QWidget

from core.edits import experiment as edits
from core.edits.typed import typed_number, typed_share
from core.experiment.costs import miss_cost
from core.experiment.names import LEARNERS, REMEDIES, SCHEMES
from core.experiment.setup import KNOBS, SCHEME_NUMBERS, Learner, Remedy, Scheme, Validation
from core.experiment.splits import group_name, groupable
from core.project import Project
from core.text import amount
from gui import theme
from gui.tabs.tab import Tab
from gui.widgets.controls import Choice, Field
from gui.widgets.labels import heading, tip
from gui.widgets.layouts import boxed, column, form, labelled, row

_USUAL_REMEDIES = {
    Remedy.NONE: "Plain learner",
    Remedy.SMOTE: "SMOTE",
    Remedy.OVER: "Over-sampling",
    Remedy.UNDER: "Under-sampling",
    Remedy.METACOST: "MetaCost",
    Remedy.LEAST_COST: "Least cost",
}
_NUMBERS = {"folds": "Folds", "repeats": "Repeats", "train_share": "Train on", "rounds": "Rounds"}


class Folded(QWidget):
    """A title that shows or hides what is under it."""

    def __init__(self, title: str, content: QWidget) -> None:
        super().__init__()
        self.title, self.content = title, content
        self.toggle = QToolButton(autoRaise=True)
        self.toggle.setText(title)
        self.toggle.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self.toggle.setIconSize(QSize(10, 10))
        self.toggle.clicked.connect(lambda: self.unfold(content.isHidden()))
        self.setLayout(column(row(self.toggle, None), content, gap=2))
        self.unfold(False)

    def unfold(self, shown: bool) -> None:
        self.content.setVisible(shown)
        self.toggle.setArrowType(Qt.ArrowType.DownArrow if shown else Qt.ArrowType.RightArrow)

    def count(self, chosen: int, word: str) -> None:
        """What has been chosen out of sight is still told."""
        self.toggle.setText(f"{self.title} ({chosen} {word})" if chosen else self.title)


def _in_two_columns(boxes: Iterable[QCheckBox]) -> QWidget:
    grid = QGridLayout()
    grid.setContentsMargins(0, 0, 0, 0)
    grid.setVerticalSpacing(2)
    for place, box in enumerate(boxes):
        grid.addWidget(box, *divmod(place, 2))
        grid.setColumnStretch(place % 2, 1)
    return boxed(grid)


class SetupPanel(QWidget):
    def __init__(self, tab: Tab[Any]) -> None:
        super().__init__()
        self._tab = tab
        parts = (*self._build_learners(), *self._build_remedies(), *self._build_validation())
        self.setLayout(column(*parts, self._build_settings(), None, gap=5))

    def _tick(self, text: str, hint: str, change: Callable[[Project, bool], Project]) -> QCheckBox:
        box = QCheckBox(text)
        box.setToolTip(tip(hint))
        box.setAccessibleDescription(hint)
        box.clicked.connect(lambda on: self._tab.edit(box, text, lambda own: change(own, on)))
        return box

    def _heading(self, text: str) -> QWidget:
        label = heading(text)
        label.setContentsMargins(0, theme.em(self, 0.35), 0, 0)
        return label

    def _build_learners(self) -> list[QWidget]:
        def box(learner: Learner) -> QCheckBox:
            title, _, meaning = LEARNERS[learner]
            return self._tick(title, meaning, lambda p, on: edits.with_learner(p, learner, on))

        self.learners = {learner: box(learner) for learner in Learner}
        return [heading("Learners"), _in_two_columns(self.learners.values())]

    def _build_remedies(self) -> list[QWidget]:
        def box(remedy: Remedy) -> QCheckBox:
            title, short, meaning = REMEDIES[remedy]
            text, hint = _USUAL_REMEDIES.get(remedy, short), f"{title}\n{meaning}"
            return self._tick(text, hint, lambda p, on: edits.with_remedy(p, remedy, on))

        self.remedies = {remedy: box(remedy) for remedy in Remedy}
        usual = _in_two_columns(self.remedies[remedy] for remedy in _USUAL_REMEDIES)
        others = [box for remedy, box in self.remedies.items() if remedy not in _USUAL_REMEDIES]
        self.more = Folded("More resampling", _in_two_columns(others))
        self.ratio, self._unit = Field("What one miss costs", 3.4, "varies"), QLabel()
        self.ratio.setToolTip("The Matrix tab has the whole cost matrix")
        self._tab.on_entry(self.ratio, "Change the costs", _with_miss_cost)
        costs = boxed(row(labelled("A &miss costs", self.ratio), self._unit, None, gap=5))
        self.cost_sweep = self._tick(
            "Also sweep the cost, from 1 to 100",
            "Plots overall accuracy against recall of the rarest class.",
            lambda project, on: edits.with_setup(project, cost_sweep=on),
        )
        return [self._heading("What to try"), usual, self.more, costs, self.cost_sweep]

    def _build_validation(self) -> list[QWidget]:
        self.scheme = self._choice("Validation scheme", "scheme")
        self.numbers = {name: self._number(name, label) for name, label in _NUMBERS.items()}
        self._labelled = {name: labelled(_NUMBERS[name], own) for name, own in self.numbers.items()}
        self.learning_curve = self._tick(
            "Learning curve",
            "Also trains on 5% to 90% of the rows.",
            lambda project, on: edits.with_setup(project, learning_curve=on),
        )
        numbers = boxed(row(*self._labelled.values(), self.learning_curve, None, gap=12))
        return [self._heading("Validation"), self.scheme, numbers]

    def _choice(self, label: str, name: str) -> Choice:
        def choose(value: object) -> None:
            self._tab.edit(choice, label, lambda own: edits.with_validation(own, **{name: value}))

        choice = Choice(label)
        choice.on_choice(choose)
        return choice

    def _number(self, name: str, label: str, width: float = 3) -> Field:
        def change(project: Project, text: str) -> Project:
            value = typed_share(text) if name == "train_share" else typed_number(text)
            return edits.with_validation(project, **{name: int(value) if value % 1 == 0 else value})

        field = Field(label, width)
        self._tab.on_entry(field, label, change)
        return field

    def _build_settings(self) -> QWidget:
        self.stratified = self._tick(
            "Stratified",
            "Gives every split the same share of each class.",
            lambda project, on: edits.with_validation(project, stratified=on),
        )
        self.group = self._choice("Column whose rows stay together", "group")
        self.seed = self._number("seed", "Seed", 4.5)
        self.knobs = {key: Field(_knob_label(key)) for key in KNOBS}
        for key, field in self.knobs.items():
            self._tab.on_entry(field, _knob_label(key), partial(_with_knob, key))
        self._form: QFormLayout = form(
            ("Keep together", self.group),
            ("Seed", self.seed),
            *((_knob_label(key), field) for key, field in self.knobs.items()),
        )
        self.settings = Folded("Settings", boxed(column(self.stratified, self._form, gap=4)))
        return self.settings

    def present(self, project: Project) -> None:
        setup, dataset = project.setup, project.dataset
        if dataset is None:
            return
        for learner, box in self.learners.items():
            box.setChecked(learner in setup.learners)
        for remedy, box in self.remedies.items():
            box.setChecked(remedy in setup.remedies_run)
            box.setEnabled(not setup.brings_along(remedy))
        self.more.count(len(set(setup.remedies) - _USUAL_REMEDIES.keys()), "ticked")
        classes = dataset.classes
        ratio = miss_cost(project.costs.matrix(classes), project.positive_in(classes))
        self.ratio.show_text("" if ratio is None else amount(ratio))
        self._unit.setText("false alarms" if len(classes) == 2 else "for the positive class")
        self.cost_sweep.setChecked(setup.cost_sweep)
        self.cost_sweep.setEnabled(Remedy.METACOST in setup.remedies)
        self.learning_curve.setChecked(setup.learning_curve)
        self._present_validation(setup.validation)

        columns = {"": "No column"} | {own.name: own.name for own in groupable(dataset)}
        self.group.offer(columns, group_name(dataset, setup.validation))
        for key, field in self.knobs.items():
            field.show_number(setup.knob(key))
            self._form.setRowVisible(field, key in setup.knobs_used)

    def _present_validation(self, validation: Validation) -> None:
        scheme = validation.scheme
        self.scheme.offer({key: about.title for key, about in SCHEMES.items()}, scheme)
        self.scheme.setToolTip(SCHEMES[scheme].meaning)
        for name, field in self.numbers.items():
            show = field.show_percent if name == "train_share" else field.show_number
            show(getattr(validation, name))
            self._labelled[name].setVisible(scheme in SCHEME_NUMBERS[name])
        self.learning_curve.setVisible(scheme is Scheme.HOLD_OUT)
        self.stratified.setChecked(validation.stratified)
        self.seed.show_number(validation.seed)


def _knob_label(key: str) -> str:
    owner = key.partition(".")[0]
    about = LEARNERS[Learner(owner)] if owner in list(Learner) else REMEDIES[Remedy(owner)]
    return f"{about.short}: {KNOBS[key].limits.name}"


def _with_knob(key: str, project: Project, text: str) -> Project:
    return edits.with_knob(project, key, typed_number(text))


def _with_miss_cost(project: Project, text: str) -> Project:
    return edits.with_miss_cost(project, typed_number(text))
