"""One split's work. Its rows are prepared and resampled once, and shared by all the learners.

Test rows reach only `Fitter.probabilities`, to be predicted, so nothing here can leak them.
"""

from dataclasses import dataclass, field, replace

import numpy as np

from core.data import DataSet, Floats
from core.errors import InputError
from core.experiment import cleaning, sampling
from core.experiment.costs import cheapest
from core.experiment.learners import Fitter
from core.experiment.prepare import Rows, prepared
from core.experiment.setup import Combination, Learner, Remedy, Setup
from core.experiment.splits import Split, features_of, rarest
from core.experiment.workers import Checkpoint, Shared


@dataclass(frozen=True, eq=False)
class Fold:
    """`number` is the split's place in the run. With the seed it fixes every random choice."""

    dataset: DataSet
    setup: Setup
    split: Split
    number: int
    shared: Shared = field(default_factory=Shared, repr=False)

    @property
    def seed(self) -> int:
        sequence = np.random.SeedSequence([self.setup.validation.seed, self.number])
        # Well under 2**32, the most that scikit-learn takes, so that it can be added to.
        return int(sequence.generate_state(1)[0]) // 2

    @property
    def rows(self) -> tuple[Rows, Rows]:
        """The training rows and the test rows."""

        def prepare() -> tuple[Rows, Rows]:
            features, split = features_of(self.dataset, self.setup), self.split
            return prepared(features, self.dataset.truth, split.train, split.test)

        return self.shared.get("rows", prepare)

    def resampled(self, remedy: Remedy, checkpoint: Checkpoint) -> Rows:
        return self.shared.get(remedy, lambda: self._resample(remedy, checkpoint))

    def _resample(self, remedy: Remedy, checkpoint: Checkpoint) -> Rows:
        train = self.rows[0]
        by_distance = remedy not in (Remedy.OVER, Remedy.UNDER)
        if not np.ptp(train.truth) or (by_distance and not train.has_features):
            return train
        # Named before any row goes: after condensing, the majority may be the smaller class.
        rare, seed = rarest(train.truth), self.seed
        match remedy:
            case Remedy.OVER:
                return sampling.over_sampled(train, seed)
            case Remedy.UNDER:
                return sampling.under_sampled(train, seed)
            case Remedy.TOMEK:
                return cleaning.without_tomek_links(train, rare, checkpoint)
            case Remedy.CNN:
                return cleaning.condensed(train, rare, seed, checkpoint)
            case Remedy.OSS:
                return cleaning.one_sided(train, rare, seed, checkpoint)
            case Remedy.CNN_TOMEK:
                few = self.resampled(Remedy.CNN, checkpoint)
                return cleaning.without_tomek_links(few, rare, checkpoint)
            case Remedy.NCL:
                return cleaning.neighbourhood_cleaned(train, rare, checkpoint)
            case Remedy.SMOTE:
                neighbours = int(self.setup.knob("smote.k"))
                return sampling.with_smote(train, neighbours, seed, self.dataset.classes)
            case Remedy.SMOTE_TOMEK:
                many = self.resampled(Remedy.SMOTE, checkpoint)
                return many.take(~cleaning.in_tomek_link(many, checkpoint))
            case Remedy.SMOTE_ENN:
                many = self.resampled(Remedy.SMOTE, checkpoint)
                return many.take(~cleaning.outvoted(many, checkpoint))
        return train

    def _fitter(self, learner: Learner, checkpoint: Checkpoint) -> Fitter:
        return Fitter(learner, self.setup, len(self.dataset.classes), self.seed, checkpoint)

    def probabilities(
        self, combination: Combination, costs: Floats, positive: int, checkpoint: Checkpoint
    ) -> Floats:
        """Of the test rows. Only MetaCost looks at the costs."""
        learner, remedy = combination
        fitter = self._fitter(learner, checkpoint)
        if remedy is Remedy.METACOST:
            # Domingos (1999). The test rows keep their real classes.
            bagged = self.shared.get(("bagged", learner), lambda: self._bagged(fitter))
            train = self.rows[0].relabelled(cheapest(bagged, costs, positive))
        else:
            train = self.resampled(remedy, checkpoint)
        if not len(train):
            raise InputError("The cleaning dropped every training row of a split.")
        return fitter.probabilities(train, self.rows[1])

    def _bagged(self, fitter: Fitter) -> Floats:
        """The training rows' probabilities, averaged over models trained on bootstrap samples."""
        train, random = self.rows[0], np.random.default_rng(self.seed)
        bags = int(self.setup.knob("metacost.bags"))
        total = np.zeros((len(train), fitter.class_count))
        for _ in range(bags):
            bag = train.take(random.integers(len(train), size=len(train)))
            total += replace(fitter, seed=int(random.integers(2**31))).probabilities(bag, train)
        return total / bags
