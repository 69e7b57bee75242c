"""Reading the graph of a term t(k) as a sum of hypergeometric terms: those with a rational ratio t(k+1)/t(k)."""

from __future__ import annotations

import operator
from dataclasses import dataclass
from functools import reduce
from math import prod
from typing import Any

from flint import fmpq, fmpq_poly

from astragal.analysis.function import Function
from astragal.functions import exp, golden_ratio, sqrt
from astragal.numbers import arithmetic
from astragal.numbers.compare import is_surely_less
from astragal.numbers.complexes import COMPLEX_POWER, RECTANGULAR
from astragal.numbers.graph import arguments_of, is_constant, operation_of, rational_of, variable_of
from astragal.numbers.number import Number
from astragal.numbers.pairs import I, on_the_axis

_MOST_TERMS, _MOST_DEGREE = 64, 400
_ONE = Number(1)


class NotHypergeometric(Exception):
    pass


@dataclass(frozen=True)
class Rational:
    """A rational function of k, in lowest terms."""

    top: fmpq_poly
    bottom: fmpq_poly

    @staticmethod
    def of(top: Any, bottom: Any = 1) -> Rational:
        top, bottom = fmpq_poly([1]) * top, fmpq_poly([1]) * bottom
        if bottom.is_zero() or max(top.degree(), bottom.degree()) > _MOST_DEGREE:
            raise NotHypergeometric
        common = top.gcd(bottom)
        common *= (bottom // common).leading_coefficient()
        return Rational(top // common, bottom // common)

    def __add__(self, other: Rational) -> Rational:
        return Rational.of(self.top * other.bottom + other.top * self.bottom, self.bottom * other.bottom)

    def __mul__(self, other: Rational) -> Rational:
        return Rational.of(self.top * other.top, self.bottom * other.bottom)

    def inverse(self) -> Rational:
        return Rational.of(self.bottom, self.top)

    def at(self, scale: int, shift: int) -> Rational:
        """Return this function of scale·k + shift."""
        k = fmpq_poly([shift, scale])
        return Rational.of(self.top(k), self.bottom(k))

    @property
    def degree(self) -> int:
        return self.top.degree() - self.bottom.degree()


_UNIT = Rational.of(1)


@dataclass(frozen=True)
class Term:
    """factor(k)·core(k), where core(k+1) = z·ratio(k)·core(k)."""

    factor: Rational
    core: Number = _ONE
    z: Number = _ONE
    ratio: Rational = _UNIT

    def __mul__(self, other: Term) -> Term:
        cores = [core for core in (self.core, other.core) if core is not _ONE]
        core = reduce(operator.mul, cores) if cores else _ONE  # `_collected` knows a core by its identity
        return Term(self.factor * other.factor, core, self.z * other.z, self.ratio * other.ratio)

    def value(self, k: int) -> Number:
        return Function(self.core).at(k) * (self.factor.top(k) / self.factor.bottom(k))

    def step(self) -> Rational:
        """Return the whole term's ratio, without z."""
        return self.ratio * self.factor.at(1, 1) * self.factor.inverse()


class Reading:
    """A function's terms, and an index `regular` from which no divisor, factor or ratio in them has a zero or pole."""

    def __init__(self, function: Function, start: int) -> None:
        self.regular = start
        self._known: dict[int, list[Term]] = {}
        for step in function.steps:
            self._known[id(step)] = self._read(step)
        self.terms = self._of(function.body)
        for term in self.terms:
            self._avoid(term.factor.top, term.factor.bottom)

    def _avoid(self, *polynomials: fmpq_poly) -> None:
        for p in polynomials:
            self.regular = max([self.regular, *(int(root) + 1 for root, _ in p.roots() if root.q == 1)])

    def _of(self, x: Any) -> list[Term]:
        if not is_constant(x):
            return self._known[id(x)]
        return [Term(_UNIT, x)] if rational_of(x) is None else _collected([Term(Rational.of(rational_of(x)))])

    def _read(self, x: Any) -> list[Term]:
        operation, arguments = operation_of(x), arguments_of(x)
        assert operation is not None
        if variable_of(x) is x:
            return [Term(Rational.of(fmpq_poly([0, 1])))]
        if operation in (arithmetic.SUM, arithmetic.DIFFERENCE, arithmetic.NEGATIVE):
            last = _product(self._of(arguments[-1]), [Term(Rational.of(1 if operation == arithmetic.SUM else -1))])
            return _collected(last if len(arguments) == 1 else self._of(arguments[0]) + last)
        if operation == arithmetic.PRODUCT:
            return _product(*map(self._of, arguments))
        if operation == arithmetic.QUOTIENT:
            return _product(self._of(arguments[0]), self._inverse(self._of(arguments[1])))
        if operation == RECTANGULAR:
            return _collected(self._of(arguments[0]) + _product(self._of(arguments[1]), [Term(_UNIT, I)]))
        if operation in (arithmetic.RATIONAL_POWER, COMPLEX_POWER) and not is_constant(arguments[0]):
            return self._power(self._of(arguments[0]), rational_of(Number(arguments[1])))
        if operation == COMPLEX_POWER and is_surely_less(Number(0), abs(arguments[0])):
            return [Term(_UNIT, x, _real_if_it_is(arguments[0] ** self._slope(arguments[1])))]
        if operation == arithmetic.REAL_POWER and variable_of(arguments[0]) is None and rational_of(arguments[0]) != 0:
            slope, _ = self._linear(arguments[1])
            if slope.q == 1 or arguments[0] > 0:
                return [Term(_UNIT, x, arguments[0] ** slope)]
        if operation.name == "exp":
            return [Term(_UNIT, x, _real_if_it_is(exp(self._slope(arguments[0]))))]
        if operation.name == "gamma":
            return [Term(_UNIT, x, ratio=self._gamma(*self._linear(arguments[0])))]
        if operation.name == "fibonacci":
            return self._fibonacci(arguments[0])
        if operation.name in ("binomial", "rising"):
            (a, b), (c, d) = map(self._linear, arguments)
            if operation.name == "rising":
                return [Term(_UNIT, x, ratio=self._gamma(a + c, b + d) * self._gamma(a, b).inverse())]
            if c >= 0 and (a >= c or a == 0):  # elsewhere the value at negative integers is a convention
                below = self._gamma(c, d + 1) * self._gamma(a - c, b - d + 1)
                return [Term(_UNIT, x, ratio=self._gamma(a, b + 1) * below.inverse())]
        raise NotHypergeometric

    def _power(self, base: list[Term], exponent: fmpq | None) -> list[Term]:
        if exponent is None or exponent.q != 1 or abs(exponent) > _MOST_DEGREE:
            raise NotHypergeometric
        factor = base if exponent >= 0 else self._inverse(base)
        result = [Term(_UNIT)]
        for _ in range(abs(int(exponent))):
            result = _product(result, factor)
        return result

    def _inverse(self, terms: list[Term]) -> list[Term]:
        if len(terms) != 1:
            raise NotHypergeometric
        (t,) = terms
        self._avoid(t.factor.top)
        return [Term(t.factor.inverse(), t.core if t.core is _ONE else 1 / t.core, 1 / t.z, t.ratio.inverse())]

    def _fibonacci(self, index: Number) -> list[Term]:
        """At a whole index n it is (φⁿ − ψⁿ)/√5, where ψ = 1 − φ."""
        slope, offset = self._linear(index)
        if slope.q != 1 or offset.q != 1:
            raise NotHypergeometric
        bases = (golden_ratio, 1), (1 - golden_ratio, -1)
        return [Term(Rational.of(side), base**index / sqrt(5), base**slope) for base, side in bases]

    def _linear(self, x: Number) -> tuple[fmpq, fmpq]:
        terms = self._of(x) or [Term(Rational.of(0))]
        p = terms[0].factor.top
        if len(terms) > 1 or terms[0].core is not _ONE or terms[0].factor.bottom != 1 or p.degree() > 1:
            raise NotHypergeometric
        return p[1], p[0]

    def _slope(self, x: Number) -> Number:
        """Return a for x = a·k + b, where a and b may be irrational."""
        terms = self._of(x)
        if any(not is_constant(t.core) or t.factor.bottom != 1 or t.factor.degree > 1 for t in terms):
            raise NotHypergeometric
        return sum((t.core * t.factor.top[1] for t in terms), Number(0))

    def _gamma(self, a: fmpq, b: fmpq) -> Rational:
        """Return Γ(a(k+1) + b)/Γ(ak + b)."""
        if a.q != 1 or abs(a) > _MOST_DEGREE:
            raise NotHypergeometric
        factors = [fmpq_poly([b + j, a]) for j in range(min(int(a), 0), max(int(a), 0))]
        self._avoid(*factors)
        return Rational.of(prod(factors)) if a >= 0 else Rational.of(1, prod(factors))


def _real_if_it_is(z: Number) -> Number:
    real = on_the_axis(z)
    return z if real is None else real


def _product(first: list[Term], second: list[Term]) -> list[Term]:
    return _collected([a * b for a in first for b in second])


def _collected(terms: list[Term]) -> list[Term]:
    """Add up the terms that have the very same core."""
    by_core: dict[int, Term] = {}
    for t in terms:
        same = by_core.get(id(t.core))
        by_core[id(t.core)] = Term(same.factor + t.factor, t.core, t.z, t.ratio) if same else t
    if len(by_core) > _MOST_TERMS:
        raise NotHypergeometric
    return [t for t in by_core.values() if not t.factor.top.is_zero()]
