"""Riemann's zeta function, polylogarithms and Bernoulli numbers."""

from flint import arb, arb_series, fmpq, fmpq_poly

from astragal.base.errors import DomainError
from astragal.base.limits import EXACT_TERMS
from astragal.functions.gammas import is_natural
from astragal.functions.table import Domain, row, taylor_of
from astragal.numbers.arithmetic import quotient
from astragal.numbers.balls import NAN, Ball, constant_term
from astragal.numbers.number import Number, Real, whole
from astragal.numbers.standings import keeps_standing

_NEAR_ZERO = 0.25
_MOST_ORDER = 1000  # of a polylogarithm to write as a rational or a hypergeometric function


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


@row(latex=r"\zeta", sympy="zeta", exact=_exact_zeta, edges=(1,), taylor=_zeta_series)
def zeta(s: Real) -> Ball:
    """Riemann's zeta function."""
    return s.zeta()


def _exact_polylog(s: fmpq, z: fmpq) -> fmpq | None:
    if z == 1 and s <= 1:
        raise DomainError("polylog diverges at 1 unless s > 1")
    if z == 0:
        return z
    if not is_natural(-s) or s < -_MOST_ORDER:
        return None
    numerator = x = fmpq_poly([0, 1])
    for power in range(1, 1 - int(s.p)):  # apply z·d/dz to numerator/(1 − z)^power
        numerator = x * (numerator.derivative() * (1 - x) + power * numerator)
    return numerator(z) / (1 - z) ** (1 - int(s.p))


def _polylog_slope(s: arb, z: arb_series) -> Ball:
    """The derivative is Li_{s−1}(z)/z. For a whole s that is hypergeometric, which serves at z = 0."""
    if z[0].contains(0) and s.is_integer() and 0 < s < _MOST_ORDER:
        n = int(s.fmpz())
        return taylor_of("pfq", arb(n), *[arb(1)] * n, *[arb(2)] * (n - 1), z)
    lower_order = taylor_of("polylog", s - 1, z)
    return NAN if lower_order is NAN else quotient(lower_order, z)


@row(
    latex=r"\mathrm{{Li}}_{{{0}}}({1})",
    sympy="polylog",
    exact=_exact_polylog,
    domain=Domain(upper=1, closed=True),
    parameters=True,
    analytic=lambda s, z: z.polylog(s),
    slope=_polylog_slope,
)
def polylog(s: Real, z: Real) -> Ball:
    """Σ z^k/k^s over k ≥ 1, and its continuation to all z ≤ 1."""
    if z == 1:
        return s.zeta() if s > 1 else NAN
    return z.polylog(s) if z < 1 else NAN
