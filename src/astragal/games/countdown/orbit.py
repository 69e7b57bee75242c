"""The countdown recurrence V(n) = max over dice d of (V(n−1) + … + V(n−d))/d, in integers."""

from collections.abc import Callable, Sequence
from itertools import accumulate, pairwise
from math import lcm, prod
from typing import NamedTuple

from flint import arb, fmpq, fmpz

from astragal.base.progress import task, track
from astragal.numbers.balls import hull, stopping_bits
from astragal.numbers.operation import Operation, real_only

Dice = tuple[int, ...]  # distinct, in increasing order
Window = list[fmpz]  # the last D values, oldest first, where D is the largest die
Policy = Callable[[int], int]

_BLOCK = 32  # steps between reductions to lowest terms


class Position(NamedTuple):
    """V(n−D+1) … V(n), as integers over one denominator."""

    n: int
    window: Window
    denominator: fmpz

    def value(self) -> fmpq:
        return fmpq(self.window[-1], self.denominator)


def origin(dice: Dice) -> Position:
    return Position(0, [fmpz(0)] * (dice[-1] - 1) + [fmpz(1)], fmpz(1))


def advance(dice: Dice, position: Position, target: int, policy: Policy | None = None) -> tuple[Position, list[Dice]]:
    """Go on to n = target, with best play or by `policy`. Also return the dice that tie for best at each new n."""
    n, window, denominator = position
    common, size = fmpz(lcm(*dice)), dice[-1]
    choices: list[Dice] = []
    for first in track(range(n, target, _BLOCK), "countdown"):
        steps = min(_BLOCK, target - first)
        scale = common**steps  # so that every division in the block is exact
        sums = list(accumulate((value * scale for value in window), initial=fmpz(0)))
        for n in range(first + 1, first + steps + 1):
            total, offered = sums[-1], [policy(n)] if policy else dice
            means = [(total - sums[-1 - die]) // die for die in offered]
            best = max(means)
            choices.append(tuple([die for die, mean in zip(offered, means) if mean == best]))
            sums.append(total + best)
        window, denominator = [b - a for a, b in zip(sums[-size - 1 :], sums[-size:])], denominator * scale
        divisor = (scale * common).gcd(denominator)
        for value in window:
            divisor = divisor.gcd(value)
        window, denominator = [value // divisor for value in window], denominator // divisor
    return Position(target, window, denominator), choices


def follow(word: Sequence[int], window: Window, rivals: Dice = ()) -> tuple[Window, list[fmpz]]:
    """Play the word from any window. Return the last window, times the product of the word.

    Also return, step by step, a multiple of how far the word's die is ahead of each rival.
    """
    scale = fmpz(prod(word))
    sums = list(accumulate((value * scale for value in window), initial=fmpz(0)))
    margins = []
    for die in word:
        total = sums[-1]
        mean = (total - sums[-1 - die]) // die
        if rivals:
            margins += [mean * rival - (total - sums[-1 - rival]) for rival in rivals if rival != die]
        sums.append(total + mean)
        del sums[0]
    return [b - a for a, b in pairwise(sums)], margins


def _enclosure(dice: Dice, target: int | None) -> arb:
    """Enclose V(target), or the limit, in fixed point.

    Rounding down loses less than one unit a step, and a step does not enlarge earlier errors. Every later value lies
    between the least and the greatest of the last D.
    """
    bits, size, n = stopping_bits() + 2 * stopping_bits().bit_length() + 2 * dice[-1].bit_length(), dice[-1], 0
    sums = [0] * size + [1 << bits]
    with task("enclosing the countdown", bits) as progress:
        spread = bits
        while True:
            steps = size + _BLOCK if target is None else min(size + _BLOCK, target - n)
            for _ in range(steps):
                total = sums[-1]
                sums.append(total + max([(total - sums[-1 - die]) // die for die in dice]))
            n, sums = n + steps, sums[-size - 1 :]
            window = [b - a for a, b in pairwise(sums)]
            low, high = (window[-1], window[-1]) if n == target else (min(window), max(window))
            if high - low <= n:
                return hull(arb((low, -bits)), arb((high + n, -bits)))
            progress(spread - (spread := (high - low).bit_length()))


ENCLOSURE = Operation("countdown enclosure", real_only(_enclosure))
