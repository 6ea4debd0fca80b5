"""Saving, opening and recovering, through the window."""

import os
import shutil
import stat
import subprocess
import sys

import pytest
import shiboken6
from PySide6.QtWidgets import QFileDialog, QLineEdit

from core.edits.point import with_threshold
from core.saving.project_file import open_project, save_project
from gui import recent
from gui.app import new_window
from gui.saving.menu import keeper_of, offer_recovery
from gui.saving.recovery import abandoned, recovery_folder
from tests.gui.driver import Driver
from tests.saving import samples
from tests.support import ROOT

DATA = samples.two_classes(80, labels=("yes", "no"))

# Two windows with unsaved work, in a program that ends with no chance to tidy up.
CRASH = """
import os, sys, time
from PySide6.QtCore import QStandardPaths
from gui.app import make_application, new_window
from gui.saving.menu import keeper_of
from gui.saving.recovery import recovery_folder
from tests.saving import samples

application = make_application()
QStandardPaths.setTestModeEnabled(not sys.platform.startswith("linux"))
for labels in (("cat", "dog"), ("ill", "well")):
    window = new_window()
    keeper_of(window).autosave.timer.setInterval(5)
    window.desk.document.edit("Type", lambda _: samples.typed(labels))
while len(list(recovery_folder().glob("*/work.foldwise"))) < 2:
    application.processEvents()
    time.sleep(0.01)
os._exit(0)
"""


@pytest.fixture
def working(app):
    """A file is open, and a threshold has been moved."""
    keeper_of(app.window).autosave.timer.setInterval(5)
    app.open(DATA, "churn.csv")
    move(app, 0.7)
    return app


def move(app, threshold):
    app.window.desk.document.edit("Move", lambda own: with_threshold(own, "svm score", threshold))
    app.wait()


def name_it(app, name=None):
    assert isinstance(app.dialog, QFileDialog)
    if name:
        app.dialog.findChild(QLineEdit, "fileNameEdit").setText(name)
    app.dialog.accept()
    app.wait()


def copies():
    return list(recovery_folder().glob("*/work.foldwise"))


def is_open(app):
    return shiboken6.isValid(app.window) and app.window.isVisible()


def answer_and_close(app, label, qtbot):
    [button] = [b for b in app.dialog.buttons() if b.text().replace("&", "") == label]
    button.click()
    qtbot.waitUntil(lambda: not is_open(app))


def test_merely_opening_a_file_is_no_unsaved_work(app):
    app.open(DATA, "churn.csv")
    assert app.window.windowTitle() == "churn[*] – Foldwise"
    app.open(samples.results(), "accuracy.csv")
    assert not app.window.isWindowModified()
    assert app.window.close()


def test_saving_and_reopening_without_the_data_file(working):
    app = working
    assert app.window.isWindowModified()
    answer = app.tab.answer.text()
    app.keys("Ctrl+S")
    name_it(app)
    path = app.folder / "churn.foldwise"
    assert not app.window.isWindowModified()
    assert recent.recent_files()[0] == [path]

    (app.folder / "churn.csv").unlink()
    app.keys("Ctrl+N")
    assert app.window.tab_name == ""
    app.drop(path)
    assert (app.window.tab_name, app.tab.answer.text()) == ("ROC", answer)
    assert "80 rows" in app.go("Data").answer.text()

    move(app, 0.2)
    app.keys("Ctrl+S")
    assert app.dialog is None
    assert open_project(path).thresholds == {"svm score": 0.2}


def test_undo_back_to_what_was_kept_is_no_unsaved_work(working):
    working.keys("Ctrl+Z")
    assert not working.window.isWindowModified()


def test_closing_asks_first(working, qtbot):
    app = working
    assert not app.window.close()
    assert app.dialog.text() == 'Save your work on "churn"?'
    app.press("Cancel")
    assert is_open(app)
    app.window.close()
    app.press("Save")
    app.dialog.reject()
    assert is_open(app)
    app.window.close()
    app.press("Save")
    app.dialog.accept()
    qtbot.waitUntil(lambda: not is_open(app))
    assert open_project(app.folder / "churn.foldwise").thresholds == {"svm score": 0.7}


def test_a_save_that_fails_keeps_the_window_and_says_why(working, monkeypatch):
    def full(descriptor):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    working.window.close()
    working.press("Save")
    name_it(working)
    assert "No space left on device" in working.window.desk.opener.notice.text()
    assert working.window.isWindowModified()


def test_opening_over_unsaved_work_asks_first(working):
    app = working
    save_project(samples.typed(), app.folder / "typed.foldwise")
    for path in (app.write(DATA, "other.csv"), app.folder / "typed.foldwise"):
        app.drop(path)
        app.press("Cancel")
        assert app.project.thresholds == {"svm score": 0.7}
    app.drop(app.folder / "typed.foldwise")
    app.press("Don't save")
    assert (app.project.names, app.window.tab_name) == (["M1", "M2"], "Matrix")


def test_other_data_is_not_saved_over_the_last_project(working):
    app = working
    app.keys("Ctrl+S")
    name_it(app)
    app.open(DATA, "other.csv")
    app.keys("Ctrl+S")
    name_it(app)
    assert open_project(app.folder / "churn.foldwise").thresholds == {"svm score": 0.7}
    assert open_project(app.folder / "other.foldwise").thresholds == {}


def test_a_matrix_file_does_not_make_earlier_work_count_as_saved(working):
    working.open(",yes,no\nyes,5,1\nno,2,9\n", "matrix.csv")
    assert "matrix" in working.project.matrices
    assert working.window.isWindowModified()


def test_a_name_with_another_suffix_still_gives_a_project(working):
    working.keys("Ctrl+S")
    name_it(working, "churn.v2")
    assert open_project(working.folder / "churn.v2.foldwise").thresholds


def test_a_file_that_changed_elsewhere_is_not_replaced_unasked(working):
    app, path = working, working.folder / "churn.foldwise"
    app.keys("Ctrl+S")
    name_it(app)
    save_project(samples.typed(), path)
    app.keys("Ctrl+S")
    assert "changed elsewhere" in app.dialog.text()
    assert open_project(path).names == ["M1", "M2"]
    app.press("Replace it")
    assert open_project(path).thresholds == {"svm score": 0.7}


def test_a_damaged_project_loses_nothing(working):
    working.drop(working.write(b"PK\x03\x04", "cut.foldwise"))
    working.press("Don't save")
    assert "damaged or cut short" in working.window.desk.opener.notice.text()
    assert working.project.thresholds == {"svm score": 0.7}
    assert working.window.isWindowModified()


def test_the_recovery_copy_is_private_follows_the_work_and_goes_on_saving(working, qtbot):
    qtbot.waitUntil(lambda: len(copies()) == 1)
    [copy] = copies()
    if os.name == "posix":
        modes = [stat.S_IMODE(p.stat().st_mode) for p in (copy, copy.parent, recovery_folder())]
        assert modes == [0o600, 0o700, 0o700]
    assert abandoned(recovery_folder()) == []
    move(working, 0.3)
    qtbot.waitUntil(lambda: open_project(copy).thresholds == {"svm score": 0.3})
    working.keys("Ctrl+S")
    name_it(working)
    qtbot.waitUntil(lambda: not any(recovery_folder().iterdir()))


def test_the_recovery_copy_goes_when_the_work_is_discarded(working, qtbot):
    qtbot.waitUntil(lambda: len(copies()) == 1)
    working.window.close()
    answer_and_close(working, "Don't save", qtbot)
    qtbot.waitUntil(lambda: not any(recovery_folder().iterdir()))


def test_a_lesson_is_not_asked_about(app):
    app.window.desk.is_scratch = True
    app.window.desk.document.reset(samples.typed())
    assert app.window.close()


@pytest.fixture
def crashed(app):
    subprocess.run([sys.executable, "-c", CRASH], cwd=ROOT, check=True, timeout=60)
    return app


def test_two_windows_come_back_after_a_crash(crashed, qtbot):
    app, others = crashed, []

    def another():
        others.append(Driver(new_window(), app.folder))
        return others[-1].window

    offer_recovery(app.window, another)
    assert app.dialog.text().count("Untitled") == 2
    app.press("Later")
    offer_recovery(app.window, another)
    # While one program offers them, another that starts does not.
    assert abandoned(recovery_folder()) == []
    app.press("Recover")
    [other] = others
    other.wait()
    assert {own.project.classes for own in (app, other)} == {("cat", "dog"), ("ill", "well")}
    assert app.window.isWindowModified() and other.window.isWindowModified()
    assert len(copies()) == 2
    other.window.close()
    answer_and_close(other, "Don't save", qtbot)
    qtbot.waitUntil(lambda: len(copies()) == 1)
    assert open_project(copies()[0]).classes == app.project.classes


def test_recovered_work_saves_to_its_own_file(working, qtbot):
    working.keys("Ctrl+S")
    name_it(working)
    path = keeper_of(working.window).path
    move(working, 0.3)
    qtbot.waitUntil(lambda: len(copies()) == 1)
    # A folder with no lock is what a crash leaves.
    shutil.copytree(copies()[0].parent, recovery_folder() / "left")
    after = Driver(new_window(), working.folder)
    offer_recovery(after.window, new_window)
    after.press("Recover")
    after.keys("Ctrl+S")
    assert after.dialog is None
    assert open_project(path).thresholds == {"svm score": 0.3}
    after.close()


def test_quit_asks_about_every_window_and_closes_all_or_none(working, qtbot):
    other = Driver(new_window(), working.folder)
    other.window.desk.document.edit("Type", lambda _: samples.typed())

    def asked():
        [one] = [own for own in (working, other) if own.dialog]
        return one

    other.keys("Ctrl+Q")
    first = asked()
    first.press("Don't save")
    assert asked() is not first
    asked().press("Cancel")
    assert is_open(working) and is_open(other)
    other.keys("Ctrl+Q")
    asked().press("Don't save")
    answer_and_close(asked(), "Don't save", qtbot)
    assert not is_open(working) and not is_open(other)


def test_discarding_what_a_crash_left(crashed):
    offer_recovery(crashed.window, new_window)
    crashed.press("Discard")
    assert not any(recovery_folder().iterdir())
    offer_recovery(crashed.window, new_window)
    assert crashed.dialog is None
