"""All that a comparison finds, and what it adds up to for each pair of models."""

import math
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cached_property
from itertools import combinations

import numpy as np

from core.comparison.friedman import Friedman
from core.comparison.paired import Outcome
from core.comparison.ranks import differences, holm
from core.comparison.settings import DESIGN_NAMES, Settings, Test
from core.comparison.wilcoxon import Estimate, hodges_lehmann, median
from core.data import Design, Floats, Integers, Mask
from core.errors import InputError
from core.text import listed, quoted


class Level(StrEnum):
    BETTER = "better"
    SUGGESTIVE = "suggestive"
    UNPROVEN = "not enough evidence"


def pair_places(models: tuple[str, ...], control: str | None) -> tuple[Integers, Integers]:
    """The first and second model of each pair: all pairs, or each model against the control."""
    if len(models) < 2:
        found = f"only {quoted(models[0])}" if models else "none"
        raise InputError(f"A comparison needs two or more models, and there is {found}.")
    if control is None:
        first, second = np.array(list(combinations(range(len(models)), 2))).T
        return first, second
    if control not in models:
        problem = f"There is no model {quoted(control)}. There is {listed(models, 10)}."
        raise InputError(problem, flag="--control MODEL")
    others = np.delete(np.arange(len(models)), models.index(control))
    return others, np.full(len(others), models.index(control))


def known(value: float) -> float | None:
    return None if math.isnan(value) else float(value)


def _without_noise(estimate: Estimate, scale: float) -> Estimate:
    """The mean of two differences that cancel is 0, not 5.55e-17."""

    def cleaned(value: float) -> float:
        return value if abs(value) > 1e-9 * scale else 0.0

    typical, ends = estimate
    return cleaned(typical), None if ends is None else (cleaned(ends[0]), cleaned(ends[1]))


@dataclass(frozen=True, eq=False)
class Verdict:
    """Arrays run over the models or over the pairs. A pair's difference is first minus second."""

    design: Design
    metric: str
    higher_is_better: bool
    settings: Settings
    models: tuple[str, ...]
    blocks: int
    means: Floats
    first: Integers
    second: Integers
    outcomes: dict[Test, Outcome]
    deciding: Test
    deciders: tuple[Test, ...]
    notes: list[str] = field(default_factory=list)
    metric_key: str = ""
    effects: Floats | None = None
    effect_name: str = ""
    # For leave-one-out: what the bootstrap's standard errors are multiplied by.
    widening: float = 1.0
    # Whether a rule chose the thresholds from the true classes.
    chosen_thresholds: bool = False
    # Where small test parts make the corrected t-test too bold: a wider ratio.
    cautious_overlap: float | None = None
    # The p that allows for these two, where the corrected t-test decides and either applies.
    cautious_p: Floats | None = None
    # The rest is for folds and data sets only.
    values: Floats | None = None
    block_names: tuple[str, ...] = ()
    ranks: Floats | None = None
    differences: Floats | None = None
    friedman: Friedman | None = None
    test_over_train: float | None = None
    negligible: float | None = None
    chances: Floats | None = None

    @property
    def alpha(self) -> float:
        return self.settings.alpha

    @property
    def leave_one_out(self) -> bool:
        return self.widening > 1

    @property
    def design_name(self) -> str:
        return "cases of leave-one-out" if self.leave_one_out else DESIGN_NAMES[self.design]

    @property
    def sign(self) -> int:
        return 1 if self.higher_is_better else -1

    @property
    def by_ranks(self) -> bool:
        """Whether the deciding test goes by ranks or signs, and not by the mean."""
        return self.outcomes[self.deciding].margin is None

    @cached_property
    def mean_differences(self) -> Floats:
        return differences(self.means[self.first, None], self.means[self.second, None])[:, 0]

    @cached_property
    def mean_ranks(self) -> Floats | None:
        return None if self.ranks is None else np.asarray(self.ranks.mean(axis=0))

    @cached_property
    def order(self) -> list[int]:
        """The models from the best; by rank where a rank test decides, and by name in a tie."""
        scale = float(abs(self.means).max()) or 1.0
        by_mean = np.round(-self.sign * self.means / scale, 11)
        by_rank = by_mean if self.mean_ranks is None else self.mean_ranks
        if self.by_ranks and len(self.models) == 2:
            lean = self.sign * self.outcomes[self.deciding].lean[0]
            by_rank = np.where(np.arange(2) == self.first[0], -lean, lean)
        main, then = (by_rank, by_mean) if self.by_ranks else (by_mean, by_rank)
        return sorted(range(len(self.models)), key=lambda m: (main[m], then[m], self.models[m]))

    @property
    def independent_enough(self) -> bool:
        """Whether a test that takes the blocks as independent can be listed at all."""
        return self.design is not Design.REPEATED

    def valid(self, test: Test) -> bool:
        return self.independent_enough or test is Test.CORRECTED_T

    @cached_property
    def adjusted(self) -> dict[Test, Floats]:
        """Nemenyi's p already allows for all pairs."""
        return {t: o.p if t is Test.NEMENYI else holm(o.p) for t, o in self.outcomes.items()}

    @property
    def gated(self) -> bool:
        """Across data sets, no pair counts unless Friedman's test finds some difference."""
        by_friedman = self.design is Design.DATASETS or self.deciding is Test.NEMENYI
        return by_friedman and self.friedman is not None

    @cached_property
    def held_back(self) -> bool:
        return self.gated and self.friedman is not None and self.friedman.p > self.alpha

    def rejects(self, test: Test) -> Mask:
        return self.adjusted[test] <= self.alpha

    @property
    def can_prove(self) -> bool:
        """No allowance makes leave-one-out safe for every learner, so its own test only hints."""
        return not (self.leave_one_out and self.deciding is Test.BOOTSTRAP)

    @cached_property
    def cautious_adjusted(self) -> Floats | None:
        return None if self.cautious_p is None else holm(self.cautious_p)

    @cached_property
    def doubted(self) -> Mask:
        """Where the deciding test rejects, but an unstable learner or threshold could be why."""
        rejects = self.rejects(self.deciding)
        if not self.can_prove:
            return rejects
        if self.cautious_adjusted is None:
            return np.zeros_like(rejects)
        return rejects & (self.cautious_adjusted > self.alpha)

    @cached_property
    def proven(self) -> Mask:
        return self.rejects(self.deciding) & ~self.doubted & (not self.held_back)

    @cached_property
    def suggested(self) -> Mask:
        """The doubted pairs; and on one k-fold run, those that only Wilcoxon's test rejects."""
        if self.design is not Design.FOLDS or self.deciding is not Test.CORRECTED_T:
            return self.doubted
        agree = self.outcomes[Test.WILCOXON].lean * self.outcomes[self.deciding].lean > 0
        return self.doubted | (self.rejects(Test.WILCOXON) & ~self.proven & agree)

    @cached_property
    def pairs(self) -> list["Pair"]:
        return [Pair(self, place) for place in range(len(self.first))]

    @cached_property
    def _pair_of(self) -> dict[tuple[int, int], "Pair"]:
        ends = list(zip(self.first.tolist(), self.second.tolist(), self.pairs, strict=True))
        return {(a, b): pair for a, b, pair in ends} | {(b, a): pair for a, b, pair in ends}

    def pair(self, one: int, other: int) -> "Pair | None":
        return self._pair_of.get((one, other))

    @cached_property
    def bars(self) -> list[tuple[int, int]]:
        """The longest runs of models, by mean rank, that hold no pair proven to differ."""
        by_rank = self.by_rank
        differ = np.zeros((len(by_rank),) * 2, dtype=bool)
        differ[self.first, self.second] = differ[self.second, self.first] = self.proven
        differ = differ[np.ix_(by_rank, by_rank)]
        found: list[tuple[int, int]] = []
        end = 0
        for start in range(len(by_rank)):
            end = max(end, start)
            while end + 1 < len(by_rank) and not differ[end + 1, start : end + 1].any():
                end += 1
            if end > start and (not found or end > found[-1][1]):
                found.append((start, end))
        return found

    @cached_property
    def by_rank(self) -> list[int]:
        ranks = self.mean_ranks
        return self.order if ranks is None else sorted(self.order, key=lambda m: float(ranks[m]))


@dataclass(frozen=True, eq=False)
class Pair:
    """One pair's row of a Verdict."""

    verdict: Verdict
    place: int

    @property
    def a(self) -> str:
        return self.verdict.models[int(self.verdict.first[self.place])]

    @property
    def b(self) -> str:
        return self.verdict.models[int(self.verdict.second[self.place])]

    @property
    def difference(self) -> float:
        return float(self.verdict.mean_differences[self.place])

    def other_than(self, name: str) -> str:
        return self.b if name == self.a else self.a

    def p(self, test: Test) -> float | None:
        return known(self.verdict.outcomes[test].p[self.place])

    def p_adjusted(self, test: Test | None = None) -> float | None:
        return known(self.verdict.adjusted[test or self.verdict.deciding][self.place])

    @property
    def p_cautious(self) -> float | None:
        adjusted = self.verdict.cautious_adjusted
        return None if adjusted is None else known(adjusted[self.place])

    @property
    def doubted(self) -> bool:
        return bool(self.verdict.doubted[self.place])

    def figures(self, test: Test) -> dict[str, float | None]:
        columns = self.verdict.outcomes[test].figures
        own = {key: column[self.place].item() for key, column in columns.items()}
        return {key: None if math.isnan(figure) else figure for key, figure in own.items()}

    def favoured(self, test: Test | None = None) -> str | None:
        """The model that a test leans to, whether or not it rejects."""
        outcome = self.verdict.outcomes[test or self.verdict.deciding]
        lean = self.verdict.sign * outcome.lean[self.place]
        if lean == 0:
            return None
        return self.a if lean > 0 else self.b

    @property
    def level(self) -> Level:
        if self.verdict.proven[self.place]:
            return Level.BETTER
        return Level.SUGGESTIVE if self.verdict.suggested[self.place] else Level.UNPROVEN

    @property
    def better(self) -> str | None:
        return self.favoured() if self.level is Level.BETTER else None

    @property
    def identical(self) -> bool:
        differences = self.verdict.differences
        return differences is not None and not differences[self.place].any()

    @property
    def record(self) -> tuple[int, int, int] | None:
        """The first model's wins, ties and losses."""
        if self.verdict.differences is None:
            return None
        leads = self.verdict.sign * self.verdict.differences[self.place]
        return int((leads > 0).sum()), int((leads == 0).sum()), int((leads < 0).sum())

    @property
    def effect(self) -> float | None:
        return None if self.verdict.effects is None else known(self.verdict.effects[self.place])

    @property
    def chances(self) -> tuple[float, float, float] | None:
        """That the first is better, that the difference is negligible, that the second is."""
        if self.verdict.chances is None or self.p(Test.CORRECTED_T) is None:
            return None
        above, within, below = self.verdict.chances[self.place].tolist()
        return (above, within, below) if self.verdict.higher_is_better else (below, within, above)

    def interval(self, test: Test) -> tuple[float, float] | None:
        margins = self.verdict.outcomes[test].margin
        if margins is None or (margin := known(margins[self.place])) is None:
            return None
        return self.difference - margin, self.difference + margin

    @cached_property
    def size(self) -> Estimate:
        """The difference as the deciding test sees it, and its interval.

        A test on ranks drops the blocks where the two are level, and so does its estimate.
        """
        verdict = self.verdict
        if not verdict.by_ranks or verdict.differences is None:
            return self.difference, self.interval(verdict.deciding)
        own = verdict.differences[self.place]
        if not own.any():
            return 0.0, None
        estimate = median if verdict.deciding is Test.SIGN else hodges_lehmann
        return _without_noise(estimate(own[own != 0], verdict.alpha), float(abs(own).max()))
