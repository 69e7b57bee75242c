"""Closed forms, built together with the expressions that spell them."""

import re
from collections.abc import Callable, Sequence
from itertools import accumulate
from math import gcd
from typing import NamedTuple

from flint import arb, ctx, fmpq, fmpq_poly, fmpz, fmpz_poly

from astragal.analysis.roots import roots
from astragal.base.errors import Undecided
from astragal.functions import sqrt
from astragal.numbers.balls import endpoints, horner, simplest_between
from astragal.numbers.graph import ball_at, rational_of
from astragal.numbers.number import Number


class Form(NamedTuple):
    text: str
    value: Number


ONE = Form("1", Number(1))


def bracketed(text: str) -> str:
    """Return the expression, in brackets unless it is a name or one call, or has them."""
    after_name = re.sub(r"^\w+", "", text)
    return text if not after_name or _is_one_bracket(after_name) else f"({text})"


def _is_one_bracket(text: str) -> bool:
    """Does the text open with a bracket that closes only at its end?"""
    steps = {"(": 1, ")": -1}
    depths = list(accumulate(steps.get(character, 0) for character in text))
    return text.startswith("(") and 0 not in depths[:-1]


def as_factor(form: Form) -> Form:
    return Form(bracketed(form.text), form.value)


def rational(value: fmpq | int) -> Form:
    return Form(str(value), Number(value))


def call(function: Callable[..., Number], *arguments: Form | fmpq | int) -> Form:
    parts = [argument if isinstance(argument, Form) else rational(argument) for argument in arguments]
    text = ", ".join(part.text for part in parts)
    return Form(f"{function.__name__}({text})", function(*(part.value for part in parts)))


def product(scale: fmpq | int, powers: Sequence[tuple[Form, fmpq | int]]) -> Form:
    """Return scale·Π base^power. Whole powers of integers go into the fraction."""
    factors = []
    value = Number(1)
    scale = fmpq(scale)
    for base, exponent in powers:
        power = fmpq(exponent)
        exact = rational_of(base.value)
        if exact is not None and power.q == 1:
            scale *= exact ** int(power)
        elif power:
            factors.append((base.text, power))
            value *= base.value**power
    return Form(product_text(scale, factors), value * scale)


def product_text(scale: fmpq, powers: Sequence[tuple[str, fmpq]]) -> str:
    above = [_factor_text(base, power) for base, power in powers if power > 0]
    below = [_factor_text(base, -power) for base, power in powers if power < 0]
    if abs(scale.p) != 1 or not above:
        above.insert(0, str(abs(scale.p)))
    if scale.q != 1:
        below.insert(0, str(scale.q))
    text = "*".join(above)
    if below:
        text += f"/{below[0]}" if len(below) == 1 else f"/({'*'.join(below)})"
    return f"-{text}" if scale < 0 else text


def _factor_text(base: str, power: fmpq) -> str:
    if power == fmpq(1, 2):
        return f"sqrt{base}" if _is_one_bracket(base) else f"sqrt({base})"
    return power_text(base, power)


def power_text(base: str, exponent: fmpq | int) -> str:
    if exponent == 1:
        return base
    return f"{base}^{exponent}" if fmpq(exponent).q == 1 else f"{base}^({exponent})"


def combination(coefficients: Sequence[int], terms: Sequence[Form], denominator: int = 1) -> Form:
    """Return Σ coefficient·term over a positive denominator."""
    pairs = [(c, term) for c, term in zip(coefficients, terms) if c]
    pairs.sort(key=lambda pair: pair[0] < 0)
    text = _sum_text([(c, term.text) for c, term in pairs])
    if denominator != 1:
        text = f"({text})/{denominator}" if len(pairs) > 1 else f"{text}/{denominator}"
    return Form(text, sum((c * term.value for c, term in pairs), Number(0)) / denominator)


def factored(coefficients: Sequence[int], terms: Sequence[Form]) -> tuple[int, Form]:
    """Return Σ coefficient·term as an integer, and a form that can stand in the numerator of a product."""
    used = [(c, term) for c, term in zip(coefficients, terms) if c]
    if len(used) == 1:
        return used[0]
    common = gcd(*coefficients)
    if ball_at(combination(coefficients, terms).value, ctx.prec) < 0:
        common = -common
    return common, as_factor(combination([c // common for c in coefficients], terms))


def _sum_text(pairs: Sequence[tuple[int, str]]) -> str:
    text = ""
    for coefficient, term in pairs:
        if text:
            text += " - " if coefficient < 0 else " + "
        elif coefficient < 0:
            text = "-"
        text += _multiple_text(abs(coefficient), term)
    return text or "0"


def _multiple_text(count: int, term: str) -> str:
    if term == "1" or term.startswith("1/"):
        return f"{count}{term[1:]}"
    return term if count == 1 else f"{count}*{term}"


def polynomial_text(p: fmpz_poly) -> str:
    names = ["1", "x", *(f"x^{k}" for k in range(2, p.degree() + 1))]
    pairs = [(int(c), name) for c, name in zip(p.coeffs(), names) if c]
    return _sum_text(pairs[::-1])


def _split_power(n: fmpz, index: int) -> tuple[int, int]:
    """Return (a, b) with n = a^index·b. Only small primes are taken into a."""
    outside = 1
    for prime, count in n.factor_smooth(12):
        outside *= int(prime) ** (count // index)
    return outside, int(n) // outside**index


def radical(value: fmpq, index: int) -> tuple[fmpq, Form]:
    """Return the positive root of a positive fraction, as a fraction times the root of an integer."""
    outside, inside = _split_power(value.p * value.q ** (index - 1), index)
    return fmpq(outside, value.q), product(1, [(rational(inside), fmpq(1, index))]) if inside > 1 else ONE


def algebraic_factor(p: fmpz_poly, near: arb) -> tuple[fmpq, Form] | None:
    """Return the root of an irreducible p in the ball, as a fraction times a form that can stand in a product."""
    if p.degree() > 2:
        form = algebraic(p, near)
        return form and (fmpq(1), as_factor(form))
    for coefficients, terms, denominator in _quadratic_roots(p):
        common, form = factored(coefficients, terms)
        scale = fmpq(common, denominator)
        if (ball_at(form.value, ctx.prec) * scale).overlaps(near):
            return scale, form
    return None


def algebraic(p: fmpz_poly, near: arb) -> Form | None:
    """Return the root of an irreducible p in the ball: in radicals if p is at most quadratic in a power of x − s."""
    if p.deflation()[0].degree() <= 2:
        return _radicals(p, near)
    shift = fmpq(-p[p.degree() - 1], p.degree() * p[p.degree()])
    centred = fmpq_poly(p)(fmpq_poly([shift, 1])).numer()
    if centred.deflation()[0].degree() > 2:
        return _isolated(p, near)
    rest = _radicals(centred, near - shift)
    return rest and Form(f"{shift} + {rest.text}".replace("+ -", "- "), rest.value + shift)


def _radicals(p: fmpz_poly, near: arb) -> Form | None:
    inner, power = p.deflation()
    for base in _small_roots(inner):
        form = base
        if power > 1:
            size = base if base.value > 0 else Form(f"-({base.text})", -base.value)
            form = product(fmpq(1 if near > 0 else -1), [(as_factor(size), fmpq(1, power))])
        if ball_at(form.value, ctx.prec).overlaps(near):
            return form
    return None


def _small_roots(p: fmpz_poly) -> list[Form]:
    if p.degree() == 1:
        return [product(fmpq(-p[0], p[1]), [])]
    return [combination(*root) for root in _quadratic_roots(p)]


def _quadratic_roots(p: fmpz_poly) -> list[tuple[list[int], list[Form], int]]:
    """Return each real root as the arguments of a combination."""
    c, b, a = p.coeffs()
    discriminant = b * b - 4 * a * c
    if discriminant < 0:
        return []
    outside, inside = _split_power(discriminant, 2)
    common = int((2 * a).gcd(b).gcd(outside))
    terms = [ONE, call(sqrt, inside)]
    return [([int(-b) // common, side * outside // common], terms, int(2 * a) // common) for side in (1, -1)]


def _isolated(p: fmpz_poly, near: arb) -> Form | None:
    lower, upper = endpoints(near)
    for bits in (3, 10, 30):
        reach = abs(lower) / 2**bits
        a, b = simplest_between(lower - reach, lower), simplest_between(upper, upper + reach)
        try:
            found = roots(lambda x: horner(p.coeffs(), x), a, b)
        except Undecided:
            continue
        if len(found) == 1:
            return Form(f"roots(lambda x: {polynomial_text(p)}, {a}, {b})[0]", found[0])
    return None
