"""Shows a page from core.teaching in the screen's colours and text size."""

from PySide6.QtCore import QEvent, Qt
from PySide6.QtWidgets import QTextBrowser

from gui import theme
from gui.theme import Ink

# In letters of HTML.
_LONG_PAGE = 6000


def style_sheet(ink: Ink) -> str:
    marked = ink.tint(ink.accent, 0.18).name()
    return f"""
        h2 {{ font-size: x-large; margin: 0; }}
        h3 {{ font-size: medium; margin-top: 14px; margin-bottom: 0; }}
        p, ul {{ margin-top: 4px; margin-bottom: 4px; }}
        .name {{ white-space: pre; }}
        .quiet {{ color: {ink.muted}; }}
        .caption {{ font-weight: bold; margin-top: 12px; }}
        .result {{ font-size: large; font-weight: bold; color: {ink.accent}; }}
        .lines {{ margin-top: 6px; margin-bottom: 4px; }}
        .grid {{ border-collapse: collapse; border-color: {ink.rule}; border-style: solid; }}
        .grid td, .grid th {{ padding: 2px 7px; border: 1px solid {ink.rule}; white-space: pre; }}
        th {{ font-weight: normal; background-color: {ink.window}; }}
        .strong {{ font-weight: bold; background-color: {marked}; }}
    """


class PageView(QTextBrowser):
    def __init__(self, name: str) -> None:
        super().__init__(openLinks=False)
        self._html = ""
        self.setAccessibleName(name)
        self.setTabChangesFocus(True)
        self.document().setDocumentMargin(12)

    def show_page(self, html: str, keep_place: bool = False) -> None:
        if html != self._html:
            self._html = html
            self._draw(keep_place)

    def _draw(self, keep_place: bool) -> None:
        place = self.verticalScrollBar().value() if keep_place else 0
        self.document().setDefaultStyleSheet(style_sheet(theme.ink()))
        # A bar that appears only once it is needed has a long page laid out three times over.
        bars, is_long = Qt.ScrollBarPolicy, len(self._html) > _LONG_PAGE
        self.setVerticalScrollBarPolicy(
            bars.ScrollBarAlwaysOn if is_long else bars.ScrollBarAsNeeded
        )
        self.setHtml(self._html)
        self.verticalScrollBar().setValue(place)

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.PaletteChange and self._html:
            self._draw(keep_place=True)
