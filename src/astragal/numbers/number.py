"""Number: a real or complex number that states its standing."""

from __future__ import annotations

import math
import operator
import warnings
from collections.abc import Callable
from contextlib import suppress
from fractions import Fraction
from functools import singledispatch
from typing import Any

from flint import acb, arb, fmpq, fmpz

from astragal.base.errors import DomainError, InputError, NotANumber, Undecided, reason_of, shortened
from astragal.base.graphs import Stored, flattened, rebuilt
from astragal.base.looks import look_of
from astragal.numbers import arithmetic, conversions, decide, tape
from astragal.numbers.balls import NAN
from astragal.numbers.compare import compare
from astragal.numbers.complexes import IMAGINARY_PART, REAL_PART, RECTANGULAR
from astragal.numbers.formatting import DEFAULT_DIGITS, formatted
from astragal.numbers.graph import (
    RESTING,
    Node,
    is_resting,
    nodes_under,
    refusal,
    require_constant,
    require_real,
    taken,
)
from astragal.numbers.hashes import hashed
from astragal.numbers.literals import as_rational, is_formula, to_fraction
from astragal.numbers.operation import Operation, Values
from astragal.numbers.parts import joined, rounded_parts
from astragal.numbers.rounding import Rule
from astragal.numbers.standings import Graded, weakened, weaker, weakest

# An int, Fraction, Decimal, float, complex, string, Number, or a rational of sympy's or flint's.
Real = Any


class Number(Node):
    """A real or complex number, with any digits on demand and a standing that says how far to trust it.

    It is made from an int, a Fraction, a string, a sympy rational, or a float or complex (read as the decimals it prints as).
    Arithmetic gives the weakest standing of its inputs. A comparison is proved, or raises Undecided.
    A string counts as the number that it spells in arithmetic and in an order, but never equals one.

    >>> x = Number("1/3") + 0.25
    >>> x.standing, x.exact, x.digits(5)
    ('exact', Fraction(7, 12), '0.58333')
    >>> y = Number(2) ** Number("1/2")
    >>> y.standing, f"{y:.25f}", y < 1.5
    ('enclosed', '1.4142135623730950488016887', True)
    """

    __slots__ = ()

    def __new__(cls, value: Real) -> Number:
        number = _operand(value)
        return imported(value) if number is None else number

    @property
    def standing(self) -> str:
        """One of "exact", "enclosed", "assumed", "given" and "numerical"."""
        require_constant(self)
        return self._standing

    @property
    def exact(self) -> Fraction | None:
        """The value as a Fraction, if it is proved (or `assumed`) to be that rational, and otherwise None."""
        require_constant(self)
        if self._complex:
            is_real = taken(self)._operation is RECTANGULAR and self.imag.exact == 0
            return self.real.exact if is_real else None
        rational = conversions.known_rational(self)
        return None if rational is None else to_fraction(rational)

    @property
    def real(self) -> Number:
        """The real part."""
        return apply(REAL_PART, self) if self._complex else self

    @property
    def imag(self) -> Number:
        """The imaginary part, as a real number."""
        z = self if self._complex else apply(RECTANGULAR, self, Number(0))
        return apply(IMAGINARY_PART, z)

    @property
    def is_infinite(self) -> bool:
        """Is this ∞ or −∞?"""
        return self._infinite != 0

    def digits(self, n: int = DEFAULT_DIGITS, truncate: bool = False) -> str:
        """The value to n significant digits, correctly rounded (ties to even) or truncated.

        >>> Number("2/3").digits(4), Number("2/3").digits(4, truncate=True), Number("1e-30").digits(2)
        ('0.6667', '0.6666', '1.0e-30')
        """
        rule = Rule(whole(n, "the number of digits", 1), mode="truncate" if truncate else "nearest")
        if self._complex:
            return joined(*map(str, rounded_parts(self, rule)))
        return str(self) if self._infinite else str(decide.rounded(self, rule))

    def places(self, n: int, truncate: bool = False) -> str:
        """The value to n places after the point, correctly rounded (ties to even) or truncated.

        >>> Number("1/8").places(2)
        '0.12'
        """
        rule = Rule(whole(n, "the number of places", 0), places=True, mode="truncate" if truncate else "nearest")
        if self._complex:
            return joined(self.real.places(n, truncate), self.imag.places(n, truncate))
        return str(self) if self._infinite else decide.rounded(self, rule).positional()

    def latex(self, digits: int = DEFAULT_DIGITS) -> str:
        """LaTeX for the fraction if the value is exact, and otherwise for its digits."""
        return look_of(self).latex(digits)

    def to_flint(self, digits: int = DEFAULT_DIGITS) -> fmpq | arb | acb:
        """An fmpq if the value is rational, and otherwise an arb or acb that contains it, good to `digits` where it can be."""
        return conversions.to_flint(self, whole(digits, "the number of digits", 1))

    def to_sympy(self, digits: int = DEFAULT_DIGITS) -> Any:
        """A sympy Rational if the value is exact, and otherwise a Float of `digits` digits; or two of those, and I."""
        if self._variable is not None:
            return formula_of(self)
        return conversions.to_sympy(self, whole(digits, "the number of digits", 1))

    def to_mpmath(self, digits: int = DEFAULT_DIGITS) -> Any:
        """An mpmath mpf or mpc that is good to `digits` digits, whatever mpmath's own precision is."""
        return conversions.to_mpmath(self, whole(digits, "the number of digits", 1))

    def _mpmath_(self, precision: int, rounding: str) -> Any:
        return self.to_mpmath(precision * 3 // 10 + 2)

    def _sympy_(self) -> Any:
        return self.to_sympy()

    def _repr_latex_(self) -> str:
        return look_of(self).notebook()

    def __str__(self) -> str:
        x = taken(self)
        if x._infinite:
            return "inf" if x._infinite > 0 else "-inf"
        if x._complex and x._standing == "exact":
            return joined(str(x.real), str(x.imag))
        return x.digits() if x._rational is None else str(x._rational)

    def __repr__(self) -> str:
        if self._variable is not None:
            return f"<a function of the variable, at {id(self):#x}>"  # distinct, in case it is the key of a cache
        try:
            return f"{self} ({self._standing})"
        except (Undecided, DomainError) as error:
            return f"<{error}>"

    def __format__(self, spec: str) -> str:
        return formatted(taken(self), spec)

    def __float__(self) -> float:
        return conversions.to_float(self)

    def __complex__(self) -> complex:
        return conversions.to_complex(self)

    def __index__(self) -> int:
        rational = self._rational if self._operation is None else taken(self)._rational
        if rational is None or rational.q != 1:
            raise refusal(self, TypeError(f"expected an exact integer, not {describe(self)}"))
        return int(rational.p)

    def __trunc__(self) -> int:
        return int(decide.rounded(self, Rule(0, places=True, mode="truncate")).mantissa)

    __int__ = __trunc__

    def __floor__(self) -> int:
        return round(apply(arithmetic.FLOOR, self))

    def __ceil__(self) -> int:
        return -math.floor(-self)

    def __round__(self, places: int | None = None) -> Any:
        rule = Rule(whole(places or 0, "the number of places"), places=True)
        rounded = decide.rounded(self, rule)
        if rounded.exponent != -rule.count:
            raise Undecided(f"this {self._standing} value does not have {rule.count} places")
        if places is None:
            return int(rounded.mantissa)
        return weakened(Number(rounded.value), self._standing)

    def __bool__(self) -> bool:
        return self != 0

    def __hash__(self) -> int:
        require_constant(self)  # or a lookup in a set would take a branch without a comparison
        x = taken(self)
        if x._infinite:
            return hash(float(x))
        return hashed(x) if x._rational is None else hash(to_fraction(x._rational))

    def __reduce__(self) -> tuple[Any, ...]:
        return unpickled, (flattened(nodes_under(self), _stored_parts),)

    def __add__(self, other: Real) -> Number:
        return _binary(arithmetic.SUM, self, other)

    def __radd__(self, other: Real) -> Number:
        return _binary(arithmetic.SUM, other, self)

    def __sub__(self, other: Real) -> Number:
        return _binary(arithmetic.DIFFERENCE, self, other)

    def __rsub__(self, other: Real) -> Number:
        return _binary(arithmetic.DIFFERENCE, other, self)

    def __mul__(self, other: Real) -> Number:
        return NotImplemented if _repeats(self, other) else _binary(arithmetic.PRODUCT, self, other)

    def __rmul__(self, other: Real) -> Number:
        return NotImplemented if _repeats(self, other) else _binary(arithmetic.PRODUCT, other, self)

    def __truediv__(self, other: Real) -> Number:
        return _binary(arithmetic.QUOTIENT, self, other)

    def __rtruediv__(self, other: Real) -> Number:
        return _binary(arithmetic.QUOTIENT, other, self)

    def __floordiv__(self, other: Real) -> Number:
        return _floor_quotient(self, other)

    def __rfloordiv__(self, other: Real) -> Number:
        return _floor_quotient(other, self)

    def __mod__(self, other: Real) -> Number:
        divisor = _operand_or_text(other)  # or a string would be repeated
        return NotImplemented if divisor is None else self - self // divisor * divisor

    def __rmod__(self, other: Real) -> Number:
        dividend = _operand_or_text(other)
        return NotImplemented if dividend is None else dividend % self

    def __pow__(self, other: Real) -> Number:
        exponent = _operand_or_text(other)
        if exponent is not None and exponent._rational is not None:
            return apply(arithmetic.RATIONAL_POWER, self, exponent._rational)
        return _binary(arithmetic.REAL_POWER, self, other)

    def __rpow__(self, other: Real) -> Number:
        base = _operand_or_text(other)
        return NotImplemented if base is None else base**self

    def __neg__(self) -> Number:
        return self * -1 if self._infinite else apply(arithmetic.NEGATIVE, self)

    def __pos__(self) -> Number:
        return self

    def __abs__(self) -> Number:
        return self * self._infinite if self._infinite else apply(arithmetic.ABSOLUTE, self)

    def __eq__(self, other: object) -> bool:
        if isinstance(other, str):
            return _beside_text(self, other)
        return _compare(self, other, {0})

    def __ne__(self, other: object) -> bool:
        if isinstance(other, str):
            return _beside_text(self, other)
        return _compare(self, other, {-1, 1})

    def __lt__(self, other: Real) -> bool:
        return _compare(self, other, {-1})

    def __le__(self, other: Real) -> bool:
        return _compare(self, other, {-1, 0})

    def __gt__(self, other: Real) -> bool:
        return _compare(self, other, {1})

    def __ge__(self, other: Real) -> bool:
        return _compare(self, other, {0, 1})


@singledispatch
def formula_of(x: Any) -> Any:
    """Return a function of declared symbols as a sympy formula. The table of functions registers this."""
    raise NotImplementedError


@singledispatch
def imported(value: Any) -> Number:
    """Return text, or another library's number, as a Number. imports.py registers this."""
    raise NotImplementedError


@singledispatch
def comparable(value: Any) -> Number | None:
    """Return another library's number as the Number to compare with, or else None. imports.py registers this."""
    raise NotImplementedError


@singledispatch
def on_complex(operation: Any, *arguments: Any) -> Number:
    """Do what `apply` does, where an argument is complex. pairs.py registers this."""
    raise NotImplementedError


def _leaf(rational: fmpq | None, infinite: int = 0) -> Number:
    x = object.__new__(Number)
    x._rational = rational
    x._infinite = infinite
    x._complex = False
    x._operation = x._variable = x._pins = None
    x._arguments = ()
    x._standing = "exact"
    x._cached = _NOTHING_CACHED
    return x


_NOTHING_CACHED = (0, NAN)
inf = _leaf(None, 1)


def node(operation: Operation, *arguments: Any) -> Number:
    """Return the operation on these arguments, unevaluated."""
    x = _leaf(None)
    x._operation = operation
    x._arguments = arguments
    x._standing = operation.standing
    x._complex = operation.values is Values.COMPLEX
    varying = []
    for argument in arguments:
        if isinstance(argument, Node):
            x._standing = weaker(x._standing, argument._standing)
            if argument._variable is not None:
                varying.append(argument)
            if argument._complex and operation.values is Values.EITHER:
                x._complex = True
            elif argument._complex and operation.values is not Values.PART:
                require_real(argument, operation.name)
        elif isinstance(argument, Graded):
            x._standing = weaker(x._standing, argument.standing)
    if operation is tape.VARIABLE:
        x._variable = x
        x._refusal = x._nesting = None
    elif varying:
        x._variable = tape.shared_variable(varying)
    if is_resting(x):
        x._infinite = arguments[0]._infinite
    return x


def apply(operation: Operation, *arguments: Any) -> Number:
    """Return the operation on these arguments: exact if they are and it knows how, and otherwise a node."""
    are_rational = True
    for argument in arguments:
        if isinstance(argument, Node) and argument._rational is None:
            if argument._infinite or argument._complex or is_resting(argument):
                return _apply_to_unusual(operation, arguments)
            are_rational = False
    if are_rational:
        rationals = [a._rational if isinstance(a, Node) else a for a in arguments]
        value = operation.exact(*rationals) if operation.exact else None
    else:
        value = operation.recognised(*arguments) if operation.recognised else None
    return node(operation, *arguments) if value is None else _leaf(value)


def _apply_to_unusual(operation: Operation, arguments: tuple[Any, ...]) -> Number:
    """Some argument is infinite, rests on a decision, or is complex."""
    numbers = [a for a in arguments if isinstance(a, Node)]
    if any(a._infinite for a in numbers):
        raise DomainError(_AT_INFINITY)
    if any(map(is_resting, numbers)):
        bare = [_bare(a) if isinstance(a, Node) else a for a in arguments]
        return weakened(apply(operation, *bare), weakest(a._standing for a in numbers))
    return on_complex(operation, *arguments)


def redone(body: Number, steps: list[Number], replacement: Callable[[Number], Number | None]) -> Number:
    """Do the steps of a function again, exactly wherever that is possible, but for those that have a replacement."""
    values: dict[int, Number] = {}
    for step in steps:
        assert step._operation is not None
        value = replacement(step)
        if value is None:
            value = apply(step._operation, *[values.get(id(a), a) for a in step._arguments])
        values[id(step)] = value
    return values.get(id(body), body)


def _bare(x: Node) -> Any:
    return x._arguments[0] if is_resting(x) else x


@weakened.register
def _weakened_number(x: Number, standing: str) -> Number:
    if standing not in RESTING or weaker(x._standing, standing) == x._standing:
        return x
    return node(RESTING[standing], _bare(x))


def _operand(value: object) -> Number | None:
    if isinstance(value, Number):
        return value
    if isinstance(value, int):
        return _leaf(fmpq(value))
    if isinstance(value, float) and math.isinf(value):
        return _leaf(None, 1 if value > 0 else -1)
    if isinstance(value, complex):
        return apply(RECTANGULAR, Number(value.real), Number(value.imag))
    rational = as_rational(value)
    return None if rational is None else _leaf(rational)


def _operand_or_text(value: object) -> Number | None:
    return read_operand(value) if isinstance(value, str) else _operand(value)


def read_operand(text: str) -> Number:
    """Return the number that a string stands for, in arithmetic or in an order."""
    try:
        return Number(text)
    except InputError as error:
        if type(error) is not InputError:  # it is written as a number, such as 1/0
            raise
        raise NotANumber(reason_of(error)) from None


def spelled_by(value: object) -> Number | None:
    """Return the number that a string spells, or None for a label or anything else."""
    try:
        return Number(value) if isinstance(value, str) else None
    except InputError:
        return None


def _beside_text(x: Number, text: str) -> Any:
    """Warn that x == text misleads, if the string spells x. It cannot be True: the two would have to share a hash.

    Any other string differs from x whether it is meant as a number or as a label.
    """
    with suppress(Undecided):
        if (y := spelled_by(text)) is None or compare(x, y, {-1, 1}):
            return NotImplemented
    quoted = describe(str(text))
    warnings.warn(f"{quoted} is text, which never equals a number; write Number({quoted}) for its value", stacklevel=3)
    return NotImplemented


def _repeats(count: Number, other: object) -> bool:
    """Is this a product such as "-" * count, which Python takes for a repetition?"""
    if not isinstance(other, str):
        return False
    rational = taken(count)._rational
    return rational is not None and rational.q == 1


def _binary(operation: Operation, left: object, right: object) -> Number:
    x, y = _operand_or_text(left), _operand_or_text(right)
    if x is None or y is None:
        return NotImplemented
    if (x._infinite or y._infinite) and operation in _ON_FLOATS:
        return weakened(_at_infinity(operation, x, y), weaker(x._standing, y._standing))
    return apply(operation, x, y)


def _floor_quotient(left: object, right: object) -> Number:
    quotient = _binary(arithmetic.QUOTIENT, left, right)
    return NotImplemented if quotient is NotImplemented else apply(arithmetic.FLOOR, quotient)


_AT_INFINITY = "this operation is not defined at infinity"
_ON_FLOATS: dict[Operation, Callable[[float, float], float]] = {
    arithmetic.SUM: operator.add,
    arithmetic.DIFFERENCE: operator.sub,
    arithmetic.PRODUCT: operator.mul,
    arithmetic.QUOTIENT: lambda a, b: a / b if b else math.nan,
}


def _at_infinity(operation: Operation, x: Number, y: Number) -> Number:
    """With an infinite operand only signs matter, and floats know those rules."""

    def stand_in(z: Number) -> float:
        require_real(z, "arithmetic with infinity")
        if z._infinite:
            return z._infinite * math.inf
        if operation in (arithmetic.PRODUCT, arithmetic.QUOTIENT):
            return float((z > 0) - (z < 0))
        return float(z < inf)  # any finite value will do, if there is one

    result = _ON_FLOATS[operation](stand_in(x), stand_in(y))
    if math.isnan(result):
        raise DomainError(_AT_INFINITY)
    return Number(result)


def _compare(x: Number, other: object, accepted: set[int]) -> bool:
    y = _operand_or_text(other)
    if y is None:
        y = comparable(other)
    return NotImplemented if y is None else compare(x, y, accepted)


def _stored_parts(x: Node) -> tuple[Operation | None, tuple[Any, ...]]:
    if x._operation is None:
        return None, (x._rational, x._infinite)
    return x._operation, x._arguments


def unpickled(rows: list[Stored]) -> Number:
    """Pickles name this function."""
    return rebuilt(rows, lambda operation, arguments: node(operation, *arguments) if operation else _leaf(*arguments))


def describe(value: object) -> str:
    """Name a value in an error message."""
    if isinstance(value, Number) and value._complex and value._variable is None:
        return "a complex number"
    if isinstance(value, Number) and value._standing != "exact":
        return "a variable" if value._variable is not None else f"a number that is only {value._standing}"
    if isinstance(value, int) and not isinstance(value, bool):
        return shortened(str(fmpz(value)))
    if isinstance(value, Number | Fraction):
        return shortened(str(Number(value)))
    if value is None or isinstance(value, str | float | bool):
        return shortened(repr(value))
    if callable(value):
        return "a function"
    if is_formula(value):
        return "a formula in symbols"
    kind = type(value).__name__
    return f"an {kind}" if kind[0] in "AEIOU" else f"a {kind}"


def whole(value: Real, what: str, least: int | None = None) -> int:
    """Return a parameter as an int, or say what is wrong with it."""
    integer = value if type(value) is int else _as_integer(value)
    if integer is None or (least is not None and integer < least):
        wanted = "a whole number" if least is None else f"a whole number, at least {least}"
        raise InputError(f"{what} must be {wanted}, not {describe(value)}")
    return integer


def _as_integer(value: Real) -> int | None:
    try:
        return None if isinstance(value, bool) else operator.index(Number(value))
    except (InputError, TypeError):
        return None


def ratio(numerator: int | fmpz, denominator: int | fmpz) -> Number:
    return _leaf(fmpq(numerator, denominator))
