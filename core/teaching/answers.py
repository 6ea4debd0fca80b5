"""Checks an answer as a student types it: 0.5, 0,5, 50% and 1/2 are all the same."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum

from core.text import parse_ratio

# Half a unit in the second decimal, so that a rate rounded to two decimals or more is right.
RATE_TOLERANCE = 0.005
_FLOAT_NOISE = 1e-9


class Mark(StrEnum):
    RIGHT = "right"
    WRONG = "wrong"
    UNANSWERED = "unanswered"


@dataclass(frozen=True)
class Feedback:
    mark: Mark
    message: str


def check_number(
    typed: str, answer: float, tolerance: float, slips: Mapping[str, float | None] | None = None
) -> Feedback:
    """`slips` are what to say of each of the usual wrong answers."""
    if not typed.strip():
        return Feedback(Mark.UNANSWERED, "No answer yet.")
    number = parse_ratio(typed)
    if number is None:
        return Feedback(Mark.UNANSWERED, "Type a number, such as 0.5, 50% or 1/2.")

    def near(target: float, within: float) -> bool:
        return abs(number - target) <= within + _FLOAT_NOISE

    if near(answer, tolerance):
        return Feedback(Mark.RIGHT, "Right.")
    for message, slip in (slips or {}).items():
        if slip is not None and near(slip, tolerance):
            return Feedback(Mark.WRONG, message)
    if abs(answer) <= 1 and "%" not in typed and near(100 * answer, 100 * tolerance):
        return Feedback(Mark.WRONG, "Is that a percentage? Add the % sign.")
    if tolerance and near(answer, 4 * tolerance):
        return Feedback(Mark.WRONG, "Close. Keep more digits as you go.")
    return Feedback(Mark.WRONG, "Not yet.")


def check_choice(chosen: str, answer: str) -> Feedback:
    if not chosen:
        return Feedback(Mark.UNANSWERED, "No answer yet.")
    return Feedback(Mark.RIGHT, "Right.") if chosen == answer else Feedback(Mark.WRONG, "Not yet.")
