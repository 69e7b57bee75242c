"""The Daleks formulas as sympy objects. The variants and their limits are derived here, not quoted."""

from collections.abc import Callable
from functools import cache
from itertools import islice
from typing import Any

import sympy as sp
from flint import fmpz_poly

from astragal.base.errors import InputError, suggestion
from astragal.base.limits import DALEKS_BOARD
from astragal.games.daleks import formulas

q, rho, tau = sp.symbols("q rho tau", positive=True)
W = sp.Symbol(r"w_{\infty}", positive=True)
d, n, j = sp.symbols("d n j", integer=True, nonnegative=True)
w = sp.IndexedBase("w")


def _polynomial(name: str, depth: int) -> Any:
    DALEKS_BOARD.require(depth)
    rows = list(islice(formulas.rows(fmpz_poly([0, 1])), depth + 1))
    survives, saved = rows[depth]
    _, saved_before = rows[max(depth - 1, 0)]
    p = {"w": survives, "t": saved, "s": saved - saved_before}[name]
    return sp.Add(*(int(c) * q**k for k, c in enumerate(p.coeffs())))


def _recurrence() -> Any:
    _, drop = formulas.next_row(q, q ** (2 * d - 1), w[d - 1], w[d], w[d - 1] - w[d])
    return sp.Eq(w[d + 1], sp.collect(sp.expand(w[d] - drop), [w[d], w[d - 1]], sp.powsimp))


def _saviour() -> Any:
    return sp.powsimp(formulas.next_row(q, q ** (2 * n - 3), w[n - 2], w[n - 1], w[n - 2] - w[n - 1])[0])


def _closed_form() -> Any:
    numerator, denominator = formulas.term_ratio(q, q ** (2 * j + 2))
    ratios = sp.Product(sp.powsimp(numerator / denominator, deep=True), (j, 0, n - 1))
    term = q ** (n * (n - 1)) * formulas.term_weight(q, q ** (2 * n)) * ratios
    return sp.Sum(term, (n, 0, sp.oo))


@cache
def _restarts(quadrants: int) -> dict[str, Any]:
    """Solve the restart equations. A jump is survived if the cells beside the Doctor are empty; then the game is the
    conditional one, which he wins or flees again."""
    c, tardis, sonic = unknowns = sp.symbols("c d s")
    safe, won = q**quadrants, W**quadrants
    equations = [
        sp.Eq(won, safe * c),
        sp.Eq(sonic, c + (1 - c) * safe * sonic),
        sp.Eq(tardis, won + (1 - won) * safe * sonic),
    ]
    (solution,) = sp.solve(equations, unknowns, dict=True)
    return {name: _positive_below(solution[x]) for name, x in zip(("conditional", "tardis", "sonic"), unknowns)}


def _positive_below(fraction: Any) -> Any:
    top, bottom = sp.fraction(sp.factor(fraction))
    if bottom.subs({q: sp.Rational(1, 2), W: 1}) > 0:
        return top / bottom
    return _negated(top) / _negated(bottom)


def _negated(product: Any) -> Any:
    """Return −product, with the sign taken into a sum where there is one."""
    factors = sorted(sp.Mul.make_args(product), key=lambda factor: not factor.is_Add)
    return sp.Mul(-factors[0], *factors[1:])


def _small_density() -> Any:
    """w∞ = 2ρ − (2 + q)ρ²·Σ q^(2m)·w_m, and to first order w_m = q^(m²), whose sum is a Gaussian integral."""
    m = sp.Symbol("m", positive=True)
    return 2 * tau - 3 * tau**2 * sp.integrate(sp.exp(-tau * m**2), (m, 0, sp.oo))


def _near_zero(variant: str) -> Any:
    """Expand a variant to the order of √ρ, which is as far as the law goes. To that order τ = ρ."""
    root = sp.Symbol("r", positive=True)
    value = sp.cancel(_restarts(1)[variant].subs({W: _small_density().subs(tau, root**2), q: 1 - root**2}))
    return sp.series(value, root, 0, 2).removeO().subs(root, sp.sqrt(rho))


_FORMULAS: dict[str, Callable[[], Any]] = {
    "w": _closed_form,
    "s": _saviour,
    "t": lambda: sp.Sum(_saviour(), (n, 2, d)),
    "recurrence": _recurrence,
    "lower_bound": lambda: (1 - q) ** 2 * sp.Sum((4 * n - 1) * q ** (n**2 + 2 * n - 1), (n, 1, sp.oo)),
    "conditional": lambda: _restarts(1)["conditional"],
    "tardis": lambda: _restarts(1)["tardis"],
    "sonic": lambda: _restarts(1)["sonic"],
    "plane_tardis": lambda: _restarts(4)["tardis"],
    "plane_sonic": lambda: _restarts(4)["sonic"],
    "small_density": _small_density,
    "tardis_small_density": lambda: _near_zero("tardis"),
    "sonic_small_density": lambda: _near_zero("sonic"),
}


def formula(name: str, depth: int | None) -> Any:
    if not isinstance(name, str) or name not in _FORMULAS:
        hint = suggestion(str(name), _FORMULAS) or f"; there are {', '.join(_FORMULAS)}"
        raise InputError(f"no formula '{name}'{hint}")
    if depth is None:
        return _FORMULAS[name]()
    if name not in ("w", "s", "t"):
        raise InputError("only w, s and t have a depth")
    return _polynomial(name, depth)
