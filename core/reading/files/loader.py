"""From a file or pasted text to a Table."""

import csv
import hashlib
import re
import zipfile
import zlib
from collections import Counter
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from itertools import islice, zip_longest
from pathlib import Path
from threading import Event

import numpy as np

from core import limits
from core.data import Integers
from core.errors import InputError, Progress
from core.reading.files import arff, dialect, typeset
from core.reading.files.cells import Body, read_columns, too_many_cells
from core.reading.files.containers import Text, is_workbook, open_sheet, open_text, parse_range
from core.reading.files.shape import NO_HEADER, Row, Shape, find_shape, is_blank, used_width
from core.reading.files.tidy import tidy
from core.reading.habits import is_metric, is_summary
from core.reading.table import Column, Format, LeftOut, Table
from core.text import unused_name

_SAMPLE_LINES = 500
_SAMPLE_CHARACTERS = 1_000_000
_HASHED_BYTES = 16 << 20
_TEXTS_AT_A_TIME = 100_000
_LONGEST_LINE = 100 * limits.COLUMNS
_MARKUP = re.compile(r'\s*(?:\[?\s*\{\s*"|<(?:\?xml|!doctype|html|table))', re.I)
_ORANGE_ROLES = {"": "", "class": "class", "meta": "meta", "ignore": "meta", "weight": "meta"}
# A line that is cut at the wrong mark, on trial, is one long cell.
csv.field_size_limit(2 * _LONGEST_LINE)


def load_file(path: Path, format: Format, progress: Progress) -> Table:
    try:
        if not is_workbook(path):
            return _load(open_text(path, format.encoding, progress), path.name, format, progress)
        text, sheet, sheets = open_sheet(path, format.sheet, progress)
        # A workbook's numbers are written with a point, whatever its text cells use.
        fixed = replace(format, separator="\t", decimal=".", encoding=None, sheet=sheet)
        table = _load(text, path.name, fixed, progress)
        return replace(table, sheets=sheets, format=replace(table.format, separator=None))
    except FileNotFoundError:
        raise InputError("There is no such file.", file=str(path)) from None
    except UnicodeError:
        problem = "The text is not all in one encoding, or not in the one that its start suggests."
        raise InputError(problem, file=path.name, flag="--encoding NAME") from None
    except (EOFError, zlib.error, zipfile.BadZipFile, NotImplementedError):
        raise InputError("The file is damaged or cut short.", file=path.name) from None
    except OSError as error:
        problem = f"The file cannot be read: {error.strerror or error}."
        raise InputError(problem, file=path.name) from None
    except MemoryError:
        raise InputError("There is not enough memory for this file.", file=path.name) from None


def load_hashed_file(path: Path, format: Format, progress: Progress) -> tuple[Table, str]:
    """The table and the file's SHA-256, which is worked out beside it."""
    given_up = Event()

    def sha256() -> str:
        digest = hashlib.sha256()
        # Large blocks, since each waits its turn for the interpreter.
        block = np.empty(_HASHED_BYTES, np.uint8).data
        with path.open("rb") as file:
            while not given_up.is_set() and (size := file.readinto(block)):
                digest.update(block[:size])
        return digest.hexdigest()

    with ThreadPoolExecutor(1) as pool:
        hashing = pool.submit(sha256)
        try:
            return load_file(path, format, progress), hashing.result()
        finally:
            given_up.set()


def load_text(text: str, name: str, format: Format, progress: Progress) -> Table:
    return _load(Text.of(text), name, format, progress)


def _first_lines(text: Text, name: str) -> list[str]:
    lines: list[str] = []
    size = filled = 0
    with text.open() as stream:
        while filled < _SAMPLE_LINES and (size < _SAMPLE_CHARACTERS or filled < 5):
            if not (line := stream.readline(_LONGEST_LINE)):
                break
            if "\0" in line:
                raise InputError("This is a binary file, not a table.", file=name)
            if len(line) == _LONGEST_LINE:
                problem = (
                    f"This line is too long for a table of at most {limits.COLUMNS:,} columns."
                )
                raise InputError(problem, file=name, line=len(lines) + 1)
            lines.append(line)
            size, filled = size + len(line), filled + bool(line.strip())
    if not filled:
        raise InputError("The file is empty.", file=name)
    return lines


def _load(text: Text, name: str, format: Format, progress: Progress) -> Table:
    try:
        return _cut(text, name, format, progress)
    except csv.Error:
        problem = "A quotation mark is never closed, or a cell is far too long."
        raise InputError(problem, file=name) from None


def _cut(text: Text, name: str, format: Format, progress: Progress) -> Table:
    lines = _first_lines(text, name)
    declared: dict[str, str] = {}
    format = replace(format, encoding=text.encoding)
    if arff.is_arff(lines):
        header_row, declared = arff.declarations(text.lines(), name)
        text = Text.of_rows(arff.rows(text.lines(), name), progress)
        format = replace(format, separator="\t", header_row=header_row)
    elif _MARKUP.match("".join(lines)):
        raise InputError("This is JSON, XML or HTML, not a table. Save it as CSV.", file=name)
    elif typeset.printed_matrix(lines):
        text = Text.of_rows(typeset.matrix_rows("".join(text.lines())), progress)
        format = replace(format, separator="\t")
    shown = separator = format.separator or dialect.find_separator(lines)
    if separator in dialect.TYPESET or format.cell_range:
        every = dialect.split_lines(text.lines(), separator)
        text, separator = Text.of_rows(_within(every, format.cell_range), progress), "\t"
    table = _table(text, name, separator, format, progress)
    progress("Finding the columns", None)
    format = replace(table.format, separator=shown)
    table = tidy(replace(table, format=format, declared={**declared, **table.declared}))
    if table.rows == 0 or not table.columns:
        raise InputError("There is a header but no rows under it.", file=name)
    return table


def _table(text: Text, name: str, separator: str, format: Format, progress: Progress) -> Table:
    rows, starts = _sample(_first_lines(text, name), separator)
    limits.check(max(map(used_width, rows)), limits.COLUMNS, "columns", name)
    if all(map(is_blank, rows)):
        raise InputError("The file has no cells with anything in them.", file=name)
    shape = find_shape(rows, _given_header(format.header_row, starts[: len(rows)], name))
    shape, roles = _orange_header(rows, shape)
    sample = rows[shape.start :]
    if all(map(is_blank, sample)):
        raise InputError("There is a header but no rows under it.", file=name)
    header = [] if shape.header is None else _fit_header(rows, starts, shape, name)
    if shape.header and not format.header_row:
        header = _with_upper_row(header, rows[shape.header - 1])
    decimal = format.decimal or dialect.find_decimal(sample, separator)
    width = max(len(header), *map(len, sample))
    first_line = starts[shape.start]
    body = Body(text, name, separator, decimal, width, first_line, rows[: shape.start], sample)
    columns = _named(read_columns(body, progress), header)

    above = shape.start if shape.header is None else shape.header
    titles = [place for place in range(above) if not is_blank(rows[place])]
    between = [place for place in range(above + 1, shape.start) if not is_blank(rows[place])]
    skipped = np.array([starts[place] for place in (titles if roles else titles + between)])
    header_row = 0 if shape.header is None else starts[shape.header]
    return Table(
        name,
        columns,
        _line_numbers(columns, first_line, progress),
        replace(format, decimal=decimal, header_row=header_row),
        titles=tuple(" ".join(filter(None, rows[place])) for place in titles),
        subtitles=tuple(" ".join(filter(None, rows[place])) for place in between),
        declared={c.name: role for c, role in zip(columns, roles, strict=False) if role},
        left_out=(LeftOut(name, "above the table", skipped),) if len(skipped) else (),
    )


def _given_header(line: int | None, starts: list[int], name: str) -> int | None:
    """The place among the rows of the header that the user names."""
    if line is None:
        return None
    if line == 0:
        return NO_HEADER
    if line not in starts:
        raise InputError(f"There is no line {line}.", file=name, flag="--header-row N")
    return starts.index(line)


def _sample(lines: list[str], separator: str) -> tuple[list[Row], list[int]]:
    """The first rows, and the line on which each starts."""
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    rows, starts = [], [1]
    for row in reader:
        rows.append([cell.strip() for cell in row])
        starts.append(reader.line_num + 1)
    return rows, starts


def _within(rows: Iterable[Row], cell_range: str | None) -> Iterable[Row]:
    if not cell_range:
        return rows
    down, across = parse_range(cell_range)
    return (
        row[across.start : across.stop] if place in down else []
        for place, row in enumerate(islice(rows, down.stop))
    )


def _orange_header(rows: list[Row], shape: Shape) -> tuple[Shape, list[str]]:
    """Orange writes names, then types, then roles."""
    if shape.header is not None and shape.header + 3 < len(rows):
        roles = rows[shape.header + 2]
        if any(roles) and all(role in _ORANGE_ROLES for role in roles):
            return Shape(shape.header, shape.header + 3), [_ORANGE_ROLES[role] for role in roles]
    return shape, []


def _fit_header(rows: list[Row], starts: list[int], shape: Shape, name: str) -> Row:
    """The header, moved along where it leaves out the name of an index column, as R's does."""
    header = rows[shape.header or 0]
    body = [place for place in range(shape.start, len(rows)) if not is_blank(rows[place])]
    longer = [place for place in body if used_width(rows[place]) > len(header)]
    if not longer:
        return header
    one_more = all(len(rows[place]) == len(header) + 1 for place in body)
    index = [rows[place][0] for place in body]
    # Digits on both sides of a comma could as well be one number, cut in two.
    if one_more and len(set(index)) == len(index):
        return ["", *header]
    raise too_many_cells(name, starts[longer[0]], used_width(rows[longer[0]]), len(header))


def _with_upper_row(header: Row, upper: Row) -> Row:
    """Each name with its heading, where one of two rows names metrics and the other models."""
    names = [name for name in header if name]
    recurring = [name for name, count in Counter(names).items() if count > 1]
    headings = [heading for heading in upper[1:] if heading]
    of_metrics = all(map(is_metric, headings)) or all(
        is_metric(n) or is_summary(n) for n in recurring
    )
    if not recurring or len(headings) < 2 or not of_metrics:
        return header
    joined, heading = [], ""
    for name, above in zip_longest(header, upper[: len(header)], fillvalue=""):
        heading = above or heading
        joined.append(f"{heading} {name}".strip() if name else "")
    return joined if len(set(filter(None, joined))) == len(names) else header


def _named(columns: list[Column], header: Row) -> tuple[Column, ...]:
    taken: dict[str, Column] = {}
    for place, column in enumerate(columns):
        given = " ".join(header[place].split()).removeprefix("# ") if place < len(header) else ""
        name = unused_name(given or f"col{place + 1}", taken)
        taken[name] = replace(column, name=name, named=bool(given))
    return tuple(taken.values())


def _line_numbers(columns: tuple[Column, ...], first: int, progress: Progress) -> range | Integers:
    """Each row's line in the file, given that a quoted cell can run over several."""
    lines = range(first, first + len(columns[0].values))
    extra = [breaks for column in columns if (breaks := _line_breaks(column, progress)) is not None]
    if not extra:
        return lines
    within = np.sum(extra, axis=0)
    return np.asarray(np.arange(lines.start, lines.stop) + np.cumsum(within) - within)


def _line_breaks(column: Column, progress: Progress) -> Integers | None:
    """How many are in each cell, if any cell has one."""
    texts = column.texts or ()
    for at in range(0, len(texts), _TEXTS_AT_A_TIME):
        if "\n" in "".join(texts[at : at + _TEXTS_AT_A_TIME]):
            return np.array([text.count("\n") for text in texts]).take(column.values)
        if at:
            progress("Reading", None)
    return None
