"""A decimal from an author's data: exactly the number that was typed, which remembers how."""

import re
from typing import Any, NamedTuple

from astragal.numbers.graph import Node
from astragal.numbers.literals import read_decimal
from astragal.numbers.number import Number
from astragal.numbers.rounding import Rounded

# What R, pandas, Julia and spreadsheets write where there is no number.
_MISSING = re.compile(r"-?nan|<?n/?a>?|null|none|missing|[-–—?]|#n/a|#[a-z/0]+[!?]", re.IGNORECASE)


class Typing(NamedTuple):
    text: str  # with a point as its decimal mark, and no grouping
    digits: Rounded  # the value, to the last place that was typed
    significand: str
    power: int | None  # of ten, if one was typed
    is_percent: bool


class TypedDecimal(Number):
    """Arithmetic on it gives an ordinary Number."""

    __slots__ = ("_source", "_typing")

    _source: str
    _typing: Typing

    def __eq__(self, other: Any) -> bool:
        # An id such as 42924e28 only happens to look like a number.
        return self._source == other if isinstance(other, str) else super().__eq__(other)

    def __ne__(self, other: Any) -> bool:
        return self._source != other if isinstance(other, str) else super().__ne__(other)

    __hash__ = Number.__hash__


def typed_decimal(text: str, source: str) -> TypedDecimal | None:
    """Read "0.50", "4.3e-4" or "12.5%", which the file spelled as `source`. Return None for anything else."""
    number = text.removesuffix("%")
    if (digits := read_decimal(number)) is None:
        return None
    if number != text:
        digits = digits.shifted(-2)
    significand, _, power = number.lower().partition("e")
    x = object.__new__(TypedDecimal)
    exact = Number(digits.value)
    for slot in set(Node.__slots__) - {"_refusal"}:
        setattr(x, slot, getattr(exact, slot))
    x._source = source
    x._typing = Typing(text, digits, significand, int(power) if power else None, number != text)
    return x


def typing_of(x: Any) -> Typing | None:
    return x._typing if isinstance(x, TypedDecimal) else None


def stands_for_no_number(value: Any) -> bool:
    return value is None or (isinstance(value, str) and _MISSING.fullmatch(value) is not None)
