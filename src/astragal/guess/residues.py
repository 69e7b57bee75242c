"""Patterns in a product modulo m, where the exponents are found one digit at a time."""

from collections import defaultdict
from collections.abc import Callable, Iterator

from flint import fmpq, fmpz

from astragal.guess.patterns import Pattern, longest_period, of_eulers, periodic_pattern
from astragal.series.graph import terms
from astragal.series.polynomials import Poly, times
from astragal.series.products import euler
from astragal.series.series import Series, q

_MOST_EULERS = 60
_FOR_EULERS, _FOR_BINOMIALS = 2_000, 500  # terms


def patterns_modulo(unit: Poly, count: int, modulus: int) -> Iterator[Pattern | None]:
    """Yield what may fit a series that starts with 1. The caller must check it on all the terms."""
    yield _eta_quotient(unit, min(count, _FOR_EULERS), modulus)
    for lowest in dict.fromkeys([-(modulus // 2), -((modulus - 1) // 2)]):  # half of an even modulus has either sign
        digits = _peeled(unit, min(count, _FOR_BINOMIALS), modulus, lowest, lambda k: 1 - q**k)
        yield periodic_pattern([fmpq(-digit) for _, digit in digits] or [fmpq(0)])


def _peeled(
    unit: Poly, count: int, modulus: int, lowest: int, factor: Callable[[int], Series]
) -> Iterator[tuple[int, int]]:
    """Yield each k with the exponent of factor(k) = 1 − q^k + …, taken from `lowest` on."""
    for k in range(1, count):
        digit = (-int(unit[k]) - lowest) % modulus + lowest
        if digit:
            unit = times(unit, terms(factor(k) ** -digit, count, modulus), count)
        yield k, digit


def _eta_quotient(unit: Poly, count: int, modulus: int) -> Pattern | None:
    digits = {}
    for k, digit in _peeled(unit, count, modulus, -((modulus - 1) // 2), euler):
        if digit:
            digits[k] = digit
        if len(digits) > _MOST_EULERS:
            return None
    if fmpz(modulus).is_prime():
        powers, fitted = _collected(digits, count, modulus)
    else:
        powers, fitted = digits, max(digits, default=0)
    if max(fitted, 1) > longest_period(count - 1):
        return None
    return of_eulers({k: fmpq(powers[k]) for k in sorted(powers) if powers[k]}, fitted)


def _collected(digits: dict[int, int], count: int, p: int) -> tuple[dict[int, int], int]:
    """As euler(p·k) ≡ euler(k)^p, the digits at k, p·k, … make one exponent. Return those, and the last place needed."""
    powers: dict[int, int] = defaultdict(int)
    for k, digit in digits.items():
        weight = 1
        while k % (weight * p) == 0:
            weight *= p
        powers[k // weight] += digit * weight
    fitted = 0
    for k in powers:
        known = p  # the exponent is known modulo this
        while k * known < count:
            known *= p
        powers[k] = (powers[k] + known // 2) % known - known // 2
        needed = 1
        while needed * p < 2 * abs(powers[k]):
            needed *= p
        fitted = max(fitted, k * needed)
    return powers, fitted
