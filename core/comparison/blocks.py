"""Compares models over folds, repeated splits or data sets."""

import math
from dataclasses import replace

import numpy as np

from core.comparison import paired
from core.comparison.friedman import friedman, rank_error
from core.comparison.paired import Outcome
from core.comparison.ranks import noise, ranks_by_block
from core.comparison.settings import BLOCK_NOUNS, DECIDERS, DESIGN_NAMES, TEST_NAMES, Settings, Test
from core.comparison.verdict import Verdict, pair_places
from core.comparison.wilcoxon import SignedRanks, fewest_pairs
from core.data import Design, Floats, Results
from core.errors import InputError, Progress, no_progress
from core.text import amount, counted, listed

_LARGEST_VALUE = 1e150


def compare_blocks(
    results: Results, settings: Settings, progress: Progress = no_progress
) -> Verdict:
    design = settings.design or results.design
    if design is Design.CASES:
        problem = "Comparing on cases needs each case's predictions, not a table of results."
        raise InputError(problem, flag="--design folds, repeated or datasets")
    if results.higher_is_better is None:
        problem = "Say whether higher or lower values are better."
        raise InputError(problem, flag="--higher-is-better or --lower-is-better")
    notes: list[str] = []
    results = _complete(results, BLOCK_NOUNS[design], notes)
    first, second = pair_places(results.models, settings.control)
    values, higher = results.values, bool(results.higher_is_better)
    blocks, models = values.shape
    deciders = tuple(
        test
        for test in DECIDERS[design]
        if test is not Test.NEMENYI or (models > 2 and settings.control is None)
    )
    deciding = settings.test or deciders[0]
    if deciding not in deciders:
        raise InputError(
            f"The {TEST_NAMES[deciding]} test cannot decide here, on {DESIGN_NAMES[design]}.",
            flag=f"--test {listed(deciders, last='or')}",
        )

    a, b = values.T[first], values.T[second]
    signed = SignedRanks.of(a, b)
    tolerance = noise(a, b).max(axis=1)
    ranks = ranks_by_block(values, higher)
    outcomes: dict[Test, Outcome] = {}
    ratio = negligible = chances = None
    plain = paired.mean_and_error(signed.differences, tolerance, 0)
    if design is not Design.DATASETS:
        ratio = _overlap(results, settings, design, notes)
        corrected = paired.mean_and_error(signed.differences, tolerance, ratio)
        outcomes[Test.CORRECTED_T] = paired.t_test(*corrected, blocks - 1, settings.alpha)
        negligible = _negligible(values) if settings.negligible is None else settings.negligible
        chances = paired.chances(*corrected, blocks - 1, negligible)
    outcomes[Test.WILCOXON] = Outcome(
        signed.p(progress),
        signed.w_plus - signed.w_minus,
        {
            "w_plus": signed.w_plus,
            "w_minus": signed.w_minus,
            "n": signed.n,
            "exact": signed.exact.astype(int),
            "p_normal": signed.p_normal,
        },
    )
    above = (signed.differences > 0).sum(axis=1)
    below = signed.n - above
    outcomes[Test.SIGN] = Outcome(
        paired.binomial_p(above, below), above - below + 0.0, {"above": above, "below": below}
    )
    if design is not Design.DATASETS:
        outcomes[Test.PAIRED_T] = paired.t_test(*plain, blocks - 1, settings.alpha)
    if Test.NEMENYI in deciders and (deciding is Test.NEMENYI or design is Design.DATASETS):
        gap = ranks.mean(axis=0)[second] - ranks.mean(axis=0)[first]
        q = abs(gap) / rank_error(blocks, models) * math.sqrt(2)
        outcomes[Test.NEMENYI] = Outcome(
            paired.range_tail(q, models), gap if higher else -gap, {"q": q}
        )

    if outcomes[deciding].margin is None:
        effect_name = "rank-biserial r"
        effects = outcomes[Test.WILCOXON].lean / np.maximum(signed.w_plus + signed.w_minus, 1)
    else:
        effect_name, effects = (
            "Cohen's dz",
            outcomes[Test.PAIRED_T].figures["t"] / math.sqrt(blocks),
        )
    if design is not Design.REPEATED and blocks < (
        needed := fewest_pairs(settings.alpha / len(first))
    ):
        notes.append(
            f"With {counted(blocks, BLOCK_NOUNS[design])} Wilcoxon's test can never reject at "
            f"α = {amount(settings.alpha)}{f' among {len(first):,} pairs' if len(first) > 1 else ''}: "
            f"that takes {needed}."
        )
    return Verdict(
        design, results.metric, higher, settings, results.models, blocks, values.mean(axis=0),
        first, second, outcomes, deciding, deciders, notes,
        values=values,
        block_names=results.blocks,
        ranks=ranks,
        differences=signed.differences,
        friedman=friedman(ranks, settings.alpha) if models > 2 else None,
        test_over_train=ratio,
        negligible=negligible,
        chances=chances,
        effects=effects,
        effect_name=effect_name,
    )  # fmt: skip


def _complete(results: Results, noun: str, notes: list[str]) -> Results:
    """The models that have values, on the blocks where they all have one."""
    missing = np.isnan(results.values)
    if missing.all():
        raise InputError("There are no values to compare yet.")
    if (abs(results.values) > _LARGEST_VALUE).any():
        raise InputError(f"A value is past the limit of {_LARGEST_VALUE:g}.")
    empty = missing.all(axis=0)
    models = np.array(results.models, dtype=object)
    blocks = np.array(results.blocks, dtype=object)
    if empty.any():
        notes.append(f"Left out for having no values: {listed(models[empty])}.")
    gaps = missing[:, ~empty].any(axis=1)
    if gaps.any():
        lacking = listed(models[~empty & missing.any(axis=0)])
        notes.append(
            f"Left out {counted(int(gaps.sum()), noun)} ({listed(blocks[gaps])}) "
            f"with no value for {lacking}: every model is compared on the same {noun}s."
        )
    if (~gaps).sum() < 2 <= (~empty).sum():
        whole = int((~gaps).sum())
        raise InputError(
            f"A comparison needs two or more {noun}s with a value for every model, and there {'is one' if whole else 'are none'}."
        )
    return replace(
        results,
        blocks=tuple(blocks[~gaps]),
        models=tuple(models[~empty]),
        values=results.values[np.ix_(~gaps, ~empty)],
    )


def _overlap(results: Results, settings: Settings, design: Design, notes: list[str]) -> float:
    if ratio := settings.test_over_train or results.test_over_train:
        return ratio
    blocks = len(results.blocks)
    if design is Design.REPEATED:
        folds = min(blocks, 10)
        notes.append(
            f"The data does not give the size of the splits, so test over training size is taken "
            f"as 1/{folds - 1}. Set it if that is wrong: it is 0.43 for 70/30 splits."
        )
        return 1 / (folds - 1)
    if blocks > 20:
        notes.append(
            f"The {blocks:,} rows are taken as the folds of one run. If they are repeats, "
            "say so and set test over training size, or the test will be too bold."
        )
    return 1 / (blocks - 1)


def _negligible(values: Floats) -> float:
    """One point for a rate, whether a fraction or a percentage; else 1% of the typical value."""
    top = float(abs(values).max())
    return 0.01 if top <= 1 else 1.0 if top <= 100 else float(f"{abs(values).mean() / 100:.1g}")
