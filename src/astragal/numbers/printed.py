"""Numbers as people print them, and `given`, which brings one in from outside."""

import re
from dataclasses import dataclass, replace
from typing import Any

from flint import fmpq, fmpz

from astragal.base.errors import InputError, shortened
from astragal.numbers.decide import GIVEN
from astragal.numbers.literals import read_decimal, read_rational
from astragal.numbers.number import Number, describe, node
from astragal.numbers.rounding import Rounded

_SPELLINGS = [
    (r"\\ldots|\\dots|\\cdots|\.\.\.|⋯", "…"),
    (r"\\pm|\+/-|\+-", "±"),
    (r"\\times|\\cdot|[·*x](?=\s*10)", "×"),
    (r"\\[dt]?frac\s*\{([^{}]*)\}\s*\{([^{}]*)\}", r"  \1/\2"),
    (r"\\%", "%"),
    (r"[−–]", "-"),
    (r"\\[,;:! ]|(?<=.)~|[\s\xa0\u2009\u202f]", " "),
    (r"\\sim|\\approx|[~≈∼$]|\{(?=[,.]\})|(?<=\{[,.])\}|\{\}", ""),
    (r"[⁻⁺⁰¹²³⁴⁵⁶⁷⁸⁹]+", lambda m: "^" + m[0].translate(str.maketrans("⁻⁺⁰¹²³⁴⁵⁶⁷⁸⁹", "-+0123456789"))),
]
_DIGITS = r"[0-9.,][0-9., ]*?"
_PRINTED = re.compile(
    rf"(?P<odds>1 +in +)?\(? *(?P<sign>[+-]?) *(?P<digits>{_DIGITS}) *(?P<more>…)? *"
    rf"(?:\((?P<last>[0-9]+)\)|(?:%? *± *(?P<error>{_DIGITS}) *))?\)? *"
    r"(?:[eE](?P<e>[+-]?[0-9]{1,7})|× *10 *\^ *[{(]?(?P<power>[+-]?[0-9]{1,7})[})]?)? *(?P<percent>%)? *(?P<later>…)?"
)


@dataclass(frozen=True)
class Printed:
    """A printed number. `digits` is its value with the places that were printed; 45.66% has four."""

    digits: Rounded
    ellipsis: bool = False
    error: fmpq | None = None
    percent: bool = False
    odds: bool = False  # "1 in 160": the digits are those of the reciprocal
    bare_integer: bool = False

    @property
    def unit(self) -> fmpq:
        return fmpq(10) ** self.digits.exponent

    def interval(self, may_be_truncated: bool) -> tuple[fmpq, fmpq]:
        """Return the ends of the interval that the digits allow."""
        value, half = self.digits.value, self.unit / 2
        outward = self.unit if may_be_truncated else half
        below, above = (outward if value <= 0 else half), (outward if value >= 0 else half)
        lower, upper = (
            (value - below, value + above) if self.error is None else (value - self.error, value + self.error)
        )
        if self.odds and lower <= 0:
            raise InputError("the odds must be 1 in a positive number")
        return (1 / upper, 1 / lower) if self.odds else (lower, upper)


def read_printed(text: str) -> Printed | fmpq:
    """Read a number as a paper prints it. A fraction comes back as the exact rational."""
    cleaned = text.strip()
    for pattern, replacement in _SPELLINGS:
        cleaned = re.sub(pattern, replacement, cleaned)  # type: ignore[call-overload]
    cleaned = cleaned.strip()
    if re.fullmatch("[+-]? *[0-9][0-9 ]*/ *[0-9][0-9 ]*", cleaned):
        if re.search("[0-9](  +| (?![0-9]{3}(?![0-9])))[0-9]", cleaned):
            raise InputError(f"'{shortened(text)}' looks like a mixed number; write it as one fraction")
        return read_rational(cleaned.replace(" ", ""))
    if re.fullmatch(r"[^%(]*±[^%)]*%", cleaned):
        raise InputError(
            f"'{shortened(text)}' is ambiguous: the error may be relative; write 45.6% ± 0.1% or (45.6 ± 0.1)%"
        )
    cleaned = re.sub(r"^([^%]*)% *(±[^%]*)$", r"\1\2%", cleaned)
    match = _PRINTED.fullmatch(cleaned)
    if not match or cleaned.count("(") != cleaned.count(")"):
        raise InputError(f"'{shortened(text)}' is not a number as papers print them, such as 45.66%, 0.517… or 2.5e-3")
    power = int(match["e"] or match["power"] or 0) - 2 * bool(match["percent"])
    digits = _decimal(match["digits"], text)
    printed = Printed(
        Rounded(-digits.mantissa if match["sign"] == "-" else digits.mantissa, digits.exponent + power),
        ellipsis=bool(match["more"] or match["later"]),
        percent=bool(match["percent"]),
        odds=bool(match["odds"]),
        bare_integer=bool(re.fullmatch("[+-]?[0-9, ]+", cleaned)) and digits.exponent == 0,
    )
    if printed.odds and printed.digits.mantissa <= 0:
        raise InputError("the odds must be 1 in a positive number")
    if match["last"]:
        return replace(printed, error=fmpz(match["last"]) * printed.unit)
    return replace(printed, error=_decimal(match["error"], text).shifted(power).value) if match["error"] else printed


def _decimal(digits: str, text: str) -> Rounded:
    if re.search("[0-9] +[0-9]{1,2} +[0-9]|^[0-9]+ +[0-9]{1,2}(?:[.,]|$)|[.,] | [.,]", digits):
        raise InputError(f"'{shortened(text)}' has spaces that do not group its digits")
    digits = digits.replace(" ", "")
    if re.fullmatch("[1-9][0-9]{0,2},[0-9]{3}", digits):
        either = f"{digits.replace(',', '.')} or {digits.replace(',', '')}"
        raise InputError(f"'{shortened(text)}' is ambiguous: the comma may mark decimals or thousands; write {either}")
    if re.fullmatch(r"[0-9]{1,3}(?:,[0-9]{3})+\.[0-9]*|[0-9]{1,3}(?:,[0-9]{3}){2,}", digits):
        digits = digits.replace(",", "")
    elif re.fullmatch(r"[0-9]{1,3}(?:\.[0-9]{3})+,[0-9]*", digits):
        digits = digits.replace(".", "")
    if (decimal := read_decimal(digits.replace(",", "."))) is None:
        raise InputError(f"'{shortened(text)}' has no clear decimal mark")
    return decimal


def given(value: Any) -> Number:
    """A number from outside: the interval that its digits allow. It never shows more digits than it has.

    The digits count as rounded; after an ellipsis, as rounded or truncated. "5.4918(2)" and "5.49 ± 0.01" give their
    own interval. A float or an mpf is trusted to a unit in its fifteenth digit, or in the last that the mpf has.

    >>> given("1.6449"), given("1.6449") * 6
    (1.6449 (given), 9.87 (given))
    """
    if isinstance(value, float) or hasattr(value, "_mpf_"):
        return _from_binary(value)
    if not isinstance(value, str):
        raise InputError(f'given needs the digits in quotes, as in given("1.6449"), not {describe(value)}')
    printed = read_printed(value)
    if isinstance(printed, fmpq):
        raise InputError("a fraction is exact: write it without given")
    return node(GIVEN, *printed.interval(printed.ellipsis), None if printed.odds else printed.digits)


def _from_binary(value: Any) -> Number:
    if isinstance(value, float):
        text, digits = repr(float(value)), 15
    else:
        import mpmath

        # An mpf does not remember its precision, but its mantissa is never longer.
        bits = max(value._mpf_[3], 53)
        digits = bits * 3 // 10 - (bits > 53)
        text = mpmath.libmp.to_str(value._mpf_, digits + 5)
    if text.lstrip("+-") == "inf":
        return Number(float(text))
    middle = Number(text)._rounded(digits)
    unit = fmpq(10) ** (middle.exponent if middle.mantissa else -digits)
    return node(GIVEN, middle.value - unit, middle.value + unit, None)
