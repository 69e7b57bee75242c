"""A figure as plain data."""

from dataclasses import dataclass, field
from typing import NamedTuple

KINDS = ("curves", "points", "bars", "heatmap", "board")
COORDINATE_DIGITS = 10


class Piece(NamedTuple):
    """How to draw one kind of piece on a board."""

    name: str  # as in the rows
    marker: str  # one of matplotlib's
    size: float  # in points, on a cell of one inch
    colour: str = "black"
    fill: str = "full"


@dataclass(frozen=True)
class Plot:
    """Columns of numbers: x, and then one for each curve.

    A heat map's are x, y and the value. A board's are the turn, x, y and the name of a piece.
    """

    kind: str
    labels: list[str]
    rows: list[list[str]]  # decimals, with "" for a gap
    y_label: str = ""
    log: str = ""  # the axes, of "xy", that have a log scale; and "value" for a heat map's colours
    marks: list[tuple[str, str, str]] = field(default_factory=list)  # x, y and a label
    # A built figure stores a digest of the repr. The rest follows from its CSV file, and so stays out of that.
    categories: dict[str, list[str]] = field(default_factory=dict, repr=False)  # by axis: the texts at 0, 1, 2, …
    errors: dict[int, list[str]] = field(
        default_factory=dict, repr=False
    )  # by the index of a column, a decimal to a row
    pieces: tuple[Piece, ...] = field(default=(), repr=False)
    empty_cells: tuple[tuple[int, int], ...] = field(default=(), repr=False)

    def texts(self, index: int) -> list[str]:
        return [row[index] for row in self.rows]

    def spelled(self, axis: str, coordinate: str) -> str:
        """Return the category at a coordinate, or the coordinate itself on an axis of numbers."""
        return self.categories[axis][int(coordinate)] if coordinate and axis in self.categories else coordinate
