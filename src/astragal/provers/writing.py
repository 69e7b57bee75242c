"""A statement's side as an expression, in the few words that a certificate may use."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from math import prod

from flint import fmpq

from astragal.base.limits import CERTIFICATE_TEXT
from astragal.provers.products import Rational
from astragal.provers.quotients import Monomial, Quotient
from astragal.provers.sums import Sum
from astragal.provers.terms import Atom, Dissection, Term

_NAMED_THETAS = {("q", "q"): "theta3()", ("-q", "-q"): "theta4()"}


@dataclass(frozen=True)
class _Summand:
    """scale·q^power·Π factor^exponent."""

    scale: fmpq
    power: Rational = 0
    factors: Mapping[str, Rational] = field(default_factory=dict)

    def __str__(self) -> str:
        powers = [("q", self.power), *self.factors.items()]
        above = [_raised(base, exponent) for base, exponent in powers if exponent > 0]
        below = [_raised(base, -exponent) for base, exponent in powers if exponent < 0]
        if abs(self.scale.p) != 1 or not above:
            above.insert(0, str(abs(self.scale.p)))
        if self.scale.q != 1:
            below.insert(0, str(self.scale.q))
        text = "*".join(above)
        if below:
            text += f"/{below[0]}" if len(below) == 1 else f"/({'*'.join(below)})"
        return f"-{text}" if self.scale < 0 else text


_ONE = _Summand(fmpq(1))


def _raised(base: str, exponent: Rational) -> str:
    if exponent.denominator != 1:
        return f"{base}^({exponent})"
    return base if exponent == 1 else f"{base}^{exponent}"


class Written:
    """A sum, as it was built: nothing is multiplied out. It has the operations of a Quotient, and str() gives its text."""

    def __init__(self, *summands: _Summand) -> None:
        CERTIFICATE_TEXT.require(sum(len(base) + 1 for summand in summands for base in ["q", *summand.factors]))
        self._summands = summands

    def __str__(self) -> str:
        first, *others = map(str, self._summands or [0])
        return first + "".join(f" - {text[1:]}" if text[0] == "-" else f" + {text}" for text in others)

    @staticmethod
    def monomial(coefficient: Rational, power: Rational) -> Written:
        return Written(_Summand(fmpq(coefficient), power)) if coefficient else Written()

    @staticmethod
    def eisenstein(weight: int) -> Written:
        return _factor(f"eisenstein({weight})")

    @staticmethod
    def pochhammer(first: Monomial, ratio: Monomial) -> Written:
        if first == ratio and first[0] == 1:
            return _factor(f"euler({first[1]})")
        return _factor(f"pochhammer({Written.monomial(*first)}, {Written.monomial(*ratio)})")

    @staticmethod
    def theta(first: Monomial, second: Monomial) -> Written:
        a, b = str(Written.monomial(*first)), str(Written.monomial(*second))
        if (a, b) == ("1", "q^2"):
            return Written.monomial(1, fmpq(-1, 4)) * _factor("theta2()")
        return _factor(_NAMED_THETAS.get((a, b), f"theta({a}, {b})"))

    def __add__(self, other: Written) -> Written:
        return Written(*self._summands, *other._summands)

    def __mul__(self, other: Written) -> Written:
        if not self._summands or not other._summands:
            return Written()
        a, b = self._as_summand(), other._as_summand()
        if a == _ONE:
            return other
        if b == _ONE:
            return self
        factors = {base: a.factors.get(base, 0) + b.factors.get(base, 0) for base in [*a.factors, *b.factors]}
        return Written(_Summand(a.scale * b.scale, a.power + b.power, {base: e for base, e in factors.items() if e}))

    def __pow__(self, exponent: Rational) -> Written:
        if exponent == 1 or not self._summands:
            return self
        a = self._as_summand() if exponent.denominator == 1 else _Summand(fmpq(1), 0, {self._as_base(): 1})
        factors = {base: e * exponent for base, e in a.factors.items()}
        return Written(_Summand(a.scale**exponent.numerator, a.power * exponent, factors))

    def compose(self, sign: int, k: int) -> Written:
        method = f".compose({Written.monomial(sign, k)})"
        if sign == -1:  # the factors may have fractional powers of q
            return _factor(self._as_base() + method)
        a = self._as_summand()
        return Written(_Summand(a.scale, a.power * k, {base + method: e for base, e in a.factors.items()}))

    def dissect(self, step: int, residue: Rational) -> Written:
        return _factor(f"{self._as_base()}.dissect({step}, {residue})")

    def _as_summand(self) -> _Summand:
        return self._summands[0] if len(self._summands) == 1 else _Summand(fmpq(1), 0, {f"({self})": 1})

    def _as_base(self) -> str:
        """The text, in brackets unless it is one factor."""
        text = str(self)
        if re.fullmatch("[-0-9/]+", text):  # a number has no methods of a series
            return f"({text}*q^0)"
        return text if text in self._as_summand().factors else f"({text})"


def _factor(text: str) -> Written:
    return Written(_Summand(fmpq(1), 0, {text: 1}))


def written(quotient: Quotient) -> Written:
    powers = (written_sum(base) ** exponent for base, exponent in quotient.factors.items())
    return prod(powers, start=written_sum(quotient.top))


def written_sum(total: Sum) -> Written:
    return sum((written_term(term, c) for term, c in total), Written())


def written_term(term: Term, coefficient: Rational = 1) -> Written:
    result = Written.monomial(coefficient, term.power)
    for (first, step), r in term.product.blocks.items():
        result *= Written.pochhammer((fmpq(1), first), (fmpq(1), step)) ** r
    return prod(sorted((_written_atom(atom) ** n for atom, n in term.atoms), key=str), start=result)


def _written_atom(atom: Atom) -> Written:
    if isinstance(atom, Dissection):
        result = written_term(atom.inner).dissect(atom.step, atom.residue)
    else:
        result = Written.eisenstein(atom.weight)
    return result if atom.scale == 1 else result.compose(1, atom.scale)
