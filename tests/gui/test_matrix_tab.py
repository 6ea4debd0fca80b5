import threading

import pytest
from PySide6.QtWidgets import QApplication

from gui.widgets.clipboard import copiers, copy_text
from tests.gui.driver import by_name, shown, titles
from tests.gui.samples import RARE_TUMOURS, TUMOURS, TWENTY_SCORES, WINES


def counts(tab):
    return [row[:-1] for row in shown(tab.confusion.grid)[:-1]]


def metric(tab, name):
    return by_name(tab.metrics)[name]["Value"]


@pytest.fixture
def typed(app):
    app.press("Type a matrix")
    app.type("20\n10\n30\n90\n")
    return app.tab


def test_a_typed_matrix_gives_its_totals_and_metrics(typed):
    assert shown(typed.confusion.grid) == [
        ["20", "10", "30"],
        ["30", "90", "120"],
        ["50", "100", "150"],
    ]
    expected = {
        "Accuracy": "0.733",
        "Majority baseline": "0.800",
        "Precision": "0.400",
        "Recall (sensitivity)": "0.667",
        "FPR (type I error)": "0.250",
        "F1": "0.500",
        "Kappa": "0.333",
    }
    assert {name: metric(typed, name) for name in expected} == expected
    assert "no better than the 80%" in typed.answer.text()


def test_the_matrix_with_more_errors_is_named_as_cheaper(app, typed):
    app.press("New")
    app.type("10\t20\t15\t105\t")
    app.click_cell(typed.costs.grid, 0, 1)
    app.type("2\n")
    rows = by_name(typed.table)
    assert (rows["Matrix 1"]["Total cost"], rows["Matrix 2"]["Total cost"]) == ("50", "55")
    assert "Matrix 1 is cheapest: it costs 50 against 55" in typed.answer.text()
    assert "Matrix 2 below 1.5 and Matrix 1 above 1.5" in typed.answer.text()
    assert app.dialog is None

    app.menu(typed.costs.more, "Transpose")
    assert "Matrix 2 is cheapest: it costs 50 against 70" in typed.answer.text()


def test_kappa_of_three_pasted_classes_comes_with_its_chance_matrix(app):
    app.press("Type a matrix")
    app.paste("88\t10\t2\n14\t40\t6\n18\t10\t12\n")
    tab = app.tab
    assert metric(tab, "Kappa") == "0.492"
    app.choose(tab.confusion.shown, "By chance")
    assert counts(tab) == [["60", "30", "10"], ["36", "18", "6"], ["24", "12", "4"]]


def test_the_accuracy_paradox(app):
    app.press("Type a matrix")
    app.type("99\n0\n1\n0\n")
    values = [metric(app.tab, name) for name in ("Accuracy", "Majority baseline", "Kappa", "NPV")]
    assert values == ["0.990", "0.990", "0.000", "–"]


def test_the_per_class_report_shows_an_undefined_precision_as_a_dash(app):
    app.open("y_true,y_pred\n0,0\n1,0\n2,2\n2,2\n0,0\n")
    rows = by_name(app.tab.table)
    assert [rows[label]["Precision"] for label in "012"] == ["0.667", "–", "1.000"]
    assert (rows["macro average"]["F1"], rows["weighted average"]["F1"]) == ("0.600", "0.720")
    assert "counts as 0" in app.tab.notes.text()


@pytest.mark.parametrize(
    ("text", "cause"), [("-3", "negative"), ("2.5", "not a whole number"), ("x", "not a number")]
)
def test_a_bad_count_is_explained_beside_its_cell_and_changes_nothing(app, typed, text, cause):
    app.click_cell(typed.confusion.grid, 0, 1)
    app.type(f"{text}\n")
    assert cause in typed.problem.text()
    assert counts(typed) == [["20", "10"], ["30", "90"]]
    app.type("11\n")
    assert counts(typed)[0] == ["20", "11"]
    assert typed.problem.text() == ""


def test_costs_may_be_fractional_or_negative_with_either_decimal_mark(app, typed):
    app.click_cell(typed.costs.grid, 0, 0)
    app.type("-1\n0,5\n2.25\n")
    assert metric(typed, "Total cost") == "52.5"


@pytest.mark.parametrize(
    ("view", "cells"),
    [
        ("% of row", [["66.7%", "33.3%"], ["25%", "75%"]]),
        ("% of column", [["40%", "10%"], ["60%", "90%"]]),
    ],
)
def test_percentages(app, typed, view, cells):
    app.choose(typed.confusion.shown, view)
    assert counts(typed) == cells


@pytest.mark.parametrize(
    "text",
    [
        "20\t10\r\n30\t90\r\n",
        "20 10\n30 90",
        "20,10\n30,90",
        "\tsick\twell\nsick\t20\t10\nwell\t30\t90",
    ],
)
def test_a_whole_matrix_can_be_pasted_on_any_cell(app, text):
    app.press("Type a matrix")
    app.click_cell(app.tab.confusion.grid, 1, 1)
    app.paste(text)
    assert counts(app.tab) == [["20", "10"], ["30", "90"]]


def test_a_slow_copy_arrives_and_gives_way_to_a_later_one(app):
    go_on = threading.Event()
    copy_text(lambda: go_on.wait() and "first")
    copy_text(lambda: go_on.wait() and "second")
    go_on.set()
    app.wait()
    assert QApplication.clipboard().text() == "second"
    assert copiers() == []


def test_a_copied_matrix_pastes_back_with_its_labels_and_totals(app, typed):
    app.click_cell(typed.confusion.grid, 0, 0)
    app.keys("Ctrl+A", "Ctrl+C")
    copied = QApplication.clipboard().text()
    assert copied.splitlines()[1] == "Positive\t20\t10\t30"
    app.press("New")
    app.paste(copied)
    assert typed.confusion.chooser.currentText() == "Matrix 2"
    assert counts(typed) == [["20", "10"], ["30", "90"]]


def test_classes_are_added_renamed_and_transposed_and_each_step_is_undone(app, typed):
    app.menu(typed.confusion.more, "Transpose")
    app.menu(typed.confusion.more, "Add a class")
    app.click_cell(typed.confusion.grid, 2, 0)
    app.menu(typed.confusion.more, "Rename this row's class")
    app.type("<b>odd</b>\n")
    assert titles(typed.confusion.grid) == ["Positive", "Negative", "<b>odd</b>", "Total"]
    assert titles(typed.costs.grid)[2] == "<b>odd</b>"
    assert counts(typed) == [["20", "30", "0"], ["10", "90", "0"], ["0", "0", "0"]]
    app.keys("Ctrl+Z", "Ctrl+Z", "Ctrl+Z")
    assert counts(typed) == [["20", "10"], ["30", "90"]]
    app.keys("Ctrl+Y")
    assert counts(typed) == [["20", "30"], ["10", "90"]]


def test_the_positive_class_decides_whose_recall_is_shown(app, typed):
    app.choose(app.window.header.positive, "Negative")
    assert metric(typed, "Recall (sensitivity)") == "0.750"


def test_beta_weighs_recall(app, typed):
    app.enter(typed.beta, "0,5")
    assert metric(typed, "F-beta (β = 0.5)") == "0.435"


def test_typing_in_a_models_matrix_makes_a_what_if_and_leaves_the_model(app):
    app.open(TWENTY_SCORES, "twenty.csv")
    tab = app.go("Matrix")
    model, before = tab.confusion.chooser.currentText(), counts(tab)
    app.click_cell(tab.confusion.grid, 0, 0)
    app.type("100\n7\n")
    assert tab.confusion.chooser.currentText() == f"{model} what-if"
    assert counts(tab) == [["100", "7"], before[1]]
    app.choose(tab.confusion.chooser, model)
    assert counts(tab) == before


def test_a_cell_opens_the_rows_behind_it(app):
    app.open(TWENTY_SCORES)
    tab = app.go("Matrix")
    labels = titles(tab.confusion.grid)
    app.click_cell(tab.confusion.grid, labels.index("+"), labels.index("-"), double=True)
    assert app.window.tab_name == "Data"
    assert shown(app.tab.view.preview) == [["+", s] for s in ("0.4", "0.38", "0.34", "0.3")]
    app.press("Show all rows")
    assert len(shown(app.tab.view.preview)) == 20


def test_many_classes_open_on_their_matrix(app):
    app.drop(WINES)
    assert app.window.tab_name == "Matrix"
    assert shown(app.tab.confusion.grid)[-1][-1] == "178"
    assert "Precision, macro" in by_name(app.tab.metrics)


def test_deleting_the_last_matrix_returns_to_the_first_screen(app, typed):
    app.menu(typed.confusion.more, "Delete this matrix")
    assert app.window.start.isVisible()
    app.keys("Ctrl+Z")
    assert counts(app.tab) == [["20", "10"], ["30", "90"]]


def test_costs_can_be_set_for_a_data_set_before_any_experiment(app):
    app.drop(RARE_TUMOURS)
    costs = app.go("Matrix").early_costs.grid
    app.click_cell(costs, titles(costs).index("malignant"), titles(costs).index("benign"))
    app.type("7\n")
    assert app.go("Experiment").setup.ratio.text() == "7"


def test_of_two_pasted_classes_whose_names_say_nothing_the_rarer_is_positive(app):
    app.press("Type a matrix")
    app.paste("\tLegitimate\tFraud\nLegitimate\t90\t30\nFraud\t10\t20")
    assert app.window.header.positive.currentText() == "Fraud"
    assert metric(app.tab, "Recall (sensitivity)") == "0.667"


def test_mix_ups_list_the_dearest_errors_and_lead_to_their_rows(app):
    app.open("y_true,y_pred\n" + "a,a\n" * 5 + "a,b\n" * 3 + "b,b\nb,c\nc,c\nc,a\nc,a\nc,c\n")
    tab = app.tab
    app.switch(tab.switch, "Mix-ups")
    assert shown(tab.table) == [
        ["a", "b", "3", "37.5%", "3"],
        ["c", "a", "2", "50%", "2"],
        ["b", "c", "1", "50%", "1"],
    ]
    app.click_cell(tab.costs.grid, 1, 2)
    app.type("10\n")
    assert shown(tab.table)[0] == ["b", "c", "1", "50%", "10"]
    app.click_cell(tab.table, 2, 0)
    assert tab.confusion.grid.current == (2, 0)
    app.click_cell(tab.table, 2, 0, double=True)
    assert shown(app.tab.view.preview) == [["c", "a"], ["c", "a"]]


def test_a_matrix_made_with_a_shortcut_is_the_selected_one_side_by_side(app):
    app.drop(TUMOURS)
    app.go("Matrix")
    app.keys("Ctrl+M")
    assert app.tab.table.selected()[0] == range(3, 4)


def test_a_half_typed_count_is_dropped_when_its_data_goes(app):
    app.drop(WINES)
    app.click_cell(app.go("Matrix").confusion.grid, 0, 0)
    app.type("12")
    app.window.desk.document.undo()
    app.wait()
    assert not app.project.names
    app.keys("Ctrl+Y")
    assert not app.project.matrices and app.project.model_names
