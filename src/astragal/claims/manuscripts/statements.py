"""Going through a manuscript in order, and making a statement of each link of each chain."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from astragal.base.errors import AstragalError, our_fault, shortened
from astragal.claims.manuscripts.clauses import Clause
from astragal.claims.manuscripts.context import Context
from astragal.claims.manuscripts.definitions import Role, Symbols, complaint_about
from astragal.claims.manuscripts.ranges import Range, is_a_conclusion, is_a_condition, range_of, symbols_in
from astragal.claims.manuscripts.text import Text
from astragal.files.manuscript import Remark
from astragal.language.latex.conditions import COMPARISONS, split_modulus
from astragal.language.latex.showing import can_be_shown, shown
from astragal.language.latex.symbols import Scope
from astragal.language.latex.trees import Factor, Run
from astragal.language.latex.words import Unread

_JUDGED = (*COMPARISONS, r"\approx", r"\equiv")
_ASYMPTOTIC = r"\sim \ll \gg \asymp \lesssim \gtrsim \propto".split()
_LONGEST_NAME = 100


@dataclass(frozen=True)
class Statement:
    """One link. If it has a `verdict` already, there is nothing to judge."""

    name: str
    file: str
    line: int
    latex: str | None = None
    claimed: str | None = None
    left: Run = ()
    relation: str = "="
    right: Run = ()
    scope: Scope = field(default_factory=dict)
    range: Range = field(default_factory=Range)
    doubts: tuple[str, ...] = ()
    excuse: str | None = None  # if it fails, it is skipped for this reason
    is_an_equation: bool = False  # if it has free variables and fails, it is one to be solved
    is_display: bool = False
    is_asserted: bool = True  # in words that we know
    has_natural_logarithms: bool = False  # as the manuscript says
    confirms: int | None = None  # the clause that says what a usual symbol means
    verdict: str | None = None
    reason: str = ""
    is_a_claim: bool = True


@dataclass
class Referee:
    text: Text
    symbols: Symbols

    def statements(self) -> Iterator[Statement]:
        skipped, is_skipping = None, False
        for place, item in enumerate(self.text.items):
            self.symbols.forget_after(self.text.since_the_last(place))
            if isinstance(item, Remark):
                is_skipping |= item.kind == "comment" and item.text == "skip"
                yield from self._remark(item)
                continue
            if is_skipping and item.cuts and not is_a_condition(item):
                skipped, is_skipping = item.formula, False
            if item.formula is skipped:
                yield from (_unjudged(item, k, "a comment says to skip it", False) for k in range(len(item.cuts))[:1])
            elif item.fault:
                yield _unjudged(item, 0, item.fault)
            elif _is_a_divisibility(item):
                yield _unjudged(item, 0, "divisibility is not read; write a congruence")
            elif item.words:
                try:
                    yield from self._clause(item, Context(self.text, place))
                except Exception as error:
                    yield _unjudged(item, 0, our_fault(error))

    def _remark(self, remark: Remark) -> Iterator[Statement]:
        named = Statement(remark.text, remark.file, remark.line, verdict="error")
        if remark.kind != "comment":
            name, _, reason = remark.text.rpartition(": ") if remark.kind != "fault" else remark.text.partition(": ")
            yield replace(
                named, name=name or "the text", verdict="error" if remark.kind == "fault" else "skipped", reason=reason
            )
        elif remark.text != "skip":
            try:
                self.symbols.be_told(remark)
            except AstragalError as error:
                yield replace(named, reason=str(error))

    def _clause(self, clause: Clause, context: Context) -> Iterator[Statement]:
        self.symbols.notice(clause, context)
        scope = self.symbols.scope  # a link is read with what was known before its clause
        roles = self.symbols.learn(clause, context)
        is_judged = not _only_sets_a_range(clause, context, scope) or is_a_conclusion(context)
        for link in range(len(clause.cuts)):
            role = roles.get(link, Role(is_judged=is_judged))
            if role.complaint:
                yield _unjudged(clause, link, f"the definition is not understood: {role.complaint}")
            elif role.is_judged and (statement := self._link(clause, context, link, scope)):
                doubts, excuse = (*statement.doubts, *role.doubts), role.excuse or statement.excuse
                yield replace(statement, doubts=doubts, excuse=excuse, confirms=role.confirms)

    def _link(self, clause: Clause, context: Context, link: int, scope: Scope) -> Statement | None:
        relation = "=" if clause.relations[link] in (":=", "=:") else clause.relations[link]
        if relation in _ASYMPTOTIC:
            return _unjudged(clause, link, "an asymptotic is no claim", False)
        if relation == r"\not":
            return _unjudged(clause, link, "a relation that is struck through is not read")
        if relation not in _JUDGED:
            return None
        try:
            left, right = _left_side(clause, link, scope), _right_side(clause, link)
        except Unread as error:
            return _unjudged(clause, link, str(error))
        printed = range_of(context)
        doubts = [*clause.doubts, *context.doubts()]
        for shape in [shape for shape, known in scope.items() if known.is_passing and shape.stem in printed.trailing]:
            doubts += [f"{shape.stem} is free of {scope[shape].place}"] if not _is_a_number(scope[shape].body) else []
            scope = {key: known for key, known in scope.items() if key != shape}
        return replace(
            _unjudged(clause, link, ""),
            left=left,
            relation=relation,
            right=right,
            scope=scope,
            range=printed,
            doubts=tuple(dict.fromkeys(doubts)),
            excuse=context.why_no_claim(),
            is_an_equation=context.is_an_equation,
            is_display=bool(clause.formula.environment),
            is_asserted=context.is_asserted,
            has_natural_logarithms=self.text.has_natural_logarithms,
            verdict=None,
        )


def _is_a_divisibility(clause: Clause) -> bool:
    """With a symbol in it, as in d | n, it is most likely a condition."""
    is_on_numbers = clause.words and not symbols_in(clause)
    return bool(is_on_numbers and not clause.cuts and re.search(r"\\n?mid\b", clause.formula.latex))


def _is_a_number(body: Run | str | None) -> bool:
    return isinstance(body, tuple) and all(factor.kind in ("NUMBER", "SIGN") for factor in body)


def _understood(side: Run | Unread) -> Run:
    if isinstance(side, Unread):
        raise side
    return side


def _left_side(clause: Clause, link: int, scope: Scope) -> Run:
    """Reach past a side that is not understood, to one that it equals."""
    first = link
    while first and clause.relations[first - 1] == "=" and complaint_about(clause.sides[first], scope):
        first -= 1
    return _understood(clause.sides[link if complaint_about(clause.sides[first], scope) else first])


def _right_side(clause: Clause, link: int) -> Run:
    """A chain of congruences has its modulus once, at the end."""
    right, last = _understood(clause.sides[link + 1]), clause.sides[-1]
    if link + 1 == len(clause.cuts) or isinstance(last, Unread) or (modulus := split_modulus(last)[1]) is None:
        return right
    if clause.relations[link] == r"\equiv" and split_modulus(right)[1] is None:
        return *right, Factor("MODULUS", "mod"), *modulus
    if r"\equiv" not in clause.relations and any(word.kind == "MODULUS" for word in clause.words):
        raise Unread("it may hold only modulo something")
    return right


def _unjudged(clause: Clause, link: int, reason: str, is_a_claim: bool = True) -> Statement:
    words = clause.between(link, link + 1) if clause.cuts else []
    latex = shown(words) if words else None
    name, label = shortened(latex or clause.formula.latex, _LONGEST_NAME), clause.label_of(link)
    claimed = shortened(shown(clause.between(link + 1, link + 1)), _LONGEST_NAME) if clause.cuts else None
    return Statement(
        f"({label}) {name}" if label else name,
        clause.formula.file,
        clause.line_of(link),
        latex if all(map(can_be_shown, words)) else clause.formula.latex,
        claimed,
        verdict="skipped",
        reason=reason,
        is_a_claim=is_a_claim,
    )


def _only_sets_a_range(clause: Clause, context: Context, scope: Scope) -> bool:
    """γ > 1/2 and F_5 = 5 are claims, where x > 1/2 is a condition."""
    constants = {shape.stem for shape, known in scope.items() if not shape.arguments and not known.is_passing}
    constants |= {"gamma"} if context.is_introducing else {"gamma", "pi"}  # as in "for 0 < x < π"
    has_a_subscript = any(word.text == "_" for word in clause.between(0, 0))
    return is_a_condition(clause) and not has_a_subscript and not symbols_in(clause) & constants
