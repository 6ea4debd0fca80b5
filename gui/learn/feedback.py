"""What is said of an answer, by a sign as well as by colour."""

from PySide6.QtGui import QAccessible, QAccessibleEvent, QColor, QPalette

from core.teaching.answers import Feedback, Mark
from gui import theme
from gui.widgets.labels import Text

_SIGNS = {Mark.RIGHT: "✓ ", Mark.WRONG: "✗ ", Mark.UNANSWERED: ""}


class FeedbackLabel(Text):
    def give(self, feedback: Feedback) -> None:
        ink = theme.ink()
        colours = {Mark.RIGHT: ink.accent, Mark.WRONG: ink.error, Mark.UNANSWERED: ink.muted}
        palette = self.palette()
        palette.setColor(QPalette.ColorRole.WindowText, QColor(colours[feedback.mark]))
        self.setPalette(palette)
        self.say(_SIGNS[feedback.mark] + feedback.message)
        QAccessible.updateAccessibility(QAccessibleEvent(self, QAccessible.Event.Alert))
