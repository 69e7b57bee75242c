"""From the expansion of f to those of its derivative, and of its integral and its sum from x to infinity.

Where those diverge, what comes back is still minus an antiderivative or an antidifference. Its remainder tends to zero.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import partial
from math import factorial

from flint import acb, acb_poly, acb_series, arb, ctx, fmpq

from astragal.analysis.expansions import monomials
from astragal.analysis.expansions.constants import MINUS_ONE, UNIT, ZERO, Constant, constant
from astragal.analysis.expansions.elementary import Factored
from astragal.analysis.expansions.failures import NoExpansion, TooShort, TooWide
from astragal.analysis.expansions.laurent import Laurent, Scalar, added, ball_of
from astragal.analysis.expansions.monomials import LOG, ONE, Monomial, Scale, X, modulus, over, shifted, times, trend
from astragal.analysis.expansions.ring import BOUND_BITS, Bound, End, Expansion, Term, total
from astragal.analysis.held import held
from astragal.base.scope import working
from astragal.functions import pi
from astragal.numbers.pairs import I

_MOST_STEPS = 4  # for each unit of the order, where a derivative gains less than a power of t
_BATCH = 16  # corrections to keep before they are added up


def derivative(f: Expansion) -> Expansion:
    """Return the derivative in x of the terms of f. Its remainder has none."""
    parts = [_beside_the_scale(f)]
    for scale, terms in _by_scale(f).items():
        if scale:
            parts.append(_exponent_slope(f.end, scale) * Expansion(f.end, terms))
    return parts[0] if len(parts) == 1 else total(f.end, parts)


def _beside_the_scale(f: Expansion) -> Expansion:
    """Differentiate each term as if its scale were a constant: (t^a·L^m)′ = t^(a+1)·(m·L^(m−1) − a·L^m)."""
    terms = []
    for family, p in f.terms.items():
        terms.append((family, p.derived(family.power)))
        if family.logs is not ZERO:
            terms.append((over(family, LOG), p.scaled(family.logs.number).shifted(1)))
    return Expansion(f.end, terms)


def _exponent_slope(end: End, scale: Scale) -> Expansion:
    return total(end, [derivative(end.term(growth, rate.number)) for growth, rate in scale])


def _by_scale(f: Expansion) -> dict[Scale, list[Term]]:
    groups = defaultdict(list)
    for family, p in f.terms.items():
        groups[family.scale].append((family, p))
    return groups


def bound_beyond(end: End, bounds: Iterable[Bound], is_a_sum: bool = False) -> Expansion:
    """Bound the integral or the sum, from x on, of something within these bounds."""
    errors = []
    for monomial, size in bounds:
        if monomial.scale:
            monomial, share = _below_a_power(end, monomial)
            size = size * share
        larger, factor = _integral_of_a_bound(end, monomial)
        errors.append((larger, size * factor))
        if is_a_sum:  # what was integrated falls, so only the first term needs adding
            errors.append((monomial, size))
    return Expansion(end, [], errors)


def _below_a_power(end: End, monomial: Monomial) -> Bound:
    if trend(monomial) > 0:
        raise NoExpansion
    for power in (end.order, 2):
        if (share := end.supremum(shifted(monomial, -power))).is_finite():
            return shifted(ONE, power), share
    raise TooWide


def _integral_of_a_bound(end: End, monomial: Monomial) -> Bound:
    """For y ≥ x and m ≥ 0, log(y)^m is at most L^m·(y/x)^(m/L)."""
    larger, logs = shifted(monomial, -1), monomial.logs
    if larger.power is ZERO and (logs + UNIT).sign < 0:
        return times(larger, LOG), -1 / (logs.ball + 1)
    if larger.power.sign <= 0:
        raise TooShort
    with working(BOUND_BITS):
        margin = larger.power.ball - logs.ball.max(0) / end.log
        if not margin > 0:
            raise TooWide
        return larger, 1 / margin


def integral_beyond(f: Expansion, only_at_the_cutoff: bool = False) -> Expansion:
    """Return the integral from x on. With `only_at_the_cutoff`, more of them are found, but they hold only there."""
    end = f.end
    parts, bounds = [], list(f.errors.items())
    for scale, terms in _by_scale(f).items():
        if not scale:
            parts.append(_of_powers(end, terms, only_at_the_cutoff))
        elif modulus(Monomial(scale)) == ONE and not any(growth.scale for growth, _ in scale):
            parts.append(_by_parts(Expansion(end, terms), scale))
        else:
            bounds += Expansion(end, terms).majorant
    return total(end, [*parts, bound_beyond(end, bounds)])


def _of_powers(end: End, terms: list[Term], only_at_the_cutoff: bool) -> Expansion:
    """The integral of t^s·L^m from x on is t^(s−1)·L^m/(s − 1), plus m/(s − 1) times that of t^s·L^(m−1)."""
    found: list[Term] = []
    waiting: dict[Constant, dict[int, list[Laurent]]] = defaultdict(lambda: defaultdict(list))
    for family, p in terms:
        if family.power is ZERO and not p[1].is_zero():  # s = 1
            if family.logs is MINUS_ONE:
                raise NoExpansion
            alone = p.since(1).below(2).shifted(-1)
            found.append((times(family, LOG), alone.scaled(-1 / (family.logs.number + 1))))
            p = _without(p, 1)
        logs = family.logs.rational
        if logs is not None and logs.q == 1 and logs >= 0:
            waiting[family.power][int(logs)].append(p)
        elif p:
            found.append(_by_incomplete_gammas(end, family, p, only_at_the_cutoff))
    for power, by_logs in waiting.items():
        for m in range(max(by_logs), -1, -1):
            quotient = added(by_logs[m]).over_exponents(power + MINUS_ONE)
            found.append((Monomial(power=power, logs=constant(m)), quotient.shifted(-1)))
            by_logs[m - 1].append(quotient.scaled(m))
    return Expansion(end, found)


def _without(p: Laurent, j: int) -> Laurent:
    return added([p.below(j), p.since(j + 1)])


def _by_incomplete_gammas(end: End, family: Monomial, p: Laurent, only_at_the_cutoff: bool) -> Term:
    """For Re s > 1 the integral of t^s·L^m is Γ(m + 1, (s − 1)·L)/(s − 1)^(m+1). Write it as a multiple of t^(s−1)·L^m."""
    if not only_at_the_cutoff or shifted(family, p.start - 1).power.sign <= 0:
        raise NoExpansion
    log, order = arb(end.cutoff).log(), family.logs.ball + 1
    coefficients = []
    for j, c in enumerate(p.poly.coeffs(), p.start - 1):
        z = acb(family.power.ball + j) * log
        with working(2 * ctx.prec):  # flint's series cancel
            factor = z.gamma_upper(order) * z.exp() / z**order if not c.is_zero() else 0
        coefficients.append(c * factor * log)
    if not all(c.is_finite() for c in coefficients):
        raise NoExpansion
    return family, Laurent(p.start - 1, acb_poly(coefficients))


def _by_parts(f: Expansion, scale: Scale) -> Expansion:
    """Integrate exp(Q)·g, where Q is imaginary and has no scale.

    With λ the leading term of Q′, the antiderivative −exp(Q)·g/λ leaves a smaller integrand.
    """
    end = f.end
    slope = _exponent_slope(end, scale)
    reciprocal, lesser = -Factored(slope).lead(MINUS_ONE), slope.leading()[2]
    found: list[Expansion] = []
    bounds: list[Bound] = []
    goal = _level(f) + end.order
    for _ in range(_MOST_STEPS * end.order):
        step = Expansion(end, f.terms.items()) * reciprocal
        if step.errors:
            raise NoExpansion
        found = _gathered(end, found, step)
        f = _beside_the_scale(step) + lesser * step
        bounds += f.errors.items()
        if _level(f) >= goal:
            break
    return total(end, [*found, bound_beyond(end, [*bounds, *f.term_bounds])])


def _level(f: Expansion) -> float:
    """Return the least power of t."""
    return min((p.start + family.power.about for family, p in f.terms.items()), default=float("inf"))


def _gathered(end: End, found: list[Expansion], new: Expansion) -> list[Expansion]:
    return [*found, new] if len(found) < _BATCH else [total(end, [*found, new])]


def sum_beyond(f: Expansion, only_at_the_cutoff: bool = False) -> Expansion:
    """Return f(x) + f(x + 1) + …, for a whole x."""
    end = f.end
    groups: dict[Constant, list[Term]] = defaultdict(list)
    bounds = list(f.errors.items())
    for scale, terms in _by_scale(f).items():
        is_slow = all(monomials.compared(growth, X) < 0 for growth, _ in scale if growth != X)
        if is_slow and modulus(Monomial(scale)) == ONE:
            groups[dict(scale).get(X, ZERO)] += terms
        else:
            bounds += Expansion(end, terms).majorant
    parts = [bound_beyond(end, bounds, is_a_sum=True)]
    for rate, terms in groups.items():
        wave = Monomial(monomials.scale_of([(X, rate)]))
        smooth = Expansion(end, [(over(family, wave), p) for family, p in terms])
        parts.append(_euler_maclaurin(smooth, rate) * end.term(wave))
        if rate is ZERO:
            parts.append(integral_beyond(smooth, only_at_the_cutoff))
    return total(end, parts)


def _euler_maclaurin(g: Expansion, rate: Constant) -> Expansion:
    """Return Σ exp(rate·k)·g(x + k) over k ≥ 0, for an imaginary rate; less the integral, if the rate is 0.

    It is Σ c_j·g^(j)(x) over j < J, within 4·∫|g^(J)|/d^J. Here d is the distance from the rate to the nearest
    multiple of 2πi but itself.
    """
    end = g.end
    most = _MOST_STEPS * end.order if any(family.scale for family in g.terms) else end.order
    goal = _level(g) + end.order
    weight = _weights(rate, most)
    distance = _distance(rate)
    found: list[Expansion] = []
    bounds: list[Bound] = []
    for j in range(most):
        c = weight(j)
        if not ball_of(c).is_zero():
            found = _gathered(end, found, Expansion(end, [(family, p.scaled(c)) for family, p in g.terms.items()]))
        g = derivative(g)
        is_last = j == most - 1 or _level(g) >= goal
        left_out = g.majorant if is_last else g.errors.items()
        if left_out:
            with working(BOUND_BITS):
                bounds += [(monomial, 4 * size / distance ** (j + 1)) for monomial, size in left_out]
        if is_last:
            break
    return total(end, [*found, bound_beyond(end, bounds)])


def _distance(rate: Constant) -> arb:
    with working(2 * BOUND_BITS):
        turn, size = 2 * arb.pi(), abs(rate.imag.ball)
        distance = turn if rate is ZERO else size.min(turn - size)
        if not distance > 0:
            raise NoExpansion
        return distance.lower()


def _weights(rate: Constant, count: int) -> Callable[[int], Scalar]:
    if rate is ZERO:
        return _bernoulli_weight
    if rate is constant(pi * I):
        return _alternating_weight
    return partial(_wave_weight, _wave_weights(rate, count))


def _bernoulli_weight(j: int) -> fmpq:
    """The coefficient of D^j in 1/(1 − exp D) + 1/D."""
    return -fmpq.bernoulli(j + 1) / factorial(j + 1)


def _alternating_weight(j: int) -> fmpq:
    """The coefficient of D^j in 1/(1 + exp D), which is 2/(1 − exp 2D) − 1/(1 − exp D)."""
    return (2 ** (j + 1) - 1) * _bernoulli_weight(j)


def _wave_weights(rate: Constant, count: int) -> acb_series:
    """Return 1/(1 − exp(rate + D))."""
    with working(ctx.prec + 2 * count, count):
        return (1 - acb_series([rate.ball, 1]).exp()).inv()


def _wave_weight(weights: acb_series, j: int) -> Scalar:
    return held(weights[j])
