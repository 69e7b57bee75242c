"""The standings, and the record of those that an answer rests on.

A truth value, an integer or a list has no standing of its own. So whatever reads something off a number notes that
number's standing here, and whoever presents the answer asks what was noted.
"""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from copy import copy
from functools import singledispatch, wraps
from types import FunctionType
from typing import Any, TypeVar, cast

F = TypeVar("F", bound=Callable[..., Any])
T = TypeVar("T")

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


def weaker(first: str, second: str) -> str:
    return second if _RANKS[second] > _RANKS[first] else first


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


@contextmanager
def unnoted() -> Iterator[None]:
    """For work whose result says by itself that it is a conjecture."""
    token = _noted.set(None)
    try:
        yield
    finally:
        _noted.reset(token)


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
        noted: set[str] = set()
        token = _noted.set(noted)  # as in `noting`, which is too slow for a call that takes a microsecond
        try:
            value = function(*arguments, **keywords)
        finally:
            _noted.reset(token)
            if noted:
                note(*noted)
        return weakened(value, weakest(noted)) if noted else value

    return cast(F, keeping)


def remembers_standing(kind: type[T]) -> type[T]:
    """Make every answer of an object no stronger than what was noted while it was made, or while it answers.

    Without this, a game that has decided something about a numerical weight would hand out the result as exact.
    """

    def making(init: F) -> Any:
        @wraps(init)
        def call(self: Any, *arguments: Any, **keywords: Any) -> None:
            with noting() as noted:
                init(self, *arguments, **keywords)
            if noted:
                self._rests_on = weakest(noted)

        return call

    def answering(method: F) -> Any:
        @keeps_standing
        @wraps(method)
        def call(self: Any, *arguments: Any, **keywords: Any) -> Any:
            if self._rests_on is not None:
                note(self._rests_on)
            return method(self, *arguments, **keywords)

        return call

    @weakened.register(kind)
    def weakened_copy(original: Any, standing: str) -> Any:
        if standing in PROVED:
            return original
        other = copy(original)
        other._rests_on = weaker(standing, original._rests_on or "exact")
        return other

    changed: Any = kind
    changed._rests_on = None
    changed.__init__ = making(changed.__init__)
    for name, method in list(vars(kind).items()):
        if isinstance(method, FunctionType) and (name == "__getitem__" or not name.startswith("_")):
            setattr(kind, name, answering(method))
    return kind
