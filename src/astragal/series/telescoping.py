"""Adding terms that are products of binomials, where most factors cancel in the ratio of two neighbours."""

from collections.abc import Iterator
from itertools import pairwise
from math import isqrt
from typing import NamedTuple

from astragal.base.progress import track
from astragal.base.splitting import Block, split
from astragal.series.factored import Factors
from astragal.series.polynomials import Poly, polynomial, quotient, times_shifted


class Addend(NamedTuple):
    """q^offset·factors, times a polynomial if there is one."""

    offset: int
    factors: Factors
    rest: Poly | None = None


def telescoped(addends: list[Addend], n: int, modulus: int) -> Poly:
    """Return the sum modulo q^n. Neighbours in the list should be alike, and each offset is from 0 to n − 1."""
    total = polynomial([], modulus)
    for run in _monotone_runs(addends):
        is_rising = run[0].offset <= run[-1].offset
        total += _rising(run if is_rising else run[::-1], n, modulus)
    return total


def _monotone_runs(addends: list[Addend]) -> Iterator[list[Addend]]:
    run: list[Addend] = []
    for addend in addends:
        if run and (addend.offset - run[-1].offset) * (run[-1].offset - run[0].offset) < 0:
            yield run
            run = []
        run.append(addend)
    if run:
        yield run


def _rising(run: list[Addend], n: int, modulus: int) -> Poly:
    """As r₀·(1 + r₁·(1 + …)), for the ratios r."""
    steps = [(run[0].offset, run[0].factors)]
    steps += [(b.offset - a.offset, b.factors / a.factors) for a, b in pairwise(run)]
    if len(steps) <= 4 * isqrt(n) and all(addend.rest is None for addend in run):
        return _by_splitting(steps, n, modulus)
    total = polynomial([], modulus)
    for addend, (gap, ratio) in track(list(zip(run, steps))[::-1], "summing terms"):
        total += 1 if addend.rest is None else addend.rest
        total = ratio.applied(total, n - addend.offset, modulus).left_shift(gap)
    return total


def _by_splitting(steps: list[tuple[int, Factors]], n: int, modulus: int) -> Poly:
    def block_at(k: int) -> Block:
        gap, ratio = steps[k]
        top, bottom = ratio.fraction(n, modulus)
        return Block(top, bottom, top.truncate(n - gap).left_shift(gap), gap)

    _, bottom, top, _ = split(block_at, len(steps), times_shifted(n), need_product=False)
    return top if bottom.is_one() else quotient(top, bottom, n)
