"""Gauss–Legendre quadrature with a proved error, on pieces that are halved until it is small (Petras's method).

flint has the same, but this evaluates a piece a step at a time, on real balls, at the precision that the piece needs.
"""

import heapq
import operator
from collections.abc import Sequence
from functools import lru_cache
from itertools import count, pairwise
from math import ceil, inf, log2
from typing import NamedTuple

from flint import acb, arb, ctx, fmpq

from astragal.analysis.function import Function
from astragal.analysis.kinks import has_kinks, kink_in
from astragal.analysis.ranges import range_on
from astragal.base.progress import task
from astragal.base.scope import working
from astragal.numbers.balls import NAN, Ball, complex_error, error, magnitude
from astragal.numbers.decide import accurate_ball
from astragal.numbers.graph import ball_at, narrowing
from astragal.numbers.number import Number
from astragal.numbers.standings import ROUGH

# How many pieces one integral may look at, for each bit: of a plain function, of an inner one, and of an outer one.
_PIECES_PER_BIT, _INNER_PIECES_PER_BIT, _DEAR_PIECES_PER_BIT = 150, 12, 3
_ELLIPSES = (2.5, 5, 12, 64, 4096)  # each is the sum of the half-axes, for a piece from −1 to 1
_BITS_PER_NODE = 4.4  # the most nodes on one piece are enough for the second ellipse
_CHEAP_NODES = 128  # so many are soon found at any low precision, and let one piece hold several oscillations
_DEGREE_RATIO, _DEAR_DEGREE_RATIO = 1.5, 1.25  # between two degrees that are used
_BOUND_BITS, _GUARD_BITS = 64, 16
_SHALLOW = 8  # halvings, after which bounds too get the whole precision
_SAMPLES = 7


class Unbounded(Exception):
    """The integrand has no bound on a tiny piece of the path, around `place`."""

    def __init__(self, place: arb) -> None:
        self.place = place


class Path(NamedTuple):
    """The points x = origin + span·s."""

    origin: Number
    span: Number

    def at(self, s: Ball) -> Ball:
        return ball_at(self.origin, ctx.prec) + ball_at(self.span, ctx.prec) * s


class _Piece(NamedTuple):
    function: Function  # the integrand, or the formula that it has here
    middle: fmpq
    half: fmpq  # of its length
    halvings: int
    place_bits: int  # that it takes to tell its points apart
    crude: Ball  # its length times the range on it


@lru_cache(maxsize=64)
def _nodes(degree: int, precision: int) -> tuple[list[arb], list[arb]]:
    """Return the positive nodes of an even degree, and their weights."""
    with working(precision):
        pairs = [arb.legendre_p_root(degree, k, weight=True) for k in range(degree // 2)]
    return [node for node, _ in pairs], [weight for _, weight in pairs]


def _in_words(bits: int) -> int:
    """Few distinct precisions let constants and nodes be used again."""
    return -(-bits // 64) * 64


class Quadrature:
    """The integral of f(path(s)) over s, at the working precision."""

    def __init__(self, function: Function, path: Path) -> None:
        self.function, self.path, self.bits = function, path, function.goal()
        self.tolerance = arb(0)  # for each piece
        with working(_BOUND_BITS):  # how far the origin is from zero, in spans
            origin = next(narrowing(path.origin, 0), NAN)
            span = accurate_ball(path.span, _GUARD_BITS)
            is_known = origin.is_finite() and not span.is_zero()
            self._offset = origin.abs_upper() / span.abs_upper() if is_known else arb(0)
        self._most_nodes = 2 * ceil(self.bits / _BITS_PER_NODE / 2) + 4
        if not (function.is_dear or function.useful_bits):
            self._most_nodes = max(self._most_nodes, min(_in_words(self.bits), _CHEAP_NODES))

    def has_size(self, size: arb) -> None:
        """Learn that the integral of |f| is about this large, at least."""
        self.tolerance = self.tolerance.max(size * arb((1, -self.bits))).upper()

    def sample(self, breaks: Sequence[fmpq]) -> None:
        """Guess the size, so that a tiny integral gets its digits too."""
        samples = max(_SAMPLES // (len(breaks) - 1), 1)
        for lower, upper in pairwise(breaks):
            for j in range(1, samples + 1):
                s = lower + (upper - lower) * fmpq(13 * j, 13 * samples + 14)
                with working(_in_words(_BOUND_BITS + self._place_bits(s, upper - lower))):
                    if (value := self._range(self.function, arb(s))).is_finite():
                        self.has_size(value.abs_upper() * (upper - lower) / samples)

    def between(self, breaks: Sequence[fmpq]) -> Ball:
        """Integrate from the first break to the last. The largest pieces go first, and set the tolerance for the others."""
        if self.tolerance.is_zero():
            self.has_size(arb((1, -self.bits)))
        order = count()
        waiting: list[tuple[tuple[float, int], int, _Piece]] = []
        for lower, upper in pairwise(breaks):
            piece = self._piece(self.function, lower, upper, 0)
            heapq.heappush(waiting, (self._urgency(piece), next(order), piece))
        total = arb(0)
        with task("integrating"):
            for _ in range(self._most_pieces() + len(breaks)):
                if not waiting:
                    break
                piece = heapq.heappop(waiting)[-1]
                if (value := self._settled(piece)) is not None:
                    total += value
                    self.has_size(value.abs_lower())
                    continue
                for part in self._parts(piece):
                    heapq.heappush(waiting, (self._urgency(part), next(order), part))
        if waiting and self.function.standing not in ROUGH:
            return NAN
        return sum((piece.crude for *_, piece in waiting), total)

    def _parts(self, piece: _Piece) -> list[_Piece]:
        function, lower, upper = piece.function, piece.middle - piece.half, piece.middle + piece.half
        parts = [(function, lower, piece.middle), (function, piece.middle, upper)]
        if piece.crude.is_finite() and not piece.crude.is_zero() and has_kinks(function) and not function.is_continued:
            with working(_in_words(self.bits + piece.place_bits + 2 * _GUARD_BITS)):
                gap = piece.half * self.tolerance / (4 * piece.crude.abs_upper())
                kink = kink_in(function, self.path.at, piece.middle + error(arb(piece.half)), gap)
            if kink is not None:
                left, right = max(kink.lower, lower), min(kink.upper, upper)
                parts = [(kink.before, lower, left), (function, left, right), (kink.after, right, upper)]
        return [
            self._piece(f, max(a, lower), min(b, upper), piece.halvings + 1)
            for f, a, b in parts
            if max(a, lower) < min(b, upper)
        ]

    def _most_pieces(self) -> int:
        if self.function.useful_bits is None:
            per_bit, bits = _PIECES_PER_BIT, ctx.prec
        else:  # on a wide parameter only a rough bound is wanted, and it may be out of reach
            per_bit, bits = _INNER_PIECES_PER_BIT, min(ctx.prec, 2 * self.bits)
        return (_DEAR_PIECES_PER_BIT if self.function.is_dear else per_bit) * bits

    @staticmethod
    def _urgency(piece: _Piece) -> tuple[float, int]:
        """A piece without a bound is followed all the way down, to find at once whether it ever gets one."""
        return -magnitude(piece.crude) if piece.crude.is_finite() else -inf, -piece.halvings

    def _place_bits(self, s: fmpq, length: fmpq) -> int:
        with working(_BOUND_BITS):
            return max(magnitude(self._offset + abs(s)) - magnitude(arb(length)), 0)

    def _range(self, function: Function, s: arb) -> Ball:
        x = self.path.at(s)
        if function.is_continued:
            return function.analytic(x)
        return range_on(function, x, holds_throughout=function is self.function)

    def _bound_bits(self, halvings: int, place_bits: int) -> int:
        return _in_words(place_bits + (_BOUND_BITS - _GUARD_BITS if halvings < _SHALLOW else self.bits))

    def _piece(self, function: Function, lower: fmpq, upper: fmpq, halvings: int) -> _Piece:
        middle, half = (lower + upper) / 2, (upper - lower) / 2
        place_bits = self._place_bits(middle, half)
        with working(self._bound_bits(halvings, place_bits)):
            values = self._range(function, middle + error(arb(half)))
            if not values.is_finite() and halvings > 2 * min(self.bits + _GUARD_BITS, 4 * _BOUND_BITS):
                raise Unbounded(self.path.at(middle))
            crude = values * 2 * half
        if crude.is_finite():
            self.has_size(crude.abs_lower())
        return _Piece(function, middle, half, halvings, place_bits, crude)

    def _settled(self, piece: _Piece) -> Ball | None:
        if piece.crude.is_finite() and piece.crude.rad() <= self.tolerance:
            return piece.crude
        if (rule := self._best_rule(piece)) is None:
            return None
        degree, bound, size = rule
        if piece.crude.is_finite():  # the function may be far larger on the ellipse than at the nodes
            size = size.min(piece.crude.abs_upper())
        digit_bits = min(max(magnitude(size) - magnitude(self.tolerance), 0), self.bits)
        bits = digit_bits + piece.place_bits + _GUARD_BITS
        value = self._weighted_sum(piece, degree, _in_words(bits))
        if self.function.standing not in ROUGH and not value.rad() <= self.tolerance * 2**_GUARD_BITS:
            value = self._weighted_sum(piece, degree, _in_words(bits + self.bits))  # the integrand's steps cancel
        if not value.is_finite():
            return None
        return value + (complex_error(bound) if self.function.is_continued else error(bound))

    def _best_rule(self, piece: _Piece) -> tuple[int, arb, arb] | None:
        """Return a degree, its error, and the size of the piece.

        If f is analytic and at most M on the ellipse ρ, n nodes err by at most 64·M/(15·(ρ − 1)·ρ^(2n−1)) on [−1, 1].
        """
        best = None
        with working(self._bound_bits(piece.halvings, piece.place_bits)):
            least_bits = magnitude(piece.crude.rad()) - magnitude(self.tolerance) if piece.crude.is_finite() else 0
            for rho in _ELLIPSES:
                if least_bits > 2 * self._most_nodes * log2(rho) and rho != _ELLIPSES[-1]:
                    continue
                radius = arb(rho)
                box = acb(error(radius + 1 / radius), error(radius - 1 / radius)) * piece.half / 2 + piece.middle
                values = piece.function.analytic(self.path.at(box))
                if not values.is_finite():
                    break
                size = values.abs_upper() * piece.half
                first = 64 * size * radius / (15 * (radius - 1))
                degree = self._degree(magnitude(first) - magnitude(self.tolerance) + 1, rho)
                if degree is None or (best is not None and degree >= best[0]):
                    if best is not None:
                        break
                    continue
                best = degree, first / radius ** (2 * degree), size
        return best

    def _degree(self, bits: int, rho: float) -> int | None:
        """Nodes cost more to find than most functions do to evaluate, so few degrees are used."""
        if bits > 2 * self._most_nodes * log2(rho):
            return None
        ratio = _DEAR_DEGREE_RATIO if self.function.is_dear else _DEGREE_RATIO
        degree = self._most_nodes
        while (lower := 2 * int(degree / ratio / 2)) >= 2 and bits <= 2 * lower * log2(rho):
            degree = lower
        return degree

    def _weighted_sum(self, piece: _Piece, degree: int, bits: int) -> Ball:
        nodes, weights = _nodes(degree, _in_words(self.bits + _GUARD_BITS))
        with working(bits):
            centre, reach = self.path.at(piece.middle), ball_at(self.path.span, bits) * piece.half
            offsets = [reach * node for node in nodes]
            values = piece.function.on_each(
                [centre + offset for offset in offsets] + [centre - offset for offset in offsets]
            )
            if values is None:
                return NAN
            return sum(map(operator.mul, weights * 2, values), arb(0)) * piece.half
