import os
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QLabel
from scipy import stats
from sklearn import metrics

from gui.commands import self_check, self_check_window
from gui.commands.self_check_window import KNOWN, PREDICTIONS, Fault, Visit
from gui.main_window import TABS
from tests.support import ROOT


def self_check_in(home, *arguments, before=""):
    """In a process of its own, since it redirects the settings for good."""
    ours = {name: value for name, value in os.environ.items() if not name.startswith("XDG_")}
    script = f"import sys, main\n{before}\nsys.exit(main.main())"
    return subprocess.run(
        [sys.executable, "-c", script, "self-check", *arguments],
        env=ours | {"HOME": str(home)},
        cwd=ROOT,
        capture_output=True,
        encoding="utf-8",
    )


def test_it_passes_saves_a_picture_and_leaves_the_users_folders_alone(tmp_path):
    home, picture = tmp_path / "home", tmp_path / "janela ç.png"
    home.mkdir()
    finished = self_check_in(home, "--screenshot", picture)
    assert finished.returncode == 0, finished.stdout + finished.stderr
    assert finished.stdout.endswith("checks passed.\n")
    for name in TABS:
        assert f"{name} tab" in finished.stdout
    assert QImage(str(picture)).width() > 600
    assert [path for path in home.rglob("*") if ".cache" not in path.parts] == []


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux can be without a display.")
def test_with_no_display_it_says_what_to_do(tmp_path, monkeypatch):
    for name in ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"):
        monkeypatch.delenv(name, raising=False)
    finished = self_check_in(tmp_path)
    assert finished.returncode == 2
    assert "QT_QPA_PLATFORM=offscreen" in finished.stderr


def test_a_wrong_number_and_a_missing_library_each_fail_their_own_check(tmp_path):
    sabotage = (
        "from gui.commands.self_check_window import KNOWN\n"
        "KNOWN['Matrix']['kappa'] = '0.12345'\n"
        "sys.modules['sklearn'] = None"
    )
    finished = self_check_in(tmp_path, before=sabotage)
    assert finished.returncode == 1
    assert "FAILED  The Matrix tab shows the known values" in finished.stdout
    assert "FAILED  Every learner and remedy runs" in finished.stdout
    assert "ok      The ROC tab shows the known values" in finished.stdout


def test_an_error_that_reaches_only_the_hook_fails_its_check(capsys):
    assert not self_check._passes("Slot", lambda: sys.excepthook(KeyError, KeyError("lost"), None))
    assert "KeyError: 'lost'" in capsys.readouterr().out


@pytest.mark.parametrize("drawn", ["□", ""])
def test_boxes_or_nothing_in_place_of_letters_is_a_fault(monkeypatch, drawn):
    monkeypatch.setattr(self_check_window, "QLabel", lambda text: QLabel(text.strip() and drawn))
    visit = Visit()
    with pytest.raises(Fault, match="draws no letters"):
        visit.text()
    visit.close()


def test_the_known_values_are_those_of_scikit_learn_and_scipy():
    table = pd.read_csv(PREDICTIONS)
    truth = table["diagnosis"] == "malignant"
    logistic, forest, knn = (table[f"{name} (malignant)"] for name in ("logistic", "forest", "knn"))
    counts = metrics.confusion_matrix(truth, forest >= 0.5)
    folds = table.groupby("fold").groups.values()
    forest_aucs, knn_aucs = (
        np.array([metrics.roc_auc_score(truth[rows], scores[rows]) for rows in folds])
        for scores in (forest, knn)
    )
    lead = forest_aucs - knn_aucs
    corrected_t = lead.mean() / np.sqrt((1 / 10 + 1 / 9) * lead.var(ddof=1))
    worked_out = {
        "Data": {
            "rows": f"{len(truth)}",
            "benign cases": f"{(~truth).sum()}",
            "malignant cases": f"{truth.sum()}",
        },
        "Matrix": {
            "true negatives": f"{counts[0, 0]}",
            "true positives": f"{counts[1, 1]}",
            "kappa": f"{metrics.cohen_kappa_score(truth, forest >= 0.5):.3f}",
        },
        "ROC": {
            "AUC": f"{metrics.roc_auc_score(truth, logistic):.3f}",
            "average precision": f"{metrics.average_precision_score(truth, logistic):.3f}",
        },
        "Compare": {
            "corrected t": f"{corrected_t:.4g}",
            "its p": f"{2 * stats.t.sf(corrected_t, 9):.3f}",
            "Wilcoxon's p": f"{stats.wilcoxon(lead).pvalue:.3f}",
        },
    }
    assert worked_out == KNOWN
