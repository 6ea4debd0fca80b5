"""From a file or pasted text to a Table."""

import csv
import gzip
import re
import zipfile
import zlib
from collections.abc import Iterable
from dataclasses import replace
from itertools import islice
from pathlib import Path

import numpy as np

from core import limits
from core.data import Integers
from core.errors import InputError, Progress
from core.reading.digest import Digest, taking_digest
from core.reading.files import arff, dialect, typeset
from core.reading.files.cells import Body, read_columns
from core.reading.files.header import fit_header, orange_header, with_names, with_upper_row
from core.reading.files.recoding import recoded
from core.reading.files.shape import NO_HEADER, Row, find_shape, is_blank, used_width
from core.reading.files.text import Text, open_text
from core.reading.files.tidy import tidy
from core.reading.files.workbook import is_workbook, open_sheet, parse_range
from core.reading.table import Column, Format, LeftOut, Table
from core.reading.texts import containing

_SAMPLE_LINES = 500
_SAMPLE_CHARACTERS = 1_000_000
_LONGEST_LINE = 100 * limits.COLUMNS
_MARKUP = re.compile(r'\s*(?:\[?\s*\{\s*"|<(?:\?xml|!doctype|html|table))', re.I)
# A line that is cut at the wrong mark, on trial, is one long cell.
csv.field_size_limit(2 * _LONGEST_LINE)


def load_file(path: Path, format: Format, hashed: bool, progress: Progress) -> tuple[Table, Digest]:
    try:
        before = _version(path)
        if hashed:
            with taking_digest(path) as digest:
                loaded = _load_file(path, format, progress), digest.result()
        else:
            loaded = _load_file(path, format, progress), Digest()
        # It is read more than once: for its layout, its cells and its digest.
        if _version(path) != before:
            raise InputError("The file changed while it was read. Open it again.", file=path.name)
        return loaded
    except FileNotFoundError:
        raise InputError("There is no such file.", file=str(path)) from None
    except UnicodeError:
        problem = "The text is not all in one encoding, or not in the one that its start suggests."
        raise InputError(problem, file=path.name, flag="--encoding NAME") from None
    except (EOFError, zlib.error, gzip.BadGzipFile, zipfile.BadZipFile, NotImplementedError):
        raise InputError("The file is damaged or cut short.", file=path.name) from None
    except OSError as error:
        problem = f"The file cannot be read: {error.strerror or error}."
        raise InputError(problem, file=path.name) from None
    except MemoryError:
        raise InputError("There is not enough memory for this file.", file=path.name) from None


def _version(path: Path) -> tuple[int, int, int]:
    status = path.stat()
    if not path.is_file():
        what = "a folder" if path.is_dir() else "a pipe or a device"
        raise InputError(f"This is {what}, not a file.", file=path.name)
    limits.check_size(status.st_size, path.name)
    return status.st_ino, status.st_size, status.st_mtime_ns


def _load_file(path: Path, format: Format, progress: Progress) -> Table:
    if not is_workbook(path):
        return load_text(open_text(path, format.encoding, progress), path.name, format, progress)
    text, sheet, sheets = open_sheet(path, format.sheet, progress)
    # A workbook's numbers are written with a point, whatever its text cells use.
    fixed = replace(format, separator="\t", decimal=".", encoding=None, sheet=sheet)
    table = load_text(text, path.name, fixed, progress)
    return replace(table, sheets=sheets, format=replace(table.format, separator=None))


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


def load_text(text: Text, name: str, format: Format, progress: Progress) -> Table:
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
        format = replace(format, separator="\t", decimal=".", header_row=header_row)
    elif _MARKUP.match("".join(lines)):
        raise InputError("This is JSON, XML or HTML, not a table. Save it as CSV.", file=name)
    elif typeset.printed_matrix(lines):
        text = Text.of_rows(typeset.matrix_rows("".join(text.lines())), progress)
        format = replace(format, separator="\t")
    separator = format.separator or dialect.find_separator(lines)
    table = None
    if separator == dialect.SPACES and not format.cell_range:
        table = _evenly_spaced(text, name, format, progress)
    if table is None and (separator in dialect.TYPESET or format.cell_range):
        every = _within(dialect.split_lines(text.lines(), separator), format.cell_range)
        table = _table(Text.of_rows(every, progress), name, "\t", format, progress)
    table = table or _table(text, name, separator, format, progress)
    progress("Finding the columns", None)
    format = replace(table.format, separator=separator)
    table = tidy(replace(table, format=format, declared={**declared, **table.declared}))
    if table.rows == 0 or not table.columns:
        raise InputError("There is a header but no rows under it.", file=name)
    return recoded(table)


def _evenly_spaced(text: Text, name: str, format: Format, progress: Progress) -> Table | None:
    """A long table in which each line has every cell, so that none is placed by where it stands."""
    if len(lines := _first_lines(text, name)) < _SAMPLE_LINES or not typeset.is_even(lines):
        return None
    try:
        table = _table(text, name, dialect.SPACES, format, progress)
    except InputError:
        return None
    return None if (table.columns[-1].blank() != table.columns[0].blank()).any() else table


def _table(text: Text, name: str, separator: str, format: Format, progress: Progress) -> Table:
    rows, starts = _sample(_first_lines(text, name), separator)
    limits.check(max(map(used_width, rows)), limits.COLUMNS, "columns", name)
    if all(map(is_blank, rows)):
        raise InputError("The file has no cells with anything in them.", file=name)
    shape = find_shape(rows, _given_header(format.header_row, starts[: len(rows)], name))
    shape, roles = orange_header(rows, shape)
    sample = rows[shape.start :]
    if all(map(is_blank, sample)):
        raise InputError("There is a header but no rows under it.", file=name)
    header = [] if shape.header is None else fit_header(rows, starts, shape, name)
    if shape.header and not format.header_row:
        header = with_upper_row(header, rows[shape.header - 1])
    decimal = format.decimal or dialect.find_decimal(sample, separator)
    width = max(len(header), *map(len, sample))
    first_line = starts[shape.start]
    body = Body(text, name, separator, decimal, width, first_line, rows[: shape.start], sample)
    columns = with_names(read_columns(body, progress), header)

    above = shape.start if shape.header is None else shape.header
    titles = [place for place in range(above) if not is_blank(rows[place])]
    between = [place for place in range(above + 1, shape.start) if not is_blank(rows[place])]
    skipped = np.array([starts[place] for place in (titles if roles else titles + between)])
    header_row = 0 if shape.header is None else starts[shape.header]
    return Table(
        name,
        columns,
        _line_numbers(columns, first_line),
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
    if separator == dialect.SPACES:
        return list(typeset.aligned_rows(iter(lines))), list(range(1, len(lines) + 2))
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


def _line_numbers(columns: tuple[Column, ...], first: int) -> range | Integers:
    """Each row's line in the file, given that a quoted cell can run over several."""
    lines = range(first, first + len(columns[0].values))
    extra = [
        np.array([text.count("\n") for text in column.texts]).take(column.values)
        for column in columns
        if column.texts and containing(column.texts, "\n").any()
    ]
    if not extra:
        return lines
    within = np.sum(extra, axis=0)
    return np.asarray(np.arange(lines.start, lines.stop) + np.cumsum(within) - within)
