import hashlib

import numpy as np
import pytest
from scipy import stats
from sklearn import metrics as reference

from core.errors import InputError
from core.report.forms import as_text
from core.teaching.answers import Mark, check_number
from core.teaching.practice.kinds import KINDS, exercise
from core.teaching.practice.pages import sheet_pages
from tests.teaching.arithmetic import check_arithmetic

NUMBERS = range(1, 31)


def given(sheet):
    """The numbers that the student sees."""
    return np.array([[float(cell.text) for cell in row[1:]] for row in sheet.rows])


def answers(drawn):
    return [q.shown if q.choices else q.number for q in drawn.questions]


def cases(counts):
    actual, predicted = np.indices(counts.shape).reshape(2, -1)
    return np.repeat([actual, predicted], counts.ravel().astype(int), axis=1)


@pytest.mark.parametrize("typed", ["0.5", "0,5", "50%", "50 %", " .5 ", "1/2", "0.504", "5e-1"])
def test_an_answer_is_right_however_it_is_typed(typed):
    assert check_number(typed, 0.5, 0.005).mark is Mark.RIGHT


@pytest.mark.parametrize(
    ("typed", "mark", "words"),
    [
        ("", Mark.UNANSWERED, "No answer"),
        ("half", Mark.UNANSWERED, "Type a number"),
        ("1/0", Mark.UNANSWERED, "Type a number"),
        ("50", Mark.WRONG, "% sign"),
        ("0.51", Mark.WRONG, "more digits"),
        ("-0.5", Mark.WRONG, "Not yet"),
    ],
)
def test_a_wrong_answer_is_told_why(typed, mark, words):
    feedback = check_number(typed, 0.5, 0.005)
    assert feedback.mark is mark and words in feedback.message


def test_a_usual_slip_is_named():
    _, precision, recall, *_ = exercise("matrix", 1).questions
    assert precision.check(recall.shown).message == "That is the recall."


@pytest.mark.parametrize("kind", KINDS)
def test_the_key_is_marked_right_and_each_question_has_a_working(kind):
    for number in NUMBERS:
        drawn = exercise(kind, number)
        for question in drawn.questions:
            assert question.check(question.shown).mark is Mark.RIGHT
            check_arithmetic(drawn.working(question))


@pytest.mark.parametrize("kind", KINDS)
def test_each_number_gives_another_exercise(kind):
    printed = {tuple(map(as_text, exercise(kind, number).tables)) for number in NUMBERS}
    assert len(printed) == len(NUMBERS)


def test_a_number_gives_the_exercise_that_it_always_has():
    """Printed sheets and their keys depend on this."""
    drawn = [exercise(kind, number) for kind in KINDS for number in (1, 2027, 999_999)]
    texts = [
        cell.text for one in drawn for sheet in one.tables for row in sheet.rows for cell in row
    ]
    texts += [question.shown for one in drawn for question in one.questions]
    assert hashlib.sha256(" ".join(texts).encode()).hexdigest()[:16] == "cc1e7ac3a86fb067"


@pytest.mark.parametrize("number", NUMBERS[:10])
def test_matrix_kappa_and_cost_answers_match_a_reference(number):
    drawn = exercise("matrix", number)
    actual, predicted = cases(given(drawn.tables[0]))
    precision, recall, f1, _ = reference.precision_recall_fscore_support(actual, predicted)
    expected = [np.mean(actual == predicted), precision[0], *recall, 1 - recall[1], f1[0]]
    assert answers(drawn) == pytest.approx(expected)

    drawn = exercise("kappa", number)
    counts = given(drawn.tables[0])
    chance = stats.contingency.expected_freq(counts)
    kappa = reference.cohen_kappa_score(*cases(counts))
    assert answers(drawn) == pytest.approx([counts.trace(), chance[0, 0], chance.trace(), kappa])

    drawn = exercise("cost", number)
    first, second, prices = map(given, drawn.tables)
    a, b = (first * prices).sum(), (second * prices).sum()
    assert answers(drawn)[1:4:2] == [a, b]
    assert answers(drawn)[-1] == ("A" if a < b else "B" if b < a else "Neither")


@pytest.mark.parametrize("number", NUMBERS[:10])
def test_roc_answers_match_scikit_learn(number):
    drawn = exercise("roc", number)
    classes, scores = ([cell.text for cell in row[1:]] for row in drawn.tables[0].rows)
    truth, scores = np.array(classes) == "+", np.array(scores, dtype=float)
    threshold = float(drawn.questions[0].text.split()[-1])
    cap = float(drawn.questions[2].text.split()[-1][:-1]) / 100
    fpr, tpr, _ = reference.roc_curve(truth, scores, drop_intermediate=False)
    assert answers(drawn) == pytest.approx(
        [
            np.mean(scores[truth] >= threshold),
            np.mean(scores[~truth] >= threshold),
            tpr[fpr <= cap].max(),
            reference.auc(fpr, tpr),
            np.interp(1, fpr + tpr, fpr),
        ]
    )


def test_wilcoxon_answers_are_those_of_the_printed_table():
    conclusions = set()
    for number in NUMBERS:
        drawn = exercise("wilcoxon", number)
        first, second = given(drawn.tables[0])
        d = (first - second)[first != second]
        ranks = stats.rankdata(abs(d))
        plus, minus = ranks[d > 0].sum(), ranks[d < 0].sum()
        critical = {6: 0, 7: 2, 8: 3, 9: 5, 10: 8}[len(d)]
        winner = "A is better" if plus < minus else "B is better"
        conclusion = winner if min(plus, minus) <= critical else "Not enough evidence"
        assert answers(drawn) == [len(d), plus, minus, critical, conclusion]
        conclusions.add(conclusion)
    assert len(conclusions) == 3


def test_a_sheet_has_each_variant_and_the_answers_only_in_its_key():
    *pages, key = sheet_pages("kappa", range(7, 10))
    for number, page in zip((7, 8, 9), pages, strict=True):
        kappa = exercise("kappa", number).questions[-1].shown
        assert f"Kappa, exercise {number}" in page
        assert kappa in key and kappa not in page


def test_a_number_out_of_range_is_refused():
    with pytest.raises(InputError, match="from 1 to 999,999"):
        exercise("kappa", 0)
