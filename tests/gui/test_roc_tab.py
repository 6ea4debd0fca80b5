import numpy as np
import pytest
from PySide6.QtTest import QTest

from core.charts.chart import Line, Marks, Note
from core.charts.views import VIEWS
from tests.gui.driver import by_name, shown, titles
from tests.gui.samples import TUMOURS, TWENTY_SCORES, WINES, scores_csv


@pytest.fixture
def roc(app):
    app.open(TWENTY_SCORES)
    assert app.window.tab_name == "ROC"
    return app.tab


def first_model(tab):
    return next(iter(by_name(tab.models).values()))


def at_the_point(tab, metric):
    return next(row[1] for row in shown(tab.point.metrics) if row[0] == metric)


def notes(layers):
    return [layer.text for layer in layers if isinstance(layer, Note)]


def legend(tab):
    return [layer.name for layer in tab.plot.chart.layers if getattr(layer, "name", "")]


def test_the_twenty_scores_give_their_auc_and_a_labelled_eer(roc):
    assert first_model(roc)["AUC"] == "0.680 (0.431–0.929)"
    assert first_model(roc)["EER"].startswith("0.400")
    assert notes(roc.plot.chart.layers) == ["EER 0.400"]
    assert legend(roc)[0].endswith("AUC 0.680")


def test_a_cap_on_fpr_picks_its_threshold_and_the_matrix_tab_follows(app, roc):
    app.choose(roc.point.rule, "FPR at most")
    assert (roc.point.share.text(), roc.point.threshold.text()) == ("10%", "0.54")
    assert at_the_point(roc, "Accuracy") == "0.700"
    assert "needs 29 negatives" in roc.point.cap.text()
    assert by_name(app.go("Matrix").metrics)["Accuracy"]["Value"] == "0.700"


@pytest.mark.parametrize("typed", ["30", "30%", "30 %", "0.3", "0,3", "3/10"])
def test_a_share_is_taken_as_people_type_it(app, roc, typed):
    app.choose(roc.point.rule, "FPR at most")
    app.enter(roc.point.share, typed)
    assert (roc.point.share.text(), roc.point.threshold.text()) == ("30%", "0.51")


def test_a_cost_typed_on_the_matrix_tab_moves_the_least_cost_point(app, roc):
    app.choose(roc.point.rule, "Least cost")
    assert roc.point.threshold.text() == "0.54"
    costs = app.go("Matrix").costs.grid
    app.click_cell(costs, titles(costs).index("+"), titles(costs).index("-"))
    app.type("5\n")
    app.go("ROC")
    assert (roc.point.threshold.text(), roc.point.ratio.text()) == ("0.3", "5")


def test_a_drag_snaps_to_real_points_and_is_undone_as_one_step(app, roc):
    app.drag(roc.plot, (0.02, 0.2), (0.3, 0.61), (0.51, 0.79))
    assert roc.point.threshold.text() == "0.38"
    assert roc.point.rule.currentText() == "Set by hand"
    assert (at_the_point(roc, "TPR (recall)"), at_the_point(roc, "FPR")) == ("0.800", "0.500")
    app.keys("Ctrl+Z")
    assert roc.point.threshold.text() == "0.5"


def test_arrow_keys_walk_the_curve_one_score_at_a_time(app, roc):
    app.enter(roc.point.threshold, "0,54")
    roc.plot.setFocus()
    walked = []
    for key in ("Right", "Right", "Left", "Left", "Left"):
        app.keys(key)
        walked.append(roc.point.threshold.text())
    assert walked == ["0.53", "0.52", "0.53", "0.54", "0.55"]


def test_hovering_reads_out_the_point(app, roc):
    QTest.mouseMove(roc.plot.viewport(), roc.plot.place_of(0.1, 0.5).toPoint())
    [text] = notes(roc.plot.readout)
    assert text.endswith("threshold 0.54\nTPR 50%, FPR 10%")


def test_text_for_a_threshold_is_refused_beside_the_field(app, roc):
    app.enter(roc.point.threshold, "high")
    assert roc.problem.text() == '"high" is not a number.'
    assert first_model(roc)["Threshold"] == "0.5"


@pytest.mark.parametrize("view", VIEWS)
def test_every_view_moves_the_one_threshold(app, view):
    app.drop(TUMOURS)
    tab = app.tab
    app.switch(tab.switch, view)
    name = tab.point.model.currentText()
    handle = tab.plot.chart.handles[name]
    place = len(handle.x) // 4
    y = sum(tab.plot.chart.y.span) / 2 if tab.plot.chart.pick_by_x else handle.y[place]
    app.drag(tab.plot, (handle.x[place], y))
    moved = float(tab.point.threshold.text())
    assert moved == pytest.approx(handle.thresholds[place], abs=0.03)
    app.switch(tab.switch, "Table")
    assert float(shown(tab.cut_offs)[tab.cut_offs.currentIndex().row()][0]) == moved


def test_a_row_of_the_table_of_cut_offs_sets_the_threshold(app, roc):
    app.switch(roc.switch, "Table")
    assert len(shown(roc.cut_offs)) == 21
    app.click_cell(roc.cut_offs, 6, 0)
    assert roc.point.threshold.text() == "0.54"


def test_the_scores_view_names_the_four_outcomes(app, roc):
    app.switch(roc.switch, "Scores")
    assert notes(roc.plot.chart.moving) == [
        "6 true positives",
        "4 false negatives",
        "4 false positives",
        "6 true negatives",
    ]


def test_calibration_is_for_probabilities_only(app):
    app.open(scores_csv(score=lambda score: 10 * score))
    app.switch(app.tab.switch, "Calibration")
    assert app.tab.panel.reason.isVisible()
    assert "for probabilities" in app.tab.panel.reason.text()


def test_zooming_in_shows_the_true_steps(app):
    random = np.random.default_rng(0)
    truth = random.integers(0, 2, 60_000)
    scores = random.normal(truth, 1)
    app.open(
        "y_true,score\n"
        + "".join(f"{y},{s!r}\n" for y, s in zip(truth, scores.tolist(), strict=True))
    )
    plot = app.tab.plot
    plot.setFocus()
    app.keys(*["+"] * 9)
    (left, right), (bottom, top) = plot.window_shown
    line = next(layer for layer in plot.chart.layers if isinstance(layer, Line) and layer.name)
    inside = (line.x > left) & (line.x < right) & (line.y > bottom) & (line.y < top)
    rows_a_step = (
        -np.diff(line.x[inside]) * (truth == 0).sum() - np.diff(line.y[inside]) * truth.sum()
    )
    assert len(rows_a_step) > 20
    assert rows_a_step == pytest.approx(1)
    app.press("Reset zoom")
    assert plot.zoom is None


def test_scores_that_point_the_other_way_are_not_flipped_until_asked(app):
    app.open(scores_csv(score=lambda score: 1 - score))
    tab = app.tab
    assert first_model(tab)["AUC"].startswith("0.320")
    assert "worse than chance" in tab.notice.text()
    app.press(f"Reverse {first_model(tab)['Model']}")
    assert first_model(tab)["AUC"].startswith("0.680")
    assert not tab.notice.isVisible()


def test_the_answer_names_the_leader_and_the_safe_threshold_is_one_click_away(app):
    app.drop(TUMOURS)
    tab = app.tab
    app.choose(tab.point.rule, "FPR at most")
    assert tab.answer.text().startswith("With at most 10% false positives, forest at threshold")
    assert "forest leads, not proven" in tab.answer.text()
    assert "Held out" in titles(tab.point.metrics)
    assert "may be as high as" in tab.point.cap.text()
    app.press("Use the safe threshold")
    assert "the cap holds" in tab.point.cap.text()
    assert not tab.point.use_safe.isVisible()


def test_a_prevalence_moves_precision_and_not_the_rates(app, roc):
    app.enter(roc.point.threshold, "0.54")
    app.enter(roc.point.prevalence, "1%")
    assert at_the_point(roc, "TPR (recall)") == "0.500"
    assert at_the_point(roc, "Precision at 1%") == f"{0.005 / (0.005 + 0.099):.3f}"


def test_options_add_the_band_the_folds_the_hull_and_a_partial_area(app):
    app.drop(TUMOURS)
    tab = app.tab
    for box in (tab.band, tab.folds, tab.hull):
        box.click()
        app.wait()
    app.enter(tab.fpr_range, "5-20%")
    assert {"95% band", "Mean of the folds", "Convex hull", "Partial AUC range"} <= set(legend(tab))
    assert "Equal cost" in notes(tab.plot.chart.moving)
    assert "Partial AUC 5%–20%" in titles(tab.models)


def test_hiding_a_model_keeps_the_colours_of_the_rest(app):
    app.drop(TUMOURS)

    def styles():
        lines = [one for one in app.tab.plot.chart.layers if isinstance(one, Line)]
        return {one.name.partition(",")[0]: one.style for one in lines if "AUC" in one.name}

    assert styles() == {"logistic": 0, "forest": 1, "knn": 2}
    app.window.header.boxes[0].setFocus()
    app.keys("Space")
    assert styles() == {"forest": 1, "knn": 2}


@pytest.mark.parametrize(
    ("cells", "fpr", "tpr"),
    [
        ("63\n37\n28\n72\n", 0.28, 0.63),
        ("77\n23\n77\n23\n", 0.77, 0.77),
        ("24\n76\n88\n12\n", 0.88, 0.24),
        ("76\n24\n12\n88\n", 0.12, 0.76),
    ],
)
def test_a_typed_matrix_is_a_point_in_roc_space(app, cells, fpr, tpr):
    app.press("Type a matrix")
    app.type(cells)
    [mark] = [layer for layer in app.go("ROC").plot.chart.moving if isinstance(layer, Marks)]
    assert (mark.x, mark.y) == ([fpr], [tpr])


def test_many_classes_are_shown_one_against_the_rest(app):
    app.drop(WINES)
    tab = app.go("ROC")
    app.choose(app.window.header.positive, "cultivar C")
    assert titles(tab.point.matrix.grid) == ["cultivar C", "not cultivar C"]
    assert any(title.startswith("Macro AUC") for title in titles(tab.models))


def test_a_table_sorts_by_its_numbers(app):
    app.drop(TUMOURS)
    models = app.tab.models
    header = models.horizontalHeader()
    place = header.rect().center()
    place.setX(header.sectionViewportPosition(titles(models).index("EER")) + 20)
    app.click(header.viewport(), place)
    assert [row[0] for row in shown(models)] == ["forest", "knn", "logistic"]
    app.click_cell(models, 1, 0)
    assert app.tab.point.model.currentText() == "knn"


def test_choosing_a_rule_turns_the_panel_to_its_leader(app):
    app.drop(TUMOURS)
    app.choose(app.tab.point.model, "knn")
    app.choose(app.tab.point.rule, "FPR at most")
    assert app.tab.point.model.currentText() == "forest"


def test_typing_after_a_click_replaces_the_number_in_a_field(app, roc):
    app.click(roc.point.ratio)
    app.type("5\n")
    assert roc.point.ratio.text() == "5"


@pytest.mark.parametrize("cap", ["0", "1e-320"])
def test_a_cap_too_small_to_be_shown_safe_says_so(app, roc, cap):
    app.choose(roc.point.rule, "FPR safely at most")
    app.enter(roc.point.share, cap)
    assert "No number of negatives can show" in roc.answer.text()


def test_a_held_out_value_opens_its_own_working(app):
    app.drop(TUMOURS)
    app.choose(app.tab.point.rule, "FPR at most")
    metrics = app.tab.point.metrics
    app.click_cell(metrics, 0, titles(metrics).index("Held out"), double=True)
    assert app.dialog.topics.currentText() == "Held-out values"
