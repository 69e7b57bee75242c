"""Countdown's dice: how they are written, and what a roll of one does."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from math import gcd
from typing import Any, NamedTuple

from flint import fmpz

from astragal.base.errors import InputError, located, shortened
from astragal.base.limits import COUNTDOWN_FACE, COUNTDOWN_SIDES
from astragal.numbers.number import Number, describe, whole

Die = int | tuple[int, ...]  # a plain die's number of sides, or any die's faces in order
Dice = tuple[Die, ...]  # distinct, of one type, and in increasing order


class Roll(NamedTuple):
    """A die without its faces of 0. After a 0 the points are the same, and so is the choice."""

    sides: int
    total: Callable[[Sequence[Any]], Any]  # Σ V(n − face), from the running sums of the values before n


def faces_of(die: Die) -> Sequence[int]:
    return range(1, die + 1) if isinstance(die, int) else die


def moves_of(die: Die) -> dict[int, int]:
    """Return the faces above 0, in order, with their weights in lowest terms."""
    counts = Counter(face for face in faces_of(die) if face)
    common = gcd(*counts.values())
    return {face: count // common for face, count in counts.items()}


@lru_cache(4096)
def roll_of(die: Die) -> Roll:
    if isinstance(die, int):
        before = -1 - die
        return Roll(die, lambda sums: sums[-1] - sums[before])
    # V(n − face) is sums[−face] − sums[−1 − face], so the terms cancel within a run of equally likely faces.
    moves, factors = moves_of(die), Counter[int]()
    for face, weight in moves.items():
        factors[-face] += weight
        factors[-1 - face] -= weight
    terms = [(place, factor) for place, factor in factors.items() if factor]
    return Roll(sum(moves.values()), lambda sums: sum([factor * sums[place] for place, factor in terms]))


def means_of(dice: Dice) -> Callable[[Sequence[Any]], list[Any]]:
    """Return a function from the running sums to the mean of V(n − face) under each die, rounded down."""
    rolls = [roll_of(die) for die in dice]
    if not isinstance(dice[0], int):
        return lambda sums: [total(sums) // sides for sides, total in rolls]
    places = [(-1 - roll.sides, roll.sides) for roll in rolls]

    def means(sums: Sequence[Any]) -> list[Any]:  # the same, without a call for each die
        last = sums[-1]
        return [(last - sums[before]) // sides for before, sides in places]

    return means


def largest_face(dice: Iterable[Die]) -> int:
    return max(faces_of(die)[-1] for die in dice)


def common_factor(dice: Dice) -> int:
    return gcd(*(face for die in dice for face in faces_of(die)))


def divided(die: Die, factor: int) -> Die:
    return die if factor == 1 else tuple(face // factor for face in faces_of(die))


def name_of(die: Die) -> str:
    return f"d{die}" if isinstance(die, int) else f"[{','.join(map(str, die))}]"


def read_plain(items: Iterable[Any]) -> Iterator[int]:
    for item in items:
        if isinstance(item, str):
            for word in _words(item):
                if not re.fullmatch("[dD]?[0-9]+", word):
                    raise InputError(f"{describe(word)} is not a die; write 6 or d6")
                yield whole(fmpz(word.lstrip("dD")), "a die's number of sides", 1)
        elif isinstance(item, Iterable):
            yield from read_plain(item)
        else:
            yield whole(item, "a die's number of sides", 1)


def read_faced(dice: Any) -> Iterator[tuple[int, ...]]:
    """Read a list of dice, each of which is a list of faces."""
    items = list(dice) if _is_list(dice) else [None]
    if not all(_is_list(item) or isinstance(item, str) for item in items):
        raise InputError("faces must be a list of dice, each a list of its faces, as in faces=[[1, 2], [1, 3]]")
    for number, item in enumerate(items, 1):
        with located(f"die {number}"):
            die = _read_faces(item)
        yield die


def read_faced_word(policy: Any) -> list[tuple[int, ...]]:
    """Read one die, or a list of dice. A list of numbers is one die, and a number alone is the plain die."""
    items = list(policy) if _is_list(policy) else [policy]
    if _is_list(policy) and items and not any(_is_list(item) or isinstance(item, str) for item in items):
        return [_read_faces(items)]
    return [_read_faces(item) for item in items]


def _read_faces(die: Any) -> tuple[int, ...]:
    if isinstance(die, str) and not re.fullmatch("[dD][0-9]+", die.strip()):
        die = [Number(fmpz(word)) if re.fullmatch("-?[0-9]+", word) else word for word in _words(die)]
    if not _is_list(die):
        (sides,) = read_plain([die])
        COUNTDOWN_SIDES.require(sides)
        return tuple(faces_of(sides))
    faces = []
    for face in die:
        faces.append(whole(face, "a face", 0))
        COUNTDOWN_SIDES.require(len(faces))
    if not any(faces):
        raise InputError(f"a die needs a face above 0, and {shortened(str(faces))} has none")
    COUNTDOWN_FACE.require(max(faces))
    return tuple(sorted(faces))


def _is_list(item: Any) -> bool:
    return isinstance(item, Iterable) and not isinstance(item, str | Mapping)


def _words(text: str) -> list[str]:
    return re.split(r"[\s,;+]+", text.strip(" ,;{}[]()"))
