"""The choices that a comparison is made under."""

from dataclasses import replace
from typing import Any

from PySide6.QtWidgets import QWidget

from core.analysis.comparison import COMPARABLE, design_of, uses_table
from core.comparison.settings import DESIGN_NAMES, TEST_NAMES, Test
from core.comparison.verdict import Verdict
from core.data import Design, Results
from core.edits.results import with_results, with_settings
from core.edits.typed import typed_number
from core.project import Project
from core.text import amount
from gui.tabs.tab import Tab
from gui.widgets.controls import Choice, Field, popover
from gui.widgets.layouts import form, labelled, row

_SOURCES = {True: "The predictions", False: "The table of results"}
_DIRECTIONS = {True: "Higher", False: "Lower"}


class CompareControls(QWidget):
    def __init__(self, tab: Tab[Any]) -> None:
        super().__init__()
        self._tab = tab
        self.source, self.metric_key = Choice("What is compared", 14), Choice("Metric", 13)
        self.metric_name = Field("The table's metric", 7, "Its name")
        self.higher, self.design = Choice("Which values are better", 5), Choice("What a row is", 21)
        self.alpha, self.test = Field("Significance level", 3.2), Choice("Deciding test", 16)
        self.control = Choice("Pairs tested", 16)
        self.overlap = Field("Test size over training size", 6)
        self.negligible = Field("Negligible difference", 6)
        self._more = form(
            ("&Deciding test", self.test),
            ("&Pairs tested", self.control),
            ("&Test size over training size", self.overlap),
            ("&Negligible difference", self.negligible),
        )
        self.options = popover("Options", self._more)
        self._of_predictions = [labelled("&Metric", self.metric_key)]
        self._of_table = [
            labelled("&Metric", self.metric_name),
            labelled("&Better is", self.higher),
        ]
        parts = [self.source, *self._of_predictions, *self._of_table]
        parts += [labelled("&Rows are", self.design), labelled("α", self.alpha), self.options]
        self.setLayout(row(*parts, None, gap=14))
        self._connect()

    def _connect(self) -> None:
        self._on_choice(self.source, "from_predictions")
        self._on_choice(self.metric_key, "metric")
        self._on_choice(self.design, "design")
        self._on_choice(self.test, "test")
        self._on_choice(self.control, "control")
        self.higher.on_choice(
            lambda higher: self._change_table(self.higher, higher_is_better=higher)
        )
        self.metric_name.entered.connect(
            lambda text: self._change_table(self.metric_name, metric=text.strip())
        )
        self._tab.on_entry(
            self.alpha, "Change α", lambda own, text: with_settings(own, alpha=typed_number(text))
        )
        self._on_number(self.overlap, "test_over_train")
        self._on_number(self.negligible, "negligible")

    def _on_choice(self, choice: Choice, setting: str) -> None:
        def change(value: object) -> None:
            label = "Change the comparison"
            self._tab.edit(choice, label, lambda own: with_settings(own, **{setting: value}))

        choice.on_choice(change)

    def _on_number(self, field: Field, setting: str) -> None:
        def change(project: Project, text: str) -> Project:
            return with_settings(project, **{setting: typed_number(text) if text.strip() else None})

        self._tab.on_entry(field, "Change the comparison", change)

    def _change_table(self, cause: QWidget, **changes: Any) -> None:  # noqa: ANN401
        if results := self._tab.project.results:
            changed = replace(results, **changes)
            self._tab.edit(cause, "Change the metric", lambda own: with_results(own, changed))

    def present(self, project: Project, results: Results | None, verdict: Verdict | None) -> None:
        settings, of_table = project.comparison, uses_table(project)
        self.source.offer(_SOURCES, not of_table)
        self.source.setVisible(project.results is not None and project.predictions is not None)
        for part in self._of_predictions:
            part.setVisible(not of_table)
        for part in self._of_table:
            part.setVisible(of_table)
        self.metric_key.offer(
            COMPARABLE, (verdict and verdict.metric_key) or settings.metric or "auc"
        )
        self.metric_name.show_text(results.metric if results else "")
        self.higher.offer(_DIRECTIONS, results and results.higher_is_better)
        self.design.offer(_designs(project), settings.design or _detected(project, results))
        self.alpha.show_number(settings.alpha)
        self._show_options(project, verdict)

    def _show_options(self, project: Project, verdict: Verdict | None) -> None:
        settings = project.comparison
        self.options.setEnabled(verdict is not None)
        if verdict is None:
            return
        self.test.offer({test: TEST_NAMES[test] for test in verdict.deciders}, verdict.deciding)
        controls = {None: "All pairs"} | {name: f"Each against {name}" for name in verdict.models}
        self.control.offer(controls, verdict.settings.control)
        self.overlap.show_number(settings.test_over_train)
        self.overlap.setPlaceholderText(amount(verdict.test_over_train))
        self.negligible.show_number(settings.negligible)
        self.negligible.setPlaceholderText(amount(verdict.negligible))
        self._more.setRowVisible(self.control, len(verdict.models) > 2)
        for field in (self.overlap, self.negligible):
            self._more.setRowVisible(field, Test.CORRECTED_T in verdict.outcomes)


def _designs(project: Project) -> dict[Design, str]:
    """Those that the data can be read as."""
    if uses_table(project):
        return {design: name for design, name in DESIGN_NAMES.items() if design is not Design.CASES}
    has_folds = project.predictions is not None and project.predictions.folds is not None
    return DESIGN_NAMES if has_folds else {Design.CASES: DESIGN_NAMES[Design.CASES]}


def _detected(project: Project, results: Results | None) -> Design | None:
    if results:
        return results.design
    return design_of(project.predictions) if project.predictions else None
