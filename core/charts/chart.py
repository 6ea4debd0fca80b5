"""A chart: its axes, and the layers that are drawn between them.

A layer's `style` numbers a colour, dash and symbol that go together; None is neutral grey.
A layer with a `name` is listed in the legend.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto

import numpy as np
from numpy.typing import ArrayLike

from core.curves.traces import Trace
from core.data import Floats, Integers
from core.project import Project

# The styles of right and wrong outcomes, where no model's colour is meant.
RIGHT, WRONG = 0, 1


class Weight(Enum):
    FAINT = auto()
    THIN = auto()
    NORMAL = auto()
    BOLD = auto()


@dataclass(frozen=True, eq=False)
class Line:
    """NaN lifts the pen. Unless `dashed` says otherwise, the dash is the style's own."""

    x: ArrayLike
    y: ArrayLike
    style: int | None = None
    name: str = ""
    weight: Weight = Weight.NORMAL
    dashed: bool | None = None


@dataclass(frozen=True, eq=False)
class Marks:
    """`size` is in pixels. `tips` are shown under the mouse, one for each mark."""

    x: ArrayLike
    y: ArrayLike
    style: int | None = None
    name: str = ""
    size: float = 8
    hollow: bool = False
    tips: Sequence[str] = ()


@dataclass(frozen=True, eq=False)
class Area:
    x: ArrayLike
    low: ArrayLike
    high: ArrayLike
    style: int | None = None
    name: str = ""
    opacity: float = 0.18


@dataclass(frozen=True, eq=False)
class Note:
    """Text beside a point. `side` is (1, 1) for its upper right and (0, 0) for on top of it."""

    x: float
    y: float
    text: str
    side: tuple[int, int] = (1, 1)
    style: int | None = None


@dataclass(frozen=True, eq=False)
class Heat:
    """Cell (row, column) is centred on x = column, y = -row. `strengths` run from 0 to 1."""

    strengths: Floats
    styles: Integers
    text: Callable[[int, int], str]


Layer = Line | Marks | Area | Note | Heat


@dataclass(frozen=True, eq=False)
class Axis:
    """Ticks are chosen to suit the zoom and written by `show`, unless `ticks` lists them."""

    title: str
    span: tuple[float, float]
    ticks: Sequence[tuple[float, str]] | None = None
    show: Callable[[float], str] | None = None
    grid: bool = True
    line: bool = True


@dataclass(frozen=True, eq=False)
class Chart:
    """`moving` is drawn over `layers`, which are painted once and kept while it changes.

    `handles` are each model's operating points, for the mouse to pick from; with `pick_by_x`
    only their x counts. `legend` is the corner that it stands in, like a Note's side.
    """

    title: str
    x: Axis
    y: Axis
    layers: Sequence[Layer] = ()
    moving: Sequence[Layer] = ()
    legend: tuple[int, int] = (1, -1)
    right: Axis | None = None
    x_on_top: bool = False
    zooms: bool = True
    handles: Mapping[str, Trace] = field(default_factory=dict)
    pick_by_x: bool = False

    @property
    def named(self) -> list[Line | Marks | Area]:
        """The layers that the legend lists."""
        return [one for one in self.layers if isinstance(one, Line | Marks | Area) and one.name]


def style_of(project: Project, name: str) -> int:
    """A model's place among all that are open, so that hiding one does not recolour the rest."""
    of_table = project.results.models if project.results else ()
    names = list(dict.fromkeys([*project.names, *of_table]))
    return names.index(name) if name in names else len(names)


def padded(low: float, high: float, share: float = 0.02) -> tuple[float, float]:
    margin = high * share - low * share or max(abs(low) / 10, 0.5)
    return low - margin, high + margin


UNIT = padded(0.0, 1.0)


def segments(x0: ArrayLike, y0: ArrayLike, x1: ArrayLike, y1: ArrayLike) -> tuple[Floats, Floats]:
    """Separate strokes from (x0, y0) to (x1, y1), as the x and y of one Line."""
    left, bottom, right, top, lift = np.broadcast_arrays(x0, y0, x1, y1, np.nan)
    x, y = np.column_stack([left, right, lift]), np.column_stack([bottom, top, lift])
    return x.ravel(), y.ravel()


def guide(x: ArrayLike, y: ArrayLike, name: str = "") -> Line:
    return Line(x, y, name=name, weight=Weight.THIN, dashed=True)
