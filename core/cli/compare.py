"""foldwise compare"""

import sys
from argparse import ArgumentParser, Namespace
from dataclasses import asdict
from typing import Any

from core.analysis.verdicts import verdict_of
from core.cli import flags
from core.cli.console import as_json, paragraphs, show_progress
from core.cli.inputs import given_project
from core.comparison import words
from core.comparison.methods import methods_paragraph
from core.comparison.settings import Test
from core.comparison.verdict import Pair, Verdict
from core.comparison.wilcoxon import critical_values
from core.errors import InputError
from core.reading.choices import Kind
from core.report import comparison_sheets as sheets
from core.report.forms import FORMS, as_text

_MOST_PRINTED_PAIRS = 200
_CHANCES = ("a_better", "negligible", "b_better")


def _test_json(pair: Pair, test: Test) -> dict[str, Any]:
    verdict = pair.verdict
    document: dict[str, Any] = {
        "p": pair.p(test),
        "p_adjusted": pair.p_adjusted(test),
        **pair.figures(test),
    }
    if test is Test.WILCOXON:
        document |= {
            "exact": bool(document["exact"]),
            "critical": critical_values(document["n"], verdict.alpha),
        }
    valid = verdict.valid(test)
    rejects = bool(verdict.rejects(test)[pair.place]) if valid else None
    return document | {"interval": pair.interval(test), "valid": valid, "rejects": rejects}


def _pair_json(pair: Pair) -> dict[str, Any]:
    estimate, interval = pair.size
    chances = pair.chances
    return {
        "a": pair.a,
        "b": pair.b,
        "difference": pair.difference,
        "estimate": estimate,
        "interval": interval,
        # Scripts rely on this being the deciding test's answer. `level` has the further caution.
        "better": pair.favoured() if pair.doubted else pair.better,
        "level": pair.level,
        "p_adjusted": pair.p_adjusted(),
        "p_cautious": pair.p_cautious,
        "effect_size": pair.effect,
        "wins_ties_losses": pair.record,
        "bayes": None if chances is None else dict(zip(_CHANCES, chances, strict=True)),
        "tests": {test: _test_json(pair, test) for test in pair.verdict.outcomes},
    }


def _model_json(verdict: Verdict, model: int) -> dict[str, Any]:
    ranks = verdict.mean_ranks
    return {
        "name": verdict.models[model],
        "mean": float(verdict.means[model]),
        "mean_rank": None if ranks is None else float(ranks[model]),
    }


def _friedman_json(verdict: Verdict) -> dict[str, Any] | None:
    if verdict.friedman is None:
        return None
    figures = asdict(verdict.friedman)
    del figures["between"], figures["within"]
    return figures | {"valid": verdict.independent_enough}


def _json(verdict: Verdict, notes: list[str]) -> dict[str, Any]:
    by_rank = [verdict.models[model] for model in verdict.by_rank]
    return {
        "design": verdict.design,
        "blocks": verdict.blocks,
        "metric": verdict.metric_key or verdict.metric or None,
        "higher_is_better": verdict.higher_is_better,
        "alpha": verdict.alpha,
        "deciding_test": verdict.deciding,
        "verdict": words.headline(verdict),
        "level": words.key_pair(verdict).level,
        "why": words.why_this_test(verdict),
        "methods": methods_paragraph(verdict),
        "test_over_train": verdict.test_over_train,
        "negligible": verdict.negligible,
        "effect_size": verdict.effect_name or None,
        "notes": notes,
        "models": [_model_json(verdict, model) for model in range(len(verdict.models))],
        "friedman": _friedman_json(verdict),
        "groups": [by_rank[start : end + 1] for start, end in verdict.bars],
        "pairs": [_pair_json(pair) for pair in verdict.pairs],
    }


def add_flags(parser: ArgumentParser) -> None:
    flags.add_files(parser)
    flags.add_json(parser)
    flags.add_roles(parser)
    flags.add_stakes(parser, thresholds=True)
    flags.add_comparison(parser)
    only = parser.add_mutually_exclusive_group().add_argument
    only("--table", choices=list(FORMS), help="print only the results table")
    only("--methods", action="store_true", help="print only the methods paragraph")


def run(options: Namespace) -> str:
    project, notes = given_project(options, "compare", Kind.RESULTS)
    verdict = verdict_of(project, show_progress)
    if options.higher not in (None, verdict.higher_is_better):
        direction = "higher" if verdict.higher_is_better else "lower"
        raise InputError(f"For {verdict.metric}, {direction} is better.")
    notes += verdict.notes
    if options.json:
        return as_json(_json(verdict, notes))
    if not (options.table or options.methods):
        return _text(verdict, notes)
    # What was left out still has to be said, but not in what is pasted into a paper.
    for note in verdict.notes:
        print(f"foldwise: {note}", file=sys.stderr)
    if options.methods:
        return methods_paragraph(verdict)
    return FORMS[options.table](sheets.results_sheet(verdict)).rstrip("\n")


def _text(verdict: Verdict, notes: list[str]) -> str:
    pair = words.key_pair(verdict)
    answer = [
        words.headline(verdict),
        f"{verdict.blocks:,} {verdict.design_name}. {words.why_this_test(verdict)}",
        words.disagreement(pair),
        words.chances_sentence(pair),
    ]
    tables = [sheets.ranking_sheet(verdict), sheets.tests_sheet(pair)]
    if len(verdict.pairs) <= _MOST_PRINTED_PAIRS:
        tables.append(sheets.pairs_sheet(verdict))
    else:
        notes = [*notes, f"There are {len(verdict.pairs):,} pairs; --json lists them all."]
    return paragraphs(["\n".join(filter(None, answer)), *map(as_text, tables)], notes)
