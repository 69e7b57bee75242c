"""Closed forms, built together with the expressions that spell them."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from flint import arb, ctx, fmpq, fmpq_poly, fmpz_poly

from astragal.analysis.roots import roots
from astragal.base.errors import Undecided
from astragal.functions import sqrt
from astragal.numbers.balls import endpoints, horner, simplest_between
from astragal.numbers.graph import ball_at, rational_of
from astragal.numbers.number import Number


class Form(NamedTuple):
    text: str
    value: Number


def bracketed(text: str) -> str:
    """Return the expression, in brackets unless it is a name or one call."""
    return text if re.fullmatch(r"\w+(\([^()]*\))?", text) else f"({text})"


def product(scale: fmpq, powers: Sequence[tuple[Form, fmpq]]) -> Form:
    """Return scale·Π base^power. Whole powers of integers go into the fraction."""
    above: list[str] = []
    below: list[str] = []
    value = Number(1)
    for base, power in powers:
        rational = rational_of(base.value)
        if rational is not None and power.q == 1:
            scale *= rational ** int(power)
        elif power:
            (above if power > 0 else below).append(_power_text(base.text, abs(power)))
            value *= base.value**power
    if abs(scale.p) != 1 or not above:
        above.insert(0, str(abs(scale.p)))
    if scale.q != 1:
        below.insert(0, str(scale.q))
    text = "*".join(above)
    if below:
        text += f"/{below[0]}" if len(below) == 1 else f"/({'*'.join(below)})"
    return Form(f"-{text}" if scale < 0 else text, value * scale)


def _power_text(base: str, power: fmpq) -> str:
    if power == fmpq(1, 2):
        return f"sqrt({base})"
    return base if power == 1 else f"{base}^{bracketed(str(power))}"


def combination(coefficients: Sequence[int], terms: Sequence[Form], denominator: int) -> Form:
    """Return Σ coefficient·term over a positive denominator."""
    pairs = sorted(((c, term) for c, term in zip(coefficients, terms) if c), key=lambda pair: pair[0] < 0)
    texts = [f"{c}{t.text[1:]}" if re.match("1(/|$)", t.text) else f"{c}*{t.text}" for c, t in pairs]
    text = re.sub(r"(?<![0-9./^(])1\*", "", " + ".join(texts)).replace("+ -", "- ")
    if denominator != 1:
        text = f"({text})/{denominator}" if len(pairs) > 1 else f"{text}/{denominator}"
    return Form(text, sum((c * term.value for c, term in pairs), Number(0)) / denominator)


def polynomial_text(p: fmpz_poly) -> str:
    names = ["1", "x", *(f"x^{k}" for k in range(2, p.degree() + 1))]
    terms = [Form(name, Number(0)) for name in names]
    texts = [combination([int(c)], [term], 1).text for c, term in zip(p.coeffs(), terms) if c]
    return " + ".join(reversed(texts)).replace("+ -", "- ")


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
            radicand = Form(size.text if power == 2 else bracketed(size.text), size.value)
            form = product(fmpq(1 if near > 0 else -1), [(radicand, fmpq(1, power))])
        if ball_at(form.value, ctx.prec).overlaps(near):
            return form
    return None


def _small_roots(p: fmpz_poly) -> list[Form]:
    if p.degree() == 1:
        return [product(fmpq(-p[0], p[1]), [])]
    c, b, a = p.coeffs()
    if (inside := b * b - 4 * a * c) < 0:
        return []
    outside = 1
    for prime, count in inside.factor_smooth(12):
        outside *= int(prime) ** (count // 2)
    inside //= outside**2
    common = int((2 * a).gcd(b).gcd(outside))
    terms = [Form("1", Number(1)), Form(f"sqrt({inside})", sqrt(inside))]
    return [combination([int(-b) // common, side * outside // common], terms, int(2 * a) // common) for side in (1, -1)]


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


def power_text(base: str, exponent: fmpq | int) -> str:
    if exponent == 1:
        return base
    return f"{base}^{exponent}" if fmpq(exponent).q == 1 else f"{base}^({exponent})"
