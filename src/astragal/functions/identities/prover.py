"""From a Number's graph to its normal form, case by case over the residues of its integer symbols."""

from typing import Any

from astragal.base.errors import AstragalError
from astragal.functions.identities.field import Form, OutOfReach
from astragal.functions.identities.rewrites import Rewriter
from astragal.numbers.graph import arguments_of, is_resting, nodes_under, operation_of, rational_of
from astragal.numbers.number import Number
from astragal.numbers.tape import SYMBOL, VARIABLE

_PASSES = 4
_MOST_CASES = 400

# For some integer symbols, (step, first): the symbol is first + step·m. If it is positive, m ≥ 0.
Case = dict[str, tuple[int, int]]


def is_proved_zero(x: Number) -> bool:
    """True proves that x is zero wherever it is defined. False claims nothing."""
    steps = list(nodes_under(x, lambda step: operation_of(step) is VARIABLE))
    if any(step.is_infinite for step in steps):
        return False
    cases: list[Case] = [{}]
    for case in cases:
        reading = _Reading(case)
        try:
            if reading.is_zero_at_last(steps):
                continue
        except (OutOfReach, AstragalError):
            return False
        name, modulus = max(reading.moduli.items(), key=lambda pair: pair[1], default=("", 1))
        if modulus == 1 or len(cases) + modulus > _MOST_CASES:
            return False
        step, first = reading.progressions[name]
        cases += [case | {name: (step * modulus, first + step * r)} for r in range(modulus)]
    return True


class _Reading(Rewriter):
    def __init__(self, case: Case) -> None:
        super().__init__()
        self.progressions = dict(case)

    def is_zero_at_last(self, steps: list[Number]) -> bool:
        """Read the steps again while that teaches something, since a later step may tell what an earlier one needed."""
        for _ in range(_PASSES):
            self.field.has_grown = False
            forms: dict[int, Form] = {}
            for step in steps:
                forms[id(step)] = self._form(step, [forms.get(id(a), a) for a in arguments_of(step)])
            if self.is_zero(forms[id(steps[-1])]):
                return True
            if not self.field.has_grown:
                break
        return False

    def _form(self, step: Number, arguments: list[Any]) -> Form:
        operation = operation_of(step)
        if operation is None:
            return self.field.of(rational_of(step))
        if operation is SYMBOL:
            return self._symbol(*arguments[1:])
        if is_resting(step):
            return arguments[0]
        if operation.standing != "enclosed" or any(isinstance(a, Number) for a in arguments):
            return self.opaque(id(step))  # equal digits need not be equal numbers
        forms = [a for a in arguments if isinstance(a, Form)]
        if operation.exact is not None and all(form.rational is not None for form in forms):
            value = operation.exact(*[a.rational if isinstance(a, Form) else a for a in arguments])
            if value is not None:
                return self.field.of(value)
        rule = self.rules.get(operation.name)
        if rule is not None and (form := rule(*arguments)) is not None:
            return form
        others = [None if isinstance(a, Form) else a for a in arguments]
        return self.opaque((operation.name, *others) if arguments else operation.name, *forms)

    def _symbol(self, name: str, kind: str) -> Form:
        is_positive = kind.startswith("positive")
        if not kind.endswith("integer"):
            return self.opaque(("symbol", name), is_nonnegative=is_positive, is_nonzero=is_positive)
        step, first = self.progressions.setdefault(name, (1, int(is_positive)))
        return first + step * self.opaque(("symbol", name), is_whole=True, is_nonnegative=is_positive, symbol=name)
