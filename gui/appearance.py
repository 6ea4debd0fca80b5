"""The colour scheme and text size that the user has chosen, kept between runs."""

from PySide6.QtCore import QSettings
from PySide6.QtGui import QFontDatabase
from PySide6.QtWidgets import QApplication

from gui import theme

_STEP = 1.15
_STEPS = range(-2, 7)


def chosen_scheme() -> str:
    return str(QSettings().value("colours", theme.SCHEMES[0]))


def choose_scheme(scheme: str) -> None:
    QSettings().setValue("colours", scheme)
    theme.use_scheme(scheme)


def _text_step() -> int:
    return int(str(QSettings().value("text_size", 0)))


def step_text_size(steps: int) -> None:
    if _text_step() + steps in _STEPS:
        QSettings().setValue("text_size", _text_step() + steps)
        _size_text()


def reset_text_size() -> None:
    step_text_size(-_text_step())


def _size_text() -> None:
    font = QApplication.font()
    usual = QFontDatabase.systemFont(QFontDatabase.SystemFont.GeneralFont).pointSizeF()
    font.setPointSizeF(usual * _STEP ** _text_step())
    QApplication.setFont(font)
    theme.text_size.changed.emit()


def apply(application: QApplication) -> None:
    application.setStyle("Fusion")
    theme.use_scheme(chosen_scheme())
    application.styleHints().colorSchemeChanged.connect(lambda: theme.use_scheme(chosen_scheme()))
    if _text_step():
        _size_text()
