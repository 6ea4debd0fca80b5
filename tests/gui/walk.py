"""A seeded random walk through the window: python -m tests.gui.walk [--steps N] [--seed S]

Each step does something that a user can, to a control that is in view. After it, what the tab
shows has to be what a computation from scratch gives.
"""

import argparse
import ctypes
import gc
import os
import random
import sys
import tempfile
import threading
import traceback
from pathlib import Path

from PySide6.QtCore import QSettings, Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QApplication,
    QComboBox,
    QFileDialog,
    QLineEdit,
    QMainWindow,
    QMenu,
    QPushButton,
    QTabBar,
)

from gui.app import make_application, new_window
from gui.plots.live_chart import LiveChart
from gui.widgets.grid import Grid
from gui.widgets.table import Table
from tests.gui.afresh import check_against_a_fresh_computation
from tests.gui.driver import Driver
from tests.gui.samples import TEN_FOLDS, awkward_files

TEXTS = ["0", "1", "0,5", "0.25", "10%", "5", "-3", "1e300", "1e-300", "1/0", "abc", "", "<b>=1&"]
PASTES = [TEN_FOLDS, "20\t10\n30\t90", "1 2 3\n4 5 6\n7 8 9", "0.5", "words", "", "1\t2\n3"]
KEYS = ["Ctrl+Z", "Ctrl+Z", "Ctrl+Y", "Esc", "Tab", "Left", "Right", "Del", "Return", "Ctrl+C", "+"]
# These end the walk, or change the application and not the window.
AVOIDED = ("Quit", "Close window", "New window", "text", "Colours")


class Walk:
    def __init__(self, folder, seed):
        self.random, self.folder = random.Random(seed), folder
        self.files = awkward_files(folder)
        self.app = Driver(new_window(), folder)
        self.done = []
        self.weights = {
            self.open_file: 5,
            self.open_and_interrupt: 1,
            self.change_tab: 8,
            self.press_button: 12,
            self.choose: 14,
            self.switch_view: 10,
            self.fill_field: 10,
            self.use_table: 12,
            self.drag: 8,
            self.press_key: 12,
            self.paste: 3,
            self.use_menu: 5,
            self.run_experiment: 0.5,
            self.close_while_working: 0.3,
        }

    def step(self):
        if popup := QApplication.activePopupWidget():
            action = self.answer_popup if self.random.random() < 0.8 else popup.close
        elif isinstance(self.app.dialog, QFileDialog):
            action = self.answer_file_dialog
        elif self.app.dialog:
            inside = [self.press_button, self.choose, self.fill_field, self.app.dialog.reject]
            action = self.random.choice(inside)
        else:
            [action] = self.random.choices(list(self.weights), list(self.weights.values()))
        self.done.append(f"{self.app.window.tab_name}: {action.__name__} {action()}")
        self.app.wait()
        self.close_other_windows()
        check_against_a_fresh_computation(self.app)

    def close_other_windows(self):
        for other in QApplication.topLevelWidgets():
            if (
                isinstance(other, QMainWindow)
                and other.isVisible()
                and other is not self.app.window
            ):
                Driver(other, self.folder).close()

    def any_of(self, kind):
        within = QApplication.activePopupWidget() or self.app.dialog or self.app.window
        found = [one for one in within.findChildren(kind) if one.isVisible() and one.isEnabled()]
        return self.random.choice(found) if found else None

    def open_file(self):
        path = self.random.choice(self.files)
        self.app.drop(path)
        return path.name

    def open_and_interrupt(self):
        self.app.drop(self.random.choice(self.files), wait=False)
        self.cancel_everything()

    def cancel_everything(self):
        jobs = self.app.window.desk.jobs
        for job in jobs.running:
            jobs.cancel(job)

    def close_while_working(self):
        self.app.drop(self.random.choice(self.files), wait=False)
        self.replace_the_window()

    def replace_the_window(self):
        self.app.close()
        self.app = Driver(new_window(), self.folder)

    def run_experiment(self):
        if self.app.project.dataset is None:
            self.replace_the_window()
            self.app.drop(self.folder / "small.arff")
        self.app.keys("Ctrl+5")
        QTest.keySequence(self.app.window, QKeySequence("Ctrl+Return"))
        ending = self.random.choice(["waited for", "waited for", "cancelled", "closed"])
        if ending == "cancelled":
            self.cancel_everything()
        elif ending == "closed":
            self.replace_the_window()
        return ending

    def change_tab(self):
        self.app.keys(f"Ctrl+{self.random.choice([1, 2, 2, 3, 3, 3, 4, 4, 5])}")

    def press_button(self):
        if (button := self.any_of(QAbstractButton)) is None:
            return None
        text = button.text()
        if isinstance(button, QPushButton) and button.menu():
            button.menu().popup(button.mapToGlobal(button.rect().center()))
        else:
            button.click()
        return text

    def answer_popup(self):
        popup = QApplication.activePopupWidget()
        actions = [one for one in popup.actions() if one.text() and one.isEnabled()]
        if not actions:
            return self.random.choice([self.press_button, self.choose, self.fill_field])()
        action = self.random.choice(actions)
        text = action.text()
        popup.close()
        action.trigger()
        return text

    def answer_file_dialog(self):
        dialog = self.app.dialog
        saving = dialog.acceptMode() == QFileDialog.AcceptSave
        # A name that is taken would open Qt's own question, which waits for an answer.
        number = len(list(self.folder.iterdir()))
        new = self.folder / f"saved {number}.{dialog.defaultSuffix() or 'foldwise'}"
        saved = sorted(self.folder.glob("*.foldwise"))
        path = new if saving else self.random.choice([*self.files, *saved])
        dialog.findChild(QLineEdit, "fileNameEdit").setText(str(path))
        dialog.accept()
        return path.name

    def choose(self):
        if (combo := self.any_of(QComboBox)) and combo.count():
            place = self.random.randrange(combo.count())
            text = f"{combo.accessibleName()} {combo.itemText(place)}"
            combo.setCurrentIndex(place)
            combo.activated.emit(place)
            return text
        return None

    def switch_view(self):
        if bar := self.any_of(QTabBar):
            place = self.random.randrange(bar.count())
            if bar.isTabEnabled(place) and bar.isTabVisible(place):
                self.app.switch(bar, bar.tabText(place))
                return bar.tabText(place)
        return None

    def fill_field(self):
        if field := self.any_of(QLineEdit):
            text, name = self.random.choice(TEXTS), field.accessibleName()
            self.app.enter(field, text)
            return f"{name} {text}"
        return None

    def use_table(self):
        table = self.any_of(Table)
        if table is None or not (table.cells.rows and table.cells.columns):
            return None
        row, column = map(self.random.randrange, (table.cells.rows, table.cells.columns))
        self.app.click_cell(table, row, column, double=self.random.random() < 0.1)
        if self.random.random() < 0.2:
            table.customContextMenuRequested.emit(table.rect().center())
        elif isinstance(table, Grid) and table.hasFocus():
            self.app.type(self.random.choice(TEXTS) + "\n")
        return f"{table.accessibleName()} {row} {column}"

    def drag(self):
        if (plot := self.any_of(LiveChart)) and plot.chart:
            across, up = plot.window_shown
            points = [(self.random.uniform(*across), self.random.uniform(*up)) for _ in range(3)]
            QTest.mouseMove(plot.viewport(), plot.place_of(*points[0]).toPoint())
            self.app.drag(plot, *points)

    def press_key(self):
        key = self.random.choice(KEYS)
        self.app.keys(key)
        return key

    def paste(self):
        text = self.random.choice(PASTES)
        self.app.paste(text)
        return repr(text[:20])

    def use_menu(self):
        bar = self.app.window.menuBar()
        menu = self.random.choice(bar.findChildren(QMenu, options=Qt.FindDirectChildrenOnly))
        menu.aboutToShow.emit()
        usable = [one for one in menu.actions() if one.text() and one.isEnabled()]
        allowed = [a for a in usable if not any(w in a.text().replace("&", "") for w in AVOIDED)]
        if not allowed:
            return None
        action = self.random.choice(allowed)
        action.trigger()
        return action.text()


def holdings():
    """The threads, widgets and Python objects that are alive."""
    gc.collect()
    for thread in threading.enumerate():
        if thread.name.startswith("foldwise"):
            thread.join(30)
    # Frozen objects are still alive.
    objects = len(gc.get_objects()) + gc.get_freeze_count()
    return threading.active_count(), len(QApplication.allWidgets()), objects


class HeapInfo(ctypes.Structure):
    """glibc's struct mallinfo2."""

    _fields_ = [
        ("before", ctypes.c_size_t * 4),
        ("mapped", ctypes.c_size_t),
        ("between", ctypes.c_size_t * 2),
        ("in_use", ctypes.c_size_t),
        ("after", ctypes.c_size_t * 2),
    ]


def heap_megabytes():
    """What Qt, numpy and Python hold. The process's size also counts what is free again."""
    measure = ctypes.CDLL(None).mallinfo2
    measure.restype = HeapInfo
    heap = measure()
    return (heap.mapped + heap.in_use) / 1e6


def walk(folder, steps, seed):
    own = Walk(folder, seed)
    try:
        for _ in range(steps):
            own.step()
    except Exception as error:
        error.add_note("After: " + "\n       ".join(own.done[-12:]))
        raise
    finally:
        own.app.close()


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.gui.walk", description=__doc__)
    parser.add_argument("--steps", type=int, default=10_000)
    parser.add_argument("--seed", type=int, default=0)
    options, faults = parser.parse_args(), []

    def record(kind, error, trace):
        faults.append(error)
        traceback.print_exception(error)

    sys.excepthook = record
    with tempfile.TemporaryDirectory() as folder:
        os.environ.update(HOME=folder, XDG_DATA_HOME=folder, QT_QPA_PLATFORM="offscreen")
        QSettings.setPath(QSettings.IniFormat, QSettings.UserScope, folder)
        make_application()
        for done in range(0, options.steps, 1000):
            steps = min(1000, options.steps - done)
            walk(Path(folder), steps, options.seed + done)
            threads, widgets, objects = holdings()
            left = f"{threads} threads, {widgets} widgets and {objects:,} objects left"
            if sys.platform == "linux":
                left += f", and {heap_megabytes():.0f} MB of heap in use"
            print(f"{done + steps:,} steps: {len(faults)} faults; {left}", flush=True)
    return bool(faults)


if __name__ == "__main__":
    sys.exit(main())
