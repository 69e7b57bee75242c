"""Every search at once."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import zip_longest
from typing import Any

from astragal.base.errors import shortened
from astragal.guess import equations, growth, product_form
from astragal.guess.congruences import DEFAULT_STEP, find_congruences, largest_step, nearly_always
from astragal.guess.kernels import most_unknowns
from astragal.guess.sample import DEFAULT_TERMS, Sample, sample_of
from astragal.numbers.number import Number
from astragal.numbers.records import Conjecture

_SHOWN = 12  # exponents, or findings under one heading
_HEADING_WIDTH, _EXPONENTS_WIDTH = 13, 90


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
        sections = {}
        if self.exponents:
            sections["exponents"] = [shortened(", ".join(map(str, self.exponents)), _EXPONENTS_WIDTH) + ", …"]
        sections["zeros"] = [f"at n = {growth.listed(self.zeros)}" if self.zeros else "none"]
        for heading, found in self.findings().items():
            sections[heading] = [f"{c}   ({c.evidence})" for c in found[:_SHOWN]] or [self.not_found[heading]]
            if len(found) > _SHOWN:
                sections[heading].append(f"and {len(found) - _SHOWN} more")
        lines = [f"{self.terms:,} coefficients c(n) of f; every finding is conjectured"]
        for heading, texts in sections.items():
            lines += [f"{label:<{_HEADING_WIDTH}}{text}" for label, text in zip_longest([heading], texts, fillvalue="")]
        return "\n".join(lines)


def explore(
    series: Any, terms: int = DEFAULT_TERMS, max_step: int = DEFAULT_STEP, moduli: Iterable[int] | None = None
) -> Exploration:
    """Look for a product form, congruences, equations, sign patterns and a growth law in a series or a list."""
    sample = sample_of(series, terms)
    wanted = None if moduli is None else list(moduli)
    progressions = find_congruences(sample, max_step, wanted)
    result = Exploration(
        terms=len(sample.values),
        exponents=[Number(a) for a in product_form.leading_exponents(sample, _SHOWN)],
        product=product_form.find_product(sample),
        congruences=[c for c in progressions if c["modulus"]],
        vanishing=[c for c in progressions if not c["modulus"]],
        almost_always=nearly_always(sample),
        equations=equations.find_equations(sample),
        signs=growth.find_signs(sample),
        zeros=[index for index, c in enumerate(sample.values, sample.start) if not c],
        growth=growth.find_growth(sample),
        not_found={},
    )
    bounds = _bounds(sample, max_step, wanted)
    result.not_found.update({heading: bounds[heading] for heading, found in result.findings().items() if not found})
    return result


def _bounds(sample: Sample, max_step: int, moduli: list[int] | None) -> dict[str, str]:
    """Say how far each search goes."""
    n = len(sample.values)
    which = f"modulo {', '.join(map(str, moduli))}" if moduli else "for any modulus"
    congruences = f"none with a step up to {largest_step(n, max_step)}, {which}"
    if sample.modulus:
        return dict.fromkeys(("product", "equations", "signs", "growth"), "not sought modulo m") | {
            "congruences": congruences
        }
    kinds = f"algebraic or D-finite to order {equations.MOST_ORDER}, or q-difference to {equations.MOST_Q_ORDER}"
    return {
        "product": f"no eta quotient or periodic exponents, up to {product_form.longest_period(n - 1)}",
        "congruences": congruences,
        "equations": f"none {kinds}, in {most_unknowns(n)} unknowns",
        "signs": f"no pattern with a period up to {growth.MOST_SIGN_PERIOD}",
        "growth": "no law with stable digits",
    }
