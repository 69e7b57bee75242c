"""Identities in declared symbols, which sympy proves or a point refutes."""

import random
import re
from collections.abc import Mapping
from typing import Any

import sympy as sp

from astragal.base.errors import InputError
from astragal.language.values import as_symbolic
from astragal.paper.judge import Finding

_ASSUMPTIONS = {
    "real": {"real": True},
    "positive": {"positive": True},
    "integer": {"integer": True},
    "positive integer": {"integer": True, "positive": True},
}
_SAME_NAME = (
    "sqrt exp log sin cos tan cot sec csc asin acos atan sinh cosh tanh coth sech asinh acosh atanh gamma digamma"
)
_SAME_NAME += " zeta polylog erf erfc factorial binomial harmonic floor elliptic_k elliptic_e"
_POINTS = 12


def declared(kinds: Mapping[str, str]) -> dict[str, Any]:
    for name, kind in kinds.items():
        if not isinstance(kind, str) or kind not in _ASSUMPTIONS:
            raise InputError(f"the symbol {name} must be one of {', '.join(_ASSUMPTIONS)}")
    return {name: sp.Symbol(name, **_ASSUMPTIONS[kind]) for name, kind in kinds.items()}


def vocabulary() -> dict[str, Any]:
    """sympy's functions, wrapped so that no string reaches them."""
    functions = {name: getattr(sp, name) for name in _SAME_NAME.split()}
    functions |= {"abs": sp.Abs, "ceil": sp.ceiling, "rising": sp.rf, "lambertw": sp.LambertW}
    wrapped = {name: lambda *arguments, f=f: f(*map(as_symbolic, arguments)) for name, f in functions.items()}
    return wrapped | {"pi": sp.pi, "e": sp.E, "euler_gamma": sp.EulerGamma, "catalan": sp.Catalan}


def judge_identity(left: Any, right: Any, symbols: Mapping[str, Any]) -> Finding:
    sides = [_in_declared_symbols(as_symbolic(side), symbols) for side in (left, right)]
    difference, rng, agreeing = sides[0] - sides[1], random.Random(0), 0
    for _ in range(_POINTS):
        point = {symbol: _sample(symbol, rng) for symbol in symbols.values()}
        values = [side.subs(point).doit().evalf(60) for side in sides]
        if not all(value.is_Number and value.is_finite for value in values):
            continue  # outside the real domain of a side
        if _is_not_zero(difference.subs(point).doit()):
            where = ", ".join(f"{symbol} = {value}" for symbol, value in point.items())
            return Finding(
                "false", f"at {where}: " * bool(where) + f"the value is {values[0].evalf(8)}, not {values[1].evalf(8)}"
            )
        agreeing += bool(abs(values[0] - values[1]) <= max(1, *map(abs, values)) / 10**40)
    if difference == 0 or sp.simplify(difference) == 0:
        return Finding("exact", "proved by sympy, wherever both sides are defined")
    return (
        Finding("agrees", f"at {agreeing} points, to 40 digits, unproved")
        if agreeing
        else Finding("undecided", "no point could be tried")
    )


def _is_not_zero(constant: Any) -> bool:
    try:
        return bool(constant.evalf(15, strict=True, maxn=2000) != 0)
    except sp.PrecisionExhausted:
        return False


def _in_declared_symbols(side: Any, symbols: Mapping[str, Any]) -> Any:
    """A game's formula has symbols of its own: match them by name, so that w_{\\infty} is w_infty."""
    names = {symbol: re.sub(r"\W", "", str(symbol)) for symbol in side.free_symbols}
    if missing := sorted(set(names.values()) - set(symbols)):
        raise InputError(f"declare {', '.join(missing)} in 'symbols'")
    return side.xreplace({symbol: symbols[name] for symbol, name in names.items()})


def _sample(symbol: Any, rng: random.Random) -> Any:
    size = (
        sp.Integer(rng.randint(1, 12)) if symbol.is_integer else sp.Rational(rng.randint(1, rng.choice([28, 300])), 29)
    )
    return size if symbol.is_positive or rng.random() < 0.5 else -size
