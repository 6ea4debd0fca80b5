"""Every test's working ends in the p that is shown, and its sums add up."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

from core.analysis.verdicts import verdict_of
from core.comparison.settings import TEST_NAMES
from core.comparison.settings import Test as Kind
from core.data import Design
from core.errors import InputError
from core.report import comparison_sheets
from core.teaching.workings.page import working_html
from core.teaching.workings.topics import TEST_TOPICS, Topic, working_of
from core.text import p_equals
from tests.teaching.arithmetic import check_arithmetic
from tests.teaching.samples import C1, C2, on_cases, tabled

C3 = [12, 15, 11, 9, 20, 13, 14, 12, 16, 18]
TRUTH = [1] * 5 + [0] * 5
FIRST = [0.9, 0.8, 0.6, 0.4, 0.4, 0.7, 0.4, 0.3, 0.2, 0.1]
SECOND = [0.6, 0.9, 0.2, 0.5, 0.3, 0.8, 0.3, 0.4, 0.6, 0.1]
ROW_NAMES = {str(test): name for test, name in TEST_NAMES.items()} | {
    "friedman": "Friedman",
    "iman_davenport": "Iman-Davenport",
}


def project_for(key):
    if key in ("delong", "bootstrap"):
        return on_cases(TRUTH, FIRST, SECOND, test=Kind(key))
    if key == "mcnemar":
        return on_cases(TRUTH, FIRST, SECOND, metric="accuracy")
    if key in ("nemenyi", "friedman", "iman_davenport"):
        return tabled(C1, C2, C3, design=Design.DATASETS)
    return tabled(C1, C2)


def shown_p(pair, key):
    """The last p in the test's row of the Compare tab's table; None where it has no row."""
    rows = comparison_sheets.tests_sheet(pair).rows
    row = next((row for row in rows if row[0].text.startswith(ROW_NAMES[key])), None)
    return row and [cell.text for cell in row[2:-1] if cell.text][-1]


def work(project, key, pair=None):
    return working_of(project, Topic(key, pair.a, pair.b) if pair else Topic(key))


@pytest.mark.parametrize("key", TEST_TOPICS)
def test_a_test_is_worked_out_to_the_p_shown(key):
    project = project_for(key)
    for pair in verdict_of(project).pairs:
        working = work(project, key, pair)
        assert working.result == shown_p(pair, key)
        assert check_arithmetic(working) > 0
        assert working.meaning and working.misleads and "At α = 0.05" in working.conclusion


@settings(max_examples=40)
@given(st.integers(2, 9), st.integers(2, 4), st.sampled_from(list(Design)[1:]), st.randoms())
def test_any_table_is_worked_out_to_the_p_shown(blocks, models, design, random):
    columns = [[random.randint(0, 4) / 10 for _ in range(blocks)] for _ in range(models)]
    project = tabled(*columns, design=design)
    pair = verdict_of(project).pairs[-1]
    for key in TEST_TOPICS:
        if shown := shown_p(pair, key):
            working = work(project, key, pair)
            assert working.result == shown
            check_arithmetic(working)


def test_wilcoxon_on_c1_and_c2():
    working = work(tabled(C1, C2), "wilcoxon")
    lines = [line.expression for line in working.lines]
    assert lines[1:3] == ["1.5 + 1.5 + 3.5", "6.5"]
    assert "48.5" in lines
    assert lines[-2:] == ["34 / 1,024", "0.0332"]
    differences, critical = working.tables
    assert [cell.text for cell in differences.rows[0]] == ["1", "10", "17", "-7", "6.5", "−"]
    assert [cell.text for row in critical.rows for cell in row if cell.strong] == ["10", "8, 47"]
    assert [cell.text for cell in critical.rows[-1]] == [
        *("30", "151, 314", "137, 328", "120, 345", "109, 356")
    ]
    assert [text.split("p = ")[1] for text in working.conventions] == [
        "0.0319.",
        "0.0362.",
        "0.0371.",
    ]
    assert "Rejects, for C1" in working.conclusion


def test_wilcoxon_names_pratts_rule_where_there_are_zeros():
    working = work(tabled([0] * 6 + [1, 2, 3, 4, -5, 6, 7, 8], [0] * 14), "wilcoxon")
    assert working.result == "0.0781"
    assert working.conventions[-1].endswith("p = 0.0469.")
    assert working.tables[0].rows[0][-1].text == "dropped"


def test_wilcoxon_says_when_ties_part_the_table_from_p():
    working = work(tabled([-1, 1, 1, 2, 2, 2, 2], [0] * 7), "wilcoxon")
    assert working.result == "0.0625"
    assert "so p decides" in working.conclusion and "Does not reject" in working.conclusion


def test_the_corrected_t_names_the_plain_one():
    working = work(tabled(C1, C2), "corrected_t")
    assert working.result == "0.0644"
    assert working.conventions[0].endswith("t = -3.061 and p = 0.0135.")


def test_friedman_shows_the_ranks_and_the_formula_without_ties():
    working = work(project_for("friedman"), "friedman")
    assert [cell.text for cell in working.tables[0].rows[1]] == [
        "2",
        "15 → 2.5",
        "14 → 1",
        "15 → 2.5",
    ]
    assert f"p = {working.result}" == p_equals(stats.friedmanchisquare(C1, C2, C3).pvalue)
    assert "ignores ties" in working.conventions[0]


def test_repeated_splits_are_not_concluded_from():
    working = work(tabled(C1, C2, design=Design.REPEATED), "wilcoxon")
    assert "Not valid here" in working.conclusion


def test_workings_stay_short_on_a_large_table():
    columns = np.random.default_rng(0).random((15, 2000))
    for design in (Design.FOLDS, Design.DATASETS):
        project = tabled(*columns, design=design)
        for key in (*verdict_of(project).outcomes, "friedman"):
            working = work(project, key)
            assert len(working_html(working)) < 60_000
            check_arithmetic(working)


def test_a_test_that_is_not_made_says_which_are():
    with pytest.raises(InputError, match="Corrected t"):
        work(tabled(C1, C2), "delong")
    with pytest.raises(InputError, match="three or more models"):
        work(tabled(C1, C2), "friedman")
