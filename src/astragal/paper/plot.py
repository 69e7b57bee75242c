"""All plotting. A Plot is plain data; `render` draws it in a style that suits a paper and survives grey print."""

from __future__ import annotations

import io
import warnings
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from astragal.base.errors import InputError, Undecided, shortened
from astragal.files.text import write_files
from astragal.games.daleks.board import DOCTOR, DaleksBoard, quadrant
from astragal.numbers.graph import rational_of
from astragal.numbers.number import Number
from astragal.numbers.records import Conjecture, Estimate
from astragal.paper.formats import csv_text
from astragal.paper.markup import pieces, to_csv

KINDS = ("curves", "points", "bars", "heatmap", "board")
IMAGE_FORMATS = ("pdf", "svg", "png")

_COLOURS = ("#000000", "#0072b2", "#d55e00", "#009e73", "#cc79a7")
_DASHES = ("-", "--", "-.", ":", (0, (5, 1, 1, 1, 1, 1)))
_MARKERS, _HATCHES = "os^Dv", ("", "////", "....", "xxxx", "\\\\\\\\")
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


@dataclass(frozen=True)
class Plot:
    """Columns of numbers. For a heat map they are x, y and the value; otherwise x and then one for each curve."""

    kind: str
    labels: list[str]
    rows: list[list[str]]  # decimals, with "" for a gap
    y_label: str = ""
    log: str = ""  # the axes, of "xy", that have a log scale
    marks: list[tuple[str, str, str]] = field(default_factory=list)  # x, y and a label

    def csv(self) -> str:
        return csv_text([list(map(to_csv, self.labels)), *self.rows])

    def column(self, index: int) -> list[float]:
        return [float(row[index] or "nan") for row in self.rows]


def coordinate(value: Any) -> str:
    """Return a value to ten right digits, so that a figure's data is the same on every machine."""
    if value is None:
        return ""
    if isinstance(value, Estimate | Conjecture):
        return value.digits(10)
    x = Number(value)
    if x.is_infinite:
        return ""
    try:
        return str(x) if rational_of(x) is not None and rational_of(x).q == 1 and abs(x) < 10**10 else x.digits(10)
    except Undecided:  # zero, or a tie
        return x.places(13)


def plot_of(kind: str, labels: list[str], rows: Iterable[Iterable[Any]], **options: Any) -> Plot:
    return Plot(kind, labels, [[coordinate(value) for value in row] for row in rows], **options)


def board_plot(board: DaleksBoard) -> Plot:
    rows = [
        [str(turn), str(x), str(y), piece]
        for turn, now in enumerate(board.play())
        for piece, cells in (("doctor", [DOCTOR]), ("dalek", now.daleks), ("debris", now.debris))
        for x, y in sorted(cells)
    ]
    return Plot("board", ["turn", "x", "y", "piece"], rows)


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
        figure, image = Figure((4.6, 2.9), layout="constrained"), io.BytesIO()
        {"board": _draw_board, "heatmap": _draw_heatmap}.get(plot.kind, _draw_columns)(figure, plot)
        try:
            figure.savefig(image, format=form, dpi=200, metadata=_UNDATED[form])
        except (ValueError, OverflowError) as error:
            raise InputError(f"cannot draw the figure: {shortened(str(error), 200)}") from None
    return image.getvalue()


def _label(text: str) -> str:
    return "".join(f"${run}$" if is_math else run.replace("$", r"\$") for run, is_math in pieces(text))


def _draw_columns(figure: Any, plot: Plot) -> None:
    from matplotlib.ticker import MaxNLocator

    axes, xs, count = figure.subplots(), plot.column(0), len(plot.labels) - 1
    width = 0.8 * min((abs(b - a) for a, b in zip(xs, xs[1:]) if a != b), default=1) / count  # noqa: RUF007
    drawn = []
    for i in range(count):
        ys, colour = plot.column(i + 1), _COLOURS[i % 5]
        if plot.kind == "bars":
            places = [x + (i - (count - 1) / 2) * width for x in xs]
            drawn += [
                axes.bar(
                    places,
                    ys,
                    width,
                    color="0.9" if i else "0.45",
                    hatch=_HATCHES[i % 5],
                    edgecolor=colour,
                    linewidth=0.4 * bool(i),
                )
            ]
        elif plot.kind == "points":
            drawn += axes.plot(
                xs,
                ys,
                _MARKERS[i % 5],
                color=colour,
                markersize=4 if len(xs) < 100 else 1.5,
                fillstyle="none" if i else "full",
            )
        else:
            drawn += axes.plot(xs, ys, linestyle=_DASHES[i % 5], color=colour)
    for x, y, text in plot.marks:
        axes.plot(float(x), float(y), "o", color="black", markersize=4)
        axes.annotate(_label(text), (float(x), float(y)), xytext=(0, 7), textcoords="offset points", ha="center")
        axes.margins(y=0.12)
    if all(x.is_integer() for x in xs):
        axes.xaxis.set_major_locator(MaxNLocator(integer=True, steps=[1, 2, 5, 10]))
    axes.set(**{f"{axis}scale": "log" for axis in plot.log})
    axes.set(xlabel=_label(plot.labels[0]), ylabel=_label(plot.y_label or (plot.labels[1] if count == 1 else "")))
    if count > 1:
        axes.legend(drawn, [" " + _label(text) for text in plot.labels[1:]])


def _draw_heatmap(figure: Any, plot: Plot) -> None:
    from matplotlib.ticker import MaxNLocator

    axes, values = figure.subplots(), dict(zip(zip(plot.column(0), plot.column(1)), plot.column(2)))
    xs, ys = (sorted(set(plot.column(i))) for i in (0, 1))
    mesh = axes.pcolormesh(
        xs, ys, [[values.get((x, y), float("nan")) for x in xs] for y in ys], cmap="cividis", rasterized=True
    )
    figure.colorbar(mesh, label=_label(plot.labels[2]))
    for axis, ticks in ((axes.xaxis, xs), (axes.yaxis, ys)):
        axis.set_major_locator(MaxNLocator(integer=all(t.is_integer() for t in ticks), steps=[1, 2, 5, 10]))
    axes.set(xlabel=_label(plot.labels[0]), ylabel=_label(plot.labels[1]))


def _draw_board(figure: Any, plot: Plot) -> None:
    turns, xs, ys = int(plot.rows[-1][0]) + 1, plot.column(1), plot.column(2)
    across, size = min(turns, 7), (max(xs) - min(xs) + 2, max(ys) - min(ys) + 2)
    down, cell = -(-turns // across), min(4.6 / across / size[0], 0.3)
    figure.set_size_inches(4.6, down * (cell * size[1] + 0.3) + 0.35)
    styles = {"doctor": ("*", "none", "Doctor"), "dalek": ("^", "full", "Dalek"), "debris": ("x", "full", "Debris")}
    for turn in range(turns):
        axes = figure.add_subplot(down, across, turn + 1)
        if grid := quadrant(int(max(xs))):
            axes.plot(*zip(*grid), ".", color="0.7", markersize=1)
        for piece, (marker, fill, name) in styles.items():
            cells = [(int(x), int(y)) for t, x, y, p in plot.rows if int(t) == turn and p == piece]
            look = {"color": "#d55e00" if piece == "debris" else "black", "fillstyle": fill, "markeredgewidth": 0.7}
            axes.plot(
                [x for x, _ in cells],
                [y for _, y in cells],
                marker,
                markersize=cell * (75 if piece == "doctor" else 50),
                label=None if turn else name,
                **look,
            )
        axes.set(xlim=(min(xs) - 1, max(xs) + 1), ylim=(min(ys) - 1, max(ys) + 1), aspect="equal")
        axes.set_title(f"Turn {turn}", fontsize=9)
        axes.set_axis_off()
    figure.legend(loc="outside lower center", ncols=3, fontsize=9, markerscale=0.1 / cell)
