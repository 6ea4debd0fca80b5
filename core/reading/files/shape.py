"""Where the table is among a file's first rows: titles, then a header, then the cells."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import median_low

from core.reading.habits import is_header_word, is_missing, words
from core.text import parse_number

Row = list[str]
NO_HEADER = -1
# Around a table that is copied from a README or a chat.
CODE_FENCE = "```"
_RULED = re.compile(r"[-=_+]{2,}|:-+:?|-+:|")
_COMMENT = re.compile(r"#|(?:rows|columns)(?: ?[:=]| are)", re.I)
_UNIT = re.compile(r"%|[(\[].{1,12}[)\]]")
_LEADING_ROWS = 60
_PROBED_COLUMNS = 60


@dataclass(frozen=True)
class Shape:
    """Places in the list of rows. `start` is the first row of cells."""

    header: int | None
    start: int


def is_blank(row: Sequence[str]) -> bool:
    """Whether a row is empty or only a ruled line."""
    ruled = all(map(_RULED.fullmatch, row))
    # Two dashes can also stand for a missing value.
    return ruled and set(row) - {""} != {"--"}


def used_width(row: Sequence[str]) -> int:
    width = len(row)
    while width and not row[width - 1]:
        width -= 1
    return width


def _filled(row: Row) -> int:
    return sum(map(bool, row))


def _is_number(cell: str) -> bool:
    # The first test is the quick one.
    return cell.replace(".", "", 1).isdecimal() or parse_number(cell) is not None


class _Body:
    """What the rows of cells look like, judged by the later rows of the sample."""

    def __init__(self, rows: list[Row]) -> None:
        later = rows[min(len(rows) // 2, _LEADING_ROWS) :][:100]
        fullest = max(map(_filled, later))
        later = [row for row in later if 2 * _filled(row) > fullest or _filled(row) > 1]
        self.rows = len(rows)
        self.width = max(map(len, later))
        self.filled = median_low(map(_filled, later))
        self.seen = Counter(
            (place, cell.casefold())
            for row in rows[:300]
            for place, cell in enumerate(row[:_PROBED_COLUMNS])
            if cell
        )
        self.cells = [
            [row[place] for row in later if place < len(row) and not is_missing(row[place])]
            for place in range(min(self.width, _PROBED_COLUMNS))
        ]
        self.numeric = [
            place
            for place, cells in enumerate(self.cells)
            if cells and 2 * sum(map(_is_number, cells)) >= len(cells)
        ]

    def numbers_in(self, row: Row) -> list[bool]:
        cells = (row[place] for place in self.numeric if place < len(row))
        return [_is_number(cell) for cell in cells if not is_missing(cell)]

    def recurs(self, row: Row) -> bool:
        return any(self.recurs_at(place, cell) for place, cell in enumerate(row) if cell)

    def fits(self, row: Row) -> bool:
        """Whether a row is about as wide as the table, unlike most titles."""
        if row[-1] == "=":
            # MATLAB prints a matrix's name above it.
            return False
        wide_enough = _filled(row) >= min(2, self.filled) and 2 * _filled(row) >= self.filled
        unnamed_index = self.filled == 2 and len(row) > 1 and not row[0]
        return (wide_enough or unnamed_index) and (
            used_width(row) <= self.width
            or (_header_words(row) >= 2 and not any(map(_is_number, row)))
        )

    def holds(self, row: Row) -> bool:
        """Whether a row looks like one of the rows of cells."""
        if not self.numeric:
            return self.recurs(row) and _header_words(row) < 2
        numbers = self.numbers_in(row)
        faulty = any(numbers) and self.recurs(row) and row[0] != "" and not _header_words(row)
        return faulty or (bool(numbers) and all(numbers))

    def numbers_are_names(self, row: Row, following: Row) -> bool:
        """Whether a first row such as "y_true,0,1" or ",0,1" is a header."""
        numbers = [parse_number(row[place]) for place in self.numeric if place < len(row)]
        if any(number and number % 1 for number in numbers):
            return False
        if row == [str(place) for place in range(len(row))]:
            # pandas' own names, above a square matrix or above fractions.
            fractions = (all(re.search("[.,]", c) for c in cells) for cells in self.cells if cells)
            return self.rows == len(row) + 1 or any(fractions)
        if not row[0]:
            return bool(following[0])

        def letters(cell: str) -> list[str]:
            return [word for word in words(cell) if not word.isdigit()]

        return any(
            is_header_word(cell)
            and letters(cell) != letters(below)
            and not self.recurs_at(place, cell)
            for place, (cell, below) in enumerate(zip(row, following, strict=False))
        )

    def recurs_at(self, place: int, cell: str) -> bool:
        return self.seen[place, cell.casefold()] > 1


def _header_words(row: Row) -> int:
    return sum(map(is_header_word, set(row[:_PROBED_COLUMNS])))


def find_shape(rows: list[Row], header: int | None = None) -> Shape:
    """`header` is where the user says the header is, or NO_HEADER."""
    filled = [place for place, row in enumerate(rows) if not is_blank(row)]
    body = _Body([rows[place] for place in filled])
    fitting = [place for place in filled[:_LEADING_ROWS] if body.fits(rows[place])] or filled
    if header is None:
        header = _find_header(rows, fitting, body)
    if header == NO_HEADER:
        return Shape(None, fitting[0])
    below = [place for place in filled if place > header]
    # Units, or the name of the rows' axis, may stand between the header and the cells.
    for place in below[:3]:
        row = rows[place]
        # In a lone column, a faulty first number would pass for units.
        lone = body.width == 1 and re.search(r"\d|inf", row[0], re.I)
        if lone or not body.numeric or body.recurs(row) or any(body.numbers_in(row)):
            return Shape(header, place)
    return Shape(header, below[0] if below else header + 1)


def _find_header(rows: list[Row], fitting: list[int], body: _Body) -> int:
    wordy: list[int] = []
    for place, following in zip(fitting, [*fitting[1:], None], strict=True):
        row = rows[place]
        if not body.holds(row):
            wordy.append(place)
            continue
        if following is not None and not wordy and body.numbers_are_names(row, rows[following]):
            return place
        cells_begin = following is None or (
            body.holds(rows[following]) and _filled(row) >= body.filled
        )
        if cells_begin and not _is_last_preamble(rows, place, fitting, body):
            break
    if not wordy:
        return NO_HEADER
    wordy = [place for place in wordy if not _hangs_from(rows[place], rows[wordy[0] : place], body)]

    def merit(place: int) -> tuple[int, bool, int, int]:
        row = rows[place]
        # Among words alone a later row may well be cells; above numbers it is nearer to them.
        nearness = place if body.numeric else -place
        comment = _COMMENT.match(row[0]) and len(wordy) > 1
        hits = 0 if comment else _header_words(row)
        return (
            min(hits, 2),
            not any(map(_is_number, row)),
            _filled(row) >= body.filled - 1,
            nearness,
        )

    return max(wordy, key=merit)


def _hangs_from(row: Row, above: list[Row], body: _Body) -> bool:
    """Whether it has units, or cells of which one is faulty, under a full row of names."""
    fractions = sum(bool((parse_number(cell) or 0) % 1) for cell in row[:_PROBED_COLUMNS])
    units = all(is_missing(cell) or _UNIT.fullmatch(cell) for cell in row[1:])
    return bool(body.numeric and (units or 2 * fractions >= len(body.numeric))) and any(
        _filled(names) >= max(body.filled - 1, 2) and not any(map(_is_number, names))
        for names in above
    )


def _is_last_preamble(rows: list[Row], place: int, fitting: list[int], body: _Body) -> bool:
    """Whether a real header still follows, as after "Threshold, 0.5" and "Seed, 1"."""
    earlier = any(_header_words(rows[other]) for other in fitting if other < place)
    later = (rows[other] for other in fitting if place < other <= place + 6)
    return not earlier and any(
        _header_words(row) >= 2 and not any(map(_is_number, row)) and not body.recurs(row)
        for row in later
    )
