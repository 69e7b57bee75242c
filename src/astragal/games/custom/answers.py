"""From a computation in some field to the user's answers: exact ones at once, or enclosed ones that narrow on demand."""

from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from threading import Timer
from typing import Any

from flint import arb, ctx, fmpz_poly

from astragal.base.errors import LimitError
from astragal.base.scope import working
from astragal.games.custom.field import Balls, Field, Formulas
from astragal.games.custom.problem import Problem
from astragal.numbers.graph import EXTRA_BITS
from astragal.numbers.number import node
from astragal.numbers.operation import Operation, real_only
from astragal.numbers.standings import Graded

SMALL = 2_000  # states: an enclosed game up to this size is solved exactly, where only that can settle a tie
PATIENT_SECONDS = 10
_QUICK = 50  # states, for which nobody waits
_FIRST_BITS, _GUARD_BITS = 104, 24  # enough for twenty digits, and flint keeps 128 bits without allocating
_STATES_TIMES_BITS = 2**26  # of the work on a question that balls do not settle
_SWITCH = "Game(…, exact=False) gives proved digits without the long fractions"


class Answers(Graded):
    """compute(problem, field) returns something with an element of the field for each key. Pickles name this class."""

    def __init__(self, compute: Callable[[Problem, Any], Any], problem: Problem, is_exact: bool) -> None:
        self._compute, self.problem = compute, problem
        self.is_exact = is_exact or bool(problem.symbols)
        self._field = Formulas(problem.symbols) if problem.symbols else Field()
        self._exactly: Any = None
        self._balls: tuple[int, Any] = 0, None

    def __reduce__(self) -> tuple[Any, ...]:
        return Answers, (self._compute, self.problem, self.is_exact)

    @property
    def standing(self) -> str:
        return self.problem.standing

    def __getitem__(self, key: Hashable) -> Any:
        return self._field.result(self.exactly()[key]) if self.is_exact else node(_ENCLOSED, self, key)

    def found(self) -> Any:
        """Return the computation, for what does not depend on its precision."""
        return self.exactly() if self.is_exact else self._in_balls(_FIRST_BITS)

    def exactly(self) -> Any:
        if self._exactly is None:
            with _suggesting_enclosures(self.is_exact and self.problem.is_rational, len(self.problem.actions)):
                self._exactly = self._compute(self.problem, self._field)
        return self._exactly

    @property
    def can_be_exact(self) -> bool:
        return self.is_exact or (self.problem.is_rational and len(self.problem.actions) <= SMALL)

    def _in_balls(self, bits: int) -> Any:
        if self._balls[0] < bits:
            self._balls = 0, None  # to free the memory
            with working(bits + _GUARD_BITS):
                self._balls = bits, self._compute(self.problem, Balls())
        return self._balls[1]

    def ball(self, key: Hashable) -> arb:
        found = self._in_balls(max(ctx.prec, _FIRST_BITS))
        with working(self._balls[0] + _GUARD_BITS):
            return found[key]

    def polynomial(self, key: Hashable) -> fmpz_poly | None:
        if not self.can_be_exact:
            return None
        value = self.exactly()[key]
        return fmpz_poly([-value.p, value.q])

    def patience(self, key: Hashable) -> int:
        return min(EXTRA_BITS, _STATES_TIMES_BITS // len(self.problem.actions))


_ENCLOSED = Operation(
    "game enclosure", real_only(Answers.ball), polynomial=Answers.polynomial, patience=Answers.patience
)


@contextmanager
def _suggesting_enclosures(would_help: bool, size: int) -> Iterator[None]:
    if not would_help or size <= _QUICK:
        yield
        return
    timer = Timer(PATIENT_SECONDS, _suggest)
    timer.start()
    try:
        yield
    except LimitError as error:
        raise LimitError(f"{error}; {_SWITCH}") from None
    finally:
        timer.cancel()


def _suggest() -> None:
    import logging

    logging.getLogger("astragal").warning(f"This exact solve is taking long. {_SWITCH}.")
