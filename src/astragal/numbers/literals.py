"""Exact rationals to and from text and Python's types, at any size.

Python refuses int ↔ str past 4,300 digits, so everything goes through fmpz.
"""

import numbers
import re
import sys
from decimal import Decimal
from fractions import Fraction
from typing import Any

from flint import fmpq, fmpz

from astragal.base.errors import DomainError, InputError, shortened
from astragal.base.limits import EXACT_DIGITS
from astragal.numbers.rounding import Rounded

_DECIMAL = re.compile(r"([+-]?)(?=\.?[0-9])([0-9]*)(?:\.([0-9]*))?(?:[eE]([+-]?[0-9]{1,18}))?")


def read_decimal(text: str) -> Rounded | None:
    """Read "-1.50e3", keeping the places that were typed. Return None for anything else."""
    match = _DECIMAL.fullmatch(text)
    if not match:
        return None
    sign, whole, fraction, exponent = match.groups(default="")
    rounded = Rounded(fmpz(sign.strip("+") + whole + fraction), int(exponent or 0) - len(fraction))
    EXACT_DIGITS.require(abs(rounded.exponent))
    return rounded


def read_rational(text: str) -> fmpq:
    """Read "3", "0.127", "1e-6", "1/3" or "12.5%"."""
    cleaned = text.strip().replace("−", "-")
    parts = [read_decimal(part.strip()) for part in cleaned.removesuffix("%").split("/")]
    values = [part.value for part in parts if part is not None]
    if len(values) != len(parts) or len(parts) > 2:
        raise InputError(f"'{shortened(text)}' is not a number; write it like 3, 0.25, 1e-6 or 1/4")
    if values[1:] == [0]:
        raise DomainError("division by zero")
    value = values[0] / values[1] if len(values) == 2 else values[0]
    return value / 100 if cleaned.endswith("%") else value


def as_rational(value: Any) -> fmpq | None:
    """Return the rational that a Python, flint, numpy or sympy number stands for, or None for another type.

    A float stands for the decimal that it prints as.
    """
    if isinstance(value, fmpq):
        return value
    if isinstance(value, int | fmpz):
        return fmpq(value)
    if isinstance(value, numbers.Rational):
        return fmpq(int(value.numerator), int(value.denominator))
    if isinstance(value, float | Decimal):
        return read_rational(str(value))
    return None


def is_formula(value: Any) -> bool:
    """Is this one of sympy's objects? Asking does not import sympy."""
    sympy = sys.modules.get("sympy")
    return sympy is not None and isinstance(value, sympy.Basic)


def symbols_in(value: Any) -> set[Any]:
    return value.free_symbols if type(value) is not int and is_formula(value) else set()


class _Reduced:
    """Tells Fraction that these integers are in lowest terms, which saves it a quadratic gcd."""

    def __init__(self, x: fmpq) -> None:
        self.numerator, self.denominator = int(x.p), int(x.q)


numbers.Rational.register(_Reduced)


def to_fraction(x: fmpq) -> Fraction:
    reduced: Any = _Reduced(x)
    return Fraction(reduced)
