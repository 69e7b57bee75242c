"""Looking along a sum or an integral for a place where it does not exist. Finding none proves nothing."""

from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from itertools import islice, pairwise
from math import inf
from typing import Any

from flint import arb

from astragal.analysis.function import Function
from astragal.analysis.quadrature import Unbounded
from astragal.analysis.roots import roots
from astragal.analysis.shapes import polynomial_in
from astragal.base.errors import AstragalError, DomainError, Undecided, located
from astragal.base.scope import working
from astragal.functions import pi
from astragal.functions.table import rules_of
from astragal.numbers import arithmetic
from astragal.numbers.balls import endpoints, error, horner, sign, simplest_between
from astragal.numbers.complexes import COMPLEX_POWER
from astragal.numbers.graph import arguments_of, ball_at, is_complex, is_constant, operation_of
from astragal.numbers.number import Number

_DOUBLINGS = 128  # how far to look for a change of sign: 2^this
_BITS = 4 * _DOUBLINGS
_AT_AN_END, _WINDOW = 2.0**-100, 2.0**-44  # relative distances
_SIMPLE = 2**16  # the denominator of a guess
_POWERS = (arithmetic.RATIONAL_POWER, arithmetic.REAL_POWER, COMPLEX_POWER)


def require_terms(function: Function, start: int) -> None:
    """Try the term wherever a divisor, a base or a function's argument passes a point at which it may fail."""
    suspects = {k for step in function.steps for g in _dangers(step) for k in _crossings(g.real, start)}
    for k in sorted(suspects):
        with located(f"at k = {k}"), working(_BITS + 4 * k.bit_length()):
            for step in function.steps:
                _require_step(step, k)


def _require_step(step: Number, k: int) -> None:
    if Function(step).on(arb(k)).is_finite():
        return
    Function(step).at(k)  # exact arithmetic names a pole that a ball only blurs
    raise Undecided("the term is not proved to exist")


def require_no_pole_between(function: Function, a: Number, b: Number) -> None:
    """Raise Unbounded where a polynomial factor of a divisor surely vanishes strictly between a and b."""
    factors = [polynomial_in(g) for step in function.steps for g in _divisors(step)]
    with working(_BITS):
        found: Any = [p.numer().complex_roots() for p in factors if p is not None and not p.is_zero()]
        lower, upper = (end.to_flint(_DOUBLINGS) for end in (a, b))
        for z in (z for zeros in found for z, _ in zeros):
            if z.imag.is_zero() and z.real > lower and z.real < upper:
                raise Unbounded(z.real)


def is_at_an_end(place: arb, a: Number, b: Number) -> bool:
    with working(_BITS):
        span = arb(1) if a.is_infinite or b.is_infinite else ball_at(b - a, _BITS)
        return any(not abs(place - ball_at(end, _BITS)) > span * _AT_AN_END for end in (a, b) if not end.is_infinite)


def singular_point(function: Function, place: arb, a: Number, b: Number) -> Number | None:
    """Guess the exact point near `place`, strictly between a and b, at which the integrand is singular."""
    with working(_BITS):
        near = place.mid() + error(abs(place) * _WINDOW + _AT_AN_END)
        for guess in _guesses(function, near):
            ball = ball_at(guess, _BITS)
            if near.overlaps(ball) and not is_at_an_end(ball, a, b) and a < guess < b:
                return guess
    return None


def _guesses(function: Function, near: arb) -> Iterator[Number]:
    """Yield zeros of linear and polynomial arguments, and then simple fractions of 1 and of π."""
    lower, upper = endpoints(near)
    for g in (g for step in function.steps for g in _dangers(step) if not is_complex(g)):
        with suppress(AstragalError):
            if (p := polynomial_in(g)) is not None:
                yield from roots(partial(horner, (p // p.gcd(p.derivative())).coeffs()), lower, upper)
            elif (zero := _zero_of_a_line(Function(g))) is not None:
                yield zero
    for unit in (Number(1), pi):
        multiple = simplest_between(*endpoints(near / ball_at(unit, _BITS)))
        if multiple.q < _SIMPLE:
            yield unit * multiple if multiple else Number(0)


def _zero_of_a_line(g: Function) -> Number | None:
    first = g.at(0)
    return first / (first - g.at(1)) if ball_at(g.at(2) - 2 * g.at(1) + first, _BITS).contains(0) else None


def _divisors(step: Number) -> Iterator[Number]:
    operation, arguments = operation_of(step), arguments_of(step)
    if operation is arithmetic.QUOTIENT:
        yield from _factors(arguments[1])
    elif operation is arithmetic.RATIONAL_POWER and arguments[1] < 0:
        yield from _factors(arguments[0])


def _dangers(step: Number) -> Iterator[Number]:
    """Yield functions at whose zeros the step may start to fail."""
    operation, arguments = operation_of(step), arguments_of(step)
    if operation is arithmetic.QUOTIENT:
        yield from _factors(arguments[1])
    elif operation in _POWERS:
        yield from _factors(arguments[0])
    elif rules := rules_of(operation):
        ends = {end for end in (rules.domain.lower, rules.domain.upper, *rules.edges) if abs(end) < inf}
        for end in ends:
            yield from _factors(arguments[-1] - end if end else arguments[-1])


def _factors(x: Number) -> Iterator[Number]:
    """A square has no change of sign to find, so take products and powers apart."""
    pending = [x]
    while pending:
        y = pending.pop()
        if is_constant(y):
            continue
        if operation_of(y) is arithmetic.PRODUCT:
            pending += arguments_of(y)
        elif operation_of(y) in (*_POWERS, arithmetic.ABSOLUTE, arithmetic.QUOTIENT):
            pending.append(arguments_of(y)[0])
        else:
            yield y


def _crossings(g: Number, start: int) -> Iterator[int]:
    """Yield the integers from `start` on that are at or just after a zero of g, as far as they can be found."""
    if is_constant(g):
        return
    if (p := polynomial_in(g)) is not None and not p.is_zero():
        yield from (int(root) for root, _ in p.roots() if root.q == 1 and root >= start)
    function = Function(g)

    def side(k: int) -> int:
        try:
            with working(_BITS):
                return sign(function.on(arb(k)))
        except DomainError:  # an earlier step reports that
            return 0

    samples = [(k, side(k)) for k in (start + 2**j - 1 for j in range(_DOUBLINGS))]
    yield from islice((k for k, sign_there in samples if not sign_there and _is_located(function, k)), 1)
    for (low, before), (high, after) in pairwise(samples):
        if before and after != before:
            while high - low > 1:
                middle = (low + high) // 2
                low, high = (middle, high) if side(middle) == before else (low, middle)
            if _is_located(function, high):
                yield from (high, high + 1)
                return


def _is_located(g: Function, k: int) -> bool:
    """Far out a ball may lose its sign only by growing wide, which says nothing."""
    try:
        with working(_BITS):
            value = g.on(arb(k))
    except DomainError:
        return False
    return bool(value.rad() < arb(2) ** -_DOUBLINGS * (1 + abs(value.mid())))
