"""foldwise report"""

import hashlib
import os
from argparse import ArgumentParser, Namespace
from pathlib import Path

from PySide6.QtWidgets import QApplication

from core.cli import flags
from core.cli.console import show_progress
from core.cli.inputs import given_project
from core.project import InputFile
from core.reading.choices import Kind
from core.report.blocks import Section
from core.report.subject import Subject
from core.saving import is_project
from core.saving.files import check_target, input_paths
from gui.export.documents import Order, export, form_of
from gui.fonts import ensure_font

_SECTIONS = {section.name.lower(): section for section in Section}


def add_flags(parser: ArgumentParser) -> None:
    flags.add_files(parser)
    add = parser.add_argument_group("the report").add_argument
    add(
        "--out",
        metavar="NAME",
        type=Path,
        required=True,
        help=".pdf or .html for a report, .xlsx for all tables, .csv for each row's decision",
    )
    add(
        "--section",
        metavar="NAME",
        action="append",
        choices=list(_SECTIONS),
        help=f"only this section; may be repeated: {', '.join(_SECTIONS)}",
    )
    add("--title", metavar="TEXT", default="", help="the report's title")
    flags.add_roles(parser)
    flags.add_stakes(parser, thresholds=True)
    flags.add_comparison(parser)


def _start_qt() -> None:
    if QApplication.instance() is None:
        # The offscreen platform finds Windows' fonts only where it is told to look.
        if windows := os.environ.get("WINDIR"):
            os.environ.setdefault("QT_QPA_FONTDIR", str(Path(windows) / "Fonts"))
        QApplication(["foldwise", "-platform", "offscreen"])
        ensure_font()


def _project_files(given: list[Path]) -> list[InputFile]:
    """A project knows the files that it was made from, but not its own."""
    files = []
    for path in filter(is_project, given):
        with path.open("rb") as stream:
            sha256 = hashlib.file_digest(stream, "sha256").hexdigest()
        files.append(InputFile(path.name, path, sha256))
    return files


def run(options: Namespace) -> str:
    given = [*options.files, *filter(None, [options.costs, options.truth_file])]
    form = form_of(options.out)
    check_target(options.out, given)
    project, notes = given_project(options, "report", Kind.RESULTS, Kind.MATRIX, hashed=True)
    sections = [_SECTIONS[name] for name in options.section or _SECTIONS]
    order = Order(options.out, [*given, *input_paths(project)])
    if form.has_sections:
        _start_qt()
    subject = Subject(project, show_progress, notes, _project_files(given))
    export(subject, order, sections, options.title)
    return f"Wrote {options.out}"
