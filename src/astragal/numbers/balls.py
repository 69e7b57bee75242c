"""Small tools for flint's rationals, balls, and Taylor series of balls."""

from collections.abc import Callable, Sequence
from typing import Any

from flint import acb, arb, arb_series, ctx, fmpq, fmpz

from astragal.base.scope import working

# An arb (a value), an arb_series (a value and its derivatives) or an acb (a complex value, or a neighbourhood for
# integration). Formulas are written once for all three, which is more than flint's stubs can say.
Ball = Any

NAN = arb.nan()


def is_finite(x: Ball) -> bool:
    return all(c.is_finite() for c in x.coeffs()) if isinstance(x, arb_series) else x.is_finite()


def constant_term(x: Ball) -> Ball:
    return x[0] if isinstance(x, arb_series) else x


def real_part(x: Ball) -> arb:
    """Return the real part of the value, from any kind of ball."""
    return constant_term(x).real


def sign(x: arb) -> int:
    """Return the sign of every point of the ball, or 0 if it touches zero."""
    return int(x > 0) - int(x < 0)


def hull(lower: fmpq | arb, upper: fmpq | arb) -> arb:
    return arb(lower).union(arb(upper))


def error(bound: arb) -> arb:
    """Return the ball [−bound, bound]."""
    return arb(0, bound.abs_upper()) if bound.is_finite() else NAN


def complex_error(bound: arb) -> acb:
    """Return a ball around every complex number of modulus at most `bound`."""
    return acb(error(bound), error(bound))


def is_whole(x: Ball) -> bool:
    """Is the ball exactly an integer? A series is not."""
    return not isinstance(x, arb_series) and x.imag.is_zero() and x.real.is_integer()


def endpoints(x: arb) -> tuple[fmpq, fmpq]:
    middle, radius = x.mid().fmpq(), x.rad().fmpq()
    return middle - radius, middle + radius


def magnitude(x: Ball) -> int:
    """Return an integer e with |x| < 2^e, nearly the least."""
    mantissa, exponent = x.abs_upper().man_exp()
    return int(mantissa.bit_length() + exponent)


def leading_power(x: Ball) -> int:
    """Return the power of ten of the first digit of the ball's largest point."""
    with working(64 + magnitude(x).bit_length()):
        return int(x.abs_upper().log_base(10).upper().floor().fmpz())


def stopping_bits() -> int:
    """A sum stops once its tail is below 2^−this. Tests lower it, to see tail bounds that rounding errors would hide."""
    return ctx.prec


def negligible(bound: arb, beside: Ball = 1) -> bool:
    """Is an error of `bound` below the working precision, relative to `beside`?"""
    return bool(bound < abs(beside + arb(0)).abs_upper() * arb((1, -ctx.prec)))


def integer_power(x: Ball, n: int) -> Ball:
    """Return x^n for n ≥ 0. flint's own power of a ball centred on zero is NaN."""
    if isinstance(x, arb) and x.contains(0) and n > 0:
        top = x.abs_upper() ** n
        return error(top) if n % 2 else hull(arb(0), top)
    if isinstance(x, arb_series):
        # Repeated squaring widens a wide constant term more than the direct power does.
        return arb_series([integer_power(x[0], n), *(x**n).coeffs()[1:]])
    return x**n


def centred(f: Callable[[Ball], Ball], derivative: Callable[[Ball], Ball]) -> Callable[[Ball], Ball]:
    """Return an entire function f, tight on balls where it is flat.

    flint widens cos as if its slope were 1 everywhere, so 1 − cos x is lost unless the ball is narrower than x².
    """

    def on(x: Ball) -> Ball:
        slope = derivative(x)
        if not 2 * abs(slope) < 1:
            return f(x)
        return f(x.mid()) + slope * (x - x.mid())  # the mean of f′ along a segment lies in the convex ball `slope`

    return on


def compose(coefficients: Sequence[arb], x: arb_series) -> arb_series:
    """Return f(x), given the Taylor coefficients of f at the constant term of x."""
    offset = arb_series([0, *x.coeffs()[1:]])
    result = arb_series([])
    for coefficient in reversed(coefficients):
        result = result * offset + coefficient
    return result


def horner(coefficients: Sequence[Any], x: Any) -> Any:
    """Return Σ coefficients[j]·x^j, in any ring."""
    result = 0 * x
    for coefficient in reversed(coefficients):
        result = result * x + coefficient
    return result


def simplest_between(lower: fmpq, upper: fmpq) -> fmpq:
    """Return the fraction with the least denominator in [lower, upper], from their continued fractions."""
    if lower <= 0 <= upper:
        return fmpq(0)
    if upper < 0:
        return -simplest_between(-upper, -lower)
    a, b, c, d = lower.p, lower.q, upper.p, upper.q
    p, q, p_before, q_before = fmpz(1), fmpz(0), fmpz(0), fmpz(1)
    while True:
        whole, rest = divmod(a, b)
        if rest == 0 or (whole + 1) * d <= c:
            whole += int(rest != 0)
            return fmpq(whole * p + p_before, whole * q + q_before)
        p, q, p_before, q_before = whole * p + p_before, whole * q + q_before, p, q
        a, b, c, d = d, c - whole * d, b, rest
