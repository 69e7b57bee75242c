"""Claims: what a paper says, and a verdict on each."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from os import PathLike
from pathlib import Path
from typing import Any

from astragal.base.errors import AstragalError, InputError, Undecided, located, our_fault, reason_of
from astragal.base.limits import FORMULA_SECONDS
from astragal.base.progress import track
from astragal.claims.findings import Finding, combined, resting_on
from astragal.claims.kinds import KINDS, Kind
from astragal.claims.verdicts import Verdict
from astragal.language.evaluator import Names, extended
from astragal.language.vocabulary import VOCABULARY
from astragal.numbers.graph import rational_of
from astragal.numbers.number import Number
from astragal.numbers.standings import noting
from astragal.paper.rows import describe_scope
from astragal.paper.spec import Definitions, Entry, read_spec

VERDICTS = ("exact", "rounded", "truncated", "sampling", "agrees", "checked", "true", "false", "undecided", "manual")
MANUSCRIPTS = (".tex", ".ltx", ".md", ".markdown")
_COMMON = ("name", "expect", "note", "for", "where")
_ALL_KEYS = tuple(dict.fromkeys([*_COMMON, *KINDS, "manual", *(key for kind in KINDS.values() for key in kind.keys)]))
_STATUSES = {"false": 1, "error": 2, "undecided": 3}
_FROM_THE_MILDEST = (0, 3, 1, 2)
_ALSO_MEETS = {"exact": ("agrees", "checked"), "true": ("agrees", "checked")}  # what a stronger verdict may replace


def check(
    claims: str | PathLike[str] | Iterable[Mapping[str, Any]],
    names: Names | None = None,
    *,
    strict: bool = False,
    budget: float = FORMULA_SECONDS.most,
) -> list[Verdict]:
    """Judge the claims in a file, a list of claims with the same keys, or a manuscript. `names` adds to the vocabulary.

    A manuscript is a .tex or .md file. Each relation has `budget` seconds; with `strict`, a doubtful or skipped one fails.

    >>> [v.verdict for v in check([{"value": "Countdown(4, 6, 8).limit()", "stated": "45.66%"}])]
    ['rounded']
    """
    if isinstance(claims, str | PathLike) and Path(claims).suffix.lower() in MANUSCRIPTS:
        from astragal.claims.manuscripts.paper import check_manuscript  # with its parsers
        from astragal.files.manuscript import tokens_of

        return check_manuscript(tokens_of(Path(claims)), extended(VOCABULARY, names or {}), budget, strict)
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
    name = _name(keys) or f"claim {number}"
    try:
        with located(place):
            entry = Entry(keys, _ALL_KEYS)
            expect = _expected(entry)
            note = entry.get("note", str)
            finding = _finding(entry, definitions)
    except AstragalError as error:
        return Verdict(name, "error", 2, str(error), file=file)
    except MemoryError:
        raise
    except Exception as error:
        return Verdict(name, "error", 2, f"{place}: {our_fault(error)}", file=file)
    status, warning = _status(finding, expect)
    claimed = next((str(keys[key]) for key in KINDS if key in keys and "value" in keys), None)
    return Verdict(
        name,
        finding.verdict,
        status,
        finding.detail,
        claimed,
        finding.right,
        finding.place,
        expect,
        note,
        file,
        warning,
    )


def _name(keys: Any) -> str | None:
    given = keys if isinstance(keys, Mapping) else {}
    for label in map(given.get, ("name", "holds", "value")):
        if isinstance(label, Number):
            return repr(label) if rational_of(label) is None else str(label)
        if label:
            return str(label)
    return None


def _expected(entry: Entry) -> str | None:
    if isinstance(entry.keys.get("expect"), bool):
        return str(entry.keys["expect"]).lower()
    return entry.choice("expect", VERDICTS, "") or None


def _status(finding: Finding, expect: str | None) -> tuple[int, str | None]:
    """Return the claim's exit code, and any warning."""
    own = _STATUSES.get(finding.verdict, 0)
    if expect is None:
        return own, None
    if expect in (finding.verdict, *_ALSO_MEETS.get(finding.verdict, ())) or (expect == "undecided" and own == 0):
        return 0, None
    if expect == finding.stands_in_for:
        return 0, f"expected {expect}, but this is not proved"
    return 1, None


def _finding(entry: Entry, definitions: Definitions) -> Finding:
    if "manual" in entry:
        if not entry.get("manual", str).strip():
            raise InputError("'manual' needs the reason")
        return Finding("manual", entry.get("manual", str))
    kind = _kind_of(entry)
    try:
        with noting() as standings:
            scopes = entry.scopes("for", definitions.names, is_filtered="data" not in entry)
            if not scopes:
                raise InputError("there is no case to check")
            if "for" in entry:
                finding = combined(_cases(kind, entry, definitions, scopes))
            else:
                finding = kind.judge(entry, definitions, {})
    except Undecided as error:
        return Finding("undecided", reason_of(error))
    finding = resting_on(finding, standings)
    if "for" not in entry or finding.verdict in ("false", "undecided", "sampling"):
        return finding
    how = f"{finding.verdict} {finding.detail}".rstrip()
    cases = "1 case" if len(scopes) == 1 else f"{len(scopes):,} cases"
    return Finding("checked", cases).adding("" if how == "true" else how)


def _kind_of(entry: Entry) -> Kind:
    marks = [mark for mark in KINDS if mark in entry]
    if len(marks) != 1:
        raise InputError(f"give one of {', '.join(map(repr, KINDS))} and 'manual'")
    kind = KINDS[marks[0]]
    if idle := [key for key in entry.keys if key not in (*_COMMON, *marks, *kind.keys)]:
        raise InputError(f"'{idle[0]}' has no meaning beside '{marks[0]}'")
    return kind


def _cases(
    kind: Kind, entry: Entry, definitions: Definitions, scopes: list[dict[str, Any]]
) -> Iterator[tuple[str, Finding]]:
    for scope in track(scopes, "cases"):
        with located(f"at {describe_scope(scope)}"):
            try:
                finding = kind.judge(entry, definitions, scope)
            except Undecided as error:  # a later case may still be false
                finding = Finding("undecided", reason_of(error))
        yield describe_scope(scope), finding


def exit_status(statuses: Iterable[int]) -> int:
    return max(statuses, key=_FROM_THE_MILDEST.index, default=0)
