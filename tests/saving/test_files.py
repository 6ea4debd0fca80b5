"""A save either happens whole or leaves the old file as it was."""

import errno
import os
import signal
import stat
import subprocess
import sys
import time
from hashlib import sha256

import pytest

from core.edits.data import opened
from core.errors import Cancelled, InputError
from core.project import Project
from core.reading.importer import file_source, interpret
from core.saving.files import input_paths, write_file
from core.saving.project_file import open_project, save_project
from tests.saving import samples
from tests.support import ROOT

posix_only = pytest.mark.skipif(os.name != "posix", reason="It needs POSIX files and signals.")

# Each child of this process saves a changed project and is killed at a different write to the
# disk, from the first to the flush before the new file takes the old one's place.
KILLER = """
import os, signal, sys
from dataclasses import replace
from pathlib import Path
from core.saving.project_file import open_project, save_project

path = Path(sys.argv[1])
old, project = path.read_bytes(), replace(open_project(path), beta=7.0)

def save(copy, fatal):
    calls = 0
    def watch(frame, event, function):
        nonlocal calls
        if event == "c_call" and function.__name__ in ("write", "flush", "fsync", "chmod"):
            calls += 1
            if calls == fatal:
                os.kill(os.getpid(), signal.SIGKILL)
    sys.setprofile(watch)
    save_project(project, copy)
    sys.setprofile(None)
    return calls

trial = path.with_name("trial.foldwise")
trial.write_bytes(old)
writes = save(trial, 0)
for turn in range(50):
    child = os.fork()
    if child == 0:
        save(path, 1 + turn * (writes - 1) // 49)
        os._exit(0)
    print(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]), path.read_bytes() == old)
"""


@pytest.fixture
def saved(tmp_path):
    save_project(samples.scored(tmp_path, rows=2000), tmp_path / "work.foldwise")
    return tmp_path / "work.foldwise"


@posix_only
def test_fifty_kills_in_the_middle_of_a_save(saved):
    command = [sys.executable, "-W", "ignore", "-c", KILLER, saved]
    lines = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=True).stdout
    assert lines.splitlines() == [f"{-signal.SIGKILL} True"] * 50
    assert open_project(saved).beta == 2


def _assert_untouched(saved, failure, match=None, **options):
    before = {path.name: path.read_bytes() for path in saved.parent.iterdir()}
    with pytest.raises(failure, match=match):
        save_project(samples.scored(rows=3000), saved, **options)
    assert {path.name: path.read_bytes() for path in saved.parent.iterdir()} == before


@posix_only
def test_a_disk_that_fills_up_half_way(saved):
    import resource

    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    before = saved.read_bytes()
    project = samples.scored(rows=3000)
    resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, limits[1]))
    try:
        with pytest.raises(InputError, match="could not be written"):
            save_project(project, saved)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert saved.read_bytes() == before
    assert sorted(path.name for path in saved.parent.iterdir()) == ["churn.csv", "work.foldwise"]


@pytest.mark.parametrize(("call", "code"), [("fsync", errno.ENOSPC), ("open", errno.EROFS)])
def test_a_late_full_disk_and_a_read_only_folder(saved, monkeypatch, call, code):
    def refuse(*arguments):
        raise OSError(code, os.strerror(code))

    monkeypatch.setattr(os, call, refuse)
    _assert_untouched(saved, InputError, os.strerror(code))


def test_a_read_only_file_is_not_replaced(saved):
    saved.chmod(0o444)
    _assert_untouched(saved, InputError, "read-only")


def test_a_cancelled_save(saved):
    def cancel(stage, fraction):
        if fraction:
            raise Cancelled

    _assert_untouched(saved, Cancelled, progress=cancel)


def test_a_missing_folder_and_a_folder_for_a_file(tmp_path):
    with pytest.raises(InputError, match="There is no folder"):
        write_file(tmp_path / "absent" / "a.png", b"")
    with pytest.raises(InputError, match="is a folder"):
        write_file(tmp_path, b"")


@posix_only
def test_an_input_is_not_overwritten_under_any_name(tmp_path):
    project = samples.scored(tmp_path)
    data = tmp_path / "churn.csv"
    (tmp_path / "soft.foldwise").symlink_to(data)
    (tmp_path / "hard.foldwise").hardlink_to(data)
    for name in ("churn.csv", "soft.foldwise", "hard.foldwise"):
        with pytest.raises(InputError, match="input files"):
            save_project(project, tmp_path / name)
    assert data.read_text() == samples.two_classes()


@posix_only
def test_permissions_and_links_are_kept(saved, tmp_path):
    saved.chmod(0o640)
    (link := tmp_path / "link.foldwise").symlink_to(saved)
    save_project(samples.typed(), link)
    assert link.is_symlink()
    assert stat.S_IMODE(saved.stat().st_mode) == 0o640
    assert list(open_project(saved).matrices) == ["M1", "M2"]
    save_project(samples.typed(), tmp_path / "own.foldwise", private=True)
    assert stat.S_IMODE((tmp_path / "own.foldwise").stat().st_mode) == 0o600


def test_only_drafts_that_are_long_abandoned_are_cleared(tmp_path):
    old, live = (samples.written(tmp_path, f".foldwise-{n}.part", "") for n in ("old", "live"))
    os.utime(old, (0, time.time() - 2 * 24 * 3600))
    write_file(tmp_path / "a.png", b"")
    assert (old.exists(), live.exists()) == (False, True)


def test_a_matrix_file_is_still_an_input_after_its_project_is_reopened(tmp_path):
    counts = tmp_path / "counts.csv"
    counts.write_text(",yes,no\nyes,8,2\nno,1,9\n")
    save_project(opened(Project(), interpret([file_source(counts)])), tmp_path / "work.foldwise")
    project = open_project(tmp_path / "work.foldwise")
    assert [file.sha256 for file in project.input_files] == [
        sha256(counts.read_bytes()).hexdigest()
    ]
    with pytest.raises(InputError, match="input files"):
        write_file(counts, b"other", input_paths(project))
