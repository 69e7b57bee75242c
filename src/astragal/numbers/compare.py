"""Comparing two numbers. The answer is proved, or it is Undecided; on a variable, it holds over the whole interval."""

from typing import Any

from astragal.base.errors import Undecided
from astragal.numbers import decide, tape
from astragal.numbers.graph import Node, refusal, require_real, same, taken


def compare(x: Any, y: Any, accepted: set[int]) -> bool:
    """Is the sign of x − y one of `accepted`?"""
    if x._rational is None or y._rational is None:
        x, y = taken(x), taken(y)
    if x._rational is not None and y._rational is not None:
        return _sign_between(x._rational, y._rational) in accepted
    if x._complex or y._complex:
        if accepted not in ({0}, {-1, 1}):
            require_real(x if x._complex else y, "an order")
        if (x._variable is not None or y._variable is not None) and not (x._infinite or y._infinite):
            x, y = abs(x - y), type(x)(0)
    if x._variable is not None or y._variable is not None:
        return _over_interval(x, y, accepted)
    if x._infinite or y._infinite:
        decide.require_existence(x)
        decide.require_existence(y)
        return _sign_between(x._infinite, y._infinite) in accepted
    if same(x, y):
        decide.require_existence(x)
        return 0 in accepted
    return decide.sign_is(x - y, accepted)


def is_surely_less(x: Any, y: Any) -> bool:
    """Is it proved that x < y? Unlike `<`, this is no branch in a user's function: False claims nothing."""
    if x._variable is not None or y._variable is not None:
        return _signs_over_interval(taken(x), taken(y)) == {-1}
    try:
        return x < y
    except Undecided:
        return False


def _sign_between(x: Any, y: Any) -> int:
    if x == y:
        return 0
    return 1 if x > y else -1


def _over_interval(x: Node, y: Node, accepted: set[int]) -> bool:
    signs = _signs_over_interval(x, y)
    if signs <= accepted or signs.isdisjoint(accepted):
        return signs <= accepted
    varying = y if x._variable is None else x
    raise refusal(varying, Undecided("the function branches on a comparison that its interval does not settle"))


def _signs_over_interval(x: Any, y: Any) -> set[int]:
    if x._infinite or y._infinite:
        varying = y if x._infinite else x
        is_defined = varying._variable is varying or tape.range_of(varying).is_finite()
        return {_sign_between(x._infinite, y._infinite)} if is_defined else {-1, 0, 1}
    signs = decide.possible_signs(tape.range_of(x - y))
    for variable, constant, side in ((x, y, 1), (y, x, -1)):
        if variable._variable is variable and constant._variable is None:  # its exact ends beat any ball
            lower, upper = variable._arguments
            signs -= _excluded(constant, lower, -side) | _excluded(upper, constant, side)
    return signs


def _excluded(smaller: Node, larger: Node, sign: int) -> set[int]:
    """If two rationals are in this order, the sign is ruled out; and zero is too, unless they are equal."""
    if smaller._rational is None or larger._rational is None or smaller._rational > larger._rational:
        return set()
    return {sign} if smaller._rational == larger._rational else {sign, 0}
