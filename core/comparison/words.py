"""A verdict in words: the headline, why this test, why tests disagree, and the methods."""

from core.comparison.settings import BLOCK_NOUNS, Test
from core.comparison.verdict import Level, Pair, Verdict
from core.comparison.wilcoxon import critical_values
from core.data import Design
from core.text import amount, listed, p_equals, percent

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
_GOES_BY = {
    Test.CORRECTED_T: "goes by the mean and allows for shared training rows",
    Test.WILCOXON: "goes by the ranks of the differences",
    Test.SIGN: "only counts wins",
    Test.PAIRED_T: "goes by the mean",
    Test.NEMENYI: "goes by ranks among all the models",
    Test.DELONG: "takes its standard error from a formula",
    Test.MCNEMAR: "is exact",
    Test.BOOTSTRAP: "takes its standard error from resamples",
}
_WHY = {
    Design.CASES: "The models were tested on the same cases, so {} decides. It speaks of these "
    "trained models, not of the methods behind them.",
    Design.FOLDS: "Folds share training rows, so {} decides: it allows for that overlap.",
    Design.REPEATED: "Repeated splits use the same rows again, so only {} is valid: the others "
    "call equal learners different about half the time.",
    Design.DATASETS: "Values from separate data sets are not on one scale, so {} decides: it "
    "goes by ranks.",
}
_WHY_LEAVE_ONE_OUT = (
    "Leave-one-out's folds share nearly all their training rows. Even widened for that, {} "
    "finds leads between equal learners, so it can only suggest one. Repeated 3-fold validation "
    "can prove it."
)
_MOST_NAMED_PAIRS = 3


def key_pair(verdict: Verdict) -> Pair:
    """The pair that the headline gives figures for: the leader and its nearest rival."""
    leader, *rest = verdict.order
    pairs = [pair for other in rest if (pair := verdict.pair(leader, other))]
    return pairs[0]


def size_words(pair: Pair, leader: str) -> str:
    """How far `leader` is ahead of the other, with the interval."""
    verdict = pair.verdict
    turn = verdict.sign * (1 if leader == pair.a else -1)
    if verdict.deciding is Test.NEMENYI and verdict.friedman and verdict.mean_ranks is not None:
        a, b = (verdict.mean_ranks[verdict.models.index(name)] for name in (pair.a, pair.b))
        critical = verdict.friedman.critical_difference
        return f"by {abs(a - b):.2f} in mean rank (critical difference {critical:.2f})"
    estimate, interval = pair.size
    words = f"by {amount(turn * estimate, 3)}"
    if verdict.metric:
        words += f" in {verdict.metric}"
    if verdict.by_ranks:
        level = pair.record[1] if pair.record else 0
        words = f"typically {words} where they differ" if level else f"typically {words}"
    if interval is None:
        return words
    low, high = sorted(turn * end for end in interval)
    return f"{words} ({percent(1 - verdict.alpha)} interval {amount(low, 3)} to {amount(high, 3)})"


def _p_words(pair: Pair, test: Test | None = None) -> str:
    p = pair.p_adjusted(test)
    if p is None:
        return "no p, since the differences have no spread"
    return ("adjusted " if len(pair.verdict.pairs) > 1 else "") + p_equals(p)


def _doubt(pair: Pair) -> str:
    if pair.p_cautious is None:
        return f"The test rejects ({_p_words(pair)}), but leave-one-out cannot prove a lead."
    verdict = pair.verdict
    causes = ["unstable learners"] if verdict.cautious_overlap else []
    causes += ["the luck of the thresholds"] if verdict.chosen_thresholds else []
    return (
        f"The corrected t-test rejects ({_p_words(pair)}), but not once it allows for "
        f"{listed(causes)} ({p_equals(pair.p_cautious)})."
    )


def pair_sentence(pair: Pair) -> str:
    if pair.identical:
        noun = BLOCK_NOUNS[pair.verdict.design]
        return f"Not enough evidence: {pair.a} and {pair.b} have the same value on every {noun}."
    leader = pair.favoured()
    if leader is None:
        return f"Not enough evidence that {pair.a} and {pair.b} differ: neither is ahead."
    other, size = pair.other_than(leader), size_words(pair, leader)
    if pair.level is Level.BETTER:
        return f"{leader} is better than {other}, {size}; {_p_words(pair)}."
    if pair.doubted:
        return f"Suggestive, not proven: {leader} leads {other} {size}. {_doubt(pair)}"
    if pair.level is Level.SUGGESTIVE:
        return (
            f"Suggestive, not proven: {leader} leads {other} {size}. Wilcoxon's test rejects "
            f"({_p_words(pair, Test.WILCOXON)}), the corrected t-test does not ({_p_words(pair)})."
        )
    why = _p_words(pair)
    if pair.verdict.held_back and pair.verdict.friedman:
        why = f"Friedman {p_equals(pair.verdict.friedman.p)}"
    return f"Not enough evidence that {leader} is better than {other}: it leads {size}; {why}."


def headline(verdict: Verdict) -> str:
    """With many models it speaks of the leader, or of the control where there is one."""
    pair = key_pair(verdict)
    if len(verdict.models) == 2:
        return pair_sentence(pair)
    subject = verdict.order[0]
    if verdict.settings.control is not None:
        subject = verdict.models.index(verdict.settings.control)
    name = verdict.models[subject]
    own = [each for other in verdict.order if (each := verdict.pair(subject, other))]
    beaten = [each.other_than(name) for each in own if each.better == name]
    beating = [each.other_than(name) for each in own if each.better not in (None, name)]
    undecided = [each for each in own if each.better is None]
    if len(beaten) == len(own):
        others = "both other models" if len(own) == 2 else f"all {len(own)} other models"
        lead = f"It leads {own[0].other_than(name)} {size_words(own[0], name)}"
        return f"{name} is better than {others}. {lead}; {_p_words(own[0])}."
    if not beaten and not beating:
        return f"{pair_sentence(pair)} {_other_pairs(verdict)}".strip()
    parts = []
    if len(beating) == 1:
        parts.append(pair_sentence(next(each for each in own if each.better == beating[0])))
    elif beating:
        parts.append(f"{listed(beating, 4)} are better than {name}.")
        best = next(each for each in own if each.better == beating[0])
        parts.append(f"{beating[0]} leads it {size_words(best, beating[0])}; {_p_words(best)}.")
    if beaten:
        parts.append(f"{name} is better than {listed(beaten, 4)}.")
    if undecided and not beating:
        parts.append(pair_sentence(undecided[0]))
    return " ".join(parts)


def _other_pairs(verdict: Verdict) -> str:
    """The pairs that are proven to differ, where none of them has the leader in it."""
    found = []
    for model in verdict.order:
        name = verdict.models[model]
        own = [pair for other in verdict.order if (pair := verdict.pair(model, other))]
        if beaten := [pair.other_than(name) for pair in own if pair.better == name]:
            found.append(f"{name} is better than {listed(beaten, 4)}")
    if len(found) > _MOST_NAMED_PAIRS:
        found = [*found[: _MOST_NAMED_PAIRS - 1], f"in all, {verdict.proven.sum():,} pairs differ"]
    return f"Among the others, {'; '.join(found)}." if found else ""


def why_this_test(verdict: Verdict) -> str:
    test = _IN_A_SENTENCE[verdict.deciding]
    if verdict.deciding is verdict.deciders[0]:
        reason = _WHY_LEAVE_ONE_OUT if verdict.leave_one_out else _WHY[verdict.design]
        parts = [reason.format(test)]
    else:
        parts = [f"You chose {test} to decide."]
        if verdict.design is Design.FOLDS or verdict.leave_one_out:
            parts.append("It takes the folds as independent, so it rejects too often.")
    if verdict.chosen_thresholds and verdict.deciding is Test.MCNEMAR:
        parts.append("It takes the rule's thresholds as given, so it rejects too often.")
    elif verdict.chosen_thresholds:
        parts.append("A lead must allow for the luck of the rule's thresholds.")
    if verdict.cautious_overlap is not None:
        parts.append("With test parts this small, a lead must also allow for unstable learners.")
    if verdict.gated:
        parts.append("Friedman's test has to find some difference first.")
    if verdict.deciding is Test.NEMENYI:
        parts.append("Nemenyi's answer for two models depends on the others.")
    elif len(verdict.first) > 1:
        parts.append(f"Each p is adjusted for {len(verdict.first):,} pairs (Holm).")
    return " ".join(parts)


def disagreement(pair: Pair) -> str:
    """Why the listed tests do not all say the same of this pair; empty where they do."""
    verdict = pair.verdict
    decided = pair.level is Level.BETTER or pair.doubted
    valid = [test for test in verdict.outcomes if verdict.valid(test)]
    others = [test for test in valid if verdict.rejects(test)[pair.place] != decided]
    if not others:
        return ""
    if verdict.held_back:
        return "Friedman's test finds no difference among the models, so no single pair counts."
    if pair.p(verdict.deciding) is None:
        return "The difference is the same every time, which leaves no spread to judge it by."
    if not decided and (verdict.deciding is Test.CORRECTED_T or not verdict.can_prove):
        names = listed(_IN_A_SENTENCE[test] for test in others)
        subject = names[0].upper() + names[1:]
        verb = "reject" if len(others) > 1 else "rejects"
        return f"{subject} {verb} only by taking the folds as independent, which they are not."
    reasons = [f"{_IN_A_SENTENCE[test]} {_GOES_BY[test]}" for test in (verdict.deciding, *others)]
    return f"The tests differ because {reasons[0]}, while {listed(reasons[1:])}."


def test_details(pair: Pair, test: Test) -> str:
    figures = pair.figures(test)
    shown = {key: amount(value, 4) for key, value in figures.items()}
    match test:
        case Test.WILCOXON:
            n = int(figures["n"] or 0)
            bounds = critical_values(n, pair.verdict.alpha)
            critical = f"critical {bounds[0]} and {bounds[1]}" if bounds else "too few to reject"
            way = "exact" if figures["exact"] else "normal approximation"
            return f"W+ = {shown['w_plus']}, W− = {shown['w_minus']}, n = {n}; {critical}; {way}"
        case Test.CORRECTED_T | Test.PAIRED_T:
            return f"t = {shown['t']}, df = {shown['df']}"
        case Test.SIGN:
            return f"{pair.a} higher on {shown['above']}, lower on {shown['below']}"
        case Test.MCNEMAR:
            return f"only {pair.a} right on {shown['only_a']}, only {pair.b} on {shown['only_b']}"
        case Test.NEMENYI:
            return f"q = {shown['q']}"
        case _:
            return f"z = {shown['z']}, standard error {shown['standard_error']}"


def test_conclusion(pair: Pair, test: Test) -> str:
    if not pair.verdict.valid(test):
        return NOT_VALID
    if pair.p(test) is None:
        return "Cannot be made: no spread"
    if pair.doubted and test is pair.verdict.deciding:
        return f"Rejects, for {pair.favoured(test)}, but only suggestively"
    rejects = pair.verdict.rejects(test)[pair.place]
    return f"Rejects, for {pair.favoured(test)}" if rejects else "Does not reject"


def _chance(chance: float) -> str:
    if chance <= 0.005:
        return "under 1%"
    return "over 99%" if chance >= 0.995 else f"{chance:.0%}"


def chances_sentence(pair: Pair) -> str:
    if pair.chances is None:
        return ""
    first, neither, second = map(_chance, pair.chances)
    return (
        f"Chances (Bayesian correlated t): {first} that {pair.a} is better, {neither} that they "
        f"are within ±{amount(pair.verdict.negligible)}, {second} that {pair.b} is better."
    )
