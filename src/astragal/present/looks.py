"""present(value), and what it returns."""

from dataclasses import replace
from functools import singledispatch
from typing import Any

from astragal.base.errors import InputError
from astragal.language.values import call_hint, plain
from astragal.numbers.literals import is_formula
from astragal.numbers.number import describe
from astragal.numbers.rounding import Rule
from astragal.present.cells import Cell, Style, formula_cell, words
from astragal.present.plots import Plot


class Look:
    """The ways to show a value. This class serves a type without a look of its own, and the others derive from it."""

    states_standing = False  # do `answer` and `answer_data` say how far to trust the value?

    def __init__(self, value: Any) -> None:
        self.value = value

    def text(self, rule: Rule) -> str:
        """For a terminal."""
        if callable(self.value):
            raise InputError(f"the value is {describe(self.value)}{call_hint(self.value)}")
        return str(self.value)

    def brief(self, rule: Rule) -> str:
        """For one line of a report."""
        return self.text(rule)

    def data(self, rule: Rule) -> Any:
        """For JSON."""
        return self.text(rule)

    def answer(self, rule: Rule) -> str:
        """The text, where the value is all that was asked for."""
        return self.text(rule)

    def answer_data(self, rule: Rule) -> dict[str, Any]:
        """The JSON object, likewise."""
        return {"value": self.data(rule)}

    def cell(self, style: Style) -> Cell:
        """For a table or a macro."""
        raise InputError(f"a cell cannot show {describe(self.value)}{call_hint(self.value)}")

    def text_cell(self, style: Style) -> Cell:
        """The cell as a program would read it, set as words."""
        cell = self.cell(replace(style, name="auto"))
        return cell if cell.kind == "missing" else replace(words(cell.raw), standing=cell.standing)

    def cell_with_error(self, style: Style, error: Any) -> Cell:
        raise InputError(f"expected a number, not {describe(self.value)}")

    def coordinate(self) -> str:
        """For a figure: ten right digits, so that its data is the same on every machine; or "" for a gap."""
        raise InputError(f"expected a number, not {describe(self.value)}")

    def picture(self) -> Plot:
        """A figure of the value itself."""
        from astragal.present.boards import picture_of  # which imports a game

        return picture_of(self.value)


class FormulaLook(Look):
    def cell(self, style: Style) -> Cell:
        import sympy

        return formula_cell(sympy.latex(self.value, inv_trig_style="full"), str(self.value))


class ProofLook(Look):
    def text(self, rule: Rule) -> str:
        return repr(self.value)

    def cell(self, style: Style) -> Cell:
        return words(repr(self.value))


@singledispatch
def present(value: Any) -> Look:
    """Return the value's look. Each type registers its own, but sympy's and the provers' cannot without being imported."""
    if (converted := plain(value)) is not value:
        return present(converted)
    if is_formula(value):
        return FormulaLook(value)
    from astragal.provers.proof import Proof

    return ProofLook(value) if isinstance(value, Proof) else Look(value)
