"""The scales of growth: exp(Σ c·g)·t^power·L^logs, as t = 1/x falls to zero and L = log x grows."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cmp_to_key, reduce
from math import floor, tau
from typing import NamedTuple

from flint import arb

from astragal.analysis.expansions.constants import MINUS_ONE, UNIT, ZERO, Constant, constant, remembered
from astragal.analysis.expansions.failures import NoExpansion
from astragal.functions import pi
from astragal.numbers.balls import Ball
from astragal.numbers.pairs import I

PAST_A_TIE = 0.001  # so that numbers on both sides of a boundary by a rounding error go the same way

Scale = frozenset[tuple["Monomial", Constant]]


class Monomial(NamedTuple):
    """`scale` has the pairs (g, c). Each g is a positive monomial that outgrows L, and `logs` is real."""

    scale: Scale = frozenset()
    power: Constant = ZERO
    logs: Constant = ZERO


ONE = Monomial()
X = Monomial(power=MINUS_ONE)
T = Monomial(power=UNIT)
LOG = Monomial(logs=UNIT)


def scale_of(pairs: Iterable[tuple[Monomial, Constant]]) -> Scale:
    rates: dict[Monomial, Constant] = {}
    for growth, rate in pairs:
        rates[growth] = rates.get(growth, ZERO) + rate
    return frozenset((growth, rate) for growth, rate in rates.items() if rate is not ZERO)


@remembered
def times(a: Monomial, b: Monomial) -> Monomial:
    return Monomial(scale_of([*a.scale, *b.scale]), a.power + b.power, a.logs + b.logs)


@remembered
def raised(a: Monomial, exponent: Constant) -> Monomial:
    logs = a.logs * exponent
    if logs.imag is not ZERO:
        raise NoExpansion
    return Monomial(scale_of((g, rate * exponent) for g, rate in a.scale), a.power * exponent, logs)


def over(a: Monomial, b: Monomial) -> Monomial:
    return ONE if a == b else times(a, raised(b, MINUS_ONE))


@remembered
def shifted(a: Monomial, steps: int) -> Monomial:
    """Return a·t^steps."""
    return a._replace(power=a.power + constant(steps))


@remembered
def modulus(a: Monomial) -> Monomial:
    return Monomial(scale_of((g, rate.real) for g, rate in a.scale), a.power.real, a.logs)


def is_positive(a: Monomial) -> bool:
    return modulus(a) == a


def conjugate(a: Monomial) -> Monomial:
    return Monomial(scale_of((g, rate.conjugate()) for g, rate in a.scale), a.power.conjugate(), a.logs)


@remembered
def family_of(a: Monomial, at_integers: bool) -> tuple[Monomial, int]:
    """Return f and n with a = f·tⁿ, where f is the same for monomials that differ by a whole power of t."""
    steps = floor(a.power.about + PAST_A_TIE)
    if at_integers:
        a = a._replace(scale=scale_of((g, _without_whole_turns(g, rate)) for g, rate in a.scale))
    return shifted(a, -steps), steps


def _without_whole_turns(growth: Monomial, rate: Constant) -> Constant:
    """At a whole x, exp(2πi·xⁿ) is 1."""
    degree = growth.power.rational
    if growth.scale or growth.logs is not ZERO or degree is None or degree.q != 1:
        return rate
    turns = floor(rate.imag.about / tau + 1 / 2 - PAST_A_TIE)
    return rate + constant(-2 * turns * pi * I) if turns else rate


@remembered
def trend(a: Monomial) -> int:
    """Return −1 if |a| tends to zero, 1 if it tends to infinity, and 0 if it is 1."""
    a = modulus(a)
    if a.scale:
        return dict(a.scale)[largest(g for g, _ in a.scale)].sign
    return -a.power.sign or a.logs.sign


def compared(a: Monomial, b: Monomial) -> int:
    return trend(over(a, b))


by_growth = cmp_to_key(compared)


def largest(monomials: Iterable[Monomial]) -> Monomial:
    return reduce(lambda a, b: b if compared(b, a) > 0 else a, monomials)


def value_of(a: Monomial, x: arb) -> Ball:
    log = x.log()
    exponent = sum((rate.ball * value_of(g, x) for g, rate in a.scale), -a.power.ball * log)
    return exponent.exp() * log**a.logs.ball


def supremum(a: Monomial, log: arb) -> arb:
    """Bound a positive monomial wherever L ≥ `log` > 1. The bound may be infinite."""
    if a.scale:
        return _of_a_scale(a, log)
    power, logs = a.power.ball.lower(), a.logs.ball.upper()
    if logs <= 0 <= power:
        place = log
    elif power > 0:
        place = log.max(logs / power)  # exp(−power·L)·L^logs rises up to L = logs/power, and then falls
    else:
        return arb.pos_inf()
    return ((-power * place).exp() * place**logs).upper()


def _of_a_scale(a: Monomial, log: arb) -> arb:
    """Each part of the exponent that rises is at most a share of the largest part, which must then still fall."""
    logs = a.logs.ball.upper()
    turn = log.max(arb(1).exp())  # log(L)/L falls from L = e on
    rates = {g: rate.ball.upper() for g, rate in a.scale}
    lead = largest(rates)
    lead_rate = rates.pop(lead)
    rates[LOG] = (logs.max(0) * turn.log() / turn - a.power.ball).upper()
    exponent = logs.min(0) * log.log()
    for g, rate in rates.items():
        if rate > 0:
            lead_rate += rate * supremum(over(g, lead), log)
        else:
            exponent += rate * _infimum(g, log)
    if not lead_rate < 0:
        return arb.pos_inf()
    return (exponent + lead_rate.upper() * _infimum(lead, log)).upper().exp().upper()


def _infimum(a: Monomial, log: arb) -> arb:
    inverse = supremum(raised(a, MINUS_ONE), log)
    return (1 / inverse).lower() if inverse.is_finite() else arb(0)
