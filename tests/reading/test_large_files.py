"""A large file is read in blocks or whole. Here the sizes at which that happens are made small."""

import hashlib
import itertools
import threading

import numpy as np
import pytest

from core.errors import Cancelled, InputError
from core.reading.files import cells
from core.reading.importer import file_source, interpret
from core.reading.many_texts import ManyTexts
from tests.reading.samples import csv, score_of, settled, truth_of

ROWS = 12_000
_random = np.random.default_rng(2)
TRUTH, SCORES = _random.integers(0, 2, ROWS), _random.random(ROWS)
PLAIN = csv({"y_true": TRUTH, "score": SCORES})


@pytest.fixture(params=["blocks", "whole"])
def written(request, tmp_path, monkeypatch):
    monkeypatch.setattr(cells, "BLOCK_BYTES", 1)
    monkeypatch.setattr(cells, "CANCEL_SECONDS", 60)
    if request.param == "whole":
        monkeypatch.setattr(cells, "WHOLE_BYTES", range(1 << 30))

    def write(text):
        (tmp_path / "large.csv").write_bytes(text.encode())
        return tmp_path / "large.csv"

    return write


@pytest.mark.parametrize("above", ["", "A title\n", "A title\n\n", "\n\nSeed;1\n\n", "\ufeff"])
def test_titles_and_decimal_commas(written, above):
    reading = settled(written(above + PLAIN.translate(str.maketrans(",.", ";,"))))
    assert np.array_equal(reading.predictions.truth, TRUTH)
    assert np.array_equal(score_of(reading, 0, "1"), SCORES)
    assert reading.plans[0].table.lines[0] == above.count("\n") + 2


@pytest.mark.parametrize("labels", [("007", "7"), ("TRUE", "FALSE"), ("NA", "EU"), ("1.0", "0.0")])
@pytest.mark.parametrize("codes", [TRUTH, np.sort(TRUTH)], ids=["mixed", "in runs"])
def test_labels_keep_their_spelling(written, labels, codes):
    truth = np.array(labels)[codes]
    reading = settled(written(csv({"actual": truth, "predicted": truth[::-1]})))
    assert np.array_equal(truth_of(reading), np.char.replace(truth, ".0", ""))


def test_what_first_comes_far_down(written):
    reading = settled(written(PLAIN + "NA,0.5\n1,\n\n0,50%\nMean,0.5\n"))
    assert score_of(reading, 0, "1").tolist() == [*SCORES, 0.5]
    assert [entry.lines.tolist() for entry in reading.left_out] == [[12_006], [12_002], [12_003]]


@pytest.mark.parametrize("line", [700, 9_000, ROWS + 1])
@pytest.mark.parametrize(
    ("row", "message"), [("1,0,5", "This row has 3 cells"), ("1,x", '"x" is not a number')]
)
def test_a_fault_names_its_line(written, line, row, message):
    lines = PLAIN.splitlines()
    lines[line - 1] = row
    with pytest.raises(InputError, match=f"line {line}.*{message}"):
        settled(written("\n".join(lines)))


@pytest.mark.parametrize("stray", ["", 'a 5" disk,1,0.5\n'])
def test_cells_of_several_lines_across_blocks(written, stray):
    texts = [f'a\n"{row}"\nb' for row in range(ROWS)]
    body = csv({"text": texts, "y_true": TRUTH, "score": SCORES}, header=False)
    reading = settled(written(f"text,y_true,score\n{stray}{body}"))
    assert np.array_equal(score_of(reading, 0, "1")[-ROWS:], SCORES)
    assert reading.plans[0].table.lines[-1] == 3 * ROWS - 1 + len(stray.splitlines())


def test_ids_that_recur_only_in_later_blocks_pair_the_models(written):
    ids = [f"case {row}" for row in range(ROWS)]
    first = csv({"id": ids, "model": "a", "y_true": TRUTH, "score": SCORES})
    second = {"id": ids[::-1], "model": "b", "y_true": TRUTH[::-1], "score": SCORES[::-1]}
    reading = settled(written(first + csv(second, header=False)))
    assert np.array_equal(score_of(reading, 0, "1"), score_of(reading, 1, "1"))


def test_the_file_is_known_by_its_hash(written):
    assert file_source(written(PLAIN)).sha256 == hashlib.sha256(PLAIN.encode()).hexdigest()


def opened(path, progress):
    return interpret([file_source(path, progress=progress)], progress=progress)


def test_progress_rises_to_the_end(tmp_path, monkeypatch):
    monkeypatch.setattr(cells, "BLOCK_BYTES", 1)
    (tmp_path / "large.csv").write_text(PLAIN)
    told = []
    opened(tmp_path / "large.csv", lambda stage, fraction: told.append(fraction))
    fractions = [fraction for fraction in told if fraction is not None]
    assert len(fractions) > 10
    assert fractions == sorted(fractions)
    assert 0.99 < fractions[-1] <= 1


def test_cancel_stops_at_any_step_and_leaves_no_thread(written):
    path, steps, threads = written(PLAIN), [], threading.active_count()
    opened(path, lambda stage, fraction: steps.append(stage))
    for allowed in range(len(steps)):
        told = []

        def progress(stage, fraction, told=told, allowed=allowed):
            told.append(stage)
            if len(told) > allowed:
                raise Cancelled

        with pytest.raises(Cancelled):
            opened(path, progress)
        assert told == steps[: allowed + 1]
        assert threading.active_count() == threads


def test_cancel_does_not_wait_for_pandas(tmp_path, monkeypatch):
    started, released, finished = threading.Event(), threading.Event(), []

    def slow_read(*arguments):
        started.set()
        finished.append(released.wait(30))

    def progress(stage, fraction):
        if started.is_set():
            raise Cancelled

    monkeypatch.setattr(cells, "WHOLE_BYTES", range(1 << 30))
    monkeypatch.setattr(cells, "_read_csv", slow_read)
    (tmp_path / "large.csv").write_text(PLAIN, newline="")
    with pytest.raises(Cancelled):
        opened(tmp_path / "large.csv", progress)
    assert not finished
    released.set()


def test_many_texts_behave_as_one_list():
    texts, plain = ManyTexts([("a", "b"), (), ("c",), ("d", "e", "f")]), list("abcdef")
    assert [texts[place] for place in np.arange(-6, 6)] == plain * 2 == [*texts, *texts]
    assert ("e" in texts, "x" in texts, texts.index("d")) == (True, False, 3)
    for start, stop, step in itertools.product(range(-7, 8), range(-7, 8), (1, 2, -1)):
        assert texts[start:stop:step] == plain[start:stop:step]
