"""The ways into identities/, which is imported only when a question needs it."""

from astragal.numbers.exact import is_exactly_zero
from astragal.numbers.graph import standing_of, taken
from astragal.numbers.number import Number, Real
from astragal.numbers.standings import ROUGH, keeps_standing


@is_exactly_zero.register
def _is_exactly_zero(x: Number) -> bool | None:
    if standing_of(x) in ROUGH:
        return None
    from astragal.functions import identities

    return identities.is_zero(taken(x))


@keeps_standing
def minimal_polynomial(x: Real) -> tuple[int, ...]:
    """The integer coefficients, constant first, of the irreducible polynomial that has the root x. It is proved.

    >>> from astragal import sqrt
    >>> minimal_polynomial(sqrt(2) + sqrt(3))
    (1, 0, -10, 0, 1)
    """
    from astragal.functions import identities

    return tuple(int(c) for c in identities.minimal_polynomial(taken(Number(x))).coeffs())
