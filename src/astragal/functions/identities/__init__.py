"""Proving that an expression is zero: by a normal form, or by the size of an algebraic number.

proofs/identities.tex has the rules.
"""

from astragal.functions.identities.algebraic import is_algebraic
from astragal.functions.identities.minimal import minimal_polynomial
from astragal.functions.identities.prover import is_proved_zero, is_zero

__all__ = ["is_algebraic", "is_proved_zero", "is_zero", "minimal_polynomial"]
