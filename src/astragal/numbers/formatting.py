"""Python's format specifications, with correctly rounded digits."""

import re
from typing import Any

from astragal.numbers import decide
from astragal.numbers.parts import Vanishing, joined, rounded_parts
from astragal.numbers.rounding import Rule

DEFAULT_DIGITS = 20
_PYTHONS_DEFAULT = 6
_SPEC = re.compile(r"(?P<layout>.*?)(?:\.(?P<count>[0-9]+))?(?P<kind>[eEfFgG%]?)", re.DOTALL)


def formatted(x: Any, spec: str) -> str:
    match = _SPEC.fullmatch(spec)
    assert match is not None
    layout, count, kind = match.groups()
    if x._infinite:
        return format(float(x), spec)
    if x._complex:
        return _complex(x, layout, count, kind)
    if not count and not kind:
        return _laid_out(x, layout)
    value = decide.rounded(x, _rule(kind.lower(), int(count or _PYTHONS_DEFAULT))).decimal()
    if not value and kind in ("e", "E"):
        return format(0.0, spec)
    # Decimal only lays out the digits: given no precision, it neither rounds nor pads them.
    return format(value, layout + (kind or "g"))


def _complex(z: Any, layout: str, count: str | None, kind: str) -> str:
    """The digits concern each part, and the width the whole."""
    if count or kind:
        rule = _rule(kind.lower(), int(count or _PYTHONS_DEFAULT))
        parts = rounded_parts(z, rule)
        text = joined(*(str(p) if isinstance(p, Vanishing) else format(p.decimal(), kind or "g") for p in parts))
    else:
        text = str(z)
    return _padded(text, layout)


def _rule(kind: str, count: int) -> Rule:
    match kind:
        case "f":
            return Rule(count, places=True)
        case "%":
            return Rule(count + 2, places=True)
        case "e":
            return Rule(count + 1)
    return Rule(max(count, 1))


def _laid_out(x: Any, layout: str) -> str:
    if not layout:
        return str(x)
    if x._rational is None:
        return format(decide.rounded(x, Rule(DEFAULT_DIGITS)).decimal(), layout + "g")
    if x._rational.q == 1:
        return format(int(x), layout)
    return _padded(str(x), layout)


def _padded(text: str, layout: str) -> str:
    return format(text, layout if re.search("[<>^]", layout) else ">" + layout)
