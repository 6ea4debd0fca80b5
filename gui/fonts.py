"""A font of the program's own, for a system that has none, where all text would be boxes."""

from PySide6.QtGui import QFont, QFontDatabase, QGuiApplication

import resources

FONTS = resources.FOLDER / "fonts"
FAMILY = "DejaVu Sans"
# The names that stand for whichever font the system prefers, listed even when it has none.
_ALIASES = {"Sans Serif", "Serif", "Monospace"}


def ensure_font() -> None:
    """Call once the application exists, before its first widget."""
    if set(QFontDatabase.families()) - _ALIASES:
        return
    for path in FONTS.glob("*.ttf"):
        QFontDatabase.addApplicationFont(str(path))
    QGuiApplication.setFont(QFont(FAMILY, 9))
