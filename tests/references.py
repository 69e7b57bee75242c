"""Every function of the vocabulary in mpmath, and the awkward arguments at which to compare."""

import inspect
from fractions import Fraction

import mpmath
from hypothesis import strategies as st
from mpmath import mp
from twins import mpf

from astragal import Number, pi, sqrt
from astragal.functions.table import ROWS

DIGITS = 150
TINY = Fraction(1, 2**130)


class Undefined(Exception):
    """The value is not a real number."""


def _is_count(x):
    return mp.isint(x) and x >= 0


def _binomial(n, k):
    if mp.isint(k):
        return mp.fprod((n - j) / (j + 1) for j in range(int(k))) if k >= 0 else mp.zero
    return mp.gamma(n + 1) * mp.rgamma(k + 1) * mp.rgamma(n - k + 1)


def _rising(a, n):
    if not mp.isint(n):
        return mp.gamma(a + n) * mp.rgamma(a)
    return mp.fprod(a + j for j in range(int(n))) / mp.fprod(a + j for j in range(int(n), 0))


def _hypergeometric(upper, lower, z):
    if stops := [int(-a) for a in upper if _is_count(-a)]:
        ratios = [
            mp.fprod(a + k for a in upper) / mp.fprod(b + k for b in lower) * z / (k + 1) for k in range(min(stops))
        ]
        return mp.fsum(mp.fprod(ratios[:k]) for k in range(len(ratios) + 1))
    excess = len(upper) - len(lower)
    if any(_is_count(-b) for b in lower) or (excess > 1 and z != 0) or (excess == 1 and z > 1):
        raise Undefined
    if excess == 1 and z == 1 and sum(lower) <= sum(upper):
        raise Undefined
    return mp.hyper(upper, lower, z)


def _polylog(s, z):
    if z > 1 or (z == 1 and s <= 1):
        raise Undefined
    if z == 1:
        return mp.zeta(s)
    if abs(z) <= 0.5 or mp.isint(s):
        return mp.re(mp.polylog(s, z))
    turn = mp.log(-z) / (2j * mp.pi)  # Jonquière's formula
    sides = 1j ** (1 - s) * mp.zeta(1 - s, 0.5 + turn) + 1j ** (s - 1) * mp.zeta(1 - s, 0.5 - turn)
    return mp.re(mp.gamma(1 - s) / (2 * mp.pi) ** (1 - s) * sides)


def _only_if(condition, function):
    def restricted(*arguments):
        if not condition(*arguments):
            raise Undefined
        return function(*arguments)

    return restricted


_OTHERWISE_NAMED = {
    "agm": _only_if(lambda a, b: min(a, b) >= 0, mp.agm),
    "bernoulli": _only_if(_is_count, lambda n: mp.bernoulli(int(n))),
    "binomial": _binomial,
    "elliptic_e": mp.ellipe,
    "elliptic_k": mp.ellipk,
    "euler_gamma": mp.euler,
    "harmonic": lambda n: mp.digamma(n + 1) + mp.euler if n else mp.zero,
    "hypergeometric": _hypergeometric,
    "log": _only_if(lambda *arguments: min(arguments) > 0, mp.log),
    "polylog": _polylog,
    "rising": _rising,
}

PUBLIC = {name: row.value for name, row in ROWS.items() if row.is_public}
CONSTANTS = [name for name, value in PUBLIC.items() if isinstance(value, Number)]
FUNCTIONS = {name: list(inspect.signature(value).parameters) for name, value in PUBLIC.items() if name not in CONSTANTS}


def twin(name):
    return _OTHERWISE_NAMED.get(name) or getattr(mpmath, name)


def reference(name, *arguments):
    """Return mpmath's value at its working precision, or raise Undefined."""
    try:
        value = twin(name)(*arguments)
    except (ValueError, ZeroDivisionError):  # its words for a pole
        raise Undefined from None
    if not mp.isfinite(value) or mp.im(value) != 0:
        raise Undefined
    return mp.re(value)


def is_close(ball, value, digits=60):
    """Does the ball hold the value, as far as mpmath can be trusted?"""
    middle, radius = (mp.ldexp(int(m), int(e)) for m, e in (ball.mid().man_exp(), ball.rad().man_exp()))
    return abs(middle - value) <= radius + (abs(value) + mp.mpf(10) ** -digits) * mp.mpf(10) ** -digits


# Dyadic, so that mpmath holds them exactly: poles, branch points and the ends of domains, and what lies beside them.
integers = st.integers(-6, 6).map(Fraction)
quarters = st.integers(-24, 24).map(lambda k: Fraction(k, 4))
edges = st.sampled_from([-1, 0, 1]).map(Fraction)
beside = st.builds(lambda x, side: x + side * TINY, st.one_of(edges, integers), st.sampled_from([-1, 1]))
awkward = st.one_of(edges, integers, quarters, beside, st.sampled_from([-40, -21, 25, 64]).map(Fraction))

DISGUISES = {
    "none": Number,
    "a squared root": lambda x: sqrt(3) ** 2 - 3 + x,
    "a cancelled pi": lambda x: pi * x / pi,
    "an exact ball": lambda x: 0 * pi + x,
}
disguises = st.sampled_from(["none", *DISGUISES])


def in_mpmath(argument):
    return [mpf(x) for x in argument] if isinstance(argument, list) else mpf(argument)
