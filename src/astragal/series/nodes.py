"""Making the nodes of a Series. graph.py says what their parts mean."""

from __future__ import annotations

from collections.abc import Callable
from math import gcd, lcm
from typing import TYPE_CHECKING, Any

from flint import fmpq, fmpq_poly

from astragal.base.errors import InputError
from astragal.base.limits import ROOT_OF_Q
from astragal.series import operations
from astragal.series.factored import Factors
from astragal.series.graph import SeriesNode, SeriesOperation, inherit_standing
from astragal.series.polynomials import WITH_Z, integers

if TYPE_CHECKING:
    from astragal.series.series import Series

MODULUS_WITH_Z = "a series cannot have both z and a modulus; take z_coefficient, z_residues or at_z first"


def make(
    operation: SeriesOperation,
    *arguments: Any,
    shift: fmpq | int = 0,
    known: int | None = None,
    length: int | None = None,
    modulus: int = 0,
    denominator: int = 0,
) -> Series:
    """Return a new node."""
    f = object.__new__(SeriesNode._kind)
    f._operation, f._arguments = operation, arguments
    f._shift = shift if type(shift) is fmpq else fmpq(shift)
    f._known, f._length = known, length
    f._modulus, f._denominator = modulus, denominator
    f._factors = arguments[0] if operation is operations.EXPANDED else None
    f._standing = operation.standing
    inherit_standing(f)
    f._cache = {}
    if operation is operations.AT_A_ROOT:
        f._root = arguments[1]
    return f


def derived(operation: SeriesOperation, *arguments: Any, **parts: Any) -> Series:
    """Return the node of a ring operation, which a modulus can pass down through."""
    modulus, denominator = 0, 1
    for f in arguments:
        if isinstance(f, SeriesNode):
            denominator = lcm(denominator, f._denominator)
            if f._modulus not in (0, modulus):
                if modulus:
                    raise _clash(modulus, f._modulus)
                modulus = f._modulus
    return make(operation, *arguments, modulus=modulus, denominator=denominator, **parts)


def _clash(*moduli: int) -> InputError:
    if WITH_Z in moduli:
        return InputError(MODULUS_WITH_Z)
    return InputError(f"cannot combine series modulo {min(moduli)} and modulo {max(moduli)}")


def listed(values: list[fmpq], shift: fmpq | int = 0, **parts: Any) -> Series:
    numerators, denominator = integers(fmpq_poly(values))
    return make(operations.LISTED, numerators, denominator, shift=shift, denominator=int(denominator), **parts)


def constant(value: fmpq) -> Series:
    return factored(Factors(value), 0) if value else listed([], length=0)


def factored(factors: Factors, shift: fmpq | int) -> Series:
    return make(operations.EXPANDED, factors, shift=shift, length=factors.length, denominator=factors.denominator)


def rooted(f: Series, k: int) -> Series:
    """Return f at q^(1/k)."""
    if k == 1 or f._length == 0 or is_pole(f):
        return f
    if f._root > 1:
        return rooted(f._arguments[0], f._root * k)
    if f._factors is not None and gcd(k, *(power for _, power in f._factors.powers)) == k:
        powers = {(a, power // k): e for (a, power), e in f._factors.powers.items()}
        result = factored(Factors(f._factors.scale, powers), f._shift / k)
        result._length = mapped(f._length, lambda n: (n - 1) // k + 1)
        return result
    if f._length == 1:
        return f * power_of_q(f._shift / k - f._shift)
    ROOT_OF_Q.require(k)
    known = mapped(f._known, lambda n: (n - 1) // k + 1)
    return derived(operations.AT_A_ROOT, f, k, shift=f._shift / k, known=known)


def is_pole(f: Series) -> bool:
    return f._operation is operations.POLE


def mapped(count: int | None, change: Callable[[int], int]) -> int | None:
    """Change a count of terms. No terms stay none, and so does no bound."""
    return change(count) if count else count


def least(*bounds: int | None) -> int | None:
    given = [bound for bound in bounds if bound is not None]
    return min(given) if given else None


def power_of_q(exponent: fmpq | int) -> Series:
    return factored(Factors(fmpq(1)), exponent)
