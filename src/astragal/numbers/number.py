"""Number: a real number that states its standing."""

from __future__ import annotations

import math
import re
from fractions import Fraction
from typing import Any

from flint import arb, fmpq, fmpz

from astragal.base.errors import DomainError, InputError, Undecided, shortened
from astragal.base.limits import DIGITS
from astragal.numbers import arithmetic, decide, tape
from astragal.numbers.balls import NAN
from astragal.numbers.graph import Node, Operation, narrowing, same, walk, weakest
from astragal.numbers.literals import as_rational, decimal_latex, rational_latex, read_rational, to_fraction
from astragal.numbers.rounding import Rounded, Rule

# An int, Fraction, Decimal, float, string, Number, or a rational of sympy's or flint's.
Real = Any

DEFAULT_DIGITS = 20
_FORMAT = re.compile(r"(?P<layout>.*?)(?:\.(?P<count>[0-9]+))?(?P<kind>[eEfFgG%]?)", re.DOTALL)


class Number(Node):
    """A real number, with any digits on demand and a standing that says how far to trust it.

    It is made from an int, a Fraction, a string, a sympy rational, or a float (read as the decimal it prints as).
    Arithmetic gives the weakest standing of its inputs. A comparison is proved, or raises Undecided.

    >>> x = Number("1/3") + 0.25
    >>> x.standing, x.exact, x.digits(5)
    ('exact', Fraction(7, 12), '0.58333')
    >>> y = Number(2) ** Number("1/2")
    >>> y.standing, f"{y:.25f}", y < 1.5
    ('enclosed', '1.4142135623730950488016887', True)
    """

    __slots__ = ()

    def __new__(cls, value: Real) -> Number:
        number = Number(read_rational(value)) if isinstance(value, str) else _operand(value)
        if number is None:
            raise InputError(f"expected a number, not {describe(value)}")
        return number

    @property
    def standing(self) -> str:
        """One of "exact", "enclosed", "given" and "numerical"."""
        return self._standing

    @property
    def exact(self) -> Fraction | None:
        """The value as a Fraction, if it is proved to be that rational, and otherwise None."""
        return None if self._rational is None else to_fraction(self._rational)

    def digits(self, n: int = DEFAULT_DIGITS, truncate: bool = False) -> str:
        """The value to n significant digits, correctly rounded (ties to even) or truncated.

        >>> Number("2/3").digits(4), Number("2/3").digits(4, truncate=True), Number("1e-30").digits(2)
        ('0.6667', '0.6666', '1.0e-30')
        """
        rule = Rule(whole(n, "the number of digits", 1), mode="truncate" if truncate else "nearest")
        return str(self) if self._infinite else str(decide.rounded(self, rule))

    def places(self, n: int, truncate: bool = False) -> str:
        """The value to n places after the point, correctly rounded (ties to even) or truncated.

        >>> Number("1/8").places(2)
        '0.12'
        """
        rule = Rule(whole(n, "the number of places", 0), places=True, mode="truncate" if truncate else "nearest")
        return str(self) if self._infinite else decide.rounded(self, rule).positional()

    def latex(self, digits: int = DEFAULT_DIGITS) -> str:
        """LaTeX for the fraction if the value is exact, and otherwise for its digits."""
        if self._infinite:
            return "-" * (self._infinite < 0) + r"\infty"
        if self._rational is not None:
            return rational_latex(self._rational)
        return decimal_latex(self._rounded(digits))

    def to_flint(self, digits: int = DEFAULT_DIGITS) -> fmpq | arb:
        """An fmpq if the value is rational, and otherwise an arb that contains it, good to `digits` where it can be."""
        if self._infinite:
            return self._infinite * arb.pos_inf()
        if self._rational is not None:
            return self._rational
        DIGITS.require(digits := whole(digits, "the number of digits", 1))
        return decide.accurate_ball(self, digits * 10 // 3 + 4)

    def to_sympy(self, digits: int = DEFAULT_DIGITS) -> Any:
        """A sympy Rational if the value is exact, and otherwise a Float of `digits` digits."""
        import sympy

        if self._infinite:
            return self._infinite * sympy.oo
        if self._rational is not None:
            return sympy.Rational(int(self._rational.p), int(self._rational.q))
        return sympy.Float(self.to_mpmath(digits), len(self._rounded(digits).figures))

    def to_mpmath(self, digits: int = DEFAULT_DIGITS) -> Any:
        """An mpmath mpf that is good to `digits` digits, whatever mpmath's own precision is."""
        import mpmath

        if self._infinite:
            return self._infinite * mpmath.inf
        self._rounded(digits)
        mantissa, exponent = decide.accurate_ball(self, int(digits) * 10 // 3 + 8).mid().man_exp()
        return mpmath.mp.make_mpf(mpmath.libmp.from_man_exp(int(mantissa), int(exponent)))

    def _rounded(self, digits: int) -> Rounded:
        return decide.rounded(self, Rule(whole(digits, "the number of digits", 1)))

    def _mpmath_(self, precision: int, rounding: str) -> Any:
        return self.to_mpmath(precision * 3 // 10 + 2)

    def _sympy_(self) -> Any:
        return self.to_sympy()

    def _repr_latex_(self) -> str:
        if self._standing == "exact":
            return f"${self.latex()}$"
        return rf"$\approx {self.latex()}\ \text{{({self._standing})}}$"

    def __str__(self) -> str:
        if self._infinite:
            return "-" * (self._infinite < 0) + "inf"
        return self.digits() if self._rational is None else str(self._rational)

    def __repr__(self) -> str:
        if self._variable is not None:
            return "<a function of the variable>"
        try:
            return f"{self} ({self._standing})"
        except (Undecided, DomainError) as error:
            return f"<{error}>"

    def __format__(self, spec: str) -> str:
        match = _FORMAT.fullmatch(spec)
        assert match is not None
        layout, count, kind = match.groups()
        if self._infinite:
            return format(float(self), spec)
        if not count and not kind:
            if self._rational is None:
                return format(self._rounded(DEFAULT_DIGITS).decimal(), layout + "g") if layout else str(self)
            if self._rational.q == 1 and layout:
                return format(int(self), layout)
            return format(str(self), layout if re.search("[<>^]", layout) else ">" + layout)
        n = int(count or 6)
        rule = {"f": Rule(n, places=True), "%": Rule(n + 2, places=True), "e": Rule(n + 1)}.get(kind.lower())
        # Decimal only lays out the digits: given no precision, it neither rounds nor pads them.
        value = decide.rounded(self, rule or Rule(max(n, 1))).decimal()
        if not value and kind in ("e", "E"):
            return format(0.0, spec)
        return format(value, layout + (kind or "g"))

    def __float__(self) -> float:
        if self._infinite:
            return self._infinite * math.inf
        if self._rational is not None:
            return int(self._rational.p) / int(self._rational.q)
        ball = decide.accurate_ball(self, 80)
        if ball.contains(0) and float(ball.abs_upper()) == 0:
            return 0.0
        if self._standing == "enclosed" and ball.rel_accuracy_bits() < 53:
            raise Undecided("undecided: the enclosure is too wide for a float")
        return float(ball.mid())

    def __index__(self) -> int:
        if self._rational is None or self._rational.q != 1:
            raise TypeError(f"expected an exact integer, not {describe(self)}")
        return int(self._rational.p)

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
            raise Undecided(f"undecided: this {self._standing} value does not have {rule.count} places")
        return int(rounded.mantissa) if places is None else Number(rounded.value)

    def __bool__(self) -> bool:
        return self != 0

    def __hash__(self) -> int:
        decide.require_constant(self)  # or a lookup in a set would take a branch without a comparison
        if self._infinite:
            return hash(float(self))
        return id(self) >> 4 if self._rational is None else hash(self.exact)

    def __reduce__(self) -> tuple[Any, ...]:
        return _rebuilt, (_flattened(self),)

    def __add__(self, other: Real) -> Number:
        return _binary(arithmetic.SUM, self, other)

    def __radd__(self, other: Real) -> Number:
        return _binary(arithmetic.SUM, other, self)

    def __sub__(self, other: Real) -> Number:
        return _binary(arithmetic.DIFFERENCE, self, other)

    def __rsub__(self, other: Real) -> Number:
        return _binary(arithmetic.DIFFERENCE, other, self)

    def __mul__(self, other: Real) -> Number:
        return _binary(arithmetic.PRODUCT, self, other)

    def __rmul__(self, other: Real) -> Number:
        return _binary(arithmetic.PRODUCT, other, self)

    def __truediv__(self, other: Real) -> Number:
        return _binary(arithmetic.QUOTIENT, self, other)

    def __rtruediv__(self, other: Real) -> Number:
        return _binary(arithmetic.QUOTIENT, other, self)

    def __floordiv__(self, other: Real) -> Number:
        return apply(arithmetic.FLOOR, self / other)

    def __rfloordiv__(self, other: Real) -> Number:
        return apply(arithmetic.FLOOR, other / self)

    def __mod__(self, other: Real) -> Number:
        return self - self // other * other

    def __rmod__(self, other: Real) -> Number:
        return other - other // self * self

    def __pow__(self, other: Real) -> Number:
        exponent = _operand(other)
        if exponent is not None and exponent._rational is not None:
            return apply(arithmetic.RATIONAL_POWER, self, exponent._rational)
        return _binary(arithmetic.REAL_POWER, self, other)

    def __rpow__(self, other: Real) -> Number:
        base = _operand(other)
        return NotImplemented if base is None else base**self

    def __neg__(self) -> Number:
        return _leaf(None, -self._infinite) if self._infinite else apply(arithmetic.NEGATIVE, self)

    def __pos__(self) -> Number:
        return self

    def __abs__(self) -> Number:
        return inf if self._infinite else apply(arithmetic.ABSOLUTE, self)

    def __eq__(self, other: object) -> bool:
        return _compare(self, other, {0})

    def __ne__(self, other: object) -> bool:
        return _compare(self, other, {-1, 1})

    def __lt__(self, other: Real) -> bool:
        return _compare(self, other, {-1})

    def __le__(self, other: Real) -> bool:
        return _compare(self, other, {-1, 0})

    def __gt__(self, other: Real) -> bool:
        return _compare(self, other, {1})

    def __ge__(self, other: Real) -> bool:
        return _compare(self, other, {0, 1})


def _leaf(rational: fmpq | None, infinite: int = 0) -> Number:
    x = object.__new__(Number)
    x._rational, x._infinite, x._operation, x._arguments = rational, infinite, None, ()
    x._standing, x._variable, x._cached = "exact", None, (0, NAN)
    return x


inf = _leaf(None, 1)


def node(operation: Operation, *arguments: Any) -> Number:
    """Return the operation on these arguments, unevaluated."""
    x = _leaf(None)
    x._operation, x._arguments = operation, arguments
    # A traced function is no Node, but it has a standing too.
    x._standing = weakest(operation.standing, *(a._standing for a in arguments if hasattr(a, "_standing")))
    numbers = [a for a in arguments if isinstance(a, Node)]
    x._variable = x if operation == tape.VARIABLE else tape.shared_variable(numbers)
    return x


def apply(operation: Operation, *arguments: Any) -> Number:
    """Return the operation on these arguments: exact if they are and it knows how, and otherwise a node."""
    numbers = [a for a in arguments if isinstance(a, Node)]
    if any(a._infinite for a in numbers):
        raise DomainError("this operation is not defined at infinity")
    if operation.exact is not None and all(a._rational is not None for a in numbers):
        value = operation.exact(*[a._rational if isinstance(a, Node) else a for a in arguments])
        if value is not None:
            return _leaf(value)
    return node(operation, *arguments)


def _operand(value: object) -> Number | None:
    if isinstance(value, Number):
        return value
    if isinstance(value, float) and math.isinf(value):
        return inf if value > 0 else -inf
    rational = as_rational(value)
    return None if rational is None else _leaf(rational)


def _binary(operation: Operation, left: object, right: object) -> Number:
    x, y = _operand(left), _operand(right)
    if x is None or y is None:
        return NotImplemented
    if not (x._infinite or y._infinite) or operation == arithmetic.REAL_POWER:
        return apply(operation, x, y)
    # With an infinite operand only signs matter, and floats know those rules.
    scales = operation in (arithmetic.PRODUCT, arithmetic.QUOTIENT)
    a, b = (z._infinite * math.inf if z._infinite else float((z > 0) - (z < 0)) if scales else 0.0 for z in (x, y))
    result = (a / b if b else math.nan) if operation == arithmetic.QUOTIENT else operation.ball(a, b)
    if math.isnan(result):
        raise DomainError("this operation is not defined at infinity")
    return Number(result)


def _compare(x: Number, other: object, accepted: set[int]) -> bool:
    y = _operand(other)
    if y is None:
        return NotImplemented
    if x._rational is not None and y._rational is not None:
        return (x._rational > y._rational) - (x._rational < y._rational) in accepted
    if x._infinite or y._infinite:
        return (x._infinite > y._infinite) - (x._infinite < y._infinite) in accepted
    if x._variable is not None or y._variable is not None:
        return _compare_over_interval(x, y, accepted)
    if same(x, y) and next(narrowing(x, 0), None) is not None:  # it must also exist
        return 0 in accepted
    return decide.sign_is(x - y, accepted)


def _compare_over_interval(x: Number, y: Number, accepted: set[int]) -> bool:
    signs = decide.possible_signs(tape.range_of(x - y))
    for variable, constant, side in ((x, y, 1), (y, x, -1)):
        if variable._variable is variable and constant._variable is None:  # its exact ends beat any ball
            lower, upper = variable._arguments
            signs -= {-side} if _surely(lower, constant) else set()
            signs -= {side} if _surely(constant, upper) else set()
    if signs <= accepted or signs.isdisjoint(accepted):
        return signs <= accepted
    raise Undecided("undecided: the function branches on a comparison that its interval does not settle")


def _surely(larger: Number, smaller: Number) -> bool:
    return larger._rational is not None and smaller._rational is not None and larger >= smaller


class _Place(int):
    """In a flattened graph, the position of an earlier node."""


def _flattened(root: Number) -> list[tuple[Any, ...]]:
    places: dict[int, _Place] = {}
    rows: list[tuple[Any, ...]] = []
    for x in walk(root):
        places[id(x)] = _Place(len(rows))
        arguments = [places[id(a)] if isinstance(a, Node) else a for a in x._arguments]
        rows.append((x._operation, arguments) if x._operation else (None, (x._rational, x._infinite)))
    return rows


def _rebuilt(rows: list[tuple[Any, ...]]) -> Number:
    built: list[Number] = []
    for operation, arguments in rows:
        arguments = [built[a] if isinstance(a, _Place) else a for a in arguments]
        built.append(node(operation, *arguments) if operation else _leaf(*arguments))
    return built[-1]


def describe(value: object) -> str:
    """Name a value in an error message."""
    if isinstance(value, Number) and value._standing != "exact":
        return "a variable" if value._variable else f"a number that is only {value._standing}"
    if isinstance(value, int) and not isinstance(value, bool):
        return shortened(str(fmpz(value)))
    if isinstance(value, Number | Fraction):
        return shortened(str(Number(value)))
    if value is None or isinstance(value, str | float | bool):
        return shortened(repr(value))
    return "a function" if callable(value) else f"a {type(value).__name__}"


def whole(value: Real, what: str, least: int | None = None) -> int:
    """Return a parameter as an int, or say what is wrong with it."""
    try:
        integer = value if type(value) is int else None if isinstance(value, bool) else Number(value).__index__()
    except (InputError, TypeError):
        integer = None
    if integer is None or (least is not None and integer < least):
        wanted = "a whole number" + ("" if least is None else f", at least {least}")
        raise InputError(f"{what} must be {wanted}, not {describe(value)}")
    return integer


def ratio(numerator: int | fmpz, denominator: int | fmpz) -> Number:
    return _leaf(fmpq(numerator, denominator))
