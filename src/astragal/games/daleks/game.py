"""Daleks: the chance that the Doctor survives."""

from __future__ import annotations

from functools import cache

from astragal.base.errors import DomainError, InputError
from astragal.games.daleks import expansion, formulas, optima
from astragal.games.daleks.survival import LIMIT, ROW
from astragal.numbers.number import Number, Real, apply, whole
from astragal.series.series import Series, make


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
        self.rho, self.q = (Number(rho), 1 - Number(rho)) if q is None else (1 - Number(q), Number(q))
        if self.rho._variable is None and not 0 <= self.rho <= 1:
            raise DomainError("the density must lie between 0 and 1")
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

    def conditional(self) -> Number:
        """His chance in one quadrant, given that the cell beside him starts empty: w∞/q."""
        return formulas.conditional(self._not_full(), self._limit)

    def tardis(self) -> Number:
        """His chance in one quadrant if he may flee a lost game for a fresh one, where a Dalek beside him is fatal."""
        return Number(0) if self.q._rational == 0 else formulas.tardis(self.q, self._limit)

    def sonic(self) -> Number:
        """His chance in one quadrant with the TARDIS, and a sonic screwdriver that clears the cell beside him once."""
        return formulas.sonic(self._not_full(), self._limit)

    def plane(self) -> Number:
        """His chance against all four quadrants, with the diagonals empty: w∞⁴."""
        return self._limit**4

    def _not_full(self) -> Number:
        if self.q._rational == 0:
            raise DomainError("at rho = 1 the cell beside the Doctor is never empty; the limit as rho → 1 is 1")
        return self.q

    @staticmethod
    def series() -> Series:
        """w∞ as a power series in q, with exact coefficients.

        >>> Daleks.series()
        q - 3*q^3 + 3*q^4 - 2*q^5 + 2*q^6 + 4*q^7 - 13*q^8 + 13*q^9 + O(q^10)
        """
        return _limit_series()

    @staticmethod
    def best_density() -> Number:
        """The density at which w∞ is greatest, proved to be the only such point in 0 < rho < 1."""
        return optima.best_density()

    @staticmethod
    def worst_sonic_density() -> Number:
        """The density at which the chance with the sonic screwdriver is least, proved likewise."""
        return optima.worst_sonic_density()


@cache
def _limit_series() -> Series:
    return make(expansion.limit_terms, denominator=1)
