"""The atlas: every set of countdown dice, one JSON line each, in a file that can be resumed.

The sets come in a fixed order, by their largest die. So a file is a prefix of that order, and a larger atlas extends a
smaller one.
"""

from collections.abc import Iterator
from concurrent.futures import Executor
from functools import partial
from itertools import chain, combinations
from math import comb
from os import PathLike
from pathlib import Path
from typing import Any

from astragal.base.errors import InputError
from astragal.base.limits import ATLAS_SETS, COUNTDOWN_SIDES
from astragal.base.progress import task
from astragal.base.sweep import sweep
from astragal.files.journal import Journal, open_journal
from astragal.games.countdown import Countdown
from astragal.games.countdown.proof import DEFAULT_EFFORT
from astragal.numbers.literals import as_rational
from astragal.numbers.number import whole
from astragal.verify import verify

FORMAT = 1
_OPENING = b'{"dice": ['  # of every line


def atlas(
    out: str | PathLike[str],
    max_die: int,
    max_size: int | None = None,
    effort: int = DEFAULT_EFFORT,
    executor: Executor | None = None,
) -> dict[str, int]:
    """Write, or go on writing, a line for each set of dice from d2 to `max_die`. Return a count of each kind.

    Every exact limit has passed the independent checker. Without an executor the work stays in this process.
    """
    path, max_die = Path(out), whole(max_die, "the largest die", 2)
    COUNTDOWN_SIDES.require(max_die)
    size = min(whole(max_die if max_size is None else max_size, "the most dice in a set", 1), max_die - 1)
    ATLAS_SETS.require(total := sum(comb(max_die - 1, k) for k in range(1, size + 1)))
    effort, sets = Countdown(2, effort=effort).effort, dice_sets(max_die, size)
    kinds = dict.fromkeys(("one die", "flat", "ray", "cone", "no period found"), 0)
    with open_journal(path, "an atlas") as journal, task("atlas", total) as advance:
        old = _resumed(journal, sets, effort)
        new = map(journal.append, sweep(partial(entry, effort=effort), sets, executor))
        for line in chain(old, new):
            kinds[line["kind"]] += 1
            advance(1)
    return kinds


def dice_sets(max_die: int, max_size: int) -> Iterator[tuple[int, ...]]:
    for largest in range(2, max_die + 1):
        for size in range(min(max_size, largest - 1)):
            yield from ((*others, largest) for others in combinations(range(2, largest), size))


def entry(dice: tuple[int, ...], effort: int) -> dict[str, Any]:
    game = Countdown(dice, effort=effort)
    limit, proved = game.limit(), game.period() is not None
    if proved:
        verify(game.certificate())
    return {
        "dice": list(dice),
        "standing": limit.standing,
        "exact": str(limit) if proved else None,
        "decimal": limit.digits(),
        "period": game.period(),
        "period_start": game.period_start(),
        "kind": game.proof_kind(),
        "least_denominator": None if proved else str(as_rational(game.least_denominator())),
        "effort": effort,
        "format": FORMAT,
    }


def _resumed(journal: Journal, sets: Iterator[tuple[int, ...]], effort: int) -> Iterator[dict[str, Any]]:
    """Yield the lines that are there, using up their sets."""
    for number, line in journal.read(_OPENING, keys={"dice", "effort", "format", "kind"}):
        if (dice := next(sets, None)) is None:
            return  # the file already goes further
        if (line["dice"], line["effort"], line["format"]) != (list(dice), effort, FORMAT):
            raise InputError(f"{journal.path}, line {number}: this atlas was made with another --max-size or --effort")
        yield line
