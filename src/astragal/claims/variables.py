"""What the cells of a printed table are as variables: numbers, formulas or labels."""

import re
from functools import cache
from typing import Any

from flint import fmpq

from astragal.base.errors import Ambiguous, AstragalError, InputError
from astragal.claims.stated import Stated, read_stated
from astragal.files.cells import cell_value, decimal_mark, is_number
from astragal.files.tex_cells import GREEK, Label, is_a_formula, unformatted
from astragal.files.tex_tables import Tabular
from astragal.language.latex import from_latex
from astragal.language.vocabulary import evaluate
from astragal.numbers.number import Number
from astragal.numbers.printed import Printed
from astragal.numbers.typed import TypedTruth, typed_decimal
from astragal.paper.data import Data, variables_for
from astragal.present.markup import to_csv

_ONLY_LIKE_A_NUMBER = re.compile(r"[-+]?[0-9]*[iIj]|\([-+0-9., ]*\)")  # such as I, 2j and (1,2)
_ERROR = re.compile(r"[0-9]\s*\([0-9.]+\)|\\pm|±")
_LETTER = re.compile(rf"[A-Za-z]|\\math[a-z]+\{{[A-Za-z]\}}|{GREEK}")


class _YesOrNo(TypedTruth):
    """As a table prints a truth value."""

    def __bool__(self) -> bool:
        return self.lower() == "yes"


def data_of(tabular: Tabular, decimal: str) -> Data:
    headers, lines = list(tabular.headers), tabular.lines
    column_of = cache(headers.index)  # which takes any spelling of a header

    def source(header: str, row: int) -> str:
        return lines[row].cells[column_of(header)]

    def values(header: str) -> list[Any]:
        cells = [source(header, row) for row in range(len(lines))]
        mark = decimal
        if not mark and any("," in ungrouped(cell) for cell in cells):
            everywhere = ((line.number, ungrouped(unformatted(cell))) for line in lines for cell in line.cells)
            mark = decimal_mark(everywhere, ",", 'set decimal = "." or ","')
        return _with_letters_as_labels(cells, [_value(cell, mark or ".") for cell in cells])

    data = Data(headers, len(lines), values, lambda header, row: unformatted(source(header, row)), _meaning)
    data.lines = [line.number for line in lines]
    data.variables = _short_variables(tabular) | data.variables
    return data


def _short_variables(tabular: Tabular) -> dict[str, list[str]]:
    """A column below a group also goes by its own header."""
    variables: dict[str, list[str]] = {}
    for header, parts in tabular.headers.items():
        for name in set(variables_for(parts[-1])):
            variables.setdefault(name, []).append(header)
    return variables


def ungrouped(latex: str) -> str:
    return re.sub(r"\\[,;! ]", "", latex).replace("{,}", ",")


def _value(cell: str, decimal: str) -> Any:
    """A number in any but the plainest spelling stays text here, so that it is judged with all that it states."""
    latex = unformatted(cell)
    try:
        value = cell_value(ungrouped(latex), decimal)
        if type(value) is not str:
            return value
        if _stated(latex):
            return latex
        if is_a_formula(cell) and not _ERROR.search(latex):
            return evaluate(from_latex(latex))
    except Ambiguous:
        return latex
    except AstragalError:
        pass
    return Label(cell)


def _with_letters_as_labels(cells: list[str], values: list[Any]) -> list[Any]:
    """Beside a capital, or a letter that names no constant, e and γ are labels too."""
    letters = {k for k, cell in enumerate(cells) if is_a_formula(cell) and _LETTER.fullmatch(unformatted(cell))}
    if any(not isinstance(values[k], Number) or re.search("[A-Z]", unformatted(cells[k])) for k in letters):
        return [Label(cells[k]) if k in letters else value for k, value in enumerate(values)]
    return values


def meaning_in_csv(value: Any) -> Any:
    is_guarded = isinstance(value, str) and value.startswith("'") and to_csv(value[1:]) == value
    return value[1:] if is_guarded else _meaning(value)


def _meaning(value: Any) -> Any:
    """Return the number that text such as 76.35(21) or 0.517… prints, without its error."""
    if not isinstance(value, str):
        return value
    if value.lower() in ("yes", "no"):
        return _YesOrNo(value)
    if (stated := _stated(value)) is None:
        return value
    real = _middle(stated.real, value)
    return real if stated.imag is None else real + _middle(stated.imag, value) * evaluate("I")


def _stated(text: str) -> Stated | None:
    if is_number(ungrouped(text)) or _ONLY_LIKE_A_NUMBER.fullmatch(text):  # the first is a label, such as 007
        return None
    try:
        return read_stated(text)
    except Ambiguous:
        raise
    except InputError:
        return None


def _middle(part: Printed | fmpq | None, text: str) -> Any:
    if not isinstance(part, Printed):
        return Number(part or 0)
    return 1 / Number(part.digits.value) if part.odds else typed_decimal(str(part.digits), text)
