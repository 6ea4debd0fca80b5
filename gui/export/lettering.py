"""Fits a chart's words to a figure, which has no zoom or tooltip to fall back on."""

import math
from dataclasses import replace
from itertools import pairwise

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QPainter

from core.charts.chart import Area, Axis, Chart, Line, Marks
from core.text import in_reading_order
from gui import theme
from gui.plots.painting import paint_key

_LEGEND_MARGIN = 16
_MOST_IN_LEGEND = 56
_BETWEEN_TICKS = 5
_MARGINS = 32
# The title's size over that of the other text, once it is rounded up to whole points.
_TITLE_SCALE = 1.25


class LegendBelow:
    """A legend in columns under the plot, where it covers no data."""

    def __init__(self, chart: Chart, font: QFont, width: float) -> None:
        named = chart.named
        self._keys = named if len(named) <= _MOST_IN_LEGEND else named[: _MOST_IN_LEGEND - 1]
        self._names = [in_reading_order(layer.name) for layer in self._keys]
        if len(self._keys) < len(named):
            self._names.append(f"and {len(named) - len(self._keys)} more")
        self._font, self._metrics = font, QFontMetricsF(font)
        self._line = self._metrics.height() + 1
        room = width - 2 * _LEGEND_MARGIN
        longest = max(map(self._metrics.horizontalAdvance, self._names), default=0)
        self._step = min(longest + 3.4 * self._line, room)
        self._columns = max(min(int(room / self._step), len(self._names)), 1)
        self._left = (width - self._columns * self._step + self._line) / 2
        self.height = math.ceil(math.ceil(len(self._names) / self._columns) * self._line)

    def paint(self, painter: QPainter, top: float) -> None:
        painter.setFont(self._font)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        for place, name in enumerate(self._names):
            row, column = divmod(place, self._columns)
            left, line = self._left + column * self._step, self._line
            key = QRectF(left, top + row * line, 1.8 * line, line)
            if place < len(self._keys):
                paint_key(painter, theme.LIGHT, self._keys[place], key)
            room = QRectF(left + 2.2 * line, key.top(), self._step - 3 * line, line)
            painter.setPen(QColor(theme.LIGHT.text))
            shown = self._metrics.elidedText(name, Qt.TextElideMode.ElideMiddle, room.width())
            painter.drawText(
                room, Qt.AlignmentFlag.AlignVCenter | Qt.AlignmentFlag.AlignAbsolute, shown
            )


def without_legend(chart: Chart) -> Chart:
    keyed = Line | Marks | Area
    layers = [replace(one, name="") if isinstance(one, keyed) else one for one in chart.layers]
    return replace(chart, layers=layers)


def with_fitted_texts(chart: Chart, metrics: QFontMetricsF, area: QRectF) -> Chart:
    """A title that is longer than its side would be cut off, or push the plot off the figure."""

    def fitted(text: str, room: float) -> str:
        return metrics.elidedText(text, Qt.TextElideMode.ElideMiddle, room)

    def axis(own: Axis, room: float) -> Axis:
        return replace(own, title=fitted(own.title, room))

    line = metrics.height()
    names = [metrics.horizontalAdvance(text) for _, text in chart.y.ticks or ()]
    beside = max(max(names, default=0) + 2.4 * line, 4.3 * line)
    across = area.width() - beside - _MARGINS
    if chart.right:
        across -= max((metrics.horizontalAdvance(t) for _, t in chart.right.ticks or ()), default=0)
    return replace(
        chart,
        title=fitted(chart.title, across / _TITLE_SCALE),
        x=axis(_with_spaced_ticks(chart.x, metrics, across), across),
        y=axis(chart.y, area.height() - 2 * line),
    )


def _with_spaced_ticks(axis: Axis, metrics: QFontMetricsF, width: float) -> Axis:
    """Names that would run together are cut short or, where there are very many, thinned out."""
    ticks = [tick for tick in axis.ticks or () if axis.span[0] <= tick[0] <= axis.span[1]]
    if len(ticks) < 2:
        return axis
    gap = min(abs(b[0] - a[0]) for a, b in pairwise(ticks)) * width / (axis.span[1] - axis.span[0])
    widest = max(metrics.horizontalAdvance(text) for _, text in ticks) + _BETWEEN_TICKS
    needed = widest if axis.grid else min(widest, 3.5 * metrics.height())
    stride = math.ceil(needed / max(gap, 1e-6))
    room, middle = stride * gap - _BETWEEN_TICKS + 1, Qt.TextElideMode.ElideMiddle
    kept = [(at, metrics.elidedText(text, middle, room)) for at, text in ticks[::stride]]
    return replace(axis, ticks=kept)
