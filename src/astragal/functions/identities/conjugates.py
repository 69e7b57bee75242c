"""Arithmetic on the roots of irreducible polynomials. proofs/algebraic.tex has the arguments.

Each operation returns irreducible polynomials, one of which vanishes at the result, whichever roots went in.
"""

from itertools import count, islice
from math import factorial, gcd

from flint import fmpq, fmpq_poly, fmpq_series, fmpz, fmpz_poly, nmod_poly

from astragal.base.limits import ALGEBRAIC_DEGREE, LOCAL_FACTORS, require_exact_bits
from astragal.base.scope import working
from astragal.base.splitting import by_squaring

X = fmpq_poly([0, 1])

_QUICK_DEGREE = 64  # up to here factoring is quick, whatever the polynomial
_PRIMES_PER_DEGREE = 6  # to try as witnesses; if there are any, about one in `degree` is
_COUNTING_PRIMES = 1_000_003, 1_000_033, 1_000_037  # modulo a small one, roots collide
_SMALL_DEGREE = 8  # within the limit on degrees, too many factors means some as small as this


def sums(p: fmpq_poly, q: fmpq_poly) -> list[fmpq_poly]:
    """The power sums of x + y come from the binomial theorem."""
    degree = _degree_of_pairs(p, q)
    small, large = sorted((p, q), key=fmpq_poly.degree)
    if small.degree() == 1:
        return [large(X - _root_of(small))]
    first, second = (_over_factorials(_power_sums(r, degree)) for r in (p, q))
    product = first.mul_low(second, degree + 1)
    pairs = _from_power_sums([product[k] * factorial(k) for k in range(degree + 1)])
    return _factors_of_pairs(pairs, p, q)


def products(p: fmpq_poly, q: fmpq_poly) -> list[fmpq_poly]:
    degree = _degree_of_pairs(p, q)
    small, large = sorted((p, q), key=fmpq_poly.degree)
    if small.degree() == 1:
        return [X] if _root_of(small) == 0 else [large(X / _root_of(small))]
    pairs = _from_power_sums([a * b for a, b in zip(_power_sums(p, degree), _power_sums(q, degree))])
    return _factors_of_pairs(pairs, p, q)


def inverse(p: fmpq_poly) -> fmpq_poly:
    return fmpq_poly(p.coeffs()[::-1])


def powers(p: fmpq_poly, exponent: fmpq) -> list[fmpq_poly]:
    if exponent == 0:
        return [X - 1]
    if exponent < 0:
        return powers(inverse(p), -exponent)
    ALGEBRAIC_DEGREE.require(p.degree() * exponent.q)
    if exponent.p > 1:
        p = _whole_power(p, int(exponent.p))
    return [p] if exponent.q == 1 else factors(p(X ** int(exponent.q)))


def on_the_unit_circle(p: fmpq_poly) -> fmpq_poly:
    """Return the minimal polynomial of z, given that of its real part, which is (z + 1/z)/2."""
    total = fmpq_poly([])
    for k, coefficient in enumerate(reversed(p.coeffs())):
        total = total * (X**2 + 1) / 2 + coefficient * X**k
    return _without_repeats(total)


def factors(p: fmpq_poly) -> list[fmpq_poly]:
    """Return the irreducible factors of any polynomial. FLINT has to find them among the products of those modulo a prime."""
    whole = _without_repeats(p).numer()
    if whole.degree() > LOCAL_FACTORS.most:
        LOCAL_FACTORS.require(min(_count_small_factors(whole, prime) for prime in _COUNTING_PRIMES))
    return [fmpq_poly(factor) for factor, _ in whole.factor()[1]]


def _count_small_factors(p: fmpz_poly, prime: int) -> int:
    """Those of degree d divide x^(prime^d) − x."""
    rest = nmod_poly(p, prime)
    x = power = nmod_poly([0, 1], prime)
    found = 0
    for degree in range(1, _SMALL_DEGREE + 1):
        if rest.degree() < degree:
            break
        power = power.pow_mod(prime, rest)
        product = rest.gcd(power - x)
        found += product.degree() // degree
        rest //= product
    return found


def _factors_of_pairs(pairs: fmpq_poly, p: fmpq_poly, q: fmpq_poly) -> list[fmpq_poly]:
    """The slowest polynomials to factor, such as that of √2 + √3 + √5 + …, are irreducible for a simple reason."""
    distinct = _without_repeats(pairs)
    if distinct.degree() == pairs.degree() > _QUICK_DEGREE and _are_independent(p.numer(), q.numer()):
        return [pairs]
    return factors(distinct)


def _are_independent(p: fmpz_poly, q: fmpz_poly) -> bool:
    """True proves that one stays irreducible when a root of the other is adjoined. False claims nothing."""
    if gcd(p.degree(), q.degree()) == 1:
        return True
    small, large = sorted((p, q), key=fmpz_poly.degree)
    primes = (n for n in count(2) if fmpz(n).is_prime())
    for prime in islice(primes, _PRIMES_PER_DEGREE * p.degree() * q.degree()):
        if _is_irreducible_modulo(small, prime) and _has_a_simple_root_modulo(large, prime):
            return True
    return False


def _is_irreducible_modulo(p: fmpz_poly, prime: int) -> bool:
    return any(factor.degree() == p.degree() for factor, _ in nmod_poly(p, prime).factor()[1])


def _has_a_simple_root_modulo(p: fmpz_poly, prime: int) -> bool:
    reduced = nmod_poly(p, prime)
    if reduced.degree() < 1:
        return False
    x = nmod_poly([0, 1], prime)
    power = by_squaring(x, prime, lambda a, b: a * b % reduced)  # twice as fast as flint's pow_mod, for this base
    roots = reduced.gcd(power - x)  # each once
    return not (reduced.derivative() % roots).is_zero()


def _root_of(linear: fmpq_poly) -> fmpq:
    return -linear[0] / linear[1]


def _without_repeats(p: fmpq_poly) -> fmpq_poly:
    return p // p.gcd(p.derivative())


def _degree_of_pairs(p: fmpq_poly, q: fmpq_poly) -> int:
    degree = p.degree() * q.degree()
    ALGEBRAIC_DEGREE.require(degree)
    require_exact_bits(degree * (p.numer().height_bits() * q.degree() + q.numer().height_bits() * p.degree()))
    return degree


def _whole_power(p: fmpq_poly, n: int) -> fmpq_poly:
    last = p.degree() * n
    require_exact_bits(last * last * p.numer().height_bits())
    return _without_repeats(_from_power_sums(_power_sums(p, last)[::n]))  # all its roots are conjugate


def _power_sums(p: fmpq_poly, last: int) -> list[fmpq]:
    """Return the sums of the k-th powers of the roots, for 0 ≤ k ≤ last. They are the series of p′/p in 1/x."""
    with working(53, last + 1):
        series = fmpq_series(p.derivative().coeffs()[::-1]) / fmpq_series(p.coeffs()[::-1])
    return [series[k] for k in range(last + 1)]


def _from_power_sums(power_sums: list[fmpq]) -> fmpq_poly:
    """Undo that, by Newton's identities."""
    with working(53, len(power_sums)):
        backwards = fmpq_series([0, *(-s / k for k, s in enumerate(power_sums[1:], 1))]).exp()
    return fmpq_poly([backwards[k] for k in reversed(range(len(power_sums)))])


def _over_factorials(terms: list[fmpq]) -> fmpq_poly:
    return fmpq_poly([term / factorial(k) for k, term in enumerate(terms)])
