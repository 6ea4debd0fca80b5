import numpy as np
import pytest
from PySide6.QtWidgets import QApplication

from tests.gui.driver import by_name, shown, titles
from tests.gui.samples import C1_ERRORS, C2_ERRORS, TEN_FOLDS, TUMOURS, scores_csv


def row_of(tab, test):
    return next(row for name, row in by_name(tab.table).items() if name.startswith(test))


def data_sets(models, rows=30):
    random = np.random.default_rng(1)
    values = random.normal(0, 0.02, (rows, models)) + np.linspace(0.9, 0.7, models)
    lines = ["\t".join([f"set {n}", *(f"{v:.4f}" for v in own)]) for n, own in enumerate(values)]
    return "\n".join(["\t".join(["data set", *(f"model_{m}" for m in range(models))]), *lines])


@pytest.fixture
def folds(app):
    app.paste(TEN_FOLDS)
    assert "higher or lower" in app.dialog.notice.text()
    app.choose(app.dialog.higher, "Lower")
    app.press("OK")
    return app.tab


def test_ten_folds_are_suggestive_with_every_test_listed(folds):
    assert folds.answer.text().startswith("Suggestive, not proven: C1 leads C2 by 4.5")
    wilcoxon = row_of(folds, "Wilcoxon")
    assert wilcoxon["Statistic"] == "W+ = 6.5, W− = 48.5, n = 10; critical 8 and 47; exact"
    assert (wilcoxon["p"], wilcoxon["At α = 0.05"]) == ("0.0332", "Rejects, for C1")
    assert row_of(folds, "Corrected t (decides)")["p"] == "0.0644"
    assert row_of(folds, "Plain paired t")["p"] == "0.0135"
    assert "taking the folds as independent" in folds.remarks.text()


def test_alpha_and_the_deciding_test_change_the_verdict(app, folds):
    app.enter(folds.controls.alpha, "0,1")
    assert folds.answer.text().startswith("C1 is better than C2")
    app.keys("Ctrl+Z")
    app.choose(folds.controls.test, "Wilcoxon signed-rank")
    assert folds.answer.text().startswith("C1 is better than C2")
    app.enter(folds.controls.alpha, "5")
    assert "Alpha is a chance" in folds.problem.text()


def test_repeated_splits_mark_the_uncorrected_tests_as_not_valid(app, folds):
    app.choose(folds.controls.design, "repeated splits of one data set")
    assert row_of(folds, "Wilcoxon")["At α = 0.05"].startswith("Not valid here")


def test_a_typed_table_says_what_it_lacks_until_it_is_whole(app):
    app.press("Type a table of results")
    tab = app.tab
    assert tab.answer.text().startswith("No verdict yet")
    app.choose(tab.controls.higher, "Higher")
    app.click_cell(tab.results.grid, 0, 0)
    for a, b in zip(C1_ERRORS, C2_ERRORS, strict=True):
        app.type(f"{1 - a / 100:.2f}\t{1 - b / 100:.2f}\n")
    assert row_of(tab, "Wilcoxon")["p"] == "0.0332"


def test_an_emptied_cell_is_stated_and_can_be_undone(app, folds):
    app.click_cell(folds.results.grid, 2, 1)
    app.keys("Del")
    assert shown(folds.results.grid)[2] == ["7", ""]
    assert "3" in folds.notice.text()
    assert "n = 9" in row_of(folds, "Wilcoxon")["Statistic"]
    app.keys("Ctrl+Z")
    assert row_of(folds, "Wilcoxon")["p"] == "0.0332"


def test_pasted_numbers_grow_the_table(app, folds):
    app.click_cell(folds.results.grid, 9, 0)
    app.paste("1\t2\n3\t4\n")
    assert shown(folds.results.grid)[-2:] == [["1", "2"], ["3", "4"]]


def test_folds_of_predictions_are_compared_on_any_metric(app):
    app.drop(TUMOURS)
    tab = app.go("Compare")
    assert tab.controls.design.currentText() == "folds of one k-fold run"
    assert titles(tab.results.grid) == ["logistic", "forest", "knn"]
    assert "Friedman, all models" in by_name(tab.table)
    app.choose(tab.controls.metric_key, "Total cost")
    by_fold = np.array(shown(tab.results.grid), dtype=float).sum(axis=0)
    totals = [float(row["Total cost"]) for row in by_name(app.go("Matrix").table).values()]
    assert by_fold.tolist() == totals


def test_editing_values_from_predictions_makes_a_table_of_its_own(app):
    app.drop(TUMOURS)
    tab = app.go("Compare")
    before = shown(tab.results.grid)
    app.click_cell(tab.results.grid, 0, 0)
    app.type("0.1\n")
    assert tab.controls.source.currentText() == "The table of results"
    app.choose(tab.controls.source, "The predictions")
    assert shown(tab.results.grid) == before


def test_one_test_set_is_decided_by_delong(app):
    app.open(scores_csv(first=lambda score: score, second=lambda score: (score * 7) % 1))
    tab = app.go("Compare")
    assert list(by_name(tab.table)) == ["DeLong (decides)"]
    assert (tab.switch.view, tab.results.isVisible()) == ("Differences", False)


def test_data_sets_open_on_the_diagram_and_give_latex(app):
    app.paste(data_sets(8))
    app.press("OK")
    tab = app.tab
    assert tab.panel.chart.title == "Critical-difference diagram"
    app.menu(tab.copy, "Results table as LaTeX")
    latex = QApplication.clipboard().text()
    assert r"Data set & model\_0 & model\_1" in latex
    assert "Mean rank" in latex


def test_a_pair_opens_its_tests(app):
    app.paste(data_sets(4))
    app.press("OK")
    tab = app.tab
    app.switch(tab.tables, "Pairs")
    assert len(shown(tab.table)) == 6
    app.click_cell(tab.table, 5, 0)
    app.keys("Return")
    assert (tab.tables.view, tab.caption.text()) == ("Tests", "model_2 against model_3")


def test_the_diagram_of_thirty_models_gives_each_name_a_line(app):
    app.paste(data_sets(30))
    app.press("OK")
    plot = app.tab.panel.plot
    heights = [plot.place_of(1, at).y() for at, _ in plot.chart.y.ticks]
    assert len(heights) == 15
    assert np.diff(heights).min() >= 0.8 * plot.fontMetrics().height()


def test_a_half_typed_name_is_dropped_when_the_table_changes_under_it(app, folds):
    app.menu(folds.results.more, "Rename this model")
    app.type("half")
    app.open("fold,accuracy A,accuracy B\n1,0.9,0.8\n2,0.7,0.75\n3,0.8,0.6\n")
    if app.dialog:
        app.press("OK")
    app.keys("Return")
    assert len(shown(folds.results.grid)) == 3
    assert "half" not in titles(folds.results.grid)


def test_a_models_mean_has_its_working(app):
    app.drop(TUMOURS)
    tab = app.go("Compare")
    app.switch(tab.tables, "Models")
    app.click_cell(tab.table, 0, 0)
    name, mean = shown(tab.table)[0][:2]
    tab.table.customContextMenuRequested.emit(tab.table.rect().center())
    app.menu(None, "Show the working")
    page = app.dialog.pane.page.toPlainText()
    assert name in page and mean in page
