"""A live chart, or in its place the reason that there is none."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QPalette
from PySide6.QtWidgets import QFrame, QStackedWidget

from core.charts.chart import Chart
from gui.plots.live_chart import LiveChart
from gui.widgets.labels import Text
from gui.widgets.layouts import scrolling


class ChartPanel(QStackedWidget):
    def __init__(self) -> None:
        super().__init__()
        self.plot = LiveChart()
        self.reason = Text(muted=True)
        self.reason.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.reason.setMargin(40)
        self._scroller = scrolling(self.plot)
        self.addWidget(self._scroller)
        self.addWidget(self.reason)
        self.setMinimumSize(240, 150)
        self.setFrameShape(QFrame.Shape.StyledPanel)
        self.setBackgroundRole(QPalette.ColorRole.Base)
        self.setAutoFillBackground(True)

    @property
    def chart(self) -> Chart | None:
        return self.plot.chart if self.currentWidget() is self._scroller else None

    def present(self, chart: Chart | str) -> None:
        if isinstance(chart, str):
            self.reason.setText(chart)
            self.setCurrentWidget(self.reason)
        else:
            self.plot.draw(chart)
            self.plot.setMinimumHeight(self.plot.height_needed)
            self.setCurrentWidget(self._scroller)
