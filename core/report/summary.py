"""A report's first page, for a manager: what to use, what it will catch and cost, and how sure."""

import math

from core.analysis import cost_ranking, sentences
from core.analysis.contenders import Contender, by_cost
from core.analysis.doubts import warnings
from core.analysis.uncertainty import cap_check, held_out_tally
from core.comparison import words
from core.curves.rules import RuleKind
from core.metrics.per_class import class_report
from core.metrics.table import Tally
from core.metrics.value import Value
from core.report import comparison_sheets, experiment_words
from core.report.blocks import (
    Answer,
    Block,
    Heading,
    Tile,
    Tiles,
    bullets,
    paragraphs,
)
from core.report.sheet import Cell, Sheet, amounts_alike, number_cell
from core.report.subject import Subject
from core.text import amount, counted, listed, percent, quoted

_MOST_RIVALS = 6


def summary_blocks(subject: Subject) -> list[Block]:
    leader = subject.leader
    if leader is None or not leader.tally.confusion.total:
        return _of_results(subject)
    by_class = subject.has_positive and leader.rates is not None
    return [
        Answer(_recommendation(subject, leader)),
        *paragraphs(_grounds(subject, leader)),
        Heading("What it will catch and cost"),
        *(_catch(leader) if by_class else _accuracy(leader)),
        Heading("How sure this is"),
        *bullets(*_doubts(subject, leader)),
        *_rivals(subject, by_class),
    ]


def _of_results(subject: Subject) -> list[Block]:
    verdict = subject.verdict
    if verdict is None:
        return paragraphs(subject.why_no_verdict or "There are no results yet.")
    pair, ranking = words.key_pair(verdict), comparison_sheets.ranking_sheet(verdict)
    return [
        Answer(words.headline(verdict)),
        *paragraphs(f"The models are compared on {verdict.blocks:,} {verdict.design_name}."),
        Heading("How sure this is"),
        *bullets(words.why_this_test(verdict), words.disagreement(pair), *verdict.notes),
        *bullets(*subject.guesses),
        _first_rows(ranking),
    ]


def _first_rows(sheet: Sheet) -> Sheet:
    if len(sheet.rows) <= _MOST_RIVALS:
        return sheet
    title = f"{sheet.title}: the first {_MOST_RIVALS} of {len(sheet.rows):,}"
    return Sheet(title, sheet.headers, sheet.rows[:_MOST_RIVALS])


def _recommendation(subject: Subject, one: Contender) -> str:
    field = subject.candidates
    if one.unmet and not field.ranking:
        who = one.name + " does not meet" if len(field.peers) == 1 else "No model meets"
        return f"{who} the rule. {one.unmet} The figures below are for {one.name} as it stands."
    if one.threshold is not None and math.isinf(one.threshold):
        return f"Under this rule no model is worth using: {one.name} calls no case positive."
    chosen = len(field.peers) > 1
    unproven = subject.lead and not subject.lead.proven
    doubt = " Its lead over the others is not proven." if unproven else ""
    if one.threshold is None or one.curve is None:
        accuracy = sentences.accuracy_sentence(one)
        if not chosen:
            return accuracy
        return f"Recommended: {one.name}. It{accuracy.removeprefix(one.name)}{doubt}"
    standing = "Ahead at the start" if field.starts_unlike else "Recommended"
    opening = f"{standing}: {one.name}" if chosen else one.name
    side = "less" if one.curve.sign < 0 else "more"
    return (
        f"{opening}, at threshold {one.threshold_text}. A case that scores {one.threshold_text} "
        f"or {side} is called {quoted(one.positive_label, 30)}.{doubt}"
    )


def _grounds(subject: Subject, one: Contender) -> str:
    """How the model and its threshold were chosen."""
    rule = subject.project.rule
    if one.unmet:
        return ""
    if one.assessment is None or (one.threshold is None and by_cost(rule)):
        return sentences.cost_sentence(subject.candidates.peers) if one.tally.has_costs else ""
    if one.name in subject.project.thresholds or rule.kind is RuleKind.THRESHOLD:
        return "The threshold was set by hand."
    if rule.kind is not RuleKind.START:
        return f"{rule.opening}, this is the best that the data offers."
    return "No rule was chosen, so this is the starting threshold. Another may do better."


def _share_tile(value: Value, meaning: str) -> Tile:
    ends = " to ".join(map(percent, value.interval)) if value.interval else ""
    return Tile(percent(value.number), meaning, f"95% interval {ends}" if ends else value.note)


def _cost_tile(tally: Tally) -> Tile:
    cost = tally["mean_cost"].number
    if tally.has_costs:
        thousand = None if cost is None else float(f"{1000 * cost:.3g}")
        return Tile(amount(cost, 3), "cost for each case", f"{amount(thousand, 3)} for 1,000")
    wrongly = "are called wrongly" if tally.binary else "get a wrong class, of any kind"
    return Tile(percent(cost), f"of all cases {wrongly}", "No costs were given")


def _catch(one: Contender) -> list[Block]:
    tally, label = one.two_class_tally, quoted(one.positive_label, 30)
    tiles = [
        _share_tile(tally["recall"], f"of {label} cases are caught"),
        _share_tile(tally["fpr"], "of other cases raise a false alarm"),
        _share_tile(tally["precision"], "of alarms are right"),
        _cost_tile(one.tally),
    ]
    return [Tiles(tiles), *paragraphs(f"{_in_every(one)} {_stakes(one)}".strip())]


def _in_every(one: Contender) -> str:
    """The rates as counts of cases, in a crowd large enough to hold some positives."""
    fpr, tpr = one.rates or (0.0, 0.0)
    share = cost_ranking.prevalence_of(one)
    crowd = 10 ** max(3, math.ceil(math.log10(20 / min(share, 1 - share))))
    positives = round(crowd * share)
    caught, alarms = round(positives * tpr), round((crowd - positives) * fpr)
    assumed = "Of" if one.stakes.prevalence is None else "At the prevalence given, of"
    return (
        f"{assumed} every {crowd:,} cases, about {positives:,} are "
        f"{quoted(one.positive_label, 30)}. "
        f"It catches {caught:,} of them, misses {positives - caught:,}, and raises "
        f"{counted(alarms, 'false alarm')}."
    )


def _stakes(one: Contender) -> str:
    if len(one.labels) != 2 or not one.tally.has_costs:
        return ""
    stakes = one.stakes
    sentence = f"A miss costs {amount(stakes.fn)} and a false alarm {amount(stakes.fp)}"
    if stakes.tp or stakes.tn:
        sentence += f"; a catch costs {amount(stakes.tp)} and a right no {amount(stakes.tn)}"
    return f"{sentence}."


def _accuracy(one: Contender) -> list[Block]:
    tally = one.tally
    tiles = [
        _share_tile(tally["accuracy"], "of cases are called rightly"),
        _share_tile(tally["baseline_accuracy"], "if the largest class is always given"),
        _share_tile(tally["balanced_accuracy"], "of a class is caught, on average"),
        _cost_tile(tally),
    ]
    every = {row.name: row.rates["recall"].number for row in class_report(tally).classes}
    recalls = {label: recall for label, recall in every.items() if recall is not None}
    worst = min(recalls, key=lambda label: recalls[label])
    hardest = (
        f"It does worst on {quoted(worst, 30)}, of which it catches {percent(recalls[worst])}."
    )
    return [Tiles(tiles), *paragraphs(hardest if len(recalls) > 1 else "")]


def _doubts(subject: Subject, one: Contender) -> list[str]:
    cases = round(one.tally.confusion.total / one.rows_per_case)
    doubts = [f"The figures rest on {counted(cases, 'case')}, and hold for new cases like those."]
    if (prevalence := one.stakes.prevalence) is not None:
        counted_share = percent(sum(one.outcomes[:2]) / sum(one.outcomes))
        doubts.append(
            f"Precision and cost assume that {percent(prevalence)} of cases are "
            f"{quoted(one.positive_label, 30)}. In the data {counted_share} are."
        )
    answer, least = cost_ranking.cheapest_constant(one.tally)
    if one.tally.has_costs and least < (one.tally["cost"].number or 0):
        doubts.append(
            f"Always answering {quoted(answer, 30)} would cost less than {one.name} does."
        )
    if unmet := [other.name for other in subject.candidates.peers if other.unmet]:
        doubts.append(f"The rule is not met by {listed(unmet)}.")
    if subject.lead:
        doubts.append(subject.lead.sentence)
    if verdict := subject.verdict:
        doubts.append(f"Over {verdict.blocks:,} {verdict.design_name}: {words.headline(verdict)}")
    if subject.findings and subject.findings.tested:
        doubts.append(experiment_words.headline(subject.findings))
    if one.assessment:
        doubts.append(_on_new_cases(subject, one))
        if cap := cap_check(one.assessment):
            doubts.append(cap.sentence)
    return [*doubts, *warnings(subject.candidates)[:3], *subject.guesses]


def _on_new_cases(subject: Subject, one: Contender) -> str:
    if one.assessment is None or not one.assessment.rule_reads_truth:
        return ""
    flattery = "The threshold was chosen on the very cases that it is judged on, which flatters it."
    held_out = held_out_tally(one.assessment, subject.progress)
    if held_out is None:
        return flattery
    return (
        f"{flattery} Chosen on other folds, it catches {percent(held_out['recall'].number)} with "
        f"{percent(held_out['fpr'].number)} false alarms."
    )


def _in_a_column(share: float | None) -> str:
    """A percentage that keeps its decimal, so that the points line up."""
    shown = percent(share)
    return shown if "." in shown else shown.replace("%", ".0%")


def _rivals(subject: Subject, by_class: bool) -> list[Block]:
    ranked = [one for one, _ in subject.candidates.ranking]
    if len(ranked) < 2:
        return []
    shown = {"recall": "Caught", "fpr": "False alarms", "precision": "Alarms that are right"}
    if not by_class:
        shown = {"accuracy": "Called rightly", "balanced_accuracy": "Mean caught of a class"}
    costed = ranked[0].tally.has_costs
    show_cost = amounts_alike(one.tally["mean_cost"] for one in ranked) if costed else _in_a_column

    def row(one: Contender) -> list[Cell]:
        tally = one.two_class_tally if by_class else one.tally
        cells = [number_cell(tally[key], _in_a_column) for key in shown]
        cost = number_cell(one.tally["mean_cost"], show_cost)
        return [Cell(one.name, strong=one is ranked[0]), *cells, cost]

    headers = ["Model", *shown.values(), "Cost for each case" if costed else "Called wrongly"]
    sheet = Sheet("From the best, each at its own operating point", headers, list(map(row, ranked)))
    return [_first_rows(sheet)]
