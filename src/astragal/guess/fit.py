"""Fitting an asymptotic expansion, and keeping only the digits that stay put."""

from collections.abc import Callable, Iterable, Sequence

from flint import arb, arb_mat

from astragal.base.errors import InputError, Undecided
from astragal.base.progress import track
from astragal.base.scope import working
from astragal.numbers.balls import endpoints, error
from astragal.numbers.decide import accurate_ball
from astragal.numbers.graph import require_real
from astragal.numbers.number import Number, Real
from astragal.numbers.records import Conjecture, conjectured_number

Basis = Callable[[Real], Iterable[Real]] | Sequence[Callable[[Real], Real]]

_BITS, _BITS_PER_TERM = 256, 24
_SAFETY = 3
_LEAST_EXPOSED = 1e-9


def fit(f: Callable[[Real], Real], basis: Basis, points: Iterable[Real]) -> tuple[Conjecture, ...]:
    """The coefficients c with f(x) ≈ Σ cᵢ·basisᵢ(x), as x runs along the points toward 0 or ∞.

    `basis` is a list of functions, or one function that returns a list. The fit is made three times, on the first,
    middle and last half of the points, and a coefficient shows only the digits that stay put. Give more terms than you
    want: the last ones absorb the error.

    >>> basis = [lambda n, k=k: Number(n) ** -k for k in range(8)]
    >>> limit, *_ = fit(lambda n: (1 + Number(1) / n) ** n, basis, range(50, 1000, 50))
    >>> limit.digits(12)
    '2.71828182846'
    """
    xs = list(points)
    rows = [[_real(b) for b in (basis(x) if callable(basis) else (b(x) for b in basis))] for x in xs]
    count = len(rows[0]) if rows else 0
    if not count or len(xs) < count + 2 or any(len(row) != count for row in rows):
        raise InputError("a fit needs one list of basis terms, and at least two more points than terms")
    size = max(count, len(xs) // 2)
    bits = _BITS + _BITS_PER_TERM * count
    values = [accurate_ball(_real(f(x)), bits) for x in track(xs, "sampling")]
    with working(8 * bits):
        matrix = [[accurate_ball(entry, 4 * bits) for entry in row] for row in rows]
        starts = 0, (len(xs) - size) // 2, len(xs) - size
        first, middle, last = (_least_squares(matrix[s : s + size], values[s : s + size]) for s in starts)
        caution = _caution(Number(xs[size - 1]), Number(xs[-1]))
        spreads = [abs(c - a).max(abs(c - b)) for a, b, c in zip(first, middle, last)]
        ranges = [endpoints(c + error(spread * caution)) for c, spread in zip(last, spreads)]
    evidence = f"stable over three fits of {count} terms, each on {size} of {len(xs)} points"
    return tuple(conjectured_number(lower, upper, evidence) for lower, upper in ranges)


def _real(value: Real) -> Number:
    require_real(x := Number(value), "a fit")
    return x


def _caution(earlier: Number, later: Number) -> float:
    """If the error falls like √x or faster, a move of the points by a factor r exposes √r − 1 of it or more."""
    root = (abs(float(later)) / (abs(float(earlier)) or 1)) ** 0.5
    exposed = max(root, 1 / root) - 1 if root else 1
    return _SAFETY / min(1, max(exposed, _LEAST_EXPOSED))


def _least_squares(rows: list[list[arb]], values: list[arb]) -> list[arb]:
    a, b = arb_mat(rows), arb_mat([[value] for value in values])
    try:
        return ((a.transpose() * a).solve(a.transpose()) * b).entries()
    except ZeroDivisionError:
        raise Undecided("on these points the basis terms are not proved independent") from None
