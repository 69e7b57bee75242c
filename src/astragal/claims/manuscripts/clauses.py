"""Cutting a formula into clauses: each a chain of relations or a lone expression, with the words and commas between."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property

from astragal.base.errors import AstragalError
from astragal.files.manuscript import Formula
from astragal.language.latex.trees import Chain, Run, parsed
from astragal.language.latex.words import Unread, Word, words_of

_OPERATORS = ("RELATION", "SIGN", "TIMES")
_ROW, _COLUMN = "\\\\", "&"
_JOINED = "a new row goes on from the one before"


@dataclass(eq=False)
class Clause:
    formula: Formula
    words: list[Word] = field(default_factory=list)
    doubts: list[str] = field(default_factory=list)
    fault: str | None = None  # if the formula could not even be cut
    is_first: bool = False  # in its formula

    @cached_property
    def cuts(self) -> list[int]:
        return [place for place, word in _outermost(self.words) if word.kind == "RELATION"]

    @cached_property
    def relations(self) -> list[str]:
        return [self.words[place].text for place in self.cuts]

    def between(self, first: int, last: int) -> list[Word]:
        """Return the words from one side to another."""
        ends = [-1, *self.cuts, len(self.words)]
        return self.words[ends[first] + 1 : ends[last + 1]]

    @cached_property
    def sides(self) -> list[Run | Unread]:
        """One side that is not understood leaves the others."""
        return [_side(self.between(k, k)) for k in range(len(self.cuts) + 1)]

    @property
    def chain(self) -> Chain | None:
        runs = tuple(side for side in self.sides if not isinstance(side, Unread))
        return Chain(runs, tuple(self.relations)) if len(runs) == len(self.sides) else None

    @property
    def leads_a_display(self) -> bool:
        return bool(self.formula.environment) and self.is_first

    def line_of(self, link: int) -> int:
        return self.formula.line + (self.words[self.cuts[link]].line if self.cuts else 0)

    def label_of(self, link: int) -> str | None:
        """Return the label of the link's row, or the formula's only one."""
        latex = self.formula.latex
        labels = re.findall(r"\\label\s*\{([^{}]*)\}", latex)
        if len(labels) < 2:
            return labels[0] if labels else None
        place = sum(len(line) + 1 for line in latex.split("\n")[: self.line_of(link) - self.formula.line])
        row = latex[:place].rpartition(_ROW)[2] + latex[place:].partition(_ROW)[0]
        return next(iter(re.findall(r"\\label\s*\{([^{}]*)\}", row)), None)


def _side(words: list[Word]) -> Run | Unread:
    try:
        return parsed(words).run or Unread("a list is no number")
    except Unread as error:
        return error


def _outermost(words: list[Word]) -> Iterator[tuple[int, Word]]:
    depth = 0
    for place, word in enumerate(words):
        depth -= word.kind in ("CLOSE", "RBRACE")
        if depth <= 0:
            yield place, word
        depth += word.kind in ("OPEN", "LBRACE")


def clauses_of(formula: Formula) -> list[Clause | str]:
    try:
        words = words_of(formula.latex)
    except AstragalError as error:
        has_a_relation = re.search(r"[=<>]|\\(approx|equiv|[lg]eq?\b)", formula.latex)
        return [Clause(formula, fault=str(error) if has_a_relation else None)]
    return list(_Cutter(formula, _without_inner_rows(words)).parts())


def _without_inner_rows(words: list[Word]) -> list[Word]:
    """A bracket may run over the end of a row. Only a stack has rows of its own."""
    kept: list[Word] = []
    in_a_stack: list[bool] = []
    for word in words:
        if word.kind in ("OPEN", "LBRACE"):
            in_a_stack.append(bool(kept) and kept[-1][:2] == ("COMMAND1", "stack"))
        elif word.kind in ("CLOSE", "RBRACE") and in_a_stack:
            in_a_stack.pop()
        if word.text not in (_ROW, _COLUMN) or not in_a_stack or in_a_stack[-1]:
            kept.append(word)
    return kept


class _Cutter:
    def __init__(self, formula: Formula, words: list[Word], is_first: bool = True) -> None:
        self._formula, self._words = formula, words
        self._outer = dict(_outermost(words))
        self._clause = Clause(formula, is_first=is_first)
        self._has_a_relation = False

    def parts(self) -> Iterator[Clause | str]:
        is_after_a_break = False
        for place, word in enumerate(self._words):
            between = self._separator(place, word) if place in self._outer else None
            words = self._clause.words
            if between:
                yield from self._finished()
                yield between
            elif between is None:
                is_repeated = is_after_a_break and words and word.kind in _OPERATORS and words[-1][:2] == word[:2]
                words += [] if is_repeated else [word]
                self._has_a_relation |= word.kind == "RELATION" and place in self._outer
            is_after_a_break = between == ""
        yield from self._finished()

    def _finished(self) -> Iterator[Clause | str]:
        clause, self._clause, self._has_a_relation = self._clause, Clause(self._formula), False
        outer = [place for place, _ in _outermost(clause.words)]
        aside = clause.words[outer[-2] + 1 : -1] if len(outer) > 1 and clause.words[outer[-2]].text == "(" else []
        is_an_aside = any(word.kind in ("RELATION", "TEXT") for _, word in _outermost(aside))
        if is_an_aside and not any(word.kind == "MODULUS" for word in aside[:1]):  # such as (|x| < 1)
            del clause.words[outer[-2] :]
        else:
            aside = []
        if clause.words:
            yield clause
        if aside:
            yield " for "
            yield from _Cutter(self._formula, aside, False).parts()

    def _separator(self, place: int, word: Word) -> str | None:
        """Return the prose that the word stands for; "" if it is only layout, and None if it is part of a clause."""
        if word.kind == "TEXT":
            return f" {word.text} "
        if word.kind == "LOGIC":
            return " iff "
        if word.text == "forall":
            return " for all "
        later = [other for other in self._words[place + 1 : place + 8] if other.kind != "GAP" and other.text != _COLUMN]
        following = later[0] if later else Word("END", "")
        if word.text in (",", ";", ":"):
            return f"{word.text} "
        if word.kind == "POINT":
            ends_the_formula = following.kind in ("END", "TEXT") or following.text == _ROW
            is_a_stop = ends_the_formula or self._words[place + 1].kind == "GAP"
            return ". " if is_a_stop else None
        if word.kind != "GAP" and word.text not in (_ROW, _COLUMN):
            return None
        before = self._clause.words[-1:]
        is_a_modulus = "MODULUS" in (other.kind for other in later[:2])
        if not before or before[0].kind in _OPERATORS or following.kind in ("RELATION", "TIMES") or is_a_modulus:
            return ""
        if following.kind in ("END", "TEXT") or following.text == _ROW:
            return ""
        return "  " if self._starts_anew(place, word, following) else ""

    def _starts_anew(self, place: int, word: Word, following: Word) -> bool:
        row = []
        for later in range(place + 1, len(self._words)):
            if later in self._outer:
                if self._words[later].text in (_ROW, ",", ";") or self._words[later].kind == "TEXT":
                    break
                row.append(self._words[later])
        has_a_relation = any(other.kind == "RELATION" for other in row)
        is_one_equation = self._formula.environment == "multline"
        if following.kind == "SIGN":
            is_indented = word.text == _ROW and row[0].kind != "SIGN"
            is_anew = has_a_relation and self._has_a_relation and not is_indented and not is_one_equation
            self._clause.doubts += ["a row that starts with a sign is a new equation"] if is_anew else []
            return is_anew
        if word.text == _COLUMN:
            return self._has_a_relation
        if word.kind == "GAP" or (has_a_relation and self._has_a_relation and not is_one_equation):
            return True
        self._clause.doubts.append(_JOINED)
        return False
