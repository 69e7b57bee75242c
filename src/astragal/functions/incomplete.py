"""The incomplete gamma function, and the integrals that are cases of it."""

from flint import acb, arb_series, fmpq, fmpz

from astragal.base.errors import DomainError
from astragal.functions.exponential import ln
from astragal.functions.gammas import gamma, is_natural
from astragal.functions.orders import across_a_whole_order
from astragal.functions.table import Domain, row, taylor_of
from astragal.numbers.arithmetic import REAL_POWER
from astragal.numbers.balls import NAN, Ball
from astragal.numbers.graph import is_constant, rational_of
from astragal.numbers.number import Number, Real
from astragal.numbers.operation import Mode
from astragal.numbers.pairs import on_the_axis, rectangular


@row(sympy="erf", exact={0: 0}, values=(-1, 1))
def erf(x: Real) -> Ball:
    """The error function."""
    return x.erf()


@row(sympy="erfc", exact={0: 1}, values=(0, 2))
def erfc(x: Real) -> Ball:
    """1 − erf(x)."""
    return x.erfc()


def _exact_gamma_upper(s: fmpq, x: fmpq) -> fmpq | fmpz | None:
    if x != 0:
        return None
    if s <= 0:
        raise DomainError("gamma_upper(s, 0) diverges unless s > 0")
    return rational_of(gamma(s)) if is_natural(s) else None


def _gamma_upper_slope(s: Ball, x: arb_series) -> Ball:
    power = REAL_POWER.ball(Mode.TAYLOR, x, s - 1)
    return NAN if power is NAN else -power * (-x).exp()


@row(
    latex=r"\Gamma({0}, {1})",
    sympy="uppergamma",
    exact=_exact_gamma_upper,
    through_complex=True,
    parameters=True,
    domain=Domain(lower=0, closed=True),
    uncut_from=1,
    slope=_gamma_upper_slope,
)
def gamma_upper(s: Real, x: Real) -> Ball:
    """The integral of t^(s − 1)·exp(−t) from x to infinity."""
    return x.gamma_upper(s) if x.contains(0) else across_a_whole_order(x.gamma_upper, s)


def _require_not_zero(x: fmpq) -> None:
    if x == 0:
        raise DomainError("there is a singularity here")


@row(called="ei", exact=_require_not_zero, meets_a_cut=lambda z: z.imag.contains(0) and not z.real > 0)
def _complex_ei(z: Real) -> Ball:
    return z.ei()


def _continued_from_the_axis(z: acb) -> Ball:
    """Left of 0 the real function is the mean of the two sides of the cut, so it is not the principal branch beside it."""
    if z.real.contains(0):
        return NAN
    middle = z.mid()
    value = middle.ei() if z.real > 0 else -(-middle).expint(1)
    return value if z.is_exact() else value + (z - middle) * z.exp() / z  # flint's own series would widen z vastly


def _ei_of_complex(z: Number) -> Number:
    x = on_the_axis(z)
    return _complex_ei(z) if x is None else rectangular(ei(x))


@row(
    latex=r"\mathrm{{Ei}}({0})",
    sympy="Ei",
    exact=_require_not_zero,
    edges=(0,),
    on_complex=_continued_from_the_axis,
    of_complex=_ei_of_complex,
)
def ei(x: Real) -> Ball:
    """The exponential integral: the principal value of the integral of exp(t)/t from −∞ to x."""
    return x.ei()


@row(sympy="li", composite=True)
def li(x: Real) -> Number:
    """The logarithmic integral from 0, ei(log(x))."""
    x = Number(x)
    return x if is_constant(x) and x == 0 else ei(ln(x))


@row(latex=r"\mathrm{{Si}}({0})", sympy="Si", exact={0: 0}, values=(-2, 2), slope=lambda x: taylor_of("sinc", x))
def si(x: Real) -> Ball:
    """The sine integral Si: that of sin(t)/t from 0 to x."""
    return x.si()


@row(latex=r"\mathrm{{Ci}}({0})", sympy="Ci", domain=Domain(lower=0))
def ci(x: Real) -> Ball:
    """The cosine integral Ci: minus that of cos(t)/t from x to infinity."""
    return x.ci()
