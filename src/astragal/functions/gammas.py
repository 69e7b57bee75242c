"""The gamma function and its kin."""

import operator
from math import prod

from flint import acb, arb, arb_series, ctx, fmpq, fmpz

from astragal.base.errors import DomainError
from astragal.base.limits import require_exact_bits
from astragal.base.scope import working
from astragal.base.splitting import in_pairs
from astragal.functions.table import row
from astragal.numbers.arithmetic import quotient
from astragal.numbers.balls import NAN, Ball, compose, constant_term, is_whole, real_part
from astragal.numbers.exact import is_exactly_zero, suspected_integer
from astragal.numbers.graph import ball_at, is_complex, is_constant, rational_of, standing_of
from astragal.numbers.number import Number, Real

_FEW_FACTORS = 20  # up to here a product beats gamma functions
_MOST_FACTORS = 10_000  # and up to here it stands in for them at their poles
_MOST_SERIES_FACTORS = 1000
_SLOPE_BITS = 32


def is_natural(x: fmpq) -> bool:
    return x.q == 1 and x >= 0


def require_no_pole(name: str, x: fmpq) -> None:
    if is_natural(-x):
        raise DomainError(f"{name} has a pole here")


def _exact_gamma(x: fmpq) -> fmpz | None:
    require_no_pole("gamma", x)
    if x.q != 1:
        return None
    require_exact_bits(x.p * max(x.p.bit_length() - 2, 1))
    return fmpz.fac_ui(x.p - 1)


@row(latex=r"\Gamma({0})", sympy="gamma", exact=_exact_gamma, edges=(0,))
def gamma(x: Real) -> Ball:
    """The gamma function."""
    return x.gamma()


@row(latex="{0:atom}!", sympy="factorial", composite=True)
def factorial(n: Real) -> Number:
    """n!, which is gamma(n + 1)."""
    return gamma(Number(n) + 1)


def digamma_series(x: arb_series) -> Ball:
    """ψ = −r′/r, where r = 1/Γ is entire."""
    with working(ctx.prec, ctx.cap + 1):
        inverse = arb_series([x[0], 1]).rgamma()
        coefficients = quotient(-inverse.derivative(), inverse)
    return NAN if coefficients is NAN else compose(coefficients.coeffs(), x)


@row(latex=r"\psi", sympy="digamma", exact=lambda x: require_no_pole("digamma", x), edges=(0,), taylor=digamma_series)
def digamma(x: Real) -> Ball:
    """The logarithmic derivative of the gamma function."""
    return x.digamma()


def _exact_rising(a: fmpq, n: fmpq) -> fmpq | None:
    if n.q != 1:
        require_no_pole("rising", a + n)
        return fmpq(0) if is_natural(-a) else None
    if n < 0:
        inverse = _rising_product(a + n, -n.p)
        if inverse == 0:
            raise DomainError("rising has a pole here")
        return 1 / inverse
    return _rising_product(a, n.p)


def _rising_product(a: fmpq, n: fmpz) -> fmpq:
    require_exact_bits(n * (abs(a.p) + n * a.q).bit_length())
    factors = [fmpz(1), *(a.p + j * a.q for j in range(int(n)))]
    return fmpq(in_pairs(operator.mul, factors), a.q ** int(n))


def _multiplied_out(a: Number, n: Number) -> Number | None:
    """A few factors keep the parts of a complex number exact."""
    count = rational_of(n)
    if count is None or not is_natural(count - 1) or count > _FEW_FACTORS or not is_constant(a):
        return None
    return prod((a + j for j in range(1, int(count))), start=a)


@row(latex="({0})_{{{1}}}", sympy="RisingFactorial", exact=_exact_rising, of_complex=_multiplied_out)
def rising(a: Real, n: Real) -> Ball:
    """a·(a + 1)·…·(a + n − 1)."""
    if isinstance(a, arb) and isinstance(n, arb):
        return a.rising(n)
    if is_whole(n) and 0 <= n.real < _MOST_SERIES_FACTORS:
        return prod((a + j for j in range(int(n.real.fmpz()))), start=arb(1))
    return _finite_product((a + n).gamma(), a.rgamma())


@row(latex=r"\mathrm{{B}}({0}, {1})", sympy="beta", composite=True)
def beta(a: Real, b: Real) -> Number:
    """Euler's beta function, gamma(a)·gamma(b)/gamma(a + b).

    >>> beta("1/2", 3)
    16/15 (exact)
    """
    a, b = Number(a), Number(b)
    if _is_a_pole(a) or _is_a_pole(b):  # a whole number in disguise may cancel it
        a, b = _unmasked(a), _unmasked(b)
    if _is_a_count(b) and not (_is_a_count(a) and a < b):
        return gamma(b) / rising(a, b)
    if _is_a_count(a):
        return gamma(a) / rising(b, a)
    top = gamma(a) * gamma(b)
    if not _is_a_pole(a + b):
        return top / gamma(a + b)
    return Number(0) if rational_of(a) is not None else 0 * top  # which keeps any pole of its own


def _is_a_count(x: Number) -> bool:
    n = rational_of(x)
    return n is not None and is_natural(n - 1)


def _is_a_pole(x: Number) -> bool:
    n = _integer_near(x)
    return n is not None and n <= 0 and bool(is_exactly_zero(x - n))


def _unmasked(x: Number) -> Number:
    n = _integer_near(x)
    if n is None or is_complex(x) or standing_of(x) != "enclosed":
        return x
    return Number(n) if is_exactly_zero(x - n) else x


def _integer_near(x: Number) -> fmpq | None:
    return suspected_integer(ball_at(x, 64).real) if is_constant(x) else None


def _exact_barnes(x: fmpq) -> fmpz | None:
    if x.q != 1:
        return None
    if x <= 0:
        return fmpz(0)
    require_exact_bits(x.p * x.p * max(x.p.bit_length() - 3, 1) // 2)
    return in_pairs(operator.mul, [fmpz(1), *(fmpz.fac_ui(fmpz(k)) for k in range(int(x.p) - 1))])


@row(latex="G({0})", exact=_exact_barnes, through_complex=True, has_series=False)
def barnes_g(x: Real) -> Ball:
    """Barnes's function, with G(1) = 1 and G(x + 1) = gamma(x)·G(x)."""
    if x.is_exact() or not x.real > -_MOST_SERIES_FACTORS or not x.rad() < 1:
        return x.barnes_g()
    # flint widens a ball a thousandfold. Right of the zeros, the mean value theorem for log G does not.
    factor = acb(1)
    while not x.real > 1:
        factor, x = factor * x.rgamma(), x + 1
    with working(min(ctx.prec, _SLOPE_BITS)):  # more would only widen it
        slope = (x - 1) * x.digamma() - x + ((2 * arb.pi()).log() + 1) / 2
    return factor * x.mid().barnes_g() * (slope * (x - x.mid())).exp()


def _exact_binomial(n: fmpq, k: fmpq) -> fmpq | fmpz | None:
    if k.q != 1:
        require_no_pole("binomial", n + 1)
        return _exact_binomial(n, n - k) if (n - k).q == 1 else None
    if k < 0 or (is_natural(n) and k > n):
        return fmpq(0)
    if is_natural(n):
        k = min(k, n - k)
        if n < 2**63:
            require_exact_bits(min(n.p, k.p * n.p.bit_length()))
            return fmpz.bin_uiui(int(n.p), int(k.p))
    return _rising_product(n - k + 1, k.p) / fmpz.fac_ui(k.p)


def _complex_binomial(n: Number, k: Number) -> Number | None:
    top = _multiplied_out(n - k + 1, k)
    return None if top is None else top / factorial(k)


@row(latex=r"\binom{{{0}}}{{{1}}}", sympy="binomial", exact=_exact_binomial, of_complex=_complex_binomial)
def binomial(n: Real, k: Real) -> Ball:
    """The binomial coefficient, for any n. It is 0 for a negative integer k."""
    if is_whole(k):
        if k.real < 0:
            return arb(0)
        if k.real < (_FEW_FACTORS if real_part(n) > -1 else _MOST_FACTORS):
            return prod(((n - j) / (j + 1) for j in range(int(k.real.fmpz()))), start=arb(1))
    return _finite_product((n + 1).gamma(), (k + 1).rgamma(), (n - k + 1).rgamma())


def _finite_product(first: Ball, *others: Ball) -> Ball:
    """flint's zero series times a NaN is 0, which would hide a pole of the first factor."""
    return prod(others, start=first) if constant_term(first).is_finite() else NAN
