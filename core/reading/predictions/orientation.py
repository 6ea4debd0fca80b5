"""Which class each score points to, and which class is the positive one."""

from dataclasses import replace

import numpy as np

from core.data import Model, Predictions
from core.labels import conventional_positive, find_label
from core.reading.choices import Plan, Question, Reading
from core.reading.columns.truth import high_side
from core.reading.habits import mentions
from core.reading.table import SAMPLE_ROWS, Column
from core.text import listed, quoted


def oriented(plan: Plan, column: Column, model: Model, classes: int) -> Model:
    """Ties a score that names no class to the one that its predicted classes show."""
    if None not in model.scores or model.predicted is None or model.reversed:
        return model
    scores, predicted = model.scores[None], model.predicted
    step = max(len(scores) // SAMPLE_ROWS, 1)
    # A sample is enough, unless it misses a rare class.
    step = step if np.bincount(predicted[::step], minlength=2).min() >= 100 else 1
    high = high_side(scores[::step], predicted[::step])
    if classes == 2 and high is not None:
        return replace(model, scores={high: scores})
    top = 100 if scores.max() > 1 else 1
    if scores.max() > 100 or scores.min() < top / classes - 0.005:
        return model
    if np.ptp(predicted) == 0 and not mentions(column.name, "confidence", "predicted"):
        return model
    finding = f"{quoted(column.name)} is the confidence in whichever class is predicted."
    if classes > 2:
        plan.note(f"{finding} A curve needs each class's probability, so it is not used.")
        return replace(model, scores={})
    plan.note(f"{finding} It is converted to each class's probability.")
    # Rounding takes away the subtraction's noise, so that 1 - 0.7 ties with a 0.3.
    in_full = top == 1 and (np.round(scores, 12) != scores).any()
    rest = np.round(top - scores, 16 if in_full else 12)
    return replace(model, scores={c: np.where(predicted == c, scores, rest) for c in (0, 1)})


def choose_positive(
    reading: Reading, predictions: Predictions, named: set[int | None]
) -> str | None:
    """`named` are the classes that lone score columns carry in their names."""
    classes = predictions.classes
    if reading.choices.positive is not None:
        return find_label(reading.choices.positive, classes)
    if len(named) == 1 and (place := next(iter(named))) is not None:
        return classes[place]
    occurring = np.flatnonzero(predictions.class_counts)
    conventional = conventional_positive([classes[place] for place in occurring])
    undirected = any(None in model.scores for model in predictions.models)
    if conventional and (len(classes) == 2 or undirected):
        return conventional
    # Between equally rare classes the first row decides, never the alphabet.
    rarest = min(occurring, key=lambda c: (predictions.class_counts[c], c != predictions.truth[0]))
    if undirected:
        options = listed((quoted(classes[place]) for place in occurring), last="or")
        question = f"Which class is the positive one, that high scores stand for: {options}?"
        if not any(asked.flag.startswith("--positive") for asked in reading.questions):
            reading.questions.append(Question(question, "--positive LABEL"))
    elif len(classes) > 2:
        return None
    else:
        reading.notes.append(f"The rarer class, {quoted(classes[rarest])}, is taken as positive.")
    return classes[rarest]
