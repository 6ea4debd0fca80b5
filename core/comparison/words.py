"""A verdict in words: the headline, why this test, why tests disagree, and the methods."""

from core.comparison.settings import BLOCK_NOUNS, DESIGN_NAMES, Test
from core.comparison.verdict import Level, Pair, Verdict
from core.comparison.wilcoxon import critical_values
from core.data import Design
from core.text import amount, counted, listed, p_equals, percent

NOT_VALID = "Not valid here: the splits overlap"
_IN_A_SENTENCE = {
    Test.CORRECTED_T: "the corrected t-test",
    Test.WILCOXON: "Wilcoxon's test",
    Test.SIGN: "the sign test",
    Test.PAIRED_T: "the plain t-test",
    Test.NEMENYI: "Nemenyi's test",
    Test.DELONG: "DeLong's test",
    Test.MCNEMAR: "McNemar's test",
    Test.BOOTSTRAP: "the paired bootstrap",
}
_CITED = {
    Test.CORRECTED_T: "the corrected resampled t-test (Nadeau and Bengio, 2003)",
    Test.WILCOXON: "the Wilcoxon signed-rank test (Wilcoxon, 1945; Demšar, 2006), with zero "
    "differences dropped and mid-ranks for ties",
    Test.SIGN: "the exact sign test, with ties dropped (Demšar, 2006)",
    Test.NEMENYI: "Nemenyi's test on mean ranks (Nemenyi, 1963; Demšar, 2006)",
    Test.DELONG: "DeLong's test for correlated ROC curves (DeLong, DeLong and Clarke-Pearson, 1988)",
    Test.MCNEMAR: "the exact McNemar test (McNemar, 1947)",
    Test.BOOTSTRAP: "a z-test on the standard error from 1,000 paired bootstrap resamples, "
    "stratified by class (Efron and Tibshirani, 1993)",
}


def key_pair(verdict: Verdict) -> Pair:
    """The pair that the headline gives figures for: the leader and its nearest rival."""
    leader, *rest = verdict.order
    pairs = [pair for other in rest if (pair := verdict.pair(leader, other))]
    return pairs[0]


def size_words(pair: Pair, leader: str) -> str:
    """How far `leader` is ahead of the other, with the interval."""
    verdict = pair.verdict
    turn = verdict.sign * (1 if leader == pair.a else -1)
    estimate, interval = pair.size
    typical = "typically " if verdict.outcomes[verdict.deciding].margin is None else ""
    metric = f" in {verdict.metric}" if verdict.metric else ""
    words = f"{typical}by {amount(turn * estimate, 3)}{metric}"
    if interval is None:
        return words
    low, high = sorted(turn * end for end in interval)
    return f"{words} ({percent(1 - verdict.alpha)} interval {amount(low, 3)} to {amount(high, 3)})"


def _p_words(pair: Pair, test: Test | None = None) -> str:
    p = pair.p_adjusted(test)
    if p is None:
        return "no p, since the differences have no spread"
    return ("adjusted " if len(pair.verdict.pairs) > 1 else "") + p_equals(p)


def pair_sentence(pair: Pair) -> str:
    if pair.identical:
        noun = BLOCK_NOUNS[pair.verdict.design]
        return f"Not enough evidence: {pair.a} and {pair.b} have the same value on every {noun}."
    leader = pair.favoured()
    if leader is None:
        return f"Not enough evidence that {pair.a} and {pair.b} differ: neither is ahead."
    other = pair.b if leader == pair.a else pair.a
    size = size_words(pair, leader)
    if pair.level is Level.BETTER:
        return f"{leader} is better than {other}, {size}; {_p_words(pair)}."
    if pair.level is Level.SUGGESTIVE:
        return (
            f"Suggestive, not proven: {leader} leads {other} {size}. Wilcoxon's test rejects "
            f"({_p_words(pair, Test.WILCOXON)}), the corrected t-test does not ({_p_words(pair)})."
        )
    friedman = pair.verdict.friedman
    why = (
        f"Friedman {p_equals(friedman.p)}"
        if friedman and pair.verdict.held_back
        else _p_words(pair)
    )
    return f"Not enough evidence that {leader} is better than {other}: it leads {size}; {why}."


def headline(verdict: Verdict) -> str:
    pair = key_pair(verdict)
    if len(verdict.models) == 2:
        return pair_sentence(pair)
    control = verdict.settings.control
    name = control or verdict.models[verdict.order[0]]
    own = [each for each in verdict.pairs if name in (each.a, each.b)]
    place = {verdict.models[model]: rank for rank, model in enumerate(verdict.order)}
    own.sort(key=lambda each: place[each.b if each.a == name else each.a])
    beaten = [each.b if each.a == name else each.a for each in own if each.better == name]
    beating = [each.better for each in own if each.better not in (None, name)]
    if len(beaten) == len(own):
        rival = pair.b if pair.a == name else pair.a
        others = "both other models" if len(own) == 2 else f"all {len(own)} other models"
        return f"{name} is better than {others}. It leads {rival} {size_words(pair, name)}; {_p_words(pair)}."
    parts = [f"{name} is better than {listed(beaten, 4)}."] if beaten else []
    if beating:
        parts.insert(
            0, f"{listed(beating, 4)} {'is' if len(beating) == 1 else 'are'} better than {name}."
        )
    if not parts and (elsewhere := int(verdict.proven.sum())):
        return f"{pair_sentence(pair)} {counted(elsewhere, 'other pair').capitalize()} {'differs' if elsewhere == 1 else 'differ'}."
    undecided = [each for each in own if each.better is None]
    return " ".join([*parts, pair_sentence(undecided[0] if undecided and not control else pair)])


def why_this_test(verdict: Verdict) -> str:
    test = _IN_A_SENTENCE[verdict.deciding]
    if verdict.deciding is not verdict.deciders[0]:
        bold = " It takes the folds as independent, so it rejects too often." * (
            verdict.design is Design.FOLDS
        )
        pool = " Its answer for two models depends on the others." * (
            verdict.deciding is Test.NEMENYI
        )
        return f"You chose {test} to decide.{bold}{pool}"
    reason = {
        Design.CASES: "The models were tested on the same cases, so {} decides. It speaks of these "
        "trained models, not of the methods behind them.",
        Design.FOLDS: "Folds share training rows, so {} decides: it allows for that overlap.",
        Design.REPEATED: "Repeated splits use the same rows again, so only {} is valid: the others "
        "call equal learners different about half the time.",
        Design.DATASETS: "Values from separate data sets are not on one scale, so {} decides: it "
        "goes by ranks.",
    }[verdict.design].format(test)
    gate = " Friedman's test has to find some difference first." * (
        verdict.friedman is not None and verdict.design is Design.DATASETS
    )
    holm = len(verdict.pairs) > 1
    return reason + gate + f" Each p is adjusted for {len(verdict.pairs):,} pairs (Holm)." * holm


def disagreement(pair: Pair) -> str:
    """Why the listed tests do not all say the same of this pair; empty where they do."""
    verdict = pair.verdict
    decided = pair.level is Level.BETTER
    others = [
        t
        for t in verdict.outcomes
        if verdict.valid(t) and verdict.rejects(t)[pair.place] != decided
    ]
    if not others:
        return ""
    if verdict.held_back:
        return "Friedman's test finds no difference among the models, so no single pair counts."
    names = listed(_IN_A_SENTENCE[test] for test in others)
    names, verb = names[0].upper() + names[1:], "" if len(others) > 1 else "s"
    if not decided and verdict.deciding is Test.CORRECTED_T:
        return f"{names} reject{verb} only by taking the folds as independent, which they are not."
    if Test.CORRECTED_T in others:
        return (
            "The corrected t-test differs because it allows for the training rows that folds share."
        )
    uses = {
        Test.SIGN: "the sign test only counts wins",
        Test.WILCOXON: "Wilcoxon's test ranks the differences and so ignores how large they are",
        Test.NEMENYI: "Nemenyi's test goes by ranks among all the models",
        Test.PAIRED_T: "the plain t-test goes by the mean",
    }
    reasons = listed(uses[test] for test in others if test in uses)
    return f"The tests differ because {reasons}."


def test_details(pair: Pair, test: Test) -> str:
    f = {key: amount(value, 4) for key, value in pair.figures(test).items()}
    match test:
        case Test.WILCOXON:
            n = int(pair.figures(test)["n"] or 0)
            bounds = critical_values(n, pair.verdict.alpha)
            critical = f"critical {bounds[0]} and {bounds[1]}" if bounds else "too few to reject"
            way = "exact" if pair.figures(test)["exact"] else "normal approximation"
            return f"W+ = {f['w_plus']}, W− = {f['w_minus']}, n = {n}; {critical}; {way}"
        case Test.CORRECTED_T | Test.PAIRED_T:
            return f"t = {f['t']}, df = {f['df']}"
        case Test.SIGN:
            return f"{pair.a} higher on {f['above']}, lower on {f['below']}"
        case Test.MCNEMAR:
            return f"only {pair.a} right on {f['only_a']}, only {pair.b} on {f['only_b']}"
        case Test.NEMENYI:
            return f"q = {f['q']}"
        case _:
            return f"z = {f['z']}, standard error {f['standard_error']}"


def test_conclusion(pair: Pair, test: Test) -> str:
    if not pair.verdict.valid(test):
        return NOT_VALID
    if pair.p(test) is None:
        return "Cannot be made: no spread"
    rejects = pair.verdict.rejects(test)[pair.place]
    return f"Rejects, for {pair.favoured(test)}" if rejects else "Does not reject"


def chances_sentence(pair: Pair) -> str:
    if pair.chances is None:
        return ""
    first, neither, second = (
        f"{chance:.0%}" if 0.005 < chance < 0.995 else "under 1%" if chance < 0.5 else "over 99%"
        for chance in pair.chances
    )
    return (
        f"Chances (Bayesian correlated t): {pair.a} better {first}, "
        f"within ±{amount(pair.verdict.negligible)} {neither}, {pair.b} better {second}."
    )


def methods_paragraph(verdict: Verdict) -> str:
    noun, metric = BLOCK_NOUNS[verdict.design], verdict.metric or "the reported metric"
    direction = "higher" if verdict.higher_is_better else "lower"
    parts = [
        f"{len(verdict.models)} models were compared on {metric} ({direction} is better) over "
        f"{verdict.blocks:,} {DESIGN_NAMES[verdict.design] if verdict.blocks != 1 else noun}."
    ]
    friedman = verdict.friedman
    if friedman and (verdict.design is Design.DATASETS or verdict.deciding is Test.NEMENYI):
        parts.append(
            f"Friedman's test (Friedman, 1937), corrected for ties, gave χ²({friedman.df}) = "
            f"{friedman.statistic:.2f}, {p_equals(friedman.p)}."
        )
    control = verdict.settings.control
    which = (
        "They were"
        if len(verdict.pairs) == 1
        else f"Each model and {control} were"
        if control
        else "All pairs were"
    )
    parts.append(
        f"{which} tested with {_CITED[verdict.deciding]}, two-sided at α = {amount(verdict.alpha)}."
    )
    if verdict.deciding is Test.CORRECTED_T:
        parts.append(
            f"The ratio of test to training size was {amount(verdict.test_over_train, 3)}."
        )
    if len(verdict.pairs) > 1 and verdict.deciding is not Test.NEMENYI:
        parts.append(
            f"The p-values were adjusted for {len(verdict.pairs):,} comparisons (Holm, 1979); "
            "intervals were not."
        )
    if verdict.outcomes[verdict.deciding].margin is None:
        parts.append("Differences are Hodges-Lehmann estimates.")
    if verdict.chances is not None:
        parts.append(
            "Posterior chances come from the Bayesian correlated t-test (Corani and Benavoli, 2015), "
            f"with differences within ±{amount(verdict.negligible)} taken as negligible."
        )
    return " ".join([*parts, headline(verdict)])
