"""A computed table as LaTeX."""

import re

from astragal.paper.formats import MARKS, marks_used
from astragal.paper.table import Grid
from astragal.present.cells import Cell
from astragal.present.markup import to_latex

GENERATED = "Written by astragal. Edit the spec, not this file."

_ROOM = r"\addlinespace[2pt]"  # around a tall row


def latex_caption(caption: str, label: str) -> str:
    if not caption:
        return ""
    command = rf"\caption{{{to_latex(caption)}}}"
    return rf"{command}\label{{{label}}}" if label else command


def latex_table(grid: Grid) -> str:
    layout = {"long": _long_table, "float": _floating_table, "tabular": _tabular}[grid.layout]
    return "\n".join([f"% {GENERATED}", *layout(grid)]) + "\n"


def _tabular(grid: Grid) -> list[str]:
    return [rf"\begin{{tabular}}{{{_preamble(grid)}}}", *_head(grid), *_body(grid), *_foot(grid), r"\end{tabular}"]


def _floating_table(grid: Grid) -> list[str]:
    lines = [r"\begin{table}[htbp]", rf"\centering{_size(grid)}"]
    if grid.caption:
        lines += [latex_caption(grid.caption, grid.label), r"\smallskip"]
    return [*lines, *_tabular(grid), r"\end{table}"]


def _long_table(grid: Grid) -> list[str]:
    lines = [rf"\begingroup{_size(grid)}\setlength{{\LTcapwidth}}{{\linewidth}}"]
    lines.append(rf"\begin{{longtable}}{{{_preamble(grid)}}}")
    if grid.caption:
        lines.append(latex_caption(grid.caption, grid.label) + r" \\")
    lines += [*_head(grid), r"\endfirsthead", *_head(grid), r"\endhead"]
    lines += [r"\bottomrule", r"\endfoot", *_foot(grid), r"\endlastfoot"]
    return [*lines, *_body(grid), r"\end{longtable}", r"\endgroup"]


def _size(grid: Grid) -> str:
    return "" if grid.size == "normalsize" else f"\\{grid.size}"


def _preamble(grid: Grid) -> str:
    return "".join(rf"p{{{c.wrap}\linewidth}}" if c.wrap else grid.alignment(i)[0] for i, c in enumerate(grid.columns))


def _head(grid: Grid) -> list[str]:
    lines = [r"\toprule"]
    if groups := grid.groups():
        above = [rf"\multicolumn{{{n}}}{{c}}{{{_inline(group)}}}" if group else "" for group, _, n in groups]
        rules = [rf"\cmidrule(lr){{{first + 1}-{first + n}}}" for group, first, n in groups if group]
        lines += [" & ".join(above) + r" \\", " ".join(rules)]
    headers = [_inline(column.header) for column in grid.columns]
    return [*lines, " & ".join(headers) + r" \\", r"\midrule"]


def _body(grid: Grid) -> list[str]:
    columns = [_column(grid, i) for i in range(len(grid.columns))]
    lines = []
    for index, row in enumerate(zip(*columns)):
        if index in grid.rules:
            lines.append(r"\midrule")
        line = " & ".join(row) + r" \\"
        is_tall = r"\frac" in line or r"\begin" in line
        lines += [_ROOM, line, _ROOM] if is_tall else [line]
    return lines


def _foot(grid: Grid) -> list[str]:
    notes = [rf"$^{{\mathrm{{{mark}}}}}$\,{meaning}" for mark, meaning in marks_used(grid)]
    if grid.note:
        notes.append(to_latex(grid.note))
    if not notes:
        return [r"\bottomrule"]
    paragraph = rf"\parbox[t]{{0.8\linewidth}}{{\centering\footnotesize {' '.join(notes)}}}"
    return [r"\bottomrule", rf"\multicolumn{{{len(grid.columns)}}}{{c}}{{\makebox[0pt]{{{paragraph}}}}} \\"]


def _inline(cell: Cell) -> str:
    if cell.is_prose:
        return cell.latex
    return rf"$\displaystyle {cell.latex}$" if r"\frac" in cell.latex else f"${cell.latex}$"


def _column(grid: Grid, index: int) -> list[str]:
    """Return a column's cells. In a right-aligned one, all that follows the units takes the room of the widest."""
    cells = [row[index] for row in grid.rows]
    tails = [_at_units(cell.latex)[1] for cell in cells if cell.kind == "decimal"]
    widest = max(tails, key=_printed_length, default="") if grid.alignment(index) == "right" else None
    texts = []
    for cell in cells:
        text = _marked(cell, widest)
        if cell.bold:
            text = rf"{{\bfseries\boldmath {text}}}"
        if grid.columns[index].wrap:
            text = rf"\parbox[t]{{\linewidth}}{{\raggedright {_breakable(text)}\strut}}"
        texts.append(text)
    return texts


def _marked(cell: Cell, widest: str | None) -> str:
    """Return the cell with its mark of standing, which takes no room."""
    mark = rf"^{{\mathrm{{{MARKS[cell.standing][0]}}}}}" if cell.standing in MARKS else ""
    if widest is not None and cell.kind == "decimal":
        head, tail = _at_units(cell.latex)
        if _shape(tail) != _shape(widest):
            overhang = _continued(tail) + ("{}" + mark if mark else "")
            lapped = rf"\rlap{{${overhang}$}}" if overhang else ""
            return rf"${head}${lapped}\phantom{{${_continued(widest)}$}}"
    return rf"{_inline(cell)}\rlap{{${mark}$}}" if mark else _inline(cell)


def _printed_length(latex: str) -> int:
    return len(re.sub(r"\\[a-z]+|[{}^]", ".", latex))


def _shape(latex: str) -> str:
    return re.sub("[0-9]", "0", latex)  # all digits are equally wide


def _breakable(text: str) -> str:
    """Let a long number or expression break, as a word would."""
    text = re.sub(r"[0-9]{12}(?=[0-9])", r"\g<0>\\allowbreak{}", text)
    return re.sub(r"(?<=[^\\])[/(,](?=\S{4})", r"\g<0>\\allowbreak{}", text)


def _at_units(number: str) -> tuple[str, str]:
    match = re.match(r"-?[0-9](?:[0-9]|\\,)*", number)
    return (match[0], number[match.end() :]) if match else (number, "")


def _continued(tail: str) -> str:
    return "{}" + tail if tail.startswith(" ") else tail  # so that × and ± keep the spacing of an operator
