"""Confusion and cost matrices, as they are typed and printed."""

from dataclasses import replace

import pytest

from core.edits.data import opened
from core.errors import InputError
from core.project import Project
from core.reading.choices import Kind
from core.reading.matrices.grid import fit_costs
from tests.reading.samples import settled, source

PETS, CODES, UNNAMED = ("cat", "dog"), ("0", "1"), ("Positive", "Negative")
LAYOUTS = {
    "labelled": (",cat,dog\ncat,50,10\ndog,5,35\n", PETS),
    "columns in another order": (",dog,cat\ncat,10,50\ndog,35,5\n", PETS),
    "labels on the right": ("cat,dog,actual\n50,10,cat\n5,35,dog\n", PETS),
    "remarks": (",cat,dog,Remarks\ncat,50,10,seen\ndog,5,35,good\n", PETS),
    "bare": ("50,10\n5,35\n", UNNAMED),
    "bare with totals": ("50 10 60\n5 35 40\n55 45 100\n", UNNAMED),
    "totals": (",cat,dog,Total\ncat,50,10,60\ndog,5,35,40\nTotal,55,45,100\n", PETS),
    "axes in cells": (",,Predicted,\n,,cat,dog\nActual,cat,50,10\n,dog,5,35\n", PETS),
    "numpy": ("[[50 10]\n [ 5 35]]\n", CODES),
    "numpy's repr": ("array([[50, 10],\n       [ 5, 35]])\n", CODES),
    "pandas": (",0,1\n0,50,10\n1,5,35\n", CODES),
    "pandas with no index": ("0,1\n50,10\n5,35\n", CODES),
    "crosstab": (
        "Predicted   0   1\nActual           \n0          50  10\n1           5  35",
        CODES,
    ),
    "caret": (
        "          Reference\nPrediction cat dog\n       cat  50   5\n       dog  10  35",
        PETS,
    ),
    "WEKA": (
        "=== Matrix ===\n\n  a  b   <-- classified as\n 50 10 |  a = cat\n  5 35 |  b = dog",
        PETS,
    ),
    "RapidMiner": (
        "\ttrue cat\ttrue dog\tclass precision\npred. cat\t50\t5\t90.91%\n"
        "pred. dog\t10\t35\t77.78%\nclass recall\t83.33%\t87.50%\t\n",
        PETS,
    ),
    "H2O": (",0,1,Error,Rate\n0,50,10,0.1667,(10/60)\n1,5,35,0.125,(5/40)\n", CODES),
    "a diagnostic test": (
        ",Disease present,Disease absent\nTest positive,50,5\nTest negative,10,35\n",
        ("present", "absent"),
    ),
    "classes named like footers": (",win,loss\nwin,50,10\nloss,5,35\n", ("win", "loss")),
    "caret with its measures": (
        "## Confusion Matrix and Statistics\n## \n##           Reference\n## Prediction cat dog\n"
        "##        cat  50   5\n##        dog  10  35\n## \n##   Accuracy : 0.85\n"
        "##     95% CI : (0.76, 0.91)\n",
        PETS,
    ),
    "H2O as printed": (
        "Confusion Matrix (Act/Pred) for max f1 @ threshold = 0.41:\n       0   1   Error  Rate\n"
        "-----  --  --  -----  ----\n0      50  10  0.167  (10/60)\n"
        "1      5   35  0.125  (5/40)\nTotal  55  45  0.15   (15/100)\n",
        CODES,
    ),
    "numpy under a title": ("Confusion Matrix:\n[[50 10]\n [ 5 35]]\n", CODES),
    "labels after an index": (",Unnamed: 0,cat,dog\n0,cat,50,10\n1,dog,5,35\n", PETS),
    "axes joined to digits": (",pred0,pred1\ntrue0,50,10\ntrue1,5,35\n", CODES),
    "axes joined to words": (",TrueCat,TrueDog\nPredCat,50,5\nPredDog,10,35\n", ("Cat", "Dog")),
    "classes named like axes": (
        ",Test A,Test B\nTest A,50,10\nTest B,5,35\n",
        ("Test A", "Test B"),
    ),
    "outcomes in words": (
        "True Negatives,False Positives,False Negatives,True Positives\n35,5,10,50\n",
        UNNAMED,
    ),
    "outcomes down the side": ("Metric,Value\nTN,35\nFP,5\nFN,10\nTP,50\n", UNNAMED),
    "R's table as a data frame": (
        '"","Var1","Var2","Freq"\n"1",0,0,50\n"2",1,0,5\n"3",0,1,10\n"4",1,1,35\n',
        CODES,
    ),
    "R's table of a cut": (
        "   \n    FALSE TRUE\n  0    50   10\n  1     5   35\n",
        ("FALSE", "TRUE"),
    ),
    "four outcomes": ("TP,FP,FN,TN\n50,5,10,35\n", UNNAMED),
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_rows_come_out_as_the_actual_classes(layout):
    text, labels = LAYOUTS[layout]
    [matrix] = settled(text).matrices.values()
    assert (matrix.labels, matrix.counts.tolist()) == (labels, [[50, 10], [5, 35]])


def test_a_matrix_for_each_row_of_outcomes():
    matrices = settled("Model,TP,FP,FN,TN\nA,1,2,3,4\nB,5,6,7,8\n").matrices
    found = {name: matrix.counts.tolist() for name, matrix in matrices.items()}
    assert found == {"A": [[1, 3], [2, 4]], "B": [[5, 7], [6, 8]]}


@pytest.mark.parametrize("thousand", ['"1,200"', "1.200", "1 200"])
def test_counts_with_thousands(thousand):
    [matrix] = settled(f",a,b\na,{thousand},30\nb,45,7\n").matrices.values()
    assert matrix.counts[0, 0] == 1200


def test_a_class_that_is_never_predicted_gets_a_column_of_zeros():
    [matrix] = settled(",a,b\na,5,1\nb,2,6\nc,3,4\n").matrices.values()
    assert matrix.counts.tolist() == [[5, 1, 0], [2, 6, 0], [3, 4, 0]]


def test_the_user_can_say_which_way_round_it_is():
    [matrix] = settled(replace(source("50,10\n5,35\n"), transposed=True)).matrices.values()
    assert matrix.counts.tolist() == [[50, 5], [10, 35]]


def test_costs_are_matched_by_label_and_may_be_fractional_or_negative():
    costs = settled("cost;no;yes\nno;0;1,5\nyes;10;-0,5\n").costs
    assert fit_costs(costs, ("Yes", "No"), ordered=False).tolist() == [[-0.5, 10], [1.5, 0]]


def test_unlabelled_costs_fit_only_classes_whose_order_is_on_screen():
    costs = settled(replace(source("0,5\n1,0\n"), kind=Kind.COSTS)).costs
    assert fit_costs(costs, PETS, ordered=True).tolist() == [[0, 5], [1, 0]]
    with pytest.raises(InputError, match="Label its rows and columns"):
        fit_costs(costs, PETS, ordered=False)


LISTS = {
    "caret": "Prediction,Reference,Freq\n0,0,50\n1,0,10\n0,1,5\n1,1,35\n",
    "Spark": "+-----+----------+-----+\n|label|prediction|count|\n+-----+----------+-----+\n"
    "|    1|       1.0|   35|\n|    0|       1.0|   10|\n|    0|       0.0|   50|\n"
    "|    1|       0.0|    5|\n+-----+----------+-----+\n",
    "a line a case": "actual,predicted\n"
    + "0,0\n" * 50
    + "0,1\n" * 10
    + "1,0\n" * 5
    + "1,1\n" * 35,
}


@pytest.mark.parametrize("layout", LISTS)
def test_a_list_of_pairs_of_classes_is_counted(layout):
    [matrix] = settled(replace(source(LISTS[layout]), kind=Kind.MATRIX)).matrices.values()
    assert (matrix.labels, matrix.counts.tolist()) == (CODES, [[50, 10], [5, 35]])


def test_the_rarer_of_two_listed_classes_is_positive():
    text = "actual,predicted,n\ncat,cat,50\ncat,dog,10\ndog,dog,35\n"
    project = opened(Project(), settled(replace(source(text), kind=Kind.MATRIX)))
    [matrix] = project.matrices.values()
    assert (matrix.labels, matrix.counts.tolist()) == (("cat", "dog"), [[50, 10], [0, 35]])
    assert project.chosen_positive(matrix.labels) == "dog"


def test_costs_as_a_list_of_pairs():
    costs = settled(replace(source("actual,predicted,cost\n0,1,1\n1,0,5\n"), kind=Kind.COSTS)).costs
    assert fit_costs(costs, CODES, ordered=False).tolist() == [[0, 1], [5, 0]]


def test_spss_classification_table():
    lines = [
        ",,Predicted,,",
        ",,status,,Percentage Correct",
        "Observed,,no,yes,",
        "status,no,50,5,90.9",
        ",yes,10,35,77.8",
        "Overall Percentage,,,,85.0",
    ]
    [matrix] = settled("\n".join(lines)).matrices.values()
    assert (matrix.labels, matrix.counts.tolist()) == (("no", "yes"), [[50, 5], [10, 35]])
