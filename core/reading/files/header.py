"""The names of a table's columns, from the rows above its cells."""

from collections import Counter
from dataclasses import replace
from itertools import zip_longest

from core.reading.files.cells import too_many_cells
from core.reading.files.shape import Row, Shape, is_blank, used_width
from core.reading.habits import is_metric, is_summary, mentions
from core.reading.table import Column
from core.text import unused_name

_ORANGE_ROLES = {"": "", "class": "class", "meta": "meta", "ignore": "meta", "weight": "meta"}


def orange_header(rows: list[Row], shape: Shape) -> tuple[Shape, list[str]]:
    """Orange writes names, then types, then roles."""
    if shape.header is not None and shape.header + 3 < len(rows):
        roles = rows[shape.header + 2]
        if any(roles) and all(role in _ORANGE_ROLES for role in roles):
            return Shape(shape.header, shape.header + 3), [_ORANGE_ROLES[role] for role in roles]
    return shape, []


def fit_header(rows: list[Row], starts: list[int], shape: Shape, name: str) -> Row:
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


def with_upper_row(header: Row, upper: Row) -> Row:
    """Each name with its heading, where one row names the models and the other their figures."""
    names = [name for name in header if name]
    recurring = [name for name, count in Counter(names).items() if count > 1]
    headings = [heading for heading in upper[1:] if heading]
    of_metrics = all(map(is_metric, headings)) or all(
        is_metric(n) or is_summary(n) for n in recurring
    )
    of_outputs = all(mentions(name, "score", "predicted") for name in recurring)
    if not recurring or len(headings) < 2 or not (of_metrics or of_outputs):
        return header
    joined, heading = [], ""
    for name, above in zip_longest(header, upper[: len(header)], fillvalue=""):
        heading = above or heading
        alone = above if of_outputs else ""
        joined.append(f"{heading} {name}".strip() if name else alone)
    filled = list(filter(None, joined))
    return joined if len(set(filled)) == len(filled) else header


def with_names(columns: list[Column], header: Row) -> tuple[Column, ...]:
    taken: dict[str, Column] = {}
    for place, column in enumerate(columns):
        given = " ".join(header[place].split()).removeprefix("# ") if place < len(header) else ""
        name = unused_name(given or f"col{place + 1}", taken)
        taken[name] = replace(column, name=name, named=bool(given))
    return tuple(taken.values())
