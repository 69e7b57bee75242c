"""Drawing a Plot, in a style that suits a paper and survives grey print."""

import io
import logging
import unicodedata
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import pairwise, product
from math import ceil, isnan, log10, nan
from pathlib import Path
from typing import Any

from astragal.base.errors import InputError, shortened
from astragal.files.text import write_files
from astragal.paper.scales import Scale, scales_of
from astragal.present.markup import pieces
from astragal.present.plots import Plot

IMAGE_FORMATS = ("pdf", "svg", "png")

_WIDTH, _HEIGHT = 4.6, 2.9  # inches
_DOTS_PER_INCH = 200
_MOST_BOARDS_ACROSS, _LARGEST_CELL = 7, 0.3
_FEW_DECADES, _PLAIN_DECADES = 2, 5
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


@contextmanager
def _quietly() -> Iterator[None]:
    """matplotlib complains of each glyph many times over. `missing_glyphs` says it once."""
    logger = logging.getLogger("matplotlib")
    level = logger.level
    logger.setLevel(logging.ERROR)
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    finally:
        logger.setLevel(level)


def render(plot: Plot, form: str) -> bytes:
    import matplotlib.style
    from matplotlib.figure import Figure

    with matplotlib.style.context(["default", _STYLE]), _quietly():
        figure = Figure((_WIDTH, _HEIGHT), layout="constrained")
        draw = {"board": _draw_board, "heatmap": _draw_heatmap}.get(plot.kind, _draw_columns)
        draw(figure, plot)
        image = io.BytesIO()
        try:
            figure.savefig(image, format=form, dpi=_DOTS_PER_INCH, metadata=_UNDATED[form])
        except (ValueError, OverflowError) as error:
            raise InputError(f"cannot draw the figure: {shortened(str(error), 200)}") from None
    return image.getvalue()


def missing_glyphs(plot: Plot) -> list[str]:
    """Return a warning for each character of a label that would be drawn as a box."""
    texts = [*plot.labels, plot.y_label, *(label for _, _, label in plot.marks)]
    unusual = {(c, any(is_math for _, is_math in pieces(text))) for text in texts for c in text if not c.isascii()}
    if not unusual:
        return []
    from matplotlib.font_manager import findfont, get_font

    fonts = [get_font(findfont(family)) for family in _STYLE["font.family"]]
    missing = set()
    for c, has_mathematics in unusual:
        usable = fonts[:1] if has_mathematics else fonts  # a label with mathematics has no second font
        if not any(font.get_char_index(ord(c)) for font in usable):
            missing.add(f"U+{ord(c):04X} ({unicodedata.name(c, 'unnamed').lower()})")
    return (
        [f"the fonts have no glyph for {shortened(', '.join(sorted(missing)), 200)}: a box is drawn"] if missing else []
    )


def _label(text: str) -> str:
    return "".join(f"${run}$" if is_math else run.replace("$", r"\$") for run, is_math in pieces(text))


def _ticks(are_whole: bool) -> Any:
    from matplotlib.ticker import MaxNLocator

    return MaxNLocator(integer=are_whole, steps=[1, 2, 5, 10])


def _draw_columns(figure: Any, plot: Plot) -> None:
    axes = figure.subplots()
    x_label, *names = plot.labels
    across, up, _ = scales_of(plot)
    xs = across.places(plot.texts(0))
    draw = {"bars": _bars, "points": _points, "curves": _curve}[plot.kind]
    drawn = [draw(axes, xs, up.places(plot.texts(i + 1)), i, len(names), up.floor) for i in range(len(names))]
    _draw_marks(axes, plot, across, up)
    if all(x.is_integer() for x in xs):
        axes.xaxis.set_major_locator(_ticks(are_whole=True))
    for name, axis, scale in (("x", axes.xaxis, across), ("y", axes.yaxis, up)):
        if scale.is_in_exponents:
            _label_powers(axis)
        elif scale.is_log:
            axes.set(**{f"{name}scale": "log"})
    only_name = names[0] if len(names) == 1 else ""
    axes.set(xlabel=_label(x_label), ylabel=_label(plot.y_label or only_name))
    if len(names) > 1:
        axes.legend(drawn, [" " + _label(name) for name in names])


def _draw_marks(axes: Any, plot: Plot, across: Scale, up: Scale) -> None:
    # On a heat map's dark colours, black needs a light ground.
    ground = {"facecolor": "white", "linewidth": 0, "pad": 1} if plot.kind == "heatmap" else None
    for x, y, text in plot.marks:
        place = across.place(x), up.place(y)
        axes.plot(*place, "o", color="black", markersize=4, markeredgecolor="white" if ground else "black")
        axes.annotate(_label(text), place, xytext=(0, 7), textcoords="offset points", ha="center", bbox=ground)
        axes.margins(y=0.12)


def _label_powers(axis: Any) -> None:
    """Label an axis on which logarithms are drawn."""
    lower, upper = sorted(axis.get_view_interval())
    if upper - lower >= _FEW_DECADES:
        axis.set_major_locator(_ticks(are_whole=True))
        axis.set_major_formatter(lambda power, _: f"$10^{{{round(power)}}}$")
        return
    factors = (1, 2, 5) if upper - lower > 1 else range(1, 10)
    ticks = {}
    for power, factor in product(range(int(lower) - 1, ceil(upper) + 1), factors):
        if lower <= power + log10(factor) <= upper:
            is_plain = abs(power) < _PLAIN_DECADES
            label = f"{factor * 10.0**power:g}" if is_plain else rf"${factor} \times 10^{{{power}}}$"
            ticks[power + log10(factor)] = label
    if len(ticks) > 1:
        axis.set_ticks(list(ticks), list(ticks.values()))
    else:
        axis.set_major_formatter(lambda power, _: f"$10^{{{power:.12g}}}$")


def _in_turn(choices: Any, i: int) -> Any:
    return choices[i % len(choices)]


# Each of these draws the i-th of `count` curves. Bars rise from `floor`.


def _curve(axes: Any, xs: list[float], ys: list[float], i: int, count: int, floor: float) -> Any:
    (line,) = axes.plot(xs, ys, linestyle=_in_turn(_DASHES, i), color=_in_turn(_COLOURS, i))
    is_gap = [True, *(isnan(x + y) for x, y in zip(xs, ys)), True]
    # A point between two gaps is on no line.
    if alone := [(x, y) for j, (x, y) in enumerate(zip(xs, ys)) if is_gap[j : j + 3] == [True, False, True]]:
        axes.plot(*zip(*alone), ".", color=_in_turn(_COLOURS, i))
    return line


def _points(axes: Any, xs: list[float], ys: list[float], i: int, count: int, floor: float) -> Any:
    size = 4 if len(xs) < _MANY_POINTS else 1.5
    look = {"color": _in_turn(_COLOURS, i), "markersize": size, "fillstyle": "none" if i else "full"}
    (points,) = axes.plot(xs, ys, _in_turn(_MARKERS, i), **look)
    return points


def _bars(axes: Any, xs: list[float], ys: list[float], i: int, count: int, floor: float) -> Any:
    in_order = sorted({x for x in xs if not isnan(x)})
    spacing = min((b - a for a, b in pairwise(in_order)), default=1)
    width = 0.8 * spacing / count
    places = [x + (i - (count - 1) / 2) * width for x in xs]
    look = {"color": "0.9", "linewidth": 0.4} if i else {"color": "0.45", "linewidth": 0.0}
    look |= {"hatch": _in_turn(_HATCHES, i), "edgecolor": _in_turn(_COLOURS, i)}
    return axes.bar(places, [y - floor for y in ys], width, floor, **look)


def _draw_heatmap(figure: Any, plot: Plot) -> None:
    axes = figure.subplots()
    scales = scales_of(plot)
    columns = [scale.places(plot.texts(i)) for i, scale in enumerate(scales)]
    values = {(x, y): value for x, y, value in zip(*columns) if not (isnan(x) or isnan(y))}
    if not values:
        raise InputError("the heat map has no cell that can be drawn")
    xs, ys = (sorted(set(coordinates)) for coordinates in zip(*values))
    heights = [[values.get((x, y), nan) for x in xs] for y in ys]
    mesh = axes.pcolormesh(_edges(xs), _edges(ys), heights, cmap="cividis", rasterized=True)
    _draw_marks(axes, plot, *scales[:2])
    bar = figure.colorbar(mesh, label=_label(plot.labels[2]))
    for axis, ticks in ((axes.xaxis, xs), (axes.yaxis, ys)):
        axis.set_major_locator(_ticks(all(tick.is_integer() for tick in ticks)))
    for axis, scale in zip((axes.xaxis, axes.yaxis, bar.ax.yaxis), scales):
        if scale.is_log:
            _label_powers(axis)
    axes.set(xlabel=_label(plot.labels[0]), ylabel=_label(plot.labels[1]))


def _edges(centres: list[float]) -> list[float]:
    """Cells meet halfway. Left to itself, matplotlib gives a lone row no height."""
    if len(centres) == 1:
        half = max(0.5, abs(centres[0]) / 1000)
        return [centres[0] - half, centres[0] + half]
    inner = [(a + b) / 2 for a, b in pairwise(centres)]
    return [2 * centres[0] - inner[0], *inner, 2 * centres[-1] - inner[-1]]


def _draw_board(figure: Any, plot: Plot) -> None:
    """Draw one small board for each turn."""
    turns = int(plot.rows[-1][0]) + 1
    xs, ys = ([int(text) for text in plot.texts(i)] for i in (1, 2))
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
