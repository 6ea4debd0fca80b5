"""Sends the arguments to the command line or to the window."""

import sys

from core.cli import is_command, run


def main() -> int:
    arguments = sys.argv[1:]
    if is_command(arguments):
        return run(arguments)
    from gui.app import run_window

    return run_window(arguments)


if __name__ == "__main__":
    sys.exit(main())
