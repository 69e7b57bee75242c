"""Patterns in the exponents a₁, a₂, … of Π (1 − qⁿ)^(−a_n)."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from flint import fmpq

from astragal.guess.products import Block
from astragal.numbers.number import Number

_SPARE = 6  # exponents that must be left over, after two periods


class Pattern(NamedTuple):
    kind: str
    fitted: int  # how many exponents it takes to fix it
    blocks: dict[Block, fmpq]
    details: dict[str, Any]


def longest_period(exponents: int) -> int:
    """Return the longest period, or the highest level, that so many exponents can show."""
    return max((exponents - _SPARE) // 2, 0)


def eta_pattern(exponents: Sequence[fmpq]) -> Pattern | None:
    powers = [fmpq(0), *(-a for a in exponents)]  # −a_n is the sum of the powers of euler(d) over the divisors d of n
    for d in range(1, len(exponents) // 2 + 1):
        if powers[d]:
            powers[2 * d :: d] = [power - powers[d] for power in powers[2 * d :: d]]
    levels = {d: power for d, power in enumerate(powers) if power}
    highest = max(levels, default=0)
    return of_eulers(levels, highest) if max(highest, 1) <= longest_period(len(exponents)) else None


def of_eulers(levels: dict[int, fmpq], fitted: int) -> Pattern:
    blocks = {(d, d): power for d, power in levels.items()}
    return Pattern("eta quotient", fitted, blocks, {"powers": {d: Number(power) for d, power in levels.items()}})


def periodic_pattern(exponents: Sequence[fmpq]) -> Pattern | None:
    """The exponents may be periodic only from some point on."""
    repeated, period = _longest_repetition(exponents[::-1])
    early = len(exponents) - repeated - period
    if not 0 < early + period <= longest_period(len(exponents)):
        return None
    cycle = [exponents[early + (k - early) % period] for k in range(period)]
    blocks: dict[Block, fmpq] = {}
    for k, a in enumerate(cycle, 1):
        used = (n for n in range(k, len(exponents) + 1, period) if exponents[n - 1])
        first = next(used, k) if a else k
        blocks[first, period] = -a
        blocks |= {(n, 0): a - exponents[n - 1] for n in range(first, early + 1, period)}
    details = {"period": period, "exponents": [Number(a) for a in cycle], "start": early + 1}
    in_order = sorted(blocks, key=lambda block: (not block[1], block))
    return Pattern("periodic product", early + period, {b: blocks[b] for b in in_order if blocks[b]}, details)


def _longest_repetition(items: Sequence[fmpq]) -> tuple[int, int]:
    """Return the most items at the start that recur after some period, and that period. This is Knuth's prefix function."""
    borders = [0]
    for item in items[1:]:
        length = borders[-1]
        while length and item != items[length]:
            length = borders[length - 1]
        borders.append(length + 1 if item == items[length] else length)
    repeated = max(borders)
    return repeated, borders.index(repeated) + 1 - repeated
