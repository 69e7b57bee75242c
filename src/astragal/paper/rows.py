"""Where the rows of a table or a figure come from: variables that range, rows written inline, or a CSV file."""

import re
from pathlib import Path
from typing import Any

from astragal.base.errors import InputError, located, shortened
from astragal.files.tabular import cell_value, read_table
from astragal.language.evaluator import Names
from astragal.numbers.number import Number, describe
from astragal.paper.spec import Entry, Typed

ROW_KEYS = ("rows", "data", "decimal", "where")


def row_scopes(entry: Entry, names: Names, folder: Path) -> list[dict[str, Any]]:
    """Return the variables of each row that passes `where`."""
    inline = next((entry.keys[key] for key in ("rows", "data") if isinstance(entry.keys.get(key), list)), None)
    if "rows" in entry and "data" in entry:
        raise InputError("give 'rows' or 'data', not both")
    if inline is not None:
        scopes = entry.filtered(_inline(inline), names)
    elif "data" in entry:
        table = read_table(folder / entry.get("data", str), entry.choice("decimal", (".", ","), ""))
        scopes = entry.filtered([_named(row) for row in table], names)
    else:
        scopes = entry.scopes("rows", names)
    if not scopes:
        raise InputError("there are no rows")
    return scopes


def _inline(rows: list[Any]) -> list[dict[str, Any]]:
    keys = {key: None for row in rows if isinstance(row, dict) for key in row}
    scopes = []
    for number, row in enumerate(rows, 1):
        with located(f"row {number}"):
            values = {
                key: cell_value(str(v)) if isinstance(v, Typed) else v for key, v in Entry(row, keys).keys.items()
            }
            scopes.append(_named(keys | values))
    return scopes


def _named(row: dict[str, Any]) -> dict[str, Any]:
    """Make each header a variable: "Mean (s)" is Mean_s. Any header also works as row["Mean (s)"]."""
    variables = {re.sub(r"\W+", "_", header).strip("_"): value for header, value in row.items()}
    if len(variables) < len(row):
        variables = {header: value for header, value in row.items() if header.isidentifier()}
    return {"row": row} | variables


def describe_scope(scope: Names) -> str:
    def shown(value: Any) -> str:
        if isinstance(value, tuple | list):
            return f"({', '.join(map(shown, value))})"
        is_given = isinstance(value, Number) and value.standing == "given"
        return str(value) if is_given else describe(value)

    return shortened(", ".join(f"{name} = {shown(v)}" for name, v in scope.items() if not isinstance(v, dict)))
