"""Judging one value against what a paper says of it."""

from collections.abc import Iterable
from math import log10
from typing import Any, NamedTuple

from flint import arb, fmpq

from astragal.base.errors import InputError, Undecided, shortened
from astragal.base.limits import DIGITS
from astragal.base.scope import working
from astragal.language.values import plain
from astragal.numbers import decide
from astragal.numbers.balls import NAN, magnitude
from astragal.numbers.functions import sqrt
from astragal.numbers.graph import ball_at, narrowing
from astragal.numbers.number import Number, describe
from astragal.numbers.printed import Printed
from astragal.numbers.records import Conjecture
from astragal.numbers.rounding import Rounded, Rule
from astragal.series.series import Series, as_series

_WEAK = ("given", "numerical", "conjectured")


class Finding(NamedTuple):
    verdict: str
    detail: str = ""
    right: str | None = None  # the right value, for a claim that is off
    place: str | None = None  # where it first goes wrong


def resting_on(finding: Finding, standings: Iterable[str]) -> Finding:
    """Say if the finding rests on something unproved. Only a given value, taken as a premise, can still prove anything."""
    weak = [standing for standing in _WEAK if standing in set(standings)]
    if not weak or "rests on" in finding.detail:
        return finding
    unproved: tuple[str, ...] = ("true",) if "numerical" in weak else ()
    unproved += ("true", "exact", "rounded", "truncated") if "conjectured" in weak else ()
    detail = "; ".join(filter(None, [finding.detail, f"rests on a {' and a '.join(weak)} value"]))
    return finding._replace(verdict="agrees" if finding.verdict in unproved else finding.verdict, detail=detail)


def _number(value: Any) -> Number:
    if isinstance(value, Conjecture) and value._range is None:
        raise Undecided(f"the fit has {value.statement}")
    if isinstance(value, str | bool):
        raise InputError(f"the value is {describe(value)}, not a number")
    return value._number() if isinstance(value, Conjecture) else Number(value)


def judge_stated(value: Any, stated: Printed, trials: int | None, deviation: Number | None) -> Finding:
    x = _number(value)
    finding = _at_its_places(1 / x if stated.odds else x, stated)
    if finding.verdict == "false" and trials and not x._infinite:
        if deviation is None and not 0 <= x <= 1:
            raise InputError("for a mean, 'trials' needs 'deviation': the standard deviation of one trial")
        error = (sqrt(x * (1 - x)) if deviation is None else deviation) / sqrt(trials)
        off = abs((1 / stated.digits.value if stated.odds else stated.digits.value) - x)
        away = f"; {(off / error).digits(2)} standard errors away" if error else ""
        finding = finding._replace(verdict="sampling" if off <= 3 * error else "false", detail=finding.detail + away)
    if stated.bare_integer and finding.verdict != "false":
        note = "checked to no decimal places; use 'equals' to claim the integer itself"
        finding = finding._replace(detail="; ".join(filter(None, [finding.detail, note])))
    return resting_on(finding, [getattr(value, "standing", "exact")])


def _at_its_places(x: Number, stated: Printed) -> Finding:
    if x._infinite:
        return Finding("false", f"the value is {x}", str(x))
    v, unit, places = stated.digits.value, stated.unit, -stated.digits.exponent
    if stated.error is not None:
        tests = [("rounded", lambda: abs(x - v) <= stated.error)]
    else:
        tests = [
            ("rounded", lambda: abs(x - v) <= unit / 2 if x.standing != "given" else _rounds_to(x, stated)),
            ("truncated", lambda: (x >= v if v > 0 else x <= v if v < 0 else True) and abs(x - v) < unit),
        ]
    open_question = False
    for verdict, test in tests:
        try:
            if test():
                return Finding(verdict, "within the stated error" * (stated.error is not None))
        except Undecided:
            open_question = True
    if open_question:
        return Finding("undecided", f"the value, {x!r}, does not settle the stated digits")
    shift = 2 * stated.percent
    right = _digits_at(x, places + 2).shifted(shift)
    text = "1 in " * stated.odds + (right.positional() if abs(right.leading) < 7 else str(right)) + "%" * stated.percent
    place = _first_difference(stated.digits.shifted(shift), right)
    return Finding("false", f"the value is {text}; first wrong: {place}", text, place)


def _rounds_to(x: Number, stated: Printed) -> bool:
    """A given value's own digits count as right, though its interval reaches the boundaries of rounding."""
    own = (
        x._operation == decide.GIVEN
        and x._arguments[2] == stated.digits
        and x._arguments[1] - x._arguments[0] <= stated.unit
    )
    return own or abs(x - stated.digits.value) <= stated.unit / 2


def _digits_at(x: Number, places: int) -> Rounded:
    for count in (places, places + 1):  # one of two neighbouring places is not a tie
        try:
            rounded = decide.rounded(x, Rule(count, places=True))
            return rounded if rounded.mantissa or x._rational == 0 else x._rounded(3)
        except Undecided:
            continue
    return decide.rounded(x, Rule(places, places=True)) if x.standing == "enclosed" else x._rounded(20)


def _first_difference(stated: Rounded, right: Rounded) -> str:
    if stated.mantissa * right.mantissa < 0:
        return "the sign"
    width = max(stated.leading, right.leading) + 1
    first, second = ("0" * (width - x.leading - 1) + x.figures for x in (stated, right))
    power = (
        width - 1 - next((i for i, (a, b) in enumerate(zip(first, second)) if a != b), min(len(first), len(second)) - 1)
    )
    return f"decimal place {-power}" if power < 0 else "the units" if power == 0 else f"the 10^{power} place"


def judge_equal(left: Any, right: Any, digits: int, order: int) -> Finding:
    left, right = plain(left), plain(right)
    if isinstance(left, Series) or isinstance(right, Series):
        return _equal_series(left, right, order)
    if isinstance(left, tuple | list | range) and isinstance(right, tuple | list | range):
        if len(left) != len(right):
            return Finding("false", f"the value has {len(left)} entries, not {len(right)}")
        return combined(
            ((f"entry {i}", judge_equal(a, b, digits, order)) for i, (a, b) in enumerate(zip(left, right), 1))
        )
    if any(side is None or isinstance(side, str | bool) for side in (left, right)):
        return (
            Finding("exact")
            if type(left) is type(right) and left == right
            else Finding("false", f"the value is {describe(left)}", describe(left))
        )
    standings = [getattr(side, "standing", "exact") for side in (left, right)]
    return resting_on(_equal_numbers(_number(left), _number(right), digits), standings)


def combined(findings: Iterable[tuple[str, Finding]]) -> Finding:
    """Return the first counterexample, or else the weakest finding."""
    order = ("exact", "true", "checked", "rounded", "truncated", "agrees", "sampling", "undecided")
    weakest, where = Finding("exact"), ""
    for place, finding in findings:
        if finding.verdict == "false":
            return finding._replace(detail=": ".join(filter(None, [f"at {place}", finding.detail])))
        if (order.index(finding.verdict), bool(finding.detail)) > (order.index(weakest.verdict), bool(weakest.detail)):
            weakest, where = finding, place
    return (
        weakest._replace(detail=f"at {where}: {weakest.detail}")
        if weakest.verdict in ("sampling", "undecided")
        else weakest
    )


def _equal_numbers(x: Number, y: Number, digits: int) -> Finding:
    DIGITS.require(digits)
    if x._infinite or y._infinite or (x._rational is not None and y._rational is not None):
        return Finding("exact") if x == y else _different(x, y)
    bits, difference, ball = digits * 10 // 3 + 8, x - y, NAN
    sizes = [decide.accurate_ball(side, 16) for side in (x, y)]
    if any(size.is_zero() for size in sizes) and not all(size.contains(0) for size in sizes):
        return _different(x, y)  # however small, a number that is proved not to be zero has no digit in common with it
    scale = max((magnitude(size) for size in sizes if not size.contains(0)), default=None)
    # To agree is to differ by at most half a unit in the last digit asked for. Without a scale, the digits are places.
    largest = max(sizes, key=lambda size: arb(0) if size.contains(0) else size.abs_upper())
    unit, first = ("places", -1) if scale is None else ("digits", _leading_power(largest))
    for ball in narrowing(difference, bits + 8):
        with working(64):
            tolerance = arb(10) ** (first + 1 - digits) / 2
            if abs(ball) > tolerance:
                return _different(x, y)
            if abs(ball) <= tolerance:
                return Finding("agrees", f"to {digits} {unit}, unproved")
    have = first - _leading_power(2 * ball.abs_upper()) if ball.is_finite() else 0
    if difference.standing == "enclosed" or have < 1:
        return Finding("undecided", f"the two sides are not known to {digits} {unit}")
    return Finding("agrees", f"to {min(have, digits)} {unit} only, unproved")


def _leading_power(x: arb) -> int:
    with working(64 + magnitude(x).bit_length()):
        return int(x.abs_upper().log_base(10).upper().floor().fmpz())


def _different(x: Number, y: Number) -> Finding:
    if x._infinite or y._infinite or y._rational == 0 or x._rational == 0:
        return Finding("false", f"the value is {shortened(str(x))}", str(x))
    gap = (
        next(ball for ball in narrowing(x - y, 0) if not ball.contains(0))
        if (x - y)._rational is None
        else ball_at(x - y, 64)
    )
    places = 3 - int(magnitude(gap.abs_lower()) * log10(2))
    mine, theirs = _digits_at(x, places), _digits_at(y, places)
    text, place = str(x) if x._rational is not None else str(mine), _first_difference(theirs, mine)
    return Finding("false", f"the value is {shortened(text)}; first wrong: {place}", text, place)


def _equal_series(left: Any, right: Any, order: int) -> Finding:
    f, g = as_series(left), as_series(right)
    if f is None or g is None:
        raise InputError(f"a series cannot be compared with {describe(left if f is None else right)}")
    difference = f - g
    whole = difference._length is not None and difference._length <= 10**5
    position = difference._first_term(None if whole else max(int((order - difference._shift).ceil()), 0))
    if position is None:
        if difference._known is not None and difference._shift + difference._known < order:
            return Finding("undecided", f"the series agree, but are known only {difference._searched()}")
        return Finding("exact") if whole else Finding("checked", f"below q^{order}")
    first = difference._shift + position
    if difference._modulus:
        f, g = f % difference._modulus, g % difference._modulus
    place = f"q^{first}" if fmpq(first).q == 1 else f"q^({first})"
    return Finding(
        "false", f"the coefficient of {place} is {describe(f[first])}, not {describe(g[first])}", str(f[first]), place
    )
