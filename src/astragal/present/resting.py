"""A truth value, an integer or a list that was decided by an unproved number."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from astragal.language.values import plain
from astragal.numbers.number import Number
from astragal.numbers.records import Proved
from astragal.numbers.rounding import Rule
from astragal.numbers.standings import PROVED, weakened, weakest
from astragal.present.cells import Cell, Style
from astragal.present.looks import Look, present


def resting_on(value: Any, standings: Iterable[str]) -> Look:
    """Return the look of a value, no stronger than the standings that were noted while it was computed."""
    standing = weakest(standings)
    if standing in PROVED:
        return present(value)
    value = plain(value)
    if isinstance(value, Proved):  # it is proved of a series that may not be the one that was meant
        return RestingLook(present(value), standing)
    if standing == "conjectured":  # no Number is that, so one is shown as numerical, as a fit's digits are
        look = present(weakened(value, "numerical"))
        return RestingLook(look, standing) if type(value) is int or not look.states_standing else look
    look = present(weakened(Number(value) if type(value) is int else value, standing))
    return look if look.states_standing else RestingLook(look, standing)


class RestingLook(Look):
    def __init__(self, look: Look, standing: str) -> None:
        super().__init__(look.value)
        self._look = look
        self._standing = standing

    def text(self, rule: Rule) -> str:
        text = self._look.text(rule)
        separator = "\n" if "\n" in text else " "
        return f"{text}{separator}({self._standing})"

    def answer_data(self, rule: Rule) -> dict[str, Any]:
        return {"value": self._look.data(rule), "standing": self._standing}

    def cell(self, style: Style) -> Cell:
        return self._marked(self._look.cell(style))

    def cell_with_error(self, style: Style, error: Any) -> Cell:
        return self._marked(self._look.cell_with_error(style, error))

    def _marked(self, cell: Cell) -> Cell:
        return replace(cell, standing=weakest([cell.standing, self._standing]))
