"""Whatever a table writes, a claim on that column reads; and it still catches a wrong cell."""

import pytest

from astragal import Table, check

pytestmark = pytest.mark.filterwarnings("ignore:it may be too wide")

COLUMNS = [
    ("-n/7", {"style": "percent"}),
    ("n/7", {"style": "percent", "error": "1/300", "error_style": "pm"}),
    ("n/7", {"style": "percent", "siunitx": True, "rounding": "truncate"}),
    ("exp(-20*n)", {"rounding": "truncate"}),
    ("exp(9*n)", {"style": "scientific", "error": "exp(6*n)", "error_style": "pm"}),
    ("1000*pi*n", {"digits": 2, "error": "30"}),
    ("sqrt(n)", {"best": "max"}),
    ("pi^(3*n)", {"wrap": 0.3, "digits": 30}),
    ("pi^(5*n)", {"places": 20, "group_digits": True}),
    ("factorial(20*n)", {}),
    ("factorial(20*n)", {"giant": "break"}),
    ("-1/factorial(20*n)", {}),
    ("sqrt(n) + I/n", {}),
    ("n/7 - I/n", {}),
    ("exp(I*(pi + n)) + exp(I*(pi - n))", {}),
    ("[inf, -inf][n % 2]", {}),
    ("n % 2 == 0", {}),
    ("[n/7, pi]", {}),
    ("range(n)", {}),
    ("['ab', '-c'][n % 2]", {}),
    ("[None, 1/3][n % 2]", {}),
]
COMPARED_AS_WRITTEN = [("1/euler(n)", {}), ("[n, [1, 2]]", {}), ("Battle(n, 2).simulate(100)", {})]


def judged(data, value, **keys):
    return check([{"data": str(data), "column": "v", "value": value, **keys}])[0]


@pytest.mark.parametrize("form", ["csv", "tex"])
@pytest.mark.parametrize(("value", "keys"), COLUMNS + COMPARED_AS_WRITTEN)
def test_a_claim_reads_what_a_table_writes(tmp_path, form, value, keys):
    columns = [{"value": "n"}, {"header": "v", "value": value, **keys}]
    Table(name="t", caption="T", rows={"n": [2, 3]}, columns=columns, missing="n.d.").save(tmp_path / f"t.{form}")
    data = tmp_path / ("t.csv" if form == "csv" else "t.tex#tab:t")
    assert judged(data, value).verdict == "checked"
    swapped = judged(data, f"(lambda n: {value})(5 - n)", where="n == 3")
    assert swapped.verdict == ("false" if (value, keys) in COLUMNS else "undecided")


@pytest.mark.parametrize("keys", [{}, {"style": "percent"}, {"style": "scientific"}])
def test_an_error_with_more_places_than_its_value(tmp_path, keys):
    rows = [{"x": 2.5, "dx": 0.00034}, {"x": -7.5, "dx": 0.00125}]
    columns = [{"value": "x"}, {"header": "v", "value": "x", "error": "dx", **keys}]
    Table(rows=rows, columns=columns).save(tmp_path / "t.csv")
    assert "(0.0" in (tmp_path / "t.csv").read_text()
    assert judged(tmp_path / "t.csv", "x + 0.0003").verdict == "checked"
    assert judged(tmp_path / "t.csv", "x + 0.0004").detail.startswith("1 of 2 cells are wrong: line 2")


def test_such_an_error_may_be_stated():
    verdicts = check([{"value": value, "stated": "2.5(0.034)"} for value in ("2.53", "2.54")])
    assert [v.verdict for v in verdicts] == ["rounded", "false"]


@pytest.fixture
def tabular(tmp_path):
    def of(*cells):
        rows = "".join(rf"{n} & {cell} \\" for n, cell in enumerate(cells, 1))
        table = rf"\begin{{table}}\label{{t}}\begin{{tabular}}{{cc}} n & v \\ {rows}\end{{tabular}}\end{{table}}"
        (tmp_path / "p.tex").write_text(table)
        return tmp_path / "p.tex#t"

    return of


@pytest.mark.parametrize(
    ("cells", "value", "keys", "verdict", "words"),
    [
        ([r"$\infty$", "1.645"], "zeta(n)", {}, "checked", "1 cell; rounded; passed over 1"),
        ([r"$\infty$"], "0/(n - 1)", {}, "error", "no cell to check"),
        (["1{,}000", "1{,}414"], "sqrt(n)", {}, "error", "may be a decimal or thousands"),
        (["1{,}000", "1{,}414"], "sqrt(n)", {"decimal": ","}, "checked", "rounded"),
        (["1{,}000", "0{,}500"], "1/n", {}, "checked", "rounded"),
        (["1{,}000", "1{,}000{,}000"], "1000^n", {}, "checked", "rounded"),
        ([r"$0.333\pi$"], "pi/3", {}, "undecided", "may be rounded"),
        ([r"$200 \pm 1\%$"], "201", {}, "error", "may be relative"),
        (["$1/0$"], "2", {}, "false", "1/0 should be 2"),
        (["yes", r"$\pi$"], "None", {}, "false", "2 of 2"),
        (["1 and 2"], "[1, 2]", {}, "undecided", "no plain list"),
        (["$i$"], "sqrt(-1)", {}, "error", "sqrt"),
        (["$1/2$"], "guess_product(1/euler(1)/2, 50)['products'][0]['coefficient']", {}, "checked", "agrees; rests on"),
    ],
)
def test_no_cell_gets_a_verdict_that_it_has_not_earned(tabular, cells, value, keys, verdict, words):
    found = judged(tabular(*cells), value, **keys)
    assert (found.verdict, words in found.detail) == (verdict, True), found
