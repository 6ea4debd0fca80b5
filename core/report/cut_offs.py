"""Every cut-off of a curve as a table, and which of its rows a threshold is."""

from bisect import bisect_right
from dataclasses import dataclass

from core.curves.curve import Curve
from core.curves.rules import Stakes
from core.data import Floats
from core.report.curve_sheets import cut_offs_sheet
from core.report.sheet import Sheet


@dataclass(frozen=True, eq=False)
class CutOffs:
    sheet: Sheet
    levels: Floats
    sign: float

    @staticmethod
    def of(curve: Curve, stakes: Stakes) -> "CutOffs":
        levels = curve.all_levels()
        return CutOffs(cut_offs_sheet(curve, stakes, levels), levels, curve.sign)

    def place_of(self, threshold: float | None) -> int | None:
        """The row that classifies every case as this threshold does."""
        if threshold is None:
            return None
        return bisect_right(self.levels, -self.sign * threshold, key=lambda level: -level) - 1
