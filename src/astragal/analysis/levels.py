"""How deep sums and integrals may stand inside one another. Each level that is coupled multiplies the work."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from astragal.analysis.summation import FINITE_SUM, SUM
from astragal.base.errors import LimitError
from astragal.base.limits import COUPLED_LEVELS, NESTED_LEVELS
from astragal.numbers import tape
from astragal.numbers.graph import arguments_of
from astragal.numbers.number import Number
from astragal.numbers.operation import Operation

_depth = ContextVar("depth", default=0)


class TooCoupled(LimitError):
    """Calling the function on each number, where it cannot be traced, would be no quicker."""


@contextmanager
def one_level_deeper() -> Iterator[None]:
    NESTED_LEVELS.require(_depth.get() + 1)
    token = _depth.set(_depth.get() + 1)
    try:
        yield
    finally:
        _depth.reset(token)


def weight_of(operation: Operation, variable: Number, only_its_ends_vary: bool) -> int:
    """Return the levels that an inner sum, product or integral counts as. Each multiplies the work by some dozens."""
    if operation.standing == "numerical":
        return 2
    if operation is FINITE_SUM:
        return 0
    if only_its_ends_vary:  # each value is found from an earlier one
        return 0 if operation is SUM else 1
    return _weight_of_a_range(variable)


def _weight_of_a_range(variable: Number) -> int:
    if any(end.is_infinite for end in arguments_of(variable)):
        return 2
    return 0 if is_an_index(variable) else 1


def is_an_index(variable: Number) -> bool:
    nesting = tape.nesting_of(variable)
    return nesting is not None and nesting.is_whole


def require_few_levels(inner: int, outer_variables: list[Number]) -> None:
    """Refuse so many inner levels, if they are too many for every value of the outer variables."""
    try:
        COUPLED_LEVELS.require(inner + max(map(_weight_of_a_range, outer_variables), default=0))
    except LimitError as error:
        raise TooCoupled(str(error)) from None
