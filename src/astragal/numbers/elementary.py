"""The first functions and constants of the vocabulary."""

from flint import arb, fmpq

from astragal.base.errors import DomainError
from astragal.numbers.balls import NAN, Ball, avoids_cut, constant_term
from astragal.numbers.graph import Operation
from astragal.numbers.number import Number, Real, apply, node


def _pi() -> arb:
    return arb.pi()


def _exp(x: Ball) -> Ball:
    return x.exp()


def _exact_exp(x: fmpq) -> fmpq | None:
    return fmpq(1) if x == 0 else None


def _log(x: Ball) -> Ball:
    if constant_term(x).real <= 0 and avoids_cut(x) and constant_term(x).imag.is_zero():
        raise DomainError("log needs a positive number")
    return x.log() if avoids_cut(x) else NAN


def _exact_log(x: fmpq) -> fmpq | None:
    if x <= 0:
        raise DomainError("log needs a positive number")
    return fmpq(0) if x == 1 else None


def sqrt(x: Real) -> Number:
    """The square root of x ≥ 0."""
    return Number(x) ** fmpq(1, 2)


def exp(x: Real) -> Number:
    """The exponential function."""
    return apply(Operation(_exp, _exact_exp), Number(x))


def log(x: Real) -> Number:
    """The natural logarithm of x > 0."""
    return apply(Operation(_log, _exact_log), Number(x))


pi = node(Operation(_pi))
e = exp(1)
