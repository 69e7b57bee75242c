"""One coefficient of a power of an iterate of f: the chance that so many dice leave exactly so many after n rolls."""

from typing import Any

from flint import arb, arb_series, ctx, fmpq_series

from astragal.base.scope import working
from astragal.base.splitting import by_squaring
from astragal.games.branching.steps import steps_of
from astragal.numbers.balls import NAN, is_finite
from astragal.numbers.number import Number
from astragal.numbers.operation import Operation, real_only

Exact = Any  # an fmpq_series, which has more arithmetic than flint's stubs say

# A constant times a series with rational coefficients, as exp(2(s − 1)) is exp(−2) times exp(2s).
Scaled = tuple[Number, Exact]

_EXACT_BITS = 2**26  # in all the terms of an exact series


def is_affordable(x: fmpq_series, power: int) -> bool:
    """Is x^power small enough to work out exactly?"""
    height = max((c.height_bits() for c in x.coeffs()), default=0)
    return height * power * ctx.cap <= _EXACT_BITS


def _coefficient(rolls: int, power: int, index: int, *die: Any) -> arb:
    steps = steps_of(die)
    with working(ctx.prec, index + 1):
        x = arb_series([0, 1])
        for _ in range(rolls):
            x = steps.of_series(x)
            if not is_finite(x):
                return NAN
            x = arb_series(x)  # a constant comes back as a ball
        return by_squaring(x, power)[index]


COEFFICIENT = Operation("branching coefficient", real_only(_coefficient))
