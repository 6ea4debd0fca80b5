"""Text and tables as the plain HTML that Qt's text widgets draw.

All text is escaped here. Colours come from the style sheet of whoever shows the page.
"""

import re
from collections.abc import Iterable
from html import escape

from core.report.sheet import Cell, Sheet
from core.text import in_reading_order

_SHORT_CELL = 14


def as_html(text: str) -> str:
    return escape(in_reading_order(text))


def paragraph(text: str, style: str = "") -> str:
    return f'<p class="{style}">{as_html(text)}</p>' if text else ""


def prose(text: str) -> str:
    """A blank line parts paragraphs, "- " starts a bullet, and **this** is bold."""
    parts = []
    for block in re.split(r"\n\s*\n", text.strip()):
        marked = re.sub(r"\*\*(.+?)\*\*", r"<b>\1</b>", as_html(block), flags=re.DOTALL)
        opening, *bullets = re.split(r"(?m)^\s*- ", marked)
        if opening.strip():
            parts.append(f"<p>{opening}</p>")
        if bullets:
            parts.append(bullet_list(bullets))
    return "".join(parts)


def bullet_list(items: Iterable[str]) -> str:
    # Qt's own indent is too deep for a narrow dock.
    listed = "".join(f'<li style="margin-bottom: 3px">{item}</li>' for item in items)
    return f'<ul style="-qt-list-indent: 0; margin-left: 16px">{listed}</ul>'


def _cell(cell: Cell, align: str) -> str:
    style = "strong" if cell.strong else ""
    text = as_html(cell.text)
    if "×" in cell.text and len(cell.text) > _SHORT_CELL:
        text = text.replace(" = ", "<br>= ")
    return f'<td class="{style}" align="{align}">{text}</td>'


def table_html(sheet: Sheet) -> str:
    aligns = ["left", *(["center"] * (len(sheet.headers) - 1))]
    headers = zip(sheet.headers, aligns, strict=True)
    head = "".join(f'<th align="{align}">{as_html(text)}</th>' for text, align in headers)
    rows = ["".join(map(_cell, row, aligns)) for row in sheet.rows]
    body = f"<thead><tr>{head}</tr></thead>" + "".join(f"<tr>{row}</tr>" for row in rows)
    grid = f'<table class="grid" border="1" cellspacing="0" cellpadding="3">{body}</table>'
    return paragraph(sheet.title, "caption") + grid
