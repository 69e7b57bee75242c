"""An algebraic number that is not zero is not too small, so a narrow enough ball around zero proves that it is zero."""

from collections import Counter
from collections.abc import Hashable
from math import isqrt, lcm, perm, prod
from typing import Any, NamedTuple

from flint import arb, fmpq, fmpz

from astragal.base.scope import working
from astragal.functions.trigonometric import pi_multiple
from astragal.numbers import arithmetic, complexes
from astragal.numbers.balls import magnitude
from astragal.numbers.graph import (
    arguments_of,
    ball_at,
    is_complex,
    is_constant,
    is_resting,
    nodes_under,
    operation_of,
    rational_of,
    standing_of,
)
from astragal.numbers.number import Number
from astragal.numbers.standings import ROUGH

MOST_DEGREE = 100_000  # of the field that the number's parts generate
MOST_BITS = 2**22  # of precision; fewer, where many steps are costly
_FIRST_BITS, _LAST_TRY_BITS = 256, 2048
CIRCULAR = ("sin", "cos", "tan")


class NotAlgebraic(Exception):
    """The form of the number does not show that it is algebraic, within the degree."""


class Height(NamedTuple):
    """The number is U/(d·L) for algebraic integers U and L, whose conjugates are at most `top` and `bottom` in size."""

    top: arb
    bottom: arb = arb(1)
    denominator: fmpz = fmpz(1)

    def plus(self, other: "Height") -> "Height":
        common = self.denominator.lcm(other.denominator)
        mine = self.top * other.bottom * (common // self.denominator)
        theirs = other.top * self.bottom * (common // other.denominator)
        return Height(mine + theirs, self.bottom * other.bottom, common)

    def times(self, other: "Height") -> "Height":
        return Height(self.top * other.top, self.bottom * other.bottom, self.denominator * other.denominator)

    def inverse(self) -> "Height":
        return Height(self.bottom * self.denominator, self.top.max(arb(1)))

    def power(self, r: fmpq) -> "Height":
        """Any q-th root of U/(dL) is a q-th root of U·(dL)^(q−1), over dL."""
        if r < 0:
            return self.power(-r).inverse()
        if r.q > MOST_DEGREE or r.p * self.denominator.bit_length() > MOST_BITS:
            raise NotAlgebraic
        top = (self.top.max(arb(1)) * (self.bottom * self.denominator) ** (r.q - 1)).root(int(r.q))
        return Height(top**r.p, self.bottom**r.p, self.denominator ** int(r.p))


_HALF = Height(arb(1), denominator=fmpz(2))
_SINE = Height(arb(2), denominator=fmpz(2))  # twice a sine or cosine is a sum of two roots of unity
_TANGENT = Height(arb(2), arb(2))  # a quotient of two such sums


class Reading:
    """The `height` of a constant, and a bound on the `degree` of a field that holds each of its steps."""

    def __init__(self, x: Number) -> None:
        if not is_constant(x) or standing_of(x) in ROUGH:
            raise NotAlgebraic
        self._order = 1  # of the roots of unity in use
        # For each base: the degree of its root, and whether that is complex.
        self._roots: dict[Hashable, tuple[int, bool]] = {}
        self._root_counts: Counter[tuple[fmpz, ...]] = Counter()  # how many roots of each polynomial are in use
        self._takes_parts = False
        self._names: dict[Hashable, int] = {}  # steps that are built alike get the same number
        self._known: dict[int, tuple[int, Height]] = {}
        self.costly_steps = 0
        with working(64):
            for step in nodes_under(x, is_a_leaf):
                self._read(step)
            self.height = self._read(x)[1]
        if self._order > 10 * MOST_DEGREE:
            raise NotAlgebraic
        # The parts of a complex root bring in its conjugate.
        degrees = [n * n if is_complex and self._takes_parts else n for n, is_complex in self._roots.values()]
        degrees += [perm(len(p) - 1, min(count, len(p) - 1)) for p, count in self._root_counts.items()]
        self.degree = prod(degrees) * int(fmpz(self._order).euler_phi())
        if self.degree > MOST_DEGREE:
            raise NotAlgebraic

    def least_size(self) -> arb:
        """If U ≠ 0, the product of its conjugates is an integer that is not zero."""
        top, bottom, denominator = self.height
        with working(64):
            return (1 / (top.max(arb(1)).upper() ** (self.degree - 1) * bottom * denominator)).lower()

    def _read(self, step: Number) -> tuple[int, Height]:
        if id(step) not in self._known:
            key, height = self._leaf(step) if is_a_leaf(step) else self._combined(step)
            height = Height(height.top.upper(), height.bottom.upper(), height.denominator)
            if not (height.top * height.bottom).is_finite() or height.denominator.bit_length() > MOST_BITS:
                raise NotAlgebraic
            self._known[id(step)] = self._names.setdefault(key, len(self._names)), height
        return self._known[id(step)]

    def _leaf(self, step: Number) -> tuple[Hashable, Height]:
        operation, arguments = operation_of(step), arguments_of(step)
        if (rational := rational_of(step)) is not None:
            return (rational.p, rational.q), Height(arb(abs(rational.p)), denominator=rational.q)
        if operation is None:
            raise NotAlgebraic
        self.costly_steps += 1
        if operation.name in CIRCULAR and not is_complex(step) and (angle := pi_multiple(arguments[0])) is not None:
            self._order = lcm(self._order, 2 * int(angle.q), 1 if operation.name == "cos" else 4)
            height = _TANGENT if operation.name == "tan" else _SINE
            return (operation.name, angle.p, angle.q), height
        polynomial = operation.polynomial(*arguments) if operation.polynomial else None
        if polynomial is None:
            raise NotAlgebraic
        self._root_counts[tuple(polynomial.coeffs())] += 2 if is_complex(step) else 1  # with its conjugate
        leading = abs(polynomial.leading_coefficient())  # times any root, it is an algebraic integer
        roots: Any = polynomial.complex_roots()
        largest = max(abs(root).upper() for root, _ in roots)
        return ("root", id(step)), Height(largest * leading, denominator=leading)

    def _combined(self, step: Number) -> tuple[Hashable, Height]:
        operation, arguments = operation_of(step), arguments_of(step)
        names, heights = zip(*(self._read(a) for a in arguments if isinstance(a, Number)))
        x, y = heights[0], heights[-1]
        key = operation, *names
        match operation:
            case arithmetic.SUM | arithmetic.DIFFERENCE:
                return key, x.plus(y)
            case arithmetic.PRODUCT:
                return key, x.times(y)
            case arithmetic.QUOTIENT:
                return key, x.times(y.inverse())
            case arithmetic.LARGER:  # it is one of the two, and their sum has room for either
                return key, x.plus(y)
            case arithmetic.RATIONAL_POWER | complexes.COMPLEX_POWER:
                if (r := rational_of(Number(arguments[1]))) is None:
                    raise NotAlgebraic
                self._adjoin(names[0], int(r.q), is_complex(step))
                return (*key, r.p, r.q), x.power(r)
            case complexes.RECTANGULAR:
                self._order = lcm(self._order, 4)
                return key, x.plus(y)
            case complexes.MODULUS:
                self._adjoin(key, 2, False)
                return key, x.times(x).plus(y.times(y)).power(fmpq(1, 2))
            case complexes.REAL_PART | complexes.IMAGINARY_PART:
                self._takes_parts = True
                self._order = lcm(self._order, 4)
                return key, x.plus(x).times(_HALF)
        return key, x  # x or −x

    def _adjoin(self, key: Hashable, degree: int, is_complex: bool) -> None:
        """The principal roots of one base are all powers of one of them."""
        if degree > 1:
            so_far, _ = self._roots.get(key, (1, False))
            self._roots[key] = lcm(degree, so_far), is_complex


_COMBINING = {
    *(arithmetic.SUM, arithmetic.DIFFERENCE, arithmetic.PRODUCT, arithmetic.QUOTIENT, arithmetic.NEGATIVE),
    *(arithmetic.ABSOLUTE, arithmetic.LARGER, arithmetic.RATIONAL_POWER, complexes.COMPLEX_POWER),
    *(complexes.RECTANGULAR, complexes.MODULUS, complexes.REAL_PART, complexes.IMAGINARY_PART),
}


def is_a_leaf(step: Any) -> bool:
    return operation_of(step) not in _COMBINING and not is_resting(step)


def is_algebraic(x: Number) -> bool:
    """Does the form of x show that it is algebraic, within the degree?"""
    try:
        Reading(x)
    except NotAlgebraic:
        return False
    return True


def is_zero(x: Number, most_bits: int = MOST_BITS) -> bool | None:
    """Decide whether x is zero. Return None unless it is algebraic by its form, and the precision is within reach."""
    try:
        reading = Reading(x)
    except NotAlgebraic:
        return None
    least = reading.least_size()
    if not least > 0:
        return None
    needed = 64 - magnitude(least)
    most = most_bits // isqrt(1 + reading.costly_steps // 4)
    if needed > most:  # a near miss may still show, long before the normal form would give up
        return None if ball_at(x, _LAST_TRY_BITS).contains(0) else False
    bits = _FIRST_BITS
    while bits <= 4 * most:
        ball = ball_at(x, bits)
        if ball.is_finite() and not ball.contains(0):
            return False
        if ball.is_finite() and ball.abs_upper() < least:
            return True
        # Terms that cancel have lost some bits, and will lose as many again.
        lost = max(bits + magnitude(ball), 0) if ball.is_finite() else bits
        bits = max(needed + lost, bits * 5 // 4)
    return None
