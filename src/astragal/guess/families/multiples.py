"""Fractions and algebraic numbers, alone or times a constant and a power of π."""

from collections.abc import Iterator, Sequence
from math import log10
from typing import NamedTuple

from flint import arb, fmpq, fmpz_poly

from astragal.functions import sqrt
from astragal.guess import forms
from astragal.guess.families import constants
from astragal.guess.families.constants import PI
from astragal.guess.families.target import WEAK_MARGIN, Find, Target, ball, digits_of
from astragal.guess.forms import ONE, Form
from astragal.guess.relations import digits_matched, digits_spent, short_relation
from astragal.numbers.balls import endpoints, simplest_between

_MOST_DEGREE = 12
_LOW_DEGREE = 4
_HALF_POWERS = [fmpq(half, 2) for half in range(-8, 13)]
_WHOLE_POWERS = [fmpq(power) for power in range(-3, 3)]


class _Shape(NamedTuple):
    """π^pi_power·constant^power"""

    pi_power: fmpq
    constant: Form = ONE
    power: int = 1

    def factors(self) -> list[tuple[Form, fmpq | int]]:
        return [(self.constant, self.power), (PI, self.pi_power)]


def fractions(target: Target) -> Iterator[Find]:
    fraction, spent, matched = _simplest(target.whole)
    yield Find(forms.product(fraction, []), spent, matched)


def multiples(target: Target) -> Iterator[Find]:
    """A fraction times: a half power of π and a small square root; or a constant and a whole power of π."""
    roots = [forms.call(sqrt, n) for n in (2, 3, 5, 6, 7)]
    shapes = [_Shape(power) for power in _HALF_POWERS if power]
    shapes += [_Shape(power, root) for root in roots for power in _HALF_POWERS]
    shapes += [_Shape(power, constant) for constant in constants.other_constants(target.own) for power in _WHOLE_POWERS]
    for shape, ratio in _ratios(target.whole, shapes):
        fraction, spent, matched = _simplest(ratio)
        spent += log10(len(shapes))
        if matched - spent >= WEAK_MARGIN:
            yield Find(forms.product(fraction, shape.factors()), spent, matched)


def most_degree(target: Target) -> int:
    return max(2, min(_MOST_DEGREE, int(target.digits / 3)))


def algebraic_numbers(target: Target, most: int | None = None) -> Iterator[Find]:
    x = target.x
    for polynomial, spent, matched in _polynomials(x, most or most_degree(target)):
        if form := forms.algebraic(polynomial, x):
            yield Find(form, spent, matched, forms.polynomial_text(polynomial))


def low_degree_numbers(target: Target) -> Iterator[Find]:
    return algebraic_numbers(target, _LOW_DEGREE)


def pi_multiples(target: Target) -> Iterator[Find]:
    """A half power of π, times a root of a fraction or an algebraic number of low degree."""
    shapes = [_Shape(power) for power in _HALF_POWERS if power]
    shapes += [_Shape(fmpq(power)) for power in range(7, 13)]
    return _algebraic_multiples(target.x, shapes, (2, 3, 4), _LOW_DEGREE)


def special_multiples(target: Target) -> Iterator[Find]:
    """A constant and a power of π, times a quadratic number."""
    values = [*constants.other_constants(target.own), *constants.special_values()]
    shapes = [_Shape(power, value) for value in values for power in _WHOLE_POWERS]
    for base, power in constants.gamma_powers():
        for halves in range(9):  # in a period, π stands on the other side of the line
            shapes += [_Shape(fmpq(-halves, 2), base, power), _Shape(fmpq(halves, 2), base, -power)]
    return _algebraic_multiples(target.x, shapes, (1, 2), 2)


def _algebraic_multiples(x: arb, shapes: Sequence[_Shape], indices: Sequence[int], degree: int) -> Iterator[Find]:
    choices = len(shapes) * (len(indices) + 1)
    for shape, ratio in _ratios(x, shapes):
        for scale, factor, spent, matched in _algebraic_factors(ratio, indices, degree, log10(choices)):
            yield Find(forms.product(scale, [(factor, 1), *shape.factors()]), spent, matched)


def _algebraic_factors(
    x: arb, indices: Sequence[int], degree: int, paid: float
) -> Iterator[tuple[fmpq, Form, float, float]]:
    """Yield x as a fraction times a form, with the digits spent, on top of those `paid`, and the digits matched."""
    sign = 1 if x > 0 else -1
    for index in indices:
        fraction, spent, matched = _simplest(abs(x) ** index)
        if fraction > 0 and matched - spent - paid >= WEAK_MARGIN:
            scale, root = forms.radical(fraction, index)
            yield sign * scale, root, spent + paid, matched
    for polynomial, spent, matched in _polynomials(x, degree):
        if matched - spent - paid >= WEAK_MARGIN and (found := forms.algebraic_factor(polynomial, x)):
            yield *found, spent + paid, matched


def _ratios(x: arb, shapes: Sequence[_Shape]) -> Iterator[tuple[_Shape, arb]]:
    for shape in shapes:
        ratio = x / (ball(shape.constant) ** shape.power * arb.pi() ** shape.pi_power)
        if ratio.is_finite() and not ratio.contains(0):
            yield shape, ratio


def _simplest(x: arb) -> tuple[fmpq, float, float]:
    """Return the simplest fraction in the ball, the digits that it spends, and those that it matches."""
    fraction = simplest_between(*endpoints(x))
    return fraction, log10(int(abs(fraction.p) * fraction.q) or 1), digits_of(x)


def _polynomials(x: arb, most: int) -> Iterator[tuple[fmpz_poly, float, float]]:
    """Yield irreducible polynomials that may vanish at x, with the digits spent and the digits matched."""
    for degree in range(2, most + 1):
        powers = [x**k for k in range(degree + 1)]
        if not (found := short_relation(powers)):
            continue
        for factor, _ in fmpz_poly(found).factor()[1]:
            coefficients = [int(c) for c in factor.coeffs()]
            spent = digits_spent(coefficients) + coefficients.count(0) * log10(2) + log10(most)
            matched = digits_matched(coefficients, powers)
            if factor.degree() >= 2 and matched - spent >= WEAK_MARGIN and factor(x).contains(0):
                yield factor, spent, matched
