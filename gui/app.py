"""Start-up: the application, its first window, and loading the rest behind it."""

import os
import sys
from collections.abc import Sequence
from pathlib import Path

from PySide6.QtCore import QSettings, Qt, QTimer
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QApplication

import resources
from gui import appearance, faults, fonts, garbage, loading
from gui.main_window import TABS, MainWindow
from gui.menus import Menus
from gui.saving.menu import offer_recovery

HEAVY_MODULES = (
    "core.reading.importer",
    "pandas",
    "chardet",
    "scipy.special",
    "core.saving.project_file",
    "gui.dialogs.importing",
    "gui.export.figure_dialog",
    "gui.export.report_dialog",
    *(own for own, _ in TABS.values()),
)
_FIRST_PAINT_MS = 30
_windows: list[MainWindow] = []


def make_application() -> QApplication:
    """The one application, named and themed, with no window yet."""
    application = QApplication.instance() or QApplication(sys.argv[:1])
    assert isinstance(application, QApplication)
    if not application.organizationName():
        application.setApplicationName("Foldwise")
        application.setDesktopFileName("foldwise")
        QSettings.setDefaultFormat(QSettings.Format.IniFormat)
        application.setOrganizationName("Foldwise")
        application.setWindowIcon(QIcon(str(resources.FOLDER / "icon.svg")))
        fonts.ensure_font()
        appearance.apply(application)
        garbage.collect_on_this_thread(application)
        # Painting lets go of the interpreter hundreds of times, and waits this long to get it back.
        sys.setswitchinterval(0.0001)
    return application


def new_window() -> MainWindow:
    window = MainWindow()
    Menus(window, new_window)
    window.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    _windows.append(window)
    window.destroyed.connect(lambda: _windows.remove(window))
    window.show()
    return window


def has_display() -> bool:
    named = any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")))
    return named or sys.platform != "linux"


def run_window(arguments: Sequence[str]) -> int:
    if not has_display():
        problem = "There is no display for the window. See foldwise --help for the commands."
        print(f"foldwise: {problem}", file=sys.stderr)
        return 2
    application = make_application()
    window = new_window()
    faults.install(window)

    def go_on() -> None:
        loading.load_in_background(HEAVY_MODULES)
        if arguments:
            window.desk.opener.open_files([Path(argument) for argument in arguments])
        offer_recovery(window, new_window)
        QTimer.singleShot(_FIRST_PAINT_MS, window, window.build_tabs_when_idle)

    QTimer.singleShot(_FIRST_PAINT_MS, window, go_on)
    return application.exec()
