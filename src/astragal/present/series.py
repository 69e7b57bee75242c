"""A series as text and as LaTeX."""

from typing import Any

from flint import fmpq

from astragal.numbers.rounding import Rule
from astragal.present.cells import Cell, Style
from astragal.present.looks import Look, present
from astragal.present.markup import rational_latex
from astragal.series.graph import known_terms_of, length_of, modulus_of, shift_of, terms
from astragal.series.polynomials import coefficient
from astragal.series.series import Series

_SHOWN_TERMS = 10
_SHORT_POLYNOMIAL = 100  # terms


@present.register(Series)
class SeriesLook(Look):
    value: Series
    states_standing = True

    def text(self, rule: Rule | None = None) -> str:
        text = _written(self.value, None, is_latex=False)
        return text if self.value.standing == "exact" else f"{text} ({self.value.standing})"

    def answer_data(self, rule: Rule) -> dict[str, Any]:
        data = {"value": _written(self.value, None, is_latex=False)}
        return data if self.value.standing == "exact" else data | {"standing": self.value.standing}

    def latex(self, order: int | None = None) -> str:
        return _written(self.value, order, is_latex=True)

    def notebook(self) -> str:
        latex = self.latex()  # first, since computing terms may weaken the standing
        remark = "" if self.value.standing == "exact" else rf"\ \text{{({self.value.standing})}}"
        return f"${latex}{remark}$"

    def cell(self, style: Style) -> Cell:
        text = _written(self.value, None, is_latex=False)
        return Cell(text, self.latex(), text, "mathematics", self.value.standing)


def _written(f: Series, order: int | None, is_latex: bool) -> str:
    count = _shown_terms(f, order)
    p, shift, length = terms(f, count), shift_of(f), length_of(f)
    signed = []
    for k in range(p.length()):
        if c := coefficient(p, k):
            signed.append(("-" if c < 0 else "+", _term(abs(c), shift + k, is_latex)))
    if length is None or length > count:
        signed.append(("+", f"O({_monomial(shift + count, is_latex)})"))
    text = _joined(signed)
    if modulus := modulus_of(f):
        text += rf" \pmod{{{modulus}}}" if is_latex else f" (mod {modulus})"
    return text


def _shown_terms(f: Series, order: int | None) -> int:
    """Count the terms below q^order; by default a short polynomial whole, and the first few of anything else."""
    length, known = length_of(f), known_terms_of(f)
    if order is not None:
        count = int((order - shift_of(f)).ceil())
    elif length is not None and length <= _SHORT_POLYNOMIAL:
        count = length
    else:
        count = _SHOWN_TERMS
    return count if known is None else min(count, known)


def _joined(signed: list[tuple[str, str]]) -> str:
    if not signed:
        return "0"
    (sign, first), *others = signed
    return sign.removeprefix("+") + first + "".join(f" {sign} {term}" for sign, term in others)


def _term(size: fmpq, exponent: fmpq, is_latex: bool) -> str:
    monomial = _monomial(exponent, is_latex)
    number = rational_latex(size) if is_latex else str(size)
    if size == 1:
        return monomial
    if exponent == 0:
        return number
    return f"{number} {monomial}" if is_latex else f"{number}*{monomial}"


def _monomial(exponent: fmpq, is_latex: bool) -> str:
    if exponent in (0, 1):
        return "q" if exponent else "1"
    if is_latex:
        return f"q^{{{exponent}}}"
    return f"q^({exponent})" if exponent < 0 or exponent.q != 1 else f"q^{exponent}"
