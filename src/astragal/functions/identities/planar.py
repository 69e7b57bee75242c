"""A complex step, as the forms of its two parts. So every rule for real numbers keeps its premise."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from flint import fmpq

from astragal.base.splitting import by_squaring
from astragal.functions.identities.field import MOST_DEGREE, Form, OutOfReach
from astragal.functions.identities.rewrites import Rewriter

_HALF = fmpq(1, 2)


@dataclass(frozen=True)
class Pair:
    real: Form
    imag: Form

    def __add__(self, other: Pair) -> Pair:
        return Pair(self.real + other.real, self.imag + other.imag)

    def __neg__(self) -> Pair:
        return Pair(-self.real, -self.imag)

    def __sub__(self, other: Pair) -> Pair:
        return self + -other

    def __mul__(self, other: Pair) -> Pair:
        real = self.real * other.real - self.imag * other.imag
        return Pair(real, self.real * other.imag + self.imag * other.real)

    def scaled(self, factor: Any) -> Pair:
        return Pair(self.real * factor, self.imag * factor)

    def turned(self) -> Pair:
        """Return i times this."""
        return Pair(-self.imag, self.real)

    def norm(self) -> Form:
        return self.real * self.real + self.imag * self.imag


class PlanarRewriter(Rewriter):
    """As with real rules, each may take for granted that its own call is defined on D."""

    def __init__(self) -> None:
        super().__init__()
        self.rules["modulus"] = lambda x, y: self.power(Pair(x, y).norm(), _HALF)
        self.complex_rules: dict[str, Callable[..., Pair]] = {
            "rectangular": lambda x, y: Pair(x.real, y.real),
            "sum": lambda z, w: z + w,
            "difference": lambda z, w: z - w,
            "product": lambda z, w: z * w,
            "quotient": lambda z, w: z * self._inverse(w),
            "negative": lambda z: -z,
            "exp": self._complex_exp,
            "ln": self._complex_log,
            "sinh": self._sinh,
            "cosh": self._cosh,
            "tanh": lambda z: self._sinh(z) * self._inverse(self._cosh(z)),
            "sin": lambda z: -self._sinh(z.turned()).turned(),
            "cos": lambda z: self._cosh(z.turned()),
            "tan": lambda z: -self._sinh(z.turned()).turned() * self._inverse(self._cosh(z.turned())),
        }

    def pair(self, x: Form | Pair) -> Pair:
        return x if isinstance(x, Pair) else Pair(x, self.field.of(0))

    def complex_power(self, z: Pair, w: Pair, is_nonzero: bool) -> Pair | None:
        n = w.real.integer if w.imag.top.is_zero() else None
        if n is None:
            return self._complex_exp(w * self._complex_log(z)) if is_nonzero else None
        if abs(n) > MOST_DEGREE:
            raise OutOfReach
        result = by_squaring(z, abs(n)) if n else self.pair(self.field.of(1))
        return result if n >= 0 else self._inverse(result)

    def _inverse(self, z: Pair) -> Pair:
        self.field.learn_nonzero(norm := z.norm())
        return Pair(z.real / norm, -z.imag / norm)

    def _complex_exp(self, z: Pair) -> Pair:
        return Pair(self._cos(z.imag), self._sin(z.imag)).scaled(self.exp(z.real))

    def _sinh(self, z: Pair) -> Pair:
        return (self._complex_exp(z) - self._complex_exp(-z)).scaled(_HALF)

    def _cosh(self, z: Pair) -> Pair:
        return (self._complex_exp(z) + self._complex_exp(-z)).scaled(_HALF)

    def _complex_log(self, z: Pair) -> Pair:
        direction = self._direction(z)

        def turn() -> Form:
            return (direction.real + self.half_turns(_HALF) * direction.imag) * self.power(direction.norm(), -_HALF)

        return Pair(self.log(z.norm()) / 2, self.angle("arg", turn, direction.real, direction.imag))

    def _direction(self, z: Pair) -> Pair:
        """Return a positive multiple of z: one with a part ±1, if the sign of a part is known."""
        for part in (z.real, z.imag):
            if not part.top.is_zero() and (sign := self.field.strict_sign(part)):
                return z.scaled(sign / part)
        return z
