"""Numbers as they are typed into a field. Each gives its value or raises InputError."""

import re

from core.errors import InputError
from core.text import parse_number, parse_ratio, quoted


def typed_number(text: str) -> float:
    """Takes 0.5, 0,5, 50%, 1/2 and 1:2. A blank is refused like any other text."""
    value = parse_ratio(text)
    if value is None:
        raise InputError(f"{quoted(text)} is not a number." if text.strip() else "Type a number.")
    return value


def typed_share(text: str) -> float:
    """In a field of percentages, 10 and 10% are a tenth. So is 0.1, which has no % sign."""
    value = typed_number(text)
    if "%" not in text and parse_number(text) is not None and value >= 1:
        value = typed_number(f"{text}%")
    if not 0 <= value <= 1:
        raise InputError(f"{text.strip()} is not a share from 0 to 100%.")
    return value


def typed_range(text: str) -> tuple[float, float]:
    """Two shares, as in "0-10%" and "0.05 to 0.2", or just the upper one."""
    ends = re.split(r"(?<![eE])[-–:]|to", text)
    if len(ends) > 2:
        raise InputError("Give two shares, such as 0-10%.")
    low, high = ["0", *ends][-2:]
    if "%" in high and "%" not in low:
        low += "%"
    return typed_share(low), typed_share(high)
