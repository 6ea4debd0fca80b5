"""Shows a Chart: its axes, its layers and its legend."""

import html
from collections.abc import Callable, Sequence

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QEvent, QRectF, Qt
from PySide6.QtGui import QColor, QPainter
from PySide6.QtWidgets import QGraphicsItem, QGraphicsWidget, QStyleOptionGraphicsItem, QWidget

from core.charts.chart import Axis, Chart
from core.curves.traces import Window
from core.text import in_reading_order
from gui import theme
from gui.plots.legend import paint_legend
from gui.plots.painting import Frame, paint_grid, paint_layers
from gui.theme import Ink

_CLOSEST_ZOOM = 1e-9


class Overlay(QGraphicsWidget):
    """A clear sheet over the plot, painted by a function."""

    def __init__(self, box: pg.ViewBox, draw: Callable[[QPainter], None]) -> None:
        super().__init__(box)
        self._draw = draw
        self.setAcceptedMouseButtons(Qt.MouseButton.NoButton)

    def paint(
        self, painter: QPainter, option: QStyleOptionGraphicsItem, widget: QWidget | None = None
    ) -> None:
        painter.save()
        self._draw(painter)
        painter.restore()


class _Axis(pg.AxisItem):  # type: ignore[misc]
    def __init__(self, side: str) -> None:
        super().__init__(side, maxTickLength=4)
        self._show: Callable[[float], str] | None = None
        self.enableAutoSIPrefix(False)
        self.setStyle(maxTickLevel=0, hideOverlappingLabels=False, tickAlpha=255)
        self.setTickDensity(1.8)

    def describe(self, axis: Axis, ink: Ink, view: QWidget) -> None:
        self._show = axis.show
        self.label.setFont(view.font())
        self.setLabel(html.escape(in_reading_order(axis.title)) or None, color=ink.text)
        ticks = [(at, in_reading_order(text)) for at, text in axis.ticks or ()]
        self.setTicks(None if axis.ticks is None else [ticks])
        self.setPen(ink.muted if axis.line else None)
        self.setTickPen(ink.muted if axis.line else None)
        self.setTextPen(ink.muted if axis.ticks is None or axis.grid else ink.text)
        self.setTickFont(view.font())
        if axis.ticks is not None and self.orientation in ("left", "right"):
            widest = max(
                (view.fontMetrics().horizontalAdvance(t) for _, t in axis.ticks), default=0
            )
            self.setWidth(widest + 12 + (theme.em(view, 1.4) if axis.title else 0))
        elif self.orientation in ("left", "right"):
            self.setWidth(theme.em(view, 4.3))
        else:
            self.setHeight(theme.em(view, 2.7 if axis.title else 1.5))

    def grid_lines(self, axis: Axis) -> list[float]:
        if not axis.grid:
            return []
        if axis.ticks is not None:
            return [at for at, _ in axis.ticks]
        length = self.height() if self.orientation == "left" else self.width()
        return [at for _, level in self.tickValues(*self.range, length) for at in level]

    def tickStrings(self, values: Sequence[float], scale: float, spacing: float) -> list[str]:
        if self._show:
            return [self._show(value) for value in values]
        return [f"{round(value / spacing) * spacing + 0.0:.12g}" for value in values]


class ChartView(pg.PlotWidget):  # type: ignore[misc]
    """With an `ink` of its own it is a figure: it shows its title, whatever the screen's theme."""

    def __init__(self, ink: Ink | None = None) -> None:
        self._axes = {side: _Axis(side) for side in ("left", "right", "top", "bottom")}
        self.chart: Chart | None = None
        super().__init__(axisItems=self._axes, enableMenu=False)
        self._own_ink = ink
        self.plotItem.hideButtons()
        self.plotItem.layout.setContentsMargins(6, 10, 16, 4)
        self.box: pg.ViewBox = self.plotItem.vb
        self.box.disableAutoRange()
        self._backdrop = Overlay(self.box, self._paint_backdrop)
        self._moving = Overlay(self.box, self._paint_moving)
        self._legend = Overlay(self.box, self._paint_legend)
        self.overlays = [self._backdrop, self._moving, self._legend]
        if ink is None:
            stills: list[QGraphicsItem] = [self._backdrop, self._legend, *self._axes.values()]
            for still in stills:
                still.setCacheMode(QGraphicsItem.CacheMode.DeviceCoordinateCache)
        self.box.sigResized.connect(self._fit_overlays)
        self.box.sigRangeChanged.connect(self._fit_overlays)

    @property
    def ink(self) -> Ink:
        return self._own_ink or theme.ink()

    @property
    def window_shown(self) -> Window:
        (left, right), (bottom, top) = self.box.viewRange()
        return (left, right), (bottom, top)

    @property
    def frame(self) -> Frame:
        return Frame(self.box.rect(), self.window_shown)

    @property
    def height_needed(self) -> int:
        """The least at which the names down its side do not run into each other."""
        axis = self.chart.y if self.chart else None
        if axis is None or axis.grid or len(axis.ticks or ()) < 2:
            return 0
        closest = np.diff(sorted(at for at, _ in axis.ticks or ())).min()
        return theme.em(self, 0.85 * (axis.span[1] - axis.span[0]) / closest + 3.6)

    def draw(self, chart: Chart) -> None:
        """The zoom stays for as long as the axes do."""
        before, self.chart = self.chart, chart
        if before is None or before.layers is not chart.layers or before.title != chart.title:
            self._dress(chart)
        if before is None or _scales(before) != _scales(chart):
            self.show_all()
        # Not through the scene, which would paint it in a second pass after the rest of the window.
        self.viewport().update()

    def show_all(self) -> None:
        if self.chart is None:
            return
        (left, right), (bottom, top) = self.chart.x.span, self.chart.y.span
        self.box.setLimits(xMin=left, xMax=right, minXRange=(right - left) * _CLOSEST_ZOOM)
        self.box.setLimits(yMin=bottom, yMax=top, minYRange=(top - bottom) * _CLOSEST_ZOOM)
        self.box.setRange(xRange=(left, right), yRange=(bottom, top), padding=0)

    def _dress(self, chart: Chart) -> None:
        self.setAccessibleName(chart.title)
        self.setBackground(QColor(self.ink.paper))
        shown = {
            "left": chart.y,
            "right": chart.right,
            "top" if chart.x_on_top else "bottom": chart.x,
        }
        for side, item in self._axes.items():
            axis = shown.get(side)
            self.plotItem.showAxis(side, axis is not None)
            if axis is None:
                item.setWidth(None) if side == "right" else item.setHeight(None)
            else:
                item.describe(axis, self.ink, self)
        if self._own_ink:
            size = f"{self.font().pointSizeF() * 1.15}pt"
            self.plotItem.setTitle(
                html.escape(in_reading_order(chart.title)) or None, color=self.ink.text, size=size
            )
        self.box.setMouseEnabled(chart.zooms, chart.zooms)
        self._fit_overlays()

    def _fit_overlays(self) -> None:
        for overlay in self.overlays:
            overlay.setGeometry(QRectF(self.box.rect()))
            overlay.update()

    def _paint_backdrop(self, painter: QPainter) -> None:
        if self.chart:
            painter.setFont(self.font())
            across = self._axes["top" if self.chart.x_on_top else "bottom"].grid_lines(self.chart.x)
            paint_grid(
                painter, self.frame, self.ink, across, self._axes["left"].grid_lines(self.chart.y)
            )
            paint_layers(painter, self.frame, self.ink, self.chart.layers)

    def _paint_legend(self, painter: QPainter) -> None:
        if self.chart:
            painter.setFont(self.font())
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            paint_legend(painter, self.frame, self.ink, self.chart)

    def _paint_moving(self, painter: QPainter) -> None:
        if self.chart:
            painter.setFont(self.font())
            paint_layers(painter, self.frame, self.ink, self.chart.moving)

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if self.chart and event.type() in (QEvent.Type.PaletteChange, QEvent.Type.FontChange):
            self._dress(self.chart)


def _scales(chart: Chart) -> tuple[object, ...]:
    return chart.x.title, chart.x.span, chart.y.title, chart.y.span
