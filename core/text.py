"""Numbers as people type them, and numbers and lists as people read them."""

import math
import re
from collections.abc import Callable, Collection, Iterable

UNDEFINED = "–"

_DIGITS = r"[-+]?(?:\d[\d.,' ]*|[.,]\d+)(?:[eE][-+]?\d+)?"
# A spread or a mark may follow the value, as in 68.4(7.1), 0.91 ± 0.02, *0.78 and 81.2 v.
_NUMBER = re.compile(
    rf"\**\s*(?P<digits>{_DIGITS})\s*(?P<percent>%)?\s*"
    r"(?:(?:±|\+/?-)\s*[\d.,]+\s*%?|\(\s*(?:±|\+/?-)?\s*[\d.,]+\s*%?\s*\))?(?:\s*[*†•◦]+|\s+v)?",
    re.ASCII,
)
_GROUPED = re.compile(r"[-+]?[1-9]\d{0,2}([.,' ])\d{3}(?:\1\d{3})*(?:(?!\1)[.,]\d+)?")
_RIGHT_TO_LEFT = r"[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]"
_RIGHT_TO_LEFT_NAME = re.compile(rf"{_RIGHT_TO_LEFT}(?:[ _'\"…-]*{_RIGHT_TO_LEFT})*")
_TYPOGRAPHY = str.maketrans("−–’\u00a0\u202f\u2009", "--'   ", "\u200e\u200f\ufeff")


def parse_number(text: str, decimal: str = "") -> float | None:
    """The finite number that `text` spells, else None.

    Either mark is a decimal mark, except that 1,234 is in thousands where `decimal` is "."
    and 1.234 where it is ",". Any other `decimal`, such as "none", makes both thousands.
    """
    match = _NUMBER.fullmatch(text.translate(_TYPOGRAPHY).strip().removeprefix("'"))
    if not match:
        return None
    digits = match["digits"].strip()
    if grouped := _GROUPED.fullmatch(digits):
        mark = grouped[1]
        if not could_be_thousands(digits) or decimal not in ("", mark):
            digits = digits.replace(mark, "")
    digits = digits.replace(",", ".")
    try:
        # Shifting the exponent keeps 7% the very same float as 0.07.
        shifted = match["percent"] and "e" not in digits.lower()
        value = float(digits + "e-2") if shifted else float(digits)
    except ValueError:
        return None
    value = value / 100 if match["percent"] and not shifted else value
    return value if math.isfinite(value) else None


def split_cells(text: str) -> list[list[str]] | None:
    """The cells that a spreadsheet puts on the clipboard; None for text in any other layout."""
    rows = [line.split("\t") for line in text.rstrip("\r\n").splitlines()]
    return rows if len({len(row) for row in rows}) == 1 else None


def could_be_thousands(text: str) -> bool:
    """Whether `text` is like 1,234 or 1.234: a fraction to some and a whole number to others."""
    return re.fullmatch(r"[-+]?[1-9]\d{0,2}[.,]\d{3}", text.strip()) is not None


def fixed(value: float | None, places: int = 3) -> str:
    """A rate or an area. Rounding never shows it as exactly 0 or 1 when it is not."""
    if value is None:
        return UNDEFINED
    while places < 9 and round(value, places) in (0, 1) and round(value, 9) not in (0, 1):
        places += 1
    return f"{round(value, places) + 0.0:.{places}f}"


def percent(value: float | None) -> str:
    if value is None:
        return UNDEFINED
    shown = fixed(value)
    return f"{float(shown) * 100:.{len(shown.partition('.')[2]) - 2}f}".removesuffix(".0") + "%"


def amount(value: float | None, digits: int = 4) -> str:
    """A number of any size, such as a cost or a difference."""
    if value is None:
        return UNDEFINED
    if 10 ** (digits - 1) <= abs(value) < 1e15:
        return f"{value:,.2f}".rstrip("0").rstrip(".")
    return f"{value + 0.0:.{digits}g}"


def alike(values: Iterable[float]) -> Callable[[float], str]:
    """Writes the numbers of one table with the same places: as few as they need, at most four."""
    known = [abs(value) for value in values if math.isfinite(value) and value]
    if not known or max(known) < 0.01 or max(known) >= 1e9:
        return amount
    most = 4 if min(known) < 100 else 2
    places = next((n for n in range(most) if all(round(own, n) == own for own in known)), most)
    return lambda value: (
        f"{value:,.{places}f}" if round(value, places) or not value else amount(value)
    )


def exact(value: float) -> str:
    """A number in full, as it is put in an editor or on the clipboard."""
    return f"{value + 0.0:.15g}"


def p_value(p: float | None) -> str:
    return UNDEFINED if p is None else "< 1e-300" if p < 1e-300 else f"{p:.3g}"


def p_equals(p: float) -> str:
    shown = p_value(p)
    return f"p {shown}" if shown.startswith("<") else f"p = {shown}"


def span(interval: tuple[float, float] | None) -> str:
    return "" if interval is None else f"{fixed(interval[0])} to {fixed(interval[1])}"


def counted(count: int, noun: str) -> str:
    if count == 1:
        return f"1 {noun}"
    plural = {"class": "classes", "matrix": "matrices"}.get(noun, f"{noun}s")
    return f"{count:,} {plural}"


def listed(items: Iterable[object], most: int = 5, last: str = "and") -> str:
    names = [str(item) for item in items]
    if len(names) > most:
        names = [*names[: most - 1], f"{len(names) - most + 1:,} more"]
    return f" {last} ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))


def shortened(name: str, most: int = 32) -> str:
    """Without its middle, since like names often differ only at the end."""
    if len(name) <= most:
        return name
    end = max(most // 3, 1)
    return f"{name[: most - end - 1].rstrip()}…{name[-end:].lstrip()}"


def one_line(text: str) -> str:
    return " ".join(text.split())


def quoted(text: str, most: int = 60) -> str:
    return f'"{shortened(one_line(text), most)}"'


def unused_name(name: str, taken: Collection[str]) -> str:
    candidate, number = name, 1
    while candidate in taken:
        number += 1
        candidate = f"{name} #{number}"
    return candidate


def parse_ratio(text: str) -> float | None:
    """A number, or one over another as in 1/9 and 5:1."""
    top, *rest = [parse_number(part) for part in re.split("[/:]", text)]
    if not rest:
        return top
    return top / rest[0] if top is not None and len(rest) == 1 and rest[0] else None


def in_reading_order(text: str) -> str:
    """Keeps a Hebrew or Arabic name from trading places with the numbers and names beside it."""
    return text if text.isascii() else _RIGHT_TO_LEFT_NAME.sub("\u200e\\g<0>\u200e", text)
