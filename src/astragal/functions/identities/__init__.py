"""Proving that an expression is zero wherever it is defined, by an exact normal form. proofs/identities.tex has the rules."""

from astragal.functions.identities.prover import is_proved_zero

__all__ = ["is_proved_zero"]
