"""Paints a chart's layers in pixels, with plain pens and plain text, so that any device will do."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import pyqtgraph as pg
from numpy.typing import ArrayLike
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter

from core.charts.chart import Area, Heat, Layer, Line, Marks, Note, Weight
from core.curves.traces import Window
from core.data import Floats
from core.text import in_reading_order
from gui.theme import Ink
from gui.widgets.swatch import draw_mark, line_pen

_WIDTHS = {Weight.FAINT: 1.0, Weight.THIN: 1.0, Weight.NORMAL: 1.7, Weight.BOLD: 2.6}
# Qt's time to stroke a wide path grows much faster than its length, so long ones go in pieces.
_PIECE = 48
_SHADES = 32


@dataclass(frozen=True)
class Frame:
    """Where on the device the data's window is."""

    rect: QRectF
    window: Window

    def pixels(self, x: ArrayLike, y: ArrayLike) -> tuple[Floats, Floats]:
        (left, right), (bottom, top) = self.window
        with np.errstate(over="ignore"):
            across = (np.asarray(x, dtype=float) - left) / (right - left) * self.rect.width()
            down = (top - np.asarray(y, dtype=float)) / (top - bottom) * self.rect.height()
        return (
            np.clip(across, -1e12, 1e12) + self.rect.left(),
            np.clip(down, -1e12, 1e12) + self.rect.top(),
        )

    def point(self, x: float, y: float) -> QPointF:
        across, down = self.pixels(x, y)
        return QPointF(float(across), float(down))


def paint_grid(
    painter: QPainter, frame: Frame, ink: Ink, across: Sequence[float], down: Sequence[float]
) -> None:
    rect, (xs, ys) = frame.rect, frame.pixels(across, down)
    painter.setPen(ink.tint(ink.rule, 0.6))
    for x in xs[(xs > rect.left()) & (xs < rect.right())].tolist():
        painter.drawLine(QPointF(x, rect.top()), QPointF(x, rect.bottom()))
    for y in ys[(ys > rect.top()) & (ys < rect.bottom())].tolist():
        painter.drawLine(QPointF(rect.left(), y), QPointF(rect.right(), y))


def paint_layers(painter: QPainter, frame: Frame, ink: Ink, layers: Sequence[Layer]) -> None:
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    for layer in layers:
        match layer:
            case Line():
                _line(painter, frame, ink, layer)
            case Marks():
                _marks(painter, frame, ink, layer)
            case Area():
                _area(painter, frame, ink, layer)
            case Note():
                _note(painter, frame, ink, layer)
            case Heat():
                _heat(painter, frame, ink, layer)


def _visible_runs(x: Floats, y: Floats, rect: QRectF) -> Iterator[tuple[Floats, Floats]]:
    """The stretches of a polyline that lie within the rectangle, cut at its edges."""
    if (
        rect.left() <= x.min() <= x.max() <= rect.right()
        and rect.top() <= y.min() <= y.max() <= rect.bottom()
    ):
        yield x, y
        return
    enter, leave = np.zeros(len(x) - 1), np.ones(len(x) - 1)
    for values, low, high in ((x, rect.left(), rect.right()), (y, rect.top(), rect.bottom())):
        with np.errstate(divide="ignore", invalid="ignore", over="ignore"):
            first, second = (np.array([[low], [high]]) - values[:-1]) / np.diff(values)
        enter = np.maximum(enter, np.minimum(first, second))
        leave = np.minimum(leave, np.maximum(first, second))
    seen = np.flatnonzero(enter <= leave)
    joined = (np.diff(seen) == 1) & (leave[seen[:-1]] == 1)
    for run in np.split(seen, np.flatnonzero(~joined) + 1) if len(seen) else ():
        starts, shares = np.append(run[0], run), np.append(enter[run[0]], leave[run])
        across, down = (v[starts] + shares * (v[starts + 1] - v[starts]) for v in (x, y))
        yield across, down


def thinned(x: Floats, y: Floats) -> tuple[Floats, Floats]:
    """Both ends, and of the points that follow one another within half a pixel, the first."""
    across, down = np.floor(2 * x), np.floor(2 * y)
    kept = np.append(True, (across[1:] != across[:-1]) | (down[1:] != down[:-1]))
    kept[-1] = True
    return x[kept], y[kept]


def _line(painter: QPainter, frame: Frame, ink: Ink, line: Line) -> None:
    x, y = frame.pixels(line.x, line.y)
    if len(x) < 2:
        return
    x, y = thinned(x, y)
    width, opacity = _WIDTHS[line.weight], 0.4 if line.weight is Weight.FAINT else 1.0
    pen = line_pen(ink, line.style, width, line.dashed, opacity)
    for across, down in _visible_runs(x, y, frame.rect.adjusted(-8, -8, 8, 8)):
        along = np.append(0, np.cumsum(np.hypot(np.diff(across), np.diff(down))))
        length = _PIECE if width > 1 else len(across)
        for start in range(0, len(across) - 1, length):
            if pen.style() != Qt.PenStyle.SolidLine:
                pen.setDashOffset(along[start] / width % sum(pen.dashPattern()))
            piece = slice(start, start + length + 1)
            painter.setPen(pen)
            painter.drawPolyline(pg.functions.arrayToQPolygonF(across[piece], down[piece]))


def _marks(painter: QPainter, frame: Frame, ink: Ink, marks: Marks) -> None:
    x, y = frame.pixels(marks.x, marks.y)
    room = frame.rect.adjusted(-marks.size, -marks.size, marks.size, marks.size)
    points = [QPointF(*place) for place in zip(x.tolist(), y.tolist(), strict=True)]
    seen = [point for point in points if room.contains(point) and point.x() + point.y() < 1e9]
    draw_mark(painter, ink, marks.style, seen, marks.size, marks.hollow)


def _area(painter: QPainter, frame: Frame, ink: Ink, area: Area) -> None:
    (x, low), (_, high) = frame.pixels(area.x, area.low), frame.pixels(area.x, area.high)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(ink.colour(area.style, area.opacity))
    painter.drawPolygon(
        pg.functions.arrayToQPolygonF(np.append(x, x[::-1]), np.append(low, high[::-1]))
    )


def _note(painter: QPainter, frame: Frame, ink: Ink, note: Note) -> None:
    at = frame.point(note.x, note.y)
    if not np.isfinite(at.x() + at.y()) or not frame.rect.adjusted(-1, -1, 1, 1).contains(at):
        return
    text, room = in_reading_order(note.text), frame.rect
    wrapped = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
    within = room.toRect().adjusted(6, 0, -6, 0)
    box = QRectF(painter.fontMetrics().boundingRect(within, wrapped, text))
    box.adjust(-3, 0, 3, 0)
    across, up = note.side
    box.moveCenter(at + QPointF(across * (box.width() / 2 + 6), -up * (box.height() / 2 + 5)))
    box.moveLeft(max(min(box.left(), room.right() - box.width()), room.left()))
    box.moveTop(max(min(box.top(), room.bottom() - box.height()), room.top()))
    paint_backing(painter, ink, box, outlined="\n" in note.text)
    painter.setPen(QColor(ink.text))
    painter.drawText(box, wrapped, text)


def paint_backing(painter: QPainter, ink: Ink, box: QRectF, outlined: bool) -> None:
    paper = QColor(ink.paper)
    paper.setAlphaF(0.88)
    painter.setPen(QColor(ink.rule) if outlined else QColor(Qt.GlobalColor.transparent))
    painter.setBrush(paper)
    painter.drawRoundedRect(box, 3, 3)


def _heat(painter: QPainter, frame: Frame, ink: Ink, heat: Heat) -> None:
    size = len(heat.strengths)
    edges = np.arange(size + 1) - 0.5
    xs, ys = (own.tolist() for own in frame.pixels(edges, -edges))
    if ys[1] - ys[0] < painter.fontMetrics().height():
        painter.drawImage(QRectF(QPointF(xs[0], ys[0]), QPointF(xs[-1], ys[-1])), _image(ink, heat))
        return
    for row, (top, bottom) in enumerate(pairwise(ys)):
        for column, (left, right) in enumerate(pairwise(xs)):
            cell = QRectF(QPointF(left, top), QPointF(right, bottom))
            painter.setPen(QColor(ink.rule))
            painter.setBrush(ink.heat(int(heat.styles[row, column]), heat.strengths[row, column]))
            painter.drawRect(cell)
            text = heat.text(row, column)
            if painter.fontMetrics().horizontalAdvance(text) < cell.width():
                painter.setPen(QColor(ink.text))
                painter.drawText(cell, Qt.AlignmentFlag.AlignCenter, text)


def _image(ink: Ink, heat: Heat) -> QImage:
    """A pixel a cell, where cells are too small for text."""
    styles = range(int(heat.styles.max()) + 1)
    shades = [ink.heat(style, step / (_SHADES - 1)) for style in styles for step in range(_SHADES)]
    steps = np.rint(heat.strengths * (_SHADES - 1)).astype(np.uint8)
    pixels, side = heat.styles.astype(np.uint8) * _SHADES + steps, len(steps)
    # A byte a pixel: a million full colours take too long to pack into a figure.
    image = QImage(pixels.tobytes(), side, side, side, QImage.Format.Format_Indexed8).copy()
    image.setColorTable([shade.rgb() for shade in shades])
    return image


def paint_key(painter: QPainter, ink: Ink, layer: Line | Marks | Area, box: QRectF) -> None:
    frame = Frame(box, ((0, 1), (0, 1)))
    match layer:
        case Line(style=style, weight=weight, dashed=dashed):
            _line(painter, frame, ink, Line([0, 1], [0.5, 0.5], style, "", weight, dashed))
        case Marks(style=style, hollow=hollow):
            draw_mark(painter, ink, style, [box.center()], 8, hollow)
        case Area(style=style, opacity=opacity):
            _area(painter, frame, ink, Area([0, 1], [0.2, 0.2], [0.8, 0.8], style, "", opacity))
