"""Saves a project to its file, and opens one."""

import zipfile
from pathlib import Path
from tokenize import TokenError

from core import __version__
from core.errors import InputError, Progress, no_progress
from core.project import Project
from core.saving.archive import DOCUMENT, Packer, Unpacker
from core.saving.files import input_paths, replacing
from core.saving.project_records import read_project, write_project
from core.saving.record import Damaged, Node
from core.text import quoted

FORMAT = "foldwise-project"
# Raise it whenever a file can hold something that the last release would lose or misread.
VERSION = 1

# What zipfile, json and numpy's header reader raise on bytes that are not what they should be.
_UNREADABLE = (zipfile.BadZipFile, EOFError, ValueError, RuntimeError, SyntaxError, TokenError)


class _Refused(Exception):
    """The file may be sound, but is not one that this version can open."""


def save_project(
    project: Project, path: Path, progress: Progress = no_progress, private: bool = False
) -> None:
    """`private` keeps a new file from the computer's other users."""
    file = Packer()
    progress("Saving", None)
    document = {"format": FORMAT, "version": VERSION, "written_by": __version__}
    document |= write_project(project, file, path.absolute().parent)
    with replacing(path, input_paths(project), private) as stream:
        file.write(stream, document, progress)


def open_project(path: Path, progress: Progress = no_progress) -> Project:
    damaged = "The project file is damaged or cut short{}. Open an earlier copy, or its data files."
    try:
        return _read(path, progress)
    except FileNotFoundError:
        raise InputError("There is no such file.", file=str(path)) from None
    except _Refused as refusal:
        problem = str(refusal)
    except (Damaged, InputError) as fault:
        problem = damaged.format(f" ({str(fault).rstrip('.')})")
    except _UNREADABLE:
        problem = damaged.format("")
    except OSError as error:
        problem = f"The file cannot be read: {error.strerror or error}."
    except MemoryError:
        problem = "There is not enough memory for this project."
    raise InputError(problem, file=path.name)


def _read(path: Path, progress: Progress) -> Project:
    not_ours = _Refused("This is not a Foldwise project file.")
    with path.open("rb") as stream:
        if not b"PK".startswith(stream.read(2)):
            raise not_ours
        with zipfile.ZipFile(stream) as archive:
            if DOCUMENT not in archive.namelist():
                raise not_ours
            file = Unpacker(archive, path.stat().st_size, progress)
            document = file.document()
            if document["format"].value != FORMAT:
                raise not_ours
            _check_version(document)
            return read_project(document, file, path.absolute().parent)


def _check_version(document: Node) -> None:
    version = document["version"].whole()
    document["version"].require(version >= 1, "is out of range")
    if version > VERSION:
        writer = quoted(document["written_by"].text(), 20)
        raise _Refused(
            f"This project was saved by a newer Foldwise (version {writer}), and this is "
            f"{__version__}. Install the newer one to open it."
        )
