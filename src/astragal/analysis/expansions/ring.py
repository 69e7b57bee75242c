"""Expansions, with their sums, products and bounds."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import cached_property
from math import ceil, inf

from flint import acb, arb, fmpq

from astragal.analysis.expansions import monomials
from astragal.analysis.expansions.failures import NoExpansion, TooShort, TooWide
from astragal.analysis.expansions.laurent import Laurent, Scalar, added
from astragal.analysis.expansions.monomials import ONE, Monomial, Scale, modulus, over, shifted, times, trend
from astragal.base.scope import working
from astragal.numbers.balls import Ball, complex_error, hull
from astragal.numbers.number import Number

BOUND_BITS = 53  # bounds need no more

_MOST_SCALES = 8  # of different sizes; smaller ones go into the remainder
_MOST_FAMILIES = 256  # beyond those that the order explains
_MOST_CANCELLED = 64  # coefficients in a row

Term = tuple[Monomial, Laurent]
Bound = tuple[Monomial, arb]  # something of modulus at most the number times the positive monomial


class End:
    """The range x ≥ cutoff ≥ 4, or the integers in it, on which expansions hold; and how many powers of t they keep."""

    def __init__(self, cutoff: int, order: int, at_integers: bool = False) -> None:
        self.cutoff, self.order, self.at_integers = cutoff, order, at_integers
        self.scales = min(order, _MOST_SCALES)
        with working(BOUND_BITS):
            self.log = arb(cutoff).log().lower()
            self.ts = hull(arb(0), 1 / arb(cutoff))
        self._suprema: dict[Monomial, arb] = {ONE: arb(1)}

    def supremum(self, monomial: Monomial) -> arb:
        if monomial not in self._suprema:
            with working(BOUND_BITS):
                self._suprema[monomial] = monomials.supremum(monomial, self.log)
        return self._suprema[monomial]

    def bound(self, family: Monomial, laurent: Laurent) -> Bound:
        with working(BOUND_BITS):
            return modulus(shifted(family, laurent.start)), laurent.poly(self.ts).abs_upper()

    def term(self, monomial: Monomial, coefficient: Scalar = 1) -> Expansion:
        return Expansion(self, [(monomial, Laurent.of([coefficient]))])

    def constant(self, value: Scalar) -> Expansion:
        return self.term(ONE, value)


class Expansion:
    """A function on an End. It is the sum of its `terms`, and of something within the sum of its `errors`."""

    def __init__(self, end: End, terms: Iterable[Term] = (), errors: Iterable[Bound] = ()) -> None:
        self.end = end
        kept, dropped = _truncated(end, terms)
        sums = {family: added(summands) for family, summands in kept.items()}
        self.terms = {family: laurent for family, laurent in sums.items() if laurent}
        self.errors = _folded(end, [*errors, *dropped])
        if len(self.terms) > _MOST_FAMILIES + 8 * end.order:
            raise NoExpansion
        if len(self.terms) + len(self.errors) > end.scales:
            self._drop_small_scales()

    def _drop_small_scales(self) -> None:
        scales = {modulus(monomial).scale for monomial in (*self.terms, *self.errors)}
        if len(scales) <= self.end.scales:
            return
        ranked = sorted(scales, key=lambda scale: monomials.by_growth(Monomial(scale)), reverse=True)
        small = set(ranked[self.end.scales :])
        bounds = [self.end.bound(*term) for term in self.terms.items() if modulus(term[0]).scale in small]
        bounds += [bound for bound in self.errors.items() if bound[0].scale in small]
        self.terms = {family: p for family, p in self.terms.items() if modulus(family).scale not in small}
        errors = [bound for bound in self.errors.items() if bound[0].scale not in small]
        self.errors = _folded(self.end, [*errors, as_one_bound(self.end, bounds)])

    def lifted(self, other: Expansion | Scalar) -> Expansion:
        return other if isinstance(other, Expansion) else self.end.constant(other)

    def __add__(self, other: Expansion | Scalar) -> Expansion:
        return total(self.end, [self, self.lifted(other)])

    def __mul__(self, other: Expansion | Scalar) -> Expansion:
        other = self.lifted(other)
        terms = [(times(f, g), p * q) for f, p in self.terms.items() for g, q in other.terms.items()]
        errors = []
        if self.errors:
            errors += _products(self.errors.items(), other.majorant)
        if other.errors:
            errors += _products(self.term_bounds, other.errors.items())
        return Expansion(self.end, terms, errors)

    __radd__ = __add__
    __rmul__ = __mul__

    def __neg__(self) -> Expansion:
        return Expansion(self.end, [(family, -p) for family, p in self.terms.items()], self.errors.items())

    def __sub__(self, other: Expansion | Scalar) -> Expansion:
        other = self.lifted(other)
        negated = [(family, -p) for family, p in other.terms.items()]
        return Expansion(self.end, [*self.terms.items(), *negated], [*self.errors.items(), *other.errors.items()])

    def __rsub__(self, other: Scalar) -> Expansion:
        return self.lifted(other) - self

    def conjugate(self) -> Expansion:
        terms = [(monomials.conjugate(family), p.conjugate()) for family, p in self.terms.items()]
        return Expansion(self.end, terms, self.errors.items())

    @property
    def real(self) -> Expansion:
        terms = []
        for family, p in self.terms.items():
            if monomials.is_positive(family):
                terms.append((family, p.mapped(lambda c: c.real)))
            else:
                half = p.scaled(fmpq(1, 2))
                terms += [(family, half), (monomials.conjugate(family), half.conjugate())]
        return Expansion(self.end, terms, self.errors.items())

    @cached_property
    def term_bounds(self) -> list[Bound]:
        return list(_folded(self.end, [self.end.bound(*term) for term in self.terms.items()]).items())

    @property
    def majorant(self) -> list[Bound]:
        return [*self.term_bounds, *self.errors.items()]

    def at_most(self, factor: arb | int = 1) -> Expansion:
        """Return the expansion of anything whose modulus is at most `factor` times that of this."""
        return Expansion(self.end, [], [(monomial, factor * size) for monomial, size in self.majorant])

    @property
    def is_zero(self) -> bool:
        return not self.terms and not self.errors

    @property
    def vanishes(self) -> bool:
        """Is it proved to tend to zero?"""
        return all(trend(monomial) < 0 for monomial in (*self.starts(), *self.errors))

    def starts(self) -> list[Monomial]:
        """Return the first monomial of each family."""
        return [shifted(family, p.start) for family, p in self.terms.items()]

    def supremum(self) -> arb:
        with working(BOUND_BITS):
            return sum((size * self.end.supremum(monomial) for monomial, size in self.majorant), arb(0)).upper()

    def range(self) -> acb:
        """Enclose every value."""
        centre, rest = self.apart(ONE, 0)
        return centre[0] + complex_error(rest.supremum())

    def as_constant(self) -> Number | None:
        if self.is_zero:
            return Number(0)
        if self.errors or list(self.terms) != [ONE] or (self.terms[ONE].start, self.terms[ONE].stop) != (0, 1):
            return None
        return self.terms[ONE].exact(0)

    def apart(self, family: Monomial, j: int) -> tuple[Laurent, Expansion]:
        """Return the coefficient of family·t^j, as a constant polynomial; and all the rest."""
        p = self.terms.get(family) or Laurent.of([])
        others = [term for term in self.terms.items() if term[0] != family]
        rest = Expansion(self.end, [*others, (family, p.below(j)), (family, p.since(j + 1))], self.errors.items())
        return p.since(j).below(j + 1).shifted(-j), rest

    def tidied(self, matters: Callable[[Monomial], bool]) -> Expansion:
        """Return it with each family's first coefficient proved not to be zero, wherever its monomial matters."""
        terms = []
        for family, p in self.terms.items():
            limit = p.start + _MOST_CANCELLED
            while p and p[p.start].contains(0) and matters(shifted(family, p.start)):
                if p.start > limit:
                    raise NoExpansion
                p = p.decided()
            terms.append((family, p))
        if all(p is self.terms[family] for family, p in terms):
            return self
        return Expansion(self.end, terms, self.errors.items())

    def leading(self) -> tuple[Monomial, Laurent, Expansion]:
        """Return M, a constant c ≠ 0 and the rest, such that this is c·M + rest, and no part of the rest outgrows M."""
        f = self
        while f.terms:
            size = modulus(monomials.largest(f.starts()))
            greatest = {start for start in f.starts() if modulus(start) == size}
            tidy = f.tidied(greatest.__contains__)
            if tidy is f:
                break
            f = tidy
        if not f.terms or any(monomials.compared(error, size) > 0 for error in f.errors):
            raise TooShort if f.errors else NoExpansion
        rivals = [(family, p) for family, p in f.terms.items() if modulus(shifted(family, p.start)) == size]
        family, p = max(rivals, key=lambda term: term[1].poly[0].abs_upper())
        return shifted(family, p.start), *f.apart(family, p.start)

    def at_the_cutoff(self) -> tuple[Ball, arb]:
        """Return the sum of the terms there, and a bound on the rest."""
        x = arb(self.end.cutoff)
        values = (monomials.value_of(family, x) * p.poly(1 / x) / x**p.start for family, p in self.terms.items())
        return sum(values, acb(0)), Expansion(self.end, [], self.errors.items()).supremum()


def total(end: End, summands: Iterable[Expansion]) -> Expansion:
    summands = list(summands)
    terms = [term for f in summands for term in f.terms.items()]
    return Expansion(end, terms, [bound for f in summands for bound in f.errors.items()])


def as_one_bound(end: End, bounds: list[Bound]) -> Bound:
    top = monomials.largest(monomial for monomial, _ in bounds)
    with working(BOUND_BITS):
        size = sum((size * end.supremum(over(monomial, top)) for monomial, size in bounds), arb(0))
    if not size.is_finite():
        raise TooWide
    return top, size.upper()


def _products(first: Iterable[Bound], second: Iterable[Bound]) -> list[Bound]:
    return [(times(m, n), a * b) for m, a in first for n, b in second]


def _truncated(end: End, terms: Iterable[Term]) -> tuple[dict[Monomial, list[Laurent]], list[Bound]]:
    """Sort the terms into families. On each scale, keep `order` powers of t from the first, and bound the others."""
    placed = []
    firsts: dict[Scale, float] = {}
    for monomial, p in terms:
        if p:
            family, steps = monomials.family_of(monomial, end.at_integers)
            scale = modulus(family).scale
            placed.append((family, scale, p.shifted(steps)))
            firsts[scale] = min(firsts.get(scale, inf), p.start + steps + family.power.about)
    kept, dropped = defaultdict(list), []
    for family, scale, p in placed:
        stop = ceil(firsts[scale] + end.order - family.power.about - monomials.PAST_A_TIE)
        if p.start < stop:
            kept[family].append(p if p.stop <= stop else p.below(stop))
        if p.stop > stop:
            dropped.append(end.bound(family, p.since(stop)))
    return kept, dropped


def _folded(end: End, bounds: list[Bound]) -> dict[Monomial, arb]:
    """Join each bound to a larger one where that loses nothing at the cutoff: where their ratio falls all the way."""
    folded: dict[Monomial, arb] = {}
    if not bounds:
        return folded
    log = float(end.log)
    with working(BOUND_BITS):
        for monomial, size in sorted(bounds, key=lambda bound: (bound[0].power.about, -bound[0].logs.about)):
            if not size.is_finite():
                raise TooWide
            if size.is_zero():
                continue
            target, share = monomial, arb(1)
            for larger in folded:
                falls = monomial.logs.about - larger.logs.about <= (monomial.power.about - larger.power.about) * log
                if falls and larger.scale == monomial.scale and end.supremum(over(monomial, larger)).is_finite():
                    target, share = larger, end.supremum(over(monomial, larger))
                    break
            folded[target] = (folded.get(target, 0) + size * share).abs_upper()
    return folded
