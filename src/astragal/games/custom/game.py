"""Game: any finite game of chance, from its transition function."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import cache
from typing import Any

from astragal.base.errors import InputError
from astragal.base.limits import GAME_STATES, GAME_TURNS
from astragal.functions.formulas import are_symbols_declared, take_as_positive, with_formulas
from astragal.games.custom import laws
from astragal.games.custom.answers import Answers
from astragal.games.custom.conditioning import Conditioned
from astragal.games.custom.graph import Graph
from astragal.games.custom.problem import Problem, read_payoffs, read_rewards
from astragal.games.custom.rules import Datum, OfState, Rules, State, signed_datum
from astragal.games.custom.simulate import simulate, simulate_totals
from astragal.games.custom.solution import Solution
from astragal.games.custom.turns import Turns
from astragal.games.sampling import Chance
from astragal.numbers.distribution import Distribution
from astragal.numbers.literals import symbols_in
from astragal.numbers.number import Number, Real, describe, whole
from astragal.numbers.records import Estimate
from astragal.numbers.standings import remembers_standing

Reward = Callable[[Any, Any, Any], Any]


@remembers_standing
class Game:
    """A game from a start, and a function from a state to what happens next.

    moves(state) returns None if the game is over, {next: weight} for chance, or {choice: {next: weight}} for a decision.
    States are any hashable values. Weights are exact numbers, or sympy expressions, which make the answers formulas.
    `play` is "best", "worst", or a policy: a function or dictionary from a state to its choice.
    Where opponent(state) is true, the decision is made against us. With exact=False the answers are enclosed, which is
    far quicker for a large game, and any real numbers will do.

    >>> def moves(total):
    ...     return {total + roll: 1 for roll in range(1, 7)} if total < 14 else None
    >>> Game(0, moves).probability(lambda total: total == 14)
    22219348327/78364164096 (exact)
    """

    # Older pickles lack these.
    _opponent: OfState | None = None
    _is_exact = True
    _latest_turns: tuple[Any, Turns] | None = None

    def __init__(
        self,
        start: State,
        moves: OfState,
        max_states: int = GAME_STATES.most,
        *,
        opponent: OfState | None = None,
        exact: bool = True,
    ) -> None:
        self.start = start
        self._moves = _function(moves, "moves")
        self.max_states = whole(max_states, "max_states", 1)
        self._opponent = None if opponent is None else _function(opponent, "the opponent")
        if exact not in (True, False):
            raise InputError(f"exact must be True or False, not {describe(exact)}")
        self._is_exact = bool(exact)

    def __repr__(self) -> str:
        return f"a game that starts at {self.start!r}"

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_latest_turns": None}

    def solve(
        self,
        goal: OfState | None = None,
        payoff: OfState | None = None,
        play: Any = "best",
        *,
        reward: Reward | None = None,
        discount: Real = 1,
        long_run: bool = False,
    ) -> Solution:
        """Values and best choices for every state: for a goal; for a final payoff, rewards or both; or for ending soon."""
        _require_one_aim(goal, payoff, reward)
        graph = Graph(self._rules(play), None if goal is None else _function(goal, "the goal"))
        problem = Problem(graph.actions, graph.weights, graph.against, -1 if _is(play, "worst") else 1)
        problem.discount = _discount(discount, self._is_exact)
        if long_run and (reward is None or payoff is not None or problem.is_discounted):
            raise InputError("the long run takes a reward, and no payoff or discount")
        problem.is_long_run = bool(long_run)
        if goal is not None:
            problem.payoffs = dict.fromkeys(graph.goals, 1)
        if payoff is not None:
            problem.payoffs = read_payoffs(graph, _function(payoff, "the payoff"), self._is_exact)
        if reward is not None:
            problem.rewards = read_rewards(graph, _reward(reward), self._is_exact)
        if goal is None and payoff is None and reward is None:
            problem.each_move, problem.side = 1, -problem.side
        return Solution(graph, problem, self._is_exact)

    def probability(self, goal: OfState, play: Any = "best") -> Any:
        """The chance of ever reaching a state where goal(state) is true."""
        return self.solve(goal=_function(goal, "the goal"), play=play).value()

    def mean_payoff(self, payoff: OfState, play: Any = "best") -> Any:
        """The mean of payoff(state) at the end. A game that never ends pays 0."""
        return self.solve(payoff=_function(payoff, "the payoff"), play=play).value()

    def mean_reward(self, reward: Reward, play: Any = "best", discount: Real = 1) -> Any:
        """The mean total of reward(state, choice, after) over the moves, where choice is None at chance.

        Move t, counted from 0, has the weight discountᵗ. A total may be ±∞, and one that is undefined is an error.
        """
        return self.solve(play=play, reward=_reward(reward), discount=discount).value()

    def long_run(self, reward: Reward, play: Any = "best") -> Any:
        """The mean of reward(state, choice, after) per move, in the limit. A game that is over earns nothing."""
        return self.solve(play=play, reward=_reward(reward), long_run=True).value()

    def mean_turns(self, play: Any = "best") -> Any:
        """The mean number of turns, which is ∞ if the game may never end. Best play makes it least."""
        return self.solve(play=play).value()

    def turns(self, play: Any = "best") -> Turns:
        """The law of the number of turns. Where choices tie for the mean, this follows solve().policy()."""
        graph = Graph(self._rules(play))
        # The user's functions may have changed their minds, so the law is kept by what they said.
        key = graph.actions, graph.against, _is(play, "worst")
        is_comparable = Problem(graph.actions, graph.weights).is_rational or self._is_exact
        if not is_comparable or self._latest_turns is None or self._latest_turns[0] != key:
            if graph.has_decisions:
                graph = Graph(self._fixed(self.solve(play=play).policy()))
            self._latest_turns = key, Turns(Problem(graph.actions, graph.weights), self._is_exact)
        return self._latest_turns[1]

    def turns_variance(self, play: Any = "best") -> Any:
        """The variance of the number of turns."""
        return self.turns(play).variance()

    def p_turns(self, n: int, play: Any = "best") -> Any:
        """The chance that the game ends after exactly n turns."""
        return self.turns(play)[n]

    def turns_generating_function(self, play: Any = "best") -> Any:
        """Σ p_turns(n)·zⁿ, as a sympy formula in z."""
        return self.turns(play).generating_function()

    def final_states(self, play: Any = None) -> Any:
        """The law of the final state, with None for never ending. A game with decisions needs a policy as `play`."""
        return self._law(laws.final_chances, play)

    def stationary(self, play: Any = None) -> Any:
        """The share of the time that is spent in each state, in the long run. A game that is over stays where it ended."""
        return self._law(laws.long_run_shares, play)

    def given(self, goal: OfState, play: Any = "best") -> "Game":
        """The game, given that the goal is reached. Decisions before the goal follow solve(goal, play=play).policy()."""
        solution = self.solve(_function(goal, "the goal"), play=play)
        moves = Conditioned(self._fixed(solution.policy()), goal, solution._plainest_value, self._rules("best"))
        return Game(self.start, moves, self.max_states, opponent=self._opponent, exact=self._is_exact)

    def simulate(
        self,
        games: int,
        goal: OfState | None = None,
        play: Any = "best",
        seed: int = 0,
        max_turns: int = 10_000,
        *,
        payoff: OfState | None = None,
        reward: Reward | None = None,
        discount: Real = 1,
    ) -> Estimate:
        """Estimate by playing what `solve` would compute. The histogram counts the totals, or else the turns."""
        _require_one_aim(goal, payoff, reward)
        GAME_TURNS.require(max_turns := whole(max_turns, "max_turns", 0))
        solved = cache(lambda: self.solve(goal, payoff, play, reward=reward, discount=discount).policy())
        given, opponent = _policy(play), self._opponent

        def policy(state: State) -> Any:  # only a decision that `play` leaves open needs the solver
            return solved()[state] if given is None or (opponent and opponent(state)) else given(state)

        factor = float(Number(_discount(discount, False)))
        if payoff is not None or reward is not None:
            return simulate_totals(self._fixed(policy), payoff, reward, factor, Chance(games, seed), max_turns)
        if factor != 1:
            raise InputError("to simulate with a discount, give a payoff or a reward")
        return simulate(self._fixed(policy), goal, Chance(games, seed), max_turns)

    def _rules(self, play: Any) -> Rules:
        moves = self._moves
        if are_symbols_declared():  # in an identity, the game is solved in its symbols
            moves = lambda state: with_formulas(self._moves(state))  # noqa: E731
        return Rules(self.start, moves, self._opponent, _policy(play), self._is_exact, self.max_states)

    def _fixed(self, play: Any) -> Rules:
        """Return the rules in which a policy chooses for both players."""
        return replace(self._rules(play), opponent=None)

    def _law(self, compute: Callable[..., Any], play: Any) -> Any:
        graph = Graph(self._fixed("best" if play is None else play))
        if graph.has_decisions:
            raise InputError("the game has decisions; give a policy as `play`, such as solve(…).policy()")
        answers = Answers(compute, Problem(graph.actions, graph.weights), self._is_exact)
        law: dict[State, Any] = {}
        for i in answers.found():
            state = None if i == laws.NEVER else graph.states[i]
            law[state] = law[state] + answers[i] if state in law else answers[i]
        return Distribution(law) if answers.is_exact and answers.problem.is_rational else law


def _is(play: Any, word: str) -> bool:
    return isinstance(play, str) and play == word


def _policy(play: Any) -> OfState | None:
    if _is(play, "best") or _is(play, "worst"):
        return None
    return play.get if isinstance(play, Mapping) else _function(play, '`play`, unless it is "best" or "worst",')


def _function(f: Any, what: str) -> OfState:
    if not callable(f):
        raise InputError(f"{what} must be a function of the state, not {describe(f)}")
    return f


def _reward(f: Any) -> Reward:
    if not callable(f):
        raise InputError(
            f"the reward must be a function of the state, the choice and the next state, not {describe(f)}"
        )
    return f


def _require_one_aim(goal: Any, payoff: Any, reward: Any) -> None:
    if goal is not None and (payoff is not None or reward is not None):
        raise InputError(f"give a goal or a {'reward' if payoff is None else 'payoff'}, not both")


def _discount(value: Real, is_exact: bool) -> Datum:
    discount = signed_datum(value, "the discount", is_exact)
    if symbols_in(discount):
        take_as_positive(discount, 1 - discount)
        return discount
    if not 0 <= discount <= 1:
        raise InputError(f"the discount must be from 0 to 1, not {describe(value)}")
    return 1 if discount == 1 else discount
