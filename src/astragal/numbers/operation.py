"""What a node of a Number's graph does, and the modes in which it can be asked."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum, auto
from typing import Any

from flint import fmpq

from astragal.numbers.balls import NAN, Ball


class Mode(Enum):
    """What an evaluation is for. In every mode, an argument that does not vary arrives as an arb."""

    # On arbs. A finite result proves that the operation is defined throughout them.
    REAL = auto()
    # The same, but the true arguments are known to be in the domain, so the balls may be clipped to it.
    RANGE = auto()
    # On arb_series: a value and its derivatives. A finite result proves that the operation is smooth there.
    TAYLOR = auto()
    # On acbs around the path of an integral. A finite result proves that the operation is analytic there.
    ANALYTIC = auto()

    @property
    def is_smooth(self) -> bool:
        return self in (Mode.TAYLOR, Mode.ANALYTIC)


_OPERATIONS: dict[str, Operation] = {}


@dataclass(frozen=True, eq=False)
class Operation:
    """A function of real numbers. Pickles store its `name`, so that must never change.

    `ball` gets the Mode, then a ball for each Number argument and the other arguments as they are. It returns a ball
    that contains the true value, or a non-finite one if the arguments are too wide to say. It raises DomainError only
    if the value is proved not to exist.

    `exact` gets an fmpq for each Number argument, and returns the value if it is rational, or else None.
    `recognised` does the same from the Numbers themselves, where their form shows the value, as in sin(pi/6).
    """

    name: str
    ball: Callable[..., Ball]
    exact: Callable[..., fmpq | None] | None = None
    standing: str = "enclosed"
    recognised: Callable[..., fmpq | None] | None = None

    def __post_init__(self) -> None:
        _OPERATIONS[self.name] = self

    def __reduce__(self) -> tuple[Any, ...]:
        return operation_named, (self.name,)


def operation_named(name: str) -> Operation:
    """Pickles name this function."""
    return _OPERATIONS[name]


def real_only(rule: Callable[..., Ball]) -> Callable[..., Ball]:
    """Make a `ball` from a rule on arbs. It claims no derivatives."""
    return lambda mode, *arguments: NAN if mode.is_smooth else rule(*arguments)


def in_every_mode(formula: Callable[..., Ball]) -> Callable[..., Ball]:
    """Make a `ball` from a formula that works on every kind of ball."""
    return lambda mode, *arguments: formula(*arguments)
