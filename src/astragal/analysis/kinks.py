"""Finding where a floor, an absolute value or a maximum changes its formula, so that quadrature need not close in on it."""

from collections.abc import Callable
from typing import NamedTuple

from flint import arb, ctx, fmpq

from astragal.analysis.function import Function
from astragal.numbers import arithmetic
from astragal.numbers.balls import sign
from astragal.numbers.graph import arguments_of, operation_of, variable_of
from astragal.numbers.number import Number, redone

_KINKS = (arithmetic.FLOOR, arithmetic.ABSOLUTE, arithmetic.LARGER)


class Kink(NamedTuple):
    """Up to `lower` the function is `before`, and from `upper` on it is `after`."""

    lower: fmpq
    upper: fmpq
    before: Function
    after: Function


def has_kinks(function: Function) -> bool:
    return any(operation_of(step) in _KINKS for step in function.steps)


def kink_in(function: Function, point: Callable[[arb], arb], box: arb, gap: arb) -> Kink | None:
    """Look for a step that changes its formula at most once, as s runs through the box and x = point(s) is linear in it."""
    for step in function.steps:
        if operation_of(step) in _KINKS and (found := _switch(step, point(box))) is not None:
            g, below, above = found
            slope = g.taylor(point(box), 2)[1] * (point(arb(1)) - point(arb(0)))
            if not sign(slope) or (ends := _around_the_root(g, point, box, gap, sign(slope))) is None:
                return None
            before, after = (below, above) if slope > 0 else (above, below)
            return Kink(*ends, _replaced(function, step, before), _replaced(function, step, after))
    return None


def _switch(step: Number, x: arb) -> tuple[Function, Number, Number] | None:
    """Return a g that may be zero on x, and the formulas of the step there where g < 0 and where g > 0."""
    first, last = arguments_of(step)[0], arguments_of(step)[-1]
    if operation_of(step) is arithmetic.FLOOR:
        values = Function(first).on(x)
        if not 2 * values.rad() < 1 or (whole := values.unique_fmpz()) is None:
            return None
        return Function(first - whole), Number(whole - 1), Number(whole)
    g = Function(first if operation_of(step) is arithmetic.ABSOLUTE else first - last)
    if sign(g.on(x)):
        return None
    return (g, -first, first) if operation_of(step) is arithmetic.ABSOLUTE else (g, last, first)


def _around_the_root(
    g: Function, point: Callable[[arb], arb], box: arb, gap: arb, rising: int
) -> tuple[fmpq, fmpq] | None:
    """Newton's method suggests the place, and the signs beside it prove it. g is monotone on the box."""
    s, scale = box.mid(), point(arb(1)) - point(arb(0))
    for _ in range(ctx.prec.bit_length() + 4):
        value, slope = g.taylor(point(s), 2)
        change = value / (slope * scale)
        if not change.is_finite():
            return None
        s = (s - change).mid().max(box.lower()).min(box.upper()).mid()
    reach = gap.max(8 * change.rad()).upper()
    if not 4 * reach < box.rad():
        return None
    ends = s.fmpq() - reach.fmpq(), s.fmpq() + reach.fmpq()
    for end, side in zip(ends, (-rising, rising)):
        if box.overlaps(arb(end)) and not (box.contains(arb(end)) and sign(g.on(point(arb(end)))) == side):
            return None
    return ends


def _replaced(function: Function, old: Number, formula: Number) -> Function:
    def replacement(step: Number) -> Number | None:
        if step is old:
            return formula
        return step if variable_of(step) is step else None

    return Function(redone(function.body, function.steps, replacement), function.useful_bits)
