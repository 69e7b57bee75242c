"""What follows from a period: far values, and the rate of convergence."""

from typing import Any

from flint import arb, fmpq, fmpq_poly, fmpz, fmpz_poly

from astragal.games.countdown.orbit import advance
from astragal.games.countdown.proof import Proof
from astragal.numbers.number import Number, node
from astragal.numbers.operation import Operation, real_only


def cost(proof: Proof, n: int) -> int:
    """Estimate the work of `far_value`: the bits of the exact V(n), times the square of the recurrence's order."""
    mu = fmpz_poly(proof.recurrence)
    return n // len(proof.cycle) * mu.height_bits() * mu.degree() ** 2


def far_value(proof: Proof, n: int) -> fmpq:
    """Return V(n) for n ≥ position.n, in a number of steps that is logarithmic in n.

    In steps of one period, V − L obeys the recurrence μ. So k periods on it is Σ cᵢ·(V − L)ᵢ, where c = t^k mod μ.
    """
    mu, period = fmpq_poly(proof.recurrence), len(proof.cycle)
    periods, rest = divmod(n - proof.position.n, period)
    if mu.degree() == 0:
        return proof.limit
    if mu.degree() == 1:
        factors = [(-mu[0] / mu[1]) ** periods]
    else:
        power = fmpq_poly([1])
        for bit in bin(periods)[2:]:
            power = (power * power).left_shift(int(bit)) % mu
        factors = power.coeffs()
    position, value = proof.position, proof.limit
    for i, factor in enumerate(factors):
        position, _ = advance(proof.dice, position, proof.position.n + rest + i * period)
        value += factor * (position.value() - proof.limit)
    return value


def rate(proof: Proof) -> Number:
    """Return the greatest modulus of a root of the recurrence."""
    moduli = [_greatest_modulus(factor) for factor, _ in fmpz_poly(proof.recurrence).factor()[1]]
    best = max(moduli, key=float, default=Number(0))
    if best.standing == "exact" and all(best >= other for other in moduli):
        return best
    return node(_GREATEST_ROOT, proof.recurrence)


def _greatest_modulus(factor: fmpz_poly) -> Number:
    if factor.degree() == 1:
        return Number(abs(fmpq(factor[0], factor[1])))
    return node(_GREATEST_ROOT, factor.coeffs())


def _greatest_root(coefficients: list[fmpz]) -> arb:
    greatest = arb(0)
    roots: Any = fmpz_poly(coefficients).complex_roots()
    for root, _ in roots:
        greatest = greatest.max(abs(root))
    return greatest


_GREATEST_ROOT = Operation("greatest root", real_only(_greatest_root))
