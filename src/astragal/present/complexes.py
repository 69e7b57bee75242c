"""Complex numbers."""

from dataclasses import replace
from typing import Any

from astragal.base.errors import InputError
from astragal.numbers.formatting import DEFAULT_DIGITS
from astragal.numbers.graph import is_complex, standing_of, taken
from astragal.numbers.number import Number, whole
from astragal.numbers.parts import Part, Vanishing, joined, rounded_parts
from astragal.numbers.rounding import Rounded, Rule
from astragal.present.cells import Cell, Style, decimal_cell
from astragal.present.looks import Look, present
from astragal.present.markup import decimal_latex, in_a_notebook
from astragal.present.numbers import NumberLook

_LATEX_UNIT = r"\,\mathrm{i}"


@present.register(Number)
def _look_of_a_number(x: Number) -> Look:
    return ComplexLook(x) if is_complex(x) else NumberLook(x)


class ComplexLook(Look):
    states_standing = True

    def __init__(self, value: Number) -> None:
        super().__init__(value)
        self.standing: str = value.standing
        self._parts = value.real, value.imag
        self._is_rational = standing_of(taken(value)) == "exact"

    def text(self, rule: Rule) -> str:
        x = self.value
        if self._is_rational and "/" not in str(x):
            return f"{x} ({self.standing})"
        digits = f"{self._digits(rule)} ({self.standing})"
        return f"{x} = {digits}" if self._is_rational else digits

    def _digits(self, rule: Rule) -> str:
        return joined(*map(str, rounded_parts(self.value, rule)))

    def data(self, rule: Rule) -> Any:
        return self.answer_data(rule)

    def answer_data(self, rule: Rule) -> dict[str, Any]:
        rounded = rounded_parts(self.value, rule)
        real, imag = (_part_data(part, shown, rule) for part, shown in zip(self._parts, rounded))
        return {
            "standing": self.standing,
            "exact": str(self.value) if self.standing == "exact" else None,
            "decimal": joined(*map(str, rounded)),
            "real": real,
            "imag": imag,
        }

    def latex(self, digits: int) -> str:
        if self._is_rational:
            real, imag = (part.latex() for part in self._parts)
        else:
            real, imag = map(_part_latex, rounded_parts(self.value, Rule(whole(digits, "the number of digits", 1))))
        return joined(real, imag, _LATEX_UNIT)

    def notebook(self) -> str:
        return in_a_notebook(self.latex(DEFAULT_DIGITS), self.standing)

    def cell(self, style: Style) -> Cell:
        if style.wants_fraction and not self._is_rational:  # both parts look alike
            style = replace(style, name="decimal")
        rounded = rounded_parts(self.value, style.rule())
        real, imag = (self._part_cell(part, shown, style) for part, shown in zip(self._parts, rounded))
        if "/" in imag.text:  # 1/2 i might be 1/(2i)
            imag = replace(imag, text=_bracketed(imag.text), latex=_bracketed(imag.latex))
        text = joined(real.text, imag.text, "i").replace(" - ", " − ")
        latex = joined(real.latex, imag.latex, _LATEX_UNIT)
        return Cell(text, latex, joined(real.raw, imag.raw), "mathematics", self.standing)

    def _part_cell(self, part: Number, shown: Part, style: Style) -> Cell:
        if isinstance(shown, Vanishing):
            bound = decimal_cell(shown.bound, Style("scientific"))
            return Cell(f"(0 ± {bound.text.removeprefix('1 × ')})", _part_latex(shown), str(shown))
        return NumberLook(part).cell(style)

    def cell_with_error(self, style: Style, error: Any) -> Cell:
        raise InputError("a complex number has no one error; give its real() and imag() a column each")

    def coordinate(self) -> str:
        raise InputError("a figure needs a real number, not a complex one; take its real(), imag() or abs()")


def _bracketed(text: str) -> str:
    return f"-({text[1:]})" if text.startswith("-") else f"({text})"


def _part_latex(part: Part) -> str:
    return rf"(0 \pm 10^{{{part.power}}})" if isinstance(part, Vanishing) else decimal_latex(part)


def _part_data(part: Number, shown: Part, rule: Rule) -> dict[str, Any]:
    if not isinstance(shown, Vanishing):
        return NumberLook(part).answer_data(rule)
    lower = Rounded(-shown.bound.mantissa, shown.power)
    return {"standing": part.standing, "exact": None, "decimal": "0", "lower": str(lower), "upper": str(shown.bound)}
