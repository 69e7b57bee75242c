"""What an expansion proves about convergence. False claims nothing."""

from itertools import combinations

from flint import arb

from astragal.analysis.expansions.constants import ZERO, Constant
from astragal.analysis.expansions.elementary import Factored
from astragal.analysis.expansions.failures import Diverges, NoExpansion
from astragal.analysis.expansions.monomials import (
    LOG,
    ONE,
    Monomial,
    X,
    compared,
    is_positive,
    largest,
    modulus,
    shifted,
    times,
    trend,
)
from astragal.analysis.expansions.ring import BOUND_BITS, Expansion
from astragal.base.scope import working


def persists(monomial: Monomial) -> bool:
    return trend(monomial) >= 0


def is_too_large_to_integrate(monomial: Monomial) -> bool:
    return trend(times(times(monomial, X), LOG)) >= 0


def does_not_vanish(f: Expansion) -> bool:
    """Is it proved not to tend to zero? It must be tidied wherever it persists."""
    waves = _largest_terms(f)
    return bool(waves) and persists(waves[0]) and _are_independent(waves, f.end.at_integers)


def has_no_limit(f: Expansion) -> bool:
    """Is it proved to have no finite limit? It must be tidied wherever it persists."""
    _, rest = f.apart(ONE, 0)
    waves = _largest_terms(rest)
    if not waves or not persists(waves[0]):
        return False
    return _are_independent(waves if trend(waves[0]) else [ONE, *waves], f.end.at_integers)


def _largest_terms(f: Expansion) -> list[Monomial]:
    """Return the monomials of greatest modulus, if they outgrow the remainder."""
    if not f.terms:
        return []
    size = modulus(largest(f.starts()))
    if any(compared(error, size) >= 0 for error in f.errors):
        return []
    return [monomial for monomial in f.starts() if compared(monomial, size) == 0]


def _are_independent(waves: list[Monomial], at_integers: bool) -> bool:
    """A sum of waves exp(iωx) with different ω has a mean square above zero."""
    if len(waves) == 1:
        return True
    if len({monomial.power.imag for monomial in waves}) > 1:
        return _are_slow_waves(waves)
    if any(rate.imag is not ZERO for monomial in waves for growth, rate in monomial.scale if growth != X):
        return False
    return all(_differ(_frequency(a), _frequency(b), at_integers) for a, b in combinations(waves, 2))


def _are_slow_waves(waves: list[Monomial]) -> bool:
    """So has one of waves exp(iωL), as a function of L; and the integers come ever closer together in L."""
    if not all(is_positive(Monomial(monomial.scale)) for monomial in waves):
        return False
    return all(_differ(a.power.imag, b.power.imag, at_integers=False) for a, b in combinations(waves, 2))


def _frequency(monomial: Monomial) -> Constant:
    return dict(monomial.scale).get(X, ZERO).imag


def _differ(a: Constant, b: Constant, at_integers: bool) -> bool:
    with working(2 * BOUND_BITS):
        difference = a.ball - b.ball
        return not (difference / (2 * arb.pi())).contains_integer() if at_integers else not difference.contains(0)


def unless_it_diverges(f: Expansion) -> Expansion:
    """Return f tidied, to be summed or integrated to infinity. This raises Diverges, or NoExpansion if no order helps."""
    f = f.tidied(is_too_large_to_integrate)
    if diverges_steadily(f):
        raise Diverges
    if any(_is_left_by_a_series_in_logs(error, f.end.order) for error in f.errors):
        raise NoExpansion
    return f


def _is_left_by_a_series_in_logs(error: Monomial, order: int) -> bool:
    """More terms of a series in 1/L gain no power of t, so a remainder that outgrows t would stay too large."""
    return not error.scale and error.power.about < 1 and error.logs.about < -order


def diverges_steadily(f: Expansion) -> bool:
    """Is it at least a multiple of t/L, in one direction, once the waves that converge by Dirichlet's test are gone?"""
    terms = [(family, p) for family, p in f.terms.items() if not _is_a_fading_wave(shifted(family, p.start), f)]
    steady = Expansion(f.end, terms, f.errors.items())
    if not any(is_positive(monomial) and is_too_large_to_integrate(monomial) for monomial in steady.starts()):
        return False
    factored = Factored(steady)
    if not (is_positive(factored.monomial) and is_too_large_to_integrate(factored.monomial)):
        return False
    return factored.u.vanishes or bool(factored.u.supremum() < 1)


def _is_a_fading_wave(monomial: Monomial, f: Expansion) -> bool:
    is_a_wave = [growth for growth, _ in monomial.scale] == [X] and not modulus(monomial).scale
    if not is_a_wave or monomial.power.imag is not ZERO or persists(monomial):
        return False
    return _differ(_frequency(monomial), ZERO, f.end.at_integers)
