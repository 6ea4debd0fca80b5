"""Standard output and standard error."""

import io
import json
import os
import re
import sys
from collections.abc import Iterable

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def prepare_streams() -> None:
    """Labels come in any script, whatever the console's code page."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")


def show_progress(stage: str, fraction: float | None) -> None:
    if sys.stderr and sys.stderr.isatty():
        line = stage if fraction is None else f"{stage} {fraction:.0%}"
        print(f"{line:<50}\r", end="", file=sys.stderr, flush=True)


def say(text: str) -> None:
    show_progress("", None)
    try:
        print(_CONTROL.sub("", text), flush=True)
    except BrokenPipeError:
        # The reader has had enough, as `head` does.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def as_json(document: object) -> str:
    return json.dumps(document, indent=2, allow_nan=False)


def paragraphs(parts: Iterable[str], notes: Iterable[str]) -> str:
    bullets = "\n".join(f"  - {note}" for note in notes)
    return "\n\n".join(filter(None, [*parts, bullets and f"Notes\n{bullets}"]))
