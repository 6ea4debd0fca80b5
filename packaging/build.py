"""Builds Foldwise for this system, into dist/: python packaging/build.py"""

import argparse
import os
import subprocess
import sys
import venv
from pathlib import Path

from pack import pack
from product import PACKAGING, ROOT


def pinned_python() -> Path:
    """An environment of the build's own, so that nothing else installed here is frozen in."""
    folder = ROOT / "build" / "python"
    python = folder / ("Scripts/python.exe" if sys.platform == "win32" else "bin/python")
    venv.create(folder, with_pip=True, clear=True, symlinks=sys.platform != "win32")
    install = ["-m", "pip", "install", "--quiet", "--no-compile", "--no-deps"]
    subprocess.run([python, *install, "-r", PACKAGING / "versions.txt"], check=True)
    return python


def freeze(python: Path) -> Path:
    folders = ["--distpath", ROOT / "dist", "--workpath", ROOT / "build"]
    options = ["--noconfirm", "--clean", "--log-level", "WARN", *folders]
    spec = PACKAGING / "foldwise.spec"
    # Modules that are not squeezed one by one load sooner, and make smaller release files.
    os.environ["PYINSTALLER_ZLIB_COMPRESSION_LEVEL"] = "0"
    # Isolated, so that this folder's name and PYTHONPATH shadow no library.
    subprocess.run([python, "-I", "-m", "PyInstaller", *options, spec], check=True)
    return ROOT / "dist" / "Foldwise"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--this-python", action="store_true", help="this Python has versions.txt installed"
    )
    parser.add_argument(
        "--folder-only", action="store_true", help="make dist/Foldwise, but no release files"
    )
    options = parser.parse_args()
    folder = freeze(Path(sys.executable) if options.this_python else pinned_python())
    print(folder)
    if not options.folder_only:
        pack(folder)


if __name__ == "__main__":
    main()
