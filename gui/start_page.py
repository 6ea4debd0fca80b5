"""The first screen: a place to drop a file, and every other way in."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPalette, QPen, QShowEvent
from PySide6.QtWidgets import QPushButton, QWidget

from gui import recent, theme
from gui.desk import Desk
from gui.widgets.controls import button
from gui.widgets.labels import Elided, Text, heading, tip
from gui.widgets.layouts import boxed, column, row, scrolling
from resources.examples import EXAMPLES

_RECENT_SHOWN = 4


class DropZone(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._lit = False

    def light(self, lit: bool) -> None:
        self._lit = lit
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        ink = theme.ink()
        edge = QColor(ink.accent) if self._lit else ink.tint(ink.accent, 0.55)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QPen(edge, 1.6, Qt.PenStyle.DashLine))
            painter.setBrush(ink.tint(ink.accent, 0.12 if self._lit else 0.0))
            painter.drawRoundedRect(QRectF(self.rect()).adjusted(1, 1, -1, -1), 12, 12)


class StartPage(QWidget):
    def __init__(self, desk: Desk) -> None:
        super().__init__()
        self._desk = desk
        self._listed: list[list[Path]] = []
        self.zone = self._build_zone()
        self.examples = [_Entry() for _ in EXAMPLES]
        for entry, example in zip(self.examples, EXAMPLES, strict=True):
            entry.describe(example.title, example.summary, example.credit)
            entry.clicked.connect(partial(self._open_example, example.path))
        self.recents = [_Entry() for _ in range(_RECENT_SHOWN)]
        for place, entry in enumerate(self.recents):
            entry.clicked.connect(partial(self._open_recent, place))
        self._no_recents = Text("Files that you open will be listed here.", muted=True)
        lists = row(gap=32)
        lists.addLayout(column(heading("Examples"), *self.examples, None, gap=4), 1)
        lists.addLayout(column(heading("Recent"), self._no_recents, *self.recents, None, gap=4), 1)
        self._page = boxed(column(None, self.zone, lists, None, margin=16, gap=22))
        centred = row(None, self._page, None)
        centred.setStretch(1, 100)
        self.setLayout(row(scrolling(boxed(centred))))

    def _build_zone(self) -> DropZone:
        desk, zone = self._desk, DropZone()
        title = Text("Drop a file here", 2.0, bold=True)
        kinds = Text(
            "Predictions, a table of results, a confusion matrix or a data set,\n"
            "as CSV, a workbook or ARFF. Nothing leaves this computer.",
            muted=True,
        )
        for label in (title, kinds):
            label.setAlignment(Qt.AlignmentFlag.AlignCenter)
        ways: dict[str, Callable[[], None]] = {
            **desk.ways_in,
            "Type a matrix": desk.type_matrix,
            "Type a table of results": desk.type_results,
        }
        self.ways = {label: button(label, act) for label, act in ways.items()}
        buttons = row(None, *self.ways.values(), None)
        zone.setLayout(column(title, kinds, buttons, margin=40, gap=16))
        return zone

    def _open_example(self, path: Path) -> None:
        self._desk.opener.open_files([path], remember=False)

    def _open_recent(self, place: int) -> None:
        self._desk.opener.open_files(self._listed[place])

    def showEvent(self, event: QShowEvent) -> None:
        self._page.setMaximumWidth(theme.em(self, 52))
        self.list_recent_files()

    def list_recent_files(self) -> None:
        self._listed = recent.recent_files()
        self._no_recents.setVisible(not self._listed)
        for place, entry in enumerate(self.recents):
            entry.setVisible(place < len(self._listed))
        for entry, paths in zip(self.recents, self._listed, strict=False):
            entry.describe(recent.title_of(paths), str(paths[0].parent), str(paths[0]))


class _Entry(QPushButton):
    """A flat button with a title and a line about it."""

    def __init__(self) -> None:
        super().__init__(flat=True)
        self._title, self._about = Elided(), Elided(muted=True)
        self._title.setForegroundRole(QPalette.ColorRole.Link)
        for label in (self._title, self._about):
            label.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self._lines = column(self._title, self._about, gap=0)
        self._lines.setContentsMargins(0, 5, 4, 5)
        self.setLayout(self._lines)
        self.setCursor(Qt.CursorShape.PointingHandCursor)

    def describe(self, title: str, about: str, hint: str) -> None:
        self._title.setText(title)
        self._about.setText(about)
        self.setAccessibleName(title)
        self.setToolTip(tip(hint))

    def sizeHint(self) -> QSize:
        return QSize(theme.em(self, 12), self._lines.sizeHint().height())
