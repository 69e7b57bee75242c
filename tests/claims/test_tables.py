"""A claim finds its column in a table of any shape, and the other cells mean what they print."""

import pytest

from astragal import Table, check

pytestmark = pytest.mark.filterwarnings("ignore:it may be too wide")

N = {"value": "n"}


@pytest.fixture
def built(tmp_path):
    def of(columns, form="tex", **keys):
        keys = {"rows": {"n": [1, 2, 3]}} | keys
        Table(name="t", caption="T", columns=columns, **keys).save(tmp_path / f"t.{form}")
        return tmp_path / ("t.csv" if form == "csv" else "t.tex#tab:t")

    return of


@pytest.fixture
def typed(tmp_path):
    def of(body, kind="tabular"):
        table = rf"\begin{{table}}\label{{t}}\begin{{{kind}}}{{cccc}} {body} \end{{{kind}}}\end{{table}}"
        (tmp_path / "p.tex").write_text(table)
        return tmp_path / "p.tex#t"

    return of


def judged(data, column, value, **keys):
    return check([{"data": str(data), "column": column, "value": value, **keys}])[0]


def assert_judges(data, column, value, count=3, **keys):
    right, wrong = (judged(data, column, formula, **keys) for formula in (value, f"({value}) + 1"))
    assert (right.verdict, right.detail.split()[0]) == ("checked", str(count)), right
    assert wrong.detail.startswith(f"{count} of {count} cells are wrong"), wrong


@pytest.mark.parametrize("form", ["csv", "tex"])
@pytest.mark.parametrize(
    "keys",
    [
        {"error": "0.21"},
        {"error": "0.21", "error_style": "pm"},
        {"error": "0.21", "siunitx": True},
        {"error": "0.21", "style": "scientific", "error_style": "pm"},
        {"error": "0.21", "style": "percent"},
        {"places": 2, "rounding": "truncate"},
    ],
)
def test_a_variable_is_the_value_that_was_printed(built, form, keys):
    columns = [{"header": "t", "value": "25.35*n + 1/3000", **keys}, {"header": "D", "value": "50.7*n", "places": 2}]
    assert_judges(built(columns, form), "D", "2*t", 2, where="t > 30")


@pytest.mark.parametrize("form", ["csv", "tex"])
def test_labels_stay_text(built, form):
    labels = ["A", "G", "I", "e", "pi", "1-5", "2j", "007", "-c", "a--b", "x_1 & 5%", "µ<é", "$k$-means", "(1,2)"]
    rows = [{"name": name, "k": k} for k, name in enumerate(labels)]
    value = f"sum(j for j, label in enumerate({labels}) if name == label)"
    assert_judges(built([{"value": "name"}, {"value": "k"}], form, rows=rows), "k", value, len(labels))


@pytest.mark.parametrize("form", ["csv", "tex"])
def test_a_truth_value_as_a_variable(built, form):
    columns = [{"header": "even", "value": "n % 2 == 0"}, {"header": "v", "value": "n % 2"}]
    assert_judges(built(columns, form), "v", "0 if even else 1")


@pytest.mark.parametrize("form", ["csv", "tex"])
@pytest.mark.parametrize("header", ["2023", "-1", r"$\chi^2$", "Time (µs)", "Acc. (%)", "R_0 & x", "m²", "naïve <1"])
def test_a_header_names_its_column(built, form, header):
    data = built([N, {"header": "1", "value": "n/7"}, {"header": header, "value": "n/2"}], form)
    assert_judges(data, header, "n/2")
    assert_judges(data, "n", f"2*row[{header!r}]")


def test_a_header_as_a_variable(built):
    data = built([{"header": "Größe", "value": "n"}, {"header": "Time (µs)", "value": "n/2"}])
    assert_judges(data, "Time_µs", "Größe/2")
    assert_judges(data, "Größe", "2*Time_µs")


@pytest.mark.parametrize(("keys", "column"), [({}, "2"), ({"header": "$d$"}, "2"), ({"header": "$d$"}, "d: 2")])
def test_a_grid_is_read_as_it_stands(built, keys, column):
    data = built([N, {"for": {"d": [1, 2]}, "value": "n/d", "digits": 3, **keys}])
    assert_judges(data, column, "n/2")
    assert judged(data, column, "2/n").verdict == "false"
    assert "no column '3'" in judged(data, "3", "3/n").detail
    assert "no column '-2'" in judged(data, "-2", "n/2").detail


def test_groups_keep_their_columns_apart(built):
    sizes = {"Train": "n", "Test": "5*n"}
    columns = [
        {"header": h, "group": g, "value": f"{n}/{d}"} for g, n in sizes.items() for h, d in [("n", 1), ("M", 3)]
    ]
    data = built(columns)
    assert_judges(data, "Train: M", "Train_n/3")
    assert_judges(data, "Test_M", "5*Train_M")
    assert "'M' may be the column 'Train: M' or 'Test: M'" in judged(data, "M", "Train_n/3").detail
    assert "'n' may be the column 'Train: n' or 'Test: n'" in judged(data, "Test: M", "n/3").detail


@pytest.mark.parametrize("long", [False, True])
@pytest.mark.parametrize("columns", [[N], [N, {"value": "2*n"}], [N | {"group": "G"}, {"value": "2*n", "group": "G"}]])
def test_a_note_is_no_row(built, long, columns):
    assert_judges(built(columns, long=long, note="N 3", group="n"), "n", "n")


@pytest.mark.parametrize(
    ("body", "column", "value"),
    [
        (r"n & v \\ \cmidrule{1-1} \cmidrule{2-2} 1 & 2 \\ \midrule 2 & 4", "v", "2*n"),
        (r"\hline n & v \\ \hline 1 & 2 \\ \hline 2 & 4 \\ \hline", "v", "2*n"),
        (r"n & v \\ 1 & 2 \\ \hline n & v \\ 2 & 4", "v", "2*n"),
        (r"n & Time \\ & (s) \\ \midrule 1 & 2 \\ 2 & 4", "Time (s)", "2*n"),
        (r"n & v \\ \midrule \multicolumn{2}{l}{Part 1} \\ 1 & 2 \\ 2 & 4", "n", "v/2"),
        (r"n & \multicolumn{2}{c}{G} \\ \hline & $\chi^2$ & b \\ \hline 1 & 2 & 0 \\ 2 & 4 & 0", "chi_2", "2*n"),
        (r"\multirow{2}{*}{n} & \multicolumn{2}{c}{d} \\ & 1 & 2 \\ \hline 1 & 1 & 2 \\ 2 & 2 & 4", "2", "2*n"),
        (r"m & n & v \\ \multirow{2}{*}{A} & 1 & 2 \\ & 2 & 4", "v", "2*n if m == 'A' else 0"),
        (r"m & 2023 & 2024 \\ \midrule A & 1 & 5 \\ B & 2 & 6", "2024", "row['2023'] + 4"),
        (r"n & 1 & 2 \\ \midrule $\sigma^2$ & 1 & 4", "sigma_2", "n^2"),
        (r"x & v \\ $\pi$ & 3.14 \\ $e$ & 2.72", "v", "x"),
        (r"x & v \\ $G$ & 1 \\ $A$ & 2", "v", "1 if x == 'G' else 2"),
        (r"x & v \\ $e$ & 1 \\ $f$ & 2", "v", "1 if x == 'e' else 2"),
        (r"x & v \\ $1$--$5$ & 1 \\ 6--9 & 2", "v", "1 if x == '1–5' else 2"),
        (r"x & v \\ $1.5(2) + 0.5(1)i$ & 0.5 \\ $2 - i$ & -1", "v", "x.imag"),
    ],
)
def test_tables_that_people_type(typed, body, column, value):
    assert_judges(typed(body), column, value, 2)


def test_an_array_is_mathematics(typed):
    assert_judges(typed(r"x & \zeta(x) \\ 2^1 & 1.645 \\ \sqrt{9} & 1.202", "array"), "zeta_x", "zeta(x)", 2)


@pytest.mark.parametrize(
    ("body", "column", "value", "words"),
    [
        (r"n & 1 & 2 \\ v & 1 & 4", "n", "sqrt(v)", "heads both a row and a column"),
        (r"n & \multicolumn{2}{c}{v} \\ \hline 1 & 3 & 14", "v", "pi", "'v: column2' or 'v: column3'"),
        (r"n & v & v \\ 1 & 2 & 3", "v", "2", "'v: column2' or 'v: column3'"),
        (r"t & v \\ $45.6 \pm 0.1\%$ & 0.456", "v", "t", "may be relative"),
        (r"t & v \\ $1.5(2)\pi$ & 4.7", "v", "2*t", "is not a number"),
    ],
)
def test_what_is_ambiguous_is_refused(typed, body, column, value, words):
    found = judged(typed(body), column, value)
    assert (found.verdict, words in found.detail) == ("error", True), found
