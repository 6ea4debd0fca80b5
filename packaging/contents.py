"""What goes into the frozen folder, and what stays out."""

import re
import subprocess
import sys
from pathlib import Path

from product import ROOT

# PyInstaller's record of a file: its place in the folder, its source, and its kind.
Entry = tuple[str, str, str]

UNUSED_MODULES = [
    *("tkinter", "matplotlib", "setuptools", "pkg_resources", "pytest", "IPython"),
    *("readline", "curses", "sqlite3", "ssl", "_ssl"),
    *("PySide6.QtNetwork", "PySide6.QtUiTools", "PySide6.QtDBus"),
    *("pyqtgraph.opengl", "pyqtgraph.examples", "pyqtgraph.jupyter"),
    *("pydoc_data", "scipy.signal", "scipy.io._fast_matrix_market._fmm_core"),
]
QT_PLUGINS = {
    *("qxcb", "qwindows", "qcocoa", "qoffscreen"),
    *("qmodernwindowsstyle", "qmacstyle", "qxdgdesktopportal"),
    *("composeplatforminputcontextplugin", "ibusplatforminputcontextplugin"),
    *("qsvg", "qsvgicon", "qjpeg"),
}
UNUSED_FILES = re.compile(
    r"""
    PySide6/(Qt/)?translations/ | opengl32sw | Qt6(Network|Wayland|Wl|EglFS|EglFs|Qml|Quick)
    | sklearn/datasets/(data|descr|images|tests)/ | \.(pyi|pyx|pxd|pxi|tp|h|c|cpp|lib)$
    # What only Qt's GTK, GLX and network plugins need.
    | ^lib(gio|gmodule|gobject|mount|blkid|selinux|xcb-glx|gssapi|krb5|k5crypto|com_err|keyutils)
    # Windows 10 and later have their own C runtime.
    | ucrtbase\.dll | api-ms-win-
    """,
    re.VERBOSE,
)
# Qt links to these, yet PyInstaller expects every Linux system to have them.
SYSTEM_LIBRARIES = ["GL.so.1", "EGL.so.1", "GLX.so.0", "GLdispatch.so.0", "xcb.so.1"]


def own_modules() -> list[str]:
    """All of them, since commands and tabs are imported by name."""
    paths = [path for name in ("core", "gui", "resources") for path in (ROOT / name).rglob("*.py")]
    names = [".".join(path.relative_to(ROOT).with_suffix("").parts) for path in paths]
    return sorted(name.removesuffix(".__init__") for name in names)


def own_data() -> list[tuple[str, str]]:
    data = [(str(ROOT / "docs"), "resources/manual")]
    for path in (ROOT / "resources").rglob("*"):
        if path.is_file() and path.suffix not in (".py", ".pyc"):
            data.append((str(path), str(path.parent.relative_to(ROOT))))
    return data


def system_libraries() -> list[tuple[str, str]]:
    if sys.platform != "linux":
        return []
    from PyInstaller.depend.bindepend import resolve_library_path

    found = {name: resolve_library_path(f"lib{name}") for name in SYSTEM_LIBRARIES}
    if missing := [f"lib{name}" for name, path in found.items() if path is None]:
        raise SystemExit(f"No {', '.join(missing)}: install what debian-libraries.txt lists.")
    return [(path, ".") for path in found.values()]


def used(entries: list[Entry]) -> list[Entry]:
    return [entry for entry in entries if _is_used(Path(entry[0]))]


def _is_used(place: Path) -> bool:
    if place.parts[0] == "PySide6" and "plugins" in place.parts:
        return place.stem.removeprefix("lib") in QT_PLUGINS
    return not UNUSED_FILES.search(place.as_posix())


def strip_symbols(folder: Path) -> None:
    """Not of the libraries that wheels vendor: those were patched, and stripping breaks them."""
    libraries = [path for path in folder.rglob("*.so*") if not path.is_symlink()]
    own = [path for path in libraries if path.parent.suffix != ".libs" and "Qt" not in path.parts]
    subprocess.run(["strip", *own], check=True)
