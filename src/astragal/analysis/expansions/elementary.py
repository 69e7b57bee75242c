"""Powers, logarithms, exponentials and the circular functions of an expansion. Branches are the principal ones."""

from math import factorial
from typing import Any

from flint import acb, acb_poly, arb, fmpq

from astragal import functions
from astragal.analysis.expansions.composition import PowerSeries, composed, geometric, with_coefficients, with_ratios
from astragal.analysis.expansions.constants import MINUS_ONE, ZERO, Constant, constant
from astragal.analysis.expansions.failures import NoExpansion, OnTheCut, TooShort, TooWide, Unsteady
from astragal.analysis.expansions.laurent import Laurent, Scalar
from astragal.analysis.expansions.monomials import (
    LOG,
    ONE,
    Monomial,
    compared,
    is_positive,
    raised,
    scale_of,
    shifted,
    trend,
)
from astragal.analysis.expansions.ring import BOUND_BITS, Expansion, total
from astragal.base.scope import working
from astragal.base.splitting import by_squaring
from astragal.numbers.balls import complex_error, magnitude
from astragal.numbers.number import Number
from astragal.numbers.pairs import I

HALF = fmpq(1, 2)
_MOST_SQUARED = 2**20  # a natural power up to this is multiplied out, so that its base needs no leading term
_MOST_RATE_BITS = 64

_EXP = PowerSeries(
    with_ratios(1, lambda j: fmpq(1, j + 1)),
    lambda n, r: r.exp() / factorial(n),
    lambda u: u.exp(),
)
_LOG_OF_ONE_PLUS = PowerSeries(
    with_coefficients(lambda j: fmpq((-1) ** (j + 1), j) if j else 0),
    lambda n, r: geometric(arb(1) / n, r),
    lambda u: (1 + u).log(),
)


def _power_of_one_plus(a: Constant) -> PowerSeries:
    """From the n-th on, the ratio |a − j|/(j + 1) of two coefficients is at most 1 or (|a| + n)/(n + 1)."""
    exponent: Any = a.number if a.rational is None else a.rational

    def rest(n: int, r: arb) -> arb:
        coefficient = (-a.ball).rising(n) / factorial(n)
        return geometric(coefficient, r * ((abs(a.ball) + n) / (n + 1)).max(1))

    return PowerSeries(
        with_ratios(1, lambda j: (exponent - j) / (j + 1)),
        rest,
        lambda u: (1 + u).inv() if a is MINUS_ONE else ((1 + u).log() * a.ball).exp(),
    )


class Factored:
    """A function as c·M·(1 + u), with a constant c ≠ 0, a monomial M and a bounded u."""

    def __init__(self, f: Expansion) -> None:
        self.end = f.end
        self.monomial, self.c, rest = f.leading()
        self.u = rest * self.lead(MINUS_ONE)

    def lead(self, a: Constant) -> Expansion:
        """Return (c·M)^a."""
        exact = self.c.exact
        coefficient = Laurent(0, acb_poly([self.c[0] ** a.ball]), lambda j: exact(0) ** a.number)
        return Expansion(self.end, [(raised(self.monomial, a), coefficient)])

    def directions(self) -> acb:
        """Enclose c·(1 + u). It is clear of zero, and M is positive, so the function's argument is that of this."""
        if not is_positive(self.monomial):
            raise NoExpansion
        with working(BOUND_BITS):
            box = self.c[0] + complex_error(abs(self.c[0]) * self.u.supremum())
        if box.contains(0):
            raise TooWide if self.u.vanishes else Unsteady
        return box

    def side(self) -> int:
        """Return the sign of the real part."""
        real = self.directions().real
        if real.contains(0):
            raise NoExpansion if self.c[0].real.contains(0) else TooWide
        return 1 if real > 0 else -1

    def require_a_logarithm(self) -> None:
        box = self.directions()
        if box.imag.contains(0) and not box.real > 0:
            raise OnTheCut if self.c[0].imag.contains(0) and box.real < 0 else TooWide


def power(f: Expansion, exponent: Scalar) -> Expansion:
    a = constant(exponent)
    is_whole = a.rational is not None and a.rational.q == 1
    if is_whole and 0 <= a.about <= _MOST_SQUARED:
        return by_squaring(f, n) if (n := int(a.about)) else f.end.constant(1)
    if f.is_zero and a.sign > 0:
        return f
    factored = Factored(f)
    if not is_whole:
        factored.require_a_logarithm()
    return factored.lead(a) * composed(_power_of_one_plus(a), factored.u)


def inverse(f: Expansion) -> Expansion:
    return power(f, -1)


def sqrt(f: Expansion) -> Expansion:
    return power(f, HALF)


def log(f: Expansion) -> Expansion:
    factored = Factored(f)
    factored.require_a_logarithm()
    end, monomial, exact = f.end, factored.monomial, factored.c.exact
    first = Laurent(0, acb_poly([factored.c[0].log()]), lambda j: functions.ln(exact(0)))
    parts = [Expansion(end, [(ONE, first)]), end.term(LOG, -monomial.power.number)]
    parts += [end.term(growth, rate.number) for growth, rate in monomial.scale]
    if monomial.logs is not ZERO:  # log L is no monomial, but it lies between 0 and √L
        parts.append(end.term(raised(LOG, constant(HALF)), monomial.logs.number).at_most())
    return total(end, [*parts, composed(_LOG_OF_ONE_PLUS, factored.u)])


def is_unbounded(monomial: Monomial) -> bool:
    return trend(monomial) > 0


def centred(f: Expansion) -> tuple[Laurent, Expansion] | None:
    """Return the constant term and the rest, which is bounded; or None if a term is proved to be unbounded."""
    f = f.tidied(lambda monomial: trend(monomial) >= 0 and monomial != ONE)
    if any(map(is_unbounded, f.starts())):
        return None
    if any(map(is_unbounded, f.errors)):
        raise TooShort
    return f.apart(ONE, 0)


def exp(f: Expansion) -> Expansion:
    try:
        monomial, bounded = _without_growth(f)
    except TooWide:
        raise
    except NoExpansion:
        if (bound := _falling_exp(f)) is None:
            raise
        return bound
    c, u = bounded.apart(ONE, 0)
    exact = c.exact
    first = Laurent(0, acb_poly([c[0].exp()]), lambda j: functions.exp(exact(0)))
    if not first[0].is_finite():
        raise NoExpansion
    return Expansion(f.end, [(monomial, first)]) * composed(_EXP, u)


def _without_growth(f: Expansion) -> tuple[Monomial, Expansion]:
    """Return M and a bounded g, with exp(f) = M·exp(g)."""
    if any(map(is_unbounded, f.errors)):
        raise TooShort
    rates, terms = {}, []
    for family, p in f.terms.items():
        while p and is_unbounded(growth := shifted(family, p.start)):
            if (rate := constant(p.exact(p.start))) is not ZERO:
                if not is_positive(growth) or compared(growth, LOG) < 0:
                    raise NoExpansion
                rates[growth] = rate
            p = p.since(p.start + 1)
        terms.append((family, p))
    exponent = -rates.pop(LOG, ZERO)
    return Monomial(scale_of(rates.items()), exponent), Expansion(f.end, terms, f.errors.items())


def _falling_exp(f: Expansion) -> Expansion | None:
    """If Re f ≤ −A·M, then exp(f) is at most exp(−A·M), whatever else is unknown about f."""
    factored = Factored(f)
    if not (factored.c[0].real < 0 and compared(factored.monomial, LOG) > 0 and factored.side() < 0):
        return None
    with working(BOUND_BITS):
        rate = factored.directions().real.upper()
    if abs(magnitude(rate)) > _MOST_RATE_BITS:
        return None
    return Expansion(f.end, [], [(Monomial(scale_of([(factored.monomial, constant(rate.fmpq()))])), arb(1))])


def sinh(f: Expansion) -> Expansion:
    return (exp(f) - exp(-f)) * HALF


def cosh(f: Expansion) -> Expansion:
    return (exp(f) + exp(-f)) * HALF


def sin(f: Expansion) -> Expansion:
    return _circular(f, -I)


def cos(f: Expansion) -> Expansion:
    return _circular(f, Number(1))


def _circular(f: Expansion, weight: Number) -> Expansion:
    """Return (w·exp(if) + w̄·exp(−if))/2."""
    return exp(f * I) * (weight / 2) + exp(f * -I) * (functions.conjugate(weight) / 2)


def heading(f: Expansion) -> int:
    """Return 1 or −1 if a real function tends to that infinity, and 0 if it is bounded."""
    return 0 if centred(f) else Factored(f).side()


def offset_from(f: Expansion, value: Scalar) -> Expansion | None:
    """Return f − value, if that tends to zero."""
    offset = (f - value).tidied(lambda monomial: trend(monomial) >= 0)
    return offset if offset.vanishes else None


def absolute(f: Expansion) -> Expansion:
    """Of a real function."""
    return f if f.is_zero else f * Factored(f).side()


def imaginary_part(f: Expansion) -> Expansion:
    return (f * -I).real
