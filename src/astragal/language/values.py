"""What an expression may do with a value: its operators, its attributes, and loops over it."""

import ast
import operator
from collections.abc import Callable, Iterable, Iterator, Sized
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

from astragal.base.errors import InputError, suggestion
from astragal.base.limits import ITEMS, SYMBOLIC_POWER
from astragal.functions.formulas import in_declared_symbols
from astragal.numbers.graph import is_constant, is_resting, rational_of, refusal, standing_of, taken
from astragal.numbers.imports import given, is_binary_complex, is_binary_float
from astragal.numbers.literals import as_rational, is_formula
from astragal.numbers.number import Number, describe, read_operand, spelled_by
from astragal.numbers.records import Conjecture, Estimate
from astragal.numbers.standings import note
from astragal.numbers.typed import TypedDecimal
from astragal.series.series import Series

OPERATORS: dict[type, Callable[[Any, Any], Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.FloorDiv: operator.floordiv,
    ast.Mod: operator.mod,
    ast.Pow: operator.pow,
}

_items: ContextVar[list[int] | None] = ContextVar("items", default=None)
_SMALL_BITS = 4096  # a product of ints up to this size needs no look at the limit


def plain(value: Any) -> Any:
    """Return a value as expressions hold it: an exact integer as an int, and any other number as a Number."""
    if isinstance(value, int | str | tuple | Series | TypedDecimal):
        return value
    if not isinstance(value, Number):
        if is_binary_float(value) or is_binary_complex(value):
            return given(value)  # it comes from a plugin or a simulation: nothing says that it is exact
        if (rational := as_rational(value)) is None:
            return value
        value = Number(rational)
    rational = rational_of(value)
    return int(rational.p) if rational is not None and rational.q == 1 else value


def held(value: Any) -> Any:
    """Return a value that enters an expression. The decisions behind a number are noted, for the whole result."""
    return plain(taken(value) if isinstance(value, Number) and is_resting(value) else value)


def arithmetic(operation: Callable[[Any, Any], Any], left: Any, right: Any) -> Any:
    if isinstance(left, int) and isinstance(right, int):
        if operation in (operator.add, operator.sub) or (operation in (operator.mod, operator.floordiv) and right):
            return operation(left, right)
        if operation is operator.mul and left.bit_length() + right.bit_length() < _SMALL_BITS:
            return left * right
        return plain(operation(Number(left), right))
    if isinstance(left, list | tuple) or isinstance(right, list | tuple):
        return _on_sequences(operation, left, right)
    left, right = (held(in_declared_symbols(operand)) for operand in (left, right))
    if is_formula(left) or is_formula(right):
        return _on_formulas(operation, left, right)
    left, right = _with_text_read(left, right)
    for operand in (left, right):
        if not isinstance(operand, int | Number | Series):
            raise InputError(f"{describe(operand)} has no arithmetic{call_hint(operand)}")
    return held(operation(left, right))


def call_hint(value: Any) -> str:
    return "; call it with ()" if callable(value) else ""


def _on_formulas(operation: Callable[[Any, Any], Any], left: Any, right: Any) -> Any:
    if operation in (operator.mod, operator.floordiv):  # sympy's own rules for these are not to be trusted
        raise InputError("a formula has no remainder or floor; substitute into it first")
    if operation is operator.pow and not is_formula(right):
        SYMBOLIC_POWER.require(abs(int(right)))
    return plain(operation(_as_formula(left), _as_formula(right)))


def _as_formula(value: Any) -> Any:
    if is_formula(value):
        return value
    if isinstance(value, bool) or not isinstance(value, int | Number) or standing_of(Number(value)) != "exact":
        raise InputError(f"a formula in symbols cannot contain {describe(value)}")
    return Number(value).to_sympy()


def _on_sequences(operation: Callable[[Any, Any], Any], left: Any, right: Any) -> Any:
    if operation is operator.add and type(left) is type(right):
        ITEMS.require(len(left) + len(right))
    elif operation is operator.mul and (isinstance(left, int) or isinstance(right, int)):
        ITEMS.require(len(right) * left if isinstance(left, int) else len(left) * right)
    else:
        raise InputError("a list can only be joined to a list, or repeated")
    return operation(left, right)


def attribute(value: Any, name: str) -> Any:
    """Read a public attribute of one of Astragal's own types. Other libraries' methods can run strings as code."""
    value = Number(value) if type(value) is int else value
    kind = value if isinstance(value, type) else type(value)
    if not is_ours(kind):
        raise InputError(f"{describe(value)} has no attributes in an expression")
    public = [known for known in dir(value) if not known.startswith("_")]
    if name not in public:
        raise InputError(f"{kind.__name__} has no '{name}'{suggestion(name, public)}")
    return getattr(value, name)


def is_ours(kind_or_function: Any) -> bool:
    return kind_or_function.__module__.partition(".")[0] == "astragal"


@contextmanager
def counting_items() -> Iterator[None]:
    """Count the items of all loops inside against one limit, unless an outer evaluation does so already."""
    token = _items.set(_items.get() or [0])
    try:
        yield
    finally:
        _items.reset(token)


def looked_into(value: Any, part: str = "") -> Any:
    """The parts of a conjecture are no better than it is, though they are plain numbers and words."""
    if isinstance(value, Conjecture) and value.standing == "conjectured" and part not in ("standing", "evidence"):
        note("conjectured")
    return value


def comparable(value: Any) -> Any:
    value = in_declared_symbols(value)
    if callable(value) or is_formula(value) or isinstance(value, Estimate | Conjecture):
        raise InputError(f"{describe(value)} cannot be compared{call_hint(value)}")
    return value


def _with_text_read(left: Any, right: Any) -> tuple[Any, Any]:
    """Beside a number or a series, a string is the number that it spells."""
    if isinstance(left, str) and isinstance(right, int | Number | Series):
        return read_operand(left), right
    if isinstance(right, str) and isinstance(left, int | Number | Series):
        return left, read_operand(right)
    return left, right


def in_order(comparison: Callable[[Any, Any], Any], left: Any, right: Any) -> Any:
    for value, other in ((left, right), (right, left)):
        is_no_number = value is None or (isinstance(value, str) and spelled_by(value) is None)
        if is_no_number and isinstance(other, int | Number):
            raise InputError(f"{describe(value)} is not a number, so it is neither above nor below one")
    return comparison(*_with_text_read(left, right))


def is_equal(left: Any, right: Any) -> Any:
    """An expression holds a whole number as an int, which must warn as a Number does if it meets its own spelling."""
    for number, text in ((left, right), (right, left)):
        if type(number) is int and isinstance(text, str):
            return Number(number) == text
    return left == right


def truth(value: Any) -> bool:
    """Python takes any formula for true, even one that is zero."""
    value = in_declared_symbols(value)
    if is_formula(value):
        raise InputError("a formula is neither true nor false; substitute into it first")
    return bool(looked_into(value))


def is_same(left: Any, right: Any) -> bool:
    """Python's `is`. On two numbers it depends on how they are stored, so a variable cannot answer for its values."""
    for x, other in ((left, right), (right, left)):
        if isinstance(x, Number) and not is_constant(x) and not isinstance(other, bool | None):
            raise refusal(x, InputError("compare numbers with ==, not with 'is'"))
    return left is right


def items_of(value: Any) -> Iterator[Any]:
    if not isinstance(value, Iterable) or isinstance(value, str):
        raise InputError(f"cannot loop over {describe(value)}")
    count = _items.get() or [0]
    if isinstance(value, Sized):
        count[0] += len(value)
        ITEMS.require(count[0])
    for seen, item in enumerate(value):
        ITEMS.require(seen)
        yield held(item)
