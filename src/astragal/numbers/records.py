"""Estimate and Conjecture: results without a proof. They display like numbers, and have no arithmetic."""

from __future__ import annotations

import math
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from fractions import Fraction
from statistics import NormalDist
from typing import Any, NoReturn

from flint import fmpq

from astragal.base.errors import InputError, NotANumber, Undecided
from astragal.base.looks import look_of
from astragal.numbers import decide
from astragal.numbers.balls import hull
from astragal.numbers.formatting import DEFAULT_DIGITS
from astragal.numbers.number import Number, Real, node
from astragal.numbers.operation import Operation, real_only
from astragal.numbers.rounding import Rounded, Rule
from astragal.numbers.standings import unnoted

CONFIDENCE = 0.95
_Z = NormalDist().inv_cdf((1 + CONFIDENCE) / 2)
_FEWEST_FOR_A_MEAN = 100
_DIGITS_WITHOUT_AN_ERROR = 6


class Search:
    """The result of a search, whose text says how far to trust each finding."""


class _Unproved:
    """Says why a record has no order and no arithmetic, where Python would only name the two types."""

    _advice: str

    def _refuse(self, other: object) -> NoReturn:
        raise NotANumber(self._advice)

    __lt__ = __le__ = __gt__ = __ge__ = _refuse
    __add__ = __sub__ = __mul__ = __truediv__ = __floordiv__ = __mod__ = __pow__ = _refuse
    __radd__ = __rsub__ = __rmul__ = __rtruediv__ = __rfloordiv__ = __rmod__ = __rpow__ = _refuse


@dataclass(frozen=True)
class Estimate(_Unproved):
    """The result of a simulation: `value`, with a 95% confidence interval from `lower` to `upper`.

    The interval of a chance is proved to cover at least that often. That of a mean is the normal approximation, and is
    None where that would mislead. `histogram` counts the outcomes, and `unfinished` the games that hit a cap.
    """

    value: float
    lower: float | None
    upper: float | None
    standard_error: float | None
    trials: int
    seed: int
    histogram: dict[Any, int] = field(default_factory=dict)
    unfinished: int = 0
    standing = "estimated"
    confidence = CONFIDENCE
    _advice = "an estimate has no order and no arithmetic; use its value, lower and upper, or its distance(x)"

    def distance(self, exact: Real) -> float | None:
        """How many standard errors the estimate lies above the exact value, or None if it has no standard error."""
        return (self.value - float(Number(exact))) / self.standard_error if self.standard_error else None

    def digits(self, n: int) -> str:
        """The estimate to n significant digits. Only the interval says how many of them mean something."""
        return str(estimated_digits(self, Rule(n)))

    def __float__(self) -> float:
        return self.value

    def __format__(self, spec: str) -> str:
        return format(self.value, spec) if spec else str(self)

    def __str__(self) -> str:
        return "none" if math.isnan(self.value) else estimated_digits(self).positional()

    def __repr__(self) -> str:
        interval = "no interval"
        if self.lower is not None and self.upper is not None:
            places = max(0, 2 - math.floor(math.log10(self.upper - self.lower)))
            interval = f"{CONFIDENCE:.0%} interval {self.lower:.{places}f} to {self.upper:.{places}f}"
        unfinished = f", {self.unfinished:,} unfinished" if self.unfinished else ""
        return f"{self} (estimated; {interval}; {self.trials:,} trials{unfinished}, seed {self.seed})"

    def _repr_latex_(self) -> str:
        return look_of(self).notebook()


def estimated_digits(x: Estimate, rule: Rule | None = None) -> Rounded:
    """Round an estimate; by default, at the second digit of its standard error."""
    if math.isnan(x.value):
        raise InputError("no game finished, so there is no estimate")
    if rule is None and x.standard_error:
        rule = Rule(1 - math.floor(math.log10(x.standard_error)), places=True)
    return decide.rounded(Number(x.value), rule or Rule(_DIGITS_WITHOUT_AN_ERROR))


def estimated_chance(wins: int, trials: int, seed: int, histogram: dict[Any, int], unfinished: int = 0) -> Estimate:
    """An unfinished game counts as lost for the lower end, and as won for the upper."""
    p = wins / trials
    lower, upper = 1 - _upper_limit(trials - wins, trials), _upper_limit(wins + unfinished, trials)
    error = math.sqrt(p * (1 - p) / trials) or None
    return Estimate(p, lower, upper, error, trials, seed, histogram, unfinished)


def _upper_limit(k: int, n: int) -> float:
    """Return a p with P(Binomial(n, p) ≤ k) ≤ (1 − confidence)/2.

    By Zubkov and Serov's inequality that chance is at most Φ(−√(2n·H)) for p above x = (k+1)/n, where H is the relative
    entropy of x to p.
    """
    x = (k + 1) / n
    if x >= 1:
        return 1.0
    low, high = x, 1.0
    while low < (p := (low + high) / 2) < high:
        entropy = -x * math.log1p((p - x) / x) - (1 - x) * math.log1p((x - p) / (1 - x))
        if 2 * n * entropy < _Z**2:
            low = p
        else:
            high = p
    return high


def estimated_mean(histogram: dict[Any, int], seed: int, unfinished: int = 0, finite: bool = True) -> Estimate:
    """The mean of the finished games. It gets no interval if some did not finish, or the true mean is not `finite`."""
    n = sum(histogram.values())
    if n == 0:
        return Estimate(math.nan, None, None, None, unfinished, seed, histogram, unfinished)
    exact = [(k if type(k) is int else Fraction(k), count) for k, count in histogram.items()]
    mean = Fraction(sum(k * count for k, count in exact), n)
    variance = Fraction(sum(k * k * count for k, count in exact), n) - mean**2
    if unfinished or not finite or n < _FEWEST_FOR_A_MEAN or not variance:
        return Estimate(float(mean), None, None, None, n + unfinished, seed, histogram, unfinished)
    error = math.sqrt(variance / (n - 1))
    return Estimate(float(mean), mean - _Z * error, mean + _Z * error, error, n, seed, histogram)


@dataclass(frozen=True)
class Conjecture(_Unproved):
    """Something that a fit or a pattern suggests, with its `evidence`. `details` has its parts, by name.

    If it is a number, it shows only the digits that stayed put.
    """

    statement: str
    evidence: str
    details: Mapping[str, Any] = field(default_factory=dict)
    _range: tuple[fmpq, fmpq] | None = None
    standing = "conjectured"
    _advice = "a conjecture has no order and no arithmetic; if it is a number, take float() of it"

    def __getitem__(self, key: str) -> Any:
        return self.details[key]

    def digits(self, n: int = DEFAULT_DIGITS) -> str:
        """At most n significant digits: those that stayed put."""
        rounded = stable_digits(self, Rule(n))
        return str(rounded) if rounded.mantissa else rounded.positional()

    def __float__(self) -> float:
        return float(self.digits())

    def __format__(self, spec: str) -> str:
        return format(stable_number(self), spec) if spec else str(self)

    def __str__(self) -> str:
        return self.statement

    def __repr__(self) -> str:
        return f"{self} (conjectured; {self.evidence})"

    def _repr_latex_(self) -> str | None:
        return look_of(self).notebook()


@dataclass(frozen=True)
class Proved(Conjecture):
    """A finding that was then proved. Its `evidence` names the theorem."""

    standing = "proved"

    def __repr__(self) -> str:
        return f"{self} ({self.evidence})"


def stable_range(x: Conjecture) -> tuple[fmpq, fmpq] | None:
    """Return the interval in which a conjectured number stayed put, or None if the conjecture is no number."""
    return x._range


def stable_number(x: Conjecture) -> Number:
    if x._range is None:
        raise InputError(f"this conjecture is not a number: {x.statement}")
    return node(STABLE, *x._range)


def stable_digits(x: Conjecture, rule: Rule | None = None) -> Rounded:
    """Round a conjectured number, to no more digits than stayed put. About zero, digits count as places."""
    number = stable_number(x)
    rule = rule or Rule(DEFAULT_DIGITS)
    if x._range and x._range[0] <= 0 <= x._range[1] and not rule.places:
        rule = Rule(rule.count, places=True)
    return decide.rounded(number, rule)


@unnoted()
def conjectured_number(lower: fmpq, upper: fmpq, evidence: str) -> Conjecture:
    unstated = Conjecture("", evidence, _range=(lower, upper))
    try:
        return replace(unstated, statement=unstated.digits())
    except Undecided:
        return Conjecture("no stable digits", evidence)


STABLE = Operation("stable", real_only(hull), standing="numerical")
