"""The command line. It stays light, since it is also imported on the way to the window."""

import sys
from collections.abc import Mapping, Sequence

from core.cli.commands import HEADLESS, Command
from core.errors import InputError


def run(arguments: Sequence[str], commands: Mapping[str, Command] = HEADLESS) -> int:
    from core.cli.arguments import parse
    from core.cli.console import prepare_streams, say

    prepare_streams()
    options = parse(arguments, commands)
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
