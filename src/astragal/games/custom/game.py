"""Game: any finite game of chance, from its transition function."""

from collections.abc import Callable, Mapping
from functools import cache
from typing import Any

from astragal.base.errors import InputError
from astragal.base.limits import GAME_STATES, GAME_TURNS
from astragal.functions.formulas import are_symbols_declared, with_formulas
from astragal.games.custom import laws
from astragal.games.custom.field import Field
from astragal.games.custom.graph import Graph
from astragal.games.custom.rules import Moves, State
from astragal.games.custom.simulate import simulate
from astragal.games.custom.solution import Solution
from astragal.games.sampling import Chance
from astragal.numbers.distribution import Distribution
from astragal.numbers.number import describe, inf, whole
from astragal.numbers.records import Estimate
from astragal.numbers.standings import remembers_standing

OfState = Callable[[Any], Any]


@remembers_standing
class Game:
    """A game from a start, and a function from a state to what happens next.

    moves(state) returns None if the game is over, {next: weight} for chance, or {choice: {next: weight}} for a decision.
    States are any hashable values. Weights are exact numbers, or sympy expressions, which make the answers formulas.
    `play` is "best", "worst", or a policy: a function or dictionary from a state to its choice.

    >>> def moves(total):
    ...     return {total + roll: 1 for roll in range(1, 7)} if total < 14 else None
    >>> Game(0, moves).probability(lambda total: total == 14)
    22219348327/78364164096 (exact)
    """

    def __init__(self, start: State, moves: Moves, max_states: int = GAME_STATES.most) -> None:
        self.start = start
        self._moves = _function(moves, "moves")
        self.max_states = whole(max_states, "max_states", 1)

    def solve(self, goal: OfState | None = None, payoff: OfState | None = None, play: Any = "best") -> Solution:
        """Values and best choices for every state: for reaching a goal, for a final payoff, or else for ending soon."""
        if goal is not None and payoff is not None:
            raise InputError("give a goal or a payoff, not both")
        graph = self._graph(play, None if goal is None else _function(goal, "the goal"))
        side = -1 if _is(play, "worst") else 1
        if goal is not None:
            return Solution(graph, lambda i: int(i in graph.goals), side)
        if payoff is not None:
            return Solution(graph, lambda i: with_formulas(_function(payoff, "the payoff")(graph.states[i])), side)
        return Solution(graph, None, -side)

    def probability(self, goal: OfState, play: Any = "best") -> Any:
        """The chance of ever reaching a state where goal(state) is true."""
        return self.solve(goal=_function(goal, "the goal"), play=play).value()

    def mean_payoff(self, payoff: OfState, play: Any = "best") -> Any:
        """The mean of payoff(state) at the end. A game that never ends pays 0."""
        return self.solve(payoff=_function(payoff, "the payoff"), play=play).value()

    def mean_turns(self, play: Any = "best") -> Any:
        """The mean number of turns, which is ∞ if the game may never end. Best play makes it least."""
        return self.solve(play=play).value()

    def turns_variance(self, play: Any = "best") -> Any:
        """The variance of the number of turns. Where choices tie for the mean, this follows solve().policy()."""
        graph = self._chain(play)
        variance = laws.variance_of_turns(graph, field := Field(graph.symbols))
        return inf if variance is None else field.result(variance)

    def p_turns(self, n: int, play: Any = "best") -> Any:
        """The chance that the game ends after exactly n turns."""
        graph = self._chain(play)
        field = Field(graph.symbols)
        return field.result(laws.chance_of_turns(graph, field, whole(n, "the number of turns")))

    def turns_generating_function(self, play: Any = "best") -> Any:
        """Σ p_turns(n)·zⁿ, as a sympy formula in z."""
        import sympy

        graph = self._chain(play)
        if any(str(symbol) == "z" for symbol in graph.symbols):
            raise InputError("z is the generating function's variable; give the weights' symbol another name")
        return laws.generating_function(graph, sympy.Symbol("z"))

    def final_states(self, play: Any = None) -> Any:
        """The law of the final state, with None for never ending. A game with decisions needs a policy as `play`."""
        if (graph := self._graph("best" if play is None else play)).has_decisions:
            raise InputError("the game has decisions; give a policy as `play`, such as solve(…).policy()")
        field = Field(graph.symbols)
        law = {graph.states[i]: chance for i, chance in laws.final_chances(graph, field).items()}
        if never := field.element(1) - sum(law.values()):
            law[None] = law.get(None, 0) + never
        return {state: field.result(chance) for state, chance in law.items()} if field.symbols else Distribution(law)

    def simulate(
        self, games: int, goal: OfState | None = None, play: Any = "best", seed: int = 0, max_turns: int = 10_000
    ) -> Estimate:
        """Estimate the chance of the goal, or else the mean number of turns, by playing. The histogram counts the turns."""
        solved = cache(lambda: self.solve(goal, play=play).policy())  # only a decision needs the solver
        policy = _policy(play) or (lambda state: solved()[state])
        GAME_TURNS.require(max_turns := whole(max_turns, "max_turns", 0))
        return simulate(self.start, self._moves, policy, goal, Chance(games, seed), max_turns, self.max_states)

    def _graph(self, play: Any, goal: OfState | None = None) -> Graph:
        return Graph(self.start, _taking_symbols(self._moves), _policy(play), goal, self.max_states)

    def _chain(self, play: Any) -> Graph:
        graph = self._graph(play)
        return self._graph(self.solve(play=play).policy()) if graph.has_decisions else graph


def _taking_symbols(moves: Moves) -> Moves:
    """In an identity the weights may be in its declared symbols. The game is then solved in those."""
    return (lambda state: with_formulas(moves(state))) if are_symbols_declared() else moves


def _is(play: Any, word: str) -> bool:
    return isinstance(play, str) and play == word


def _policy(play: Any) -> Moves | None:
    if _is(play, "best") or _is(play, "worst"):
        return None
    return play.get if isinstance(play, Mapping) else _function(play, '`play`, unless it is "best" or "worst",')


def _function(f: Any, what: str) -> OfState:
    if not callable(f):
        raise InputError(f"{what} must be a function of the state, not {describe(f)}")
    return f
