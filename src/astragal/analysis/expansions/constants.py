"""The exact constants in exponents. Two that are proved equal are one object, so that like terms meet in a dictionary."""

from __future__ import annotations

from collections.abc import Hashable
from functools import cached_property, lru_cache
from weakref import WeakValueDictionary

from flint import arb, ctx, fmpq

from astragal.analysis.expansions.failures import NoExpansion
from astragal.analysis.held import held_in, is_provably_zero
from astragal.numbers.balls import Ball, magnitude, sign, simplest_between
from astragal.numbers.graph import ball_at, is_complex, rational_of, same
from astragal.numbers.number import Number, Real
from astragal.numbers.pairs import parts_of, rectangular

_BITS, _FINE_BITS = 128, 2048
_BLUR = fmpq(1, 2**100)
_SIMPLE_BITS = 32  # of a fraction that a constant is suspected to be
_MOST_BITS = 1000  # in the size of a constant, so that it fits a float

Form = dict["Constant | None", fmpq]

remembered = lru_cache(maxsize=4096)
_known: WeakValueDictionary[Hashable, Constant] = WeakValueDictionary()


class Constant:
    """Make one with `constant`. Two objects may still be equal: then their terms merely stay apart."""

    def __init__(self, number: Number, parts: tuple[Constant, Constant] | None = None) -> None:
        self.number = number
        self.rational = rational_of(number)
        self._parts = parts
        # As a rational combination of others, so that a sum is recognised without a proof. None stands for 1.
        self.form: Form = {self: fmpq(1)} if self.rational is None else {None: self.rational}

    @property
    def real(self) -> Constant:
        return self._parts[0] if self._parts else self

    @property
    def imag(self) -> Constant:
        return self._parts[1] if self._parts else ZERO

    @property
    def ball(self) -> Ball:
        return ball_at(self.number, ctx.prec) if self.rational is None else arb(self.rational)

    @cached_property
    def about(self) -> float:
        """The real part, for choices on which no proof rests."""
        return float(ball_at(self.real.number, _BITS).mid())

    @cached_property
    def sign(self) -> int:
        """The sign of the real part."""
        if self.real is ZERO:
            return 0
        if side := sign(ball_at(self.real.number, _BITS)) or sign(ball_at(self.real.number, _FINE_BITS)):
            return side
        raise NoExpansion

    def __add__(self, other: Constant) -> Constant:
        return _sum(self, other)

    def __mul__(self, other: Constant) -> Constant:
        return _product(self, other)

    def __neg__(self) -> Constant:
        return self * MINUS_ONE

    def conjugate(self) -> Constant:
        return _paired(self.real, -self.imag)


@remembered
def _sum(a: Constant, b: Constant) -> Constant:
    if ZERO in (a, b):
        return a if b is ZERO else b
    if a.imag is not ZERO or b.imag is not ZERO:
        return _paired(a.real + b.real, a.imag + b.imag)
    return _combination({part: a.form.get(part, 0) + b.form.get(part, fmpq(0)) for part in a.form | b.form})


@remembered
def _product(a: Constant, b: Constant) -> Constant:
    if ZERO in (a, b):
        return ZERO
    if UNIT in (a, b):
        return a if b is UNIT else b
    if a.imag is not ZERO or b.imag is not ZERO:
        return _paired(a.real * b.real + -(a.imag * b.imag), a.real * b.imag + a.imag * b.real)
    for factor, other in ((a.rational, b), (b.rational, a)):
        if factor is not None:
            return _combination({part: factor * weight for part, weight in other.form.items()})
    return constant(a.number * b.number)


def _combination(form: Form) -> Constant:
    form = {part: weight for part, weight in form.items() if weight}
    if not form.keys() - {None}:
        return constant(form.get(None, 0))
    if (known := _known.get(_key(form))) is not None:
        return known
    number = sum(((1 if part is None else part.number) * Number(weight) for part, weight in form.items()), Number(0))
    _known[_key(form)] = found = _irrational(number, form)
    return found


def _key(form: Form) -> Hashable:
    return frozenset((part, weight.p, weight.q) for part, weight in form.items())


def constant(value: Real) -> Constant:
    x = Number(value)
    if is_complex(x):
        return _paired(*map(constant, parts_of(x)))
    if (rational := rational_of(x)) is None:
        return _irrational(x)
    if rational.height_bits() > _MOST_BITS:
        raise NoExpansion
    return _known.setdefault((rational.p, rational.q), Constant(x))


def _paired(real: Constant, imag: Constant) -> Constant:
    if imag is ZERO:
        return real
    return _known.setdefault((real, imag), Constant(rectangular(real.number, imag.number), (real, imag)))


def _irrational(x: Number, form: Form | None = None) -> Constant:
    ball = ball_at(x, _BITS)
    if not ball.is_finite() or magnitude(ball) > _MOST_BITS:
        raise NoExpansion
    middle = ball.mid().fmpq() if magnitude(ball.mid()) > -_MOST_BITS else fmpq(0)
    simple = simplest_between(middle - _BLUR, middle + _BLUR)
    if simple.height_bits() < _SIMPLE_BITS and is_provably_zero(x - simple):
        return constant(simple)
    key = f"{float(ball.mid()):.11e}", held_in(x)
    near = _known.get(key)
    if near is not None and (near.number is x or same(near.number, x) or is_provably_zero(near.number - x)):
        return near
    new = Constant(x)
    new.form = form or new.form
    _known[key] = _known[_key(new.form)] = new
    return new


ZERO, UNIT, MINUS_ONE = constant(0), constant(1), constant(-1)
