"""What holds for the whole window: it fits, it can be worked blind, and it starts light."""

import subprocess
import sys
from collections import Counter

import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QAccessible, QKeySequence, QTextDocument
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QApplication,
    QComboBox,
    QLabel,
    QLineEdit,
    QMenu,
    QTabBar,
    QTableView,
    QWidget,
)

from gui import theme
from tests.gui.driver import shown
from tests.gui.samples import RARE_TUMOURS, TUMOURS, scores_csv
from tests.support import ROOT

TABS = [
    *((name, TUMOURS) for name in ("Data", "Matrix", "ROC", "Compare")),
    ("Experiment", RARE_TUMOURS),
]
every_tab = pytest.mark.parametrize(("name", "path"), TABS, ids=[name for name, _ in TABS])


def controls(window):
    kinds = (QAbstractButton, QComboBox, QLineEdit, QTabBar, QTableView)
    found = [one for one in window.findChildren(QWidget) if isinstance(one, kinds)]
    parts_of_another = (QTableView, QTabBar)
    return [
        one
        for one in found
        if one.isVisible() and one.isEnabled() and not isinstance(one.parent(), parts_of_another)
    ]


@every_tab
def test_it_fits_a_small_screen(app, name, path):
    app.drop(path)
    app.go(name)
    least = app.window.minimumSizeHint()
    assert least.width() <= 1280
    assert least.height() <= 680


@every_tab
def test_every_control_has_a_name_and_is_reached_with_the_tab_key(app, name, path):
    app.drop(path)
    app.go(name)
    wanted, reached = controls(app.window), set()
    for _ in range(3 * len(wanted)):
        app.window.focusNextChild()
        reached.add(QApplication.focusWidget())
    names = [
        one.accessibleName() or QAccessible.queryAccessibleInterface(one).text(QAccessible.Name)
        for one in wanted
    ]
    assert all(names)
    assert [name for one, name in zip(wanted, names, strict=True) if one not in reached] == []


@every_tab
def test_no_two_things_in_view_share_an_alt_key(app, name, path):
    app.drop(path)
    app.go(name)
    labels = [one for one in app.window.findChildren(QLabel) if one.buddy()]
    in_view = [one for one in labels + app.window.findChildren(QAbstractButton) if one.isVisible()]
    texts = [one.text() for one in in_view + app.window.menuBar().actions()]
    keys = Counter(QKeySequence.mnemonic(text).toString() for text in texts)
    assert [key for key, count in keys.items() if key and count > 1] == []


@every_tab
def test_every_alt_key_leads_to_a_control(app, name, path):
    app.drop(path)
    app.go(name)
    labels = [one for one in app.window.findChildren(QLabel) if one.buddy() and one.isVisible()]
    for label in labels:
        if key := QKeySequence.mnemonic(label.text()).toString():
            app.keys(key)
            assert QApplication.focusWidget() is label.buddy(), label.text()


def test_folded_options_are_worked_from_the_keyboard(app):
    app.drop(TUMOURS)
    [options] = [one for one in controls(app.tab) if getattr(one, "text", str)() == "Options"]
    options.menu().popup(options.mapToGlobal(options.rect().center()))
    app.keys("Space", "Tab", "Tab", "Tab")
    app.type("0-20%\n")
    app.keys("Esc")
    assert QApplication.activePopupWidget() is None
    assert [layer.name for layer in app.tab.plot.chart.named[:2]] == [
        "Partial AUC range",
        "95% band",
    ]


def test_the_plot_shows_that_the_tab_key_has_reached_it(app):
    app.drop(TUMOURS)
    plot = app.tab.plot
    app.tab.export.setFocus()
    before = plot.grab().toImage()
    app.keys("Tab")
    assert plot.hasFocus() and plot.grab().toImage() != before
    app.keys("Tab")
    assert plot.grab().toImage() == before


def test_the_wheel_changes_no_choice(app):
    app.drop(TUMOURS)
    rule = app.tab.point.rule
    at = rule.mapTo(app.window, rule.rect().center())
    QTest.wheelEvent(app.window.windowHandle(), QPointF(at), QPoint(0, -120))
    app.wait()
    assert rule.currentText() == "Starting point"


def test_a_table_is_sorted_from_its_menu(app):
    app.drop(TUMOURS)
    models = app.tab.models
    app.click_cell(models, 0, 1)
    models.customContextMenuRequested.emit(models.rect().center())
    app.menu(None, "Sort, lowest first")
    assert [row[1] for row in shown(models)] == ["1", "2", "3"]


def test_long_names_give_way_before_any_number_is_cut(app):
    names = {f"{'a very long name ' * 5}{n}": lambda score, n=n: score * n % 1 for n in (1, 3)}
    app.open(scores_csv(**names))
    table = app.go("Matrix").table
    advance = table.fontMetrics().horizontalAdvance
    assert table.horizontalHeader().length() <= table.viewport().width()
    for row in shown(table):
        assert all(advance(row[n]) < table.columnWidth(n) for n in range(1, len(row)))


def test_no_two_items_of_a_menu_share_a_key(app):
    for menu in app.window.menuBar().findChildren(QMenu):
        keys = Counter(QKeySequence.mnemonic(one.text()).toString() for one in menu.actions())
        assert [key for key, count in keys.items() if key and count > 1] == [], menu.title()


@pytest.mark.parametrize("name", ["Data", "Matrix", "ROC", "Compare"])
def test_markup_in_a_name_is_shown_as_typed(app, name):
    marked = "<b>a&b</b>"
    app.open(scores_csv(**{marked: lambda score: score, "other": lambda score: score * 7 % 1}))
    app.go(name)
    assert app.window.header.boxes[0].text() == "<b>a&&b</b>"
    for widget in app.window.findChildren(QWidget):
        if isinstance(widget, QLabel) and marked in widget.text():
            assert widget.textFormat() == Qt.PlainText
        if "a&" in widget.toolTip():
            page = QTextDocument()
            page.setHtml(widget.toolTip())
            assert marked in page.toPlainText()


def test_the_dark_scheme_reaches_the_plot(app):
    app.drop(TUMOURS)
    [colours] = [one for one in app.window.findChildren(QMenu) if one.title() == "&Colours"]
    app.menu(colours, "Dark")
    assert app.tab.plot.grab().toImage().pixelColor(2, 2).name() == theme.DARK.paper


def test_larger_text_reaches_the_answer(app):
    app.drop(TUMOURS)
    before = app.tab.answer.sentence.font().pointSizeF()
    app.keys("Ctrl+=")
    assert app.tab.answer.sentence.font().pointSizeF() == pytest.approx(before * 1.15, rel=0.01)


def test_the_first_window_needs_no_heavy_library():
    script = (
        "import sys; from gui.app import make_application, new_window;"
        "make_application(); new_window();"
        "print([m for m in ('pandas', 'scipy', 'sklearn', 'pyqtgraph') if m in sys.modules])"
    )
    run = subprocess.run([sys.executable, "-c", script], cwd=ROOT, capture_output=True, text=True)
    assert run.stdout.strip() == "[]"


@pytest.mark.skipif(sys.platform != "linux", reason="Other systems always have a display.")
@pytest.mark.parametrize(
    ("arguments", "said"), [([], "no display"), (["scores.csv", "--json"], "invalid choice")]
)
def test_what_cannot_open_a_window_says_why(arguments, said):
    command = [sys.executable, "main.py", *arguments]
    run = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, env={}, timeout=60)
    assert run.returncode == 2
    assert said in run.stderr
