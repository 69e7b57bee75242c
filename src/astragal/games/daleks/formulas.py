"""The Daleks formulas, each written once with + − × ÷ and integers, to run on rationals, balls, series and sympy."""

from collections.abc import Iterator
from typing import Any


def rows(q: Any) -> Iterator[tuple[Any, Any]]:
    """Yield (w_d, t_d) for d = 0, 1, …: the chance to survive d rows, and to be saved for good by them."""
    before, saved = 0 * q + 1, 0 * q
    yield before, saved
    w, drop = q, 1 - q
    odd, square = q, q * q
    while True:
        yield w, saved
        saviour, drop = next_row(q, odd, before, w, drop)
        before, w = w, w - drop
        saved = saved + saviour
        odd = odd * square


def next_row(q: Any, odd: Any, before: Any, w: Any, drop: Any) -> tuple[Any, Any]:
    """Given q^(2d−1), w_{d−1}, w_d and their difference, return s_{d+1} and w_d − w_{d+1}.

    The recurrence runs on these differences. As it is usually written, it would blow up a ball's radius.
    """
    rho, even = 1 - q, odd * q
    return rho * (2 * even * drop + odd * rho * before), even * (q * drop + 2 * rho * w)


def term_weight(q: Any, even: Any) -> Any:
    """With even = q^(2n): w∞ = Σ u_n·term_weight, where u₀ = 1 and u_{n+1} = u_n·even·term_ratio."""
    return 1 + (1 - 2 * q) * even


def term_ratio(q: Any, next_even: Any) -> tuple[Any, Any]:
    """The numerator and denominator of that ratio, with next_even = q^(2n+2)."""
    return 3 * q - 2 - q * next_even, 1 - next_even


def conditional(q: Any, w: Any) -> Any:
    return w / q


def tardis(q: Any, w: Any) -> Any:
    return (2 - q) * w / (1 - q + w)


def sonic(q: Any, w: Any) -> Any:
    return w / (q * (1 - q + w))
