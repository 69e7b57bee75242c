"""The numbers that a game is solved in: rationals, or rational functions of the symbols in its weights."""

from collections.abc import Iterable
from functools import cache
from typing import Any

from flint import fmpq

from astragal.base.errors import InputError
from astragal.games.custom.rules import exact_formula
from astragal.numbers.graph import rational_of, taken
from astragal.numbers.literals import symbols_in
from astragal.numbers.number import Number, describe


class Field:
    def __init__(self, symbols: Iterable[Any]) -> None:
        self.symbols = sorted(symbols, key=str)
        self.chance = cache(lambda weight, total: self.element(weight) / self.element(total))
        if self.symbols:
            import sympy

            self._field = sympy.field(self.symbols, sympy.QQ)[0]

    def element(self, value: Any) -> Any:
        if symbols_in(value):
            try:
                return self._field.from_expr(exact_formula(value))
            except ValueError:
                raise InputError(f"{value} is not a rational function of its symbols") from None
        if (rational := fmpq(value) if type(value) is int else rational_of(taken(Number(value)))) is None:
            raise InputError(f"a payoff must be exact and finite, not {describe(value)}")
        return self._field(int(rational.p)) / int(rational.q) if self.symbols else rational

    def result(self, element: Any) -> Any:
        """Return a Number, or a sympy formula."""
        return element.as_expr().factor() if self.symbols else Number(element)
