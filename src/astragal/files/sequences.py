"""Coefficients as text: OEIS b-files, CSV, JSON, LaTeX and plain lists."""

import json

from astragal.base.errors import InputError
from astragal.numbers.literals import as_rational
from astragal.series.series import Series

FORMATS = ("list", "bfile", "csv", "json", "latex")


def written(series: Series, terms: int, form: str) -> str:
    """Write the coefficients below q^terms. Those of negative powers come too, so that none is lost."""
    if form == "latex":
        return series.latex(terms)
    start = min(int(series._shift.floor()), 0)
    values = [str(as_rational(c)) for c in series[start:terms]]
    while start < 0 and values[0] == "0":
        start, values = start + 1, values[1:]
    if form == "json":
        return json.dumps({"standing": "exact", "start": start, "coefficients": values})
    if form == "list":
        return f"from q^{start}: " * (start < 0) + ", ".join(values)
    if form == "bfile" and any("/" in value for value in values):
        raise InputError("a b-file holds integers, and this series has fractions; use --format csv")
    lines = [f"{n}{' ' if form == 'bfile' else ','}{value}" for n, value in enumerate(values, start)]
    return "\n".join(["n,coefficient"] * (form == "csv") + lines)
