"""The normal form of a statement's side: a sum of terms, times powers of other sums."""

from __future__ import annotations

from collections.abc import Mapping
from math import prod

from flint import fmpq

from astragal.base.errors import Undecided
from astragal.base.limits import PROOF_TERMS
from astragal.provers.expansion import Expander
from astragal.provers.products import Product, Rational
from astragal.provers.sums import Sum
from astragal.provers.terms import Eisenstein, Term, term_of
from astragal.series.factored import plain
from astragal.series.graph import shift_of, terms
from astragal.series.leading import first_term

Monomial = tuple[fmpq, int]  # c·q^k

_LATEST_FIRST_TERM = 256


class Quotient:
    """top·Π base^exponent. Each base starts with 1, and each exponent is negative or a fraction."""

    def __init__(self, top: Sum, factors: Mapping[Sum, Rational] | None = None) -> None:
        self.top = top
        self.factors: dict[Sum, Rational] = {}
        for base, exponent in (factors or {}).items():
            if exponent.denominator == 1 and exponent >= 0:
                self.top *= base ** int(exponent)
            elif top:
                self.factors[base] = plain(exponent)

    @staticmethod
    def monomial(coefficient: Rational, power: Rational) -> Quotient:
        return Quotient(Sum.of(Term(plain(power)), coefficient))

    @staticmethod
    def eisenstein(weight: int) -> Quotient:
        if weight == 2:
            raise Undecided("eisenstein(2), which is the Lambert series of n, is not modular")
        return Quotient(Sum.of(term_of(Eisenstein(weight))))

    @staticmethod
    def pochhammer(first: Monomial, ratio: Monomial) -> Quotient:
        """(c·q^k; b·q^step)∞, for k ≥ 1."""
        (c, k), (b, step) = first, ratio
        if abs(c) != 1 or abs(b) != 1:
            raise Undecided("a product has a factor 1 - c*q^k with c other than 1 and -1")
        if b == -1:
            square = fmpq(1), 2 * step
            return Quotient.pochhammer(first, square) * Quotient.pochhammer((-c, k + step), square)
        least = (k - 1) % step + 1
        PROOF_TERMS.require((k - least) // step)
        product = Product.block(least, step)
        if c == -1:  # 1 + x = (1 − x²)/(1 − x)
            product = product.at_power(2) * product**-1
        missing = (Quotient(Sum.of(Term()) + Sum.of(Term(j), -c)) ** -1 for j in range(least, k, step))
        return prod(missing, start=Quotient(Sum.of(Term(0, product))))

    @staticmethod
    def theta(first: Monomial, second: Monomial) -> Quotient:
        """Ramanujan's f(a, b), by Jacobi's triple product."""
        (c, j), (d, k) = first, second
        sign, step = c * d, j + k
        if abs(c) != 1 or abs(d) != 1:
            raise Undecided("a theta function has an argument c*q^k with c other than 1 and -1")
        # f(a, b) = a^(n(n+1)/2)·b^(n(n−1)/2)·f(a·(ab)ⁿ, b/(ab)ⁿ), and this n brings a's power into [0, step).
        n = -(j // step)
        up, down = n * (n + 1) // 2, n * (n - 1) // 2
        in_front = Quotient.monomial(c ** (up % 2) * d ** (down % 2), j * up + k * down)
        c, j, d, k = c * sign ** (n % 2), j + n * step, d * sign ** (n % 2), k - n * step
        if j == 0:  # the first factor of (−a; ab)∞ is a number
            in_front *= Quotient.monomial(1 + c, 0)
            c, j = c * sign, step
        starts = (-c, j), (-d, k), (sign, step)
        return prod((Quotient.pochhammer(start, (sign, step)) for start in starts), start=in_front)

    def __add__(self, other: Quotient) -> Quotient:
        if not self.top or not other.top:
            return self if self.top else other
        common = {}
        for base in self.factors | other.factors:
            mine, theirs = self.factors.get(base, 0), other.factors.get(base, 0)
            if (mine - theirs).denominator != 1:
                raise Undecided("a root of a sum is added to something else")
            common[base] = min(mine, theirs)
        return Quotient(self._over(common) + other._over(common), common)

    def _over(self, common: Mapping[Sum, Rational]) -> Sum:
        return Quotient(self.top, {base: self.factors.get(base, 0) - least for base, least in common.items()}).top

    def __mul__(self, other: Quotient) -> Quotient:
        bases = self.factors | other.factors
        return Quotient(self.top * other.top, {b: self.factors.get(b, 0) + other.factors.get(b, 0) for b in bases})

    def __pow__(self, exponent: Rational) -> Quotient:
        """A fractional power needs a series that starts with 1."""
        factors = {base: e * exponent for base, e in self.factors.items()}
        if exponent.denominator == 1 and exponent >= 0:
            return Quotient(self.top ** int(exponent), factors)
        coefficient, power = self.first_term()
        in_front = Sum.of(Term(plain(power * exponent)), coefficient**exponent.numerator)
        unit = self.top * Sum.of(Term(plain(-power)), 1 / coefficient)
        match list(unit):
            case [(Term(atoms=atoms, product=product), _)] if not atoms:
                return Quotient(in_front * Sum.of(Term(0, product**exponent)), factors)
        return Quotient(in_front, factors | {unit: factors.get(unit, 0) + exponent})

    def first_term(self) -> tuple[fmpq, fmpq]:
        """Return the first coefficient that is not zero, and its exponent."""
        (term, coefficient), *others = self.top
        if not others and not term.atoms:
            return coefficient, fmpq(term.power)
        series = Expander().series(self.top)
        if (position := first_term(series, _LATEST_FIRST_TERM)) is None:
            raise Undecided(f"a divisor or a root starts with {_LATEST_FIRST_TERM} terms that cancel")
        return terms(series, position + 1)[position], shift_of(series) + position

    def compose(self, sign: int, k: int) -> Quotient:
        """At sign·q^k."""

        def moved(total: Sum) -> Quotient:
            return Quotient((total if sign == 1 else total.at_minus()).at_power(k))

        powers = (moved(base) ** exponent for base, exponent in self.factors.items())
        return prod(powers, start=moved(self.top))

    def dissect(self, step: int, residue: Rational) -> Quotient:
        if self.factors:
            raise Undecided("a dissected series has a sum in its denominator, or under a root")
        return Quotient(self.top.dissect(step, residue))
