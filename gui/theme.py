"""Colours, dashes and text sizes, light and dark."""

from dataclasses import dataclass
from functools import cache

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtGui import QColor, QFont, QGuiApplication, QPalette
from PySide6.QtWidgets import QApplication, QWidget

# In units of the pen's width. Seven, against eight colours, so that 56 models all differ.
DASHES = ((), (4, 2), (1, 1.6), (5, 1.6, 1, 1.6), (8, 2.5), (2.2, 2.2), (5, 1.6, 1, 1.6, 1, 1.6))


@dataclass(frozen=True, eq=False)
class Ink:
    """`models` are the Okabe-Ito colours, in shades that can be seen on `paper`."""

    paper: str
    window: str
    button: str
    text: str
    muted: str
    disabled: str
    rule: str
    accent: str
    warning: str
    error: str
    models: tuple[str, ...]

    def colour(self, style: int | None, opacity: float = 1.0) -> QColor:
        colour = QColor(self.muted if style is None else self.models[style % len(self.models)])
        colour.setAlphaF(opacity)
        return colour

    def tint(self, colour: str | QColor, strength: float) -> QColor:
        """The colour, thinned with the paper's."""
        own, paper = QColor(colour).rgb().to_bytes(4), QColor(self.paper).rgb().to_bytes(4)
        mixed = [
            round(under + (over - under) * strength) for over, under in zip(own, paper, strict=True)
        ]
        return QColor(*mixed[1:])

    def heat(self, style: int, strength: float) -> QColor:
        """Never so strong that text on it is hard to read."""
        return _heat(self, style, round(100 * strength))


@cache
def _heat(ink: Ink, style: int, percent: int) -> QColor:
    return ink.tint(ink.colour(style), percent / 200)


LIGHT = Ink(
    paper="#ffffff",
    window="#f3f4f6",
    button="#f7f8fa",
    text="#1b1f24",
    muted="#5c6570",
    disabled="#979ba1",
    rule="#d8dce2",
    accent="#0067a3",
    warning="#b97a00",
    error="#c0341d",
    models=("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#222222", "#a89b00"),
)
DARK = Ink(
    paper="#191c20",
    window="#31363e",
    button="#3d434c",
    text="#e8eaed",
    muted="#a2abb6",
    disabled="#9299a2",
    rule="#4a515a",
    accent="#56b4e9",
    warning="#e6b23c",
    error="#ff8a75",
    models=("#3d9be0", "#f07a22", "#1cbd90", "#de8fbb", "#e6a91f", "#8fd3f7", "#eeeeee", "#f0e442"),
)
SCHEMES = ("System", "Light", "Dark")


class _TextSize(QObject):
    """A widget with a font of its own is not told by Qt when the application's changes."""

    changed = Signal()


text_size = _TextSize()


_on_screen = LIGHT


def ink() -> Ink:
    """The one that the screen is using."""
    return _on_screen


def use_scheme(scheme: str) -> None:
    global _on_screen
    system_is_dark = QGuiApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark
    dark = scheme == "Dark" or (scheme == "System" and system_is_dark)
    _on_screen = DARK if dark else LIGHT
    QApplication.setPalette(_palette(_on_screen))


def _palette(ink: Ink) -> QPalette:
    palette, role = QPalette(QColor(ink.button), QColor(ink.window)), QPalette.ColorRole
    texts = (role.Text, role.WindowText, role.ButtonText, role.ToolTipText)
    for own, colour in (
        *((text, ink.text) for text in texts),
        (role.Base, ink.paper),
        (role.ToolTipBase, ink.paper),
        (role.PlaceholderText, ink.muted),
        (role.Mid, ink.rule),
        (role.Highlight, ink.accent),
        (role.Accent, ink.accent),
        (role.Link, ink.accent),
        (role.HighlightedText, ink.paper),
    ):
        palette.setColor(own, QColor(colour))
    palette.setColor(role.AlternateBase, ink.tint(ink.text, 0.035))
    for text in texts:
        palette.setColor(QPalette.ColorGroup.Disabled, text, QColor(ink.disabled))
    palette.setColor(QPalette.ColorGroup.Disabled, role.Base, QColor(ink.window))
    return palette


def scaled_font(scale: float = 1.0, bold: bool = False) -> QFont:
    font = QApplication.font()
    font.setPointSizeF(font.pointSizeF() * scale)
    font.setBold(bold)
    return font


def em(widget: QWidget, times: float = 1.0) -> int:
    """So many heights of a line of text, for sizes that grow with it."""
    return round(widget.fontMetrics().height() * times)
