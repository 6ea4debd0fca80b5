"""What the workings of all the tests of two models share."""

from collections.abc import Sequence

from core.comparison.settings import BLOCK_NOUNS, TEST_NAMES, Test
from core.comparison.verdict import Pair, Verdict
from core.data import Floats
from core.report.sheet import Cell, Sheet
from core.teaching.workings.cautions import CAUTIONS
from core.teaching.workings.working import MOST_ROWS, Line, Working, brief, table, term_cell
from core.text import counted, p_value

_SHORT_NAMES = 14


def compared_on(verdict: Verdict) -> str:
    direction = "higher" if verdict.higher_is_better else "lower"
    metric = f"{verdict.metric}, " if verdict.metric else ""
    return f"{counted(verdict.blocks, BLOCK_NOUNS[verdict.design])} ({metric}{direction} is better)"


def pair_working(
    pair: Pair,
    test: Test,
    meaning: str,
    lines: Sequence[Line],
    tables: Sequence[Sheet] = (),
    conventions: Sequence[str] = (),
) -> Working:
    subject = f"{pair.a} against {pair.b} on {compared_on(pair.verdict)}"
    title = f"{TEST_NAMES[test]} test"
    return Working(title, subject, meaning, CAUTIONS[test], lines, tables, conventions=conventions)


def p_lines(formula: str, p: float | None) -> list[Line]:
    remark = "Undefined. The differences have no spread to be judged by." if p is None else ""
    return [Line("p", formula), Line("", p_value(p), remark)]


def values_of(pair: Pair) -> tuple[Floats, Floats, Floats]:
    """Each block's value for the first model and the second, and their difference."""
    verdict = pair.verdict
    assert verdict.values is not None and verdict.differences is not None
    first, second = verdict.first[pair.place], verdict.second[pair.place]
    return verdict.values[:, first], verdict.values[:, second], verdict.differences[pair.place]


def differences_table(pair: Pair, title: str, more: dict[str, list[Cell]]) -> Sheet:
    """`more` are further columns, for the rows that the table has room for."""
    verdict = pair.verdict
    columns = [[Cell(brief(name)) for name in verdict.block_names[:MOST_ROWS]]]
    columns += [list(map(term_cell, values[:MOST_ROWS])) for values in values_of(pair)]
    rows = list(zip(*columns, *more.values(), strict=True))
    noun = BLOCK_NOUNS[verdict.design].capitalize()
    a, b = brief(pair.a), brief(pair.b)
    difference = f"d = {a} − {b}" if len(a + b) <= _SHORT_NAMES else "d = first − second"
    headers = [noun, a, b, difference, *more]
    return table(title, headers, rows, verdict.blocks)


def sign_cells(differences: Floats) -> list[Cell]:
    signs = ["+" if d > 0 else "−" if d < 0 else "dropped" for d in differences[:MOST_ROWS]]
    return [Cell(sign) for sign in signs]
