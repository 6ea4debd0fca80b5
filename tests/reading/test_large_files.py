"""A large file is read in blocks or whole. Here the sizes at which that happens are made small."""

import itertools
import threading

import numpy as np
import pytest

from core.errors import Cancelled, InputError
from core.reading import texts
from core.reading.files import cells
from core.reading.importer import file_source, interpret
from core.reading.table import Column
from core.text import parse_number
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


@pytest.mark.parametrize("length", [*range(5, 20), 31, 32, 33, 200])
def test_a_longer_text_far_down_is_not_cut_short(written, length):
    late = ["é" + "x" * length + end for end in "ab"]
    truth = ["a", "b"] * 1500 + late
    reading = settled(written(csv({"actual": truth, "predicted": truth[::-1]})))
    assert truth_of(reading).tolist() == truth


@pytest.mark.parametrize("change", ["{}", "{} ", '" {}"'])
def test_many_ids_join_two_files(written, tmp_path, change):
    ids = [f"ção{row}" for row in range(ROWS)]
    (tmp_path / "truth.csv").write_bytes(csv({"id": [*ids, ""], "y_true": [*TRUTH, 1]}).encode())
    lines = [f"{change.format(own)},{score}" for own, score in zip(ids, SCORES, strict=True)]
    reading = settled(
        written("\n".join(["id,score", ",0.5", *lines[::-1]])), tmp_path / "truth.csv"
    )
    assert np.array_equal(reading.predictions.truth, TRUTH[::-1])
    assert np.array_equal(score_of(reading, 0, "1"), SCORES[::-1])


def test_a_wrong_encoding_among_many_ids_is_refused(written):
    path = written(csv({"id": [f"case {n}" for n in range(ROWS)], "y": TRUTH, "p": SCORES}))
    path.write_bytes(path.read_bytes() + b"caf\xe9,1,0.5\n")
    with pytest.raises(InputError, match="not all in one encoding"):
        settled(path)


@pytest.mark.parametrize(
    ("last", "expected"),
    [
        ("  1     1  0.5", [[1], [0.5]]),
        ("        1  0.5", [[1], [0.5]]),
        ("  1        0.5", [[], []]),
    ],
)
def test_columns_set_by_spaces_with_a_gap_far_down(written, last, expected):
    lines = [f"  {n % 9}     {n % 2}  0.{n % 7}" for n in range(900)]
    reading = settled(written("\n".join(["age truth    p", *lines, last])))
    assert reading.predictions.truth[900:].tolist() == expected[0]
    assert score_of(reading, 0, "1").tolist() == [n % 7 / 10 for n in range(900)] + expected[1]


@pytest.mark.parametrize("decimal", [".", ",", ""])
def test_numbers_read_together_are_those_read_one_by_one(decimal):
    random = np.random.default_rng(3)
    for _ in range(3000):
        text = "".join(random.choice(list("01123456.,%e-+|"), random.integers(1, 7)))
        [together] = Column("", np.arange(1), [text], decimal).numbers
        alone = parse_number(text, decimal)
        assert (together == alone) if alone is not None else not np.isfinite(together), text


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

    def slow_read(*arguments, **options):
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
    plain = ["a", "", "ç", "d", "חולה", "f"]
    many = texts.ManyTexts(np.array([text.encode() for text in plain], "S16"))
    assert [many[place] for place in np.arange(-6, 6)] == plain * 2 == [*many, *many]
    assert ("ç" in many, "x" in many, many.index("d")) == (True, False, 3)
    for start, stop, step in itertools.product(range(-7, 8), range(-7, 8), (1, 2, -1)):
        assert many[start:stop:step] == plain[start:stop:step]


def test_texts_with_one_hash_stay_apart(monkeypatch):
    monkeypatch.setattr(texts, "_hashes", lambda cells: np.zeros(len(cells), np.uint64))
    codes, different = texts.distinct(np.array([b"b", b"a", b"b"], "S8"))
    assert (codes.tolist(), different.tolist()) == ([0, 1, 0], [b"b", b"a"])
