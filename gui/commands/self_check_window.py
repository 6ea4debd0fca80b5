"""The self-check's visit to the real window."""

import re
import time
from collections.abc import Callable
from functools import cached_property
from pathlib import Path

from PySide6.QtCore import QEvent
from PySide6.QtGui import QImage, QPixmap
from PySide6.QtWidgets import QApplication, QLabel, QTableView, QWidget

from gui import theme
from gui.app import new_window
from gui.main_window import MainWindow
from resources import examples

PREDICTIONS = examples.FOLDER / "tumours.csv"
DATA_SET = examples.FOLDER / "rare_tumours.arff"
# What each tab shows for PREDICTIONS. The tests work these out with scikit-learn and SciPy.
KNOWN = {
    "Data": {"rows": "569", "benign cases": "357", "malignant cases": "212"},
    "Matrix": {"true negatives": "305", "true positives": "140", "kappa": "0.525"},
    "ROC": {"AUC": "0.838", "average precision": "0.749"},
    "Compare": {"corrected t": "0.1851", "its p": "0.857", "Wilcoxon's p": "0.865"},
}
# Long enough for a first start from a network drive, with a virus scanner at work.
PATIENCE_SECONDS = 180


class Fault(Exception):
    """A check ran, and found something wrong."""


def require(holds: object, fault: str) -> None:
    if not holds:
        raise Fault(fault)


class Visit:
    """It only opens and looks, so the window never has unsaved work to keep a copy of."""

    def __init__(self) -> None:
        self._picture = QPixmap()

    @cached_property
    def _window(self) -> MainWindow:
        return new_window()

    def open_window(self) -> None:
        self._wait_until(self._window.windowHandle().isExposed, "The window did not appear.")
        self._picture = self._window.grab()
        require(not self._window.windowIcon().pixmap(32).isNull(), "The icon cannot be drawn.")

    def open_example(self) -> None:
        self._open(PREDICTIONS)
        require(self._window.desk.document.project.predictions, "It gave no predictions.")

    def tab(self, name: str) -> None:
        self._show(name)
        tab = self._window.tab(name)
        numbers = re.findall(r"\d+(?:\.\d+)?", " ".join([tab.answer.text(), *_cells(tab)]))
        for what, known in KNOWN[name].items():
            require(known in numbers, f"It does not show {known} ({what}): {tab.answer.text()}")

    def text(self) -> None:
        """With no font every letter is the same box, or nothing at all."""
        font = self._window.font()
        pictures = []
        for letter in "nu ":
            label = QLabel(letter)
            label.setFont(font)
            label.resize(60, 60)
            pictures.append(label.grab().toImage())
        one, other, blank = pictures
        require(one != other and one != blank, f"The font {font.family()} draws no letters.")

    def curves(self) -> None:
        self._show("ROC")
        self._picture = self._window.grab()
        plot = self._window.tab("ROC").plot  # type: ignore[attr-defined]
        picture = plot.grab().toImage()
        for colour in theme.ink().models[:3]:
            # More than the sample of its line in the legend.
            require(_pixels_of(picture, colour) > 100, f"There is no curve in {colour}.")

    def data_set(self) -> None:
        self._open(DATA_SET)
        require(self._window.desk.document.project.dataset, "It gave no data set.")
        require(self._window.tab_name == "Experiment", "Another tab is in view.")
        require(self._window.tab("Experiment").answer.text(), "The tab says nothing.")

    def close(self) -> QPixmap:
        """Gives a picture of the window as it was on the ROC tab."""
        for window in QApplication.topLevelWidgets():
            if isinstance(window, MainWindow):
                window.may_close = lambda: True
                window.close()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        return self._picture

    def _open(self, path: Path) -> None:
        opener = self._window.desk.opener
        opener.open_files([path], remember=False)
        self._settle()
        said = " ".join(label.text() for label in opener.notice.findChildren(QLabel))
        require(not opener.notice.isVisible(), said)

    def _show(self, name: str) -> None:
        self._window.show_tab(name)
        self._settle()

    def _settle(self) -> None:
        self._wait_until(self._is_idle, "The window never finished its work.")
        self._window.repaint()

    def _is_idle(self) -> bool:
        name = self._window.tab_name
        settled = not name or getattr(self._window.tab(name), "settled", True)
        return settled and not self._window.desk.jobs.running

    def _wait_until(self, holds: Callable[[], bool], fault: str) -> None:
        deadline = time.monotonic() + PATIENCE_SECONDS
        QApplication.processEvents()
        while not holds():
            require(time.monotonic() < deadline, fault)
            time.sleep(0.005)
            QApplication.processEvents()
        QApplication.processEvents()


def _cells(tab: QWidget) -> list[str]:
    cells = []
    for table in tab.findChildren(QTableView):
        if table.isVisible() and (model := table.model()):
            columns = range(model.columnCount())
            for row in range(model.rowCount()):
                cells += [str(model.index(row, column).data()) for column in columns]
    return cells


def _pixels_of(picture: QImage, colour: str) -> int:
    exact = picture.convertToFormat(QImage.Format.Format_RGB888)
    return bytes(exact.constBits()).count(bytes.fromhex(colour.removeprefix("#")))
