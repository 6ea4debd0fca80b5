"""An exercise as HTML: on the screen, and as sheets to hand out."""

from string import ascii_lowercase

from core.report.sheet import Cell, Sheet
from core.teaching.markup import as_html, paragraph, table_html
from core.teaching.practice.exercise import Exercise
from core.teaching.practice.kinds import exercise, exercise_title

MOST_VARIANTS = 200
_BLANK = "________________________"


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
    letters = [f"({letter})" for letter in ascii_lowercase[: len(drawn.questions)]]
    key = table_html(Sheet("", ["Exercise", *letters], answers))
    title = exercise_title(kind, numbers[0])
    if len(numbers) > 1:
        title += f" to {numbers[-1]}"
    return [*pages, f"<h2>Answer key: {as_html(title)}</h2>{key}"]


def _variant_html(title: str, drawn: Exercise) -> str:
    rows = []
    for letter, question in zip(ascii_lowercase, drawn.questions, strict=False):
        blank = " &nbsp; ".join(f"☐ {as_html(choice)}" for choice in question.choices)
        rows.append(
            f"<tr><td>({letter}) {as_html(question.text)}</td><td>{blank or _BLANK}</td></tr>"
        )
    return (
        f"<h2>{as_html(title)}</h2><p><br>Name: {_BLANK}{_BLANK}</p>{exercise_html(drawn)}"
        f'<table class="lines" cellpadding="8">{"".join(rows)}</table>'
        "<p>Show your working below.</p>"
    )
