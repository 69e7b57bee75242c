"""Tables made from Python."""

from os import PathLike
from pathlib import Path
from typing import Any

from astragal.base.errors import InputError
from astragal.files.text import write_files
from astragal.language.evaluator import Names, extended
from astragal.language.vocabulary import VOCABULARY
from astragal.paper import formats, html
from astragal.paper.latex import latex_table
from astragal.paper.spec import Entry, Setting
from astragal.paper.table import TABLE_KEYS, compute_table


class Table:
    """A table with the keys of a spec's [[table]]. It shows itself in a notebook.

    Wherever a spec has an expression, this also takes a Python value, or a function of the variables that it names.

    >>> from astragal import Countdown
    >>> columns = [{"value": "k"}, {"header": "Limit", "value": lambda k: Countdown(2, k).limit()}]
    >>> print(Table(rows={"k": [3, 4]}, columns=columns).csv())
    k,Limit
    3,3/4
    4,20/29
    """

    def __init__(self, names: Names | None = None, **keys: Any) -> None:
        self._grid, remarks = compute_table(Entry(keys, TABLE_KEYS), Setting(extended(VOCABULARY, names or {})))
        remarks.warn()

    def latex(self) -> str:
        """The table for LaTeX, with booktabs."""
        return latex_table(self._grid)

    def markdown(self) -> str:
        """The table as Markdown."""
        return formats.markdown_table(self._grid)

    def csv(self) -> str:
        """The table as CSV."""
        return formats.csv_table(self._grid)

    def html(self) -> str:
        """The table as a whole HTML page."""
        return html.page(self._grid.caption, [html.html_table(self._grid)], has_heading=False)

    def save(self, path: str | PathLike[str]) -> None:
        """Write the table, in the format of the name's ending: .tex, .md, .csv or .html."""
        writers = {".tex": self.latex, ".md": self.markdown, ".csv": self.csv, ".html": self.html}
        if Path(path).suffix not in writers:
            raise InputError(f"{path}: a table's name must end in {', '.join(writers)}")
        write_files({Path(path): writers[Path(path).suffix]()})

    def _repr_html_(self) -> str:
        return html.html_table(self._grid)

    def __repr__(self) -> str:
        return self.markdown()
