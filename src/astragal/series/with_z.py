"""Taking z out of a series, or putting something in its place."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from flint import fmpq

from astragal.base.errors import InputError
from astragal.base.graphs import walk
from astragal.series import operations, z_operations
from astragal.series.composition import in_whole_powers
from astragal.series.graph import SeriesOperation, has_z, inputs_of, terms
from astragal.series.leading import normalised
from astragal.series.nodes import MODULUS_WITH_Z, constant, derived, make, power_of_q
from astragal.series.polynomials import WITH_Z, Poly

if TYPE_CHECKING:
    from astragal.series.series import Series

_WITH_ITS_OWN_VALUE = (operations.COMPOSED, z_operations.AT_MONOMIAL)  # their arguments get another value for z


def function_of_z(p: Poly, position: int) -> Series:
    if position < 0 or p[position].is_zero():
        return constant(fmpq(0))
    return make(z_operations.FUNCTION_OF_Z, *z_operations.parts_of(p.coefficient(position)), length=1, modulus=WITH_Z)


def one_with_z() -> Series:
    return make(z_operations.FUNCTION_OF_Z, [fmpq(1)], 0, [fmpq(1)], length=1, modulus=WITH_Z)


@in_whole_powers
def without_z(f: Series, operation: SeriesOperation, *arguments: Any) -> Series:
    if f._modulus > 0:
        raise InputError(MODULUS_WITH_Z)
    result = make(operation, f, *arguments, shift=f._shift, known=f._known, length=f._length)
    terms(result, min(1, f._known or 1))  # a denominator or a pole at the start is reported now
    return result


@in_whole_powers
def at_z(f: Series, value: Series) -> Series:
    c, power = fmpq(0), 0
    if value._length != 0:
        value = normalised(value)
        first = terms(value, 1, WITH_Z) if value._length == 1 and value._modulus <= 0 else None
        if first is None or first[0].degree() or not first.bottom.is_one():
            raise InputError("z can be given only a value of the form c*z^j*q^k")
        c, power = first[0][0], first.low
    if not has_z(f):
        return f
    if c and value._shift:
        return _substituted(f, value)
    if power:
        return derived(z_operations.AT_MONOMIAL, f, c, power, shift=f._shift, known=f._known, length=f._length)
    return without_z(f, z_operations.AT_MONOMIAL, c, 0)


def _substituted(series: Series, value: Series) -> Series:
    """Do again what made the series. That gives the value of the function, also where its terms cannot be added up."""

    def inputs(node: Any) -> list[Any]:
        return [] if node._operation in _WITH_ITS_OWN_VALUE else inputs_of(node)

    results: dict[int, Any] = {}
    for node in walk(series, inputs, lambda node: not has_z(node)):
        arguments = [results.get(id(a), a) for a in node._arguments]
        results[id(node)] = _redone(node, arguments, value)
    return results.get(id(series), series)


def _redone(node: Any, arguments: list[Any], value: Series) -> Any:
    if node._length == 0:
        return constant(fmpq(0))
    if node._operation is z_operations.AT_MONOMIAL:
        inner, c, power = node._arguments
        return inner.at_z(c * value**power)
    if node._operation is operations.COMPOSED:
        outer, inner, k = node._arguments
        if inner._length == 1 and not has_z(inner) and inner._coefficient(0) == 1:
            return (outer / power_of_q(outer._shift)).at_z(value.compose(power_of_q(fmpq(1, k)))).compose(inner)
    if node._operation.at_z is None:
        raise InputError(f"a power of q cannot be put for z in a series that was {node._operation.name}; do that first")
    return node._operation.at_z(value, *arguments)
