"""Project files, and writing any file safely. It stays light: the window imports it to start."""

from pathlib import Path

SUFFIX = ".foldwise"


def is_project(path: Path) -> bool:
    return path.suffix.lower() == SUFFIX
