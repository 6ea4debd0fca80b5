"""The self-check's use of each library and resource that the first tabs do not reach.

Each check imports what it uses, so that a missing library fails that check and no other.
"""

from pathlib import Path
from typing import TYPE_CHECKING

import resources
from core.edits import readings
from core.edits.data import opened
from core.errors import no_progress
from core.project import Project
from core.reading.choices import Choices
from gui.commands.self_check_window import KNOWN, PREDICTIONS, require

if TYPE_CHECKING:
    from core.data import DataSet

_WINDOWS_1252_CASES = [("coração", "coração"), ("pulmão", "coração"), ("pulmão", "pulmão")] * 10


def _project_of(path: Path) -> Project:
    reading = readings.read([readings.unread_file(path)], Choices(), no_progress)
    if reading.error:
        raise reading.error
    return opened(Project(), reading)


def _easy_data_set() -> "DataSet":
    """Two classes, four standard deviations apart."""
    import numpy as np

    from core.data import DataSet, Feature

    truth = (np.arange(120) % 4 == 0).astype(np.int16)
    size = np.random.default_rng(0).normal(size=120) + 4 * truth
    features = (Feature("size", size), Feature("kind", np.arange(120.0) % 3, ("a", "b", "c")))
    return DataSet(("no", "yes"), truth, features, "class")


def experiment() -> None:
    import numpy as np

    from core.experiment.runner import run_experiment
    from core.experiment.scatter import scatter_of
    from core.experiment.setup import Learner, Remedy, Scheme, Setup, Validation

    data, costs = _easy_data_set(), np.array([[0.0, 1], [5, 0]])
    holding_out = Validation(Scheme.HOLD_OUT)
    small = {"forest.trees": 10, "boosting.trees": 10, "metacost.bags": 2}
    learners = Setup(holding_out, tuple(Learner), (Remedy.NONE,), small)
    remedies = Setup(holding_out, (Learner.LOGISTIC,), tuple(Remedy), small)
    for setup in (learners, remedies):
        run, predictions = run_experiment(data, setup, costs, 1)
        require(not run.failures, str(run.failures))
        right = predictions.model("logistic").predicted == predictions.truth
        require(np.mean(right) > 0.9, "Logistic regression did not learn an easy problem.")
    require(len(scatter_of(data, remedies, Remedy.SMOTE).added), "SMOTE added no case.")


def reading(folder: Path) -> None:
    from xlsxwriter import Workbook

    rows = [("actual", "predicted"), *_WINDOWS_1252_CASES]
    text, workbook = folder / "órgãos.csv", folder / "órgãos.xlsx"
    text.write_text("\n".join(";".join(row) for row in rows), encoding="cp1252")
    with Workbook(workbook) as book:
        sheet = book.add_worksheet()
        for number, row in enumerate(rows):
            sheet.write_row(number, 0, row)
    for path in (text, workbook):
        classes = _project_of(path).classes
        require(set(classes) == {"coração", "pulmão"}, f"{path.name} gave the classes {classes}.")


def saving(folder: Path) -> None:
    from core.analysis.points import assessments
    from core.saving.project_file import open_project, save_project

    path = folder / "cópia de teste.foldwise"
    save_project(_project_of(PREDICTIONS), path)
    curve = assessments(open_project(path))[0].curve
    require(curve and f"{curve.auc:.3f}" == KNOWN["ROC"]["AUC"], "Its AUC has changed.")


def exports(folder: Path) -> None:
    from core.report.subject import Subject
    from gui.export.documents import Order, export

    subject = Subject(_project_of(PREDICTIONS))
    expected = {
        "report.pdf": [b"%PDF", b"/FontFile"],
        "report.html": [b"<svg", KNOWN["ROC"]["AUC"].encode()],
        "tables.xlsx": [b"xl/worksheets/sheet1.xml"],
    }
    for name, marks in expected.items():
        export(subject, Order(folder / name))
        written = (folder / name).read_bytes()
        for mark in marks:
            require(mark in written, f"{name} lacks {mark.decode()}.")


def lessons() -> None:
    from core.teaching.lessons.lesson import read_lesson

    found = [read_lesson(path) for path in (resources.FOLDER / "lessons").glob("*.toml")]
    require(found, "There is no lesson.")


def help_pages() -> None:
    from gui.dialogs.about import notices
    from gui.dialogs.manual import read_pages

    require("install" in read_pages(), "The manual is missing.")
    for name, path in notices().items():
        require(path.read_text(encoding="utf-8"), f"The notice of {name} is empty.")
