"""The command line. It stays light, since it is also imported on the way to the window."""

import sys
from collections.abc import Sequence

from core.errors import InputError

COMMANDS = ("evaluate", "matrix", "compare")


def is_command(arguments: Sequence[str]) -> bool:
    return bool(arguments) and (arguments[0] in COMMANDS or arguments[0].startswith("-"))


def run(arguments: Sequence[str]) -> int:
    from core.cli.arguments import parse
    from core.cli.console import prepare_streams, say

    prepare_streams()
    options = parse(arguments)
    try:
        say(options.run(options))
    except InputError as error:
        print(f"foldwise: {error}" + (f" Use {error.flag}." if error.flag else ""), file=sys.stderr)
        return 2
    except MemoryError:
        print("foldwise: There is not enough memory for this input.", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
    return 0
