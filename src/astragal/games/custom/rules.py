"""Calling a user's functions, and reading what they return. Every complaint names the state."""

from collections.abc import Callable, Hashable, Mapping
from math import gcd, lcm
from typing import Any

from astragal.base.errors import AstragalError, InputError, placed, shortened
from astragal.numbers.graph import rational_of, taken
from astragal.numbers.literals import is_formula, symbols_in
from astragal.numbers.number import Number, describe

State = Hashable
Moves = Callable[[Any], Any]
Weights = tuple[tuple[Any, ...], Any]  # the weights, which are coprime ints unless they have symbols, and their total

CHANCE = object()  # the one "choice" in a state that has none


def named(state: Any) -> str:
    return f"at state {describe(state) if isinstance(state, int) else shortened(repr(state))}"


def complaint(state: Any, error: Exception) -> AstragalError:
    if isinstance(error, AstragalError):
        return placed(error, named(state))
    return InputError(f"{named(state)}: {type(error).__name__}: {shortened(str(error), 200)}")


def options(moves: Moves, state: State, policy: Moves | None) -> Mapping[Any, Any]:
    """Return {choice: {next: weight}}: empty if the game is over, and only the policy's choice if there is a policy."""
    result = moves(state)
    if result is None:
        return {}
    if type(result) is not dict and not isinstance(result, Mapping):
        raise InputError(
            f"moves must return None, {{next: weight}} or {{choice: {{next: weight}}}}, not {describe(result)}"
        )
    for first in result.values():
        if type(first) is int or not isinstance(first, Mapping):
            return {CHANCE: result}
        break
    if not all(isinstance(outcomes, Mapping) for outcomes in result.values()):
        raise InputError("every choice must lead to {next: weight}")
    if policy is None or len(result) < 2:
        return result
    if (choice := policy(state)) not in result:
        raise InputError(f"the policy chooses {shortened(repr(choice))}, which is not on offer")
    return {choice: result[choice]}


def checked(weights: tuple[Any, ...]) -> Weights:
    if any(map(symbols_in, weights)):
        import sympy

        formulas = [sympy.cancel(exact_formula(w) if is_formula(w) else _exact(w).to_sympy()) for w in weights]
        if not any(w.free_symbols for w in formulas):
            return checked(tuple(formulas))
        if any(w.is_negative for w in formulas) or sympy.cancel(sum(formulas)) == 0:
            raise InputError("a weight is negative")
        return tuple(formulas), sum(formulas)
    fractions = weights if all(type(w) is int and w >= 0 for w in weights) else [_exact(w).exact for w in weights]
    common = lcm(*(w.denominator for w in fractions))
    integers = [int(w * common) for w in fractions]
    if not (divisor := gcd(*integers)):
        raise InputError("no outcome has a weight above zero")
    return tuple(w // divisor for w in integers), sum(integers) // divisor


def _exact(weight: Any) -> Any:
    if isinstance(weight, Mapping):
        raise InputError("moves mixes weights with choices")
    if rational_of(number := taken(Number(weight))) is None or number < 0:
        raise InputError(f"a weight must be exact and not negative, not {describe(weight)}")
    return number


def exact_formula(formula: Any) -> Any:
    """Read each float in a formula as the decimal that it prints as, as everywhere else."""
    import sympy

    return formula.xreplace({x: Number(float(x)).to_sympy() for x in formula.atoms(sympy.Float)})
