"""A function near an end of its range, as a short sum of terms and a proved remainder.

Sums, products, integrals and limits are read off it. proofs/expansions.tex has the argument.
"""
