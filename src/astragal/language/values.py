"""What an expression may do with a value: its operators, its attributes, and loops over it."""

import ast
import operator
import sys
from collections.abc import Callable, Iterable, Iterator, Sized
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

from astragal.base.errors import InputError, suggestion
from astragal.base.limits import ITEMS, SYMBOLIC_POWER
from astragal.numbers.literals import as_rational
from astragal.numbers.number import Number, describe
from astragal.numbers.printed import given
from astragal.numbers.records import Conjecture, Estimate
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
_standings: ContextVar[set[str] | None] = ContextVar("standings", default=None)


def plain(value: Any) -> Any:
    """Return a value as expressions hold it: an exact integer as an int, and any other number as a Number."""
    if isinstance(value, int | str | tuple | Series):
        return value
    if isinstance(value, float) or (hasattr(value, "_mpf_") and not hasattr(value, "free_symbols")):
        value = given(value)  # it comes from a plugin or a simulation: nothing says that it is exact
    if not isinstance(value, Number):
        if (rational := as_rational(value)) is None:
            return value
        value = Number(rational)
    if value._rational is None:
        note_standings([value.standing])
    return int(value._rational.p) if value._rational is not None and value._rational.q == 1 else value


def arithmetic(operation: Callable[[Any, Any], Any], left: Any, right: Any) -> Any:
    if isinstance(left, int) and isinstance(right, int):
        if operation in (operator.add, operator.sub) or (operation in (operator.mod, operator.floordiv) and right):
            return operation(left, right)
        if operation is operator.mul and left.bit_length() + right.bit_length() < 4096:
            return left * right
        return plain(operation(Number(left), right))
    if isinstance(left, list | tuple) or isinstance(right, list | tuple):
        return _on_sequences(operation, left, right)
    left, right = plain(left), plain(right)
    if is_symbolic(left) or is_symbolic(right):
        if operation is operator.pow and not is_symbolic(right):
            SYMBOLIC_POWER.require(abs(int(right)))
        return plain(operation(as_symbolic(left), as_symbolic(right)))
    for operand in (left, right):
        if not isinstance(operand, int | Number | Series):
            raise InputError(f"{describe(operand)} has no arithmetic" + "; call it with ()" * callable(operand))
    return plain(operation(left, right))


def is_symbolic(value: Any) -> bool:
    """Is this a sympy expression? Asking does not import sympy."""
    return (sympy := sys.modules.get("sympy")) is not None and isinstance(value, sympy.Expr)


def as_symbolic(value: Any) -> Any:
    if is_symbolic(value):
        return value
    if isinstance(value, bool) or not isinstance(value, int | Number) or Number(value).standing != "exact":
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


def is_ours(kind: type) -> bool:
    return kind.__module__.startswith("astragal.")


@contextmanager
def counting_items() -> Iterator[None]:
    """Count the items of all loops inside against one limit, unless an outer evaluation does so already."""
    token = _items.set(_items.get() or [0])
    try:
        yield
    finally:
        _items.reset(token)


@contextmanager
def noting_standings() -> Iterator[set[str]]:
    """Collect the standings of the numbers that expressions inside use, since a truth value has none of its own."""
    token = _standings.set(seen := set[str]())
    try:
        yield seen
    finally:
        _standings.reset(token)


def note_standings(standings: Iterable[str]) -> None:
    if (seen := _standings.get()) is not None:
        seen.update(standings)


def comparable(value: Any) -> Any:
    if callable(value) or is_symbolic(value) or isinstance(value, Estimate | Conjecture):
        raise InputError(f"{describe(value)} cannot be compared" + "; call it with ()" * callable(value))
    return value


def items_of(value: Any) -> Iterator[Any]:
    if not isinstance(value, Iterable) or isinstance(value, str):
        raise InputError(f"cannot loop over {describe(value)}")
    count = _items.get() or [0]
    if isinstance(value, Sized):
        count[0] += len(value)
        ITEMS.require(count[0])
    for seen, item in enumerate(value):
        ITEMS.require(seen)
        yield plain(item)
