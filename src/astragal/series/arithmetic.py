"""The nodes for sums, products, reciprocals and whole powers, of series whose powers of q differ by whole numbers."""

from __future__ import annotations

from typing import TYPE_CHECKING

from flint import fmpq

from astragal.numbers.number import Number
from astragal.numbers.standings import weakened
from astragal.series import operations
from astragal.series.composition import at_power_and_back
from astragal.series.factored import Factors, plain
from astragal.series.graph import has_z
from astragal.series.leading import first_term, normalised
from astragal.series.nodes import constant, derived, factored, is_pole, least, mapped
from astragal.series.with_z import one_with_z

if TYPE_CHECKING:
    from astragal.series.series import Series


def added(f: Series, g: Series) -> Series:
    for zero, rest in (f, g), (g, f):
        if zero._length == 0 and (zero._modulus in (0, rest._modulus) or not rest._modulus):
            return weakened(in_ring_of(rest, zero), zero._standing)
    a, b = (f, g) if f._shift <= g._shift else (g, f)
    gap = b._shift - a._shift
    if gap.q != 1:
        return at_power_and_back(int(gap.q), added, a, b)
    offset = int(gap)
    if a._factors and b._factors and not a._factors.powers and not b._factors.powers:
        return _of_two_terms(a._factors.scale, b._factors.scale, offset, a._shift)
    known = least(a._known, None if b._known is None else b._known + offset)
    length = None if a._length is None or b._length is None else max(a._length, b._length + offset)
    return derived(operations.ADDED, a, b, offset, shift=a._shift, known=known, length=length)


def _of_two_terms(c: fmpq, d: fmpq, offset: int, shift: fmpq) -> Series:
    """Return q^shift·(c + d·q^offset), as a product."""
    if offset:
        return factored(Factors(c, {(plain(-d / c), offset): 1}), shift)
    return factored(Factors(c + d), shift) if c + d else constant(fmpq(0))


def multiplied(f: Series, g: Series) -> Series:
    for pole, other in (f, g), (g, f):
        if is_pole(pole):
            if not is_pole(other):
                normalised(other)  # refuses zero, since zero times a pole has no value
            return pole
    if f._factors and g._factors:
        product = factored(f._factors * g._factors, f._shift + g._shift)
        if f._length and g._length:  # a q-binomial is a polynomial, though its factors do not show it
            product._length = f._length + g._length - 1
        return product
    a, b = _tight(f), _tight(g)
    if 0 in (a._length, b._length):
        return derived(operations.MULTIPLIED, a, b, length=0)
    if a._known is not None:
        a, b = b, a
    # A list runs out, so the leading zeros of the other factor would cost it terms too.
    if a._known is None and b._known is not None and (first := first_term(a)):
        return multiplied(a._dropping(first), b)
    known = least(a._known, b._known)
    length = None if a._length is None or b._length is None else a._length + b._length - 1
    return derived(operations.MULTIPLIED, a, b, shift=a._shift + b._shift, known=known, length=length)


def reciprocal(f: Series) -> Series:
    if is_pole(f):
        return constant(fmpq(0))
    if f._factors:
        return factored(f._factors**-1, -f._shift)
    a = normalised(f)
    result = derived(operations.INVERTED, a, shift=-a._shift, known=a._known, length=1 if a._length == 1 else None)
    if not has_z(a):
        result._denominator *= abs(int(a._coefficient(0).p))
    return result


def raised(f: Series, n: int) -> Series:
    if n == 0:
        return one_with_z() if has_z(f) else in_ring_of(constant(fmpq(1)), f)
    if is_pole(f):
        return f if n > 0 else reciprocal(f)
    if f._factors and f._length == f._factors.length:
        _require_small_power(f._factors.scale, n)
        return factored(f._factors**n, f._shift * n)
    if n == 1:
        return f
    if n < 0:
        return reciprocal(raised(f, -n))
    a = _tight(f)
    if 0 not in (a._length, a._known) and not a._modulus:
        _require_small_power(a._coefficient(0), n)
    length = mapped(a._length, lambda terms: (terms - 1) * n + 1)
    return derived(operations.RAISED, a, n, shift=a._shift * n, known=a._known, length=length)


def _require_small_power(coefficient: fmpq, n: int) -> None:
    """Refuse at once a first coefficient that would be past the limit on digits."""
    if coefficient != 1:
        _ = Number(coefficient) ** n


def in_ring_of(f: Series, other: Series) -> Series:
    """Return f with the other's modulus, or its z, unless f has its own."""
    if f._modulus or not other._modulus:
        return f
    return f * one_with_z() if has_z(other) else f % other._modulus


def _tight(f: Series) -> Series:
    """Return the same series; if its terms run out, without the leading zeros that a product would waste."""
    if f._known is None:
        return f
    first = first_term(f)
    return f._dropping(f._known if first is None else first)
