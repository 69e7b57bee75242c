"""Proved sums and integrals beside the unproved ones of PARI/GP and mpmath. Our time includes choosing the method."""

from functools import partial
from statistics import geometric_mean

from timing import Pari, Python, best_of

SPARE = 8  # last digits on which the answers need not agree

# C(2k, k)/4^k, which `sumnum` needs at vast real k, where the two logarithms cancel.
CENTRAL = """B=(k->localbitprec(getlocalbitprec()+max(0,exponent(k))+16); k=bitprecision(k*1.,getlocalbitprec());
  exp(lngamma(k+1/2)-lngamma(k+1))/sqrt(Pi))"""
SLOWLY = ",sumnuminit([+oo,-3/2])"  # without this hint it loses a third of its digits

SUMS = {
    "H²/k²": ("harmonic(k)**2 / k**2", "sumnum(k=1,(psi(k+1)+Euler)^2/k^2)"),
    "H/k⁴": ("harmonic(k) / k**4", "sumnum(k=1,(psi(k+1)+Euler)/k^4)"),
    "C(2k,k)³/64ᵏ": ("binomial(2*k, k)**3 / 64**k", f"sumnum(k=1,B(k)^3{SLOWLY})"),
    "log(k)/k²": ("log(k) / k**2", "sumnum(k=1,log(k)/k^2)"),
    "1/k − log(1+1/k)": ("1/k - log(1 + 1/k)", "sumnum(k=1,1/k-log1p(1/k))"),
    "H·C(2k,k)/(k·4ᵏ)": ("harmonic(k) * binomial(2*k, k) / (k * 4**k)", f"sumnum(k=1,(psi(k+1)+Euler)*B(k)/k{SLOWLY})"),
}
ALTERNATING = {
    "(−1)ᵏ·log(k)/k": ("(-1)**k * log(k) / k", "sumalt(k=1,(-1)^k*log(k)/k)"),
    "(−1)ᵏ·H/k²": ("(-1)**k * harmonic(k) / k**2", "sumalt(k=1,(-1)^k*(psi(k+1)+Euler)/k^2)"),
}
# Ours, mpmath's and PARI/GP's, which is told how fast the integrand falls.
INTEGRALS = {
    "log x·log(1−x)": ("log(x)*log(1 - x), 0, 1", "log(x)*log(1 - x), [0, 1]", "0,1,log(x)*log(1-x)"),
    "x⁻ˣ": ("x**-x, 0, 1", "x**-x, [0, 1]", "0,1,x^-x"),
    "x²/sin²x": ("x**2/sin(x)**2, 0, pi/4", "x**2/sin(x)**2, [0, pi/4]", "0,Pi/4,x^2/sin(x)^2"),
    "x³/(eˣ−1)": ("x**3/(exp(x) - 1), 0, inf", "x**3/expm1(x), [0, inf]", "0,[oo,1],x^3/expm1(x)"),
    "1/Γ(x)": ("1/gamma(x), 0, inf", "rgamma(x), [0, inf]", "0,[oo,1],1/gamma(x)"),
    "x·K₀(x)⁴": ("x*bessel_k(0, x)**4, 0, inf", "x*besselk(0, x)**4, [0, inf]", "0,[oo,4],x*besselk(0,x)^4"),
}


def ours(call, digits):
    return best_of(Python("Astragal", f"x = {call}.digits({digits})", f"x[:{digits - SPARE}]"))


def pari(call, digits):
    setup = f"default(realprecision,{digits}); {CENTRAL}"
    return best_of(Pari("PARI/GP", f"x={call}", f"concat(Vec(Str(x))[1..{digits - SPARE}])", setup, patience=120))


def mpmath(call, digits):
    setup = f"from mpmath import *; mp.dps = {digits}"
    return best_of(Python("mpmath", f"x = quad(lambda x: {call})", f"str(x)[:{digits - SPARE}]", setup))


def compared(peer, pairs):
    """Describe the ratios, from the two runs of each problem."""
    if any(theirs is None for _, theirs in pairs.values()):
        return f"{peer} is not installed"
    ratios = {name: max(theirs.seconds, 0.001) / mine.seconds for name, (mine, theirs) in pairs.items()}
    parts = []
    for name, (mine, theirs) in pairs.items():
        over = "over " if theirs.answer is None else ""
        wrong = ", and its digits are wrong" if theirs.answer not in (mine.answer, None) else ""
        parts.append(f"{name} {over}{ratios[name]:.2f}× ({mine.seconds:.2g} s{wrong})")
    over = "over " if any(theirs.answer is None for _, theirs in pairs.values()) else ""
    return f"**{over}{geometric_mean(ratios.values()):.2f}×** {peer}: " + "; ".join(parts)


def sums(problems, what, peer, digits):
    pairs = {
        name: (ours(f"infinite_sum(lambda k: {term}, 1)", digits), pari(call, digits))
        for name, (term, call) in problems.items()
    }
    return f"{what}, to {digits:,} digits: the geometric mean, then each ratio and our time", compared(peer, pairs)


def integrals(digits):
    mine = {name: ours(f"integral(lambda x: {calls[0]})", digits) for name, calls in INTEGRALS.items()}
    by_mpmath = {name: (mine[name], mpmath(calls[1], digits)) for name, calls in INTEGRALS.items()}
    by_pari = {name: (mine[name], pari(f"intnum(x={calls[2]})", digits)) for name, calls in INTEGRALS.items()}
    results = compared("mpmath's unproved `quad`", by_mpmath), compared("PARI/GP's unproved `intnum`", by_pari)
    return f"Six improper integrals, to {digits:,} digits, likewise", "<br>".join(results)


STUDIES = {}
for n in (100, 1000):
    STUDIES[f"sums-{n}"] = partial(sums, SUMS, "Six slow sums", "PARI/GP's unproved `sumnum`", n)
    STUDIES[f"alternating-{n}"] = partial(sums, ALTERNATING, "Two alternating sums", "PARI/GP's unproved `sumalt`", n)
    STUDIES[f"integrals-{n}"] = partial(integrals, n)
