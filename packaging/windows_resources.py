"""The icon and the version that Explorer shows for an executable."""

import struct
from pathlib import Path

from product import ROOT, VERSION
from PyInstaller.utils.win32 import versioninfo
from PySide6.QtCore import QBuffer, Qt
from PySide6.QtGui import QImage, QPainter
from PySide6.QtSvg import QSvgRenderer

ICON_SIZES = (16, 24, 32, 48, 64, 256)
ENGLISH, UNICODE = 0x0409, 1200


def icon(folder: Path) -> Path:
    """An .ico file is a directory of pictures, then the pictures. Qt writes only one size."""
    pictures = [_png(size) for size in ICON_SIZES]
    directory = struct.pack("<3H", 0, 1, len(pictures))
    offset = len(directory) + 16 * len(pictures)
    for size, picture in zip(ICON_SIZES, pictures, strict=True):
        side = size % 256
        directory += struct.pack("<4B2H2I", side, side, 0, 0, 1, 32, len(picture), offset)
        offset += len(picture)
    path = folder / "foldwise.ico"
    path.write_bytes(directory + b"".join(pictures))
    return path


def _png(size: int) -> bytes:
    image = QImage(size, size, QImage.Format.Format_ARGB32)
    image.fill(Qt.GlobalColor.transparent)
    with QPainter(image) as painter:
        QSvgRenderer(str(ROOT / "resources" / "icon.svg")).render(painter)
    buffer = QBuffer()
    image.save(buffer, "PNG")
    return bytes(buffer.data().data())


def version() -> versioninfo.VSVersionInfo:
    numbers = (*(int(part) for part in VERSION.split(".")), 0)
    fields = {
        "FileDescription": "Foldwise",
        "ProductName": "Foldwise",
        "FileVersion": VERSION,
        "ProductVersion": VERSION,
    }
    strings = [versioninfo.StringStruct(name, value) for name, value in fields.items()]
    table = versioninfo.StringTable(f"{ENGLISH:04X}{UNICODE:04X}", strings)
    language = versioninfo.VarStruct("Translation", [ENGLISH, UNICODE])
    return versioninfo.VSVersionInfo(
        ffi=versioninfo.FixedFileInfo(filevers=numbers, prodvers=numbers),
        kids=[versioninfo.StringFileInfo([table]), versioninfo.VarFileInfo([language])],
    )
