"""Weights in sympy's symbols. The arithmetic is FLINT's, and sympy only carries the answers."""

from __future__ import annotations

from collections.abc import Callable
from functools import reduce
from math import prod
from typing import Any

import sympy
from flint import fmpq, fmpq_mpoly_ctx

from astragal.base.errors import InputError, shortened
from astragal.base.limits import BRANCHING_FORMULA_TERMS, SYMBOLIC_POWER
from astragal.base.splitting import by_squaring
from astragal.games.branching.die import Die
from astragal.games.branching.faces import weighted
from astragal.games.branching.symbolic import Element, Symbolic
from astragal.numbers.literals import is_formula, symbols_in
from astragal.numbers.number import Number, describe, formula_of

_MOST_FACTORED_TERMS = 200
_DOUBLE_BITS = 53


class Quotient:
    """A quotient of FLINT's polynomials in several variables, in lowest terms."""

    def __init__(self, top: Any, bottom: Any) -> None:
        common = top.gcd(bottom)
        self.top, self.bottom = top / common, bottom / common

    def _like(self, other: Quotient | int) -> Quotient:
        one = self.bottom.context().constant(1)
        return other if isinstance(other, Quotient) else Quotient(one * other, one)

    def __add__(self, other: Quotient | int) -> Quotient:
        y = self._like(other)
        common = self.bottom.gcd(y.bottom)
        mine, theirs = self.bottom / common, y.bottom / common
        return Quotient(_times(self.top, theirs) + _times(y.top, mine), _times(mine, y.bottom))

    def __mul__(self, other: Quotient | int) -> Quotient:
        y = self._like(other)
        return Quotient(_times(self.top, y.top), _times(self.bottom, y.bottom))

    __radd__, __rmul__ = __add__, __mul__

    def __sub__(self, other: Quotient | int) -> Quotient:
        return self + other * -1

    def __rsub__(self, other: int) -> Quotient:
        return self * -1 + other

    def __truediv__(self, other: Quotient) -> Quotient:
        return self * Quotient(other.bottom, other.top)

    def __rtruediv__(self, other: int) -> Quotient:
        return self._like(other) / self

    def __pow__(self, n: int) -> Quotient:
        return by_squaring(self, n) if n else self._like(1)


def _times(x: Any, y: Any) -> Any:
    dense = prod(int(a + b + 1) for a, b in zip(x.degrees(), y.degrees()))
    BRANCHING_FORMULA_TERMS.require(min(len(x) * len(y), dense))
    return x * y


class InSymbols(Symbolic):
    """Whatever is no arithmetic in a weight, such as exp(−p) or sqrt(2), is carried as one more symbol."""

    def __init__(self, weights: dict[int, Any]) -> None:
        self._weights = weights
        field, fractions = sympy.sfield(list(weights.values()), domain=sympy.QQ)
        self._symbols = field.symbols
        ring = fmpq_mpoly_ctx.get(("x", max(len(self._symbols), 1)), "lex")

        def converted(polynomial: Any) -> Any:
            terms = polynomial.terms()
            return ring.from_dict({powers or (0,): fmpq(int(c.numerator), int(c.denominator)) for powers, c in terms})

        elements = {face: Quotient(converted(x.numer), converted(x.denom)) for face, x in zip(weights, fractions) if x}
        total: Any = sum(elements.values())
        if not elements or total.top == 0:
            raise InputError("the weights add up to zero")
        self.total = self.answer(total)
        super().__init__([elements[face] / total if face in elements else 0 for face in range(max(elements) + 1)])

    def __repr__(self) -> str:
        return repr(self._weights)

    def __reduce__(self) -> tuple[Any, ...]:
        return InSymbols, (self._weights,)

    def answer(self, x: Element) -> Any:
        if not isinstance(x, Quotient):
            return sympy.Integer(x)
        (top, above), (bottom, below) = self._factored(x.top), self._factored(x.bottom)
        return sympy.Mul(_rational(top / bottom), *above, *(1 / factor for factor in below))

    def _factored(self, polynomial: Any) -> tuple[fmpq, list[Any]]:
        scale, factors = polynomial.factor() if len(polynomial) <= _MOST_FACTORED_TERMS else (1, [(polynomial, 1)])
        formulas = []
        for factor, power in factors:
            side = 1 if factor.coeffs()[-1] > 0 else -1  # 1 − p, and not p − 1
            scale *= side ** int(power)
            terms = (_rational(side * c) * self._monomial(powers) for powers, c in factor.terms())
            formulas.append(sympy.Add(*terms) ** int(power))
        return fmpq(scale), formulas

    def _monomial(self, powers: tuple[Any, ...]) -> Any:
        return sympy.Mul(*(symbol ** int(power) for symbol, power in zip(self._symbols, powers)))

    def _is_mean(self, relation: Callable[[Any, Any], Any]) -> Any:
        """Return the condition that m is so related to 1. If it has no symbols, our own arithmetic decides it."""
        mean = self.answer(self.mean)
        return relation(mean, 1) if symbols_in(mean) else relation(Number(mean), 1)

    def if_subcritical(self, finite: Callable[[], Element]) -> Any:
        is_subcritical = self._is_mean(lambda m, one: m < one)
        if is_subcritical is False:
            return sympy.oo
        return sympy.Piecewise((self.answer(finite()), is_subcritical), (sympy.oo, True))

    def _only_ones(self) -> Any:
        """Return the condition that every face is 1. In one symbol, the other chances then have a common factor."""
        if self.highest_face < 1:
            return False
        others = [x.top for face, x in enumerate(self.chances) if face != 1 and isinstance(x, Quotient)]
        if len(self._symbols) == 1 and reduce(lambda x, y: x.gcd(y), others).is_constant():
            return False
        return sympy.Eq(self.answer(self.chances[1]), 1)

    def extinction(self, start: int) -> Any:
        SYMBOLIC_POWER.require(start)
        if self.answer(self.chances[0]) == 0:
            return sympy.Integer(0)
        only_ones = self._only_ones()
        is_sure = self.highest_face <= 1 or self._is_mean(lambda m, one: m <= one)
        if is_sure in (True, sympy.true):
            return sympy.Piecewise((0, only_ones), (1, True))
        blank, a, b = self.root_parts()
        if self.highest_face == 2:
            root = self.answer(blank / a)
        else:
            root = self.answer(2 * blank) / (self.answer(a) + sympy.sqrt(self.answer(a**2 + 4 * b * blank)))
        return sympy.Piecewise((0, only_ones), (1, is_sure), (root**start, True))


def _rational(x: fmpq) -> Any:
    return sympy.Rational(int(x.p), int(x.q))


def in_symbols(listed: list[tuple[int, Any]], are_chances: bool = False) -> Die | Symbolic:
    """Return the die with these pairs of a face and a weight. It is an ordinary one if the symbols cancel."""
    weights: dict[int, Any] = {}
    for face, weight in listed:
        weights[face] = weights.get(face, 0) + _read(face, weight)
    die = InSymbols(weights)
    if are_chances and die.total != 1:
        raise InputError(f"a generating function must be 1 at s = 1, and this is {shortened(str(die.total))}")
    chances = [die.answer(chance) for chance in die.chances]
    return die if any(map(symbols_in, chances)) else weighted(dict(enumerate(map(Number, chances))))


def _read(face: int, weight: Any) -> Any:
    what = f"the weight of face {face}"
    formula = weight if is_formula(weight) else _formula_of(weight, what)
    if not isinstance(formula, sympy.Expr) or formula.has(sympy.I, sympy.oo, -sympy.oo, sympy.zoo, sympy.nan):
        raise InputError(f"{what} must be real and finite, not {shortened(str(formula))}")
    floats = formula.atoms(sympy.Float)
    if any(x._prec > _DOUBLE_BITS for x in floats):
        raise InputError(f"{what} has a rounded number in it; beside a symbol, use sympy's own pi, sqrt and so on")
    formula = formula.xreplace({x: Number(float(x)).to_sympy() for x in floats})  # the decimals that they print as
    unmarked = (x for x in formula.free_symbols if x.is_real is None)
    if formula.xreplace({x: sympy.Dummy(real=True) for x in unmarked}).is_negative:
        raise InputError(f"{what} must not be negative")
    return formula


def _formula_of(x: Number, what: str) -> Any:
    try:
        return formula_of(x)
    except KeyError:
        raise InputError(f"{what} cannot stand beside a symbol: it is {describe(x)}, with no formula") from None
