import sys
import threading

import pytest
from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QDialog, QLineEdit

from core import __version__
from gui import faults


@pytest.fixture
def log(tmp_path, monkeypatch):
    path = tmp_path / "pasta do usuário" / "foldwise.log"
    monkeypatch.setattr(faults, "log_path", lambda: path)
    return path


@pytest.fixture
def window(qtbot, log, monkeypatch):
    # Set to what they are, so that they are put back afterwards.
    monkeypatch.setattr(sys, "excepthook", sys.excepthook)
    monkeypatch.setattr(threading, "excepthook", threading.excepthook)
    window = QLineEdit("my work")
    qtbot.addWidget(window)
    window.show()
    faults.install(window)
    return window


def fail(message="<b>não</b>"):
    raise ValueError(message)


def report(message):
    sys.excepthook(ValueError, ValueError(message), None)


def open_dialogs(window):
    return [dialog for dialog in window.findChildren(faults.FaultDialog) if dialog.isVisible()]


def shown(qtbot, window):
    qtbot.waitUntil(lambda: bool(open_dialogs(window)))
    (dialog,) = open_dialogs(window)
    return dialog


def test_a_fault_in_a_slot_is_shown_copied_and_logged_and_the_work_stays(qtbot, window, log):
    QTimer.singleShot(0, fail)
    dialog = shown(qtbot, window)
    assert not dialog.isModal()
    qtbot.mouseClick(dialog.copy_button, Qt.MouseButton.LeftButton)
    for text in (QGuiApplication.clipboard().text(), log.read_text(encoding="utf-8")):
        assert "ValueError: <b>não</b>" in text
        assert "in fail" in text
        assert f"Foldwise {__version__}" in text
    assert str(log) in dialog.log_note.text()
    qtbot.keyClick(dialog, Qt.Key.Key_Escape)
    assert not open_dialogs(window)
    assert window.isVisible()
    assert window.text() == "my work"


@pytest.mark.parametrize("work", [fail, report])
def test_a_fault_on_another_thread_is_shown_on_the_windows(qtbot, window, work):
    worker = threading.Thread(target=work, args=["from a worker"])
    worker.start()
    worker.join()
    dialog = shown(qtbot, window)
    assert "from a worker" in dialog.details.toPlainText()
    assert dialog.thread() == window.thread()


def test_a_flood_of_faults_makes_one_dialog_with_each_kind_once(qtbot, window, log):
    for _ in range(50):
        report("first")
        report("second")
    details = shown(qtbot, window).details.toPlainText()
    assert (details.count("first"), details.count("second")) == (1, 1)
    assert log.read_text(encoding="utf-8").count("ValueError") == 2


def test_the_same_fault_later_is_shown_again(qtbot, window, monkeypatch):
    monkeypatch.setattr(faults, "REPEAT_SECONDS", 0)
    report("again")
    shown(qtbot, window).close()
    report("again")
    assert shown(qtbot, window).details.toPlainText().count("again") == 1


def test_the_dialog_can_be_used_over_a_modal_one(qtbot, window):
    modal = QDialog(window, modal=True)
    modal.show()
    report("under a modal dialog")
    assert shown(qtbot, window).windowHandle() is QGuiApplication.modalWindow()
    modal.close()


def test_a_log_that_cannot_be_written_still_gives_the_dialog(qtbot, window, log):
    log.parent.write_text("a file where the folder should be")
    report("no log")
    dialog = shown(qtbot, window)
    assert "no log" in dialog.details.toPlainText()
    assert "could not be written" in dialog.log_note.text()


def test_a_full_log_is_set_aside(qtbot, window, log):
    log.parent.mkdir()
    log.write_text("x" * (faults.LOG_BYTES + 1))
    report("new")
    shown(qtbot, window)
    assert log.stat().st_size < 1000
    assert log.with_name("foldwise.old.log").stat().st_size == faults.LOG_BYTES + 1


def test_a_fault_after_the_first_window_closes_is_shown_on_another(qtbot, window):
    second = QLineEdit()
    qtbot.addWidget(second)
    second.show()
    window.close()
    report("later")
    assert "later" in shown(qtbot, second).details.toPlainText()
