"""Exponentials, roots, absolute values and logarithms, in normal form.

The powers of one base share an atom, its N-th root. When a new denominator makes N grow, a new atom takes over, and the
prover makes another pass.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from math import lcm, prod
from typing import Any

from flint import fmpq, fmpz, fmpz_poly

from astragal.functions.constants import pi
from astragal.functions.exponential import exp
from astragal.functions.identities import algebraic
from astragal.functions.identities.field import MOST_ATOMS, MOST_DEGREE, Atom, Field, Form, OutOfReach, Poly
from astragal.numbers.balls import horner
from astragal.numbers.pairs import I

_HALF = fmpq(1, 2)
_MOST_ALGEBRAIC_TERMS = 5_000


@dataclass
class _Family:
    """The rational powers of one base. make(N) returns a new atom for the power 1/N."""

    field: Field
    make: Callable[[int], Form]
    degree: int = 0
    root: Any = None

    def power(self, r: fmpq) -> Form:
        if not self.degree or self.degree % int(r.q):
            self.field.has_grown |= bool(self.degree)
            self.degree = lcm(self.degree or 1, int(r.q))
            if self.degree > MOST_DEGREE:
                raise OutOfReach
            self.root = self.make(self.degree)
        return self.root ** int(r * self.degree)


class Powers:
    def __init__(self) -> None:
        self.field = Field()
        self.moduli: dict[str, int] = {}  # for an integer symbol: its residue modulo this would simplify something
        self.pi = self.field.new(Atom(is_nonnegative=True, is_nonzero=True))
        self._remembered: list[tuple[Any, tuple[Form, ...], Any]] = []
        self._half_turns = _Family(self.field, self._new_root_of_unity)

    def remembered(self, kind: Any, arguments: tuple[Form, ...], make: Callable[[], Any]) -> Any:
        """Return what was made for this kind of call on equal arguments, or else make it."""
        for known_kind, known, value in self._remembered:
            if known_kind == kind and len(known) == len(arguments) and all(map(Form.equals, known, arguments)):
                return value
        value = make()
        self._remembered.append((kind, arguments, value))
        return value

    def ask_for_residues(self, atoms: list[tuple[Atom, int]], modulus: int) -> None:
        if all(atom.symbol for atom, _ in atoms):
            for atom, _ in atoms:
                assert atom.symbol is not None
                self.moduli[atom.symbol] = lcm(self.moduli.get(atom.symbol, 1), modulus)

    def half_turns(self, r: fmpq) -> Form:
        """Return exp(πi·r)."""
        rest = r - 2 * (r / 2).floor()
        return self._half_turns.power(rest) if rest.q != 1 else self.field.of((-1) ** int(rest))

    def _new_root_of_unity(self, degree: int) -> Form:
        atom = Atom(is_real=False, is_nonzero=True, leading=self.field.one, value=exp(pi / degree * I))
        root = self.field.new(atom)
        atom.relation = horner(fmpz_poly.cyclotomic(2 * degree).coeffs(), root.top)
        return root

    def exp(self, u: Form, imaginary: bool = False) -> Form:
        """Return exp(u) or exp(iu), as a product over the terms of u."""
        field = self.field
        whole, rest = divmod(u.top, u.bottom)
        terms = [(c, field.of(monomial)) for c, monomial, _ in field.terms(whole)]
        terms += [(c, field.quotient(monomial, u.bottom)) for c, monomial, _ in field.terms(rest)]
        one_term = self._turn if imaginary else self._exp
        return prod((one_term(c, m) for c, m in terms), start=field.of(1))

    def _exp(self, c: fmpq, m: Form) -> Form:
        atom = self.field.atom_of(m)
        if atom is not None and atom.exp is not None:
            return atom.exp(c)

        def make(degree: int) -> Form:
            if not (self.field.is_real(m.top) and self.field.is_real(m.bottom)):
                return self.field.new(Atom(is_real=False, is_nonzero=True))
            positive = Atom(is_nonnegative=True, is_nonzero=True)
            positive.log = lambda: m / degree
            positive.power = lambda r: self._exp(r / degree, m)
            return self.field.new(positive)

        return self.remembered("exp", (m,), lambda: _Family(self.field, make)).power(c)

    def _turn(self, c: fmpq, m: Form) -> Form:
        field = self.field
        atom = field.atom_of(m)
        if atom is not None and atom.turn is not None and c.q == 1:
            return atom.turn() ** int(c)
        count = m / self.pi
        if count.rational is not None:
            return self.half_turns(c * count.rational)
        (coefficient, _, atoms), *others = field.terms(count.top)
        is_monomial = count.bottom.is_one() and coefficient == 1 and not others
        is_periodic = is_monomial and all(atom.is_whole for atom, _ in atoms)
        if is_periodic:
            c -= 2 * (c / 2).floor()
            if c == 0:
                return field.of(1)
            self.ask_for_residues(atoms, int((c / 2).q))

        def make(degree: int) -> Form:
            unit = Atom(is_real=False, is_nonzero=True)
            if atom is not None and atom.turn is not None:
                return field.new_root(unit, degree, atom.turn())
            return field.new_root(unit, 2 * degree, field.of(1)) if is_periodic else field.new(unit)

        return self.remembered("turn", (m,), lambda: _Family(field, make)).power(c)

    def absolute(self, u: Form) -> Form:
        """Return |u|, for a real u."""
        scale, factors = self.field.factored(u)
        if all(self.field.is_real(p) for p, _ in factors):
            return prod((self._size(p) ** e for p, e in factors), start=self.field.of(abs(scale)))
        return abs(scale) * self._new_size(u / scale)

    def _size(self, p: Poly) -> Form:
        sign = self.field.sign_of(p)
        return sign * self.field.of(p) if sign else self._new_size(self.field.of(p))

    def _new_size(self, u: Form) -> Form:
        def make() -> Form:
            atom = Atom(is_nonnegative=True)
            if (number := self.field.number(u)) is not None:
                atom.value = abs(number)
            if u.bottom.is_one() and self.field.is_real(u.top):
                atom.log = lambda: self._log_of_size(u.top)
            return self.field.new_root(atom, 2, u * u)

        size = self.remembered("abs", (u,), make)
        if self.field.never_vanishes(u):
            self.field.learn_nonzero(size)
        return size

    def power(self, u: Form, r: fmpq) -> Form:
        """Return u^r, which must be defined on D."""
        field = self.field
        if r < 0:
            field.learn_nonzero(u)
        if r.q == 1:
            return u ** int(r)
        if u.top.is_zero():
            return u
        field.learn_nonnegative(u)
        scale, factors = field.factored(u)
        result = prod((self._root(field.of(p), e * r) for p, e in _primes(abs(scale))), start=field.of(1))
        if all(field.is_real(p) and (e % 2 == 0 or field.sign_of(p)) for p, e in factors):
            return prod((self._root(self._size(p), e * r) for p, e in factors), start=result)
        if all(e % 2 == 0 for _, e in factors):  # u is a multiple of w², and u ≥ 0 makes w real
            unit = field.of(1) if scale > 0 else self.half_turns(_HALF)
            w = prod((field.of(p) ** (e // 2) for p, e in factors), start=unit)
            return result * self.power(self.absolute(w), 2 * r)
        return result * self._root(u / abs(scale), r)

    def _root(self, base: Form, r: fmpq) -> Form:
        """Return base^r for a base ≥ 0, without taking the base apart."""
        if r.q == 1:
            return base ** int(r)
        atom = self.field.atom_of(base)
        if atom is not None and atom.power is not None:
            return atom.power(r)

        def make(degree: int) -> Form:
            root = Atom(is_nonnegative=True)
            if (number := self.field.number(base)) is not None:
                root.value = abs(number) ** fmpq(1, degree)  # the base is not negative, but may be written with I
            root.log = lambda: self.log(base) / degree
            root.power = lambda s: self._root(base, s / degree)
            return self.field.new_root(root, degree, base)

        family = self.remembered("root", (base,), lambda: _Family(self.field, make))
        result = base ** int(r.floor()) * family.power(r - r.floor())
        if self.field.never_vanishes(base):
            self.field.learn_nonzero(family.root)
        return result

    def log(self, u: Form) -> Form:
        """Return log u, for u > 0 on D."""
        field = self.field
        if u.top.is_zero():
            raise OutOfReach
        field.learn_nonzero(u)
        field.learn_nonnegative(u)
        scale, factors = field.factored(u)
        result = sum((e * self._new_log(field.of(p)) for p, e in _primes(abs(scale))), field.of(0))
        if all(field.is_real(p) for p, _ in factors):
            return sum((e * self._log_of_size(p) for p, e in factors), result)
        return result + self._new_log(u / abs(scale))

    def _log_of_size(self, p: Poly) -> Form:
        """Return log|p|, for a real irreducible p that is nonzero on D."""
        atom = self.field.atom_of(self.field.of(p))
        if atom is not None and atom.log is not None:
            return atom.log()
        logarithm = Atom(exp=lambda r: self._root(self._size(p), r))
        return self.remembered("log", (self.field.of(p),), lambda: self.field.new(logarithm))

    def _new_log(self, positive: Form) -> Form:
        logarithm = Atom(exp=lambda r: self._root(positive, r))
        return self.remembered("log of positive", (positive,), lambda: self.field.new(logarithm))

    def is_zero(self, x: Form) -> bool:
        """Take the numerator as a polynomial in the atoms that are not algebraic, and test each coefficient."""
        field = self.field
        is_algebraic = [place in field.atoms and field.atoms[place].value is not None for place in range(MOST_ATOMS)]
        if not any(is_algebraic):
            return x.top.is_zero()
        coefficients: dict[tuple[int, ...], dict[tuple[int, ...], fmpq]] = {}
        for exponents, c in x.top.terms():
            inner = tuple(e if flag else 0 for e, flag in zip(exponents, is_algebraic))
            outer = tuple(e - taken for e, taken in zip(exponents, inner))
            coefficients.setdefault(outer, {})[inner] = c
        polynomials = [field.ring.from_dict(terms) for terms in coefficients.values()]
        if any(len(p) > _MOST_ALGEBRAIC_TERMS for p in polynomials):
            return False
        return all(algebraic.is_zero(field.number(field.of(p))) for p in polynomials)


def _primes(x: fmpq) -> list[tuple[fmpz, int]]:
    """Return x > 0 as a product of powers of integers: of primes, but for what is too large to factor."""
    return [(p, side * int(e)) for part, side in ((x.p, 1), (x.q, -1)) for p, e in part.factor_smooth(16)]
