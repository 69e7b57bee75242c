"""Quotients of polynomials in atoms: symbols, constants and calls that are not taken apart.

Let D be the set of points at which the whole expression is defined. On D every atom has a value, every relation and
fact below holds, and no form's denominator is zero. So a form whose numerator reduces to 0 is zero on D.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from math import prod
from typing import Any

from flint import fmpq, fmpq_mpoly_ctx

from astragal.base.splitting import by_squaring
from astragal.numbers.number import Number

Poly = Any  # an fmpq_mpoly

MOST_ATOMS = 96
MOST_DEGREE = 5_000
_MOST_PAIRS = 2_000_000  # of terms, in one product


class OutOfReach(Exception):
    """The normal form would be too large, or the expression is defined nowhere."""


@dataclass(eq=False)
class Atom:
    """What is known of an atom on D. Its value may be complex, as that of exp(ix) is."""

    is_real: bool = True
    is_nonnegative: bool = False
    is_nonzero: bool = False
    is_whole: bool = False
    value: Any = None  # the Number that it is, if that is algebraic
    symbol: str | None = None  # the integer symbol that it counts
    relation: Poly = None  # a polynomial in this atom and earlier ones that is zero
    leading: Poly = None  # the relation's coefficient of this atom's highest power, which is not zero
    log: Callable[[], Form] | None = None  # log|atom|
    power: Callable[[fmpq], Form] | None = None  # atom^r, if the atom is not negative
    exp: Callable[[fmpq], Form] | None = None  # exp(r·atom)
    turn: Callable[[], Form] | None = None  # exp(i·atom)


@dataclass(frozen=True, eq=False)
class Form:
    """top/bottom, reduced by the relations, in lowest terms, and with a leading coefficient of 1 below."""

    field: Field = field(repr=False)
    top: Poly
    bottom: Poly

    def __add__(self, other: Any) -> Form:
        y = self.field.of(other)
        if self.bottom == y.bottom:
            return self.field.quotient(self.top + y.top, self.bottom)
        top = _times(self.top, y.bottom) + _times(y.top, self.bottom)
        return self.field.quotient(top, _times(self.bottom, y.bottom))

    def __mul__(self, other: Any) -> Form:
        y = self.field.of(other)
        return self.field.quotient(_times(self.top, y.top), _times(self.bottom, y.bottom))

    __radd__, __rmul__ = __add__, __mul__

    def __neg__(self) -> Form:
        return Form(self.field, -self.top, self.bottom)

    def __sub__(self, other: Any) -> Form:
        return self + -other

    def __rsub__(self, other: Any) -> Form:
        return -self + other

    def __truediv__(self, other: Any) -> Form:
        """The divisor must be nonzero on D."""
        y = self.field.of(other)
        return self.field.quotient(_times(self.top, y.bottom), _times(self.bottom, y.top))

    def __rtruediv__(self, other: Any) -> Form:
        return self.field.of(other) / self

    def __pow__(self, n: int) -> Form:
        if abs(n) > MOST_DEGREE:
            raise OutOfReach
        result = by_squaring(self, abs(n)) if n else self.field.of(1)
        return result if n >= 0 else 1 / result

    @property
    def rational(self) -> fmpq | None:
        if not (self.top.is_constant() and self.bottom.is_one()):
            return None
        return fmpq(0) if self.top.is_zero() else self.top.leading_coefficient()

    @property
    def integer(self) -> int | None:
        rational = self.rational
        return int(rational) if rational is not None and rational.q == 1 else None

    def equals(self, other: Form) -> bool:
        """True proves it on D. False claims nothing."""
        if self.bottom == other.bottom:
            return bool(self.top == other.top)
        return self.field.reduced(_times(self.top, other.bottom) - _times(other.top, self.bottom))[0].is_zero()


def _times(a: Poly, b: Poly) -> Poly:
    if len(a) * len(b) > _MOST_PAIRS or a.total_degree() + b.total_degree() > 2 * MOST_DEGREE:
        raise OutOfReach
    return a * b


@dataclass
class Field:
    """The atoms so far, and facts about them. `has_grown` says that another pass may do better than the last."""

    atoms: dict[int, Atom] = field(default_factory=dict)  # by the place of their variable
    nonzero: set[str] = field(default_factory=set)  # irreducible polynomials, as text
    signs: dict[str, int] = field(default_factory=dict)  # likewise: +1 for p ≥ 0, and −1 for p ≤ 0
    has_grown: bool = False

    def __post_init__(self) -> None:
        self.ring = fmpq_mpoly_ctx.get(("a", MOST_ATOMS), "lex")
        self.one = self.ring.constant(1)

    def of(self, value: Any) -> Form:
        """Return a form, a rational or a polynomial that is already reduced, as a form."""
        return value if isinstance(value, Form) else Form(self, self.one * value, self.one)

    def new(self, atom: Atom) -> Form:
        """A later atom gets a greater variable, so that dividing by its relation lowers its own degree."""
        place = MOST_ATOMS - 1 - len(self.atoms)
        if place < 0:
            raise OutOfReach
        self.atoms[place] = atom
        return self.of(self.ring.gen(place))

    def new_root(self, atom: Atom, degree: int, value: Form) -> Form:
        """Return a new atom, whose power of this degree is `value`."""
        if degree > MOST_DEGREE:
            raise OutOfReach
        root = self.new(atom)
        atom.relation = value.bottom * root.top**degree - value.top
        atom.leading = value.bottom
        return root

    def reduced(self, p: Poly) -> tuple[Poly, Poly]:
        """Return r, which is reduced, and d, which is nonzero on D, such that p·d = r there."""
        scale = self.one
        for place, atom in reversed(self.atoms.items()):
            if atom.relation is None:
                continue
            steps = p.degrees()[place] // atom.relation.degrees()[place]
            if steps <= 0:
                continue
            if not atom.leading.is_one():
                for _ in range(steps):
                    p, scale = _times(p, atom.leading), _times(scale, atom.leading)
            p %= atom.relation
        return p, scale

    def quotient(self, top: Poly, bottom: Poly) -> Form:
        while True:
            (top, above), (bottom, below) = self.reduced(top), self.reduced(bottom)
            if above.is_one() and below.is_one():
                break
            top, bottom = _times(top, below), _times(bottom, above)  # these involve only earlier atoms
        if bottom.is_zero():
            raise OutOfReach
        if not bottom.is_constant():
            common = top.gcd(bottom)
            top, bottom = top / common, bottom / common
        scale = bottom.leading_coefficient()
        return Form(self, top / scale, bottom / scale)

    def terms(self, p: Poly) -> Iterator[tuple[fmpq, Poly, list[tuple[Atom, int]]]]:
        """Yield each term's coefficient, its monomial, and the atoms in that with their exponents."""
        for exponents, coefficient in p.terms():
            atoms = [(self.atoms[place], int(e)) for place, e in enumerate(exponents) if e]
            yield coefficient, self.ring.term(1, exponents), atoms

    def number(self, x: Form) -> Any:
        """Return x as a Number, or None unless each of its atoms is an algebraic constant."""
        top, bottom = self._number(x.top), self._number(x.bottom)
        return None if top is None or bottom is None else top / bottom

    def _number(self, p: Poly) -> Any:
        total = Number(0)
        for coefficient, _, atoms in self.terms(p):
            values = [atom.value for atom, _ in atoms]
            if any(value is None for value in values):
                return None
            total += prod((value**e for value, (_, e) in zip(values, atoms)), start=Number(coefficient))
        return total

    def atom_of(self, x: Form) -> Atom | None:
        """Return the atom that x is, if it is one."""
        if not x.bottom.is_one() or len(x.top) != 1 or x.top.total_degree() != 1:
            return None
        ((coefficient, _, atoms),) = self.terms(x.top)
        return atoms[0][0] if coefficient == 1 else None

    def factored(self, x: Form) -> tuple[fmpq, list[tuple[Poly, int]]]:
        """Return c and pairs (p, e) with x = c·Π p^e. Each p is irreducible, with a positive leading coefficient."""
        (above, upper), (below, lower) = x.top.factor(), x.bottom.factor()
        return above / below, [*((p, int(e)) for p, e in upper), *((p, -int(e)) for p, e in lower)]

    def is_real(self, p: Poly) -> bool:
        return all(self.atoms[place].is_real for place, degree in enumerate(p.degrees()) if degree > 0)

    def sign_of(self, p: Poly) -> int:
        """Return +1 if p is known to be at least 0, −1 if at most 0, and otherwise 0."""
        return self.signs.get(str(p)) or self._sign_by_terms(p)

    def _sign_by_terms(self, p: Poly) -> int:
        signs = set()
        for coefficient, _, atoms in self.terms(p):
            if not all(atom.is_nonnegative or (atom.is_real and e % 2 == 0) for atom, e in atoms):
                return 0
            signs.add(1 if coefficient > 0 else -1)
        return signs.pop() if len(signs) == 1 else 0

    def is_nonzero(self, p: Poly) -> bool:
        if str(p) in self.nonzero:
            return True
        cannot_cancel = len(p) == 1 or self._sign_by_terms(p) != 0
        return cannot_cancel and any(all(atom.is_nonzero for atom, _ in atoms) for _, _, atoms in self.terms(p))

    def never_vanishes(self, x: Form) -> bool:
        scale, factors = self.factored(x)
        return scale != 0 and all(e < 0 or self.is_nonzero(p) for p, e in factors)

    def strict_sign(self, x: Form) -> int:
        """Return the sign of x, if it is known to be the same and not zero throughout D; and otherwise 0."""
        if not self.never_vanishes(x):
            return 0
        scale, factors = self.factored(x)
        sign = 1 if scale > 0 else -1
        for p, e in factors:
            sign *= self.sign_of(p) if e % 2 else int(self.is_real(p))
        return sign

    def learn_nonzero(self, x: Form) -> None:
        for p, _ in self.factored(x)[1]:
            if not self.is_nonzero(p):
                self.nonzero.add(str(p))
                self.has_grown = True

    def learn_nonnegative(self, x: Form) -> None:
        """If just one factor of x has no known sign, it gets one, unless another may vanish and so leave it free."""
        scale, factors = self.factored(x)
        unknown = [p for p, e in factors if e % 2 and not self.sign_of(p)]
        if len(unknown) != 1 or not all(self.is_real(p) for p, _ in factors):
            return
        sign = 1 if scale > 0 else -1
        for p, e in factors:
            if p != unknown[0]:
                if e > 0 and not self.is_nonzero(p):
                    return
                sign *= self.sign_of(p) if e % 2 else 1
        self.signs[str(unknown[0])] = sign
        self.has_grown = True
