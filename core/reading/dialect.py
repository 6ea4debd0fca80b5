"""Which mark separates cells, and which one separates decimals."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from core.reading.table import decimal_votes

SEPARATORS = {"\t": "Tab", ";": "Semicolon", "|": "Bar", ",": "Comma", " ": "Spaces"}
# A mark that no text holds, for a file of one column.
ONE_COLUMN = "\x1f"
_TOKEN = re.compile(r'"[^"]*"|\[[^\[\]]*\]|\S+(?: ?(?:±|\+/-) ?\S+| \([\d.,]+\))?')


def split_lines(lines: Iterable[str], separator: str) -> Iterator[list[str]]:
    return csv.reader(lines, delimiter=separator, skipinitialspace=True)


def find_separator(lines: Sequence[str]) -> str:
    """The mark that cuts the most lines into equally many cells."""
    filled = [line for line in lines if line.strip() and not line.startswith("#")][:200]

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
    spaced = sum(len(_TOKEN.findall(line)) > 1 for line in last)
    has_numbers = any(re.search(r"(^|\s)[-*]?\d", line) for line in last)
    return " " if spaced == len(last) or (has_numbers and 2 * spaced > len(last)) else ONE_COLUMN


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
    """The decimal mark, or "" where every comma could as well mark thousands."""
    cells = [cell for row in rows[:200] for cell in row[:200]]
    votes = decimal_votes(cells)
    if votes:
        return "," if votes[","] > votes["."] else "."
    if not any(re.fullmatch(r"\s*[-+]?\d+,\d{3}\s*", cell) for cell in cells):
        return "."
    return "," if separator == ";" else ""


def aligned_rows(lines: Sequence[str]) -> list[list[str]]:
    """The cells of text that is set in columns by spaces.

    In a line that lacks some cells, each goes to the column that it stands under.
    """
    found = [list(_TOKEN.finditer(line.rstrip("\n"))) for line in lines]
    widths = Counter(len(tokens) for tokens in found if tokens)
    width = max(
        (w for w, count in widths.items() if 50 * count >= widths.total() or w == min(widths))
    )
    body = [tokens for tokens in found if any(re.search(r"\d", token[0]) for token in tokens)]
    if body:
        width = min(width, max(len(tokens) for tokens in body[len(body) // 4 :]) + 1)
    full = [tokens for tokens in found if len(tokens) == width][-200:]
    extents = [
        (min(token.start() for token in column), max(token.end() for token in column))
        for column in zip(*full, strict=True)
    ]

    def place(tokens: list[re.Match[str]]) -> list[str]:
        cells = [token[0].strip('"') for token in tokens]
        if not 0 < len(tokens) < len(extents):
            return cells
        under = [
            max(
                range(width),
                key=lambda c: min(t.end(), extents[c][1]) - max(t.start(), extents[c][0]),
            )
            for t in tokens
        ]
        if len(set(under)) < len(under):
            return cells
        placed = dict(zip(under, cells, strict=True))
        return [placed.get(column, "") for column in range(width)]

    return [place(tokens) for tokens in found]
