"""Gathers what the Compare tab shows."""

from dataclasses import dataclass

from core.analysis.comparison import shown_results
from core.analysis.verdicts import verdict_on
from core.charts.chart import Chart
from core.charts.comparisons import PICTURES, usual_picture
from core.comparison import words
from core.comparison.methods import methods_paragraph
from core.comparison.verdict import Pair, Verdict
from core.data import Results
from core.errors import InputError, Progress
from core.project import Project
from core.report import comparison_sheets as sheets
from core.report.sheet import Sheet

TESTS, MODELS, PAIRS, MATRIX, METHODS = "Tests", "Models", "Pairs", "Pair matrix", "Methods"


@dataclass(frozen=True)
class Findings:
    """The tests, and the remarks under them, are those of `pair`."""

    verdict: Verdict
    headline: str
    reason: str
    picture: str
    chart: Chart
    pair: Pair
    remarks: str
    sheets: dict[str, Sheet]
    for_a_paper: Sheet
    methods: str

    @property
    def test_keys(self) -> list[str]:
        """What each row of the table of tests is about."""
        verdict = self.verdict
        tests = sorted(verdict.outcomes, key=lambda test: test is not verdict.deciding)
        return [*map(str, tests), "friedman", "iman_davenport"]

    @property
    def is_by_fold(self) -> bool:
        """Whether each model's value is a mean that was worked out from predictions."""
        return bool(self.verdict.metric_key) and self.verdict.values is not None

    def caption(self, table: str) -> str:
        if table == TESTS:
            return f"{self.pair.a} against {self.pair.b}"
        return "Double-click a pair for its tests" if table in (PAIRS, MATRIX) else ""


@dataclass(frozen=True)
class Compared:
    """With no findings, `obstacle` says what stands in their way."""

    project: Project
    results: Results | None
    findings: Findings | None = None
    obstacle: str = ""


def compare(
    project: Project,
    picture: str | None,
    pair: tuple[int, int] | None,
    last: Compared | None,
    progress: Progress,
) -> Compared:
    if last and last.project is project and last.findings:
        return Compared(project, last.results, _find(project, last.findings.verdict, picture, pair))
    results, notes = None, list[str]()
    try:
        results = shown_results(project, notes, progress)
        verdict = verdict_on(project, results, notes, progress)
    except InputError as error:
        return Compared(project, results, obstacle=str(error))
    same_models = last and last.findings and last.findings.verdict.models == verdict.models
    return Compared(
        project, results, _find(project, verdict, picture, pair if same_models else None)
    )


def _find(
    project: Project, verdict: Verdict, picture: str | None, places: tuple[int, int] | None
) -> Findings:
    if picture is None or verdict.values is None:
        picture = usual_picture(verdict)
    pair = (places and verdict.pair(*places)) or words.key_pair(verdict)
    remarks = [words.disagreement(pair), words.chances_sentence(pair)]
    return Findings(
        verdict,
        words.headline(verdict),
        words.why_this_test(verdict),
        picture,
        PICTURES[picture](project, verdict),
        pair,
        " ".join(filter(None, remarks)),
        {
            TESTS: sheets.tests_sheet(pair),
            MODELS: sheets.ranking_sheet(verdict),
            PAIRS: sheets.pairs_sheet(verdict),
            MATRIX: sheets.pair_matrix_sheet(verdict),
        },
        sheets.results_sheet(verdict),
        methods_paragraph(verdict),
    )
