"""Tables as LaTeX, compiled with nothing but booktabs and read back from the PDF."""

import re
import shutil
import subprocess
from dataclasses import replace

import pytest

from core.analysis.verdicts import verdict_of
from core.report import comparison_sheets
from core.report.latex import as_latex
from core.report.latex_text import escaped
from tests.saving import samples

NAMES = ("R&D 50%_#1", "SVM γ=0.1 Δ", "Łódź ąę Þ Việt", 'the "old" one', "Αλφα ά × e\u0301")
LONG_NAMES = ("Gradient boosting (depth 6, 2,000 trees, early stopping)", "x" * 70, "knn")


def verdict(names, blocks=5):
    project = samples.compared(blocks=blocks, models=[f"m{chr(97 + n)}" for n in range(len(names))])
    return verdict_of(replace(project, results=replace(project.results, models=tuple(names))))


def results(names, blocks=5):
    return comparison_sheets.results_sheet(verdict(names, blocks))


SHEETS = {
    "names": lambda: results(NAMES),
    "long names": lambda: results(LONG_NAMES),
    "wide": lambda: results([f"model{number}" for number in range(20)]),
    "long": lambda: results("abc", 900),
    "pairs": lambda: comparison_sheets.pairs_sheet(verdict(LONG_NAMES, 12)),
    "tests": lambda: comparison_sheets.tests_sheet(verdict(NAMES, 12).pairs[0]),
}


@pytest.mark.skipif(
    not (shutil.which("pdflatex") and shutil.which("pdftotext")), reason="It needs pdflatex."
)
@pytest.mark.parametrize("name", SHEETS)
def test_it_compiles_and_every_number_is_on_the_page(name, tmp_path):
    sheet = SHEETS[name]()
    start = r"\documentclass{article}\usepackage{booktabs}\begin{document}"
    samples.written(tmp_path, "paper.tex", f"{start}\n{as_latex(sheet)}\\end{{document}}")
    for command in (["pdflatex", "-interaction=batchmode", "paper"], ["pdftotext", "paper.pdf"]):
        subprocess.run(command, cwd=tmp_path, check=True, capture_output=True)
    log = (tmp_path / "paper.log").read_text(errors="replace")
    assert not re.findall("Overfull.*|Float too large.*|Missing character.*", log)
    words = set((tmp_path / "paper.txt").read_text("utf-8").replace("−", "-").split())
    assert {cell.text for row in sheet.rows for cell in row if cell.number is not None} <= words


def test_eight_models_on_thirty_data_sets_are_one_table_with_the_means_ruled_off():
    latex = as_latex(
        results(["knn", "tree", "forest", "svm", "bayes", "logreg", "boost", "mlp"], 30)
    )
    assert latex.count(r"\begin{table}") == 1
    assert "\\midrule\nMean & " in latex


def test_each_piece_of_the_pairs_names_both_models():
    latex = as_latex(SHEETS["pairs"]())
    assert latex.count("\\toprule\nA & B & ") == latex.count(r"\begin{table}") > 1


def test_minus_signs_hyphens_and_quotes():
    assert escaped('-0.1 to -0.05, k-5 a--b "c"') == "$-$0.1 to $-$0.05, k-5 a-{}-b “c”"


def test_another_script_is_kept_and_says_what_it_needs():
    first, _, rest = as_latex(results(["שלום", "b"])).partition("\n")
    assert first.startswith("% Some names need LuaLaTeX") and "שלום" in rest
    assert as_latex(results(NAMES)).startswith(r"\begin{table}")
