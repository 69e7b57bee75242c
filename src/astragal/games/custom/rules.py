"""Calling a user's functions, and reading what they return. Every complaint names the state."""

from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from math import gcd, lcm
from typing import Any

from flint import fmpq

from astragal.base.errors import AstragalError, InputError, placed, shortened
from astragal.functions.formulas import take_as_positive, with_formulas
from astragal.numbers.graph import is_complex, rational_of, taken
from astragal.numbers.literals import is_formula, symbols_in
from astragal.numbers.number import Number, describe

State = Hashable
OfState = Callable[[Any], Any]
Datum = Any  # a weight, a payoff or a reward: an int, an fmpq, an irrational Number, or a formula in symbols
Weights = tuple[tuple[Datum, ...], Datum]  # the weights, which are coprime ints if they are rational, and their total

CHANCE = object()  # the one "choice" in a state that has none
_INT = frozenset([int])


@dataclass(frozen=True)
class Rules:
    """A game as it is to be played. `policy` fixes every choice that is not the opponent's."""

    start: State
    moves: OfState
    opponent: OfState | None
    policy: OfState | None
    is_exact: bool
    max_states: int

    def options(self, state: State) -> tuple[Mapping[Any, Any], bool]:
        """Return {choice: {next: weight}}, which is empty if the game is over; and whether the opponent chooses."""
        offered = offers(self.moves(state))
        if len(offered) < 2:
            return offered, False
        if self.opponent is not None and self.opponent(state):
            return offered, True
        if self.policy is None:
            return offered, False
        if (choice := self.policy(state)) not in offered:
            raise InputError(f"the policy chooses {shortened(repr(choice))}, which is not on offer")
        return {choice: offered[choice]}, False


def named(state: Any) -> str:
    return f"at state {describe(state) if isinstance(state, int) else shortened(repr(state))}"


def complaint(state: Any, error: Exception) -> Exception:
    if isinstance(error, MemoryError):  # the state is not at fault
        return error
    if isinstance(error, AstragalError):
        return placed(error, named(state))
    return InputError(f"{named(state)}: {type(error).__name__}: {shortened(str(error), 200)}")


def offers(result: Any) -> Mapping[Any, Any]:
    """Read what `moves` returned as {choice: {next: weight}}."""
    if result is None:
        return {}
    if type(result) is not dict and not isinstance(result, Mapping):
        raise InputError(
            f"moves must return None, {{next: weight}} or {{choice: {{next: weight}}}}, not {describe(result)}"
        )
    is_first = True
    for value in result.values():
        if type(value) is not dict and (type(value) is int or not isinstance(value, Mapping)):
            if is_first:
                return {CHANCE: result}
            raise InputError("every choice must lead to {next: weight}")
        is_first = False
    return result


def are_integers(values: Iterable[Any]) -> bool:
    return _INT.issuperset(map(type, values))


def datum(value: Any, what: str, is_exact: bool) -> Datum:
    if type(value) is int:
        return value
    if symbols_in(value := with_formulas(value)):
        return exact_formula(value)
    number = taken(Number(value))
    if (rational := rational_of(number)) is not None:
        return int(rational.p) if rational.q == 1 else rational
    if number.is_infinite or is_complex(number):
        raise InputError(f"{what} must be real and finite, not {describe(value)}")
    if is_exact:
        raise InputError(f"{what} must be exact, not {describe(value)}; a Game with exact=False takes any number")
    return number


def signed_datum(value: Any, what: str, is_exact: bool) -> Datum:
    """Return a datum that is the int 0 if it is zero, so that the arrows of a game never rest on a rounding."""
    found = datum(value, what, is_exact)
    return 0 if type(found) is Number and found == 0 else found


def checked(weights: tuple[Any, ...], is_exact: bool) -> Weights:
    if are_integers(weights) and min(weights, default=0) >= 0:
        return _coprime(weights)
    if any(isinstance(w, Mapping) for w in weights):
        raise InputError("moves mixes weights with choices")
    if any(map(symbols_in, weights)):
        return _checked_formulas(weights, is_exact)
    data = [signed_datum(w, "a weight", is_exact) for w in weights]
    for weight, typed in zip(data, weights):
        if weight < 0:
            raise InputError(f"a weight must be a number that is not negative, not {describe(typed)}")
    if Number in map(type, data):
        return tuple(data), sum(map(Number, data))
    common = lcm(*(int(w.q) for w in data if type(w) is fmpq))
    return _coprime([int(w * common) for w in data])


def _coprime(integers: Sequence[int]) -> Weights:
    if not (divisor := gcd(*integers)):
        raise InputError("no outcome has a weight above zero")
    return tuple(w // divisor for w in integers), sum(integers) // divisor


def _checked_formulas(weights: tuple[Any, ...], is_exact: bool) -> Weights:
    import sympy

    formulas = [sympy.cancel(exact_formula(w) if is_formula(w) else Number(w).to_sympy()) for w in weights]
    if not any(w.free_symbols for w in formulas):
        return checked(tuple(formulas), is_exact)
    if any(w.is_negative for w in formulas) or sympy.cancel(sum(formulas)) == 0:
        raise InputError("a weight is negative")
    take_as_positive(*formulas)
    return tuple(formulas), sum(formulas)


def exact_formula(formula: Any) -> Any:
    """Read each float in a formula as the decimal that it prints as, as everywhere else."""
    import sympy

    return formula.xreplace({x: Number(float(x)).to_sympy() for x in formula.atoms(sympy.Float)})
