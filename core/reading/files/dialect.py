"""Which mark separates cells, and which one separates decimals."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice, zip_longest

from core.reading.files.typeset import TOKEN, aligned_rows, latex_row
from core.reading.numbers import among_hundreds, decimal_votes

# Text that is laid out for the eye, and has to be cut line by line.
SPACES, LATEX = TYPESET = (" ", "&")
# A mark that no text holds, for a file of one column.
ONE_COLUMN = "\x1f"


def split_lines(lines: Iterable[str], separator: str) -> Iterator[list[str]]:
    if separator == SPACES:
        return aligned_rows(iter(lines))
    if separator == LATEX:
        return map(latex_row, lines)
    return csv.reader(lines, delimiter=separator, skipinitialspace=True)


def find_separator(lines: Sequence[str]) -> str:
    """The mark that cuts the most lines into equally many cells."""
    filled = [line for line in lines if line.strip() and not line.startswith("#")][:200]
    if sum("&" in line and "\\\\" in line for line in filled) > max(len(filled) // 4, 1):
        return LATEX

    def regularity(separator: str) -> float:
        widths = [len(row) for row in split_lines(filled, separator)]
        cut = Counter(width for width in widths if width > 1)
        # A mark that is on most lines is likely even where those lines are ragged.
        return (max(cut.values(), default=0) + 4 * cut.total()) / (5 * max(len(widths), 1))

    marks = ["\t", ";", "|"] + ([] if _commas_are_decimal(filled) else [","])
    scores = {mark: regularity(mark) for mark in marks}
    best = max(scores.values())
    if best >= 0.4:
        # Commas also stand in titles and numbers, so a rarer mark wins a close call.
        return next(mark for mark in marks if scores[mark] >= 0.74 * best)
    last = filled[len(filled) // 2 :]
    spaced = sum(len(TOKEN.findall(line)) > 1 for line in last)
    has_numbers = any(re.search(r"(^|\s)[-*]?\d", line) for line in last)
    is_spaced = spaced == len(last) or (has_numbers and 2 * spaced > len(last))
    return SPACES if is_spaced else ONE_COLUMN


def _commas_are_decimal(lines: Sequence[str]) -> bool:
    """As in a bare list of 0,957 and 0,95, or in cells that are set apart by spaces."""
    with_comma = [line for line in lines if "," in line]
    tokens = [token for line in with_comma for token in line.split() if "," in token]
    number = r"[-+*]?\d+,\d+(e[-+]?\d+)?%?|\*?[\d.]+(,\*?[\d.]+)+"
    if not tokens or not all(re.fullmatch(number, token, re.I) for token in tokens):
        return False
    if all(len(line.split()) > 1 for line in with_comma):
        return True
    return all(re.fullmatch(r"[^.,]+,[^.,]+", token) for token in tokens) and (
        len(tokens) > 3 and any(re.search(r",\d\d", token) for token in tokens)
    )


def find_decimal(rows: Sequence[Sequence[str]], separator: str) -> str:
    """The decimal mark, or "" where every mark could as well mark thousands."""
    cells = list({cell for row in rows[:200] for cell in row[:50]})
    # The first rows nearly always settle it.
    votes = decimal_votes([cell for row in rows[:30] for cell in row[:50]])
    if len(votes) != 1 or votes.total() < 30:
        votes = decimal_votes(cells)
    if votes:
        return "," if votes[","] > votes["."] else "."
    columns = islice(zip_longest(*rows, fillvalue=""), 50)
    if separator != "," and any(map(among_hundreds, columns)):
        return ""
    if not any(re.fullmatch(r"\s*[-+]?\d+,\d{3}\s*", cell) for cell in cells):
        return "."
    return "," if separator == ";" else ""
