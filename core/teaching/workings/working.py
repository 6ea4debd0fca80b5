"""A calculation written out, and the parts that every one is written with."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from core.metrics.value import Value
from core.report.sheet import Cell, Sheet
from core.text import UNDEFINED, amount, shortened, span

# A working is for reading, so it stays this short however large the data is.
MOST_ROWS = 40
MOST_COLUMNS = 12
MOST_TERMS = 12
_LONGEST_NAME = 18


@dataclass(frozen=True)
class Line:
    """`name = expression`. With no name, it carries on from the line above."""

    name: str
    expression: str
    remark: str = ""


@dataclass(frozen=True)
class RocStep:
    """One move of the threshold, and the point that it leads to."""

    fpr: float
    tpr: float
    sentence: str


@dataclass(frozen=True)
class Working:
    """The last of `lines` is the value as the tabs show it.

    `conventions` are the other values that books and tools give for the same data. Where there
    are `steps`, each goes with one row of the first table.
    """

    title: str
    subject: str
    meaning: str
    misleads: str
    lines: Sequence[Line]
    tables: Sequence[Sheet] = ()
    conclusion: str = ""
    conventions: Sequence[str] = ()
    steps: Sequence[RocStep] = ()

    @property
    def result(self) -> str:
        return self.lines[-1].expression


def chain(name: str, *expressions: str, remark: str = "") -> list[Line]:
    """One quantity, from its formula to its value. A form that adds nothing is left out."""
    first, *rest = dict.fromkeys(each for each in expressions if each)
    return [Line(name, first, remark), *(Line("", expression) for expression in rest)]


def solved(
    name: str, forms: Sequence[str], value: Value, show: Callable[[float | None], str]
) -> list[Line]:
    """A chain that ends in a value as it is shown, or in the reason why there is none."""
    shown = show(value.number)
    remark = f"Undefined. {value.note}" if value.number is None else ""
    before = [form for form in forms if form and form != shown]
    if not before:
        return [Line(name, shown, remark)]
    return [*chain(name, *before), Line("", shown, remark)]


def term(number: float | None) -> str:
    """A number inside a formula: more digits than a result has, and brackets if it is negative."""
    if number is None:
        return UNDEFINED
    whole = float(number).is_integer() and abs(number) < 1e15
    text = f"{int(number):,}" if whole else amount(number, 5)
    return f"({text})" if number < 0 else text


def fraction(value: Value) -> str:
    """The division that gave the value."""
    if value.fraction is None:
        return ""
    top, bottom = value.fraction
    return f"{term(top)} / {term(bottom)}"


def added(terms: Sequence[str], count: int | None = None) -> str:
    """A sum of `count` terms, of which these are the first."""
    count = len(terms) if count is None else count
    if count <= MOST_TERMS:
        return " + ".join(terms) or "0"
    return " + ".join([*terms[:4], f"… ({count:,} terms)"])


def brief(name: str) -> str:
    """A model's or a class's name, short enough to head a column."""
    return shortened(name, _LONGEST_NAME)


def term_cell(number: float, strong: bool = False) -> Cell:
    return Cell(term(number).strip("()"), float(number), strong=strong)


def table(title: str, headers: Sequence[str], rows: Sequence[Sequence[Cell]], count: int) -> Sheet:
    """The first rows of a table that has `count` in all."""
    if count > len(rows):
        title += f" (the first {len(rows)} of {count:,} rows)"
    return Sheet(title, headers, rows)


def interval_sentence(value: Value) -> str:
    return f"Its 95% interval is {span(value.interval)}." if value.interval else ""
