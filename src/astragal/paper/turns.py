"""Drawing a game's board, turn by turn."""

from math import ceil
from typing import Any

from astragal.present.plots import Plot

_MOST_BOARDS_ACROSS = 7
_LARGEST_CELL = 0.3  # inches


def draw_board(figure: Any, plot: Plot) -> None:
    """Draw one small board for each turn."""
    turns = int(plot.rows[-1][0]) + 1
    xs, ys = ([int(text) for text in plot.texts(i)] for i in (1, 2))
    width = figure.get_figwidth()
    across = min(turns, _MOST_BOARDS_ACROSS)
    down = ceil(turns / across)
    cell = min(width / across / (max(xs) - min(xs) + 2), _LARGEST_CELL)
    title, legend = 0.3, 0.35  # inches
    figure.set_size_inches(width, down * (cell * (max(ys) - min(ys) + 2) + title) + legend)
    for turn in range(turns):
        axes = figure.add_subplot(down, across, turn + 1)
        _draw_turn(axes, plot, turn, cell)
        axes.set(xlim=(min(xs) - 1, max(xs) + 1), ylim=(min(ys) - 1, max(ys) + 1), aspect="equal")
        axes.set_title(f"Turn {turn}", fontsize=9)
        axes.set_axis_off()
    figure.legend(loc="outside lower center", ncols=len(plot.pieces), fontsize=9, markerscale=0.1 / cell)


def _draw_turn(axes: Any, plot: Plot, turn: int, cell: float) -> None:
    if plot.empty_cells:
        axes.plot(*zip(*plot.empty_cells), ".", color="0.7", markersize=1)
    for piece in plot.pieces:
        cells = [(int(x), int(y)) for t, x, y, name in plot.rows if int(t) == turn and name == piece.name]
        look = {"color": piece.colour, "fillstyle": piece.fill, "markeredgewidth": 0.7, "markersize": cell * piece.size}
        label = piece.name.capitalize() if turn == 0 else None
        axes.plot([x for x, _ in cells], [y for _, y in cells], piece.marker, label=label, **look)
