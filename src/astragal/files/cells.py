"""One cell of a data file: a number in any of the usual spellings, or else text."""

import re
from collections.abc import Iterable
from typing import Any

from flint import fmpz

from astragal.base.errors import Ambiguous, InputError
from astragal.numbers.literals import read_rational
from astragal.numbers.number import Number
from astragal.numbers.typed import TypedTruth, typed_decimal

_NUMBER = re.compile(r"[+-]?(?=[.,]?[0-9])[0-9.,]+(?:[eE][+-]?[0-9]+)?%?")
_INTEGER = re.compile("[+-]?[0-9]+")
_FRACTION = re.compile("[+-]?[0-9]+/[1-9][0-9]*")
_SPACE_IN_NUMBER = re.compile(r"(?<=[0-9])[ '’\xa0\u2009\u202f](?=[0-9]{3}(?![0-9]))|(?<=[0-9])\s+(?=%$)")
_BEFORE_POWER = re.compile(r"(?<=[0-9.])(?: E|\*\^)(?=-?[0-9]+$)")  # PARI's 1.5 E-7, and Mathematica's 1.5*^-7
_PAIR = re.compile("[1-9][0-9]{0,2},[1-9][0-9]?")  # such as the dice 4,6
_GROUPED = {
    ",": re.compile(r"[+-]?[1-9][0-9]{0,2}(?:,[0-9]{3})+(?:\.[0-9]*)?%?"),
    ".": re.compile(r"[+-]?[1-9][0-9]{0,2}(?:\.[0-9]{3})+(?:,[0-9]*)?%?"),
}
_OTHER_MARK = {".": ",", ",": "."}


def _cleaned(cell: str) -> str:
    ungrouped = _SPACE_IN_NUMBER.sub("", cell.replace("−", "-"))
    return _BEFORE_POWER.sub("e", ungrouped)


def is_number(cell: str) -> bool:
    number = _cleaned(cell)
    return bool(_NUMBER.fullmatch(number) or _FRACTION.fullmatch(number))


def is_integer(cell: str) -> bool:
    return _INTEGER.fullmatch(_cleaned(cell)) is not None


def may_be_a_pair(cell: str, separator: str) -> bool:
    return separator == "," and _PAIR.fullmatch(cell) is not None


def is_in_thousands(cell: str) -> bool:
    return _GROUPED[","].fullmatch(_cleaned(cell)) is not None


def _reads_with(decimal: str, number: str) -> bool:
    group = _OTHER_MARK[decimal]
    return number.count(decimal) <= 1 and (group not in number or _GROUPED[group].fullmatch(number) is not None)


def decimal_mark(cells: Iterable[tuple[int, str]], separator: str, advice: str) -> str:
    """Return the decimal mark that a file's own numbers settle, or "". The cells come with their lines."""
    settling: dict[str, tuple[int, str]] = {}
    doubts = []
    for line, cell in cells:
        if not ("." in cell or "," in cell) or not is_number(cell) or may_be_a_pair(cell, separator):
            continue
        number = _cleaned(cell)
        marks = [mark for mark in ".," if _reads_with(mark, number)]
        if len(marks) == 1:
            settling.setdefault(marks[0], (line, number))
        elif marks and ("," in number or separator == ";"):
            doubts.append(f"line {line}: {number} may be a decimal or thousands; {advice}")
    if len(settling) > 1:
        places = " and ".join(f"line {line} has {number}" for line, number in settling.values())
        raise Ambiguous(f"{places}: the decimal marks differ; {advice}")
    if doubts and not settling:
        raise Ambiguous(doubts[0])
    return next(iter(settling), "")


def cell_value(cell: str, decimal: str = ".") -> Any:
    """Return an int, an exact fraction, a TypedDecimal, text, or None for an empty cell."""
    if cell.lower() in ("true", "false"):
        return TypedTruth(cell)
    number = _cleaned(cell)
    if _FRACTION.fullmatch(number):
        return Number(read_rational(number))
    is_label = re.match("0[0-9]", number) or not any(_reads_with(mark, number) for mark in ".,")  # 007 and 1.2.3
    if not _NUMBER.fullmatch(number) or is_label:
        return cell or None
    if not _reads_with(decimal, number):
        if _PAIR.fullmatch(number):
            return cell
        raise InputError(f"{number} does not have '{decimal}' as its decimal mark; if it is text, set style = \"text\"")
    number = number.replace(_OTHER_MARK[decimal], "").replace(decimal, ".")
    if _INTEGER.fullmatch(number):
        return int(fmpz(number.removeprefix("+")))
    value = typed_decimal(number, cell)
    return cell if value is None else value
