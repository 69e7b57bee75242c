"""The table of functions and constants. special.py says how a row is read."""

from collections.abc import Callable, Iterable
from functools import wraps
from math import prod
from typing import Any

from flint import acb, arb, arb_series, ctx, fmpq

from astragal.base.errors import DomainError
from astragal.base.scope import working
from astragal.numbers import arithmetic
from astragal.numbers import rational_values as exact
from astragal.numbers.arithmetic import quotient
from astragal.numbers.balls import NAN, Ball, compose, constant_term, endpoints, magnitude, simplest_between
from astragal.numbers.graph import Operation, ball_at, narrowing
from astragal.numbers.number import Number, Real, apply, node, whole
from astragal.numbers.special import ROWS, SPECIAL, Row, define, on_balls


def _constant(method: str) -> arb:
    return getattr(arb, method)()


pi, euler_gamma, catalan = (node(Operation(_constant), method) for method in ("pi", "const_euler", "const_catalan"))


def _real(method: str) -> Callable[..., Ball]:
    """Use a method that only complex balls have, at arguments where its value is real."""
    return lambda x: getattr(x, method)() if isinstance(x, acb) else getattr(acb(x), method)().real


def _polylog(s: Ball, z: Ball) -> Ball:
    if isinstance(z, acb):
        return z.polylog(s)
    return (s.zeta() if s > 1 else NAN) if z == 1 else z.polylog(s)


def _hypergeometric(count: int, *arguments: Ball) -> Ball:
    *parameters, z = arguments
    upper, lower = parameters[:count], parameters[count:]
    if len(upper) > len(lower) and isinstance(z, acb) and z.imag.contains(0) and not z.real < 1:
        return NAN
    if len(upper) > len(lower) + 1:
        return NAN
    return z.hypgeom(upper, lower)


def _hypergeometric_slope(count: arb, *arguments: Ball) -> Ball:
    *parameters, z = arguments
    n = int(count.fmpz())
    scale = quotient(prod(parameters[:n], start=arb(1)), prod(parameters[n:], start=arb(1)))
    return scale * on_balls("hypergeometric", count, *(p + 1 for p in parameters), z)


def _elliptic_slope(first: int, scale: int) -> Callable[[Ball], Ball]:
    """K and E are (π/2)·₂F₁(±1/2, 1/2; 1; m)."""
    return lambda m: arb.pi() / scale * on_balls("hypergeometric", arb(2), arb(first) / 2, arb(3) / 2, arb(2), m)


def _on_multiples_of_pi(f: Callable[..., Number], rule: Callable[[fmpq], fmpq | None]) -> Callable[..., Number]:
    @wraps(f)
    def function(x: Real) -> Number:
        multiple = _pi_multiple(Number(x))
        value = None if multiple is None else rule(multiple)
        return f(x) if value is None else Number(value)

    return function


def _pi_multiple(x: Any, depth: int = 8) -> fmpq | None:
    """Return r if x is written as r·π."""
    if x is pi or x._rational == 0:
        return fmpq(x is pi)
    if depth == 0 or x._operation not in (
        arithmetic.SUM,
        arithmetic.DIFFERENCE,
        arithmetic.PRODUCT,
        arithmetic.QUOTIENT,
        arithmetic.NEGATIVE,
    ):
        return None
    parts = [_pi_multiple(a, depth - 1) for a in x._arguments]
    if x._operation in (arithmetic.PRODUCT, arithmetic.QUOTIENT):
        scalar = int(x._arguments[1]._rational is not None)
        parts[scalar] = x._arguments[scalar]._rational if scalar or x._operation == arithmetic.PRODUCT else None
    return None if any(part is None for part in parts) else x._operation.exact(*parts)


exp = define("exp(x)", "The exponential function.", "exp", {0: 1})
_log = define("log(x)", "", "log", {1: 0}, lower=0)
sin = _on_multiples_of_pi(define("sin(x)", "The sine.", "sin", {0: 0}), exact.sine_of_pi_times)
cos = _on_multiples_of_pi(
    define("cos(x)", "The cosine.", "cos", {0: 1}), lambda r: exact.sine_of_pi_times(r + fmpq(1, 2))
)
tan = _on_multiples_of_pi(define("tan(x)", "The tangent.", "tan", {0: 0}), exact.tangent_of_pi_times)
asin = define("asin(x)", "The inverse sine.", "asin", {0: 0}, lower=-1, upper=1, closed=True)
acos = define("acos(x)", "The inverse cosine.", "acos", {1: 0}, lower=-1, upper=1, closed=True)
atan = define("atan(x)", "The inverse tangent.", "atan", {0: 0}, imaginary_cut=True)
sinh = define("sinh(x)", "The hyperbolic sine.", "sinh", {0: 0}, slope=lambda x: on_balls("cosh", x))
cosh = define("cosh(x)", "The hyperbolic cosine.", "cosh", {0: 1}, slope=lambda x: on_balls("sinh", x))
tanh = define(
    "tanh(x)", "The hyperbolic tangent.", "tanh", {0: 0}, slope=lambda x: quotient(1, on_balls("cosh", x)) ** 2
)
asinh = define(
    "asinh(x)", "The inverse hyperbolic sine.", "asinh", {0: 0}, slope=lambda x: (x * x + 1).rsqrt(), imaginary_cut=True
)
acosh = define(
    "acosh(x)",
    "The inverse hyperbolic cosine.",
    "acosh",
    {1: 0},
    slope=lambda x: (x * x - 1).rsqrt(),
    lower=1,
    closed=True,
)
atanh = define(
    "atanh(x)",
    "The inverse hyperbolic tangent.",
    "atanh",
    {0: 0},
    slope=lambda x: quotient(1, 1 - x * x),
    lower=-1,
    upper=1,
)
gamma = define("gamma(x)", "The gamma function.", "gamma", exact.gamma)
digamma = define(
    "digamma(x)",
    "The logarithmic derivative of the gamma function.",
    lambda x: _digamma(x),
    lambda x: exact.no_pole("digamma", x),
)
harmonic = define(
    "harmonic(n)",
    "1 + 1/2 + … + 1/n, and its continuation.",
    lambda n: _digamma(n + 1) + arb.const_euler(),
    exact.harmonic,
)
zeta = define("zeta(s)", "Riemann's zeta function.", "zeta", exact.zeta)
erf = define("erf(x)", "The error function.", "erf", {0: 0})
erfc = define("erfc(x)", "1 − erf(x).", "erfc", {0: 1})
lambertw = define("lambertw(x)", "The w ≥ −1 with w·exp(w) = x.", lambda x: _lambertw(x), {0: 0})
polylog = define(
    "polylog(s, z)",
    "Σ z^k/k^s over k ≥ 1, and its continuation to all z ≤ 1.",
    _polylog,
    exact.polylog,
    slope=lambda s, z: _polylog_slope(s, z),
    upper=1,
    closed=True,
)
elliptic_k = define(
    "elliptic_k(m)",
    "The complete elliptic integral of the first kind, with m = k².",
    _real("elliptic_k"),
    {},
    slope=_elliptic_slope(3, 8),
    upper=1,
)
elliptic_e = define(
    "elliptic_e(m)",
    "The complete elliptic integral of the second kind, with m = k².",
    _real("elliptic_e"),
    {1: 1},
    slope=_elliptic_slope(1, -8),
    upper=1,
    closed=True,
)

ROWS["hypergeometric"] = Row(
    "hypergeometric",
    lambda count, *rest: _hypergeometric(int(count.real.fmpz()), *rest),
    lambda count, *rest: exact.hypergeometric(rest[: int(count)], rest[int(count) : -1], rest[-1]),
    slope=_hypergeometric_slope,
)
e = exp(1)


def _digamma(x: Ball) -> Ball:
    if isinstance(x, arb | acb):
        return x.digamma()
    with working(ctx.prec, ctx.cap + 1):
        inverse = arb_series([x[0], 1]).rgamma()
        coefficients = quotient(-inverse.derivative(), inverse)
    return compose(coefficients.coeffs(), x) if coefficients is not NAN else NAN


def _lambertw(x: Ball) -> Ball:
    branch_point = -arb(-1).exp()
    if isinstance(x, acb):
        return x.lambertw() if not x.imag.contains(0) or x.real > branch_point else NAN
    if constant_term(x) < branch_point:
        raise DomainError("lambertw needs a number at least -1/e")
    return x.lambertw()


def _polylog_slope(s: arb, z: Ball) -> Ball:
    if z[0].contains(0) and s > 0 and s.is_integer():  # Li_s(z)/z is hypergeometric
        n = int(s.fmpz())
        return on_balls("hypergeometric", arb(n), *[arb(1)] * n, *[arb(2)] * (n - 1), z)
    return quotient(on_balls("polylog", s - 1, z), z)


def _binomial(n: Ball, k: Ball) -> Ball:
    if isinstance(k, arb) and k.is_integer() and (k < 20 or (k < 10**4 and not constant_term(n).real > -1)):
        count = int(k.fmpz())
        return prod(((n - j) / (j + 1) for j in range(count)), start=arb(count >= 0))
    return on_balls("gamma", n + 1) * (k + 1).rgamma() * (n - k + 1).rgamma()


def _rising(a: Ball, n: Ball) -> Ball:
    if isinstance(n, arb) and n.is_integer() and 0 <= n < 1000 and not isinstance(a, arb):
        return prod((a + j for j in range(int(n.fmpz()))), start=arb(1))
    return a.rising(n) if isinstance(a, arb) and isinstance(n, arb) else on_balls("gamma", a + n) * a.rgamma()


def _exact_binomial(n: fmpq, k: fmpq) -> fmpq | None:
    value = exact.binomial(n, k)
    return None if value is None else fmpq(value)


BINOMIAL = Operation(_binomial, _exact_binomial)
RISING = Operation(_rising, exact.rising)


def sqrt(x: Real) -> Number:
    """The square root of x ≥ 0."""
    return (x if hasattr(x, "_shift") else Number(x)) ** fmpq(1, 2)


def log(x: Real, base: Real = None) -> Number:
    """The logarithm of x > 0: natural, or to a base.

    >>> log(8, 4)
    3/2 (exact)
    """
    if base is None:
        return _log(x)
    value, x, base = _log(x) / _log(base), Number(x), Number(base)
    if x._rational is not None and base._rational is not None and (ball := ball_at(value, 256)).is_finite():
        power = simplest_between(*endpoints(ball))
        small = abs(power.p) * base._rational.height_bits() <= 4 * power.q * x._rational.height_bits()
        if small and (base**power)._rational == x._rational:
            return Number(power)
    return value


def cot(x: Real) -> Number:
    """The cotangent."""
    return tan(pi / 2 - x) if _pi_multiple(Number(x)) is not None else cos(x) / sin(x)


def sec(x: Real) -> Number:
    """The secant."""
    return 1 / cos(x)


def csc(x: Real) -> Number:
    """The cosecant."""
    return 1 / sin(x)


def coth(x: Real) -> Number:
    """The hyperbolic cotangent."""
    return 1 / tanh(x)


def sech(x: Real) -> Number:
    """The hyperbolic secant."""
    return 1 / cosh(x)


def floor(x: Real) -> Number:
    """The greatest integer that is at most x: exact once it is decided."""
    value = apply(arithmetic.FLOOR, Number(x))
    if value._variable is None and value.standing == "enclosed":
        for ball in narrowing(value, 0):
            if ball.is_exact() and magnitude(ball) < 2**20:
                return Number(ball.fmpz())
    return value


def ceil(x: Real) -> Number:
    """The least integer that is at least x."""
    return -floor(-Number(x))


def factorial(n: Real) -> Number:
    """n!, which is gamma(n + 1)."""
    return gamma(Number(n) + 1)


def binomial(n: Real, k: Real) -> Number:
    """The binomial coefficient, for any real n. It is 0 for a negative integer k."""
    return apply(BINOMIAL, Number(n), Number(k))


def rising(a: Real, n: Real) -> Number:
    """a·(a + 1)·…·(a + n − 1)."""
    return apply(RISING, Number(a), Number(n))


def bernoulli(n: int) -> Number:
    """The Bernoulli number B_n, with B₁ = −1/2."""
    return Number(exact.bernoulli(whole(n, "the index", 0)))


def agm(a: Real, b: Real) -> Number:
    """The arithmetic-geometric mean of a, b ≥ 0."""
    a, b = Number(a), Number(b)
    if any(x._variable is None and x < 0 for x in (a, b)):
        raise DomainError("agm needs numbers that are not negative")
    if 0 in (a._rational, b._rational) or (a._rational is not None and a._rational == b._rational):
        return a if b._rational != 0 else b
    return pi * (a + b) / (4 * elliptic_k(((a - b) / (a + b)) ** 2))


def hypergeometric(upper: Iterable[Real], lower: Iterable[Real], z: Real) -> Number:
    """The generalised hypergeometric function pFq.

    >>> hypergeometric([1, 1], [2], "1/2").digits(8), hypergeometric([-2, 1], [3], 5)
    ('1.3862944', 11/6 (exact))
    """
    above, below = [Number(a) for a in upper], [Number(b) for b in lower]
    return apply(SPECIAL, "hypergeometric", Number(len(above)), *above, *below, Number(z))
