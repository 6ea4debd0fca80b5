"""Private copies of unsaved work. Each is locked for as long as its window lives."""

import json
import secrets
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from PySide6.QtCore import QLockFile, QStandardPaths

from core.errors import InputError, Progress
from core.project import Project
from core.saving import SUFFIX

_WORK, _ORIGIN = f"work{SUFFIX}", "origin.json"
# A file's time and size, which tell whether something else has written to it.
Stamp = tuple[int, int] | None


class Origin(NamedTuple):
    """What some work is called; and the file that it belongs to, as that was last seen."""

    title: str = ""
    path: Path | None = None
    stamp: Stamp = None


def recovery_folder() -> Path:
    own = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.GenericDataLocation)
    return Path(own) / "Foldwise" / "recovery"


@dataclass(frozen=True, eq=False)
class Copy:
    """A folder of its own, so that removing it takes a half-written draft too."""

    folder: Path
    lock: QLockFile

    @staticmethod
    def locked(folder: Path) -> "Copy | None":
        lock = QLockFile(f"{folder}.lock")
        # A lock is stale once its program has gone, and never by age alone.
        lock.setStaleLockTime(0)
        return Copy(folder, lock) if lock.tryLock(0) else None

    @staticmethod
    def new(root: Path) -> "Copy":
        try:
            root.mkdir(mode=0o700, parents=True, exist_ok=True)
            if copy := Copy.locked(root / secrets.token_hex(8)):
                copy.folder.mkdir(mode=0o700)
                return copy
        except OSError as error:
            raise InputError(f"Its folder cannot be made ({error.strerror}).") from None
        raise InputError("Its folder cannot be written to.")

    @property
    def path(self) -> Path:
        return self.folder / _WORK

    @property
    def origin(self) -> Origin:
        try:
            title, path, stamp = json.loads((self.folder / _ORIGIN).read_bytes())
        except OSError:
            return Origin("Untitled")
        return Origin(title, path and Path(path), stamp and tuple(stamp))

    @property
    def written(self) -> datetime:
        return datetime.fromtimestamp(self.path.stat().st_mtime)

    def write(self, project: Project, origin: Origin, progress: Progress) -> None:
        from core.saving.files import replacing
        from core.saving.project_file import save_project

        with replacing(self.folder / _ORIGIN, private=True) as stream:
            stream.write(json.dumps(origin, default=str).encode())
        save_project(project, self.path, progress, private=True)

    def remove(self) -> None:
        with suppress(OSError):
            for path in self.folder.iterdir():
                path.unlink(missing_ok=True)
            self.folder.rmdir()
        self.lock.unlock()


def abandoned(root: Path) -> list[Copy]:
    """Those whose program has gone, the latest first. They are now locked by the caller."""
    found = []
    with suppress(OSError):
        for folder in [path for path in root.iterdir() if path.is_dir()]:
            if copy := Copy.locked(folder):
                if copy.path.exists():
                    found.append(copy)
                else:
                    copy.remove()
    return sorted(found, key=lambda copy: copy.written, reverse=True)
