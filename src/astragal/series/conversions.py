"""Series to and from sympy."""

from typing import Any

from astragal.base.errors import InputError, shortened
from astragal.functions.formulas import from_formula
from astragal.numbers.literals import is_formula
from astragal.numbers.number import Number
from astragal.series.graph import SeriesNode, terms
from astragal.series.polynomials import coefficient


def to_sympy(f: SeriesNode, order: int) -> Any:
    import sympy

    q, count = sympy.Symbol("q"), int((order - f._shift).ceil())
    p, shift = terms(f, count), Number(f._shift).to_sympy()
    known = sympy.Add(*(Number(coefficient(p, k)).to_sympy() * q ** (shift + k) for k in range(p.length())))
    return known if f._length is not None and f._length <= count else known + sympy.O(q ** (shift + count), q)


def from_sympy(expression: Any, q: Any, listed: type) -> Any:
    import sympy

    def leaf(x: Any) -> Any:
        if x.is_Symbol:
            return q
        if x.is_Order and x.point == (0,):
            return listed([], (q**0 * from_formula(x.expr, leaf)).valuation())
        raise _not_a_series(x)

    if not is_formula(expression) or len(expression.free_symbols) > 1:
        raise InputError("expected a sympy expression in one symbol; series in two variables are out of scope")
    for call in expression.atoms(sympy.Function):
        if type(call).__name__ not in ("exp", "log"):
            raise _not_a_series(call)
    return q**0 * from_formula(expression, leaf)


def _not_a_series(x: Any) -> InputError:
    return InputError(
        f"{shortened(str(x))} is not a series with rational coefficients; expand it with sympy's series first"
    )
