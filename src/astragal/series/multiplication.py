"""The truncated product of two of flint's polynomials: on all cores if it is large, and in blocks if it is huge."""

from math import ceil
from typing import Any

from flint import fmpq_poly, fmpz_poly

from astragal.base.cores import threaded
from astragal.base.limits import require_memory
from astragal.base.progress import track

# The measured peak of one product, in units of its untruncated size: FLINT pads, packs and transforms both factors,
# unless one is so short that it multiplies term by term.
OVERHEAD, SHORT = 8, 7
_WORTH_THREADS = 2**22  # bytes at the peak
_MOST_AT_ONCE = 2**29
_MOST_BLOCKS = 24


def height(p: Any) -> int:
    if isinstance(p, fmpq_poly):
        return max(p.numer().height_bits(), p.denom().bit_length())
    return p.height_bits() if isinstance(p, fmpz_poly) else 64


def multiplied(a: Any, b: Any, n: int) -> Any:
    """Return a·b modulo q^n, for n > 0."""
    if isinstance(a, fmpq_poly) and isinstance(b, fmpq_poly):
        top = a.numer()
        return fmpq_poly(multiplied(top, top if a is b else b.numer(), n), a.denom() * b.denom())
    lengths = min(n, a.length()), min(n, b.length())
    size = sum(lengths) * (height(a) + height(b) + 64) / 8
    if OVERHEAD * size < _WORTH_THREADS:
        return a.mul_low(b, n)
    if min(lengths) < SHORT:
        require_memory(2 * size, "this product of series")
        return a.mul_low(b, n)
    count = min(ceil(OVERHEAD * size / _MOST_AT_ONCE), _MOST_BLOCKS) if isinstance(a, fmpz_poly) else 1
    peak = OVERHEAD * size / count
    require_memory(peak if count == 1 else peak + size / 4, "this product of series")
    with threaded(peak):
        return a.mul_low(b, n) if count == 1 else _in_blocks(a, b, n, ceil(sum(lengths) / (2 * count)))


def _in_blocks(a: fmpz_poly, b: fmpz_poly, n: int, step: int) -> fmpz_poly:
    """Only one pair of blocks is transformed at a time, and neither factor nor the result is ever copied whole."""
    product, carry = fmpz_poly(), fmpz_poly()
    for start in track(range(0, min(n, a.length() + b.length()), step), "multiplying in blocks"):
        for left in range(0, min(start + 1, a.length()), step):
            if start - left < b.length():
                carry += _block(a, left, step).mul_low(_block(b, start - left, step), min(2 * step, n - start))
        for k in reversed(range(min(step, carry.length()))):
            product[start + k] = carry[k]
        carry = carry.right_shift(step)
    return product


def _block(p: fmpz_poly, start: int, length: int) -> fmpz_poly:
    return fmpz_poly([p[k] for k in range(start, min(start + length, p.length()))])
