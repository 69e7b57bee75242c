"""The standings, and the record of those that an answer rests on.

A truth value, an integer or a list has no standing of its own. So whatever reads something off a number notes that
number's standing here, and whoever presents the answer asks what was noted.
"""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import singledispatch, wraps
from typing import Any, TypeVar, cast

F = TypeVar("F", bound=Callable[..., Any])

# From the strongest to the weakest. The last two belong to the records, and no Number has them.
STANDINGS = ("exact", "enclosed", "assumed", "given", "numerical", "estimated", "conjectured")
PROVED = ("exact", "enclosed")
ROUGH = ("given", "numerical")  # more precision does not narrow these without end

_RANKS = {standing: rank for rank, standing in enumerate(STANDINGS)}
_noted: ContextVar[set[str] | None] = ContextVar("noted", default=None)


class Graded:
    """Something that is no Number, but has a standing that passes to a Number made from it."""

    @property
    def standing(self) -> str:
        raise NotImplementedError


def weakest(standings: Iterable[str]) -> str:
    return max(standings, key=_RANKS.__getitem__, default="exact")


def note(*standings: str) -> None:
    """Record that the work in hand rests on these standings. A proof needs no record."""
    if (noted := _noted.get()) is not None:
        noted.update(standing for standing in standings if standing not in PROVED)


@contextmanager
def noting() -> Iterator[set[str]]:
    """Collect the unproved standings that the work inside rests on. Work around it rests on them too."""
    noted: set[str] = set()
    token = _noted.set(noted)
    try:
        yield noted
    finally:
        _noted.reset(token)
        note(*noted)


@singledispatch
def weakened(value: Any, standing: str) -> Any:
    """Return the value with each number or series in it no stronger than `standing`. Those two types register here."""
    if standing in PROVED:
        return value
    if type(value) in (tuple, list):
        return type(value)(weakened(item, standing) for item in value)
    if type(value) is dict:
        return {key: weakened(item, standing) for key, item in value.items()}
    return value


def keeps_standing(function: F) -> F:
    """Make the function's result no stronger than whatever was noted while it ran."""

    @wraps(function)
    def keeping(*arguments: Any, **keywords: Any) -> Any:
        with noting() as noted:
            value = function(*arguments, **keywords)
        return weakened(value, weakest(noted)) if noted else value

    return cast(F, keeping)
