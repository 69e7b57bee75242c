"""A tabular in a manuscript, as rows of text."""

import re
from collections.abc import Iterator
from pathlib import Path

from astragal.base.errors import InputError, suggestion
from astragal.files.manuscript import tokens_of
from astragal.files.records import Line
from astragal.files.tex import COMMENT, Token

EMPTY_CELL = re.compile(r"|[-–—*?]+|n/?a|\\[cvld]?dots|\.\.\.|…", re.IGNORECASE)

_FLOAT = re.compile(r"\\begin\{(table\*?|sidewaystable|longtable|center)\}")
_TABULAR = re.compile(r"\\begin\{(tabular|tabularx|longtable|array)\*?\}")
_BRACES = r"\{((?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*)\}"
_RULES = (
    r"\\(?:hline|toprule|midrule|bottomrule|addlinespace|endhead|endfirsthead|endfoot|endlastfoot)\b\s*(?:\[[^\]]*\])?"
    rf"|\\(?:cline|cmidrule|rowcolor|cellcolor|label|caption|noalign|[vh]?phantom|footnote)\b\s*(?:\([a-z]*\))?{_BRACES}"
    r"|\^\{?(?:\*|\\(?:ast|dagger|star)\s*)\}?|\\multirow\s*\{\d+\}\s*\{[^{}]*\}"
    r"|\\,\{\\scriptstyle *\\[a-z]+ *\}"  # a mark of standing
    r"|^\s*\[[\d.-]+\s*[a-z]{2}\]"
)
_FONTS = rf"\\(?:textbf|mathbf|emph|textit|text|mbox|num|tablenum|boldsymbol|rlap)\s*{_BRACES}"
_SWITCHES = r"(?<!\\)\$|\\[()]|\\(bf|bfseries|boldmath|displaystyle)\b"
_LAYOUT = r"\\parbox\s*(\[\w\])?\s*\{[^{}]*\}|\\allowbreak\s*(\{\})?|\\(raggedright|strut)\b"
_BROKEN_INTEGER = r"\\begin\{array\}\{@\{\}l@\{\}\}([0-9\\]*)\\end\{array\}"


def read_tabular(path: Path, label: str) -> tuple[list[str], list[Line]]:
    """Return the headers and the rows of the table with this label. Each cell is LaTeX, without its dollars and fonts.

    A table may lie on its side, or be set in blocks side by side.
    """
    rows = [row for row in _rows(*_body(path, label)) if not all(map(EMPTY_CELL.fullmatch, row.cells))]
    width = max((len(row.cells) for row in rows), default=0)
    rows = [Line(row.number, row.cells + [""] * (width - len(row.cells))) for row in rows]
    first = next((k for k, row in enumerate(rows) if any(map(_is_a_value, row.cells))), None)
    if first is None or (first == 0 and _is_a_value(rows[0].cells[0])):
        raise InputError(f"the table '{label}' needs a row of headers, and then rows with numbers")
    if first == 0:  # it lies on its side
        rows = [Line(rows[-1].number, list(cells)) for cells in zip(*(row.cells for row in rows))]
        first = 1
    above = zip(*(row.cells for row in rows[first - 1 :: -1]))
    headers = [next(filter(None, cells), f"column{k}") for k, cells in enumerate(above, 1)]
    size = len(set(headers))
    if headers != headers[:size] * (len(headers) // size):
        raise InputError(f"the table '{label}' has two columns with one header")
    blocks = range(0, len(headers), size)
    lines = [Line(row.number, row.cells[k : k + size]) for k in blocks for row in rows[first:]]
    return headers[:size], [line for line in lines if any(line.cells)]


def _is_a_value(cell: str) -> bool:
    has_a_letter = re.search(r"[A-Za-z]\w*\(|(?<![\\\w])[A-Za-z]", re.sub(r"(?<=\d)[eE](?=[-+\d])", "", cell))
    return re.search(r"\d", cell) is not None and not has_a_letter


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


def _rows(opening: str, tokens: list[Token]) -> Iterator[Line]:
    arguments = 2 if opening.endswith(("x}", "*}")) else 1  # a width, and the kinds of the columns
    preamble = rf"^\s*(\[\w\])?(\s*{_BRACES}){{1,{arguments}}}"
    cells, depth, line = [""], 0, 0
    for text, _, number in tokens:
        if depth == 0 and (text in ("\\\\", r"\tabularnewline") or text.startswith(r"\end{")):
            cells[0] = re.sub(preamble, "", cells[0])
            yield Line(line or number, [part for cell in cells for part in _spread(cell)])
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


def _spread(cell: str) -> list[str]:
    cell = re.sub(_RULES, "", cell).strip()
    if wide := re.fullmatch(rf"\\multicolumn\s*\{{(\d{{1,2}})\}}\s*{_BRACES}\s*{_BRACES}", cell):
        return [*_spread(wide[3]), *[""] * (int(wide[1]) - 1)]
    return [unformatted(cell)]


def unformatted(cell: str) -> str:
    """Return a cell without its boxes, fonts and dollars, and with no more spaces than it needs."""
    cell = re.sub(_LAYOUT, "", cell)
    cell = re.sub(_BROKEN_INTEGER, lambda found: found[1].replace("\\", ""), cell)
    cell = re.sub(_FONTS, r"\1", cell)
    cell = re.sub(_SWITCHES, "", cell).strip()
    if braced := re.fullmatch(_BRACES, cell):
        cell = braced[1]
    cell = re.sub(r"(\\[A-Za-z]+) +(?![A-Za-z])", r"\1", cell)
    cell = re.sub(r"(?<=[0-9)])\{((?:\\ldots|\\%)+)\}", r"\1", cell)
    return " ".join(cell.split())
