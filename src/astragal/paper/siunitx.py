"""A column of decimals as one of siunitx's S columns, which it prints with the digits that we give it."""

import re
from decimal import Decimal
from typing import NamedTuple

from astragal.paper.grid import Grid
from astragal.present.cells import Cell

_RAW = re.compile(
    r"\(?(?P<sign>-?)\+?(?P<whole>[0-9]+)(?:\.(?P<places>[0-9]+))?"
    r"(?:\((?P<units>[0-9]+)\)| ± (?P<error>[0-9.]+))?\)?(?:[eE]\+?(?P<power>-?[0-9]+))?(?P<percent>%?)"
)
_BOLD = "mode=text,reset-text-series=false"


class Parts(NamedTuple):
    sign: str
    whole: str
    places: str
    units: str  # the error, in the last places
    power: str
    after: str  # LaTeX that siunitx does not read

    def written(self) -> str:
        places = f".{self.places}" if self.places else ""
        error = f"({self.units})" if self.units else ""
        power = f"e{self.power}" if self.power else ""
        return f"{self.sign}{self.whole}{places}{error}{power}"


def parts_of(cell: Cell) -> Parts | None:
    """Return None for a cell that siunitx would refuse or change: it goes in braces."""
    found = _RAW.fullmatch(cell.raw) if cell.kind == "decimal" else None
    if not found or (found["power"] and "…" in cell.text):
        return None
    places, units = found["places"] or "", found["units"] or ""
    if found["error"]:
        if len(found["error"].partition(".")[2]) != len(places):
            return None
        units = str(int(Decimal(found["error"].replace(".", ""))))
    after = r"\ldots" if "…" in cell.text else ""
    if found["percent"]:
        after += r"\%"
    power = str(int(found["power"])) if found["power"] else ""
    return Parts(found["sign"], found["whole"], places, units, power, after)


def is_s_column(grid: Grid, index: int) -> bool:
    column = grid.columns[index]
    return column.siunitx and not column.wrap and any(map(parts_of, grid.cells(index)))


def column_type(grid: Grid, index: int) -> str:
    style, cells = grid.columns[index].style, grid.cells(index)
    numbers = [parts for cell in cells if (parts := parts_of(cell))]
    sign, whole, places, units, _, after = (max(texts, key=len) for texts in zip(*numbers))
    layout = f"{sign}{len(whole)}.{len(places)}"
    if units:
        layout += f"({len(units)})"
    if powers := [parts.power for parts in numbers if parts.power]:
        minus = "-" if any(power.startswith("-") for power in powers) else ""
        layout += f"e{minus}{max(len(power.lstrip('-')) for power in powers)}"
    if after:
        layout += f"{{{after}}}"
    options = [f"table-format={layout}", f"group-digits={'all' if style.group_digits else 'none'}"]
    if after:
        options.append("table-align-text-after=false")
    if units and style.error_style == "pm":
        options.append("uncertainty-mode=separate,table-align-uncertainty=false")
    if any(cell.bold for cell in cells):
        options.append(_BOLD)
    return f"S[{','.join(options)}]"
