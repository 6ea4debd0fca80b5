"""Figures and reports, made through the window and the command line and read by other programs."""

import gc
import os
import re
import shutil
import subprocess
import sys
import time
from dataclasses import replace
from xml.etree import ElementTree

import pytest
import shiboken6
from PySide6.QtCore import Qt
from PySide6.QtGui import QAccessible, QColor, QImage
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QApplication,
    QCheckBox,
    QComboBox,
    QGraphicsItem,
    QLabel,
    QLineEdit,
    QPushButton,
    QSpinBox,
    QTableView,
    QTextEdit,
    QWidget,
)

from core.analysis.contenders import Field
from core.charts.matrices import confusion_heat
from core.charts.scene import Extras, Scene
from core.charts.views import VIEWS
from core.edits.data import renamed
from core.experiment.setup import Remedy, Scheme
from core.reading.importer import text_source
from core.report.blocks import Section
from core.report.subject import Subject
from core.saving.project_file import save_project
from gui import appearance
from gui.export import documents, pictures
from gui.export.documents import Form, Order, export
from gui.export.drawing import Look, drawing_of
from tests.saving import samples
from tests.support import ROOT, foldwise

DATA = samples.two_classes(80, labels=("yes", "no"))


def tool(*command):
    if shutil.which(command[0]) is None:
        pytest.skip(f"{command[0]} is not installed.")
    return subprocess.run(command, capture_output=True, check=True, encoding="utf-8").stdout


def pdf_text(path, *options):
    return " ".join(
        re.sub("[\u200e\u202a-\u202e]", "", tool("pdftotext", *options, path, "-")).split()
    )


def svg_texts(svg):
    texts = ElementTree.fromstring(svg).iter("{http://www.w3.org/2000/svg}text")
    return [(text.text or "").replace("\u200e", "").strip() for text in texts]


def widgets_alive():
    """pyqtgraph's unused menus have no parent, and go at the next collection."""
    gc.collect()
    return len(QApplication.allWidgets())


def check_keyboard(app, window):
    """Tab comes to every control, each has a name, and no two share an Alt key."""
    reached = set()
    for _ in range(40):
        app.keys("Tab")
        reached.add(QApplication.focusWidget())
    shown = [one for one in window.findChildren(QWidget) if one.isVisible() and one.isEnabled()]
    kinds = (QPushButton, QCheckBox, QComboBox, QSpinBox, QLineEdit, QTextEdit, QTableView)
    controls = {one for one in shown if isinstance(one, kinds) and not one.focusProxy()}
    assert controls and controls <= reached
    assert all(QAccessible.queryAccessibleInterface(one).text(QAccessible.Name) for one in controls)
    texts = [one.text() for one in shown if isinstance(one, QAbstractButton | QLabel)]
    keys = re.findall(r"&(\w)", " ".join(texts).lower())
    assert len(keys) == len(set(keys))


def awkward():
    project = samples.scored(rows=80, labels=("<b>x</b>", "=1+1"))
    return renamed(renamed(project, "svm score", "50%_a&b"), "forest score", "שלום")


@pytest.fixture
def opened(app):
    app.open(DATA, "churn.csv")
    return app


def test_two_keys_save_the_figure_on_white_in_the_dark_theme(opened):
    appearance.choose_scheme("Dark")
    opened.wait()
    opened.keys("Ctrl+E", "Return")
    image = QImage(str(opened.folder / "churn ROC.png"))
    assert image.width() == pytest.approx(160 / 25.4 * 300, abs=2)
    assert image.dotsPerMeterX() == round(300 / 0.0254)
    assert image.pixelColor(2, 2) == image.pixelColor(image.width() - 3, 300) == QColor("white")
    colours = {image.pixelColor(x, 500).name() for x in range(image.width())}
    assert colours & {"#0072b2", "#d55e00", "#009e73"}
    assert "churn ROC.png" in opened.window.statusBar().currentMessage()


def test_titles_size_and_format_are_the_users(opened):
    opened.keys("Ctrl+E")
    dialog = opened.dialog
    dialog.title.setText("<i>Figure 2</i> & more")
    dialog.x_title.setText("False alarms")
    dialog.across.setValue(127)
    opened.choose(dialog.format, "SVG (vector)")
    opened.press("Save")
    svg = (opened.folder / "churn ROC.svg").read_text(encoding="utf-8")
    assert {"<i>Figure 2</i> & more", "False alarms"} <= set(svg_texts(svg))
    assert ElementTree.fromstring(svg).get("width") == "127mm"
    assert "<image" not in svg


def test_a_matrix_as_a_vector_pdf(app):
    app.window.desk.document.reset(samples.typed())
    app.window.show_tab("Matrix")
    app.wait()
    app.window.desk.figure_wanted.emit("Cost matrix")
    app.enter(app.dialog.name, str(app.folder / "costs.pdf"))
    assert {"Cost", "Actual", "Predicted", "100"} <= set(pdf_text(app.folder / "costs.pdf").split())
    assert b"/Subtype /Image" not in (app.folder / "costs.pdf").read_bytes()


def test_the_figure_goes_to_the_clipboard(opened):
    opened.keys("Ctrl+Shift+C")
    assert QApplication.clipboard().image().width() == pytest.approx(1890, abs=2)
    opened.keys("Ctrl+E")
    opened.dialog.dots.setValue(100)
    opened.press("Copy")
    assert QApplication.clipboard().image().width() == pytest.approx(630, abs=2)
    QApplication.clipboard().clear()


def test_an_export_leaves_no_widget_behind(opened):
    before = widgets_alive()
    opened.keys("Ctrl+E", "Return")
    assert opened.dialog is None and widgets_alive() == before


@pytest.mark.parametrize("keys", ["Ctrl+E", "Ctrl+R"])
def test_the_keyboard_reaches_every_control_and_each_has_a_name(opened, keys):
    opened.keys(keys)
    dialog = opened.dialog
    check_keyboard(opened, dialog)
    opened.keys("Alt+E")
    assert dialog.name.hasFocus()


def test_cancel_stops_an_export_and_leaves_no_file(opened, monkeypatch, qtbot):
    def endless(project, stream, progress):
        stream.write(b"half")
        while True:
            progress("Writing", None)
            time.sleep(0.001)

    def drafts():
        return list(opened.folder.glob(".foldwise-*"))

    monkeypatch.setattr(documents, "write_decisions", endless)
    opened.keys("Ctrl+R")
    dialog = opened.dialog
    dialog.forms[Form.DECISIONS].click()
    dialog.buttons.accepted.emit()
    qtbot.waitUntil(lambda: bool(drafts()))
    QTest.keyClick(dialog, Qt.Key_Escape)
    qtbot.waitUntil(lambda: not drafts())
    assert opened.dialog is None and not list(opened.folder.glob("*decisions*"))


def test_a_drawing_leaves_no_plot_item_for_the_garbage_collector():
    def items():
        return sum(isinstance(one, QGraphicsItem) for one in shiboken6.getAllValidWrappers())

    chart = VIEWS["ROC"].chart(Scene(Field(samples.scored())))
    gc.collect()
    before = items()
    drawing_of(chart, Look(600, 400))
    assert items() == before


def test_a_band_in_the_legend_does_not_tint_the_plot():
    chart = VIEWS["ROC"].chart(Scene(Field(samples.scored()), Extras(band=True)))
    drawing = drawing_of(chart, Look(600, 400))
    replayed = QImage.fromData(pictures.as_svg(drawing).encode(), "SVG")
    for image in (pictures.as_image(drawing, 96), replayed):
        corner = [image.pixelColor(400 + step, 200 + step).name() for step in range(100)]
        assert corner.count("#ffffff") > 80


def test_a_large_image_has_no_seams(monkeypatch):
    drawing = drawing_of(
        confusion_heat("M1", samples.typed().matrices["M1"]).chart(), Look(300, 200)
    )
    whole = pictures.as_image(drawing, 192)
    monkeypatch.setattr(pictures, "_PIXELS_A_STRIP", 40_000)
    assert pictures.as_image(drawing, 192) == whole


def test_an_image_past_the_limit_is_refused(opened):
    opened.keys("Ctrl+E")
    for box in (opened.dialog.across, opened.dialog.down, opened.dialog.dots):
        box.setValue(box.maximum())
    opened.press("Save")
    assert "past the limit" in opened.dialog.notice.text()


def test_with_no_figure_in_view_it_says_so(opened):
    opened.go("Data")
    opened.keys("Ctrl+E")
    assert opened.dialog is None
    assert "no figure in view" in opened.window.statusBar().currentMessage()


def test_two_keys_save_the_pdf_and_never_over_the_last(opened, qtbot):
    for name in ("churn report.pdf", "churn report 2.pdf"):
        opened.keys("Ctrl+R", "Return")
        qtbot.waitUntil(lambda: opened.dialog is None, timeout=30_000)
        opened.wait()
        assert "What it will catch and cost" in pdf_text(opened.folder / name, "-l", "1")


def test_only_the_ticked_sections(opened, qtbot):
    opened.keys("Ctrl+R")
    dialog = opened.dialog
    dialog.forms[Form.HTML].click()
    for box in dialog.sections.values():
        box.click()
    opened.press("Save")
    assert dialog.notice.text() == "Choose at least one section."
    dialog.sections[Section.CURVES].click()
    opened.press("Save")
    qtbot.waitUntil(lambda: opened.dialog is None, timeout=30_000)
    page = (opened.folder / "churn report.html").read_text(encoding="utf-8")
    assert re.findall("<h2>(.*)</h2>", page) == ["Curves and threshold"]
    ids = re.findall(r' id="([^"]*)"', page)
    assert len(set(ids)) == len(ids)
    assert set(re.findall(r"url\(#([^)]*)\)", page)) <= set(ids)
    assert not re.search(r'(src|href)="(?!#|data:)', page)


def test_an_input_is_never_replaced_and_another_file_only_on_request(opened):
    costs = opened.write("cost,yes,no\nyes,0,5\nno,1,0\n", "costs.csv")
    opened.drop(costs)
    old = opened.write("old", "old.csv")
    opened.keys("Ctrl+R")
    for name in ("churn.csv", "costs.csv"):
        opened.enter(opened.dialog.name, name)
        assert "one of the input files" in opened.dialog.notice.text()
    opened.enter(opened.dialog.name, "old.csv")
    assert (opened.dialog.notice.text(), old.read_text()) == ("old.csv is already there.", "old")
    opened.press("Replace it")
    assert old.read_text(encoding="utf-8-sig").startswith("id,fold,actual,logreg score")
    assert (opened.folder / "churn.csv").read_text() == DATA


@pytest.mark.parametrize("view", VIEWS)
def test_every_view_is_a_sound_svg_whose_names_stay_text(view):
    chart = VIEWS[view].chart(Scene(Field(awkward())))
    svg = pictures.as_svg(drawing_of(replace(chart, title='"<b>x</b>"\x02'), Look(600, 400)))
    assert '"<b>x</b>"' in "".join(svg_texts(svg))
    assert "50%_a&b" in "".join(svg_texts(svg)) or view in ("Scores", "Metrics")
    # A line of one pixel at any scale is a hair in print, and a band in some viewers.
    lines = re.findall("<polyline[^>]*>", svg)
    assert lines and not any("non-scaling-stroke" in line for line in lines)


PROJECTS = {
    "awkward": awkward,
    "classes": lambda: samples.project_from(text_source(samples.many_classes(80))),
    "typed": samples.typed,
    "results": lambda: samples.compared(models=[f"a_long_name_of_model_{c}" for c in "pqrstuvwx"]),
    "experiment": lambda: samples.experimented(
        Scheme.HOLD_OUT, remedies=(Remedy.NONE, Remedy.UNDER), learning_curve=True
    ),
}


@pytest.mark.parametrize("name", PROJECTS)
def test_no_word_of_a_pdf_leaves_the_page_or_lies_on_another(name, tmp_path):
    export(Subject(PROJECTS[name]()), Order(tmp_path / "report.pdf"))
    pages = tool("pdftotext", "-bbox", tmp_path / "report.pdf", "-").split("<page ")[1:]
    assert len(pages) >= 3
    for page in pages:
        width, height = map(float, re.match('width="(.*?)" height="(.*?)"', page).groups())
        found = re.findall(r'xMin="(.*?)" yMin="(.*?)" xMax="(.*?)" yMax="(.*?)">(.*?)<', page)
        words = [(*map(float, word[:4]), word[4]) for word in found if word[4].strip("\u200e")]
        for place, (left, top, right, bottom, text) in enumerate(words):
            assert 46 < left <= right < width - 46 and 40 < top < bottom < height - 20, text
            for other in words[:place]:
                across = min(right, other[2]) - max(left, other[0])
                down = min(bottom, other[3]) - max(top, other[1])
                assert across < 1.5 or down < 3.5, (text, other[4])


def test_names_stay_text_in_the_pdf(tmp_path):
    export(Subject(awkward()), Order(tmp_path / "report.pdf"))
    said = pdf_text(tmp_path / "report.pdf")
    for name in ("<b>x</b>", "=1+1", "50%_a&b", "שלום"):
        assert name in said


def test_report_needs_no_display(tmp_path):
    data = samples.written(tmp_path, "churn.csv", DATA)
    bare = {k: v for k, v in os.environ.items() if "DISPLAY" not in k and not k.startswith("QT_")}
    command = [sys.executable, ROOT / "main.py", "report", data, "--out", tmp_path / "out.pdf"]
    finished = subprocess.run([*command, "--at", "f1"], env=bare, capture_output=True, text=True)
    assert (finished.returncode, finished.stderr) == (0, "")
    assert "At the best F1" in pdf_text(tmp_path / "out.pdf")


def test_report_from_a_project_with_sections_and_a_title(tmp_path):
    save_project(samples.scored(tmp_path, rows=80), saved := tmp_path / "work.foldwise")
    flags = ["--section", "provenance", "--section", "summary", "--title", "Q3 <review>"]
    assert foldwise("report", saved, "--out", tmp_path / "out.html", *flags).status == 0
    page = (tmp_path / "out.html").read_text(encoding="utf-8")
    assert re.findall("<h[12]>(.*)</h", page) == ["Q3 &lt;review&gt;", "Summary", "Provenance"]
    assert "work.foldwise" in page and "churn.csv" in page


def test_report_refuses_inputs_and_unknown_forms(tmp_path):
    save_project(samples.scored(tmp_path, rows=80), saved := tmp_path / "work.foldwise")
    data = tmp_path / "churn.csv"
    costs = samples.written(tmp_path, "costs.csv", ",churn,stay\nchurn,0,5\nstay,1,0\n")
    for given in (
        [data, "--out", data],
        [saved, "--out", data],
        [saved, "--costs", costs, "--out", costs],
    ):
        finished = foldwise("report", *given)
        assert (finished.status, "one of the input files" in finished.errors) == (2, True)
    assert data.read_text() == samples.two_classes(80)
    assert "has to end in .pdf" in foldwise("report", saved, "--out", tmp_path / "a.docx").errors
