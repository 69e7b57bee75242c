"""The graph behind a Series: orders pass down, polynomials come up, and nothing recurses.

A node stands for q^shift·(c₀ + c₁q + …). Its operation is a module-level function (n, modulus, *arguments) that
returns c₀ … c_{n−1} as a polynomial. One that needs its arguments' terms is a generator: it yields a request
(argument, length, modulus) and is sent the polynomial.
"""

from __future__ import annotations

from collections.abc import Callable, Generator, Iterator
from math import gcd
from typing import Any

from flint import fmpq

from astragal.base.errors import AstragalError, InputError
from astragal.base.limits import TERMS
from astragal.series.factored import Factors
from astragal.series.polynomials import Poly, polynomial

Request = tuple["SeriesNode", int, int]
Steps = Generator[Request, Poly, Poly]


class SeriesNode:
    _operation: Callable[..., Any]
    _arguments: tuple[Any, ...]
    _shift: fmpq
    _known: int | None  # only this many terms are known
    _length: int | None  # all terms after this many are zero
    _modulus: int  # the series itself is reduced modulo this, unless it is 0
    _denominator: int  # the operation can run modulo any m coprime to this; 0 if it cannot
    _factors: Factors | None  # the same terms as a product of binomials, where that is known
    _at: Callable[[Any], Any] | None  # its value at a number, where that has a tail bound: see values.py
    _cache: dict[int, tuple[int, Poly]]  # by modulus: how many terms, and the terms


def terms(root: SeriesNode, n: int) -> Poly:
    """Return the first n terms of the node, not counting its shift."""
    try:
        return _computed(root, n, look_ahead=True)
    except AstragalError:  # it may concern only terms that nobody asked for
        return _computed(root, n, look_ahead=False)


def _computed(root: SeriesNode, n: int, look_ahead: bool) -> Poly:
    stack = [_answer(root, n, root._modulus, look_ahead)]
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
    if modulus and not node._modulus and gcd(node._denominator, modulus) != 1:
        return polynomial((yield node, n, 0), modulus)
    have, result = node._cache.get(modulus, (0, None))
    if have < n:
        # Doubling keeps the cost of asking for one more term at a time linear. Past 2^14 a doubled order could cost
        # gigabytes that nobody asked for, so growth slows.
        ahead = have + (have if have < 2**14 else have // 4) if look_ahead else n
        have = max(n, min(bound for bound in (ahead, node._known, node._length, TERMS.most) if bound is not None))
        result = node._operation(have, modulus, *node._arguments)
        if isinstance(result, Generator):
            result = yield from result
        node._cache[modulus] = have, result
    assert result is not None
    return result if result.length() <= n else result.truncate(n)


def in_order(root: SeriesNode) -> Iterator[SeriesNode]:
    """Yield each node under `root` once, after its arguments."""
    seen, stack = set[int](), [root]
    while stack:
        if waiting := [a for a in stack[-1]._arguments if isinstance(a, SeriesNode) and id(a) not in seen]:
            stack += waiting
        elif id(node := stack.pop()) not in seen:
            seen.add(id(node))
            yield node


class _Place(int):
    """In a flattened graph, the position of an earlier node."""


def flattened(root: SeriesNode) -> list[dict[str, Any]]:
    places: dict[int, _Place] = {}
    rows = []
    for f in in_order(root):
        places[id(f)] = _Place(len(places))
        arguments = [places[id(a)] if isinstance(a, SeriesNode) else a for a in f._arguments]
        rows.append(vars(f) | {"_arguments": arguments, "_cache": {}})
    return rows


def rebuilt(kind: type, rows: list[dict[str, Any]]) -> Any:
    built: list[Any] = []
    for row in rows:
        f: Any = object.__new__(kind)
        vars(f).update(row, _arguments=tuple(built[a] if isinstance(a, _Place) else a for a in row["_arguments"]))
        built.append(f)
    return built[-1]
