"""foldwise self-check"""

import sys
import tempfile
import threading
import traceback
from argparse import ArgumentParser, Namespace
from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QSettings, QStandardPaths

from core.cli.console import say
from core.errors import InputError
from gui.app import has_display, make_application
from gui.commands import self_check_parts as parts
from gui.commands.self_check_window import KNOWN, Fault, Visit
from gui.dialogs.fault import versions


def add_flags(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--screenshot", metavar="FILE", type=Path, help="save a picture of the window, as PNG"
    )


def run(options: Namespace) -> str:
    if not has_display():
        raise InputError(
            "There is no display. To check without one, set QT_QPA_PLATFORM=offscreen."
        )
    with tempfile.TemporaryDirectory(prefix="foldwise-") as name:
        folder = Path(name)
        _keep_away_from_the_users_files(folder)
        make_application()
        say(versions())
        visit = Visit()
        checks = _checks(visit, folder)
        failed = [title for title, check in checks.items() if not _passes(title, check)]
        picture = visit.close()
    if options.screenshot and not picture.save(str(options.screenshot)):
        raise InputError("The picture cannot be written.", file=str(options.screenshot))
    if failed:
        say(f"{len(failed)} of {len(checks)} checks failed.")
        raise SystemExit(1)
    return f"All {len(checks)} checks passed."


def _keep_away_from_the_users_files(folder: Path) -> None:
    QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, str(folder))
    QStandardPaths.setTestModeEnabled(True)


def _checks(visit: Visit, folder: Path) -> dict[str, Callable[[], None]]:
    return {
        "The window opens": visit.open_window,
        "An example opens": visit.open_example,
        **{f"The {name} tab shows the known values": partial(visit.tab, name) for name in KNOWN},
        "Text is drawn": visit.text,
        "Curves are drawn": visit.curves,
        "A data set opens in the Experiment tab": visit.data_set,
        "Every learner and remedy runs": parts.experiment,
        "Workbooks and old encodings are read": partial(parts.reading, folder),
        "A project is saved and opened again": partial(parts.saving, folder),
        "Reports and workbooks are written": partial(parts.exports, folder),
        "The lessons are whole": parts.lessons,
        "The manual and the licences are there": parts.help_pages,
    }


def _passes(title: str, check: Callable[[], None]) -> bool:
    """An error in a slot or on a thread reaches only the hooks, and fails the check too."""
    errors: list[BaseException | None] = []
    sys.excepthook = lambda kind, error, trace: errors.append(error)
    threading.excepthook = lambda fault: errors.append(fault.exc_value)
    try:
        check()
    except Exception as error:
        errors.append(error)
    finally:
        sys.excepthook, threading.excepthook = sys.__excepthook__, threading.__excepthook__
    say(f"{'FAILED' if errors else 'ok':<8}{title}")
    if errors:
        say(_explained(errors[0]))
    return not errors


def _explained(error: BaseException | None) -> str:
    if isinstance(error, Fault | InputError):
        return f"        {error}"
    return "".join(traceback.format_exception(error))
