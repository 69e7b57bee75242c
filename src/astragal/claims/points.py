"""The points at which an identity is tried: plain ones first, then those that its own constants suggest, then wild ones."""

import random
from collections.abc import Iterable, Iterator, Mapping
from itertools import islice, permutations, product

from flint import fmpq

KINDS = ("real", "positive", "integer", "positive integer")

Point = dict[str, fmpq]

_PLAIN = [fmpq(text) for text in "1 2 -1 0 3 -2 1/2 4 -3 5 3/29 -7/29 40/29 -1/2 22/29 -75/29 6 7 1/3 3/2".split()]
_MOST_CONSTANTS = 20
_MOST_CONSTANT_BITS = 4096
_CORNER = 100  # points made of the plainest values, for several symbols
_RANDOM_POINTS = 250
_RANGES = ((0, 1), (1, 30), (-30, 0))
_IN_EACH_RANGE = 10
_LEAST_SCALE = 10  # of a symbol, for its domain to be narrow
_MOST_IN_RATIOS = 6  # constants


def points(kinds: Mapping[str, str], constants: Iterable[fmpq]) -> Iterator[Point]:
    """Yield different points, the same on every run."""
    rng = random.Random(0)
    values = list(dict.fromkeys([*_PLAIN, *_around(constants), *_spread(rng)]))
    integers = list(dict.fromkeys([*values, *_more_integers(rng)]))
    pools = [
        [x for x in (integers if "integer" in kind else values) if _is_of_kind(x, kind)] for kind in kinds.values()
    ]
    if len(pools) <= 1:
        combinations: Iterable[tuple[fmpq, ...]] = product(*pools)
    else:
        side = max(int(_CORNER ** (1 / len(pools))), 2)
        corner = islice(product(*(pool[:side] for pool in pools)), _CORNER)
        generic = [tuple(rng.choice(pool[: len(_PLAIN)]) for pool in pools) for _ in range(len(_PLAIN))]
        anywhere = [tuple(_drawn(pool, rng) for pool in pools) for _ in range(_RANDOM_POINTS)]
        combinations = dict.fromkeys([*generic, *corner, *_alike(pools, rng), *anywhere])
    return (dict(zip(kinds, combination)) for combination in combinations)


def _alike(pools: list[list[fmpq]], rng: random.Random) -> Iterator[tuple[fmpq, ...]]:
    """Yield points with every coordinate in one range, as the domain of a formula in many chances needs."""
    for lower, upper in _RANGES:
        inside = [[x for x in pool if lower < x < upper] or pool[: len(_PLAIN)] for pool in pools]
        yield from (tuple(map(rng.choice, inside)) for _ in range(_IN_EACH_RANGE))


def _drawn(pool: list[fmpq], rng: random.Random) -> fmpq:
    return rng.choice(pool if rng.random() < 0.6 else pool[: len(_PLAIN)])


def _is_of_kind(x: fmpq, kind: str) -> bool:
    return (x > 0 or "positive" not in kind) and (x.q == 1 or "integer" not in kind)


def _around(constants: Iterable[fmpq]) -> Iterator[fmpq]:
    """A formula changes its ways where a symbol meets one of its constants."""
    sizes = {abs(c) for c in constants if c and c.height_bits() < _MOST_CONSTANT_BITS}
    for size in sorted(sizes, key=lambda c: (-c.height_bits(), c))[:_MOST_CONSTANTS][::-1]:
        near = [size, size + 1, size - 1, size + fmpq(1, 3), size / 2, 2 * size + 1, 1 / size, fmpq(size.floor())]
        yield from (side * x for x in near for side in (1, -1))
    # A narrow domain, such as that of asin(100x − 37), lies around a ratio of two.
    for top, bottom in permutations(sorted(sizes)[-_MOST_IN_RATIOS:], 2):
        if bottom > top and bottom > _LEAST_SCALE:
            yield from (side * (top + fmpq(k, 5)) / bottom for k in range(-4, 5) for side in (1, -1))


def _more_integers(rng: random.Random) -> Iterator[fmpq]:
    """An integer symbol has no fractions to try."""
    yield from map(fmpq, range(25, 64))
    yield from (fmpq(rng.randint(64, reach)) for reach in (200, 2000, 10**4) for _ in range(8))


def _spread(rng: random.Random) -> Iterator[fmpq]:
    yield from map(fmpq, range(-12, 25))
    for reach in (1, 1, 4, 30, 1000):
        for _ in range(4):
            yield from (side * fmpq(rng.randint(1, 97 * reach), 97) for side in (1, -1))
            yield rng.choice((1, -1)) * fmpq(rng.randint(1, 30 + reach))
    for scale in (fmpq(1, 1000), fmpq(1, 10**6), fmpq(10**6, 3), fmpq(10**12, 7), fmpq(10007)):
        yield from (scale, -scale)
