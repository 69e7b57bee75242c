"""Looking along a sum or an integral for a place where it does not exist. Finding none proves nothing."""

from collections.abc import Iterator
from itertools import islice, pairwise
from math import inf
from typing import Any

from flint import arb

from astragal.analysis.function import Function
from astragal.analysis.shapes import polynomial_in
from astragal.base.errors import DomainError, Undecided, located
from astragal.base.scope import working
from astragal.functions.table import rules_of
from astragal.numbers import arithmetic
from astragal.numbers.balls import sign
from astragal.numbers.complexes import COMPLEX_POWER
from astragal.numbers.graph import arguments_of, is_constant, operation_of
from astragal.numbers.number import Number

_DOUBLINGS = 128  # how far to look for a change of sign: 2^this
_BITS = 4 * _DOUBLINGS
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


def divides_by_zero_between(function: Function, a: Number, b: Number) -> bool:
    """Does a polynomial factor of a divisor surely vanish strictly between a and b?"""
    factors = [polynomial_in(g) for step in function.steps for g in _divisors(step)]
    with working(_BITS):
        found: Any = [p.numer().complex_roots() for p in factors if p is not None and not p.is_zero()]
        zeros = [z for roots in found for z, _ in roots]
        lower, upper = (end.to_flint(_DOUBLINGS) for end in (a, b))
        return any(z.imag.is_zero() and z.real > lower and z.real < upper for z in zeros)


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
