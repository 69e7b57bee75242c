import csv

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


@pytest.fixture
def build(astragal, tmp_path):
    def run(text, *flags):
        (tmp_path / "spec.toml").write_bytes(text.encode() if isinstance(text, str) else text)
        return astragal("build", tmp_path / "spec.toml", "--out", tmp_path / "out", *flags)

    return run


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
    assert build(TABLE, "--check").code == 1 and not (tmp_path / "out").exists()
    build(TABLE)
    assert build(TABLE, "--check").code == 0
    result = build(TABLE.replace("places = 2", "places = 3"), "--check")
    assert result.code == 1 and "t.tex" in result.out and "macros.tex" not in result.out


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
    assert result.code == 2 and words in result.err and result.err.count("\n") == 1
    assert before == {path: path.read_bytes() for path in (tmp_path / "out").iterdir()}
