"""A chart that answers the mouse and the keyboard: zoom, readouts, and picking a threshold."""

import math
from collections.abc import Callable

import numpy as np
from PySide6.QtCore import QEvent, QPointF, QSize, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QFocusEvent,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPen,
    QResizeEvent,
    QWheelEvent,
)
from PySide6.QtWidgets import QPushButton

from core.charts.chart import Chart, Layer, Marks, Note
from core.curves.traces import Window
from gui.plots.chart_view import ChartView, Overlay
from gui.plots.painting import paint_layers

_HOVER_PIXELS = 18
# Another model's curve takes a click only where it is this much nearer than the one in focus.
_LOYALTY_PIXELS = 8
_STEPS = {
    Qt.Key.Key_Right: 1,
    Qt.Key.Key_Up: 1,
    Qt.Key.Key_Left: -1,
    Qt.Key.Key_Down: -1,
    Qt.Key.Key_PageUp: 10,
    Qt.Key.Key_PageDown: -10,
}
_BY_KEYBOARD = (Qt.FocusReason.TabFocusReason, Qt.FocusReason.BacktabFocusReason)
_ZOOMS = {Qt.Key.Key_Plus: 0.5, Qt.Key.Key_Equal: 0.5, Qt.Key.Key_Minus: 2.0}


class LiveChart(ChartView):
    """`picked` gives a model, a threshold and a number that is the same throughout one drag.

    `stepped` gives a number of operating points, and whether they are counted along the x axis.
    """

    picked = Signal(str, float, int)
    stepped = Signal(int, bool)
    zoomed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.in_focus = ""
        self.describe: Callable[[str, float], str] = lambda name, threshold: name
        self.readout: list[Layer] = []
        self._dragged: str | None = None
        self._drags = 0
        self._tabbed_to = False
        self._panned_from: QPointF | None = None
        self._hover = Overlay(self.box, self._paint_readout)
        self.overlays.append(self._hover)
        self.reset_zoom = QPushButton("Reset zoom", self)
        self.reset_zoom.clicked.connect(self.show_all)
        self.reset_zoom.hide()
        self.box.sigRangeChanged.connect(self._range_changed)

    @property
    def zoom(self) -> Window | None:
        """The part that is shown, where that is not the whole."""
        if self.chart is None:
            return None
        whole, shown = np.diff([self.chart.x.span, self.chart.y.span]), np.diff(self.window_shown)
        return self.window_shown if (shown < 0.999 * whole).any() else None

    def draw(self, chart: Chart) -> None:
        if self.chart is None or chart.layers is not self.chart.layers:
            self._show_readout([])
        super().draw(chart)

    def _range_changed(self) -> None:
        self.reset_zoom.setVisible(self.zoom is not None)
        self.zoomed.emit()

    def sizeHint(self) -> QSize:
        return QSize(240, 120)

    def wheelEvent(self, event: QWheelEvent) -> None:
        if self.chart and self.chart.zooms:
            super().wheelEvent(event)
        else:
            event.ignore()

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        super().resizeEvent(event)
        if self.chart:
            self.reset_zoom.adjustSize()
            self.reset_zoom.move(4, self.height() - self.reset_zoom.height() - 2)

    def place_of(self, x: float, y: float) -> QPointF:
        """Where a point of the data is in this widget."""
        return QPointF(self.mapFromScene(self.box.mapToScene(self.frame.point(x, y))))

    def _in_box(self, event: QMouseEvent) -> QPointF:
        return QPointF(self.box.mapFromScene(self.mapToScene(event.position().toPoint())))

    def _nearest(self, name: str, at: QPointF) -> tuple[int, float]:
        """The place in a model's handle that is nearest to a pixel, and how near."""
        if self.chart is None or name not in self.chart.handles:
            return 0, math.inf
        handle = self.chart.handles[name]
        x, y = self.frame.pixels(handle.x, handle.y)
        distances = np.hypot(x - at.x(), 0 if self.chart.pick_by_x else y - at.y())
        return int(distances.argmin()), float(distances.min())

    def _model_at(self, at: QPointF) -> str | None:
        def distance(name: str) -> float:
            return self._nearest(name, at)[1] - (_LOYALTY_PIXELS if name == self.in_focus else 0)

        return min(self.chart.handles if self.chart else (), key=distance, default=None)

    def _pick(self, at: QPointF) -> None:
        if self.chart and self._dragged in self.chart.handles and self._dragged is not None:
            place, _ = self._nearest(self._dragged, at)
            threshold = float(self.chart.handles[self._dragged].thresholds[place])
            self.picked.emit(self._dragged, threshold, self._drags)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        at = self._in_box(event)
        if not self.box.rect().contains(at):
            return
        picks = event.button() == Qt.MouseButton.LeftButton and not event.modifiers()
        self._dragged = self._model_at(at) if picks else None
        self._panned_from = None if self._dragged else at
        self._drags += 1
        self._show_readout([])
        self._pick(at)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._dragged = self._panned_from = None

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        at = self._in_box(event)
        if self._dragged:
            self._pick(at)
        elif self._panned_from is not None:
            self.box.translateBy(self.box.mapToView(self._panned_from) - self.box.mapToView(at))
            self._panned_from = at
        else:
            inside = self.box.rect().contains(at)
            self._show_readout((self._on_handle(at) or self._on_mark(at)) if inside else [])

    def leaveEvent(self, event: QEvent) -> None:
        self._show_readout([])

    def _on_handle(self, at: QPointF) -> list[Layer]:
        name = self._model_at(at)
        if name is None or self.chart is None:
            return []
        place, distance = self._nearest(name, at)
        if distance > _HOVER_PIXELS or (self.chart.pick_by_x and self._on_mark(at)):
            return []
        handle = self.chart.handles[name]
        x, y = float(handle.x[place]), float(handle.y[place])
        if self.chart.pick_by_x:
            y = self.box.mapToView(at).y()
        return self._label(x, y, self.describe(name, float(handle.thresholds[place])))

    def _on_mark(self, at: QPointF) -> list[Layer]:
        found, nearest = [], _HOVER_PIXELS / 2
        for marks in [*self.chart.layers, *self.chart.moving] if self.chart else ():
            if isinstance(marks, Marks) and marks.tips:
                x, y = self.frame.pixels(marks.x, marks.y)
                distances = np.hypot(x - at.x(), y - at.y())
                place = int(distances.argmin())
                if distances[place] < nearest:
                    nearest = distances[place]
                    own = np.asarray(marks.x)[place], np.asarray(marks.y)[place]
                    found = self._label(float(own[0]), float(own[1]), marks.tips[place])
        return found

    def _label(self, x: float, y: float, text: str) -> list[Layer]:
        at, centre = self.frame.point(x, y), self.box.rect().center()
        side = (1 if at.x() < centre.x() * 1.4 else -1, -1 if at.y() < centre.y() * 1.4 else 1)
        return [Marks([x], [y], size=9, hollow=True), Note(x, y, text, side)]

    def _show_readout(self, layers: list[Layer]) -> None:
        if layers or self.readout:
            self.readout = layers
            self._hover.update()

    def _paint_readout(self, painter: QPainter) -> None:
        painter.setFont(self.font())
        paint_layers(painter, self.frame, self.ink, self.readout)
        if self._tabbed_to:
            painter.setPen(QPen(QColor(self.ink.accent), 2))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawRect(self.box.rect().adjusted(1, 1, -1, -1))

    def focusInEvent(self, event: QFocusEvent) -> None:
        super().focusInEvent(event)
        self._tabbed_to = event.reason() in _BY_KEYBOARD
        self._hover.update()

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        self._tabbed_to = False
        self._hover.update()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key = Qt.Key(event.key())
        if self.chart and self.chart.handles and key in _STEPS:
            self.stepped.emit(_STEPS[key], self.chart.pick_by_x)
        elif self.chart and self.chart.zooms and key in _ZOOMS:
            self.box.scaleBy((_ZOOMS[key], _ZOOMS[key]), self._zoom_centre(self.chart))
        elif key in (Qt.Key.Key_0, Qt.Key.Key_Home):
            self.show_all()
        else:
            event.ignore()

    def _zoom_centre(self, chart: Chart) -> QPointF | None:
        """The operating point, which is drawn last."""
        marks = [layer for layer in chart.moving if isinstance(layer, Marks)]
        point = np.ravel([marks[-1].x, marks[-1].y]) if marks else np.array([np.nan])
        return QPointF(*point[:2].tolist()) if np.isfinite(point).all() else None
