"""Opening a file of predictions, beside a bare pandas.read_csv of the clean file."""

import tempfile
import tracemalloc
from pathlib import Path

import numpy as np
import pandas as pd

from core.edits import readings
from core.errors import no_progress
from core.reading.choices import Choices
from core.reading.importer import file_source, interpret
from tests.benchmark.timing import Row, best_of, seconds

MILLION = 1_000_000
AT_MOST_HALF_AGAIN = 1 / 1.5
# "About" ten times: a larger file no longer fits the processor's caches.
ABOUT_TENFOLD = 1 / 1.2


def _predictions():
    random = np.random.default_rng(0)
    truth = (random.random(MILLION) < 0.3).astype(int)
    table = pd.DataFrame({"y_true": truth, "fold": np.arange(MILLION) % 10 + 1})
    for strength, model in enumerate(["logreg", "forest", "svm"], 1):
        table[model] = 1 / (1 + np.exp(-truth * strength - random.normal(size=MILLION)))
    return table


def _open(path):
    """As a command does."""
    return interpret([file_source(path, hashed=False)]).settled()


def _open_in_window(path):
    """The window's own job. It keeps a copy of the bytes, to hash for a project or a report."""
    return readings.read([readings.unread_file(path)], Choices(), no_progress).settled()


def _peak_megabytes(path):
    tracemalloc.start()
    try:
        _open(path)
        return tracemalloc.get_traced_memory()[1] / 1e6
    finally:
        tracemalloc.stop()


def rows():
    with tempfile.TemporaryDirectory() as folder:
        clean, saved, large = (Path(folder, f"{name}.csv") for name in ("clean", "saved", "large"))
        header, body = _predictions().to_csv(index=False, lineterminator="\n").split("\n", 1)
        clean.write_text(f"{header}\n{body}")
        european = f"{header}\n{body}".translate(str.maketrans(",.", ";,"))
        saved.write_text(f"Predictions of three models\n\n{european}")
        with large.open("w") as file:
            file.writelines([f"{header}\n", *[body] * 10])

        bare, ours, titled, in_window = best_of(
            lambda: pd.read_csv(clean),
            lambda: _open(clean),
            lambda: _open(saved),
            lambda: _open_in_window(clean),
            runs=9,
        )
        peer = "pandas.read_csv"
        yield Row("Open 1M rows by 3 models", ours, peer, bare, AT_MOST_HALF_AGAIN)
        work = "The same with a title row and decimal commas"
        yield Row(work, titled, f"{peer} of the clean file", bare, AT_MOST_HALF_AGAIN)
        work = "The same in the window, which keeps a copy of the bytes"
        yield Row(work, in_window, peer, bare, AT_MOST_HALF_AGAIN)
        hashing = min(seconds(_open_in_window(clean).sources[0].digest.finish) for _ in range(3))
        yield Row("Their SHA-256, later, at the first save or report", hashing, peer, bare)

        [tenfold] = best_of(lambda: _open(large), runs=3)
        yield Row("Open 10M rows", tenfold, "10 x our 1M", 10 * ours, ABOUT_TENFOLD)
        memory, once = _peak_megabytes(large), _peak_megabytes(clean)
        yield Row("Peak memory at 10M rows", memory, "10 x our 1M", 10 * once, ABOUT_TENFOLD, "MB")
