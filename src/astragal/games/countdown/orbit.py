"""The countdown recurrence V(n) = max over the dice of the mean of V(n − face), in integers."""

from collections.abc import Callable, Sequence
from functools import reduce
from itertools import accumulate, pairwise
from math import lcm, prod
from typing import Any, NamedTuple

from flint import arb, fmpq, fmpz

from astragal.base.errors import Undecided
from astragal.base.limits import COUNTDOWN_STEPS
from astragal.base.progress import task, track
from astragal.games.countdown.dice import Dice, Die, largest_face, means_of, roll_of
from astragal.numbers.balls import hull, stopping_bits
from astragal.numbers.operation import Operation, real_only

Window = list[fmpz]  # the last D values, oldest first, where D is the largest face
Policy = Callable[[int], Die]

_BLOCK = 32  # steps between reductions to lowest terms
_STEPS_PER_BIT = 10_000  # what an enclosure may spend on each bit that it gains, beyond the limit on steps


class Position(NamedTuple):
    """V(n−D+1) … V(n), as integers over one denominator."""

    n: int
    window: Window
    denominator: fmpz

    def value(self) -> fmpq:
        return fmpq(self.window[-1], self.denominator)


def origin(dice: Dice) -> Position:
    return Position(0, [fmpz(0)] * (largest_face(dice) - 1) + [fmpz(1)], fmpz(1))


def advance(dice: Dice, position: Position, target: int, policy: Policy | None = None) -> tuple[Position, list[Dice]]:
    """Go on to n = target, with best play or by `policy`. With best play, also return the best dice at each new n."""
    n, window, denominator = position
    common = fmpz(lcm(*(roll_of(die).sides for die in dice)))
    means_at, alone = means_of(dice), [(die,) for die in dice]
    choices: list[Dice] = []
    for first in track(range(n, target, _BLOCK), "countdown"):
        steps = min(_BLOCK, target - first)
        scale = common**steps  # so that every division in the block is exact
        sums = _running_sums(window, scale)
        for n in range(first + 1, first + steps + 1):
            if policy:
                roll = roll_of(policy(n))
                sums.append(sums[-1] + roll.total(sums) // roll.sides)
                continue
            means = means_at(sums)
            best = max(means)
            if means.count(best) == 1:
                choices.append(alone[means.index(best)])
            else:
                choices.append(tuple([die for die, mean in zip(dice, means) if mean == best]))
            sums.append(sums[-1] + best)
        window = _values(sums[-len(window) - 1 :])
        denominator *= scale
        divisor = reduce(fmpz.gcd, [denominator, *window], scale * common)
        window = [value // divisor for value in window]
        denominator //= divisor
    return Position(target, window, denominator), choices


def _running_sums(window: Window, scale: fmpz) -> list[fmpz]:
    return list(accumulate([value * scale for value in window], initial=fmpz(0)))


def _values(sums: list[Any]) -> list[Any]:
    return [after - before for before, after in pairwise(sums)]


def scale_of(word: Sequence[Die]) -> fmpz:
    return fmpz(prod(roll_of(die).sides for die in word))


def follow(word: Sequence[Die], window: Window, rivals: Dice = ()) -> tuple[Window, list[fmpz]]:
    """Play the word from any window. Return the last window, times `scale_of(word)`.

    Also return, step by step, a multiple of how far the word's die is ahead of each rival.
    """
    sums = _running_sums(window, scale_of(word))
    rolls = {die: roll_of(die) for die in {*word, *rivals}}
    margins = []
    for die in word:
        sides, total = rolls[die]
        mean = total(sums) // sides
        for rival in rivals:
            if rival != die:
                sides, total = rolls[rival]
                margins.append(mean * sides - total(sums))
        sums.append(sums[-1] + mean)
        del sums[0]
    return _values(sums), margins


def _enclosure(dice: Dice, target: int | None) -> arb:
    """Enclose V(target), or the limit, in fixed point.

    Rounding down loses less than one unit a step, and a step does not enlarge earlier errors. Every later value lies
    between the least and the greatest of the last D.
    """
    size, means_at = largest_face(dice), means_of(dice)
    bits = stopping_bits() + 2 * stopping_bits().bit_length() + 2 * size.bit_length()
    n = 0
    sums = [0] * size + [1 << bits]
    with task("enclosing the countdown", bits) as progress:
        spread = bits
        while True:
            steps = size + _BLOCK if target is None else min(size + _BLOCK, target - n)
            for _ in range(steps):
                sums.append(sums[-1] + max(means_at(sums)))
            n += steps
            sums = sums[-size - 1 :]
            window = _values(sums)
            low, high = (window[-1], window[-1]) if n == target else (min(window), max(window))
            if high - low <= n:
                return hull(arb((low, -bits)), arb((high + n, -bits)))
            before, spread = spread, (high - low).bit_length()
            progress(before - spread)
            if n > COUNTDOWN_STEPS.most + _STEPS_PER_BIT * (bits - spread):
                raise Undecided(f"with these dice the chance to win settles too slowly to enclose in {n:,} steps")


ENCLOSURE = Operation("countdown enclosure", real_only(_enclosure))
