"""Where the special functions are rational, and where they have poles. Each returns None elsewhere."""

from collections.abc import Sequence
from math import prod

from flint import fmpq, fmpq_poly, fmpz

from astragal.base.errors import DomainError
from astragal.base.limits import EXACT_TERMS, require_exact_bits


def is_natural(x: fmpq) -> bool:
    return x.q == 1 and x >= 0


def no_pole(name: str, x: fmpq) -> None:
    if is_natural(-x):
        raise DomainError(f"{name} has a pole here")


def gamma(x: fmpq) -> fmpz | None:
    no_pole("gamma", x)
    if x.q != 1:
        return None
    require_exact_bits(x.p * max(x.p.bit_length() - 2, 1))
    return fmpz.fac_ui(x.p - 1)


def rising(a: fmpq, n: fmpq) -> fmpq | None:
    if n.q != 1:
        return None
    if n < 0:
        if (inverse := rising(a + n, -n)) == 0:
            raise DomainError("rising has a pole here")
        return inverse and 1 / inverse
    require_exact_bits(n.p * (abs(a.p) + n.p * a.q).bit_length())
    factors = [a.p + j * a.q for j in range(int(n.p))]
    while len(factors) > 8:
        factors = [prod(factors[i : i + 8], start=fmpz(1)) for i in range(0, len(factors), 8)]
    return fmpq(prod(factors), a.q ** int(n.p))


def binomial(n: fmpq, k: fmpq) -> fmpq | fmpz | None:
    if k.q != 1:
        no_pole("binomial", n + 1)
        return binomial(n, n - k) if (n - k).q == 1 else None
    if k < 0 or (is_natural(n) and k > n):
        return fmpq(0)
    if is_natural(n):
        k = min(k, n - k)
        if n < 2**63:
            require_exact_bits(min(n.p, k.p * n.p.bit_length()))
            return fmpz.bin_uiui(int(n.p), int(k.p))
    top = rising(n - k + 1, k)
    return top and top / fmpz.fac_ui(k.p)


def harmonic(n: fmpq) -> fmpq | None:
    no_pole("harmonic", n + 1)
    return fmpq.harmonic(int(n.p)) if n.q == 1 and n <= EXACT_TERMS.most else None


def bernoulli(n: int) -> fmpq:
    EXACT_TERMS.require(n)
    return fmpq.bernoulli(n)


def zeta(s: fmpq) -> fmpq | None:
    if s == 1:
        raise DomainError("zeta has a pole at 1")
    if not is_natural(-s):
        return None
    return fmpq(-1, 2) if s == 0 else fmpq(0) if s.p % 2 == 0 else bernoulli(int(1 - s.p)) / (s - 1)


def polylog(s: fmpq, z: fmpq) -> fmpq | None:
    if z == 1 and s <= 1:
        raise DomainError("polylog diverges at 1 unless s > 1")
    if z == 0 or not is_natural(-s) or s < -1000:
        return z if z == 0 else None
    numerator, x = fmpq_poly([0, 1]), fmpq_poly([0, 1])
    for power in range(1, 1 - int(s.p)):  # apply z·d/dz to numerator/(1 − z)^power
        numerator = x * (numerator.derivative() * (1 - x) + power * numerator)
    return numerator(z) / (1 - z) ** (1 - int(s.p))


def hypergeometric(upper: Sequence[fmpq], lower: Sequence[fmpq], z: fmpq) -> fmpq | None:
    last = min((int(-a.p) for a in upper if is_natural(-a)), default=None)
    if any(is_natural(-b) and (last is None or -b < last) for b in lower):
        raise DomainError("a lower parameter is zero or a negative integer")
    if last is None and z != 0:
        excess = len(upper) - len(lower)
        if excess > 1 or (excess == 1 and (z > 1 or (z == 1 and sum(lower) <= sum(upper)))):
            raise DomainError("this hypergeometric function is not real and finite here")
        return None
    if last and last > 10_000:
        return None
    total = term = fmpq(1)
    for k in range(last or 0):
        term *= z * prod(a + k for a in upper) / prod(b + k for b in [*lower, fmpq(1)])
        total += term
    return total


# By Niven's theorem these two give every rational value at a rational multiple of π.
def sine_of_pi_times(x: fmpq) -> fmpq | None:
    half_turns = x.floor()
    value = {fmpq(0): fmpq(0), fmpq(1, 6): fmpq(1, 2), fmpq(1, 2): fmpq(1), fmpq(5, 6): fmpq(1, 2)}.get(x - half_turns)
    return -value if value and half_turns % 2 else value


def tangent_of_pi_times(x: fmpq) -> fmpq | None:
    if (rest := x - x.floor()) == fmpq(1, 2):
        raise DomainError("there is a pole here")
    return {fmpq(0): fmpq(0), fmpq(1, 4): fmpq(1), fmpq(3, 4): fmpq(-1)}.get(rest)
