"""Running the graph of a user's function on expansions."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from math import inf
from typing import Any

from flint import arb

from astragal.analysis.expansions import bessels, elementary, gammas, powers, special
from astragal.analysis.expansions.elementary import HALF, absolute, cos, cosh, exp, inverse, power, sin, sinh
from astragal.analysis.expansions.failures import NoExpansion, OnTheCut, TooWide, Unsteady
from astragal.analysis.expansions.monomials import ONE
from astragal.analysis.expansions.ring import BOUND_BITS, Expansion
from astragal.analysis.expansions.taylor import by_taylor
from astragal.analysis.function import PARAMETER, Function
from astragal.analysis.held import held
from astragal.analysis.kinks import has_kinks
from astragal.base.scope import working
from astragal.functions.table import rules_of
from astragal.numbers import arithmetic
from astragal.numbers.balls import hull
from astragal.numbers.graph import arguments_of, ball_at, is_complex, is_constant, operation_of, variable_of
from astragal.numbers.number import Number, node
from astragal.numbers.operation import Mode, Operation
from astragal.numbers.pairs import I

Rule = Callable[..., Expansion | None]

# By the name of the operation. These hold for complex arguments too, and succeed only where the step is analytic.
_RULES: dict[str, Rule] = {
    "sum": lambda a, b: a + b,
    "difference": lambda a, b: a - b,
    "product": lambda a, b: a * b,
    "quotient": lambda a, b: a * inverse(b),
    "negative": lambda a: -a,
    "rectangular": lambda a, b: a + b * I,
    "rational power": power,
    "real power": powers.general_power,
    "exp": exp,
    "ln": elementary.log,
    "sin": sin,
    "cos": cos,
    "tan": lambda x: sin(x) * inverse(cos(x)),
    "sinc": lambda x: sin(x) * inverse(x),
    "sinh": sinh,
    "cosh": cosh,
    "tanh": lambda x: sinh(x) * inverse(cosh(x)),
    "gamma": gammas.gamma,
    "digamma": gammas.digamma,
    "harmonic": gammas.harmonic,
    "rising": gammas.rising,
    "binomial": gammas.binomial,
    "fibonacci": gammas.fibonacci,
}

# These are not analytic, and so cannot serve where a parameter is continued off the real axis.
_RULES_ON_THE_AXIS: dict[str, Rule] = {
    "real part": lambda z: z.real,
    "imaginary part": elementary.imaginary_part,
    "complex power": powers.complex_power,
}

# These need real arguments.
_REAL_RULES: dict[str, Rule] = {
    "abs": absolute,
    "sin": lambda x: elementary.imaginary_part(exp(x * I)),  # half the work of the rule above
    "cos": lambda x: exp(x * I).real,
    "floor": powers.floor,
    "max": lambda a, b: a if _is_above(a, b) else b,
    "modulus": lambda a, b: elementary.sqrt(a * a + b * b),
    "zeta": gammas.zeta,
    "hurwitz": gammas.hurwitz,
    "general_harmonic": gammas.general_harmonic,
    "dirichlet_l": gammas.dirichlet_l,
    "atan": special.atan,
    "asin": special.asin,
    "acos": special.acos,
    "asinh": special.asinh,
    "acosh": special.acosh,
    "atanh": special.atanh,
    "gamma_upper": special.gamma_upper,
    "erf": special.erf,
    "erfc": special.erfc,
    "ei": special.ei,
    "si": special.si,
    "ci": special.ci,
    "polylog": special.polylog,
    "clausen": special.clausen,
    "elliptic_k": special.elliptic_k,
    "elliptic_e": special.elliptic_e,
    "bessel_j": bessels.bessel_j,
    "bessel_y": bessels.bessel_y,
    "bessel_i": bessels.bessel_i,
    "bessel_k": bessels.bessel_k,
    "airy_ai": bessels.airy_ai,
    "airy_bi": bessels.airy_bi,
}


class NotRealThere(NoExpansion):
    """The function is proved to be real on no interval near the end."""


def _is_above(a: Expansion, b: Expansion) -> bool:
    difference = a - b
    return difference.is_zero or elementary.Factored(difference).side() > 0


def expanded(function: Function, x: Expansion, parameters: Sequence[Expansion] = ()) -> Expansion:
    """Return the expansion of f(x). That there is one proves that f is defined on the whole range."""
    values: dict[int, Expansion] = {}

    def value_of(argument: Any) -> Any:
        if not isinstance(argument, Number):
            return argument
        return x.end.constant(argument) if is_constant(argument) else values[id(argument)]

    function = _with_falling_powers(function)
    for step in function.steps:
        if variable_of(step) is step:
            values[id(step)] = x
        elif operation_of(step) is PARAMETER:
            values[id(step)] = parameters[arguments_of(step)[1]]
        else:
            values[id(step)] = _of_a_step(step, list(map(value_of, arguments_of(step))), function.is_continued)
    return value_of(function.body)


@lru_cache(maxsize=16)
def _with_falling_powers(function: Function) -> Function:
    """Write a/b^y as a·b^(−y). A power that falls may have a bound where one that grows has no expansion."""
    rewritten: dict[int, Number] = {}
    for step in function.steps:
        if variable_of(step) is not step:
            arguments = [rewritten.get(id(a), a) for a in arguments_of(step)]
            if operation_of(step) is arithmetic.QUOTIENT and _is_an_exponential(divisor := arguments[1]):
                *base, exponent = arguments_of(divisor)
                rewritten[id(step)] = arguments[0] * _like(divisor, *base, -exponent)
            else:
                rewritten[id(step)] = _like(step, *arguments)
    return Function(rewritten.get(id(function.body), function.body))


def _like(step: Number, *arguments: Any) -> Number:
    operation = operation_of(step)
    assert operation is not None
    return node(operation, *arguments)


def _is_an_exponential(x: Number) -> bool:
    """Such a step is never zero."""
    operation = operation_of(x)
    if operation is None or is_constant(x):
        return False
    if operation is arithmetic.REAL_POWER:
        return is_constant(base := arguments_of(x)[0]) and bool(ball_at(base, BOUND_BITS) > 0)
    return operation.name == "exp"


def _of_a_step(step: Number, arguments: list[Any], is_continued: bool) -> Expansion:
    operation = operation_of(step)
    assert operation is not None
    is_real = not is_continued and not any(isinstance(a, Number) and is_complex(a) for a in (step, *arguments_of(step)))
    try:
        value = _by_a_rule(operation, arguments, is_real, is_continued)
    except OnTheCut:
        if operation is arithmetic.REAL_POWER:
            is_complex_there = _is_seldom_whole(arguments_of(step)[1], arguments[1])
        else:
            is_complex_there = operation.name in ("ln", "rational power")
        if is_real and is_complex_there:
            raise NotRealThere from None
        raise
    except NoExpansion as failure:
        is_hopeless = isinstance(failure, Unsteady) or not isinstance(failure, TooWide)
        bound = _by_its_range(operation, arguments) if is_real and is_hopeless else None
        if bound is None:
            raise
        return bound
    return value.real if is_real and rules_of(operation) else value


def _is_seldom_whole(exponent: Number, f: Expansion) -> bool:
    """An analytic function that is not a whole constant is whole on no interval."""
    if (value := f.as_constant()) is not None:
        return not ball_at(value, BOUND_BITS).contains_integer()
    function = Function(exponent)
    if f.end.at_integers or has_kinks(function) or function.is_dear:
        return False
    return elementary.Factored(f.apart(ONE, 0)[1]).monomial != ONE


def _by_a_rule(operation: Operation, arguments: list[Any], is_real: bool, is_continued: bool) -> Expansion:
    rule = operation.expanded or _RULES.get(operation.name)
    if not is_continued:
        rule = _RULES_ON_THE_AXIS.get(operation.name, rule)
    if is_real:
        rule = _REAL_RULES.get(operation.name, rule)
    if rule is not None and (value := rule(*arguments)) is not None:
        return value
    if rules_of(operation) is None and operation.expanded is None:
        raise NoExpansion
    return by_taylor(operation, arguments, is_continued)


def _by_its_range(operation: Operation, arguments: list[Any]) -> Expansion | None:
    """Bound a real step that has no expansion. That is enough beside a factor that falls fast."""
    expansions = [a for a in arguments if isinstance(a, Expansion)]
    end, rules = expansions[0].end, rules_of(operation)
    if operation is arithmetic.ABSOLUTE:
        return expansions[0].at_most()
    if operation is arithmetic.LARGER:
        return (arguments[0] + arguments[1] + (arguments[0] - arguments[1]).at_most()) * HALF
    with working(BOUND_BITS):
        ranges = [a.range().real if isinstance(a, Expansion) else a for a in arguments]
        if all(f.range().is_finite() for f in expansions):
            values = operation.ball(Mode.REAL, *ranges)
        elif rules is not None and (rules.domain.lower, rules.domain.upper) == (-inf, inf):
            values = hull(*map(arb, rules.values))
        else:
            return None
        if not values.is_finite():
            return None
        return Expansion(end, [], [(ONE, values.rad())]) + held(values.mid())
