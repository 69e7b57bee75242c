"""The enclosure of an infinite sum or product: terms one by one as far as a cutoff, and an expansion beyond it."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from itertools import chain
from math import prod
from weakref import WeakKeyDictionary

from flint import arb, ctx

from astragal.analysis import trials
from astragal.analysis.expansions import verdicts
from astragal.analysis.expansions.calculus import sum_beyond
from astragal.analysis.expansions.effort import Approach, Rest, falls_fast
from astragal.analysis.expansions.evaluation import expanded
from astragal.analysis.expansions.failures import Diverges, NoExpansion, TooShort
from astragal.analysis.expansions.monomials import X
from astragal.analysis.expansions.ring import End, total
from astragal.analysis.function import Function
from astragal.analysis.integration import patience
from astragal.analysis.periods import period_of
from astragal.base.errors import DomainError, NoLimit, Undecided, located
from astragal.base.limits import SUM_TERMS
from astragal.base.progress import track
from astragal.base.scope import working
from astragal.functions import ln
from astragal.numbers import arithmetic
from astragal.numbers.balls import NAN, Ball, complex_error, error
from astragal.numbers.graph import EXTRA_BITS, arguments_of, ball_at, is_complex, is_constant, operation_of
from astragal.numbers.number import Number, node
from astragal.numbers.operation import Mode, Operation, Values

_BLOCK = 256  # terms that are evaluated together
_TERMS_PER_BIT, _DEAR_TERMS_PER_BIT = 2**12, 2**4
_MOST_INNER_TERMS = 2**20
_MOST_SKIPPED, _CANCELLED_BITS = 16, 20  # terms that may be taken off an earlier sum, and bits that that may lose
_SAMPLES = 16  # terms that say how large the sum is


def values_at(function: Function, places: Sequence[int], name: str = "k") -> Iterator[list[Ball]]:
    """Yield the terms in blocks. Where balls fail or straddle a jump, exact arithmetic takes over, and names a pole."""
    has_jumps = any(operation_of(step) is arithmetic.FLOOR for step in function.steps)
    firsts = range(0, len(places), _BLOCK)
    for first in track(firsts, "summing") if len(firsts) > 1 else firsts:
        indices = places[first : first + _BLOCK]
        values = None
        with suppress(DomainError):
            values = function.on_each(list(map(arb, indices)))
        if function.is_continued:
            yield values or [NAN]
        elif values is None or (has_jumps and any(2 * v.rel_accuracy_bits() < ctx.prec for v in values)):
            yield [_exactly(function, k, name) for k in indices]
        else:
            yield values


def all_values(function: Function, places: Sequence[int], name: str) -> list[Ball]:
    return list(chain.from_iterable(values_at(function, places, name)))


def _exactly(function: Function, k: int, name: str) -> Ball:
    with located(f"at {name} = {k}"):
        return ball_at(function.at(k), ctx.prec)


def sum_between(function: Function, start: int, stop: int) -> Ball:
    return sum((sum(values, arb(0)) for values in values_at(function, range(start, stop))), arb(0))


def _rest(function: Function, period: int, end: End) -> Rest:
    """Sum from k = period·x on. On each residue class, whatever has that period is constant."""
    classes = [expanded(function, end.term(X, period) + r).tidied(verdicts.persists) for r in range(period)]
    if any(map(verdicts.does_not_vanish, classes)):
        raise Diverges
    f = verdicts.unless_it_diverges(total(end, classes))
    if not all(term.vanishes for term in classes):
        raise TooShort
    if falls_fast(f):
        return Rest.bounded(f, is_a_sum=True)
    return Rest.of_a_tail(sum_beyond(f, only_at_the_cutoff=True))


class Tail:
    """The sum of a function's terms from `stop` on, to the working precision. This raises NoExpansion or Diverges."""

    def __init__(self, function: Function, start: int, size: Callable[[int], arb]) -> None:
        """`size` says how large the whole sum is, given an index from which the terms have settled."""
        self._function = function
        periods = sorted({1, period_of(function)})
        for period in periods:
            self._period = period
            self._has_waves = period < periods[-1]
            first_block = max(-(-start // period), 0)
            with suppress(NoExpansion):
                self._approach = Approach(partial(_rest, function, period), first_block, at_integers=True)
                if self._approach.distance > self._most(ctx.prec):
                    continue
                value, bound, *_ = self._approach.result
                largest = size(self.stop).max(value.abs_lower())
                self._size = largest if largest > 0 else bound
                if self.reaches(function.goal()):
                    return
        raise NoExpansion

    def _most(self, bits: int) -> int:
        per_bit = _DEAR_TERMS_PER_BIT if self._function.is_dear else _TERMS_PER_BIT
        return min(per_bit * bits, SUM_TERMS.most) // self._period

    def reaches(self, bits: int) -> bool:
        tolerance = (self._size * arb((1, -bits))).upper()
        least = 3 * bits // 2 if self._has_waves else bits  # with a wave, the corrections fall more slowly
        self._approach.refine(tolerance, least, self._most(max(bits, ctx.prec)))
        return bool(self._approach.result.error <= tolerance)

    def is_sharp(self, bits: int) -> bool:
        """Would so many bits be within reach too?"""
        try:
            return self.reaches(bits) if self._approach.result.falls_fast else self._approach.gains_by_its_order()
        except NoExpansion:
            return True

    @property
    def falls_fast(self) -> bool:
        return self._approach.result.falls_fast

    @property
    def stop(self) -> int:
        return self._period * self._approach.cutoff

    @property
    def value(self) -> Ball:
        value, bound, *_ = self._approach.result
        if self._function.is_continued or is_complex(self._function.body):
            return value + complex_error(bound)
        return value.real + error(bound)


def tail_of_a_sum(function: Function, start: int) -> Tail:
    def size(stop: int) -> arb:
        places = sorted({start, *(start + (stop - start) * j // _SAMPLES for j in range(_SAMPLES))})
        values = next(values_at(function, places))
        return max((v.abs_upper() for v in values if v.is_finite()), default=arb(0))

    try:
        return Tail(function, start, size)
    except Diverges:
        raise NoLimit("the sum diverges") from None


def tail_of_a_product(function: Function, start: int) -> Tail:
    """The tail is that of the sum of the logarithms."""
    try:
        for logarithm in logarithms_of(function.body):
            with suppress(NoExpansion):
                return Tail(Function(logarithm, function.useful_bits), start, lambda stop: arb(1))
    except Diverges:
        raise NoLimit("the product diverges, to zero or without a limit") from None
    raise NoExpansion


def logarithms_of(x: Number) -> Iterator[Number]:
    """Yield ways to write the logarithm. Undoing a power saves expanding it."""
    operation, arguments = operation_of(x), arguments_of(x)
    if operation is arithmetic.REAL_POWER and not is_constant(arguments[0]):
        yield arguments[1] * ln(arguments[0])
    logarithm = operation_of(ln(2))
    assert logarithm is not None
    yield node(logarithm, x)


def index_in(end: Function) -> int | None:
    value: Ball = ball_at(end.body, ctx.prec) if is_constant(end.body) else NAN
    return int(value.fmpz()) if value.is_exact() and value.is_integer() else None


def _within_reach(tail_of: Callable[[Function, int], Tail], function: Function, start: int) -> Tail:
    try:
        tail = tail_of(function, start)
    except NoExpansion:
        raise Undecided("the tail has no bound that is close enough for so many digits") from None
    SUM_TERMS.require(tail.stop - start)
    return tail


# For a function: the precision, start and value of its last infinite sum, which an outer sum then makes one term shorter.
_last_tails: WeakKeyDictionary[Function, tuple[int, int, Ball]] = WeakKeyDictionary()


def _sum(mode: Mode, function: Function, first: Function) -> Ball:
    if (start := index_in(first)) is None:
        return NAN
    value = _from_the_last_tail(function, start)
    if not value.rel_accuracy_bits() > function.goal() - _CANCELLED_BITS:
        tail = _within_reach(tail_of_a_sum, function, start)
        value = sum_between(function, start, tail.stop) + tail.value
    _last_tails[function] = ctx.prec, start, value
    return value


def _from_the_last_tail(function: Function, start: int) -> Ball:
    precision, known_start, known = _last_tails.get(function, (0, 0, NAN))
    if precision != ctx.prec or not 0 <= start - known_start <= _MOST_SKIPPED:
        return NAN
    return known - sum_between(function, known_start, start)


def _product(mode: Mode, function: Function, first: Function) -> Ball:
    if (start := index_in(first)) is None:
        return NAN
    tail = _within_reach(tail_of_a_product, function, start)
    return prod(factors_between(function, start, tail.stop)) * tail.value.exp()


def factors_between(function: Function, start: int, stop: int) -> Iterator[Ball]:
    """Only exact arithmetic shows that a factor is zero."""
    for k, value in enumerate(chain.from_iterable(values_at(function, range(start, stop))), start):
        yield _exactly(function, k, "k") if value.contains(0) and not function.is_continued else value


def is_empty(first: Function, last: Function) -> bool:
    start, end = index_in(first), index_in(last)
    return start is not None and end is not None and end < start


# For a function: the precision, ends and value of its last finite sum, which an outer sum then makes one term longer.
_last_sums: WeakKeyDictionary[Function, tuple[int, int, int, Ball]] = WeakKeyDictionary()


def _finite_sum(mode: Mode, function: Function, first: Function, last: Function) -> Ball:
    start, end = index_in(first), index_in(last)
    if start is None or end is None or end - start > _MOST_INNER_TERMS:
        return NAN
    stop = max(end + 1, start)
    precision, known_start, known_stop, known = _last_sums.get(function, (0, 0, 0, NAN))
    if (precision, known_start) != (ctx.prec, start) or known_stop > stop:
        known_stop, known = start, arb(0)
    value = known + sum_between(function, known_stop, stop)
    _last_sums[function] = ctx.prec, start, stop, value
    return value


def _patience_of_a_product(function: Function, first: Function) -> int:
    """One whose tail is only bounded gets the usual effort."""
    with working(trials.BITS), suppress(NoExpansion):
        if not function.is_dear and tail_of_a_product(function, int(first.body)).falls_fast:
            return EXTRA_BITS
    return patience(function)


SUM = Operation("enclosed sum", _sum, patience=patience)
PRODUCT = Operation("enclosed product", _product, patience=_patience_of_a_product)
COMPLEX_PRODUCT = Operation(
    "enclosed complex product", _product, values=Values.COMPLEX, patience=_patience_of_a_product
)
FINITE_SUM = Operation("finite sum", _finite_sum)
