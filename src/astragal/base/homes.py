"""The mathematical names whose modules are imported when they are first used, so that a plain question starts quickly."""

from collections.abc import Iterator, Mapping
from functools import cache
from importlib import import_module
from typing import Any

_NAMES_IN = {
    "analysis.extrema": "argmax argmin maximum minimum",
    "analysis.fractions": "continued_fraction",
    "analysis.function": "derivative",
    "analysis.integrals": "integral",
    "analysis.limits": "limit",
    "analysis.primes": "prime_product prime_sum",
    "analysis.roots": "roots",
    "analysis.sums": "finite_sum infinite_product infinite_sum",
    "series.eisenstein": "eisenstein",
    "series.products": "eta eta_quotient euler jacobi_product pochhammer qbinomial theta theta2 theta3 theta4",
    "series.sums": "lambert qproduct qsum",
    "guess.congruences": "congruences",
    "guess.dependence": "series_relations",
    "guess.equations": "guess_algebraic guess_formula guess_q_difference guess_recurrence",
    "guess.eta_sums": "guess_eta_sum",
    "guess.explore": "explore",
    "guess.fit": "fit",
    "guess.growth": "growth_law sign_pattern",
    "guess.identify": "identify",
    "guess.product_form": "guess_product product_exponents",
    "guess.relations": "relation",
    "games.battle": "Battle",
    "games.branching": "Branching",
    "games.countdown": "Countdown",
    "games.custom": "Game",
    "games.daleks": "Daleks DaleksBoard",
}
HOMES = {name: module for module, names in _NAMES_IN.items() for name in names.split()}


@cache
def fetched(name: str) -> Any:
    return getattr(import_module(f"astragal.{HOMES[name]}"), name)


def fetch_all() -> None:
    for name in HOMES:
        fetched(name)


class Fetched(Mapping[str, Any]):
    """The names and their values. Only asking for a value imports anything."""

    def __getitem__(self, name: str) -> Any:
        return fetched(name)

    def __contains__(self, name: object) -> bool:
        return name in HOMES

    def __iter__(self) -> Iterator[str]:
        return iter(HOMES)

    def __len__(self) -> int:
        return len(HOMES)


def keep_released(module: str) -> None:
    """Let a module that is imported on first use open the pickles of earlier releases. It calls this at its end."""
    import_module("astragal.released").keep_old_names_in(module.removeprefix("astragal."))
