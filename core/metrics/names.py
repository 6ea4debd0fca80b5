"""What each metric of a confusion matrix is called, means and is shown as."""

from collections.abc import Callable
from dataclasses import dataclass

from core.text import amount, fixed


@dataclass(frozen=True)
class Metric:
    key: str
    name: str
    meaning: str
    higher_is_better: bool = True
    show: Callable[[float | None], str] = fixed

    @property
    def short(self) -> str:
        return self.name.partition(" (")[0]

    @property
    def worst_rate(self) -> float:
        return 0.0 if self.higher_is_better else 1.0


METRICS = {
    metric.key: metric
    for metric in (
        Metric(
            "accuracy",
            "Accuracy",
            "The share of all cases that are classified correctly.",
        ),
        Metric(
            "baseline_accuracy",
            "Majority baseline",
            "The accuracy of always answering the largest class.",
        ),
        Metric(
            "error_rate",
            "Error rate",
            "The share of all cases that are classified wrongly.",
            higher_is_better=False,
        ),
        Metric(
            "balanced_accuracy",
            "Balanced accuracy",
            "The mean of the classes' recalls: a rare class weighs as much as a common one.",
        ),
        Metric(
            "precision",
            "Precision",
            "Of the cases predicted positive, the share that really are.",
        ),
        Metric(
            "recall",
            "Recall (sensitivity)",
            "Of the actual positives, the share that are found. Also called TPR.",
        ),
        Metric(
            "specificity",
            "Specificity",
            "Of the actual negatives, the share that are predicted negative.",
        ),
        Metric(
            "fpr",
            "FPR (type I error)",
            "Of the actual negatives, the share that raise a false alarm.",
            higher_is_better=False,
        ),
        Metric(
            "fnr",
            "FNR (type II error)",
            "Of the actual positives, the share that are missed.",
            higher_is_better=False,
        ),
        Metric(
            "npv",
            "NPV",
            "Of the cases predicted negative, the share that really are.",
        ),
        Metric("f1", "F1", "The harmonic mean of precision and recall."),
        Metric(
            "f_beta",
            "F-beta",
            "Like F1, with recall weighing β times as much as precision.",
        ),
        Metric(
            "mcc",
            "MCC",
            "The correlation of predicted with actual classes, from -1 to 1.",
        ),
        Metric(
            "kappa",
            "Kappa",
            "How much of the way from chance agreement to perfect agreement is covered.",
        ),
        Metric(
            "cost",
            "Total cost",
            "Each count times its cost, added up.",
            higher_is_better=False,
            show=amount,
        ),
        Metric(
            "mean_cost",
            "Mean cost",
            "The total cost over the number of cases.",
            higher_is_better=False,
            show=amount,
        ),
    )
}
