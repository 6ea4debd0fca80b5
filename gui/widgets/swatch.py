"""A model's colour, dash and symbol, the same in plots, legends and lists."""

import math
from collections.abc import Iterable
from functools import lru_cache

from PySide6.QtCore import QPointF, QSize, Qt
from PySide6.QtGui import QColor, QIcon, QPainter, QPen, QPixmap, QPolygonF

from gui.theme import DASHES, Ink

SWATCH_SIZE = QSize(30, 14)
# Regular polygons: the number of corners, the first corner's angle, and the size.
_SYMBOLS = ((24, 0, 1.0), (4, 45, 1.2), (3, 90, 1.35), (4, 0, 1.25), (3, 270, 1.35))


def line_pen(
    ink: Ink, style: int | None, width: float, dashed: bool | None = None, opacity: float = 1.0
) -> QPen:
    pen = QPen(ink.colour(style, opacity), width)
    pen.setCapStyle(Qt.PenCapStyle.FlatCap)
    pattern = DASHES[(style or 0) % len(DASHES)] if dashed is None else DASHES[dashed]
    if pattern:
        pen.setDashPattern(pattern)
    return pen


@lru_cache
def _symbol(style: int, size: float) -> QPolygonF:
    corners, first, scale = _SYMBOLS[style % len(_SYMBOLS)]
    angles = [math.radians(first + 360 * corner / corners) for corner in range(corners)]
    return QPolygonF([QPointF(math.cos(a), -math.sin(a)) * (size * scale / 2) for a in angles])


def draw_mark(
    painter: QPainter,
    ink: Ink,
    style: int | None,
    points: Iterable[QPointF],
    size: float,
    hollow: bool = False,
) -> None:
    colour, paper = ink.colour(style), QColor(ink.paper)
    if hollow:
        painter.setPen(QPen(colour, 1.6 if size > 6 else 1))
    else:
        painter.setPen(QPen(paper, 1.2) if size > 6 else QPen(Qt.PenStyle.NoPen))
    painter.setBrush(paper if hollow else colour)
    symbol = _symbol(style or 0, size)
    for point in points:
        painter.drawPolygon(symbol.translated(point))


@lru_cache
def swatch(ink: Ink, style: int) -> QIcon:
    sharpness = 3
    pixmap = QPixmap(SWATCH_SIZE * sharpness)
    pixmap.setDevicePixelRatio(sharpness)
    pixmap.fill(Qt.GlobalColor.transparent)
    middle = QPointF(SWATCH_SIZE.width() / 2, SWATCH_SIZE.height() / 2)
    with QPainter(pixmap) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(line_pen(ink, style, 2))
        painter.drawLine(QPointF(0, middle.y()), QPointF(SWATCH_SIZE.width(), middle.y()))
        draw_mark(painter, ink, style, [middle], 9)
    return QIcon(pixmap)
