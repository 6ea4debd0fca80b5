"""Which mark separates cells, and which one separates decimals."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice

from core.reading.table import decimal_votes

SEPARATORS = {"\t": "Tab", ";": "Semicolon", "|": "Bar", ",": "Comma", " ": "Spaces", "&": "LaTeX"}
# Text that is laid out for the eye, and has to be cut line by line.
TYPESET = (" ", "&")
# A mark that no text holds, for a file of one column.
ONE_COLUMN = "\x1f"
_TOKEN = re.compile(r'"[^"]*"|\[[^\[\]]*\]|\S+(?: ?(?:±|\+/-) ?\S+| \([\d.,]+\))?')
_JOINS_WORDS = re.compile(r'["\[(±/]')
_LAYOUT_LINES = 2000
_LATEX_LAYOUT = re.compile(
    r"(?<!\\)%.*|\\(?:begin|end)\{.*|\\(?:label|cline|cmidrule|cellcolor|rowcolor|color|textcolor)"
    r"(?:\(.*?\)|\[.*?\])?\{.*?\}|\\multirow\{.*?\}\{.*?\}|\\\\(?:\[.*?\])?"
)


def split_lines(lines: Iterable[str], separator: str) -> Iterator[list[str]]:
    if separator == " ":
        return _aligned_rows(iter(lines))
    if separator == "&":
        return map(_latex_row, lines)
    return csv.reader(lines, delimiter=separator, skipinitialspace=True)


def _latex_row(line: str) -> list[str]:
    line = _LATEX_LAYOUT.sub("", line).replace(r"\pm", "±")
    line = re.sub(r"\\multicolumn\{(\d{1,3})\}\{.*?\}([^&]*)", _spread_over_columns, line)
    line = re.sub(r"\^\{.*?\}|\\[A-Za-z]+|(?<!\\)[${}]|_(?=\{)", "", line).replace("~", " ")
    return [cell.replace("\\", "").strip() for cell in re.split(r"(?<!\\)&", line)]


def _spread_over_columns(found: re.Match[str]) -> str:
    return found[2] + "&" * (int(found[1]) - 1)


def find_separator(lines: Sequence[str]) -> str:
    """The mark that cuts the most lines into equally many cells."""
    filled = [line for line in lines if line.strip() and not line.startswith("#")][:200]
    if sum("&" in line and "\\\\" in line for line in filled) > max(len(filled) // 4, 1):
        return "&"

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


def _aligned_rows(lines: Iterator[str]) -> Iterator[list[str]]:
    """The cells of text that is set in columns by spaces."""
    first = list(islice(lines, _LAYOUT_LINES))
    extents = _extents([list(_TOKEN.finditer(line)) for line in first])
    for line in chain(first, lines):
        cells = line.split()
        if len(cells) != len(extents) or _JOINS_WORDS.search(line):
            cells = _placed(line, extents)
        yield cells


def _extents(lines: list[list[re.Match[str]]]) -> list[range]:
    """Where each column stands on the page."""
    widths = Counter(len(tokens) for tokens in lines if tokens)
    common = [width for width, count in widths.items() if 50 * count >= widths.total()]
    width = max(common, default=min(widths))
    body = [tokens for tokens in lines if any(re.search(r"\d", token[0]) for token in tokens)]
    if body:
        width = min(width, max(len(tokens) for tokens in body[len(body) // 4 :]) + 1)
    full = [tokens for tokens in lines if len(tokens) == width][-200:]
    return [
        range(min(token.start() for token in column), max(token.end() for token in column))
        for column in zip(*full, strict=True)
    ]


def _placed(line: str, extents: list[range]) -> list[str]:
    """In a line that lacks some cells, each goes to the column that it stands under."""
    tokens = list(_TOKEN.finditer(line))
    cells = [token[0].strip('"') for token in tokens]
    if not 0 < len(tokens) < len(extents):
        return cells
    under = [_column_under(token, extents) for token in tokens]
    if len(set(under)) < len(under):
        return cells
    placed = dict(zip(under, cells, strict=True))
    return [placed.get(column, "") for column in range(len(extents))]


def _column_under(token: re.Match[str], extents: list[range]) -> int:
    overlaps = [min(token.end(), own.stop) - max(token.start(), own.start) for own in extents]
    return overlaps.index(max(overlaps))
