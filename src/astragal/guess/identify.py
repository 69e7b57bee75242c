"""Closed forms for a number, each with the digits that it spends and the digits that are left over as evidence."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cache
from itertools import combinations
from math import comb, log10

from flint import arb, ctx, fmpq, fmpz_poly

from astragal.base.errors import Undecided, shortened
from astragal.base.limits import IDENTIFY_DIGITS, OWN_CONSTANTS
from astragal.base.progress import track
from astragal.base.scope import working
from astragal.functions import catalan, e, euler_gamma, log, pi, sqrt, zeta
from astragal.guess import forms
from astragal.guess.forms import Form
from astragal.guess.relations import LIKELY_MARGIN, blurred, digits_matched, digits_spent, short_relation
from astragal.numbers.balls import endpoints, hull, magnitude, simplest_between
from astragal.numbers.graph import ball_at, rational_of
from astragal.numbers.number import Number, Real, whole
from astragal.numbers.printed import read_printed

_MOST_DEGREE = 12
_SEARCHED_DIGITS = 300  # lattices use this many; a candidate must still match all the rest
_WEAK_MARGIN = 1
_SHOWN_WEAK = 3
_LARGEST_EXPONENT = 1000
_PRIMES = (2, 3, 5, 7)
# Multiples and power products have these in every search.
_BUILT_IN = ("pi", "pi^2", "sqrt(pi)", "1/pi", "sqrt(2)", "sqrt(3)", "sqrt(5)")
_FAMILIES = log10(4)  # what it costs to have searched four families besides the fractions


@dataclass(frozen=True)
class Candidate:
    """A closed form that matches. `form` is an expression, and `grade` is "likely" or "weak"."""

    form: str
    grade: str
    kind: str
    digits_spent: float
    digits_left: float
    minimal_polynomial: str | None = None
    standing = "conjectured"


@dataclass(frozen=True)
class Identification:
    """The `candidates`, best first; what is proved to be `excluded`; and what was searched and merely `not_found`."""

    digits: int
    candidates: tuple[Candidate, ...]
    excluded: tuple[str, ...]
    not_found: tuple[str, ...]

    def __repr__(self) -> str:
        lines = [_line(candidate) for candidate in self.candidates] or [f"no closed form found in {self.digits} digits"]
        lines += [f"excluded: {text}" for text in self.excluded]
        lines += [f"not found: {text}" for text in self.not_found]
        return "\n".join(lines)


def _line(c: Candidate) -> str:
    remarks = [c.kind, f"spends {c.digits_spent:.0f} digits, {c.digits_left:.0f} left over"]
    if c.minimal_polynomial:
        remarks.append(f"a root of {c.minimal_polynomial}")
    return f"{c.grade:<7} {c.form}   ({'; '.join(remarks)})"


@dataclass(frozen=True)
class _Find:
    form: Form
    kind: str
    spent: float
    matched: float
    polynomial: str | None = None


@cache
def _standard_basis() -> dict[str, Number]:
    small = {f"{f.__name__}({n})": f(n) for f in (log, sqrt) for n in (2, 3, 5)}
    powers = {"pi": pi, "pi^2": pi**2, "sqrt(pi)": sqrt(pi), "1/pi": 1 / pi}
    return powers | {"e": e, **small, "euler_gamma": euler_gamma, "zeta(3)": zeta(3), "catalan": catalan}


def identify(x: Real, constants: Mapping[str, Real] | None = None, digits: int = 50) -> Identification:
    """Look for a closed form: a fraction, an algebraic number, or a multiple, sum or power product of constants.

    A string is read as the interval that its digits allow, rounded or truncated. Any other number is searched with
    `digits` digits, and a candidate must hold with twice as many. `constants` adds your own, by their expressions.

    >>> identify("0.29540897515091933788").candidates[0].form
    'sqrt(pi)/6'
    """
    own = {forms.bracketed(name): Number(value) for name, value in (constants or {}).items()}
    OWN_CONSTANTS.require(len(own))
    IDENTIFY_DIGITS.require(digits := whole(digits, "the number of digits", 1))
    printed = read_printed(x) if isinstance(x, str) else None
    if printed is None or isinstance(printed, fmpq):
        number = Number(x if printed is None else printed)
        if (rational := rational_of(number)) is not None:
            spent = round(digits_spent([int(rational.p), int(rational.q)]), 1)
            return Identification(digits, (Candidate(str(number), "likely", "exact", spent, 0.0),), (), ())
        rough, fine = blurred(number, digits), blurred(number, 2 * digits)
    else:
        IDENTIFY_DIGITS.require(len(printed.digits.figures))
        with working(4 * len(printed.digits.figures) + 64):
            rough = fine = hull(*printed.interval(may_be_truncated=True))
    if rough.contains(0):
        raise Undecided("the number is not told apart from zero")
    IDENTIFY_DIGITS.require(abs(magnitude(rough)) * 3 // 10)
    with working(2 * max(fine.rel_accuracy_bits(), 0) + 128):
        return _search(rough, fine, _standard_basis() | own)


def _search(x: arb, fine: arb, basis: dict[str, Number]) -> Identification:
    bits, digits = ctx.prec, max(x.rel_accuracy_bits() + 1, 0) * log10(2)
    short = x + arb(0, arb((1, magnitude(x) - _SEARCHED_DIGITS * 10 // 3)))
    balls = {name: ball_at(value, bits) for name, value in basis.items()}
    degree = max(2, min(_MOST_DEGREE, int(digits / 3)))
    finds = [
        *_multiples(x, basis, bits),
        *_algebraic(short, degree),
        *_sums(short, basis, balls),
        *_products(short, basis, balls),
    ]
    candidates = _distinct(finds, fine)
    if likely := tuple(c for c in candidates if c.grade == "likely"):
        return Identification(int(digits), likely, (), ())
    not_found = (
        f"a likely algebraic number of degree up to {degree}",
        f"a likely multiple, sum or power product of {shortened(', '.join(basis), 300)}",
    )
    return Identification(int(digits), tuple(candidates[:_SHOWN_WEAK]), _excluded(fine), not_found)


def _distinct(finds: list[_Find], fine: arb) -> list[Candidate]:
    """Return the best form of each value that matches, best first."""
    candidates: list[Candidate] = []
    values: list[arb] = []
    for find in sorted(finds, key=lambda find: (find.spent - find.matched, len(find.form.text))):
        if (left := find.matched - find.spent) < _WEAK_MARGIN:
            break
        value = ball_at(find.form.value, ctx.prec)
        if not (value.is_finite() and value.overlaps(fine)):
            continue
        same = next((i for i, other in enumerate(values) if other.overlaps(value)), None)
        if same is None:
            grade = "likely" if left >= LIKELY_MARGIN else "weak"
            digits = round(find.spent, 1), round(left, 1)
            candidates.append(Candidate(find.form.text, grade, find.kind, *digits, find.polynomial))
            values.append(value)
        elif find.polynomial and candidates[same].kind != "fraction":
            candidates[same] = replace(candidates[same], minimal_polynomial=find.polynomial)
    return candidates


def _excluded(x: arb) -> tuple[str, ...]:
    least = simplest_between(*endpoints(x)).q
    if least == 1:
        return ()
    bound = f"{int(least):,}" if least < 10**12 else Number(least).digits(3, truncate=True)
    return (f"no fraction with a denominator below {bound} has these digits",)


def _multiples(x: arb, basis: dict[str, Number], bits: int) -> Iterator[_Find]:
    """A fraction times: a half power of π and a small square root; or a constant and a whole power of π."""
    roots = [("1", Number(1))] + [(f"sqrt({n})", sqrt(n)) for n in (2, 3, 5, 6, 7)]
    others = [(name, value) for name, value in basis.items() if name not in _BUILT_IN]
    shapes = [(factor, fmpq(half, 2)) for factor in roots for half in range(-8, 13)]
    shapes += [(factor, fmpq(power)) for factor in others for power in range(-3, 3)]
    for (name, value), power in shapes:
        unit = ball_at(value * pi**power, bits)
        if unit.contains(0) or not (ratio := x / unit).is_finite():
            continue
        fraction = simplest_between(*endpoints(ratio))
        plain = name == "1" and power == 0
        spent = log10(int(abs(fraction.p) * fraction.q) or 1) + (0 if plain else log10(len(shapes)) + _FAMILIES)
        form = forms.product(fraction, [(Form(name, value), fmpq(name != "1")), (Form("pi", pi), power)])
        matched = float((abs(ratio.mid()) / (2 * ratio.rad())).log_base(10))
        yield _Find(form, "fraction" if plain else "multiple", spent, matched)


def _algebraic(x: arb, most: int) -> Iterator[_Find]:
    for degree in range(2, most + 1):
        powers = [x**k for k in range(degree + 1)]
        if not (found := short_relation(powers)):
            continue
        for factor, _ in fmpz_poly(found).factor()[1]:
            if factor.degree() < 2 or not factor(x).contains(0) or not (form := forms.algebraic(factor, x)):
                continue
            coefficients = [int(c) for c in factor.coeffs()]
            spent = digits_spent(coefficients) + coefficients.count(0) * log10(2) + log10(most) + _FAMILIES
            yield _Find(form, "algebraic", spent, digits_matched(coefficients, powers), forms.polynomial_text(factor))


def _sums(x: arb, basis: dict[str, Number], balls: dict[str, arb]) -> Iterator[_Find]:
    subsets = [names for size in (1, 2, 3) for names in combinations(basis, size)] + [tuple(basis)]
    for names in track(subsets, "searching"):
        values = [x, arb(1), *(balls[name] for name in names)]
        if (found := short_relation(values)) and found[0] and any(found[2:]):
            used = sum(map(bool, found[1:]))
            spent = digits_spent(found) + log10(comb(len(basis) + 1, used)) + _FAMILIES
            terms = [Form("1", Number(1)), *(Form(name, basis[name]) for name in names)]
            form = forms.combination([-c for c in found[1:]], terms, found[0])
            yield _Find(form, "sum", spent, digits_matched(found, values))


def _products(x: arb, basis: dict[str, Number], balls: dict[str, arb]) -> Iterator[_Find]:
    """Rational powers of 2, 3, 5, 7 and π, and of up to two other constants."""
    always = [Form(str(p), Number(p)) for p in _PRIMES] + [Form("pi", pi)]
    logs = [arb(p).log() for p in _PRIMES] + [arb.pi().log()]
    others = [name for name in basis if name not in _BUILT_IN and balls[name] > 0]
    for names in (names for size in (0, 1, 2) for names in combinations(others, size)):
        values = [abs(x).log(), *logs, *(balls[name].log() for name in names)]
        if (
            (found := short_relation(values))
            and found[0]
            and any(found[1:])
            and max(map(abs, found)) < _LARGEST_EXPONENT
        ):
            spent = digits_spent(found) + log10(comb(len(always) + len(others), sum(map(bool, found[1:])))) + _FAMILIES
            bases = always + [Form(name, basis[name]) for name in names]
            powers = [(base, fmpq(-c, found[0])) for base, c in zip(bases, found[1:])]
            form = forms.product(fmpq(1 if x > 0 else -1), powers)
            yield _Find(form, "power product", spent, digits_matched(found, values))
