"""A chart as the screen's own plot class draws it, recorded so that any device can replay it."""

from dataclasses import dataclass

import shiboken6
from pyqtgraph import AxisItem
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QFont, QFontInfo, QFontMetricsF, QPainter, QPen, QPicture
from PySide6.QtWidgets import QApplication

from core.charts.chart import Chart
from gui import theme
from gui.export.lettering import LegendBelow, with_fitted_texts, without_legend
from gui.plots.chart_view import ChartView

# A drawing is measured in these, whatever the screen's own resolution.
UNITS_AN_INCH = 96


@dataclass(frozen=True, eq=False)
class Drawing:
    """It holds no widget, so a worker can replay it."""

    picture: QPicture
    width: int
    height: int
    title: str

    def paint(self, painter: QPainter, left: float, top: float, scale: float) -> None:
        # A picture scales itself to the device's resolution, which `scale` already allows for.
        own = scale * self.picture.logicalDpiX() / painter.device().logicalDpiX()
        painter.save()
        painter.translate(left, top)
        painter.scale(own, own)
        painter.drawPicture(0, 0, self.picture)
        painter.restore()


def plain_font(points: float, bold: bool = False) -> QFont:
    """The window's typeface under its real name, unhinted so that it scales evenly."""
    font = QFont(QFontInfo(QApplication.font()).family())
    font.setPointSizeF(points)
    font.setBold(bold)
    font.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
    return font


@dataclass(frozen=True)
class Look:
    """`height` takes in a legend that is below, unless the figure `grows` by it."""

    width: int
    height: int
    points: float = 9
    legend_below: bool = True
    grows: bool = False


def drawing_of(chart: Chart, look: Look) -> Drawing:
    """On white. Call it on the UI thread."""
    picture = QPicture()
    font = plain_font(look.points * UNITS_AN_INCH / picture.logicalDpiY())
    legend = LegendBelow(chart, font, look.width)
    below = look.legend_below and legend.height and (look.grows or legend.height < look.height / 2)
    under = legend.height + 4 if below else 0
    height = look.height + under if look.grows else look.height
    with QPainter(picture) as painter:
        painter.fillRect(QRectF(0, 0, look.width, height), Qt.GlobalColor.white)
        if below:
            painter.save()
            legend.paint(painter, height - under)
            painter.restore()
            chart = without_legend(chart)
        _plot(painter, chart, font, QRectF(0, 0, look.width, height - under))
    return Drawing(picture, look.width, height, chart.title)


def _plot(painter: QPainter, chart: Chart, font: QFont, area: QRectF) -> None:
    view = ChartView(theme.LIGHT)
    view.setAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen)
    view.setAttribute(Qt.WidgetAttribute.WA_QuitOnClose, False)
    view.setAttribute(Qt.WidgetAttribute.WA_ShowWithoutActivating)
    try:
        view.setFont(font)
        view.resize(area.size().toSize())
        view.draw(with_fitted_texts(chart, QFontMetricsF(font), area))
        view.show()
        view.plotItem.layout.activate()
        for side in ("left", "right", "top", "bottom"):
            _ready_for_print(view.plotItem.getAxis(side))
        view.scene().prepareForPaint()
        view.scene().render(painter, area, area)
    finally:
        # At once, with the menu that has no parent. close() would leave items to the garbage
        # collector, which crashes if it frees them while the next view is being made.
        menu = view.plotItem.ctrlMenu
        shiboken6.delete(view)
        shiboken6.delete(menu)


def _ready_for_print(axis: AxisItem) -> None:
    # Its pens are one pixel wide on any device, which in print is too thin to see.
    line, ticks = QPen(axis.pen()), QPen(axis.tickPen())
    line.setCosmetic(False)
    ticks.setCosmetic(False)
    axis.setPen(line)
    axis.setTickPen(ticks)
    # Setting the line's pen has recoloured the title.
    axis.setTextPen(axis.textPen())
    # It centres its title only when it is resized.
    axis.resizeEvent()
