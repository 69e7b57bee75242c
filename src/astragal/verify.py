"""Check a countdown certificate. This file stands alone: `python verify.py FILE…` needs only the standard library.

The game: V(0) = 1, V(n < 0) = 0, and V(n) is the greatest (V(n−1) + … + V(n−d))/d over the dice d. A window is the last
D values, oldest first, for the largest die D. A certificate claims the limit of V, and the least period of best play.

Playing a die is a linear map on windows, and adding a constant or scaling up changes no choice. So if the window
before `start` is a non-negative combination of the generators, up to a constant; if `word`, played `repeats` times,
sends each generator to such a combination; and if on each generator the same dice are best at each step; then the
word is best for ever. The windows one word apart then converge to the limit, and a linear relation among them fixes it.

Exit status: 0 if every certificate is valid, 1 if one is invalid, 2 if one cannot be read.
"""

import json
import re
import sys
from math import gcd, lcm
from pathlib import Path
from typing import Any

MOST_SIDES = 1_000
MOST_STEPS = 10_000_000
# The work grows as the square of a run of steps. A true limit gains digits at every step, so a long run must be earned.
FREE_STEPS, STEPS_PER_DIGIT = 50_000, 20

Window = list[int]


class Invalid(Exception):
    """The claim does not follow."""


class Malformed(Exception):
    """This is not a certificate."""


def require(condition: object, message: str, error: type[Exception] = Invalid) -> None:
    if not condition:
        raise error(message)


def best_dice(window: Window, dice: list[int]) -> list[int]:
    common = lcm(*dice)
    means = [sum(window[-die:]) * (common // die) for die in dice]
    top = max(means)
    return [die for die, mean in zip(dice, means) if mean == top]


def play(window: Window, die: int) -> Window:
    """Return the next window, multiplied by `die` to keep it in integers."""
    return [value * die for value in window[1:]] + [sum(window[-die:])]


def is_combination(window: Window, weights: list[int], generators: list[Window]) -> bool:
    """Is the window, up to a constant, a positive multiple of this combination? No generators give the constants."""
    if len(weights) != len(generators) or (generators and (min(weights) < 0 or max(weights) == 0)):
        return False
    u = [value - window[0] for value in window]
    v = [sum(w * (g[i] - g[0]) for w, g in zip(weights, generators)) for i in range(len(window))]
    size_u, size_v = max(map(abs, u)) or 1, max(map(abs, v)) or 1
    return all(a * size_v == b * size_u for a, b in zip(u, v))


def verify(certificate: Any) -> None:
    """Return if the certificate proves its claims. Otherwise raise Invalid, or Malformed."""
    c = _fields(certificate)
    dice, word, generators, weights, recurrence = c["dice"], c["word"], c["generators"], c["weights"], c["recurrence"]
    require(dice and dice[0] >= 1 and dice == sorted(set(dice)), "the dice must be positive and increasing")
    require(word and set(word) <= set(dice), "the word must be a non-empty list of these dice")
    require(c["start"] >= 1 and c["repeats"] >= 1, "start and repeats must be positive")
    require(all(len(g) == dice[-1] for g in generators), "each generator needs as many entries as the largest die")
    require(len(weights) == len(generators) + 1, "there must be weights for the window and for each generator")
    first, p = c["start"] - 1, len(word)
    steps = first + p * (len(recurrence) + c["repeats"] * len(generators))
    require(dice[-1] <= MOST_SIDES and steps <= MOST_STEPS, "the certificate is past this checker's limits", Malformed)
    digits = sum((part // (gcd(*c["limit"]) or 1)).bit_length() for part in c["limit"]) // 3  # in lowest terms
    earned = max(FREE_STEPS, STEPS_PER_DIGIT * (digits + p))
    too_long = f"with so short a limit, this checker plays at most {earned:,} steps for 'start' or 'repeats'"
    require(max(first, p * c["repeats"]) <= earned, too_long, Malformed)

    # Best play from the beginning, keeping the window and its denominator at `first`, `first` + p, …
    window, denominator, choices, kept = [0] * (dice[-1] - 1) + [1], 1, [], []
    for n in range(first + p * max(len(recurrence) - 1, 1) + 1):
        if n >= first and (n - first) % p == 0:
            kept.append((window, denominator))
        choices.append(best_dice(window, dice))
        window, denominator = play(window, choices[-1][0]), denominator * choices[-1][0]
    cycle = choices[first : first + p]
    require(all(die in best for die, best in zip(word, cycle)), "the word is not best play from the start")

    if len(dice) > 1:  # with one die there is nothing to choose
        require(is_combination(kept[0][0], weights[0], generators), "the window at the start is not in the cone")
        for number, window in enumerate(generators, 1):
            for die, best in zip(word * c["repeats"], cycle * c["repeats"]):
                require(best_dice(window, dice) == best, f"other dice are best on generator {number}")
                window = play(window, die)
            require(is_combination(window, weights[number], generators), f"generator {number} leaves the cone")

    # If Σ μᵢ·windowᵢ is the constant K, it stays K one word later, and so for ever: K = L·Σ μᵢ.
    numerator, limit_denominator = c["limit"]
    require(sum(recurrence) != 0 and limit_denominator > 0, "the recurrence or the limit divides by zero")
    common = kept[-1][1]
    scaled = [[mu * (common // scale) * value for value in window] for mu, (window, scale) in zip(recurrence, kept)]
    constant = numerator * sum(recurrence) * common
    require(all(sum(column) * limit_denominator == constant for column in zip(*scaled)), "the limit does not follow")

    period = next(k for k in range(1, p + 1) if p % k == 0 and cycle[k:] == cycle[:-k])
    while first > 0 and choices[first - 1] == choices[first - 1 + period]:
        first -= 1
    require(c["period"] == period, f"the least period is {period}")
    require(c["period_start"] == first + 1, f"the period starts at {first + 1}")


def _fields(certificate: Any) -> dict[str, Any]:
    depths = dict.fromkeys(("format", "period", "period_start", "start", "repeats"), 0)
    depths |= {"dice": 1, "word": 1, "recurrence": 1, "generators": 2, "weights": 2}
    require(isinstance(certificate, dict), "a certificate is a JSON object", Malformed)
    require(certificate.get("format") == 1, "this checker reads format 1", Malformed)
    odd = set(certificate) ^ {*depths, "limit"}
    require(not odd, f"missing or unknown fields: {sorted(odd)!a}", Malformed)
    require(isinstance(certificate["limit"], str), "the limit must be a fraction in quotes", Malformed)
    top, slash, bottom = certificate["limit"].partition("/")
    limit = _integers([top, bottom if slash else 1], 1, "limit")
    return {name: _integers(certificate[name], depth, name) for name, depth in depths.items()} | {"limit": limit}


def _integers(value: Any, depth: int, name: str) -> Any:
    """Read an integer, written as a number or in quotes, inside `depth` lists."""
    if depth:
        require(isinstance(value, list), f"'{name}' needs a list", Malformed)
        return [_integers(item, depth - 1, name) for item in value]
    if type(value) is int:
        return value
    require(isinstance(value, str) and re.fullmatch("-?[0-9]+", value), f"'{name}' needs integers", Malformed)
    return -_natural(value[1:]) if value[0] == "-" else _natural(value)


def _natural(digits: str) -> int:
    half = len(digits) // 2  # int() refuses long strings
    return int(digits) if half < 300 else _natural(digits[:-half]) * 10**half + _natural(digits[-half:])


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
    except (Malformed, OSError, ValueError, RecursionError) as error:
        return 2, f"{path}: cannot be read as a certificate: {error}"
    limit = c["limit"] if len(c["limit"]) < 200 else f"a fraction of {len(c['limit']) - 1} digits in all"
    return 0, f"{path}: valid: dice {c['dice']}, limit {limit}, period {c['period']} from n = {c['period_start']}"


if __name__ == "__main__":
    verdicts = [judge(Path(name)) for name in sys.argv[1:]] or [(2, "usage: python verify.py FILE...")]
    for status, line in verdicts:
        print(line, file=sys.stderr if status == 2 else sys.stdout)
    sys.exit(max(status for status, _ in verdicts))
