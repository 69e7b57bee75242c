"""What to write instead, for people who come from Mathematica, Maple, PARI/GP, mpmath or paper."""

import re
from collections.abc import Collection, Iterable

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
    "polylog(2, x)": "li2",
    "polylog(2, x)', or for Maple's 'polylog(2, 1 - x)": "dilog",
    "-polylog(s, -1)": "altzeta dirichleteta",
    "log(gamma(x))": "loggamma lngamma lgamma",
    "derivative(airy_ai, x)": "airyaiprime",
    "derivative(airy_bi, x)": "airybiprime",
    "bessel_j(nu, x) + I*bessel_y(nu, x)": "besselh1 hankel1 hankelh1",
    "bessel_j(nu, x) - I*bessel_y(nu, x)": "besselh2 hankel2 hankelh2",
    "imag(erf(I*x))": "erfi",
    "imag(si(I*x))": "shi sinhintegral",
    "real(ci(I*x))": "chi coshintegral",
    "x^(n - 1)*gamma_upper(1 - n, x)": "expint expintegrale",
    "sum(gcd(k, n) == 1 for k in range(n))": "eulerphi totient",
    "x/abs(x)": "sign sgn",
    "stieltjes": "stieltjesgamma",
    "imag(polylog(n, exp(I*x)))": "clsin",
    "real(polylog(n, exp(I*x)))": "clcos",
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
    "prime_product(lambda p: …)": "prodeuler prodeulerrat",
    "prime_sum(lambda p: …)": "sumeulerrat",
    "limit(lambda x: …, a)": "lim limitnum",
    "roots(lambda x: …, a, b)": "findroot solve nsolve",
    "derivative(lambda x: …, a)": "diff",
    "f == g": "prove",
    "log(x, 10)": "log10",
    "log(x, 2)": "log2",
    "x^(1/3)": "cbrt cuberoot",
}
_OURS = {theirs: ours for ours, names in _ELSEWHERE.items() for theirs in names.split()}
# With a capital, these mean something else than our names.
_FALSE_FRIENDS = {"Euler": "euler_gamma", "Pochhammer": "rising"}
# Mathematica's functions whose two arguments are not ours in the same order.
_OF_TWO = {
    "Log": "log({1}, {0})",
    "DivisorSigma": "divisor_sigma({1}, {0})",
    "Gamma": "gamma_upper({0}, {1})",
    "ArcTan": "arg(({0}) + I*({1}))",
}


def _translated(name: str, known: Iterable[str]) -> str | None:
    """Return our way to write the same thing. A name that is merely similar is not that."""
    names = {word.lower().replace("_", ""): word for word in known}
    plain = name.lower().replace("_", "")
    shortened = re.sub("^ar(?=c?(sin|cos|tan)h?$)c?", "a", plain)
    return _FALSE_FRIENDS.get(name) or _OURS.get(plain) or names.get(plain) or names.get(shortened)


def for_a_name(name: str, known: Collection[str]) -> str:
    """Return "; did you mean …?" for a name that is not known, or ""."""
    found = _translated(name, known)
    return f"; did you mean '{found}'?" if found else suggestion(name, known)


def for_brackets(name: str, arguments: list[str], known: Collection[str]) -> str:
    """Return advice for Name[arguments], where the name is not known."""
    if name in _OF_TWO and len(arguments) == 2:
        return f"; did you mean '{_OF_TWO[name].format(*arguments)}'?"
    found = _translated(name, known)
    if found and found.isidentifier() and name[0].isupper():
        return f"; did you mean '{found}({', '.join(arguments)})'?"
    return for_a_name(name, known)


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
    if found := re.search(rf"({number})\s*%\s*(?:$|[),*/])", code):
        return f"; write {found[1]}/100 for {found[1]}%"
    return ""
