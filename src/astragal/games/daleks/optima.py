"""The best and worst densities, proved optimal on all of 0 < ρ < 1.

Each proof excludes the two ends by a bound, and leaves a closed interval to the certified search.
"""

from functools import cache

from flint import fmpq

from astragal.analysis.extrema import argmax, argmin
from astragal.analysis.roots import roots
from astragal.base.errors import Undecided
from astragal.functions import log, pi, sqrt
from astragal.games.daleks import formulas
from astragal.games.daleks.survival import LIMIT
from astragal.numbers.number import Number, apply

# Where the search for the sonic's dip hands over to the bounds.
SPARSE, DENSE = Number(fmpq(1, 125)), Number(fmpq(3, 5))


def _survival(rho: Number) -> Number:
    return apply(LIMIT, 1 - rho)


def sonic(rho: Number) -> Number:
    return formulas.sonic(1 - rho, _survival(rho))


@cache
def best_density() -> Number:
    lower, upper = Number(fmpq(1, 8)), Number(fmpq(3, 4))
    best = argmax(_survival, lower, upper)
    # Below the interval w∞ < 2ρ, and above it w∞ ≤ 1 − ρ.
    _require(_survival(best) > max(2 * lower, 1 - upper))
    return best


def sonic_floor_outside() -> tuple[Number, Number]:
    """Return lower bounds for the sonic's chance on ρ ≤ SPARSE and on ρ ≥ DENSE.

    w∞/ρ ≥ r = 2 − 3√(πρ)/(2q) − 6ρ·log(1/ρ), which falls with ρ below 1/e, and the chance is at least r/(1 + r).
    It is also at least t₂/q = ρ²(3 − 2ρ), which rises.
    """
    r = 2 - 3 * sqrt(pi * SPARSE) / (2 * (1 - SPARSE)) - 6 * SPARSE * log(1 / SPARSE)
    return r / (1 + r), DENSE**2 * (3 - 2 * DENSE)


@cache
def worst_sonic_density() -> Number:
    worst = argmin(sonic, SPARSE, DENSE)
    _require(sonic(worst) < min(sonic_floor_outside()))
    return worst


def sonic_crossings(level: Number) -> tuple[Number, ...]:
    floor = min(sonic_floor_outside())
    if not level < floor:
        raise Undecided(f"the ends of the range are excluded only for a level below {floor.digits(4, True)}")
    return roots(lambda rho: sonic(rho) - level, SPARSE, DENSE)


def tardis_supremum() -> Number:
    """w∞ = 2ρ − (3 − ρ)ρ²·Σ q^(2m)·w_m, and the sum is more than w₀ + q²w₁ + q⁴w₂ ≥ 1 + q³ + q⁸.

    That bounds w∞/ρ by a polynomial r(ρ), and the chance by (1 + ρ)r/(1 + r), which is shown to be greatest at ρ = 0.
    Since w∞/ρ → r(0), the chance tends to that bound.
    """

    def ratio(rho: Number) -> Number:
        return 2 - (3 - rho) * rho * (1 + (1 - rho) ** 3 + (1 - rho) ** 8)

    def bound(rho: Number) -> Number:
        return (1 + rho) * ratio(rho) / (1 + ratio(rho))

    _require(argmax(bound, 0, 1) == 0)
    return bound(Number(0))


def _require(proved: bool) -> None:
    if not proved:
        raise Undecided("the bounds do not exclude the ends of the range of densities")
