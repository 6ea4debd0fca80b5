"""The working window, the lesson dock's controls, and practice."""

import re

import pytest
import shiboken6
from PySide6.QtWidgets import QApplication, QFileDialog, QLineEdit

from core.metrics.names import METRICS
from core.teaching.practice.kinds import exercise
from gui import appearance
from gui.learn.menu import learn_of
from gui.main_window import MainWindow
from tests.gui.driver import Driver, shown
from tests.gui.test_export import check_keyboard, widgets_alive
from tests.gui.test_learn_lessons import Student, no_pause  # noqa: F401

SCORES = "class,model\n1,0.9\n1,0.8\n0,0.7\n1,0.3\n0,0.2\n"
THREE_CLASSES = "class,p_a,p_b,p_c\n" + "a,.7,.2,.1\nb,.5,.4,.1\nc,.1,.2,.7\nb,.1,.8,.1\n" * 3
RESULTS = "data set,A accuracy,B accuracy,C accuracy\n" + "".join(
    f"set {n},{80 + n},{78 + n % 4},{75 + 2 * (n % 5)}\n" for n in range(8)
)


@pytest.fixture
def you(app):
    return Student(app)


def last_line(you):
    """As it stands on the page: the last "= value" above the first heading or table."""
    pane = you.learn.workings.window.pane
    assert pane.isVisible()
    assert re.search(rf"=\s+{re.escape(pane.working.result)}\s", pane.page.toPlainText())
    return pane.working.result


def name_file(app, path):
    dialog = next(d for d in app.window.findChildren(QFileDialog) if d.isVisible())
    app.enter(dialog.findChild(QLineEdit, "fileNameEdit"), str(path))


def test_every_metric_of_the_matrix_tab_opens_a_working_that_ends_in_its_value(app, you):
    app.open(SCORES)
    table = app.go("Matrix").metrics
    assert len(shown(table)) == len(METRICS)
    for row, (name, value, *_) in enumerate(shown(table)):
        app.click_cell(table, row, 0, double=True)
        assert (you.learn.workings.window.pane.working.title, last_line(you)) == (name, value)


@pytest.mark.parametrize("text", [SCORES, THREE_CLASSES])
def test_so_does_every_metric_of_the_operating_point(app, you, text):
    app.open(text)
    table = app.go("ROC").point.metrics
    for row, (_, value, *_) in enumerate(shown(table)):
        app.click_cell(table, row, 0, double=True)
        assert last_line(you) == value


def test_so_does_every_test_of_the_compare_tab(app, you):
    app.open(RESULTS)
    table = app.go("Compare").table
    assert len(shown(table)) == 5
    for row, (_, _, p, adjusted, _) in enumerate(shown(table)):
        app.click_cell(table, row, 0, double=True)
        assert last_line(you) == (adjusted or p)


def test_the_working_follows_the_threshold_and_says_what_it_lacks(app, you):
    app.open(SCORES)
    you.open_row(app.tab.point.metrics, "TPR")
    assert last_line(you) == "0.667"
    you.to_main_window()
    app.enter(app.tab.point.threshold, "0.85")
    assert last_line(you) == "0.333"
    app.choose(you.learn.workings.window.topics, "AUC")
    assert last_line(you) == "0.833"
    app.choose(you.learn.workings.window.topics, "Friedman test")
    assert "two or more models" in you.learn.workings.window.pane.page.toPlainText()


def test_the_curve_is_built_with_the_arrow_keys(app, you):
    app.open(SCORES)
    app.menu(you.learn.menu, "Show the working…")
    builder = you.learn.workings.window.pane.builder
    app.keys("Down", "Down", "Down")
    assert builder.sentence.text() == "Threshold 0.7 takes in 1 negative: go right 1/2."
    point = builder.plot.chart.layers[-1]
    assert (point.x[0], point.y[0]) == (0.5, 2 / 3)


@pytest.mark.parametrize("item", ["Show the working…", "Practice…"])
def test_a_window_works_from_the_keyboard_and_is_freed_when_it_closes(app, you, item):
    app.open(SCORES)
    before = widgets_alive()
    app.menu(you.learn.menu, item)
    check_keyboard(app, app.dialog)
    app.keys("Escape")
    assert app.dialog is None and widgets_alive() == before
    app.menu(you.learn.menu, item)
    assert app.dialog.isVisible()


def test_the_arrow_keys_go_through_the_topics(app, you):
    app.open(SCORES)
    you.learn.show_working("accuracy")
    app.wait()
    app.dialog.topics.setFocus()
    app.keys("Down", "Down")
    assert app.dialog.pane.working.title == "Error rate"


def test_a_lesson_leaves_open_work_alone_in_its_own_window(app, you):
    app.open(SCORES)
    app.enter(app.tab.point.threshold, "0.85")
    before = app.project
    you.start(1)
    [other] = [
        window
        for window in QApplication.topLevelWidgets()
        if isinstance(window, MainWindow) and window.isVisible() and window is not app.window
    ]
    assert app.project is before and app.window.desk.document.done
    assert "99%" in Driver(other, None).tab.answer.text()
    app.click(learn_of(other).dock.close_button)
    assert not shiboken6.isValid(other) and app.project is before


def test_opening_your_own_data_ends_the_lesson_and_keeps_none_of_it(app, you):
    you.start(4)
    app.open(SCORES)
    assert you.learn.dock is None and app.project.names == ["model"]
    app.enter(app.tab.point.threshold, "0.85")
    assert app.window.isWindowModified()


def test_a_lessons_changes_are_not_asked_about(app, you):
    you.start(1)
    you.type_counts(1, 2, 3, 4)
    assert not app.window.isWindowModified() and app.window.may_close()


def test_a_saved_step_is_not_saved_over_by_the_next_lesson(app, you, tmp_path):
    you.start(1)
    app.keys("Ctrl+S")
    name_file(app, tmp_path / "door.foldwise")
    assert app.window.windowFilePath().endswith("door.foldwise")
    you.start(2)
    assert app.window.windowFilePath() == ""


def test_a_wrong_answer_stays_and_hint_show_me_back_and_restart_help(app, you):
    you.start(4)
    card = you.panel.card
    app.click(card.show_me)
    assert app.tab.confusion.chooser.currentText() == "Careful"
    app.click(you.panel.next)
    you.answer("40")
    card = you.panel.card
    assert (you.panel.place, card.feedback.text()[-8:]) == (1, "Not yet.")
    app.click(card.hint_button)
    assert card.hint.isVisible()
    you.type_counts(1, 1, 1, 1)
    app.click(you.panel.restart)
    assert app.project.matrices["Careful"].counts.tolist() == [[10, 20], [15, 105]]
    app.click(you.panel.card.show_me)
    assert you.panel.card.field.text() == "35"
    app.click(you.panel.back)
    assert app.tab.confusion.chooser.currentText() == "Bold"


def test_the_last_step_leads_to_the_next_lesson(app, you):
    you.start(4)
    while you.panel.step.task:
        app.click(you.panel.card.show_me)
        app.click(you.panel.next)
    app.click(you.panel.next_lesson)
    assert (you.panel.count.text(), app.project.names) == ("Step 1 of 7", ["A", "B", "C"])


def test_a_lesson_works_from_the_keyboard(app, you):
    you.start(1)
    app.type("0.99\n")
    app.keys("Down", "Return")
    assert you.panel.card.title.text() == "The baseline"
    app.tab.metrics.setFocus()
    app.keys("F6", "Space")
    assert last_line(you) == "0.990"
    assert QApplication.activeWindow() is you.learn.workings.window
    app.keys("F6")
    assert you.panel.isAncestorOf(QApplication.focusWidget())


def test_a_teachers_lesson_opens_and_a_faulty_one_says_where(app, you):
    lesson = 'title = "Mine & yours"\n[[step]]\ntitle = "<b>One</b>"\ntext = "Read."\n'
    app.menu(you.learn.menu, "Open a lesson…")
    name_file(app, app.write(lesson + 'set.tab = "rock"', "mine.toml"))
    assert app.window.desk.opener.notice.text().startswith("mine.toml, step 1, set.tab:")
    assert you.learn.dock is None
    app.menu(you.learn.menu, "Open a lesson…")
    name_file(app, app.write(lesson, "mine.toml"))
    assert you.panel.card.title.text() == "<b>One</b>"
    assert not app.window.desk.opener.notice.isVisible()


def test_a_lessons_text_grows_for_a_projector(app, you):
    you.start(1)
    before = you.panel.card.text.fontMetrics().height()
    appearance.step_text_size(3)
    app.wait()
    assert you.panel.card.text.fontMetrics().height() > 1.3 * before
    assert app.window.width() == 1280


def practice(app, you, kind, number):
    app.menu(you.learn.menu, "Practice…")
    window = you.learn.practice
    app.choose(window.kind, kind)
    app.enter(window.number.lineEdit(), str(number))
    return window


def test_practice_checks_the_answers_and_shows_the_working_of_a_wrong_one(app, you):
    window = practice(app, you, "Matrix metrics", 3)
    assert "34" in window.page.toPlainText() and window.pane.working is None
    app.type("88%\n0,85\n34/40\n0.891\n0,109\n\n")
    assert window.score.text() == "4 of 6 right."
    assert window.rows[1].feedback.text().endswith("That is the recall.")
    assert "34 / (34 + 12)" in window.pane.page.toPlainText()
    app.click(window.working_buttons[-1])
    assert window.pane.working.result == "0.791"
    app.click(window.another)
    assert window.number.value() != 3 and window.pane.working is None


def test_practice_opens_where_it_was_left(app, you):
    practice(app, you, "Kappa", 41).reject()
    app.menu(you.learn.menu, "Practice…")
    assert (app.dialog.kind.currentText(), app.dialog.number.value()) == ("Kappa", 41)


def test_practice_takes_a_choice_as_an_answer(app, you):
    window = practice(app, you, "Wilcoxon's test", 3)
    app.type("".join(f"{q.shown}\n" for q in exercise("wilcoxon", 3).questions[:-1]))
    app.choose(window.rows[-1].field, "Not enough evidence")
    app.click(window.check_button)
    assert window.score.text() == "5 of 5 right."


@pytest.mark.parametrize("kind", ["Cost", "Wilcoxon's test"])
def test_a_sheet_has_a_page_for_each_variant_and_one_for_the_key(app, you, tmp_path, kind):
    window = practice(app, you, kind, 7)
    window.variants.setValue(3)
    app.click(window.print_button)
    name_file(app, tmp_path / "sheet")
    assert len(re.findall(rb"/Type /Page\b", (tmp_path / "sheet.pdf").read_bytes())) == 4
    assert window.notice.text().startswith("Wrote 3 variants and the answer key")
