"""Long exact sums and products, arranged so that big operands meet only at the end."""

import operator
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple, TypeVar

T = TypeVar("T")


def in_pairs(operation: Callable[[T, T], T], items: Iterable[T]) -> T:
    """Combine neighbours again and again, until one value is left. There must be at least one."""
    values = list(items)
    while len(values) > 1:
        odd_one = values[len(values) // 2 * 2 :]
        values = [operation(a, b) for a, b in zip(values[::2], values[1::2])] + odd_one
    return values[0]


def by_squaring(x: T, n: int, times: Callable[[T, T], T] = operator.mul) -> T:
    """Return x^n for n ≥ 1, by products alone."""
    result = x
    for bit in f"{n:b}"[1:]:
        result = times(result, result)
        if bit == "1":
            result = times(result, x)
    return result


class Block(NamedTuple):
    """Neighbouring terms of a sum. They add up to total/denominator, and multiply the rest by q^shift·product/denominator."""

    product: Any
    denominator: Any
    total: Any
    shift: int = 0


def _times(a: Any, b: Any, shift: int) -> Any:
    return a * b


def split(
    block_at: Callable[[int], Block],
    count: int,
    times: Callable[[Any, Any, int], Any] = _times,
    unpacked: Callable[[Any], Any] = lambda denominator: denominator,
    need_product: bool = True,
) -> Block:
    """Join the blocks 0 … count − 1 into one, by binary splitting.

    times(a, b, shift) is q^shift·a·b. Denominators may be kept in a smaller form, which `unpacked` undoes.
    Without `need_product` the result's product is None, which saves the dearest multiplications.
    """

    def joined(first: int, last: int, need_product: bool) -> Block:
        if last - first == 1:
            return block_at(first)
        middle = (first + last) // 2
        left = joined(first, middle, True)
        right = joined(middle, last, need_product)
        total = times(left.total, unpacked(right.denominator), 0) + times(left.product, right.total, left.shift)
        product = times(left.product, right.product, 0) if need_product else None
        return Block(product, times(left.denominator, right.denominator, 0), total, left.shift + right.shift)

    return joined(0, count, need_product)
