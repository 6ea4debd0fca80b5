"""Compares models over folds, repeated splits or data sets."""

import math
import re
from dataclasses import replace

import numpy as np

from core.comparison import paired
from core.comparison.friedman import friedman, rank_error
from core.comparison.overlap import cautious_overlap
from core.comparison.paired import Outcome
from core.comparison.ranks import noise, ranks_by_block
from core.comparison.settings import BLOCK_NOUNS, DECIDERS, DESIGN_NAMES, Settings, Test
from core.comparison.verdict import Verdict, pair_places
from core.comparison.wilcoxon import SignedRanks, fewest_pairs
from core.data import Design, Floats, Integers, Results
from core.errors import InputError, Progress, no_progress
from core.text import amount, counted, listed

_LARGEST_VALUE = 1e150
_NOT_A_RATE = re.compile("cost|loss|entropy|time|sec|mse|mae|size", re.IGNORECASE)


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
    table = _complete(results, BLOCK_NOUNS[design], notes)
    first, second = pair_places(table.models, settings.control)
    deciding, deciders = _deciders(design, len(table.models), settings)
    signed = SignedRanks.of(table.values.T[first], table.values.T[second])
    ranks = ranks_by_block(table.values, results.higher_is_better)
    verdict = Verdict(
        design=design,
        metric=table.metric,
        higher_is_better=results.higher_is_better,
        settings=settings,
        models=table.models,
        blocks=len(table.blocks),
        means=table.values.mean(axis=0),
        first=first,
        second=second,
        outcomes={Test.WILCOXON: _wilcoxon(signed, progress), Test.SIGN: _sign(signed)},
        deciding=deciding,
        deciders=deciders,
        notes=notes,
        values=table.values,
        block_names=table.blocks,
        ranks=ranks,
        differences=signed.differences,
        friedman=friedman(ranks, settings.alpha) if len(table.models) > 2 else None,
        effects=(signed.w_plus - signed.w_minus) / np.maximum(signed.w_plus + signed.w_minus, 1),
        effect_name="Rank-biserial r",
    )
    if design is not Design.DATASETS:
        ratio = _overlap(results, settings, design, notes)
        verdict = _with_t_tests(verdict, table, signed.differences, ratio)
    if Test.NEMENYI in deciders and (deciding is Test.NEMENYI or design is Design.DATASETS):
        verdict.outcomes[Test.NEMENYI] = _nemenyi(verdict, ranks)
    if design is not Design.REPEATED:
        _note_too_few(verdict, notes)
    return verdict


def _deciders(design: Design, models: int, settings: Settings) -> tuple[Test, tuple[Test, ...]]:
    """The test that decides, and all that may."""
    all_pairs = models > 2 and settings.control is None
    deciders = tuple(test for test in DECIDERS[design] if all_pairs or test is not Test.NEMENYI)
    where = f"here, on {DESIGN_NAMES[design]}"
    if settings.test in DECIDERS[design]:
        where = "here, since it is for all pairs of three or more models"
    return settings.deciding(deciders, where), deciders


def _wilcoxon(signed: SignedRanks, progress: Progress) -> Outcome:
    figures: dict[str, Floats | Integers] = {
        "w_plus": signed.w_plus,
        "w_minus": signed.w_minus,
        "n": signed.n,
        "exact": signed.exact.astype(int),
        "p_normal": signed.p_normal,
    }
    return Outcome(signed.p(progress), signed.w_plus - signed.w_minus, figures)


def _sign(signed: SignedRanks) -> Outcome:
    above = (signed.differences > 0).sum(axis=1)
    below = signed.n - above
    lean = (above - below).astype(float)
    return Outcome(paired.binomial_p(above, below), lean, {"above": above, "below": below})


def _nemenyi(verdict: Verdict, ranks: Floats) -> Outcome:
    blocks, models = ranks.shape
    mean_ranks = ranks.mean(axis=0)
    gap = mean_ranks[verdict.second] - mean_ranks[verdict.first]
    error = np.full(len(gap), rank_error(blocks, models))
    q = abs(gap) / error * math.sqrt(2)
    p = paired.range_tail(q, models)
    return Outcome(p, verdict.sign * gap, {"q": q}, parts={"standard_error": error})


def _with_t_tests(verdict: Verdict, table: Results, differences: Floats, ratio: float) -> Verdict:
    columns = table.values.T
    tolerance = noise(columns[verdict.first], columns[verdict.second]).max(axis=1)
    corrected = paired.t_test(differences, tolerance, ratio, verdict.alpha)
    plain = paired.t_test(differences, tolerance, 0, verdict.alpha)
    negligible = verdict.settings.negligible
    if negligible is None:
        negligible = _negligible(table)
    outcomes = {Test.CORRECTED_T: corrected, **verdict.outcomes, Test.PAIRED_T: plain}
    if verdict.deciding is Test.CORRECTED_T:
        effects = plain.figures["t"] / math.sqrt(verdict.blocks)
        verdict = replace(verdict, effects=effects, effect_name="Cohen's dz")
        wider = cautious_overlap(ratio, verdict.blocks, verdict.design is Design.REPEATED)
        if not math.isclose(wider, ratio):
            cautious = paired.t_test(differences, tolerance, wider, verdict.alpha)
            verdict = replace(verdict, cautious_p=cautious.p, cautious_overlap=wider)
    return replace(
        verdict,
        outcomes=outcomes,
        test_over_train=ratio,
        negligible=negligible,
        chances=paired.chances(corrected, negligible),
    )


def _note_too_few(verdict: Verdict, notes: list[str]) -> None:
    pairs = len(verdict.first)
    needed = fewest_pairs(verdict.alpha / pairs)
    if verdict.blocks < needed:
        among = f" among {pairs:,} pairs" if pairs > 1 else ""
        notes.append(
            f"With {counted(verdict.blocks, BLOCK_NOUNS[verdict.design])} Wilcoxon's test can "
            f"never reject at α = {amount(verdict.alpha)}{among}: that takes {needed}."
        )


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
        found = "are none" if gaps.all() else "is one"
        need = f"A comparison needs two or more {noun}s with a value for every model"
        raise InputError(f"{need}, and there {found}.")
    return replace(
        results,
        blocks=tuple(blocks[~gaps]),
        models=tuple(models[~empty]),
        values=results.values[np.ix_(~gaps, ~empty)],
    )


def _overlap(results: Results, settings: Settings, design: Design, notes: list[str]) -> float:
    """Test size over training size."""
    if settings.test_over_train:
        return settings.test_over_train
    # A fold that lacks a value for some model was still a part of the run.
    blocks = int((~np.isnan(results.values)).any(axis=1).sum())
    if design is Design.REPEATED and not results.test_over_train:
        folds = min(blocks, 10)
        notes.append(
            f"The data does not give the size of the splits, so test over training size is taken "
            f"as 1/{folds - 1}. Set it if that is wrong: it is 0.43 for 70/30 splits."
        )
        return 1 / (folds - 1)
    ratio = results.test_over_train or 1 / (blocks - 1)
    if design is Design.FOLDS and ratio < 1 / 20:
        notes.append(
            f"The {blocks:,} rows are taken as the folds of one run. If they are repeats, "
            "say so and set test over training size, or the test will be too bold."
        )
    return ratio


def _negligible(table: Results) -> float:
    """One point for a rate, whether a fraction or a percentage; else 1% of the typical value."""
    sizes = abs(table.values)
    if sizes.max() > 100 or _NOT_A_RATE.search(table.metric):
        return float(f"{sizes.mean() / 100:.1g}")
    return 0.01 if sizes.max() <= 1 else 1.0
