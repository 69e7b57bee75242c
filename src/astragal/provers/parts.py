"""The parts of a statement, which are proved one at a time, and the plan for proving one."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from flint import fmpq

from astragal.base.limits import CUSP_ORDERS
from astragal.provers.expansion import valuation
from astragal.provers.groups import Group
from astragal.provers.products import ONE, Product
from astragal.provers.sums import Sum
from astragal.provers.terms import Term
from astragal.series.factored import plain


class PrimePower(NamedTuple):
    prime: int
    exponent: int


@dataclass(frozen=True)
class Part:
    """divisor·total is a piece of the statement."""

    divisor: Term
    total: Sum
    modulus: PrimePower | None

    def precision(self, term: Term, coefficient: fmpq) -> int:
        """The power of the prime modulo which the term matters."""
        assert self.modulus
        return self.modulus.exponent - valuation(term, coefficient, self.modulus.prime)


@dataclass(frozen=True)
class Plan:
    """By the theorem, the part vanishes if each sum in `checks` does through its exponent."""

    theorem: str
    part: Part
    lifts: list[Product]  # for each term, an eta quotient that is 1 modulo what matters
    group: Group
    orders: list[list[fmpq]]  # for each cusp and each term
    bound: fmpq
    checks: list[tuple[Sum, fmpq]]
    work: int
    details: dict[str, Any] = field(default_factory=dict)  # the theorem's own fields in a certificate


def orders_at_cusps(terms: list[Term], group: Group) -> list[list[fmpq]]:
    CUSP_ORDERS.require(len(group.cusps) * sum(term.translates for term in terms))
    return [[term.at_cusp(cusp.a, cusp.c).order for term in terms] for cusp in group.cusps]


def lift(prime: int, precision: int, times: int, delta: int = 1) -> Product:
    """((q^δ; q^δ)∞^p/(q^(pδ); q^(pδ))∞)^(times·p^(precision − 1)), which is 1 modulo p^precision."""
    if not times:
        return ONE
    power = times * prime ** (precision - 1)
    return Product.of_eulers({delta: prime * power, prime * delta: -power})


def lift_weight(prime: int, precision: int) -> fmpq:
    """The weight of `lift` for times = 1."""
    return fmpq((prime - 1) * prime ** (precision - 1), 2)


def parts_of(total: Sum, modulus: PrimePower | None) -> list[Part]:
    """Sort the terms into classes whose quotients are modular functions, or congruent to such."""
    classes: dict[Any, list[tuple[Term, fmpq]]] = defaultdict(list)
    pairs = list(total)
    if modulus:
        # The terms that matter most come first, since their weights have the least freedom.
        pairs = [(term, c) for term, c in pairs if valuation(term, c, modulus.prime) < modulus.exponent]
        pairs.sort(key=lambda pair: valuation(pair[0], pair[1], modulus.prime))
    for term, coefficient in pairs:
        weight = term.weight
        if modulus:
            unit = lift_weight(modulus.prime, modulus.exponent - valuation(term, coefficient, modulus.prime))
            weights = (other for shape, other in classes if shape == term.shape)
            weight = next((other for other in weights if ((other - weight) / unit).q == 1), weight)
        classes[term.shape, weight].append((term, coefficient))
    return [_divided(members, modulus) for members in classes.values()]


def _divided(members: list[tuple[Term, fmpq]], modulus: PrimePower | None) -> Part:
    """Divide by the product in the lowest term, a plain one if there is any, so that every term is a modular form."""
    lowest = min((term for term, _ in members), key=lambda term: (bool(term.atoms), term.power))
    power = lowest.power - lowest.lead + lowest.product.lead
    reciprocal = Term(plain(-power), lowest.product**-1)
    return Part(Term(plain(power), lowest.product), Sum((term * reciprocal, c) for term, c in members), modulus)
