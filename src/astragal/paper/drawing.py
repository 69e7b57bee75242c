"""A Plot as a picture's bytes, in a style that suits a paper."""

import io
import logging
import unicodedata
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain
from pathlib import Path
from typing import Any

from astragal.base.errors import InputError, shortened
from astragal.files.text import write_files
from astragal.paper.charts import draw_columns, draw_heatmap
from astragal.paper.turns import draw_board
from astragal.present.markup import pieces
from astragal.present.plots import Plot

IMAGE_FORMATS = ("pdf", "svg", "png")

_WIDTH, _HEIGHT = 4.6, 2.9  # inches
_DOTS_PER_INCH = 200
_STYLE: dict[Any, Any] = {
    "font.family": ["STIXGeneral", "DejaVu Serif"],
    "mathtext.fontset": "stix",
    "font.size": 10,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.linewidth": 0.6,
    "lines.linewidth": 1.2,
    "legend.frameon": False,
    "pdf.fonttype": 42,
    "svg.hashsalt": "astragal",
}
_UNDATED: dict[str, dict[str, Any]] = {
    "pdf": {"CreationDate": None, "Creator": None, "Producer": None},
    "svg": {"Date": None, "Creator": None, "Format": None, "Type": None},
    "png": {"Software": None},
}


def save(plot: Plot, path: Path) -> None:
    write_files({path: render(plot, image_format(path))})


def image_format(path: Path) -> str:
    if (suffix := path.suffix[1:].lower()) not in IMAGE_FORMATS:
        raise InputError(f"{path}: a figure's name must end in .pdf, .svg or .png")
    return suffix


@contextmanager
def _quietly() -> Iterator[None]:
    """matplotlib complains of each glyph many times over. `missing_glyphs` says it once."""
    logger = logging.getLogger("matplotlib")
    level = logger.level
    logger.setLevel(logging.ERROR)
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    finally:
        logger.setLevel(level)


def render(plot: Plot, form: str) -> bytes:
    import matplotlib.style
    from matplotlib.figure import Figure

    with matplotlib.style.context(["default", _STYLE]), _quietly():
        figure = Figure((_WIDTH, _HEIGHT), layout="constrained")
        draw = {"board": draw_board, "heatmap": draw_heatmap}.get(plot.kind, draw_columns)
        draw(figure, plot)
        image = io.BytesIO()
        try:
            figure.savefig(image, format=form, dpi=_DOTS_PER_INCH, metadata=_UNDATED[form])
        except (ValueError, OverflowError) as error:
            raise InputError(f"cannot draw the figure: {shortened(str(error), 200)}") from None
    return image.getvalue()


def missing_glyphs(plot: Plot) -> list[str]:
    """Return a warning for each character of a label that would be drawn as a box."""
    texts = [*plot.labels, plot.y_label, *(label for _, _, label in plot.marks), *chain(*plot.categories.values())]
    unusual = {(c, any(is_math for _, is_math in pieces(text))) for text in texts for c in text if not c.isascii()}
    if not unusual:
        return []
    from matplotlib.font_manager import findfont, get_font

    fonts = [get_font(findfont(family)) for family in _STYLE["font.family"]]
    missing = set()
    for c, has_mathematics in unusual:
        usable = fonts[:1] if has_mathematics else fonts  # a label with mathematics has no second font
        if not any(font.get_char_index(ord(c)) for font in usable):
            missing.add(f"U+{ord(c):04X} ({unicodedata.name(c, 'unnamed').lower()})")
    if not missing:
        return []
    return [f"the fonts have no glyph for {shortened(', '.join(sorted(missing)), 200)}: a box is drawn"]
