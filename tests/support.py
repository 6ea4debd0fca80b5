"""What tests of every part share: the public files, and the command line run in this process."""

import io
import json
from contextlib import redirect_stderr, redirect_stdout
from pathlib import Path
from typing import NamedTuple

import pytest

from core.cli import run
from main import COMMANDS

ROOT = Path(__file__).resolve().parents[1]
PUBLIC_FILES = ROOT.parent / "shared" / "files"


def public_file(name):
    if not PUBLIC_FILES.is_dir():
        pytest.skip("The public files are not in ../shared/files, beside this checkout.")
    return PUBLIC_FILES / name


class Finished(NamedTuple):
    status: int
    output: str
    errors: str


def foldwise(*arguments):
    with redirect_stdout(io.StringIO()) as output, redirect_stderr(io.StringIO()) as errors:
        try:
            status = run([str(argument) for argument in arguments], COMMANDS)
        except SystemExit as stop:
            status = stop.code
    return Finished(status, output.getvalue(), errors.getvalue())


def foldwise_json(*arguments):
    finished = foldwise(*arguments, "--json")
    assert finished.status == 0, finished.errors
    return json.loads(finished.output)
