"""Parses a command line. Only the command that is asked for is imported."""

import argparse
import re
from collections.abc import Mapping, Sequence
from importlib import import_module
from typing import Any, NoReturn

from core import __version__
from core.cli.commands import Command


class _Parser(argparse.ArgumentParser):
    def __init__(self, **options: Any) -> None:  # noqa: ANN401
        super().__init__(allow_abbrev=False, **options)
        # So that "--at -1e-3" and "--positive -" give values, not unknown flags.
        self._negative_number_matcher = re.compile(r"^-[\d.,]")

    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: {message}. See {self.prog} --help.\n")


def parse(arguments: Sequence[str], commands: Mapping[str, Command]) -> argparse.Namespace:
    parser = _Parser(
        prog="foldwise",
        description="How good is a classifier, where should its threshold go, and does it really "
        "beat another? With no command, foldwise [FILE ...] opens the window.",
    )
    parser.add_argument("--version", action="version", version=f"Foldwise {__version__}")
    choices = parser.add_subparsers(required=True, metavar="COMMAND")
    for name, command in commands.items():
        own = choices.add_parser(name, help=command.summary, description=command.summary)
        if name == arguments[0]:
            module = import_module(command.module)
            module.add_flags(own)
            own.set_defaults(run=module.run)
    return parser.parse_args(arguments)
