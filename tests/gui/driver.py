"""Uses a real window as a person does, through mouse and key events, and reads what it shows."""

import time
import warnings

import shiboken6
from PySide6.QtCore import QEvent, QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent, QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QDialog, QMenu, QPushButton

from gui.widgets.clipboard import copiers

LEFT, PLAIN = Qt.LeftButton, Qt.NoModifier
PATIENCE_SECONDS = 60


class Driver:
    def __init__(self, window, folder):
        self.window, self.folder = window, folder
        window.resize(1280, 720)
        window.activateWindow()
        QTest.qWaitForWindowActive(window)

    @property
    def project(self):
        return self.window.desk.document.project

    @property
    def tab(self):
        return self.window.tab(self.window.tab_name)

    @property
    def dialog(self):
        windows = QApplication.topLevelWidgets()
        shown = [one for one in windows if isinstance(one, QDialog) and one.isVisible()]
        own = [one for one in shown if one.parent() and one.parent().window() is self.window]
        return own[0] if own else None

    def _busy(self):
        jobs = [self.window.desk.jobs, getattr(self.dialog, "jobs", None)]
        resting = self.window.tab_name and not getattr(self.tab, "settled", True)
        copying = any(runner.job for runner in copiers())
        return resting or copying or any(own and own.running for own in jobs)

    def wait(self):
        deadline = time.monotonic() + PATIENCE_SECONDS
        QApplication.processEvents()
        while self._busy():
            assert time.monotonic() < deadline, "The window is still working."
            time.sleep(0.002)
            QApplication.processEvents()
        QApplication.sendPostedEvents(None, QEvent.DeferredDelete)
        QApplication.processEvents()
        # With no window manager, nothing hands the keyboard back when a popup or a dialog closes.
        active = QApplication.activeWindow()
        if not QApplication.activePopupWidget() and not (active and active.isVisible()):
            (self.dialog or self.window).activateWindow()
            QApplication.processEvents()

    def close(self):
        if shiboken6.isValid(self.window):
            self.window.may_close = lambda: True
            while self.dialog:
                self.dialog.reject()
            self.window.close()
        QApplication.sendPostedEvents(None, QEvent.DeferredDelete)

    def write(self, text, name="data.csv"):
        path = self.folder / name
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return path

    def drop(self, *paths, wait=True):
        data, at = QMimeData(), self.window.rect().center()
        data.setUrls([QUrl.fromLocalFile(str(path)) for path in paths])
        # The oldest supported Qt has only this constructor, which the newest deprecates.
        with warnings.catch_warnings(action="ignore", category=DeprecationWarning):
            entering = QDragEnterEvent(at, Qt.CopyAction, data, LEFT, PLAIN)
        QApplication.sendEvent(self.window, entering)
        QApplication.sendEvent(
            self.window, QDropEvent(QPointF(at), Qt.CopyAction, data, LEFT, PLAIN)
        )
        if wait:
            self.wait()

    def open(self, text, name="data.csv"):
        self.drop(self.write(text, name))

    def go(self, name):
        bar = self.window.tabs.tabBar()
        self.switch(bar, name)
        return self.tab

    def switch(self, bar, name):
        place = [bar.tabText(place) for place in range(bar.count())].index(name)
        if bar.isVisible() and bar.rect().contains(bar.tabRect(place)):
            self.click(bar, bar.tabRect(place).center())
        else:
            bar.setCurrentIndex(place)
            self.wait()

    def click(self, widget, at=None):
        assert widget.isVisible() and widget.isEnabled()
        QTest.mouseClick(widget, LEFT, PLAIN, at or widget.rect().center())
        self.wait()

    def press(self, text):
        """Clicks the one button in view that has this text."""
        buttons = (self.dialog or self.window).findChildren(QPushButton)
        [button] = [b for b in buttons if b.isVisible() and b.text().replace("&", "") == text]
        self.click(button)

    def keys(self, *sequences):
        for sequence in sequences:
            QTest.keySequence(QApplication.focusWidget() or self.window, QKeySequence(sequence))
            self.wait()

    def type(self, text):
        """Types at whatever has the focus. A newline is Enter."""
        for letter in text:
            target = QApplication.focusWidget()
            if letter in "\n\t":
                QTest.keyClick(target, Qt.Key_Return if letter == "\n" else Qt.Key_Tab)
                self.wait()
            else:
                QTest.sendKeyEvent(QTest.Click, target, Qt.Key_unknown, letter, PLAIN)

    def enter(self, field, text):
        field.setFocus()
        field.selectAll()
        QTest.keyClick(field, Qt.Key_Delete)
        QTest.keyClicks(field, text)
        QTest.keyClick(field, Qt.Key_Return)
        self.wait()

    def choose(self, combo, text):
        assert combo.isEnabled() and combo.findText(text) >= 0
        combo.showPopup()
        combo.view().setCurrentIndex(combo.model().index(combo.findText(text), 0))
        QTest.keyClick(combo.view(), Qt.Key_Return)
        self.wait()

    def menu(self, menu, text):
        """Picks an item of a menu, of a button's menu, or (given None) of the menu that is open."""
        menu = menu or QApplication.activePopupWidget()
        menu = menu if isinstance(menu, QMenu) else menu.menu()
        menu.aboutToShow.emit()
        [action] = [a for a in menu.actions() if a.text().replace("&", "") == text]
        menu.close()
        action.trigger()
        self.wait()

    def click_cell(self, table, row, column, double=False):
        index = table.model().index(row, column)
        table.scrollTo(index)
        at = table.visualRect(index).center()
        table.setFocus()
        QTest.mouseClick(table.viewport(), LEFT, PLAIN, at)
        if double:
            QTest.mouseDClick(table.viewport(), LEFT, PLAIN, at)
        self.wait()

    def paste(self, text):
        QApplication.clipboard().setText(text)
        self.keys("Ctrl+V")

    def drag(self, plot, *points):
        """Presses at the first point, in the plot's own units, and moves through the rest."""
        places = [plot.place_of(*point).toPoint() for point in points]
        plot.setFocus()
        QTest.mousePress(plot.viewport(), LEFT, PLAIN, places[0])
        for place in places[1:]:
            QTest.mouseMove(plot.viewport(), place)
        QTest.mouseRelease(plot.viewport(), LEFT, PLAIN, places[-1])
        self.wait()


def shown(table):
    """The text of every cell."""
    model = table.model()
    columns = range(model.columnCount())
    return [[model.index(row, c).data() for c in columns] for row in range(model.rowCount())]


def titles(table):
    model = table.model()
    return [model.headerData(column, Qt.Horizontal) for column in range(model.columnCount())]


def by_name(table):
    """Each row by its first cell, and each of its cells by the column's title."""
    return {row[0]: dict(zip(titles(table), row, strict=True)) for row in shown(table)}
