"""Python's loops and reductions as expressions have them: exact, and within the limits."""

import builtins
import itertools
import math
import operator
from collections.abc import Callable, Iterable
from functools import reduce
from typing import Any

from astragal.base.limits import ITEMS
from astragal.language.values import arithmetic, items_of
from astragal.numbers.arithmetic import LARGER
from astragal.numbers.number import Number, apply, whole


def _range(*bounds: Any) -> range:
    """The integers from start up to but not including stop: range(stop), range(start, stop[, step])."""
    numbers = range(*(whole(bound, "a bound of range") for bound in bounds))
    ITEMS.require((numbers.stop - numbers.start) // numbers.step)
    return numbers


def _combinations(items: Iterable[Any], size: int) -> list[tuple[Any, ...]]:
    """Every way to choose `size` of the items, in order."""
    pool, size = list(items_of(items)), whole(size, "the size", 0)
    ITEMS.require(math.comb(len(pool), builtins.min(size, len(pool) - size, 64)) * size if size <= len(pool) else 0)
    return list(itertools.combinations(pool, size))


def _sum(items: Iterable[Any], start: Any = 0) -> Any:
    """The sum of finitely many numbers or series."""
    return _in_pairs(operator.add, [start, *items_of(items)])


def _prod(items: Iterable[Any]) -> Any:
    """The product of finitely many numbers or series."""
    return _in_pairs(operator.mul, [1, *items_of(items)])


def _in_pairs(operation: Callable[[Any, Any], Any], values: list[Any]) -> Any:
    """Combine neighbours again and again, so that big exact operands meet only at the end."""
    while len(values) > 1:
        odd = values[len(values) // 2 * 2 :]
        values = [arithmetic(operation, a, b) for a, b in zip(values[::2], values[1::2])] + odd
    return values[0]


def _max(*items: Any, key: Callable[[Any], Any] | None = None) -> Any:
    """The greatest of the arguments, or of one list; with `key`, the item whose key is greatest."""
    return _extreme(1, items, key)


def _min(*items: Any, key: Callable[[Any], Any] | None = None) -> Any:
    """The least of the arguments, or of one list; with `key`, the item whose key is least."""
    return _extreme(-1, items, key)


def _extreme(side: int, items: tuple[Any, ...], key: Callable[[Any], Any] | None) -> Any:
    values = list(items_of(items[0] if len(items) == 1 else items))
    numbers = [v for v in values if isinstance(v, int | Number) and not Number(v)._infinite]
    if key or not values or len(numbers) < len(values) or all(Number(v).standing == "exact" for v in values):
        return (max if side > 0 else min)(values, key=key)
    # Unlike a comparison, this needs no decision: it works for ties, and across a function's interval.
    return side * reduce(lambda a, b: apply(LARGER, a, b), (side * Number(v) for v in values))


def _sorted(items: Iterable[Any], key: Callable[[Any], Any] | None = None, reverse: bool = False) -> list[Any]:
    """The items in increasing order."""
    return sorted(items_of(items), key=key, reverse=reverse)


def _round(x: Any, places: int | None = None) -> Any:
    """The nearest number with so many places, or the nearest integer. Ties go to even."""
    return round(Number(x), places)


BUILTINS: dict[str, Any] = {
    **{f.__name__[1:]: f for f in (_range, _combinations, _sum, _prod, _max, _min, _sorted, _round)},
    **{f.__name__: f for f in (abs, all, any, len, list, tuple, zip, enumerate, math.gcd, math.lcm)},
}
