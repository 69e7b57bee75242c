"""Numbers as people print them."""

import re
from dataclasses import dataclass, replace

from flint import fmpq, fmpz

from astragal.base.errors import Ambiguous, InputError, shortened
from astragal.numbers.literals import read_decimal, read_rational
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
_POWER = r"(?:[eE]|× *10 *\^ *)(?:[+-]?[0-9]{1,7}|\{[+-]?[0-9]{1,7}\}|\([+-]?[0-9]{1,7}\))"
_PRINTED = (  # not compiled here, so that a plain question starts quickly
    rf"(?P<odds>1 +in +)?\(? *(?P<sign>[+-]?) *(?P<digits>{_DIGITS}) *(?P<more>…)? *"
    rf"(?:\((?P<last>[0-9]+)\)|(?P<value_power>{_POWER})? *%? *± *(?P<error>{_DIGITS}) *(?P<error_power>{_POWER})? *)?"
    rf"\)? *(?P<power>{_POWER})? *(?P<percent>%)? *(?P<later>…)?"
)
_IMAGINARY_UNIT = r"(?:\\mathrm\s*\{\s*i\s*\}|[iIj])"
_TIMES = r"(?:\s|\\,|\*|·|\\cdot)*"
_BETWEEN_PARTS = r"(?<=[0-9.…)}s])\s*(?=[-+−–](?!/?-))"  # an ellipsis may be \dots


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
        if self.error is not None:
            below = above = self.error
        else:  # truncation cuts toward zero, so the value may lie a whole unit farther out
            outward = self.unit if may_be_truncated else self.unit / 2
            below = outward if self.digits.mantissa <= 0 else self.unit / 2
            above = outward if self.digits.mantissa >= 0 else self.unit / 2
        lower, upper = self.digits.value - below, self.digits.value + above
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
        if re.search("[0-9](  +| (?![0-9]{3}(?![0-9])))[0-9]|^[+-]?[0-9]+ [0-9]{3}/[0-9]{3}$", cleaned):
            raise InputError(f"'{shortened(text)}' looks like a mixed number; write it as one fraction")
        return read_rational(cleaned.replace(" ", ""))
    if re.fullmatch(r"[^%(]*±[^%)]*%", cleaned):
        raise Ambiguous(
            f"'{shortened(text)}' is ambiguous: the error may be relative; write 45.6% ± 0.1% or (45.6 ± 0.1)%"
        )
    cleaned = re.sub(r"^([^%]*)% *(±[^%]*)$", r"\1\2%", cleaned)
    match = re.fullmatch(_PRINTED, cleaned)
    if not match or cleaned.count("(") != cleaned.count(")"):
        raise InputError(f"'{shortened(text)}' is not a number as papers print them, such as 45.66%, 0.517… or 2.5e-3")
    shared = _power(match["power"]) - (2 if match["percent"] else 0)
    digits = _decimal(match["digits"], text)
    power = shared + _power(match["value_power"])
    if _is_power_shared(match, digits, text):
        power += _power(match["error_power"])
    printed = Printed(
        Rounded(-digits.mantissa if match["sign"] == "-" else digits.mantissa, digits.exponent + power),
        ellipsis=bool(match["more"] or match["later"]),
        percent=bool(match["percent"]),
        odds=bool(match["odds"]),
        bare_integer=bool(re.fullmatch("[+-]?[0-9, ]+", cleaned)) and digits.exponent == 0,
    )
    if printed.odds and printed.digits.mantissa <= 0:
        raise InputError("the odds must be 1 in a positive number")
    if match["last"] and match["digits"].endswith((".", ",")):
        raise Ambiguous(f"'{shortened(text)}' is ambiguous: if its digits repeat, write it as a fraction")
    if match["last"]:
        return replace(printed, error=fmpz(match["last"]) * printed.unit)
    if match["error"]:
        error = _decimal(match["error"], text).shifted(shared + _power(match["error_power"]))
        return replace(printed, error=error.value)
    return printed


def printed_parts(text: str) -> tuple[str | None, str] | None:
    """Split "0.5 + 14.13i" or "0.5 + i 14.13" into the text of each part. Return None if it has no imaginary unit."""
    if not re.search(_IMAGINARY_UNIT, text):
        return None
    cleaned = text.strip().strip("$").strip()
    if cleaned.startswith("(") and cleaned.endswith("j)"):  # as Python and mpmath print it
        cleaned = cleaned[1:-1]
    cuts = [found.end() for found in re.finditer(_BETWEEN_PARTS, cleaned)]
    for cut in [*reversed(cuts), 0]:
        real, rest = cleaned[:cut].strip(), cleaned[cut:]
        sign, size = re.findall(r"^([-+−–]?)\s*(.*)", rest, re.DOTALL)[0]
        after = re.fullmatch(rf"(.*?){_TIMES}{_IMAGINARY_UNIT}", size)
        before = re.fullmatch(rf"{_IMAGINARY_UNIT}{_TIMES}([0-9.].*)", size)
        if (found := after or before) and re.match(r"$|[0-9.(]|\\[dt]?frac", found[1]):
            if not real and re.match(r"[^(]*(±|∓|\\pm|\\mp|\+/?-)", found[1]):
                raise Ambiguous(
                    f"'{shortened(text)}' is ambiguous: write one of a conjugate pair, as a + bi, or an error, as (a ± b)i"
                )
            return real or None, sign + (found[1] or "1")
    return None


def _power(text: str | None) -> int:
    return int(re.findall("[+-]?[0-9]+", text)[-1]) if text else 0


def _is_power_shared(match: re.Match[str], digits: Rounded, text: str) -> bool:
    """Does a power of ten after an error, with no bracket before it, belong to the value too?

    A value and its error end at about the same place, which tells 6.022 ± 0.003 × 10^23 from 0.6897 ± 1 × 10^-4.
    """
    if not match["error_power"] or match["value_power"] or match["power"]:
        return False
    error = _decimal(match["error"], text)
    ends_alike = error.exponent == digits.exponent
    if match["error_power"][0] in "eE":  # 1e-4 is one word, unless the places say otherwise
        dwarfs_the_value = error.shifted(_power(match["error_power"])).value > digits.value > error.value
        if (not ends_alike or digits.exponent == 0) and not dwarfs_the_value:
            return False
    else:
        ends_alike_alone = abs(error.exponent + _power(match["error_power"]) - digits.exponent) <= 2
        is_round = digits.exponent == 0 and digits.mantissa % 10 == 0  # 50000 may end at any place
        if ends_alike != ends_alike_alone and not is_round:
            return ends_alike
    raise Ambiguous(
        f"'{shortened(text)}' is ambiguous: the power of ten may be the value's too; "
        "bracket both, as in (1.5 ± 0.1)e3, or write the error without a power"
    )


def _decimal(digits: str, text: str) -> Rounded:
    if re.search("[0-9] +[0-9]{1,2} +[0-9]|^[0-9]+ +[0-9]{1,2}(?:[.,]|$)|[.,] | [.,]", digits):
        raise InputError(f"'{shortened(text)}' has spaces that do not group its digits")
    digits = digits.replace(" ", "")
    if re.fullmatch("[1-9][0-9]{0,2},[0-9]{3}", digits):
        either = f"{digits.replace(',', '.')} or {digits.replace(',', '')}"
        raise Ambiguous(f"'{shortened(text)}' is ambiguous: the comma may mark decimals or thousands; write {either}")
    if re.fullmatch(r"[1-9][0-9]{0,2}\.[0-9]{3},[0-9]{3}", digits):
        either = f"{digits.replace(',', '')} or {digits.replace('.', '').replace(',', '.')}"
        raise Ambiguous(f"'{shortened(text)}' is ambiguous: the point or the comma may mark decimals; write {either}")
    if re.fullmatch(r"[1-9][0-9]{0,2}(?:(?:,[0-9]{3})+\.[0-9]*|(?:,[0-9]{3}){2,})", digits):
        digits = digits.replace(",", "")
    elif re.fullmatch(r"[1-9][0-9]{0,2}(?:\.[0-9]{3})+,[0-9]*", digits):
        digits = digits.replace(".", "")
    elif re.fullmatch(r"[0-9]*\.(?:(?:[0-9]{3},)+[0-9]{1,3}|(?:[0-9]{5},)+[0-9]{1,5})", digits):
        digits = digits.replace(",", "")  # the commas group the places, as in old tables
    if (decimal := read_decimal(digits.replace(",", "."))) is None:
        raise InputError(f"'{shortened(text)}' has no clear decimal mark")
    return decimal
