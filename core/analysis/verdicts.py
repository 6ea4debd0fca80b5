"""From a project to a Verdict."""

from dataclasses import replace

import numpy as np

from core.analysis import comparison
from core.analysis.cases import compare_cases, has_chosen_thresholds, p_with_thresholds_rechosen
from core.analysis.points import assessments
from core.comparison.blocks import compare_blocks
from core.comparison.settings import Test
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
        if verdict.deciding is Test.CORRECTED_T and not comparison.uses_table(project):
            verdict = _allowing_for_thresholds(project, verdict, progress)
    else:
        verdict = compare_cases(comparison.eligible(project, notes), settings, notes, progress)
    key = "" if comparison.uses_table(project) else comparison.metric_of(project)
    return replace(verdict, metric_key=key, notes=list(dict.fromkeys([*notes, *verdict.notes])))


def _allowing_for_thresholds(project: Project, verdict: Verdict, progress: Progress) -> Verdict:
    """The folds' thresholds come from nearly the same rows, so no spread shows their luck."""
    models = [one for one in assessments(project) if one.name in verdict.models]
    if not has_chosen_thresholds(comparison.metric_of(project), models):
        return verdict
    own = verdict.outcomes[verdict.deciding].p if verdict.cautious_p is None else verdict.cautious_p
    both = np.fmax(own, p_with_thresholds_rechosen(project, verdict, progress))
    return replace(verdict, cautious_p=both, chosen_thresholds=True)
