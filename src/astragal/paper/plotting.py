"""From the keys of a figure and its rows to a Plot."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from astragal.base.errors import AstragalError, InputError, located, shortened
from astragal.base.progress import track
from astragal.language.evaluator import Names, extended
from astragal.language.values import plain
from astragal.numbers.number import Number, spelled_by
from astragal.numbers.typed import stands_for_no_number
from astragal.paper.content import as_typed, taken_for_columns
from astragal.paper.rows import ROW_KEYS, Remarks, placed_in_row, read_rows
from astragal.paper.spec import Entry, Formula, Setting
from astragal.present import present
from astragal.present.cells import Style
from astragal.present.plots import Plot

PLOT_KEYS = (
    *ROW_KEYS,
    *("x", "y", "value", "error", "curves", "x_label", "y_label", "value_label", "log", "categories", "marks"),
)


class _Source(NamedTuple):
    """Of one column of a Plot."""

    label: str
    formula: Formula
    error: Formula | None = None


def compute_plot(kind: str, entry: Entry, setting: Setting) -> tuple[Plot, Remarks]:
    sources = _sources(kind, entry)
    log = _log(kind, entry)
    rows, remarks = read_rows(entry, setting)
    values, errors = _evaluated(sources, track(rows, f"figure {entry.get('name', str)}"), setting.names)
    warnings = _doubts(kind, entry, values)
    warnings += taken_for_columns([source.error for source in sources], setting.names, rows[0])

    categories = {}
    asked = entry.choice("categories", ("x", "y", "xy") if kind == "heatmap" else ("x",), "")
    for index, axis in enumerate("xy" if kind == "heatmap" else "x"):
        word = next(filter(_is_a_word, values[index]), None)
        if word is None and axis not in asked:
            continue
        if axis in log:
            cause = "categories" if word is None else f"text, such as '{shortened(word)}'"
            raise InputError(f"{axis} has {cause}, so it cannot have a log scale")
        if word and axis not in asked and any(isinstance(value, int | Number) for value in values[index]):
            warnings.append(f"'{shortened(word)}' is no number, so every {axis} is drawn as text, at even steps")
        formula = sources[index].formula
        texts = [as_typed(formula, row) or _category(value) for row, value in zip(rows, values[index])]
        categories[axis], values[index] = _numbered(texts)

    plot = Plot(
        kind,
        labels=[source.label for source in sources],
        rows=[list(row) for row in zip(*(_coordinates(column, rows) for column in values))],
        y_label=entry.get("y_label", str, ""),
        log=log,
        marks=list(_marks(entry, setting.names, categories)),
        categories=categories,
        errors=errors,
    )
    return plot, remarks.warning(*warnings)


def _sources(kind: str, entry: Entry) -> list[_Source]:
    def source(key: str, error: Formula | None = None) -> _Source:
        return _Source(entry.get(f"{key}_label", str, str(entry.require(key))), entry.formula(key), error)

    if kind == "heatmap":
        if "error" in entry or "curves" in entry:
            raise InputError("a heat map has no 'curves' and no 'error'")
        return [source("x"), source("y"), source("value")]
    if "curves" not in entry:
        return [source("x"), source("y", _error(entry))]
    if "error" in entry:
        raise InputError("beside 'curves', give each curve its own 'error'")
    sources = [source("x")]
    for number, keys in enumerate(entry.get("curves", list), 1):
        with located(f"curve {number}"):
            curve = Entry(keys, ("label", "value", "error"))
            label = curve.get("label", str, str(curve.require("value")))
            sources.append(_Source(label, curve.formula("value"), _error(curve)))
    if len(sources) == 1:
        raise InputError("the figure has no curves")
    return sources


def _error(entry: Entry) -> Formula | None:
    return entry.formula("error") if "error" in entry else None


def _log(kind: str, entry: Entry) -> str:
    choices = ["x", "y", "xy"]
    if kind == "heatmap":
        choices += ["value", *(f"{axes} value" for axes in choices)]
    return entry.choice("log", choices, "")


def _evaluated(
    sources: list[_Source], rows: Iterator[Names], names: Names
) -> tuple[list[list[Any]], dict[int, list[str]]]:
    """Return the values of each source, and the errors of those that have them."""
    values: list[list[Any]] = [[] for _ in sources]
    errors: dict[int, list[str]] = {}
    for number, row in enumerate(rows, 1):
        variables = extended(names, row)
        try:
            for index, source in enumerate(sources):
                values[index].append(plain(source.formula(variables)))
                if source.error:
                    errors.setdefault(index, []).append(_size(source.error(variables)))
        except AstragalError as error:
            raise placed_in_row(error, number, row) from error.__cause__
    return values, errors


def _size(error: Any) -> str:
    text = present(error).coordinate()
    if text.startswith("-"):
        raise InputError("an error cannot be negative")
    if not text and not stands_for_no_number(error):
        raise InputError("an error cannot be infinite")
    return text


def _doubts(kind: str, entry: Entry, values: list[list[Any]]) -> list[str]:
    doubts = []
    if infinite := sum(isinstance(value, Number) and value.is_infinite for column in values for value in column):
        doubts.append(f"what is infinite is left out: {infinite:,} of the coordinates")
    if "y" in entry and "curves" in entry:
        doubts.append("'y' is not drawn beside 'curves'; make it one of them")
    return doubts


def _is_a_word(value: Any) -> bool:
    return isinstance(value, str) and not stands_for_no_number(value) and spelled_by(value) is None


def _category(value: Any) -> str:
    """Among words, NA is one too. Only an empty cell is a gap."""
    return present(value).cell(Style()).raw


def _numbered(texts: list[str]) -> tuple[list[str], list[int | None]]:
    """Return the categories in the order in which they come, and the place of each text among them."""
    categories = list(dict.fromkeys(filter(None, texts)))
    places = {category: place for place, category in enumerate(categories)}
    return categories, [places.get(text) for text in texts]


def _coordinates(values: list[Any], rows: list[Names]) -> list[str]:
    coordinates = []
    for number, (row, value) in enumerate(zip(rows, values), 1):
        try:
            coordinates.append(present(value).coordinate())
        except AstragalError as error:
            raise placed_in_row(error, number, row) from error.__cause__
    return coordinates


def _marks(entry: Entry, names: Names, categories: dict[str, list[str]]) -> Iterator[tuple[str, str, str]]:
    for number, keys in enumerate(entry.get("marks", list, []), 1):
        with located(f"mark {number}"):
            mark = Entry(keys, ("x", "y", "label"))
            x, y = (_place(mark.formula(axis)(names), categories.get(axis)) for axis in "xy")
            label = mark.get("label", str, "")
        yield x, y, label


def _place(value: Any, categories: list[str] | None) -> str:
    if categories is None:
        return present(value).coordinate() or "nan"
    if (text := _category(value)) not in categories:
        raise InputError(f"no row has the category '{shortened(text)}'")
    return str(categories.index(text))
