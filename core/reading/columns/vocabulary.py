"""One numbering of the classes, across all the columns and files that name them."""

from collections import Counter, defaultdict
from collections.abc import Collection, Sequence

import numpy as np

from core import limits
from core.data import Integers
from core.labels import NO, YES, label_key, natural_order, synonyms, tidy_label
from core.reading.habits import MISSING, PERHAPS_MISSING
from core.reading.table import Column
from core.text import listed, parse_number, quoted


class Vocabulary:
    """`scored` are the keys of the classes that have a probability column."""

    def __init__(
        self,
        truths: Sequence[Column],
        predictions: Sequence[Column] = (),
        scored: Collection[str] = (),
        two_class_scores: bool = False,
    ) -> None:
        self.notes: list[str] = []
        actual = {key for column in truths for key in column.labels}
        guessed = {key for column in predictions for key in column.labels}
        self.absent = self._markers(actual, scored, two_class_scores) | (
            (guessed - actual - set(scored)) & PERHAPS_MISSING
        )
        self._same = self._other_spellings(actual - self.absent, guessed - self.absent)

        spellings = self._spellings(truths)
        for key, found in self._spellings(predictions).items():
            # The truth's own spelling is the one shown.
            spellings[key].update(dict.fromkeys(found, 0) if key in spellings else found)
        for key in set(scored) - spellings.keys():
            spellings[key][key] = 0
        limits.check(len(spellings), limits.CLASSES, "classes")
        shown = {key: found.most_common(1)[0][0] for key, found in spellings.items()}
        for key, found in spellings.items():
            if len(found) > 1:
                variants = listed(map(quoted, found))
                self.notes.append(f"{variants} are read as one class, {quoted(shown[key])}.")
        order = sorted(shown, key=lambda key: natural_order(shown[key]))
        self.classes = tuple(shown[key] for key in order)
        self.places = {key: place for place, key in enumerate(order)}
        for key in actual & PERHAPS_MISSING - self.absent - {"-"}:
            self.notes.append(f"{quoted(shown[key])} is read as a class, not as a missing value.")

    def _spellings(self, columns: Sequence[Column]) -> defaultdict[str, Counter[str]]:
        spellings: defaultdict[str, Counter[str]] = defaultdict(Counter)
        not_classes = MISSING | self.absent | self._same.keys()
        for column in dict.fromkeys(columns):
            for text, count in zip(column.coded[1], column.text_counts.tolist(), strict=True):
                if count and (key := label_key(text)) not in not_classes:
                    spellings[key][tidy_label(text)] += count
        return spellings

    @staticmethod
    def _markers(actual: set[str], scored: Collection[str], two_class_scores: bool) -> set[str]:
        """NA is a missing value where the other labels are a complete set without it."""
        certain = actual - PERHAPS_MISSING
        coded = all(parse_number(key) is not None and not key.startswith("00") for key in certain)
        complete = len(certain) > 1 and (
            coded
            or certain <= YES | NO
            or (two_class_scores and len(certain) == 2)
            or certain <= set(scored)
        )
        if "-" in actual and "+" in actual:
            return actual & PERHAPS_MISSING - {"-"}
        return actual & PERHAPS_MISSING - set(scored) if complete else set()

    def _other_spellings(self, actual: set[str], guessed: set[str]) -> dict[str, str]:
        """True beside 1, yes beside 1, or LABEL_1 beside 1, is one class in two spellings."""
        meanings = synonyms(actual) | {f"label_{key}": key for key in actual}
        # Beside a 0 that is in use, -1 is something else, such as no answer.
        same = {
            key: meanings[key]
            for key in sorted(guessed - actual)
            if key in meanings and meanings[key] not in guessed
        }
        for key, meant in same.items():
            self.notes.append(f"The predicted {quoted(key)} is read as the class {quoted(meant)}.")
        return same

    def place(self, key: str) -> int:
        return self.places.get(self._same.get(key, key), -1)

    def encode(self, column: Column) -> Integers:
        """Each row's class number, or -1 where it has none."""
        return column.recoded([self.place(label_key(text)) for text in column.coded[1]], np.int16)
