"""Workings, exercises and lesson text as the plain HTML that Qt's text widgets draw.

All text is escaped here. Colours come from the style sheet of whoever shows the page.
"""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from html import escape

from core.report.sheet import Cell, Sheet
from core.teaching.exercise import Exercise
from core.teaching.practice import exercise, exercise_title
from core.teaching.working import Line, Working

MOST_VARIANTS = 200
_BLANK = "________________________"
_SHORT_LINE = 56
_SHORT_CELL = 14


def paragraph(text: str, style: str = "") -> str:
    return f'<p class="{style}">{escape(text)}</p>' if text else ""


def prose(text: str) -> str:
    """A blank line parts paragraphs, "- " starts a bullet, and **this** is bold."""
    parts = []
    for block in re.split(r"\n\s*\n", text.strip()):
        marked = re.sub(r"\*\*(.+?)\*\*", r"<b>\1</b>", escape(block), flags=re.DOTALL)
        opening, *bullets = re.split(r"(?m)^\s*- ", marked)
        if opening.strip():
            parts.append(f"<p>{opening}</p>")
        if bullets:
            parts.append(_bullets(bullets))
    return "".join(parts)


def _bullets(items: Iterable[str]) -> str:
    # Qt's own indent is too deep for a narrow dock.
    listed = "".join(f'<li style="margin-bottom: 3px">{item}</li>' for item in items)
    return f'<ul style="-qt-list-indent: 0; margin-left: 16px">{listed}</ul>'


def _cell(cell: Cell, align: str) -> str:
    style = "strong" if cell.strong else ""
    text = escape(cell.text)
    if "×" in cell.text and len(cell.text) > _SHORT_CELL:
        text = text.replace(" = ", "<br>= ")
    return f'<td class="{style}" align="{align}">{text}</td>'


def table_html(sheet: Sheet) -> str:
    aligns = ["left", *(["center"] * (len(sheet.headers) - 1))]
    headers = zip(sheet.headers, aligns, strict=True)
    head = "".join(f'<th align="{align}">{escape(text)}</th>' for text, align in headers)
    rows = ["".join(map(_cell, row, aligns)) for row in sheet.rows]
    body = f"<thead><tr>{head}</tr></thead>" + "".join(f"<tr>{row}</tr>" for row in rows)
    grid = f'<table class="grid" border="1" cellspacing="0" cellpadding="3">{body}</table>'
    return paragraph(sheet.title, "caption") + grid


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
        expression = escape(line.expression)
        if place == len(lines):
            expression = f'<span class="result">{expression}</span>'
        if line.remark:
            expression += f' &nbsp; <span class="quiet">{escape(line.remark)}</span>'
        name = f'<td class="name" align="right">{escape(line.name)} =</td>'
        rows.append(f"<tr>{name}<td>{expression}</td></tr>")
    return f'<table class="lines" cellspacing="0" cellpadding="2">{"".join(rows)}</table>'


def working_html(working: Working) -> str:
    tables = [table_html(sheet) for sheet in working.tables]
    if working.steps:
        # The view draws that table itself, beside the curve.
        tables = tables[1:]
    parts = [
        f"<h2>{escape(working.title)}</h2>",
        paragraph(working.subject, "quiet"),
        paragraph(working.meaning),
        _lines_html(working.lines),
        paragraph(working.conclusion),
        *tables,
        "<h3>When it misleads</h3>",
        paragraph(working.misleads),
    ]
    if working.conventions:
        parts += ["<h3>In other books and tools</h3>", _bullets(map(escape, working.conventions))]
    return "".join(parts)


def exercise_html(drawn: Exercise) -> str:
    task = drawn.task
    if any(question.tolerance for question in drawn.questions):
        task += " Give rates to three decimals."
    return paragraph(task) + "".join(map(table_html, drawn.tables))


def sheet_pages(kind: str, numbers: range) -> list[str]:
    """A page for each variant, to hand out, and last the key."""
    pages, answers = [], []
    for number in numbers:
        drawn = exercise(kind, number)
        pages.append(_variant_html(exercise_title(kind, number), drawn))
        answers.append([Cell(str(number), strong=True), *(Cell(q.shown) for q in drawn.questions)])
    letters = [f"({letter})" for letter, _ in zip("abcdefgh", answers[0][1:], strict=False)]
    key = table_html(Sheet("", ["Exercise", *letters], answers))
    title = exercise_title(kind, numbers[0])
    if len(numbers) > 1:
        title += f" to {numbers[-1]}"
    return [*pages, f"<h2>Answer key: {escape(title)}</h2>{key}"]


def _variant_html(title: str, drawn: Exercise) -> str:
    rows = []
    for letter, question in zip("abcdefgh", drawn.questions, strict=False):
        blank = " &nbsp; ".join(f"☐ {escape(choice)}" for choice in question.choices)
        rows.append(
            f"<tr><td>({letter}) {escape(question.text)}</td><td>{blank or _BLANK}</td></tr>"
        )
    return (
        f"<h2>{escape(title)}</h2><p><br>Name: {_BLANK}{_BLANK}</p>{exercise_html(drawn)}"
        f'<table class="lines" cellpadding="8">{"".join(rows)}</table>'
        "<p>Show your working below.</p>"
    )
