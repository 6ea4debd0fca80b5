"""From starting the program to its first pixels on a virtual screen, against a bare plot window.

The frozen row needs `python packaging/build.py --folder-only` first.
"""

import os
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

import numpy as np

from tests.benchmark.timing import Row

ROOT = Path(__file__).resolve().parents[2]
FROZEN = ROOT / "dist" / "Foldwise" / "foldwise"
FREEZING_PYTHON = ROOT / "build" / "python" / "bin" / "python"
BARE = "import pyqtgraph\nwindow = pyqtgraph.plot([0, 1])\npyqtgraph.exec()\n"
WIDTH, HEIGHT = 1366, 800
RUNS = 7
GOAL = 1 / 1.25


@contextmanager
def virtual_screen(folder):
    """Its name, and its pixels as they are at any moment: all zero until something is painted."""
    screen = ["-screen", "0", f"{WIDTH}x{HEIGHT}x24", "-br", "-nocursor", "-noreset"]
    command = ["Xvfb", "-displayfd", "1", "-fbdir", folder, *screen]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as server:
        try:
            number = int(server.stdout.readline())
            whole_file = np.memmap(folder / "Xvfb_screen0", np.uint8, "r")
            yield f":{number}", whole_file[-WIDTH * HEIGHT * 4 :]
        finally:
            server.terminate()


def seconds_to_window(command, environment, pixels):
    while pixels.max():
        time.sleep(0.01)
    start = time.perf_counter()
    with subprocess.Popen(command, env=environment) as program:
        try:
            while not pixels.max():
                if program.poll() is not None:
                    raise RuntimeError(f"{command} ended with no window.")
                time.sleep(0.003)
            return time.perf_counter() - start
        finally:
            program.kill()


def frozen_bare_window(script):
    """Frozen as Foldwise is: by the same Python and libraries, into one folder."""
    folder = script.parent
    options = ["--log-level", "ERROR", "--noupx", "--exclude-module", "scipy"]
    freeze = [FREEZING_PYTHON, "-m", "PyInstaller", *options, script]
    subprocess.run(freeze, cwd=folder, check=True, capture_output=True)
    return folder / "dist" / script.stem / script.stem


def pairs(folder):
    script = folder / "bare.py"
    script.write_text(BARE)
    yield "installed", [sys.executable, ROOT / "main.py"], [sys.executable, script]
    if FROZEN.exists() and FREEZING_PYTHON.exists():
        yield "frozen", [FROZEN], [frozen_bare_window(script)]
    else:
        print("No frozen row: run python packaging/build.py --folder-only.", file=sys.stderr)


def rows():
    if not shutil.which("Xvfb"):
        print("No start-up rows: they need Xvfb.", file=sys.stderr)
        return
    with tempfile.TemporaryDirectory() as name, virtual_screen(Path(name)) as (display, pixels):
        own = {"XDG_CONFIG_HOME": name, "XDG_DATA_HOME": name}
        environment = os.environ | own | {"DISPLAY": display, "QT_QPA_PLATFORM": "xcb"}
        for kind, *commands in pairs(Path(name)):
            turns = [
                [seconds_to_window(command, environment, pixels) for command in commands]
                for _ in range(RUNS)
            ]
            ours, bare = np.min(turns, axis=0).tolist()
            yield Row(f"Start to visible window, {kind}", ours, "bare pyqtgraph", bare, GOAL)
