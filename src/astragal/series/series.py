"""Series: an exact power series in q, computed only as far as it is asked for."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from fractions import Fraction
from math import lcm
from typing import Any

from flint import fmpq, fmpq_poly

from astragal.base.errors import DomainError, InputError, Undecided
from astragal.base.limits import TERMS
from astragal.numbers.literals import as_rational, rational_latex, to_fraction
from astragal.numbers.number import Number, Real, describe, whole
from astragal.series import operations
from astragal.series.graph import SeriesNode, terms
from astragal.series.polynomials import coefficient, integers

SEARCHED_TERMS = 8192  # how far to look for the first term that is not zero
_SHOWN_TERMS = 10


class Series(SeriesNode):
    """An exact series in q with rational coefficients, lazy in its order.

    Series(coefficients) is known only as far as the list goes. Arithmetic on `q` makes series without end.

    >>> from astragal import q
    >>> fibonacci = q / (1 - q - q**2)
    >>> fibonacci[100], fibonacci.coefficients(8)
    (354224848179261915075 (exact), [0, 1, 1, 2, 3, 5, 8, 13])
    >>> Series([1, 2, 3]) ** 2
    1 + 4*q + 10*q^2 + O(q^3)
    """

    def __new__(cls, coefficients: Iterable[Real], start: Real = 0) -> Series:
        if isinstance(coefficients, str) or not isinstance(coefficients, Iterable):
            raise InputError(f"expected a list of coefficients, not {describe(coefficients)}")
        values = [exact_rational(c, "a coefficient") for c in coefficients]
        return _listed(values, exact_rational(start, "the first exponent"), known=len(values))

    def coefficients(self, n: int) -> list[int | Fraction]:
        """The coefficients of q⁰ … q^(n−1), as ints and Fractions."""
        return self[: whole(n, "the number of terms", 0)]

    def valuation(self) -> Number:
        """The exponent of the first term that is not zero."""
        return Number(self._normalised()._shift)

    def latex(self, order: int | None = None) -> str:
        """LaTeX for the terms below q^order, with the O-term."""
        return self._written(order, rational_latex, "{} {}", "q^{{{}}}")

    def _written(self, order: int | None, number: Callable[[fmpq], str], product: str, power: str) -> str:
        def monomial(exponent: fmpq) -> str:
            bracket = "{" not in power[3:] and (exponent < 0 or exponent.q != 1)
            return (
                "1"
                if exponent == 0
                else "q"
                if exponent == 1
                else power.format(f"({exponent})" if bracket else exponent)
            )

        count = _SHOWN_TERMS if order is None else int((whole(order, "the order") - self._shift).ceil())
        if order is None and self._length is not None and self._length <= 10 * _SHOWN_TERMS:
            count = self._length
        count = count if self._known is None else min(count, self._known)
        p, text = terms(self, count), ""
        for k in range(p.length()):
            if c := coefficient(p, k):
                size, unit = number(abs(c)), monomial(self._shift + k)
                text += (" - " if c < 0 else " + ") + (
                    size if unit == "1" else unit if size == "1" else product.format(size, unit)
                )
        if self._length is None or self._length > count:
            text += f" + O({monomial(self._shift + count)})"
        return "-" * text.startswith(" -") + text[3:] or "0"

    def __repr__(self) -> str:
        return self._written(None, str, "{}*{}", "q^{}") + f" (mod {self._modulus})" * bool(self._modulus)

    def _repr_latex_(self) -> str:
        return f"${self.latex()}$"

    def __getitem__(self, index: Any) -> Any:
        """The coefficient of q^index as a Number, or a list of those in a slice."""
        if isinstance(index, slice):
            return self._slice(index)
        k = exact_rational(index, "an exponent") - self._shift
        return Number(0 if k < 0 or k.q != 1 else coefficient(terms(self, int(k.p) + 1), int(k.p)))

    def _slice(self, index: slice) -> list[int | Fraction]:
        if self._shift.q != 1:
            raise InputError(f"the series has a factor q^({self._shift}); divide by it to list whole powers of q")
        if index.stop is None and self._known is None and self._length is None:
            raise InputError("the series has no end: say where the slice stops")
        shift = int(self._shift.p)
        start = whole(index.start or 0, "the start of a slice")
        stop = shift + (self._known or self._length or 0) if index.stop is None else whole(index.stop, "an order")
        TERMS.require(stop - start)
        skipped = max(start - shift, 0)
        p = terms(self, stop - shift)
        numerators, denominator = integers(p.right_shift(min(skipped, p.length())))
        values: list[Any] = [0] * min(max(shift - start, 0), stop - start)
        values += map(int, numerators) if denominator == 1 else (_plain(fmpq(c, denominator)) for c in numerators)
        values += [0] * (stop - start - len(values))
        return values[: max(stop - start, 0) : whole(1 if index.step is None else index.step, "the step", 1)]

    __iter__ = None  # or Python would index it for ever

    def _first_term(self, limit: int | None = None) -> int | None:
        """Return the position of the first term that is not zero, or None if the search ends without one."""
        most = next(bound for bound in (self._known, self._length, SEARCHED_TERMS) if bound is not None)
        most, n = most if limit is None else _least(limit, self._known, self._length) or 0, 0
        while n < most:
            n = min(most, 2 * n or 1)
            if not (p := terms(self, n)).is_zero():
                return next(k for k in range(n) if p[k] != 0)
        return None

    def _normalised(self, limit: int | None = None) -> Series:
        """Return the same series, with its shift at its first term that is not zero."""
        first = self._first_term(limit)
        if first is not None:
            return self._dropping(first)
        if self._length is not None and limit is None:
            raise DomainError("the series is zero")
        raise Undecided(
            f"undecided: the series is zero as far as q^{self._shift + (self._known or SEARCHED_TERMS) - 1}"
        )

    def _dropping(self, count: int) -> Series:
        known, length = (bound and bound - count for bound in (self._known, self._length))
        return (
            self
            if not count
            else derived(operations.dropped, self, count, shift=self._shift + count, known=known, length=length)
        )

    def _tight(self) -> Series:
        """Return the same series; if its terms run out, without the leading zeros that a product would waste."""
        if self._known is None:
            return self
        first = self._first_term()
        return self._dropping(self._known if first is None else first)

    def __add__(self, other: Any) -> Series:
        if (addend := as_series(other)) is None:
            return NotImplemented
        if 0 in (self._length, addend._length) and self._modulus == addend._modulus:
            return addend if self._length == 0 else self
        a, b = sorted((self, addend), key=lambda f: f._shift)
        if (b._shift - a._shift).q != 1:
            raise InputError(f"cannot add series in steps from q^({a._shift}) and from q^({b._shift})")
        offset = int(b._shift - a._shift)
        known = _least(a._known, None if b._known is None else b._known + offset)
        length = None if a._length is None or b._length is None else max(a._length, b._length + offset)
        return derived(operations.added, a, b, offset, shift=a._shift, known=known, length=length)

    __radd__ = __add__

    def __neg__(self) -> Series:
        return self * -1

    def __pos__(self) -> Series:
        return self

    def __sub__(self, other: Any) -> Series:
        subtrahend = as_series(other)
        return NotImplemented if subtrahend is None else self + -subtrahend

    def __rsub__(self, other: Any) -> Series:
        return (-self).__add__(other)

    def __mul__(self, other: Any) -> Series:
        if (factor := as_series(other)) is None:
            return NotImplemented
        a, b = self._tight(), factor._tight()
        if 0 in (a._length, b._length):
            return derived(operations.multiplied, a, b, length=0)
        length = None if a._length is None or b._length is None else a._length + b._length - 1
        a, b = (a, b) if a._known is None else (b, a)
        known = _least(a._known, b._known)
        if a._known is None and known is not None and (first := a._first_term()):
            return a._dropping(first) * b
        return derived(operations.multiplied, a, b, shift=a._shift + b._shift, known=known, length=length)

    __rmul__ = __mul__

    def __truediv__(self, other: Any) -> Series:
        divisor = as_series(other)
        return NotImplemented if divisor is None else self * divisor._reciprocal()

    def __rtruediv__(self, other: Any) -> Series:
        return NotImplemented if as_series(other) is None else self._reciprocal() * other

    def _reciprocal(self) -> Series:
        a = self._normalised()
        result = derived(operations.inverted, a, shift=-a._shift, known=a._known, length=1 if a._length == 1 else None)
        result._denominator *= abs(int(a[a._shift]._rational.p))
        return result

    def __pow__(self, other: Real) -> Series:
        exponent = exact_rational(other, "the exponent of a series")
        if exponent.q != 1:
            raise InputError("the exponent of a series must be a whole number")
        if exponent < 0:
            return (self**-exponent)._reciprocal()
        if exponent == 0:
            return constant(fmpq(1))
        a, n = self._tight(), int(exponent)
        length = a._length and (a._length - 1) * n + 1
        if 0 not in (a._length, a._known) and not a._modulus:
            _ = a[a._shift] ** n  # refuses at once a first coefficient that is past the limit
        return derived(operations.raised, a, n, shift=a._shift * n, known=a._known, length=length)

    def __eq__(self, other: object) -> bool:
        if (g := as_series(other)) is None:
            return NotImplemented
        if self is g:
            return True
        if (self._shift - g._shift).q != 1:
            return self == 0 and g == 0
        try:
            (self - g)._normalised()
        except DomainError:
            return True
        return False

    def __bool__(self) -> bool:
        return not self == 0  # noqa: SIM201

    __hash__ = object.__hash__

    def __reduce__(self) -> tuple[Any, ...]:
        return _rebuilt, (_flattened(self),)


def make(
    operation: Callable[..., Any],
    *arguments: Any,
    shift: fmpq | int = 0,
    known: int | None = None,
    length: int | None = None,
    modulus: int = 0,
    denominator: int = 0,
) -> Series:
    """Return a new node. graph.py says what its parts mean."""
    f = object.__new__(Series)
    f._operation, f._arguments, f._shift, f._known, f._length = operation, arguments, fmpq(shift), known, length
    f._modulus, f._denominator, f._cache = modulus, denominator, {}
    return f


def derived(operation: Callable[..., Any], *arguments: Any, **parts: Any) -> Series:
    """Return the node of a ring operation, which a modulus can pass down through."""
    inputs = [a for a in arguments if isinstance(a, Series)]
    moduli = {f._modulus for f in inputs} - {0}
    if len(moduli) > 1:
        raise InputError(f"cannot combine series modulo {min(moduli)} and modulo {max(moduli)}")
    denominator = lcm(*(f._denominator for f in inputs))
    return make(operation, *arguments, modulus=max(moduli, default=0), denominator=denominator, **parts)


def _listed(values: list[fmpq], shift: fmpq | int = 0, **parts: Any) -> Series:
    numerators, denominator = integers(fmpq_poly(values))
    return make(operations.listed, numerators, denominator, shift=shift, denominator=int(denominator), **parts)


def constant(value: fmpq) -> Series:
    return _listed([value], length=int(value != 0))


def as_series(value: object) -> Series | None:
    if isinstance(value, Series):
        return value
    if isinstance(value, Number) or as_rational(value) is not None:
        return constant(exact_rational(value, "a coefficient"))
    return None


def exact_rational(value: Real, what: str) -> fmpq:
    rational = fmpq(value) if type(value) is int else Number(value)._rational
    if rational is None:
        raise InputError(f"{what} must be an exact rational, not {describe(value)}")
    return rational


def _plain(x: fmpq) -> int | Fraction:
    return int(x.p) if x.q == 1 else to_fraction(x)


def _least(*bounds: int | None) -> int | None:
    return min((bound for bound in bounds if bound is not None), default=None)


class _Place(int):
    """In a flattened graph, the position of an earlier node."""


def _flattened(root: Series) -> list[dict[str, Any]]:
    places: dict[int, _Place] = {}
    rows, stack = [], [root]
    while stack:
        f = stack[-1]
        if waiting := [a for a in f._arguments if isinstance(a, Series) and id(a) not in places]:
            stack += waiting
        elif id(stack.pop()) not in places:
            places[id(f)] = _Place(len(places))
            arguments = [places[id(a)] if isinstance(a, Series) else a for a in f._arguments]
            rows.append(vars(f) | {"_arguments": arguments, "_cache": {}})
    return rows


def _rebuilt(rows: list[dict[str, Any]]) -> Series:
    built: list[Series] = []
    for row in rows:
        f = object.__new__(Series)
        vars(f).update(row, _arguments=tuple(built[a] if isinstance(a, _Place) else a for a in row["_arguments"]))
        built.append(f)
    return built[-1]


q = _listed([fmpq(1)], shift=1, length=1)
