"""foldwise compare"""

from argparse import ArgumentParser, Namespace
from dataclasses import asdict, replace
from typing import Any

from core.analysis.verdicts import verdict_of
from core.cli import flags
from core.cli.console import as_json, paragraphs, show_progress
from core.cli.inputs import project_of, read_files, require
from core.comparison import words
from core.comparison.settings import DESIGN_NAMES, Settings, Test
from core.comparison.verdict import Pair, Verdict, pair_places
from core.comparison.wilcoxon import critical_values
from core.data import Design
from core.errors import InputError
from core.reading.choices import Kind
from core.report import comparison_sheets as sheets
from core.report.sheet import FORMS, as_text
from core.text import listed, quoted

_MOST_PRINTED_PAIRS = 200


def _test(name: str | None) -> Test | None:
    key = name and name.strip().lower().replace("-", "_")
    if key is not None and key not in list(Test):
        raise InputError(
            f"{quoted(name or '')} is not a test. There is {listed(Test, 10)}.", flag="--test NAME"
        )
    return None if key is None else Test(key)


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
    return {
        "a": pair.a,
        "b": pair.b,
        "difference": pair.difference,
        "estimate": estimate,
        "interval": interval,
        "better": pair.better,
        "level": pair.level,
        "p_adjusted": pair.p_adjusted(),
        "effect_size": pair.effect,
        "wins_ties_losses": pair.record,
        "bayes": pair.chances
        and dict(zip(("a_better", "negligible", "b_better"), pair.chances, strict=True)),
        "tests": {test: _test_json(pair, test) for test in pair.verdict.outcomes},
    }


def _json(verdict: Verdict, notes: list[str]) -> dict[str, Any]:
    ranks = verdict.mean_ranks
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
        "methods": words.methods_paragraph(verdict),
        "test_over_train": verdict.test_over_train,
        "negligible": verdict.negligible,
        "effect_size": verdict.effect_name or None,
        "notes": notes,
        "models": [
            {
                "name": name,
                "mean": float(verdict.means[m]),
                "mean_rank": None if ranks is None else float(ranks[m]),
            }
            for m, name in enumerate(verdict.models)
        ],
        "friedman": verdict.friedman
        and asdict(verdict.friedman) | {"valid": verdict.independent_enough},
        "groups": [
            [verdict.models[m] for m in verdict.by_rank[a : b + 1]] for a, b in verdict.bars
        ],
        "pairs": [_pair_json(pair) for pair in verdict.pairs],
    }


def add_flags(parser: ArgumentParser) -> None:
    flags.add_files(parser)
    flags.add_json(parser)
    flags.add_roles(parser)
    flags.add_stakes(parser, thresholds=True)
    flags.add_comparison(parser)


def run(options: Namespace) -> str:
    project, notes = project_of(require(read_files(options), "compare", Kind.RESULTS), options)
    if project.results and project.predictions:
        raise InputError("Compare either predictions or tables of results, not both at once.")
    settings = Settings(
        design=options.design and Design(options.design),
        metric=options.metric,
        alpha=options.alpha,
        test=_test(options.test),
        control=options.control,
        test_over_train=options.test_over_train,
        negligible=options.negligible,
    )
    pair_places(
        project.results.models if project.results else tuple(project.model_names), settings.control
    )
    verdict = verdict_of(replace(project, comparison=settings), show_progress)
    if options.higher not in (None, verdict.higher_is_better):
        raise InputError(
            f"For {verdict.metric}, {'higher' if verdict.higher_is_better else 'lower'} is better."
        )
    notes += verdict.notes
    if options.json:
        return as_json(_json(verdict, notes))
    if options.table:
        return FORMS[options.table](sheets.results_sheet(verdict)).rstrip("\n")
    if options.methods:
        return words.methods_paragraph(verdict)
    pair = words.key_pair(verdict)
    about = f"{verdict.blocks:,} {DESIGN_NAMES[verdict.design]}. {words.why_this_test(verdict)}"
    answer = [
        words.headline(verdict),
        about,
        words.disagreement(pair),
        words.chances_sentence(pair),
    ]
    tables = [sheets.ranking_sheet(verdict), sheets.tests_sheet(pair)]
    if len(verdict.pairs) <= _MOST_PRINTED_PAIRS:
        tables.append(sheets.pairs_sheet(verdict))
    else:
        notes.append(f"There are {len(verdict.pairs):,} pairs; --json lists them all.")
    return paragraphs(["\n".join(filter(None, answer)), *map(as_text, tables)], notes)
