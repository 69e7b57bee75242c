"""Identities in declared symbols: proved by a normal form, refuted at a point, or else agreeing at many."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from itertools import islice
from time import process_time
from typing import Any

from flint import arb, fmpq

from astragal.analysis.function import called_once
from astragal.base.errors import AstragalError, DomainError, LimitError, Undecided
from astragal.base.scope import working
from astragal.claims.differences import different, number_in, simple_ratio
from astragal.claims.equal import Depth, judge_equal
from astragal.claims.findings import Finding
from astragal.claims.points import Point, points
from astragal.functions.formulas import (
    collecting_provisos,
    declaring,
    giving_formulas_to_plugins,
    in_declared_symbols,
    plugins_get_formulas,
)
from astragal.functions.identities import is_proved_zero
from astragal.language.values import plain
from astragal.numbers import tape
from astragal.numbers.balls import leading_power
from astragal.numbers.graph import (
    arguments_of,
    ball_at,
    nodes_under,
    operation_of,
    rational_of,
    standing_of,
    variable_of,
)
from astragal.numbers.number import Number, describe, inf, node, redone
from astragal.numbers.standings import ROUGH

Sides = Callable[[Mapping[str, Number]], Iterable[Any]]  # both sides, given a number for each symbol

_FEWEST_POINTS = 8
_OTHER_POINTS = 3  # at which a ratio must recur
_EFFORTS = (2, 8, 32)  # precisions, as multiples of what the digits need: terms may cancel
_PATIENCE = 2  # seconds, after which that many points are enough
_COSTLY, _FAR = 0.05, 100  # after a point this far out has taken this many seconds, none farther is tried


def judge_identity(sides: Sides, kinds: Mapping[str, str], constants: list[Any], depth: Depth) -> Finding:
    """`constants` are numbers in the claim's text, near which to try it."""
    with collecting_provisos() as provisos:
        graphs, complaint = _traced(sides, kinds)
    is_proved = graphs is not None and _are_proved_equal(*graphs)
    constants = [*constants, *(part for graph in graphs or () for part in nodes_under(graph))]
    rationals = [rational for c in constants if (rational := rational_of(Number(c))) is not None]

    def at(point: Point) -> list[Any]:
        if graphs and _are_positive(provisos, point):
            return [_with_values(graph, point) for graph in graphs]
        with collecting_provisos() as left_over:  # a game is now played with numbers, unless it has symbols of its own
            values = _evaluated(sides, point)
        if not _are_positive(left_over, point):
            raise DomainError("a weight of the game is not positive")
        return values

    trial = _Trial(at, depth)
    for point in (remaining := points(kinds, rationals)):
        if (pair := trial.difference_at(point)) is not None:
            return _refuted(point, pair, trial, remaining)
        if trial.agreeing >= _FEWEST_POINTS and ((is_proved and not provisos) or trial.is_slow()):
            break
    if is_proved and trial.defined:
        detail = "proved, wherever both sides are defined"
        if provisos:
            detail += " and the game's weights are positive"
        if kinds and trial.defined < _FEWEST_POINTS:
            detail += f", which is at only {trial.defined} of the points tried"
        return Finding("exact", detail)
    if trial.agreeing >= (_FEWEST_POINTS if kinds else 1):
        digits = f", to {trial.digits} digits" if trial.has_counted_digits else ""
        return Finding("agrees", f"at {trial.agreeing} points{digits}, unproved", stands_in_for="exact")
    if not trial.defined and complaint is not None and trial.complaint is not None:
        if not plugins_get_formulas():  # a plugin that takes no number may be written for sympy's symbols
            with suppress(AstragalError), giving_formulas_to_plugins():
                return judge_identity(sides, kinds, constants, depth)
        raise trial.complaint
    if trial.defined:
        return Finding("undecided", f"only {trial.agreeing} points could be compared to {depth.digits} digits")
    return Finding("undecided", "no point was found at which both sides are defined")


def is_an_identity(sides: Sides, kinds: Mapping[str, str]) -> bool:
    """True proves that the sides are equal wherever both are defined. False claims nothing."""
    with collecting_provisos() as provisos:
        graphs, _ = _traced(sides, kinds)
    return graphs is not None and not provisos and _are_proved_equal(*graphs)


def _are_positive(formulas: list[Any], point: Point) -> bool:
    with declaring({name: Number(value) for name, value in point.items()}):
        return all(in_declared_symbols(formula) > 0 for formula in dict.fromkeys(formulas))


def _evaluated(sides: Sides, values: Mapping[str, Any]) -> list[Any]:
    symbols = {name: Number(value) for name, value in values.items()}
    with declaring(symbols):
        return [plain(in_declared_symbols(side)) for side in sides(symbols)]


def _traced(sides: Sides, kinds: Mapping[str, str]) -> tuple[list[Number] | None, AstragalError | None]:
    """Return the graphs of both sides; or None, and why, if they branch on a symbol or the like."""

    def on_symbols(variable: Number) -> list[Any]:
        return _evaluated(sides, {name: node(tape.SYMBOL, variable, name, kind) for name, kind in kinds.items()})

    try:
        _, values = called_once(on_symbols, -inf, inf)
        return [number_in(value) for value in values], None
    except AstragalError as error:
        return None, error


def _are_proved_equal(left: Number, right: Number) -> bool:
    if left.is_infinite or right.is_infinite:
        return left.is_infinite and right.is_infinite and left == right
    return is_proved_zero(left - right)


def _with_values(graph: Number, point: Point) -> Number:
    def replacement(step: Number) -> Number | None:
        if operation_of(step) is tape.SYMBOL:
            return Number(point[arguments_of(step)[1]])
        return step if variable_of(step) is step else None

    return redone(graph, tape.steps_of(graph), replacement)


class _Trial:
    """Compares the two sides at point after point, and counts."""

    def __init__(self, at: Callable[[Point], list[Any]], depth: Depth) -> None:
        self._at, self._depth = at, depth
        self._began = process_time()
        self.defined = self.agreeing = 0
        self.digits = depth.digits
        self.has_counted_digits = False
        self._reach: fmpq | None = None
        self.complaint: AstragalError | None = None  # the first that is not about the point's being out of range

    def is_slow(self) -> bool:
        return process_time() - self._began > _PATIENCE

    def difference_at(self, point: Point) -> list[Any] | None:
        """Return both sides, if they are proved to be defined and to differ at the point."""
        distance = max((max(abs(x), 1 / abs(x)) for x in point.values() if x), default=fmpq(0))
        if self._reach is not None and distance > self._reach:
            return None
        began = process_time()
        pair = self._compared_at(point)
        if distance > _FAR and process_time() - began > _COSTLY:
            self._reach = distance
        return pair

    def _compared_at(self, point: Point) -> list[Any] | None:
        try:
            pair = self._at(point)
            if all(isinstance(side, int | Number) and not isinstance(side, bool) for side in pair):
                pair = [number_in(side) for side in pair]
                return pair if self._differ(*pair) else None
            verdict = judge_equal(pair[0], pair[1], self._depth).verdict
        except (DomainError, LimitError, Undecided):
            return None
        except AstragalError as error:
            self.complaint = self.complaint or error
            return None
        self.defined += 1
        self.agreeing += verdict != "undecided"
        return pair if verdict == "false" else None

    def _differ(self, x: Number, y: Number) -> bool:
        self.has_counted_digits = True
        if x.is_infinite or y.is_infinite or standing_of(x) == standing_of(y) == "exact":
            is_equal = x == y
            self.defined += 1
            self.agreeing += is_equal
            return not is_equal
        gap, have = x - y, None
        for bits in (effort * self._depth.bits for effort in _EFFORTS):
            if (ball := ball_at(gap, bits)).is_finite():
                if not ball.contains(0):
                    return True
                have = _common_digits(ball, [ball_at(side, bits) for side in (x, y)], self._depth.digits)
                if have >= self._depth.digits or standing_of(gap) in ROUGH:
                    break
        if have is not None:
            self.defined += 1
            owes_digits = standing_of(gap) == "numerical" and self._depth.digits_asked
            if have >= self._depth.digits or (have > 0 and standing_of(gap) in ROUGH and not owes_digits):
                self.agreeing += 1
                self.digits = min(self.digits, have)
        return False


def _common_digits(gap: arb, sides: list[arb], most: int) -> int:
    """Return how many digits the sides share; or how many places, if both may be zero."""
    if gap.is_zero():
        return most
    first = max((leading_power(side) for side in sides if not side.contains(0)), default=-1)
    with working(64):
        return first - leading_power(2 * gap)


def _refuted(point: Point, pair: list[Any], trial: _Trial, remaining: Iterator[Point]) -> Finding:
    place = ", ".join(f"{name} = {describe(Number(value))}" for name, value in point.items())
    if not all(isinstance(side, Number) for side in pair):
        finding = judge_equal(pair[0], pair[1], Depth())
    else:
        finding = different(pair[0], pair[1], with_ratio=not point)
        finding = finding.adding(_steady_ratio(pair, trial, remaining) if point else "")
    return finding.at(place) if point else finding


def _steady_ratio(pair: list[Number], trial: _Trial, remaining: Iterator[Point]) -> str:
    """Name the ratio of the sides if it is simple, and the same at the next points where they differ."""
    if any(side.is_infinite or rational_of(abs(side)) == 0 for side in pair):
        return ""
    ratio = pair[0] / pair[1]
    others = 0
    for point in islice(remaining, 4 * _FEWEST_POINTS):
        other = trial.difference_at(point)
        if other is None or not all(isinstance(side, Number) and not side.is_infinite for side in other):
            continue
        if not ball_at(other[0] - ratio * other[1], 128).contains(0):
            return ""
        others += 1
        if others == _OTHER_POINTS:
            return f"{text}, as at other points" if (text := simple_ratio(*pair)) else ""
    return ""
