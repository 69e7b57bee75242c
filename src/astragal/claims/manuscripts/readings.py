"""A statement in our own expressions: as digits, as series, or as numbers."""

import ast
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import pairwise

from astragal.base.errors import AstragalError
from astragal.claims.manuscripts.statements import Statement
from astragal.language.latex import operators
from astragal.language.latex.code import Code
from astragal.language.latex.conditions import COMPARISONS, condition, split_modulus
from astragal.language.latex.reach import terms_of
from astragal.language.latex.reader import Reader, plain_symbols
from astragal.language.latex.symbols import Shape, spelled
from astragal.language.latex.trees import Factor, Run, factors_in, items_of, mentions
from astragal.language.latex.words import NoClaim, Unread
from astragal.language.vocabulary import evaluate
from astragal.numbers.number import Number
from astragal.series.series import as_series

_DIGITS = re.compile(r"[-+]?N(\(N\))?…?(±N)?(×P)?…?%?")


@dataclass
class Reading:
    """`right` is None where the statement has printed digits, which are then `digits`."""

    reader: Reader
    left: str
    relation: str
    right: str | None = None
    digits: str | None = None
    modulus: str | None = None
    order: str | None = None  # a series is claimed only below this power
    variables: list[set[str]] = field(default_factory=list)  # the free names of each side

    @property
    def is_an_equality(self) -> bool:
        return self.relation in ("=", r"\equiv")

    def __str__(self) -> str:
        if self.digits is not None:
            return f"{self.left} ≈ {self.digits}"
        modulus = f" mod {self.modulus}" if self.modulus else ""
        order = f" + O(q^{self.order})" if self.order else ""
        return f"{self.left} {COMPARISONS.get(self.relation, '==')} {self.right}{order}{modulus}"


def readings(statement: Statement, turned: frozenset[str] = frozenset()) -> Iterator[Reading]:
    """Yield the ways to evaluate it, the strongest first. Raise Unread if there is none."""
    with suppress(Unread):
        if (reading := _as_series(statement, turned)) is not None:
            yield reading
            if reading.order or not (reading.reader.free or re.search(r"\bz\b", str(reading))):
                return
    yield _as_numbers(statement, turned)


def _reader(statement: Statement, turned: frozenset[str], formal: str | None = None) -> Reader:
    conditions = [side for chain in statement.range.conditions for side in chain.sides]
    return Reader(statement.scope, turned, formal, plain=plain_symbols(statement.left, statement.right, *conditions))


def _printed(run: Run) -> str | None:
    """Return the text of a side that is a number as papers print them."""
    shapes, texts = zip(*map(_printed_part, run))
    return "".join(texts) if _DIGITS.fullmatch("".join(shapes)) else None


def _printed_part(factor: Factor) -> tuple[str, str]:
    inner = factor.parts[0].only if factor.is_bare("BRACKET", "()") else None
    if factor.is_bare("NUMBER"):
        has_thousands = re.fullmatch(r"[1-9]\d{0,2}(\{,\}\d{3})+(\.\d+)?", factor.text)
        return "N", factor.text.replace("{,}", "") if has_thousands else factor.text
    if (factor.kind, factor.text) == ("NUMBER", "10") and (power := factor.mark("^")):
        return "P", f"10^{spelled(power)}"
    if inner and inner.is_bare("NUMBER"):
        return "(N)", f"({inner.text})"
    text = {r"\cdot": "×", r"\dots": "…", r"\pm": "±", "+": "+", "-": "-", "%": "%"}.get(factor.text, "?")
    return text, text


def _has_places(digits: str | None) -> bool:
    return digits is not None and re.search(r"[.…%]|\{,\}", digits) is not None


def _sides(reader: Reader, *runs: Run) -> tuple[list[str], list[set[str]]]:
    texts = [reader.expression(run).text for run in runs]
    return texts, [set(re.findall(r"\w+", text)) & set(reader.free.values()) for text in texts]


def _as_numbers(statement: Statement, turned: frozenset[str]) -> Reading:
    reader, relation = _reader(statement, turned), statement.relation
    right, modulus = _without_modulus(statement)
    if not modulus and (reading := _as_digits(reader, statement)):
        return reading
    if relation == r"\approx":
        raise NoClaim("an approximation without digits claims no accuracy")
    if relation == "=" and (parts := operators.indefinite(statement.left)):
        return _differentiated(reader, *parts, right)
    texts, variables = _sides(reader, statement.left, right)
    if relation not in ("=", r"\equiv", r"\ne") and "I" in texts:
        raise NoClaim("it is a condition")
    return Reading(reader, texts[0], relation, texts[1], modulus=_modulus(reader, modulus), variables=variables)


def _modulus(reader: Reader, run: Run | None) -> str | None:
    return reader.integer_run(run).text if run else None


def _as_digits(reader: Reader, statement: Statement) -> Reading | None:
    relation, sides = statement.relation, (statement.left, statement.right)
    printed = [_printed(side) for side in sides]
    if all(text and "^" not in text for text in printed) and relation != r"\approx":
        raise NoClaim("both sides are plain numbers")
    for digits, other in zip(printed[::-1], sides):
        if digits and (relation == r"\approx" or (relation == "=" and _has_places(digits))):
            (text,), variables = _sides(reader, other)
            if reader.free:
                raise NoClaim("it gives a value to a variable")
            return Reading(reader, text, relation, digits=digits, variables=variables)
    return None


def _differentiated(reader: Reader, symbol: str, integrand: Run, antiderivative: Run) -> Reading:
    """Read ∫ f dx = F + C as f = F′."""
    has_a_constant = antiderivative[-1].is_bare("SYMBOL", "C", "c") and not mentions(integrand, antiderivative[-1].text)
    reader.plain |= {symbol}
    x = reader.variable(symbol)
    (left, right), variables = _sides(reader, integrand, antiderivative[:-2] if has_a_constant else antiderivative)
    reader.features["operator"] += 1
    return Reading(reader, left, "=", f"derivative(lambda {x}: {right}, {x})", variables=variables)


def _without_modulus(statement: Statement) -> tuple[Run, Run | None]:
    has_one = statement.relation == r"\equiv" or any(factor.kind == "MODULUS" for factor in factors_in(statement.right))
    right, modulus = split_modulus(statement.right) if has_one else (statement.right, None)
    if modulus and statement.relation not in ("=", r"\equiv"):
        raise Unread("only a congruence takes a modulus")
    return right, modulus


def _as_series(statement: Statement, turned: frozenset[str]) -> Reading | None:
    if statement.relation not in ("=", r"\equiv") or not _q_may_be_small(statement):
        return None
    right, modulus = _without_modulus(statement)
    if not modulus and (expansion := _as_an_expansion(statement, turned, right)):
        return expansion
    reader = _reader(statement, turned, "q")
    texts, variables = _sides(reader, statement.left, right)
    is_a_congruence_in_q = modulus and not reader.free and mentions((*statement.left, *right), "q")
    if reader.features["series"] or is_a_congruence_in_q:
        return Reading(reader, texts[0], "=", texts[1], modulus=_modulus(reader, modulus), variables=variables)
    if reader.features["coefficient"] and len(reader.free) == 1:
        return _along_a_progression(statement, turned, *next(iter(reader.free.items())))
    return None


def _q_may_be_small(statement: Statement) -> bool:
    """It may not if it has a value, or if a condition such as |q| > 1 says so."""
    for chain in statement.range.conditions:
        with suppress(AstragalError):
            if mentions(chain.sides[0], "q") and not evaluate(condition(Reader(), chain), {"q": Number("1/1000")}):
                return False
    return Shape("q") not in statement.scope


def _along_a_progression(statement: Statement, turned: frozenset[str], symbol: str, name: str) -> Reading | None:
    """Read a(5n + 4) ≡ 0 for n ≥ 0 as a statement on a whole series, which the provers can take."""
    starts = []
    for chain in statement.range.conditions:
        first, last = (spelled(items_of(side)) for side in (chain.sides[0], chain.sides[-1]))
        if first == symbol and chain.relations in ((r"\ge",), (">",)) and last.isdigit():
            starts.append(int(last) + (chain.relations == (">",)))
        elif any(mentions(side, symbol) for side in chain.sides) and chain.relations != (r"\in",):
            return None
    if statement.range.words_on(symbol) & {"odd", "even", "prime"}:
        return None
    reader = _reader(statement, turned, "q")
    reader.along, reader.bound = (name, max(starts, default=0)), {symbol: Code(name)}
    right, modulus = _without_modulus(statement)
    texts, variables = _sides(reader, statement.left, right)
    if not all(_is_linear(ast.parse(text.replace("^", "**"), mode="eval").body) for text in texts):
        return None
    if not starts and not statement.range.is_universal:
        reader.assume(f"{symbol} ≥ 0")
    if symbol in statement.range.unclear:
        reader.assume(f"the text says no more about {symbol}")
    return Reading(reader, texts[0], "=", texts[1], modulus=_modulus(reader, modulus), variables=variables)


def _is_linear(tree: ast.expr) -> bool:
    """Is it 0, or a sum of numbers times whole series of coefficients? Only then do the two ways of reading agree."""
    match tree:
        case ast.BinOp(op=ast.Add() | ast.Sub()):
            return _is_linear(tree.left) and _is_linear(tree.right)
        case ast.UnaryOp():
            return _is_linear(tree.operand)
        case ast.BinOp(op=ast.Mult(), left=ast.Constant()):
            return _is_linear(tree.right)
        case ast.Call(func=ast.Attribute(attr="dissect")):
            return True
    return isinstance(tree, ast.Constant) and tree.value == 0


def _as_an_expansion(statement: Statement, turned: frozenset[str], right: Run) -> Reading | None:
    """Read f = 1 + 2q + ⋯, or + O(q⁵). With an ellipsis, the claim goes as far as the last power that is printed."""
    has_an_order = len(right) > 3 and right[-2].text in ("O", "O_cal") and right[-1].is_round
    terms, sign = (right[:-3], right[-3]) if has_an_order else (right[:-2], right[-2:][0])
    if not terms or sign.kind != "SIGN" or not (has_an_order or right[-1].kind == "DOTS"):
        return None
    probe = _reader(statement, turned)
    probe.expression(terms)
    if len(probe.free) != 1:
        return None
    reader = _reader(statement, turned, variable := next(iter(probe.free)))
    if variable != "q":
        reader.assume(f"it is a series in powers of {variable}, about 0")
    (left, other), variables = _sides(reader, statement.left, terms)
    if reader.free or re.search(r"/\(?[\d*]*q", other):
        return None
    try:
        printed = [reader.expression(term).text for term in terms_of(reader, terms)]
        order = _order_of(printed, reader.one(right[-1].parts[0]).text if has_an_order else None)
    except AstragalError:
        return None
    if order is None or order <= 0:
        return None
    if len(printed) == 1 and not has_an_order:
        reader.assume("the terms that are left out have higher powers")
    return Reading(reader, left, "=", other, order=f"({order})" if order % 1 else str(order), variables=variables)


def _order_of(terms: list[str], inside_o: str | None) -> Number | None:
    """Return the power below which the terms are all there is; or None, unless their powers rise."""
    values = [as_series(evaluate(text)) for text in [*terms, inside_o] if text and not re.match(r"[-+ ]*0\*", text)]
    if not values or any(value is None for value in values):
        return None
    *earlier, last = [value.valuation() for value in values if value is not None]
    if inside_o:
        return last if all(power < last for power in earlier) else None
    return last + 1 if all(a < b for a, b in pairwise([*earlier, last])) else None
