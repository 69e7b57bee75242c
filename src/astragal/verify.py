"""Check a countdown certificate. This file stands alone: `python verify.py FILE…` needs only the standard library.

The game: V(0) = 1, V(n < 0) = 0, and V(n) is the greatest, over the dice, of the mean of V(n − face) over the faces above
0. In format 1 a die d has the faces 1 … d. A window is the last D values, oldest first, for the largest face D. A
certificate claims the limit of V, and the least period of best play.

If the faces of all the dice have no common factor, V converges. If they have one, V is 0 between its multiples, where
all dice tie; on the multiples it is the V of the faces divided by that factor, and the certificate is about those.

Playing a die is a linear map on windows, and adding a constant or scaling up changes no choice. So if the window
before `start` is a non-negative combination of the generators, up to a constant; if `word`, played `repeats` times,
sends each generator to such a combination; and if on each generator the same dice are best at each step; then the
word is best for ever. The windows one word apart then converge to the limit, and a linear relation among them fixes it.

Exit status: 0 if every certificate is valid, 1 if one is invalid, 2 if one cannot be read.
"""

import json
import re
import sys
from collections import Counter
from math import gcd, lcm
from pathlib import Path
from typing import Any

MOST_SIDES = 1_000  # and the largest face
MOST_ENTRIES = 250_000  # in the word, and in the list of dice with faces
MOST_STEPS = 10_000_000
MOST_DIGITS = 20  # in a count, a die or a face
# The other numbers are minors of windows. Each may have so many digits, for each place in a window and each step.
DIGITS_PER_STEP, SPARE_STEPS = 10, 1_000
# The work grows as the square of a run of steps. A true limit gains digits at every step, so a long run must be earned.
FREE_STEPS, STEPS_PER_DIGIT = 50_000, 20
FREE_SIDES = 100  # a longer window makes each step dearer, so fewer are free
TOO_LARGE = "the certificate is past this checker's limits"

Window = list[int]
Die = list[int]  # minus each face above 0: the places in a window that a roll leads to


class Invalid(Exception):
    """The claim does not follow."""


class Malformed(Exception):
    """This is not a certificate."""


def require(condition: object, message: str, error: type[Exception] = Invalid) -> None:
    if not condition:
        raise error(message)


def best_dice(window: Window, dice: list[Die]) -> list[int]:
    """Return the places in the list of the dice that are best."""
    common = lcm(*map(len, dice))
    means = [sum(map(window.__getitem__, die)) * (common // len(die)) for die in dice]
    top = max(means)
    return [place for place, mean in enumerate(means) if mean == top]


def play(window: Window, die: Die) -> Window:
    """Return the next window, multiplied by the number of faces to keep it in integers."""
    sides = len(die)
    return [value * sides for value in window[1:]] + [sum(map(window.__getitem__, die))]


def are_alike(a: Die, b: Die) -> bool:
    in_a, in_b = Counter(a), Counter(b)
    return all(in_a[place] * len(b) == in_b[place] * len(a) for place in {*a, *b})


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
    c = _short_fields(certificate)
    faces, word = _faces_and_word(c)
    stride = gcd(*(face for die in faces for face in die))
    require(c["has_limit"] or stride > 1, "there is a limit, since the faces have no common factor")
    require(not c["has_limit"] or stride == 1, f"there is no limit, since every face is a multiple of {stride}")
    require(c["start"] >= 1 and c["repeats"] >= 1, "start and repeats must be positive")
    dice = [[-face // stride for face in die if face] for die in faces]
    size = max(map(max, faces)) // stride

    c |= _long_fields(certificate, c, size)
    require(all(len(g) == size for g in c["generators"]), "each generator needs as many entries as a window")
    require(
        len(c["weights"]) == len(c["generators"]) + 1, "there must be weights for the window and for each generator"
    )
    require(sum(c["recurrence"]) != 0 and c["limit"][1] > 0, "the recurrence or the limit divides by zero")
    _require_earned_steps(c, size)

    choices, kept = _best_play(c, dice, word, size)
    cycle = choices[c["start"] - 1 :][: len(word)]
    if not all(are_alike(dice[0], die) for die in dice[1:]):  # else there is nothing to choose
        _check_cone(c, dice, word, cycle, kept[0][0])
    _check_limit(c, kept)
    _check_period(c, choices, cycle, len(dice), stride)


def _free_steps(size: int) -> int:
    return FREE_STEPS * FREE_SIDES // max(FREE_SIDES, size)


def _require_earned_steps(c: dict[str, Any], size: int) -> None:
    first, p = c["start"] - 1, len(c["word"])
    steps = first + p * (len(c["recurrence"]) + c["repeats"] * len(c["generators"]))
    require(steps <= MOST_STEPS, TOO_LARGE, Malformed)
    run, free = max(first, p * c["repeats"]), _free_steps(size)
    if run <= free:
        return
    common = gcd(*c["limit"])
    digits = sum((part // common).bit_length() for part in c["limit"]) // 3
    earned = max(free, STEPS_PER_DIGIT * digits, min(STEPS_PER_DIGIT * (digits + p), FREE_STEPS))
    too_long = f"with so short a limit, this checker plays at most {earned:,} steps for 'start' or 'repeats'"
    require(run <= earned, too_long, Malformed)


def _best_play(
    c: dict[str, Any], dice: list[Die], word: list[int], size: int
) -> tuple[list[list[int]], list[tuple[Window, int]]]:
    """Return the best dice at each step; and the window with its denominator before `start`, and whole words later."""
    first, p, free = c["start"] - 1, len(word), _free_steps(size)
    top, bottom = c["limit"]
    window, denominator = [0] * (size - 1) + [1], 1
    choices, kept = [], []
    for n in range(first + p * max(len(c["recurrence"]) - 1, 1) + 1):
        if n >= first and (n - first) % p == 0:
            kept.append((window, denominator))
        if n > 0 and n % free == 0:  # a true limit lies within every window, so false digits earn no more steps
            require(min(window) * bottom <= top * denominator <= max(window) * bottom, "the limit does not follow")
        choices.append(best_dice(window, dice))
        if first <= n < first + p:
            require(word[n - first] in choices[n], "the word is not best play from the start")
        die = dice[choices[n][0]]
        window, denominator = play(window, die), denominator * len(die)
    return choices, kept


def _check_cone(c: dict[str, Any], dice: list[Die], word: list[int], cycle: list[list[int]], start: Window) -> None:
    generators, weights = c["generators"], c["weights"]
    require(is_combination(start, weights[0], generators), "the window at the start is not in the cone")
    # In format 2 more dice may tie on the later generators, provided that the first never loses its weight.
    is_led = c["format"] == 2 and generators and weights[0][0] > 0 and weights[1][:1] > [0]
    for number, window in enumerate(generators, 1):
        for place, best in zip(word * c["repeats"], cycle * c["repeats"]):
            found = best_dice(window, dice)
            agrees = set(found) >= set(best) if is_led and number > 1 else found == best
            require(agrees, f"other dice are best on generator {number}")
            window = play(window, dice[place])
        require(is_combination(window, weights[number], generators), f"generator {number} leaves the cone")


def _check_limit(c: dict[str, Any], kept: list[tuple[Window, int]]) -> None:
    """If Σ μᵢ·windowᵢ is the constant K, it stays K one word later, and so for ever: K = L·Σ μᵢ."""
    (top, bottom), recurrence = c["limit"], c["recurrence"]
    common = kept[-1][1]
    scaled = [[mu * (common // scale) * value for value in window] for mu, (window, scale) in zip(recurrence, kept)]
    constant = top * sum(recurrence) * common
    require(all(sum(column) * bottom == constant for column in zip(*scaled)), "the limit does not follow")


def _check_period(c: dict[str, Any], choices: list[list[int]], cycle: list[list[int]], count: int, stride: int) -> None:
    """There are `count` dice."""
    first, p = c["start"] - 1, len(cycle)
    period = next(k for k in range(1, p + 1) if p % k == 0 and cycle[k:] == cycle[:-k])
    while first > 0 and choices[first - 1] == choices[first - 1 + period]:
        first -= 1
    if any(len(best) < count for best in cycle):  # else all dice tie, on the multiples as between them
        period *= stride
    require(c["period"] == period, f"the least period is {period}")
    require(c["period_start"] == first * stride + 1, f"the period starts at {first * stride + 1}")


def _faces_and_word(c: dict[str, Any]) -> tuple[list[list[int]], list[int]]:
    """Return the faces of each die, and the word as places in that list."""
    if c["format"] == 1:
        names = c["dice"]
        require(names and names[0] >= 1 and names == sorted(set(names)), "the dice must be positive and increasing")
        require(names[-1] <= MOST_SIDES, TOO_LARGE, Malformed)
        faces = [list(range(1, sides + 1)) for sides in names]
    else:
        faces, names = c["faces"], range(len(c["faces"]))
        are_dice = faces and all(any(die) and min(die) >= 0 for die in faces)
        require(are_dice, "a die needs a face above 0, and none below")
        require(max(map(max, faces)) <= MOST_SIDES, TOO_LARGE, Malformed)
    places = {name: place for place, name in enumerate(names)}
    require(c["word"] and set(c["word"]) <= set(places), "the word must be a non-empty list of these dice")
    return faces, [places[name] for name in c["word"]]


def _short_fields(certificate: Any) -> dict[str, Any]:
    """Read the fields whose numbers are short. They say how long the others can be."""
    require(isinstance(certificate, dict), "a certificate is a JSON object", Malformed)
    require(certificate.get("format") in (1, 2), "this checker reads formats 1 and 2", Malformed)
    lengths: dict[str, list[int]] = {name: [] for name in ("format", "period", "period_start", "start", "repeats")}
    lengths["word"] = [MOST_ENTRIES]
    lengths |= {"dice": [MOST_SIDES]} if certificate["format"] == 1 else {"faces": [MOST_ENTRIES, MOST_SIDES]}
    has_limit = certificate["format"] == 1 or certificate.get("limit", "") is not None
    odd = set(certificate) ^ {*lengths, "recurrence", "generators", "weights", "limit", _limit_field(has_limit)}
    require(not odd, f"missing or unknown fields: {sorted(odd)!a}", Malformed)
    fields = {name: _integers(certificate[name], name, most, MOST_DIGITS) for name, most in lengths.items()}
    return fields | {"has_limit": has_limit}


def _long_fields(certificate: dict[str, Any], c: dict[str, Any], size: int) -> dict[str, Any]:
    """Read the others. A cone needs at most two generators for each place in a window."""
    require(c["start"] + len(c["word"]) * c["repeats"] <= MOST_STEPS, TOO_LARGE, Malformed)
    steps = c["start"] + len(c["word"]) * (c["repeats"] + size)
    digits = DIGITS_PER_STEP * size * (steps + SPARE_STEPS)
    lengths = {"recurrence": [size + 1], "generators": [2 * size, MOST_SIDES], "weights": [2 * size + 1, 2 * size]}
    fields = {name: _integers(certificate[name], name, most, digits) for name, most in lengths.items()}
    key = _limit_field(c["has_limit"])
    require(isinstance(certificate[key], str), "the limit must be a fraction in quotes", Malformed)
    top, slash, bottom = certificate[key].partition("/")
    return fields | {"limit": _integers([top, bottom if slash else 1], key, [2], digits)}


def _limit_field(has_limit: bool) -> str:
    return "limit" if has_limit else "limit_on_multiples"


def _integers(value: Any, name: str, lengths: list[int], digits: int) -> Any:
    """Read an integer of at most so many digits, as a number or in quotes, inside lists of at most these lengths."""
    if lengths:
        require(isinstance(value, list), f"'{name}' needs a list", Malformed)
        require(len(value) <= lengths[0], f"{TOO_LARGE}: a list in '{name}' is longer than {lengths[0]:,}", Malformed)
        return [_integers(item, name, lengths[1:], digits) for item in value]
    text = str(value) if type(value) is int else value
    if not isinstance(text, str) or not re.fullmatch("-?[0-9]+", text):
        raise Malformed(f"'{name}' needs integers")
    if len(text.lstrip("-")) > digits:
        raise Malformed(f"{TOO_LARGE}: a number in '{name}' has more than {digits:,} digits")
    return -_natural(text[1:]) if text[0] == "-" else _natural(text)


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
    except (RecursionError, MemoryError):
        return 2, f"{path}: cannot be read as a certificate: it is too large, or nested too deeply"
    except (Malformed, OSError, ValueError) as error:
        return 2, f"{path}: cannot be read as a certificate: {error}"
    fraction = c["limit"] or c["limit_on_multiples"]
    if len(fraction) >= 200:
        fraction = f"a fraction of {len(fraction) - 1} digits in all"
    limit = f"limit {fraction}" if c["limit"] else f"no limit ({fraction} on the multiples of the common factor)"
    dice = f"dice {c['dice']}" if "dice" in c else f"faces {c['faces']}"
    return 0, f"{path}: valid: {dice}, {limit}, period {c['period']} from n = {c['period_start']}"


if __name__ == "__main__":
    verdicts = [judge(Path(name)) for name in sys.argv[1:]] or [(2, "usage: python verify.py FILE...")]
    for status, line in verdicts:
        print(line, file=sys.stderr if status == 2 else sys.stdout)
    sys.exit(max(status for status, _ in verdicts))
