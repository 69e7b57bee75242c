"""Check a certificate of a long period in countdown. This file stands alone: `python long_period.py FILE…`.

The game: V(0) = 1, V(n < 0) = 0, and V(n) is the greatest (V(n−1) + … + V(n−d))/d over the dice d. A window is the last
D values, oldest first, for the largest die D. Its direction is the first D − 1 of them less the last, up to a positive
factor. Playing a die is a linear map on directions, and the direction decides which die is best.

The certificate spells two words of dice. It gives a tube: the convex cone on the corners, which are its two ends, each
moved by ± `radius` in one coordinate. If `opening` is strictly best from the start, and ends in the tube; and if `cycle`
is strictly best from each corner, and sends it into the tube; then `cycle` is best for ever, and the limit is rational.

The exact numbers have millions of digits. So each matrix is a ball, kept to BITS with a proved radius.

Exit status: 0 if every certificate is valid, 1 if one is invalid, 2 if one cannot be read.
"""

import json
import re
import sys
from fractions import Fraction
from functools import cached_property
from itertools import accumulate
from operator import mul
from pathlib import Path
from typing import Any, NamedTuple

MOST_SIDES, MOST_RULES, MOST_STEPS, MOST_DIGITS = 30, 5_000, 10_000_000, 600
TOO_LARGE = "the certificate is past this checker's limits"
BITS = 1_200
RUN, RUN_BITS = 400, 480  # so many steps are played at once, from so many leading bits
LIMIT_STEPS = 1_000

Vector = list[int]


class Invalid(Exception):
    """The claim does not follow."""


class Malformed(Exception):
    """This is not a certificate."""


def require(condition: object, message: str, error: type[Exception] = Invalid) -> None:
    if not condition:
        raise error(message)


class Ball(NamedTuple):
    """Some positive multiple of the true matrix is within `radius` of `columns` in each entry."""

    columns: list[Vector]
    radius: int


def dot(u: Vector | tuple[int, ...], v: Vector) -> int:
    return sum(map(mul, u, v))


def rounded(ball: Ball, bits: int) -> Ball:
    size = max(ball.radius, *(abs(entry) for column in ball.columns for entry in column))
    shift = size.bit_length() - bits
    if shift <= 0:
        return ball
    return Ball([[entry >> shift for entry in column] for column in ball.columns], (ball.radius >> shift) + 2)


def times(a: Ball, b: Ball) -> Ball:
    rows = list(zip(*a.columns))
    widest_row = max(sum(map(abs, row)) for row in rows)
    widest_column = max(sum(map(abs, column)) for column in b.columns)
    radius = a.radius * widest_column + b.radius * widest_row + len(b.columns[0]) * a.radius * b.radius
    return rounded(Ball([[dot(row, column) for row in rows] for column in b.columns], radius), BITS)


def step(die: int, size: int) -> Ball:
    """Return the matrix of one die on directions."""
    columns = []
    for place in range(size - 1):
        window = [int(i == place) for i in range(size)]
        columns.append([die * value - sum(window[-die:]) for value in window[1:]])
    return Ball(columns, 0)


class Words:
    """What each symbol stands for: first the dice, and then for each rule the two symbols that it joins."""

    def __init__(self, dice: list[int], rules: list[list[int]]) -> None:
        self.dice = dice
        self.parts = dict(enumerate(rules, len(dice)))
        self.lengths = [1] * len(dice)
        for symbol, rule in self.parts.items():
            require(len(rule) == 2 and min(rule) >= 0 and max(rule) < symbol, "a rule must join two earlier symbols")
            self.lengths.append(self.lengths[rule[0]] + self.lengths[rule[1]])
            require(self.lengths[-1] <= MOST_STEPS, f"{TOO_LARGE}: a word is longer than {MOST_STEPS:,}", Malformed)
        self.runs = {symbol: bytes([die]) for symbol, die in enumerate(dice)}  # the words of at most RUN dice
        for symbol, (first, second) in self.parts.items():
            if self.lengths[symbol] <= RUN:
                self.runs[symbol] = self.runs[first] + self.runs[second]

    @cached_property
    def matrices(self) -> list[Ball]:
        """These are dear, so they wait for the quick checks."""
        matrices = [step(die, self.dice[-1]) for die in self.dice]
        for first, second in self.parts.values():
            matrices.append(times(matrices[second], matrices[first]))
        return matrices

    def spelt(self, symbol: int) -> bytes:
        if symbol in self.runs:
            return self.runs[symbol]
        first, second = self.parts[symbol]
        return self.spelt(first) + self.spelt(second)

    def is_best(self, symbol: int, direction: Ball) -> bool:
        """Is each die of the word proved strictly best, from every direction in the ball?"""
        if symbol in self.runs:
            return is_best_run(self.runs[symbol], self.dice, direction)
        first, second = self.parts[symbol]
        return self.is_best(first, direction) and self.is_best(second, times(self.matrices[first], direction))


def is_best_run(run: bytes, dice: list[int], direction: Ball) -> bool:
    (entries,), radius = rounded(direction, RUN_BITS)
    # A mean is no further out than the values in it, and rounding down adds less than a unit at each step.
    least_lead = 2 * (radius + len(run))
    rivals = {die: [other for other in dice if other != die] for die in dice}
    sums = list(accumulate([*entries, 0], initial=0))
    for die in run:
        total = sums[-1]
        value = (total - sums[-1 - die]) // die
        for other in rivals[die]:
            if (value - least_lead) * other <= total - sums[-1 - other]:
                return False
        sums.append(total + value)
    return True


def is_in_tube(direction: Ball, ends: list[Vector], radius: int) -> bool:
    """Is every direction in the ball a·u + b·v + e, with a, b > 0 and Σ|eᵢ| ≤ (a + b)·radius, for the ends u and v?"""
    (x,), (u, v) = direction.columns, ends
    # Any a and b would be sound. These are the least squares, with everything multiplied by `scale`.
    scale = dot(u, u) * dot(v, v) - dot(u, v) ** 2
    a = dot(x, u) * dot(v, v) - dot(x, v) * dot(u, v)
    b = dot(x, v) * dot(u, u) - dot(x, u) * dot(u, v)
    error = sum(abs(scale * xi - a * ui - b * vi) + scale * direction.radius for xi, ui, vi in zip(x, u, v))
    return scale > 0 and a > 0 and b > 0 and error <= (a + b) * radius


def corners(end: Vector, radius: int) -> list[Vector]:
    return [[*end[:i], end[i] + move, *end[i + 1 :]] for i in range(len(end)) for move in (radius, -radius)]


def verify(certificate: Any) -> None:
    """Return if the certificate proves its claims. Otherwise raise Invalid, or Malformed."""
    c = _fields(certificate)
    dice, ends, radius, opening, cycle = c["dice"], c["ends"], c["radius"], c["opening"], c["cycle"]
    require(dice and dice[0] >= 2 and dice == sorted(set(dice)), "the dice must increase, from 2 or more")
    size = dice[-1]
    require(size <= MOST_SIDES, f"{TOO_LARGE}: a die has more than {MOST_SIDES} sides", Malformed)
    require([len(end) for end in ends] == [size - 1] * 2, f"there must be two ends, of {size - 1} entries each")
    require(radius > 0, "the radius must be positive")
    words = Words(dice, c["rules"])
    require({opening, cycle} <= set(range(len(words.lengths))), "the opening and the cycle must be symbols")

    repeated = words.spelt(cycle)
    play = words.spelt(opening) + repeated
    period, first = (repeated * 2).find(repeated, 1), words.lengths[opening]
    while first > 0 and play[first - 1] == play[first - 1 + period]:
        first -= 1
    require(c["period"] == period, f"the least period is {period}")
    require(c["period_start"] == first + 1, f"the period starts at {first + 1}")

    # The limit lies between the least and the greatest value of any window.
    values = [Fraction(0)] * size + [Fraction(1)]
    for die in (play + repeated * (LIMIT_STEPS // len(repeated)))[:LIMIT_STEPS]:
        values.append(sum(values[-die:], Fraction(0)) / die)
    lower, upper = c["limit_between"]
    require(lower <= min(values[-size:]) and max(values[-size:]) <= upper, "the bounds on the limit do not follow")

    start = Ball([[-(2**BITS)] * (size - 1)], 0)
    require(is_in_tube(times(words.matrices[opening], start), ends, radius), "the opening does not end in the tube")
    for number, end in enumerate(ends, 1):
        images = [times(words.matrices[cycle], Ball([corner], 0)) for corner in corners(end, radius)]
        require(all(is_in_tube(image, ends, radius) for image in images), f"end {number} leaves the tube")
    require(words.is_best(opening, start), "the opening is not shown to be best play")
    for number, end in enumerate(ends, 1):
        require(words.is_best(cycle, Ball([end], radius)), f"the cycle is not shown to be best from end {number}")


def _fields(certificate: Any) -> dict[str, Any]:
    lengths: dict[str, list[int]] = {"dice": [MOST_SIDES], "rules": [MOST_RULES, MOST_SIDES], "ends": [MOST_SIDES] * 2}
    lengths |= {name: [] for name in ("format", "period", "period_start", "opening", "cycle", "radius")}
    require(isinstance(certificate, dict), "a certificate is a JSON object", Malformed)
    is_ours = (certificate.get("kind"), certificate.get("format")) == ("long period", 1)
    require(is_ours, "this checker reads format 1 of the kind 'long period'", Malformed)
    odd = set(certificate) ^ {*lengths, "kind", "limit_between"}
    require(not odd, f"missing or unknown fields: {sorted(odd)!a}", Malformed)
    bounds = certificate["limit_between"]
    is_pair = isinstance(bounds, list) and len(bounds) == 2
    decimal = re.compile(rf"[01]\.[0-9]{{1,{MOST_DIGITS}}}")
    are_decimals = is_pair and all(isinstance(x, str) and decimal.fullmatch(x) for x in bounds)
    require(are_decimals, "'limit_between' needs two decimals in quotes", Malformed)
    fields = {name: _integers(certificate[name], name, most) for name, most in lengths.items()}
    return fields | {"limit_between": [Fraction(bound) for bound in bounds]}


def _integers(value: Any, name: str, lengths: list[int]) -> Any:
    """Read an integer, written as a number or in quotes, inside lists of at most these lengths."""
    if lengths:
        require(isinstance(value, list), f"'{name}' needs a list", Malformed)
        require(len(value) <= lengths[0], f"{TOO_LARGE}: a list in '{name}' is longer than {lengths[0]:,}", Malformed)
        return [_integers(item, name, lengths[1:]) for item in value]
    text = str(value) if type(value) is int else value
    require(isinstance(text, str) and re.fullmatch("-?[0-9]+", text), f"'{name}' needs integers", Malformed)
    too_long = f"{TOO_LARGE}: a number in '{name}' has more than {MOST_DIGITS} digits"
    require(len(text.lstrip("-")) <= MOST_DIGITS, too_long, Malformed)
    return int(text)


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    require(len(dict(pairs)) == len(pairs), "a field appears twice", Malformed)
    return dict(pairs)


def judge(path: Path) -> tuple[int, str]:
    """Return the exit status for one file, and a line that explains it."""
    try:
        c = json.loads(path.read_bytes(), object_pairs_hook=_without_repeats)
        verify(c)
    except Invalid as error:
        return 1, f"{path}: invalid: {error}"
    except (RecursionError, MemoryError):
        return 2, f"{path}: cannot be read as a certificate: it is too large, or nested too deeply"
    except (Malformed, OSError, ValueError) as error:
        return 2, f"{path}: cannot be read as a certificate: {error}"
    lower, upper = c["limit_between"]
    claims = f"period {c['period']} from n = {c['period_start']}, a rational limit between {lower} and {upper}"
    return 0, f"{path}: valid: dice {c['dice']}, {claims}"


if __name__ == "__main__":
    verdicts = [judge(Path(name)) for name in sys.argv[1:]] or [(2, "usage: python long_period.py FILE...")]
    for status, line in verdicts:
        print(line, file=sys.stderr if status == 2 else sys.stdout)
    sys.exit(max(status for status, _ in verdicts))
