"""What is printed beside a claim about its free variables. A word that is not understood there is a doubt."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise, takewhile

from astragal.claims.manuscripts.clauses import Clause
from astragal.claims.manuscripts.context import Context
from astragal.claims.manuscripts.text import MARK, STOP, Text
from astragal.files.manuscript import SECTION
from astragal.language.latex.ranges import symbol_of
from astragal.language.latex.trees import Chain, Factor, Items, Run, factors_in
from astragal.language.latex.words import Unread

_PROPERTY = r"((?:(?:positive|non-?negative|natural|real|complex|odd|even|primes?|integers?|numbers?)\s*)+)"
_SAID_AFTER = re.compile(rf"{MARK} ?(?:is |be |are )?(?:an? |any )?{_PROPERTY}")
_SAID_BEFORE = re.compile(rf"{_PROPERTY}(?:values? of )?{MARK}(?:(?:,| and) {MARK})*")
_FOR_ALL = re.compile(r"\b(for|all|every|each|any|valid|identity|identically|whenever)\b|\bif\b.*\bthen\b")
_SETTING = re.compile(r"\b(let|suppose|assume|fix|throughout)\b")
_NARROWING = re.compile(
    r"\b(odd|even|primes?|coprime|divisible|multiple|composite|sufficiently|large|small|some|exists?)\b"
)
_PHRASE_STARTS = re.compile(
    r"^.*(\b(for|let|if|when|whenever|where|with|and|provided|suppose|assume|fix|given|throughout)\b|[,;:(])"
)
_PHRASE_ENDS = re.compile(
    r"(\b(we|one|then|and|with|such|satisfying|it|there|the following|holds?|is valid)\b|[,;:).]).*"
)
_FILLERS = set(
    """all any every each a an arbitrary be is are that fixed value values of number numbers integer integers positive
    nonnegative non negative natural real reals complex odd even prime primes""".split()
)
_ZERO = (Factor("NUMBER", "0"),)
_INTEGERS = (Factor("SYMBOL", "Z_bb"),)


@dataclass(frozen=True)
class Range:
    conditions: tuple[Chain, ...] = ()
    kinds: tuple[tuple[str, str], ...] = ()  # a symbol, and a word such as "integer", "odd" or "real"
    unclear: frozenset[str] = frozenset()  # symbols of which something more is said
    trailing: frozenset[str] = frozenset()  # symbols with a condition after the claim
    is_universal: bool = False

    def words_on(self, symbol: str) -> set[str]:
        return {word for other, word in self.kinds if other == symbol}


def range_of(context: Context) -> Range:
    text = context.text
    before, after = _own_part(context)
    settings = [sentence for sentence in STOP.split(context.paragraph)[:-1] if _SETTING.search(sentence)]
    beside = " . ".join([*settings, before, after])
    conditions, kinds = list(_conditions(text, beside)), list(_kinds(text, beside))
    for symbol, word in kinds:
        if word[:3] in ("pos", "non", "nat"):
            conditions.append(Chain(((Factor("SYMBOL", symbol),), _ZERO), (r"\ge" if "neg" in word else ">",)))
    for chain in conditions:
        kind = {"R_bb": "real", "C_bb": "complex"}.get(chain.sides[-1][0].text)
        kinds += [(symbol_of(chain.sides[0]) or "", kind)] if kind else []
    further = context.earlier.rpartition(SECTION)[2].removesuffix(context.before)
    unclear = {*_unclear(text, beside), *_narrowed(text, further, settings)}
    trailing = {symbol for _, clause in text.marks(after) if is_a_condition(clause) for symbol in symbols_in(clause)}
    is_universal = _FOR_ALL.search(f"{before} {after}") is not None
    return Range(tuple(conditions), tuple(kinds), frozenset(unclear), frozenset(trailing), is_universal)


def _own_part(context: Context) -> tuple[str, str]:
    """Where each claim of a sentence has its own conditions, leave out those of the others."""
    text, before, after = context.text, context.before, context.after
    conditions = (mark.start() for mark, clause in text.marks(after) if is_a_condition(clause))
    if (first := next(conditions, None)) is None:
        return before, after
    return _up_to_a_claim(text, before), after[:first] + _up_to_a_claim(text, after[first:])


def _up_to_a_claim(text: Text, prose: str) -> str:
    for mark, clause in text.marks(prose):
        if clause.cuts and not is_a_condition(clause) and not _is_hypothesis(text, mark):
            return prose[: mark.start()]
    return prose


def _is_hypothesis(text: Text, mark: re.Match[str]) -> bool:
    context = Context(text, int(mark[1]))
    return context.why_no_claim() is not None or context.is_an_equation or context.is_letting


def symbols_in(clause: Clause) -> set[str]:
    return {word.text for word in clause.words if word.kind == "SYMBOL"}


def subject_of(clause: Clause) -> str | None:
    symbols = (symbol_of(side) for side in clause.sides if not isinstance(side, Unread))
    return next(filter(None, symbols), None)


def is_a_condition(clause: Clause) -> bool:
    """Is it a short relation on a variable, such as |x| < 1, n ∈ ℕ or Re s > 1?"""
    chain = clause.chain
    if chain is None or not chain.relations or {r"\approx", ":=", r"\sim"} & set(chain.relations):
        return False
    factors = [factor for side in chain.sides for factor in factors_in(side)]
    if any(f.kind == "BIG" or (f.kind == "NAME" and f.text not in ("Re", "Im", "arg", "gcd")) for f in factors):
        return False
    if chain.relations in (("=",), (r"\equiv",)):
        return symbol_of(chain.sides[0]) is not None and len(factors) <= 5 and chain.sides[1][0].kind == "NUMBER"
    variables = [{f.text for f in factors_in(side) if f.kind == "SYMBOL"} - {"pi", "e"} for side in chain.sides]
    # As in 2ⁿ ≥ n², which claims something.
    is_on_both_sides = any(first & second for first, second in pairwise(variables))
    return any(variables) and not is_on_both_sides and len(factors) <= 10 and not clause.leads_a_display


def is_a_conclusion(context: Context) -> bool:
    """Is a short relation the claim of its sentence, as the second one is in "for x > 0 we have x + 1/x ≥ 2"?"""
    clause, text = context.clause, context.text
    others = [other for _, other in text.marks(f"{context.before} {context.after}") if other.cuts]
    if subject_of(clause) or not others or not all(map(is_a_condition, others)):
        return False
    follows_its_range = re.search(rf"\bfor\b[^⟦]*{MARK}(,|,? (we have|one has|then)) $", context.before)
    leads_its_range = re.search(r"(^|\bhave|\bthen|\bthat) ?$", context.before) and re.match(r",? for\b", context.after)
    ends_there = not text.marks(context.after) and not re.search(r"\w", context.after)
    return bool(leads_its_range or (follows_its_range and ends_there))


def _unclear(text: Text, prose: str) -> Iterator[str]:
    """Yield the symbols of each hypothesis that is no plain condition, or whose phrase has more words than we know."""
    latest = None  # the relation that a list goes on from
    for mark, clause in text.marks(prose):
        latest = clause if clause.cuts else latest
        left = _PHRASE_STARTS.sub("", prose[: mark.start()].rpartition("⟧")[2].rpartition(" . ")[2])
        right = _PHRASE_ENDS.sub("", prose[mark.end() :].partition("⟦")[0])
        if clause.cuts and not is_a_condition(clause):
            yield from symbols_in(clause) if _is_hypothesis(text, mark) else ()
        elif clause.cuts or subject_of(clause):
            yield from symbols_in(clause) if _says_more(f"{left} {right}") else ()
        elif latest and [word.kind for word in clause.words] == ["DOTS"]:
            yield from symbols_in(latest) if latest.relations != ["="] or _says_more(right) else ()


def _says_more(phrase: str) -> bool:
    return not set(re.findall(r"[^\W\d]+|\d+", phrase)) <= _FILLERS


def _narrowed(text: Text, prose: str, settings: list[str]) -> Iterator[str]:
    """Yield the symbols that an earlier sentence narrows, as a theorem does for its proof."""
    for sentence in STOP.split(prose):
        is_lasting = _SETTING.search(sentence) or re.search(r"\bcase\b", sentence)
        if is_lasting and sentence not in settings and _NARROWING.search(sentence):
            yield from (subject for _, clause in text.marks(sentence) if (subject := subject_of(clause)))


def _listed_before(text: Text, prose: str, end: int) -> list[str]:
    """Return the lone symbols that a condition also speaks of, as a and b in "a, b, c > 0"."""
    found = re.search(rf"(?:{MARK}(?:,? and |, ))+$", prose[max(end - 200, 0) : end])
    clauses = [clause for _, clause in text.marks(found[0] if found else "")]
    lone = takewhile(lambda clause: not clause.cuts and subject_of(clause), reversed(clauses))
    return [subject_of(clause) or "" for clause in lone]


def _conditions(text: Text, prose: str) -> Iterator[Chain]:
    for mark, clause in text.marks(prose):
        chain = clause.chain
        if chain is None or not is_a_condition(clause):
            continue
        if chain.relations == ("=",):
            yield from _listed_values(text, chain, prose[mark.end() :])
            continue
        yield chain
        if chain.relations == (r"\ne",):
            excluded = takewhile(lambda run: run[0].kind != "DOTS", _list_at(text, prose[mark.end() :]))
            yield from (Chain((chain.sides[0], run), chain.relations) for run in excluded)
        for other in _listed_before(text, prose, mark.start()) if symbol_of(chain.sides[0]) else []:
            yield Chain(((Factor("SYMBOL", other),), *chain.sides[1:]), chain.relations)


def _list_at(text: Text, later: str) -> list[Run]:
    """Return the values that follow a condition, each after a comma; and a last number, after "and" or "or"."""
    found = re.match(rf"(?P<listed>(, {MARK})*)(?P<last>,? (and|or) {MARK})?", later)
    assert found is not None
    clauses = [clause for _, clause in text.marks(found["listed"])]
    clauses += [clause for _, clause in text.marks(found["last"] or "") if not symbols_in(clause)]
    sides = [clause.sides[0] for clause in clauses if not clause.cuts]
    return [side for side in sides if not isinstance(side, Unread)]


def _listed_values(text: Text, first: Chain, later: str) -> list[Chain]:
    """Read n = 1, 2, …, or else take the values that are written out."""
    runs = _list_at(text, later)
    variable, values = first.sides[0], [first.sides[1], *takewhile(lambda run: run[0].kind != "DOTS", runs)]
    digits = [int(run[0].text) for run in values if len(run) == 1 and re.fullmatch(r"\d{1,9}", run[0].text)]
    has_dots = len(values) <= len(runs)
    if has_dots and digits and digits == list(range(digits[0], digits[0] + len(values))):
        bounds = [Chain((variable, last), (r"\le",)) for last in runs[len(values) :][-1:]]
        return [Chain(first.sides, (r"\ge",)), Chain((variable, _INTEGERS), (r"\in",)), *bounds]
    members = Items(tuple(Chain((run,)) for run in values), (",",) * (len(values) - 1))
    return [Chain((variable, (Factor("BRACKET", r"\{\}", (members,)),)), (r"\in",))] if runs else []


def _kinds(text: Text, prose: str) -> Iterator[tuple[str, str]]:
    for pattern, group in (_SAID_AFTER, 2), (_SAID_BEFORE, 1):
        for found in pattern.finditer(prose):
            symbols = [subject_of(c) for _, c in text.marks(found[0]) if not c.cuts or is_a_condition(c)]
            for symbol in filter(None, [*symbols, *_listed_before(text, prose, found.start())]):
                yield from ((symbol, word.removesuffix("s")) for word in found[group].split())
