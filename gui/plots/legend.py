"""A chart's legend, in the corner where it hides the least."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter

from core.charts.chart import Area, Chart, Line, Marks, Weight
from core.text import in_reading_order
from gui.plots.painting import Frame, paint_backing, paint_key
from gui.theme import Ink

_MOST_NAMES = 10
_CORNERS = ((1, -1), (1, 1), (-1, 1), (-1, -1), (0, 1), (0, -1))
_SAMPLES = 60


def paint_legend(painter: QPainter, frame: Frame, ink: Ink, chart: Chart) -> None:
    named = chart.named
    if not named:
        return
    metrics = painter.fontMetrics()
    height, key = metrics.height() + 2, 2 * metrics.height()
    room = max(min(_MOST_NAMES, int(frame.rect.height() * 0.7 / height)), 2)
    listed = named if len(named) <= room else sorted(named, key=_is_not_bold)[: room - 1]
    names = [in_reading_order(layer.name) for layer in listed]
    if len(listed) < len(named):
        names.append(f"and {len(named) - len(listed)} more")
    width = max(map(metrics.horizontalAdvance, names)) + key + 20
    box = _placed(QRectF(0, 0, width, height * len(names) + 8), frame, chart)
    paint_backing(painter, ink, box, outlined=True)
    for row, name in enumerate(names):
        line = QRectF(box.left() + 6, box.top() + 4 + row * height, key, height)
        if row < len(listed):
            paint_key(painter, ink, listed[row], line)
        painter.setPen(QColor(ink.text))
        text = QRectF(line.right() + 6, line.top(), width - key - 12, height)
        painter.drawText(text, Qt.AlignmentFlag.AlignVCenter | Qt.AlignmentFlag.AlignAbsolute, name)


def _is_not_bold(layer: Line | Marks | Area) -> bool:
    """So that the line in focus is named, however many are not."""
    return not (isinstance(layer, Line) and layer.weight is Weight.BOLD)


def _placed(box: QRectF, frame: Frame, chart: Chart) -> QRectF:
    """The chart's own corner, unless another covers less of the models' data."""
    xs, ys = [np.empty(0)], [np.empty(0)]
    for layer in chart.layers:
        if isinstance(layer, Line | Marks) and layer.style is not None:
            x, y = frame.pixels(layer.x, layer.y)
            stride = len(x) // _SAMPLES + 1
            xs.append(x[::stride])
            ys.append(y[::stride])
    x, y = np.concatenate(xs), np.concatenate(ys)
    spare = (frame.rect.size() - box.size()) / 2

    def at(corner: tuple[int, int]) -> QRectF:
        moved = QRectF(box)
        shift = QPointF(corner[0] * (spare.width() - 10), -corner[1] * (spare.height() - 10))
        moved.moveCenter(frame.rect.center() + shift)
        return moved

    def hidden(own: QRectF) -> int:
        inside = (x > own.left()) & (x < own.right()) & (y > own.top()) & (y < own.bottom())
        return int(inside.sum())

    return min(map(at, (chart.legend, *_CORNERS)), key=hidden)
