"""Limits: the constant term of an expansion, or else numerical."""

from collections.abc import Callable
from contextlib import suppress

from flint import arb, ctx, fmpq

from astragal.analysis import trials
from astragal.analysis.acceleration import MOST_BITS, ball_of_a_call, is_dear_to_call, sequence_limit
from astragal.analysis.expansions import verdicts
from astragal.analysis.expansions.constants import constant
from astragal.analysis.expansions.effort import Approach, Rest
from astragal.analysis.expansions.elementary import Factored
from astragal.analysis.expansions.evaluation import NotRealThere, expanded
from astragal.analysis.expansions.failures import Diverges, NoExpansion, TooShort, Unsteady
from astragal.analysis.expansions.monomials import ONE, T, X, is_positive, trend
from astragal.analysis.expansions.ring import End, Expansion
from astragal.analysis.function import Function, as_callable, trace
from astragal.analysis.held import held_in, is_provably_zero
from astragal.analysis.integration import patience
from astragal.analysis.levels import TooCoupled
from astragal.base.errors import DomainError, InputError, NotReal, Undecided
from astragal.base.scope import working
from astragal.numbers.balls import NAN, Ball
from astragal.numbers.decide import require_existence
from astragal.numbers.graph import ball_at, is_complex, is_constant, require_real, same, taken
from astragal.numbers.number import Number, Real, describe, inf, node
from astragal.numbers.operation import Mode, Operation, Values
from astragal.numbers.pairs import as_complex, rectangular
from astragal.numbers.standings import keeps_standing, unnoted, weakened, weakest

_SIDES = {None: (1, -1), "+": (1,), "-": (-1,)}
_REACHES = (16, 2**100)  # a branch in the function must go one way for all x beyond one of these
_BITS = 128
_FAR = 2**8
_FITTED_BITS, _VAST_BITS = 12, (16, 32, 64, 256, 2**16)  # of n
_FARTHEST = 2**20  # cutoff, where a constant is found from values there
_SPACING = fmpq(99, 70)  # of real points, so that they do not keep step with anything whole
_UNSETTLED = "the function has no expansion there, and its values do not settle numerically"
_AS_A_SEQUENCE = "; for the limit of the sequence, give integers=True"


@keeps_standing
def limit(f: Callable[[Number], Real], point: Real, side: str | None = None, *, integers: bool = False) -> Number:
    """The limit of f(x) as the real x tends to the point: from above if `side` is "+", and from below if it is "-".

    It is exact or enclosed, or ±inf, if f has an expansion there; otherwise it is numerical. At infinity x is whole if
    `integers` says so, or if f makes sense only then. A side on which f is not real is left out.

    >>> limit(lambda x: (1 + 2 * x) / (3 * x - 1), inf)
    2/3 (exact)
    """
    f, place = as_callable(f), taken(Number(point))
    require_real(place, "the point of a limit")
    if not is_constant(place):
        raise InputError(f"the point of a limit must be a constant, not {describe(place)}")
    if not isinstance(side, str | None) or side not in _SIDES:
        raise InputError(f'the side must be "+" or "-", not {describe(side)}')
    if place.is_infinite:
        return _at_infinity(f if place > 0 else lambda x: f(-x), integers)
    if integers:
        raise InputError("only a limit at infinity can be taken over the integers")
    values = [value for way in _SIDES[side] if (value := _at_a_point(f, place, way)) is not None]
    if not values:
        raise NotReal("the function has no real value near the point")
    return values[0] if len(values) == 1 else _common(*values)


def _common(above: Number, below: Number) -> Number:
    standing = weakest([above.standing, below.standing])
    if above.is_infinite or below.is_infinite:
        if above.is_infinite and below.is_infinite and above == below:
            return weakened(above, standing)
    elif same(above, below) or is_provably_zero(above - below):
        return weakened(above, standing)
    elif ball_at(above - below, MOST_BITS).contains(0):
        return weakened(above, "numerical")
    error = Undecided if standing == "numerical" else DomainError
    raise error(f'the limit from above is {above}, and from below {below}; choose one with side="+" or side="-"')


def _at_infinity(f: Callable[[Number], Real], integers: bool) -> Number:
    def ends(far: int) -> tuple[Number, Number]:
        return Number(far), inf

    if not integers:
        with suppress(NotRealThere):  # as with (−1)^n
            function = _traced(f, ends)
            if (value := _by_an_expansion(function, inf, 1, at_integers=False)) is not None:
                return value
            if not _needs_integers(f):
                return _numerical_over_the_reals(f, function)
    function = _traced(f, ends, is_whole=True)
    try:
        value = _by_an_expansion(function, inf, 1, at_integers=True)
    except NotRealThere:
        raise NotReal("the function has no real value far out") from None
    return _numerical(f, Number, function) if value is None else value


def _needs_integers(f: Callable[[Number], Real]) -> bool:
    """Does it fail between two integers at which it works?"""

    def works_at(x: Number) -> bool:
        with suppress(InputError, TypeError):
            require_existence(Number(f(x)))
            return True
        return False

    return not works_at(Number(_FAR + 1 / _SPACING)) and works_at(Number(_FAR)) and works_at(Number(_FAR + 1))


def _numerical_over_the_reals(f: Callable[[Number], Real], function: Function | None) -> Number:
    """The integers may be special to it, so they are looked at too."""
    with suppress(Undecided):
        value = _numerical(f, lambda n: n * _SPACING, function)
        if ball_at(value - _numerical(f, Number, function), MOST_BITS).contains(0):
            return value
    raise Undecided(_UNSETTLED + _AS_A_SEQUENCE)


def _at_a_point(f: Callable[[Number], Real], place: Number, way: int) -> Number | None:
    """Return the limit from one side, or None if the function is proved not to be real there."""

    def ends(far: int) -> tuple[Number, Number]:
        other = place + fmpq(way, far)
        return (place, other) if way > 0 else (other, place)

    function = _traced(f, ends)
    try:
        value = _by_an_expansion(function, place, way, at_integers=False)
        return _numerical(f, lambda n: place + way / (n * _SPACING), function) if value is None else value
    except NotRealThere:
        return None
    except NotReal:
        side = "above" if way > 0 else "below"
        raise Undecided(
            f"the function has no expansion {side} the point, and is not real at some place there"
        ) from None


def _traced(
    f: Callable[[Number], Real], ends: Callable[[int], tuple[Number, Number]], is_whole: bool = False
) -> Function | None:
    for far in _REACHES:
        try:
            return trace(f, *ends(far), is_whole=is_whole)
        except TooCoupled:
            raise
        except Exception:  # if the fault is its own, it comes out when f is called on a number
            continue
    return None


def _near(function: Function, place: Number, way: int, end: End) -> Expansion:
    x = end.term(X) if place.is_infinite else end.term(T, way) + place
    return expanded(function, x).tidied(lambda monomial: trend(monomial) >= 0 and monomial != ONE)


def _by_an_expansion(function: Function | None, place: Number, way: int, at_integers: bool) -> Number | None:
    if function is None:
        return None
    is_real = not is_complex(function.body)
    try:
        with working(_BITS):
            value = Approach(lambda end: _value(_near(function, place, way, end), is_real), 0, at_integers).result
    except Diverges:
        over = _AS_A_SEQUENCE if place.is_infinite and not at_integers else ""
        raise DomainError(f"there is no finite limit{over}") from None
    except NotRealThere:
        raise
    except NoExpansion:
        return None
    if value.is_infinite:
        return weakened(value, function.standing)
    if held_in(value):
        return node(_LIMIT if is_real else _COMPLEX_LIMIT, function, Function(place), way, at_integers)
    return weakened(_simplest(value) if is_real else as_complex(value), function.standing)


def _simplest(value: Number) -> Number:
    with unnoted():
        try:
            rational = constant(value.real).rational
        except NoExpansion:  # it is too large or too small to be looked up
            rational = None
    return value.real if rational is None else Number(rational)


def _value(f: Expansion, is_real: bool) -> Number:
    first, rest = f.apart(ONE, 0)
    if rest.vanishes:
        return first.exact(0)
    if is_real and any(is_positive(monomial) and trend(monomial) > 0 for monomial in f.starts()):
        factored = Factored(f)
        with suppress(Unsteady):
            if is_positive(factored.monomial):
                return factored.side() * inf
    raise Diverges if verdicts.has_no_limit(f) else TooShort


def _on_balls(mode: Mode, function: Function, place: Function, way: int, at_integers: bool) -> Ball:
    """A constant that has no formula is known as well as the expansion is at its cutoff."""

    def attempt(end: End) -> Rest:
        first, rest = _near(function, place.body, way, end).apart(ONE, 0)
        if not rest.vanishes:
            raise TooShort
        return Rest(first[0], first[0].rad())

    try:
        with working(ctx.prec + trials.BITS):
            approach = Approach(attempt, 0, at_integers)
            approach.refine(arb((1, trials.BITS - ctx.prec)), ctx.prec, _FARTHEST)
    except NoExpansion:
        return NAN
    return approach.result.value if mode is Mode.COMPLEX else approach.result.value.real


_LIMIT = Operation("limit", _on_balls, patience=patience)
_COMPLEX_LIMIT = Operation("complex limit", _on_balls, values=Values.COMPLEX, patience=patience)


def _numerical(f: Callable[[Number], Real], point: Callable[[Number], Number], function: Function | None) -> Number:
    """Extrapolate f(point(n))."""

    def at(n: int) -> Real:
        return f(point(Number(n)))

    is_cheap = function is not None and not function.is_dear
    if is_complex(Number(at(_FAR))):
        value = rectangular(_fitted(lambda n: at(n).real, is_cheap), _fitted(lambda n: at(n).imag, is_cheap))
    else:
        value = _fitted(at, is_cheap)
    if function is not None and is_cheap and _strays(function, point, value):
        raise Undecided(_UNSETTLED)
    return value


def _fitted(at: Callable[[int], Real], is_cheap: bool) -> Number:
    def ball(n: int) -> arb:
        return ball_of_a_call(at(n))

    with working(MOST_BITS):
        value = trials.settled(sequence_limit(ball, not is_cheap and is_dear_to_call(ball)))
    if value is None:
        raise Undecided(_UNSETTLED)
    return value


def _strays(function: Function, point: Callable[[Number], Number], value: Number) -> bool:
    """Is it farther from the value at some vast n than where it was fitted?"""

    def distance(bits: int) -> arb:
        with working(_BITS + min(bits, MOST_BITS)):
            return abs(function.on(ball_at(point(Number(2) ** bits), ctx.prec)) - ball_at(value, ctx.prec))

    near = distance(_FITTED_BITS)
    return any(distance(bits) > near for bits in _VAST_BITS)
