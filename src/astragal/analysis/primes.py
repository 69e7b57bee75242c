"""Sums and products over the primes: one by one as far as a cutoff, and through log ζ on an expansion beyond it."""

from collections.abc import Callable
from contextlib import suppress
from functools import cache
from itertools import compress
from math import ceil, factorial, isqrt, log2, prod
from typing import Any

from flint import acb, acb_series, arb, ctx, fmpq, fmpz

from astragal.analysis import trials
from astragal.analysis.expansions import verdicts
from astragal.analysis.expansions.calculus import bound_beyond
from astragal.analysis.expansions.constants import Constant, constant
from astragal.analysis.expansions.effort import Approach, Rest, falls_fast
from astragal.analysis.expansions.elementary import Factored
from astragal.analysis.expansions.evaluation import expanded
from astragal.analysis.expansions.failures import Diverges, NoExpansion
from astragal.analysis.expansions.monomials import T, X, compared, is_positive, shifted
from astragal.analysis.expansions.ring import End, Expansion
from astragal.analysis.function import Function, as_callable, trace
from astragal.analysis.integration import patience
from astragal.analysis.summation import all_values, logarithms_of
from astragal.base.errors import AstragalError, NoLimit, Undecided, located
from astragal.base.limits import SUM_TERMS
from astragal.base.progress import track
from astragal.base.scope import working
from astragal.numbers.balls import Ball, complex_error, magnitude
from astragal.numbers.decide import require_existence
from astragal.numbers.graph import ball_at, is_complex
from astragal.numbers.number import Number, Real, inf, node, whole
from astragal.numbers.operation import Mode, Operation, Values
from astragal.numbers.standings import keeps_standing

_CALLED = 12  # the term is called on each prime below this, so it may treat those apart
_DISTANCE_PER_BIT = 2**12
_RADIUS = fmpq(1, 4)  # of the circle in s on which an error is bounded, for its derivatives
_NO_TAIL = "the tail over the primes has no expansion in powers of p and log p that bounds it closely enough"


@keeps_standing
def prime_sum(term: Callable[[Real], Real], start: int = 2) -> Number:
    """Σ term(p) over the primes p ≥ start, enclosed. The term must expand in powers of p and log p, or fall faster.

    >>> prime_sum(lambda p: 1 / p**2)
    0.45224742004106549851 (enclosed)
    """
    first, rest = _split(term, start, _SUMS)
    return sum(first, rest)


@keeps_standing
def prime_product(factor: Callable[[Real], Real], start: int = 2) -> Number:
    """Π factor(p) over the primes p ≥ start, enclosed. The factor must expand in powers of p and log p, or near 1 faster.

    >>> prime_product(lambda p: 1 - 1 / (p - 1) ** 2, 3)
    0.66016181584686957393 (enclosed)
    """
    first, rest = _split(factor, start, _PRODUCTS)
    return prod(first, start=rest)


def _split(
    term: Callable[[Real], Real], start: int, operations: tuple[Operation, Operation]
) -> tuple[list[Number], Number]:
    """Return the values at the first few primes, and the sum or product of all the others."""
    term, start = as_callable(term), whole(start, "the first prime")
    SUM_TERMS.require(start)
    first = []
    for p in primes_between(start, _CALLED):
        with located(f"at p = {p}"):
            require_existence(value := Number(term(Number(p))))
        first.append(value)
    start = max(start, _CALLED)
    try:
        function = trace(term, Number(start), inf, is_whole=True)
    except (AstragalError, TypeError) as failure:
        raise Undecided(f"the tail over the primes needs one formula for all large p: {failure}") from None
    for_reals, for_complex = operations
    rest = node(for_complex if is_complex(function.body) else for_reals, function, start)
    ball_at(rest, trials.BITS)  # whatever is wrong comes out now
    return first, rest


def primes_between(start: int, stop: int) -> list[int]:
    sieve = bytearray([0, 0] + [1] * (stop - 2))
    for p in range(2, isqrt(stop) + 1):
        if sieve[p]:
            sieve[p * p :: p] = bytes(len(range(p * p, stop, p)))
    return [p for p in compress(range(stop), sieve) if p >= start]


def _rest(function: Function, end: End) -> Rest:
    """The value is the expansion's part in powers of p and log p. It is summed only once the cutoff is chosen."""
    f = expanded(function, end.term(X)).tidied(verdicts.is_too_large_to_integrate)
    if verdicts.diverges_steadily(f) and compared(Factored(f).monomial, T) >= 0 and all(map(is_positive, f.terms)):
        raise Diverges
    powers = Expansion(end, [(family, p) for family, p in f.terms.items() if not family.scale])
    others = Expansion(end, [(family, p) for family, p in f.terms.items() if family.scale], f.errors.items())
    for monomial in powers.starts():
        logs = monomial.logs.rational
        if logs is None or logs.q != 1 or logs < 0 or shifted(monomial, -1).power.sign <= 0:
            raise NoExpansion
    if falls_fast(f):
        return Rest.bounded(f, is_a_sum=True)._replace(value=powers)
    return Rest(powers, bound_beyond(end, others.majorant, is_a_sum=True).supremum())


def _tail(function: Function, start: int, size: arb) -> tuple[int, Ball]:
    """Return a cutoff, and the sum over the primes from there on."""
    approach = Approach(lambda end: _rest(function, end), start, at_integers=True)
    tolerance = (size if size > 0 else approach.result.error) * arb((1, -function.goal()))
    most = min(_DISTANCE_PER_BIT * ctx.prec, SUM_TERMS.most)
    approach.refine(tolerance, function.goal(), most)
    powers, bound, *_ = approach.result
    if bound > tolerance or approach.distance > most:
        raise NoExpansion
    return approach.cutoff, _of_powers(powers, tolerance) + complex_error(bound)


def _of_powers(f: Expansion, tolerance: arb) -> Ball:
    """Sum each log(p)^m/p^s: it is (−d/ds)^m of the sum of 1/p^s."""
    if not f.terms:
        return acb(0)
    length = 1 + max(int(family.logs.about) for family in f.terms)
    largest = max(magnitude(c) for p in f.terms.values() for c in p.poly.coeffs())
    total = acb(0)
    with working(max(largest - magnitude(tolerance), 0) + trials.BITS, length):
        sums = _PrimeZeta(f.end.cutoff, length)
        for family, p in f.terms.items():
            m = int(family.logs.about)
            for j in track(range(p.start, p.stop), "summing over primes"):
                if not p[j].is_zero():
                    bits = magnitude(p[j]) - magnitude(tolerance)
                    total += p[j] * sums.coefficient(shifted(family, j).power, m, bits) * (-1) ** m * factorial(m)
    return total


class _PrimeZeta:
    """P(s) = Σ 1/p^s over p ≥ N is Σ μ(n)/n·log Z(ns), where Z is ζ without its factors below N."""

    def __init__(self, cutoff: int, length: int) -> None:
        self._cutoff, self._radius = cutoff, _RADIUS if length > 1 else fmpq(0)
        self._slopes = {p: acb_series([0, -arb(p).log()]).exp() for p in primes_between(2, cutoff)}
        self._log_z = cache(self._logarithm)

    def _logarithm(self, s: Constant) -> Any:
        ball = s.ball
        if s.imag.sign and not _beyond(self._cutoff, ball.real) < 1:  # then the principal logarithm is the right one
            raise NoExpansion
        factors = (1 - slope * arb(p) ** -ball for p, slope in self._slopes.items())
        return prod(factors, start=acb_series([ball, 1]).zeta()).log()

    def coefficient(self, s: Constant, m: int, bits: int) -> Ball:
        """Return that of δ^m in P(s + δ). What the terms up to n leave out is within Σ 1/p^(js) over j > n."""
        least = s.real.ball - self._radius
        count = max(ceil((max(bits, 0) / log2(self._cutoff) + 2) / float(least)) - 1, 0)
        total = complex_error(2 * _beyond(self._cutoff, (count + 1) * least) / arb(self._radius) ** m)
        for n in range(1, count + 1):
            if moebius := fmpz(n).moebius_mu():
                total += self._log_z(s * constant(n))[m] * moebius * fmpq(n) ** (m - 1)
        return total


def _beyond(cutoff: int, exponent: arb) -> arb:
    """Bound Σ 1/k^exponent over k ≥ cutoff."""
    return arb(cutoff) ** -exponent * (1 + cutoff / (exponent - 1)) if exponent > 1 else arb.nan()


def _values(function: Function, start: int, stop: int) -> list[Ball]:
    return all_values(function, primes_between(start, stop), "p")


def _sum(mode: Mode, function: Function, start: int) -> Ball:
    size = max((value.abs_upper() for value in _values(function, start, start + 200)), default=arb(0))
    try:
        cutoff, tail = _tail(function, start, size)
    except Diverges:
        raise NoLimit("the sum diverges") from None
    except NoExpansion:
        raise Undecided(_NO_TAIL) from None
    total = sum(_values(function, start, cutoff), tail)
    return total if mode is Mode.COMPLEX else total.real


def _product(mode: Mode, function: Function, start: int) -> Ball:
    for logarithm in logarithms_of(function.body):
        try:
            with suppress(NoExpansion):
                cutoff, tail = _tail(Function(logarithm), start, arb(1))
                total = prod(_values(function, start, cutoff)) * tail.exp()
                return total if mode is Mode.COMPLEX else total.real
        except Diverges:
            raise NoLimit("the product diverges, to zero or without a limit") from None
    raise Undecided(_NO_TAIL)


# Each for real terms, and for complex ones.
_SUMS = (
    Operation("prime sum", _sum, patience=patience),
    Operation("complex prime sum", _sum, values=Values.COMPLEX, patience=patience),
)
_PRODUCTS = (
    Operation("prime product", _product, patience=patience),
    Operation("complex prime product", _product, values=Values.COMPLEX, patience=patience),
)
