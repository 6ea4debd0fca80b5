"""The workbook and the decisions, read back by other code than wrote them."""

import csv
import io
import zipfile
from dataclasses import replace

import numpy as np
import pytest
from python_calamine import CalamineWorkbook
from sklearn.metrics import roc_auc_score

from core.analysis.points import assessments
from core.analysis.verdicts import verdict_of
from core.edits import data as edits
from core.edits.point import with_threshold
from core.experiment.setup import Scheme
from core.metrics.confusion import Confusion
from core.project import Project
from core.reading.importer import file_source, text_source
from core.report import workbook, workbook_sheets
from core.report.comparison_sheets import results_sheet
from core.report.decisions import write_decisions
from core.report.latex import as_latex
from core.report.subject import Subject
from tests.saving import samples

LABELS = [("+", "-1"), ("+", "-"), ("<b>x</b>", "=1+1"), ("50%_a&b", "שלום עולם"), ("@a", "-b")]


def workbook_bytes(project):
    workbook.write_workbook(Subject(project), stream := io.BytesIO())
    return stream.getvalue()


def tabs(project):
    book = CalamineWorkbook.from_filelike(io.BytesIO(workbook_bytes(project)))
    return {
        name: book.get_sheet_by_name(name, load_merged_cells=False).to_python()
        for name in book.sheet_names
    }


def decisions(project):
    write_decisions(project, stream := io.BytesIO())
    return stream.getvalue()


def rows_of(project):
    return list(csv.DictReader(io.StringIO(decisions(project).decode("utf-8-sig"))))


def test_numbers_are_numbers_in_full():
    project = samples.scored()
    found, predictions = tabs(project), project.predictions
    auc = roc_auc_score(predictions.truth == 0, predictions.models[0].scores[None])
    model, _, value, low, high, _ = found["Areas"][2]
    assert (model, value) == ("logreg score", pytest.approx(auc, abs=1e-14))
    assert low < auc < high
    assert len(found["Pairs"]) == 2 + 3
    assert all(isinstance(cell, float) for row in found["Pairs"][2:] for cell in row[2:11])
    assert len(found["Results"]) == 2 + 5 + 2


def test_typed_matrices_and_their_costs():
    found = tabs(samples.typed())
    assert found["Matrices"][2:4] == [["Positive", 150, 40], ["Negative", 60, 250]]
    assert found["Costs"][2:] == [["Positive", -1, 100], ["Negative", 1, 0]]
    assert [row[2] for row in found["Metrics"] if row[1] == "Total cost"] == [3910, 4255]


def test_names_stay_text_in_the_workbook():
    names = [*samples.AWKWARD, "<r><t>x</t></r>", "http://example.invalid", "007"]
    project = samples.scored(rows=40, labels=("=1+1", "-1"), models="abcdefg")
    for old, new in zip(project.model_names, names, strict=True):
        project = edits.renamed(project, old, new)
    found = tabs(project)
    assert [row[0] for row in found["Models"][2:]] == names
    assert set(found["Costs"][1][1:]) == {"=1+1", "-1"}
    with zipfile.ZipFile(io.BytesIO(workbook_bytes(project))) as archive:
        pages = b"".join(archive.read(n) for n in archive.namelist() if "worksheets/" in n)
    assert b"<f>" not in pages
    assert b"hyperlink" not in pages


def test_names_stay_text_in_latex():
    latex = as_latex(results_sheet(verdict_of(samples.compared(models=samples.AWKWARD))))
    assert r"\textless{}b\textgreater{}x\textless{}/b\textgreater{} & =1+1 & 50\%\_a\&b" in latex
    assert "שלום עולם" in latex


def test_numbers_are_shown_rounded_under_headers_on_their_side():
    with zipfile.ZipFile(io.BytesIO(workbook_bytes(samples.scored()))) as archive:
        styles = archive.read("xl/styles.xml").decode()
    assert 'formatCode="0.000"' in styles and 'horizontal="right"' in styles


def test_a_matrix_of_very_many_classes_is_a_list_of_its_cells():
    labels, counts = tuple(f"c{number}" for number in range(101)), np.zeros((101, 101), int)
    counts[3, 3], counts[100, 7] = 5, 2
    project = Project(matrices={"M": Confusion(labels, counts)})
    costs = 1 - np.eye(101)
    costs[1, 2] = 9
    found = tabs(replace(project, costs=project.costs.updated(labels, costs)))
    assert found["Matrices"][2:] == [["c3", "c3", 5], ["c100", "c7", 2]]
    assert found["Costs"][2:] == [["c1", "c2", 9]]


def test_cut_offs_are_all_there_or_say_that_they_are_not(monkeypatch):
    project = samples.scored(models=["svm"])
    scores, positive = project.predictions.models[0].scores[None], project.predictions.truth == 0
    title, _, *rows = tabs(project)["Cut-offs"]
    assert title[0].startswith("All") and [r[0] for r in rows] == sorted(set(scores), reverse=True)
    monkeypatch.setattr(workbook_sheets, "_CUT_OFFS_OF_ALL", 100)
    title, _, *rows = tabs(project)["Cut-offs"]
    assert title[0].startswith("Some") and 50 < len(rows) <= 100
    for threshold, tp, _, fp, *_ in rows:
        assert [fp, tp] == np.bincount(positive[scores >= threshold], minlength=2).tolist()


def test_a_name_with_commas_quotes_and_lines_is_one_cell():
    name = 'a, "b"\nc'
    project = samples.scored(rows=8)
    predictions = replace(project.predictions, classes=(name, "stay"))
    assert rows_of(replace(project, predictions=predictions))[0]["actual"] == name


def test_a_table_too_long_for_a_tab_goes_on_in_the_next(monkeypatch):
    whole = tabs(samples.typed())["Metrics"]
    monkeypatch.setattr(workbook, "_ROWS_A_TAB", 20)
    found = tabs(samples.typed())
    assert [row[:3] for row in found["Metrics"] + found["Metrics 2"]] == [r[:3] for r in whole]


def test_resubstitution_is_called_optimistic_on_every_tab():
    found = tabs(samples.experimented(Scheme.RESUBSTITUTION))
    assert "Experiment" in found
    assert all("Optimistic" in rows[0][0] for rows in found.values())


def test_each_row_has_its_id_and_the_decision_at_the_threshold():
    project = with_threshold(samples.scored(), "svm score", 0.6)
    rows = rows_of(edits.with_shown(project, "forest score", False))
    given = list(csv.DictReader(io.StringIO(samples.two_classes())))
    assert [row["id"] for row in rows] == [row["id"] for row in given]
    expected = ["churn" if float(row["svm score"]) >= 0.6 else "stay" for row in given]
    assert [row["svm predicted"] for row in rows] == expected
    assert not any("forest" in header for header in rows[0])


def test_rows_with_no_id_go_by_their_line():
    project = samples.project_from(text_source("y_true,score\n1,0.9\n0,\n0,0.2\n1,0.4\n"))
    assert [row["line"] for row in rows_of(project)] == ["2", "4", "5"]


def _read_back(project, folder, **choices):
    (folder / "out.csv").write_bytes(decisions(project))
    again = samples.project_from(file_source(folder / "out.csv"), **choices)
    before, after = project.predictions, again.predictions
    assert set(after.classes) == set(before.classes)
    assert (
        np.take(after.classes, after.truth).tolist()
        == np.take(before.classes, before.truth).tolist()
    )
    for old, new in zip(assessments(project), assessments(again), strict=True):
        assert (
            np.take(new.labels, new.decisions).tolist()
            == np.take(old.labels, old.decisions).tolist()
        )
        assert new.curve.auc == old.curve.auc
    return again


@pytest.mark.parametrize("labels", LABELS)
def test_decisions_read_back_with_the_same_labels(labels, tmp_path):
    project = samples.scored(labels=labels)
    assert set(project.classes) == set(labels)
    again = _read_back(project, tmp_path, positive=labels[0])
    assert again.predictions.folds.names == project.predictions.folds.names
    for row in rows_of(project):
        assert not any(cell.startswith(("=", "@", "-b")) for cell in row.values())


def test_a_model_named_like_a_fold_reads_back(tmp_path):
    project = samples.project_from(
        text_source(samples.many_classes(labels=list("0123"))), positive="1"
    )
    _read_back(edits.renamed(project, "knn", "knn_cv"), tmp_path, positive="1")


def test_many_classes_and_repeated_folds_read_back(tmp_path):
    many = samples.project_from(text_source(samples.many_classes()), positive="dog")
    assert _read_back(many, tmp_path, positive="dog").model_names == ["knn", "forest"]
    experiment = samples.experimented()
    again = _read_back(replace(experiment, focus=None), tmp_path, positive="sick")
    assert again.predictions.rows_per_case == experiment.predictions.rows_per_case == 4
    assert again.predictions.folds_per_case == experiment.predictions.folds_per_case == 2
