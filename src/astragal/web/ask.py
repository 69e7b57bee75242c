"""The answer to an expression, a formula in LaTeX or a decimal."""

import re
import shlex
from collections.abc import Iterator
from typing import Any

from astragal.base.errors import Ambiguous, AstragalError, InputError, located, shortened
from astragal.base.limits import DIGITS, PAGE_ROWS
from astragal.guess.explore import explore
from astragal.guess.identify import identify
from astragal.language.syntax import Source
from astragal.language.typeset import typeset
from astragal.language.vocabulary import as_an_expression, evaluate
from astragal.numbers.graph import is_complex, rational_of
from astragal.numbers.number import Number
from astragal.numbers.printed import Printed, read_printed
from astragal.numbers.rounding import Rule
from astragal.numbers.standings import PROVED, noting, weakest
from astragal.present import resting_on
from astragal.present.cells import Style
from astragal.present.complexes import ComplexLook
from astragal.present.looks import Look
from astragal.present.numbers import NumberLook
from astragal.present.reports.coefficients import plot_of_sizes, usual_terms
from astragal.present.resting import RestingLook
from astragal.present.series import SeriesLook
from astragal.series.composition import stretched
from astragal.series.graph import has_z, known_terms_of, length_of, modulus_of, root_of, shift_of
from astragal.series.series import Series
from astragal.web.blocks import Block, Column, Figure, Sheet
from astragal.web.forms import Form
from astragal.web.markup import Said, said

_MORE = 5  # times as many digits or terms, at one click
_LONGEST_TYPESET = 2_000  # characters of a question
_SHORTEST_SEQUENCE = 8  # numbers in a list that is explored


def answer(form: Form) -> Iterator[Block | str]:
    digits = form.digits()
    with form.at("q") as text:
        if _is_a_decimal(text):
            yield from _decimal(text)
            return
        expression, assumptions = as_an_expression(_as_a_list(text))
        with noting() as standings:
            value = evaluate(expression, form.names)
        with located(f"in '{shortened(text)}'"):
            look = resting_on(value, standings)
            shown = _shown(look, digits)
            question, result = _latex_of(expression), _latex_of_value(look, digits)
    is_a_number = isinstance(look, NumberLook | ComplexLook)
    has_more = is_a_number and ("." in shown.text or bool(shown.fraction)) and digits < DIGITS.most
    standing = look.value.standing if isinstance(look, SeriesLook) else shown.standing
    copies = {
        "LaTeX": _equation(question, result, look, standing),
        "Python": _python(form, expression, digits if has_more else None),
        "command": _command(form, expression, digits),
    }
    yield Block(
        "value",
        "Value",
        question=question,
        expression=expression,
        read_as=expression if expression != text else "",
        assumptions=assumptions,
        shown=shown._replace(standing=standing),
        series=result if isinstance(look, SeriesLook) else "",
        more=form.address(digits=min(_MORE * digits, DIGITS.most)) if has_more else "",
        copies=copies,
    )
    if isinstance(look, SeriesLook):
        yield from _coefficients(form, look.value)
        yield from _structure(look.value)
    elif _is_a_sequence(value):
        yield from _structure(Series(value), weakest(standings))
    elif is_a_number and _may_have_a_form(look.value):
        yield from _closed_forms(look.value)


def _shown(look: Look, digits: int) -> Said:
    """Only a value's own standing becomes a badge: a string may end in any words, and a list has one for each item."""
    text = look.answer(Rule(digits))
    has_a_standing = look.states_standing or isinstance(look, RestingLook)
    return said(text) if has_a_standing else Said(text, "", "")


def _is_a_decimal(text: str) -> bool:
    if not re.search(r"[.%]|^[0-9]+,[0-9]{3,}$", text):  # 3,14159 is no list
        return False
    try:
        return isinstance(read_printed(text), Printed)
    except Ambiguous:
        raise
    except InputError:
        return False


def _as_a_list(text: str) -> str:
    """Whole numbers as a sequence is printed, with spaces for commas or with dots at the end, become an expression."""
    terms = re.sub(r"(\.\.\.|…)$", "", text).replace(",", " ").split()
    is_printed = text.endswith(("...", "…")) or not re.search("[,-]", text)  # 1 -2 is a difference
    if is_printed and len(terms) >= _SHORTEST_SEQUENCE and all(re.fullmatch("0|-?[1-9][0-9]*", term) for term in terms):
        return ", ".join(terms)
    return text


def _is_a_sequence(value: Any) -> bool:
    if not isinstance(value, tuple | list | range) or len(value) < _SHORTEST_SEQUENCE:
        return False
    return all(type(x) is int or (isinstance(x, Number) and x.standing == "exact") for x in value)


def _may_have_a_form(x: Number) -> bool:
    return not (is_complex(x) or x.is_infinite) and rational_of(x) is None


def _decimal(text: str) -> Iterator[Block | str]:
    copies = {
        "Python": f"from astragal import identify\n\nprint(identify({text!r}))",
        "command": shlex.join(["astragal", "identify", text]),
    }
    yield Block("decimal", "Value", text=text, copies=copies)
    yield from _closed_forms(text)


def _latex_of(expression: str) -> str:
    """Return "" for what has no notation."""
    try:
        return typeset(Source(expression), {}) if len(expression) <= _LONGEST_TYPESET else ""
    except AstragalError:
        return ""


def _latex_of_value(look: Look, digits: int) -> str:
    if isinstance(look, NumberLook | ComplexLook):
        return look.latex(digits)
    if isinstance(look, SeriesLook):
        return look.latex()
    if isinstance(look.value, bool):  # the question says it all
        return ""
    try:
        cell = look.cell(Style(digits=digits))
    except AstragalError:
        return ""
    return rf"\mbox{{{cell.latex}}}" if cell.is_prose else cell.latex


def _equation(question: str, result: str, look: Look, standing: str) -> str:
    """The LaTeX to copy. It says so if it is false or unproved."""
    is_equal = standing == "exact" or isinstance(look, SeriesLook)
    relation = "=" if is_equal else r"\approx"
    if not isinstance(look, NumberLook | ComplexLook | SeriesLook):
        relation = r"\colon\quad"
    equation = f"{question} {relation} {result}" if question and result and question != result else result or question
    remarks = ["false"] if look.value is False else []
    if standing and standing not in PROVED:
        remarks.append(standing)
    return rf"{equation} \quad \mbox{{({', '.join(remarks)})}}" if equation and remarks else equation


def _python(form: Form, expression: str, digits: int | None) -> str:
    imports, arguments = "from astragal import evaluate", repr(expression)
    if form.plugins:
        imports = f"from runpy import run_path\n\n{imports}"
        arguments += ", " + " | ".join(f"run_path({str(path)!r})" for path in form.plugins)
    shown = f"value.digits({digits}), value.standing" if digits else "repr(value)"
    return f"{imports}\n\nvalue = evaluate({arguments})\nprint({shown})"


def _command(form: Form, expression: str, digits: int) -> str:
    plugins = [word for path in form.plugins for word in ("--plugin", str(path))]
    return shlex.join(["astragal", "eval", expression, "--digits", str(digits), *plugins])


def _closed_forms(target: Number | str) -> Iterator[Block | str]:
    yield "Looking for a closed form"
    try:
        found = identify(target)
    except AstragalError as error:
        yield Block("remark", "Closed forms", text=str(error))
        return
    yield Block("forms", "Closed forms", found=found, formulas=[_latex_of(c.form) for c in found.candidates])


def _coefficients(form: Form, series: Series) -> Iterator[Block | str]:
    terms, root = form.count("terms", 1, PAGE_ROWS), root_of(series)
    whole_powers = stretched(series, root)
    with form.at("q"):
        shift = shift_of(whole_powers)
        if shift.q != 1:  # as for eta(1), whose powers are 1/24 + n
            whole_powers = whole_powers / evaluate(f"q^({shift})")
        first = int(shift_of(whole_powers))
        available = min(filter(None, [known_terms_of(series), length_of(whole_powers), terms + 1]))
        count = min(terms, available)
        values = list(whole_powers[first : first + count])
    if not values:
        return
    powers = [Number((shift + k) / root) for k in range(count)]
    note = f"Modulo {modulus_of(series)}." if modulus_of(series) else ""
    has_more = available > terms and terms < PAGE_ROWS.most
    more = form.address(terms=min(_MORE * terms, PAGE_ROWS.most)) if has_more else ""
    columns = [Column("Power of q", powers), Column("Coefficient", values, {"giant": "break"})]
    if series.standing not in PROVED:
        columns.append(Column("Standing", [series.standing] * count))
    yield Sheet("table", "Coefficients", "coefficients", columns, note, more=more)


def _structure(series: Series, rests_on: str = "exact") -> Iterator[Block | str]:
    terms = usual_terms(series)
    if has_z(series):
        yield Block("remark", "Structure", text="To explore a series with z, take its z_coefficient(m) or at_z(x).")
        return
    try:
        yield "Drawing the coefficients"
        yield Figure("Their size", "sizes", plot_of_sizes(series, terms))
        yield "Looking for products, congruences and equations"
        found = explore(series, terms)
    except AstragalError as error:
        yield Block("remark", "Structure", text=str(error))
        return
    yield Block("findings", "Structure", found=found, standing=weakest([series.standing, rests_on]))
