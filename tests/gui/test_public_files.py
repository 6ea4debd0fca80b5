"""Real exports, dropped on the window. The expected values are those of independent tools."""

from tests.gui.driver import by_name
from tests.support import public_file


def column(table, starting):
    rows = by_name(table)
    return {
        name: next(text for title, text in row.items() if title.startswith(starting))[:5]
        for name, row in rows.items()
    }


def test_scikit_learn_predictions(app):
    app.drop(public_file("sklearn_churn_lr.csv"))
    assert list(column(app.tab.models, "AUC").values()) == ["0.845"]
    assert by_name(app.go("Matrix").metrics)["Accuracy"]["Value"] == "0.749"


def test_caret_predictions_of_four_classes(app):
    app.drop(public_file("caret_hpc_cv.csv"))
    assert app.window.header.summary.text().endswith("3,467 rows · 10 folds")
    assert by_name(app.tab.metrics)["Accuracy"]["Value"] == "0.709"
    assert list(column(app.go("ROC").models, "Macro AUC").values()) == ["0.869"]


def test_rocr_models_stacked_in_folds(app):
    app.drop(public_file("rocr_hiv_long.csv"))
    assert column(app.tab.models, "AUC") == {"hiv.nn": "0.863", "hiv.svm": "0.903"}
    tab = app.go("Compare")
    assert tab.answer.text().startswith("hiv.svm is better than hiv.nn")
    app.switch(tab.tables, "Models")
    assert column(tab.table, "Mean AUC") == {"hiv.nn": "0.862", "hiv.svm": "0.904"}


def test_demsars_table(app):
    app.drop(public_file("demsar2006_table6.csv"))
    app.press("OK")
    tab = app.tab
    friedman = by_name(tab.table)["Friedman, all models"]
    assert (friedman["Statistic"], friedman["p"]) == ("χ² = 10.95, df = 3", "0.012")
    app.switch(tab.tables, "Models")
    ranks = {"C4.5": "3.14", "C4.5+m": "2.00", "C4.5+cf": "2.93", "C4.5+m+cf": "1.93"}
    assert column(tab.table, "Mean rank") == ranks
