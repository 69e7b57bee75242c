"""A [[figure]]: from its description to a Plot, and its LaTeX float."""

from dataclasses import dataclass
from hashlib import sha256

from astragal.base.errors import AstragalError, InputError, located
from astragal.base.progress import track
from astragal.language.evaluator import extended
from astragal.language.values import plain
from astragal.numbers.number import Number
from astragal.paper.drawing import IMAGE_FORMATS, missing_glyphs
from astragal.paper.formats import csv_text
from astragal.paper.latex import latex_caption, latex_file
from astragal.paper.rows import ROW_KEYS, Remarks, placed_in_row, read_rows
from astragal.paper.scales import covered_points, lost_points
from astragal.paper.spec import Entry, Setting
from astragal.paper.styles import read_prose
from astragal.paper.table import label_of
from astragal.present import present
from astragal.present.markup import to_csv
from astragal.present.plots import KINDS, Plot

FIGURE_KEYS = (
    "name",
    "caption",
    "caption_latex",
    "label",
    "kind",
    *ROW_KEYS,
    "x",
    "y",
    "value",
    "curves",
    "x_label",
    "y_label",
    "value_label",
    "log",
    "marks",
    "formats",
)


@dataclass(frozen=True)
class Figure:
    caption: str
    caption_latex: str
    label: str
    plot: Plot
    formats: list[str]

    def csv(self) -> str:
        return csv_text([list(map(to_csv, self.plot.labels)), *self.plot.rows])

    def latex(self, name: str) -> str:
        # The digest makes this file stale whenever the picture would change, which its bytes cannot be trusted to show.
        digest = sha256(repr(self.plot).encode()).hexdigest()[:16]
        lines = [f"% Drawn from {digest}", r"\begin{figure}[htbp]", r"\centering", rf"\includegraphics{{{name}}}"]
        return latex_file([*lines, latex_caption(self.caption_latex, self.label), r"\end{figure}"])


def compute_figure(entry: Entry, setting: Setting) -> tuple[Figure, Remarks]:
    formats = entry.get("formats", list, ["pdf", "svg"])
    if not all(form in IMAGE_FORMATS for form in formats):
        raise InputError(f"'formats' lists some of {', '.join(IMAGE_FORMATS)}")
    kind = entry.choice("kind", KINDS, "curves")
    if kind == "board":
        plot, remarks = present(entry.formula("value")(setting.names)).picture(), Remarks()
    else:
        plot, remarks = _plot(kind, entry, setting)
    figure = Figure(*read_prose(entry, "caption"), label_of(entry, "fig"), plot, sorted({"svg", *formats}))
    return figure, remarks.warning(*lost_points(plot), *covered_points(plot), *missing_glyphs(plot))


def _log(entry: Entry, kind: str) -> str:
    choices = ["x", "y", "xy"]
    if kind == "heatmap":
        choices += ["value", *(f"{axes} value" for axes in choices)]
    return entry.choice("log", choices, "")


def _plot(kind: str, entry: Entry, setting: Setting) -> tuple[Plot, Remarks]:
    names = setting.names
    keys = ["x"] if "curves" in entry else ["x", "y"]
    if kind == "heatmap":
        keys = ["x", "y", "value"]
    columns = [(entry.get(f"{key}_label", str, str(entry.require(key))), entry.formula(key)) for key in keys]
    for number, curve_keys in enumerate(entry.get("curves", list, []), 1):
        with located(f"curve {number}"):
            curve = Entry(curve_keys, ("label", "value"))
            columns.append((curve.get("label", str, str(curve.require("value"))), curve.formula("value")))
    if len(columns) < 2:
        raise InputError("the figure has no curves")
    rows, marks, infinite = [], [], 0
    scopes, remarks = read_rows(entry, setting)
    for number, scope in enumerate(track(scopes, f"figure {entry.get('name', str)}"), 1):
        try:
            values = [plain(formula(extended(names, scope))) for _, formula in columns]
            rows.append([present(value).coordinate() for value in values])
        except AstragalError as error:
            raise placed_in_row(error, number, scope) from error.__cause__
        infinite += sum(isinstance(value, Number) and value.is_infinite for value in values)
    if infinite:
        remarks = remarks.warning(f"what is infinite is left out: {infinite:,} of the coordinates")
    if "y" in entry and "y" not in keys:
        remarks = remarks.warning("'y' is not drawn beside 'curves'; make it one of them")
    for number, mark_keys in enumerate(entry.get("marks", list, []), 1):
        with located(f"mark {number}"):
            mark = Entry(mark_keys, ("x", "y", "label"))
            x, y = (present(mark.formula(key)(names)).coordinate() or "nan" for key in "xy")
            marks.append((x, y, mark.get("label", str, "")))
    labels = [label for label, _ in columns]
    return Plot(kind, labels, rows, entry.get("y_label", str, ""), _log(entry, kind), marks), remarks
