"""The per-class report, with its macro, weighted and micro averages."""

from dataclasses import dataclass

from core.metrics.table import RATES, Tally, average, micro_average
from core.metrics.value import Value

REPORT_RATES = ("precision", "recall", "specificity", "f1")


@dataclass(frozen=True)
class ReportRow:
    name: str
    rates: dict[str, Value]
    cases: float


@dataclass(frozen=True)
class ClassReport:
    classes: tuple[ReportRow, ...]
    averages: tuple[ReportRow, ...]

    @property
    def notes(self) -> list[str]:
        macro = self.averages[0].rates.values()
        return [value.note for value in macro if value.note and value.number is not None]


def class_report(tally: Tally) -> ClassReport:
    classes = tuple(
        ReportRow(label, {key: RATES[key](tally, each) for key in REPORT_RATES}, each.tp + each.fn)
        for label, each in tally.by_class.items()
    )
    means = {
        "macro": {key: average(tally, key) for key in REPORT_RATES},
        "weighted": {key: average(tally, key, weighted=True) for key in REPORT_RATES},
        "micro": {key: micro_average(tally, key) for key in REPORT_RATES},
    }
    total = tally.confusion.total
    return ClassReport(classes, tuple(ReportRow(name, row, total) for name, row in means.items()))
