"""The ROC tab's side panel: the rule, the threshold and the stakes, and what they come to."""

from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtWidgets import QLabel, QWidget

from core.analysis.contenders import Contender
from core.charts.matrices import confusion_heat
from core.curves.rules import RULE_WORDS, Rule, RuleKind
from core.edits.matrices import with_cost_ratio
from core.edits.point import with_rule, with_rule_kind, with_threshold
from core.edits.typed import typed_number, typed_share
from core.metrics.table import Tally
from core.project import Project
from core.report.curve_sheets import POINT_KEYS, point_sheet
from core.text import amount
from gui.tabs.roc_results import Quick
from gui.tabs.tab import Tab
from gui.widgets.controls import Choice, Field, button
from gui.widgets.labels import Text, heading
from gui.widgets.layouts import boxed, column, form, row, scrolling
from gui.widgets.matrix_grid import MatrixGrid
from gui.widgets.sheet_table import SheetTable

_BY_HAND = "by hand"
_HELD_OUT_COLUMN = 3


class PointPanel(QWidget):
    def __init__(self, tab: Tab[Any]) -> None:
        super().__init__()
        self._tab = tab
        self._one: Contender | None = None
        self.rule, self.share = Choice("Rule for the threshold"), Field("The rule's share", 3.4)
        self.model, self.threshold = Choice("Model"), Field("Threshold", 5.5)
        self.ratio = Field("False alarms that one miss costs", 3.4)
        self.prevalence = Field("Share of positives in use", 6.5, "As counted")
        self.prevalence.setToolTip("Carried through precision, NPV and cost")
        self.matrix = MatrixGrid("Matrix at the threshold", compact=True)
        self.metrics = SheetTable("Metrics at the threshold", most_rows=len(POINT_KEYS))
        self.cap = Text()
        self.use_safe = button("Use the safe threshold", self._use_safe)
        self._ratio_row = boxed(row(self.ratio, QLabel("false alarms"), None))
        self._form = form(
            ("&Rule", boxed(row(self.rule, self.share, grow=self.rule, gap=4))),
            ("&Threshold", boxed(row(self.threshold, self.model, grow=self.model, gap=4))),
            ("A &miss costs", self._ratio_row),
            ("&Prevalence", self.prevalence),
        )
        hint = "How the curve is built, and the formula of any figure here"
        self.working = button("Show the working", self._show_working, hint)
        title = row(heading("Operating point"), None, self.working)
        parts = (self._form, self.cap, row(self.use_safe, None), self.matrix, self.metrics, None)
        self.setLayout(row(scrolling(boxed(column(title, *parts, gap=5)))))
        self._connect()

    def _connect(self) -> None:
        tab = self._tab
        self.rule.on_choice(self._choose_rule)
        self.model.on_choice(tab.desk.focus_on)
        tab.on_entry(self.share, "Change the rule", _with_share)
        tab.on_entry(self.threshold, "Set the threshold", self._with_typed_threshold)
        tab.on_entry(self.ratio, "Change the costs", self._with_ratio)
        tab.on_entry(self.prevalence, "Change the prevalence", _with_prevalence)
        self.metrics.row_opened.connect(self._show_working)
        self.metrics.menu_opening.connect(lambda menu: tab.offer_working(menu, *self._topic))

    @property
    def _topic(self) -> tuple[str, str]:
        if self.metrics.currentIndex().column() == _HELD_OUT_COLUMN:
            return "held_out", self.model.value
        return POINT_KEYS[self.metrics.current_row or 0], self.model.value

    def _show_working(self) -> None:
        of_curve = self.metrics.current_row is None and self._one is not None and self._one.curve
        key, name = self._topic
        self._tab.desk.working_wanted.emit("roc" if of_curve else key, name, "")

    def present(self, result: Quick) -> None:
        one = self._one = result.scene.focus
        project, two_classes = result.project, len(one.labels) == 2
        by_hand = one.name in project.thresholds
        rules: dict[object, str] = {kind: words[0] for kind, words in RULE_WORDS.items()}
        if by_hand:
            rules[_BY_HAND] = "Set by hand"
        self.rule.offer(rules, _BY_HAND if by_hand else project.rule.kind)
        self.share.show_percent(project.rule.value)
        self.share.setVisible(project.rule.kind.takes_share and not by_hand)
        self.model.offer(project.shown_names, one.name)
        self.model.setEnabled(len(project.shown_names) > 1)
        self.threshold.show_text("" if one.threshold is None else one.threshold_text)
        self.threshold.setEnabled(one.curve is not None)
        self.ratio.show_text(amount(one.stakes.ratio) if one.stakes.ratio else "")
        self.prevalence.show_percent(project.prevalence)
        self._form.setRowVisible(self._ratio_row, two_classes)
        self._form.setRowVisible(self.prevalence, two_classes)
        cap = result.cap
        self.cap.say(one.unmet or (cap.sentence if cap else ""))
        self.use_safe.setVisible(bool(cap and not cap.holds and cap.safe_threshold is not None))
        tally = one.two_class_tally
        self.matrix.show_matrix(confusion_heat(one.name, tally.confusion), tally.positive)

    def forget(self) -> None:
        self._one = None

    def show_metrics(self, held_out: Tally | None) -> None:
        if one := self._one:
            self.metrics.show_sheet(
                point_sheet(one.two_class_tally, held_out, len(one.labels) == 2)
            )

    def _choose_rule(self, kind: RuleKind | str) -> None:
        if isinstance(kind, RuleKind) and self._one:
            change = partial(with_rule_kind, kind=kind, shown=self._one)
            self._tab.edit(self.rule, "Change the rule", change)

    def _use_safe(self) -> None:
        rule = Rule(RuleKind.SAFE_FPR, self._tab.project.rule.value)
        self._tab.edit(self.rule, "Change the rule", lambda project: with_rule(project, rule))

    def _with_typed_threshold(self, project: Project, text: str) -> Project:
        return with_threshold(project, self.model.value, typed_number(text))

    def _with_ratio(self, project: Project, text: str) -> Project:
        labels = self._one.labels if self._one else ()
        return with_cost_ratio(project, labels, typed_number(text))


def _with_share(project: Project, text: str) -> Project:
    return with_rule(project, Rule(project.rule.kind, typed_share(text)))


def _with_prevalence(project: Project, text: str) -> Project:
    return replace(project, prevalence=typed_share(text) if text.strip() else None)
