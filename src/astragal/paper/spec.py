"""The TOML format that tables, macros, figures and claims share."""

from __future__ import annotations

import inspect
import keyword
import re
import tomllib
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from datetime import date, time
from pathlib import Path
from typing import Any, NamedTuple

from astragal.base.errors import InputError, located, shortened, suggestion
from astragal.base.limits import TABLE_CELLS
from astragal.files.text import read_text
from astragal.language.evaluator import Expression, Lambda, Names, extended
from astragal.language.typeset import Formulas
from astragal.language.values import items_of
from astragal.language.vocabulary import VOCABULARY
from astragal.numbers.graph import rational_of
from astragal.numbers.number import Number, describe
from astragal.numbers.standings import note, noting
from astragal.numbers.typed import as_passed

FORMAT = 1
_SECTIONS = ("table", "macro", "figure", "claim")
_KINDS = {str: "text in quotes", int: "a whole number", bool: "true or false", list: "a list", dict: "a table of keys"}


class Typed(str):
    """An unquoted TOML decimal, kept as it was typed."""


class Entry:
    """One table of keys from a spec. It refuses unknown keys, and hands out the others by type."""

    def __init__(self, keys: Any, known: Collection[str]) -> None:
        if not isinstance(keys, Mapping):
            raise InputError(f"expected a table of keys, not {describe(keys)}")
        for key in keys:
            if key not in known:
                hint = suggestion(key, known) or f"; known: {', '.join(known)}"
                raise InputError(f"unknown key '{shortened(key)}'{hint}")
        self.keys = keys

    def __contains__(self, key: str) -> bool:
        return key in self.keys

    def get(self, key: str, kind: type, default: Any = None) -> Any:
        value = self.keys.get(key, default)
        if key in self.keys and (not isinstance(value, kind) or isinstance(value, bool) != (kind is bool)):
            raise InputError(f"'{key}' must be {_KINDS[kind]}, not {describe(value)}")
        return value

    def require(self, key: str) -> Any:
        if key not in self.keys:
            raise InputError(f"'{key}' is missing")
        return self.keys[key]

    def choice(self, key: str, choices: Collection[str], default: str) -> str:
        value = self.get(key, str, default)
        if key in self.keys and value not in choices:
            raise InputError(f"'{key}' must be one of {', '.join(choices)}, not {describe(value)}")
        return value

    def count(self, key: str, least: int, default: int | None = None) -> Any:
        value = self.get(key, int, default)
        if key in self.keys and value < least:
            raise InputError(f"'{key}' must be at least {least}")
        return value

    def formula(self, key: str) -> Formula:
        value = self.require(key)
        with located(key):
            return Formula(value)

    def scopes(self, key: str, names: Names, is_filtered: bool = True) -> list[Any]:
        """Return each combination of the variables under `key` that passes `where`. Later ones may use earlier ones."""
        scopes: list[dict[str, Any]] = [{}]
        for variable, source in self.get(key, dict, {}).items():
            with located(f"{key}.{variable}"):
                formula = Formula(source)
                require_name(variable)
                outer, scopes = scopes, []
                for scope in outer:
                    values = formula(extended(names, scope))
                    count = len(values) if isinstance(values, Collection) else 0
                    TABLE_CELLS.require(len(scopes) + count)
                    scopes += [scope | {variable: value} for value in items_of(values)]
        if "where" not in self or not is_filtered:
            return scopes
        condition = self.formula("where")
        with located("where"):
            return [scope for scope in scopes if condition(extended(names, scope))]


class Formula:
    """What a spec gives for a value: an expression in quotes, a bare number, or a list of those."""

    def __init__(self, source: Any) -> None:
        self.source = source
        if isinstance(source, Mapping | date | time):
            raise InputError(f"expected an expression in quotes, not {describe(source)}")
        self.expression = Expression(source) if isinstance(source, str) else None
        self.parts = [Formula(part) for part in source] if isinstance(source, list) else None

    def __call__(self, names: Names) -> Any:
        if self.expression is not None:
            return self.expression.evaluate(names)
        if inspect.isfunction(self.source):  # from Python: it gets the variables that it names
            return self.source(*(as_passed(names[name]) for name in inspect.signature(self.source).parameters))
        if isinstance(self.source, float):
            return Number(self.source)
        return self.source if self.parts is None else [part(names) for part in self.parts]


def require_name(name: str) -> None:
    if not name.isidentifier() or name.startswith("_") or keyword.iskeyword(name):
        raise InputError(f"'{shortened(name)}' cannot be a name")


def _head(key: str) -> tuple[str, list[str] | None]:
    """Split "f(x, y)" into its name and its parameters. A value has None for those."""
    match = re.fullmatch(r"\s*([^(]*?)\s*(?:\((.*)\)\s*)?", key)
    name, inside = match.groups() if match else (key, None)
    parameters = None if inside is None else [p.strip() for p in inside.split(",") if p.strip()]
    for word in [name, *(parameters or [])]:
        require_name(word)
    return name, parameters


class Definitions(Mapping[str, Any]):
    """The [define] section. Each value is computed when it is first needed, and once; so is each call of a function."""

    def __init__(self, section: Mapping[str, Any], outer: Names, folder: Path = Path()) -> None:
        self.folder = folder  # of the spec
        self.names = extended(outer, self)
        self._section, self._outer = section, outer
        self.formulas: dict[str, tuple[list[str] | None, Formula]] = {}
        self._values: dict[str, Any] = {}
        self._standings: dict[str, set[str]] = {}
        self._started: set[str] = set()
        for key, source in section.items():
            with located(f"define '{shortened(key)}'"):
                name, parameters = _head(key)
                if name in self.formulas:
                    raise InputError(f"'{name}' is defined twice")
                self.formulas[name] = parameters, Formula(source if parameters is None else str(source))

    def under(self, names: Names) -> Names:
        """Return the same definitions afresh, with these names in place of the vocabulary's."""
        return Definitions(self._section, extended(self._outer, names)).names

    def sources(self) -> Formulas:
        """Return the definitions that are expressions, for typesetting."""
        return {
            name: (parameters, formula.expression.source)
            for name, (parameters, formula) in self.formulas.items()
            if formula.expression
        }

    def __contains__(self, name: object) -> bool:
        return name in self.formulas

    def __iter__(self) -> Iterator[str]:
        return iter(self.formulas)

    def __len__(self) -> int:
        return len(self.formulas)

    def __getitem__(self, name: str) -> Any:
        if name not in self._values:
            parameters, formula = self.formulas[name]
            if parameters is not None and (body := formula.expression):
                self._values[name] = _Remembered(Lambda(body, body.source.tree, parameters, self.names))
                return self._values[name]
            if name in self._started:
                raise InputError(f"'{name}' is defined in terms of itself")
            self._started.add(name)
            try:
                with located(f"define '{name}'"), noting() as self._standings[name]:
                    self._values[name] = formula(self.names)
            finally:
                self._started.remove(name)
        note(*self._standings.get(name, ()))
        return self._values[name]


class _Remembered:
    def __init__(self, function: Lambda) -> None:
        self._function = function
        self._results: dict[tuple[Any, ...], Any] = {}

    def __call__(self, *arguments: Any) -> Any:
        if not all(map(_is_a_key, arguments)):
            return self._function(*arguments)
        if arguments not in self._results:
            with noting() as standings:
                result = self._function(*arguments)
                if isinstance(result, Iterator):
                    result = tuple(result)
            self._results[arguments] = result, standings
        result, standings = self._results[arguments]
        note(*standings)
        return result


def _is_a_key(argument: Any) -> bool:
    """A typed decimal is none: 0.5 and 50% are equal, but print differently."""
    return type(argument) is int or (type(argument) is Number and rational_of(argument) is not None)


class Setting(NamedTuple):
    """What a table, a figure or a macro takes from the spec around it."""

    names: Names
    folder: Path = Path()
    formulas: Formulas = {}  # noqa: RUF012
    has_marks: bool = True
    siunitx: bool = False


@dataclass(frozen=True)
class Spec:
    path: Path
    definitions: Definitions
    sections: dict[str, list[Any]]
    title: str
    setting: Setting

    def entries(self, section: str) -> Iterator[tuple[str, Any]]:
        """Yield the keys of each [[section]], and its place for messages."""
        for number, keys in enumerate(self.sections[section], 1):
            name = keys.get("name") if isinstance(keys, dict) else None
            label = f"'{shortened(name)}'" if isinstance(name, str) else number
            yield f"{self.path}: {section} {label}", keys


def read_spec(path: Path, plugins: Names | None = None) -> Spec:
    text = read_text(path)
    with located(str(path)):
        try:
            document = tomllib.loads(text, parse_float=lambda typed: Typed(typed.replace("_", "")))
        except (ValueError, RecursionError) as error:
            raise InputError(f"not valid TOML: {error}{_hint(text, str(error))}") from None
        top = Entry(document, ("format", "title", "marks", "siunitx", "define", *_SECTIONS))
        if top.get("format", int, FORMAT) != FORMAT:
            raise InputError(f"this Astragal reads format {FORMAT}, not {document['format']}")
        for section in _SECTIONS:
            if not isinstance(document.get(section, []), list):
                raise InputError(f"write [[{section}]], with two brackets")
        definitions = Definitions(top.get("define", dict, {}), extended(VOCABULARY, plugins or {}), path.parent)
        setting = Setting(
            definitions.names,
            path.parent,
            definitions.sources(),
            has_marks=top.get("marks", bool, True),
            siunitx=top.get("siunitx", bool, False),
        )
        sections = {section: document.get(section, []) for section in _SECTIONS}
        return Spec(path, definitions, sections, top.get("title", str, path.stem), setting)


def _hint(text: str, message: str) -> str:
    place = re.search(r"line (\d+)", message)
    line = text.split("\n")[int(place[1]) - 1] if place else ""
    if re.search("[“”‘’]", line):
        return "; the line has curly quotes"
    return "; put text with backslashes in 'single quotes'" if "\\" in line else ""
