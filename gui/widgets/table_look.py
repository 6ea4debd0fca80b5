"""Paints a table's cells and titles: flat, padded, and in one call a cell."""

from PySide6.QtCore import QRect, QSize, Qt
from PySide6.QtGui import QColor, QFont, QPainter
from PySide6.QtWidgets import (
    QHeaderView,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QWidget,
)

from core.text import in_reading_order
from gui import theme
from gui.widgets.cells import LEFT, CellsModel, Index
from gui.widgets.swatch import SWATCH_SIZE

PADDING = 7
ICON_ROOM = SWATCH_SIZE.width() + 6
_LONGEST_TEXT = 300
_CURRENT = QStyle.StateFlag.State_HasFocus.value
_SELECTED = QStyle.StateFlag.State_Selected.value


def _write(
    painter: QPainter, box: QRect, alignment: Qt.AlignmentFlag, text: str, lines: int = 1
) -> None:
    """On as many of `lines` as it needs. The last gives up its middle where there is no room."""
    metrics, words = painter.fontMetrics(), text[:_LONGEST_TEXT].split()
    written: list[str] = []

    def fitted(taken: list[str]) -> str:
        line = in_reading_order(" ".join(taken))
        return metrics.elidedText(line, Qt.TextElideMode.ElideMiddle, box.width())

    def fit(count: int) -> bool:
        return metrics.horizontalAdvance(" ".join(words[:count])) <= box.width()

    while len(written) < lines - 1 and len(words) > 1 and not fit(len(words)):
        count = max(filter(fit, range(len(words))), default=1) or 1
        written.append(fitted(words[:count]))
        del words[:count]
    painter.drawText(box, alignment, "\n".join([*written, fitted(words)]))


class CellPainter(QStyledItemDelegate):
    def __init__(self, table: QWidget, model: CellsModel) -> None:
        super().__init__(table)
        self._table, self._model = table, model

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        cells, row, column, ink = self._model.cells, index.row(), index.column(), theme.ink()
        cell, box, state = cells.cell(row, column), option.rect, option.state.value
        background = cells.background(row, column)
        if background:
            painter.fillRect(box, background)
        elif state & _SELECTED:
            # Covers the style's own highlight, which is too dark to read plain text on.
            painter.fillRect(box, QColor(ink.paper))
        # On a coloured cell the frame is enough, and a tint would falsify its heat.
        tinted = background is None or (self._table.hasFocus() and not state & _CURRENT)
        if state & _SELECTED and tinted:
            highlight = QColor(ink.accent)
            highlight.setAlphaF(0.18)
            painter.fillRect(box, highlight)
        if state & _CURRENT:
            painter.setPen(QColor(ink.accent))
            painter.drawRects([box.adjusted(0, 0, -1, -1), box.adjusted(1, 1, -2, -2)])
        room = box.adjusted(PADDING, 0, -PADDING, 0)
        if icon := cells.icon(row, column):
            icon.paint(painter, QRect(room.x(), room.y(), SWATCH_SIZE.width(), room.height()))
            room.setLeft(room.left() + ICON_ROOM)
        font = QFont(self._table.font())
        font.setBold(cell.strong)
        painter.setFont(font)
        painter.setPen(QColor(ink.text))
        text = cell.text
        if cells.is_prose(column):
            text = painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, room.width())
        _write(painter, room, cells.alignment(column), text)


class FlatHeader(QHeaderView):
    """A title may have a second line, which is set in a quieter colour."""

    def __init__(self, orientation: Qt.Orientation, model: CellsModel) -> None:
        super().__init__(orientation)
        self._model, self._across = model, orientation == Qt.Orientation.Horizontal
        self.setSectionsClickable(True)

    def sizeHint(self) -> QSize:
        cells = self._model.cells
        lines = 2.1 if cells.has_subtitles else cells.title_lines
        return QSize(theme.em(self, 3), theme.em(self, 0.4 + (lines if self._across else 1)))

    def paintSection(self, painter: QPainter, box: QRect, section: int) -> None:
        cells, ink = self._model.cells, theme.ink()
        painter.fillRect(box, QColor(ink.window))
        painter.setPen(QColor(ink.rule))
        painter.drawLine(box.bottomLeft(), box.bottomRight())
        painter.setPen(QColor(ink.text))
        painter.setFont(self.font())
        room = box.adjusted(PADDING, 0, -PADDING, 0)
        if not self._across:
            _write(painter, room, LEFT, cells.row_title(section), box.height() // theme.em(self))
            return
        title, alignment = cells.column_title(section), cells.alignment(section)
        if self.isSortIndicatorShown() and self.sortIndicatorSection() == section:
            rising = self.sortIndicatorOrder() == Qt.SortOrder.AscendingOrder
            title = f"{'▴' if rising else '▾'} {title}"
        if cells.has_subtitles:
            half = room.height() // 2
            _write(painter, room.adjusted(0, 2, 0, -half), alignment, title)
            painter.setPen(QColor(ink.accent))
            room, title = room.adjusted(0, half, 0, -2), cells.column_subtitle(section)
        _write(painter, room, alignment, title, cells.title_lines)
