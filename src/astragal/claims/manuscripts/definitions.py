"""The symbols that a manuscript defines: which equations are definitions, how long each lasts, and how sure it is."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from astragal.base.errors import AstragalError, InputError
from astragal.claims.manuscripts.clauses import Clause
from astragal.claims.manuscripts.context import Context
from astragal.claims.manuscripts.heads import Head, generated_by, head_of
from astragal.claims.manuscripts.ranges import is_a_condition, subject_of
from astragal.files.manuscript import PARAGRAPH, SECTION, Remark
from astragal.language.latex import q_notation
from astragal.language.latex.reader import Reader, plain_symbols
from astragal.language.latex.symbols import CONVENTIONS, USUAL, Definition, Scope, Shape
from astragal.language.latex.trees import Run, factors_in, parsed
from astragal.language.latex.words import Unread, words_of
from astragal.language.syntax import Source

# A word by which the text says that a symbol is the usual one.
_NAMES = {
    **{"G": "catalan", "A": "glaisher", "gamma": "euler", "F_": "fibonacci", "L_": "lucas", "B_": "bernoulli"},
    **{"phi": "golden", "varphi": "golden", "psi": "digamma", "H_": "harmonic", "J_": "bessel", "Gamma": "gamma"},
    **{"zeta": "riemann|hurwitz", "p": r"(number of|the) (unrestricted )?partition(s of ⟦\d+⟧[,. ]*$| function)"},
}
_ELLIPTIC = Shape("K", 1), Shape("E", 1)


class Role(NamedTuple):
    """What becomes of a link that defines something."""

    is_judged: bool = True
    excuse: str | None = None
    doubts: tuple[str, ...] = ()
    confirms: int | None = None
    complaint: str | None = None


_SILENT = Role(is_judged=False)


@dataclass
class Symbols:
    """`confirmed` says, for each clause that defines a usual symbol, whether it was found to mean what we do."""

    confirmed: Mapping[int, bool]
    scope: dict[Shape, Definition] = field(default_factory=dict)  # replaced, never changed: statements keep theirs
    _told: set[Shape] = field(default_factory=set)  # by a comment, which nothing in the text overrides

    def be_told(self, remark: Remark) -> None:
        left, _, expression = remark.text.partition("=")
        run = parsed(words_of(left)).run if expression.strip() else None
        if (head := head_of(run or (), None)) is None:
            raise InputError("write a symbol, = and an expression; or skip")
        Source(expression)
        self._define(head, Definition(f"line {remark.line}", head.parameters, expression.strip()))
        self._told.add(head.shape)

    def forget_after(self, prose: str) -> None:
        """A passing value lasts to the end of its paragraph. A letter may mean something else in the next section."""
        if PARAGRAPH in prose or SECTION in prose:
            self.scope = {shape: known for shape, known in self.scope.items() if not known.is_passing}
        if SECTION in prose:
            later = {shape: self._in_a_later_section(shape, known) for shape, known in self.scope.items()}
            self.scope = {shape: known for shape, known in later.items() if known}

    def _in_a_later_section(self, shape: Shape, known: Definition) -> Definition | None:
        if known.is_usual or known.counts or shape.stem == "f_" or shape in self._told:
            return known
        is_a_variable = not known.parameters and re.fullmatch("[a-z]", shape.stem)
        return None if is_a_variable or known.body is None else _doubted(shape, known)

    def notice(self, clause: Clause, context: Context) -> None:
        """Heed what the words say of a symbol: "for all x", "let G be Catalan's constant", "another function f"."""
        side = clause.sides[0]
        if is_a_condition(clause) and "=" not in clause.relations and context.is_introducing:
            self._forget(Shape(subject_of(clause) or ""))
        if clause.cuts or isinstance(side, Unread) or (head := head_of(side, None)) is None or head.shape in self._told:
            return
        shape, place = head.shape, f"line {clause.formula.line}"
        description = re.match(r" (be|is|are|denotes?|stands for) (?!as\b).*", context.after)
        is_described = description is not None or re.search(r"\bdenote by $", context.before)
        words = description[0] if description else context.before[-40:] + context.after[:40]
        is_usual = shape in USUAL or shape in q_notation.SHAPES
        if is_usual and re.search(_NAMES.get(shape.stem, "$^"), words):
            self._define(head, Definition(place, is_usual=True))
        elif is_usual and is_described and shape not in self.scope:
            doubt = f"{place} describes the usual {shape.stem.rstrip('_')}"
            self._define(head, Definition(place, is_usual=True, doubt=doubt))
        elif context.is_introducing and not is_usual:
            self._forget(shape)
        if context.is_introducing and not head.parameters:  # it may be a function, named without its argument
            self._doubt(shape.stem)

    def _forget(self, shape: Shape) -> None:
        self.scope = {key: known for key, known in self.scope.items() if key != shape or key in self._told}

    def _doubt(self, stem: str) -> None:
        for shape, known in self.scope.items():
            if shape.stem == stem and not known.is_usual and shape not in self._told:
                self.scope = self.scope | {shape: _doubted(shape, known)}

    def learn(self, clause: Clause, context: Context) -> dict[int, Role]:
        """Record the clause's definitions, and return the roles of their links."""
        roles: dict[int, Role] = {}
        is_a_congruence = any(word.kind == "MODULUS" for word in clause.words)
        for link, relation in enumerate([] if is_a_congruence else clause.relations):
            if relation == "=:":
                role = self._definition(clause, context, link + 1, link)
            elif relation == ":=" or (link == 0 and relation in ("=", r"\equiv")):
                role = self._definition(clause, context, link, link + 1)
            else:
                continue
            roles |= {link: role} if role else {}
        return roles

    def _define(self, head: Head, definition: Definition) -> None:
        self.scope = self.scope | {head.shape: definition}

    def _definition(self, clause: Clause, context: Context, side: int, other: int) -> Role | None:
        link, run = min(side, other), clause.sides[side]
        is_marked = clause.relations[link] in (":=", "=:")
        if isinstance(run, Unread) or (context.is_in_a_list and is_a_condition(clause)):
            return None
        body = self._body(clause, other, side < other)
        head = head_of(run, body) or generated_by(run, body)
        if head is None:
            return Role(excuse="it is a definition") if is_marked else None
        if head.shape in self._told:
            return None
        is_said = is_marked or context.is_naming
        definition = Definition(f"line {clause.line_of(link)}", head.parameters, body, self.scope, head.counts)
        varies = body is not None and bool(set(_read(body, self.scope).free) - {*head.parameters, head.counts})
        if head.shape == Shape("q") and varies and any(word.text in ("e", "exp") for word in clause.words):
            return _SILENT  # as in q = e^(2πiτ): it stays the variable of series
        family = Shape(f"{head.shape.stem.partition('_')[0]}_", head.shape.arguments)
        is_a_member = re.fullmatch(r".+_\d+", head.shape.stem) and head.shape not in self.scope
        if is_a_member and not is_said and (family in self.scope or family in USUAL):  # as in F_10 = 55
            return None
        definition = _qualified(definition, head, clause, context, is_marked, varies)
        has_members = any(shape != family and shape.stem.startswith(family.stem) for shape in self.scope)
        if head.parameters and head.shape == family and has_members:  # a_0 was given apart
            definition = _doubted(head.shape, definition)
        if is_a_member:
            self._doubt(family.stem)
        known = self.scope.get(head.shape)
        if known and known.is_usual and not known.doubt and not is_said:
            return None
        if known and not known.is_usual and known.body is not None:
            return self._again(head, definition, known, is_said or context.is_passing)
        if head.shape in USUAL or head.shape in q_notation.SHAPES:
            return self._of_a_usual_symbol(head, definition, context.place, is_said, varies)
        self._define(head, definition)
        if body is None and not definition.is_passing:
            return Role(complaint=complaint_about(clause.sides[other], definition.scope))
        return _SILENT

    def _again(self, head: Head, definition: Definition, known: Definition, is_said: bool) -> Role | None:
        """A symbol with a meaning stands alone on the left. Is something claimed of it, or does it get a new meaning?"""
        if is_said or known.is_passing:
            is_piecewise = head.parameters and known.place == definition.place
            self._define(head, _doubted(head.shape, definition) if is_piecewise else definition)
            return _SILENT
        gives_a_value = known.counts or not _has_an_operator(definition.body)
        if gives_a_value and not _is_a_numeral(known.body):
            return None
        if known.doubt:
            self._define(head, definition)
            return Role(excuse="it is a new definition")
        self._define(head, _doubted(head.shape, definition))
        return Role(doubts=(_as_defined(head.shape, known),))

    def _of_a_usual_symbol(
        self, head: Head, definition: Definition, place: int, is_said: bool, varies: bool
    ) -> Role | None:
        shape = head.shape
        is_fixed = shape in USUAL and shape not in CONVENTIONS and shape not in _ELLIPTIC
        if is_fixed and not is_said:
            return None
        is_confirmed = self.confirmed.get(place)
        is_ramanujans = shape == Shape("f", 2) and _has_an_operator(definition.body)  # which numbers cannot confirm
        is_readable = definition.body is not None and not (varies and head.parameters) and not is_ramanujans
        if is_confirmed and shape not in _ELLIPTIC:
            self._define(head, Definition(definition.place, is_usual=True))
        elif is_readable and (is_confirmed is False or not is_fixed):
            is_sure = is_said or is_confirmed
            self._define(head, definition if is_sure else _doubted(shape, definition))
        elif is_said:
            doubt = f"{definition.place} gives {shape.stem.rstrip('_')} its usual meaning"
            self._define(head, Definition(definition.place, is_usual=True, doubt=doubt))
        body = definition.body
        may_be_a_slip = not is_said and (head.counts or body is None or _has_an_operator(body) or _is_a_numeral(body))
        return Role(excuse=None if may_be_a_slip else "it is a definition", confirms=place)

    def _body(self, clause: Clause, first: int, is_rightwards: bool) -> Run | None:
        """Return the first side that is understood, of those that are equal to this one."""
        last = first
        while is_rightwards and last < len(clause.cuts) and clause.relations[last] in ("=", ":="):
            last += 1
        runs = [side for side in clause.sides[first : last + 1] if not isinstance(side, Unread)]
        runs.sort(key=lambda run: generated_by(run, None) is not None)  # Σ a(n)qⁿ is likely to be defined by the others
        return next((run for run in runs if complaint_about(run, self.scope) is None), None)


def _qualified(
    definition: Definition, head: Head, clause: Clause, context: Context, is_marked: bool, varies: bool
) -> Definition:
    """Say how long the definition lasts, and whether a statement that fails with it is false."""
    doubted = _doubted(head.shape, definition)
    is_display = bool(clause.formula.environment)
    if head.parameters and re.search(r"\b(periodic|otherwise|extend|elsewhere)", context.after):
        return doubted
    if is_marked:
        return definition
    if not head.parameters:
        is_a_substitution = varies or context.is_passing or (_is_a_numeral(definition.body) and not context.is_letting)
        if is_a_substitution or not (is_display or context.is_naming or _has_an_operator(definition.body)):
            return replace(doubted, is_passing=True)
        if _is_a_numeral(definition.body):
            return doubted
    is_sure = context.is_naming or head.counts or _has_an_operator(definition.body)
    return definition if is_sure and not context.why_no_claim() else doubted


def _read(side: Run, scope: Scope) -> Reader:
    reader = Reader(scope, formal="q", plain=plain_symbols(side))
    reader.expression(side)
    return reader


def complaint_about(side: Run | Unread, scope: Scope) -> str | None:
    """Say why a side cannot stand for a value, if it cannot."""
    if isinstance(side, Unread):
        return str(side)
    try:
        _read(side, scope)
    except AstragalError as error:
        return str(error)
    return None


def _as_defined(shape: Shape, definition: Definition) -> str:
    return f"{shape.stem.rstrip('_')} is as at {definition.place}"


def _doubted(shape: Shape, definition: Definition) -> Definition:
    return replace(definition, doubt=_as_defined(shape, definition))


def _has_an_operator(body: Run | str | None) -> bool:
    return isinstance(body, tuple) and any(factor.kind == "BIG" for factor in factors_in(body))


def _is_a_numeral(body: Run | str | None) -> bool:
    return isinstance(body, tuple) and all(
        f.kind in ("NUMBER", "SIGN", "TIMES") or f.text == "frac" for f in factors_in(body)
    )
