"""Sends the arguments to the command line or to the window."""

import sys

from core.cli import run
from core.cli.commands import HEADLESS, Command

COMMANDS = HEADLESS | {
    "report": Command("gui.commands.report", "write a report or a workbook, with no display"),
    "self-check": Command("gui.commands.self_check", "check that this installation works"),
}


def main() -> int:
    arguments = sys.argv[1:]
    has_flags = any(argument.startswith("-") for argument in arguments)
    if has_flags or (arguments and arguments[0] in COMMANDS):
        return run(arguments, COMMANDS)
    from gui.app import run_window

    return run_window(arguments)


if __name__ == "__main__":
    sys.exit(main())
