"""A quick way to see that a game has too many states.

A search by breadth in an endless game with many moves finds about one new state at each step. Running ahead finds many.
"""

from collections import deque
from collections.abc import Callable, Iterable
from time import process_time

from astragal.games.custom.rules import State

_REMEMBERED = 1_000  # states to go back to from a dead end


def finds_more(
    most: int, start: State, following: Callable[[State], Iterable[State]], seconds_for: Callable[[int], float]
) -> bool:
    """Return True only if over `most` states can be reached. Give up if n of them take longer than seconds_for(n)."""
    hashes = set[int]()  # states with different hashes are different, and the states themselves may be large
    ahead = deque([start], _REMEMBERED)
    began = process_time()
    while ahead and len(hashes) <= most and process_time() - began < seconds_for(len(hashes)):
        for state in following(ahead.pop()):
            if (code := hash(state)) not in hashes:
                hashes.add(code)
                ahead.append(state)
    return len(hashes) > most
