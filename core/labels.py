"""Class labels: when two spellings are one class, their order, and which is positive."""

import re
import unicodedata
from collections.abc import Collection, Sequence

from core.errors import InputError
from core.text import listed, quoted

_INVISIBLE = dict.fromkeys(map(ord, "\ufeff\u200b\u200e\u200f"))
_WHOLE_NUMBER = re.compile(r"(?:\+|(-))?(0|[1-9]\d*)(?:[.,]0*)?")
_EXPONENT_FORM = re.compile(r"[-+]?\d[.,]\d+[eE]\+\d\d")

# The second lines are how spreadsheets write TRUE and FALSE in other languages.
_YES = """1 true yes + positive pos present genuine sim positivo verdadeiro כן חיובי
    wahr vrai verdadero vero waar"""
_NO = """0 -1 false no - negative neg absent impostor não nao negativo falso לא שלילי
    falsch faux onwaar"""
YES, NO = frozenset(_YES.split()), frozenset(_NO.split())
# One letter means yes only beside its own opposite.
_INITIALS = {("p", "n"), ("y", "n"), ("t", "f"), ("s", "n")}


def tidy_label(text: str) -> str:
    """A label as it is shown: without stray spaces, and 1.0 as 1."""
    text = " ".join(unicodedata.normalize("NFC", text).translate(_INVISIBLE).split())
    # The apostrophe that keeps a spreadsheet from running a label as a formula.
    text = re.sub(r"^'(?='*\s*[-+=@])", "", text)
    if _EXPONENT_FORM.fullmatch(text) and (value := float(text.replace(",", "."))).is_integer():
        return str(int(value))
    whole = _WHOLE_NUMBER.fullmatch(text.replace("−", "-"))
    return (whole[1] or "") + whole[2] if whole else text


def label_key(text: str) -> str:
    """Equal for two spellings of one class."""
    key = unicodedata.normalize("NFKC", tidy_label(text)).casefold()
    return key[:-1] if key.endswith(".") and key[-2:-1].isalpha() else key


def synonyms(keys: Collection[str]) -> dict[str, str]:
    """Where two label keys are a yes and a no, which of them each word for yes or no means."""
    yes, no = YES.intersection(keys), NO.intersection(keys)
    if len(keys) != 2 or not yes or not no:
        return {}
    return dict.fromkeys(YES, min(yes)) | dict.fromkeys(NO, min(no))


def default_labels(size: int) -> tuple[str, ...]:
    return ("Positive", "Negative") if size == 2 else tuple(f"Class {n + 1}" for n in range(size))


def natural_order(label: str) -> tuple[float, list[str | int]]:
    """Sorts 2 before 10 and Fold2 before Fold10."""
    number = float(label) if re.fullmatch(r"-?\d+(\.\d+)?", label) else float("inf")
    parts = re.split(r"(\d{1,18})", label.casefold())
    return number, [int(part) if index % 2 else part for index, part in enumerate(parts)]


def conventional_positive(classes: Sequence[str]) -> str | None:
    """Of two classes, the one that is positive by its name alone."""
    if len(classes) != 2:
        return None
    # WEKA numbers its classes, as in 2:yes.
    keys = [re.sub(r"^\d+:", "", label_key(label)) for label in classes]
    for index in (0, 1):
        own, other = keys[index], keys[1 - index]
        # Beside 2, a 1 is as often the first level of a factor as the event.
        named = own in YES and other not in YES and (own != "1" or other in NO)
        negated = re.fullmatch(rf"(?:not|non|no|n[aã]o|לא)[ _-]?{re.escape(own)}", other)
        if named or negated or (own, other) in _INITIALS:
            return classes[index]
    return None


def find_label(wanted: str, classes: Sequence[str]) -> str:
    """The class that a user means: "bad" also finds "2:bad", and "real.txt" finds "real"."""
    key = label_key(wanted)
    file_stem = re.sub(r".*[/\\]|\.[a-z]+(\.gz)?$", "", key)
    keys = {label_key(label): label for label in classes}
    endings = [label for own, label in keys.items() if re.split(r"[:_]", own)[-1] == key]
    found = keys.get(key) or keys.get(file_stem) or (endings[0] if len(endings) == 1 else None)
    if found is None:
        raise InputError(
            f"There is no class {quoted(wanted)}. The classes are {listed(classes, 10)}.",
            flag="--positive LABEL",
        )
    return found
