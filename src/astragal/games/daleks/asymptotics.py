"""What fits suggest about w∞ beyond what is proved."""

from functools import cache

from flint import fmpq

from astragal.functions import exp, log, sqrt
from astragal.games.daleks.survival import LIMIT
from astragal.guess.fit import fit
from astragal.guess.forms import power_text
from astragal.guess.growth import peaks
from astragal.numbers.number import Number, apply
from astragal.numbers.records import Conjecture


@cache
def small_density_terms() -> dict[str, Conjecture]:
    powers = [(fmpq(half, 2), logs) for half in range(2, 13) for logs in range(half // 2 - 1, -1, -1)]
    points = [Number(fmpq(9, 10) ** k / 200) for k in range(len(powers) + 12)]
    coefficients = fit(
        lambda tau: apply(LIMIT, exp(-tau)), lambda tau: [tau**p * log(tau) ** k for p, k in powers], points
    )
    return {_label(*power): c for power, c in zip(powers, coefficients) if power[0] <= 3}


def _label(power: fmpq, logs: int) -> str:
    factors = [power_text("tau", power)]
    if logs:
        factors.append(power_text("log(tau)", logs))
    return "*".join(factors)


def coefficient_growth(coefficients: list[int]) -> dict[str, Conjecture]:
    """The signs alternate but for slips, near which a coefficient is unusually small. So fit the peaks."""
    heights = peaks([abs(c) for c in coefficients])
    places = list(heights)
    rate, power, _ = fit(lambda n: log(heights[n]), lambda n: [sqrt(n), log(n), 1], places)
    spacing, _ = fit(lambda k: sqrt(places[k - 1]), lambda k: [k, 1], range(1, len(places) + 1))
    return {"rate": rate, "power": power, "slip_spacing": spacing}
