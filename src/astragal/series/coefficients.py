"""Reading one coefficient of a series, or a list of them."""

from __future__ import annotations

import operator
from fractions import Fraction
from typing import TYPE_CHECKING, Any

from flint import fmpq

from astragal.base.errors import InputError
from astragal.base.limits import TERMS
from astragal.numbers.literals import to_fraction
from astragal.numbers.number import Number, whole
from astragal.series.graph import has_z, late_coefficient, terms
from astragal.series.leading import normalised
from astragal.series.polynomials import Poly, integers
from astragal.series.with_z import function_of_z

if TYPE_CHECKING:
    from astragal.series.series import Series


def coefficient_at(f: Series, exponent: fmpq) -> Number | Series:
    if f._root > 1:
        whole_powers, place = f._arguments[0], exponent * f._root
        if whole_powers._known is not None and place >= (end := whole_powers._shift + whole_powers._known):
            raise InputError(f"the series is known only below q^{end / f._root}")
        return coefficient_at(whole_powers, place)
    offset = exponent - f._shift
    position, is_in_step = int(offset.floor()), offset.q == 1
    if has_z(f):
        return function_of_z(terms(f, position + 1), position if is_in_step else -1)
    if is_in_step and (late := late_coefficient(f, position)) is not None:
        return Number(late)
    # Between two powers the answer is 0, but only once the terms so far have been seen to keep in step.
    value = f._coefficient(position)
    return Number(value if is_in_step else 0)


def coefficients_in(f: Series, index: slice) -> list[Any]:
    if f._root > 1 and f._shift.q != 1 and (tight := normalised(f))._shift != f._shift:
        return coefficients_in(tight, index)
    if f._shift.q != 1:
        raise InputError(f"the series has a factor q^({f._shift}); divide by it to list whole powers of q")
    if index.stop is None and f._known is None and f._length is None:
        raise InputError("the series has no end: say where the slice stops")
    shift = int(f._shift.p)
    start = whole(index.start or 0, "the start of a slice")
    stop = shift + (f._known or f._length or 0) if index.stop is None else whole(index.stop, "an order")
    step = whole(1 if index.step is None else index.step, "the step", 1)
    TERMS.require(stop - start)
    p = terms(f, stop - shift)
    if has_z(f):
        return [function_of_z(p, k - shift) for k in range(start, stop, step)]
    count = max(stop - start, 0)
    if start > shift:
        values = _plain_coefficients(p.right_shift(min(start - shift, p.length())))
    else:
        values = [0] * min(shift - start, count) + _plain_coefficients(p)
    values += [0] * (count - len(values))
    return values[:count:step]


def _plain_coefficients(p: Poly) -> list[int | Fraction]:
    numerators, denominator = integers(p)
    if denominator == 1:
        return list(map(operator.index, numerators))
    values = (fmpq(c, denominator) for c in numerators)
    return [int(x.p) if x.q == 1 else to_fraction(x) for x in values]
