"""A term: a power of q, times a product, times Eisenstein series and dissections. What modularity says of each.

Each has a weight, and a `lead`: the power of q in front that makes it a modular form. proofs/modular.tex has the rules.
"""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass, replace
from functools import cached_property
from math import gcd, prod
from typing import NamedTuple

from flint import fmpq

from astragal.provers.products import ONE, Product, Rational, squarefree_part
from astragal.series.eisenstein import first_coefficient
from astragal.series.factored import plain


class Exponents(NamedTuple):
    """An expansion at a cusp has only the powers q^(order + step·n), for n ≥ 0."""

    order: fmpq
    step: fmpq


@dataclass(frozen=True)
class Term:
    power: Rational = 0
    product: Product = ONE
    atoms: frozenset[tuple[Atom, int]] = frozenset()  # each with its positive exponent

    def __mul__(self, other: Term) -> Term:
        atoms = Counter(dict(self.atoms)) + Counter(dict(other.atoms))
        return Term(plain(self.power + other.power), self.product * other.product, frozenset(atoms.items()))

    def at_power(self, j: int) -> Term:
        atoms = frozenset((replace(atom, scale=atom.scale * j), n) for atom, n in self.atoms)
        return Term(plain(self.power * j), self.product.at_power(j), atoms)

    @property
    def lone_dissection(self) -> Dissection | None:
        """The dissection, if the term is nothing more than that and a power of q."""
        match list(self.atoms):
            case [(Dissection(scale=1) as atom, 1)] if self.product == ONE:
                return atom
        return None

    @cached_property
    def weight(self) -> fmpq:
        return self.product.weight + sum(n * atom.weight for atom, n in self.atoms)

    @cached_property
    def lead(self) -> fmpq:
        return self.product.lead + sum(n * atom.lead for atom, n in self.atoms)

    @property
    def shape(self) -> tuple[Rational, tuple[Product, Product]]:
        """How it differs from a modular form. The quotient of two terms is modular just if their shapes are equal."""
        return plain(self.power - self.lead), self.product.defect

    @property
    def denominator(self) -> int:
        """A common denominator of the coefficients."""
        return prod(atom.denominator**n for atom, n in self.atoms)

    @property
    def character(self) -> int | None:
        """A squarefree χ such that Γ₀ acts through the symbol (χ/·), or None if only Γ₁ is known to act by scalars."""
        characters = [(self.product.character, 1), *((atom.character, n) for atom, n in self.atoms)]
        total = 1
        for character, n in characters:
            if character is None:
                return None
            total *= character ** (n % 2)
        return squarefree_part(total)

    @property
    def translates(self) -> int:
        """How many values of a product `at_cusp` needs."""
        return 1 + sum(atom.translates for atom, _ in self.atoms)

    def at_cusp(self, a: int, c: int) -> Exponents:
        order = self.product.order_at(a, c)
        step = fmpq(gcd(self.product.period, c), self.product.period)
        for atom, n in self.atoms:
            exponents = atom.at_cusp(a, c)
            order += n * exponents.order
            step = step.gcd(exponents.step)
        return Exponents(order, step)


@dataclass(frozen=True)
class Eisenstein:
    """E_weight(q^scale), for an even weight from 4 on."""

    weight: int
    scale: int = 1

    lead = 0
    character = 1
    translates = 1

    @property
    def denominator(self) -> int:
        return int(first_coefficient(self.weight).q)

    def at_cusp(self, a: int, c: int) -> Exponents:
        return Exponents(fmpq(0), fmpq(gcd(self.scale, c) ** 2, self.scale))


@dataclass(frozen=True)
class Dissection:
    """Σ c(step·n + residue)·q^(scale·n), where `inner` is Σ c(n)·qⁿ and 0 ≤ residue < step.

    It is a combination of the values of `inner` at (scale·τ + λ)/step, for 0 ≤ λ < step.
    """

    inner: Term
    step: int
    residue: int
    scale: int = 1

    @property
    def weight(self) -> fmpq:
        return self.inner.weight

    @property
    def lead(self) -> fmpq:
        return self.scale * (self.residue + self.inner.lead) / self.step

    @property
    def denominator(self) -> int:
        return self.inner.denominator

    @property
    def character(self) -> int | None:
        character = self.inner.character
        keeps_its_residue = (24 * self.lead / self.scale).q == 1
        if character is None or not keeps_its_residue:
            return None
        return squarefree_part(character * (self.step * self.scale) ** (int(2 * self.weight) % 2))

    @property
    def translates(self) -> int:
        return self.step * self.inner.translates

    def at_cusp(self, a: int, c: int) -> Exponents:
        translates = []
        for common, cusp in {self._image(shift, a, c) for shift in range(self.step)}:
            stretch = fmpq(common**2, self.scale * self.step)
            order, step = self.inner.at_cusp(*cusp)
            translates.append(Exponents(stretch * order, stretch * step))
        least = min(order for order, _ in translates)
        finest = fmpq(0)
        for order, step in translates:
            finest = finest.gcd(step).gcd(order - least)
        return Exponents(least, finest)

    def _image(self, shift: int, a: int, c: int) -> tuple[int, tuple[int, int]]:
        """Return what cancels in (scale·a/c + shift)/step, and that cusp, or a simpler one where `inner` is the same."""
        top, bottom = self.scale * a + shift * c, self.step * c
        common = gcd(top, bottom)
        top, bottom = top // common, bottom // common
        if self.inner.atoms:
            return common, (top, bottom)
        d = gcd(bottom, self.inner.product.period)
        return common, (top % d, d)


Atom = Eisenstein | Dissection


def term_of(atom: Atom, exponent: int = 1) -> Term:
    return Term(atoms=frozenset([(atom, exponent)]))
