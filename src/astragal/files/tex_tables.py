"""A tabular in a manuscript, as headers and rows."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from astragal.base.errors import InputError, suggestion
from astragal.files.manuscript import tokens_of
from astragal.files.records import Line
from astragal.files.tex import COMMENT, Token
from astragal.files.tex_cells import BRACED, EMPTY_CELL, Label, is_a_value, unformatted

_FLOAT = re.compile(r"\\begin\{(table\*?|sidewaystable|longtable|center)\}")
_TABULAR = re.compile(r"\\begin\{(tabular|tabularx|longtable|array)\*?\}")
_ENDS_OF_PARTS = (r"\endfirsthead", r"\endhead", r"\endfoot", r"\endlastfoot")  # of a long table
_RULE = re.compile(r"\\(?:hline|midrule|bottomrule)\b")
_SHORT_RULE = re.compile(r"\\(?:cline|cmidrule)\b")
_DECORATION = (
    r"\\(?:hline|toprule|midrule|bottomrule|addlinespace)\b\s*(?:\[[^\]]*\])?"
    r"|\\(?:cline|cmidrule|rowcolor|cellcolor|label|caption|noalign|[vh]?phantom|footnote)\b"
    rf"\s*(?:\[[^\]]*\])?(?:\([a-z]*\))?{BRACED}"
    r"|\^\{?(?:\*|\\(?:ast|dagger|star)\s*)\}?"
    r"|\\,\{\\scriptstyle *\\[a-z]+ *\}"  # a mark of standing
    r"|^\s*\[[\d.-]+\s*[a-z]{2}\]"
)
_WIDE = rf"\\multicolumn\s*\{{(\d{{1,2}})\}}\s*{BRACED}"
_TALL = r"\\multirow\s*(?:\[\w\])?\{(\d+)\}\s*(?:\{[^{}]*\}|\*)"


class Tabular(NamedTuple):
    headers: dict[str, list[str]]  # each with its parts from the top down: "Train: Mean" has Train and Mean
    lines: list[Line]  # each cell is LaTeX


class _Cell(NamedTuple):
    latex: str
    width: int = 1
    height: int = 1
    is_multicolumn: bool = False
    is_covered: bool = False  # by a wide cell on its left, whose LaTeX it has


@dataclass
class _Row:
    number: int
    cells: list[_Cell]
    is_lone: bool  # it is one \multicolumn, as a title or a note is
    rules: str  # the LaTeX between it and the row above

    @property
    def texts(self) -> list[str]:
        return ["" if cell.is_covered else cell.latex for cell in self.cells]

    @property
    def is_ruled(self) -> bool:
        return _RULE.search(self.rules) is not None

    @property
    def has_values(self) -> bool:
        return any(map(is_a_value, self.texts))


def read_tabular(path: Path, label: str) -> tuple[Tabular, Tabular | None]:
    """Return the table with this label as it stands; and on its side, if its shape allows that it lies so."""
    rows = _filled(_without_notes(_head_and_body(*_body(path, label))))
    if len(rows) < 2 or (is_a_value(rows[0].texts[0]) and not rows[1].is_ruled):
        raise InputError(f"the table '{label}' needs a row of headers, and then rows with numbers")
    count = _count_of_header_rows(rows)
    head, body = rows[:count], rows[count:]
    columns = zip(*(row.cells for row in head))
    lines = [Line(row.number, row.texts) for row in body if row.texts != head[-1].texts]
    upright = _in_one_block([_parts(cells) for cells in columns], lines)
    return upright, _on_its_side([row for row in rows if not row.is_lone])


def _on_its_side(rows: list[_Row]) -> Tabular | None:
    if len(rows) < 2 or not rows[0].has_values or any(is_a_value(row.texts[0]) for row in rows):
        return None
    headers, *columns = zip(*(row.texts for row in rows))
    return _in_one_block([[header] for header in headers], [Line(rows[-1].number, list(cells)) for cells in columns])


def _count_of_header_rows(rows: list[_Row]) -> int:
    first_rule = next((k for k in range(1, len(rows)) if rows[k].is_ruled), 0)
    for k, (above, row) in enumerate(pairwise(rows), 1):
        if above.is_lone:  # a title
            is_a_header = True
        elif row.has_values:  # a grid's numbers stand between their group and the rule
            is_a_header = _is_below_groups(above, row) and k + 1 == first_rule
        else:
            is_above_the_rule = k < first_rule and not any(other.has_values for other in rows[k:first_rule])
            is_a_header = _is_below_groups(above, row) or is_above_the_rule
        if not is_a_header:
            return k
    return len(rows)


def _is_below_groups(above: _Row, row: _Row) -> bool:
    """A column outside the groups has its header in only one of the two rows."""
    has_groups = any(cell.width > 1 for cell in above.cells) or _SHORT_RULE.search(row.rules) is not None
    outside = [(upper.latex, lower.latex) for upper, lower in zip(above.cells, row.cells) if not upper.is_multicolumn]
    return has_groups and all(not upper or lower in ("", upper) for upper, lower in outside)


def _parts(cells: tuple[_Cell, ...]) -> list[str]:
    """Return the headers above one column. The last is empty if the column has none to itself."""
    filled = [cell for cell in cells if unformatted(cell.latex)]
    parts = list(dict.fromkeys(cell.latex for cell in filled))
    return parts if filled and filled[-1].width == 1 else [*parts, ""]


def _in_one_block(headers: list[list[str]], lines: list[Line]) -> Tabular:
    """Blocks side by side, whose headers are alike in every part, are set one below the other."""
    names = [tuple(map(unformatted, parts)) for parts in headers]
    size = len(set(names))
    if names != names[:size] * (len(names) // size) or not any(name[-1] for name in names):
        size = len(names)
    named: dict[str, list[str]] = {}
    for k in range(size):
        parts = [part for part in headers[k] if unformatted(part)]
        if not names[k][-1] or names[:size].count(names[k]) > 1:
            parts.append(f"column{k + 1}")
        named[Label(": ".join(part.strip() for part in parts))] = list(map(Label, parts))
    if len(named) < size:
        raise InputError("the table has two columns with one header")
    stacked = [Line(number, cells[k : k + size]) for k in range(0, len(names), size) for number, cells in lines]
    return Tabular(named, [line for line in stacked if any(line.cells)])


def _body(path: Path, label: str) -> tuple[str, list[Token]]:
    """Return the opening of the tabular, and the tokens after it."""
    tokens = [token for token in tokens_of(path) if token.text[0] not in (COMMENT, "\0")]
    texts = [token.text for token in tokens]
    labels = {"".join(texts[k + 2 : k + 200]).partition("}")[0]: k for k, text in enumerate(texts) if text == r"\label"}
    if label not in labels:
        raise InputError(f"{path} has no label '{label}'{suggestion(label, labels)}")
    start = next((k for k in range(labels[label], -1, -1) if _FLOAT.fullmatch(texts[k])), labels[label])
    first = next((k for k in range(start, len(texts)) if _TABULAR.fullmatch(texts[k])), None)
    if first is None:
        raise InputError(f"{path}: there is no tabular at the label '{label}'")
    return texts[first], tokens[first + 1 :]


def _head_and_body(opening: str, tokens: list[Token]) -> list[_Row]:
    """A long table has its later heads and its feet before its body. They are left out."""
    parts: dict[str, list[_Row]] = {}
    rows: list[_Row] = []
    for row, ending in _rows(opening, tokens):
        rows.append(row)
        if ending in _ENDS_OF_PARTS:
            parts[ending], rows = rows, []
    head = parts.get(r"\endfirsthead") or parts.get(r"\endhead", [])
    return head + rows


def _without_notes(rows: list[_Row]) -> list[_Row]:
    """Leave out empty rows, notes, and the titles of sections. Their rules pass to the next row."""
    kept: list[_Row] = []
    rules = ""
    for row in rows:
        rules += row.rules
        is_a_note = kept and row.is_lone and (len(row.cells) > 1 or r"\bottomrule" in rules)
        if not is_a_note and not all(EMPTY_CELL.fullmatch(unformatted(text)) for text in row.texts):
            row.rules, rules = rules, ""
            kept.append(row)
    return kept


def _filled(rows: list[_Row]) -> list[_Row]:
    """Make the rows equally wide, and repeat a tall cell in each of its rows."""
    width = max((len(row.cells) for row in rows), default=0)
    for row in rows:
        row.cells += [_Cell("")] * (width - len(row.cells))
    for above, row in pairwise(rows):
        for k, cell in enumerate(above.cells):
            if cell.height > 1 and not row.cells[k].latex:
                row.cells[k] = cell._replace(height=cell.height - 1)
    return rows


def _rows(opening: str, tokens: list[Token]) -> Iterator[tuple[_Row, str]]:
    """Yield each row, and the token that ends it."""
    arguments = 2 if opening.endswith(("x}", "*}")) else 1  # a width, and the kinds of the columns
    preamble = rf"^\s*(\[\w\])?(\s*{BRACED}){{1,{arguments}}}"
    is_mathematics = "array" in opening
    cells, depth, line = [""], 0, 0
    for text, _, number in tokens:
        if depth == 0 and (text in ("\\\\", r"\tabularnewline", *_ENDS_OF_PARTS) or text.startswith(r"\end{")):
            cells[0] = re.sub(preamble, "", cells[0])
            spread = [part for cell in cells for part in _spread(cell, is_mathematics)]
            is_lone = len(cells) == 1 and spread[0].is_multicolumn
            yield _Row(line or number, spread, is_lone, rules=cells[0]), text
            if text.startswith(r"\end{"):
                return
            cells, line, preamble = [""], 0, ""
        elif depth == 0 and text == "&":
            cells.append("")
            line = line or number
        else:
            if text == "{" or text.startswith(r"\begin{"):
                depth += 1
            elif text == "}" or text.startswith(r"\end{"):
                depth -= 1
            cells[-1] += f"{text} " if re.fullmatch(r"\\[A-Za-z]+", text) else text


def _spread(latex: str, is_mathematics: bool) -> list[_Cell]:
    """Return a cell for each column that this one takes."""
    latex, width, height = re.sub(_DECORATION, "", latex).strip(), 1, 1
    if wide := re.match(_WIDE, latex):
        latex, width = latex[wide.end() :].strip().removeprefix("{").removesuffix("}"), int(wide[1])
    if tall := re.search(_TALL, latex):
        latex, height = latex.replace(tall[0], ""), int(tall[1])
    if is_mathematics and latex:
        latex = f"${latex}$"
    cell = _Cell(latex.strip(), width, height, is_multicolumn=wide is not None)
    return [cell, *[cell._replace(is_covered=True)] * (width - 1)]
