"""Any function of the table, at an argument with a finite limit where it is analytic: its series comes from its values."""

from collections.abc import Sequence
from functools import partial
from typing import Any

from flint import acb, acb_poly, arb, ctx, fmpq

from astragal.analysis.cauchy import finite_or_nan
from astragal.analysis.expansions.composition import PowerSeries, composed, geometric
from astragal.analysis.expansions.elementary import centred
from astragal.analysis.expansions.failures import NoExpansion
from astragal.analysis.expansions.laurent import Laurent, ball_of
from astragal.analysis.expansions.ring import BOUND_BITS, Expansion
from astragal.base.scope import working
from astragal.numbers.balls import NAN, Ball, complex_error, stopping_bits
from astragal.numbers.graph import ball_at, is_complex
from astragal.numbers.number import Number, apply, node
from astragal.numbers.operation import Mode, Operation, Values

_RADII = [fmpq(1, 2**j) for j in (0, 1, 2, 3, 4, 6, 8, 12, 16, 24)]
_INSIDE = 4  # values are taken on a circle this many times smaller than the disc that is bounded


class _Disc:
    """A disc around one of an operation's arguments, on which it is analytic, and within `variation` of a constant."""

    def __init__(self, operation: Operation, place: int, arguments: Sequence[Ball]) -> None:
        before, self.centre, after = arguments[:place], acb(arguments[place]), arguments[place + 1 :]
        self.f = partial(finite_or_nan, lambda z: operation.ball(Mode.ANALYTIC, *before, z, *after))
        for radius in map(arb, _RADII):
            with working(BOUND_BITS):
                values = self.f(self.centre + complex_error(radius))
            if values.is_finite():
                self.radius, self.variation = radius, values.rad()
                return
        raise NoExpansion

    def coefficients(self, count: int) -> list[acb]:
        """The mean over n points of a circle mixes each coefficient only with every n-th after it."""
        size_bits = int(self.variation.max(1).log_base(2).upper().min(ctx.prec).ceil().fmpz())
        points = max(count, (stopping_bits() + size_bits) // 2)
        radius = self.radius / _INSIDE
        sums = acb.dft([self.f(self.centre + radius * acb(fmpq(2 * j, points)).exp_pi_i()) for j in range(points)])
        mixed = 2 * self.variation / arb(_INSIDE) ** points
        return [sums[j] / (points * radius**j) + complex_error(mixed / self.radius**j) for j in range(count)]


def _coefficient(mode: Mode, operation: Operation, place: int, j: int, *arguments: Ball) -> Ball:
    if mode.is_smooth:
        return NAN
    try:
        value = _Disc(operation, place, arguments).coefficients(j + 1)[j]
    except NoExpansion:
        return NAN
    return value if mode is Mode.COMPLEX else value.real


_COEFFICIENT = Operation("taylor coefficient", _coefficient, values=Values.EITHER)


def by_taylor(operation: Operation, arguments: Sequence[Any], is_continued: bool) -> Expansion:
    """Only one argument may vary."""
    values: list[Any] = [a.as_constant() if isinstance(a, Expansion) else a for a in arguments]
    places = [i for i, value in enumerate(values) if value is None] or [len(values) - 1]
    if len(places) > 1 or (parts := centred(arguments[places[0]])) is None:
        raise NoExpansion
    place, (c, u) = places[0], parts
    values[place] = c.exact(0)
    disc = _Disc(operation, place, [ball_at(v, ctx.prec) if isinstance(v, Number) else v for v in values])

    # A value that is continued off the axis may differ from the principal one.
    is_principal = not (is_continued and any(isinstance(v, Number) and is_complex(v) for v in values))

    def exact(j: int) -> Number:
        if j == 0 and is_principal:
            return apply(operation, *values)
        return node(_COEFFICIENT, operation, place, j, *values)

    def first(n: int) -> Laurent:
        later = [] if u.is_zero else disc.coefficients(n)[1:]
        poly = acb_poly([ball_of(exact(0)), *later])
        if not all(c.is_finite() for c in later):
            raise NoExpansion
        return Laurent(0, poly, exact)

    return composed(PowerSeries(first, lambda n, r: geometric(disc.variation / disc.radius**n, r / disc.radius)), u)
