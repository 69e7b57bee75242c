"""The chance u_n that the line of one die lasts more than n rolls, and the law of the length that follows from it.

With f the generating function of one die, u₀ = 1 and u_{n+1} = g(u_n), where g(u) = 1 − f(1 − u). Every operation
here takes a die as its last arguments, and needs a mean m = f′(1) ≤ 1.
"""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import count, islice
from typing import Any

from flint import arb, fmpq, fmpq_poly

from astragal.base.limits import BRANCHING_ROLLS
from astragal.base.progress import task
from astragal.games.branching.steps import Steps, steps_of
from astragal.numbers.balls import hull, negligible
from astragal.numbers.operation import Operation, real_only

EXACT_BITS = 2**18  # the chance of a length is exact up to this size, and enclosed beyond it


def lasting(steps: Steps, u: arb | int = 1) -> Iterator[arb]:
    """Yield u, g(u), g(g(u)), …."""
    u = arb(u)
    with task("following the rolls") as advance:
        for n in count(1):
            yield u
            u = steps.g(u)
            if n % 4096 == 0:
                BRANCHING_ROLLS.require(n)
                advance(4096)


def require_few_rolls(m: arb) -> None:
    """For 0 < m < 1, it takes more than 1/(2·(1 − m)) rolls until u_n falls like mⁿ."""
    rolls = (1 / (2 * (1 - m))).lower()
    if rolls.is_finite():
        BRANCHING_ROLLS.require(min(float(rolls), 1e300))


def any_of(start: int, u: arb) -> arb:
    """Return 1 − (1 − u)^start, to full relative accuracy."""
    return -(start * (-u).log1p()).expm1() if u < 0.001 else 1 - _power(1 - u, start)


def _power(x: arb, n: int) -> arb:
    return x**n if x > 0 else hull(arb(0), x.abs_upper() ** n)


def _drift(u: arb, m: arb, c: arb) -> arb:
    """Return δ such that u·m^j·(1 − δ) ≤ gʲ(u) ≤ u·m^j for all j.

    Step i multiplies by at least m·(1 − c·u·mⁱ/m), and these losses sum to at most c·u/(m·(1 − m)).
    """
    return c * u / (m * (1 - m))


def _lasting_at(n: int, steps: Steps) -> arb:
    m, c = steps.m, steps.c
    if not m < 1:
        BRANCHING_ROLLS.require(n)
    for done, u in enumerate(lasting(steps)):
        if done == n or u.is_zero() or not u.is_finite():
            break
        if done % 16 == 1 and m < 1 and negligible(drift := _drift(u, m, c)):
            return u * m ** (n - done) * hull(1 - drift, arb(1))
    return u


def _longer(start: int, n: int, *die: Any) -> arb:
    return any_of(start, _lasting_at(n, steps_of(die)))


def _length(start: int, n: int, *die: Any) -> arb:
    """P(T = n) for n ≥ 1, as a difference of whichever of P(T ≤ ·) and P(T > ·) is the smaller."""
    steps = steps_of(die)
    return length_between(start, *islice(lasting(steps, _lasting_at(n - 1, steps)), 2))


def length_between(start: int, before: arb, after: arb) -> arb:
    if start * before < 1:
        return any_of(start, before) - any_of(start, after)
    return _power(1 - after, start) - _power(1 - before, start)


def _tail_constant(*die: Any) -> arb:
    """The limit of u_n/mⁿ, for 0 < m < 1."""
    steps = steps_of(die)
    m, c = steps.m, steps.c
    if not negligible(_drift(arb(1), m, c)) and m < 1:
        require_few_rolls(m)
    for n, u in enumerate(lasting(steps)):
        if n % 16 == 0 and (negligible(drift := _drift(u, m, c)) or not drift.is_finite()):
            break
    return u / m**n * hull(1 - drift, arb(1))


def ended_by(start: int, n: int, chances: Sequence[fmpq]) -> fmpq | None:
    """Return P(T ≤ n) = fⁿ(0)^start for n ≥ 1, f(0) > 0 and any mean, or None if it is too large a fraction."""
    f = fmpq_poly(list(chances))
    size = max(chance.height_bits() for chance in chances)
    if f.degree() <= 1:  # f is linear: 1 − fⁿ(0) = mⁿ
        if f[1] == 0:
            return fmpq(1)
        return (1 - f[1] ** n) ** start if n * size * start <= EXACT_BITS else None
    early = _early_iterates(tuple(chances))
    if n >= len(early) or early[n].height_bits() * start > EXACT_BITS:
        return None
    return early[n] ** start


@lru_cache(maxsize=16)
def _early_iterates(chances: tuple[fmpq, ...]) -> list[fmpq]:
    f, iterates = fmpq_poly(list(chances)), [fmpq(0)]
    while iterates[-1].height_bits() * f.degree() <= EXACT_BITS:
        iterates.append(f(iterates[-1]))
    return iterates


LONGER = Operation("branching longer", real_only(_longer))
LENGTH = Operation("branching length", real_only(_length))
TAIL_CONSTANT = Operation("branching tail constant", real_only(_tail_constant))
