"""Estimates, conjectures and the results of searches."""

from dataclasses import replace
from typing import Any

from astragal.numbers.number import Number
from astragal.numbers.records import Conjecture, Estimate, Proved, Search, estimated_digits, stable_digits, stable_range
from astragal.numbers.rounding import Rounded, Rule
from astragal.present.cells import Cell, Style, decimal_cell, formula_cell, words
from astragal.present.looks import Look, present
from astragal.present.markup import decimal_latex, in_a_notebook
from astragal.present.plots import COORDINATE_DIGITS


class _RecordLook(Look):
    states_standing = True

    def text(self, rule: Rule) -> str:
        return repr(self.value)

    def answer_data(self, rule: Rule) -> dict[str, Any]:
        return self.data(rule)

    def coordinate(self) -> str:
        return self.value.digits(COORDINATE_DIGITS)

    def cell_with_error(self, style: Style, error: Any) -> Cell:
        return self.cell(style)

    def _digits_cell(self, rounded: Rounded, style: Style) -> Cell:
        cell = decimal_cell(rounded.shifted(style.shift), style, style.places is not None, style.rounding == "truncate")
        return replace(cell, standing=self.value.standing)


@present.register(Search)
class SearchLook(Look):
    states_standing = True


@present.register(Estimate)
class EstimateLook(_RecordLook):
    value: Estimate

    def data(self, rule: Rule) -> dict[str, Any]:
        x = self.value
        bounds = {"lower": x.lower, "upper": x.upper, "standard_error": x.standard_error}
        counts = {"trials": x.trials, "seed": x.seed, "unfinished": x.unfinished, "histogram": x.histogram}
        return {
            "standing": x.standing,
            "exact": None,
            "decimal": str(x),
            "confidence": x.confidence,
            **{key: None if bound is None else repr(bound) for key, bound in bounds.items()},
            **present(counts).data(rule),
        }

    def notebook(self) -> str:
        return in_a_notebook(str(self.value), "estimated")

    def cell(self, style: Style) -> Cell:
        x = self.value
        if style.has_count:
            return self._digits_cell(estimated_digits(x, style.rule()), style)
        if not x.standard_error:
            return self._digits_cell(estimated_digits(x), style)
        cell = present(Number(x.value)).cell_with_error(style, Number(x.standard_error))
        return replace(cell, standing=x.standing)


@present.register(Conjecture)
class ConjectureLook(_RecordLook):
    value: Conjecture

    def brief(self, rule: Rule) -> str:
        return f"{self.value} ({self.value.standing})"

    def data(self, rule: Rule) -> dict[str, Any]:
        x = self.value
        said = {"exact": None, "decimal": x.digits(rule.count)} if stable_range(x) else {"statement": x.statement}
        return {"standing": x.standing, "evidence": x.evidence, **said, **present(x.details).data(rule)}

    def notebook(self) -> str | None:
        if latex := self.value.details.get("latex"):
            return rf"${latex}\ \text{{({self.value.standing})}}$"
        if stable_range(self.value) is None:
            return None
        return in_a_notebook(decimal_latex(stable_digits(self.value)), "conjectured")

    def cell(self, style: Style) -> Cell:
        x = self.value
        if stable_range(x) is None:
            cell = formula_cell(x["latex"], x.statement) if "latex" in x.details else words(x.statement)
            return replace(cell, standing="exact" if isinstance(x, Proved) else x.standing)
        return self._digits_cell(stable_digits(x, style.rule() if style.has_count else None), style)
