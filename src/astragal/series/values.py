"""The value of a series at a number.

It is enclosed if the series is built by ring operations from parts whose values are, and each divisor is proved to have
no zero in the disc: then the series converges there, to that value. Otherwise it is numerical.
"""

from math import prod
from typing import Any

from flint import arb, arb_poly, fmpq

from astragal.base.errors import DomainError, Undecided
from astragal.base.scope import working
from astragal.numbers.balls import NAN, error, horner, magnitude, negligible
from astragal.numbers.graph import Operation, ball_at
from astragal.numbers.number import Number, node
from astragal.series import operations
from astragal.series.graph import SeriesNode, in_order, terms

_MOST_TERMS = 2**16
_MOST_DEGREE = 20_000

# The value without the factor q^shift, and whether it has no zero in the disc; or None.
Known = tuple[Number, bool] | None


def value_at(f: SeriesNode, x: Number) -> Number:
    if f._modulus:
        raise DomainError("a series modulo m has no value at a number")
    known: dict[int, Known] = {}
    for part in in_order(f):
        known[id(part)] = _value(part, x, [known[id(a)] for a in part._arguments if isinstance(a, SeriesNode)])
    if (whole := known[id(f)]) is not None:
        return whole[0] * x**f._shift
    value = node(_PARTIAL_SUMS, f, x)
    if x._variable is None and not ((ball := ball_at(value, 64)).rel_accuracy_bits() > 3 or ball.rad() < 2**-40):
        raise Undecided("undecided: the partial sums do not settle; the series may diverge there")
    return value * x**f._shift


def _value(f: SeriesNode, x: Number, inputs: list[Known]) -> Known:
    if f._at is not None:
        return f._at(x)
    if f._factors is not None:
        binomials = [(a * x**k, e) for (a, k), e in f._factors.powers.items()]
        small = [inside(y) for y, _ in binomials]
        if all(s or e > 0 for s, (_, e) in zip(small, binomials)):
            return prod(((1 - y) ** e for y, e in binomials), start=Number(f._factors.scale)), all(small)
    if f._length is not None and f._length <= _MOST_DEGREE:
        p = terms(f, f._length)
        return Number(horner(p.coeffs(), x)), _has_no_zero(p, x)
    values = [known for known in inputs if known is not None]
    if not values or len(values) < len(inputs):
        return None
    (a, a_free), (b, b_free), last = values[0], values[-1], f._arguments[-1]
    if f._operation is operations.added:
        return a + x**last * b, False
    if f._operation is operations.multiplied:
        return a * b, a_free and b_free
    if f._operation is operations.raised:
        return a**last, a_free
    if f._operation is operations.inverted and a_free:
        return 1 / a, True
    if f._operation is operations.dropped and x._rational != 0 and f._known is None:
        return a / x**last, False
    return None


def inside(x: Number) -> bool:
    """Is it proved that |x| < 1?"""
    try:
        return abs(x) < 1
    except Undecided:
        return False


def _has_no_zero(p: Any, x: Number) -> bool:
    if p.is_zero() or p.degree() > 60 or x._variable is not None:
        return False
    with working(128):
        return all(abs(root) > abs(ball_at(x, 128)) for root, _ in p.numer().complex_roots())


def _partial_sums(f: SeriesNode, x: Any) -> arb:
    """Double the number of terms until the last half adds nothing."""
    if not isinstance(x, arb):
        return NAN
    n, before, most = 256, 0, min(f._known or _MOST_TERMS, _MOST_TERMS)
    while True:
        p = terms(f, n := min(n, most))
        coefficients = [arb(p[k]) for k in range(n)]
        total, sizes = arb_poly(coefficients)(x), [abs(c) for c in coefficients]
        late = n // 2 if f._known is None else n - max(n // 8, min(n, 4))
        # The second part allows for a series with long gaps.
        rest = abs(x) ** late * arb_poly(sizes[late:])(abs(x)) + max(s.upper() for s in sizes) * abs(x) ** n
        if negligible(rest, total) or n == most or magnitude(rest) > 1.8 * before > 50:  # or it grows geometrically
            return total + error(rest * (100 if not abs(x) < fmpq(1, 2) else 4))
        n, before = 2 * n, magnitude(rest)


_PARTIAL_SUMS = Operation(_partial_sums, standing="numerical")
