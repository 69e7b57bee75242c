"""Putting a series in the place of q; and with that, working on series in a root of q."""

from __future__ import annotations

from collections.abc import Callable
from functools import wraps
from math import lcm
from typing import TYPE_CHECKING, Any, TypeVar, cast

from flint import fmpq

from astragal.base.errors import InputError
from astragal.series import operations
from astragal.series.deferred import deferrable
from astragal.series.factored import Factors
from astragal.series.graph import SeriesNode
from astragal.series.leading import normalised
from astragal.series.nodes import derived, factored, is_pole, least, mapped, power_of_q, rooted

if TYPE_CHECKING:
    from astragal.series.series import Series

F = TypeVar("F", bound=Callable[..., Any])


def in_whole_powers(function: F) -> F:
    """Let a function of series take those in q^(1/k): it gets them at q^k, and its result is taken back."""

    @wraps(function)
    def call(*arguments: Any) -> Any:
        root = 1
        for a in arguments:
            if isinstance(a, SeriesNode) and a._root > 1:
                root = lcm(root, a._root)
        return function(*arguments) if root == 1 else at_power_and_back(root, function, *arguments)

    return cast(F, call)


def at_power_and_back(k: int, function: Callable[..., Any], *arguments: Any) -> Any:
    result = function(*(stretched(a, k) if isinstance(a, SeriesNode._kind) else a for a in arguments))
    return rooted(result, k) if isinstance(result, SeriesNode._kind) else result


@deferrable("composition")
def composed(f: Series, inner: Series) -> Series:
    g = normalised(inner) if isinstance(inner, SeriesNode) else None
    if g is None or g._shift <= 0:
        raise InputError("the inner series must have only positive powers of q; for a number, use at()")
    if (root := lcm(g._root, int(g._shift.q))) > 1:
        return rooted(composed(f, stretched(g, root)), root)
    if f._root > 1:
        return composed(f._arguments[0], g ** fmpq(1, f._root))
    k = int(g._shift)
    if g._factors == Factors(fmpq(1)):
        if k == 1 or is_pole(f):
            return f
        if f._factors is not None:
            result = factored(f._factors.at_power(k), f._shift * k)
            result._length = mapped(f._length, lambda n: (n - 1) * k + 1)
            return result
    known = least(mapped(f._known, lambda n: n * k), None if g._known is None else g._known + k)
    length = None
    if f._length is not None and g._length is not None:
        degree = k + g._length - 1
        length = mapped(f._length, lambda n: (n - 1) * degree + 1)
    return derived(operations.COMPOSED, f, g, k, known=known, length=length) * g**f._shift


def stretched(f: Series, k: int) -> Series:
    """Return f at q^k."""
    return f if k == 1 else composed(f, power_of_q(k))
