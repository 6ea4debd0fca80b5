"""Columns that say which rows a model was trained on."""

from core.labels import NO, YES
from core.reading.habits import mentions, without, words
from core.reading.table import Column

TRAINING, VALIDATION, TEST = "training", "validation", "test"
_MOST_SETS = 8
_SHORT = {"tr": TRAINING, "te": TEST, "oot": TEST}


def _part(text: str) -> str:
    """What a value such as "Training set" or "2_Testing" marks; "" for any other."""
    if text in _SHORT:
        return _SHORT[text]
    rest = without(text, TRAINING, VALIDATION, TEST, "fitted", "tuning", "of a split")
    if not all(word.isdigit() for word in rest):
        return ""
    if mentions(text, TRAINING, "fitted"):
        return TRAINING
    if mentions(text, TEST):
        return TEST
    # An external validation set is no set to tune on.
    tunes = mentions(text, VALIDATION, "tuning") and "external" not in words(text)
    return VALIDATION if tunes else ""


def split_parts(column: Column) -> dict[str, str]:
    """The part that each of its values marks."""
    says_training = mentions(column.name, "is training") or words(column.name) == ("train",)
    if column.labels.keys() <= YES | NO and (says_training or mentions(column.name, "is test")):
        return {key: TRAINING if (key in YES) == says_training else TEST for key in column.labels}
    parts = {key: _part(key) for key in column.labels}
    if "dev" in parts and "oot" in parts and TRAINING not in parts.values():
        # Lenders fit on a development sample, and test out of time.
        parts["dev"] = TRAINING
    return parts


def marks_training_rows(column: Column) -> bool:
    if mentions(column.name, "truth", "class", "predicted") or len(column.labels) > _MOST_SETS:
        return False
    parts = list(split_parts(column).values())
    known = set(parts) - {""}
    if TRAINING not in known:
        return set(parts) == {VALIDATION, TEST}
    # Beside "car" and "bus", or "Sales" and "Legal", these words mean something else.
    named = not without(column.name, "of a split")
    return named or parts == [TRAINING] or (len(known) > 1 and parts.count("") <= 1)
