"""A report as one HTML file that needs nothing else."""

from collections.abc import Mapping

from jinja2 import Environment, StrictUndefined

import resources
from core.report.blocks import Figure, Report
from core.text import in_reading_order


def _shown(value: object) -> object:
    """Markup, such as a figure, is already as it should be."""
    return in_reading_order(value) if type(value) is str else value


def as_html(report: Report, pictures: Mapping[Figure, str]) -> str:
    """`pictures` holds each figure as a finished <svg> element."""
    environment = Environment(
        autoescape=True,
        finalize=_shown,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    source = (resources.FOLDER / "report" / "page.html").read_text(encoding="utf-8")
    return environment.from_string(source).render(
        report=report, pictures=pictures, kind_of=lambda block: type(block).__name__
    )
