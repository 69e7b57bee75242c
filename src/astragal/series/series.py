"""Series: an exact power series in q, computed only as far as it is asked for."""

from __future__ import annotations

from collections.abc import Iterable
from fractions import Fraction
from functools import lru_cache, singledispatch
from typing import Any

from flint import fmpq

from astragal.base.errors import DomainError, InputError, Undecided
from astragal.base.graphs import Stored, flattened, rebuilt
from astragal.base.limits import TERMS, Z_RESIDUES
from astragal.base.looks import look_of
from astragal.functions.integers import kronecker_symbol
from astragal.functions.table import of_other
from astragal.numbers.graph import is_resting, rational_of, refusal, standing_of, taken
from astragal.numbers.literals import as_rational
from astragal.numbers.number import Number, Real, describe, read_operand, spelled_by, whole
from astragal.numbers.standings import keeps_standing, note, weakened, weakest
from astragal.series import arithmetic, operations, z_operations
from astragal.series.coefficients import coefficient_at, coefficients_in
from astragal.series.composition import at_power_and_back, composed, in_whole_powers, stretched
from astragal.series.conversions import from_sympy, to_sympy
from astragal.series.deferred import Deferred, deferrable, index_of
from astragal.series.factored import Factors
from astragal.series.graph import SeriesNode, has_z, in_order, terms_or_more
from astragal.series.leading import first_term, normalised, searched
from astragal.series.nodes import (
    MODULUS_WITH_Z,
    constant,
    derived,
    factored,
    is_pole,
    listed,
    make,
    mapped,
    rooted,
)
from astragal.series.polynomials import WITH_Z, coefficient
from astragal.series.values import value_at
from astragal.series.with_z import at_z, without_z

_FINEST_DECIMAL = 10**11


class Series(SeriesNode):
    """An exact series in q, lazy in its order. Its coefficients are rational numbers, or rational functions of z.

    Series(coefficients) is known only as far as the list goes. Arithmetic on `q` makes series without end.

    >>> from astragal import q
    >>> fibonacci = q / (1 - q - q**2)
    >>> fibonacci[100], fibonacci.coefficients(8)
    (354224848179261915075 (exact), [0, 1, 1, 2, 3, 5, 8, 13])
    >>> Series([1, 2, 3]) ** 2
    1 + 4*q + 10*q^2 + O(q^3)
    """

    @keeps_standing
    def __new__(cls, coefficients: Iterable[Real], start: Real = 0) -> Series:
        if isinstance(coefficients, str) or not isinstance(coefficients, Iterable):
            raise InputError(f"expected a list of coefficients, not {describe(coefficients)}")
        values = [exact_rational(c, "a coefficient") for c in coefficients]
        return listed(values, exact_rational(start, "the first exponent"), known=len(values))

    @property
    def standing(self) -> str:
        """It is "exact", unless the series rests on something unproved: "assumed", "given" or "numerical"."""
        return self._standing

    def coefficients(self, n: int) -> list[int | Fraction]:
        """The coefficients of q⁰ … q^(n−1), as ints and Fractions."""
        return self[: whole(n, "the number of terms", 0)]

    @keeps_standing
    def valuation(self) -> Number:
        """The exponent of the first term that is not zero."""
        return Number(normalised(self)._shift)

    def latex(self, order: int | None = None) -> str:
        """LaTeX for the terms below q^order, with the O-term."""
        return look_of(self).latex(None if order is None else whole(order, "the order"))

    @keeps_standing
    def at(self, x: Real) -> Number:
        """The value at q = x: enclosed where a tail bound is known, and otherwise numerical.

        >>> from astragal import euler
        >>> (1 / euler(1)).at("9/10")
        777564.20335958218103 (enclosed)
        """
        if self._root > 1:
            return self._arguments[0].at(Number(x) ** fmpq(1, self._root))
        return value_at(self, Number(x))

    @keeps_standing
    def mod(self, m: int) -> Series:
        """The series modulo m, computed modulo m wherever that is possible. Also written f % m."""
        if not 2 <= (m := whole(m, "the modulus")) < 2**63:
            raise InputError("the modulus must be at least 2 and below 2^63")
        if self._root > 1:
            return at_power_and_back(self._root, Series.mod, self, m)
        if has_z(self):
            raise InputError(MODULUS_WITH_Z)
        if self._modulus % m:
            raise InputError(f"a series modulo {self._modulus} cannot be reduced modulo {m}")
        return make(operations.REDUCED, self, shift=self._shift, known=self._known, length=self._length, modulus=m)

    __mod__ = mod

    @keeps_standing
    def dissect(self, step: int, residue: Real = 0) -> Series:
        """Σ c(step·n + residue)·qⁿ."""
        step, first_power = whole(step, "the step", 1), exact_rational(residue, "the residue")
        if self._root > 1:
            return self._arguments[0].dissect(step * self._root, first_power * self._root)
        offset = first_power - self._shift
        if offset.q != 1:
            raise InputError(f"the series has a factor q^({self._shift}); divide by it first")
        periods, first = divmod(int(offset), step)

        def kept(count: int) -> int:
            return max(-((first - count) // step), 0)

        known, length = mapped(self._known, kept), mapped(self._length, kept)
        return derived(operations.DISSECTED, self, step, first, shift=-periods, known=known, length=length)

    @keeps_standing
    def hecke(self, p: int, weight: int, character: int = 1) -> Series:
        """The Hecke operator T_p: c(n) becomes Σ χ(d)·d^(weight − 1)·c(p·n/d²) over the common divisors d of p and n.

        p need not be prime. χ(d) is kronecker(character, d); the discriminant −4, say, or N² for the level N.

        >>> from astragal import eta
        >>> (eta(1) ** 24).hecke(2, 12) == -24 * eta(1) ** 24
        True
        """
        p, weight, character = whole(p, "p", 1), whole(weight, "the weight"), whole(character, "the character")
        TERMS.require(p)
        if self._root > 1:
            raise InputError(f"the series has powers of q^(1/{self._root}); take its compose(q^{self._root}) first")
        total = self.dissect(p)
        for d in range(2, p + 1):
            if p % d == 0 and (scale := kronecker_symbol(character, d) * Number(d) ** (weight - 1)):
                total += self.dissect(p // d).compose(q**d) * scale
        return total

    @keeps_standing
    def z_coefficient(self, power: int) -> Series:
        """The series in q at z^power. No coefficient may have a denominator in z.

        >>> from astragal import jacobi_product, q, z
        >>> jacobi_product(z, q).z_coefficient(-2)[:5]
        [0, 0, 0, 1, 0]
        """
        return without_z(self, z_operations.Z_COEFFICIENT, whole(power, "the power of z"))

    @keeps_standing
    def z_residues(self, modulus: int) -> list[Series]:
        """For each r below the modulus, the sum of the series at z^m with m ≡ r: what roots of unity are used for."""
        Z_RESIDUES.require(modulus := whole(modulus, "the modulus", 1))
        return [without_z(self, z_operations.Z_RESIDUE_CLASS, modulus, residue) for residue in range(modulus)]

    @keeps_standing
    def at_z(self, value: Any) -> Series:
        """The series with c·z^j·q^k in place of z: f.at_z(-1), f.at_z(1/z), f.at_z(z*q).

        With a power of q it is the value of the function that made the series, whose sums must converge there.
        """
        if (monomial := as_series(value)) is None:
            raise InputError(f"z can be given a value such as -1, q^2 or z*q, not {describe(value)}")
        return at_z(self, monomial)

    def compose(self, inner: Series) -> Series:
        """The series with `inner`, which has only positive powers, in place of q: f.compose(-q), f.compose(q**2)."""
        return composed(self, inner)

    def derivative(self) -> Series:
        """The derivative in q."""
        if (k := self._root) > 1:
            return rooted(self._arguments[0].derivative() * q ** (1 - k) / k, k)
        result = derived(operations.DIFFERENTIATED, self, shift=self._shift - 1, known=self._known, length=self._length)
        result._denominator *= int(self._shift.q)
        return result

    @in_whole_powers
    def exp(self) -> Series:
        """The exponential of a series with only positive powers of q."""
        f = self._rational_only("exp")
        if f._shift.q != 1:
            return at_power_and_back(int(f._shift.q), Series.exp, f)
        if any(f[int(f._shift) : 1]):
            raise DomainError("exp needs a series with only positive powers of q")
        return make(operations.EXPONENTIAL, f, known=None if f._known is None else f._known + int(f._shift))

    @in_whole_powers
    def log(self) -> Series:
        """The logarithm of a series that starts with 1."""
        if (f := normalised(self._rational_only("log")))._shift != 0 or f._coefficient(0) != 1:
            raise DomainError("log needs a series that starts with 1")
        return make(operations.LOGARITHM, f, known=f._known)

    def _rational_only(self, what: str) -> Series:
        if has_z(self):
            raise InputError(f"a series with z in it cannot have {what} taken")
        if self._modulus:
            raise InputError(f"take {what} before reducing modulo {self._modulus}")
        return self

    def to_sympy(self, order: int = 10) -> Any:
        """The terms below q^order as a sympy expression, with its O-term."""
        return to_sympy(stretched(self, self._root), whole(order, "the order"), self._root)

    @staticmethod
    def from_sympy(expression: Any) -> Series:
        """A sympy expression in one symbol, made of arithmetic, powers, exp and log. An O-term says how far it is known."""
        return from_sympy(expression, q, Series)

    def __repr__(self) -> str:
        return look_of(self).text()

    def _repr_latex_(self) -> str:
        return look_of(self).notebook()

    @keeps_standing
    def __getitem__(self, index: Any) -> Any:
        """The coefficient of q^index as a Number, or a list of those in a slice. With z, each is a Series in z alone."""
        if isinstance(index, slice):
            return coefficients_in(self, index)
        return coefficient_at(self, exact_rational(index, "an exponent"))

    def _coefficient(self, position: int) -> fmpq:
        p = terms_or_more(self, position + 1)
        return coefficient(p, position) if position >= 0 else fmpq(0)

    __iter__ = None  # or Python would index it for ever

    def _dropping(self, count: int) -> Series:
        if not count:
            return self
        known, length = (mapped(bound, lambda n: n - count) for bound in (self._known, self._length))
        return derived(operations.DROPPED, self, count, shift=self._shift + count, known=known, length=length)

    @deferrable("sum")
    @in_whole_powers
    def __add__(self, other: Any) -> Series:
        addend = as_series(_read(other))
        return NotImplemented if addend is None else arithmetic.added(self, addend)

    __radd__ = __add__

    def __neg__(self) -> Series:
        return self * -1

    def __pos__(self) -> Series:
        return self

    def __sub__(self, other: Any) -> Series:
        return self + -_operand(other) if _is_operand(_read(other)) else NotImplemented

    def __rsub__(self, other: Any) -> Series:
        return (-self).__add__(other)

    @deferrable("product")
    @in_whole_powers
    def __mul__(self, other: Any) -> Series:
        factor = as_series(_read(other))
        return NotImplemented if factor is None else arithmetic.multiplied(self, factor)

    __rmul__ = __mul__

    def __truediv__(self, other: Any) -> Series:
        return self * _operand(other)._reciprocal() if _is_operand(_read(other)) else NotImplemented

    def __rtruediv__(self, other: Any) -> Series:
        return self._reciprocal() * other if _is_operand(_read(other)) else NotImplemented

    @deferrable("reciprocal")
    @in_whole_powers
    def _reciprocal(self) -> Series:
        return arithmetic.reciprocal(self)

    @deferrable("power")
    @keeps_standing
    @in_whole_powers
    def __pow__(self, other: Real) -> Series:
        exponent = exact_exponent(other, "the exponent of a series")
        if exponent.q == 1:
            return arithmetic.raised(self, int(exponent))
        if is_pole(self):
            return self if exponent > 0 else self._reciprocal()
        return self._fractional_power(exponent)

    def _fractional_power(self, exponent: fmpq) -> Series:
        f = normalised(self._rational_only("a fractional power"))
        first = Number(f._coefficient(0))
        if (scale := rational_of(first**exponent)) is None:
            raise InputError(
                f"the first coefficient, {first}, has no rational power {exponent}; divide the series by it"
            )
        monomial = factored(Factors(scale), f._shift * exponent)
        if f._length == 1:
            return monomial
        unit = normalised(f / (first * q**f._shift))
        return make(operations.ROOTED, unit, exponent, known=unit._known) * monomial

    @in_whole_powers
    def __eq__(self, other: object) -> bool:
        if (g := as_series(other)) is None:
            return NotImplemented
        note(self._standing, g._standing)
        if self is g:
            return True
        if (self._shift - g._shift).q != 1 and 0 not in (self._length, g._length):
            return arithmetic.in_ring_of(self, g) == 0 and arithmetic.in_ring_of(g, self) == 0
        difference = self - g
        if difference._length is None and difference._known is None:
            return are_equal(self, g)
        if first_term(difference) is not None:
            return False
        if difference._length is None:
            raise Undecided(f"the series agree {searched(difference)}, and are not proved equal")
        return True

    def __bool__(self) -> bool:
        return not self == 0  # noqa: SIM201

    __hash__ = object.__hash__

    def __reduce__(self) -> tuple[Any, ...]:
        return unpickled, (flattened(in_order(self), _stored_parts),)


@singledispatch
def are_equal(f: Any, g: Any) -> bool:
    """Decide it for two series without end, or raise Undecided. The folder provers/ registers this."""
    raise NotImplementedError


class _DeferredSeries(Deferred, Series):
    pass


Deferred.kind = _DeferredSeries
SeriesNode._kind = Series


def _stored_parts(f: SeriesNode) -> tuple[dict[str, Any], tuple[Any, ...]]:
    names = "operation", "shift", "known", "length", "modulus", "denominator"
    return {name: getattr(f, f"_{name}") for name in names}, f._arguments


def unpickled(rows: list[Stored]) -> Series:
    """Pickles name this function."""

    def restored(parts: dict[str, Any], arguments: list[Any]) -> Series:
        others = dict(parts)
        return make(others.pop("operation"), *arguments, **others)

    return rebuilt(rows, restored)


@weakened.register
def _weakened_series(f: Series, standing: str) -> Series:
    if isinstance(f, Deferred) or standing not in operations.RESTING or weakest([f._standing, standing]) == f._standing:
        return f
    if f._root > 1:
        return rooted(weakened(f._arguments[0], standing), f._root)
    return derived(operations.RESTING[standing], f, shift=f._shift, known=f._known, length=f._length)


@of_other.register
def _function_of_series(f: Series, name: str) -> Any:
    if name == "sqrt":
        return f ** fmpq(1, 2)
    if name in ("log", "ln"):
        return f.log()
    return f.exp() if name == "exp" else NotImplemented


def _read(operand: object) -> object:
    """In arithmetic a string must spell a number, as it must beside a Number."""
    return read_operand(operand) if isinstance(operand, str) else operand


def _is_operand(value: object) -> bool:
    return isinstance(value, Series | Number) or as_rational(value) is not None or spelled_by(value) is not None


def _operand(value: Any) -> Series:
    """Unlike `as_series`, this lets a number that depends on the index wait."""
    series = as_series(value) if index_of(value) is None else constant(fmpq(1)) * value
    assert series is not None
    return series


def as_series(value: Any) -> Series | None:
    if isinstance(value, Series):
        return value
    if type(value) is int:
        return _whole_constant(value)
    if not _is_operand(value):
        return None
    series = constant(exact_rational(value, "a coefficient"))
    return weakened(series, standing_of(value)) if isinstance(value, Number) and is_resting(value) else series


@lru_cache(maxsize=64)
def _whole_constant(n: int) -> Series:
    """The same few come up again and again, as 1 and −1 do in 1 − q."""
    return constant(fmpq(n))


def exact_rational(value: Real, what: str) -> fmpq:
    if type(value) is int:
        return fmpq(value)
    number = value if isinstance(value, Number) else Number(value)
    if (rational := rational_of(taken(number))) is None:
        raise refusal(number, InputError(f"{what} must be an exact rational, not {describe(value)}"))
    return rational


def exact_exponent(value: Real, what: str) -> fmpq:
    """In Python, 1/3 is a float, and would silently be read as 0.3333333333333333."""
    exponent = exact_rational(value, what)
    if exponent.q > _FINEST_DECIMAL and 10**30 % exponent.q == 0:
        raise InputError(f"{what} has a rounded decimal in it; in Python, write Number(1)/3 and not 1/3")
    return exponent


q = factored(Factors(fmpq(1)), 1)
z = make(z_operations.FUNCTION_OF_Z, [fmpq(1)], 1, [fmpq(1)], length=1, modulus=WITH_Z)
POLE = make(operations.POLE)
