"""What the user can choose about a comparison, and which tests suit which design."""

from dataclasses import dataclass
from enum import StrEnum

from core.data import Design
from core.errors import InputError
from core.text import listed


class Test(StrEnum):
    __test__ = False  # Despite its name, not one for pytest to collect.

    CORRECTED_T = "corrected_t"
    WILCOXON = "wilcoxon"
    SIGN = "sign"
    PAIRED_T = "paired_t"
    NEMENYI = "nemenyi"
    DELONG = "delong"
    MCNEMAR = "mcnemar"
    BOOTSTRAP = "bootstrap"


TEST_NAMES = {
    Test.CORRECTED_T: "Corrected t",
    Test.WILCOXON: "Wilcoxon signed-rank",
    Test.SIGN: "Sign",
    Test.PAIRED_T: "Plain paired t",
    Test.NEMENYI: "Nemenyi",
    Test.DELONG: "DeLong",
    Test.MCNEMAR: "Exact McNemar",
    Test.BOOTSTRAP: "Paired bootstrap",
}
DESIGN_NAMES = {
    Design.CASES: "cases of one test set",
    Design.FOLDS: "folds of one k-fold run",
    Design.REPEATED: "repeated splits of one data set",
    Design.DATASETS: "separate data sets",
}
BLOCK_NOUNS = {
    Design.CASES: "case",
    Design.FOLDS: "fold",
    Design.REPEATED: "split",
    Design.DATASETS: "data set",
}
# The tests that may decide; the first does unless the user says otherwise.
DECIDERS = {
    Design.FOLDS: (Test.CORRECTED_T, Test.WILCOXON, Test.SIGN, Test.NEMENYI),
    Design.REPEATED: (Test.CORRECTED_T,),
    Design.DATASETS: (Test.WILCOXON, Test.SIGN, Test.NEMENYI),
}


@dataclass(frozen=True)
class Settings:
    """None leaves a choice to the data. `negligible` is in the metric's units."""

    design: Design | None = None
    metric: str | None = None
    alpha: float = 0.05
    test: Test | None = None
    control: str | None = None
    test_over_train: float | None = None
    negligible: float | None = None
    # Where there are both, compare the predictions and not the table of results.
    from_predictions: bool = False

    def __post_init__(self) -> None:
        if not 1e-6 <= self.alpha <= 0.5:
            raise InputError(
                "Alpha is a chance from 0.000001 to 0.5, such as 0.05.", flag="--alpha A"
            )
        if self.test_over_train is not None and not 0 < self.test_over_train <= 100:
            problem = "Test size over training size is above 0 and at most 100: 1/9 for ten folds."
            raise InputError(problem, flag="--test-over-train R")
        if self.negligible is not None and self.negligible < 0:
            raise InputError("A negligible difference is 0 or more.", flag="--negligible D")

    def deciding(self, deciders: tuple[Test, ...], where: str) -> Test:
        """The chosen test, else the first of those that may decide. `where` ends the refusal."""
        test = self.test or deciders[0]
        if test not in deciders:
            problem = f"The {TEST_NAMES[test]} test cannot decide {where}."
            raise InputError(problem, flag=f"--test {listed(deciders, last='or')}")
        return test
