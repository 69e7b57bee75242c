"""Integers and Numbers."""

import math
from dataclasses import replace
from typing import Any

from flint import fmpq, fmpz

from astragal.base.errors import InputError, Undecided
from astragal.language.values import plain
from astragal.numbers import decide
from astragal.numbers.formatting import DEFAULT_DIGITS
from astragal.numbers.graph import rational_of, taken
from astragal.numbers.number import Number, whole
from astragal.numbers.rounding import Rounded, Rule
from astragal.numbers.standings import weakest
from astragal.numbers.typed import typing_of
from astragal.present.cells import Cell, Style, decimal_cell, exact_cell, uncertain_cell
from astragal.present.looks import Look, present
from astragal.present.markup import decimal_latex, in_a_notebook, rational_latex
from astragal.present.plots import COORDINATE_DIGITS

_DOUBLE = 2**53  # floats, and so JSON's readers, lose the digits of a larger integer
_ALL_GIVEN_DIGITS = 100
_MOST_TERMINATING = 15  # digits
_PLACES_NEAR_ZERO = 13


@present.register(int)
class NumberLook(Look):
    states_standing = True

    def __init__(self, value: Any) -> None:
        super().__init__(Number(value))
        self.standing: str = self.value.standing
        # A number may be a known fraction, and yet rest on an unproved decision.
        self.rational = rational_of(taken(self.value))

    @property
    def _is_exact_integer(self) -> bool:
        return self.standing == "exact" and self.rational is not None and self.rational.q == 1

    def text(self, rule: Rule) -> str:
        x = self.value
        if self._is_exact_integer:
            return str(x)
        if x.is_infinite or (self.rational is not None and self.rational.q == 1):
            return f"{x} ({self.standing})"
        digits = f"{decide.rounded(x, rule)} ({self.standing})"
        return digits if self.rational is None else f"{x} = {digits}"

    def answer(self, rule: Rule) -> str:
        return f"{self.value} (exact)" if self._is_exact_integer else self.text(rule)

    def data(self, rule: Rule) -> Any:
        if not self._is_exact_integer:
            return self.answer_data(rule)
        return int(self.value) if abs(self.value) < _DOUBLE else str(self.value)

    def answer_data(self, rule: Rule) -> dict[str, Any]:
        x = self.value
        exact = str(x) if self.standing == "exact" else None
        if x.is_infinite:
            decimal = lower = upper = x
        else:
            decimal = decide.rounded(x, rule)
            lower, upper = self._bounds(decimal, rule)
        return {
            "standing": self.standing,
            "exact": exact,
            "decimal": str(decimal),
            "lower": str(lower),
            "upper": str(upper),
        }

    def _bounds(self, rounded: Rounded, rule: Rule) -> tuple[Rounded, Rounded]:
        """These follow from the digits alone, so that they do not depend on the precision that was reached."""
        mantissa, exponent = rounded.mantissa, rounded.exponent
        if not mantissa or (self.rational is not None and rounded.value == self.rational):
            return rounded, rounded
        if rule.mode != "truncate":
            return Rounded(10 * mantissa - 5, exponent - 1), Rounded(10 * mantissa + 5, exponent - 1)
        if mantissa > 0:
            return rounded, Rounded(mantissa + 1, exponent)
        return Rounded(mantissa - 1, exponent), rounded

    def latex(self, digits: int) -> str:
        if self.value.is_infinite:
            return r"\infty" if self.value > 0 else r"-\infty"
        if self.rational is not None:
            return rational_latex(self.rational)
        return decimal_latex(decide.rounded(self.value, Rule(whole(digits, "the number of digits", 1))))

    def notebook(self) -> str:
        return in_a_notebook(self.latex(DEFAULT_DIGITS), self.standing)

    def coordinate(self) -> str:
        x = self.value
        if x.is_infinite:
            return ""
        if self.rational is not None and self.rational.q == 1 and abs(x) < _DOUBLE:
            return str(x)
        try:
            return x.digits(COORDINATE_DIGITS)
        except Undecided:  # zero, or a tie
            return x.places(_PLACES_NEAR_ZERO)

    def cell(self, style: Style) -> Cell:
        return replace(self._unmarked_cell(style), standing=self.standing)

    def _unmarked_cell(self, style: Style) -> Cell:
        x = self.value
        if x.is_infinite:
            return Cell("∞" if x > 0 else "−∞", x.latex(), str(x), "mathematics")
        if self.rational is not None and style.wants_fraction:
            return exact_cell(self.rational, style)
        if (whole_decimal := self._terminating(style)) is not None:
            return decimal_cell(whole_decimal.shifted(style.shift), style, style.name == "percent")
        rule = style.rule(_ALL_GIVEN_DIGITS if self.standing == "given" else None)
        rounded = self.rounded(rule)
        goes_on = style.rounding == "truncate" and self.standing != "given" and rounded.value != self.rational
        return decimal_cell(rounded.shifted(style.shift), style, rule.places, goes_on)

    def rounded(self, rule: Rule) -> Rounded:
        return decide.rounded(self.value, rule)

    def _terminating(self, style: Style) -> Rounded | None:
        """Return all the digits of a short decimal that comes from the author's own, unless a count is asked for."""
        if not style.is_from_decimals or style.has_count or self.rational is None:
            return None
        x = Rule(_MOST_TERMINATING).of_rational(self.rational)
        if x.value != self.rational:
            return Rounded(self.rational.p, 0) if self.rational.q == 1 and x.leading < style.width else None
        keeps_its_units = x.leading < _MOST_TERMINATING and style.name != "scientific"
        while x.mantissa and x.mantissa % 10 == 0 and (x.exponent < 0 or not keeps_its_units):
            x = Rounded(x.mantissa // 10, x.exponent + 1)
        return x

    def cell_with_error(self, style: Style, error: Any) -> Cell:
        stated_error = Number(plain(error))
        size, places = _size_and_places(stated_error)
        if size < 0:
            raise InputError("an error cannot be negative")
        if size == 0:
            return self.cell(style)
        if style.is_from_decimals and style.name == "auto" and not style.has_count and abs(places) > _MOST_TERMINATING:
            style = replace(style, name="scientific")
        if style.has_count:
            rule = style.rule()
        else:
            rule = Rule(places if style.name == "scientific" else max(places, 0), True, style.rounding)
        middle = self.rounded(rule)
        last = middle.exponent
        if typing_of(self.value):  # it is never padded, but its error keeps the places that were wanted
            last = min(last, decide.rounded(self.value, rule).exponent)
        # The error goes up to that place, so that it is never understated.
        shown = Rounded(fmpz(math.ceil(size / fmpq(10) ** last)), last)
        if (typing := typing_of(error)) and typing.digits.exponent > last:
            shown = typing.digits
        standing = weakest([self.standing, stated_error.standing])
        return replace(uncertain_cell(middle, shown, style), standing=standing)


def _size_and_places(error: Number) -> tuple[Number, int]:
    """Return an error, and the place to round at: its last typed or given digit, or else its second."""
    if typing := typing_of(error):
        return error, -typing.digits.exponent
    if error.standing == "given":
        typed = decide.rounded(error, Rule(_ALL_GIVEN_DIGITS))
        return Number(typed.value), -typed.exponent
    if error == 0:
        return error, 0
    places = -decide.rounded(error, Rule(2)).exponent
    rational = rational_of(error)
    has_one_digit = rational is not None and (rational * fmpq(10) ** (places - 1)).q == 1
    return error, places - 1 if has_one_digit else places
