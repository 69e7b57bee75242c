"""A cell of a table or a macro, its style, and the layout of digits in it."""

import re
import textwrap
from dataclasses import dataclass, replace
from functools import cached_property

from flint import fmpq, fmpz

from astragal.numbers.rounding import Rounded, Rule
from astragal.numbers.typed import Typing
from astragal.present.markup import to_latex

STYLES = ("auto", "decimal", "fraction", "percent", "scientific", "text")

_DEFAULT_DIGITS, _PERCENT_DIGITS = 6, 4
_UNGROUPED = 4  # digits that need no spaces
_LONG_FRACTION = 15  # places, past which they go in fives
_INLINE_FRACTION = 16  # digits, past which a fraction is stacked
_ENDS = 6  # digits kept at each end of a giant
LEAST_WIDTH = 2 * _ENDS
_THIN_SPACE, _LATEX_THIN_SPACE = "\u202f", r"\,"
_SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


@dataclass(frozen=True)
class Cell:
    text: str  # as people read it, in Markdown and HTML
    latex: str  # mathematics without its dollars, unless the cell is words
    raw: str  # as programs read it, in CSV: never grouped or abbreviated
    kind: str = "decimal"  # which is aligned at its point; or "mathematics", "formula", "words", "list", "missing"
    standing: str = "exact"
    bold: bool = False

    @property
    def states_no_standing(self) -> bool:
        return self.kind in ("words", "formula") and self.standing == "exact"

    @property
    def is_prose(self) -> bool:
        """Is its LaTeX meant for outside dollars?"""
        return self.kind in ("words", "missing", "list")


@dataclass(frozen=True)
class Style:
    name: str = "auto"
    digits: int | None = None
    places: int | None = None
    rounding: str = "nearest"
    group_digits: bool = False
    giant: str = "abbreviate"  # or "break": what to do with an exact integer or fraction of more than `width` digits
    width: int = 40
    error_style: str = "parentheses"  # or "pm"
    missing: str = "—"
    is_from_decimals: bool = False  # the value was computed from an author's decimals

    @cached_property
    def from_decimals(self) -> "Style":
        return replace(self, is_from_decimals=True)

    @property
    def has_count(self) -> bool:
        return self.digits is not None or self.places is not None

    @property
    def wants_fraction(self) -> bool:
        return self.name == "fraction" or (self.name == "auto" and not self.has_count and not self.is_from_decimals)

    @property
    def shift(self) -> int:
        """How far the point moves."""
        return 2 if self.name == "percent" else 0

    def rule(self, default_digits: int | None = None) -> Rule:
        if self.places is None:
            usual = _PERCENT_DIGITS if self.name == "percent" else _DEFAULT_DIGITS
            return Rule(self.digits or default_digits or usual, False, self.rounding)
        if self.name == "scientific":
            return Rule(self.places + 1, False, self.rounding)
        return Rule(self.places + self.shift, True, self.rounding)


def words(text: str) -> Cell:
    return Cell(text, to_latex(text), text, "words")


def formula_cell(latex: str, raw: str = "") -> Cell:
    return Cell(f"${latex}$", latex, raw or f"${latex}$", "formula")


def _followed(cell: Cell, text: str, latex: str, raw: str) -> Cell:
    return replace(cell, text=cell.text + text, latex=cell.latex + latex, raw=cell.raw + raw)


def _with_unit(cell: Cell, style: Style) -> Cell:
    return _followed(cell, "%", r"\%", "%") if style.name == "percent" else cell


def decimal_cell(x: Rounded, style: Style, positional: bool = False, goes_on: bool = False) -> Cell:
    is_scientific = x.mantissa != 0 and (style.name == "scientific" or (x.needs_exponent() and not positional))
    cell = _digits_cell(x.significand() if is_scientific else x.positional(), style)
    if goes_on:
        cell = _followed(cell, "…", r"{\ldots}", "")
    if is_scientific:
        cell = _times_ten_to(cell, x.leading)
    return _with_unit(cell, style)


def _times_ten_to(cell: Cell, exponent: int) -> Cell:
    power = str(fmpz(exponent))
    return _followed(cell, f" × 10{power.translate(_SUPERSCRIPTS)}", rf" \times 10^{{{power}}}", f"e{power}")


def typed_cell(typing: Typing, style: Style) -> Cell:
    cell = _digits_cell(typing.significand, style)
    if typing.power is not None:
        cell = _times_ten_to(cell, typing.power)
    return replace(_with_unit(cell, style), raw=typing.text)


def uncertain_cell(middle: Rounded, error: Rounded, style: Style) -> Cell:
    """Show a value with its error. In the scientific style, they share a power of ten."""
    scale = middle if middle.mantissa else error
    power = scale.leading if style.name == "scientific" else None
    middle, error = (x.shifted(style.shift - (power or 0)) for x in (middle, error))
    cell = _digits_cell(middle.positional(), style)
    if style.error_style == "pm":
        text = f" ± {error.positional()}"
        cell = _followed(cell, text, rf" \pm {error.positional()}", text)
        if power is not None:
            cell = replace(cell, text=f"({cell.text})", latex=f"({cell.latex})", raw=f"({cell.raw})")
    else:
        is_in_last_places = middle.exponent <= min(error.exponent, 0)
        units = error.shifted(-middle.exponent) if is_in_last_places else error
        text = f"({units.positional()})"
        cell = _followed(cell, text, text, text)
    return _with_unit(cell, style) if power is None else _times_ten_to(cell, power)


def _digits_cell(digits: str, style: Style) -> Cell:
    grouped = _grouped(digits) if style.group_digits else digits
    return Cell(grouped.replace(" ", _THIN_SPACE), grouped.replace(" ", _LATEX_THIN_SPACE), digits)


def _grouped(digits: str) -> str:
    whole, point, fraction = digits.partition(".")
    if len(whole.lstrip("-")) > _UNGROUPED:
        backwards = re.sub(r"([0-9]{3})(?=[0-9])", r"\1 ", whole[::-1])
        whole = backwards[::-1]
    if len(fraction) > _UNGROUPED:
        size = 5 if len(fraction) > _LONG_FRACTION else 3
        fraction = " ".join(textwrap.wrap(fraction, size))
    return whole + point + fraction


def exact_cell(x: fmpq, style: Style) -> Cell:
    sign = "-" if x < 0 else ""
    top = _natural_cell(abs(x.p), style)
    if x.q == 1:
        return Cell(sign + top.text, sign + top.latex, sign + top.raw, top.kind)
    bottom = _natural_cell(x.q, style)
    if len(top.raw) + len(bottom.raw) <= _INLINE_FRACTION:
        latex = f"{sign}{top.latex}/{bottom.latex}"
    else:
        latex = rf"{sign}\frac{{{top.latex}}}{{{bottom.latex}}}"
    return Cell(f"{sign}{top.text}/{bottom.text}", latex, f"{sign}{top.raw}/{bottom.raw}", "mathematics")


def _natural_cell(n: fmpz, style: Style) -> Cell:
    digits = str(n)
    if len(digits) <= style.width or style.giant == "full":
        return _digits_cell(digits, style)
    if style.giant == "break":
        lines = r"\\".join(digits[i : i + style.width] for i in range(0, len(digits), style.width))
        return Cell(digits, rf"\begin{{array}}{{@{{}}l@{{}}}}{lines}\end{{array}}", digits, "mathematics")
    head, tail = digits[:_ENDS], digits[-_ENDS:]
    latex = rf"{head}{{\ldots}}{tail}\ ({len(digits)}\ \mathrm{{digits}})"
    return Cell(f"{head}…{tail} ({len(digits)} digits)", latex, digits, "mathematics")
