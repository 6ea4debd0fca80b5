"""Where a report's numbers come from: files, settings and methods. No path is ever named."""

from core import __version__
from core.analysis.contenders import Contender
from core.comparison.methods import methods_paragraph
from core.comparison.settings import TEST_NAMES
from core.curves import bootstrap
from core.curves.rules import RULE_WORDS, Rule, RuleKind
from core.report import experiment_words
from core.report.subject import Subject
from core.text import amount, exact, listed, percent


def file_facts(subject: Subject) -> list[tuple[str, str]]:
    return [
        (file.name, f"SHA-256 {file.sha256}" if file.sha256 else "Pasted text")
        for file in (*subject.project.input_files, *subject.other_files)
    ]


def _rule_text(rule: Rule) -> str:
    name = RULE_WORDS[rule.kind][0]
    if rule.kind is RuleKind.THRESHOLD:
        return f"{name}: {exact(rule.value)}"
    return f"{name} {percent(rule.value)}" if rule.kind.takes_share else name


def setting_facts(subject: Subject) -> list[tuple[str, str]]:
    facts = {**_decision_facts(subject), **_comparison_facts(subject)}
    project = subject.project
    facts["Hidden, and so left out"] = listed(sorted(project.hidden & set(project.names)), 20)
    facts["Typed, pasted or opened as counts"] = listed(project.matrices, 20)
    if subject.models:
        facts["Seed of the bootstrap"] = str(bootstrap.SEED)
    if project.experiment:
        facts["Seed of the experiment"] = str(project.experiment.setup.validation.seed)
    facts["Made with"] = f"Foldwise {__version__}"
    return [(name, value) for name, value in facts.items() if value]


def _decision_facts(subject: Subject) -> dict[str, str]:
    project, leader = subject.project, subject.leader
    if leader is None:
        return {}
    by_hand = [f"{name} {exact(value)}" for name, value in project.thresholds.items()]
    return {
        "True class": project.predictions.truth_name if project.predictions else "",
        "Positive class": leader.positive_label if subject.has_positive else "",
        "Low scores are positive": listed((m.name for m in subject.models if m.model.reversed), 20),
        "Operating point": _rule_text(project.rule) if subject.models else "",
        "Thresholds set by hand": listed(by_hand, 20),
        "Costs": _costs_text(leader),
        "Prevalence in use": percent(project.prevalence) if project.prevalence else "",
        "FPR range of partial AUC": " to ".join(map(percent, project.fpr_range or ())),
        "β of F-beta": amount(project.beta),
    }


def _costs_text(one: Contender) -> str:
    if not one.tally.has_costs:
        return "1 for each error"
    if len(one.labels) != 2:
        return "As in the cost matrix"
    stakes = one.stakes
    costs = {"TP": stakes.tp, "FN": stakes.fn, "FP": stakes.fp, "TN": stakes.tn}
    return ", ".join(f"{name} {exact(cost)}" for name, cost in costs.items())


def _comparison_facts(subject: Subject) -> dict[str, str]:
    verdict = subject.verdict
    if verdict is None:
        return {}
    direction = "higher" if verdict.higher_is_better else "lower"
    ratio = verdict.test_over_train
    return {
        "Compared on": f"{verdict.metric or 'The values given'} ({direction} is better)",
        "Design": f"{verdict.blocks:,} {verdict.design_name}",
        "Deciding test": f"{TEST_NAMES[verdict.deciding]}, α = {amount(verdict.alpha)}",
        "Control": verdict.settings.control or "",
        "Test size over training size": amount(ratio) if ratio else "",
    }


def methods(subject: Subject) -> list[str]:
    """A paragraph for each kind of result that the project has."""
    found = []
    if subject.field.contenders:
        found.append(
            "In every matrix the rows are the actual classes and the columns the predicted ones. "
            "Proportions have 95% Wilson intervals (Wilson, 1927), F1 and the mean cost score "
            "intervals of the same kind, and kappa its large-sample interval (Fleiss, Cohen and "
            "Everitt, 1969). A dash stands for an undefined value."
        )
    if subject.field.contenders and (prevalence := subject.project.prevalence):
        found.append(
            f"Figures that depend on the class balance are for {percent(prevalence)} positives. "
            "Their intervals combine those of the two classes' rates."
        )
    if any(len(one.labels) > 2 for one in subject.field.contenders):
        found.append(
            "With more than two classes, precision, recall and F1 are macro averages, and a curve "
            "is that of one class against the rest."
        )
    if any(one.curve for one in subject.models):
        found.append(
            "A case is called positive where its score reaches the threshold. AUC counts ties as "
            "half and has DeLong's interval (DeLong, DeLong and Clarke-Pearson, 1988). Average "
            "precision is the step sum, and the equal error rate (EER) is where the ROC curve "
            "crosses FPR = 1 − TPR; the intervals of both come from the standard error "
            f"over {bootstrap.RESAMPLES:,} stratified bootstrap resamples, on the log-odds scale."
        )
    if subject.findings:
        found.append(experiment_words.methods_paragraph(subject.findings))
    found += _of_folds(subject)
    if subject.verdict:
        found.append(methods_paragraph(subject.verdict))
    return found


def _of_folds(subject: Subject) -> list[str]:
    predictions = subject.project.predictions
    if predictions is None or predictions.folds is None:
        return []
    sentences = ["Curves and matrices pool the rows of all folds."]
    if predictions.rows_per_case > 1:
        sentences.append("A case that is tested several times counts once in intervals.")
    if any(one.rule_reads_truth for one in subject.models):
        sentences.append(
            "A held-out value scores each fold at the threshold that the others chose."
        )
    return [" ".join(sentences)]
