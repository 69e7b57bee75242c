"""Rational combinations: of constants, and of their products."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from itertools import combinations
from math import ceil, comb

from flint import arb, fmpq

from astragal.base.progress import track
from astragal.guess import forms
from astragal.guess.families import constants
from astragal.guess.families.constants import LOG, PI, Ring
from astragal.guess.families.target import Find, Target, ball, linear
from astragal.guess.forms import ONE, Form

_DIGITS_A_TERM = 2.5  # with fewer, a lattice finds only the smallest coefficients
_LARGEST_POOL = 32  # to search in one lattice
_LARGEST_BLOCK = 12
_MOST_BLOCKS = 40
# A sum may be divided by these powers of π. Each pays for being one choice in so many; the reciprocals add up to 1.
_PI_POWERS = {0: 10 / 9, 1: 20, 2: 20}

Pool = Sequence[Form]


def sums(target: Target) -> Iterator[Find]:
    """1 and up to three constants of the basis, or all of them."""
    x = target.x
    pool = [ONE, *constants.basis(target.own)]
    balls = [ball(term) for term in pool]
    places = range(1, len(pool))
    subsets = [(0, *chosen) for size in (1, 2, 3, len(places)) for chosen in combinations(places, size)]
    for subset in track(subsets, "searching"):
        if match := linear(x, [balls[i] for i in subset], len(pool)):
            yield Find(_form(match.coefficients, [pool[i] for i in subset], 0), match.spent, match.matched)


def rough_sums(target: Target) -> Iterator[Find]:
    """The same sums in a few large lattices, which is quicker and takes more digits."""
    return _in_pools(target, [[ONE, *constants.basis(target.own)]], {0: 1})


def graded_sums(target: Target) -> Iterator[Find]:
    """Products of the standard constants, of one weight or up to a weight."""
    return _in_pools(target, _standard_pools(), _PI_POWERS)


def own_sums(target: Target) -> Iterator[Find]:
    """Products of the user's constants with each other, π and log 2; and of each one with the basis."""
    if not target.own:
        return iter(())
    rings = [
        Ring(constants.of_weight_one(*target.own), pure=3, mixed=3),
        Ring(constants.of_weight_one(*target.own, PI, LOG[2]), pure=3, mixed=2),
    ]
    pools = [pool for ring in rings for pool in _pools_of(ring)]
    pools += [[ONE, constant, *constants.times_basis(constant)] for constant in target.own]
    return _in_pools(target, pools, _PI_POWERS)


@cache
def _standard_pools() -> list[Pool]:
    pools = [pool for ring in constants.rings() for pool in _pools_of(ring)]
    pools += constants.ungraded_pools()
    return list({frozenset(term.text for term in pool): pool for pool in pools}.values())


def _pools_of(ring: Ring) -> Iterator[Pool]:
    so_far = ring.products(0)
    for weight in range(1, max(ring.pure, ring.mixed) + 1):
        products = ring.products(weight)
        if products and weight <= ring.pure:
            yield products
        if products and weight <= ring.mixed:
            so_far = so_far + products
            yield so_far


def _in_pools(target: Target, pools: Sequence[Pool], pi_powers: Mapping[int, float]) -> Iterator[Find]:
    """Search each pool whole if the digits allow, and else for a sum of a few of its terms."""
    capacity = min(int(target.digits / _DIGITS_A_TERM), _LARGEST_POOL)
    lifted = {power: target.x * arb.pi() ** power for power in pi_powers}
    for pool in track(pools, "searching"):
        usable = [(term, value) for term in pool if (value := ball(term)).is_finite()]
        if len(usable) <= min(capacity, _LARGEST_BLOCK):
            searches = [(usable, power) for power in pi_powers]
        elif len(usable) <= capacity:
            searches = [(usable, 0)]
        else:
            searches = [([usable[i] for i in block], 0) for block in _blocks(len(usable), capacity)]
        for chosen, power in searches:
            choices = len(pools) * pi_powers[power]
            if match := linear(lifted[power], [value for _, value in chosen], len(pool), choices):
                form = _form(match.coefficients, [term for term, _ in chosen], power)
                yield Find(form, match.spent, match.matched)


def _blocks(count: int, capacity: int) -> list[list[int]]:
    """Return a few small subsets of range(count), such that any k numbers lie in one, for as large a k as can be.

    The numbers are cut into groups, and any k numbers lie in k groups.
    """
    size = max(min(capacity, _LARGEST_BLOCK), 1)
    covered = max(k for k in range(1, size + 1) if k == 1 or 0 < comb(ceil(count / (size // k)), k) <= _MOST_BLOCKS)
    width = size // covered
    groups = [range(start, min(start + width, count)) for start in range(0, count, width)]
    return [[i for group in chosen for i in group] for chosen in combinations(groups, covered)]


def _form(relation: Sequence[int], terms: Pool, pi_power: int) -> Form:
    """Solve relation₀·x·π^pi_power + Σ relationᵢ·termᵢ = 0 for x."""
    denominator = relation[0]
    coefficients = [-c for c in relation[1:]]
    if pi_power == 0:
        return forms.combination(coefficients, terms, denominator)
    common, numerator = forms.factored(coefficients, terms)
    return forms.product(fmpq(common, denominator), [(numerator, 1), (PI, -pi_power)])
