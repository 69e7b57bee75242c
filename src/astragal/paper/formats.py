"""A computed table as LaTeX, Markdown and CSV."""

import csv
import io
import re

from astragal.paper.cells import Cell
from astragal.paper.markup import to_csv, to_latex, to_markdown
from astragal.paper.table import Grid

GENERATED = "Written by astragal. Edit the spec, not this file."

# Exact and enclosed entries are right in every digit and need no mark.
MARKS = {
    "given": ("g", "Given: from outside, and only as good as its source."),
    "numerical": ("n", "Numerical: stable as the precision rises, with no proved error bound."),
    "estimated": ("e", "Estimated by simulation."),
    "conjectured": ("c", "Conjectured from a fit or a pattern."),
}


def marks_used(grid: Grid) -> list[tuple[str, str]]:
    standings = {cell.standing for row in grid.rows for cell in row}
    return [mark for standing, mark in MARKS.items() if standing in standings]


def cell_latex(cell: Cell) -> str:
    return cell.latex if cell.kind in ("words", "missing", "list") else f"${_full_size(cell.latex)}$"


def _full_size(mathematics: str) -> str:
    return r"\displaystyle " * (r"\frac" in mathematics) + mathematics


def latex_caption(caption: str, label: str) -> str:
    return rf"\caption{{{to_latex(caption)}}}" + rf"\label{{{label}}}" * bool(label) if caption else ""


def latex_table(grid: Grid) -> str:
    count = len(grid.columns)
    preamble = (
        "{"
        + "".join(rf"p{{{c.wrap}\linewidth}}" if c.wrap else grid.alignment(i)[0] for i, c in enumerate(grid.columns))
        + "}"
    )
    head, body = [r"\toprule", *_latex_headers(grid), r"\midrule"], []
    for index, row in enumerate(zip(*(_latex_column(grid, i) for i in range(count)))):
        tall = any(r"\frac" in text or r"\begin" in text for text in row)
        space = [r"\addlinespace[2pt]"] * tall
        body += [r"\midrule"] * (index in grid.rules) + [*space, " & ".join(row) + r" \\", *space]
    notes = [rf"$^{{\mathrm{{{mark}}}}}$\,{meaning}" for mark, meaning in marks_used(grid)]
    notes += [to_latex(grid.note)] * bool(grid.note)
    note = rf"\parbox[t]{{0.8\linewidth}}{{\centering\footnotesize {' '.join(notes)}}}" if notes else ""
    caption = latex_caption(grid.caption, grid.label)
    size = "" if grid.size == "normalsize" else f"\\{grid.size}"
    foot = [r"\bottomrule"] + [rf"\multicolumn{{{count}}}{{c}}{{\makebox[0pt]{{{note}}}}} \\"] * bool(note)
    if grid.layout == "long":
        first = [caption + r" \\"] * bool(caption) + head
        lines = [
            rf"\begingroup{size}\setlength{{\LTcapwidth}}{{\linewidth}}",
            rf"\begin{{longtable}}{preamble}",
            *first,
        ]
        lines += [r"\endfirsthead", *head, r"\endhead", r"\bottomrule", r"\endfoot", *foot, r"\endlastfoot"]
        lines += [*body, r"\end{longtable}", r"\endgroup"]
    else:
        lines = [rf"\begin{{tabular}}{preamble}", *head, *body, *foot, r"\end{tabular}"]
    if grid.layout == "float":
        lines = [
            r"\begin{table}[htbp]",
            rf"\centering{size}",
            *[caption, r"\smallskip"] * bool(caption),
            *lines,
            r"\end{table}",
        ]
    return "\n".join([f"% {GENERATED}", *lines]) + "\n"


def _latex_headers(grid: Grid) -> list[str]:
    lines = []
    if groups := grid.groups():
        above = [rf"\multicolumn{{{n}}}{{c}}{{{cell_latex(group)}}}" if group else "" for group, _, n in groups]
        rules = [rf"\cmidrule(lr){{{first + 1}-{first + n}}}" for group, first, n in groups if group]
        lines += [" & ".join(above) + r" \\", " ".join(rules)]
    headers = [cell_latex(column.header) for column in grid.columns]
    return [*lines, " & ".join(headers) + r" \\"]


def _latex_column(grid: Grid, index: int) -> list[str]:
    """Return a column's cells. In a right-aligned one, all that follows the units takes the room of the widest."""
    cells = [row[index] for row in grid.rows]
    split = {i: _at_units(cell.latex) for i, cell in enumerate(cells) if cell.kind == "decimal"}
    aligned = grid.alignment(index) == "right"
    widest = max(
        (tail for _, tail in split.values()), key=lambda tail: len(re.sub(r"\\[a-z]+|[{}^]", ".", tail)), default=""
    )
    texts = []
    for i, cell in enumerate(cells):
        mark = rf"^{{\mathrm{{{MARKS[cell.standing][0]}}}}}" if cell.standing in MARKS else ""
        text, (head, tail) = cell_latex(cell), split.get(i, ("", widest))
        padded = aligned and re.sub("[0-9]", "0", tail) != re.sub("[0-9]", "0", widest)
        if padded:
            text = (
                rf"${head}$\rlap{{${_continued(tail)}{'{}' + mark if mark else ''}$}}" if tail or mark else f"${head}$"
            )
            text += rf"\phantom{{${_continued(widest)}$}}"
        elif mark:
            text += rf"\rlap{{${mark}$}}"
        text = rf"{{\bfseries\boldmath {text}}}" if cell.bold else text
        texts.append(
            rf"\parbox[t]{{\linewidth}}{{\raggedright {_breakable(text)}\strut}}" if grid.columns[index].wrap else text
        )
    return texts


def _breakable(text: str) -> str:
    """Let a long number or expression break, as a word would."""
    text = re.sub(r"[0-9]{12}(?=[0-9])", r"\g<0>\\allowbreak{}", text)
    return re.sub(r"(?<=[^\\])[/(,](?=\S{4})", r"\g<0>\\allowbreak{}", text)


def _at_units(number: str) -> tuple[str, str]:
    match = re.match(r"-?[0-9](?:[0-9]|\\,)*", number)
    return (match[0], number[match.end() :]) if match else (number, "")


def _continued(tail: str) -> str:
    return "{}" + tail if tail.startswith(" ") else tail  # so that × and ± keep the spacing of an operator


def _full_headers(grid: Grid, attribute: str) -> list[str]:
    """Formats with one row of headers put the upper header in front of the lower."""
    cells = [[column.group, column.header] for column in grid.columns]
    return [": ".join(getattr(cell, attribute) for cell in pair if cell and cell.text) for pair in cells]


def markdown_table(grid: Grid) -> str:
    def shown(cell: Cell) -> str:
        text = f"**{to_markdown(cell.text)}**" if cell.bold else to_markdown(cell.text)
        return text + (f"<sup>{MARKS[cell.standing][0]}</sup>" if cell.standing in MARKS else "")

    rules = [{"left": ":--", "center": ":-:", "right": "--:"}[grid.alignment(i)] for i in range(len(grid.columns))]
    rows = [list(map(to_markdown, _full_headers(grid, "text"))), rules, *(list(map(shown, row)) for row in grid.rows)]
    notes = [f"<sup>{mark}</sup> {meaning}" for mark, meaning in marks_used(grid)] + [to_markdown(grid.note)]
    blocks = [to_markdown(grid.caption), "\n".join(f"| {' | '.join(row)} |" for row in rows), *notes]
    return "\n\n".join(block for block in blocks if block) + "\n"


def csv_table(grid: Grid) -> str:
    rows = [
        [to_csv(cell.raw) if cell.kind in ("words", "list", "formula") else cell.raw for cell in row]
        for row in grid.rows
    ]
    return csv_text([list(map(to_csv, _full_headers(grid, "raw"))), *rows])


def csv_text(rows: list[list[str]]) -> str:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(rows)
    return text.getvalue()
