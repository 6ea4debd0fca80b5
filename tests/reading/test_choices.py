"""What the user has said is kept when files are added or read again."""

from dataclasses import replace

import numpy as np
import pytest

from core.edits.data import opened, renamed, revised, with_positive, with_reversed
from core.errors import InputError
from core.project import Project
from core.reading.choices import CHOSEN, Role
from core.reading.importer import file_source, interpret, reloaded
from tests.reading.samples import (
    GOOD,
    MARGIN,
    ROW,
    SEX,
    TRUTH,
    WEAK,
    csv,
    names_of,
    score_of,
    settled,
    source,
)

TABLE = {"id": ROW, "y_true": TRUTH, "logreg": GOOD, "forest": WEAK}


def edited(given):
    project = opened(Project(), settled(given))
    return with_positive(with_reversed(renamed(project, "forest", "Mine"), "Mine"), "0")


def test_adding_a_file_keeps_names_directions_and_the_positive_class():
    project = edited(TABLE)
    more = source({"id": ROW[::-1], "y_true": TRUTH[::-1], "score": MARGIN[::-1]}, "svm")
    reading = interpret([*project.reading.sources, more], project.reading.choices).settled()
    assert list(revised(project, reading).model_names) == ["logreg", "Mine", "svm"]
    assert reading.positive == "0"
    assert np.array_equal(score_of(reading, 1, "0"), -WEAK)
    assert np.array_equal(score_of(reading, 2, "0"), MARGIN)


def test_reloading_a_changed_file_keeps_every_choice(tmp_path):
    path = tmp_path / "runs.csv"
    path.write_text(csv({**TABLE, "actual": SEX}))
    roles = {"actual": Role.TRUTH, "y_true": Role.UNUSED}
    project = edited(replace(file_source(path), roles=roles))
    [before] = project.reading.sources
    path.write_text(csv({"actual": SEX[:50], "forest": MARGIN[:50], "y_true": TRUTH[:50]}, sep=";"))

    after = reloaded(before, before.format)
    reading = interpret([after], project.reading.choices).settled()

    assert after.digest.sha256 != before.digest.sha256
    assert (names_of(reading), reading.positive) == (["Mine"], "0")
    assert np.array_equal(reading.predictions.truth, SEX[:50])
    assert np.array_equal(score_of(reading, 0, "0"), -MARGIN[:50])
    assert reading.plans[0].uses["actual"].reason == CHOSEN


def test_a_reload_that_fails_leaves_the_source_as_it_was(tmp_path):
    path = tmp_path / "runs.csv"
    path.write_text(csv(TABLE))
    before = file_source(path)
    path.unlink()
    with pytest.raises(InputError, match="no such file"):
        reloaded(before, before.format)
    assert np.array_equal(score_of(settled(before), 0, "1"), GOOD)


def test_removing_a_model_brings_back_the_rows_that_only_it_lacked():
    table = {**TABLE, "forest": np.where(ROW < 10, np.nan, WEAK)}
    assert settled(table).predictions.rows == 190
    reading = settled(table, removed=frozenset(["forest"]))
    assert (names_of(reading), reading.predictions.rows) == (["logreg"], 200)
    with pytest.raises(InputError, match="Every model has been removed"):
        settled(table, removed=frozenset(["forest", "logreg"]))


def test_a_model_that_is_renamed_twice_still_finds_its_rows():
    project = renamed(edited(TABLE), "Mine", "Ours")
    reading = interpret(project.reading.sources, project.reading.choices)
    assert names_of(reading) == ["logreg", "Ours"]
    assert reading.choices.name_as_read("Ours") in reading.origins


def test_a_refused_reading_still_shows_its_columns():
    reading = interpret([source("y_true,p\n1,0.2\n0,high\n1,0.4\n")])
    assert "high" in str(reading.error)
    assert [use.role for use in reading.plans[0].uses.values()] == [Role.TRUTH, Role.SCORE]
