"""Reading a Series from its graph: as a Quotient to reason with, or as Written to state it.

A reduction modulo m is read as the series itself. The prover keeps the modulus apart.
"""

from typing import Any, TypeVar

from flint import fmpq

from astragal.base.errors import Undecided
from astragal.provers.known_sums import lambert_sum, theta_sum
from astragal.provers.quotients import Quotient
from astragal.provers.writing import Written
from astragal.series.graph import SeriesNode, has_z, in_order, known_terms_of, length_of, shift_of, structure_of, terms
from astragal.series.operations import RESTING

Side = TypeVar("Side", Quotient, Written)

_THE_SAME = ("dropped", "reduced", *(operation.name for operation in RESTING.values()))
_UNKNOWN = {
    "sum": "a qsum, but for a theta series with the terms c or c*(-1)^n",
    "product": "a qproduct",
    "lambert": "a Lambert series, but for one of odd powers of n",
    "differentiated": "a derivative",
    "composed": "a substitution other than q^k and -q^k",
    "exponential": "exp",
    "logarithm": "log",
}


def read(series: SeriesNode, kind: type[Side]) -> Side:
    values: dict[int, Side] = {}
    for node in in_order(series):
        if known_terms_of(node) is not None:
            raise Undecided("a series is known only as far as its list goes")
        if has_z(node):
            raise Undecided("no theorem here covers a series with z")
        name, arguments = structure_of(node)
        value = _value(node, kind, [values[id(a)] for a in arguments if isinstance(a, SeriesNode)])
        if value is None:
            raise Undecided(f"no theorem here covers {_UNKNOWN.get(name, 'this series')}")
        values[id(node)] = value
    return values[id(series)]


def _value(node: SeriesNode, kind: Any, inputs: list[Any]) -> Any:
    if length_of(node) == 0:
        return kind.monomial(0, 0)
    match structure_of(node):
        case name, _ if name in _THE_SAME:
            return inputs[0]
        case "expanded", (factors,):
            result = kind.monomial(factors.scale, shift_of(node))
            for (a, k), exponent in factors.powers.items():
                result *= (kind.monomial(1, 0) + kind.monomial(-a, k)) ** exponent
            return result
        case "added", _:
            return inputs[0] + inputs[1]
        case "multiplied", _:
            return inputs[0] * inputs[1]
        case "raised" | "rooted", (_, exponent):
            return inputs[0] ** exponent
        case "inverted", _:
            return inputs[0] ** -1
        case "dissected", (inner, step, first):
            return inputs[0].dissect(step, shift_of(inner) + first - step * shift_of(node))
        case "composed", (outer, inner, k) if (sign := _sign_of(inner)) is not None:
            return (inputs[0] * kind.monomial(1, -shift_of(outer))).compose(sign, k)  # the node leaves the shift out
        case "pochhammer", ((c, k), (b, step)):
            return kind.pochhammer((c, int(k)), (b, int(step)))
        case "theta", (c, j, d, k, _):
            return kind.theta((c, j), (d, k))
        case "eisenstein", (weight,):
            return kind.eisenstein(weight)
        case "sum", (domain, summand):
            return theta_sum(kind, domain, summand)
        case "lambert", (summand,):
            return lambert_sum(kind, summand)
    return None


def _sign_of(monomial: SeriesNode) -> int | None:
    """Return 1 for q^k, −1 for −q^k, and None for anything else."""
    if length_of(monomial) != 1:
        return None
    coefficient = terms(monomial, 1)[0]
    return int(coefficient) if isinstance(coefficient, fmpq) and abs(coefficient) == 1 else None
