"""From a Number's graph to its normal form, case by case over the residues of its integer symbols."""

from typing import Any

from flint import fmpz

from astragal.base.errors import AstragalError
from astragal.base.limits import Limit
from astragal.functions.identities import algebraic
from astragal.functions.identities.field import Form, OutOfReach
from astragal.functions.identities.minimal import minimal_polynomial
from astragal.functions.identities.planar import Pair, PlanarRewriter
from astragal.functions.identities.values import INVERSES, VALUES
from astragal.numbers import arithmetic, complexes
from astragal.numbers.balls import sign
from astragal.numbers.graph import (
    arguments_of,
    ball_at,
    is_complex,
    is_constant,
    is_resting,
    nodes_under,
    operation_of,
    rational_of,
    standing_of,
)
from astragal.numbers.number import Number
from astragal.numbers.operation import Operation
from astragal.numbers.standings import PROVED
from astragal.numbers.tape import SYMBOL, VARIABLE

_PASSES = 4
_MOST_CASES = 400
_QUICK_BITS = 2**18  # up to here, the size of an algebraic number is quicker than its normal form
_STEP_DEGREE = Limit(64, "degrees in one step")
_SMALL_BITS = 128
_FEW_TERMS = 6  # of a form whose sign is worth learning
_MOST_MULTIPLE = 1000

# For some integer symbols, (step, first): the symbol is first + step·m. If it is positive, m ≥ 0.
Case = dict[str, tuple[int, int]]


def is_zero(x: Number) -> bool | None:
    """Decide whether a constant with a finite ball is zero, or return None."""
    if (verdict := algebraic.is_zero(x, _QUICK_BITS)) is not None:
        return verdict
    if is_proved_zero(x):
        return True
    if (verdict := algebraic.is_zero(x)) is not None:
        return verdict
    try:  # many radicals may cancel as they come, so that each step has a small degree
        return minimal_polynomial(x, _STEP_DEGREE).is_gen()
    except AstragalError:
        return None


def is_proved_zero(x: Number) -> bool:
    """True proves that x is zero wherever it is defined. False claims nothing."""
    if any(step.is_infinite for step in _steps(x)):
        return False
    cases: list[Case] = [{}]
    for case in cases:
        reading = _Reading(case)
        try:
            if reading.is_zero_at_last(x):
                continue
        except (OutOfReach, AstragalError):
            return False
        name, modulus = max(reading.moduli.items(), key=lambda pair: pair[1], default=("", 1))
        if modulus == 1 or len(cases) + modulus > _MOST_CASES:
            return False
        step, first = reading.progressions[name]
        cases += [case | {name: (step * modulus, first + step * r)} for r in range(modulus)]
    return True


def _steps(x: Number) -> list[Number]:
    return list(nodes_under(x, lambda step: operation_of(step) is VARIABLE))


class _Reading(PlanarRewriter):
    def __init__(self, case: Case) -> None:
        super().__init__()
        self.progressions = dict(case)

    def is_zero_at_last(self, x: Number) -> bool:
        """Read the steps again while that teaches something, since a later step may tell what an earlier one needed."""
        for _ in range(_PASSES):
            self.field.has_grown = False
            pair = self.pair(self._read(x))
            if all(self.is_zero(part) or self._is_logarithm_of_one(part, x) for part in (pair.real, pair.imag)):
                return True
            if not self.field.has_grown:
                break
        return False

    def _is_logarithm_of_one(self, part: Form, x: Number) -> bool:
        """A small number is zero if its exponential is 1. That settles sums of logarithms, or of angles like Machin's."""
        if not is_constant(x) or not part.bottom.is_one() or part.top.total_degree() != 1:
            return False
        multiple = fmpz(1)
        for coefficient in part.top.coeffs():
            multiple = multiple.lcm(coefficient.q)
        if multiple > _MOST_MULTIPLE or not ball_at(abs(x) * multiple, _SMALL_BITS) < 1:
            return False
        atoms = [atom for _, _, factors in self.field.terms(part.top) for atom, _ in factors]
        are_angles = any(atom.turn for atom in atoms)
        if not are_angles and not all(atom.exp for atom in atoms):
            return False
        return self.is_zero(self.exp(part * multiple, imaginary=are_angles) - 1)

    def _read(self, x: Number) -> Any:
        forms: dict[int, Form | Pair] = {}
        for step in _steps(x):
            arguments = [forms.get(id(a), a) for a in arguments_of(step)]
            if is_resting(step):
                forms[id(step)] = arguments[0]
            elif is_complex(step):
                forms[id(step)] = self._pair(step, arguments)
            else:
                forms[id(step)] = form = self._form(step, arguments)
                self._learn_the_sign(step, form)
        return forms[id(x)]

    def _learn_the_sign(self, step: Number, form: Form) -> None:
        """A constant has the sign of its ball. That takes the bars off |π − 3|."""
        is_small = max(len(form.top), len(form.bottom), form.top.total_degree()) <= _FEW_TERMS
        if not is_small or form.rational is not None or not is_constant(step) or standing_of(step) not in PROVED:
            return
        if side := sign(ball_at(step, _SMALL_BITS)):
            self.field.learn_nonzero(form)
            self.field.learn_nonnegative(side * form)

    def _form(self, step: Number, arguments: list[Any]) -> Form:
        operation = operation_of(step)
        if operation is None:
            return self.field.of(rational_of(step))
        if operation is SYMBOL:
            return self._symbol(*arguments[1:])
        if operation in (complexes.REAL_PART, complexes.IMAGINARY_PART):
            return arguments[0].real if operation is complexes.REAL_PART else arguments[0].imag
        if _equals_only_itself(operation, arguments):
            return self.opaque(id(step))
        forms = [a for a in arguments if isinstance(a, Form)]
        if all(form.rational is not None for form in forms):
            rationals = [a.rational if isinstance(a, Form) else a for a in arguments]
            if operation.exact is not None and (value := operation.exact(*rationals)) is not None:
                return self.field.of(value)
            if operation.name in VALUES and (written := VALUES[operation.name](*rationals)) is not None:
                return self._read(written)
        if operation is arithmetic.LARGER:
            self._learn_the_sign(arguments_of(step)[0] - arguments_of(step)[1], forms[0] - forms[1])
        rule = self.rules.get(operation.name)
        if rule is not None and (form := rule(*arguments)) is not None:
            return form
        others = [None if isinstance(a, Form) else a for a in arguments]
        kind = (operation.name, *others) if arguments else operation.name
        return self._atom(kind, forms, step)

    def _pair(self, step: Number, arguments: list[Any]) -> Pair:
        operation = operation_of(step)
        assert operation is not None
        if _equals_only_itself(operation, arguments):
            return Pair(self.opaque(("real", id(step))), self.opaque(("imaginary", id(step))))
        pairs = [self.pair(a) for a in arguments if isinstance(a, Form | Pair)]
        if (rule := self.complex_rules.get(operation.name)) is not None:
            return rule(*pairs)
        if operation.name in INVERSES and is_constant(step):
            return self._read(INVERSES[operation.name](*arguments_of(step)))
        if operation is complexes.COMPLEX_POWER and not _is_an_algebraic_root(step):
            base = arguments_of(step)[0]
            is_nonzero = is_constant(base) and not ball_at(base, _SMALL_BITS).contains(0)
            if (power := self.complex_power(pairs[0], pairs[1], is_nonzero)) is not None:
                return power
        kind = operation.name, *(None if isinstance(a, Form | Pair) else a for a in arguments)
        forms = [part for pair in pairs for part in (pair.real, pair.imag)]
        return Pair(self._atom(("real", kind), forms, step.real), self._atom(("imaginary", kind), forms, step.imag))

    def _atom(self, kind: Any, forms: list[Form], step: Number) -> Form:
        return self.opaque(kind, *forms, value=step if algebraic.is_algebraic(step) else None)

    def _symbol(self, name: str, kind: str) -> Form:
        is_positive = kind.startswith("positive")
        if not kind.endswith("integer"):
            return self.opaque(("symbol", name), is_nonnegative=is_positive, is_nonzero=is_positive)
        step, first = self.progressions.setdefault(name, (1, int(is_positive)))
        return first + step * self.opaque(("symbol", name), is_whole=True, is_nonnegative=is_positive, symbol=name)


def _equals_only_itself(operation: Operation, arguments: list[Any]) -> bool:
    """Equal digits need not be equal numbers; and an argument that has no form is the variable of a traced function."""
    return operation.standing not in PROVED or any(isinstance(a, Number) for a in arguments)


def _is_an_algebraic_root(power: Number) -> bool:
    """Its parts are better left as algebraic atoms than written with a logarithm."""
    exponent = rational_of(arguments_of(power)[1])
    return exponent is not None and exponent.q != 1 and algebraic.is_algebraic(power)
