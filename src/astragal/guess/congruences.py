"""Progressions on which the coefficients vanish, or vanish modulo m."""

from collections.abc import Iterable
from functools import cache
from math import gcd, log
from typing import Any

from flint import fmpz

from astragal.base.limits import STEPS
from astragal.base.progress import track
from astragal.guess.sample import DEFAULT_TERMS, Sample, finding, sample_of
from astragal.numbers.number import whole
from astragal.numbers.records import Conjecture

DEFAULT_STEP = 60
_FLUKE = log(1e-4)  # the chance that we allow, over the whole search, of reporting an accident
_FEWEST = 10


def congruences(
    series: Any, terms: int = DEFAULT_TERMS, max_step: int = DEFAULT_STEP, moduli: Iterable[int] | None = None
) -> list[Conjecture]:
    """Congruences c(step·n + residue) ≡ 0 modulo `modulus`, which is 0 where the progression vanishes.

    Those that others imply are left out. So is any that would be no surprise, given how often the coefficients in a
    coarser progression vanish modulo m anyway. `moduli` limits the search; by default every modulus is tried.

    >>> from astragal import euler
    >>> [str(c) for c in congruences(1 / euler(1), max_step=12)]
    ['c(5n + 4) ≡ 0 mod 5', 'c(7n + 5) ≡ 0 mod 7', 'c(11n + 6) ≡ 0 mod 11']
    """
    return find_congruences(sample_of(series, terms), max_step, moduli)


def find_congruences(sample: Sample, max_step: int, moduli: Iterable[int] | None) -> list[Conjecture]:
    STEPS.require(max_step := whole(max_step, "the largest step", 1))
    wanted = None if moduli is None else [whole(m, "a modulus", 2) for m in moduli]
    values = [int(c.p) for c in sample.values]
    integral = all(c.q == 1 for c in sample.values)

    def part(step: int, residue: int) -> list[int]:
        return values[(residue - sample.start) % step :: step]

    @cache
    def flags(modulus: int) -> bytes:
        return bytes((c % modulus != 0 if c else 2) if modulus else c != 0 for c in values)

    @cache
    def tally(step: int, residue: int, modulus: int) -> tuple[int, int]:
        """Count the terms that could break a congruence, and those that do. Zeros say nothing about a modulus."""
        marks = flags(modulus)[(residue - sample.start) % step :: step]
        return len(marks) - marks.count(2), marks.count(1)

    def surprising(step: int, residue: int, modulus: int) -> bool:
        """In each coarser progression, how likely is it that the terms which break it would all miss this one?"""
        size = tally(step, residue, modulus)[0]
        coarser = [tally(d, residue % d, modulus) for d in range(1, step) if step % d == 0]
        chances = [misses * log(1 - size / pool) if misses else 0 for pool, misses in coarser]
        return size >= _FEWEST and (max(chances) + 3 * log(step) if coarser else -size * log(modulus or 2)) < _FLUKE

    known: dict[tuple[int, int], int] = {}  # what is established for each progression, from itself or a coarser one
    found = []
    for step in track(range(1, min(max_step, len(values) // _FEWEST) + 1), "congruences"):
        for residue in range(step):
            implied = 1
            for d in range(1, step):
                implied = implied if step % d else int(fmpz(implied).lcm(known[d, residue % d]))
            known[step, residue] = modulus = implied
            common = _gcd(part(step, residue), implied)
            if implied and common == 0 and not sample.modulus:
                modulus = 0 if surprising(step, residue, 0) else implied
            elif implied and integral:
                common = gcd(common, sample.modulus)
                for prime, most in fmpz(common).factor_smooth(16) if common > 1 else ():
                    for power in (int(prime) ** e for e in range(1, most + 1)):
                        test = 0 if power == sample.modulus else power
                        if modulus % power and not surprising(step, residue, test):
                            break
                        modulus *= int(prime) if modulus % power else 1
            known[step, residue] = modulus
            shown = (
                [modulus] if wanted is None or modulus == 0 else [m for m in wanted if modulus % m == 0 and implied % m]
            )
            found += [_finding(step, residue, m, len(part(step, residue))) for m in shown if modulus != implied]
    return found


def _gcd(values: list[int], least: int) -> int:
    common = 0
    for value in values:
        if (common := gcd(common, value)) == least:
            break
    return common


def _finding(step: int, residue: int, modulus: int, count: int) -> Conjecture:
    place = f"c({step if step > 1 else ''}n{f' + {residue}' * bool(residue)})"
    statement = f"{place} ≡ 0 mod {modulus}" if modulus else f"{place} = 0"
    return finding(statement, _FEWEST // 2, count, step=step, residue=residue, modulus=modulus)


def nearly_always(sample: Sample) -> list[Conjecture]:
    """Say once that nearly every coefficient is zero, or that nearly every other one is divisible by a small prime."""
    nonzero, found = [c for c in sample.values if c], []
    if 0 < 10 * len(nonzero) <= len(sample.values) and len(nonzero) >= _FEWEST:
        found.append(
            finding(
                "c(n) is almost always zero",
                len(sample.values) // 2,
                len(sample.values),
                modulus=0,
                exceptions=len(nonzero),
            )
        )
    residues = [int(c.p % 30030) for c in nonzero] if all(c.q == 1 for c in nonzero) else []
    for prime in (2, 3, 5, 7, 11, 13) if len(residues) >= 100 else ():
        exceptions = sum(r % prime != 0 for r in residues)
        if 0 < 10 * exceptions <= len(nonzero):
            what = "even" if prime == 2 else f"divisible by {prime}"
            found.append(
                finding(
                    f"c(n) is almost always {what}",
                    len(nonzero) // 2,
                    len(nonzero),
                    modulus=prime,
                    exceptions=exceptions,
                )
            )
    return found
