import inspect

import pytest

from astragal import InputError, Table
from astragal.language.syntax import Source
from astragal.language.typeset import typeset
from astragal.language.vocabulary import VOCABULARY
from astragal.paper.html import to_html

FORMULAS = {
    "eta(2)^5": r"\eta(2\tau)^{5}",
    "eta_quotient({1: -1, 2: 2})": r"\frac{\eta(2\tau)^{2}}{\eta(\tau)}",
    "log(k, 2)": r"\log_{2}(k)",
    "log(k, base=2)": r"\log_{2}(k)",
    "theta3()": r"\theta_{3}(q)",
    "rising(a, n)": "(a)_{n}",
    "rising(1/2, n)": r"\left(\frac{1}{2}\right)_{n}",
    "gamma(1/4)": r"\Gamma\!\left(\frac{1}{4}\right)",
    "binomial(n, k)": r"\binom{n}{k}",
    "pochhammer(a, n=3)": "(a;q)_{3}",
    "euler()": r"(q;q)_\infty",
    "euler(1)[5]": r"[q^{5}]\,(q;q)_\infty",
    "sum(k for k in range(1, n + 1))": r"\sum_{k=1}^{n} k",
    "2*sum(k + 1 for k in range(n))": r"2 \sum_{k=0}^{n - 1} (k + 1)",
    "sum(k for k in range(5))*x": r"\left(\sum_{k=0}^{4} k\right) x",
    "prod(p for p in range(3, 10, 2))": r"\prod_{3 \le p \le 9,\ p \equiv 3\ (\mathrm{mod}\ 2)} p",
    "hypergeometric([a, b], [c], z)": "{}_{2}F_{1}(a, b; c; z)",
    "limit(lambda x: x^x, 0, side='+')": r"\lim_{x \to 0^{+}} x^{x}",
    "prime_sum(lambda p: 1/p^2, 3)": r"\sum_{p \ge 3\ \mathrm{prime}} \frac{1}{p^{2}}",
    "finite_sum(lambda j: j, 1, n)": r"\sum_{j=1}^{n} j",
    "continued_fraction(lambda n: 2*n, lambda m: m)": r"\left.2 n\right|_{n=0} + \mathop{\mathrm{K}}_{n=1}^\infty \frac{n}{2 n}",
    "integral(sin, 0, pi/2)": r"\int_{0}^{\pi/2} \sin(x)\,d{x}",
    "qsum(lambda n: n^2, lambda k: k, 1)": r"\sum_{n=1}^\infty q^{n^{2}} n",
    "qsum(lambda n: n, lambda k: k*n)": r"\sum_{n'=0}^\infty q^{n'} n' n",
    "infinite_sum(g(k))": r"\sum_{k'=0}^\infty g(k)(k')",
    "k in [0, 1]": r"k \in \{0, 1\}",
    "sum(k for k in (1, 2))": r"\sum_{k \in \{1, 2\}} k",
    "sum(k for k in range(n - 1))": r"\sum_{k=0}^{n - 2} k",
    "sum(k for k in range(n + 3))": r"\sum_{k=0}^{n + 2} k",
    'given("5.49(2)")': r"\mbox{5.49(2)}",
    "n % 2 + 1": r"(n \bmod 2) + 1",
    "(-a + b)*c": "(-a + b) c",
    "x_1*ρ": r"x_{1} \rho",
}


@pytest.mark.parametrize("text", FORMULAS)
def test_formulas(text):
    assert typeset(Source(text), {}) == FORMULAS[text]


def sample_call(name, value):
    samples = {"upper": "[1/2, a]", "lower": "[]"} if name == "hypergeometric" else {}
    samples |= dict.fromkeys(["f", "term", "factor", "exponent", "coefficient"], "lambda k: 1/k")
    samples |= {"items": "[k^2 for k in range(n)]", "powers": "{1: 2}"}
    try:
        parameters = inspect.signature(value).parameters.values()
    except (TypeError, ValueError):
        return name
    given = [samples.get(p.name, "a/2") for p in parameters if p.kind not in (p.KEYWORD_ONLY, p.VAR_KEYWORD)]
    return f"{name}({', '.join(given)})^2"


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("packages", ["", "amsmath"])
def test_the_whole_vocabulary_compiles_without_a_warning(pdflatex, tmp_path, packages):
    texts = [*FORMULAS, *(sample_call(name, value) for name, value in VOCABULARY.items())]
    Table(rows=[{"f": text} for text in texts], columns=[{"formula": "f"}]).save(tmp_path / "t.tex")
    assert "Warning" not in pdflatex(tmp_path / "t.tex", packages=packages)
    assert [text for text in texts if "<code>" in to_html(f"${typeset(Source(text), {})}$")] == []


def test_a_column_puts_in_its_row():
    rows = [{"n": -2, "f": "pi^2/6"}, {"n": 0.5, "f": ""}]
    table = Table(rows=rows, columns=[{"formula": "n^k"}, {"formula": "f"}])
    assert r"| $(-2)^{k}$ | $\frac{\pi^{2}}{6}$ |" in table.markdown()
    assert "| $0.5^{k}$ | — |" in table.markdown()


def test_what_is_put_in_is_not_captured_by_a_sum():
    formulas = {"f": (["n"], Source("sum(n*k for k in range(3))"))}
    assert typeset(Source("f(k + 1)"), formulas) == r"\sum_{k'=0}^{2} (k + 1) k'"
    assert typeset(Source("f(m)"), formulas) == r"\sum_{k=0}^{2} m\,k"
    assert typeset(Source("integral(lambda x: c/x, 1, 2)"), {}, {"c": "x"}) == r"\int_{1}^{2} \frac{x}{x'}\,d{x'}"


def test_a_range_that_falls_is_not_printed_as_one_that_rises():
    latex = typeset(Source("sum(k for k in range(10, 0, s))"), {}, {"s": -2})
    assert latex == r"\sum_{k \in \mathrm{range}(10, 0, -2)} k"


def test_a_definition_takes_only_its_own_arguments():
    with pytest.raises(InputError, match=r"p takes \(n\), but was given 2"):
        typeset(Source("p(1, 2)"), {"p": (["n"], Source("n + 1"))})


def test_a_missing_formula_is_no_fraction():
    assert "| N/A |" in Table(rows=[{"f": "N/A"}], columns=[{"formula": "f"}]).markdown()
