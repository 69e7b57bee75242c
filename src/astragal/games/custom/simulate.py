"""Playing a user's `moves` by the population method: keep how many games stand in each state."""

from collections import Counter, defaultdict
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from astragal.base.errors import InputError, LimitError
from astragal.base.progress import track
from astragal.games.custom.rules import CHANCE, OfState, Rules, State, checked, complaint
from astragal.games.sampling import Chance
from astragal.numbers.literals import is_formula
from astragal.numbers.number import Number
from astragal.numbers.records import Estimate, estimated_chance, estimated_mean

_FORGOTTEN = 2.0**-60  # a discount this deep is below what a float can see

Move = tuple[Any, list[State], list[float]]  # the choice, the next states, and their chances


def _move(rules: Rules, state: State) -> Move | None:
    if not (offered := rules.options(state)[0]):
        return None
    ((choice, outcomes),) = offered.items()
    weights, total = checked(tuple(outcomes.values()), False)
    if is_formula(total):
        raise InputError("a game with symbols cannot be played")
    chances = [w / total if type(total) is int else float(Number(w) / total) for w in weights]
    return None if choice is CHANCE else choice, list(outcomes), chances


def _require_room(size: int, rules: Rules, what: str) -> None:
    if size > rules.max_states:
        raise LimitError(f"the games are in more than {rules.max_states:,} {what} at once")


def simulate(rules: Rules, goal: OfState | None, chance: Chance, max_turns: int) -> Estimate:
    """The rules must leave no choice."""
    playing = Counter({rules.start: chance.games})
    lengths, wins = Counter[int](), 0
    moves: dict[State, Move] = {}
    for turn in track(range(max_turns + 1), "playing games"):
        now, playing = playing, Counter()
        known, moves = moves, {}  # only the last turn's are kept, since the game may be endless
        for state, games in now.items():
            try:
                if goal is not None and goal(state):
                    lengths[turn] += games
                    wins += games
                    continue
                if not (move := known.get(state) or _move(rules, state)):
                    lengths[turn] += games
                    continue
                moves[state] = move
                _, following, chances = move
                for after, count in zip(following, chance.split(games, chances).tolist()):
                    if count:
                        playing[after] += count
                _require_room(len(playing), rules, "states")
            except Exception as error:
                raise complaint(state, error) from error
        if not playing:
            break
    if goal is None:
        return estimated_mean(dict(lengths), chance.seed, playing.total())
    return estimated_chance(wins, chance.games, chance.seed, dict(lengths), playing.total())


def simulate_totals(
    rules: Rules,
    payoff: OfState | None,
    reward: Callable[[Any, Any, Any], Any] | None,
    discount: float,
    chance: Chance,
    max_turns: int,
) -> Estimate:
    """As `simulate`, but the games in a state are kept apart by their total so far: an array of each, and of the counts."""
    import numpy as np

    playing = {rules.start: (np.zeros(1), np.array([chance.games]))}
    finished: list[tuple[Any, Any]] = []
    for turn in track(range(max_turns + 1), "playing games"):
        if not playing or discount**turn < _FORGOTTEN:
            finished += playing.values()
            playing = {}
            break
        arriving = defaultdict(list)
        for state, (totals, counts) in playing.items():
            try:
                if not (move := _move(rules, state)):
                    finished.append((totals + discount**turn * _as_float(payoff(state) if payoff else 0), counts))
                    continue
                choice, following, chances = move
                for after, shares in zip(following, chance.split_each(counts, chances)):
                    if shares.any():
                        earned = _as_float(reward(state, choice, after) if reward else 0)
                        arriving[after].append((totals[shares > 0] + discount**turn * earned, shares[shares > 0]))
            except Exception as error:
                raise complaint(state, error) from error
        playing = {state: _merged(parts) for state, parts in arriving.items()}
        _require_room(sum(len(totals) for totals, _ in playing.values()), rules, "pairs of a state and a total")
    totals, counts = (part.tolist() for part in _merged([*finished, *playing.values()]))
    histogram = {int(total) if total.is_integer() else total: count for total, count in zip(totals, counts)}
    estimate = estimated_mean(histogram, chance.seed, finite=not playing)
    return replace(estimate, unfinished=sum(int(counts.sum()) for _, counts in playing.values()))


def _as_float(value: Any) -> float:
    if (number := Number(value)).is_infinite:
        raise InputError("a payoff or a reward must be finite")
    return float(number)


def _merged(parts: list[tuple[Any, Any]]) -> tuple[Any, Any]:
    import numpy as np

    totals, places = np.unique(np.concatenate([totals for totals, _ in parts]), return_inverse=True)
    counts = np.zeros(len(totals), np.int64)
    np.add.at(counts, places, np.concatenate([counts for _, counts in parts]))
    return totals, counts
