"""The search for a proof of the limit: scout exactly, spot a period, and trap the orbit in a cone."""

from dataclasses import dataclass
from itertools import accumulate
from typing import Any

from flint import fmpq, fmpq_mat, fmpz

from astragal.games.countdown.chain import chain_from
from astragal.games.countdown.cone import Cone, Vector, find_cone
from astragal.games.countdown.dice import Dice, Die, faces_of, moves_of
from astragal.games.countdown.orbit import Position, advance, origin
from astragal.games.countdown.span import Span, span_of

DEFAULT_EFFORT = 8192  # steps to scout
_FIRST_STEPS = 32
_ALGEBRA_PER_STEP = 400_000  # the budget of `span_of`, for each step of effort


@dataclass(frozen=True)
class Proof:
    """From n = position.n + 1 on, `cycle` gives the best dice, and the values obey `recurrence` in steps of it.

    The faces of the dice have no common factor. The game that has them all times `stride` follows from this one.
    """

    dice: Dice
    kind: str  # "one die", "flat", "ray" or "cone"
    limit: fmpq
    position: Position
    opening: list[Dice]  # best(1) … best(position.n)
    cycle: list[Dice]
    recurrence: list[fmpz]
    repeats: int = 1
    generators: tuple[list[fmpz], ...] = ()
    weights: tuple[list[fmpz], ...] = ([],)  # for the window, and then for the image of each generator

    def best(self, n: int) -> Dice:
        late = n - self.position.n - 1
        return self.opening[late] if late < 0 else self.cycle[late % len(self.cycle)]

    def period(self, stride: int) -> int:
        # Between the multiples of the stride every die loses, so all of them tie.
        return 1 if self.cycle == [self.dice] else stride * len(self.cycle)

    def period_start(self, stride: int) -> int:
        n = self.position.n + 1
        while n > 1 and self.best(n - 1) == self.best(n - 1 + len(self.cycle)):
            n -= 1
        return stride * (n - 1) + 1

    def certificate(self, stride: int) -> dict[str, Any]:
        word = [best[0] for best in self.cycle]
        claims: dict[str, Any]
        if isinstance(self.dice[0], int):
            claims = {"format": 1, "dice": list(self.dice), "limit": str(self.limit)}
        else:
            faces = [[stride * face for face in faces_of(die)] for die in self.dice]
            claims = {"format": 2, "faces": faces, "limit": str(self.limit)}
            word = [self.dice.index(die) for die in word]
        if stride > 1:
            claims |= {"limit": None, "limit_on_multiples": str(self.limit)}
        return claims | {
            "period": self.period(stride),
            "period_start": self.period_start(stride),
            "start": self.position.n + 1,
            "word": word,
            "repeats": self.repeats,
            "recurrence": [str(c) for c in self.recurrence],
            "generators": [[str(entry) for entry in row] for row in self.generators],
            "weights": [[str(entry) for entry in row] for row in self.weights],
        }


def find_proof(dice: Dice, effort: int) -> Proof | None:
    moves = moves_of(dice[0])
    if all(moves_of(die) == moves for die in dice[1:]):
        # Σ V(n−j)·P(the roll is over j), for j ≥ 0, never changes, and starts at 1.
        recurrence = list(accumulate(fmpz(moves.get(face, 0)) for face in range(max(moves), 0, -1)))
        return Proof(dice, "one die", fmpq(recurrence[-1], sum(recurrence)), origin(dice), [], [dice], recurrence)
    scout, tried = _Scout(dice), set()
    while len(scout.choices) < effort:
        reach = max(2 * len(scout.choices), _FIRST_STEPS)
        position = scout.at(min(reach, effort))
        if _is_flat(position):
            return Proof(dice, "flat", position.value(), position, scout.choices, [dice], [fmpz(1)])
        if (tail := repeating_tail(scout.choices)) and tail not in tried:
            tried.add(tail)
            if proof := _attempt(scout, *tail, effort):
                return proof
    return None


class _Scout:
    """The exact orbit, with every choice so far and a few positions to resume from."""

    def __init__(self, dice: Dice) -> None:
        self.dice, self.positions = dice, [origin(dice)]
        self.choices: list[Dice] = []

    def at(self, n: int) -> Position:
        nearest = max((p for p in self.positions if p.n <= n), key=lambda p: p.n)
        position, choices = advance(self.dice, nearest, n)
        self.positions.append(position)
        self.choices[nearest.n : n] = choices
        return position

    def follows(self, word: list[Die], first: int, last: int) -> bool:
        """Is the word, repeated, a best play for first < n ≤ last?"""
        if last > len(self.choices):
            self.at(last)
        return all(word[i % len(word)] in best for i, best in enumerate(self.choices[first:last]))


def _is_flat(position: Position) -> bool:
    return len(set(position.window)) == 1


def repeating_tail(choices: list[Dice]) -> tuple[int, int] | None:
    """Return (n, p) for the longest tail choices[n:] that repeats four times or more, with least period p."""
    backwards = choices[::-1]
    shortest = len(choices) // 3
    borders, border, best = [0], 0, None
    for length, choice in enumerate(backwards[1:], 2):  # Knuth–Morris–Pratt
        while border and backwards[border] != choice:
            border = borders[border - 1]
        if backwards[border] == choice:
            border += 1
        borders.append(border)
        if length >= shortest and 4 * border >= 3 * length:
            best = len(choices) - length, length - border
    return best


def _attempt(scout: _Scout, n: int, period: int, effort: int) -> Proof | None:
    cycle = scout.choices[n : n + period]
    word, budget = [best[0] for best in cycle], effort * _ALGEBRA_PER_STEP
    span = span_of(word, scout.at(n), budget)
    # The word's matrix must be invertible on the span: wait until the part that it forgets is gone.
    if span and (forgetting := next(i for i, c in enumerate(span.recurrence) if c)):
        if not scout.follows(word, n, n + forgetting * period):
            return None
        n += forgetting * period
        span = span_of(word, scout.at(n), budget)
    if span is None:
        return None
    point = span.coordinates(scout.at(n).window)
    if (trap := _trap(scout.dice, word, span, point, n, effort)) is None:
        return None
    cone, weights, inside = trap
    if not scout.follows(word, n, inside + period):  # else the point that is inside is not the true window
        return None
    # In the cone one period's ties are those of every period. If they are not those scouted, the period may be shorter.
    if scout.choices[inside : inside + period] != cycle:
        return None
    generators = tuple(span.window(g) for g in cone.generators())
    images = [image for image in cone.images(span) if image]
    kind = "ray" if len(generators) == 1 else "cone"
    parts = span.recurrence, cone.repeats, generators, (weights, *images)
    return Proof(scout.dice, kind, span.limit, scout.at(inside), scout.choices[:inside], cycle, *parts)


def _trap(
    dice: Dice, word: list[Die], span: Span, point: fmpq_mat, n: int, effort: int
) -> tuple[Cone, Vector, int] | None:
    """Return a cone that the orbit of `point` at n enters, its weights when it is inside, and the n at which it is."""
    period = len(word)
    if cone := find_cone(dice, word, span, point, effort // period):
        periods = 1
        while (weights := cone.weights(point)) is None:
            point = span.matrix**periods * point
            n += periods * period
            periods *= 2
            if n > 2 * effort:
                return None
        return cone, weights, n
    if isinstance(dice[0], int):  # format 1 has no room for a chain
        return None
    if found := chain_from(dice, word, span, point, effort // period):
        chain, periods = found
        return chain, chain.weights(span.matrix**periods * point), n + periods * period
    return None
