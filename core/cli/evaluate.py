"""foldwise evaluate"""

import math
from argparse import ArgumentParser, Namespace
from typing import Any

import numpy as np

from core.analysis import cost_ranking, doubts, sentences
from core.analysis.areas import Areas, fold_values
from core.analysis.contenders import Contender, Field
from core.analysis.lead import Lead, lead
from core.analysis.points import Assessment
from core.analysis.uncertainty import area_keys, cap_check, held_out_tally, with_intervals
from core.cli import flags
from core.cli.console import as_json, paragraphs, show_progress
from core.cli.inputs import given_project
from core.cli.matrix import reigns_json, tally_json, tally_notes, tally_text
from core.curves.hull import Reign
from core.curves.steps import standardised
from core.data import Predictions
from core.errors import InputError
from core.metrics.table import Tally
from core.metrics.value import Value
from core.parallel import in_parallel
from core.report.curve_sheets import models_sheet, partial_auc_words, point_sheet
from core.report.cut_offs import write_cut_offs
from core.report.forms import as_text
from core.text import counted, fixed, quoted

Document = dict[str, Any]


def add_flags(parser: ArgumentParser) -> None:
    flags.add_files(parser)
    flags.add_json(parser)
    flags.add_roles(parser)
    flags.add_stakes(parser, thresholds=True)
    parser.add_argument("--cut-offs", action="store_true", help="print only every cut-off, as CSV")


def run(options: Namespace) -> str:
    project, notes = given_project(options, "evaluate")
    if project.predictions is None:
        raise InputError("There are no predictions to evaluate.")
    field = Field(project)
    if options.cut_offs:
        return write_cut_offs(field.models)
    show_progress("Measuring", None)
    if options.json:
        return as_json(_json(field, project.predictions, notes))
    return _text(field, project.predictions, notes)


def _positive(one: Assessment) -> str | None:
    """With more than two classes there is none until the user names one."""
    if one.class_count == 2:
        return one.positive_label
    return one.project.chosen_positive(one.predictions.classes)


def _answer(field: Field) -> str:
    if _positive(field.models[0]) is None and field.focus:
        return sentences.accuracy_sentence(field.focus)
    return sentences.point_sentence(field)


def _reigns(field: Field) -> list[Reign]:
    return cost_ranking.cost_reigns(field) if len(field.contenders) > 1 else []


def _notes(field: Field) -> list[str]:
    notes = doubts.warnings(field)
    for one in field.models:
        if one.point.unmet:
            fallback = f"{one.name} does not meet the rule, and is shown at its starting point."
            notes.append(f"{fallback} {one.point.unmet}")
        elif one.point.threshold is not None and math.isinf(one.point.threshold):
            notes.append(f"{one.name} calls no case positive, so it has no threshold.")
        notes += tally_notes(one.name, one.tally)
    return notes


def _fold_auc(one: Assessment) -> tuple[float | None, int]:
    """The mean over the folds where it is defined, and how many those are."""
    if one.predictions.leave_one_out or not one.model.scores:
        return None, 0
    values = fold_values("auc", one, show_progress)
    known = values[~np.isnan(values)]
    return (float(known.mean()) if len(known) else None), len(known)


def _text(field: Field, predictions: Predictions, notes: list[str]) -> str:
    models = field.models
    details = in_parallel(lambda one: (with_intervals(one), _model_text(one)), models)
    intervals = {one.name: own for one, (own, _) in zip(models, details, strict=True)}
    about = f"{sentences.data_summary(field.project)}\n{sentences.class_balance(predictions)}"
    label = quoted(models[0].positive_label)
    if len(predictions.classes) == 2:
        about += f" The positive class is {label}."
    else:
        about += f" Curves are for {label} against the rest; --positive LABEL picks another."
    answers = [_answer(field)]
    if leader := lead(field, show_progress):
        answers.append(leader.sentence)
    if _reigns(field):
        answers.append(sentences.reigns_sentence(field))
    parts = [about, "\n".join(filter(None, answers)), as_text(models_sheet(field, intervals))]
    for _, texts in details:
        parts += texts
    return paragraphs(parts, notes + _notes(field))


def _model_text(one: Assessment) -> list[str]:
    areas, lines = Areas(one), [f"== {one.name} =="]
    mean, folds = _fold_auc(one)
    if mean is not None:
        name = "macro AUC" if areas.is_macro else "AUC"
        lines.append(f"Mean {name} over {counted(folds, 'fold')}: {fixed(mean)}.")
    if (brier := areas.value("brier").number) is not None:
        loss = areas.value("log_loss")
        lines.append(f"Brier score {fixed(brier)}. Log loss {fixed(loss.number)}. {loss.note}")
    if one.project.fpr_range:
        lines.append(partial_auc_words(with_intervals(one)["partial_auc"], one.project.fpr_range))
    if cap := cap_check(one):
        lines.append(cap.sentence)
    parts = ["\n".join(line.strip() for line in lines if line), *tally_text(one.name, one.tally)]
    held_out = held_out_tally(one, show_progress)
    if held_out is not None:
        apparent = Contender(one.project, one.name, one).two_class_tally
        parts.append(as_text(point_sheet(apparent, held_out, costed=one.class_count == 2)))
    return parts


def _json(field: Field, predictions: Predictions, notes: list[str]) -> Document:
    models = field.models
    documents = in_parallel(_model_json, models)
    leader = lead(field, show_progress)
    counts = zip(predictions.classes, predictions.class_counts.tolist(), strict=True)
    return {
        "rows": predictions.rows,
        "truth": predictions.truth_name,
        "classes": {label: count for label, count in counts if count},
        "positive": _positive(models[0]),
        "folds": len(predictions.folds.names) if predictions.folds else 0,
        "rule": str(field.project.rule),
        "answer": _answer(field),
        "notes": notes + _notes(field),
        "models": documents,
        "lead": None if leader is None else _lead_json(leader),
        "cost_ratios": reigns_json(_reigns(field)),
    }


def _lead_json(leader: Lead) -> Document:
    keys = ("criterion", "ranking", "tied", "difference", "interval", "proven", "sentence")
    return {key: getattr(leader, key) for key in keys}


def _finite(number: float | None) -> float | None:
    return number if number is not None and math.isfinite(number) else None


def _model_json(one: Assessment) -> Document:
    curve = one.curve if _positive(one) is not None else None
    cap = cap_check(one)
    return {
        "name": one.name,
        **_areas_json(one),
        "eer_threshold": curve.eer_threshold if curve else None,
        "lower_is_positive": curve.sign < 0 if curve else None,
        "threshold": None if one.point.unmet else _finite(one.point.threshold),
        "rule_met": not one.point.unmet,
        "fpr_upper_bound": cap.bound if cap else None,
        "safe_threshold": _finite(cap.safe_threshold) if cap else None,
        **tally_json(one.tally),
        "held_out": _held_out_json(held_out_tally(one, show_progress)),
    }


def _held_out_json(tally: Tally | None) -> Document | None:
    if tally is None:
        return None
    document = tally_json(tally)
    return {key: document[key] for key in ("confusion", "metrics")}


def _areas_json(one: Assessment) -> Document:
    areas, fpr_range = Areas(one), one.project.fpr_range
    values = dict.fromkeys(area_keys(one.project), Value(None))
    if _positive(one) is not None:
        values |= with_intervals(one)
    if areas.is_macro:
        values |= {key: areas.value(key) for key in ("auc", "average_precision")}
    document: Document = {}
    if one.predictions.leave_one_out:
        document["auc_pooled_biased"] = values["auc"].number
        values["auc"] = Value(None)
    for key, value in values.items():
        document |= {key: value.number, f"{key}_interval": value.interval}
    if fpr_range and (area := values["partial_auc"].number) is not None:
        document["partial_auc_standardised"] = standardised(area, *fpr_range)
    if areas.is_macro and not one.predictions.leave_one_out:
        document["auc_weighted"] = areas.value("auc", weighted=True).number
        document["auc_by_class"] = {
            one.predictions.classes[label]: curve.auc if curve.defined else None
            for label, curve in areas.curves.items()
        }
    document["auc_mean_over_folds"], document["folds_with_auc"] = _fold_auc(one)
    return document | {key: areas.value(key).number for key in ("brier", "log_loss")}
