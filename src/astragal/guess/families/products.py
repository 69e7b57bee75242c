"""Products of rational powers, found as relations among logarithms."""

from collections.abc import Iterator, Sequence
from itertools import combinations
from math import gcd

from flint import arb, fmpq

from astragal.functions import exp, sqrt
from astragal.guess import forms
from astragal.guess.families import constants
from astragal.guess.families.constants import CATALAN, EULER_GAMMA, LOG, PI
from astragal.guess.families.target import Find, Target, ball, linear
from astragal.guess.forms import ONE, Form

_LARGEST_EXPONENT = 1000
_ALWAYS = [*(forms.rational(p) for p in (2, 3, 5, 7)), PI]


def power_products(target: Target) -> Iterator[Find]:
    """Rational powers of 2, 3, 5, 7 and π, and of up to two other constants."""
    others = [constant for constant in constants.other_constants(target.own) if ball(constant) > 0]
    for size in (0, 1, 2):
        for chosen in combinations(others, size):
            yield from _product(target.x, [*_ALWAYS, *chosen], [], len(_ALWAYS) + len(others))


def gamma_products(target: Target) -> Iterator[Find]:
    """The same, with a set of gamma values in place of the constants."""
    groups = constants.gamma_groups()
    for group in groups:
        bases = [*_ALWAYS, *group]
        yield from _product(target.x, bases, [], len(bases), len(groups))


def wider_products(target: Target) -> Iterator[Find]:
    """With the primes 11 and 13 too: powers of the constants that have a weight, or of Γ(1/3) and Γ(1/4)."""
    groups = [
        [LOG[2], CATALAN, *(constants.ZETA[s] for s in (3, 5, 7))],
        [LOG[2], *constants.LI_HALF.values()],
        [constants.gamma_at(1, 3), constants.gamma_at(1, 4)],
    ]
    for group in groups:
        bases = [*_ALWAYS, forms.rational(11), forms.rational(13), *group]
        yield from _product(target.x, bases, [], len(bases), len(groups))


def exponential_products(target: Target) -> Iterator[Find]:
    """Powers of 2, 3, 5, 7 and π, perhaps of Γ(1/4) or Γ(1/3), and the exponential of a sum."""
    shapes = [
        ([], [ONE, EULER_GAMMA, PI, forms.product(1, [(CATALAN, 1), (PI, -1)])]),
        ([], [ONE, forms.product(1, [(constants.ZETA[3], 1), (PI, -2)])]),
        ([constants.gamma_at(1, 4)], [PI, EULER_GAMMA]),
        ([constants.gamma_at(1, 3)], [forms.product(1, [(forms.call(sqrt, 3), 1), (PI, 1)]), EULER_GAMMA]),
    ]
    for gammas, exponents in shapes:
        bases = [*_ALWAYS, *gammas]
        yield from _product(target.x, bases, exponents, len(bases) + len(exponents), len(shapes))


def own_products(target: Target) -> Iterator[Find]:
    """Powers of 2, 3, 5, 7, π, log 2 and e, and of all the user's constants."""
    negated = [Form(f"(-{constant.text})", -constant.value) for constant in target.own]
    positive = [constant for constant in [*target.own, *negated] if ball(constant) > 0]
    if positive:
        bases = [*_ALWAYS, LOG[2], constants.E, *positive]
        yield from _product(target.x, bases, [], len(bases))


def _product(x: arb, bases: Sequence[Form], exponents: Sequence[Form], pool: int, choices: int = 1) -> Iterator[Find]:
    """Yield x as ±Π base^power·exp(Σ multiple·exponent), if it seems to be one."""
    logs = [ball(base).log() for base in bases] + [ball(exponent) for exponent in exponents]
    match = linear(abs(x).log(), logs, pool, choices)
    if match is None or max(map(abs, match.coefficients)) >= _LARGEST_EXPONENT:
        return
    denominator = match.coefficients[0]
    numerators = [-c for c in match.coefficients[1:]]
    powers = [(base, fmpq(c, denominator)) for base, c in zip(bases, numerators)]
    if any(in_exponent := numerators[len(bases) :]):
        common = gcd(denominator, *in_exponent)
        exponent = forms.combination([c // common for c in in_exponent], exponents, denominator // common)
        powers.append((forms.call(exp, exponent), fmpq(1)))
    yield Find(forms.product(1 if x > 0 else -1, powers), match.spent, match.matched)
