"""The answers of the Data, Matrix and ROC tabs in words."""

import math

import numpy as np

from core.analysis.areas import Areas
from core.analysis.contenders import Contender, Field
from core.curves.hull import Hull, Reign, reigns
from core.curves.rules import RuleKind
from core.data import DataSet, Predictions
from core.project import Project
from core.text import amount, counted, fixed, listed, percent, quoted


def data_summary(project: Project) -> str:
    parts = []
    if project.reading:
        parts.append(listed((source.table.name for source in project.reading.sources), 3))
    if data := project.predictions or project.dataset:
        parts.append(counted(data.rows, "row"))
    if project.predictions and project.predictions.folds:
        parts.append(counted(len(project.predictions.folds.names), "fold"))
    return " · ".join(parts)


def class_balance(data: Predictions | DataSet) -> str:
    shares = [
        f"{count:,} {quoted(label, 30)} ({percent(count / data.rows)})"
        for count, label in sorted(
            zip(data.class_counts.tolist(), data.classes, strict=True), key=lambda e: -e[0]
        )
        if count
    ]
    return f"{counted(data.rows, 'row')}: {listed(shares, 6)}."


def accuracy_sentence(one: Contender) -> str:
    tally = one.tally
    accuracy, baseline = tally["accuracy"].number, tally["baseline_accuracy"].number
    if accuracy is None or baseline is None:
        return "Type or paste counts into the confusion matrix."
    largest = tally.confusion.labels[int(tally.confusion.actual.argmax())]
    against = "against" if accuracy > baseline else "no better than the"
    return (
        f"{one.name} is right in {percent(accuracy)} of {counted(int(tally.confusion.total), 'case')}, "
        f"{against} {percent(baseline)} for always answering {quoted(largest, 30)}."
    )


def cheapest(peers: list[Contender]) -> list[Contender]:
    costs = {one: cost for one in peers if (cost := one.tally["mean_cost"].number) is not None}
    least = min(costs.values(), default=0.0)
    return [
        one
        for one, cost in costs.items()
        if math.isclose(cost, least, rel_tol=1e-12, abs_tol=1e-15)
    ]


def cost_sentence(peers: list[Contender]) -> str:
    """Which matrix costs least under the one cost matrix, and why if it errs more."""
    filled = [one for one in peers if one.tally["mean_cost"].number is not None]
    if len(filled) < 2:
        return ""
    filled.sort(key=lambda one: one.tally["mean_cost"].number or 0.0)
    same_size = len({one.tally.confusion.total for one in filled}) == 1
    key, unit = ("cost", "") if same_size else ("mean_cost", " a case")
    best, rival = filled[:2]
    cost, other = (amount(one.tally[key].number) for one in (best, rival))
    if len(winners := cheapest(filled)) > 1:
        return f"{listed(one.name for one in winners)} cost the same, {cost}{unit}."
    sentence = f"{best.name} is cheapest: it costs {cost}{unit} against {other} for {rival.name}"
    errors, fewer = (one.tally["error_rate"].number or 0.0 for one in (best, rival))
    if errors > fewer:
        sentence += f", though it errs more ({percent(errors)} against {percent(fewer)}): its errors are the cheaper kind"
    return sentence + "."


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
    fpr, tpr = one.rates
    does = f"finds {percent(tpr)} of {quoted(one.positive_label, 30)} with {percent(fpr)} false positives"
    if one.threshold is None:
        at = ""
    elif math.isinf(one.threshold):
        return f"{rule.opening + ', ' if follows_rule else ''}{one.name} calls no case positive."
    else:
        lower = one.curve is not None and one.curve.sign < 0
        at = f" at threshold {one.threshold_text}{' and below' * lower}"
    return f"{rule.opening}, {one.name}{at} {does}." if follows_rule else f"{one.name}{at} {does}."


def hulls(peers: list[Contender]) -> dict[str, Hull]:
    found = {}
    for one in peers:
        if (curve := one.curve) and one.assessment:
            key = ("hull", one.assessment.positive, curve.sign)
            found[one.name] = one.assessment.model.memo.get(key, lambda: Hull.of(curve))
        elif one.rates:
            found[one.name] = Hull.of_point(*one.rates)
    return found


def prevalence_of(one: Contender) -> float:
    tp, fn, fp, tn = one.outcomes
    return one.stakes.share_positive(tp + fn, fp + tn)


def cost_reigns(field: Field) -> list[Reign]:
    """For two classes: who costs least over which range of the ratio of FN cost to FP cost."""
    focus = field.focus
    if focus is None or len(focus.labels) != 2 or focus.rates is None:
        return []
    return reigns(hulls(field.peers), prevalence_of(focus))


def reigns_sentence(found: list[Reign]) -> str:
    named = [reign for reign in found if reign.names]
    if not named:
        return (
            "At no cost ratio does a model beat giving every case the same class." if found else ""
        )

    def extent(reign: Reign) -> str:
        low, high = amount(reign.low, 3), amount(reign.high, 3)
        if math.isinf(reign.high):
            return f"above {low}" if reign.low else "at every ratio"
        return f"from {low} to {high}" if reign.low else f"below {high}"

    parts = [f"{listed(reign.names, 3)} {extent(reign)}" for reign in named]
    return f"Cheapest by the cost of a miss over that of a false alarm (FN/FP): {listed(parts, 6)}."


def warnings(field: Field) -> list[str]:
    """What looks wrong in the results, though the file could be read."""
    found = []
    for one in (each.assessment for each in field.contenders if each.assessment):
        auc = Areas(one).value("auc").number
        if auc is not None and auc < 0.5 and not one.predictions.leave_one_out:
            found.append(
                f"{one.name} has AUC {fixed(auc)}, worse than chance: its scores may point the "
                "other way, or the wrong class may be positive."
            )
        elif auc == 1:
            found.append(
                f"{one.name} has an AUC of exactly 1. Check that the true class has not leaked into it."
            )
    predictions = field.project.predictions
    if predictions and predictions.leave_one_out:
        found.append(
            "Each row is its own fold. Scores pooled from leave-one-out come from different "
            "fitted models, which biases their AUC and curves downwards."
        )
    elif predictions and predictions.folds and predictions.models:
        folds = predictions.folds

        def lone_class_folds() -> list[str]:
            size = len(predictions.classes)
            cells = np.bincount(
                folds.codes.astype(np.intp) * size + predictions.truth,
                minlength=len(folds.names) * size,
            )
            return [
                folds.names[f]
                for f in np.flatnonzero((cells.reshape(-1, size) > 0).sum(axis=1) < 2)
            ]

        if lone := predictions.models[0].memo.get("lone class folds", lone_class_folds):
            found.append(
                f"Only one class occurs in {counted(len(lone), 'fold')} ({listed(lone)}), so AUC is undefined there."
            )
    return found


def backwards(field: Field) -> list[str]:
    """The models to offer a flip for."""
    return [one.name for one in field.contenders if one.curve and one.curve.auc < 0.5]
