"""Text, truth values and None."""

from dataclasses import replace
from typing import Any

from astragal.numbers.number import Number
from astragal.numbers.rounding import Rule
from astragal.numbers.typed import stands_for_no_number
from astragal.present.cells import Cell, Style, words
from astragal.present.looks import Look, present


@present.register(str)
class TextLook(Look):
    """Where a number is needed, text is read as one."""

    def cell(self, style: Style) -> Cell:
        cell = words(str(self.value))  # as plain text, even a "False" is not empty
        return replace(cell, kind="missing") if stands_for_no_number(self.value) else cell

    def cell_with_error(self, style: Style, error: Any) -> Cell:
        if stands_for_no_number(self.value):
            return self.cell(style)
        return present(Number(self.value)).cell_with_error(style, error)

    def coordinate(self) -> str:
        return "" if stands_for_no_number(self.value) else present(Number(self.value)).coordinate()


@present.register(bool)
class TruthLook(TextLook):
    def data(self, rule: Rule) -> bool:
        return self.value

    def cell(self, style: Style) -> Cell:
        return words("yes" if self.value else "no")


@present.register(type(None))
class MissingLook(Look):
    def data(self, rule: Rule) -> None:
        return None

    def cell(self, style: Style) -> Cell:
        return replace(words(style.missing), raw="", kind="missing")

    def cell_with_error(self, style: Style, error: Any) -> Cell:
        return self.cell(style)

    def coordinate(self) -> str:
        return ""
