"""Writes the README's screenshot from the real window: python -m tests.screenshot"""

import os
import tempfile
from pathlib import Path

from PySide6.QtCore import QSettings
from PySide6.QtTest import QTest

from gui.app import make_application, new_window
from tests.gui.driver import Driver
from tests.gui.samples import TUMOURS
from tests.support import ROOT


def main():
    with tempfile.TemporaryDirectory() as folder:
        os.environ.update(XDG_DATA_HOME=folder, QT_QPA_PLATFORM="offscreen")
        QSettings.setPath(QSettings.IniFormat, QSettings.UserScope, folder)
        make_application()
        app = Driver(new_window(), Path(folder))
        app.drop(TUMOURS)
        app.choose(app.tab.point.rule, "FPR at most")
        while app.window.activity.isVisible():
            QTest.qWait(20)
        app.window.grab().save(str(ROOT / "docs" / "screenshot.png"))
        app.close()


if __name__ == "__main__":
    main()
