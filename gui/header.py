"""The strip above the tabs: what is open, the positive class, and which models are shown."""

from functools import partial

from PySide6.QtWidgets import QCheckBox, QWidget

from core.analysis.sentences import data_summary
from core.edits.data import with_only_shown, with_positive, with_shown
from core.project import Project
from core.text import counted, shortened
from gui import theme
from gui.desk import Desk
from gui.widgets.controls import Choice, button, menu_button
from gui.widgets.labels import Elided, no_mnemonic, tip
from gui.widgets.layouts import labelled, row
from gui.widgets.swatch import SWATCH_SIZE

# More models than this, or longer names, go into a menu.
_MOST_BOXES = 5
_MOST_LETTERS = 52


class Header(QWidget):
    def __init__(self, desk: Desk) -> None:
        super().__init__()
        document = self._document = desk.document
        self._swatch = desk.swatch
        self._drawn: object = None
        self.summary, self.positive = Elided(bold=True), Choice("Positive class", 9)
        self.positive.on_choice(self._choose_positive)
        self._positive_part = labelled("Positive &class", self.positive)
        self.boxes = [QCheckBox() for _ in range(_MOST_BOXES)]
        for place, box in enumerate(self.boxes):
            box.setIconSize(SWATCH_SIZE)
            box.clicked.connect(partial(self._toggle, place))
        self.models = menu_button("Models", {})
        self.models.menu().aboutToShow.connect(self._fill_menu)
        hint = "See what was left out or assumed"
        self.left_out = button("", lambda: desk.tab_wanted.emit("Data"), hint)
        layout = row(
            self.summary, self.left_out, None, *self.boxes, self.models, self._positive_part, gap=12
        )
        layout.setContentsMargins(10, 4, 8, 2)
        self.setLayout(layout)
        document.changed.connect(self.refresh)

    def refresh(self) -> None:
        project = self._document.project
        classes, names = project.classes, project.names
        positive = classes[project.positive_in(classes)] if classes else None
        summary = data_summary(project) or ("Typed in" if not project.is_empty else "")
        remark = _about_the_reading(project)
        drawn = (summary, remark, classes, positive, names, project.hidden, theme.ink())
        if drawn == self._drawn:
            return
        self._drawn = drawn
        self.summary.setText(summary)
        self.left_out.setText(remark)
        self.left_out.setVisible(bool(remark))
        self.positive.setMinimumContentsLength(min(max(9, len(positive or "")), 24))
        self.positive.offer(classes, positive)
        self._positive_part.setVisible(bool(classes))
        self._show_models(project)

    def _show_models(self, project: Project) -> None:
        names = project.names
        fits = len(names) <= _MOST_BOXES and len("".join(names)) <= _MOST_LETTERS
        boxed = names if fits and (len(names) > 1 or project.hidden & set(names)) else []
        for place, box in enumerate(self.boxes):
            box.setVisible(place < len(boxed))
        for box, name in zip(self.boxes, boxed, strict=False):
            box.setText(no_mnemonic(name))
            box.setToolTip(tip(f"Show or hide {name} in every tab"))
            box.setIcon(self._swatch(name))
            box.setChecked(name not in project.hidden)
        self.models.setVisible(not fits)
        self.models.setText(f"{len(project.shown_names)} of {len(names)} models")

    def _fill_menu(self) -> None:
        menu, project = self.models.menu(), self._document.project
        menu.clear()
        menu.addAction("Show &all", partial(self._show_only, project.names))
        menu.addAction("Show &none", partial(self._show_only, []))
        menu.addSeparator()
        for place, name in enumerate(project.names):
            mark = "" if name in project.hidden else "\t✓"
            text = no_mnemonic(shortened(name, 60)) + mark
            menu.addAction(self._swatch(name), text, partial(self._toggle, place))

    def _toggle(self, place: int, *_: object) -> None:
        name = self._document.project.names[place]
        shown = name in self._document.project.hidden
        label = "Show a model" if shown else "Hide a model"
        self._document.edit(label, lambda project: with_shown(project, name, shown))

    def _show_only(self, names: list[str]) -> None:
        self._document.edit("Show or hide models", lambda project: with_only_shown(project, names))

    def _choose_positive(self, label: str) -> None:
        self._document.edit("Change the positive class", lambda own: with_positive(own, label))


def _about_the_reading(project: Project) -> str:
    """In view on every tab, so that no row goes missing unnoticed."""
    reading = project.reading
    if reading and (rows := sum(len(entry.lines) for entry in reading.left_out)):
        return f"{counted(rows, 'row')} left out"
    return counted(len(reading.notes), "note") if reading and reading.notes else ""
