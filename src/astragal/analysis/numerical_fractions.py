"""A continued fraction from its convergents, without a proof.

They may agree to many digits and have no limit, so c(n) = b(n+1)/(a(n)·a(n+1)) is looked at far out first.
"""

from collections.abc import Callable

from flint import arb, ctx, fmpq

from astragal.analysis import trials
from astragal.analysis.acceleration import MOST_BITS, sequence_limit
from astragal.analysis.function import Function
from astragal.base.errors import Undecided
from astragal.base.scope import working
from astragal.numbers.decide import accurate_ball
from astragal.numbers.graph import require_real
from astragal.numbers.number import Number

TWO_LIMITS = "b(n+1)/(a(n)*a(n+1)) outgrows n^2, so the even and the odd convergents may have different limits"
_NO_LIMIT = "b(n+1)/(a(n)*a(n+1)) seems to end below -1/4, where the convergents may circle without a limit"

_FAR, _VERY_FAR = 2**10, 2**200  # where the terms are called, and where their graphs are
_RUN = 12
_BITS = 1024

Balls = Callable[[int], arb]


def numerical_fraction(a: Callable[[int], Number], b: Callable[[int], Number], graphs: list[Function] | None) -> Number:
    def balls_of(f: Callable[[int], Number]) -> Balls:
        def ball(n: int) -> arb:
            require_real(value := f(n), "a continued fraction whose tails have no bound")
            return accurate_ball(value, ctx.prec)

        return ball

    with working(_BITS):
        _require_promise(balls_of(a), balls_of(b), _FAR, may_yet_grow=graphs is None)
        if graphs is not None:
            _require_promise(
                lambda n: graphs[0].on(arb(n)), lambda n: graphs[1].on(arb(n)), _VERY_FAR, may_yet_grow=False
            )
    with working(MOST_BITS):
        value = trials.settled(sequence_limit(_convergents(balls_of(a), balls_of(b)), is_dear=False))
    if value is None:
        raise Undecided("the continued fraction is not proved to converge, and its convergents do not settle")
    return value


def _require_promise(a: Balls, b: Balls, far: int, may_yet_grow: bool) -> None:
    """At −1/4 − 1/(16n²) lies the border of convergence."""
    early, late = ([b(k + 1) / (a(k) * a(k + 1)) for k in range(n, n + _RUN)] for n in (far, 4 * far))
    growth = max(c.abs_lower() for c in late) / max(c.abs_upper() for c in early)
    if all(c < 0 for c in late):
        border = fmpq(-1, 4) - fmpq(1, 15 * (4 * far) ** 2)
        if all(c < border for c in late) or (may_yet_grow and growth > fmpq(9, 8)):
            raise Undecided(_NO_LIMIT)
    if growth > 17:
        raise Undecided(TWO_LIMITS)


def _convergents(a: Balls, b: Balls) -> Balls:
    pairs: list[list[arb]] = []

    def convergent(n: int) -> arb:
        if not pairs:
            pairs.extend([[arb(1), arb(0)], [a(0), arb(1)]])
        for k in range(len(pairs) - 1, n + 1):
            top, bottom = b(k), a(k)
            pair = [bottom * last + top * before for last, before in zip(pairs[-1], pairs[-2])]
            is_accurate = min(top.rel_accuracy_bits(), bottom.rel_accuracy_bits()) > ctx.prec // 2
            pairs.append([part.mid() for part in pair] if is_accurate else pair)  # radii grow far faster than errors do
        return pairs[n + 1][0] / pairs[n + 1][1]

    return convergent
