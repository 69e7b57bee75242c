"""A series as text and as LaTeX."""

from flint import fmpq

from astragal.numbers.literals import rational_latex
from astragal.series.graph import SeriesNode, terms
from astragal.series.polynomials import coefficient

_SHOWN_TERMS = 10


def written(f: SeriesNode, order: int | None = None, latex: bool = False) -> str:
    """Show the terms below q^order; by default a short polynomial whole, and the first few of anything else."""
    count = _SHOWN_TERMS if order is None else int((order - f._shift).ceil())
    if order is None and f._length is not None and f._length <= 10 * _SHOWN_TERMS:
        count = f._length
    count = count if f._known is None else min(count, f._known)
    p, text = terms(f, count), ""
    for k in range(p.length()):
        if c := coefficient(p, k):
            parts = [rational_latex(abs(c)) if latex else str(abs(c)), _monomial(f._shift + k, latex)]
            text += (" - " if c < 0 else " + ") + ((" " if latex else "*").join(x for x in parts if x != "1") or "1")
    if f._length is None or f._length > count:
        text += f" + O({_monomial(f._shift + count, latex)})"
    modulo = rf" \pmod{{{f._modulus}}}" if latex else f" (mod {f._modulus})"
    return ("-" * text.startswith(" -") + text[3:] or "0") + modulo * bool(f._modulus)


def _monomial(exponent: fmpq, latex: bool) -> str:
    if exponent in (0, 1):
        return "q" if exponent else "1"
    return f"q^{{{exponent}}}" if latex else f"q^({exponent})" if exponent < 0 or exponent.q != 1 else f"q^{exponent}"
