"""Judging a value against one cell: whatever a table writes, and the formulas that people write."""

import re
from typing import Any

from flint import fmpq

from astragal.base.errors import Ambiguous, DomainError, InputError, Undecided, shortened
from astragal.claims.differences import number_in
from astragal.claims.equal import Depth, judge_equal
from astragal.claims.findings import Finding, combined
from astragal.claims.stated import judge_printed, read_stated
from astragal.files.tex_cells import unformatted
from astragal.language.latex import from_latex
from astragal.language.values import plain
from astragal.language.vocabulary import evaluate
from astragal.numbers.graph import is_complex, rational_of
from astragal.numbers.number import Number, spelled_by
from astragal.numbers.printed import Printed
from astragal.numbers.records import Conjecture, stable_range
from astragal.numbers.standings import note
from astragal.present import present
from astragal.present.cells import LEAST_WIDTH, Style, exact_cell
from astragal.present.markup import to_csv

_TRUTHS = {"yes": True, "true": True, "1": True, "no": False, "false": False, "0": False}
_SEQUENCES = (list, tuple, range)
_INFINITY = re.compile(r"([+-]?)(?:inf|infinity|∞)", re.IGNORECASE)
_SHORTENED_GIANT = re.compile(r"\\mathrm\{digits\}")
_ONE_PERCENT_SIGN = re.compile(r"([-+0-9][^%(]*?) *(?:±|\\pm) *([0-9.]+)\\?%")  # as in 45.6 ± 0.1%


def judge_cell(value: Any, text: str) -> Finding:
    """A finding that is false has the right value."""
    value = plain(value)
    if value is None:
        return _as_missing(text)
    if isinstance(value, bool) and text.lower() in _TRUTHS:
        is_right = value == _TRUTHS[text.lower()]
        return Finding("exact") if is_right else Finding("false", right=present(value).cell(Style()).raw)
    if (spelled := spelled_by(value)) is not None:
        value = spelled
    if type(value) is int or isinstance(value, Number) or (isinstance(value, Conjecture) and stable_range(value)):
        return _as_a_number(number_in(value), text)
    if isinstance(value, _SEQUENCES) and not any(isinstance(item, _SEQUENCES) for item in value):
        return _as_a_list(value, text)
    return _as_written(value, text)


def _as_missing(text: str) -> Finding:
    """A table may have any words for None, such as "n.d."."""
    is_a_value = re.search(r"[0-9\\]", text) or text.lower() in _TRUTHS
    return Finding("false", right="left empty") if is_a_value else Finding("agrees")


def _as_a_number(x: Number, text: str) -> Finding:
    if _SHORTENED_GIANT.search(text):
        return _as_a_giant(x, text)
    if infinity := _INFINITY.fullmatch(text):
        text = rf"{infinity[1]}\infty"
    try:
        stated = read_stated(_with_percent_shared(x, text))
    except Ambiguous:
        raise
    except InputError:
        return _as_a_formula(x, text)
    finding = judge_printed(x, stated)
    is_whole = (rational := rational_of(x)) is not None and rational.q == 1
    has_places = isinstance(stated.real, Printed) and not (stated.real.bare_integer and is_whole)
    if finding.verdict != "false" or (has_places and stated.imag is None and not is_complex(x)):
        return finding
    return finding._replace(right=str(x))


def _with_percent_shared(x: Number, text: str) -> str:
    """By itself, 45.6 ± 0.1% may have a relative error. A table means (45.6 ± 0.1)%, which is 100 times smaller."""
    if not (found := _ONE_PERCENT_SIGN.fullmatch(text)):
        return text
    middle = read_stated(found[1]).real
    size = abs(middle.digits.value) if isinstance(middle, Printed) else 0
    is_in_percent = not size or 10 * abs(x) <= size
    return f"({found[1]} ± {found[2]})%" if is_in_percent else text


def _as_a_formula(x: Number, text: str) -> Finding:
    try:
        stated = evaluate(from_latex(text))
    except DomainError:  # the cell's, and not the value's
        return Finding("false", right=str(x))
    finding = judge_equal(x, stated, Depth())
    if finding.verdict != "false":
        return finding
    if re.search(r"\.[0-9]", text):
        raise Undecided(f"the value is not exactly {shortened(text)}, but the decimals there may be rounded")
    return finding._replace(right=str(x))


def _as_a_giant(x: Number, text: str) -> Finding:
    """Only the ends of a shortened integer can be compared, and its length."""
    rational = rational_of(x)
    if rational is None:
        raise Undecided("the cell shortens an integer, and the value is not known to be rational")
    for natural in (abs(rational.p), rational.q):
        short = unformatted(exact_cell(fmpq(natural), Style(width=LEAST_WIDTH)).latex)
        text = text.replace(short, str(natural))
    if _SHORTENED_GIANT.search(text) or x != evaluate(from_latex(text)):
        return Finding("false", right=present(x).cell(Style()).text)
    return Finding("agrees")


def _as_a_list(values: Any, text: str) -> Finding:
    items = re.split(r"(?<!\\), " if ", " in text else r"(?<!\\),", text)
    if len(items) == len(values):
        finding = combined((item, judge_cell(value, item.strip())) for value, item in zip(values, items))
        if finding.verdict != "false":
            return finding
    elif not all(re.fullmatch(r"[\w./-]+", item) for item in items):
        raise Undecided("the cell is no plain list with commas")
    return Finding("false", right=present(values).cell(Style()).raw)


def _as_written(value: Any, text: str) -> Finding:
    """Compare words, a series or the like with the cell that a table would have."""
    cell = present(value).cell(Style())
    note(cell.standing)
    spellings = (cell.raw, to_csv(cell.raw), unformatted(cell.latex))
    if any("".join(text.split()) == "".join(spelling.split()) for spelling in spellings):
        return Finding("exact" if isinstance(value, str) else "agrees")
    if isinstance(value, str) and not re.search(r"[\\{$]", text + value):
        return Finding("false", right=value)
    raise Undecided(f"the cell is not {shortened(cell.raw)}, but may say the same in another way")
