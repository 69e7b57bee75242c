"""The literal game: Daleks, their moves, crashes and debris."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from astragal.base.errors import InputError
from astragal.base.limits import DALEKS_BOARD
from astragal.numbers.number import describe, whole

Cell = tuple[int, int]
DOCTOR = (0, 0)


@dataclass(frozen=True, init=False, repr=False)
class DaleksBoard:
    """Daleks and debris at cells (x, y), with the Doctor at the origin.

    >>> DaleksBoard([(2, 1), (2, -1), (3, 0)]).survives()
    True
    """

    daleks: frozenset[Cell]
    debris: frozenset[Cell]

    def __init__(self, daleks: Iterable[Cell], debris: Iterable[Cell] = ()) -> None:
        object.__setattr__(self, "debris", frozenset(map(_cell, debris)))
        object.__setattr__(self, "daleks", frozenset(map(_cell, daleks)) - self.debris)

    def step(self) -> DaleksBoard:
        """The board one turn later. Whatever reaches the Doctor stays there."""
        arrivals = Counter((x - (x > 0) + (x < 0), y - (y > 0) + (y < 0)) for x, y in self.daleks)
        return DaleksBoard(arrivals, self.debris | {c for c, count in arrivals.items() if count > 1 and c != DOCTOR})

    def play(self) -> list[DaleksBoard]:
        """This board and each later one, until no Dalek is left or one has reached the Doctor."""
        turns = [self]
        while turns[-1].daleks and DOCTOR not in turns[-1].daleks:
            turns.append(turns[-1].step())
        return turns

    def survives(self) -> bool:
        """Does the Doctor survive?"""
        return not self.play()[-1].daleks

    def picture(self) -> str:
        """The game turn by turn, as text: @ is the Doctor, D a Dalek, * debris, and X the Doctor caught."""
        cells = self.daleks | self.debris | {DOCTOR}
        xs, ys = (range(min(axis), max(axis) + 1) for axis in zip(*cells))
        frames = [
            [f"turn {turn}", *(" ".join(board._symbol((x, y)) for x in xs) for y in reversed(ys))]
            for turn, board in enumerate(self.play())
        ]
        width = max(2 * len(xs) + 3, 10)
        across = max(80 // width, 1)
        bands = [zip(*frames[i : i + across]) for i in range(0, len(frames), across)]
        text = "\n\n".join("\n".join(_side_by_side(line, width) for line in band) for band in bands)
        return f"{text}\n\nThe Doctor {'survives' if self.survives() else 'is exterminated'}."

    def _symbol(self, cell: Cell) -> str:
        if cell == DOCTOR:
            return "X" if cell in self.daleks else "@"
        if cell in self.daleks:
            return "D"
        if cell in self.debris:
            return "*"
        x, y = cell
        return "." if abs(x) > abs(y) else " "

    @staticmethod
    def occludation(x: int, y: int) -> list[Cell]:
        """The x² − y² − 1 other cells of the quadrant that must be empty for a Dalek at (x, y) to reach the Doctor.

        >>> DaleksBoard.occludation(2, 1)
        [(1, 0), (2, -1)]
        """
        x, y = _cell((x, y))
        if not abs(y) < x:
            raise InputError(f"({x}, {y}) is not in the quadrant |y| < x")
        return [(a, b) for a, b in quadrant(x) if a - abs(b) <= x - abs(y) and (a, b) != (x, y)]

    def __repr__(self) -> str:
        return f"DaleksBoard({sorted(self.daleks)}, debris={sorted(self.debris)})"


def quadrant(depth: int) -> list[Cell]:
    DALEKS_BOARD.require(depth)
    return [(x, y) for x in range(1, depth + 1) for y in range(1 - x, x)]


def _side_by_side(parts: Iterable[str], width: int) -> str:
    return "".join(part.ljust(width) for part in parts).rstrip()


def _cell(pair: Any) -> Cell:
    if not isinstance(pair, tuple | list) or len(pair) != 2:
        raise InputError(f"a cell is a pair (x, y), not {describe(pair)}")
    x, y = whole(pair[0], "x"), whole(pair[1], "y")
    DALEKS_BOARD.require(max(abs(x), abs(y)))
    return x, y
