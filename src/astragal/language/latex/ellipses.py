"""A sum or a product with an ellipsis before a general term, as in 1 + 4 + ⋯ + n².

The general term must have one symbol that the terms before the ellipsis lack, and must give all of those in turn.
That is seen at sample values of the other symbols, and is no proof of what the author meant: so it is an assumption.
"""

from __future__ import annotations

import ast
import re
from typing import TYPE_CHECKING, Any

from astragal.base.errors import AstragalError
from astragal.language.latex import code, q_sums
from astragal.language.latex.code import Code
from astragal.language.latex.trees import Factor, Run, factors_in, mentions
from astragal.language.latex.words import Unread
from astragal.language.vocabulary import VOCABULARY, evaluate

if TYPE_CHECKING:
    from astragal.language.latex.reader import Reader

_STARTS = range(-2, 13)  # the values of the index that the first term may have
_MOST_TERMS, _MOST_CHARACTERS = 12, 200
# Reading is not under a time budget, so it evaluates only what is always quick.
_QUICK = {"sqrt", "factorial", "binomial", "fibonacci", "harmonic", "exp", "log", "ln", "sin", "cos", "tan", "atan"}


def unread() -> Unread:
    return Unread("an ellipsis leaves the terms to be guessed")


def opening_sum(reader: Reader, terms: list[Run]) -> tuple[Code | None, list[Run]]:
    """Return the sum of the terms up to the one after an ellipsis, if there is one; and the terms that are left."""
    for place, term in enumerate(terms[:-1]):
        if [factor.kind for factor in term] == ["SIGN", "DOTS"]:
            leading, general = terms[:place], terms[place + 1]
            signs = {"-" if other[0].text == "-" else "+" for other in (*leading, general)}
            if term[0].text not in signs:
                raise unread()
            if _may_go_on(general, terms[place + 2 :]):
                raise unread()
            return _spelled_out(reader, "sum", leading, general), terms[place + 2 :]
    return None, terms


def _may_go_on(general: Run, later: list[Run]) -> bool:
    """In 1 + 2 + ⋯ + n − 1, the last term may be n − 1."""
    is_bare = all(factor.kind in ("SIGN", "NUMBER", "SYMBOL") and not factor.marks for factor in general)
    return is_bare and bool(later) and [factor.kind for factor in later[0]] == ["SIGN", "NUMBER"]


def opening_product(reader: Reader, run: Run) -> tuple[Code, Run] | None:
    """Return the product of the factors up to the one after an ellipsis, and what it leaves; or None."""
    leading: list[Run] = []
    for place, factor in enumerate(run):
        if factor.kind == "DOTS":
            general, rest = _general_factor(run[place + 1 :])
            return _spelled_out(reader, "prod", leading, general), rest
        if factor.kind in ("NUMBER", "SYMBOL", "BRACKET", "COMMAND"):
            leading.append((factor,))
        elif factor.text != r"\cdot":
            break
    return None


def _general_factor(run: Run) -> tuple[Run, Run]:
    """A bracket or a fraction ends by itself. Anything else, such as 2n, must end the product."""
    if run and run[0].text == r"\cdot":
        run = run[1:]
    if run and run[0].kind in ("BRACKET", "COMMAND"):
        return run[:1], run[1:]
    if any(factor.kind not in ("NUMBER", "SYMBOL") for factor in run):
        raise unread()
    return run, ()


def _spelled_out(reader: Reader, kind: str, leading: list[Run], general: Run) -> Code:
    new_symbols = _symbols_in([general]) - _symbols_in(leading)
    if len(new_symbols) != 1 or not 2 <= len(leading) <= _MOST_TERMS:
        raise unread()
    (symbol,) = new_symbols
    last = reader.integer_run((Factor("SYMBOL", symbol),))
    may_run_over_primes = symbol == "p"
    if may_run_over_primes or last.text in VOCABULARY:  # such as π or q
        raise unread()
    printed = [reader.expression(run) for run in leading]
    k = reader.fresh("j" if symbol == "k" else "k", unlike=_symbols_in([*leading, general]))
    with reader.binding({symbol: k}):
        term = reader.expression(general)
    start = _start(printed, term, k.text)
    reader.assume("an ellipsis stands for the general term that follows it")
    reader.features[kind] += 1
    reader.features["operator"] += 1
    if kind == "prod" and reader.formal and mentions(general, reader.formal):
        # A sum of series can see the lowest power of a Pochhammer symbol, but not of a loop.
        product = q_sums.as_pochhammers(reader, general, symbol, code.integer(start), code.shifted(last, 1 - start))
        if product:
            return product
    return code.loop(kind, term, k, code.through(code.integer(start), last))


def _symbols_in(runs: list[Run]) -> set[str]:
    return {factor.text for run in runs for factor in factors_in(run) if factor.kind == "SYMBOL"}


def _start(printed: list[Code], term: Code, k: str) -> int:
    """Return the one index from which the general term gives the printed ones."""
    everything = code.listed([*printed, term])
    called = set(re.findall(r"(\w+)\(", everything.text))
    if not called <= _QUICK or any(len(each.text) > _MOST_CHARACTERS for each in (*printed, term)):
        raise unread()
    others = sorted(name for name in everything.names - {k} if name not in VOCABULARY or name in ("q", "z"))
    samples = [{name: least + 6 * place for place, name in enumerate(others)} for least in (17, 20)]

    def fits(start: int) -> bool:
        pairs = ((each, sample | {k: index}) for sample in samples for index, each in enumerate(printed, start))
        return all(_value(f"({term}) == ({each})", names) for each, names in pairs)

    starts = [start for start in _STARTS if fits(start)]
    if len(starts) != 1 or _may_count_by_ones(term, k, starts[0], len(printed)):
        raise unread()
    return starts[0]


def _may_count_by_ones(term: Code, k: str, start: int, count: int) -> bool:
    """In 1 + 1/2 + ⋯ + 1/2ⁿ, the part 2ⁿ goes up by one along the printed terms. It may be meant to go on so."""
    for node in ast.walk(ast.parse(term.text.replace("^", "**"), mode="eval")):
        if isinstance(node, ast.BinOp | ast.Call):
            part = f"(lambda {k}: {ast.unparse(node)})"
            indices = range(start, start + count)
            steps = [_value(f"{part}({index + 1}) - {part}({index}) == 1", {}) for index in indices]
            if all(steps[:-1]) and not steps[-1]:
                return True
    return False


def _value(text: str, names: dict[str, int]) -> Any:
    """Return None where it has none."""
    try:
        return evaluate(text, names)
    except AstragalError:
        return None
