"""Every search at once."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from astragal.base.errors import shortened
from astragal.guess import equations, growth, product_form
from astragal.guess.congruences import DEFAULT_STEP, find_congruences, nearly_always
from astragal.guess.sample import DEFAULT_TERMS, sample_of
from astragal.numbers.number import Number
from astragal.numbers.records import Conjecture

_SHOWN_CONGRUENCES = 12


@dataclass(frozen=True)
class Exploration:
    """What `explore` found. Every finding is a Conjecture, and `not_found` gives the bounds of each fruitless search."""

    terms: int
    exponents: list[Number]
    product: Conjecture | None
    congruences: list[Conjecture]
    vanishing: list[Conjecture]
    almost_always: list[Conjecture]
    equations: list[Conjecture]
    signs: Conjecture | None
    zeros: list[int]
    growth: Conjecture | None
    not_found: dict[str, str]

    def findings(self) -> dict[str, list[Conjecture]]:
        """The findings under each heading."""
        return {
            "product": [self.product] if self.product else [],
            "congruences": self.almost_always + self.vanishing + self.congruences,
            "equations": self.equations,
            "signs": [self.signs] if self.signs else [],
            "growth": [self.growth] if self.growth else [],
        }

    def __repr__(self) -> str:
        lines = [f"{self.terms:,} coefficients c(n) of f; every finding is conjectured"]
        lines += [f"{'exponents':<13}{shortened(', '.join(map(str, self.exponents)), 90)}, …"] * bool(self.exponents)
        lines += [f"{'zeros':<13}" + (f"at n = {growth.listed(self.zeros)}" if self.zeros else "none")]
        for heading, found in self.findings().items():
            texts = [f"{c}   ({c.evidence})" for c in found[:_SHOWN_CONGRUENCES]] or [self.not_found[heading]]
            texts += [f"and {len(found) - len(texts)} more"] * (len(found) > len(texts))
            lines += [f"{heading if i == 0 else '':<13}{text}" for i, text in enumerate(texts)]
        return "\n".join(lines)


def explore(
    series: Any, terms: int = DEFAULT_TERMS, max_step: int = DEFAULT_STEP, moduli: Iterable[int] | None = None
) -> Exploration:
    """Look for a product form, congruences, equations, sign patterns and a growth law in a series or a list."""
    sample, moduli = sample_of(series, terms), None if moduli is None else list(moduli)
    n, progressions = len(sample.values), find_congruences(sample, max_step, moduli)
    unknowns = max(min(equations.MOST_UNKNOWNS, 2 * n // 3, n - 5), 0)
    bounds = {
        "product": f"no eta quotient or periodic exponents, up to {max(min(product_form.MOST_PERIOD, (n - 7) // 2), 0)}",
        "congruences": f"none with a step up to {min(max_step, n // 10)}, "
        + (f"modulo {', '.join(map(str, moduli))}" if moduli else "for any modulus"),
        "equations": f"none algebraic or D-finite to order {equations.MOST_ORDER}, or q-difference to 3, in {unknowns} unknowns",
        "signs": f"no pattern with a period up to {growth.MOST_SIGN_PERIOD}",
        "growth": "no law with stable digits",
    }
    if sample.modulus:
        bounds |= dict.fromkeys(("product", "equations", "signs", "growth"), "not sought modulo m")
    result = Exploration(
        n,
        [Number(a) for a in product_form.leading_exponents(sample, 12)],
        product_form.find_product(sample),
        [c for c in progressions if c["modulus"]],
        [c for c in progressions if not c["modulus"]],
        nearly_always(sample),
        equations.find_equations(sample),
        growth.find_signs(sample),
        [index for index, c in enumerate(sample.values, sample.start) if not c],
        growth.find_growth(sample),
        {},
    )
    result.not_found.update({heading: bounds[heading] for heading, found in result.findings().items() if not found})
    return result
