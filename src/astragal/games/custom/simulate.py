"""Playing a user's `moves` by the population method: keep how many games stand in each state."""

from collections import Counter
from collections.abc import Callable
from typing import Any

from astragal.base.errors import InputError, LimitError
from astragal.base.progress import track
from astragal.games.custom.rules import Moves, State, checked, complaint, options
from astragal.games.sampling import Chance
from astragal.numbers.records import Estimate, estimated_chance, estimated_mean


def simulate(
    start: State,
    moves: Moves,
    policy: Moves,
    goal: Callable[[Any], Any] | None,
    chance: Chance,
    max_turns: int,
    max_states: int,
) -> Estimate:
    playing, lengths, wins = Counter({start: chance.games}), Counter[int](), 0
    for turn in track(range(max_turns + 1), "playing games"):
        now, playing = playing, Counter()
        for state, games in now.items():
            try:
                won = goal is not None and bool(goal(state))
                if won or not (offered := options(moves, state, policy)):
                    lengths[turn], wins = lengths[turn] + games, wins + games * won
                    continue
                (outcomes,) = offered.values()
                weights, total = checked(tuple(outcomes.values()))
                if type(total) is not int:
                    raise InputError("a game with symbols cannot be played")
                playing.update(
                    {s: n for s, n in zip(outcomes, chance.split(games, [w / total for w in weights]).tolist()) if n}
                )
                if len(playing) > max_states:
                    raise LimitError(f"the games are in more than {max_states:,} states at once")
            except Exception as error:
                raise complaint(state, error) from error
        if not playing:
            break
    if goal is None:
        return estimated_mean(dict(lengths), chance.seed, playing.total())
    return estimated_chance(wins, chance.games, chance.seed, dict(lengths), playing.total())
