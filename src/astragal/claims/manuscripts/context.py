"""What the words around a clause say of it: whether it is claimed, names something, or may mean something else."""

import re
from functools import cached_property

from astragal.claims.manuscripts.clauses import Clause
from astragal.claims.manuscripts.text import BREAK, MARK, STOP, Text


def _any_of(words: str) -> re.Pattern[str]:
    return re.compile(rf"\b({'|'.join(words.split()).replace('_', ' ')})\b")


_CONCLUDING = _any_of(
    r"then we_(have|get|obtain|find|see|deduce) follows hence thus therefore gives yields one_has so(?!_that)"
)
_SUPPOSING = _any_of(r"if iff suppos\w+ assum\w+ whether unless")
_SOLVING = _any_of(
    r"""solv\w+ solutions? roots? satisf\w+ such_that so_that equation_for requir\w+ condition determined_by
    defined_(implicitly_)?by provided when whenever case want need with_equality how_(often|many)"""
)
_DENYING = _any_of(
    r"""would(?!_be_(interesting|nice|desirable)) wrong\w* incorrect\w* false\w* erroneous\w* mistake\w* fallac\w+ absurd\w*
    contradict\w+ nonsens\w+ misprint\w* typo\w* na[iï]ve\w* impossible cannot fails? disprove (is|does|do)_not(?!_known)
    never formally tempt\w+ paradox\w* which_of"""
)
_OTHER_ARITHMETIC = _any_of(
    r"mod modulo field ring group characteristic binary base tropical boolean \w*-?adic floating ordinal\w* remainder"
)
_RESTRICTING = _any_of(
    r"odd even primes? coprime divisible square-?free (runs?|ranges?|taken|extends?|summing)_over omit\w+"
)
_NAMING = _any_of(
    r"let define[sd]? put putting set setting write writing denot\w+ where with take taking introduc\w+ call"
)
_PASSING = _any_of(r"for at if when case setting putting taking take substitut\w+ try choos\w+ iff")
_INTRODUCING = _any_of("let for all any every each fix given some another new consider")
_CONSTRAINING = re.compile(rf"\b(with|where|such that|satisfying|subject to|given|for|for which) ({MARK},? and )*$")
_APPROXIMATING = _any_of(
    r"approximations? approximates? estimate[sd]? errors? (first|second|leading).order roughly stirling heuristic\w*"
)
_ONLY_IF = re.compile(r"[, ]*(iff|(if and )?only (if|when|at|for)|(exactly|precisely|just) (if|when|at|for))\b")
_ASSERTING = _any_of(
    r"""have has then that get obtain gives? yields? find see hence thus therefore so and also but namely is are holds?
    identity formula inequality congruence bound equality result theorem lemma corollary proposition states? i\.e
    clearly moreover furthermore similarly indeed example instance particular since because as while whereas"""
)
_UNITS = _any_of("percent per_cent thousand million billion degrees? radians?")
_AFTER_A_CLAIM = _any_of(
    r"""for and where if iff as with since by when whenever or so then i\.e which valid is holds provided because hence thus
    while whereas but from using in on to"""
)
_GOVERNING = 120  # characters before a clause in which "let" still speaks of it


class Context:
    def __init__(self, text: Text, place: int) -> None:
        self.text, self.place = text, place
        self.earlier, self.later = text.earlier(place), text.later(place)
        self.before = STOP.split(self.earlier)[-1]  # the sentence so far
        self.after = STOP.split(self.later)[0]
        self.paragraph = BREAK.split(self.earlier)[-1]
        clause = text.items[place]
        assert isinstance(clause, Clause)
        self.clause = clause

    @cached_property
    def _lead(self) -> str:
        """The part of the sentence that governs the clause."""
        return self.before[max((found.end() for found in _CONCLUDING.finditer(self.before)), default=0) :]

    def _just_before(self, reach: int) -> str:
        return self.before.rpartition("⟧")[2][-reach:]

    @property
    def is_naming(self) -> bool:
        return bool(_NAMING.search(self._lead[-_GOVERNING:]))

    @property
    def is_letting(self) -> bool:
        return bool(re.search(r"\b(let|define)\b", self._lead[-_GOVERNING:]))

    @property
    def is_passing(self) -> bool:
        return bool(_PASSING.search(self._just_before(20))) or self.is_in_a_list

    @property
    def is_introducing(self) -> bool:
        is_recalled = re.match(r" (be|denote|is) as\b", self.after)
        return not is_recalled and bool(_INTRODUCING.search(self._just_before(30)))

    @cached_property
    def _open_lead(self) -> str:
        """In "if n > 1, X", the "if" has been used up."""
        used = rf"\b(if|when|whenever|provided|such that|satisfying)\b[^⟦]*({MARK}( and |, )?)+[, ]*$"
        return (
            re.sub(used, "", self._lead)
            if re.search(r"⟧, $", self._lead) or self.clause.leads_a_display
            else self._lead
        )

    @property
    def is_an_equation(self) -> bool:
        """With free variables, it would be one to solve, or a constraint as in "for a, b > 0 with ab = 1"."""
        is_a_constraint = not self.clause.formula.environment and _CONSTRAINING.search(self.before)
        has_roots = re.match(r"[, ]*(has|have) .{0,30}(solution|root)", self.after)
        is_said_of_all = self.clause.leads_a_display and re.match(r"[, ]*for (all|every|any)\b", self.after)
        if re.search(r"(?<!that)(?<!which) satisf(y|ies) $", self.before) and re.match(r"[, ]*for\b", self.after):
            return False  # as in "Γ satisfies … for x > 0"
        return bool(is_a_constraint or has_roots or (_SOLVING.search(self._open_lead) and not is_said_of_all))

    @property
    def is_asserted(self) -> bool:
        """Is it displayed, or led up to by a word that we know, or by none?"""
        last_word = re.search(r"[^\W\d]+ ?$", self.before)
        return bool(self.clause.formula.environment or not last_word or _ASSERTING.match(last_word[0]))

    def _neighbour(self, found: re.Match[str] | None) -> Clause | None:
        """Return the clause at a mark, if it is in the same formula and has no relation."""
        others = [clause for _, clause in self.text.marks(found[0] if found else "")]
        return next((other for other in others if other.formula is self.clause.formula and not other.cuts), None)

    @cached_property
    def is_in_a_list(self) -> bool:
        """As n = 1 is in n = 1, 2, 3; and b = 0 in a, b = 0. A lone symbol after it may start a condition."""
        previous = self._neighbour(re.search(rf"{MARK}[,;:] $", self.before))
        following = self._neighbour(re.match(rf"[,;:] {MARK}", self.after))
        return previous is not None or (following is not None and [word.kind for word in following.words] != ["SYMBOL"])

    def why_no_claim(self) -> str | None:
        """Return why the clause may be false without fault."""
        rest = self.later[len(self.after) :]
        comment = re.match(r"[.!] *(but |however,? |of course,? )?(this|that|which)\b[^.]*", rest)
        if _DENYING.search(f"{self.before} {self.after} {comment[0] if comment else ''}") or rest.startswith("?"):
            return "the text does not claim it"
        if self.is_in_a_list:
            return "it is part of a list"
        if _SUPPOSING.search(self._open_lead) or _ONLY_IF.match(self.after):
            return "it is a hypothesis"
        if re.search(r"\beither\b", self._lead) and re.search(r"\bor\b", f"{self._lead} {self.after}"):
            return "it is one of several alternatives"
        return None

    def doubts(self) -> list[str]:
        kinds = {word.kind for word in self.clause.words}
        sentence = f"{self.before} {self.after}"
        tests = {
            "it does not rest on the supposition before it": re.search(r"\b(suppos|assum)", self.before),
            "the arithmetic is the usual one": not kinds & {"BIG", "NAME", "MODULUS"} and self._has_other_arithmetic(),
            "angles are in radians": "NAME" in kinds and re.search(r"\bdegrees\b", self.paragraph + self.after),
            "the words around it do not restrict its sum": "BIG" in kinds and self._restricts_an_index(sentence),
            "it is more than an approximation": _APPROXIMATING.search(sentence),
            "it is not one of two alternatives": re.search(r"⟧,? or $", self.before)
            or re.match(r",? or ⟦", self.after),
            "what follows the gap is no factor": self._has_more_after_a_gap(),
            "the word after it is no unit": self._has_a_unit(),
        }
        return [doubt for doubt, applies in tests.items() if applies]

    def _has_other_arithmetic(self) -> bool:
        nearby = f"{self.paragraph} {self.after}"
        rings = (clause.words for _, clause in self.text.marks(nearby))
        has_a_ring = any(words[0].text in ("Z_bb", "F_bb", "GF") and len(words) > 1 for words in rings if words)
        return has_a_ring or bool(_OTHER_ARITHMETIC.search(nearby))

    def _restricts_an_index(self, sentence: str) -> bool:
        """Words such as "odd" count, unless they are said of a symbol that no sum here runs over."""
        words = self.clause.words
        indices = {later.text for k, word in enumerate(words) if word.kind == "BIG" for later in words[k + 3 : k + 4]}
        for found in _RESTRICTING.finditer(sentence):
            nearby = self.text.marks(sentence[max(found.start() - 20, 0) : found.end() + 20])
            symbols = {word.text for _, clause in nearby for word in clause.words if word.kind == "SYMBOL"}
            if not symbols or symbols & indices:
                return True
        return False

    def _has_more_after_a_gap(self) -> bool:
        following = self._neighbour(re.match(rf"\s*{MARK}", self.after))
        kinds = [word.kind for word in following.words] if following else []
        return kinds not in ([], ["SYMBOL"], ["OPEN", "NUMBER", "CLOSE"])  # a condition may start, or a number label it

    def _has_a_unit(self) -> bool:
        after = self.after.strip()
        in_the_formula = re.search(
            rf"\\(text\w*|mbox|mathrm)\s*\{{\W*{re.escape(after[:2])}", self.clause.formula.latex, re.I
        )
        return bool(_UNITS.match(after) or (in_the_formula and after[:1].isalpha() and not _AFTER_A_CLAIM.match(after)))
