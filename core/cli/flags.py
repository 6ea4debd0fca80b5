"""The flags that several commands share."""

import argparse
from collections.abc import Callable
from pathlib import Path

from core.text import parse_number, parse_ratio


def _read_with(parse: Callable[[str], float | None]) -> Callable[[str], float]:
    def number(text: str) -> float:
        if (value := parse(text)) is None:
            raise argparse.ArgumentTypeError(f'"{text}" is not a number')
        return value

    return number


number = _read_with(parse_number)
ratio = _read_with(parse_ratio)


def _range(text: str) -> tuple[float, float]:
    low, _, high = text.rpartition(":")
    return number(low or "0"), number(high)


def add_files(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "files", metavar="FILE", nargs="+", type=Path, help="data files, or one project"
    )
    add = parser.add_argument_group("the file's format, where detection needs help").add_argument
    add("--separator", metavar="MARK", help="tab, space, or one character")
    add("--decimal", metavar="MARK", choices=[".", ","], help=". or ,")
    add("--encoding", metavar="NAME", help="such as utf-8 or windows-1255")
    add("--sheet", metavar="NAME", help="the sheet of a workbook")
    add("--header-row", metavar="N", type=int, help="the header's line; 0 for none")
    add("--range", metavar="CELLS", help="only these cells, such as B2:G69")


def add_roles(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("roles, where detection needs help").add_argument
    add("--truth", metavar="COL", help="the column of true classes")
    add("--truth-file", metavar="FILE", type=Path, help="the file of true classes")
    add("--id", metavar="COL", help="the column that names each case")
    add("--model-column", metavar="COL", help="the column under which models are stacked")
    add("--dataset-column", metavar="COL", help="the column that names each row's data set")
    add("--group", metavar="NAME", help="use only this data set, held-out set or group of rows")
    for flag, meaning in (
        ("--score", "a column of scores"),
        ("--predicted", "a column of predicted classes"),
        ("--fold", "a column of folds or repeats"),
        ("--lower-is-positive", "a score or model whose low values mean positive"),
        ("--ignore", "a column to leave out"),
    ):
        add(flag, metavar="COL", action="append", default=[], help=f"{meaning}; may be repeated")


def add_stakes(parser: argparse.ArgumentParser, thresholds: bool) -> None:
    add = parser.add_argument_group("decisions").add_argument
    add("--positive", metavar="LABEL", help="the positive class")
    add("--costs", metavar="FILE", type=Path, help="a cost matrix: rows actual, matched by label")
    add("--cost-ratio", metavar="R", type=ratio, help="a miss costs R false alarms")
    add("--prevalence", metavar="SHARE", type=number, help="the share of positives in use")
    add("--beta", metavar="B", type=number, help="for F-beta (default 2)")
    if thresholds:
        add(
            "--at",
            metavar="RULE",
            help='a threshold, eer, youden, f1, cost, "fpr<=0.1", "safe-fpr<=0.1", '
            '"cost,fpr<=0.1", "tpr>=0.9" or "precision>=0.8"',
        )
        add("--partial-auc", metavar="LOW:HIGH", type=_range, help="an FPR range, such as 0:0.1")


def add_comparison(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("the comparison").add_argument
    add("--design", choices=["cases", "folds", "repeated", "datasets"], help="what a row is")
    add("--metric", metavar="NAME", help="such as auc, accuracy, f1 or cost")
    direction = parser.add_mutually_exclusive_group().add_argument
    for flag, higher in (("--higher-is-better", True), ("--lower-is-better", False)):
        direction(flag, dest="higher", action="store_const", const=higher, help="for a table")
    add("--test", metavar="NAME", help="the test that decides, such as wilcoxon or nemenyi")
    add("--alpha", metavar="A", type=number, help="the significance level (default 0.05)")
    add("--control", metavar="MODEL", help="test every model against this one only")
    add("--test-over-train", metavar="R", type=ratio, help="such as 1/9")
    add("--negligible", metavar="D", type=number, help="a difference too small to matter")
    add("--transpose", action="store_const", const=True, help="the table's rows are the models")


def add_json(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print one JSON document")
