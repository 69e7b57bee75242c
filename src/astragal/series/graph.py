"""The graph behind a Series, and its accessors. Orders pass down, polynomials come up, and nothing recurses."""

from __future__ import annotations

from collections.abc import Callable, Generator, Iterator
from dataclasses import dataclass
from functools import cached_property
from inspect import isgeneratorfunction
from math import gcd
from typing import Any, ClassVar

from flint import fmpq

from astragal.base.errors import AstragalError, InputError
from astragal.base.graphs import walk
from astragal.base.homes import fetch_all
from astragal.base.limits import TERMS
from astragal.numbers.graph import RESTING
from astragal.numbers.number import Number
from astragal.numbers.standings import Graded, note, noting, weakest
from astragal.series.factored import Factors
from astragal.series.polynomials import WITH_Z, Poly, coefficient, polynomial

Request = tuple["SeriesNode", int, int]
Steps = Generator[Request, Poly, Poly]

# A series' value at a number, without its factor q^shift; and whether it has no zero in the disc through that number.
Value = tuple[Number, bool]

_DOUBLED = 2**14  # past this a doubled order could cost gigabytes that nobody asked for, so growth slows
_LATE = 5_000

_OPERATIONS: dict[str, SeriesOperation] = {}


@dataclass(frozen=True, eq=False)
class SeriesOperation:
    """What a node q^shift·(c₀ + c₁q + …) does. Pickles store its `name`, so that must never change.

    terms(n, modulus, *arguments) returns c₀ … c_{n−1} as a polynomial. If it needs its arguments' terms it is a
    generator: it yields a request (argument, length, modulus), and is sent the polynomial.

    value(x, *arguments) gets a Value for each argument that is a series. It returns the node's own, where the series is
    proved to converge to it, and otherwise None.

    at_z(value, *arguments) gets each argument that is a series with `value` in place of z, and returns the same of the node.

    coefficient(position, *arguments) returns one late coefficient without the earlier ones, or None.
    """

    name: str
    terms: Callable[..., Any]
    value: Callable[..., Value | None] | None = None
    standing: str = "exact"
    at_z: Callable[..., Any] | None = None
    coefficient: Callable[..., fmpq | None] | None = None

    def __post_init__(self) -> None:
        _OPERATIONS[self.name] = self

    @cached_property
    def makes_requests(self) -> bool:
        return isgeneratorfunction(self.terms)

    def __reduce__(self) -> tuple[Any, ...]:
        return series_operation_named, (self.name,)


def series_operation_named(name: str) -> SeriesOperation:
    """Pickles name this function."""
    if name not in _OPERATIONS:
        fetch_all()
    return _OPERATIONS[name]


class SeriesNode(Graded):
    _kind: ClassVar[Any]  # the subclass Series, of which every node is made
    _operation: SeriesOperation
    _arguments: tuple[Any, ...]
    _shift: fmpq
    _known: int | None  # only this many terms are known
    _length: int | None  # all terms after this many are zero
    _modulus: int  # the series itself is reduced modulo this, unless it is 0 or WITH_Z
    _denominator: int  # the operation can run modulo any m coprime to this; 0 if it cannot
    _factors: Factors | None  # the same terms as a product of binomials, where that is known
    _standing: str
    _cache: dict[int, tuple[int, Poly]]  # by modulus: how many terms, and the terms
    _root = 1  # if it is more, the node is its first argument at q^(1/root)


def shift_of(f: SeriesNode) -> fmpq:
    """Return the power of q from which the terms are counted. The first few may be zero."""
    return f._shift


def known_terms_of(f: SeriesNode) -> int | None:
    """Return how many terms are known, or None if they all are."""
    return f._known


def length_of(f: SeriesNode) -> int | None:
    """Return a number of terms after which all are proved to be zero, or None."""
    return f._length


def modulus_of(f: SeriesNode) -> int:
    """Return the modulus, or 0 for a series over the rationals or with z."""
    return max(f._modulus, 0)


def has_z(f: SeriesNode) -> bool:
    return f._modulus == WITH_Z


def root_of(f: SeriesNode) -> int:
    """Return a k such that the powers of q differ by multiples of 1/k."""
    return f._root


def structure_of(f: SeriesNode) -> tuple[str, tuple[Any, ...]]:
    """Return the name of the node's operation, and its arguments."""
    return f._operation.name, f._arguments


def terms(root: SeriesNode, n: int, modulus: int | None = None) -> Poly:
    """Return the first n terms of the node, not counting its shift; by default, with its own modulus."""
    modulus = root._modulus if modulus is None else modulus
    try:
        result = _computed(root, n, modulus, look_ahead=True)
    except AstragalError:  # it may concern only terms that nobody asked for
        result = _computed(root, n, modulus, look_ahead=False)
    note(root._standing)
    return result


def _computed(root: SeriesNode, n: int, modulus: int, look_ahead: bool) -> Poly:
    stack = [_answer(root, n, modulus, look_ahead)]
    reply = None
    while stack:
        try:
            stack.append(_answer(*stack[-1].send(reply), look_ahead))
            reply = None
        except StopIteration as finished:
            stack.pop()
            reply = finished.value
    return reply


def _answer(node: SeriesNode, n: int, modulus: int, look_ahead: bool) -> Steps:
    if node._length is not None:
        n = min(n, node._length)
    if n <= 0:
        return polynomial([], modulus)
    if node._known is not None and n > node._known:
        raise InputError(f"the series is known only below q^{node._shift + node._known}")
    TERMS.require(n)
    if node._modulus == WITH_Z != modulus:
        raise InputError("a term has z in it, where the first few have none")
    if modulus and not node._modulus and (modulus == WITH_Z or gcd(node._denominator, modulus) != 1):
        return polynomial((yield node, n, 0), modulus)
    have, result = node._cache.get(modulus, (0, None))
    if have < n:
        have = max(n, _ahead(node, have)) if have and look_ahead else n
        if node._operation.makes_requests:
            result = yield from node._operation.terms(have, modulus, *node._arguments)
        else:
            result = _own_terms(node, have, modulus)
        inherit_standing(node)
        node._cache[modulus] = have, result
    assert result is not None
    return result if result.length() <= n else result.truncate(n)


def _ahead(node: SeriesNode, have: int) -> int:
    """Return how many terms to compute next. Doubling keeps the cost of asking for one more at a time linear."""
    growth = have if have < _DOUBLED else have // 4
    if has_z(node) or any(map(has_z, inputs_of(node))):  # the cost is cubic
        growth = have // 16
    return min(have + growth, TERMS.most, node._known or TERMS.most, node._length or TERMS.most)


def _own_terms(node: SeriesNode, n: int, modulus: int) -> Poly:
    """A user's term may decide something at a late index. The standing stays with the terms that are kept."""
    with noting() as noted:
        result = node._operation.terms(n, modulus, *node._arguments)
    if noted:
        node._standing = weakest([node._standing, *noted.intersection(RESTING)])
    return result


def inherit_standing(node: SeriesNode) -> None:
    """Make the node no stronger than its arguments."""
    for a in node._arguments:
        if isinstance(a, SeriesNode) and a._standing != node._standing:
            node._standing = weakest([node._standing, a._standing])


def terms_or_more(node: SeriesNode, n: int) -> Poly:
    """As `terms`, but those that are kept are not cut off, which would copy them."""
    have, kept = node._cache.get(node._modulus, (0, None))
    if kept is None or have < n:
        return terms(node, n)
    note(node._standing)
    return kept


def late_coefficient(node: SeriesNode, position: int) -> fmpq | None:
    """Return a coefficient far beyond those that are kept, if the node has a formula for it."""
    have, _ = node._cache.get(node._modulus, (0, None))
    return None if position < 2 * have + _LATE else by_formula(node, position)


def by_formula(node: SeriesNode, position: int) -> fmpq | None:
    """Return one coefficient without the earlier ones, reduced by the node's modulus; or None if it has no formula."""
    formula = node._operation.coefficient
    value = None if formula is None else formula(position, *node._arguments)
    return None if value is None else coefficient(polynomial([value], node._modulus), 0)


def inputs_of(node: SeriesNode) -> list[Any]:
    """Return the arguments that are series."""
    return [a for a in node._arguments if isinstance(a, SeriesNode)]


def in_order(root: SeriesNode) -> Iterator[SeriesNode]:
    """Yield each node under `root` once, after its arguments."""
    return walk(root, inputs_of)
