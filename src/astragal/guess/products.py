"""A product that a search has found, as a Series and as text: in full, in the short notation of the field, and in LaTeX."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping, Sequence
from math import prod
from typing import Any, NamedTuple

from flint import fmpq

from astragal.guess.forms import power_text, product_text
from astragal.numbers.number import Number
from astragal.series.nodes import constant
from astragal.series.products import pochhammer
from astragal.series.series import Series, exact_rational, q

Block = tuple[int, int]  # (q^first; q^step)∞; or, for a step of 0, just 1 − q^first


class Product(NamedTuple):
    """scale·q^power·Π block^exponent."""

    scale: fmpq
    power: fmpq
    blocks: Mapping[Block, fmpq]

    def series(self) -> Series:
        bases = (pochhammer(q**k, q**step) if step else 1 - q**k for k, step in self.blocks)
        powers = (base ** Number(exponent) for base, exponent in zip(bases, self.blocks.values()))
        return prod(powers, start=constant(self.scale) * q ** Number(self.power))

    def text(self) -> str:
        return self._text([(_in_full(*block), exponent) for block, exponent in self.blocks.items()])

    def short(self) -> str:
        return self._text([(text, exponent) for (text, _), exponent in self._short_factors().items()])

    def latex(self) -> str:
        powers = [("q", self.power), *((latex, exponent) for (_, latex), exponent in self._short_factors().items())]
        above = [_raised(base, e) for base, e in powers if e > 0]
        below = [_raised(base, -e) for base, e in powers if e < 0]
        if abs(self.scale.p) != 1 or not above:
            above.insert(0, str(abs(self.scale.p)))
        if self.scale.q != 1:
            below.insert(0, str(self.scale.q))
        size = rf"\frac{{{' '.join(above)}}}{{{' '.join(below)}}}" if below else " ".join(above)
        return f"-{size}" if self.scale < 0 else size

    def _text(self, factors: list[tuple[str, fmpq]]) -> str:
        return product_text(self.scale, [("q", fmpq(self.power)), *((text, fmpq(e)) for text, e in factors)])

    def _fewest_blocks(self) -> Mapping[Block, Any]:
        """Blocks of one long period may be those of some shorter ones."""
        from astragal.provers.products import Product as Periodic  # the provers are slow to import

        steps = {step for _, step in self.blocks}
        if len(steps) != 1 or any(k > step for k, step in self.blocks):
            return self.blocks
        (step,) = steps
        return Periodic(tuple(self.blocks.get((k or step, step), 0) for k in range(step))).blocks

    def _short_factors(self) -> dict[tuple[str, str], fmpq]:
        """Two blocks that mirror each other are J/f. Return the exponents by the text and the LaTeX of each factor."""
        eulers: dict[int, fmpq] = defaultdict(fmpq)
        others: dict[tuple[str, str], fmpq] = {}
        blocks = self._fewest_blocks()
        for (k, step), exponent in blocks.items():
            if k == step:
                eulers[k] += exponent
            elif 2 * k == step:
                eulers[k] += exponent
                eulers[step] -= exponent
            elif not 0 < k < step or blocks.get((step - k, step)) != exponent:
                others[_in_full(k, step), _in_latex(k, step)] = exponent
            elif 2 * k < step:
                others[f"J{k}_{step}", f"J_{{{k},{step}}}"] = exponent
                eulers[step] -= exponent
        return {(f"f{k}", f"f_{{{k}}}"): eulers[k] for k in sorted(eulers)} | others


def _in_full(k: int, step: int) -> str:
    if not step:
        return f"(1 - {power_text('q', k)})"
    return f"euler({k})" if k == step else f"pochhammer({power_text('q', k)}, {power_text('q', step)})"


def _in_latex(k: int, step: int) -> str:
    first, base = _raised("q", fmpq(k)), _raised("q", fmpq(step))
    return rf"({first};{base})_\infty" if step else f"(1 - {first})"


def _raised(base: str, exponent: fmpq) -> str:
    return base if exponent == 1 else f"{base}^{{{exponent}}}"


def details_of(products: Sequence[Product], modulus: int = 0) -> dict[str, Any]:
    """Return the three ways to write the sum of the products, and its parts."""

    def joined(texts: list[str]) -> str:
        return texts[0] + "".join(f" - {text[1:]}" if text[0] == "-" else f" + {text}" for text in texts[1:])

    form, short, latex = (joined(list(map(way, products))) for way in (Product.text, Product.short, Product.latex))
    parts = [
        {
            "coefficient": Number(p.scale),
            "power": Number(p.power),
            "blocks": [[*block, Number(exponent)] for block, exponent in p.blocks.items()],
        }
        for p in products
    ]
    details = {"form": form, "short": short, "latex": latex, "products": parts}
    if modulus:
        return details | {"latex": rf"{latex} \pmod{{{modulus}}}", "modulus": modulus}
    return details


def series_of(details: Mapping[str, Any]) -> Series:
    """Undo `details_of`."""
    products = (
        Product(
            exact_rational(part["coefficient"], "a coefficient"),
            part["power"],
            {(k, step): e for k, step, e in part["blocks"]},
        )
        for part in details["products"]
    )
    return sum((p.series() for p in products), constant(fmpq(0)))
