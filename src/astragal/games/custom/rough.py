"""Best play in floating point, on arrays. It only ever suggests."""

from typing import Any

import numpy as np
from scipy.sparse import csc_array
from scipy.sparse.linalg import splu

from astragal.games.custom.guess import LEAK, ROUNDS_TOGETHER, TOLERANCE

Array = Any

_SPARE_ROUNDS = 100


class Rough:
    """State i has counts[i] options, numbered on through the states. Option rows[k] leads to columns[k] with chances[k]."""

    def __init__(self, counts: Array, rows: Array, columns: Array, chances: Array) -> None:
        self.size = len(counts)
        self.owners = np.repeat(np.arange(self.size), counts)
        self.firsts = np.cumsum(counts) - counts
        self.rows, self.columns = rows, columns
        self._chances = chances * (1 - LEAK)
        self._factored: tuple[Array, Any] = None, None

    def best(self, worths: Array, signs: Array) -> Array:
        """Return each state's first option that makes sign·worth greatest."""
        signed = worths * signs[self.owners]
        is_best = signed >= np.maximum.reduceat(signed, self.firsts)[self.owners]
        return np.minimum.reduceat(np.where(is_best, np.arange(len(worths)), len(worths)), self.firsts)

    def solve(self, constants: Array, signs: Array, policy: Array) -> tuple[Array, Array]:
        """Return the values and the policy.

        Both players improve at once, which is quick but may cycle. Then one waits for the other's best reply.
        """
        for count in range(self.size + _SPARE_ROUNDS):
            values = self._values(policy, constants)
            following = np.bincount(self.rows, self._chances * values[self.columns], len(constants))
            worths = constants + following
            best = self.best(worths, signs)
            sizes = np.abs(values)
            improves = signs * (worths[best] - worths[policy]) > TOLERANCE * (sizes + sizes.max())
            if not improves.any():
                break
            replies = improves & (signs < 0)
            policy = np.where(replies if count >= ROUNDS_TOGETHER and replies.any() else improves, best, policy)
        return values, policy

    def _values(self, policy: Array, constants: Array) -> Array:
        if not np.array_equal(policy, self._factored[0]):
            owners = self.owners[self.rows]
            is_used = policy[owners] == self.rows
            diagonal = np.arange(self.size)
            entries = np.concatenate([np.ones(self.size), -self._chances[is_used]])
            places = np.concatenate([diagonal, owners[is_used]]), np.concatenate([diagonal, self.columns[is_used]])
            self._factored = policy, splu(csc_array((entries, places), shape=(self.size, self.size)))
        return self._factored[1].solve(constants[policy])
