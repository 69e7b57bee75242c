"""Coefficients: of w∞ from its closed form by binary splitting, and of w_d, t_d and A."""

from itertools import islice
from math import isqrt

from flint import fmpz_poly, fmpz_series

from astragal.base.limits import require_memory
from astragal.base.progress import task, track
from astragal.base.scope import working
from astragal.base.splitting import Block, split
from astragal.games.daleks import formulas, survival
from astragal.numbers.graph import is_complex
from astragal.numbers.number import Number, apply
from astragal.series.graph import SeriesOperation, Value
from astragal.series.polynomials import Poly, inverse, polynomial, quotient, times, times_shifted
from astragal.series.values import inside

_Q = fmpz_poly([0, 1])


def _limit_terms(n: int, modulus: int) -> Poly:
    """Return w∞ modulo q^n. Its k-th term starts at q^(k(k−1)), so about √n terms are all that matter."""
    count = isqrt(n) + 2
    peak_bytes = 2 * n * count  # about right for a million, where products are made in blocks
    require_memory(peak_bytes, f"w∞ to {n:,} terms")
    with task("expanding w∞", 2 * count) as advance:

        def block_at(k: int) -> Block:
            """Denominators are polynomials in q², kept with q in its place."""
            even = fmpz_poly([1]).left_shift(2 * k)
            numerator, denominator = formulas.term_ratio(_Q, even.left_shift(2))
            advance(1)
            return Block(numerator, 1 - _Q.left_shift(k), formulas.term_weight(_Q, even) * denominator, 2 * k)

        _, denominator, total, _ = split(block_at, count, times_shifted(n), lambda d: d.inflate(2), need_product=False)
        reciprocal = inverse(denominator, n // 4 + 1).inflate(2)
        total = quotient(total, denominator.inflate(2), n, reciprocal)
        advance(count)
        return polynomial(total, modulus)


def _row_terms(n: int, modulus: int, depth: int, which: int) -> Poly:
    """Return w_depth (`which` 0) or t_depth (1) modulo q^n. Both agree with w∞ below q^(2·depth − 1)."""
    if n < 2 * depth:
        return _limit_terms(n, modulus)
    with working(53, n):
        rows = track(formulas.rows(fmpz_series([0, 1])), "rows", depth)
        row = next(islice(rows, depth, None))[which]
    return polynomial(row.coeffs(), modulus).truncate(n)


def _lower_bound_terms(n: int, modulus: int) -> Poly:
    coefficients = [0] * (n + 1)
    for k in range(1, isqrt(n + 2)):
        coefficients[k * k + 2 * k - 1] = 4 * k - 1
    return polynomial(times(fmpz_poly(coefficients), (1 - _Q) ** 2, n), modulus)


def _limit_at(q: Number) -> Value | None:
    return (apply(survival.LIMIT, q), False) if not is_complex(q) and inside(q) and inside(1 - q) else None


LIMIT = SeriesOperation("daleks limit", _limit_terms, _limit_at)
ROW = SeriesOperation("daleks row", _row_terms)
LOWER_BOUND = SeriesOperation("daleks lower bound", _lower_bound_terms)
