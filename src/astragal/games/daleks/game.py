"""Daleks: the chance that the Doctor survives."""

from __future__ import annotations

from collections.abc import Callable
from functools import cache
from typing import Any

from astragal.analysis.function import derivative
from astragal.analysis.ranges import require_not_negative
from astragal.base.errors import DomainError, InputError
from astragal.base.limits import DALEKS_BOARD
from astragal.games.daleks import asymptotics, expansion, formulas, optima
from astragal.games.daleks.board import DaleksBoard, quadrant
from astragal.games.daleks.survival import LIMIT, LOWER_BOUND, ROW
from astragal.games.sampling import Chance
from astragal.numbers.graph import rational_of
from astragal.numbers.number import Number, Real, apply, describe, whole
from astragal.numbers.records import Conjecture, Estimate
from astragal.numbers.standings import remembers_standing
from astragal.series.nodes import make
from astragal.series.series import Series
from astragal.series.series import q as q_series


@remembers_standing
class Daleks:
    """The Doctor stands at the origin, and each cell (x, y) with |y| < x holds a Dalek with chance rho = 1 − q.

    Each turn every Dalek steps to the neighbouring cell nearest to him. Two or more on one cell become debris, which
    destroys any later arrival. He survives if none reaches him. Give either `rho` or `q`.

    >>> Daleks(rho="1/2").survival()
    0.28094577926147422735 (enclosed)
    """

    def __init__(self, rho: Real = None, q: Real = None) -> None:
        if (rho is None) == (q is None):
            raise InputError("give the density as either rho or q = 1 - rho, as in Daleks(rho=1/2)")
        self.rho = 1 - Number(q) if rho is None else Number(rho)
        self.q = 1 - self.rho if q is None else Number(q)
        for chance in (self.rho, self.q):
            require_not_negative(chance, "the density must lie between 0 and 1")
        self._limit = apply(LIMIT, self.q)

    def __repr__(self) -> str:
        return f"Daleks(rho={self.rho!r})"

    def survival(self, depth: int | None = None) -> Number:
        """His chance in one quadrant: w∞, or w_d with Daleks only as far as x = depth.

        w_d is exact for a rational density, until it would pass 600,000 digits. At rho = 0 there are no Daleks and the
        chance is 1, although w∞ → 0 as rho → 0.

        >>> Daleks(rho="1/2").survival(depth=3)
        147/512 (exact)
        """
        return self._limit if depth is None else apply(ROW, self.q, whole(depth, "the depth", 0), 0)

    def saved(self, depth: int) -> Number:
        """t_d: the chance that a crash beside him, among the first `depth` rows, has saved him. t_d ≤ w∞ ≤ w_d."""
        return apply(ROW, self.q, whole(depth, "the depth", 0), 1)

    def lower_bound(self) -> Number:
        """A(q) < w∞: the chance that the first row with any Dalek has just two, one of them at its edge."""
        return apply(LOWER_BOUND, self.q)

    def slope(self) -> Number:
        """The derivative of w∞ in rho, for 0 < rho ≤ 1."""
        if rational_of(self.rho) == 0:
            raise DomainError("w∞ jumps at rho = 0; its slope tends to 2")
        return -derivative(lambda q: apply(LIMIT, q), self.q)

    def conditional(self) -> Number:
        """His chance in one quadrant, given that the cell beside him starts empty: w∞/q."""
        return formulas.conditional(self._not_full(), self._limit)

    def tardis(self, quadrants: int = 1) -> Number:
        """His chance if he may flee a lost game for a fresh one, where a Dalek beside him is fatal.

        With quadrants=4 he must win in all four at once, the diagonals are empty, and a Dalek on any of the four
        cells beside him is fatal.
        """
        k = _quadrants(quadrants)
        return Number(0) if rational_of(self.q) == 0 else formulas.tardis(self.q**k, self._limit**k)

    def sonic(self, quadrants: int = 1) -> Number:
        """His chance with the TARDIS, and a sonic screwdriver that clears the cells beside him on the first turn."""
        k = _quadrants(quadrants)
        return formulas.sonic(self._not_full() ** k, self._limit**k)

    def plane(self) -> Number:
        """His chance against all four quadrants, with the diagonals empty: w∞⁴."""
        return self._limit**4

    def _not_full(self) -> Number:
        if rational_of(self.q) == 0:
            raise DomainError("at rho = 1 the cell beside the Doctor is never empty; the limit as rho → 1 is 1")
        return self.q

    def board(self, depth: int = 6, seed: int = 0) -> DaleksBoard:
        """A random board of one quadrant, as far as x = depth."""
        cells = quadrant(whole(depth, "the depth", 0))
        draws, rho = Chance(1, seed).random.random_sample(len(cells)), float(self.rho)
        return DaleksBoard(cell for cell, draw in zip(cells, draws) if draw < rho)

    def simulate(self, games: int, depth: int = 12, seed: int = 0) -> Estimate:
        """Estimate survival(depth) by playing random boards."""
        from astragal.games.daleks.simulate import simulate

        DALEKS_BOARD.require(depth := whole(depth, "the depth", 0))
        return simulate(float(self.rho), depth, Chance(games, seed))

    @staticmethod
    def series(name: str = "survival", depth: int | None = None) -> Series:
        """A chance as a power series in q, with exact coefficients; by default w∞.

        `name` is survival, saved, lower_bound, conditional, tardis, sonic or plane. The first two take a depth.

        >>> Daleks.series()
        q - 3*q^3 + 3*q^4 - 2*q^5 + 2*q^6 + 4*q^7 - 13*q^8 + 13*q^9 + O(q^10)
        """
        if not isinstance(name, str) or name not in _SERIES:
            raise InputError(f"the series are {', '.join(_SERIES)}; not {describe(name)}")
        if depth is None:
            return _SERIES[name](q_series, _limit_series())
        if name not in ("survival", "saved"):
            raise InputError("only the series survival and saved have a depth")
        depth = whole(depth, "the depth", 0)
        return make(expansion.ROW, depth, int(name == "saved"), length=depth**2 + 1, denominator=1)

    @staticmethod
    def formula(name: str = "w", depth: int | None = None) -> Any:
        """A formula as a sympy object.

        w, s and t give the general formula, or with a depth the polynomial in q. The others are recurrence,
        lower_bound, conditional, tardis, sonic, plane_tardis, plane_sonic, small_density, tardis_small_density and
        sonic_small_density.

        >>> Daleks.formula("sonic_small_density")
        -sqrt(pi)*sqrt(rho)/6 + 2/3
        """
        from astragal.games.daleks.symbolic import formula

        return formula(name, None if depth is None else whole(depth, "the depth", 0))

    @staticmethod
    def best_density() -> Number:
        """The density at which w∞ is greatest, proved to be the only such point in 0 < rho < 1."""
        return optima.best_density()

    @staticmethod
    def worst_sonic_density() -> Number:
        """The density at which the chance with the sonic screwdriver is least, proved likewise."""
        return optima.worst_sonic_density()

    @staticmethod
    def sonic_crossings(level: Real = "3/5") -> tuple[Number, ...]:
        """Every density in 0 < rho < 1 at which the chance with the sonic screwdriver equals `level`."""
        return optima.sonic_crossings(Number(level))

    @staticmethod
    def tardis_supremum() -> Number:
        """The chance with the TARDIS as rho → 0, proved to be above the chance at every density in 0 < rho ≤ 1."""
        return optima.tardis_supremum()

    @staticmethod
    def small_density_terms() -> dict[str, Conjecture]:
        """The coefficients of w∞ in powers of tau = −log(q) and its logarithm, from a fit. The first two are proved."""
        return dict(asymptotics.small_density_terms())

    @staticmethod
    def coefficient_growth(terms: int = 20_000) -> dict[str, Conjecture]:
        """From a fit: the peaks of |c_n| grow like n^power·exp(rate·√n), and the signs slip every slip_spacing in
        √n."""
        return asymptotics.coefficient_growth([int(c) for c in _limit_series()[: whole(terms, "terms", 4000)]])


def _quadrants(count: int) -> int:
    if (count := whole(count, "the number of quadrants", 1)) > 4:
        raise InputError("there are four quadrants")
    return count


@cache
def _limit_series() -> Series:
    return make(expansion.LIMIT, denominator=1)


_SERIES: dict[str, Callable[[Series, Series], Series]] = {
    "survival": lambda q, w: w,
    "saved": lambda q, w: w,
    "lower_bound": lambda q, w: make(expansion.LOWER_BOUND, denominator=1),
    "conditional": formulas.conditional,
    "tardis": formulas.tardis,
    "sonic": formulas.sonic,
    "plane": lambda q, w: w**4,
}
