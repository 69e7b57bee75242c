"""Series to and from sympy."""

from math import prod
from typing import Any

from astragal.base.errors import InputError, shortened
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

    def converted(x: Any) -> Any:
        if x.is_Rational or x.is_Symbol:
            return q if x.is_Symbol else q**0 * x
        if x.is_Add or x.is_Mul:
            return (sum if x.is_Add else prod)(converted(argument) for argument in x.args)
        if x.is_Pow and x.exp.is_Rational:
            return converted(x.base) ** x.exp
        if isinstance(x, sympy.exp | sympy.log):
            return getattr(converted(x.args[0]), type(x).__name__)()
        if x.is_Order and x.point == (0,):
            return listed([], converted(x.expr).valuation())
        raise InputError(
            f"{shortened(str(x))} is not a series with rational coefficients; expand it with sympy's series first"
        )

    if not isinstance(expression, sympy.Expr) or len(expression.free_symbols) > 1:
        raise InputError("expected a sympy expression in one symbol; series in two variables are out of scope")
    return converted(expression)
