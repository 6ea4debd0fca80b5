"""A drawing as a PNG image, a vector PDF or an SVG."""

import re

from PySide6.QtCore import QRectF, QSize, QSizeF, Qt
from PySide6.QtGui import QImage, QPageSize, QPainter
from PySide6.QtSvg import QSvgGenerator

from core import __version__
from core.errors import InputError
from gui.export.drawing import UNITS_AN_INCH, Drawing
from gui.pdf import content_of, memory_file, pdf_pages

PDF_DOTS_AN_INCH = 720
_MOST_PIXELS = 64_000_000
_PIXELS_A_STRIP = 3_000_000
_INCHES_A_METRE = 1 / 0.0254
_NOT_IN_XML = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def pixels_of(drawing: Drawing, dots_an_inch: int) -> QSize:
    return QSize(drawing.width, drawing.height) * (dots_an_inch / UNITS_AN_INCH)


def as_image(drawing: Drawing, dots_an_inch: int) -> QImage:
    size = pixels_of(drawing, dots_an_inch)
    if size.width() * size.height() > _MOST_PIXELS:
        raise InputError(
            f"{size.width():,} × {size.height():,} pixels is past the limit of {_MOST_PIXELS:,}. "
            "Lower the size or the resolution, or use PDF or SVG."
        )
    image = QImage(size, QImage.Format.Format_RGB32)
    if image.isNull():
        raise MemoryError
    # Painting holds the interpreter, so a large image goes in strips to keep the window moving.
    strip = QImage(
        size.width(), min(_PIXELS_A_STRIP // size.width(), size.height()), image.format()
    )
    for top in range(0, size.height(), strip.height()):
        strip.fill(Qt.GlobalColor.white)
        with QPainter(strip) as painter:
            drawing.paint(painter, 0, -top, dots_an_inch / UNITS_AN_INCH)
        with QPainter(image) as painter:
            painter.drawImage(0, top, strip)
    image.setDotsPerMeterX(round(dots_an_inch * _INCHES_A_METRE))
    image.setDotsPerMeterY(round(dots_an_inch * _INCHES_A_METRE))
    return image


def as_png(drawing: Drawing, dots_an_inch: int) -> bytes:
    buffer = memory_file()
    as_image(drawing, dots_an_inch).save(buffer, "PNG")  # type: ignore[call-overload]
    return content_of(buffer)


def as_pdf(drawing: Drawing) -> bytes:
    inches = QSizeF(drawing.width, drawing.height) / UNITS_AN_INCH
    size = QPageSize(inches, QPageSize.Unit.Inch, "", QPageSize.SizeMatchPolicy.ExactMatch)
    buffer = memory_file()
    with pdf_pages(buffer, size, drawing.title, PDF_DOTS_AN_INCH) as (_, painter):
        drawing.paint(painter, 0, 0, PDF_DOTS_AN_INCH / UNITS_AN_INCH)
    return content_of(buffer)


def as_svg(drawing: Drawing, prefix: str = "") -> str:
    """One <svg> element. A `prefix` keeps its ids apart from those of others on a web page."""
    buffer = memory_file()
    generator = QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)
    generator.setOutputDevice(buffer)
    generator.setResolution(UNITS_AN_INCH)
    generator.setSize(QSize(drawing.width, drawing.height))
    generator.setViewBox(QRectF(0, 0, drawing.width, drawing.height))
    generator.setTitle(drawing.title)
    generator.setDescription(f"Made with Foldwise {__version__}")
    with QPainter(generator) as painter:
        drawing.paint(painter, 0, 0, 1)
    svg = _NOT_IN_XML.sub("", content_of(buffer).decode("utf-8", "replace"))
    # Qt writes a group for every change of pen, whether or not anything is drawn with it.
    svg = re.sub(r"<g [^>]*>\s*</g>\s*", "", svg[svg.index("<svg") :])
    # Quotation marks in text are escaped, so these match attributes only.
    svg = re.sub(r'(font-family="[^"]*)"', r'\1, Arial, sans-serif"', svg)
    svg = svg.replace("<svg ", '<svg text-rendering="geometricPrecision" ', 1)
    svg = svg.replace("<image ", '<image style="image-rendering:pixelated" ')
    return re.sub(r'( id="|="url\(#)', rf"\g<1>{prefix}", svg)


def as_file(drawing: Drawing, suffix: str, dots_an_inch: int) -> bytes:
    """`suffix` is .png, .pdf or .svg."""
    if suffix.lower() == ".svg":
        return as_svg(drawing).encode()
    return as_pdf(drawing) if suffix.lower() == ".pdf" else as_png(drawing, dots_an_inch)
