"""An experiment's setup and results as a project file holds them."""

from core.data import DataSet, Predictions
from core.experiment.results import CostSweep, Experiment, Failure, Trial
from core.experiment.setup import Learner, Remedy, Scheme, Setup, Validation
from core.saving.archive import Packer, Unpacker
from core.saving.record import Damaged, Node, Plain, real, unless_none, word


def write_setup(setup: Setup) -> Plain:
    validation = setup.validation
    return {
        "scheme": word(validation.scheme),
        "folds": int(validation.folds),
        "repeats": int(validation.repeats),
        "rounds": int(validation.rounds),
        "train_share": real(validation.train_share),
        "stratified": validation.stratified,
        "group": validation.group,
        "seed": int(validation.seed),
        "learners": [word(learner) for learner in setup.learners],
        "remedies": [word(remedy) for remedy in setup.remedies],
        "tuning": {key: real(value) for key, value in setup.tuning.items()},
        "learning_curve": setup.learning_curve,
        "cost_sweep": setup.cost_sweep,
    }


def read_setup(node: Node) -> Setup:
    validation = Validation(
        scheme=node["scheme"].member(Scheme),
        folds=node["folds"].whole(),
        repeats=node["repeats"].whole(),
        rounds=node["rounds"].whole(),
        train_share=node["train_share"].number(),
        stratified=node["stratified"].flag(),
        group=node["group"].maybe(Node.text),
        seed=node["seed"].whole(),
    )
    return Setup(
        validation=validation,
        learners=tuple(learner.member(Learner) for learner in node["learners"]),
        remedies=tuple(remedy.member(Remedy) for remedy in node["remedies"]),
        tuning={key: value.number() for key, value in node["tuning"].items()},
        learning_curve=node["learning_curve"].flag(),
        cost_sweep=node["cost_sweep"].flag(),
    )


def write_experiment(experiment: Experiment, file: Packer) -> Plain:
    return {
        "setup": write_setup(experiment.setup),
        "costs": file.array(experiment.costs),
        "trials": [_write_trial(trial, file) for trial in experiment.trials],
        "failures": [
            {"learner": word(one.learner), "remedy": word(one.remedy), "reason": one.reason}
            for one in experiment.failures
        ],
        "rows": file.array(experiment.rows),
        "train_sizes": file.array(experiment.train_sizes),
        "train_shares": [real(share) for share in experiment.train_shares],
        "cost_ratios": [real(ratio) for ratio in experiment.cost_ratios],
        "notes": list(experiment.notes),
    }


def read_experiment(
    node: Node, file: Unpacker, dataset: DataSet | None, predictions: Predictions | None
) -> Experiment:
    if dataset is None or predictions is None:
        raise Damaged(f"{node.place} lacks its data set or its predictions")
    shares = tuple(share.number() for share in node["train_shares"])
    ratios = tuple(ratio.number() for ratio in node["cost_ratios"])
    trials = tuple(_read_trial(trial, file, len(shares), len(ratios)) for trial in node["trials"])
    node.require(len(trials) == len(predictions.models), "does not have a trial for each model")
    classes = len(dataset.classes)
    return Experiment(
        setup=read_setup(node["setup"]),
        costs=file.floats(node["costs"], classes, classes),
        trials=trials,
        failures=tuple(_read_failure(failure) for failure in node["failures"]),
        rows=file.codes(node["rows"], dataset.rows, predictions.rows),
        train_sizes=file.array(node["train_sizes"], "iu"),
        train_shares=shares,
        cost_ratios=ratios,
        notes=node["notes"].texts(),
    )


def _write_trial(trial: Trial, file: Packer) -> Plain:
    curves = trial.learning_curve
    return {
        "learner": word(trial.learner),
        "remedy": word(trial.remedy),
        "resubstitution_error": real(trial.resubstitution_error),
        "learning_curve": None if curves is None else {k: file.array(v) for k, v in curves.items()},
        "cost_sweep": unless_none(_write_sweep, trial.cost_sweep, file),
    }


def _read_trial(node: Node, file: Unpacker, shares: int, ratios: int) -> Trial:
    def read_curves(curves: Node) -> Plain:
        return {key: file.floats(values, shares) for key, values in curves.items()}

    return Trial(
        learner=node["learner"].member(Learner),
        remedy=node["remedy"].member(Remedy),
        resubstitution_error=node["resubstitution_error"].maybe(Node.number),
        learning_curve=node["learning_curve"].maybe(read_curves),
        cost_sweep=node["cost_sweep"].maybe(_read_sweep, file, ratios),
    )


def _write_sweep(sweep: CostSweep, file: Packer) -> Plain:
    return {"accuracy": file.array(sweep.accuracy), "recall": file.array(sweep.recall)}


def _read_sweep(node: Node, file: Unpacker, ratios: int) -> CostSweep:
    return CostSweep(
        accuracy=file.floats(node["accuracy"], ratios), recall=file.floats(node["recall"], ratios)
    )


def _read_failure(node: Node) -> Failure:
    return Failure(
        learner=node["learner"].member(Learner),
        remedy=node["remedy"].member(Remedy),
        reason=node["reason"].text(),
    )
