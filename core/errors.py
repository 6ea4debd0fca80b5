"""Problems that a user can put right, and how long work is stopped."""

from collections.abc import Callable

# Told what is going on and how far along it is (None if unknown). Raises Cancelled to stop it.
Progress = Callable[[str, float | None], None]


def no_progress(stage: str, fraction: float | None) -> None:
    """The Progress of a caller who does not watch."""


class Cancelled(Exception):
    """The user stopped the work."""


class InputError(Exception):
    """Input that is refused or ambiguous.

    `flag` names the command-line option that settles it. The window leaves it out.
    """

    def __init__(
        self,
        problem: str,
        *,
        file: str = "",
        line: int | None = None,
        column: str = "",
        flag: str = "",
    ) -> None:
        parts = [file, f"line {line}" if line else "", f'column "{column}"' if column else ""]
        place = ", ".join(part for part in parts if part)
        super().__init__(f"{place}: {problem}" if place else problem)
        self.flag = flag
