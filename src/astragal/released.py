"""All that keeps the pickles and imports of release 0.1 working. Nothing else knows its layout.

Those pickles name modules, classes and private functions. Today's name an operation by its registered name.
"""

import sys
from collections.abc import Callable
from functools import partial
from importlib import import_module
from types import ModuleType, SimpleNamespace
from typing import Any

from astragal.base.graphs import Place, rebuilt
from astragal.numbers.number import Number, inf, unpickled
from astragal.numbers.operation import operation_named
from astragal.numbers.standings import keeps_standing
from astragal.series.graph import series_operation_named
from astragal.series.nodes import make
from astragal.series.series import Series

# Modules that are gone, and where their contents went.
_MOVED = {
    **{f"numbers.{name}": f"analysis.{name}" for name in "extrema function integrals roots sums tails".split()},
    **{f"numbers.{name}": f"guess.{name}" for name in "fit identify relations".split()},
    **{f"series.{name}": f"guess.{name}" for name in "congruences equations explore growth product_form".split()},
    "numbers.functions": "functions",
    "numbers.rational_values": "functions",
    "numbers.special": "functions",
    "files.atlas": "paper.atlas",
    "paper.cells": "present.cells",
    "paper.claims": "claims.check",
}

# Modules that are still there, but have lost names.
_THINNED = """numbers numbers.arithmetic numbers.graph numbers.number numbers.records series series.factored series.graph
series.operations games""".split()

_GAMES = "battle branching countdown custom daleks".split()  # which `import astragal` used to import

# What `import *` still gives from three of them.
_ONCE_EXPORTED = {
    "numbers": """acos acosh agm argmax argmin asin asinh atan atanh bernoulli binomial catalan ceil cos cosh cot coth csc
    derivative digamma e elliptic_e elliptic_k erf erfc euler_gamma exp factorial fit floor gamma harmonic hypergeometric
    identify infinite_product infinite_sum integral lambertw log maximum minimum pi polylog relation rising roots sec sech
    sin sinh sqrt substitute tan tanh zeta""",
    "series": """congruences explore growth_law guess_algebraic guess_formula guess_product guess_q_difference
    guess_recurrence product_exponents series_relations sign_pattern eta eta_quotient euler jacobi_product lambert
    pochhammer qbinomial qproduct qsum theta theta2 theta3 theta4""",
    "games": "Battle Branching Countdown Daleks DaleksBoard Game",
}

# The operations on numbers, by the name of the function that gave their balls.
_ON_NUMBERS = {
    "add": "sum",
    "sub": "difference",
    "mul": "product",
    "quotient": "quotient",
    "neg": "negative",
    "rational_power": "rational power",
    "_real_power": "real power",
    "_absolute": "abs",
    "_floor": "floor",
    "_larger": "max",
    "_binomial": "binomial",
    "_rising": "rising",
    "_interval": "given",
    "_stable": "stable",
    "hull": "variable",
    "_derivative": "derivative",
    "_newton": "root",
    "_rough_maximum": "rough maximum",
    "_rigorous": "integral",
    "_capped": "middle of an integral",
    "_numerical_end": "end of an integral",
    "_extrapolated": "extrapolated sum",
    "_geometric": "geometric sum",
    "_rational_sum": "rational sum",
    "_rational_product": "rational product",
    "_geometric_product": "geometric product",
    "_partial_sums": "partial sums",
    "_enclosure": "countdown enclosure",
    "_greatest_root": "greatest root",
    "_longer": "branching longer",
    "_length": "branching length",
    "_tail_constant": "branching tail constant",
    "_moment": "branching moment",
    "_limit": "daleks limit",
    "_row": "daleks row",
    "_lower_bound": "daleks lower bound",
}
# Two operations took the name of a function or a constant as their first argument.
_BY_FIRST_ARGUMENT = ("on_balls", "_constant")
_RENAMED_ROWS = {"log": "ln", "hypergeometric": "pfq", "const_euler": "euler_gamma", "const_catalan": "catalan"}

# The operations on series, by the name of their function.
_ON_SERIES = {
    **{name: name for name in "listed expanded added multiplied raised inverted rooted dropped reduced".split()},
    **{name: name for name in "dissected differentiated composed exponential logarithm".split()},
    "_theta": "theta",
    "_sum": "sum",
    "_product": "product",
    "_lambert": "lambert",
    "limit_terms": "daleks limit",
    "row_terms": "daleks row",
    "lower_bound_terms": "daleks lower bound",
}

# Functions that a pickle names, but that are never called again.
_RETIRED = {
    *_ON_NUMBERS,
    *_BY_FIRST_ARGUMENT,
    *_ON_SERIES,
    *"_on_rationals _exact_binomial _euler_term _factor _products_at _limit_at".split(),
}


def _old_number(rows: list[tuple[Any, Any]]) -> Number:
    def converted(old: Any, arguments: Any) -> tuple[Any, list[Any]]:
        if old is None:
            return None, list(arguments)
        if old.ball.__name__ in _BY_FIRST_ARGUMENT:
            return operation_named(_RENAMED_ROWS.get(arguments[0], arguments[0])), arguments[1:]
        return operation_named(_ON_NUMBERS[old.ball.__name__]), arguments

    return unpickled([converted(*row) for row in rows])


def _old_series(kind: type, rows: list[dict[str, Any]]) -> Series:
    return rebuilt([(row, row["_arguments"]) for row in rows], _old_series_node)


@keeps_standing
def _old_series_node(row: dict[str, Any], arguments: list[Any]) -> Series:
    from astragal.series import products, sums

    name = _ON_SERIES[row["_operation"].__name__]
    parts = {key: row[f"_{key}"] for key in ("shift", "known", "length", "modulus", "denominator")}
    if isinstance(row["_at"], partial) and len(row["_at"].args[0]) == 1:  # an infinite product of one monomial
        (first,), ratio = row["_at"].args
        return make(products.POCHHAMMER, first, ratio, denominator=int(first[0].q * ratio[0].q))
    if name == "sum":
        indices, term = arguments
        start = -inf if indices.start is None else indices.start
        return sums.qsum(lambda n: sum(Number(c) * n**k for k, c in enumerate(indices.coefficients)), term, start)
    if name == "product":
        indices, factor = arguments
        is_pochhammer = isinstance(factor, partial) and factor.func.__module__ == __name__
        return products.pochhammer(*factor.args) if is_pochhammer else sums.multiplied(indices, factor)
    return make(series_operation_named(name), *arguments, **parts)


def _restore_branching(game: Any, state: dict[str, Any]) -> None:
    """A game used to hold its chances itself."""
    from astragal.games.branching.faces import Faces

    if "_chances" in state:
        state = {"start": state["start"], "_die": Faces(state["_chances"]), "_rests_on": state.get("_rests_on")}
    vars(game).update(state)


_REPLACED = {
    "Operation": SimpleNamespace,  # its old fields are read once, by `_old_number`
    "_Place": Place,
    "_rebuilt": _old_number,
    "rebuilt": _old_series,
}


def _retired(name: str) -> Callable[..., Any]:
    def function() -> None:
        """A stand-in, which only has to have the name."""

    function.__name__ = name
    return function


def _found(module: str, name: str) -> Any:
    if name in _REPLACED:
        return _REPLACED[name]
    if name in _RETIRED:
        return _retired(name)
    if module in _MOVED and not name.startswith("__"):
        contents = vars(import_module(f"astragal.{_MOVED[module]}"))
        if name in contents:
            return contents[name]
    if module == "games" and name in _GAMES:
        return import_module(f"astragal.games.{name}")
    package = import_module("astragal")
    if name in package.__all__:
        return getattr(package, name)
    raise AttributeError(f"module 'astragal.{module}' has no attribute '{name}'")


def _answer_for_lost_names(*modules: str) -> None:
    for module in modules:
        vars(sys.modules[f"astragal.{module}"])["__getattr__"] = partial(_found, module)


def keep_old_names_in(module: str) -> None:
    """For a module that is imported on first use, and so is not there yet for `keep_old_names`."""
    if module == "games.branching":
        import_module("astragal.games.branching").Branching.__setstate__ = _restore_branching
    elif module == "games.daleks":
        _answer_for_lost_names("games.daleks.expansion", "games.daleks.game")
    else:
        _answer_for_lost_names(module)


def keep_old_names() -> None:
    for module in _MOVED:
        sys.modules[f"astragal.{module}"] = ModuleType(f"astragal.{module}")
    _answer_for_lost_names(*_MOVED, *_THINNED)
    for module, names in _ONCE_EXPORTED.items():
        contents = vars(import_module(f"astragal.{module}"))
        contents.setdefault("__all__", []).extend(names.split())
