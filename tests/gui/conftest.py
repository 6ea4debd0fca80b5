import sys

import pytest
from PySide6.QtCore import QSettings, QStandardPaths

from gui import appearance
from gui.app import make_application, new_window
from tests.gui.driver import Driver


@pytest.fixture(scope="session")
def qapp():
    return make_application()


@pytest.fixture(autouse=True)
def own_folders(qapp, tmp_path, monkeypatch):
    """Settings, logs and recovery copies go to a folder of the test's own."""
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "data"))
    QStandardPaths.setTestModeEnabled(not sys.platform.startswith("linux"))
    QSettings.setPath(QSettings.IniFormat, QSettings.UserScope, str(tmp_path / "settings"))
    yield
    appearance.reset_text_size()
    appearance.choose_scheme("System")


@pytest.fixture
def app(qtbot, tmp_path):
    driver = Driver(new_window(), tmp_path)
    yield driver
    driver.close()
