"""About how wide a table will be, without running LaTeX."""

import re

from astragal.paper.grid import Column, Grid
from astragal.paper.latex import at_units
from astragal.present.cells import Cell
from astragal.present.markup import pieces

# In points, for Computer Modern at ten.
_LINE = 345  # of the article class
_DOUBT = 1.04  # the estimate may be this much too high
_GAP = 12  # between columns
_NARROW, _USUAL, _CAPITAL, _OPERATOR = 3.1, 5.0, 7.3, 12.2
_SCRIPT = 0.75
_SCALES = {"normalsize": 1, "small": 0.925, "footnotesize": 0.85, "scriptsize": 0.797}
_LONGEST = 20  # of a column's cells, only so many are measured
_POINTS_TO_A_CM = 28.45

_TOKEN = re.compile(r"\\(?:begin|end)\{\w+\}(?:\{(?:@\{\}|[lc])*\})?|\\[A-Za-z]+|\\.|.")
_INVISIBLE = re.compile(r"\\(left|right|math..|mbox|displaystyle|begin.*|end.*|!)|\s")
_OPERATORS = ("+", "-", "=", "<", ">", r"\times", r"\pm", r"\cdot", r"\le", r"\ge", r"\sum", r"\prod", r"\ldots")


def width_warnings(grid: Grid) -> list[str]:
    widths = [_column_width(grid, index, column) for index, column in enumerate(grid.columns)]
    for group, first, count in grid.groups():
        if group:
            room = sum(widths[first : first + count]) + _GAP * (count - 1)
            widths[first] += max(_SCALES[grid.size] * _cell_width(group) - room, 0)
    width = sum(widths) + _GAP * len(widths)
    if width <= _LINE * _DOUBT:
        return []
    sizes = f"about {width / _POINTS_TO_A_CM:.1f} cm, where an article's line has {_LINE / _POINTS_TO_A_CM:.1f}"
    return [f"it may be too wide: {sizes}; try 'size', 'wrap', fewer digits or shorter headers"]


def _column_width(grid: Grid, index: int, column: Column) -> float:
    if column.wrap:
        return float(column.wrap) * _LINE
    cells = sorted(grid.cells(index), key=lambda cell: len(cell.latex))[-_LONGEST:]
    widths = list(map(_cell_width, [column.header, *cells]))
    if column.siunitx or grid.alignment(index) == "right":
        widths.append(_aligned_width(grid.cells(index)))
    return _SCALES[grid.size] * max(widths)


def _aligned_width(cells: list[Cell]) -> float:
    """Decimals line up at their units, so they need room for the longest part on each side."""
    parts = [at_units(cell.latex) for cell in cells if cell.kind == "decimal"]
    return sum(_mathematics_width(max(side, key=len)) for side in zip(*parts))


def _cell_width(cell: Cell) -> float:
    if not cell.is_prose:
        return _mathematics_width(cell.latex)
    return sum(_mathematics_width(run) if is_math else sum(map(_width, run)) for run, is_math in pieces(cell.text))


def _width(c: str) -> float:
    if c in " .,:;!'()[]iljftr":
        return _NARROW
    return _CAPITAL if c.isupper() or c in "mw%&" else _USUAL


def _mathematics_width(latex: str) -> float:
    return _run_width([token for token in _TOKEN.findall(latex) if not _INVISIBLE.fullmatch(token)][::-1])


def _run_width(tokens: list[str]) -> float:
    """Use up a stack of tokens, as far as the brace that closes the group."""
    lines = [0.0]
    while tokens and tokens[-1] != "}":
        if tokens[-1] == r"\\":
            lines.append(0)
        lines[-1] += _item_width(tokens)
    del tokens[-1:]
    return max(lines)


def _item_width(tokens: list[str]) -> float:
    token = tokens.pop() if tokens else ""
    if token == "{":
        return _run_width(tokens)
    if token in (r"\frac", r"\binom"):
        return max(_item_width(tokens), _item_width(tokens)) + _NARROW
    if token in ("^", "_"):
        return _SCRIPT * _item_width(tokens)
    if token in _OPERATORS:
        return _OPERATOR
    return _width(token[-1:] if token == r"\," else token[:1])
