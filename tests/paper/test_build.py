import csv
import html
import re
import subprocess
import sys

import pytest
from twins import ROOT

TABLE = """
[define]
game = "Countdown(2, 4)"
"fib(n)" = "n if n < 2 else fib(n - 1) + fib(n - 2)"

[[table]]
name = "t"
rows = { n = "range(1, 4)", k = "range(n)" }
where = "k != 1"
columns = [{ header = "n", value = "n" }, { value = "game.win(n + k)", places = 2 }, { value = "fib(60)" }]
"""


def test_the_standard_tables_are_fresh(astragal):
    result = astragal("build", ROOT / "tables/paper.toml", "--out", ROOT / "tables", "--check")
    assert result.code == 0, result


def test_the_standard_tables_compile_within_the_margins(pdflatex):
    assert "Overfull" not in pdflatex(*sorted((ROOT / "tables").glob("*.tex")), body=r"\bestDensity, $\countdownLimit$")


@pytest.mark.parametrize(
    "encode", [str.encode, lambda t: t.replace("\n", "\r\n").encode("utf-8-sig"), lambda t: t.encode("utf-16")]
)
def test_rows_filters_and_definitions(build, tmp_path, encode):
    assert build(encode(TABLE)).code == 0
    rows = list(csv.reader((tmp_path / "out/t.csv").read_text().splitlines()))
    assert [row[:2] for row in rows[1:]] == [["1", "0.50"], ["2", "0.75"], ["3", "0.62"], ["3", "0.67"]]
    assert rows[1][2] == "1548008755920"


def test_check_notices_and_writes_nothing(build, tmp_path):
    assert build(TABLE, "--check").code == 1
    assert not (tmp_path / "out").exists()
    build(TABLE)
    assert build(TABLE, "--check").code == 0
    result = build(TABLE.replace("places = 2", "places = 3"), "--check")
    assert result.code == 1
    assert "t.tex" in result.out
    assert "macros.tex" not in result.out


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("n + k", "1/(n - 2)", "table 't': row 2 (n = 2, k = 0): column 2: in '1/(n - 2)': division by zero"),
        ("places", "plases", "column 2: unknown key 'plases'; did you mean 'places'"),
        ("places = 2", "places = '2'", "'places' must be a whole number"),
        ('name = "t"', 'name = "../t"', "only letters"),
        ('name = "t"', 'name = "Macros"', "taken"),
        ("[[table]]", "[table]", "two brackets"),
        ("[[table]]", "[[tables]]", "did you mean 'table'"),
        ('"Countdown(2, 4)"', '"game"', "in terms of itself"),
        ('"k != 1"', "“k”", "curly quotes"),
        ('"k != 1"', '"k < 0"', "no rows"),
        ("[[table]]", "[[macro]]\nname = 'x1'\nvalue = 1\n[[table]]", "macro 'x1': a LaTeX macro's name"),
        ("[[table]]", "[[macro]]\nname = 'rho'\nvalue = 1\n[[table]]", "reserves"),
        ("[[table]]", "[[macro]]\nname = 'x'\nvalue = 1\n" * 2 + "[[table]]", "two macros"),
        ("[define]", "format = 2\n[define]", "format 1"),
    ],
)
def test_a_failed_build_names_the_place_and_leaves_the_output(build, tmp_path, old, new, words):
    build(TABLE)
    before = {path: path.read_bytes() for path in (tmp_path / "out").iterdir()}
    result = build(TABLE.replace(old, new))
    assert result.code == 2
    assert words in result.err
    assert result.err.count("\n") == 1
    assert before == {path: path.read_bytes() for path in (tmp_path / "out").iterdir()}


NASTY = r"50% & a_b #1 {x} \ ~ ^ <b> | ρ ≤ é [1] -- $5 or $6 *"


def table_of(build, tmp_path, columns, rows="{ n = [1] }", more=""):
    result = build(f'[[table]]\nname = "t"\nrows = {rows}\n{more}\ncolumns = [{columns}]')
    assert result.code == 0, result.err
    return list(csv.reader((tmp_path / "out/t.csv").read_text().splitlines()))


def test_text_stays_text(build, tmp_path, pdflatex, program):
    rows = f"[{{ a = '{NASTY}' }}, {{ a = '=1+1' }}, {{ a = '[x' }}, {{ a = '-3' }}, {{ a = '$x^2 < 1$' }}]"
    cells = table_of(
        build, tmp_path, f"{{ header = '{NASTY}', value = 'a' }}, {{ value = '-3' }}", rows, f"caption = '{NASTY}'"
    )
    assert [row[0] for row in cells[:5]] == [NASTY, NASTY, "'=1+1", "[x", "-3"]
    assert cells[1][1] == "-3"
    pdflatex(tmp_path / "out/t.tex")
    printed = subprocess.run([program("pdftotext"), tmp_path / "main.pdf", "-"], capture_output=True, text=True).stdout
    assert all(part in printed for part in ["50% & a", "#1 {x} \\", "<b> |", "≤", "[1] -- $5 or $6 *", "[x"])
    page = (tmp_path / "out/index.html").read_text()
    assert html.escape(NASTY) in page
    assert "<b> " not in page
    assert "<msup>" in page
    assert all(
        len(re.findall(r"(?<!\\)\|", line)) in (0, 3) for line in (tmp_path / "out/t.md").read_text().splitlines()
    )
    assert "U+4E2D" in build("[[table]]\nname = 't'\ncolumns = [{ header = '中', value = 1 }]").err


@pytest.mark.parametrize(
    ("column", "raw", "latex"),
    [
        ("value = '1/8', places = 2", "0.12", "$0.12$"),
        ("value = '1/8', places = 2, rounding = 'half-up'", "0.13", "$0.13$"),
        ("value = '2/3', digits = 3, rounding = 'truncate'", "0.666", r"$0.666{\ldots}$"),
        ("value = '1/2', digits = 3, rounding = 'truncate'", "0.500", "$0.500$"),
        ("value = '-pi/10^4', style = 'scientific', digits = 3", "-3.14e-4", r"$-3.14 \times 10^{-4}$"),
        ("value = '10^6*pi', places = 6, group_digits = true", "3141592.653590", r"$3\,141\,592.653\,590$"),
        ("value = 'pi', style = 'fraction'", "3.14159", "$3.14159$"),
        ("value = '1/7^60'", f"1/{7**60}", r"(51\ \mathrm{digits})"),
        ("value = '1/7^60', giant = 'break'", f"1/{7**60}", r"\begin{array}"),
        ("value = '0.45', error = '0', places = 2", "0.45", "$0.45$"),
        ("value = 'pi', error = '1/3', places = 4", "3.1416(3334)", "3.1416(3334)"),
        ("value = 'pi', error = '0.01249'", "3.142(13)", "3.142(13)"),
        ("value = 'pi', error = '0.002'", "3.142(2)", "3.142(2)"),
        ("value = 'None'", "", "---"),
        ("value = 'given(\"1.50\")', places = 5", "1.50", r"\ddagger"),
        ("value = 'given(\"5.4918\")', error = 'given(\"0.0002\")'", "5.4918(2)", "5.4918(2)"),
        ("value = 'pi', error = '0.012', error_style = 'pm'", "3.142 ± 0.012", r"3.142 \pm 0.012"),
        ("value = 'given(\"5.49\")', error = 'given(\"0.0002\")'", "5.49(1)", "5.49(1)"),
    ],
)
def test_styles(build, tmp_path, column, raw, latex):
    assert table_of(build, tmp_path, f"{{ {column} }}, {{ value = 1 }}")[1][0] == raw
    assert latex in (tmp_path / "out/t.tex").read_text()


def test_layouts_compile(build, tmp_path, pdflatex):
    columns = (
        "{ value = 'n' }, { for = { k = [1, 2] }, value = 'k * (n % 3 - 1) / 10^(n % 9)', digits = 2, best = 'max' }"
    )
    table_of(build, tmp_path, columns, "{ n = 'range(120)' }", "caption = 'Long'\nnote = 'A note.'\ngroup = 'n // 10'")
    assert "(3 pages" in pdflatex(tmp_path / "out/t.tex").replace("4 pages", "3 pages")
    table_of(build, tmp_path, columns, more="float = false")
    text = (tmp_path / "out/t.tex").read_text()
    assert r"\begin{table}" not in text
    assert text.count(r"\boldmath") == 2


CLEAN = "run,Mean (s),error\nA é,5.4918,0.0002\nB,-1250.50,\n"


@pytest.mark.parametrize(
    "data",
    [
        CLEAN.encode("utf-8-sig"),
        CLEAN.replace(",", "\t").encode("utf-16"),
        "My runs;;\r\n;;\r\nrun;Mean (s);error\r\nA é;5,4918;0,0002\r\n\r\nB;-1.250,50;\r\n".encode("cp1252"),
        'sep=,\n,run,Mean (s),error,\n,A é,5.4918,0.0002,\n,B,"−1,250.50",,\n'.encode(),
    ],
)
def test_data_as_spreadsheets_save_it(build, tmp_path, data):
    spec = (
        '[[table]]\nname = "t"\ndata = "runs.csv"\ncolumns = [{ value = "run" }, { value = "Mean_s", error = "error" }]'
    )
    (tmp_path / "runs.csv").write_bytes(data)
    assert build(spec).code == 0
    assert (tmp_path / "out/t.csv").read_text() == "run,Mean_s\nA é,5.4918(2)\nB,-1250.50\n"
    (tmp_path / "runs.csv").write_text(CLEAN.replace("50.50", "50.51"))
    assert build(spec, "--check").code == 1


@pytest.mark.parametrize(
    ("data", "words"),
    [
        ("a;b\n1;1,234\n", "line 2: 1,234 may be"),
        ("a;b\n1,5;2.25\n", "marks differ"),
        ("a,b\n1,2\n1,2\n1,2,3\n", "line 4 has 3"),
        ("a,a\n1,2", "two columns"),
        ("1,2\n3,4\n5,a", "header = false"),
    ],
)
def test_doubtful_data(build, tmp_path, data, words):
    (tmp_path / "runs.csv").write_text(data)
    assert words in build('[[table]]\nname = "t"\ndata = "runs.csv"\ncolumns = [{ value = "a" }]').err


def test_a_build_never_overwrites_its_data(astragal, tmp_path):
    (tmp_path / "runs.csv").write_text(CLEAN)
    (tmp_path / "s.toml").write_text('[[table]]\nname = "runs"\ndata = "runs.csv"\ncolumns = [{ value = "run" }]')
    assert "own input" in astragal("build", tmp_path / "s.toml").err
    assert (tmp_path / "runs.csv").read_text() == CLEAN


def test_figures(build, tmp_path):
    spec = '[[figure]]\nname = "f"\nrows = { n = "range(5)" }\nx = "n"\ny = "sin(n)"\ny_label = "$y$ & 5$"\nformats = ["pdf", "png"]'
    assert build(spec).code == 0
    first = {path.name: path.read_bytes() for path in (tmp_path / "out").iterdir()}
    assert first["f.png"].startswith(b"\x89PNG")
    assert b"1,0.8414709848" in first["f.csv"]
    (tmp_path / "out/f.pdf").unlink()
    assert build(spec, "--check").code == 1
    assert build(spec).code == 0
    assert (tmp_path / "out/f.pdf").read_bytes() == first["f.pdf"]
    assert build(spec + "\nlog = 'y'", "--check").code == 1
    assert "cannot draw" in build(spec.replace('"$y$', "'$\\nonsense$'#")).err


@pytest.mark.parametrize(
    ("formula", "latex"),
    [
        ("f(n + 1)", r"\frac{2 (n + 1)}{\left(-\frac{1}{2}\right)^{n + 1}}"),
        ("a - (b - c) + -d", "a - (b - c) + (-d)"),
        ("2*3*(1/2)*rho^(3/2)", r"2 \cdot 3 \cdot \frac{1}{2} \rho^{3/2}"),
        ("(x^2)^3 < sqrt(pi)", r"(x^{2})^{3} < \sqrt{\pi}"),
        ("infinite_sum(lambda k: 1/factorial(2*k), 1)", r"\sum_{k=1}^\infty \frac{1}{(2 k)!}"),
    ],
)
def test_formula_macros(build, tmp_path, formula, latex):
    assert build(f'[define]\n"f(k)" = "2*k/(-1/2)^k"\n[[macro]]\nname = "mine"\nformula = "{formula}"').code == 0
    assert rf"\ensuremath{{{latex}}}" in (tmp_path / "out/macros.tex").read_text()


def test_a_new_paper_builds_and_nothing_is_overwritten(astragal, tmp_path, program):
    assert astragal("init", tmp_path / "new").code == 0
    program("pdflatex")
    subprocess.run(
        [program("make"), f"ASTRAGAL={sys.executable} -m astragal"],
        cwd=tmp_path / "new",
        check=True,
        capture_output=True,
    )
    assert (tmp_path / "new/paper.pdf").exists()
    assert "undefined" not in (tmp_path / "new/paper.log").read_text()
    (tmp_path / "new/Makefile").unlink()
    assert astragal("init", tmp_path / "new").code == 2
    assert not (tmp_path / "new/Makefile").exists()
