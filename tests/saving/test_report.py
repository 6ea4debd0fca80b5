"""What a report says. How it looks is tested with the window's exports."""

import hashlib
import html
import re
from dataclasses import replace

import numpy as np
import pytest

from core import __version__
from core.comparison.settings import Settings
from core.curves.rules import Rule, RuleKind
from core.data import Design, Folds
from core.edits import data as edits
from core.errors import InputError
from core.experiment.setup import Scheme
from core.metrics.confusion import Confusion
from core.project import Project
from core.reading.importer import text_source
from core.report.blocks import Answer, Paragraph, Section, fitted
from core.report.contents import report_of, sections_of
from core.report.sheet import Cell, Sheet
from core.report.subject import Subject
from core.report.web_page import as_html
from tests.saving import samples


def page(project, *sections):
    report = report_of(Subject(project), sections or tuple(Section))
    return as_html(report, dict.fromkeys(report.figures, "<svg></svg>"))


def text(project, *sections):
    body = re.sub(r"<[^>]*>", " ", page(project, *sections).partition("<body>")[2])
    return " ".join(html.unescape(body).replace("\u200e", "").split())


# Eight negatives and four positives. With one false alarm in eight, 0.6 catches three.
SMALL = samples.table(
    ["actual", "score"],
    [1, 1, 0, 1, 0, 0, 1, 0, 0, 0, 0, 0],
    [0.9, 0.8, 0.7, 0.6, 0.5, 0.45, 0.4, 0.3, 0.25, 0.2, 0.1, 0.05],
)


def test_the_first_page_says_what_to_use_what_it_does_and_how_sure_that_is():
    project = samples.project_from(text_source(SMALL))
    project = replace(project, rule=Rule(RuleKind.FPR, 0.125), prevalence=0.1)
    said = text(samples.with_cost_ratio(project, project.classes, 5), Section.SUMMARY)
    assert 'A case that scores 0.6 or more is called "1".' in said
    assert '75% of "1" cases are caught 95% interval 30.1% to 95.4%' in said
    assert "It catches 75 of them, misses 25, and raises 112 false alarms." in said
    # 0.1 * 0.25 * 5 + 0.9 * 0.125 * 1 = 0.2375
    assert re.search(r"0\.23[78] cost for each case", said)
    assert "rest on 12 cases" in said
    assert "flatters" in said


def test_the_leader_is_recommended_whichever_is_in_focus_and_never_a_what_if():
    project = samples.scored(rows=1000)
    perfect = Confusion(project.classes, np.array([[250, 0], [0, 750]]))
    project = replace(project, focus="logreg score", matrices={"what-if": perfect})
    said = text(project, Section.SUMMARY)
    assert "Recommended: svm score, at threshold" in said
    assert "Chosen on other folds, it catches" in said
    assert "what-if" not in said


def test_a_lead_that_is_not_proven_says_so_in_the_answer():
    answer = report_of(Subject(samples.typed())).parts[0].blocks[0]
    assert answer.text.startswith("Recommended: M1.")
    assert answer.text.endswith("is not proven.")


def test_a_rule_that_no_model_meets_recommends_none():
    project = replace(samples.scored(rows=30), rule=Rule(RuleKind.SAFE_FPR, 0.01))
    said = text(project, Section.SUMMARY)
    assert "No model meets the rule" in said
    assert "Recommended" not in said


def test_provenance_has_names_and_hashes_but_no_path_and_no_row(tmp_path):
    whole = page(samples.scored(tmp_path))
    assert hashlib.sha256((tmp_path / "churn.csv").read_bytes()).hexdigest() in whole
    assert "churn.csv" in whole
    assert f"Foldwise {__version__}" in whole
    assert tmp_path.name not in whole
    assert "case-0" not in whole


def test_leave_one_out_gives_no_table_by_fold():
    project = samples.scored(rows=40)
    names = tuple(f"patient{row}" for row in range(40))
    folds = Folds(np.arange(40), names, np.zeros(40, int))
    project = replace(
        project,
        predictions=project.predictions.with_folds(folds, None),
        comparison=Settings(Design.FOLDS, "accuracy"),
    )
    said = text(project)
    assert "Pairs" in said
    assert "patient" not in said


def test_sections_are_those_with_something_in_them_that_were_asked_for():
    assert sections_of(samples.compared()) == ["Summary", "Comparison", "Methods", "Provenance"]
    chosen = page(samples.scored(), Section.METHODS, Section.DATA)
    assert re.findall(r"<h2>(.*)</h2>", chosen) == ["Data", "Methods"]
    with pytest.raises(InputError, match="None of these sections"):
        page(samples.compared(), Section.CURVES)
    with pytest.raises(InputError, match="no results yet"):
        page(Project())


def test_tables_and_figures_are_numbered_through_the_whole_report():
    said = text(samples.scored())
    for kind in ("Table", "Figure"):
        numbers = [int(number) for number in re.findall(rf"{kind} (\d+)\. ", said)]
        assert len(numbers) > 8 and numbers == list(range(1, len(numbers) + 1))


def test_the_mean_of_a_mean_cost_is_named_once():
    said = text(replace(samples.scored(), comparison=Settings(metric="mean_cost")))
    assert "Model Mean cost Mean rank" in said


def test_methods_name_the_intervals_that_are_used():
    said = text(samples.scored(), Section.METHODS)
    assert "log-odds scale" in said and "percentile" not in said


def test_names_stay_text():
    project = samples.scored(labels=("<b>x</b>", "=1+1"))
    project = edits.renamed(project, "svm score", "<script>50%_a&b {{ 1 + 1 }}")
    project = edits.renamed(project, "logreg score", "שלום עולם")
    whole, said = page(project), text(project)
    assert "<script" not in whole
    assert "<b>x" not in whole
    for name in ("<b>x</b>", "=1+1", "<script>50%_a&b {{ 1 + 1 }}", "שלום עולם"):
        assert name in said


def test_a_hebrew_name_is_fenced_off_from_its_neighbours():
    assert '"\u200eשלום עולם\u200e" (25%)' in html.unescape(
        page(samples.scored(labels=("שלום עולם", "b")))
    )


def test_an_experiment_has_its_seed_and_resubstitution_its_warning():
    assert "Seed of the experiment 77" in text(samples.experimented())
    for part in report_of(Subject(samples.experimented(Scheme.RESUBSTITUTION))).parts:
        if part.section not in (Section.DATA, Section.METHODS, Section.PROVENANCE):
            assert isinstance(part.blocks[0], Answer)
            assert part.blocks[0].text.startswith("Optimistic")


@pytest.mark.parametrize(
    "change",
    [
        lambda p: replace(p, hidden=frozenset(p.model_names), matrices=samples.typed().matrices),
        lambda p: replace(p, matrices={"empty": Confusion(("a", "b"), np.zeros((2, 2), int))}),
        lambda p: Project(matrices={"empty": Confusion(("a", "b"), np.zeros((2, 2), int))}),
        lambda p: Project(matrices={"lone": Confusion(("a", "b"), np.array([[3, 1], [0, 0]]))}),
        lambda p: replace(p, rule=Rule(RuleKind.THRESHOLD, 9.0)),
        lambda p: replace(p, rule=Rule(RuleKind.FPR, 0.0), prevalence=1e-9),
        lambda p: replace(p, results=samples.compared(blocks=3).results),
        lambda p: replace(p, comparison=Settings(metric="nonsense")),
        samples.with_every_choice,
    ],
)
def test_unusual_projects_have_a_report(change):
    said = text(change(samples.scored(rows=60)))
    assert "Made with" in said
    assert not re.search(r"\b(None|nan)\b", said)


def test_a_table_that_is_cut_short_keeps_its_totals():
    rows = [[Cell(str(row)), Cell("1", 1)] for row in range(200)]
    shown, note = fitted(Sheet("Results", ["Fold", "A"], rows, totals=2))
    assert [row[0].text for row in shown.rows[-3:]] == ["119", "198", "199"]
    assert shown.starts_totals(120) and "120 of its 198 rows" in note.text


def test_a_matrix_of_many_classes_comes_with_its_worst_mix_ups():
    counts = 5 * np.eye(11, dtype=int)
    counts[2, 9] = 15
    said = text(Project(matrices={"M": Confusion(tuple("abcdefghijk"), counts)}))
    assert re.search("worst mix-ups of M .* c j 15 75% 15 Table", said)


def test_a_large_table_is_cut_into_pieces_and_says_what_is_left_out():
    headers = ["Fold", *(f"model{place}" for place in range(40))]
    rows = [[Cell(str(row)), *[Cell("0.123456", 0.123456)] * 40] for row in range(200)]
    *pieces, note = fitted(Sheet("Results", headers, rows))
    assert len(pieces) > 1
    assert [header for piece in pieces for header in piece.headers[1:]] == headers[1:25]
    assert {(piece.headers[0], len(piece.rows)) for piece in pieces} == {("Fold", 120)}
    assert note == Paragraph(
        "This shows the first 120 of its 200 rows and 25 of its 41 columns. The workbook has all."
    )
