"""Drawing a Plot, in a style that suits a paper and survives grey print."""

import io
import warnings
from itertools import pairwise
from math import ceil, nan
from pathlib import Path
from typing import Any

from astragal.base.errors import InputError, shortened
from astragal.files.text import write_files
from astragal.present.markup import pieces
from astragal.present.plots import Plot

IMAGE_FORMATS = ("pdf", "svg", "png")

_WIDTH, _HEIGHT = 4.6, 2.9  # inches
_DOTS_PER_INCH = 200
_MOST_BOARDS_ACROSS, _LARGEST_CELL = 7, 0.3
_MANY_POINTS = 100
_COLOURS = ("#000000", "#0072b2", "#d55e00", "#009e73", "#cc79a7")
_DASHES = ("-", "--", "-.", ":", (0, (5, 1, 1, 1, 1, 1)))
_MARKERS = "os^Dv"
_HATCHES = ("", "////", "....", "xxxx", "\\\\\\\\")
_STYLE: dict[Any, Any] = {
    "font.family": ["STIXGeneral", "DejaVu Serif"],
    "mathtext.fontset": "stix",
    "font.size": 10,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.linewidth": 0.6,
    "lines.linewidth": 1.2,
    "legend.frameon": False,
    "pdf.fonttype": 42,
    "svg.hashsalt": "astragal",
}
_UNDATED: dict[str, dict[str, Any]] = {
    "pdf": {"CreationDate": None, "Creator": None, "Producer": None},
    "svg": {"Date": None, "Creator": None, "Format": None, "Type": None},
    "png": {"Software": None},
}


def save(plot: Plot, path: Path) -> None:
    write_files({path: render(plot, image_format(path))})


def image_format(path: Path) -> str:
    if (suffix := path.suffix[1:].lower()) not in IMAGE_FORMATS:
        raise InputError(f"{path}: a figure's name must end in .pdf, .svg or .png")
    return suffix


def render(plot: Plot, form: str) -> bytes:
    import matplotlib.style
    from matplotlib.figure import Figure

    with matplotlib.style.context(["default", _STYLE]), warnings.catch_warnings(action="ignore"):
        figure = Figure((_WIDTH, _HEIGHT), layout="constrained")
        draw = {"board": _draw_board, "heatmap": _draw_heatmap}.get(plot.kind, _draw_columns)
        draw(figure, plot)
        image = io.BytesIO()
        try:
            figure.savefig(image, format=form, dpi=_DOTS_PER_INCH, metadata=_UNDATED[form])
        except (ValueError, OverflowError) as error:
            raise InputError(f"cannot draw the figure: {shortened(str(error), 200)}") from None
    return image.getvalue()


def _label(text: str) -> str:
    return "".join(f"${run}$" if is_math else run.replace("$", r"\$") for run, is_math in pieces(text))


def _ticks(are_whole: bool) -> Any:
    from matplotlib.ticker import MaxNLocator

    return MaxNLocator(integer=are_whole, steps=[1, 2, 5, 10])


def _draw_columns(figure: Any, plot: Plot) -> None:
    axes = figure.subplots()
    x_label, *names = plot.labels
    draw = {"bars": _bars, "points": _points, "curves": _curve}[plot.kind]
    drawn = [draw(axes, plot, i) for i in range(len(names))]
    for x, y, text in plot.marks:
        axes.plot(float(x), float(y), "o", color="black", markersize=4)
        axes.annotate(_label(text), (float(x), float(y)), xytext=(0, 7), textcoords="offset points", ha="center")
        axes.margins(y=0.12)
    if all(x.is_integer() for x in plot.column(0)):
        axes.xaxis.set_major_locator(_ticks(are_whole=True))
    axes.set(**{f"{axis}scale": "log" for axis in plot.log})
    only_name = names[0] if len(names) == 1 else ""
    axes.set(xlabel=_label(x_label), ylabel=_label(plot.y_label or only_name))
    if len(names) > 1:
        axes.legend(drawn, [" " + _label(name) for name in names])


def _in_turn(choices: Any, i: int) -> Any:
    return choices[i % len(choices)]


def _curve(axes: Any, plot: Plot, i: int) -> Any:
    (line,) = axes.plot(plot.column(0), plot.column(i + 1), linestyle=_in_turn(_DASHES, i), color=_in_turn(_COLOURS, i))
    return line


def _points(axes: Any, plot: Plot, i: int) -> Any:
    size = 4 if len(plot.rows) < _MANY_POINTS else 1.5
    look = {"color": _in_turn(_COLOURS, i), "markersize": size, "fillstyle": "none" if i else "full"}
    (points,) = axes.plot(plot.column(0), plot.column(i + 1), _in_turn(_MARKERS, i), **look)
    return points


def _bars(axes: Any, plot: Plot, i: int) -> Any:
    xs, count = plot.column(0), len(plot.labels) - 1
    spacing = min((abs(b - a) for a, b in pairwise(xs) if a != b), default=1)
    width = 0.8 * spacing / count
    places = [x + (i - (count - 1) / 2) * width for x in xs]
    look = {"color": "0.9", "linewidth": 0.4} if i else {"color": "0.45", "linewidth": 0.0}
    return axes.bar(
        places, plot.column(i + 1), width, hatch=_in_turn(_HATCHES, i), edgecolor=_in_turn(_COLOURS, i), **look
    )


def _draw_heatmap(figure: Any, plot: Plot) -> None:
    axes = figure.subplots()
    values = {(x, y): value for x, y, value in zip(*map(plot.column, range(3)))}
    xs, ys = sorted(set(plot.column(0))), sorted(set(plot.column(1)))
    heights = [[values.get((x, y), nan) for x in xs] for y in ys]
    mesh = axes.pcolormesh(xs, ys, heights, cmap="cividis", rasterized=True)
    figure.colorbar(mesh, label=_label(plot.labels[2]))
    for axis, ticks in ((axes.xaxis, xs), (axes.yaxis, ys)):
        axis.set_major_locator(_ticks(all(tick.is_integer() for tick in ticks)))
    axes.set(xlabel=_label(plot.labels[0]), ylabel=_label(plot.labels[1]))


def _draw_board(figure: Any, plot: Plot) -> None:
    """Draw one small board for each turn."""
    turns = int(plot.rows[-1][0]) + 1
    xs, ys = plot.column(1), plot.column(2)
    across = min(turns, _MOST_BOARDS_ACROSS)
    down = ceil(turns / across)
    cell = min(_WIDTH / across / (max(xs) - min(xs) + 2), _LARGEST_CELL)
    title, legend = 0.3, 0.35  # inches
    figure.set_size_inches(_WIDTH, down * (cell * (max(ys) - min(ys) + 2) + title) + legend)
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
