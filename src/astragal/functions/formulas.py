"""sympy's formulas, to and from Astragal's values. sympy only carries them: nothing is simplified there."""

import operator
import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from functools import reduce
from typing import Any

from astragal.base.errors import DomainError, InputError, shortened
from astragal.functions.table import ROWS
from astragal.numbers import arithmetic, complexes
from astragal.numbers.graph import (
    arguments_of,
    is_constant,
    nodes_under,
    operation_of,
    rational_of,
    require_constant,
)
from astragal.numbers.imports import given, value_of_formula
from astragal.numbers.literals import is_formula
from astragal.numbers.number import Number, apply, formula_of
from astragal.numbers.pairs import I
from astragal.numbers.standings import Graded
from astragal.numbers.tape import SYMBOL, VARIABLE


def _largest(*values: Any) -> Number:
    if not all(isinstance(value, Number) for value in values):
        raise InputError("a formula with Max or Min needs numbers")
    if any(value.is_infinite for value in values):
        return max(values)
    return reduce(lambda x, y: apply(arithmetic.LARGER, x, y), values)


_ARITHMETIC: dict[str, Any] = {
    "Add": lambda *terms: reduce(operator.add, terms),
    "Mul": lambda *factors: reduce(operator.mul, factors),
    "Pow": operator.pow,
    "Abs": abs,
    "Max": _largest,
    "Min": lambda *values: -_largest(*(-value for value in values)),
    "ImaginaryUnit": I,
}
_RELATIONS = {
    "Equality": operator.eq,
    "Unequality": operator.ne,
    "StrictLessThan": operator.lt,
    "LessThan": operator.le,
    "StrictGreaterThan": operator.gt,
    "GreaterThan": operator.ge,
}
_CONNECTIVES = {"And": all, "Or": any, "BooleanTrue": all, "BooleanFalse": any}  # the last two have no parts


_declared: ContextVar[Mapping[str, Number] | None] = ContextVar("declared", default=None)
_provisos: ContextVar[list[Any] | None] = ContextVar("provisos", default=None)
_to_plugins = ContextVar("formulas to plugins", default=False)


@contextmanager
def declaring(symbols: Mapping[str, Number]) -> Iterator[None]:
    """Inside an identity, these numbers are what a formula's symbols of the same names stand for."""
    token = _declared.set(symbols)
    try:
        yield
    finally:
        _declared.reset(token)


@contextmanager
def collecting_provisos() -> Iterator[list[Any]]:
    """Give the formulas that the work inside has taken to be positive."""
    formulas: list[Any] = []
    token = _provisos.set(formulas)
    try:
        yield formulas
    finally:
        _provisos.reset(token)


def take_as_positive(*formulas: Any) -> None:
    """Say that an answer in symbols holds only where these are positive."""
    if (provisos := _provisos.get()) is not None:
        provisos += [formula for formula in formulas if formula.free_symbols and not formula.is_positive]


@contextmanager
def giving_formulas_to_plugins() -> Iterator[None]:
    """Inside, a plugin's function gets a formula in place of each function of the declared symbols."""
    token = _to_plugins.set(True)
    try:
        yield
    finally:
        _to_plugins.reset(token)


def plugins_get_formulas() -> bool:
    return _to_plugins.get()


def are_symbols_declared() -> bool:
    return _declared.get() is not None


def in_declared_symbols(value: Any) -> Any:
    """Inside an identity, return a formula as a Number. Its w_{\\infty} is w_infty. Anything else stays as it is."""
    symbols = _declared.get()
    if symbols is None or not is_formula(value):
        return value

    def leaf(part: Any) -> Number:
        if not part.is_Symbol:
            raise no_value(part)
        if (name := re.sub(r"\W", "", str(part))) not in symbols:
            raise InputError(f"declare {name} in 'symbols'")
        return symbols[name]

    return from_formula(value, leaf)


def with_formulas(value: Any) -> Any:
    """Return a number, or dictionaries of them, with a formula in place of each function of declared symbols."""
    if isinstance(value, Mapping):
        return {key: with_formulas(item) for key, item in value.items()}
    return value.to_sympy() if isinstance(value, Number) and not is_constant(value) else value


def from_formula(formula: Any, leaf: Callable[[Any], Any]) -> Any:
    """Redo a formula in our own arithmetic. `leaf` gives the value of a symbol, or of anything else that has no row."""
    if formula.is_Rational:
        return Number(formula)
    if formula.is_Float:
        return given(formula)
    if formula.is_infinite and formula.is_extended_real:
        return Number(float(formula))
    if formula.is_Piecewise:
        return _chosen_case(formula, leaf)
    name = {"Exp1": "E", "Pi": "pi"}.get(type(formula).__name__, type(formula).__name__)
    known = _ARITHMETIC | {found.sympy: found.value for found in ROWS.values()}
    if name not in known:
        return leaf(formula)
    if not formula.args:
        return known[name]
    try:
        return known[name](*(from_formula(argument, leaf) for argument in formula.args))
    except TypeError:  # sympy's function takes more than ours, as its LambertW does
        return leaf(formula)


def _chosen_case(formula: Any, leaf: Callable[[Any], Any]) -> Any:
    """Only the first case that holds is evaluated, since another may have no value there."""
    for value, condition in formula.args:
        if _holds(condition, leaf):
            return from_formula(value, leaf)
    raise DomainError(f"no case of {shortened(str(formula))} holds")


def _holds(condition: Any, leaf: Callable[[Any], Any]) -> bool:
    name = type(condition).__name__
    if name in _CONNECTIVES:
        return _CONNECTIVES[name](_holds(part, leaf) for part in condition.args)
    if name not in _RELATIONS:
        raise no_value(condition)
    sides = [from_formula(side, leaf) for side in condition.args]
    if not all(isinstance(side, Number) for side in sides):
        raise InputError(f"a formula with cases needs numbers, to decide whether {shortened(str(condition))}")
    return _RELATIONS[name](*sides)


def no_value(formula: Any) -> InputError:
    if formula.is_Symbol:
        return InputError(f"give a value for {formula}")
    return InputError(f"{shortened(str(formula))} is not made of arithmetic and Astragal's functions")


def substitute(formula: Any, **values: Any) -> Any:
    """A sympy formula, made of arithmetic and Astragal's functions, at these values of its symbols: numbers, or series.

    >>> from sympy import Symbol
    >>> substitute(1 / (1 + Symbol("p") ** 2), p=0.5)
    4/5 (exact)
    """

    def leaf(part: Any) -> Any:
        value = values.get(str(part)) if part.is_Symbol else None
        if value is None:
            raise no_value(part)
        return value if isinstance(value, Graded) else Number(value)

    if is_formula(formula):
        return from_formula(formula, leaf)
    if are_symbols_declared():  # arithmetic has already put their values in
        raise InputError("in an identity, substitute into a game's formula itself, and do the arithmetic afterwards")
    return Number(formula)


value_of_formula.register(object, substitute)

_OPERATORS: dict[Any, Callable[..., Any]] = {
    arithmetic.SUM: operator.add,
    arithmetic.DIFFERENCE: operator.sub,
    arithmetic.PRODUCT: operator.mul,
    arithmetic.QUOTIENT: operator.truediv,
    arithmetic.NEGATIVE: operator.neg,
    arithmetic.RATIONAL_POWER: lambda x, exponent: x ** Number(exponent).to_sympy(),
    arithmetic.REAL_POWER: operator.pow,
    arithmetic.ABSOLUTE: abs,
    complexes.RECTANGULAR: lambda x, y: x + y * I.to_sympy(),
    complexes.MODULUS: lambda x, y: abs(x + y * I.to_sympy()),
    complexes.REAL_PART: lambda z: z.as_real_imag()[0],
    complexes.IMAGINARY_PART: lambda z: z.as_real_imag()[1],
    complexes.COMPLEX_POWER: operator.pow,
}


@formula_of.register
def _formula_of_number(x: Number) -> Any:
    import sympy

    formulas: dict[int, Any] = {}
    for step in nodes_under(x, lambda step: operation_of(step) is VARIABLE):
        operation = operation_of(step)
        arguments = [formulas.get(id(a), a) for a in arguments_of(step)]
        found = ROWS.get(operation.name) if operation else None
        if rational_of(step) is not None:
            formulas[id(step)] = step.to_sympy()
        elif operation is SYMBOL:
            formulas[id(step)] = sympy.Symbol(arguments[1], **_ASSUMPTIONS[arguments[2]])
        elif any(isinstance(argument, Number) for argument in arguments):  # the variable of a traced function
            break
        elif operation in _OPERATORS:
            formulas[id(step)] = _OPERATORS[operation](*arguments)
        elif found and found.sympy:
            theirs = getattr(sympy, found.sympy)
            formulas[id(step)] = theirs(*arguments) if arguments else theirs
        else:
            break
    if id(x) not in formulas:
        require_constant(x)
    return formulas[id(x)]


_ASSUMPTIONS = {
    "real": {"real": True},
    "positive": {"positive": True},
    "integer": {"integer": True},
    "positive integer": {"integer": True, "positive": True},
}
