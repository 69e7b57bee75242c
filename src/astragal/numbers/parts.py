"""The digits of a complex number: each part correctly rounded, or else proved to be small."""

from dataclasses import dataclass
from math import ceil, log2
from typing import Any

from flint import arb, fmpq, fmpz

from astragal.base.errors import Undecided
from astragal.base.limits import DIGITS
from astragal.numbers import decide
from astragal.numbers.balls import NAN, Ball, leading_power
from astragal.numbers.exact import is_narrow, settling, suspected_zero
from astragal.numbers.graph import narrowing, require_constant, taken
from astragal.numbers.rounding import Rounded, Rule
from astragal.numbers.standings import ROUGH

# If neither part is told from zero, nothing gives a scale. Then the search goes this many places further down.
_PLACES_WITHOUT_A_SCALE = 200


@dataclass(frozen=True)
class Vanishing:
    """A part that is within 10^power of zero, and is not proved to be zero."""

    power: int

    @property
    def bound(self) -> Rounded:
        return Rounded(fmpz(1), self.power)

    def __str__(self) -> str:
        return f"(0 ± 1e{fmpz(self.power)})"


Part = Rounded | Vanishing


def rounded_parts(z: Any, rule: Rule) -> tuple[Part, Part]:
    """Round both parts. One that is not told from zero at twice the digits of the whole is Vanishing."""
    require_constant(z)
    DIGITS.require(abs(rule.count))
    z = taken(z)
    if rule.places:
        return decide.rounded(z.real, rule), decide.rounded(z.imag, rule)
    whole = _leading_ball(z, rule)
    if whole.contains(0):
        power = -2 * rule.count - _PLACES_WITHOUT_A_SCALE
    else:
        power = leading_power(whole) - 2 * rule.count
    return _part(z.real, rule, power), _part(z.imag, rule, power)


def _bits(rule: Rule) -> int:
    return ceil(rule.count * log2(10))


def _leading_ball(z: Any, rule: Rule) -> Any:
    ball: Ball = NAN
    for ball in settling(z, narrowing(z, _bits(rule)), suspected_zero):
        if isinstance(ball, fmpq):
            return arb(0)
        if ball.rel_accuracy_bits() > _bits(rule) or _is_below(ball, -2 * rule.count - _PLACES_WITHOUT_A_SCALE):
            break
    if not ball.is_finite():
        raise Undecided(decide.NOT_FINITE)
    return ball


def _is_below(ball: Any, power: int) -> bool:
    return ball.is_zero() or leading_power(ball) < power


def _part(x: Any, rule: Rule, power: int) -> Part:
    ball: Ball = NAN
    was_narrow = False  # after a narrow ball, `settling` has had its turn
    for ball in settling(x, narrowing(x, _bits(rule)), suspected_zero):
        if isinstance(ball, fmpq) or ball.is_zero():
            return rule.of_rational(fmpq(0))
        if not ball.contains(0):
            return decide.rounded(x, rule)
        if was_narrow and _is_below(ball, power):
            return Vanishing(power)
        was_narrow = is_narrow(ball)
    if not ball.is_finite():
        raise Undecided(decide.NOT_FINITE)
    if x._standing not in ROUGH and not _is_below(ball, power):
        raise Undecided("the enclosure does not narrow; an argument may lie on a cut, and is not proved to")
    return Vanishing(max(power, leading_power(ball) + 1))


def joined(real: str, imag: str, unit: str = "*I") -> str:
    """Write a complex number, given the text of its parts."""
    sign = "-" if imag.startswith("-") else "+"
    return f"{real} {sign} {imag.removeprefix('-')}{unit}"
