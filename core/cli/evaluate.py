"""foldwise evaluate"""

import math
from argparse import ArgumentParser, Namespace
from dataclasses import asdict
from typing import Any

import numpy as np

from core.analysis import sentences
from core.analysis.areas import Areas, fold_values
from core.analysis.contenders import Field
from core.analysis.lead import lead
from core.analysis.points import Assessment
from core.analysis.uncertainty import cap_check, held_out_tally, with_intervals
from core.cli import flags
from core.cli.console import as_json, paragraphs, show_progress
from core.cli.inputs import project_of, read_files, require
from core.cli.matrix import reigns_json, tally_json, tally_notes, tally_text
from core.curves.steps import standardised
from core.errors import InputError
from core.parallel import in_parallel
from core.report.curve_sheets import models_sheet, partial_auc_words, point_sheet, write_cut_offs
from core.report.sheet import as_text
from core.text import counted, fixed, quoted


def _finite(number: float | None) -> float | None:
    return number if number is not None and math.isfinite(number) else None


def _fold_auc(one: Assessment) -> tuple[float | None, int]:
    """The mean over the folds where it is defined, and how many those are."""
    if one.predictions.leave_one_out or not one.model.scores:
        return None, 0
    values = fold_values("auc", one)
    known = values[~np.isnan(values)]
    return (float(known.mean()) if len(known) else None), len(known)


def _model_json(one: Assessment, has_positive: bool) -> dict[str, Any]:
    areas, project = Areas(one), one.project
    of_positive = with_intervals(one) if has_positive else {}
    overall = (
        {key: areas.value(key) for key in ("auc", "average_precision")} if areas.is_macro else {}
    )
    document: dict[str, Any] = {"name": one.name}
    for key in dict.fromkeys(["auc", "average_precision", "eer", *of_positive]):
        value = overall.get(key) or of_positive.get(key)
        document |= {key: value and value.number, f"{key}_interval": value and value.interval}
    if project.fpr_range and document.get("partial_auc") is not None:
        document["partial_auc_standardised"] = standardised(
            document["partial_auc"], *project.fpr_range
        )
    if areas.is_macro:
        document["auc_weighted"] = areas.value("auc", weighted=True).number
        classes = one.predictions.classes
        document["auc_by_class"] = {
            classes[c]: curve.auc if curve.defined else None for c, curve in areas.curves.items()
        }
    curve = one.curve if has_positive else None
    cap, held_out = cap_check(one), held_out_tally(one)
    return document | {
        "auc_mean_over_folds": _fold_auc(one)[0],
        "brier": areas.value("brier").number,
        "log_loss": areas.value("log_loss").number,
        "eer_threshold": curve and _finite(curve.eer_threshold),
        "lower_is_positive": curve and curve.sign < 0,
        "threshold": None if one.point.unmet else _finite(one.point.threshold),
        "rule_met": not one.point.unmet,
        "fpr_upper_bound": cap and cap.bound,
        "safe_threshold": cap and _finite(cap.safe_threshold),
        **tally_json(one.tally),
        "held_out": held_out
        and {key: tally_json(held_out)[key] for key in ("confusion", "metrics")},
    }


def _model_text(one: Assessment) -> list[str]:
    areas, (mean, folds) = Areas(one), _fold_auc(one)
    facts = [f"Mean AUC over {counted(folds, 'fold')}: {fixed(mean)}."] * (mean is not None)
    if (brier := areas.value("brier").number) is not None:
        loss = areas.value("log_loss")
        facts.append(
            f"Brier score {fixed(brier)}. Log loss: {loss.note or fixed(loss.number) + '.'}"
        )
    if one.project.fpr_range:
        facts.append(partial_auc_words(areas.value("partial_auc"), one.project.fpr_range))
    if cap := cap_check(one):
        facts.append(cap.sentence)
    parts = ["\n".join([f"== {one.name} ==", *facts]), *tally_text(one.name, one.tally)]
    if (held_out := held_out_tally(one)) and not one.decides_among_all:
        parts.append(as_text(point_sheet(one.tally, held_out)))
    return parts


def add_flags(parser: ArgumentParser) -> None:
    flags.add_files(parser)
    flags.add_json(parser)
    flags.add_roles(parser)
    flags.add_stakes(parser, thresholds=True)
    parser.add_argument("--cut-offs", action="store_true", help="print only every cut-off, as CSV")


def run(options: Namespace) -> str:
    reading = require(read_files(options), "evaluate")
    project, notes = project_of(reading, options)
    field, predictions = Field(project), project.predictions
    models = [one.assessment for one in field.contenders if one.assessment]
    if predictions is None:
        raise InputError("There are no predictions to evaluate.")
    if options.cut_offs:
        return write_cut_offs(models)
    has_positive = reading.positive is not None
    show_progress("Measuring", None)
    if options.json:
        documents = in_parallel(lambda one: _model_json(one, has_positive), models)
    else:
        texts = in_parallel(_model_text, models)
        intervals = dict(zip(project.model_names, in_parallel(with_intervals, models), strict=True))
    notes += sentences.warnings(field)
    for one in models:
        if one.point.unmet:
            notes.append(
                f"{one.name} does not meet the rule, and is shown at its starting point. {one.point.unmet}"
            )
        elif one.point.threshold is not None and math.isinf(one.point.threshold):
            notes.append(
                f"Under this rule {one.name} calls no case positive, so it has no threshold."
            )
        notes += tally_notes(one.name, one.tally)
    leader = lead(field, show_progress)
    reigns = sentences.cost_reigns(field) if len(models) > 1 else []
    answer = (
        sentences.point_sentence(field)
        if has_positive
        else sentences.accuracy_sentence(field.focus or field.contenders[0])
    )
    if options.json:
        return as_json(
            {
                "rows": predictions.rows,
                "truth": predictions.truth_name,
                "classes": {
                    c: n
                    for c, n in zip(
                        predictions.classes, predictions.class_counts.tolist(), strict=True
                    )
                    if n
                },
                "positive": reading.positive,
                "folds": len(predictions.folds.names) if predictions.folds else 0,
                "rule": str(project.rule),
                "answer": answer,
                "notes": notes,
                "models": documents,
                "lead": leader and asdict(leader) | {"sentence": leader.sentence},
                "cost_ratios": reigns_json(reigns),
            }
        )
    about = f"{sentences.data_summary(project)}\n{sentences.class_balance(predictions)}"
    label = quoted(models[0].positive_label)
    about += (
        f" The positive class is {label}."
        if len(predictions.classes) == 2
        else f" Curves are for {label} against the rest."
    )
    answers = "\n".join(
        filter(None, [answer, leader and leader.sentence, sentences.reigns_sentence(reigns)])
    )
    parts = [
        about,
        answers,
        as_text(models_sheet(field, intervals)),
        *(part for text in texts for part in text),
    ]
    return paragraphs(parts, notes)
