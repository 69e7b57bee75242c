"""Macros from a data file, and figures with categories and error bars."""

import math

import pytest
from matplotlib.figure import Figure

from astragal.language.vocabulary import VOCABULARY
from astragal.paper.charts import draw_columns, draw_heatmap
from astragal.paper.plotting import PLOT_KEYS, compute_plot
from astragal.paper.spec import Entry, Setting

RUNS = "method,mean,se,area,id\nOld,5.40,0.4,EU,007\n=new,7.20,0.25,NA,1e3\n,1,1,EU,x\nLast,6,NA,EU,y\n"


@pytest.fixture(autouse=True)
def _runs(tmp_path):
    (tmp_path / "runs.csv").write_text(RUNS)


def macro(keys):
    return f'[[macro]]\nname = "best"\ndata = "runs.csv"\n{keys}\n'


@pytest.mark.parametrize(
    ("keys", "latex"),
    [
        ('value = "mean"', r"\ensuremath{7.20}"),
        ('value = "mean/2"', r"\ensuremath{3.6}"),
        ('value = "mean"\nerror = "se"\nheader = 1', r"\ensuremath{7.20(25)}"),
        ('value = "id"\nstyle = "text"', "1e3"),
    ],
)
def test_a_macro_from_a_cell(build, tmp_path, keys, latex):
    assert "'where' keeps 1" in build(macro(f'where = "mean > 7"\n{keys}')).out
    assert rf"\newcommand{{\best}}{{{latex}}}" in (tmp_path / "out/macros.tex").read_text()


def test_a_macro_needs_one_row(build):
    assert "macro 'best': a macro needs one row of the data, not 4" in build(macro('value = "mean"')).err
    assert "no rows that 'where' keeps" in build(macro('value = "mean"\nwhere = "mean > 9"')).err


def test_the_data_of_a_macro_is_not_overwritten(astragal, tmp_path):
    table = '[[table]]\nname = "runs"\ncolumns = [{ value = "1" }]'
    (tmp_path / "s.toml").write_text(macro('value = "mean"\nwhere = "mean > 7"') + table)
    assert "overwrite its own input" in astragal("build", tmp_path / "s.toml").err
    assert (tmp_path / "runs.csv").read_text() == RUNS


def test_equal_decimals_keep_their_own_spellings_through_a_function(build, tmp_path):
    table = '[[table]]\nname = "t"\nrows = [{ x = 0.5 }, { x = 0.500 }]\ncolumns = [{ value = "f(x)" }]'
    build(f'[define]\n"f(x)" = "x"\n{table}')
    assert (tmp_path / "out/t.csv").read_text() == "f(x)\n0.5\n0.500\n"


@pytest.fixture
def drawn(tmp_path):
    def axes_of(kind, **keys):
        keys = keys if "rows" in keys else {"data": "runs.csv", **keys}
        plot, _ = compute_plot(kind, Entry(keys, PLOT_KEYS), Setting(VOCABULARY, tmp_path))
        figure = Figure()
        (draw_heatmap if kind == "heatmap" else draw_columns)(figure, plot)
        return figure.axes[0]

    return axes_of


def error_bars(axes):
    """The x, the lower end and the upper end of each."""
    return [(s[0][0], s[0][1], s[1][1]) for lines in axes.collections for s in lines.get_segments() if len(s)]


def labels(axis):
    return [label.get_text() for label in axis.get_ticklabels()]


@pytest.mark.parametrize("kind", ["bars", "points", "curves"])
def test_categories_and_error_bars(drawn, kind):
    axes = drawn(kind, x="method", y="mean", error="se")
    assert labels(axes.xaxis) == ["Old", "=new", "Last"]
    assert error_bars(axes) == [pytest.approx((0, 5, 5.8)), pytest.approx((1, 6.95, 7.45))]


def test_numbers_as_categories(drawn):
    keys = {"rows": {"b": [8, 16, 1024]}, "x": "b", "y": "1/b"}
    axes = drawn("bars", categories="x", **keys)
    assert labels(axes.xaxis) == ["8", "16", "1024"]
    assert [bar.get_center()[0] for bar in axes.patches] == pytest.approx([0, 1, 2])
    assert [bar.get_center()[0] for bar in drawn("bars", **keys).patches] == pytest.approx([8, 16, 1024])
    assert labels(drawn("heatmap", categories="y", value="b", **keys).yaxis) == ["1/8", "1/16", "1/1024"]


def test_an_error_bar_stands_on_its_own_bar(drawn):
    axes = drawn("bars", x="method", curves=[{"value": "mean"}, {"value": "2*mean", "error": "se"}])
    assert error_bars(axes)[0] == pytest.approx((axes.patches[4].get_center()[0], 10.4, 11.2))


def test_error_bars_past_the_floats(drawn):
    axes = drawn("points", rows={"n": [1, 2]}, x="n", y="10^400", error="n*10^400/2", log="y")
    half, whole = error_bars(axes)
    assert half == pytest.approx((1, 400 + math.log10(0.5), 400 + math.log10(1.5)))
    assert whole[1] < axes.get_ylim()[0]


def test_a_heat_map_of_categories(drawn):
    axes = drawn("heatmap", x="id", y="area", value="mean", marks=[{"x": "'y'", "y": "'NA'"}])
    assert (labels(axes.xaxis), labels(axes.yaxis)) == (["007", "1e3", "x", "y"], ["EU", "NA"])
    assert axes.lines[0].get_xydata().tolist() == [[3, 1]]


def figure(keys):
    return f'[[figure]]\nname = "f"\nformats = []\nkind = "bars"\ndata = "runs.csv"\ny = "mean"\n{keys}\n'


def test_the_data_of_a_figure_has_its_categories_and_errors(build, tmp_path):
    assert build(figure('x = "method"\nerror = "se"')).err == ""
    expected = "method,mean,mean error\nOld,5.40,0.4\n'=new,7.20,0.25\n,1,1\nLast,6,\n"
    assert (tmp_path / "out/f.csv").read_text() == expected
    assert build(figure('x = "method"\nerror = "2*se if se != \'NA\' else None"'), "--check").code == 1


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ('x = "id"', "'x' is no number, so every x is drawn as text"),
        ('x = "area"', "3 rows have x = EU"),
        ('x = "method"\nerror = "e"', "no column 'e', so that is the constant"),
        ('x = "method"\nlog = "x"', "cannot have a log scale"),
        ('x = "mean"\ncategories = "x"\nlog = "x"', "x has categories, so it cannot have a log scale"),
        ('x = "method"\nerror = "-1"', "row 1 (method = Old"),
        ('x = "method"\nerror = "inf"', "cannot be infinite"),
        ('x = "method"\nerror = "10^400"', "too large to draw"),
        ('x = "method"\nmarks = [{ x = "0", y = "1" }]', "mark 1: no row has the category '0'"),
        ('x = "method"\nerror = "se"\ncurves = [{ value = "mean" }]', "give each curve its own 'error'"),
    ],
)
def test_what_is_amiss_is_named(build, keys, words):
    assert words in build(figure(keys), "--check" if "large" not in words else "--json").err
