import re

import pytest

import resources
from core.errors import InputError
from core.project import Project
from core.teaching.answers import Mark
from core.teaching.lessons.facts import FACTS, TABS, VIEWS, Scene
from core.teaching.lessons.lesson import opening_scene, read_lesson
from core.teaching.markup import prose
from core.teaching.workings.topics import TOPICS
from tests.support import ROOT

SHIPPED = sorted((resources.FOLDER / "lessons").glob("*.toml"))
START = 'title = "T"\n[[step]]\ntitle = "S"\ntext = "Words."\n'
MATRIX = START + "load.matrices.M = [[1, 2], [3, 4]]\n"
SCORES = START + 'load.table = "class,score\\n1,0.9\\n0,0.6\\n1,0.4\\n0,0.1"\n'
FORMAT = (ROOT / "docs" / "lesson-format.md").read_text(encoding="utf-8")


@pytest.fixture
def opened(tmp_path):
    def open_lesson(text):
        path = tmp_path / "mine.toml"
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        lesson = read_lesson(path)
        return lesson, opening_scene(lesson)

    return open_lesson


def go_through(lesson):
    scene = Scene(Project())
    for step in lesson.steps:
        scene = step.started(scene)
        if step.until:
            assert not step.is_met(scene), step.title
            scene = step.carried_out(scene)
            assert step.is_met(scene), step.title
        if step.ask:
            assert step.ask.check(step.ask.shown(scene.project), scene.project).mark is Mark.RIGHT
            assert step.ask.check("12345", scene.project).mark is Mark.WRONG


@pytest.mark.parametrize("path", SHIPPED, ids=lambda path: path.stem)
def test_each_task_of_a_shipped_lesson_starts_undone_and_can_be_shown(path):
    go_through(read_lesson(path))


def test_the_manuals_example_works(opened):
    lesson, _ = opened(re.search(r"```toml\n(.*?)```", FORMAT, re.DOTALL)[1])
    assert len(lesson.steps) == 3
    go_through(lesson)


def test_the_manual_lists_every_word_that_a_lesson_can_use():
    assert [word for word in (*FACTS, *TABS, *VIEWS, *TOPICS) if f"`{word}`" not in FORMAT] == []


def test_a_file_as_notepad_saves_it_reads_the_same(opened):
    text = MATRIX.replace('"T"', '"Avaliação"').replace("\n", "\r\n")
    assert opened(text.encode("utf-8-sig"))[0].title == "Avaliação"


def test_data_can_lie_beside_the_lesson(opened, tmp_path):
    (tmp_path / "scores.csv").write_text("class;score\n1;0,9\n0;0,6\n1;0,4\n0;0,1\n")
    _, scene = opened(START + 'load.file = "scores.csv"')
    assert scene.project.predictions.rows == 4


def test_any_threshold_that_classifies_alike_meets_the_task(opened):
    lesson, scene = opened(SCORES + 'set.threshold = 0.7\ntask = "Go."\nuntil.threshold = 0.9')
    assert lesson.steps[0].is_met(scene)


@pytest.mark.parametrize(("threshold", "met"), [(0.9, False), (0.4, True), (0.1, False)])
def test_a_task_can_be_to_reach_some_metrics(opened, threshold, met):
    task = 'task = "Go."\nuntil.at_least.recall = 1\nuntil.at_most.fpr = "50%"'
    lesson, scene = opened(f"{SCORES}set.threshold = {threshold}\n{task}")
    assert lesson.steps[0].is_met(scene) is met


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "mine.toml: The lesson needs a title"),
        (b"\xff\xfe\x00", "mine.toml: A lesson is a text file saved as UTF-8."),
        (START + "task = oops", "(at line 5, column 8)"),
        ('title = "T"\n[step]\ntitle = "S"', "Start each with the line [[step]]."),
        ('title = "T"\nstep = [1]', "mine.toml, step 1: Give a table"),
        (START + '[[step]]\ntitle = "S"', "mine.toml, step 2: A step needs a text."),
        (START + 'untill.tab = "roc"', 'step 1: "untill" is not known here. Did you mean "until"?'),
        (
            START + 'set.tab = "graphs"',
            'step 1, set.tab: "graphs" is not known here. There is data',
        ),
        (START + 'task = "Go."', "A task goes with until or answer"),
        (START + 'task = "Go."\nanswer = "c"\nchoices = ["a"]', '"c" is not one of the choices'),
        (START + 'task = "Go."\nanswer = "kapa"', 'answer: "kapa" is not known here. Did you mean'),
        (START + 'task = "Go."\nanswer = "kappa"', "step 1, answer: Kappa has no value"),
        (START + "within = 0.1", "step 1, within: This goes with an answer"),
        (START + "load.classes = [1, 0]", "step 1, load: Give exactly one of"),
        (START + "load.matrices = {}", "load.matrices: Give at least one"),
        (START + "load.matrices.M = [[1, 2], [3]]", "load.matrices.M: Give as many rows as"),
        (START + "load.matrices.M = [[1, -2], [3, 4]]", "load.matrices.M: -2 is negative"),
        (START + "load.matrices.M = [[1.125, 2], [3, 4]]", "not a whole number"),
        (MATRIX + 'load.classes = ["a", "b", "c"]', "It has 2 rows, but there are 3 classes."),
        (MATRIX + 'load.classes = ["a", "a"]', 'load.classes: There is already one named "a"'),
        (MATRIX + 'set.positive = "spam"', 'set.positive: There is no class "spam"'),
        (MATRIX + 'set.focus = "N"', 'set.focus: There is no model or matrix "N". There is "M"'),
        (MATRIX + "set.prevalence = 2", "set.prevalence: A prevalence lies between"),
        (MATRIX + "set.beta = true", "set.beta: Give a number"),
        (MATRIX + "set.threshold = 0.5", "set.threshold: A threshold needs a model with scores."),
        (MATRIX + 'task = "Go."\nuntil.rule = "best"', 'until.rule: "best" is not a rule'),
        (MATRIX + 'task = "Go."\nuntil = {}', "until: Give at least one"),
        (MATRIX + 'task = "Go."\nuntil.run = true', "until.run: An experiment needs a data set."),
        (MATRIX + "set.tuning.knn.q = 1", 'set.tuning: "knn.q" is not a setting'),
        (START + 'load.file = "absent.csv"', "absent.csv: There is no such file."),
        (START + 'load.file = "../other.csv"', "has to be in the lesson's own folder"),
        (START + "load.file = 'C:\\other.csv'", "has to be in the lesson's own folder"),
        (START + 'load.example = "tumors"', 'Did you mean "tumours"?'),
    ],
)
def test_a_mistake_is_named_with_its_place_when_the_lesson_opens(opened, text, message):
    with pytest.raises(InputError) as raised:
        opened(text)
    assert message in str(raised.value)
    assert str(raised.value).count("mine.toml") == 1


def test_a_lessons_text_is_never_markup():
    html = prose('<img src="x"> and **bold**\n\n- one <a href="y">\n- two')
    assert "<img" not in html and "<a " not in html
    assert "<b>bold</b>" in html and html.count("<li") == 2
