"""The figure of a series' coefficients."""

from astragal.functions import log
from astragal.guess.sample import sample_of
from astragal.present.plots import Plot
from astragal.present.reports.report import plot_of
from astragal.series.series import Series

_MOST_POINTS = 2000


def plot_of_sizes(series: Series, terms: int) -> Plot:
    sample = sample_of(series, terms)
    step = len(sample.values) // _MOST_POINTS | 1  # odd, so that alternating signs both show
    rows = []
    for n, c in list(enumerate(sample.values, sample.start))[::step]:
        size = log(abs(c)) / log(10) if c else None
        rows.append([n, size, None] if c > 0 else [n, None, size])
    return plot_of("points", ["$n$", "Positive", "Negative"], rows, y_label=r"$\log_{10}|c(n)|$")
