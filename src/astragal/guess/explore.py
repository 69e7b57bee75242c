"""Every search at once."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import zip_longest
from typing import Any

from astragal.base.errors import shortened
from astragal.guess import equations, growth, product_form
from astragal.guess.congruences import DEFAULT_STEP, FEWEST, find_congruences, largest_step, nearly_always
from astragal.guess.kernels import most_unknowns
from astragal.guess.patterns import longest_period
from astragal.guess.sample import DEFAULT_TERMS, Sample, as_series, sample_of
from astragal.numbers.number import Number
from astragal.numbers.records import Conjecture, Search

_SHOWN = 12  # exponents, or findings under one heading
_SHOWN_UNCONFIRMED = 4
_HEADING_WIDTH, _EXPONENTS_WIDTH = 13, 90


@dataclass(frozen=True)
class Exploration(Search):
    """What `explore` found. Each finding is a Conjecture, whose `standing` is "proved" if a proof was quick.

    `not_found` gives the bounds of each fruitless search. `unconfirmed` has the congruences that hold for the moduli
    that were asked for, but on too few terms to rule out chance. With no moduli, `left_out` only counts them.
    """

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
    unconfirmed: tuple[Conjecture, ...] = ()
    left_out: int = 0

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
                sections[heading].append(f"and {len(found) - _SHOWN} more, which --json lists")
        if self.product and (short := self.product.details.get("short", self.product["form"])) != self.product["form"]:
            sections["product"].append(f"in short, {short}")
        if self.unconfirmed:
            sections["congruences"].append(_too_few_terms(self.unconfirmed))
        if self.left_out:
            sections["congruences"].append(
                f"left out: {self.left_out:,} that may be chance; --moduli lists and tries them"
            )
        has_a_proof = any(c.standing == "proved" for found in self.findings().values() for c in found)
        unless = ", unless it is marked as proved" if has_a_proof else ""
        lines = [f"{self.terms:,} coefficients c(n) of f; every finding is conjectured{unless}"]
        for heading, texts in sections.items():
            lines += [f"{label:<{_HEADING_WIDTH}}{text}" for label, text in zip_longest([heading], texts, fillvalue="")]
        return "\n".join(lines)


def explore(
    series: Any, terms: int = DEFAULT_TERMS, max_step: int = DEFAULT_STEP, moduli: Iterable[int] | None = None
) -> Exploration:
    """Look for a product form, congruences, equations, sign patterns and a growth law in a series or a list."""
    from astragal.guess.proving import Proving  # the provers are slow to import

    series = as_series(series)
    sample = sample_of(series, terms)
    wanted = None if moduli is None else list(moduli)
    progressions, unconfirmed, fuller = find_congruences(sample, max_step, wanted)
    product = product_form.find_product(sample)

    proving = Proving(series, sample)
    products = proving.tried([product] if product else [])
    suggested = len(progressions)
    progressions = proving.tried(progressions, fuller)
    if wanted or len(unconfirmed) <= _SHOWN:  # a proof does what too few terms cannot
        candidates = proving.tried(unconfirmed)
        unconfirmed = [c for c in candidates if c.standing != "proved"]
        progressions += [c for c in candidates if c.standing == "proved"]
        progressions.sort(key=lambda c: (c["step"], c["residue"]))
    result = Exploration(
        terms=len(sample.values),
        exponents=[Number(a) for a in product_form.leading_exponents(sample, _SHOWN)],
        product=products[0] if products else None,
        congruences=[c for c in progressions if c["modulus"]],
        vanishing=[c for c in progressions if not c["modulus"]],
        almost_always=nearly_always(sample),
        equations=equations.find_equations(sample),
        signs=growth.find_signs(sample),
        zeros=[index for index, c in enumerate(sample.values, sample.start) if not c],
        growth=growth.find_growth(sample),
        not_found={},
        unconfirmed=tuple(unconfirmed) if wanted else (),
        left_out=0 if wanted else len(unconfirmed),
    )
    bounds = _bounds(sample, max_step, wanted)
    if unconfirmed:
        bounds["congruences"] += f"; {len(unconfirmed):,} hold there, but on too few terms to rule out chance"
    if suggested and not progressions:
        bounds["congruences"] += f"; {suggested:,} hold there, but not on later terms"
    if product and not products:
        bounds["product"] = f"none: {product} fits these terms, but not later ones"
    result.not_found.update({heading: bounds[heading] for heading, found in result.findings().items() if not found})
    return result


def _bounds(sample: Sample, max_step: int, moduli: list[int] | None) -> dict[str, str]:
    """Say how far each search goes."""
    n = len(sample.values)
    congruences = _bounds_of_congruences(sample, max_step, moduli)
    if sample.modulus:
        unsought = dict.fromkeys(("equations", "signs", "growth"), "not sought modulo m")
        return unsought | {
            "congruences": congruences,
            "product": f"no eta quotient or periodic exponents modulo {sample.modulus}",
        }
    kinds = f"algebraic or D-finite to order {equations.MOST_ORDER}, or q-difference to {equations.MOST_Q_ORDER}"
    return {
        "product": f"no eta quotient or periodic exponents, up to {longest_period(n - 1)}",
        "congruences": congruences,
        "equations": f"none {kinds}, in {most_unknowns(n)} unknowns",
        "signs": f"no pattern with a period up to {growth.MOST_SIGN_PERIOD}",
        "growth": "no law with stable digits",
    }


def _bounds_of_congruences(sample: Sample, max_step: int, moduli: list[int] | None) -> str:
    n = len(sample.values)
    which = f"modulo {', '.join(map(str, moduli))}" if moduli else "for any modulus"
    text = f"none with a step up to {largest_step(n, max_step)}, {which}, in {n:,} terms"
    if sample.modulus:
        text += f"; only divisors of {sample.modulus} can show, since the series is reduced"
    if any(c.q != 1 for c in sample.values):
        text += "; a fraction counts by its numerator"
    if largest_step(n, max_step) < max_step:
        text += f"; steps up to {max_step} need {FEWEST * int(max_step):,} terms"
    return text


def _too_few_terms(unconfirmed: Sequence[Conjecture]) -> str:
    listed = "; ".join(map(str, unconfirmed[:_SHOWN_UNCONFIRMED]))
    more = len(unconfirmed) - _SHOWN_UNCONFIRMED
    return f"more terms are needed to judge: {listed}" + (f"; and {more:,} more" if more > 0 else "")
