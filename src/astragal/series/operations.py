"""The operations on series nodes. See graph.py for the protocol."""

from math import isqrt

from flint import fmpq, fmpq_poly, fmpq_series, fmpz

from astragal.base.errors import DomainError, InputError
from astragal.base.limits import require_exact_bits, require_memory
from astragal.base.scope import working
from astragal.numbers.graph import RESTING as RESTING_NUMBERS
from astragal.numbers.graph import rational_of
from astragal.numbers.number import Number
from astragal.series.factored import Factors
from astragal.series.graph import SeriesNode, SeriesOperation, Steps, Value, by_formula
from astragal.series.multiplication import height
from astragal.series.polynomials import (
    WITH_Z,
    Poly,
    inflated,
    integers,
    inverse,
    inverse_root,
    polynomial,
    power,
    sparse,
    thinned,
    times,
)


def _listed(n: int, modulus: int, numerators: list[fmpz], denominator: fmpz) -> Poly:
    return polynomial(fmpq_poly(numerators[:n], denominator), modulus)


def _expanded(n: int, modulus: int, factors: Factors) -> Poly:
    return factors.applied(polynomial([1], modulus), n, modulus)


def _same(n: int, modulus: int, a: SeriesNode) -> Steps:
    return (yield a, n, modulus)


def _added(n: int, modulus: int, a: SeriesNode, b: SeriesNode, offset: int) -> Steps:
    """a + q^offset·b, for offset ≥ 0."""
    first = yield a, n, modulus
    return first + (yield b, n - offset, modulus).left_shift(offset) if offset < n else first


def _multiplied(n: int, modulus: int, a: SeriesNode, b: SeriesNode) -> Steps:
    return times((yield a, n, modulus), (yield b, n, modulus), n)


def _raised(n: int, modulus: int, a: SeriesNode, exponent: int) -> Steps:
    if exponent >= 3 and (k := _step_of_euler(a)):
        cubed = power(_jacobis_cube(n, modulus, k), exponent // 3, n)
        return times(cubed, power((yield a, n, modulus), exponent % 3, n), n) if exponent % 3 else cubed
    return power((yield a, n, modulus), exponent, n)


def _step_of_euler(a: SeriesNode) -> int | None:
    """Return k if the node is (q^k; q^k)∞."""
    if a._operation.name != "pochhammer":
        return None
    first, ratio = a._arguments
    return int(first[1]) if first == ratio and first[0] == 1 else None


def _jacobis_cube(n: int, modulus: int, k: int) -> Poly:
    """(q; q)∞³ = Σ (−1)ʲ·(2j + 1)·q^(j(j+1)/2), at q^k."""
    cube = {k * j * (j + 1) // 2: (-1) ** j * (2 * j + 1) for j in range(isqrt(2 * n // k) + 1)}
    return sparse({place: c for place, c in cube.items() if place < n}, modulus)


def _partitions(position: int, a: SeriesNode) -> fmpq | None:
    """A coefficient of 1/a by Rademacher's formula, which FLINT sums with a proved bound."""
    if (k := _step_of_euler(a)) is None:
        return None
    require_exact_bits(4 * isqrt(position // k))
    return fmpq(0 if position % k else fmpz(position // k).partitions_p())


def _late_of_a_multiple(position: int, a: SeriesNode, b: SeriesNode) -> fmpq | None:
    for number, other in (a, b), (b, a):
        if not number._factors or number._factors.powers:
            continue
        if other._modulus and number._factors.scale.q.gcd(other._modulus) != 1:
            return None  # a coefficient of 0 would hide that this divides by zero
        if (value := by_formula(other, position)) is not None:
            return number._factors.scale * value
    return None


def _whole_powers(n: int, modulus: int, a: SeriesNode, root: int) -> Steps:
    """a at q^(1/root), as long as its powers of q differ by whole numbers after all."""
    p = yield a, n * root if a._known is None else min(n * root, a._known), modulus
    whole = thinned(p, root, 0)
    if not (p - inflated(whole, root)).is_zero():
        raise InputError(f"the series has powers of q^(1/{root}); take its compose(q^{root}) first")
    return whole


def _no_terms(n: int, modulus: int) -> Poly:
    raise DomainError(
        "the series has a factor 1/0, as (q; q) has with a negative count; only its reciprocal, 0, has a value"
    )


def _inverted(n: int, modulus: int, a: SeriesNode) -> Steps:
    return inverse((yield a, n, modulus), n)


def _rooted(n: int, modulus: int, a: SeriesNode, exponent: fmpq) -> Steps:
    """a^exponent, where a starts with 1."""
    p, whole = (yield a, n, 0), max(int(exponent.ceil()), 0)
    root = inverse_root(p, int(exponent.q), n)
    return times(power(p, whole, n), power(root, int((whole - exponent).p), n), n)


def _dropped(n: int, modulus: int, a: SeriesNode, count: int) -> Steps:
    """a without its first `count` terms."""
    return (yield a, n + count, modulus).right_shift(count)


def _reduced(n: int, modulus: int, a: SeriesNode) -> Steps:
    p = yield a, n, a._modulus or modulus
    return p if not a._modulus else polynomial(integers(p)[0], modulus)


def _dissected(n: int, modulus: int, a: SeriesNode, step: int, first: int) -> Steps:
    return thinned((yield a, first + step * (n - 1) + 1, modulus), step, first)


def _differentiated(n: int, modulus: int, a: SeriesNode) -> Steps:
    p = yield a, n, modulus
    return p.derivative().left_shift(1) + times(p, polynomial([a._shift], modulus), n)


def _composed(n: int, modulus: int, a: SeriesNode, inner: SeriesNode, k: int) -> Steps:
    """a at q^k·inner."""
    p = yield a, (n - 1) // k + 1, modulus
    g = yield inner, n - k, modulus
    if g.is_one() or (g.degree() <= 0 and modulus != WITH_Z):
        if not g.is_one():
            p = _rescaled(p, g, n, modulus)
        return inflated(p, k).truncate(n) if p.degree() > 0 else p
    # Pair the coefficients up, and go on with g² in place of g.
    g, parts = g.left_shift(k), [0 * g + c for c in p.coeffs()]
    while len(parts) > 1:
        parts = [low + times(high, g, n) for low, high in zip(parts[::2], [*parts[1::2], 0 * g])]
        g = times(g, g, n)
    return parts[0] if parts else p


def _rescaled(p: Poly, constant: Poly, n: int, modulus: int) -> Poly:
    """Return p(constant·q)."""
    numerators, denominator = integers(p)
    if modulus:
        values = [x * pow(int(constant[0]), i, modulus) for i, x in enumerate(numerators)]
    else:
        require_memory(n * n * (height(constant) - 1) / 16, "this substitution")
        values = [x * constant[0] ** i for i, x in enumerate(numerators)]
    return polynomial(fmpq_poly(values) / denominator, modulus)


def _exponential(n: int, modulus: int, a: SeriesNode) -> Steps:
    shift = int(a._shift)
    p = yield a, n - shift, 0
    return _transcendental("exp", p.left_shift(min(shift, n)) if shift >= 0 else p.right_shift(-shift), n)


def _logarithm(n: int, modulus: int, a: SeriesNode) -> Steps:
    return _transcendental("log", (yield a, n, 0), n)


def _transcendental(name: str, p: Poly, n: int) -> Poly:
    # Each term adds bits for denominators like n! or lcm(1, …, n), and for the powers of p's first coefficients.
    growth = max((p[k].height_bits() - 1) / k for k in range(1, 64))
    require_memory(n * n * ((n.bit_length() if name == "exp" else 2) + 2 * growth), f"{name} to {n:,} terms")
    with working(53, n):
        result = getattr(fmpq_series(p.numer().coeffs(), p.denom(), prec=n), name)()
    return fmpq_poly(result.numer().coeffs(), result.denom())


def _value_dropped(x: Number, a: Value, count: int) -> Value | None:
    return None if rational_of(x) == 0 else (a[0] / x**count, False)


LISTED = SeriesOperation("listed", _listed)
EXPANDED = SeriesOperation("expanded", _expanded)
ADDED = SeriesOperation(
    "added", _added, lambda x, a, b, offset: (a[0] + x**offset * b[0], False), at_z=lambda value, a, b, offset: a + b
)
MULTIPLIED = SeriesOperation(
    "multiplied",
    _multiplied,
    lambda x, a, b: (a[0] * b[0], a[1] and b[1]),
    at_z=lambda value, a, b: a * b,
    coefficient=_late_of_a_multiple,
)
RAISED = SeriesOperation("raised", _raised, lambda x, a, n: (a[0] ** n, a[1]), at_z=lambda value, a, n: a**n)
INVERTED = SeriesOperation(
    "inverted",
    _inverted,
    lambda x, a: (1 / a[0], True) if a[1] else None,
    at_z=lambda value, a: 1 / a,
    coefficient=_partitions,
)
ROOTED = SeriesOperation("rooted", _rooted)
DROPPED = SeriesOperation("dropped", _dropped, _value_dropped, at_z=lambda value, a, count: a)
REDUCED = SeriesOperation("reduced", _reduced, coefficient=lambda position, a: by_formula(a, position))
DISSECTED = SeriesOperation(
    "dissected", _dissected, coefficient=lambda position, a, step, first: by_formula(a, first + step * position)
)
DIFFERENTIATED = SeriesOperation("differentiated", _differentiated)
COMPOSED = SeriesOperation("composed", _composed)
EXPONENTIAL = SeriesOperation("exponential", _exponential)
LOGARITHM = SeriesOperation("logarithm", _logarithm)
AT_A_ROOT = SeriesOperation("at a root of q", _whole_powers)
POLE = SeriesOperation("pole", _no_terms)

# The same series, no stronger than the decisions or the assumption that led to it.
RESTING = {
    standing: SeriesOperation(operation.name, _same, lambda x, a: a, standing, at_z=lambda value, a: a)
    for standing, operation in RESTING_NUMBERS.items()
}
