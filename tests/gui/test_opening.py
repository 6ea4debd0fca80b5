import threading

import pytest
from PySide6.QtCore import Qt

from core.edits.results import with_block_renamed, with_model_renamed, with_results
from core.reading import importer
from tests.gui.driver import by_name, shown, titles
from tests.gui.samples import RARE_TUMOURS, TUMOURS, TWENTY_SCORES, scores_csv


def aucs(app):
    rows = by_name(app.go("ROC").models)
    return {name: row["AUC"][:5] for name, row in rows.items()}


def roles(view):
    return {row[0]: row[1].removesuffix(" ▾") for row in shown(view.roles)}


def set_role(app, view, column, role):
    app.click_cell(view.roles, list(roles(view)).index(column), 1)
    app.menu(None, role)


def test_a_clear_file_opens_with_no_dialog_and_shows_how_it_was_read(app):
    app.drop(TUMOURS)
    assert app.dialog is None
    assert app.window.header.summary.text() == "tumours.csv · 569 rows · 10 folds"
    assert app.window.header.positive.currentText() == "malignant"
    tab = app.go("Data")
    assert list(roles(tab.view).values()) == ["True class", "Fold", "Score", "Score", "Score"]
    assert '357 "benign" (62.7%) and 212 "malignant" (37.3%)' in tab.answer.text()
    assert "Breast Cancer Wisconsin" in tab.notes.toPlainText()


@pytest.mark.parametrize("place", range(3))
def test_each_example_opens_from_the_first_screen(app, place):
    app.click(app.window.start.examples[place])
    assert app.dialog is None
    assert app.window.tab_name == ("ROC", "Matrix", "Experiment")[place]


def test_a_file_is_offered_again_as_recent(app):
    app.open(TWENTY_SCORES, "mine.csv")
    app.keys("Ctrl+Z")
    recent = app.window.start.recents[0]
    assert recent.accessibleName() == "mine.csv"
    app.click(recent)
    assert list(aucs(app).values()) == ["0.680"]


@pytest.mark.parametrize(
    ("content", "said"),
    [
        (b"", "empty"),
        (b"\x89PNG\r\n\x1a\n" + bytes(range(256)) * 8, "bad.csv"),
        (b"y_true,score\n1,0.2\n1,0.9\n1,0.5\n", "one class"),
        (b"y_true,score\n1,0.2\n0,oops\n1,0.5\n0,0.1\n", 'line 3, column "score"'),
    ],
    ids=["empty", "binary", "one class", "text among scores"],
)
def test_bad_input_names_its_cause_and_leaves_what_was_open(app, content, said):
    app.open(TWENTY_SCORES)
    before = app.project
    app.open(content, "bad.csv")
    notice = app.dialog.notice if app.dialog else app.window.desk.opener.notice
    assert notice.isVisible()
    assert said in notice.text()
    if app.dialog:
        assert not app.dialog.ok.isEnabled()
        app.press("Cancel")
    assert app.project is before


def test_an_ambiguous_file_gets_one_question_and_is_not_asked_again(app):
    path = app.write(scores_csv(("cancer", "healthy")))
    app.drop(path)
    assert "positive" in app.dialog.notice.text()
    app.choose(app.dialog.positive, "cancer")
    app.press("OK")
    assert list(aucs(app).values()) == ["0.680"]
    app.keys("F5")
    assert app.dialog is None


def test_cancelling_the_question_opens_nothing(app):
    app.open(scores_csv(("cancer", "healthy")))
    app.press("Cancel")
    assert app.window.start.isVisible()


def test_the_dialog_changes_the_encoding_and_the_direction(app):
    app.open(scores_csv(("כן", "לא")).encode("windows-1255"))
    if app.dialog is None:
        app.keys("Ctrl+I")
    app.choose(app.dialog.format.encoding, "Western (1252)")
    assert shown(app.dialog.view.preview)[0][0] == "כן".encode("windows-1255").decode(
        "windows-1252"
    )
    app.choose(app.dialog.format.encoding, "Hebrew (1255)")
    app.dialog.directions[0].setFocus()
    app.keys("Space")
    app.press("OK")
    assert app.window.header.positive.currentText() == "כן"
    assert list(aucs(app).values()) == ["0.320"]


def test_a_role_is_changed_on_the_data_tab_and_undone(app):
    app.open(scores_csv(a=lambda score: score, b=lambda score: 1 - score**2))
    set_role(app, app.go("Data").view, "b", "Not used")
    assert roles(app.tab.view)["b"] == "Not used"
    assert list(aucs(app).values()) == ["0.680"]
    app.keys("Ctrl+Z")
    assert aucs(app) == {"a": "0.680", "b": "0.320"}


def test_rows_that_are_left_out_are_in_view(app):
    app.open(TWENTY_SCORES + "+,\n")
    assert app.window.header.left_out.text() == "1 row left out"
    app.click(app.window.header.left_out)
    assert "line 22" in app.tab.notice.text()


def test_a_file_is_added_and_a_model_renamed_reversed_and_removed(app):
    app.open(scores_csv(), "first.csv")
    app.window.desk.opener.add_files([app.write(scores_csv(score=lambda s: 1 - s), "second.csv")])
    app.wait()
    assert aucs(app) == {"first": "0.680", "second": "0.320"}
    tab = app.go("Data")
    app.click_cell(tab.models, 1, 0)
    app.press("Rename")
    app.type("A & <i>B</i>\n")
    app.press("Reverse")
    app.click_cell(tab.models, 0, 0)
    app.press("Remove")
    assert aucs(app) == {"A & <i>B</i>": "0.680"}


def test_reloading_a_changed_file_keeps_the_choices(app):
    path = app.write(scores_csv())
    app.drop(path)
    app.choose(app.tab.point.rule, "FPR at most")
    app.write(scores_csv(score=lambda score: score / 2))
    app.keys("F5")
    assert (app.tab.point.rule.currentText(), app.tab.point.threshold.text()) == (
        "FPR at most",
        "0.27",
    )
    path.unlink()
    app.keys("F5")
    assert "data.csv" in app.window.desk.opener.notice.text()
    assert app.tab.point.threshold.text() == "0.27"


def test_a_dropped_matrix_joins_the_open_models(app):
    app.open(scores_csv())
    app.open(",yes,no\nyes,8,2\nno,1,9\n", "theirs.csv")
    assert app.window.tab_name == "Matrix"
    assert len(by_name(app.tab.table)) == 2
    app.keys("F5")
    assert len(by_name(app.tab.table)) == 2


def test_a_slow_reading_shows_progress_and_cancelling_changes_nothing(app, qtbot, monkeypatch):
    app.open(TWENTY_SCORES)
    before, go_on, load = app.project, threading.Event(), importer.reloaded

    def slow_disk(*arguments):
        go_on.wait(30)
        return load(*arguments)

    monkeypatch.setattr(importer, "reloaded", slow_disk)
    app.drop(TUMOURS, wait=False)
    activity = app.window.activity
    qtbot.waitUntil(activity.isVisible)
    assert activity.stage.text().startswith("Reading")
    app.click(activity.cancel_button)
    go_on.set()
    qtbot.wait(150)
    assert app.project is before
    assert not activity.isVisible()


def test_the_rows_sort_and_keep_their_line_numbers(app):
    app.open(TWENTY_SCORES)
    preview = app.go("Data").view.preview
    header = preview.horizontalHeader()
    place = header.rect().center()
    place.setX(header.sectionViewportPosition(titles(preview).index("score")) + 10)
    app.click(header.viewport(), place)
    app.menu(None, "Sort, lowest first")
    assert shown(preview)[0] == ["-", "0.1"]
    assert preview.model().headerData(0, Qt.Vertical) == "21"


@pytest.mark.parametrize("name", ["Data", "Matrix", "ROC", "Compare", "Experiment"])
def test_an_empty_tab_says_what_it_needs(app, name):
    app.window.show_tab(name)
    assert app.tab.empty.isVisible()
    assert app.tab.empty.detail.text()


def test_an_empty_tab_offers_the_nearest_way_from_what_is_open(app):
    app.open(TWENTY_SCORES)
    assert "One model is open" in app.go("Compare").empty.nearest.text()
    app.drop(RARE_TUMOURS)
    app.go("ROC")
    app.press("Run an experiment")
    assert app.window.tab_name == "Experiment"


def test_the_dialog_shows_its_guess_of_the_true_class_and_takes_another(app):
    rows = "".join(
        f"{'ab'[n % 2]},{n * 7 % 11}.5,{n * 3 % 13}.25,{'xyz'[n % 3]}\n" for n in range(60)
    )
    app.open("ward,height,weight,group\n" + rows)
    assert app.dialog.truth.currentText() in ("ward", "group")
    app.choose(app.dialog.truth, "ward")
    app.press("OK")
    assert app.project.classes == ("a", "b")


TABLE = "Dataset,a acc,b acc,c acc\niris,0.9,0.8,0.7\nwine,0.6,0.5,0.4\nzoo,0.3,0.2,0.1\n"


def _edit_a_cell(app):
    app.click_cell(app.tab.results.grid, 1, 0)
    app.type("0.66\n")


def test_edits_to_a_table_outlast_a_new_reading_of_its_file(app):
    app.open(TABLE)
    _edit_a_cell(app)
    app.write(TABLE.replace("0.9", "0.95") + "yeast,0.5,0.5,0.5\n")
    app.keys("F5")
    assert app.project.results.values[:, 0].tolist() == [0.95, 0.66, 0.3, 0.5]
    assert not app.window.desk.opener.notice.isVisible()


def test_edits_that_do_not_fit_the_new_table_are_not_dropped_in_silence(app):
    app.open(TABLE)
    _edit_a_cell(app)
    app.write(TABLE.replace("acc", "error"))
    app.keys("F5")
    assert "your edits" in app.window.desk.opener.notice.text()
    app.keys("Ctrl+Z")
    assert app.project.results.values[1, 0] == 0.66


def test_a_prevalence_turns_round_with_the_positive_class(app):
    app.open(scores_csv())
    app.enter(app.tab.point.prevalence, "2%")
    assert "Average precision at 2%" in titles(app.tab.models)
    positive = app.window.header.positive
    app.choose(positive, positive.itemText(1 - positive.currentIndex()))
    assert app.tab.point.prevalence.text() == "98%"


def test_a_renamed_model_follows_its_column_in_the_file(app):
    app.open(TABLE)
    renamed = with_model_renamed(app.project.results, 0, "Proposed")
    renamed = with_block_renamed(renamed, 0, "Iris")
    app.window.desk.document.edit("Rename", lambda project: with_results(project, renamed))
    app.write(TABLE.replace("0.9", "0.95"))
    app.keys("F5")
    results = app.project.results
    assert (results.models[0], results.blocks[0], results.values[0, 0]) == (
        "Proposed",
        "Iris",
        0.95,
    )
    assert results.values.shape == (3, 3)


def test_an_edit_gives_way_in_plain_sight_where_the_file_changes_that_cell(app):
    app.open(TABLE)
    _edit_a_cell(app)
    assert "edited since it was read" in app.go("Data").notes.toPlainText()
    app.write(TABLE.replace("0.6", "0.61"))
    app.keys("F5")
    assert app.project.results.values[1, 0] == 0.61
    assert "a acc on wine" in app.window.desk.opener.notice.text()
