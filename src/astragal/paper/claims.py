"""Claims: what a paper says, and a verdict on each."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any

from flint import fmpq

from astragal.base.errors import AstragalError, InputError, Undecided, located
from astragal.base.progress import track
from astragal.language.evaluator import Names, extended
from astragal.language.values import noting_standings
from astragal.language.vocabulary import VOCABULARY
from astragal.numbers.number import Number, describe, whole
from astragal.numbers.printed import read_printed
from astragal.paper.interactive import Table
from astragal.paper.judge import Finding, combined, judge_equal, judge_stated, resting_on
from astragal.paper.rows import describe_scope
from astragal.paper.spec import Definitions, Entry, read_spec, require_name

VERDICTS = ("exact", "rounded", "truncated", "sampling", "agrees", "checked", "true", "false", "undecided", "manual")
_COMMON = ("name", "expect", "note", "for", "where")
_KEYS = {
    "stated": ("value", "trials", "deviation"),
    "equals": ("value", "digits", "order", "symbols"),
    "holds": (),
    "manual": (),
}
_ALL_KEYS = tuple(dict.fromkeys([*_COMMON, *_KEYS, *(key for keys in _KEYS.values() for key in keys)]))
_DIGITS, _ORDER = 100, 100


@dataclass(frozen=True)
class Verdict:
    """The `verdict` on one claim; it is "error" if the claim itself is faulty.

    Where a claim is off, `right` is the right value and `place` the first wrong place. `status` is the exit code that
    this claim asks for: 0 if it passes, 1 if it fails, 2 for an error, and 3 if it is undecided.
    """

    name: str
    verdict: str
    status: int
    detail: str = ""
    claimed: str | None = None
    right: str | None = None
    place: str | None = None
    expect: str | None = None
    note: str | None = None
    file: str | None = None


def check(claims: str | PathLike[str] | Iterable[Mapping[str, Any]], names: Names | None = None) -> list[Verdict]:
    """Judge the claims in a file, or a list of claims with the same keys. `names` adds to the vocabulary.

    >>> [v.verdict for v in check([{"value": "Countdown(4, 6, 8).limit()", "stated": "45.66%"}])]
    ['rounded']
    """
    if isinstance(claims, str | PathLike):
        spec = read_spec(Path(claims), names)
        definitions, entries, file = spec.definitions, list(spec.entries("claim")), str(claims)
    else:
        definitions, file = Definitions({}, extended(VOCABULARY, names or {})), None
        entries = [(f"claim {number}", keys) for number, keys in enumerate(claims, 1)]
    if not entries:
        raise InputError(f"{file}: there is no [[claim]] to check" if file else "there is no claim to check")
    return [
        _verdict(keys, number, place, definitions, file)
        for number, (place, keys) in enumerate(track(entries, "claims"), 1)
    ]


def _verdict(keys: Any, number: int, place: str, definitions: Definitions, file: str | None) -> Verdict:
    given = keys if isinstance(keys, Mapping) else {}
    name = str(given.get("name") or given.get("holds") or given.get("value") or f"claim {number}")
    try:
        with located(place):
            entry = Entry(keys, _ALL_KEYS)
            expect = (
                str(keys["expect"]).lower()
                if isinstance(keys.get("expect"), bool)
                else entry.choice("expect", VERDICTS, "")
            )
            note, finding = entry.get("note", str), _finding(entry, definitions)
    except AstragalError as error:
        return Verdict(name, "error", 2, str(error), file=file)
    status = int(finding.verdict != expect) if expect else {"false": 1, "undecided": 3}.get(finding.verdict, 0)
    claimed = next((str(keys[key]) for key in ("stated", "equals") if key in keys), None)
    return Verdict(
        name, finding.verdict, status, finding.detail, claimed, finding.right, finding.place, expect or None, note, file
    )


def _finding(entry: Entry, definitions: Definitions) -> Finding:
    kinds = [kind for kind in _KEYS if kind in entry]
    if "manual" in kinds:
        if not entry.get("manual", str).strip():
            raise InputError("'manual' needs the reason")
        return Finding("manual", entry.get("manual", str))
    if len(kinds) != 1:
        raise InputError("give one of 'stated', 'equals', 'holds' and 'manual'")
    if idle := [key for key in entry.keys if key not in (*_COMMON, *kinds, *_KEYS[kinds[0]])]:
        raise InputError(f"'{idle[0]}' has no meaning beside '{kinds[0]}'")
    try:
        with noting_standings() as standings:
            scopes = entry.scopes("for", definitions.names)
    except Undecided as error:
        return _undecided(error)
    if not scopes:
        raise InputError("there is no case to check")
    if "for" not in entry:
        return _case(entry, definitions, {})
    finding = combined(_cases(entry, definitions, scopes))
    if finding.verdict in ("false", "undecided", "sampling"):
        return finding
    how = f"; {finding.verdict} {finding.detail}".rstrip() if finding.detail or finding.verdict != "true" else ""
    return resting_on(Finding("checked", f"{len(scopes):,} cases{how}"), standings)


def _cases(entry: Entry, definitions: Definitions, scopes: list[dict[str, Any]]) -> Iterator[tuple[str, Finding]]:
    for scope in track(scopes, "cases"):
        with located(f"at {describe_scope(scope)}"):
            finding = _case(entry, definitions, scope)
        yield describe_scope(scope), finding


def _case(entry: Entry, definitions: Definitions, scope: Names) -> Finding:
    try:
        with noting_standings() as standings:
            finding = _judged(entry, definitions, scope)
        return resting_on(finding, standings)
    except Undecided as error:
        return _undecided(error)


def _undecided(error: Undecided) -> Finding:
    return Finding("undecided", str(error).replace("undecided: ", ""))


def _judged(entry: Entry, definitions: Definitions, scope: Names) -> Finding:
    names = extended(definitions.names, scope)
    if "holds" in entry:
        if not isinstance(truth := entry.formula("holds")(names), bool):
            raise InputError(f"'holds' must be true or false, not {describe(truth)}")
        return Finding("true" if truth else "false")
    if "symbols" in entry:
        return _identity(entry, definitions, scope)
    digits, order = entry.count("digits", 1, _DIGITS), entry.count("order", 1, _ORDER)
    if "equals" in entry:
        return judge_equal(entry.formula("value")(names), entry.formula("equals")(names), digits, order)
    if isinstance(text := entry.keys["stated"], bool) or not isinstance(text, str | int):
        raise InputError(f"'stated' must be the digits as printed, in quotes, not {describe(text)}")
    stated, value = read_printed(str(text)), entry.formula("value")(names)
    if isinstance(stated, fmpq):
        return judge_equal(value, stated, digits, order)
    trials = whole(entry.formula("trials")(names), "'trials'", 1) if "trials" in entry else None
    return judge_stated(
        value, stated, trials, Number(entry.formula("deviation")(names)) if "deviation" in entry else None
    )


def _identity(entry: Entry, definitions: Definitions, scope: Names) -> Finding:
    from astragal.paper import identities

    kinds = entry.keys["symbols"]
    kinds = kinds.replace(",", " ").split() if isinstance(kinds, str) else kinds
    if not isinstance(kinds, list | dict):
        raise InputError("'symbols' must be a list of names")
    kinds = kinds if isinstance(kinds, dict) else {str(name): "real" for name in kinds}
    for name in kinds:
        require_name(name)
    symbols = identities.declared(kinds)
    names = extended(definitions.under(identities.vocabulary() | symbols), symbols | dict(scope))
    return identities.judge_identity(entry.formula("value")(names), entry.formula("equals")(names), symbols)


def exit_status(statuses: Iterable[int]) -> int:
    return max(statuses, key=(0, 3, 1, 2).index)


def errata(verdicts: Iterable[Verdict]) -> Table:
    """A table of the claims that are false, or right only within sampling error."""
    rows = [
        {
            "claim": v.name,
            "claimed": v.claimed,
            "verdict": v.verdict,
            "finding": "; ".join(filter(None, [v.detail, v.note])) or None,
        }
        for v in verdicts
        if v.verdict in ("false", "sampling")
    ]
    widths = {"claim": 0.27, "claimed": 0.17, "verdict": 0.1, "finding": 0.3}
    columns = [{"header": key.capitalize(), "value": key, "wrap": width} for key, width in widths.items()]
    nothing = [dict.fromkeys(widths) | {"claim": "No claim is wrong."}]
    return Table(name="errata", caption="Errata", rows=rows or nothing, columns=columns, long=True, size="footnotesize")
