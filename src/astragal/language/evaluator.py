"""Walking an expression's tree. It can reach the names that it is handed, and nothing else."""

from __future__ import annotations

import ast
import operator
import warnings
from collections import ChainMap
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from contextvars import ContextVar
from functools import partial
from inspect import Parameter, Signature
from types import FunctionType
from typing import Any

from astragal.base.errors import AstragalError, InputError, LimitError, placed, shortened
from astragal.functions.formulas import in_declared_symbols, plugins_get_formulas, with_formulas
from astragal.functions.table import ROWS
from astragal.language import advice
from astragal.language.builtins import BUILTINS
from astragal.language.short_names import series_named
from astragal.language.syntax import Source
from astragal.language.values import (
    OPERATORS,
    arithmetic,
    attribute,
    comparable,
    counting_items,
    held,
    in_order,
    is_equal,
    is_ours,
    is_same,
    items_of,
    looked_into,
    truth,
)
from astragal.numbers.literals import is_formula
from astragal.numbers.number import Number, describe

Names = Mapping[str, Any]

_COMPARISONS: dict[type, Callable[[Any, Any], Any]] = {
    ast.Eq: is_equal,
    ast.NotEq: lambda left, right: not is_equal(left, right),
    ast.Lt: partial(in_order, operator.lt),
    ast.LtE: partial(in_order, operator.le),
    ast.Gt: partial(in_order, operator.gt),
    ast.GtE: partial(in_order, operator.ge),
    ast.Is: is_same,
    ast.IsNot: lambda left, right: not is_same(left, right),
    ast.In: lambda item, items: any(is_equal(item, other) for other in items_of(items)),
    ast.NotIn: lambda item, items: not any(is_equal(item, other) for other in items_of(items)),
}
_quoted: ContextVar[AstragalError | None] = ContextVar("quoted", default=None)


def extended(names: Names, *inner: Names) -> Names:
    """Return the names with others in front; the last of those wins."""
    return ChainMap(*inner[::-1], *(names.maps if isinstance(names, ChainMap) else [names]))  # type: ignore[arg-type]


class Expression:
    """A parsed expression, to be evaluated any number of times."""

    def __init__(self, text: str) -> None:
        self.source = Source(text)

    def evaluate(self, names: Names) -> Any:
        try:
            with counting_items():
                value = self.value(self.source.tree, names)
                return tuple(items_of(value)) if isinstance(value, Iterator) else value
        except RecursionError:
            raise LimitError(f"in '{shortened(self.source.text)}': functions call each other too deeply") from None

    def constants(self) -> Iterator[Any]:
        """Yield the value of each part that is only arithmetic on numbers, such as 10^6."""
        for node in ast.walk(self.source.tree):
            if isinstance(node, ast.Name | ast.BinOp) and self._is_arithmetic(node):
                with suppress(AstragalError):
                    yield self.value(node, {})

    def _is_arithmetic(self, node: ast.AST) -> bool:
        return all(part.id in self.source.literals for part in ast.walk(node) if isinstance(part, ast.Name))

    def value(self, node: ast.expr, names: Names) -> Any:
        try:
            return self._value(node, names)
        except (RecursionError, MemoryError):
            raise
        except Exception as error:
            # Anything else comes from a call or an operator that was given the wrong things, or from a plugin.
            ours = error if isinstance(error, AstragalError) else InputError(_cause(error))
            if ours is not _quoted.get():  # only the innermost part is quoted
                _quoted.set(ours)
                if not isinstance(node, ast.Name):
                    placed(ours, f"in '{self.source.quote(node)}'")
            raise ours from (None if ours is error else error)

    def _value(self, node: ast.expr, names: Names) -> Any:
        match node:
            case ast.Name(id=name):
                if name in self.source.literals:
                    return self.source.literals[name]
                if self.source.spellings and self.source.spellings[node] in names:
                    name = self.source.spellings[node]
                if name not in names and (short := series_named(name)) is not None:
                    return short
                if name not in names:
                    raise InputError(f"unknown name '{name}'{advice.for_a_name(name, names)}")
                return held(names[name])
            case ast.BinOp():
                return self._chain(node, names)
            case ast.Call():
                return self._call(node, names)
            case ast.Constant(value=constant):
                return constant
            case ast.Attribute():
                return held(attribute(looked_into(self.value(node.value, names), node.attr), node.attr))
            case ast.UnaryOp(op=ast.Not()):
                return not truth(self.value(node.operand, names))
            case ast.UnaryOp():
                sign = -1 if isinstance(node.op, ast.USub) else 1
                return arithmetic(operator.mul, sign, self._scalar(node.operand, names))
            case ast.Compare():
                return self._compare(node, names)
            case ast.BoolOp():
                for operand in node.values[:-1]:
                    if truth(value := self.value(operand, names)) == isinstance(node.op, ast.Or):
                        return value
                return self.value(node.values[-1], names)
            case ast.IfExp():
                return self.value(node.body if truth(self.value(node.test, names)) else node.orelse, names)
            case ast.Subscript(value=ast.Name(id=name)) if self._is_unknown(node.value, names):
                items = node.slice.elts if isinstance(node.slice, ast.Tuple) else [node.slice]
                inside = [self.source.quote(item) for item in items]
                raise InputError(f"unknown name '{name}'{advice.for_brackets(name, inside, names)}")
            case ast.Subscript(value=ast.Name(id=name)) if isinstance(names.get(name), FunctionType):
                raise InputError(f"a function takes round brackets; write {name}({self.source.quote(node.slice)})")
            case ast.Subscript():
                return held(looked_into(self.value(node.value, names))[self.value(node.slice, names)])
            case ast.Slice():
                return slice(*(part and self.value(part, names) for part in (node.lower, node.upper, node.step)))
            case ast.Tuple():
                return tuple(self._spread(node.elts, names))
            case ast.List():
                return list(self._spread(node.elts, names))
            case ast.Dict():
                return self._dictionary(node, ((k, v, names) for k, v in zip(node.keys, node.values) if k))
            case ast.GeneratorExp():
                return (self.value(node.elt, scope) for scope in self._loops(node.generators, names))
            case ast.ListComp():
                return [self.value(node.elt, scope) for scope in self._loops(node.generators, names)]
            case ast.DictComp():
                return self._dictionary(node, ((node.key, node.value, s) for s in self._loops(node.generators, names)))
            case ast.Lambda():
                return Lambda(self, node.body, [argument.arg for argument in node.args.args], names)
        raise InputError("this is not allowed here")

    def _dictionary(self, node: ast.expr, entries: Iterable[tuple[ast.expr, ast.expr, Names]]) -> dict[Any, Any]:
        pairs = [(self.value(key, scope), self.value(value, scope)) for key, value, scope in entries]
        dictionary = dict(pairs)
        if len(dictionary) < len(pairs):  # as when two rolls lead to one state
            place = self.source.quote(node)
            warnings.warn(f"in '{place}': a repeated key counts once; Counter(…) counts each", stacklevel=1)
        return dictionary

    def _is_unknown(self, node: Any, names: Names) -> bool:
        spellings = node.id, self.source.spellings.get(node, node.id)
        is_known = node.id in self.source.literals or series_named(node.id) is not None
        return not is_known and not any(name in names for name in spellings)

    def _scalar(self, node: ast.expr, names: Names) -> Any:
        if isinstance(value := self.value(node, names), list | tuple):
            raise InputError("a list has no sign")
        return value

    def _chain(self, node: ast.expr, names: Names) -> Any:
        steps = []
        while isinstance(node, ast.BinOp):
            steps.append((OPERATORS[type(node.op)], node.right))
            node = node.left
        value = self.value(node, names)
        for operation, right in reversed(steps):
            value = arithmetic(operation, value, self.value(right, names))
        return value

    def _call(self, node: ast.Call, names: Names) -> Any:
        function = self.value(node.func, names)
        if not callable(function):
            raise InputError(f"{describe(function)} is not a function; write a product with *")
        if function is BUILTINS["sum"] and (total := self._sum_with_varying_ends(node, names)) is not None:
            return total
        keywords = {keyword.arg: self.value(keyword.value, names) for keyword in node.keywords if keyword.arg}
        arguments = list(self._spread(node.args, names))
        if any(map(is_formula, arguments)) and _takes_numbers(function):
            arguments = [in_declared_symbols(argument) for argument in arguments]
        elif plugins_get_formulas() and isinstance(function, FunctionType) and not is_ours(function):
            arguments = [with_formulas(argument) for argument in arguments]
        return held(function(*arguments, **keywords))

    def _sum_with_varying_ends(self, node: ast.Call, names: Names) -> Number | None:
        """Read sum(t for j in range(a, b)) as a finite_sum, if an end uses the index of an outer sum."""
        if (loop := _one_loop_over_a_range(node)) is None or names.get("range") is not BUILTINS["range"]:
            return None
        term, index, bounds = loop
        *_, start, stop = 0, *(self.value(bound, names) for bound in bounds)
        if not (ends := [end for end in (start, stop) if isinstance(end, Number)]):
            return None
        from astragal.analysis.sequences import varies_in_whole_numbers  # a plain question starts without these
        from astragal.analysis.sums import finite_sum

        if not any(map(varies_in_whole_numbers, ends)):
            return None
        return finite_sum(Lambda(self, term, [index], names), start, stop - 1)

    def _compare(self, node: ast.Compare, names: Names) -> bool:
        left = self.value(node.left, names)
        for comparison, operand in zip(node.ops, node.comparators):
            right = self.value(operand, names)
            asks_if_found = left is None or right is None
            read = looked_into if asks_if_found else comparable
            if not _COMPARISONS[type(comparison)](read(left), read(right)):
                return False
            left = right
        return True

    def _spread(self, nodes: Iterable[ast.expr], names: Names) -> Iterator[Any]:
        for node in nodes:
            if isinstance(node, ast.Starred):
                yield from items_of(self.value(node.value, names))
            else:
                yield self.value(node, names)

    def _loops(self, loops: list[ast.comprehension], names: Names) -> Iterator[Names]:
        loop, *inner = loops
        for item in items_of(self.value(loop.iter, names)):
            scope = extended(names, dict(_bindings(loop.target, item)))
            if all(truth(self.value(condition, scope)) for condition in loop.ifs):
                yield from self._loops(inner, scope) if inner else [scope]


def _one_loop_over_a_range(call: ast.Call) -> tuple[ast.expr, str, list[ast.expr]] | None:
    """Return the term, the index and the one or two bounds."""
    if len(call.args) != 1 or call.keywords or not isinstance(items := call.args[0], ast.GeneratorExp | ast.ListComp):
        return None
    match items.generators:
        case [ast.comprehension(ast.Name(index), ast.Call(ast.Name("range"), bounds, []), [])]:
            is_plain = len(bounds) in (1, 2) and not any(isinstance(bound, ast.Starred) for bound in bounds)
            return (items.elt, index, bounds) if is_plain else None
    return None


def _takes_numbers(function: Any) -> bool:
    return function is abs or any(function is found.value for found in ROWS.values())


def _bindings(target: Any, value: Any) -> Iterator[tuple[str, Any]]:
    if isinstance(target, ast.Name):
        if target.id[1:].isdigit() and target.id[0] == "_":
            raise InputError("a number cannot be a loop's variable")
        yield target.id, value
        return
    parts = list(items_of(value))
    if len(parts) != len(target.elts):
        raise InputError(f"expected {len(target.elts)} values to unpack, not {len(parts)}")
    for part, item in zip(target.elts, parts):
        yield from _bindings(part, item)


def _cause(error: Exception) -> str:
    if isinstance(error, KeyError):
        return f"there is no entry {shortened(str(error))}"
    text = shortened(str(error).replace(".__init__()", "()").replace(".__new__()", "()"), 200)
    return text if isinstance(error, TypeError | IndexError) else f"{type(error).__name__}: {text}"


class Lambda:
    """A function written in an expression."""

    def __init__(self, expression: Expression, body: ast.expr, parameters: list[str], names: Names) -> None:
        self._expression, self._body, self._parameters, self._names = expression, body, parameters, names

    @property
    def __signature__(self) -> Signature:
        """From this, `qsum` counts its indices."""
        return Signature([Parameter(f"x{k}", Parameter.POSITIONAL_ONLY) for k in range(len(self._parameters))])

    def __call__(self, *arguments: Any) -> Any:
        if len(arguments) != len(self._parameters):
            raise InputError(f"the function takes ({', '.join(self._parameters)}), but was given {len(arguments)}")
        return self._expression.value(self._body, extended(self._names, dict(zip(self._parameters, arguments))))
