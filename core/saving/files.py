"""Writes a file so that it is either whole and new, or whole and old."""

import os
import secrets
import stat
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from core.errors import InputError
from core.project import Project

_DRAFTS = ".foldwise-*.part"
# A draft this old was left by a program that was killed.
_ABANDONED_SECONDS = 24 * 3600


def input_paths(project: Project) -> list[Path]:
    return [file.path for file in project.input_files if file.path]


def check_target(path: Path, inputs: Iterable[Path] = ()) -> None:
    """Refuses a path that cannot be written, or that is one of `inputs` under any name."""
    try:
        problem = _problem_with(path, inputs)
    except OSError as error:
        raise _not_written(path, error) from None
    if problem:
        raise InputError(problem, file=path.name or str(path))


def _problem_with(path: Path, inputs: Iterable[Path]) -> str:
    if not path.exists():
        return "" if path.parent.is_dir() else f"There is no folder {path.parent}."
    if not path.is_file():
        return "This is a folder or a device, not a file. Choose another name."
    if any(_same_file(path, other) for other in inputs):
        return "This is one of the input files, which are never overwritten. Choose another name."
    if not path.stat().st_mode & stat.S_IWUSR or not os.access(path, os.W_OK):
        return "The file is read-only. Choose another name."
    return ""


def _same_file(path: Path, other: Path) -> bool:
    try:
        return path.samefile(other)
    except OSError:
        return False


@contextmanager
def replacing(path: Path, inputs: Iterable[Path] = (), private: bool = False) -> Iterator[BinaryIO]:
    """A stream that takes the place of `path` only once all of it is on the disk."""
    check_target(path, inputs)
    target = path.resolve()
    draft = target.with_name(_DRAFTS.replace("*", secrets.token_hex(8)))
    try:
        kept = stat.S_IMODE(target.stat().st_mode) if target.exists() else None
        mode = 0o600 if private or kept is not None else 0o666
        with open(draft, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as stream:
            yield stream
            stream.flush()
            os.fsync(stream.fileno())
        if kept is not None:
            # Some network and memory-stick file systems have no permissions to set.
            with suppress(OSError):
                draft.chmod(kept)
        draft.replace(target)
    except OSError as error:
        raise _not_written(path, error) from None
    finally:
        with suppress(OSError):
            draft.unlink()
    _remove_abandoned_drafts(target.parent)


def _not_written(path: Path, error: OSError) -> InputError:
    reason = error.strerror or error
    problem = f"It could not be written ({reason}). Nothing on the disk has changed."
    return InputError(problem, file=path.name)


def _remove_abandoned_drafts(folder: Path) -> None:
    with suppress(OSError):
        for draft in folder.glob(_DRAFTS):
            if time.time() - draft.stat().st_mtime > _ABANDONED_SECONDS:
                draft.unlink()


def write_file(path: Path, content: bytes, inputs: Iterable[Path] = ()) -> None:
    with replacing(path, inputs) as stream:
        stream.write(content)
