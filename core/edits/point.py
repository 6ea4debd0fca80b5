"""Edits of the operating point: the rule, and thresholds set by hand."""

from dataclasses import replace

from core.analysis.contenders import Contender
from core.curves.rules import Rule, RuleKind
from core.project import Project

_USUAL_SHARES = {RuleKind.TPR: 0.9, RuleKind.PRECISION: 0.8}
_USUAL_CAP = 0.1


def with_rule(project: Project, rule: Rule) -> Project:
    return replace(project, rule=rule, thresholds={})


def with_threshold(project: Project, name: str, threshold: float) -> Project:
    """Moves one model's threshold, or everyone's where the rule is one threshold for all."""
    if project.rule.kind is RuleKind.THRESHOLD:
        return replace(project, rule=Rule(RuleKind.THRESHOLD, threshold), focus=name)
    return replace(project, thresholds={**project.thresholds, name: threshold}, focus=name)


def with_rule_kind(project: Project, kind: RuleKind, shown: Contender) -> Project:
    """A cap stays from one rule with a cap to another. One threshold for all is that of `shown`."""
    before, value = project.rule, 0.0
    if kind is RuleKind.THRESHOLD:
        value = 0.5 if shown.threshold is None else shown.threshold
    elif kind is before.kind or (kind.caps_fpr and before.kind.caps_fpr):
        value = before.value
    elif kind.takes_share:
        value = _USUAL_SHARES.get(kind, _USUAL_CAP)
    # With no focus of its own, the view follows the new rule's leader.
    focus = shown.name if kind is RuleKind.THRESHOLD else None
    return replace(with_rule(project, Rule(kind, value)), focus=focus)
