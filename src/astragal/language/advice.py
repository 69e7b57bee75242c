"""What to write instead, for people who come from Mathematica, Maple, PARI/GP, mpmath or paper."""

import re
from collections.abc import Iterable

from astragal.base.errors import suggestion

# Names from elsewhere, in lower case and without underscores. A call shows where the arguments differ.
_ELSEWHERE = {
    "I": "i j imaginaryunit",
    "inf": "infinity oo infty",
    "real": "re realpart",
    "imag": "im imagpart",
    "conjugate": "conj",
    "arg": "argument phase angle",
    "ceil": "ceiling",
    "binomial": "choose comb ncr",
    "factorial": "fac fact",
    "rising": "rf risingfactorial",
    "digamma": "psi",
    "harmonic": "harmonicnumber",
    "bernoulli": "bernoullib bernfrac bernreal",
    "fibonacci": "fib fibo",
    "kronecker": "kroneckersymbol jacobisymbol legendresymbol jacobi",
    "divisor_sigma(n, k)": "sigma",
    "gamma_upper(s, x)": "incgam uppergamma gammainc",
    "zeta(s, a)": "hurwitz hurwitzzeta zetahurwitz",
    "multizeta": "zetamult mzv",
    "dirichlet_l(s, d)": "dirichlet lfun",
    "dirichlet_l(s, -4)": "dirichletbeta",
    "polylog(2, x)": "dilog",
    "stieltjes": "stieltjesgamma",
    "clausen": "clsin clcos",
    "ei": "expintegralei",
    "li": "logintegral",
    "si": "sinintegral",
    "ci": "cosintegral",
    "lambertw": "productlog",
    "elliptic_k": "ellipk ellk",
    "elliptic_e": "ellipe elle",
    "agm": "arithmeticgeometricmean",
    "hypergeometric([a, b], [c], z)": "hyper hypergeom hyp2f1 hypergeometric2f1 hypergeometricpfq hyp3f2",
    "hypergeometric([a], [b], z)": "hyp1f1 hypergeometric1f1",
    "klein_j": "ellj",
    "klein_j(tau)/1728": "kleinj kleininvariantj",
    "jacobi_theta(n, z, tau)": "jtheta elliptictheta",
    "golden_ratio": "phi",
    "euler_gamma": "eulermascheroni",
    "minimal_polynomial": "minpoly algdep",
    "pochhammer": "qpochhammer qp",
    "integral(lambda x: …, a, b)": "integrate nintegrate quad intnum",
    "infinite_sum(lambda k: …, start)": "nsum suminf sumnum summation",
    "infinite_product(lambda k: …, start)": "nprod nproduct prodinf",
    "roots(lambda x: …, a, b)": "findroot solve nsolve",
    "derivative(lambda x: …, a)": "diff",
    "log(x, 10)": "log10",
    "log(x, 2)": "log2",
    "x^(1/3)": "cbrt cuberoot",
}
_OURS = {theirs: ours for ours, names in _ELSEWHERE.items() for theirs in names.split()}


def for_a_name(name: str, known: Iterable[str]) -> str:
    """Return "; did you mean …?" for a name that is not known, or ""."""
    names = {word.lower().replace("_", ""): word for word in known}
    plain = name.lower().replace("_", "")
    shortened = re.sub("^ar(?=c?(sin|cos|tan)h?$)c?", "a", plain)
    if found := _OURS.get(plain) or names.get(plain) or names.get(shortened):
        return f"; did you mean '{found}'?"
    return suggestion(name, names.values())


def for_brackets(name: str, inside: str, known: Iterable[str]) -> str:
    """Return advice for Name[inside], where the name is not known."""
    advice = for_a_name(name, known)
    if name == "Pochhammer":
        advice = "; did you mean 'rising'?"
    if (found := re.fullmatch(r"; did you mean '(\w+)'\?", advice)) and name[0].isupper():
        return f"; did you mean '{found[1]}({inside})'?"
    return advice


def for_syntax(text: str) -> str:
    """Return advice for an expression that Python's grammar refuses, or ""."""
    code = re.sub(r""""[^"]*"|'[^']*'""", "''", text)
    if found := re.search(r"(?:(?<![\w)])\(([^()]*)\)|([\w.]+)|\))\s*(!+)(?!=)", code):
        argument = found[1] or found[2] or "…"
        if len(found[3]) > 1:
            return f"; write a double factorial as a product, as in prod(range({argument}, 0, -2))"
        return f"; write factorial({argument})"
    number = r"(?<![\w.])(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][+-]?[0-9]+)?+(?![0-9.])"
    for found in re.finditer(rf"({number})\s*([^\W\d]\w*)", code):
        if found[2] not in ("if", "else", "for", "in", "and", "or", "not", "is"):
            factor = "I" if found[2] in ("i", "j") else found[2]
            return f"; write a product with *, as in {found[1]}*{factor}"
    if re.search(r"\|[^|]*\|", code):
        return "; write abs(x) for |x|"
    return ""
