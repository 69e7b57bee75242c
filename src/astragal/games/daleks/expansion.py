"""Coefficients: of w∞ from its closed form by binary splitting, and of w_d, t_d and A."""

from itertools import islice
from math import isqrt

from flint import fmpz_poly, fmpz_series

from astragal.base.limits import require_memory
from astragal.base.progress import Advance, task, track
from astragal.base.scope import working
from astragal.games.daleks import formulas
from astragal.series.polynomials import Poly, inverse, polynomial, times

_Q = fmpz_poly([0, 1])


def limit_terms(n: int, modulus: int) -> Poly:
    """Return w∞ modulo q^n. Its k-th term starts at q^(k(k−1)), so about √n terms are all that matter."""
    count = isqrt(n) + 2
    require_memory(13 * n * count, f"w∞ to {n:,} terms")  # the peak measures 9 to 13 times n·count
    with task("expanding w∞", 5 * count) as advance:
        _, denominator, numerator = _split(0, count, n, advance, need_product=False)
        reciprocal = inverse(denominator.truncate((n + 1) // 2), (n + 1) // 2)
        advance(count)
        return polynomial(times(numerator, reciprocal.inflate(2), n), modulus)


def _split(first: int, last: int, n: int, advance: Advance, need_product: bool = True) -> tuple[Poly, Poly, Poly]:
    """Return P, D and T such that, counted from u_first = 1, terms first … last−1 sum to T/D(q²) modulo q^n,
    and u_last = q^s·P/D(q²), where s is the sum of 2k over those terms."""
    if last - first == 1:
        even = _Q.left_shift(2 * first).right_shift(1)
        numerator, denominator = formulas.term_ratio(_Q, even.left_shift(2))
        advance(3)
        return numerator, 1 - _Q.left_shift(first), formulas.term_weight(_Q, even) * denominator
    middle = (first + last) // 2
    shift = middle * (middle - 1) - first * (first - 1)
    p1, d1, t1 = _split(first, middle, n, advance)
    p2, d2, t2 = _split(middle, last, n, advance, need_product)
    total = times(t1, d2.inflate(2), n) + times(p1, t2, n - shift).left_shift(shift)
    return times(p1, p2, n) if need_product else p1, times(d1, d2, n), total


def row_terms(n: int, modulus: int, depth: int, which: int) -> Poly:
    """Return w_depth (`which` 0) or t_depth (1) modulo q^n. Both agree with w∞ below q^(2·depth − 1)."""
    if n < 2 * depth:
        return limit_terms(n, modulus)
    with working(53, n):
        rows = track(formulas.rows(fmpz_series([0, 1])), "rows", depth)
        row = next(islice(rows, depth, None))[which]
    return polynomial(row.coeffs(), modulus).truncate(n)


def lower_bound_terms(n: int, modulus: int) -> Poly:
    coefficients = [0] * (n + 1)
    for k in range(1, isqrt(n + 2)):
        coefficients[k * k + 2 * k - 1] = 4 * k - 1
    return polynomial(times(fmpz_poly(coefficients), (1 - _Q) ** 2, n), modulus)
