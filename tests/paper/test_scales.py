import io
import math

import pytest
from matplotlib.image import imread

from astragal.paper.drawing import render
from astragal.paper.scales import scales_of
from astragal.present.plots import Plot


def figure(keys, rows="range(1, 301)"):
    return f'[[figure]]\nname = "f"\nformats = ["png"]\nrows = {{ n = "{rows}" }}\nx = "n"\n{keys}\n'


@pytest.mark.parametrize("kind", ["curves", "points", "bars"])
@pytest.mark.parametrize("y", ["factorial(n)", "6^(-4*n)"])
def test_a_log_axis_goes_past_the_floats(build, tmp_path, kind, y):
    assert build(figure(f'kind = "{kind}"\ny = "{y}"\nlog = "y"')).err == ""
    rows = [line.split(",") for line in (tmp_path / "out/f.csv").read_text().splitlines()[1:]]
    plot = Plot(kind, ["n", "y"], rows, log="y")
    last = scales_of(plot)[1].places(plot.texts(1))[-1]
    assert last == pytest.approx(math.lgamma(301) / math.log(10) if y[0] == "f" else -1200 * math.log10(6))


def test_what_cannot_be_drawn_is_named(build):
    assert 'is too large to draw; set log = "y"' in build(figure('y = "factorial(n)"')).err
    assert "leaves out 3 of 300 points" in build(figure('y = "n - 3"\nlog = "y"')).err
    result = build(figure('y = "n"\ny_label = "中 $50%$ Ж"'))
    assert result.code == 0
    assert result.err.count("\n") == 1
    assert "U+4E2D" in result.err


@pytest.mark.parametrize(("log", "lit"), [("", 0.66), ("x", 1 / 4)])
def test_a_heat_map_heeds_log(log, lit):
    rows = [[str(x), str(y), str(int(x == 1000))] for x in (1, 10, 100, 1000) for y in (1, 2)]
    image = imread(io.BytesIO(render(Plot("heatmap", ["x", "y", "v"], rows, log=log), "png")))
    line = image[len(image) // 3, : int(0.8 * image.shape[1])]
    yellow, blue = (sum(pixel[a] - pixel[b] > 0.2 for pixel in line) for a, b in ((0, 2), (2, 0)))
    assert yellow / (yellow + blue) == pytest.approx(lit, abs=0.08)


def ink(plot):
    """The share of the middle of the picture that is not white."""
    image = imread(io.BytesIO(render(plot, "png")))
    height, width, _ = image.shape
    return (image[height // 20 : 3 * height // 4, width // 5 : 3 * width // 4, :3].min(axis=2) < 0.9).mean()


def test_no_point_is_invisible():
    assert ink(Plot("curves", ["x", "y"], [["1", ""], ["2", "5"], ["3", ""]])) > 0
    assert ink(Plot("heatmap", ["x", "y", "v"], [["1", "1", "1"], ["2", "1", "2"]])) > 0.9


def test_bars_are_the_same_in_any_order():
    rows = [[str(x), "1"] for x in (1, 10, 2, 11)]
    assert ink(Plot("bars", ["x", "y"], rows)) == ink(Plot("bars", ["x", "y"], sorted(rows, key=lambda r: int(r[0]))))


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ('kind = "heatmap"\ny = "1"\nvalue = "n"', "2 rows have x = 2, y = 1"),
        ('kind = "bars"\ny = "n"', "2 rows have x = 2,"),
        ('y = "inf if n == 1 else n"', "infinite is left out: 1 of"),
        ('y = "n"\ncurves = [{ value = "2*n" }]', "'y' is not drawn"),
    ],
)
def test_what_is_not_seen_is_warned_of(build, keys, words):
    assert words in build(figure(keys, "[1, 2, 2]")).err


def test_a_timestamp_keeps_its_digits(build, tmp_path):
    build(figure('y = "1"', "[1700000000001, 1700000000002]"))
    assert "1700000000002,1" in (tmp_path / "out/f.csv").read_text()
