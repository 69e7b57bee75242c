"""The zeta functions of Riemann and Hurwitz, and the numbers of Bernoulli and Stieltjes."""

import math
from typing import Any

from flint import acb, arb, arb_series, fmpq, fmpq_poly

from astragal.base.errors import DomainError
from astragal.base.limits import EXACT_TERMS, POLYNOMIAL_DEGREE, STIELTJES_INDEX, ZETA_STEPS
from astragal.functions.constants import euler_gamma
from astragal.functions.gammas import is_natural
from astragal.functions.table import Domain, row, taylor_of
from astragal.numbers.balls import NAN, Ball, constant_term, is_whole
from astragal.numbers.graph import rational_of
from astragal.numbers.number import Number, Real, whole
from astragal.numbers.standings import keeps_standing

_NEAR_ZERO = 0.25


def _bernoulli(n: int) -> fmpq:
    EXACT_TERMS.require(n)
    return fmpq.bernoulli(n)


@row(latex="B_{{{0}}}", composite=True)
@keeps_standing
def bernoulli(n: int) -> Number:
    """The Bernoulli number B_n, with B₁ = −1/2."""
    return Number(_bernoulli(whole(n, "the index", 0)))


def _exact_zeta(s: fmpq) -> fmpq | None:
    if s == 1:
        raise DomainError("zeta has a pole at 1")
    if not is_natural(-s):
        return None
    if s == 0:
        return fmpq(-1, 2)
    return _bernoulli(int(1 - s.p)) / (s - 1) if s.p % 2 else fmpq(0)


def _zeta_series(s: Ball) -> Ball:
    """Left of 0 flint reflects to ζ(1 − s), whose pole ruins a wide ball. It takes ζ(s) − 1 = ζ(s, 2) as it stands."""
    return 1 + s.zeta(2) if abs(constant_term(s)) < _NEAR_ZERO else s.zeta()


@row(exact=_exact_zeta, edges=(1,), taylor=_zeta_series)
def _zeta(s: Real) -> Ball:
    return s.zeta()


def exact_hurwitz(s: fmpq, a: fmpq) -> Any:
    """ζ(1 − n, a) = −B_n(a)/n."""
    if s == 1:
        raise DomainError("zeta has a pole at 1")
    if is_natural(-s):
        POLYNOMIAL_DEGREE.require(n := int(1 - s.p))
        return -fmpq_poly.bernoulli_poly(n)(a) / n
    if is_natural(-a):
        raise DomainError("zeta has a pole here")
    return None


def hurwitz_slope(s: arb, a: arb_series) -> Ball:
    """∂ζ(s, a)/∂a = −s·ζ(s + 1, a), which is −1 at s = 0."""
    if s.is_zero():
        return arb_series([-1])
    higher = taylor_of("hurwitz", s + 1, a)
    return NAN if higher is NAN else -s * higher


@row(
    sympy="zeta",
    called="zeta",
    exact=exact_hurwitz,
    through_complex=True,
    parameters=True,
    domain=Domain(lower=0),
    uncut_from=-math.inf,
    slope=hurwitz_slope,
)
def _hurwitz(s: Real, a: Real) -> Ball:
    if is_whole(s) and -POLYNOMIAL_DEGREE.most < s <= 0:
        n = int(1 - s.fmpz())
        return -a.bernoulli_poly(n) / n
    if is_whole(a) and a.real <= 0 and (s.real > 0 or not s.contains_integer()):
        raise DomainError("zeta has a pole here")
    if a.real < 0:  # flint walks from a to the right
        ZETA_STEPS.require((-a.real).upper().ceil().min(arb(10) ** 20).upper().fmpz())
    return acb(s).zeta(a)


@row(latex=r"\zeta", sympy="zeta", composite=True)
def zeta(s: Real, a: Real = 1) -> Number:
    """Σ 1/(k + a)^s over k ≥ 0, and its continuation: Riemann's function, or with `a` Hurwitz's.

    >>> zeta(-1), zeta(-1, "1/2")
    (-1/12 (exact), 1/24 (exact))
    """
    return _zeta(s) if rational_of(Number(a)) == 1 else _hurwitz(s, a)


@row(through_complex=True)
def _stieltjes(n: Real) -> Ball:
    return acb.stieltjes(n.real.fmpz())


@row(latex=r"\gamma_{{{0}}}", sympy="stieltjes", composite=True)
@keeps_standing
def stieltjes(n: int) -> Number:
    """The Stieltjes constant γ_n, in ζ(1 + x) = 1/x + Σ γ_n·(−x)ⁿ/n!."""
    STIELTJES_INDEX.require(index := whole(n, "the index", 0))
    return _stieltjes(index) if index else euler_gamma
