"""Tables as text, Markdown, LaTeX and CSV, in which a user's text stays text."""

import csv
import io

import pytest

from core.curves.rules import Stakes
from core.data import Design
from core.report import comparison_sheets
from core.report.cut_offs import cut_offs_sheet
from core.report.forms import as_csv, as_markdown, as_text
from core.report.latex import as_latex
from core.report.sheet import Cell, Sheet, number_cell
from tests.analysis.projects import curve_of
from tests.comparison.tables import C1, C2, verdict


def _sheet(name):
    return Sheet(name, [name, "Value"], [[Cell(name), number_cell(-0.25, strong=True)]])


@pytest.mark.parametrize(
    ("name", "escaped"),
    [
        ("a_b & 5% #1 ${x}", r"a\_b \& 5\% \#1 \$\{x\}"),
        (r"\input{x}", r"\textbackslash{}input\{x\}"),
        ("~^", r"\textasciitilde{}\textasciicircum{}"),
        ("<|>", r"\textless{}\textbar{}\textgreater{}"),
        ("[1] *\n\nb", "{[}1] {*} b"),
        ("χ² ≤ α", r"$\chi$$^2$ $\leq$ $\alpha$"),
    ],
)
def test_latex(name, escaped):
    lines = as_latex(_sheet(name)).splitlines()
    assert lines[2:4] == [rf"\caption{{{escaped}}}", r"\begin{tabular}{lr}"]
    assert lines[5] == rf"{escaped} & Value \\"
    assert lines[7] == rf"{escaped} & \textbf{{$-$0.250}} \\"


@pytest.mark.parametrize(
    ("name", "escaped"),
    [
        ("a|b\nc", r"a\|b c"),
        ("<b>&amp;", r"\<b\>\&amp;"),
        ("*a* _b_ `c` $d$ ~e", r"\*a\* \_b\_ \`c\` \$d\$ \~e"),
        ("[a](b)\\", "\\[a\\](b)\\\\"),
    ],
)
def test_markdown(name, escaped):
    expected = [f"| {escaped} | Value |", "| --- | ---: |", f"| {escaped} | **-0.250** |"]
    assert as_markdown(_sheet(name)).splitlines() == expected


@pytest.mark.parametrize("name", ["=1+1", "+e5", "-A1", "@x", " \t=1", "'=1", "-1+1"])
def test_csv_keeps_a_name_from_running_as_a_formula(name):
    rows = list(csv.reader(io.StringIO(as_csv(_sheet(name)))))
    assert rows == [[f"'{name}", "Value"], [f"'{name}", "-0.25"]]


@pytest.mark.parametrize("name", ["-1", "+", "-", "-2.5e-3", 'a,"b"\nc', "שלום"])
def test_csv_leaves_other_names_as_they_are(name):
    assert next(csv.reader(io.StringIO(as_csv(_sheet(name))))) == [name, "Value"]


def test_text_lines_up_and_keeps_a_row_on_one_line():
    assert as_text(_sheet("a\nb")).splitlines()[-2:] == ["  a b   Value", "  a b  -0.250"]


def test_cut_offs_are_copied_in_full_with_no_nan():
    curve = curve_of([0.1 + 0.2], [0.3])
    rows = as_csv(cut_offs_sheet(curve, Stakes(), curve.all_levels())).splitlines()
    assert rows[1] == "none,0,1,0,1,0,0,,0,0.5,0.5"
    assert [row.partition(",")[0] for row in rows[2:]] == ["0.30000000000000004", "0.3"]


def test_the_results_table_marks_each_rows_best_and_tells_close_means_apart():
    found = verdict({"A": [0.9, 0.8004], "B": [0.9, 0.8]}, Design.DATASETS)
    assert as_markdown(comparison_sheets.results_sheet(found)).splitlines()[2:] == [
        "| 1 | **0.9000** | **0.9000** |",
        "| 2 | **0.8004** | 0.8000 |",
        "| Mean | **0.8502** | 0.8500 |",
        "| Mean rank | **1.25** | 1.75 |",
    ]


def test_the_pair_matrix_points_at_the_better_model():
    found = verdict({"C2": C2, "C1": C1}, Design.DATASETS, higher=False)
    rows = [[cell.text for cell in row] for row in comparison_sheets.pair_matrix_sheet(found).rows]
    assert rows == [["C1", "", "▲ 0.0332"], ["C2", "▼ 0.0332", ""]]


@pytest.mark.parametrize("design", [Design.FOLDS, Design.REPEATED, Design.DATASETS])
@pytest.mark.parametrize("models", [2, 3])
def test_every_row_of_a_comparison_has_a_cell_for_each_header(design, models):
    found = verdict(dict(zip("ABC"[:models], [C1, C2, C1], strict=False)), design)
    for sheet in (
        comparison_sheets.tests_sheet(found.pairs[-1]),
        comparison_sheets.ranking_sheet(found),
        comparison_sheets.pairs_sheet(found),
        comparison_sheets.pair_matrix_sheet(found),
        comparison_sheets.results_sheet(found),
    ):
        assert {len(row) for row in sheet.rows} == {len(sheet.headers)}
        assert "nan" not in as_text(sheet)
        assert as_latex(sheet).isascii()
