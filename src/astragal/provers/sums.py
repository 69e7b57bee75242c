"""Sums of terms with rational coefficients, multiplied out."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import replace
from math import prod

from flint import fmpq

from astragal.base.errors import Undecided
from astragal.base.limits import PROOF_PAIRS, PROOF_TERMS
from astragal.base.splitting import by_squaring
from astragal.provers.products import Rational
from astragal.provers.terms import Atom, Dissection, Term, term_of
from astragal.series.factored import plain


class Sum:
    """Like terms are collected, and none has the coefficient zero. Iterating gives (term, coefficient)."""

    def __init__(self, pairs: Iterable[tuple[Term, Rational]] = ()) -> None:
        totals: dict[Term, fmpq] = {}
        for term, coefficient in pairs:
            totals[term] = totals.get(term, fmpq(0)) + coefficient
        self._coefficients = {term: c for term, c in totals.items() if c}
        PROOF_TERMS.require(len(self))

    @staticmethod
    def of(term: Term, coefficient: Rational = 1) -> Sum:
        return Sum([(term, coefficient)])

    def __iter__(self) -> Iterator[tuple[Term, fmpq]]:
        return iter(self._coefficients.items())

    def __len__(self) -> int:
        return len(self._coefficients)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Sum) and self._coefficients == other._coefficients

    def __hash__(self) -> int:
        return hash(frozenset(self._coefficients))

    def __add__(self, other: Sum) -> Sum:
        return Sum([*self, *other])

    def __mul__(self, other: Sum) -> Sum:
        PROOF_PAIRS.require(len(self) * len(other))
        return Sum((s * t, c * d) for s, c in self for t, d in other)

    def __pow__(self, n: int) -> Sum:
        """For n ≥ 0."""
        return by_squaring(self, n) if n else Sum.of(Term())

    def at_power(self, j: int) -> Sum:
        return Sum((term.at_power(j), c) for term, c in self)

    def at_minus(self) -> Sum:
        return sum((_at_minus(term, c) for term, c in self), Sum())

    def dissect(self, step: int, residue: Rational) -> Sum:
        return Sum((dissected, c) for term, c in self for dissected in _dissected(term, step, residue))


def _at_minus(term: Term, coefficient: fmpq) -> Sum:
    if term.power.denominator != 1:
        raise Undecided("a fractional power of q has no value at -q")
    plain_part = Sum.of(Term(term.power, term.product.at_minus()), -coefficient if term.power % 2 else coefficient)
    return prod((_atom_at_minus(atom) ** n for atom, n in term.atoms), start=plain_part)


def _atom_at_minus(atom: Atom) -> Sum:
    """f(−q) is twice the even part of f(q), less f(q)."""
    if atom.scale % 2 == 0:
        return Sum.of(term_of(atom))
    even_part = Sum.of(term_of(replace(atom, scale=1)), 2).dissect(2, 0).at_power(2 * atom.scale)
    return even_part + Sum.of(term_of(atom), -1)


def _dissected(term: Term, step: int, residue: Rational) -> list[Term]:
    """Return Σ c(step·n + residue)·qⁿ, as one term or none."""
    offset = plain(residue - term.power)
    if not isinstance(offset, int):
        raise Undecided("a dissection does not fit the powers of q")
    periods, first = divmod(offset, step)
    inner, in_front = replace(term, power=0), Term(-periods)
    if inner == Term():
        return [] if first else [in_front]
    if step == 1:
        return [in_front * inner]
    if earlier := inner.lone_dissection:
        merged = Dissection(earlier.inner, earlier.step * step, earlier.step * first + earlier.residue)
        return [in_front * term_of(merged)]
    if not inner.product.is_modular:
        raise Undecided("a dissected product is not modular")
    return [in_front * term_of(Dissection(inner, step, first))]
