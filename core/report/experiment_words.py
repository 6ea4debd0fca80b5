"""An experiment in plain words: the answer, what it rests on, and the methods."""

from collections.abc import Sequence

from core.analysis.experiment import Effect, Finding, Findings
from core.comparison import words
from core.data import DataSet
from core.experiment.names import LEARNERS, REMEDIES, combination_name
from core.experiment.results import Experiment
from core.experiment.setup import (
    COST_REMEDIES,
    KNOBS,
    RESAMPLERS,
    Remedy,
    Scheme,
    Setup,
    Validation,
)
from core.experiment.splits import features_of
from core.reading.choices import Kind, Reading, Role
from core.text import amount, counted, listed, percent, quoted

_MOST_NAMED = 3
_MOST_SPELLED_OUT = 8


def _capitalised(sentence: str) -> str:
    return sentence[:1].upper() + sentence[1:]


def _in_sentence(title: str) -> str:
    """Naive Bayes loses a capital, and SVM and MetaCost do not."""
    first = title.split()[0]
    return title[0].lower() + title[1:] if first.istitle() and first != "Tomek" else title


def _remedies(models: Sequence[Finding], last: str = "and") -> str:
    return listed((REMEDIES[one.trial.remedy].short for one in models), 6, last)


def _having(effect: Effect, models: Sequence[Finding]) -> list[Finding]:
    return [one for one in models if one.change and one.change.effect is effect]


def _effects(models: Sequence[Finding]) -> str:
    """Which of one learner's remedies help, which hurt and which are unproven."""
    clauses = []
    for effect in (Effect.HELPS, Effect.HURTS):
        if own := _having(effect, models):
            verb = effect if len(own) == 1 else effect.removesuffix("s")
            clauses.append(f"{_remedies(own)} {verb}")
    if unclear := _having(Effect.UNCLEAR, models):
        names = _remedies(unclear, "or")
        if len(unclear) > _MOST_NAMED:
            names = f"any of the {'other ' if clauses else ''}{len(unclear)} remedies"
        clauses.append(f"there is not enough evidence that {names} helps")
    return f"{LEARNERS[models[0].trial.learner].title}: {'; '.join(clauses)}."


def _by_learner(findings: Findings) -> list[list[Finding]]:
    """Each learner's tested remedies from the best, and the learner with the best model first."""
    groups: dict[object, list[Finding]] = {}
    for one in sorted(findings.models, key=findings.merit, reverse=True):
        groups.setdefault(one.trial.learner, []).append(one)
    tested = ([one for one in group if one.change] for group in groups.values())
    return [group for group in tested if group]


def _rough(share: float | None) -> str:
    """In whole percents, except near 0 and 100, where the next digit matters."""
    if share is not None and 0.1 <= share <= 0.99:
        share = round(share, 2)
    return percent(share)


def _doing(findings: Findings, one: Finding) -> str:
    recall, fpr = one.rates
    label = quoted(findings.positive_label, 30)
    return f"finds {_rough(recall)} of {label} with {_rough(fpr)} false alarms"


def _trade(findings: Findings, one: Finding) -> str:
    plain, metric = findings.plain(one) or one, findings.metric
    (recall, fpr), (plain_recall, plain_fpr) = one.rates, plain.rates
    before, after = findings.shown(plain.value(metric)), findings.shown(one.value(metric))
    name = "cost per case" if metric == "mean_cost" else "balanced accuracy"
    return (
        f"{one.name} finds {_rough(recall)} of {quoted(findings.positive_label, 30)} instead of "
        f"{_rough(plain_recall)}, with {_rough(fpr)} false alarms instead of {_rough(plain_fpr)}; "
        f"{name} goes from {before} to {after}."
    )


def headline(findings: Findings) -> str:
    best = findings.best
    if findings.optimistic:
        return (
            f"Optimistic: on the very rows that it was trained on, {best.name} gets "
            f"{percent(best.value('accuracy'))} right. Only new rows can tell how good it is."
        )
    if groups := _by_learner(findings):
        return _effects(groups[0])
    if findings.among_all:
        return words.headline(findings.among_all)
    accuracy, baseline = best.value("accuracy"), best.value("baseline_accuracy")
    return (
        f"{best.name} {_doing(findings, best)}. It gets {percent(accuracy)} right, against "
        f"{percent(baseline)} for always answering the largest class."
    )


def details(findings: Findings) -> list[str]:
    """What the headline means in cases found and false alarms, and what it is judged by."""
    groups = _by_learner(findings)
    if not groups:
        return [] if findings.optimistic else [_how_to_test(findings)]
    first = groups[0]
    shown = next(iter(_having(Effect.HELPS, first)), first[0])
    trade = _trade(findings, shown)
    lines = [f"At best, {trade}" if len(first) > 1 else trade, _ranking(first), _doubt(findings)]
    return [line for line in [*lines, _basis(findings), *_other_learners(groups[1:])] if line]


def _doubt(findings: Findings) -> str:
    advice = "Repeated 3-fold validation is the surer test."
    if findings.predictions.leave_one_out:
        return f"Leave-one-out can only suggest that a remedy helps or hurts. {advice}"
    names = [one.name for one in findings.models if one.change and one.change.suggestive]
    if not names:
        return ""
    return f"With test parts this small, the change is suggestive for {listed(names)}. {advice}"


def _other_learners(groups: Sequence[Sequence[Finding]]) -> list[str]:
    models = [one for group in groups for one in group]
    if len(models) <= _MOST_SPELLED_OUT or len(groups) == 1:
        return [_effects(group) for group in groups]
    helped, hurt = (len(_having(effect, models)) for effect in (Effect.HELPS, Effect.HURTS))
    return [
        f"With the other {len(groups)} learners, a remedy helps in {helped} of {len(models)} "
        f"combinations and hurts in {hurt}."
    ]


def _how_to_test(findings: Findings) -> str:
    remedies = findings.experiment.setup.remedies_run
    if Remedy.NONE not in remedies:
        return "To learn whether a remedy helps, run the plain learner beside it."
    if len(remedies) == 1 or len(findings.models) == 1:
        return "To learn whether resampling or MetaCost helps, run it beside the plain learner."
    return "There is too little data to test whether a remedy helps."


def _ranking(models: Sequence[Finding]) -> str:
    better = [one for one in models if one.ranking and one.ranking.effect is Effect.HELPS]
    if better:
        verb = "improves" if len(better) == 1 else "improve"
        return _capitalised(f"{_remedies(better)} {verb} the AUC, which no threshold can do.")
    if _having(Effect.HELPS, models) and all(one.ranking for one in models):
        return "No gain in AUC is proven, so moving the plain learner's threshold may do as much."
    return ""


def _basis(findings: Findings) -> str:
    if findings.metric != "mean_cost":
        return "No error is set to cost more than another, so balanced accuracy decides."
    if len(findings.predictions.classes) > 2:
        return "Your cost matrix decides."
    stakes = findings.models[0].assessment.stakes
    return f"Cost decides: a miss costs {amount(stakes.fn)} and a false alarm {amount(stakes.fp)}."


def dataset_sentence(dataset: DataSet, setup: Setup, positive: int) -> str:
    share = int(dataset.class_counts[positive]) / dataset.rows
    classes = f" in {len(dataset.classes):,} classes" if len(dataset.classes) > 2 else ""
    return (
        f"{counted(dataset.rows, 'row')}{classes}, with "
        f"{counted(len(features_of(dataset, setup)), 'feature')}; "
        f"{percent(share)} are {quoted(dataset.classes[positive], 30)}."
    )


def left_out_lines(reading: Reading | None) -> list[str]:
    """The columns of a data set that are no features, with the reasons."""
    if reading is None:
        return []
    by_reason: dict[str, list[str]] = {}
    for plan in (plan for plan in reading.plans if plan.kind is Kind.DATASET):
        for column in plan.having(Role.ID, Role.UNUSED):
            by_reason.setdefault(plan.use(column).reason, []).append(quoted(column.name, 30))
    return [f"Left out: {listed(names)}. {reason}" for reason, names in by_reason.items()]


def failure_lines(experiment: Experiment) -> list[str]:
    by_reason: dict[str, list[str]] = {}
    for failure in experiment.failures:
        name = combination_name(failure.learner, failure.remedy)
        by_reason.setdefault(failure.reason, []).append(name)
    return [f"{listed(names)} did not run. {reason}" for reason, names in by_reason.items()]


def scheme_words(validation: Validation) -> str:
    share = percent(validation.train_share)
    repeats = f"{validation.repeats} × " if validation.repeats > 1 else ""
    name = {
        Scheme.RESUBSTITUTION: "resubstitution, which is optimistic",
        Scheme.LEAVE_ONE_OUT: "leave-one-out",
        Scheme.HOLD_OUT: f"hold-out with {share} for training",
        Scheme.K_FOLD: f"{repeats}{validation.folds}-fold cross-validation",
        Scheme.SUBSAMPLING: f"subsampling, {validation.rounds} times with {share} for training",
        Scheme.BOOTSTRAP: f"bootstrap with {validation.rounds} rounds, tested out of bag",
    }[validation.scheme]
    draws = validation.scheme not in (Scheme.RESUBSTITUTION, Scheme.LEAVE_ONE_OUT)
    return f"stratified {name}" if draws and validation.stratified else name


def methods_paragraph(findings: Findings) -> str:
    experiment = findings.experiment
    setup = experiment.setup
    learners = listed((_in_sentence(LEARNERS[one].title) for one in setup.learners), len(LEARNERS))
    sentences = [
        f"We validated {learners} by "
        f"{scheme_words(setup.validation)} (seed {setup.validation.seed}; "
        f"{counted(len(experiment.train_sizes), 'split')}), the same for every model.",
        "Imputing, scaling and encoding were fitted on each split's training rows alone.",
    ]
    if tried := [one for one in setup.remedies_run if one in (*RESAMPLERS, *COST_REMEDIES)]:
        names = listed((_in_sentence(REMEDIES[one].title) for one in tried), len(REMEDIES))
        sentences.append(f"The same holds for {names}.")
    knobs = [f"{key} = {amount(setup.knob(key))}" for key in setup.knobs_used]
    if knobs:
        sentences.append(f"The settings were {listed(knobs, len(KNOBS))}.")
    if findings.tested:
        test = "the corrected resampled t-test" if _by_splits(findings) else "a paired bootstrap"
        sentences.append(
            f"Each remedy was compared with its plain learner by {test} at "
            f"α = {amount(findings.alpha)}, with Holm's adjustment for all of them."
        )
    if any(one.change and one.change.suggestive for one in findings.models):
        sentences.append("A change that an unstable learner alone could cause was not counted.")
    return " ".join(sentences)


def _by_splits(findings: Findings) -> bool:
    return findings.predictions.folds is not None and not findings.predictions.leave_one_out
