"""The kinds of claim. A kind is a row: the key that marks it, the other keys that it takes, and its judge."""

import re
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from astragal.base.errors import InputError
from astragal.claims.equal import Depth, judge_equal
from astragal.claims.findings import Finding
from astragal.claims.identities import judge_identity
from astragal.claims.points import KINDS as SYMBOL_KINDS
from astragal.claims.stated import judge_printed, read_stated
from astragal.claims.statements import statement_in
from astragal.language.evaluator import Names, extended
from astragal.numbers.number import Number, describe, whole
from astragal.paper.rows import DATA_KEYS
from astragal.paper.spec import Definitions, Entry, require_name

_PATIENCE_IN_A_LOOP = 0.1  # seconds for the far search in each of many cases
_SYMBOL = re.compile(r"(?P<name>[^\s,:]+)(?:\s*:\s*(?P<kind>positive[ _]+integer|[^\s,]*))?")


class Kind(NamedTuple):
    keys: tuple[str, ...]
    judge: Callable[[Entry, Definitions, Names], Finding]  # the last has the variables of one case


def _stated(entry: Entry, definitions: Definitions, scope: Names) -> Finding:
    names, text = extended(definitions.names, scope), entry.keys["stated"]
    if isinstance(text, bool) or not isinstance(text, str | int):
        raise InputError(f"'stated' must be the digits as printed, in quotes, not {describe(text)}")
    stated = read_stated(str(text))
    value = entry.formula("value")(names)
    trials = whole(entry.formula("trials")(names), "'trials'", 1) if "trials" in entry else None
    deviation = Number(entry.formula("deviation")(names)) if "deviation" in entry else None
    return judge_printed(value, stated, trials, deviation)


def _equals(entry: Entry, definitions: Definitions, scope: Names) -> Finding:
    patience = _PATIENCE_IN_A_LOOP if "for" in entry else None
    depth = Depth(entry.count("digits", 1), entry.count("order", 1), patience)
    formulas = [entry.formula(key) for key in ("value", "equals")]
    if "symbols" not in entry:
        left, right = (formula(extended(definitions.names, scope)) for formula in formulas)
        return judge_equal(left, right, depth)

    def sides(symbols: Mapping[str, Number]) -> list[Any]:
        names = extended(definitions.under(symbols), {**symbols, **scope})
        return [formula(names) for formula in formulas]

    constants = [c for formula in formulas if formula.expression for c in formula.expression.constants()]
    numbers = [c for c in constants if isinstance(c, int | Number)]
    return judge_identity(sides, _symbols(entry.keys["symbols"]), numbers, depth)


def _symbols(declared: Any) -> dict[str, str]:
    """Read a table of kinds, or names such as "x" and "n:integer", in a list or with commas or spaces between."""
    if isinstance(declared, str):
        declared = [declared]
    if isinstance(declared, list):
        words = [word for item in declared for word in _SYMBOL.finditer(str(item))]
        if stray := [word["name"] for word in words[1:] if word["name"] in SYMBOL_KINDS]:
            raise InputError(f"'{stray[0]}' is a kind of symbol; write it as in x:positive, or n:positive integer")
        declared = {word["name"]: " ".join((word["kind"] or "real").replace("_", " ").split()) for word in words}
    if not isinstance(declared, dict):
        raise InputError("'symbols' must be a list of names")
    for name, kind in declared.items():
        require_name(name)
        if kind not in SYMBOL_KINDS:
            raise InputError(f"the symbol {name} must be one of {', '.join(SYMBOL_KINDS)}")
    return declared


def _holds(entry: Entry, definitions: Definitions, scope: Names) -> Finding:
    truth = entry.formula("holds")(extended(definitions.names, scope))
    if isinstance(truth, bool):
        return Finding("true" if truth else "false")
    if (said := statement_in(truth)) is None:
        raise InputError(f"'holds' must be true or false, or a finding or a proof, not {describe(truth)}")
    return Finding("true", said)


def _column(entry: Entry, definitions: Definitions, scope: Names) -> Finding:
    from astragal.claims.tables import judge_column  # with the parsers of LaTeX

    return judge_column(entry, definitions, scope)


KINDS = {
    "stated": Kind(("value", "trials", "deviation"), _stated),
    "equals": Kind(("value", "digits", "order", "symbols"), _equals),
    "holds": Kind((), _holds),
    "column": Kind(("value", *DATA_KEYS), _column),
}
