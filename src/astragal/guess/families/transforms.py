"""Forms of a function of the number, turned back into forms of the number."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from math import log10
from typing import NamedTuple

from flint import arb, fmpq

from astragal.functions import exp, log, sqrt
from astragal.guess import forms
from astragal.guess.families import constants, multiples, products, sums
from astragal.guess.families.constants import PI
from astragal.guess.families.target import WEAK_MARGIN, Family, Find, Target, ball
from astragal.guess.forms import ONE, Form
from astragal.guess.relations import digits_matched, digits_spent, short_relation

_LARGEST_LOGARITHM = 100  # past this, the exponential is too long for a short form


def moebius(target: Target) -> Iterator[Find]:
    """(a + b·K)/(c + d·K), for one constant K."""
    x = target.x
    pool = [*constants.basis(target.own), *constants.exponentials(), *constants.special_values()]
    for constant in pool:
        value = ball(constant)
        values = [x, x * value, arb(1), value]
        if not value.is_finite() or not (found := short_relation(values, needed=2)):
            continue
        c, d, minus_a, minus_b = found
        spent = digits_spent(found) + log10(len(pool) * 2 ** len(found))  # which K, and which coefficients are zero
        matched = digits_matched(found, values)
        if matched - spent < WEAK_MARGIN or not (minus_a or minus_b) or (c + d * value).contains(0):
            continue
        above, numerator = forms.factored([-minus_b, -minus_a], [constant, ONE])
        below, denominator = forms.factored([d, c], [constant, ONE])
        if "*" in denominator.text or "/" in denominator.text:
            denominator = forms.as_factor(denominator)
        yield Find(forms.product(fmpq(above, below), [(numerator, 1), (denominator, -1)]), spent, matched)


class _Transform(NamedTuple):
    """The `families` are searched for `image`, a function of |x|. `back` turns a form of it into a form of |x|."""

    image: arb
    back: Callable[[Form], tuple[Form, fmpq | int]]  # as a base and its power
    families: Sequence[Family]
    factor: tuple[Form, int] = (ONE, 1)  # of the result of `back`, likewise


def _exponential(form: Form) -> tuple[Form, int]:
    return forms.call(exp, form), 1


def _logarithm(form: Form) -> tuple[Form, int]:
    return forms.call(log, form), 1


def _power(exponent: fmpq, form: Form) -> tuple[Form, fmpq]:
    return forms.as_factor(form), exponent


def _transforms(size: arb) -> Iterator[_Transform]:
    algebraic = (multiples.fractions, multiples.low_degree_numbers)
    in_exponent = (*algebraic, multiples.multiples, multiples.pi_multiples, sums.rough_sums, products.power_products)
    yield _Transform(size.log(), _exponential, in_exponent)
    yield _Transform(1 / size, partial(_power, fmpq(-1)), (sums.rough_sums,))
    yield _Transform(size**2, partial(_power, constants.HALF), (sums.rough_sums,))
    yield _Transform(_exp(size), _logarithm, (multiples.fractions, multiples.algebraic_numbers, moebius))
    factors = [(PI, 1), (PI, -1)] + [(forms.call(sqrt, n), -1) for n in (2, 3, 5, 6, 7)]
    for base, power in factors:
        yield _Transform(_exp(size / ball(base) ** power), _logarithm, algebraic, (base, power))


def _exp(x: arb) -> arb:
    return x.exp() if x < _LARGEST_LOGARITHM else arb.nan()


def transformed(target: Target) -> Iterator[Find]:
    """Forms of the logarithm, the reciprocal, the square and the exponential of the number."""
    sign = 1 if target.x > 0 else -1
    transforms = list(_transforms(abs(target.x)))
    for image, back, families, factor in transforms:
        if not image.is_finite() or image.contains(0):
            continue
        choice = log10(len(transforms) * len(families))
        for family in families:
            for find in family(Target(image, target.own)):
                spent = find.spent + choice
                is_in_domain = ball(find.form) * image > 0
                if find.matched - spent >= WEAK_MARGIN and is_in_domain:
                    yield Find(forms.product(sign, [back(find.form), factor]), spent, find.matched)
