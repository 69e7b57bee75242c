"""The lines of a CSV file, split at its separator."""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from astragal.base.errors import InputError
from astragal.files.cells import is_number

_SEPARATORS = "\t;,|"
_SAMPLE = 1000  # lines, from which the separator is chosen
_COMMENT = re.compile(r"#(?![0-9]|$|N/A|[A-Z/0]+[!?]|[0-9a-fA-F]{6}$)|```")  # not #1 seed, #DIV/0! or #ff0000


class Line(NamedTuple):
    number: int  # where it starts in the file
    cells: list[str]


def starts_a_comment(text: str) -> bool:
    return _COMMENT.match(text) is not None


def split_lines(text: str, separator: str = "") -> tuple[list[Line], str]:
    """Return the lines that are not blank, and the separator: by default, the one that splits the most lines alike."""
    separators = _SEPARATORS
    if named := re.match(r'"?sep=(.)"?\n', text):
        text, separators = "\n" + text[named.end() :], named[1]
    raw = [line + "\n" for line in text.split("\n")]
    separator = separator or max(separators, key=lambda candidate: _alike(raw, candidate))
    return list(_lines(raw, separator)), separator


def _alike(raw: list[str], separator: str) -> int:
    """Count the lines that have the commonest number of cells, of two or more."""
    lines = []
    try:
        for line in islice(_lines(raw, separator), _SAMPLE):
            if not starts_a_comment(line.cells[0]):
                lines.append(line.cells)
    except InputError:  # it is reported if this separator is the one
        pass
    widths = Counter(map(len, lines))
    # One column of decimal commas splits at every line but its header.
    may_be_one_column = separator == "," and lines and len(lines[0]) == 1 and not is_number(lines[0][0])
    if may_be_one_column and all(len(cells) == 1 or is_number(",".join(cells)) for cells in lines[1:]):
        return 0
    return max((count for width, count in widths.items() if width > 1), default=0)


def _lines(raw: list[str], separator: str) -> Iterator[Line]:
    reader = csv.reader(raw, delimiter=separator, skipinitialspace=True)
    done = 0
    try:
        for cells in reader:
            record = raw[done : reader.line_num]
            if len(record) > 1 or reader.line_num == len(raw):  # a quote ran over a line's end: it must close cleanly
                list(csv.reader(record, delimiter=separator, skipinitialspace=True, strict=True))
            cells = [cell.strip() for cell in cells]
            if separator == " " and cells[:1] == ["#"]:  # there, the sign of a comment is no cell
                cells[:2] = [" ".join(cells[:2])]
            if any(cells) or record[0] == '""\n':  # pandas writes that for a lone empty cell
                yield Line(done + 1, cells)
            done = reader.line_num
    except csv.Error as error:
        cause = "a quote opens here, and is not closed" if '"' in raw[done] else error
        raise InputError(f"line {done + 1}: {cause}") from None
