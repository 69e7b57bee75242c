"""The value of a sum of series at a number, from the values of its terms. It is numerical: no tail is bounded."""

from typing import Any

from flint import arb, ctx, fmpq

from astragal.analysis.trials import is_settled
from astragal.numbers.balls import NAN, Ball, complex_error, error, negligible
from astragal.numbers.graph import ball_at, is_complex, is_constant, rational_of
from astragal.numbers.number import Number, node
from astragal.numbers.operation import Mode, Operation, Values
from astragal.series.composition import stretched
from astragal.series.domains import Domain, Indices, term_at
from astragal.series.graph import Value
from astragal.series.series import Series
from astragal.series.values import inside, proved_value

_FIRST_ORDER = 16
_MOST_TERMS = 20_000
_MOST_BINOMIALS = 3_000_000
_AS_BINOMIALS = 1_000  # what any other term counts for


def sum_value(x: Number, domain: Domain, term: Any) -> Value | None:
    """Return None unless each term that is used converges throughout the disc, and the sum settles."""
    if not is_constant(x) or rational_of(x) == 0 or not inside(x):
        return None
    value = node(_SUM_OF_VALUES, x, _Terms(x, domain, term))
    return (value, False) if is_settled(ball_at(value, 64), 3) else None


class _Terms:
    """It works in powers of q^(1/root), as the sum's node does."""

    def __init__(self, x: Number, domain: Domain, term: Any) -> None:
        self.x, self.domain, self.term = x, domain, term

    def total(self, x: Ball) -> Ball:
        domain = self.domain
        total = 0 * x
        seen: set[Indices] = set()
        binomials: dict[Any, Ball] = {}
        quiet, work = 0, 0  # doublings in a row that added nothing, and binomials so far
        for doublings in range(64):
            points = domain.points(domain.least + _FIRST_ORDER * 2**doublings)
            if len(points) > _MOST_TERMS:
                break
            size = arb(0)
            for indices, exponent in (point for point in points if point[0] not in seen):
                series = stretched(term_at(self.term, indices, domain.term is None), domain.root)
                work += len(series._factors.powers) if series._factors else _AS_BINOMIALS
                value = NAN if work > _MOST_BINOMIALS else self._value(series, x, binomials)
                if not value.is_finite():
                    return NAN
                value *= x ** int((exponent - domain.least) * domain.root + series._shift)
                total, size = total + value, size + abs(value)
                seen.add(indices)
            quiet = quiet + 1 if negligible(size, total) and not total.is_zero() else 0
            if quiet == 2:
                bound = size + abs(total) * arb(2) ** -ctx.prec
                return total + (complex_error(bound) if is_complex(self.x) else error(bound))
        return NAN

    def _value(self, series: Series, x: Ball, binomials: dict[Any, Ball]) -> Ball:
        """Without its power of q."""
        if series._factors is None:
            value = proved_value(series, self.x)
            return NAN if value is None else ball_at(value, ctx.prec)
        product = 0 * x + series._factors.scale
        for (a, k), exponent in series._factors.powers.items():
            if (key := (a, k, exponent)) not in binomials:
                y = fmpq(a) * x**k
                binomials[key] = (1 - y) ** exponent if exponent > 0 or abs(y) < 1 else NAN
            product *= binomials[key]
        return product


def _sum_of_values(mode: Mode, x: Ball, terms: _Terms) -> Ball:
    return NAN if mode.is_smooth else terms.total(x)


_SUM_OF_VALUES = Operation("sum of the values of terms", _sum_of_values, standing="numerical", values=Values.EITHER)
