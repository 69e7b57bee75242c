"""Check a certificate about q-series. This file stands alone: `python q_series.py FILE…` needs only the standard library.

The claim is that `value` and `equals` are the same series, or are congruent modulo `modulus` if that is not 0. They are
written with integers, q, + - * / ^, and

    pochhammer(a, b) = Π (1 − a·bʲ) over j ≥ 0        euler(k) = pochhammer(q^k, q^k)
    theta(a, b) = Σ a^(n(n+1)/2)·b^(n(n−1)/2)          theta2(), theta3(), theta4() = Jacobi's, in the nome q
    eisenstein(k) = 1 − (2k/B_k)·Σ σ_(k−1)(n)·qⁿ       f.compose(±q^k) = f(±q^k)
    f.dissect(m, t) = Σ c(m·n + t)·qⁿ                  where a and b are of the form ±q^k.

The checker multiplies out, to see that value − equals is the sum over the parts of factor·Σ terms. For each part it
recomputes the conditions of the theorem, the cusps, the orders and the bound, and then the coefficients up to the bound.

Exit status: 0 if every certificate is valid, 1 if one is invalid, 2 if one cannot be read.
"""

from __future__ import annotations

import ast
import decimal
import json
import re
import sys
from collections import Counter
from collections.abc import Callable, Iterable
from fractions import Fraction
from functools import lru_cache, reduce
from math import ceil, comb, floor, gcd, isqrt, lcm, prod
from operator import mul
from pathlib import Path
from typing import Any, NamedTuple

MOST_TEXT, MOST_PRODUCTS, MOST_PAIRS, MOST_PERIOD = 100_000, 4_000, 200_000, 20_000
MOST_INDEX, MOST_ORDERS, MOST_WEIGHT, MOST_EXPONENT = 500_000, 400_000, 1_000, 2**70
MOST_COEFFICIENTS, MOST_DIGITS, MOST_PACKED_DIGITS = 2_100_000, 4_000, 200_000_000
MOST_STEPS = 30_000_000  # in all the multiplying out; a step is about one exponent of one product
SHORT = 256  # so many terms are multiplied the plain way, and a divisor's first term must be among them


class Invalid(Exception):
    """The claim does not follow."""


class Malformed(Exception):
    """This is not a certificate."""


def require(condition: object, message: str, error: type[Exception] = Invalid) -> None:
    if not condition:
        raise error(message)


def limit(size: int, most: int, what: str) -> None:
    require(size <= most, f"this checker takes at most {most:,} {what}", Malformed)


class Work:
    """A short formula can stand for any amount of algebra, so the steps on one certificate are counted."""

    steps = 0

    @classmethod
    def add(cls, steps: int) -> None:
        cls.steps += steps
        limit(cls.steps, MOST_STEPS, "steps to multiply the formulas out")


def divisors(n: int) -> list[int]:
    small = [d for d in range(1, isqrt(n) + 1) if n % d == 0]
    return sorted({*small, *(n // d for d in small)})


def primes_of(n: int) -> list[int]:
    return [p for p in divisors(n) if len(divisors(p)) == 2]


# Terms. ---------------------------------------------------------------------------------------------------------------

Rational = int | Fraction
Exponents = tuple[Rational, ...]  # e(0), e(1), … over the least period, for the product of (1 − q^k)^e(k) over k ≥ 1


class Term(NamedTuple):
    """q^power·Π (1 − q^k)^e(k)·Π atom^n."""

    power: Rational = 0
    e: Exponents = (0,)
    atoms: frozenset[tuple[Atom, int]] = frozenset()


class Atom(NamedTuple):
    """At q^scale: inner.dissect(m, t) if `inner` is a term, or eisenstein(inner) if it is a number."""

    inner: Any
    m: int = 1
    t: int = 0
    scale: int = 1


def periodic(period: int, e: Callable[[int], Rational]) -> Exponents:
    limit(period, MOST_PERIOD, "exponents in the period of a product")
    Work.add(period + 30)
    values = tuple(map(e, range(period)))
    limit(ceil(max(max(values), -min(values))), MOST_EXPONENT, "as an exponent in a product")
    return next(values[:d] for d in divisors(period) if values[:d] * (period // d) == values)


def term_times(s: Term, t: Term) -> Term:
    e = periodic(lcm(len(s.e), len(t.e)), lambda k: s.e[k % len(s.e)] + t.e[k % len(t.e)])
    atoms = Counter(dict(s.atoms)) + Counter(dict(t.atoms))
    limit(max(atoms.values(), default=0), MOST_WEIGHT, "as the exponent of a dissection or an Eisenstein series")
    return Term(s.power + t.power, e, frozenset(atoms.items()))


def alone(atom: Atom) -> Term:
    return Term(atoms=frozenset([(atom, 1)]))


def dissection_in(term: Term) -> Atom | None:
    """Return the atom, if the term is just a dissection and a power of q."""
    atoms = [atom for atom, _ in term.atoms if isinstance(atom.inner, Term) and atom.scale == 1]
    return atoms[0] if atoms and term._replace(power=0) == alone(atoms[0]) else None


def is_modular(e: Exponents) -> bool:
    return all(e[k] == e[-k] and e[k].denominator == 1 for k in range(len(e)))


@lru_cache(maxsize=4096)
def split(e: Exponents) -> tuple[dict[int, int], list[int]]:
    """Write a modular product as Π euler(δ)^r_δ times what is left, which is nothing for an eta quotient."""
    left, r = list(map(int, e)), {}
    for delta in divisors(len(e)):
        if power := left[delta % len(e)]:
            r[delta] = power
            left[::delta] = [x - power for x in left[::delta]]
    return r, left


# Sums of terms, and formulas. -----------------------------------------------------------------------------------------

Sum = dict[Term, Fraction]
Base = frozenset[tuple[Term, Fraction]]  # a sum whose expansion starts with 1


def collected(pairs: Iterable[tuple[Term, Rational]]) -> Sum:
    total: Sum = {}
    for term, c in pairs:
        Work.add(10 + len(term.e) // 16 + (c.numerator.bit_length() + c.denominator.bit_length()) // 32)
        total[term] = total.get(term, Fraction(0)) + c
    total = {term: c for term, c in total.items() if c}
    limit(len(total), MOST_PRODUCTS, "products in a sum")
    limit(max((max(abs(c.numerator), c.denominator).bit_length() for c in total.values()), default=0), 10**6, "bits")
    return total


def times(a: Sum, b: Sum) -> Sum:
    limit(len(a) * len(b), MOST_PAIRS, "pairs of products at a time")
    return collected((term_times(s, t), c * d) for s, c in a.items() for t, d in b.items())


def raised(x: Any, n: int, product: Callable[[Any, Any], Any], one: Any) -> Any:
    limit(n, MOST_EXPONENT, "as an exponent")
    result = x if n else one
    for bit in bin(n)[3:]:
        result = product(result, result)
        if bit == "1":
            result = product(result, x)
    return result


def sum_power(a: Sum, n: int) -> Sum:
    return raised(a, n, times, {Term(): Fraction(1)})


class Formula:
    """top·Π base^exponent, where each exponent is negative or a fraction."""

    def __init__(self, top: Sum, factors: dict[Base, Rational] | None = None) -> None:
        self.top, self.factors = top, {}
        for base, exponent in (factors or {}).items():
            if exponent >= 0 and exponent.denominator == 1:
                self.top = times(self.top, sum_power(dict(base), int(exponent)))
            elif top:
                self.factors[base] = exponent

    def __add__(self, other: Formula) -> Formula:
        if not self.top or not other.top:
            return self if self.top else other
        common = {b: min(self.factors.get(b, 0), other.factors.get(b, 0)) for b in self.factors | other.factors}
        sides = [Formula(f.top, {b: f.factors.get(b, 0) - common[b] for b in common}) for f in (self, other)]
        require(not any(f.factors for f in sides), "a root of a sum is added to something else")
        return Formula(collected([*sides[0].top.items(), *sides[1].top.items()]), common)

    def __sub__(self, other: Formula) -> Formula:
        return self + monomial(-1) * other

    def __mul__(self, other: Formula) -> Formula:
        factors = {b: self.factors.get(b, 0) + other.factors.get(b, 0) for b in self.factors | other.factors}
        return Formula(times(self.top, other.top), factors)

    def __pow__(self, n: Rational) -> Formula:
        factors = {base: exponent * n for base, exponent in self.factors.items()}
        if n >= 0 and n.denominator == 1:
            return Formula(sum_power(self.top, int(n)), factors)
        c, power = first_term(self.top)
        require(n.denominator == 1 or c == 1, "a root needs a series whose first coefficient is 1")
        in_front = times(sum_power({Term(): 1 / c}, abs(n.numerator)), {Term(power * n): Fraction(1)})
        unit = times(self.top, {Term(-power): 1 / c})
        term, *others = unit
        if not others and not term.atoms:
            e = periodic(len(term.e), lambda k: term.e[k] * n)
            return Formula(times(in_front, {Term(0, e): Fraction(1)}), factors)
        base = frozenset(unit.items())
        return Formula(in_front, factors | {base: factors.get(base, 0) + n})


def monomial(c: Rational, power: Rational = 0) -> Formula:
    return Formula(collected([(Term(power), c)]))


def pochhammer(c: int, k: int, b: int, step: int) -> Formula:
    """(c·q^k; b·q^step)∞ for signs c and b. Factors up to q^step are taken out of the product, or put in."""
    require(step > 0, "a product needs a base with a positive power of q")
    if b == -1:
        return pochhammer(c, k, 1, 2 * step) * pochhammer(-c, k + step, 1, 2 * step)
    first = (k - 1) % step + 1
    limit(abs(k - first) // step, MOST_PRODUCTS, "products in a sum")
    if c == 1:
        e = periodic(step, lambda j: int((j - first) % step == 0))
    else:  # 1 + x = (1 − x²)/(1 − x)
        e = periodic(2 * step, lambda j: int((j - 2 * first) % (2 * step) == 0) - int((j - first) % step == 0))
    result = Formula({Term(0, e): Fraction(1)})
    for j in range(min(k, first), max(k, first), step):
        result *= (monomial(1) - monomial(c, j)) ** (1 if k < first else -1)
    return result


def theta(c: int, j: int, d: int, k: int) -> Formula:
    """f(a, b) = a·f(a²b, 1/a) = f(b, a) brings both powers of q to 0 or above. Then it is Jacobi's triple product."""
    require(j + k > 0, "a theta function needs arguments whose product has a positive power of q")
    limit(abs(j) // (j + k), MOST_PRODUCTS, "steps to reduce a theta function")
    result = monomial(1)
    while min(j, k) < 0:
        (j, c), (k, d) = sorted([(j, c), (k, d)])
        result *= monomial(c, j)
        c, j, d, k = d, 2 * j + k, c, -j
    base = c * d, j + k
    return result * pochhammer(-c, j, *base) * pochhammer(-d, k, *base) * pochhammer(*base, *base)


def dissected(total: Sum, m: int, residue: Rational) -> Sum:
    require(m > 0, "the step of a dissection must be positive")
    pairs = []
    for term, c in total.items():
        require((residue - term.power).denominator == 1, "a dissection does not fit the powers of q")
        periods, t = divmod(int(residue - term.power), m)
        inner, earlier = term._replace(power=0), dissection_in(term)
        if earlier:
            inner = alone(Atom(earlier.inner, earlier.m * m, earlier.m * t + earlier.t))
        elif m > 1 and inner != Term():
            require(is_modular(inner.e), "a dissected product is not modular")
            inner = alone(Atom(inner, m, t))
        elif t:
            continue
        pairs.append((inner._replace(power=-periods), c))
    return collected(pairs)


def at_power(total: Sum, j: int) -> Sum:
    require(j > 0, "compose needs a positive power of q")

    def moved(term: Term) -> Term:
        e = term.e
        if any(e):
            e = periodic(len(term.e) * j, lambda k: 0 if k % j else term.e[k // j])
        return Term(term.power * j, e, frozenset((a._replace(scale=a.scale * j), n) for a, n in term.atoms))

    return {moved(term): c for term, c in total.items()}


def at_minus(total: Sum) -> Sum:
    return collected(pair for term, c in total.items() for pair in _term_at_minus(term, c).items())


def _term_at_minus(term: Term, c: Fraction) -> Sum:
    require(term.power.denominator == 1, "a fractional power of q has no value at -q")

    def exponent(k: int) -> Rational:
        """For odd k, 1 − q^k becomes (1 − q^(2k))/(1 − q^k)."""
        from_half = term.e[k // 2 % len(term.e)] if k % 4 == 2 else 0
        return (-1) ** k * term.e[k % len(term.e)] + from_half

    result = {Term(term.power, periodic(2 * lcm(len(term.e), 2), exponent)): -c if term.power % 2 else c}
    for atom, n in term.atoms:
        image = {alone(atom): Fraction(1)}
        if atom.scale % 2:  # f(−q) is twice the even part of f(q), less f(q)
            even = dissected({alone(atom._replace(scale=1)): Fraction(2)}, 2, 0)
            image = at_power(even, 2 * atom.scale) | {alone(atom): Fraction(-1)}
        result = times(result, sum_power(image, n))
    return result


def composed(f: Formula, sign: int, k: int) -> Formula:
    def moved(total: Sum) -> Formula:
        return Formula(at_power(total if sign == 1 else at_minus(total), k))

    return prod((moved(dict(base)) ** exponent for base, exponent in f.factors.items()), start=moved(f.top))


# Reading a formula. ---------------------------------------------------------------------------------------------------


def parsed(text: Any) -> Formula:
    require(isinstance(text, str), "a formula must be text", Malformed)
    limit(len(text), MOST_TEXT, "characters in a formula")
    # Python's parser knows much else, such as comments, strings and 0x10, and prints warnings about some of it.
    stray = re.search(r"[^a-z0-9()+*/^., -]|(?<=[0-9])\.?[a-z]", text)
    if stray:
        raise Malformed(f"{stray[0]!a} is out of place in a formula")
    return _formula(ast.parse(text.replace("^", "**"), mode="eval").body)


def _formula(node: ast.expr) -> Formula:
    later = []
    while isinstance(node, ast.BinOp):  # a long sum leans left, so it is read in a loop
        later.append((node.op, node.right))
        node = node.left
    result = _operand(node)
    for operator, right in reversed(later):
        match operator:
            case ast.Add():
                result += _formula(right)
            case ast.Sub():
                result -= _formula(right)
            case ast.Mult():
                result *= _formula(right)
            case ast.Div():
                result *= _reciprocal(right)
            case ast.Pow():
                result **= _number(right)
            case _:
                raise Malformed("a formula has only the operators + - * / ^")
    return result


def _reciprocal(node: ast.expr) -> Formula:
    """The factors of a denominator are kept apart, so that a common denominator stays small."""
    result = monomial(1)
    while isinstance(node, ast.BinOp) and isinstance(node.op, ast.Mult):
        result *= _reciprocal(node.right)
        node = node.left
    if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Pow):
        return result * _formula(node.left) ** -_number(node.right)
    return result * _formula(node) ** -1


def _operand(node: ast.expr) -> Formula:
    match node:
        case ast.Constant(value=int(n)) if not isinstance(n, bool):
            return monomial(n)
        case ast.Name(id="q"):
            return monomial(1, 1)
        case ast.UnaryOp(op=ast.USub()):
            return monomial(-1) * _formula(node.operand)
        case ast.Call(func=ast.Name(id=name), keywords=[]):
            return _called(name, node.args)
        case ast.Call(func=ast.Attribute(value=inner, attr="compose"), args=[argument], keywords=[]):
            return composed(_formula(inner), *_signed_power(argument))
        case ast.Call(func=ast.Attribute(value=inner, attr="dissect"), args=[m, t], keywords=[]):
            f = _formula(inner)
            require(not f.factors, "a dissected series has a sum in its denominator")
            return Formula(dissected(f.top, _integer(m), _number(t)))
    raise Malformed(f"{ast.unparse(node)[:60]!a} is no formula")


def _called(name: str, arguments: list[ast.expr]) -> Formula:
    match name, arguments:
        case "euler", [k]:
            return pochhammer(1, _integer(k), 1, _integer(k))
        case "pochhammer", [a, b]:
            return pochhammer(*_signed_power(a), *_signed_power(b))
        case "theta", [a, b]:
            return theta(*_signed_power(a), *_signed_power(b))
        case "theta2", []:
            return monomial(1, Fraction(1, 4)) * theta(1, 0, 1, 2)
        case "theta3", []:
            return theta(1, 1, 1, 1)
        case "theta4", []:
            return theta(-1, 1, -1, 1)
        case "eisenstein", [k]:
            require(_integer(k) >= 4 and _integer(k) % 2 == 0, "an Eisenstein series needs an even weight from 4 on")
            limit(_integer(k), MOST_WEIGHT, "units of weight")
            return Formula({alone(Atom(_integer(k))): Fraction(1)})
    raise Malformed(f"{name[:60]} with {len(arguments)} arguments is no formula")


def _one_term(f: Formula) -> tuple[Term, Fraction]:
    require(len(f.top) <= 1 and not f.factors, "a sum stands where one term is needed")
    return next(iter(f.top.items()), (Term(), Fraction(0)))


def _number(node: ast.expr) -> Rational:
    term, c = _one_term(_formula(node))
    require(term == Term(), "a series stands where a number is needed")
    limit(max(abs(c.numerator), c.denominator), MOST_EXPONENT, "as an exponent or an argument")
    return int(c) if c.denominator == 1 else c


def _integer(node: ast.expr) -> int:
    n = _number(node)
    require(n.denominator == 1, "a fraction stands where an integer is needed")
    return int(n)


def _signed_power(node: ast.expr) -> tuple[int, int]:
    term, c = _one_term(_formula(node))
    require(abs(c) == 1 and term == Term(int(term.power)), "an argument must be of the form q^k or -q^k")
    return int(c), int(term.power)


# Coefficients: lists of integers, which are reduced unless the modulus is 0. ------------------------------------------

_EXACT = decimal.Context(prec=decimal.MAX_PREC, Emax=decimal.MAX_EMAX, traps=[decimal.Inexact])


def multiply(a: list[Any], b: list[Any], modulus: int) -> list[Any]:
    """Return the product to as many terms as a and b both have."""
    n = min(len(a), len(b))
    if n <= SHORT:
        c = [sum(map(mul, a, b[k::-1])) for k in range(n)]
    else:
        c = _multiply_as_numbers(a[:n], b[:n])
    return [x % modulus for x in c] if modulus else c


def _multiply_as_numbers(a: list[int], b: list[int]) -> list[int]:
    """Put q = 10^width, since the decimal module multiplies long numbers fast. A bias keeps each place positive."""
    n = len(a)
    width = (n * (1 + max(map(abs, a))) * (1 + max(map(abs, b)))).bit_length() * 31 // 100 + 2
    limit(width, MOST_DIGITS, "digits in a coefficient")
    limit(n * width, MOST_PACKED_DIGITS, "digits in a series")
    half = 5 * 10 ** (width - 1)

    def number(coefficients: list[int]) -> decimal.Decimal:
        digits = "".join([f"{c + half:0{width}}" for c in reversed(coefficients)])
        return _EXACT.subtract(decimal.Decimal(digits), decimal.Decimal(str(half) * n))

    product = _EXACT.add(_EXACT.multiply(number(a), number(b)), decimal.Decimal(str(half) * (2 * n)))
    digits = str(product)[-n * width :]
    return [int(digits[k - width : k]) - half for k in range(n * width, 0, -width)]


def series_power(a: list[int], exponent: int, modulus: int) -> list[int]:
    """For a negative exponent, a starts with 1, and Newton's iteration inverts it."""
    n = len(a)
    if exponent < 0:
        inverse = [1]
        for length in sorted({-(-n >> halvings) for halvings in range(n.bit_length())} - {1}):
            inverse += [0] * (length - len(inverse))
            error = multiply(a, inverse, modulus)
            inverse = multiply(inverse, [2 - error[0], *(-x for x in error[1:])], modulus)
        a = inverse
    return raised(a, abs(exponent), lambda x, y: multiply(x, y, modulus), [1] + [0] * (n - 1))


def triple_product(g: int, period: int, n: int) -> list[int]:
    """(q^g, q^(period − g), q^period; q^period)∞ = Σ (−1)ʲ·q^(period·j(j−1)/2 + g·j)."""
    c = [0] * n
    for j in range(-isqrt(2 * n) - 1, isqrt(2 * n) + 2):
        if (k := period * j * (j - 1) // 2 + g * j) < n:
            c[k] += (-1) ** (j % 2)
    return c


def product_series(e: Exponents, n: int, modulus: int) -> list[Any]:
    mean = 1 + sum(abs(int(x)) for x in e) // len(e)
    size = n * isqrt(n * mean)  # the coefficients have about √(n·mean |e|) digits
    limit(0 if modulus else size, MOST_PACKED_DIGITS, "digits in a series")
    if not is_modular(e) or (any(split(e)[1]) and size <= 500_000):
        return _by_recurrence(e, n)
    (r, left), period = split(e), len(e)
    # What is left is 0 at the divisors of the period, and pairs off into triple products over euler(period).
    powers = {(g, period): left[g] for g in range(1, (period + 1) // 2) if left[g]}
    eulers = Counter(r)
    eulers[period] -= sum(powers.values())
    factors = [series_power(triple_product(*key, n), power, modulus) for key, power in powers.items()]
    factors += [series_power(triple_product(d, 3 * d, n), power, modulus) for d, power in eulers.items() if power]
    return reduce(lambda a, b: multiply(a, b, modulus), factors) if factors else [1] + [0] * (n - 1)


def _by_recurrence(e: Exponents, n: int) -> list[Any]:
    """From q·f′/f. The coefficients are fractions only if an exponent is, and then only a divisor's first are asked for."""
    slope = [-sum(d * e[d % len(e)] for d in divisors(k)) for k in range(1, n)]
    c: list[Any] = [1]
    for k in range(1, n):
        coefficient = Fraction(sum(map(mul, slope, reversed(c))), k)
        c.append(int(coefficient) if coefficient.denominator == 1 else coefficient)
    return c


@lru_cache(maxsize=MOST_WEIGHT)
def bernoulli(k: int) -> Fraction:
    """For even k. The term of B₁ = −1/2 is written out."""
    if k == 0:
        return Fraction(1)
    return Fraction(1, 2) - sum(comb(k + 1, j) * bernoulli(j) for j in range(0, k, 2)) / Fraction(k + 1)


def denominator(term: Term) -> int:
    """An integer that clears the term's denominators, which come from Eisenstein series."""
    total = 1
    for atom, n in term.atoms:
        if isinstance(atom.inner, Term):
            own = denominator(atom.inner)
        else:
            own = (2 * atom.inner / bernoulli(atom.inner)).denominator
        limit(n * (own - 1).bit_length(), 10**6, "bits")
        total *= own**n
    return total


@lru_cache(maxsize=8)
def series(term: Term, n: int, modulus: int) -> list[Any]:
    """Return n coefficients from q^power on, times denominator(term)."""
    limit(n, MOST_COEFFICIENTS, "coefficients of a series")
    result = product_series(term.e, n, modulus)
    for atom, exponent in term.atoms:
        spread = [0] * n
        spread[:: atom.scale] = _atom_series(atom, (n - 1) // atom.scale + 1, modulus)
        result = multiply(result, series_power(spread, exponent, modulus), modulus)
    return result


def _atom_series(atom: Atom, n: int, modulus: int) -> list[int]:
    if isinstance(atom.inner, Term):
        return series(atom.inner, atom.m * n, modulus)[atom.t :: atom.m]
    factor = -2 * atom.inner / bernoulli(atom.inner)
    c = [factor.denominator] + [0] * (n - 1)
    for d in range(1, n):
        addend = factor.numerator * pow(d, atom.inner - 1, modulus or None)
        c[d::d] = [x + addend for x in c[d::d]]
    return c


def first_failure(total: Sum, last: Rational, modulus: int) -> tuple[Fraction, Rational] | None:
    """Return the first coefficient through q^last that is not 0 modulo `modulus`, and its exponent."""
    scales = {term: c / denominator(term) for term, c in total.items()}
    common = lcm(*(scale.denominator for scale in scales.values()))
    if modulus:  # the primes of the modulus that are in the denominators raise it
        modulus *= gcd(common, pow(modulus, common.bit_length(), common))
    lowest = min(term.power for term in total)
    require(all((term.power - lowest).denominator == 1 for term in total), "the powers of q do not keep in step")
    count = floor(last - lowest) + 1
    limit(count, MOST_COEFFICIENTS, "coefficients of a series")
    sums = [0] * max(count, 0)
    for term, scale in scales.items():
        if (start := int(term.power - lowest)) < count:
            whole = int(scale * common)
            sums[start:] = [x + whole * c for x, c in zip(sums[start:], series(term, count - start, modulus))]
    for k, x in enumerate(sums):
        remainder = x % modulus if modulus else x
        if remainder:
            return Fraction(x) / common, lowest + k
    return None


def first_term(total: Sum) -> tuple[Fraction, Rational]:
    require(total, "a formula divides by zero")
    lowest = min(term.power for term in total)
    for count in 1, 16, SHORT:
        limit(count * max(map(translates, total)), 200 * SHORT, "coefficients for a divisor's first term")
        if found := first_failure(total, lowest + count - 1, 0):
            return found
    raise Malformed(f"a divisor's first term must be among its first {SHORT}")


# Modularity. ----------------------------------------------------------------------------------------------------------


def weight(term: Term) -> Fraction:
    of_atoms = (n * (weight(atom.inner) if isinstance(atom.inner, Term) else atom.inner) for atom, n in term.atoms)
    return Fraction(term.e[0], 2) + sum(of_atoms)


@lru_cache(maxsize=100_000)
def product_order(e: Exponents, a: int, d: int) -> Fraction:
    """d²/(4L)·Σ e(g)·B₂({a·g/d}) over a period L, at a cusp a/c with gcd(c, L) = d."""
    places = ((a * g % d, exponent) for g, exponent in enumerate(e) if exponent)
    return Fraction(sum(exponent * (6 * x * x - 6 * x * d + d * d) for x, exponent in places), 24 * len(e))


def lead(term: Term) -> Fraction:
    """The power of q in front that makes the term a modular form."""
    dissections = [(atom, n) for atom, n in term.atoms if isinstance(atom.inner, Term)]
    of_atoms = (n * atom.scale * (atom.t + lead(atom.inner)) / atom.m for atom, n in dissections)
    return product_order(term.e, 1, len(term.e)) + sum(of_atoms)


def expansion_at(term: Term, a: int, c: int) -> tuple[Fraction, int]:
    """Return (order, w): at the cusp a/c the form has only the powers q^(order + n/w), for n ≥ 0."""
    d = gcd(len(term.e), c)
    order, steps = product_order(term.e, a % d, d), [Fraction(d, len(term.e))]
    for atom, n in term.atoms:
        orders = []
        for shift in range(atom.m):  # the atom is a combination of inner((scale·τ + shift)/m)
            top, bottom = atom.scale * a + shift * c, atom.m * c
            g = gcd(top, bottom)
            stretch = Fraction(g * g, atom.scale * atom.m)
            own, w = expansion_at(atom.inner, top // g, bottom // g) if isinstance(atom.inner, Term) else (0, 1)
            orders.append(stretch * own)
            steps += [stretch / w, orders[-1] - orders[0]]
        order += n * min(orders)
    return order, lcm(*(step.denominator for step in steps))


def translates(term: Term) -> int:
    return 1 + sum(atom.m * (translates(atom.inner) if isinstance(atom.inner, Term) else 1) for atom, _ in term.atoms)


def character(term: Term) -> int | None:
    """Return χ, up to a square, such that Γ₀ acts on the form through (χ/·); or None if that is not known."""
    r, left = split(term.e)
    if any(left):
        return None
    total = prod(delta for delta, power in r.items() if power % 2)
    for atom, n in term.atoms:
        if isinstance(atom.inner, Term):
            inner = character(atom.inner)
            if inner is None or (24 * (atom.t + lead(atom.inner))) % atom.m:
                return None
            total *= (inner * (atom.m * atom.scale) ** int(2 * weight(atom.inner) % 2)) ** (n % 2)
    return total


def cusps_of(group: str, level: int) -> tuple[int, list[tuple[int, int, int]]]:
    """Return the index modulo ±1, and the first (a, c, width) in each class of cusps a/c, in order of c and then a."""
    limit(level, MOST_INDEX, "cosets of a group")
    index = Fraction(level) * prod(1 + Fraction(1, p) for p in primes_of(level))
    if group == "Gamma1":
        require(level == 5 or level > 6, "at this level, the group must be Gamma0")
        index *= sum(gcd(x, level) == 1 for x in range(level)) // 2
    limit(int(index), MOST_INDEX, "cosets of a group")
    found: dict[Any, tuple[int, int, int]] = {}
    for c in divisors(level) if group == "Gamma0" else range(1, level + 1):
        d = gcd(c, level)
        for a in (a for a in range(c) if gcd(a, c) == 1):
            if group == "Gamma0":
                found.setdefault((c, a % gcd(c, level // c)), (a, c, level // gcd(c * c, level)))
            else:
                found.setdefault(min((c % level, a % d), (-c % level, -a % d)), (a, c, level // d))
    return int(index), list(found.values())


def lifted(term: Term, c: Fraction, lift: Any, modulus: int) -> Term:
    """Return the term times `lift`, an eta quotient so near to 1 that c·term does not change modulo `modulus`."""
    quotient, scale = _one_term(parsed(lift))
    require(scale == 1 and quotient == Term(0, quotient.e) and is_modular(quotient.e), "a lift must be a plain product")
    if quotient == Term():
        return term
    r, left = split(quotient.e)
    require(modulus and not any(left), "only a congruence has lifts, and they are eta quotients")
    p = next((p for p in primes_of(len(quotient.e)) if pow(p, modulus.bit_length(), modulus) == 0), None)
    if p is None:
        raise Invalid("the modulus is no power of a prime in the lift")
    needed = (modulus * denominator(term) / c).numerator
    precision = max(p, gcd(needed, pow(p, needed.bit_length(), abs(needed))))
    # euler(δ)^(p^a) ≡ euler(pδ)^(p^(a−1)) modulo p^a, and these steps must use the whole lift up.
    powers = Counter(r)
    for delta in divisors(len(quotient.e)):
        require(powers[delta] % precision == 0, "a lift is not congruent to 1")
        powers[p * delta] += powers[delta] // p
        powers[delta] = 0
    require(not any(powers.values()), "a lift is not congruent to 1")
    return term_times(term, quotient)


# The theorems. Each returns the fields that a part must have, and the sums that must vanish through the bound. --------


def by_valence(part: dict[str, Any], terms: list[tuple[Term, Fraction]]) -> tuple[dict[str, Any], list[Sum]]:
    """The valence formula; or, modulo something, Sturm's theorem."""
    forms = [lifted(term, c, lift, part["modulus"]) for (term, c), lift in zip(terms, part["lifts"])]
    level, k = part["level"], weight(forms[0])
    require(all(form.power == lead(form) for form in forms), "a term has the wrong power of q for a modular form")
    require(all(weight(form) == k for form in forms), "the terms differ in weight")
    require(all((form.power - forms[0].power).denominator == 1 for form in forms), "τ + 1 acts on the terms unlike")
    index, cusps, orders = _table(part, forms)
    at_zero = [expansion_at(form, 0, 1) for form in forms]
    require(all(level % w == 0 for _, w in at_zero), "a term has a higher level")
    require(all((level * (order - at_zero[0][0])).denominator == 1 for order, _ in at_zero), "the multipliers differ")
    if part["group"] == "Gamma0" and level not in (1, 2, 3, 4, 6):
        characters = [character(form) or 0 for form in forms]
        pairs = [x * characters[0] for x in characters]
        require(all(x and isqrt(x) ** 2 == x for x in pairs), "the terms have no common character on Gamma0")
    elsewhere = [width * min(row) for (a, c, width), row in zip(cusps, orders) if c != level or a > 1]
    fields = {"theorem": "sturm" if part["modulus"] else "valence", "weight": str(k)}
    return fields | {"bound": k * index / 12 - sum(elsewhere)}, [collected(terms)]


def by_radu(part: dict[str, Any], terms: list[tuple[Term, Fraction]]) -> tuple[dict[str, Any], list[Sum]]:
    """Radu's lemma, for one dissection of an eta quotient."""
    (term, coefficient), *others = terms
    atom = dissection_in(term)
    if others or term.power or not atom or atom.inner.atoms or part["group"] != "Gamma0":
        raise Invalid("Radu's lemma needs one dissection of a product, and Gamma0")
    inner = lifted(atom.inner, coefficient, part["lifts"][0], part["modulus"])
    r, left = split(inner.e)
    require(not any(left), "Radu's lemma needs an eta quotient")
    index, _, orders = _table(part, [alone(atom._replace(inner=inner))])
    m, t, level = atom.m, atom.t, part["level"]
    kappa, sigma, total = gcd(m * m - 1, 24), sum(delta * r[delta] for delta in r), sum(r.values())
    s = sum(((delta & -delta).bit_length() - 1) * abs(r[delta]) for delta in r)  # Π δ^|r_δ| = 2^s·j
    j = prod(pow(delta // (delta & -delta), abs(r[delta]), 8) for delta in r)
    conditions = [
        all(level % p == 0 for p in primes_of(m)),
        all(m * level % delta == 0 for delta in r),
        kappa * level * sum(Fraction(r[delta] * m * level, delta) for delta in r) % 24 == 0,
        kappa * level * total % 8 == 0,
        level % (24 * m // gcd(kappa * (24 * t + sigma), 24 * m)) == 0,
        m % 2 or (kappa * level % 4 == 0 and s * level % 8 == 0) or (s % 2 == 0 and (1 - j) * level % 8 == 0),
    ]
    for number, holds in enumerate(conditions, 1):
        require(holds, f"condition {number} of Radu's lemma fails")
    orbit = sorted({(t * x * x + (x * x - 1) // 24 * sigma) % m for x in range(24 * m) if gcd(x, 6 * m) == 1})
    eta_power = max(ceil(-24 * order) for (order,) in orders)
    bound = Fraction((total + eta_power) * index - eta_power, 24) - Fraction(sigma, 24 * m) - Fraction(orbit[0], m)
    fields = {"theorem": "radu", "orbit": orbit, "eta_power": eta_power, "bound": bound}
    return fields, [{alone(atom._replace(t=residue)): coefficient} for residue in orbit]


def _table(part: dict[str, Any], forms: list[Term]) -> tuple[int, list[tuple[int, int, int]], list[list[Fraction]]]:
    """Return the index, the cusps and the orders, once they are seen to be as stated."""
    index, cusps = cusps_of(part["group"], part["level"])
    limit(len(cusps) * sum(map(translates, forms)), MOST_ORDERS, "orders at cusps")
    orders = [[expansion_at(form, a, c)[0] for form in forms] for a, c, _ in cusps]
    _require_as_stated(part, "cusps", [f"{a}/{c}" for a, c, _ in cusps])
    _require_as_stated(part, "widths", [width for _, _, width in cusps])
    _require_as_stated(part, "orders", [list(map(str, row)) for row in orders])
    return index, cusps, orders


def _require_as_stated(fields: dict[str, Any], name: str, right: Any) -> None:
    text = json.dumps(right)
    should = f"should be {text}" if len(text) < 60 else "are not as recomputed"
    require(json.dumps(fields[name]) == text, f"'{name}' {should}")


# The certificate. -----------------------------------------------------------------------------------------------------

_CLAIM = {"format": int, "kind": str, "value": str, "equals": str, "modulus": int, "power": int, "parts": list}
_PART = {"theorem": str, "modulus": int, "factor": str, "terms": list, "lifts": list, "group": str, "level": int}
_PART |= {"cusps": list, "widths": list, "orders": list, "bound": str}


def verify(certificate: Any) -> None:
    """Return if the certificate proves its claim. Otherwise raise Invalid, or Malformed."""
    Work.steps = 0
    _require_fields(certificate, _CLAIM)
    is_ours = (certificate["format"], certificate["kind"]) == (1, "q-series")
    require(is_ours, "this checker reads q-series, format 1", Malformed)
    modulus = certificate["modulus"]
    require(modulus == 0 or 2 <= modulus < 2**63, "the modulus must be 0, or from 2 to 2^63", Malformed)
    difference = _difference(certificate)

    leftovers: dict[int, Formula] = {}  # for each modulus, the claim less its parts
    checks = []
    for part in certificate["parts"]:
        piece, sums, bound = _piece(part)
        leftovers[part["modulus"]] = leftovers.get(part["modulus"], difference) - piece
        checks += [(total, bound, part["modulus"]) for total in sums]
    if modulus:
        rest = modulus
        for own in leftovers:
            require(own > 1 and rest % own == 0 and gcd(own, rest // own) == 1, "a part's modulus does not split off")
            rest //= own
        leftovers[rest] = difference
    else:
        require(not any(leftovers), "a part of an identity has a modulus")
        leftovers.setdefault(0, difference)
    for own, leftover in leftovers.items():
        require(_is_multiple(leftover, own, own), "the parts do not add up to the claim")

    for total, bound, own in checks:
        if total and (failure := first_failure(total, bound, own)):
            raise Invalid(f"a part does not vanish at q^{failure[1]}")


def _difference(certificate: dict[str, Any]) -> Formula:
    """Return valueⁿ − equalsⁿ, where n removes the roots of sums."""
    value, equals = parsed(certificate["value"]), parsed(certificate["equals"])
    n = certificate["power"]
    least = lcm(*(exponent.denominator for side in (value, equals) for exponent in side.factors.values()))
    require(n > 0 and n % least == 0, f"'power' should be {least}")
    if n > 1:
        require(not certificate["modulus"], "a congruence has a root")
        require(first_term(value.top) == first_term(equals.top), "the two sides start differently")
    return value**n - equals**n


def _piece(part: Any) -> tuple[Formula, list[Sum], Fraction]:
    """Return factor·Σ terms, which vanishes if each of the sums does through the bound."""
    is_radu = isinstance(part, dict) and part.get("theorem") == "radu"
    _require_fields(part, _PART | ({"orbit": list, "eta_power": int} if is_radu else {"weight": str}))
    require(part["group"] in ("Gamma0", "Gamma1") and part["level"] > 0, "there is no such group", Malformed)
    require(0 <= part["modulus"] < 2**63, "a modulus must be from 0 to 2^63", Malformed)
    require(0 < len(part["terms"]) == len(part["lifts"]), "a part needs terms, and a lift for each", Malformed)
    terms = [_one_term(parsed(text)) for text in part["terms"]]
    require(all(c and is_modular(term.e) for term, c in terms), "a term is not a modular product")
    fields, sums = (by_radu if is_radu else by_valence)(part, terms)
    for name, right in (fields | {"bound": str(fields["bound"])}).items():
        _require_as_stated(part, name, right)
    factor = parsed(part["factor"])
    require(not part["modulus"] or _is_multiple(factor, 1, part["modulus"]), "a factor has denominators")
    return factor * Formula(collected(terms)), sums, fields["bound"]


def _is_multiple(f: Formula, divisor: int, modulus: int) -> bool:
    """Is f plainly `divisor` times a series with denominators coprime to the modulus? Modulo 0: is it zero?"""
    if modulus <= 1:
        return modulus == 1 or not f.top
    pairs = [(term, c / divisor) for term, c in f.top.items()] + [pair for base in f.factors for pair in base]
    exponents = [*f.factors.values(), *(exponent for term, _ in pairs for exponent in term.e)]
    has_no_root = all(exponent.denominator == 1 for exponent in exponents)
    return has_no_root and all(gcd((c / denominator(term)).denominator, modulus) == 1 for term, c in pairs)


def _require_fields(record: Any, kinds: dict[str, type]) -> None:
    require(isinstance(record, dict), "a certificate and its parts are JSON objects", Malformed)
    odd = set(record) ^ set(kinds)
    require(not odd, f"missing or unknown fields: {sorted(odd)!a}", Malformed)
    for name, kind in kinds.items():
        require(type(record[name]) is kind, f"'{name}' has the wrong type", Malformed)


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    require(len(dict(pairs)) == len(pairs), "a field appears twice", Malformed)
    return dict(pairs)


def judge(path: Path) -> tuple[int, str]:
    """Return the exit status for one file, and a line that explains it."""
    try:
        c = json.loads(path.read_bytes(), object_pairs_hook=_without_repeats)
        verify(c)
    except Invalid as error:
        return 1, f"{path}: invalid: {error}"
    except (RecursionError, MemoryError):
        return 2, f"{path}: cannot be read as a certificate: it is too large, or nested too deeply"
    except (Malformed, OSError, ValueError, SyntaxError) as error:
        return 2, f"{path}: cannot be read as a certificate: {error}"
    modulo = f" modulo {c['modulus']}" if c["modulus"] else ""
    return 0, f"{path}: valid: {c['value']} = {c['equals']}{modulo}"


if __name__ == "__main__":
    verdicts = [judge(Path(name)) for name in sys.argv[1:]] or [(2, "usage: python q_series.py FILE...")]
    for status, line in verdicts:
        print(line, file=sys.stderr if status == 2 else sys.stdout)
    sys.exit(max(status for status, _ in verdicts))
