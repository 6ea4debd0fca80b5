"""Text that stays text, whatever a user has named things."""

import html

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QPainter, QPaintEvent, QPalette
from PySide6.QtWidgets import QLabel, QSizePolicy

from core.text import in_reading_order
from gui import theme


def tip(text: str) -> str:
    """For setToolTip, which takes markup."""
    escaped = html.escape(in_reading_order(text))
    return f"<p style='white-space:pre-wrap'>{escaped}</p>" if text else ""


def no_mnemonic(text: str) -> str:
    """For buttons and menus, where & marks a shortcut."""
    return in_reading_order(text).replace("&", "&&")


class Text(QLabel):
    """A wrapping label whose size follows the application's."""

    def __init__(
        self, text: str = "", scale: float = 1.0, bold: bool = False, muted: bool = False
    ) -> None:
        super().__init__()
        self._scale, self._bold = scale, bold
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setWordWrap(True)
        self.setText(text)
        if muted:
            self.setForegroundRole(QPalette.ColorRole.PlaceholderText)
        if scale != 1 or bold:
            self._size_font()
            theme.text_size.changed.connect(self._size_font)

    def setText(self, text: str) -> None:
        super().setText(in_reading_order(text))

    def say(self, text: str) -> None:
        """Shows the text, and takes no room where there is none."""
        self.setText(text)
        self.setVisible(bool(text))

    def _size_font(self) -> None:
        self.setFont(theme.scaled_font(self._scale, self._bold))


def heading(text: str) -> Text:
    label = Text(text, bold=True)
    label.setWordWrap(False)
    return label


class Elided(Text):
    """One line, which gives up its middle where there is no room."""

    def __init__(self, bold: bool = False, muted: bool = False) -> None:
        super().__init__(bold=bold, muted=muted)
        self.setWordWrap(False)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)

    def setText(self, text: str) -> None:
        super().setText(text)
        self.setToolTip(tip(text))

    def minimumSizeHint(self) -> QSize:
        return QSize(theme.em(self, 4), super().minimumSizeHint().height())

    def paintEvent(self, event: QPaintEvent) -> None:
        text = self.fontMetrics().elidedText(
            self.text(), Qt.TextElideMode.ElideMiddle, self.width() + 1
        )
        with QPainter(self) as painter:
            painter.drawText(self.rect(), self.alignment(), text)
