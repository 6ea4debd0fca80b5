"""What looks wrong in the results, though the file could be read."""

import numpy as np

from core.analysis.areas import Areas
from core.analysis.contenders import Field
from core.analysis.points import Assessment
from core.data import Folds, Predictions
from core.metrics.confusion import cells_of
from core.text import counted, fixed, listed


def warnings(field: Field) -> list[str]:
    found = [_auc_warning(one) for one in field.models]
    if field.project.predictions:
        found.append(_fold_warning(field.project.predictions))
    return [warning for warning in found if warning]


def _is_backwards(one: Assessment) -> bool:
    """Pooled leave-one-out scores can look backwards unjustly."""
    auc = Areas(one).value("auc").number
    return auc is not None and auc < 0.5 and not one.predictions.leave_one_out


def _auc_warning(one: Assessment) -> str:
    auc = Areas(one).value("auc").number
    if auc == 1:
        return f"{one.name} has an AUC of exactly 1. Check that the true class has not leaked in."
    if not _is_backwards(one):
        return ""
    return (
        f"{one.name} has AUC {fixed(auc)}, worse than chance: its scores may point the "
        "other way, or the wrong class may be positive."
    )


def _fold_warning(predictions: Predictions) -> str:
    folds = predictions.folds
    scored = [model for model in predictions.models if model.scores]
    if folds is None or not scored:
        return ""
    if predictions.leave_one_out:
        return (
            "Each row is its own fold. Scores pooled from leave-one-out come from different "
            "fitted models, which biases their AUC and curves downwards. For an AUC, use folds "
            "that hold both classes."
        )
    lone = scored[0].memo.get(("lone", folds), lambda: _lone_class_folds(predictions, folds))
    if not lone:
        return ""
    which = f"{counted(len(lone), 'fold')} ({listed(lone)})"
    return f"Only one class occurs in {which}, so AUC is undefined there."


def _lone_class_folds(predictions: Predictions, folds: Folds) -> list[str]:
    size = len(predictions.classes)
    cells = cells_of(folds.codes, predictions.truth, size)
    counts = np.bincount(cells, minlength=len(folds.names) * size).reshape(-1, size)
    return [folds.names[fold] for fold in np.flatnonzero(np.count_nonzero(counts, axis=1) < 2)]


def backwards(field: Field) -> list[str]:
    """The models to offer a flip for."""
    return [one.name for one in field.models if _is_backwards(one)]
