"""A verdict as a methods paragraph, with citations."""

from core.comparison.settings import Test
from core.comparison.verdict import Verdict
from core.comparison.words import headline
from core.text import amount, p_equals

_CITED = {
    Test.CORRECTED_T: "the corrected resampled t-test (Nadeau and Bengio, 2003)",
    Test.WILCOXON: "the Wilcoxon signed-rank test (Wilcoxon, 1945; Demšar, 2006), with zero "
    "differences dropped and mid-ranks for ties",
    Test.SIGN: "the exact sign test, with ties dropped (Demšar, 2006)",
    Test.NEMENYI: "Nemenyi's test on mean ranks (Nemenyi, 1963; Demšar, 2006)",
    Test.DELONG: "DeLong's test for correlated ROC curves "
    "(DeLong, DeLong and Clarke-Pearson, 1988)",
    Test.MCNEMAR: "the exact McNemar test (McNemar, 1947)",
    Test.BOOTSTRAP: "a z-test on the standard error from 1,000 paired bootstrap resamples, "
    "stratified by class (Efron and Tibshirani, 1993)",
}


def methods_paragraph(verdict: Verdict) -> str:
    metric = verdict.metric or "the reported metric"
    direction = "higher" if verdict.higher_is_better else "lower"
    parts = [
        f"{len(verdict.models)} models were compared on {metric} ({direction} is better) over "
        f"{verdict.blocks:,} {verdict.design_name}."
    ]
    if verdict.gated and (friedman := verdict.friedman):
        parts.append(
            f"Friedman's test (Friedman, 1937), corrected for ties, gave χ²({friedman.df}) = "
            f"{friedman.statistic:.2f}, {p_equals(friedman.p)}."
        )
    parts += _test_methods(verdict)
    if verdict.chances is not None:
        parts.append(
            "Posterior chances come from the Bayesian correlated t-test (Corani and Benavoli, "
            f"2015), with differences within ±{amount(verdict.negligible)} taken as negligible."
        )
    return " ".join([*parts, headline(verdict)])


def _test_methods(verdict: Verdict) -> list[str]:
    test, pairs, control = verdict.deciding, len(verdict.first), verdict.settings.control
    which = "They"
    if pairs > 1:
        which = "All pairs" if control is None else f"Each model and {control}"
    parts = [f"{which} were tested with {_CITED[test]}, two-sided at α = {amount(verdict.alpha)}."]
    if test is Test.CORRECTED_T:
        ratio = amount(verdict.test_over_train, 3)
        parts.append(f"The ratio of test to training size was {ratio}.")
    if verdict.cautious_overlap is not None:
        wider = amount(verdict.cautious_overlap, 3)
        parts.append(
            "To allow for unstable learners, a model was called better only if the test also "
            f"rejected with the root of half that ratio, {wider}, in its place."
        )
    if verdict.chosen_thresholds and test is Test.BOOTSTRAP:
        parts.append(
            "The standard error was the larger of those with the thresholds fixed and with the "
            "thresholds chosen again in each resample."
        )
    elif verdict.chosen_thresholds and test is Test.CORRECTED_T:
        parts.append(
            "A model was called better only if a paired bootstrap of the cases, with the "
            "thresholds chosen again in each resample, also rejected."
        )
    if not verdict.can_prove:
        parts.append(
            f"Standard errors were multiplied by {verdict.widening:.2f} for the overlap of the "
            "training sets (Nadeau and Bengio, 2003), and a rejection was taken as suggestive only."
        )
    if pairs > 1 and test is not Test.NEMENYI:
        parts.append(
            f"The p-values were adjusted for {pairs:,} comparisons (Holm, 1979); "
            "intervals were not."
        )
    if verdict.by_ranks:
        kind = "medians" if test is Test.SIGN else "Hodges-Lehmann estimates"
        parts.append(f"Typical differences are {kind} of the non-zero differences.")
    return parts
