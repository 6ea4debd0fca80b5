"""Which class each score points to, and which class is the positive one."""

from dataclasses import replace

import numpy as np

from core.data import Model, Predictions
from core.labels import conventional_positive, find_label
from core.reading.choices import Question, Reading
from core.reading.table import SAMPLE_ROWS
from core.reading.truth import high_side
from core.text import listed, quoted


def orient(reading: Reading, predictions: Predictions) -> Predictions:
    """Ties each score that names no class to the one that its predicted classes show."""
    return predictions.with_models(_oriented(reading, predictions, m) for m in predictions.models)


def _oriented(reading: Reading, predictions: Predictions, model: Model) -> Model:
    if None not in model.scores or model.predicted is None or model.reversed:
        return model
    scores, predicted, classes = model.scores[None], model.predicted, predictions.classes
    step = max(len(scores) // SAMPLE_ROWS, 1)
    high = high_side(scores[::step], predicted[::step])
    if high is None and step > 1:
        high = high_side(scores, predicted)
    if len(classes) == 2 and high is not None:
        return replace(model, scores={high: scores})
    top = 100 if scores.max() > 1 else 1
    if scores.max() > 100 or scores.min() < top / len(classes) - 0.005 or np.ptp(predicted) == 0:
        return model
    if len(classes) > 2:
        reading.notes.append(
            f"The score of {model.name} is its confidence in whichever class it predicts. "
            "A curve needs each class's probability, so only its predicted classes are used."
        )
        return replace(model, scores={})
    reading.notes.append(
        f"The score of {model.name} is its confidence in whichever class it predicts. "
        "It is converted to each class's probability."
    )
    # Rounding takes away the subtraction's noise, so that 1 - 0.7 ties with a 0.3.
    rest = np.round(top - scores, 16 if top == 1 and (np.round(scores, 12) != scores).any() else 12)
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
    if conventional := conventional_positive([classes[place] for place in occurring]):
        if len(classes) == 2 or any(None in model.scores for model in predictions.models):
            return conventional
    # Between equally rare classes the first row decides, never the alphabet.
    rarest = min(occurring, key=lambda c: (predictions.class_counts[c], c != predictions.truth[0]))
    if any(None in model.scores for model in predictions.models):
        options = listed((quoted(classes[place]) for place in occurring), last="or")
        question = f"Which class is the positive one, that high scores stand for: {options}?"
        if not any(asked.flag.startswith("--positive") for asked in reading.questions):
            reading.questions.append(Question(question, "--positive LABEL"))
    elif len(classes) > 2:
        return None
    else:
        reading.notes.append(f"The rarer class, {quoted(classes[rarest])}, is taken as positive.")
    return classes[rarest]
