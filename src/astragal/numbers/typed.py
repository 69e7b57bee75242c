"""A value from an author's data: exactly what was typed, which remembers how."""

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

    @property
    def plain(self) -> str:
        """As a program would read it."""
        return str(self.digits) if self.is_percent else self.text


class TypedDecimal(Number):
    """Arithmetic on it gives an ordinary Number."""

    __slots__ = ("_source", "_typing")

    _source: str | float  # as the file spelled it, or as Python passed it
    _typing: Typing

    def __eq__(self, other: Any) -> bool:
        # An id such as 42924e28 only happens to look like a number.
        return self._source == other if isinstance(other, str) else super().__eq__(other)

    def __ne__(self, other: Any) -> bool:
        return self._source != other if isinstance(other, str) else super().__ne__(other)

    __hash__ = Number.__hash__

    def __str__(self) -> str:
        return self._typing.plain


class TypedTruth(str):
    """A cell that says True or FALSE. It is that text, and also that truth value."""

    def __bool__(self) -> bool:
        return self.lower() == "true"

    def __eq__(self, other: object) -> bool:
        return bool(self) == other if isinstance(other, bool) else super().__eq__(other)

    def __ne__(self, other: object) -> bool:
        return bool(self) != other if isinstance(other, bool) else super().__ne__(other)

    __hash__ = str.__hash__


def typed_decimal(text: str, source: str | float) -> TypedDecimal | None:
    """Read "0.50", "4.3e-4" or "12.5%", which the file spelled as `source`. Return None for anything else."""
    number = text.removesuffix("%")
    if (digits := read_decimal(number)) is None:
        return None
    if number != text:
        digits = digits.shifted(-2)
    significand, _, power = number.lower().partition("e")
    x = object.__new__(TypedDecimal)
    exact = Number(digits.value)
    for slot in set(Node.__slots__) - {"_nesting", "_refusal"}:
        setattr(x, slot, getattr(exact, slot))
    x._source = source
    x._typing = Typing(text, digits, significand, int(power) if power else None, number != text)
    return x


def typing_of(x: Any) -> Typing | None:
    return x._typing if isinstance(x, TypedDecimal) else None


def as_passed(x: Any) -> Any:
    """A Python function gets back the float that its author put into a row."""
    return x._source if isinstance(x, TypedDecimal) and isinstance(x._source, float) else x


def stands_for_no_number(value: Any) -> bool:
    return value is None or (isinstance(value, str) and _MISSING.fullmatch(value) is not None)
