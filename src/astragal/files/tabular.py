"""A data file as a header and rows. Whatever is not a row is accounted for."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from astragal.base.errors import Ambiguous, InputError, placed, shortened
from astragal.files.cells import cell_value, decimal_mark, is_integer, is_number, may_be_a_pair
from astragal.files.records import Line, split_lines, starts_a_comment

_MOST_ABOVE = 50  # lines of words, among which the header is looked for


@dataclass
class Sheet:
    header: list[str]  # a column without a name is "column1", "column2", …
    header_line: int | None
    rows: list[Line]
    passed_over: list[int]  # lines that are not blank: titles, comments and repeats of the header
    separator: str
    decimal: str  # the mark, or "" for the one that the file's numbers settle
    text_columns: frozenset[str] = frozenset()  # these settle nothing

    def values(self, column: int) -> list[Any]:
        values, mark = [], self._mark
        has_pairs = mark == "." and any(may_be_a_pair(cells[column], self.separator) for _, cells in self.rows)
        for line, cells in self.rows:
            cell = cells[column]
            if not mark and may_be_a_pair(cell, self.separator):
                raise Ambiguous(f'line {line}: "{cell}" may be a decimal or text; set decimal = "," or style = "text"')
            try:
                values.append(cell if has_pairs and "," in cell else cell_value(cell, mark or "."))
            except InputError as error:
                raise placed(error, f"line {line}") from None
        return values

    @cached_property
    def _mark(self) -> str:
        columns = [i for i, name in enumerate(self.header) if name not in self.text_columns]
        cells = ((line, cells[i]) for line, cells in self.rows for i in columns)
        advice = 'set decimal = "." or ",", or give a column style = "text"'
        return self.decimal or decimal_mark(cells, self.separator, advice)


def read_sheet(
    text: str,
    header: int | None = None,
    decimal: str = "",
    separator: str = "",
    is_used: Callable[[str], bool] = lambda name: False,
) -> Sheet:
    """`header` is the header's line, 0 if there is none, or None to find it. `is_used` knows the names that are wanted."""
    lines, separator = split_lines(text, separator)
    if not lines:
        raise InputError("the file has no rows")
    if header is None:
        header = _header_line(lines, is_used)
    names = next((line.cells for line in lines if line.number == header), None)
    if header and names is None:
        raise InputError(f"'header' is {header}, but no row starts on that line")
    rows: list[Line] = []
    passed_over = []
    for line in lines:
        may_be_a_row = any(line.cells[1:]) and separator != " " and (header or rows)
        is_comment = starts_a_comment(line.cells[0]) and not may_be_a_row
        if line.number > header and line.cells != names and not is_comment:
            rows.append(line)
        elif line.number != header:
            passed_over.append(line.number)
    if names is None:
        names = [""] * _usual_width(rows)
    return Sheet(_without_empty_columns(names, rows), header or None, rows, passed_over, separator, decimal)


def _reach(cells: list[str]) -> int:
    return max((i for i, cell in enumerate(cells, 1) if cell), default=0)


def _usual_width(lines: list[Line]) -> int:
    counts = Counter(len(line.cells) for line in lines)
    return max(counts, key=lambda width: (counts[width], width), default=0)


class NoHeader(Ambiguous):
    """The line that would be the header looks like data."""


def _header_line(lines: list[Line], is_used: Callable[[str], bool]) -> int:
    """Of the lines that reach the last column, down to the first with a number: the first with a name that is used."""
    rows = [line for line in lines if not starts_a_comment(line.cells[0])] or lines
    reaches = Counter(_reach(line.cells) for line in rows)
    usual = max(reaches, key=lambda reach: (reaches[reach], reach))
    rows = rows[next(i for i, line in enumerate(rows) if _reach(line.cells) >= usual) :]
    numeric = next((i for i, line in enumerate(rows[:_MOST_ABOVE]) if any(map(is_number, line.cells))), _MOST_ABOVE)
    # numpy writes its header as a comment, a header's last cell may be empty, and R leaves out the first.
    above = lines[: lines.index(rows[0])][::-1] if numeric == 0 else []
    as_wide = [line for line in above if len(line.cells) == len(rows[0].cells)]
    one_short = [line for line in above[:1] if len(line.cells) == len(rows[0].cells) - 1]
    used = [line for line in [*as_wide, *rows[: numeric + 1], *one_short] if any(map(is_used, line.cells))]
    line = used[0] if used else rows[0]
    if line in above or not _looks_like_data(line, rows[rows.index(line) + 1 :], is_used):
        return line.number
    raise NoHeader(
        f"line {line.number} looks like data, so there may be no header; "
        f"set header = false to name the columns column1, column2, …, or set header to the header's line"
    )


def _looks_like_data(line: Line, below: list[Line], is_used: Callable[[str], bool]) -> bool:
    """Does it have numbers, and in each column a cell of a kind that is found below? A header may hold years or sizes."""
    numbers = [cell for cell in line.cells if is_number(cell)]
    if not numbers or any(map(is_used, numbers)):
        return False
    if len(numbers) == sum(map(bool, line.cells)) and line.cells[0]:
        return True

    def kind(cell: str) -> tuple[bool, ...]:
        return bool(cell), is_number(cell), is_integer(cell)

    kinds = {(column, kind(cell)) for row in below[:_MOST_ABOVE] for column, cell in enumerate(row.cells)}
    return all((column, kind(cell)) in kinds for column, cell in enumerate(line.cells))


def _without_empty_columns(names: list[str], rows: list[Line]) -> list[str]:
    """Drop them from the rows, and return the names of the others."""
    width = len(names)
    for number, cells in rows:
        if any(cells[width:]):
            advice = "quote a cell that holds the separator, head every column, or set 'header' to the header's line"
            raise InputError(f"line {number} has {len(cells)} cells and the header has {width}; {advice}")
        cells += [""] * (width - len(cells))
    used = [i for i in range(width) if names[i] or any(row.cells[i] for row in rows)]
    for _, cells in rows:
        cells[:] = [cells[i] for i in used]
    header = [names[i] or f"column{place}" for place, i in enumerate(used, 1)]
    if repeated := [name for name, count in Counter(header).items() if count > 1]:
        raise InputError(f"two columns are headed '{shortened(repeated[0])}'")
    return header
