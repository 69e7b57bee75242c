"""Statements that are built to look true. Each answer is compared with a far longer expansion."""

from collections import Counter
from math import gcd, prod

from flint import fmpq
from statements import alike, crowded, eta_product, factor, flattest, seeded

from astragal import Undecided, euler, jacobi_product, pochhammer, q, theta
from astragal.checkers import q_series
from astragal.provers.expansion import Expander
from astragal.provers.proof import Proof
from astragal.provers.prover import Statement
from astragal.provers.quotients import Quotient
from astragal.provers.reading import read
from astragal.provers.writing import written
from astragal.series.graph import shift_of
from astragal.series.leading import first_term

ZERO = 0 * q


def outcome(series, modulus=0, most_work=10**6):
    """Hold the prover's answer against the coefficients, and its certificate against the checker."""
    reduced = series % modulus if modulus else series
    try:
        statement = Statement(series, ZERO, modulus)
        found = statement.attempt(most_work)
    except Undecided:
        return "out of reach"
    if isinstance(found, Proof):
        certificate = found.certificate()
        bound = max((fmpq(part["bound"]) for part in certificate["parts"]), default=fmpq(0))
        assert first_term(reduced, 5 * max(int(bound.ceil()), 0) + 150) is None, certificate
        q_series.verify(certificate)
        return "proved" if certificate["parts"] else "trivial"
    position = first_term(reduced, int(found.exponent - shift_of(reduced)) + 150)
    if len(statement.parts) == 1:
        assert shift_of(reduced) + position == found.exponent
    assert position is not None or not statement.is_decisive
    return "false"


def combination(series, weights):
    return sum((weight * f for weight, f in zip(weights, series)), ZERO)


def test_sums_that_vanish_as_far_as_they_can():
    seen = Counter()
    for rng in seeded("sums 0", 200):
        series = crowded(rng, rng.randint(2, 9)) if rng.random() < 0.7 else alike(rng, rng.randint(2, 6))
        seen[outcome(combination(series, flattest(series)), most_work=2 * 10**7)] += 1
    assert seen["false"] > 60
    assert seen["proved"] > 15


def test_congruences_that_hold_as_far_as_they_can():
    seen = Counter()
    for rng in seeded("congruences 0", 200):
        prime = rng.choice([2, 2, 3, 3, 5, 7])
        series = crowded(rng, rng.randint(2, 7)) if rng.random() < 0.5 else alike(rng, rng.randint(2, 6), prime)
        seen[outcome(combination(series, flattest(series, prime)), prime * rng.choice([1, 1, 1, prime, 5]))] += 1
    assert seen["false"] > 60
    assert seen["proved"] > 10


def progressions(rng, series, step):
    """Yield dissections, each with a modulus that divides its first few terms."""
    for residue in range(step):
        dissected = series.dissect(step, residue)
        common = gcd(*dissected[: rng.choice([1, 2, 3, 5, 8])])
        if common != 1 and common < 2**40:
            yield dissected, common


def test_progressions_of_eta_quotients():
    seen = Counter()
    for rng in seeded("progressions 0", 170):
        series = eta_product(rng, rng.choice([1, 2, 2, 3, 4, 5, 6, 8, 9, 10]), rng.choice([2, 4, 8]))
        step = rng.choice([2, 3, 4, 5, 6, 7, 8, 9, 10, 12, 16, 18, 25, 27])
        seen.update(outcome(*pair) for pair in list(progressions(rng, series, step))[-5:])
    assert seen["false"] > 150
    assert seen["proved"] > 60


def test_progressions_of_other_forms():
    seen = Counter()
    for rng in seeded("other progressions", 100):
        level = rng.choice([2, 3, 4, 5, 6, 8])
        series = factor(rng, level) * factor(rng, level)
        seen.update(outcome(*pair) for pair in progressions(rng, series, rng.choice([2, 3, 4, 5])))
    assert seen["false"] > 20
    assert seen["proved"] > 10


def block(rng):
    a, b = (rng.choice([1, -1]) * q**k for k in (rng.randint(-6, 9), rng.randint(1, 4)))
    kind = rng.choice([pochhammer, theta, jacobi_product])
    return theta(a, b / a) if kind is theta else kind(a, b)


def test_the_normal_form_is_the_same_series_to_the_prover_and_the_checker():
    for rng in seeded("normal forms", 150):
        f = prod(block(rng) for _ in range(rng.randint(1, 2))) + rng.choice([0, 1, euler(2)])
        f = rng.choice([f, f.compose(-q), f.compose(-(q**2)), f.compose(q**3), f * q ** fmpq(1, 3)])
        if first_term(f, 50) is None:
            continue
        f **= rng.choice([1, -1, 2])
        quotient, expander = read(f, Quotient), Expander()
        factors = (expander.series(base) ** exponent for base, exponent in quotient.factors.items())
        assert first_term(prod(factors, start=expander.series(quotient.top)) - f, 80) is None
        certificate = Statement(f, f, 0).attempt().certificate()
        q_series.verify(certificate | {"equals": str(written(quotient))})
