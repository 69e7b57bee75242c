"""A computed table as LaTeX."""

import re

from astragal.paper import siunitx
from astragal.paper.formats import mark_of, marks_used
from astragal.paper.grid import Grid
from astragal.present.cells import Cell
from astragal.present.markup import to_latex

GENERATED = "Written by astragal. Edit the spec, not this file."

_ROOM = r"\addlinespace[2pt]"  # around a tall row
_BINOM = r"\providecommand{\binom}[2]{{\left({#1\atop#2}\right)}}"  # for a paper without amsmath
_TALL = re.compile(r"\\(frac|begin|binom|sum|prod|int|mathop|(max|min)(?=_))(?![A-Za-z])")


def latex_file(lines: list[str]) -> str:
    provided = [_BINOM] if any(r"\binom" in line for line in lines) else []
    return "\n".join([f"% {GENERATED}", *provided, *filter(None, lines)]) + "\n"


def latex_caption(latex: str, label: str) -> str:
    if not latex:
        return ""
    command = rf"\caption{{{latex}}}"
    return rf"{command}\label{{{label}}}" if label else command


def latex_table(grid: Grid) -> str:
    layout = {"long": _long_table, "float": _floating_table, "tabular": _tabular}[grid.layout]
    return latex_file(layout(grid))


def _caption(grid: Grid) -> str:
    return latex_caption(grid.caption_latex or to_latex(grid.caption), grid.label)


def _tabular(grid: Grid) -> list[str]:
    return [rf"\begin{{tabular}}{{{_preamble(grid)}}}", *_head(grid), *_body(grid), *_foot(grid), r"\end{tabular}"]


def _floating_table(grid: Grid) -> list[str]:
    lines = [r"\begin{table}[htbp]", rf"\centering{_size(grid)}"]
    if grid.caption:
        lines += [_caption(grid), r"\smallskip"]
    return [*lines, *_tabular(grid), r"\end{table}"]


def _long_table(grid: Grid) -> list[str]:
    lines = [rf"\begingroup{_size(grid)}\setlength{{\LTcapwidth}}{{\linewidth}}"]
    lines.append(rf"\begin{{longtable}}{{{_preamble(grid)}}}")
    if grid.caption:
        lines.append(_caption(grid) + r" \\")
    lines += [*_head(grid), r"\endfirsthead", *_head(grid), r"\endhead"]
    lines += [r"\bottomrule", r"\endfoot", *_foot(grid), r"\endlastfoot"]
    return [*lines, *_body(grid), r"\end{longtable}", r"\endgroup"]


def _size(grid: Grid) -> str:
    return "" if grid.size == "normalsize" else f"\\{grid.size}"


def _preamble(grid: Grid) -> str:
    return "".join(_column_type(grid, index) for index in range(len(grid.columns)))


def _column_type(grid: Grid, index: int) -> str:
    if wrap := grid.columns[index].wrap:
        return rf"p{{{wrap}\linewidth}}"
    return siunitx.column_type(grid, index) if siunitx.is_s_column(grid, index) else grid.alignment(index)[0]


def _head(grid: Grid) -> list[str]:
    lines = [r"\toprule"]
    if groups := grid.groups():
        above = [rf"\multicolumn{{{n}}}{{c}}{{{_inline(group)}}}" if group else "" for group, _, n in groups]
        rules = [rf"\cmidrule(lr){{{first + 1}-{first + n}}}" for group, first, n in groups if group]
        lines += [" & ".join(above) + r" \\", " ".join(rules)]
    headers = [_inline(column.header) for column in grid.columns]
    headers = [f"{{{text}}}" if siunitx.is_s_column(grid, i) else text for i, text in enumerate(headers)]
    return [*lines, " & ".join(headers) + r" \\", r"\midrule"]


def _body(grid: Grid) -> list[str]:
    columns = [_column(grid, i) for i in range(len(grid.columns))]
    lines = []
    for index, row in enumerate(zip(*columns)):
        if index in grid.rules:
            lines.append(r"\midrule")
        line = " & ".join(row) + r" \\"
        lines += [_ROOM, line, _ROOM] if _TALL.search(line) else [line]
    return lines


def _foot(grid: Grid) -> list[str]:
    notes = [rf"${mark.latex}$\,{mark.meaning}" for mark in marks_used(grid)]
    if grid.note:
        notes.append(grid.note_latex or to_latex(grid.note))
    if not notes:
        return [r"\bottomrule"]
    paragraph = rf"\parbox[t]{{0.8\linewidth}}{{\centering\footnotesize {' '.join(notes)}}}"
    return [r"\bottomrule", rf"\multicolumn{{{len(grid.columns)}}}{{c}}{{\makebox[0pt]{{{paragraph}}}}} \\"]


def _inline(cell: Cell) -> str:
    if cell.is_prose:
        return cell.latex
    is_displayed = _TALL.search(cell.latex) if cell.kind == "formula" else r"\frac" in cell.latex
    return rf"$\displaystyle {cell.latex}$" if is_displayed else f"${cell.latex}$"


def _column(grid: Grid, index: int) -> list[str]:
    """Return a column's cells. In a right-aligned one, all that follows the units takes the room of the widest."""
    cells = grid.cells(index)
    if siunitx.is_s_column(grid, index):
        return [_in_s_column(cell, _mark(grid, cell)) for cell in cells]
    tails = [at_units(cell.latex)[1] for cell in cells if cell.kind == "decimal"]
    widest = max(tails, key=_printed_length, default="") if grid.alignment(index) == "right" else None
    texts = []
    for cell in cells:
        text = _aligned(cell, widest, _mark(grid, cell))
        if cell.bold:
            text = rf"{{\bfseries\boldmath {text}}}"
        if grid.columns[index].wrap:
            text = rf"\parbox[t]{{\linewidth}}{{\raggedright {_breakable(text)}\strut}}"
        texts.append(text)
    return texts


def _mark(grid: Grid, cell: Cell) -> str:
    return rf"\,{{\scriptstyle{mark.latex}}}" if (mark := mark_of(grid, cell)) else ""


def _in_s_column(cell: Cell, mark: str) -> str:
    if (parts := siunitx.parts_of(cell)) is None:
        bold = r"\bfseries\boldmath " if cell.bold else ""
        return f"{{{bold}{_aligned(cell, None, mark)}}}"
    after = parts.after + (rf"\rlap{{${mark}$}}" if mark else "")
    number = f"{parts.written()}{{{after}}}" if after else parts.written()
    return rf"\bfseries {number}" if cell.bold else number


def _aligned(cell: Cell, widest: str | None, mark: str) -> str:
    """Return the cell with its mark of standing, which takes no room."""
    if widest is not None and cell.kind == "decimal":
        head, tail = at_units(cell.latex)
        if _shape(tail) != _shape(widest):
            overhang = _continued(tail) + mark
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


def at_units(number: str) -> tuple[str, str]:
    match = re.match(r"\(?[+-]?[0-9](?:[0-9]|\\,)*", number)
    return (match[0], number[match.end() :]) if match else (number, "")


def _continued(tail: str) -> str:
    return "{}" + tail if tail.startswith(" ") else tail  # so that × and ± keep the spacing of an operator
