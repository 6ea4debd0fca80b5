"""Saves or copies one figure, with a preview of it at the size and with the titles given."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import QSettings, QTimer
from PySide6.QtGui import QGuiApplication, QImage, QPainter, QPaintEvent
from PySide6.QtWidgets import QCheckBox, QDialogButtonBox, QLineEdit, QSpinBox, QWidget

from core.charts.chart import Chart
from core.errors import Progress
from core.report.blocks import Figure
from core.saving.files import write_file
from gui import theme
from gui.export import pictures
from gui.export.dialog import ExportDialog
from gui.export.drawing import UNITS_AN_INCH, Drawing, Look, drawing_of
from gui.main_window import MainWindow
from gui.widgets.controls import Choice
from gui.widgets.labels import Text
from gui.widgets.layouts import column, form, row

_FORMATS = {".png": "PNG image", ".pdf": "PDF (vector)", ".svg": "SVG (vector)"}
_UNITS_A_MILLIMETRE = UNITS_AN_INCH / 25.4
COPIED = "The figure is on the clipboard."
USUAL_WIDTH, USUAL_DOTS, USUAL_POINTS = 160, 300, 9


def _usual_height(chart: Chart, width: int) -> int:
    return round(width * (Figure(chart).shape + (0.2 if chart.y.grid else 0.08)))


def _look(width: int, height: int, points: int, legend_below: bool) -> Look:
    """From millimetres."""
    across, down = (round(side * _UNITS_A_MILLIMETRE) for side in (width, height))
    return Look(across, down, points, legend_below)


def usual_drawing(chart: Chart) -> Drawing:
    height = _usual_height(chart, USUAL_WIDTH)
    return drawing_of(chart, _look(USUAL_WIDTH, height, USUAL_POINTS, legend_below=True))


class Preview(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.drawing: Drawing | None = None
        self.setAccessibleName("Preview")
        self.setMinimumSize(theme.em(self, 22), theme.em(self, 16))

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            ink = theme.ink()
            painter.fillRect(self.rect(), ink.tint(ink.text, 0.14))
            if own := self.drawing:
                scale = min((self.width() - 16) / own.width, (self.height() - 16) / own.height)
                left = (self.width() - scale * own.width) / 2
                own.paint(painter, left, (self.height() - scale * own.height) / 2, scale)


def _spin(name: str, low: int, high: int, unit: str, value: object) -> QSpinBox:
    box = QSpinBox(minimum=low, maximum=high, suffix=f" {unit}")
    box.setKeyboardTracking(False)
    box.setAccessibleName(name)
    box.setValue(int(str(value)))
    return box


class FigureDialog(ExportDialog):
    def __init__(self, window: MainWindow, figures: Mapping[str, Chart], wanted: str) -> None:
        super().__init__(window, "Export the figure", _FORMATS)
        self._figures, kept = figures, QSettings().value
        self.preview, self.pixels = Preview(), Text(muted=True)
        self.figure, self.format = Choice("Figure"), Choice("Format")
        self.figure.offer(list(figures), wanted)
        self.format.offer(_FORMATS, kept("figure/format", ".png"))
        self.title, self.x_title, self.y_title = QLineEdit(), QLineEdit(), QLineEdit()
        self.across = _spin("Width", 60, 600, "mm", kept("figure/width", USUAL_WIDTH))
        self.down = _spin("Height", 40, 600, "mm", 0)
        self.dots = _spin("Resolution", 50, 1200, "dpi", kept("figure/dpi", USUAL_DOTS))
        self.points = _spin("Text size", 5, 24, "pt", kept("figure/points", USUAL_POINTS))
        self.legend_below = QCheckBox("&Legend under the plot")
        self.legend_below.setChecked(True)
        self._build()
        self._connect()
        self._choose_figure()

    def _build(self) -> None:
        options = form(
            ("Fi&gure", self.figure),
            ("&Title", self.title),
            ("&X axis", self.x_title),
            ("&Y axis", self.y_title),
            ("&Width", self.across),
            ("&Height", self.down),
            ("Text si&ze", self.points),
            ("", self.legend_below),
            ("&Format", self.format),
            ("Res&olution", self.dots),
            ("", self.pixels),
        )
        options.setRowVisible(self.figure, len(self._figures) > 1)
        self.title.setMinimumWidth(theme.em(self, 12))
        upper = row(self.preview, column(options, None), grow=self.preview, gap=14)
        self.lay_out(column(upper, form(("Fil&e", self.destination)), grow=upper, gap=12))
        copy = self.buttons.addButton("&Copy", QDialogButtonBox.ButtonRole.ActionRole)
        copy.setAutoDefault(False)
        copy.clicked.connect(self._copy)
        self.resize(theme.em(self, 54), theme.em(self, 30))
        self.resize(self.size().boundedTo(self.screen().availableSize() * 0.92))

    def _connect(self) -> None:
        self._redraw = QTimer(self, singleShot=True, interval=80)
        self._redraw.timeout.connect(self._present)
        self.figure.on_choice(lambda _: self._choose_figure())
        self.format.on_choice(lambda _: self._choose_format())
        for field in (self.title, self.x_title, self.y_title):
            field.textEdited.connect(lambda: self._redraw.start())
        for box in (self.across, self.down, self.dots, self.points):
            box.valueChanged.connect(lambda: self._redraw.start())
        self.legend_below.toggled.connect(lambda: self._redraw.start())

    def _choose_figure(self) -> None:
        chart = self._figures[self.figure.value]
        fields = (self.title, self.x_title, self.y_title)
        for field, text in zip(fields, (chart.title, chart.x.title, chart.y.title), strict=True):
            field.setText(text)
            field.setCursorPosition(0)
        self.down.setValue(_usual_height(chart, self.across.value()))
        self._choose_format()

    def _choose_format(self) -> None:
        self.suggest(self.figure.value, self.format.value or ".png")
        self._redraw.start()

    def _drawing(self) -> Drawing:
        """A new one each time: a recording cannot be replayed on two threads at once."""
        chart = self._figures[self.figure.value]
        x = replace(chart.x, title=self.x_title.text())
        y = replace(chart.y, title=self.y_title.text())
        size = (self.across.value(), self.down.value(), self.points.value())
        look = _look(*size, self.legend_below.isChecked())
        return drawing_of(replace(chart, title=self.title.text(), x=x, y=y), look)

    def _present(self) -> None:
        self.preview.drawing = drawing = self._drawing()
        self.preview.update()
        size = pictures.pixels_of(drawing, self.dots.value())
        is_image = self.format.value == ".png"
        self.pixels.setText(f"{size.width():,} × {size.height():,} pixels" if is_image else "")
        self.dots.setEnabled(is_image)

    def write(self, path: Path) -> None:
        # A preview that is due would hold up the window for a second drawing.
        self._redraw.stop()
        drawing, dots, inputs = self._drawing(), self.dots.value(), self.inputs

        def work(progress: Progress) -> None:
            content = pictures.as_file(drawing, path.suffix, dots)
            progress("Writing", None)
            write_file(path, content, inputs)

        settings = QSettings()
        settings.setValue("figure/format", path.suffix.lower())
        for key, box in {"width": self.across, "dpi": self.dots, "points": self.points}.items():
            settings.setValue(f"figure/{key}", box.value())
        self.start(work, lambda _: self.written(path))

    def _copy(self) -> None:
        def done(image: QImage) -> None:
            QGuiApplication.clipboard().setImage(image)
            self.finish(COPIED)

        drawing, dots = self._drawing(), self.dots.value()
        self.start(lambda _: pictures.as_image(drawing, dots), done)
