"""The rule for each operation that the normal form takes apart. Any other call is an atom, known by its arguments."""

from collections.abc import Callable
from math import factorial, prod
from typing import Any

from flint import arb, fmpq

from astragal.base.scope import working
from astragal.functions.constants import pi
from astragal.functions.identities.field import Atom, Form
from astragal.functions.identities.powers import Powers
from astragal.functions.planar import arg
from astragal.functions.trigonometric import asin, atan
from astragal.numbers.balls import endpoints, simplest_between
from astragal.numbers.graph import ball_at
from astragal.numbers.number import Number
from astragal.numbers.pairs import rectangular

_HALF = fmpq(1, 2)
_MOST_STEPS = 200  # of a recurrence
_MOST_ANGLE_DENOMINATOR = 1000
_ANGLES: dict[str, Callable[..., Number]] = {"asin": asin, "atan": atan, "arg": lambda x, y: arg(rectangular(x, y))}


class Rewriter(Powers):
    """Each rule may take for granted that its own call is defined on D, and nothing else."""

    def __init__(self) -> None:
        super().__init__()
        self._gammas: list[tuple[Form, Form]] = []  # arguments, and the atoms for them
        self._digammas: list[tuple[Form, Form]] = []
        self._no_poles: list[Form] = []  # arguments at which gamma is defined
        self._powers: list[tuple[Form, Form, Form]] = []  # base, exponent and atom
        self.rules: dict[str, Callable[..., Form | None]] = {
            "sum": lambda x, y: x + y,
            "difference": lambda x, y: x - y,
            "product": lambda x, y: x * y,
            "quotient": self._quotient,
            "negative": lambda x: -x,
            "rational power": self.power,
            "real power": self._real_power,
            "abs": self.absolute,
            "max": lambda x, y: (x + y + self.absolute(x - y)) / 2,
            "floor": self._floor,
            "pi": lambda: self.pi,
            "exp": self.exp,
            "ln": self.log,
            "sin": self._sin,
            "cos": self._cos,
            "tan": lambda u: self._quotient(self._sin(u), self._cos(u)),
            "sinc": lambda u: self._sin(u) / u if self.field.never_vanishes(u) else None,
            "sinh": lambda u: (self.exp(u) - self.exp(-u)) / 2,
            "cosh": lambda u: (self.exp(u) + self.exp(-u)) / 2,
            "tanh": lambda u: 1 - 2 / (self.exp(2 * u) + 1),
            "asinh": _odd(lambda u: self.log(u + self.power(u * u + 1, _HALF))),
            "acosh": lambda u: self.log(u + self.power(u * u - 1, _HALF)),
            "atanh": lambda u: (self.log(1 + u) - self.log(1 - u)) / 2,
            "asin": _odd(self._asin),
            "acos": lambda u: self.pi / 2 - _odd(self._asin)(u),
            "atan": _odd(self._atan),
            "erf": _odd(self._erf),
            "erfc": lambda u: 1 - _odd(self._erf)(u),
            "gamma": self._gamma,
            "digamma": self._digamma,
            "harmonic": lambda u: self._digamma(u + 1) + self.opaque("euler_gamma"),
            "binomial": self._binomial,
            "rising": self._rising,
        }

    def opaque(self, kind: Any, *arguments: Form, **facts: Any) -> Form:
        return self.remembered(kind, arguments, lambda: self.field.new(Atom(**facts)))

    def angle(self, kind: str, turn: Callable[[], Form], *arguments: Form) -> Form:
        """Return an angle θ with exp(iθ) = turn(): as a multiple of π if that can be proved, and otherwise as an atom."""
        numbers = [self.field.number(argument) for argument in arguments]
        if all(number is not None for number in numbers):
            multiple = _nearby_pi_multiple(_ANGLES[kind](*(number.real for number in numbers)))
            if multiple is not None and self.is_zero(turn() - self.half_turns(multiple)):
                return self.pi * multiple
        return self.opaque(kind, *arguments, turn=turn)

    def _quotient(self, x: Form, y: Form) -> Form:
        self.field.learn_nonzero(y)
        return x / y

    def _real_power(self, x: Form, y: Form) -> Form:
        if y.rational is not None:
            return self.power(x, y.rational)
        if sign := self.field.strict_sign(x):
            size = self.exp(y * self.log(sign * x))
            return size if sign > 0 else size * self.exp(self.pi * y, imaginary=True)  # then y is whole
        # x may be 0, so never divide by it: count up from the lowest power of it that has been seen.
        steps = [((y - exponent).integer, atom) for base, exponent, atom in self._powers if base.equals(x)]
        if upward := [(k, atom) for k, atom in steps if k is not None and k >= 0]:
            k, atom = max(upward, key=lambda pair: pair[0])
            return atom * x**k
        self.field.has_grown = True
        self._powers.append((x, y, self.field.new(Atom())))
        return self._powers[-1][2]

    def _floor(self, u: Form) -> Form:
        """Take out the whole multiples of whole atoms."""
        field = self.field
        whole = field.of(0)
        if u.bottom.is_one():
            for c, monomial, atoms in field.terms(u.top):
                if all(atom.is_whole for atom, _ in atoms):
                    whole += field.of(monomial) * fmpq(c.floor())
                    self.ask_for_residues(atoms, int(c.q))
        rest = u - whole
        return whole if rest.rational is not None else whole + self.opaque("floor", rest, is_whole=True)

    def _sin(self, u: Form) -> Form:
        turn = self.exp(u, imaginary=True)
        return (1 / turn - turn) * self.half_turns(_HALF) / 2

    def _cos(self, u: Form) -> Form:
        turn = self.exp(u, imaginary=True)
        return (turn + 1 / turn) / 2

    def _asin(self, u: Form) -> Form:
        return self.angle("asin", lambda: self.power(1 - u * u, _HALF) + self.half_turns(_HALF) * u, u)

    def _atan(self, u: Form) -> Form:
        return self.angle("atan", lambda: (1 + self.half_turns(_HALF) * u) * self.power(1 + u * u, -_HALF), u)

    def _erf(self, u: Form) -> Form:
        return self.opaque("erf", u)

    def _gamma(self, u: Form) -> Form:
        if not self._is_no_pole(u):
            self._no_poles.append(u)
            self.field.has_grown = True
        if (n := u.integer) is not None and 0 < n <= _MOST_STEPS:
            return self.field.of(factorial(n - 1))
        if (k := _steps(u - _HALF)) is not None:
            return self.power(self.pi, _HALF) * _rising_product(self.field.of(_HALF), k)
        for known, atom in self._gammas:
            if (k := _steps(u - known)) is not None:
                return atom * _rising_product(known, k)
            if (k := _steps(u + known)) is not None:
                sine = self._sin(self.pi * known)
                # If k ≤ 1, a whole `known` would put one of the two at a pole.
                if k <= 1 or self.field.never_vanishes(sine):
                    return self.pi / (sine * atom) * _rising_product(1 - known, k - 1)
        is_positive = self.field.strict_sign(u) > 0
        self._gammas.append((u, self.field.new(Atom(is_nonzero=True, is_nonnegative=is_positive))))
        return self._gammas[-1][1]

    def _is_no_pole(self, u: Form) -> bool:
        steps = ((u - known).integer for known in self._no_poles)
        return any(k is not None and k >= 0 for k in steps) or self.field.strict_sign(u) > 0

    def _digamma(self, u: Form) -> Form:
        for known, atom in self._digammas:
            if (k := _steps(u - known)) is not None:
                return atom + sum(1 / (known + j) for j in range(k)) - sum(1 / (known + j) for j in range(k, 0))
        self._digammas.append((u, self.field.new(Atom())))
        return self._digammas[-1][1]

    def _binomial(self, n: Form, k: Form) -> Form | None:
        if (count := _steps(k)) is not None:
            return _rising_product(n - count + 1, count) / factorial(count) if count >= 0 else self.field.of(0)
        if not all(map(self._is_no_pole, (n + 1, k + 1, n - k + 1))):
            return None
        return self._gamma(n + 1) / (self._gamma(k + 1) * self._gamma(n - k + 1))

    def _rising(self, a: Form, n: Form) -> Form | None:
        if (count := _steps(n)) is not None:
            return _rising_product(a, count)
        return self._gamma(a + n) / self._gamma(a) if self._is_no_pole(a) and self._is_no_pole(a + n) else None


def _nearby_pi_multiple(angle: Number) -> fmpq | None:
    """Return a simple r such that the angle is proved to be much nearer to rπ than a turn."""
    ball = ball_at(angle / pi, 128)
    if not ball.is_finite() or not ball.rad() < 2**-64:
        return None
    with working(128):
        multiple = simplest_between(*endpoints(ball + arb(0, 2**-64)))
    return multiple if multiple.q <= _MOST_ANGLE_DENOMINATOR else None


def _odd(rule: Callable[[Form], Form]) -> Callable[[Form], Form]:
    """Apply the rule of an odd function to just one of u and −u."""

    def odd_rule(u: Form) -> Form:
        if u.top.is_zero():
            return u
        return rule(u) if u.top.leading_coefficient() > 0 else -rule(-u)

    return odd_rule


def _steps(x: Form) -> int | None:
    k = x.integer
    return k if k is not None and abs(k) <= _MOST_STEPS else None


def _rising_product(a: Form, k: int) -> Form:
    """Return Γ(a + k)/Γ(a)."""
    one = a.field.of(1)
    return prod((a + j for j in range(k)), start=one) / prod((a + j for j in range(k, 0)), start=one)
