"""Python's loops and reductions as expressions have them: exact, and within the limits."""

import itertools
import math
import operator
from collections import Counter
from collections.abc import Callable, Iterable
from functools import partial, reduce
from typing import Any

from astragal.base.limits import ITEMS
from astragal.base.splitting import in_pairs
from astragal.language.values import arithmetic, items_of, truth
from astragal.numbers.arithmetic import LARGER
from astragal.numbers.graph import require_real, standing_of
from astragal.numbers.number import Number, apply, whole


def _range(*bounds: Any) -> range:
    """The integers from start up to but not including stop: range(stop), range(start, stop[, step])."""
    numbers = range(*(whole(bound, "a bound of range") for bound in bounds))
    ITEMS.require((numbers.stop - numbers.start) // numbers.step)
    return numbers


def _combinations(items: Iterable[Any], size: int) -> list[tuple[Any, ...]]:
    """Every way to choose `size` of the items, in order."""
    pool, size = list(items_of(items)), whole(size, "the size", 0)
    if size <= len(pool):  # choosing 64 is already past the limit, and is quick to count
        ITEMS.require(math.comb(len(pool), min(size, len(pool) - size, 64)) * size)
    return list(itertools.combinations(pool, size))


def _sum(items: Iterable[Any], start: Any = 0) -> Any:
    """The sum of finitely many numbers or series."""
    return in_pairs(partial(arithmetic, operator.add), [start, *items_of(items)])


def _prod(items: Iterable[Any]) -> Any:
    """The product of finitely many numbers or series."""
    return in_pairs(partial(arithmetic, operator.mul), [1, *items_of(items)])


def _max(*items: Any, key: Callable[[Any], Any] | None = None) -> Any:
    """The greatest of the arguments, or of one list; with `key`, the item whose key is greatest."""
    return _extreme(1, items, key)


def _min(*items: Any, key: Callable[[Any], Any] | None = None) -> Any:
    """The least of the arguments, or of one list; with `key`, the item whose key is least."""
    return _extreme(-1, items, key)


def _extreme(side: int, items: tuple[Any, ...], key: Callable[[Any], Any] | None) -> Any:
    values = list(items_of(items[0] if len(items) == 1 else items))
    numbers = [v for v in values if isinstance(v, int | Number) and not Number(v).is_infinite]
    for number in numbers if key is None else ():
        require_real(Number(number), "an order")
    if key or not values or len(numbers) < len(values) or all(standing_of(Number(v)) == "exact" for v in values):
        return (max if side > 0 else min)(values, key=key)
    # Unlike a comparison, this needs no decision: it works for ties, and across a function's interval.
    return side * reduce(lambda a, b: apply(LARGER, a, b), (side * Number(v) for v in values))


def _all(items: Iterable[Any]) -> bool:
    """Is every item true?"""
    return all(map(truth, items))


def _any(items: Iterable[Any]) -> bool:
    """Is some item true?"""
    return any(map(truth, items))


def _sorted(items: Iterable[Any], key: Callable[[Any], Any] | None = None, reverse: bool = False) -> list[Any]:
    """The items in increasing order."""
    return sorted(items_of(items), key=key, reverse=reverse)


def _round(x: Any, places: int | None = None) -> Any:
    """The nearest number with so many places, or the nearest integer. Ties go to even."""
    return round(Number(x), places)


def _counter(items: Iterable[Any]) -> dict[Any, int]:
    """A dictionary of how often each item occurs."""
    return dict(Counter(items if isinstance(items, dict) else items_of(items)))


BUILTINS: dict[str, Any] = {
    "Counter": _counter,
    **{f.__name__[1:]: f for f in (_range, _combinations, _sum, _prod, _max, _min, _sorted, _round, _all, _any)},
    **{f.__name__: f for f in (abs, len, list, tuple, zip, enumerate, math.gcd, math.lcm)},
}
