"""The commands that need no Qt."""

from typing import NamedTuple


class Command(NamedTuple):
    """`module` has `add_flags(parser)`, and `run(options)`, which gives the text to print."""

    module: str
    summary: str


HEADLESS = {
    "evaluate": Command(
        "core.cli.evaluate", "metrics, curves and the operating point, from predictions"
    ),
    "matrix": Command(
        "core.cli.matrix", "metrics from confusion matrices (rows actual, columns predicted)"
    ),
    "compare": Command("core.cli.compare", "the verdict, from predictions or a table of results"),
    "experiment": Command(
        "core.cli.experiment", "validate learners on a data set and write their predictions"
    ),
}
