"""The files that were opened last. Files that were opened together are one entry."""

import json
from collections.abc import Sequence
from pathlib import Path

from PySide6.QtCore import QSettings

from core.text import listed

_KEPT = 8


def recent_files() -> list[list[Path]]:
    entries = json.loads(str(QSettings().value("recent", "[]")))
    return [[Path(path) for path in entry] for entry in entries]


def remember(paths: Sequence[Path]) -> None:
    entry = [path.absolute() for path in paths]
    _store([entry, *(other for other in recent_files() if other != entry)][:_KEPT])


def forget_all() -> None:
    _store([])


def _store(entries: list[list[Path]]) -> None:
    QSettings().setValue("recent", json.dumps([list(map(str, entry)) for entry in entries]))


def title_of(paths: Sequence[Path]) -> str:
    return listed((path.name for path in paths), 3)


def last_folder() -> Path | None:
    return next((entry[0].parent for entry in recent_files()), None)
