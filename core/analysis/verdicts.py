"""From a project to a Verdict."""

from dataclasses import replace

from core.analysis import comparison
from core.analysis.cases import compare_cases
from core.comparison.blocks import compare_blocks
from core.comparison.verdict import Verdict
from core.data import Results
from core.errors import Progress, no_progress
from core.project import Project


def verdict_of(project: Project, progress: Progress = no_progress) -> Verdict:
    notes: list[str] = []
    return verdict_on(project, comparison.shown_results(project, notes, progress), notes, progress)


def verdict_on(
    project: Project, results: Results | None, notes: list[str], progress: Progress
) -> Verdict:
    settings = comparison.settings_of(project, results)
    if results is not None:
        verdict = compare_blocks(results, settings, progress)
    else:
        verdict = compare_cases(comparison.eligible(project, notes), settings, notes, progress)
    key = "" if comparison.uses_table(project) else comparison.metric_of(project)
    return replace(verdict, metric_key=key, notes=list(dict.fromkeys([*notes, *verdict.notes])))
