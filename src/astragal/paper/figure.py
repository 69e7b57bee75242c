"""A [[figure]]: from its description to a Plot, and its LaTeX float."""

from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path

from astragal.base.errors import InputError, located
from astragal.base.progress import track
from astragal.language.evaluator import Names, extended
from astragal.paper.drawing import IMAGE_FORMATS
from astragal.paper.formats import csv_text
from astragal.paper.latex import GENERATED, latex_caption
from astragal.paper.rows import ROW_KEYS, describe_scope, row_scopes
from astragal.paper.spec import Entry
from astragal.paper.table import label_of
from astragal.present import present
from astragal.present.markup import to_csv
from astragal.present.plots import KINDS, Plot

FIGURE_KEYS = (
    "name",
    "caption",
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
    label: str
    plot: Plot
    formats: list[str]

    def csv(self) -> str:
        return csv_text([list(map(to_csv, self.plot.labels)), *self.plot.rows])

    def latex(self, name: str) -> str:
        # The digest makes this file stale whenever the picture would change, which its bytes cannot be trusted to show.
        digest = sha256(repr(self.plot).encode()).hexdigest()[:16]
        lines = [f"% {GENERATED}", f"% Drawn from {digest}", r"\begin{figure}[htbp]", r"\centering"]
        lines += [rf"\includegraphics{{{name}}}", latex_caption(self.caption, self.label), r"\end{figure}"]
        return "\n".join(line for line in lines if line) + "\n"


def compute_figure(entry: Entry, names: Names, folder: Path) -> Figure:
    formats = entry.get("formats", list, ["pdf", "svg"])
    if not all(form in IMAGE_FORMATS for form in formats):
        raise InputError(f"'formats' lists some of {', '.join(IMAGE_FORMATS)}")
    kind = entry.choice("kind", KINDS, "curves")
    if kind == "board":
        plot = present(entry.formula("value")(names)).picture()
    else:
        plot = _plot(kind, entry, names, folder)
    return Figure(entry.get("caption", str, ""), label_of(entry, "fig"), plot, sorted({"svg", *formats}))


def _plot(kind: str, entry: Entry, names: Names, folder: Path) -> Plot:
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
    rows, marks = [], []
    for number, scope in enumerate(track(row_scopes(entry, names, folder), f"figure {entry.get('name', str)}"), 1):
        with located(f"row {number} ({describe_scope(scope)})"):
            rows.append([present(formula(extended(names, scope))).coordinate() for _, formula in columns])
    for number, mark_keys in enumerate(entry.get("marks", list, []), 1):
        with located(f"mark {number}"):
            mark = Entry(mark_keys, ("x", "y", "label"))
            x, y = (present(mark.formula(key)(names)).coordinate() or "nan" for key in "xy")
            marks.append((x, y, mark.get("label", str, "")))
    log = entry.choice("log", ("x", "y", "xy"), "")
    return Plot(kind, [label for label, _ in columns], rows, entry.get("y_label", str, ""), log, marks)
