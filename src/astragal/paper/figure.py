"""A [[figure]]: its Plot, its data as CSV, and its LaTeX float."""

from dataclasses import dataclass
from hashlib import sha256

from astragal.base.errors import InputError
from astragal.paper.drawing import IMAGE_FORMATS, missing_glyphs
from astragal.paper.formats import csv_text
from astragal.paper.latex import latex_caption, latex_file
from astragal.paper.plotting import PLOT_KEYS, compute_plot
from astragal.paper.rows import Remarks
from astragal.paper.scales import covered_points, lost_points
from astragal.paper.spec import Entry, Setting
from astragal.paper.styles import read_label, read_prose
from astragal.present import present
from astragal.present.markup import to_csv
from astragal.present.plots import KINDS, Plot

FIGURE_KEYS = ("name", "caption", "caption_latex", "label", "kind", *PLOT_KEYS, "formats")


@dataclass(frozen=True)
class Figure:
    caption: str
    caption_latex: str
    label: str
    plot: Plot
    formats: list[str]

    def csv(self) -> str:
        plot = self.plot
        columns = []
        for index, label in enumerate(plot.labels):
            texts = plot.texts(index)
            if (axis := "xy"[index : index + 1]) in plot.categories:
                texts = [to_csv(plot.spelled(axis, text)) for text in texts]
            columns.append([to_csv(label), *texts])
            if index in plot.errors:
                columns.append([to_csv(f"{label} error"), *plot.errors[index]])
        return csv_text([list(row) for row in zip(*columns)])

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
        plot, remarks = compute_plot(kind, entry, setting)
    figure = Figure(*read_prose(entry, "caption"), read_label(entry, "fig"), plot, sorted({"svg", *formats}))
    return figure, remarks.warning(*lost_points(plot), *covered_points(plot), *missing_glyphs(plot))
