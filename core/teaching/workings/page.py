"""A working as a page of HTML."""

from collections.abc import Sequence
from dataclasses import replace

from core.teaching.markup import as_html, bullet_list, paragraph, table_html
from core.teaching.workings.working import Line, Working

_SHORT_LINE = 56


def _compact(lines: Sequence[Line]) -> list[Line]:
    """A short side calculation goes on one line. The last one, the main, keeps all of its own."""
    last_start = max(place for place, line in enumerate(lines) if line.name)
    rows: list[Line] = []
    for line in lines[:last_start]:
        joined = f"{rows[-1].expression} = {line.expression}" if rows else ""
        if line.name or line.remark or len(joined) > _SHORT_LINE:
            rows.append(line)
        else:
            rows[-1] = replace(rows[-1], expression=joined)
    return [*rows, *lines[last_start:]]


def _lines_html(lines: Sequence[Line]) -> str:
    rows, lines = [], _compact(lines)
    for place, line in enumerate(lines, 1):
        expression = as_html(line.expression)
        if place == len(lines):
            expression = f'<span class="result">{expression}</span>'
        if line.remark:
            expression += f' &nbsp; <span class="quiet">{as_html(line.remark)}</span>'
        name = f'<td class="name" align="right">{as_html(line.name)} =</td>'
        rows.append(f"<tr>{name}<td>{expression}</td></tr>")
    return f'<table class="lines" cellspacing="0" cellpadding="2">{"".join(rows)}</table>'


def working_html(working: Working) -> str:
    tables = [table_html(sheet) for sheet in working.tables]
    if working.steps:
        # The view draws that table itself, beside the curve.
        tables = tables[1:]
    parts = [
        f"<h2>{as_html(working.title)}</h2>",
        paragraph(working.subject, "quiet"),
        paragraph(working.meaning),
        _lines_html(working.lines),
        paragraph(working.conclusion),
        *tables,
        "<h3>When it misleads</h3>",
        paragraph(working.misleads),
    ]
    if working.conventions:
        parts += [
            "<h3>In other books and tools</h3>",
            bullet_list(map(as_html, working.conventions)),
        ]
    return "".join(parts)
