"""An author's own numbers. A decimal from data prints as it was typed, and is rounded, but never padded."""

from dataclasses import replace
from typing import Any

from astragal.numbers.imports import given
from astragal.numbers.literals import read_rational
from astragal.numbers.rounding import Rounded, Rule
from astragal.numbers.typed import TypedDecimal, typing_of
from astragal.present.cells import Cell, Style, decimal_cell, typed_cell
from astragal.present.looks import present
from astragal.present.numbers import NumberLook

_FLOAT_DIGITS = 15


@present.register(TypedDecimal)
class TypedLook(NumberLook):
    def __init__(self, value: TypedDecimal) -> None:
        super().__init__(value)
        typing = typing_of(value)
        assert typing is not None
        self.typing = typing

    def coordinate(self) -> str:
        return self.typing.plain

    def cell(self, style: Style) -> Cell:
        if style.name == "fraction":
            return super().cell(style)
        typed, own = self.typing.digits, self._own(style)
        rounded = self.rounded(own.rule()) if own.has_count else typed
        if rounded == typed and style.name == "auto":
            return typed_cell(self.typing, own)
        is_cut = style.rounding == "truncate" and rounded.value != typed.value
        is_positional = style.places is not None or own.name == "percent" or rounded.exponent <= 0
        return decimal_cell(rounded.shifted(own.shift), own, is_positional, is_cut)

    def cell_with_error(self, style: Style, error: Any) -> Cell:
        return super().cell_with_error(self._own(style), error)

    def rounded(self, rule: Rule) -> Rounded:
        typed = self.typing.digits
        rounded = rule.of_rational(typed.value)
        has_no_digits_to_count = not typed.mantissa and not rule.places
        return typed if rounded.exponent <= typed.exponent or has_no_digits_to_count else rounded

    def _own(self, style: Style) -> Style:
        """Return the style in which it was typed, unless another is asked for."""
        if style.name == "auto" and self.typing.is_percent:
            return replace(style, name="percent")
        has_its_places = style.places is None or self.typing.digits.exponent >= -style.places
        if style.name == "auto" and self.typing.power is not None and has_its_places:
            return replace(style, name="scientific", places=None)
        return style


@present.register(float)
class FloatLook(NumberLook):
    """It is only given, but it rounds as its shortest decimal does: as an interval, 0.55 has no first place."""

    def __init__(self, value: float) -> None:
        super().__init__(given(value))
        self._shortest = repr(float(value))

    def rounded(self, rule: Rule) -> Rounded:
        rounded = rule.of_rational(read_rational(self._shortest))
        return rounded if len(rounded.figures) < _FLOAT_DIGITS else super().rounded(rule)
