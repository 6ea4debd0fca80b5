"""Cuts into cells text that is laid out for the eye: by spaces, in LaTeX, or by a program."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain, islice, takewhile

from core.reading.habits import is_missing
from core.text import parse_number

TOKEN = re.compile(r'"[^"]*"|\[[^\[\]]*\]|\S+(?: ?(?:±|\+/-) ?\S+| \([\d.,]+\))?')
_JOINS_WORDS = re.compile(r'["\[(±/]')
_COMMENT = re.compile(r"^(?:##?|#>)(?=\s)")
_LAYOUT_LINES = 2000
_TITLE_LINES = 10
_LATEX_LAYOUT = re.compile(
    r"(?<!\\)%.*|\\(?:begin|end)\{.*|\\(?:label|cline|cmidrule|cellcolor|rowcolor|color|textcolor)"
    r"(?:\(.*?\)|\[.*?\])?\{.*?\}|\\multirow\{.*?\}\{.*?\}|\\\\(?:\[.*?\])?"
    r"|\\shortstack\[.\]|\\parbox\[.\]\{.*?\}|\\setlength\{.*?\}\{.*?\}"
)
_ARRAY = re.compile(r"\s*(?:confusion matrix[^\n\[]{0,80}\s*)?(?:array\(|tensor\()?\[\[", re.I)
_WEKA_ROW = re.compile(r"^([\d. ]+)\| *[a-z]+ = (.+)$", re.M)


def printed_matrix(lines: Sequence[str]) -> bool:
    """Whether text starts as a matrix that numpy or WEKA has printed."""
    start = "".join(lines)
    return bool(_ARRAY.match(start) or ("<-- classified as" in start and _WEKA_ROW.search(start)))


def matrix_rows(text: str) -> list[list[str]]:
    """A printed matrix with its labels. Those of an array count from 0, as scikit-learn's do."""
    if _ARRAY.match(text):
        inner = re.findall(r"\[([^\[\]]*)\]", text)
        rows = [[str(place), *re.findall(r"[^\s,]+", row)] for place, row in enumerate(inner)]
        return [["", *map(str, range(len(rows[0]) - 1))], *rows] if rows else []
    last = text.rpartition("<-- classified as")[2]
    rows = [[label.strip(), *counts.split()] for counts, label in _WEKA_ROW.findall(last)]
    return [["", *(row[0] for row in rows)], *rows]


def latex_row(line: str) -> list[str]:
    line = _LATEX_LAYOUT.sub("", line).replace(r"\pm", "±")
    line = re.sub(r"\\multicolumn\{(\d{1,3})\}\{.*?\}([^&]*)", _spread_over_columns, line)
    line = re.sub(r"\\([A-Za-z]+)", _greek_letter, line)
    line = re.sub(r"\^\{.*?\}|(?<!\\)[${}]|_(?=\{)", "", line).replace("~", " ")
    return [cell.replace("\\", "").strip() for cell in re.split(r"(?<!\\)&", line)]


def _greek_letter(command: re.Match[str]) -> str:
    """Any other command is dropped."""
    case = "CAPITAL" if command[1].istitle() else "SMALL"
    try:
        # Unicode spells it so.
        return unicodedata.lookup(f"GREEK {case} LETTER {command[1].replace('ambda', 'amda')}")
    except KeyError:
        return ""


def _spread_over_columns(found: re.Match[str]) -> str:
    return found[2] + "&" * (int(found[1]) - 1)


def aligned_rows(lines: Iterator[str]) -> Iterator[list[str]]:
    """The cells of text that is set in columns by spaces."""
    # numpy marks its header as a comment, and R's notebooks all their output.
    lines = (_COMMENT.sub(lambda mark: " " * len(mark[0]), line) for line in lines)
    first = _matrix_alone(list(islice(lines, _LAYOUT_LINES)))
    tokens = [list(TOKEN.finditer(line)) for line in first]
    if count := _values_after_names(tokens):
        yield from (_name_and_values(line, count) for line in chain(first, lines))
        return
    extents = _extents(tokens)
    for line in chain(first, lines):
        cells = line.split()
        if len(cells) != len(extents) or _JOINS_WORDS.search(line):
            cells = _placed(line, extents)
        yield cells


def is_even(lines: Sequence[str]) -> bool:
    """Whether spaces alone cut the lines under any titles into their cells, and equally many."""
    rows = list(aligned_rows(iter(lines)))[_TITLE_LINES:]
    words = [[word.strip('"') for word in line.split()] for line in lines[_TITLE_LINES:]]
    return rows == words and len(set(map(len, rows))) == 1


def _matrix_alone(lines: list[str]) -> list[str]:
    """Blanks the "name: value" lines and the title that caret and H2O print around a matrix."""
    titles = [line for line in lines if line.strip().lower().startswith("confusion matrix")]
    if len(titles) != 1:
        return lines
    title = lines.index(titles[0])
    measures = (n for n in range(title + 1, len(lines)) if re.search(r": +[\d<]\S*\.", lines[n]))
    under = lines[title + 1 : next(measures, None)]
    has_matrix = sum(bool(re.search(r"\d\s+\d", line)) for line in under) > 1
    return [""] * (title + 1) + under if has_matrix else lines


def _is_value(token: str) -> bool:
    return parse_number(token) is not None or is_missing(token)


def _values_after_names(lines: list[list[re.Match[str]]]) -> int:
    """How many numbers follow each name, where some names are of several words; else 0."""
    shapes = []
    lines = lines[:100]
    for tokens in lines:
        values = sum(1 for _ in takewhile(lambda token: _is_value(token[0]), reversed(tokens)))
        if 1 < values < len(tokens):
            shapes.append((values, len(tokens) - values))
    if not shapes or 2 * len(shapes) < sum(map(bool, lines)):
        return 0
    count = Counter(values for values, _ in shapes).most_common(1)[0][0]
    lengths = [words + values - count for values, words in shapes if values >= count]
    return count if len(lengths) <= 4 * lengths.count(1) and max(lengths) > 1 else 0


def _name_and_values(line: str, count: int) -> list[str]:
    tokens = [token.strip('"') for token in TOKEN.findall(line)]
    if len(tokens) < count or line.lower().startswith(("table", "tabela")):
        return [" ".join(tokens)]
    return [" ".join(tokens[:-count]), *tokens[-count:]]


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
    tokens = list(TOKEN.finditer(line))
    cells = [token[0].strip('"') for token in tokens]
    # Single spaces, as R's write.table puts them, say nothing of where a cell stands.
    if not 0 < len(tokens) < len(extents) or not re.search(r"^\s|\s\s|\t", line.rstrip()):
        return cells
    under = [_column_under(token, extents) for token in tokens]
    if len(set(under)) < len(under):
        return cells
    placed = dict(zip(under, cells, strict=True))
    return [placed.get(column, "") for column in range(len(extents))]


def _column_under(token: re.Match[str], extents: list[range]) -> int:
    overlaps = [min(token.end(), own.stop) - max(token.start(), own.start) for own in extents]
    return overlaps.index(max(overlaps))
