"""One value as a table or a macro shows it."""

from __future__ import annotations

import math
import re
import textwrap
from dataclasses import dataclass, replace
from typing import Any

from flint import fmpq, fmpz

from astragal.base.errors import InputError
from astragal.language.values import plain
from astragal.numbers import decide
from astragal.numbers.graph import rational_of
from astragal.numbers.literals import is_formula
from astragal.numbers.number import Number, describe
from astragal.numbers.records import Conjecture, Estimate, estimated_digits, stable_digits, stable_range
from astragal.numbers.rounding import MODES, Rounded, Rule
from astragal.numbers.standings import weakest
from astragal.paper.markup import to_latex
from astragal.paper.spec import Entry
from astragal.series.series import Series

STYLE_KEYS = ("style", "digits", "places", "rounding", "group_digits", "giant", "width")
_STYLES = ("auto", "decimal", "fraction", "percent", "scientific")
_DEFAULT_DIGITS = 6


@dataclass(frozen=True)
class Cell:
    text: str  # as people read it, in Markdown and HTML
    latex: str  # mathematics without its dollars, unless the cell is words
    raw: str  # as programs read it, in CSV: never grouped or abbreviated
    kind: str = "decimal"  # decimals are aligned at their points; or "mathematics", "words", "missing"
    standing: str = "exact"
    bold: bool = False


def words(text: str) -> Cell:
    return Cell(text, to_latex(text), text, "words")


@dataclass(frozen=True)
class Style:
    name: str = "auto"
    digits: int | None = None
    places: int | None = None
    rounding: str = "nearest"
    group_digits: bool = False
    giant: str = "abbreviate"  # or "break": what to do with an exact integer or fraction of more than `width` digits
    width: int = 40
    error_style: str = "parentheses"  # or "pm"
    missing: str = "—"

    @staticmethod
    def read(entry: Entry, **defaults: Any) -> Style:
        if "digits" in entry and "places" in entry:
            raise InputError("give 'digits' or 'places', not both")
        base = Style(**defaults)
        return replace(
            base,
            name=entry.choice("style", _STYLES, base.name),
            digits=entry.count("digits", 1),
            places=entry.count("places", 0),
            rounding=entry.choice("rounding", MODES, base.rounding),
            group_digits=entry.get("group_digits", bool, base.group_digits),
            giant=entry.choice("giant", ("abbreviate", "break", "full"), base.giant),
            error_style=entry.choice("error_style", ("parentheses", "pm"), base.error_style),
            width=entry.count("width", 12, base.width),
        )

    def cell(self, value: Any, error: Any = None) -> Cell:
        value = plain(value)
        if isinstance(value, Estimate | Conjecture):
            return self._record(value)
        if error is not None and value is not None:
            return self._with_error(Number(value), Number(plain(error)))
        if value is None:
            return replace(words(self.missing), raw="", kind="missing")
        if isinstance(value, bool | str):
            return words(value if isinstance(value, str) else "yes" if value else "no")
        if isinstance(value, int | Number):
            return self._number(Number(value))
        if isinstance(value, Series):
            return Cell(repr(value), value.latex(), repr(value), "mathematics")
        if is_formula(value):
            import sympy

            latex = sympy.latex(value, inv_trig_style="full")
            return Cell(f"${latex}$", latex, str(value), "formula")
        if isinstance(value, tuple | list | range):
            return self._listed([self.cell(item) for item in value])
        raise InputError(f"a cell cannot show {describe(value)}" + "; call it with ()" * callable(value))

    def _listed(self, cells: list[Cell]) -> Cell:
        if not cells:
            return self.cell(None)
        latex = ", ".join(c.latex if c.kind in ("words", "missing") else f"${c.latex}$" for c in cells)
        text, raw = ", ".join(c.text for c in cells), ", ".join(c.raw for c in cells)
        return Cell(text, latex, raw, "list", weakest(c.standing for c in cells))

    def _number(self, x: Number) -> Cell:
        if x.is_infinite:
            return Cell("−" * (x < 0) + "∞", x.latex(), str(x), "mathematics")
        if rational_of(x) is not None and (self.name == "fraction" or (self.name == "auto" and not self._asked)):
            return self._exact(rational_of(x))
        rule = self._rule(100 if x.standing == "given" else None)  # by default, all the digits that were given
        rounded = decide.rounded(x, rule)
        cut = self.rounding == "truncate" and x.standing in ("exact", "enclosed") and rounded.value != rational_of(x)
        return replace(self.decimal(rounded.shifted(self._shift), rule.places, cut), standing=x.standing)

    @property
    def _asked(self) -> bool:
        return self.digits is not None or self.places is not None

    @property
    def _shift(self) -> int:
        return 2 * (self.name == "percent")

    def _rule(self, digits: int | None = None) -> Rule:
        if self.places is None:
            return Rule(self.digits or digits or (4 if self._shift else _DEFAULT_DIGITS), False, self.rounding)
        if self.name == "scientific":
            return Rule(self.places + 1, False, self.rounding)
        return Rule(self.places + self._shift, True, self.rounding)

    def _record(self, x: Estimate | Conjecture) -> Cell:
        if isinstance(x, Conjecture) and stable_range(x) is None:
            return replace(words(x.statement), standing=x.standing)
        if isinstance(x, Estimate) and x.standard_error and not self._asked:
            return replace(self._with_error(Number(x.value), Number(x.standard_error)), standing=x.standing)
        rule = self._rule() if self._asked else None
        rounded = estimated_digits(x, rule) if isinstance(x, Estimate) else stable_digits(x, rule)
        return replace(self.decimal(rounded.shifted(self._shift), self.places is not None), standing=x.standing)

    def _with_error(self, x: Number, error: Number) -> Cell:
        """Round the value and its error at one place: the error's last given digit, or else its second."""
        if error.standing == "given":
            error = Number((typed := decide.rounded(error, Rule(100))).value)
            places = -typed.exponent
        else:
            places = 0 if error == 0 else -decide.rounded(error, Rule(2)).exponent
            places -= rational_of(error) is not None and (rational_of(error) * fmpq(10) ** (places - 1)).q == 1
        if error <= 0:
            if error < 0:
                raise InputError("an error cannot be negative")
            return self._number(x)
        middle = decide.rounded(x, self._rule() if self._asked else Rule(max(places, 0), True, self.rounding))
        # The error goes up to the value's last place, so that it is never understated.
        units = Rounded(fmpz(math.ceil(error / fmpq(10) ** middle.exponent)), middle.exponent + self._shift)
        shown = replace(self, name="decimal").decimal(middle.shifted(self._shift), positional=True)
        text, latex = (f"({units.figures if units.exponent <= 0 else units.positional()})",) * 2
        if self.error_style == "pm":
            text, latex = f" ± {units.positional()}", rf" \pm {units.positional()}"
        sign = "%" * bool(self._shift)
        return Cell(
            shown.text + text + sign,
            shown.latex + latex + sign.replace("%", r"\%"),
            shown.raw + text + sign,
            standing=x.standing,
        )

    def decimal(self, x: Rounded, positional: bool = False, cut: bool = False) -> Cell:
        scientific = bool(x.mantissa) and (self.name == "scientific" or (x.needs_exponent() and not positional))
        raw = x.significand() if scientific else x.positional()
        text, latex = self._grouped(raw, "\u202f") + "…" * cut, self._grouped(raw, r"\,") + r"{\ldots}" * cut
        if scientific:
            power = str(fmpz(x.leading))
            text += " × 10" + power.translate(str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹"))
            latex, raw = latex + rf" \times 10^{{{power}}}", f"{raw}e{power}"
        if self.name == "percent":
            text, latex, raw = text + "%", latex + r"\%", raw + "%"
        return Cell(text, latex, raw)

    def _grouped(self, digits: str, space: str) -> str:
        if not self.group_digits:
            return digits
        whole, point, fraction = digits.partition(".")
        if len(whole.lstrip("-")) > 4:
            whole = re.sub(r"([0-9]{3})(?=[0-9])", lambda m: m[1] + " ", whole[::-1])[::-1]
        size = 5 if len(fraction) > 15 else 3
        return (whole + point + (" ".join(textwrap.wrap(fraction, size)) if len(fraction) > 4 else fraction)).replace(
            " ", space
        )

    def _exact(self, x: fmpq) -> Cell:
        sign, (top, top_latex) = "-" * (x < 0), self._integer(abs(x.p))
        if x.q == 1:
            giant = len(str(abs(x.p))) > self.width and self.giant != "full"
            return Cell(sign + top, sign + top_latex, str(x), "mathematics" if giant else "decimal")
        bottom, bottom_latex = self._integer(x.q)
        if len(str(abs(x.p))) + len(str(x.q)) <= 16:
            return Cell(f"{sign}{top}/{bottom}", f"{sign}{top_latex}/{bottom_latex}", str(x), "mathematics")
        return Cell(f"{sign}{top}/{bottom}", rf"{sign}\frac{{{top_latex}}}{{{bottom_latex}}}", str(x), "mathematics")

    def _integer(self, n: fmpz) -> tuple[str, str]:
        digits = str(n)
        if len(digits) <= self.width or self.giant == "full":
            return self._grouped(digits, "\u202f"), self._grouped(digits, r"\,")
        if self.giant == "break":
            lines = r"\\".join(digits[i : i + self.width] for i in range(0, len(digits), self.width))
            return digits, rf"\begin{{array}}{{@{{}}l@{{}}}}{lines}\end{{array}}"
        head, tail = digits[:6], digits[-6:]
        return f"{head}…{tail} ({len(digits)} digits)", rf"{head}{{\ldots}}{tail}\ ({len(digits)}\ \mathrm{{digits}})"
