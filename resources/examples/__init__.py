"""The examples on the first screen. packaging/make_examples.py writes their files."""

from pathlib import Path
from typing import NamedTuple

FOLDER = Path(__file__).parent
_BREAST_CANCER = (
    "Data: Breast Cancer Wisconsin (Diagnostic), by Wolberg, Mangasarian and Street; "
    "UCI Machine Learning Repository, CC BY 4.0."
)
_WINE = "Data: Wine, by Forina and others; UCI Machine Learning Repository, CC BY 4.0."


class Example(NamedTuple):
    path: Path
    title: str
    summary: str
    credit: str


EXAMPLES = (
    Example(
        FOLDER / "tumours.csv",
        "Tumours: three models' scores",
        "Ten-fold predictions. Which model, at which threshold?",
        _BREAST_CANCER,
    ),
    Example(
        FOLDER / "wines.csv",
        "Wines: three classes",
        "Two models' probabilities. Which wines get mixed up?",
        _WINE,
    ),
    Example(
        FOLDER / "rare_tumours.arff",
        "Rare tumours: an imbalanced data set",
        "Features and a rare class. Does SMOTE or MetaCost help?",
        _BREAST_CANCER,
    ),
)


def credit_for(path: Path | None) -> str:
    return next((example.credit for example in EXAMPLES if example.path == path), "")
