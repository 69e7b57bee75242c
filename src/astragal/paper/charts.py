"""Drawing curves, points, bars and heat maps, so that they survive grey print."""

from itertools import pairwise, product
from math import ceil, isnan, log10, nan
from typing import Any

from astragal.base.errors import InputError
from astragal.paper.scales import Scale, scales_of
from astragal.present.markup import pieces
from astragal.present.plots import Plot

_FEW_DECADES, _PLAIN_DECADES = 2, 5
_MANY_POINTS = 100
_COLOURS = ("#000000", "#0072b2", "#d55e00", "#009e73", "#cc79a7")
_DASHES = ("-", "--", "-.", ":", (0, (5, 1, 1, 1, 1, 1)))
_MARKERS = "os^Dv"
_HATCHES = ("", "////", "....", "xxxx", "\\\\\\\\")
_LEVEL_CHARACTERS = 62  # that fit side by side below an axis
_MOST_CATEGORIES = {"x": 25, "y": 15}  # that are named on an axis
_LEGEND_COLUMNS = 3
_ERROR_BARS = {"elinewidth": 0.7, "capsize": 2, "capthick": 0.7}
_SHARES = {"bars": 0.8, "points": 0.4}  # of the room at one x, over which the curves stand side by side


def _label(text: str) -> str:
    return "".join(f"${run}$" if is_math else run.replace("$", r"\$") for run, is_math in pieces(text))


def _ticks(are_whole: bool) -> Any:
    from matplotlib.ticker import MaxNLocator

    return MaxNLocator(integer=are_whole, steps=[1, 2, 5, 10])


def draw_columns(figure: Any, plot: Plot) -> None:
    axes = figure.subplots()
    x_label, *names = plot.labels
    across, up, _ = scales_of(plot)
    xs = across.places(plot.texts(0))
    drawn = [_draw_column(axes, plot, xs, up, i) for i in range(len(names))]
    _draw_marks(axes, plot, across, up)
    if plot.errors and up.is_in_exponents:
        axes.set_ylim(bottom=up.floor)
    if all(x.is_integer() for x in xs):
        axes.xaxis.set_major_locator(_ticks(are_whole=True))
    for name, axis, scale in (("x", axes.xaxis, across), ("y", axes.yaxis, up)):
        if scale.is_in_exponents:
            _label_powers(axis)
        elif scale.is_log:
            axes.set(**{f"{name}scale": "log"})
    _label_categories(axes, plot)
    only_name = names[0] if len(names) == 1 else ""
    axes.set(xlabel=_label(x_label), ylabel=_label(plot.y_label or only_name))
    if len(names) == 1:
        return
    legend = [" " + _label(name) for name in names]
    if plot.kind == "bars" and plot.categories:  # such bars leave no corner free
        figure.legend(drawn, legend, loc="outside upper center", ncols=_LEGEND_COLUMNS)
    else:
        axes.legend(drawn, legend)


def _draw_column(axes: Any, plot: Plot, xs: list[float], up: Scale, i: int) -> Any:
    """Draw the i-th curve, and return what stands for it in the legend."""
    texts, count = plot.texts(i + 1), len(plot.labels) - 1
    ys = up.places(texts)
    # At a number, a point must be just where it belongs. At a category, it can make way for the others.
    is_spread = plot.kind == "bars" or (plot.kind == "points" and "x" in plot.categories)
    width = _SHARES[plot.kind] * _spacing(xs) / count if is_spread else 0
    xs = [x + (i - (count - 1) / 2) * width for x in xs]
    if errors := plot.errors.get(i + 1):
        below_and_above = list(zip(*map(up.reach, texts, errors)))
        axes.errorbar(xs, ys, below_and_above, fmt="none", color=_in_turn(_COLOURS, i), **_ERROR_BARS)
    if plot.kind == "bars":
        return _bars(axes, xs, ys, i, width, up.floor)
    return _points(axes, xs, ys, i) if plot.kind == "points" else _curve(axes, xs, ys, i)


def _spacing(xs: list[float]) -> float:
    in_order = sorted({x for x in xs if not isnan(x)})
    return min((b - a for a, b in pairwise(in_order)), default=1)


def _label_categories(axes: Any, plot: Plot) -> None:
    for name, categories in plot.categories.items():
        step = ceil(len(categories) / _MOST_CATEGORIES[name])
        places = range(0, len(categories), step)
        labels = [_label(categories[place]) for place in places]
        is_crowded = name == "x" and len(labels) * max(map(len, labels)) > _LEVEL_CHARACTERS
        slant = {"rotation": 30, "ha": "right", "rotation_mode": "anchor"} if is_crowded else {}
        getattr(axes, f"{name}axis").set_ticks(places, labels, **slant)
        axes.set(**{f"{name}lim": (-0.5, len(categories) - 0.5)})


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


def _curve(axes: Any, xs: list[float], ys: list[float], i: int) -> Any:
    (line,) = axes.plot(xs, ys, linestyle=_in_turn(_DASHES, i), color=_in_turn(_COLOURS, i))
    is_gap = [True, *(isnan(x + y) for x, y in zip(xs, ys)), True]
    # A point between two gaps is on no line.
    if alone := [(x, y) for j, (x, y) in enumerate(zip(xs, ys)) if is_gap[j : j + 3] == [True, False, True]]:
        axes.plot(*zip(*alone), ".", color=_in_turn(_COLOURS, i))
    return line


def _points(axes: Any, xs: list[float], ys: list[float], i: int) -> Any:
    size = 4 if len(xs) < _MANY_POINTS else 1.5
    look = {"color": _in_turn(_COLOURS, i), "markersize": size, "fillstyle": "none" if i else "full"}
    (points,) = axes.plot(xs, ys, _in_turn(_MARKERS, i), **look)
    return points


def _bars(axes: Any, xs: list[float], ys: list[float], i: int, width: float, floor: float) -> Any:
    look = {"color": "0.9", "linewidth": 0.4} if i else {"color": "0.45", "linewidth": 0.0}
    look |= {"hatch": _in_turn(_HATCHES, i), "edgecolor": _in_turn(_COLOURS, i)}
    return axes.bar(xs, [y - floor for y in ys], width, floor, **look)


def draw_heatmap(figure: Any, plot: Plot) -> None:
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
    _label_categories(axes, plot)
    axes.set(xlabel=_label(plot.labels[0]), ylabel=_label(plot.labels[1]))


def _edges(centres: list[float]) -> list[float]:
    """Cells meet halfway. Left to itself, matplotlib gives a lone row no height."""
    if len(centres) == 1:
        half = max(0.5, abs(centres[0]) / 1000)
        return [centres[0] - half, centres[0] + half]
    inner = [(a + b) / 2 for a, b in pairwise(centres)]
    return [2 * centres[0] - inner[0], *inner, 2 * centres[-1] - inner[-1]]
