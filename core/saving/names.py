"""Where to offer to put a project or an export, and under what name."""

import os
import re
from pathlib import Path

import resources
from core.project import Project

_UNTITLED = "Untitled"
_NOT_IN_A_NAME = re.compile(r'[\x00-\x1f<>:"/\\|?*]+')


def title_of(project: Project) -> str:
    """For work that has no file of its own."""
    sources = project.reading.sources if project.reading else ()
    return sources[0].table.stem if sources else _UNTITLED


def folder_of(project: Project, otherwise: Path) -> Path:
    """Beside the data, unless that came with the program or cannot be written to."""
    for source in project.reading.sources if project.reading else ():
        own = source.path
        if own and not own.is_relative_to(resources.FOLDER) and os.access(own.parent, os.W_OK):
            return own.parent
    return otherwise if otherwise.is_dir() else Path.home()


def unused_path(folder: Path, name: str, suffix: str) -> Path:
    """So that accepting what is offered never replaces a file."""
    stem = " ".join(_NOT_IN_A_NAME.sub(" ", name).split())[:80].strip(". ") or _UNTITLED
    path, number = folder / f"{stem}{suffix}", 1
    while os.path.lexists(path):
        number += 1
        path = folder / f"{stem} {number}{suffix}"
    return path
