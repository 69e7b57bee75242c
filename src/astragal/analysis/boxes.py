"""Boxes: closed intervals with rational ends, which the searches halve."""

from contextlib import AbstractContextManager

from flint import fmpq

from astragal.analysis.function import Function, Interval
from astragal.base.scope import working

Box = tuple[fmpq, fmpq]

# The effort of one search: how many boxes it looks at, and how often it halves one.
MOST_BOXES = 40_000
MOST_HALVINGS = 300
_DEAR = 100
_NAMED_PLACES = 3


def share_of(function: Function, boxes: int) -> int:
    """A function with a sum or an integral in it gets fewer boxes."""
    return boxes // _DEAR if function.is_dear and not function.has_series else boxes


def precision_for(box: Box) -> AbstractContextManager[None]:
    return working(96 + 3 * max(end.height_bits() for end in box))


def halves(box: Box) -> list[Box]:
    middle = (box[0] + box[1]) / 2
    return [(box[0], middle), (middle, box[1])]


def merged(boxes: list[Box]) -> list[Box]:
    """Join boxes that touch. A derivative with a strict sign on each has the same sign on both."""
    runs: list[Box] = []
    for lower, upper in sorted(boxes):
        if runs and runs[-1][1] >= lower:
            lower = runs.pop()[0]
        runs.append((lower, upper))
    return runs


def describe_boxes(interval: Interval, boxes: list[Box]) -> str:
    places = list(dict.fromkeys(_described(interval, box) for box in merged(boxes)))
    if len(places) > _NAMED_PLACES:
        places[_NAMED_PLACES:] = [f"in {len(places) - _NAMED_PLACES} more places"]
    return " and ".join(places)


def _described(interval: Interval, box: Box) -> str:
    lower, upper = (f"{float(interval.point(end)):.8g}" for end in box)
    if lower == upper:
        return f"near {lower}"
    is_narrow = box[1] - box[0] < (interval.stop - interval.start) / 2**100
    return "near 0" if is_narrow and box[0] <= 0 <= box[1] else f"between {lower} and {upper}"
