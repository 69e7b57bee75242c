"""From a figure's decimals to the floats that are drawn. A float holds neither 300! nor 6^−1000, but their logarithms."""

from collections import Counter
from decimal import Decimal
from math import floor, inf, isnan, log10, nan
from typing import NamedTuple

from astragal.base.errors import InputError, shortened
from astragal.present.plots import Plot

_MOST_DECADES = 100  # from 1, that matplotlib's own log axis is trusted with
_MOST_LINEAR = 1e300  # leaves it room for margins


class Scale(NamedTuple):
    is_log: bool = False
    is_in_exponents: bool = False  # the logarithms are drawn, on an axis that is labelled with powers of ten
    floor: float = 0  # where bars start, and error bars are cut off

    def place(self, text: str) -> float:
        if self.is_in_exponents:
            return _exponent(text)
        x = float(text or "nan")
        return nan if self.is_log and not x > 0 else x

    def places(self, texts: list[str]) -> list[float]:
        return [self.place(text) for text in texts]

    def reach(self, text: str, error: str) -> tuple[float, float]:
        """Return how far an error bar goes below the value's place, and above it."""
        if not self.is_in_exponents:
            size = float(error or "nan")
            if size > _MOST_LINEAR:
                raise InputError(f"the error {shortened(error)} is too large to draw")
            return size, size
        # log(y ± e) = log(y) + log(1 ± e/y)
        place = self.place(text)
        share = 10 ** min(_exponent(error) - place, _MOST_DECADES)
        past_the_floor = place - self.floor + 1  # a bar that reaches 0 has no lower end
        return past_the_floor if share >= 1 else -log10(1 - share), log10(1 + share)


def _exponent(text: str) -> float:
    significand, _, power = text.lower().partition("e")
    size = float(significand or "nan")
    return log10(size) + int(power or 0) if 0 < size < inf else nan


def _along_axes(plot: Plot) -> dict[str, list[str]]:
    """Return the decimals along x, along y, and in a heat map's colours."""
    columns = [plot.texts(i) for i in range(len(plot.labels))]
    values = columns.pop() if plot.kind == "heatmap" else []
    xs = columns[0] + [x for x, _, _ in plot.marks]
    ys = [y for column in columns[1:] for y in column] + [y for _, y, _ in plot.marks]
    return {"x": xs, "y": ys, "value": values}


def scales_of(plot: Plot) -> list[Scale]:
    return [_scale(plot, axis, texts) for axis, texts in _along_axes(plot).items()]


def _scale(plot: Plot, axis: str, texts: list[str]) -> Scale:
    if axis not in plot.log:
        for text in texts:
            if text and abs(float(text)) > _MOST_LINEAR:
                raise InputError(f'{shortened(text)} is too large to draw; set log = "{axis}"')
        return Scale()
    exponents = [exponent for text in texts if not isnan(exponent := _exponent(text))]
    has_widths = plot.kind == "heatmap" or (plot.kind, axis) == ("bars", "x")  # they are even only in the exponents
    if has_widths or any(abs(exponent) > _MOST_DECADES for exponent in exponents):
        return Scale(True, True, floor(min(exponents, default=0)) - 1)
    return Scale(is_log=True)


def lost_points(plot: Plot) -> list[str]:
    """Return a warning for each axis that cannot show all its points."""
    if plot.kind == "board":
        return []
    warnings = []
    for axis, texts in _along_axes(plot).items():
        numbers = [text for text in texts if text not in ("", "nan")]
        if axis in plot.log:
            if lost := sum(isnan(_exponent(text)) for text in numbers):
                share = f"{lost:,} of {len(numbers):,} points"
                warnings.append(f"the log scale of {axis} leaves out {share}: they are not above 0")
        elif _all_underflow(numbers):
            warnings.append(f'every {axis} is too small to be told from 0; set log = "{axis}"')
    return warnings


def _all_underflow(numbers: list[str]) -> bool:
    are_all_zero = all(isnan(_exponent(text.lstrip("-"))) for text in numbers)
    return not are_all_zero and not any(map(float, numbers))


def covered_points(plot: Plot) -> list[str]:
    """Return a warning if two rows have one bar, or one cell of a heat map."""
    if plot.kind not in ("bars", "heatmap"):
        return []
    axes = "xy" if plot.kind == "heatmap" else "x"
    places = Counter(tuple(map(Decimal, row[: len(axes)])) for row in plot.rows if all(row[: len(axes)]))
    for place, count in places.most_common(1):
        if count > 1:
            where = ", ".join(f"{axis} = {plot.spelled(axis, str(at))}" for axis, at in zip(axes, place))
            return [f"{count:,} rows have {where}, and are drawn over each other; choose one with 'where'"]
    return []
