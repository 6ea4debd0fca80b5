"""The answers of the Data, Matrix and ROC tabs in words."""

import math

from core.analysis.contenders import Contender, Field
from core.analysis.cost_ranking import cheapest, cheapest_constant, cost_reigns
from core.curves.hull import Reign
from core.curves.rules import RuleKind
from core.data import DataSet, Predictions
from core.project import Project
from core.text import amount, counted, listed, percent, quoted, shortened


def data_summary(project: Project) -> str:
    parts = []
    if project.reading:
        parts.append(listed((source.table.name for source in project.reading.sources), 3))
        if project.reading.group in project.reading.groups[1:]:
            parts.append(shortened(project.reading.group or ""))
    if data := project.dataset or project.predictions:
        parts.append(counted(data.rows, "row"))
    if folds := project.predictions and project.predictions.folds:
        sets = len(set(folds.datasets or ()))
        parts += [counted(sets, "data set")] if sets else []
        parts += [counted(len(folds.names), "fold")] if len(folds.names) > sets else []
    return " · ".join(parts)


def class_balance(data: Predictions | DataSet) -> str:
    counts = zip(data.classes, data.class_counts.tolist(), strict=True)
    shares = [
        f"{count:,} {quoted(label, 30)} ({percent(count / data.rows)})"
        for label, count in sorted(counts, key=lambda entry: -entry[1])
        if count
    ]
    return f"{counted(data.rows, 'row')}: {listed(shares, 6)}."


def accuracy_sentence(one: Contender) -> str:
    tally = one.tally
    accuracy, baseline = tally["accuracy"].number, tally["baseline_accuracy"].number
    if accuracy is None or baseline is None:
        return "Type or paste counts into the confusion matrix."
    total = counted(int(tally.confusion.total), "case" if one.rows_per_case == 1 else "prediction")
    right = f"{one.name} is right in {percent(accuracy)} of {total}"
    if tally.has_costs and (cost := tally["cost"].number) is not None:
        answer, least = cheapest_constant(tally)
        against = "against" if cost < least else "no less than the"
        at = (
            f"At a prevalence of {percent(tally.prevalence)} it" if tally.deployed("cost") else "It"
        )
        return (
            f"{right}. {at} costs {amount(cost)}, {against} {amount(least)} for always answering "
            f"{quoted(answer, 30)}."
        )
    largest = tally.confusion.labels[int(tally.confusion.actual.argmax())]
    against = "against" if accuracy > baseline else "no better than the"
    return f"{right}, {against} {percent(baseline)} for always answering {quoted(largest, 30)}."


def cost_sentence(peers: list[Contender]) -> str:
    """Which matrix costs least under the one cost matrix, and why if it errs more."""
    sentence, winners = _cheapest_sentence(peers), cheapest(peers)
    if sentence and any(one.assessment and one.unmet for one in winners):
        unmet = next(one for one in winners if one.assessment and one.unmet)
        return f"{sentence} But {unmet.name} does not meet the rule."
    return f"{sentence} {cost_advice(peers)}".strip() if sentence else ""


def cost_advice(peers: list[Contender]) -> str:
    starting = [one for one in peers if one.assessment and one.assessment.is_at_start]
    if starting and starting[0].tally.has_costs:
        return "No threshold follows the costs yet: try the rule Least cost."
    return ""


def _cheapest_sentence(peers: list[Contender]) -> str:
    filled = [one for one in peers if one.tally["mean_cost"].number is not None]
    if len(filled) < 2:
        return ""
    filled.sort(key=lambda one: one.tally["mean_cost"].number or 0.0)
    same_size = len({one.tally.confusion.total for one in filled}) == 1
    key, unit = ("cost", "") if same_size else ("mean_cost", " a case")
    best, rival = filled[:2]
    cost, other = (amount(one.tally[key].number) for one in (best, rival))
    winners = cheapest(filled)
    if best.tally.counts_errors:
        return _errors_sentence(winners, rival, same_size)
    if len(winners) > 1:
        return f"{listed(one.name for one in winners)} cost the same, {cost}{unit}."
    sentence = f"{best.name} is cheapest: it costs {cost}{unit} against {other} for {rival.name}"
    errors, fewer = (one.tally["error_rate"].number or 0.0 for one in (best, rival))
    if errors > fewer:
        sentence += f", though it errs more ({percent(errors)} against {percent(fewer)})"
        if not best.tally.costs.diagonal().any():
            sentence += ": its errors are the cheaper kind"
    return sentence + "."


def _errors_sentence(winners: list[Contender], rival: Contender, same_size: bool) -> str:
    key, show = ("cost", amount) if same_size else ("error_rate", percent)
    least, other = (show(one.tally[key].number) for one in (winners[0], rival))
    if len(winners) > 1:
        return f"{listed(one.name for one in winners)} make as many errors, {least}."
    return f"{winners[0].name} makes the fewest errors: {least} against {other} for {rival.name}."


def point_sentence(field: Field) -> str:
    """Which model, at which threshold, and what it then does."""
    project, focus = field.project, field.focus
    if focus is None:
        return ""
    rule = project.rule
    by_hand = field.rule != rule or focus.name in project.thresholds
    follows_rule = not by_hand and rule.kind not in (RuleKind.START, RuleKind.THRESHOLD)
    one = field.ranking[0][0] if follows_rule and field.ranking else focus
    if follows_rule and one.unmet:
        who = f"{one.name} cannot" if len(field.peers) == 1 else "No model can"
        return f"{who} meet this rule. {one.unmet}"
    if one.rates is None:
        return f"{one.name} needs cases of both classes to have a place in ROC space."
    does = _what_it_does(one, *one.rates)
    return f"{rule.opening}, {does}." if follows_rule else f"{does}."


def _what_it_does(one: Contender, fpr: float, tpr: float) -> str:
    if one.threshold is not None and math.isinf(one.threshold) and not (fpr or tpr):
        return f"{one.name} calls no case positive"
    who = one.name
    if one.threshold is not None and one.curve is not None:
        who += f" at threshold {one.threshold_text}"
        if one.curve.sign < 0:
            who += " and below"
    label = quoted(one.positive_label, 30)
    return f"{who} finds {percent(tpr)} of {label} with {percent(fpr)} false positives"


def reigns_sentence(field: Field) -> str:
    found = cost_reigns(field)
    named = [reign for reign in found if reign.names]
    if not found:
        return ""
    if not named:
        return "At no cost ratio does a model beat giving every case the same class."

    def extent(reign: Reign) -> str:
        low, high = amount(reign.low, 3), amount(reign.high, 3)
        if math.isinf(reign.high):
            return f"above {low}" if reign.low else "at every ratio"
        return f"from {low} to {high}" if reign.low else f"below {high}"

    parts = [f"{listed(reign.names, 3)} {extent(reign)}" for reign in named]
    ratio = "the cost of a miss over that of a false alarm (FN/FP)"
    stakes = field.focus.stakes if field.focus else None
    if stakes and (stakes.tp or stakes.tn):
        now = f", now {amount(stakes.ratio, 3)}" if stakes.ratio else ""
        ratio = f"what a miss adds over what a false alarm adds, (FN − TP)/(FP − TN){now}"
    return f"Cheapest by {ratio}: {listed(parts, 6)}."
