import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QComboBox, QLineEdit

from core.charts.chart import Marks
from core.experiment.setup import Learner, Remedy
from resources.examples import FOLDER
from tests.gui.driver import by_name, shown

EXAMPLE = FOLDER / "rare_tumours.arff"


def tick(app, *boxes):
    for box in boxes:
        app.click(box, QPoint(8, box.height() // 2))


def views(tab):
    places = range(tab.switch.count())
    return [tab.switch.tabText(place) for place in places if tab.switch.isTabVisible(place)]


def arff(rows, classes="{no,yes}", first="x numeric"):
    header = f"@relation made\n@attribute {first}\n@attribute y numeric\n@attribute class {classes}"
    return "\n".join([header, "@data", *(",".join(map(str, row)) for row in rows)])


@pytest.fixture
def tab(app):
    app.drop(EXAMPLE)
    return app.tab


@pytest.fixture
def quick(app, tab):
    app.enter(tab.setup.numbers["repeats"], "2")
    return tab


def start_a_long_run(app, tab):
    app.enter(tab.setup.numbers["folds"], "100")
    app.enter(tab.setup.numbers["repeats"], "100")
    QTest.mouseClick(tab.run_button, Qt.LeftButton)


def test_does_smote_or_metacost_help_takes_five_actions(app):
    app.drop(EXAMPLE)
    tab = app.tab
    assert tab.answer.text().startswith('397 rows, with 5 features; 10.1% are "malignant".')
    tick(app, tab.setup.remedies[Remedy.SMOTE], tab.setup.remedies[Remedy.METACOST])
    assert "Every error costs the same" in tab.notice.text()
    app.press("Let a miss cost 8.9, the class ratio")
    app.press("Run 4 models")

    headline = tab.answer.sentence.text()
    assert headline.startswith("Logistic regression: ") and headline.endswith(" help.")
    assert "SMOTE" in headline and "MetaCost" in headline
    assert "a miss costs 8.9 and a false alarm 1" in tab.answer.text()
    rows = by_name(tab.views.table)
    assert rows["logistic + MetaCost"]["Against plain"] == "helps"
    assert float(rows["logistic + SMOTE"]["Recall"]) > float(rows["logistic"]["Recall"]) + 0.2
    assert not tab.notice.isVisible()
    assert list(tab.figures()) == ["Result"]


def test_a_run_outlasts_a_reload_and_says_so_when_the_data_has_changed(app):
    rows = [(row % 7, row % 5, "yes" if row % 3 else "no") for row in range(60)]
    app.open(arff(rows), "made.arff")
    app.click(app.tab.run_button)
    verdict, notice = app.tab.answer.text(), app.window.desk.opener.notice
    app.keys("F5")
    assert app.project.model_names and app.tab.answer.text() == verdict
    assert not notice.isVisible()
    app.write(arff(rows[1:]), "made.arff")
    app.keys("F5")
    assert not app.project.model_names
    assert "has to run again" in notice.text()
    app.press("Undo")
    assert app.tab.answer.text() == verdict


def test_the_models_reach_the_other_tabs_and_one_undo_takes_them_away(app, quick):
    tick(app, quick.setup.learners[Learner.BAYES])
    app.press("Run 2 models")
    verdict = quick.answer.sentence.text()
    assert "in AUC" in verdict and quick.views.panel.chart.x.title == "AUC (higher is better)"
    app.press("Open in Compare")
    assert app.tab.answer.sentence.text() == verdict
    assert "Repeated splits" in app.tab.answer.text()
    for name in ("Matrix", "ROC"):
        assert app.go(name).body.isVisible()
    app.go("Experiment")
    app.keys("Ctrl+Z", "Ctrl+Z")
    assert app.project.model_names == []
    assert views(quick) == ["Splits", "Resampling"]
    assert quick.switch.tabRect(quick.switch.place_of("Splits")).left() == 0


def test_a_cost_typed_here_is_the_matrix_tabs_and_marks_the_results_as_old(app, quick):
    app.press("Run 1 model")
    assert quick.views.panel.chart.x.span == (0, 1.1)
    app.enter(quick.setup.ratio, "2,5")
    assert app.project.costs.matrix(["malignant", "benign"]).tolist() == [[0, 2.5], [1, 0]]
    assert "changed since" in quick.notice.text()
    app.press("Run again")
    assert not quick.notice.isVisible()
    assert "Cost per case" in by_name(quick.views.table)["logistic"]


def test_resubstitution_is_called_optimistic_wherever_it_goes(app, tab):
    app.choose(tab.setup.scheme, "Resubstitution (optimistic)")
    tick(app, tab.setup.learners[Learner.TREE])
    app.press("Run 2 models")
    assert tab.answer.text().startswith("Optimistic")
    for name in ("Matrix", "ROC", "Compare"):
        assert "(optimistic)" in app.go(name).answer.text()


def test_each_scheme_shows_its_own_numbers_and_splits(app, tab):
    def fields():
        return [name for name, field in tab.setup.numbers.items() if field.isVisible()]

    assert fields() == ["folds", "repeats"]
    app.choose(tab.setup.scheme, "Hold-out")
    app.enter(tab.setup.numbers["train_share"], "50")
    assert fields() == ["train_share"]
    assert 'One split trains on 198 rows (20 "malignant")' in tab.views.caption.text()
    app.choose(tab.setup.scheme, "Leave-one-out")
    assert fields() == []
    assert "397 splits" in tab.views.caption.text()


@pytest.mark.parametrize(
    ("scheme", "view", "column"),
    [
        ("Hold-out", "Learning curve", "90%"),
        ("Bootstrap", ".632 estimate", ".632 error"),
        ("Hold-out", "Cost sweep", "100:1"),
    ],
)
def test_a_run_adds_the_views_that_it_has_results_for(app, tab, scheme, view, column):
    app.choose(tab.setup.scheme, scheme)
    if view == "Learning curve":
        tick(app, tab.setup.learning_curve)
    if view == "Cost sweep":
        tick(app, tab.setup.remedies[Remedy.METACOST], tab.setup.cost_sweep)
    app.click(tab.run_button)
    assert views(tab) == ["Result", view, "Splits", "Resampling"]
    app.switch(tab.switch, view)
    assert all(0 <= float(row[column]) <= 1 for row in by_name(tab.views.table).values())
    assert any(isinstance(layer, Marks) for layer in tab.figures()[view].layers)


def test_the_scatter_shows_what_a_method_adds_and_removes(app, tab):
    def marks():
        return {layer.name: len(layer.x) for layer in tab.views.panel.chart.layers}

    app.switch(tab.switch, "Resampling")
    assert shown(tab.views.table)[1] == ["malignant", "26", "212", "0", "238"]
    assert marks() == {"benign": 238, "malignant": 26, "malignant, added": 212}
    app.choose(tab.views.resampler, "Random under-sampling")
    assert shown(tab.views.table)[0] == ["benign", "238", "0", "212", "26"]
    assert marks() == {"benign": 26, "malignant": 26, "Removed": 212}


def test_a_bad_number_is_refused_beside_its_field(app, tab):
    app.enter(tab.setup.numbers["folds"], "2.5")
    assert tab.problem.text() == "Folds: give a whole number from 2 to 100."
    assert app.project.setup.validation.folds == 3


def test_settings_are_folded_away_and_offer_only_what_is_ticked(app, tab):
    knobs = tab.setup.knobs
    assert not tab.setup.seed.isVisible()
    tick(app, tab.setup.learners[Learner.KNN])
    app.click(tab.setup.settings.toggle)
    assert [key for key, field in knobs.items() if field.isVisible()] == ["logistic.c", "knn.k"]
    app.enter(knobs["knn.k"], "3")
    app.enter(tab.setup.seed, "7")
    assert (app.project.setup.tuning, app.project.setup.validation.seed) == ({"knn.k": 3}, 7)
    assert all(
        own.accessibleName() for kind in (QLineEdit, QComboBox) for own in tab.findChildren(kind)
    )


def test_with_nothing_ticked_run_says_so(app, tab):
    tick(app, tab.setup.learners[Learner.LOGISTIC])
    app.click(tab.run_button)
    assert tab.problem.text() == "Tick at least one learner."


def test_the_keyboard_runs_with_what_has_just_been_typed(app, tab):
    tab.setup.numbers["repeats"].setFocus()
    app.keys("Ctrl+A")
    app.type("1")
    app.keys("Ctrl+Return")
    assert len(app.project.predictions.folds.names) == 3


def test_a_failure_is_explained_beside_the_results(app):
    app.open(arff([(n / 2, n % 5 / 2, "yes" if n < 2 else "no") for n in range(30)]), "few.arff")
    tick(app, app.tab.setup.remedies[Remedy.SMOTE])
    app.press("Run 2 models")
    assert list(by_name(app.tab.views.table)) == ["logistic"]
    assert "logistic + SMOTE did not run. SMOTE needs two" in app.tab.notice.text()


def test_an_id_is_left_out_in_plain_sight_and_keeps_its_rows_together(app):
    rows = [(n // 3, n % 7 / 2, "yes" if n % 9 < 3 else "no") for n in range(90)]
    app.open(arff(rows, first="patient_id numeric"), "visits.arff")
    assert 'Left out: "patient_id".' in app.tab.answer.text()
    assert 'Rows with the same "patient_id" stay together.' in app.tab.views.caption.text()


def test_with_many_classes_the_cost_is_of_missing_the_positive_one(app):
    rows = [(n % 5 / 2, n % 7 / 2, "aabbc"[n % 5]) for n in range(60)]
    app.open(arff(rows, "{a,b,c}"), "three.arff")
    app.enter(app.tab.setup.ratio, "4")
    assert app.project.costs.matrix("abc").tolist() == [[0, 1, 1], [1, 0, 1], [4, 4, 0]]
    assert app.tab.setup.ratio.text() == "4"


def test_with_many_models_the_picture_shows_one_learner_at_a_time(app, quick):
    app.click(quick.setup.more.toggle)
    cheap = (Remedy.OVER, Remedy.UNDER, Remedy.TOMEK, Remedy.CNN, Remedy.OSS, Remedy.NCL)
    tick(app, quick.setup.learners[Learner.BAYES], *(quick.setup.remedies[one] for one in cheap))
    assert quick.setup.more.toggle.text() == "More resampling (4 ticked)"
    app.press("Run 14 models")
    app.choose(quick.views.learner, "Naive Bayes")
    assert [name[:11] for _, name in quick.views.panel.chart.y.ticks] == ["naive Bayes"] * 7
    assert len(shown(quick.views.table)) == 14
    assert app.window.size().toTuple() == (1280, 720)


def test_a_run_shows_its_progress_goes_on_behind_another_tab_and_can_be_cancelled(app, tab, qtbot):
    start_a_long_run(app, tab)
    app.window.show_tab("Data")
    qtbot.waitUntil(lambda: " left" in app.window.activity.stage.text(), timeout=60_000)
    app.window.show_tab("Experiment")
    app.press("Cancel the run")
    assert tab.run_button.text() == "Run 1 model"
    assert app.project.experiment is None


def test_opening_other_data_drops_the_run(app, tab):
    app.window.desk.opener.before_replacing = lambda go_on: go_on()
    start_a_long_run(app, tab)
    app.drop(FOLDER / "wines.csv")
    assert app.project.experiment is None
    assert len(app.project.classes) == 3


def save_as(app, path):
    app.press("Save predictions…")
    app.dialog.findChild(QLineEdit, "fileNameEdit").setText(str(path))
    app.dialog.accept()
    app.wait()


def test_saved_predictions_open_to_the_same_verdict(app, quick):
    app.window.desk.opener.before_replacing = lambda go_on: go_on()
    tick(app, quick.setup.learners[Learner.TREE])
    app.press("Run 2 models")
    before, verdict = app.project.predictions, quick.answer.sentence.text()
    save_as(app, app.folder / "out.csv")
    app.drop(app.folder / "out.csv")
    assert app.project.experiment is None
    assert app.go("Compare").answer.sentence.text() == verdict
    for old, new in zip(before.models, app.project.predictions.models, strict=True):
        np.testing.assert_array_equal(old.scores[1], new.scores[1])


def test_the_empty_tab_offers_a_way_in(app):
    app.drop(FOLDER / "tumours.csv")
    assert app.go("Experiment").empty.isVisible()
    app.window.desk.opener.before_replacing = lambda go_on: go_on()
    app.press("Open an example")
    assert app.tab.answer.text().startswith("397 rows")


def test_a_half_typed_cost_is_dropped_when_its_data_set_goes(app, tab):
    app.click(tab.setup.ratio)
    app.type("7")
    app.window.desk.document.undo()
    app.wait()
    assert app.project.dataset is None and not app.project.costs.labels
