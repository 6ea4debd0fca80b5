"""Seeded: random predictions in random layouts, and damaged files."""

import gzip
import random

import numpy as np
import pandas as pd
import pytest

from core.errors import InputError
from core.reading.importer import file_source, interpret
from tests.reading import test_matrices, test_predictions, test_results
from tests.reading.samples import csv, settled, truth_of, write_ods, write_xlsx
from tests.reading.test_saved_forms import ENGLISH, KINDS, sample

LABELS = [
    ("1", "0"),
    ("1", "-1"),
    ("True", "False"),
    ("+", "-"),
    ("F", "VF"),
    ("no, never", 'a "yes"'),
    ("doença", "saúde"),
    ("חולה", "בריא"),
]
TRUTH_NAMES = ["y_true", "actual", "Truth", "obs", "Ground Truth", "classe real", "אמת"]
MODEL_NAMES = ["logreg", "forest", "Ours v2", "xgb", "réseau"]


def random_scores(numbers, rows):
    scores = numbers.random(rows)
    return [
        scores,
        scores.round(2),
        scores**40,
        numbers.normal(size=rows) * 5,
        (numbers.normal(size=rows) * 1000).round(3),
    ][numbers.integers(5)]


def laid_out(choose, shared, models):
    """Tables that hold the models side by side, stacked, or one each."""
    layout = choose.choice(["wide", "stacked", "files"])
    if layout == "wide":
        return [shared.assign(**{f"{name} score": own for name, own in models.items()})]
    score = choose.choice(["score", "y_score", "decision"])
    parts = [shared.assign(**{score: own}) for own in models.values()]
    if "id" in shared:
        parts[1:] = [part.sample(frac=1, random_state=choose.randrange(99)) for part in parts[1:]]
    if layout == "files":
        return parts
    return [pd.concat(part.assign(model=name) for name, part in zip(models, parts, strict=True))]


def saved(choose, table, path):
    table = table[choose.sample(list(table), len(table.columns))]
    title = choose.choice([[], [], [["Results of 3 May"]], [["Study 7"], []]])
    if choose.random() < 0.1 and all(table[c].equals(table[c].round(3)) for c in table):
        return write_xlsx(path, {"Data": [*title, list(table), *table.to_numpy().tolist()]})
    separator, decimal = choose.choice([",.", ",,", ";.", ";,", "\t.", "\t,", "|."])
    lines = csv(table, sep=separator, decimal=decimal, index=choose.random() < 0.3).splitlines()
    for _ in range(choose.choice([0, 0, 3])):
        lines.insert(choose.randrange(1, len(lines)), "")
    text = choose.choice(["\n", "\r\n", "\r"]).join(["".join(row) for row in title] + lines)
    content = text.encode(choose.choice(["utf-8", "utf-8", "utf-8-sig", "utf-16"]))
    path.write_bytes(gzip.compress(content) if choose.random() < 0.15 else content)
    return path


@pytest.mark.parametrize("seed", range(120))
def test_random_predictions_come_back_number_for_number(tmp_path, seed):
    choose, numbers = random.Random(seed), np.random.default_rng(seed)
    rows, labels = choose.choice([8, 30, 120, 600]), choose.choice(LABELS)
    truth = np.array(labels)[numbers.permutation(np.arange(rows) % 3 // 2)]
    folds = numbers.permutation(np.arange(rows) % 4)
    shared = pd.DataFrame({choose.choice(TRUTH_NAMES): truth})
    if choose.random() < 0.5:
        shared["id"] = choose.choice(
            [numbers.permutation(rows) + 9, [f"c{n}" for n in range(rows)]]
        )
    if choose.random() < 0.5:
        shared["fold"] = folds + 1
    names = choose.sample(MODEL_NAMES, choose.randint(1, 3))
    models = {name: random_scores(numbers, rows) for name in names}
    tables = laid_out(choose, shared, models)
    paths = [saved(choose, table, tmp_path / f"f{n}") for n, table in enumerate(tables)]

    reading = settled(*paths, positive=labels[0])

    assert np.array_equal(truth_of(reading), truth)
    found = sorted(model.scores[None].tolist() for model in reading.predictions.models)
    assert found == sorted(own.tolist() for own in models.values())
    if "fold" in shared:
        assert np.array_equal(reading.predictions.folds.codes, folds)
    else:
        assert reading.predictions.folds is None


SCRAPS = [b'"', b",", b";", b"\t", b"\n", b"\r", b"\0", b"\xff", b" ", b"-", b"%", b"1e999", b"x"]


def damaged(choose, content):
    content = bytearray(content)
    for _ in range(choose.choice([1, 1, 2, 6])):
        at = choose.randrange(min(len(content), choose.choice([80, 10**6])) + 1)
        match choose.randrange(6):
            case 0:
                del content[at:]
            case 1:
                del content[at : at + choose.randrange(1, 30)]
            case 2:
                content[at:at] = content[choose.randrange(at + 1) : at][:200]
            case 3:
                content[at : at + 1] = choose.randbytes(1)
            case _:
                content[at:at] = choose.choice(SCRAPS) * choose.choice([1, 1, 5])
    return bytes(content)


@pytest.fixture(scope="module")
def originals(tmp_path_factory):
    tables = [
        *test_predictions.ONE_MODEL.values(),
        *test_predictions.THREE_CLASSES.values(),
        *(own[0] for own, _ in test_predictions.TWO_MODELS.values()),
        *test_results.ACROSS_DATASETS.values(),
        *test_results.ACROSS_FOLDS.values(),
        *(text for text, _ in test_matrices.LAYOUTS.values()),
    ]
    texts = [table if isinstance(table, str) else csv(table) for table in tables]
    contents = ["\n".join(text.split("\n")[:40]).encode() for text in texts]
    path = tmp_path_factory.mktemp("originals") / "book"
    for kind in KINDS:
        contents.append(write_xlsx(path, {"Data": sample(kind, ENGLISH)}).read_bytes())
        contents.append(write_ods(path, sample(kind, ENGLISH)).read_bytes())
    packed = [gzip.compress(content, mtime=0) for content in contents[:6]]
    return [*contents, *packed, *(text[:900].encode("utf-16") for text in texts[:6])]


def check_accounts_for_every_row(reading):
    """Each row of a lone table is used by a model, or listed as left out."""
    predictions, table = reading.predictions, reading.plans[0].table
    used = set()
    for origin in reading.origins.values():
        rows = np.arange(table.rows) if origin.rows is None else origin.rows
        used |= set(table.lines_of(rows).tolist())
    listed = {line for entry in reading.left_out for line in entry.lines.tolist()}
    assert used.isdisjoint(listed)
    assert used | listed >= set(np.asarray(table.lines).tolist())
    assert predictions.truth.min() >= 0
    for model in predictions.models:
        assert all(np.isfinite(own).sum() == predictions.rows for own in model.scores.values())
        assert model.predicted is None or model.predicted.min() >= 0


@pytest.mark.parametrize("seed", range(20))
def test_damaged_files_give_a_clear_error_or_list_what_they_leave_out(tmp_path, originals, seed):
    choose, path = random.Random(seed), tmp_path / "damaged.csv"
    for _ in range(40):
        path.write_bytes(damaged(choose, choose.choice(originals)))
        try:
            reading = interpret([file_source(path)])
            if reading.error:
                raise reading.error
        except InputError as error:
            assert 15 < len(str(error)) < 1000
            continue
        assert (
            reading.predictions
            or reading.results
            or reading.matrices
            or reading.costs
            or reading.dataset
        )
        if reading.predictions and reading.origins and reading.plans[0].kind == "Predictions":
            check_accounts_for_every_row(reading)
