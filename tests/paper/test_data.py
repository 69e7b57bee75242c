"""An author's own data: each decimal is the one that was typed, and no row is lost in silence."""

import csv
import decimal
import json
from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from astragal import InputError, Table

MODES = {"nearest": decimal.ROUND_HALF_EVEN, "half-up": decimal.ROUND_HALF_UP, "truncate": decimal.ROUND_DOWN}
decimals = st.builds(lambda n, places: Decimal(n).scaleb(-places), st.integers(-99999, 99999), st.integers(1, 6))


def cells(table):
    return list(csv.reader(table.csv().splitlines()))[1:]


@pytest.fixture
def table(tmp_path):
    def of(text, *columns, **keys):
        (tmp_path / "d.csv").write_bytes(text.replace(" / ", "\n").encode() if isinstance(text, str) else text)
        columns = [{"value": column} if isinstance(column, str) else column for column in columns]
        return Table(data=str(tmp_path / "d.csv"), columns=columns, **keys)

    return of


@given(st.lists(decimals, min_size=1, max_size=30), st.integers(0, 5), st.sampled_from(list(MODES)))
def test_rounding_is_ordinary_and_never_pads(table, values, places, mode):
    style = {"places": places, "rounding": mode}
    text = "\n".join(["x", *(f"{x:f}" for x in values)])
    rows = cells(table(text, "x", {"value": "x", **style}, {"value": "3*x", **style}, "x*x - x"))
    for x, (typed, rounded, tripled, computed) in zip(values, rows, strict=True):
        assert typed == f"{x:f}"
        unit = Decimal(1).scaleb(-min(places, -x.as_tuple().exponent))
        assert rounded == f"{x.quantize(unit, MODES[mode]) + 0:f}"
        assert tripled == f"{(3 * x).quantize(Decimal(1).scaleb(-places), MODES[mode]) + 0:f}"
        assert "/" not in computed
        assert Decimal(computed) == x * x - x


@pytest.mark.parametrize(
    ("row", "keys", "raw", "latex"),
    [
        ("0.55,", {"places": 1}, "0.6", "0.6"),
        ("0.50,", {"places": 4}, "0.50", "0.50"),
        ("0.000,", {"digits": 2}, "0.000", "0.000"),
        ("4.3e-4,", {}, "4.3e-4", r"4.3 \times 10^{-4}"),
        ("4.36E-04,", {"digits": 2}, "4.4e-4", r"4.4 \times 10^{-4}"),
        ("4.36e-4,", {"places": 5}, "0.00044", "0.00044"),
        ("1.2345678e7,", {"places": 0}, "1.2345678e7", r"1.2345678 \times 10^{7}"),
        ("1.2345678e5,", {"places": 1}, "123456.8", "123456.8"),
        ("1.2345 E-5,", {"digits": 2}, "1.2e-5", r"1.2 \times 10^{-5}"),
        ("1.5*^-7,", {}, "1.5e-7", r"1.5 \times 10^{-7}"),
        ("0.00000001,", {}, "0.00000001", "0.00000001"),
        ("45.6%,", {}, "45.6%", r"45.6\%"),
        ("0.456,", {"style": "percent"}, "45.6%", r"45.6\%"),
        ("0.75,", {"style": "fraction"}, "3/4", "3/4"),
        ("0.5,3", {"value": "x/e"}, "0.166667", "0.166667"),
        ("1,3", {"value": "x/e"}, "1/3", "1/3"),
        ("76.35,0.2", {"error": "e", "error_style": "pm"}, "76.4 ± 0.2", r"76.4 \pm 0.2"),
        ("0.9,0.03", {"error": "e", "error_style": "pm"}, "0.9 ± 0.03", r"0.9 \pm 0.03"),
        ("0.912,0.02", {"error": "e", "places": 3}, "0.912(20)", "0.912(20)"),
        ("6.022e23,3e20", {"error": "e"}, "6.022(3)e23", r"6.022(3) \times 10^{23}"),
        ("6.022e23,3e20", {"value": "2*x", "error": "e"}, "1.2044(3)e24", r"1.2044(3) \times 10^{24}"),
        ("6.022e23,3e20", {"error": "e", "error_style": "pm"}, "(6.022 ± 0.003)e23", r"(6.022 \pm 0.003) \times"),
        ("2.5,NA", {"error": "e"}, "2.5", "2.5"),
        ("42924e28,", {"style": "text"}, "42924e28", "42924e28"),
        ("+0012,", {"style": "text"}, "+0012", "+0012"),
    ],
)
def test_a_cell(table, row, keys, raw, latex):
    result = table(f"x,e / {row}", {"value": "x"} | keys)
    assert cells(result) == [[raw]]
    assert latex in result.latex()
    assert "‡" not in result.markdown()


@given(decimals, st.integers(-9, 12), st.integers(0, 9))
def test_places_round_a_decimal_with_an_exponent(table, significand, power, places):
    typed = f"{significand:f}e{power}"
    [[shown]] = cells(table(f"x / {typed}", {"value": "x", "places": places}))
    assert Decimal(shown) == round(Decimal(typed), places)


def test_decimals_compare_and_group_exactly(table):
    data = "lr,a,b / 0.01,0.91,0.92 / 1e-2,0.90,0.9 / 0.1,NA,0.5"
    columns = [{"value": name, "best": "max"} for name in "ab"]
    assert "| 0.91 | **0.92** |\n| **0.90** | **0.9** |\n| NA | **0.5** |" in table(data, *columns).markdown()
    assert table(data, "a", group="lr").latex().count(r"\midrule") == 2
    assert cells(table(data, "a", where="lr == 0.01")) == [["0.91"], ["0.90"]]


def test_a_column_of_text_competes_as_numbers_and_groups_as_text(table):
    columns = [{"value": "a", "style": "text", "best": "max"}, {"value": "b", "best": "max"}]
    result = table("a,b / 3.10,3.05 / 3.1,Inf", *columns, group="a")
    assert "| **3.10** | 3.05 |\n| 3.1 | **∞** |" in result.markdown()
    assert result.latex().count(r"\midrule") == 2


def test_python_functions_see_decimals_and_their_own_floats(table):
    assert cells(table("a,b / 0.55,0.02", {"header": "", "value": lambda a, b: f"{a} ({b})"})) == [["0.55 (0.02)"]]
    rows = [{"a": 0.1}, {"a": 0.55}]
    columns = [{"header": "", "value": lambda a: a, "places": 1}]
    assert cells(Table(rows=rows, columns=columns, where=lambda a: a not in {0.1})) == [["0.6"]]


def test_inline_rows_are_read_alike():
    rows = [{"x": 0.55}, {"x": Decimal("0.50")}, {"x": 1}, {"x": float("nan")}]
    assert cells(Table(rows=rows, columns=[{"value": "x", "places": 1}])) == [["0.6"], ["0.5"], ["1"], [""]]


@pytest.mark.parametrize(
    ("text", "columns", "keys", "expected"),
    [
        (",p / d4,1/2 / d6,1/3", ["column1", "p"], {}, "d4 1/2; d6 1/3"),
        ("mean / NA / 2.5", ["mean"], {}, "NA; 2.5"),
        ("Results / mean / 2.5", ["mean"], {}, "2.5"),
        ("# seed=3, games=1000 / n,mean / 1,2.5", ["n", "mean"], {}, "1 2.5"),
        ("# seed=3, games=1000 / mean / 2.5", ["mean"], {}, "2.5"),
        ("# n,mean / 1,2.5", ["n", "mean"], {}, "1 2.5"),
        ("#,mean / 1,2.5", ["row['#']", "mean"], {}, "1 2.5"),
        ("Results, final / n,mean / 1,2.5", ["mean"], {}, "2.5"),
        ("name,x / #1 seed, / #N/A, / # a remark / b,2", ["name"], {}, "#1 seed; #N/A; b"),
        ("d4,0.5 / d6,0.25", ["column1"], {"header": False}, "d4; d6"),
        ("a,b / c,d / 1,2", ["c"], {"header": 2}, "1"),
        ("name,2023,2024 / a,10,20", ["row['2023']"], {}, "10"),
        ("name,2023 / a,1.5", ["name"], {}, "a"),
        ('dice,p / "4,6",0.5', ["dice", "p"], {}, "4,6 0.5"),
        ('dice,p / "4,6",1/2', [{"value": "dice", "style": "text"}, "p"], {}, "4,6 1/2"),
        ('x,y / "4,6","0,25"', ["x", "y"], {}, "4.6 0.25"),
        ('a,b / "two / lines",1 / "c",2', ["a"], {}, "two\nlines; c"),
        ("Time (µs),π / 1.5,2", ["Time_µs", "Time_μs", "π"], {}, "1.5 1.5 2"),
        ("ok,v / True,1 / False,2 / FALSE,3", ["v"], {"where": "ok"}, "1"),
        ("ok,v / True,1 / False,2 / FALSE,3", ["ok"], {"where": "ok == False"}, "False; FALSE"),
        ("ok,v / True,1 / False,2", ["v"], {"where": "ok != 'True'"}, "2"),
        ("p / 0.5 / 1/3", ["p"], {}, "0.5; 1/3"),
        ('dice,v / "4,6",0.5 / "4,100",0.6', ["dice"], {}, "4,6; 4,100"),
        ("colour / #ff0000 / #00ff00", ["colour"], {}, "#ff0000; #00ff00"),
        ("# n,mean / # second comment / 1,2.5", ["n", "mean"], {}, "1 2.5"),
        ("# n mean /   1  2.5 / # a late remark / 10 3.5 ", ["n", "mean"], {"separator": " "}, "1 2.5; 10 3.5"),
        ("(q;q),1 / (a;q),2", ["column1"], {"header": False, "separator": ","}, "(q;q); (a;q)"),
        ("lambda / 2", ["row['lambda']"], {}, "2"),
        ("ϕ,φ / 1,2", ["ϕ", "φ"], {}, "1 2"),
        ("id,x / 42924e28,1 / a3f,2", ["x"], {"where": "id == '42924e28'"}, "1"),
        ("name\nGarçon".encode("mac-roman"), ["name"], {"encoding": "mac-roman"}, "Garçon"),
    ],
)
def test_every_row_is_read(table, text, columns, keys, expected):
    rows = list(csv.reader(table(text, *columns, **keys).csv().splitlines(keepends=True)))[1:]
    assert "; ".join(map(" ".join, rows)) == expected


@pytest.mark.parametrize(
    ("text", "value", "keys", "words"),
    [
        ("d4,0.5 / d6,0.25", "d4", {}, "line 1 looks like data.*header = false"),
        ('dice,p / "4,6",1/2', "dice", {}, 'line 2: "4,6" may be.*set decimal'),
        ('a,b / 1,2 / "x,3 / y,4', "a", {}, "line 3: a quote"),
        ('a,b / "x,3 / "y",4', "a", {}, "line 2: a quote"),
        ("t (s),t [s] / 1,2", "t_s", {}, r'write row\["t \(s\)"\]'),
        ("n mean / 1 2.5", "n", {}, "columns 'n mean'; if they are misread, set 'header' or 'separator'"),
        ("base,0 / ours,2.5", "column1", {}, "columns 'base', '0'; if they are misread, set 'header'"),
        ("a\tb / 1\t5\t6 / 2\t7\t8", "a", {}, "line 2 has 3 cells and the header has 2"),
        ("b / 2 / NA", "b", {"where": "b > 1"}, r"row 2 \(b = NA\): where: .*'NA' is not a number"),
        ("a / 1", "a", {"separator": "ab"}, "one character"),
        ("a / 1", "a", {"header": 7}, "no row starts on that line"),
        ("a / 1", "a", {"encoding": "klingon"}, "'encoding' is 'klingon'"),
    ],
)
def test_what_is_ambiguous_names_its_line_and_key(table, text, value, keys, words):
    with pytest.raises(InputError, match=words):
        table(text, value, **keys)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("k,t / a,1.5 / b,2 / Total,3.5", "line 4 looks like totals"),
        ("k,t / 1,1.5 / 2,2 / ,3.5", "line 4 looks like totals"),
        ("k,t / a,1.5 / b,2 / Avg.,1.75", "line 4 looks like totals"),
        ("k,t / a,1.5 / # seed=3, games=9 / b,2", "line 3 looks like a comment"),
        ("k,t / ,s / a,1.5 / b,2", "line 2 looks like units"),
    ],
)
def test_totals_and_units_are_data_with_a_warning(table, text, words):
    with pytest.warns(UserWarning, match=words):
        assert len(cells(table(text, "t"))) == 3


def test_a_constant_in_place_of_a_column_is_warned_of(table):
    with pytest.warns(UserWarning, match="the data has no column 'e'"):
        table("x,E / 2.0,0.1", {"value": "x", "error": "e"})


def test_a_build_accounts_for_every_line(build, tmp_path):
    (tmp_path / "d.csv").write_text("My runs\n\nk,t\na,1\n# late\nb,2\nk,t\nTotal,3\n")
    spec = '[[table]]\nname = "t"\ndata = "d.csv"\ncolumns = [{ value = "t" }]\n'
    result = build(spec)
    assert f"read 3 rows from {tmp_path / 'd.csv'}; the header is line 3; passed over lines 1, 5, 7\n" in result.out
    assert result.err.startswith("astragal: warning: ")
    assert set(json.loads(build(spec, "--json").out)) == {"written", "read", "warnings"}
    result = build(spec + "where = \"k != 'Total'\"")
    assert "'where' keeps 2" in result.out
    assert result.err == ""
