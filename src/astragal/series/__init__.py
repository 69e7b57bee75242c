"""Exact, lazy power series in q, and the search for structure in them."""

from astragal.series.congruences import congruences
from astragal.series.equations import (
    guess_algebraic,
    guess_formula,
    guess_q_difference,
    guess_recurrence,
    series_relations,
)
from astragal.series.explore import explore
from astragal.series.growth import growth_law, sign_pattern
from astragal.series.product_form import guess_product, product_exponents
from astragal.series.products import (
    eta,
    eta_quotient,
    euler,
    jacobi_product,
    pochhammer,
    qbinomial,
    theta,
    theta2,
    theta3,
    theta4,
)
from astragal.series.series import Series, q
from astragal.series.sums import lambert, qproduct, qsum

__all__ = [
    "Series",
    "congruences",
    "eta",
    "eta_quotient",
    "euler",
    "explore",
    "growth_law",
    "guess_algebraic",
    "guess_formula",
    "guess_product",
    "guess_q_difference",
    "guess_recurrence",
    "jacobi_product",
    "lambert",
    "pochhammer",
    "product_exponents",
    "q",
    "qbinomial",
    "qproduct",
    "qsum",
    "series_relations",
    "sign_pattern",
    "theta",
    "theta2",
    "theta3",
    "theta4",
]
