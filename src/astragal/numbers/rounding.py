"""Correct decimal rounding, from exact endpoints."""

from __future__ import annotations

from dataclasses import dataclass
from decimal import Decimal

from flint import arb, fmpq, fmpz

from astragal.base.errors import InputError
from astragal.base.scope import working
from astragal.numbers.balls import endpoints, magnitude

MODES = ("nearest", "half-up", "truncate")  # "nearest" sends ties to even, "half-up" away from zero
_HUGE_BITS = 10**6


@dataclass(frozen=True)
class Rounded:
    """The decimal mantissa·10^exponent. Every digit of the mantissa is meant, trailing zeros too."""

    mantissa: fmpz
    exponent: int

    @property
    def figures(self) -> str:
        return str(abs(self.mantissa))

    @property
    def leading(self) -> int:
        """The power of ten of the first digit."""
        return self.exponent + len(self.figures) - 1

    @property
    def value(self) -> fmpq:
        return self.mantissa * fmpq(10) ** self.exponent

    def shifted(self, places: int) -> Rounded:
        return Rounded(self.mantissa, self.exponent + places)

    def positional(self) -> str:
        figures = self.figures.rjust(1 - self.exponent, "0")
        if self.exponent < 0:
            figures = f"{figures[: self.exponent]}.{figures[self.exponent :]}"
        elif self.mantissa:
            figures += "0" * self.exponent
        return f"-{figures}" if self.mantissa < 0 else figures

    def significand(self) -> str:
        return self.shifted(-self.leading).positional()

    def needs_exponent(self) -> bool:
        """Would plain digits be padded with zeros that mean nothing, or start with too many?"""
        return bool(self.mantissa) and (self.exponent > 0 or self.leading < -6)

    def __str__(self) -> str:
        if self.needs_exponent():
            sign = "+" if self.leading >= 0 else "-"
            return f"{self.significand()}e{sign}{fmpz(abs(self.leading))}"
        return self.positional()

    def decimal(self) -> Decimal:
        return Decimal(f"{self.mantissa}e{self.exponent}")


@dataclass(frozen=True)
class Rule:
    """Round to `count` significant digits, or to `count` places after the point."""

    count: int
    places: bool = False
    mode: str = "nearest"

    def __post_init__(self) -> None:
        if self.mode not in MODES:
            raise InputError(f"rounding must be one of {', '.join(MODES)}, not {self.mode!r}")

    def of_rational(self, x: fmpq) -> Rounded:
        if self.places:
            return Rounded(self._integer(*_scaled(x, self.count)), -self.count)
        if x == 0:
            return Rounded(fmpz(0), 0)
        exponent = leading_power(x) - self.count + 1
        mantissa = self._integer(*_scaled(x, -exponent))
        if abs(mantissa) == fmpz(10) ** self.count:  # 9.99… went up to 10.0
            return Rounded(mantissa // 10, exponent + 1)
        return Rounded(mantissa, exponent)

    def of_interval(self, lower: fmpq, upper: fmpq) -> Rounded | None:
        """Return what every point of the interval rounds to, if they agree. Rounding is monotone: the ends decide."""
        rounded = self.of_rational(lower)
        return rounded if rounded == self.of_rational(upper) else None

    def of_ball(self, x: arb) -> Rounded | None:
        if x.is_zero():
            return self.of_rational(fmpq(0))
        size = magnitude(x)
        if self.places and size < min(-4 * self.count, -3 * self.count) - 4:
            return self.of_rational(fmpq(0))
        if not self.places and x.contains(0):
            return None
        bits = x.bits() + 4 * abs(self.count) + 64
        with working(bits + size.bit_length()):
            if not x.is_exact():
                x += arb(0, arb((1, size - bits)))  # a radius of 2^-10^12 would make the endpoints endless
            # So would the exponent of exp(10^12): scale it away first.
            shift = 0
            if not self.places and abs(size) >= _HUGE_BITS:
                shift = int((size / arb(10).log_base(2)).mid().floor().fmpz())
            rounded = self.of_interval(*endpoints(x / arb(10) ** shift if shift else x))
        return None if rounded is None else rounded.shifted(shift)

    def _integer(self, numerator: fmpz, denominator: fmpz) -> fmpz:
        whole, rest = divmod(abs(numerator), denominator)
        if self.mode != "truncate":
            ties_go_up = self.mode == "half-up" or whole % 2 == 1
            excess = 2 * rest - denominator
            if excess > 0 or (excess == 0 and ties_go_up):
                whole += 1
        return -whole if numerator < 0 else whole


def _scaled(x: fmpq, power: int) -> tuple[fmpz, fmpz]:
    """Return x·10^power as a numerator and denominator, without the cost of reducing them."""
    scale = fmpz(10) ** abs(power)
    return (x.p * scale, x.q) if power >= 0 else (x.p, x.q * scale)


def leading_power(x: fmpq) -> int:
    """Return ⌊log₁₀|x|⌋ for x ≠ 0."""
    power = int((x.p.bit_length() - x.q.bit_length() - 1) * 0.3010299956639812) - 2  # never too large
    numerator, denominator = _scaled(x, -power)
    return power + len(str(abs(numerator) // denominator)) - 1
