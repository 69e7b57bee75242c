"""Store what a release's users could have stored: `python freeze.py FOLDER`, with that release installed.

FOLDER has a spec and claims, written by hand. This adds what the release makes of them, and everything else.
"""

import base64
import dataclasses
import functools
import inspect
import json
import pickle
import sys
from collections.abc import Mapping
from pathlib import Path

import astragal
from astragal.cli import cli, run

FUNCTIONS = """exp log sqrt sin cos tan cot sec csc asin acos atan sinh cosh tanh coth sech asinh atanh gamma digamma
harmonic zeta erf erfc lambertw factorial elliptic_k elliptic_e""".split()

# Python expressions, one to a line. Between them they use every operation on numbers and on series.
OTHERS = """
Number("22/7")
Number(10)**5000 / 7
-inf
pi
e
euler_gamma
catalan
(pi + e) * (pi - e) / -catalan
pi ** Number("2/3")
pi ** e
abs(e - pi)
pi * 100 // 1
evaluate("max(pi, e)")
acosh(3)
log(7, 2)
polylog(3, "1/3")
hypergeometric(["1/2", 2], ["5/4"], "-1/3")
binomial(pi, e)
rising(pi, e)
agm(1, 2)
given("1.6449")
given("5.4918(2)") * 3
given(0.1)
derivative(lambda x: sin(x) ** x, 1)
roots(lambda x: cos(x) - x, 0, 1)[0]
roots(lambda x: x * x - 2, 0, pi)[0]
argmax(lambda x: x * (1 - x**2), 0, 1)
minimum(lambda x: abs(x - pi) + 1, 0, 4)
integral(lambda x: sqrt(1 - x * x), -1, 1)
integral(lambda x: log(x) ** 2, 0, 1)
integral(lambda x: exp(-x * x), 0, inf)
infinite_sum(lambda k: 1 / (k**2 * binomial(2 * k, k)), 1)
infinite_sum(lambda k: 1 / (k**2 + 1))
infinite_sum(lambda k: 1 / k ** Number("3/2"), 1)
infinite_sum(lambda k: 1 / 2**k if int(k) % 2 else 0)
infinite_product(lambda k: 1 + 1 / k**2, 1)
infinite_product(lambda k: 1 + 1 / 2**k, 1)
Branching([0, 0, 0, 0, 2, 3], 5).mean_length()
Branching([0, 0, 0, 0, 2, 3], 5).p_length(40)
Branching([0, 0, 0, 0, 2, 3], 5).p_longer(40)
Branching([0, 0, 0, 0, 2, 3], 5).tail_constant()
Countdown(5, 7, effort=0).limit()
Countdown(5).rate()
Daleks("1/2").survival()
Daleks(1 / pi).survival(4)
Daleks(1 / pi).saved(4)
Daleks("1/2").lower_bound()
Daleks.best_density()
exp(q).at("1/2")
q
Series([1, "1/2", 3], -1)
(1 + 2 * q) ** 3 / (1 - q)
1 / euler(1)
eta(1) ** 24
eta(2)
euler(1) + euler(2) * theta3()
theta2()
pochhammer(-q, q**2)
pochhammer(q + q**2, q)
qbinomial(6, 3)
euler(1) ** Number("1/2")
1 / (euler(1) - 1)
(1 / euler(1) % 5).dissect(5, 2)
theta4().derivative()
euler(1).compose(q + q**2)
exp(q)
log(1 + q)
qsum(lambda n: n * n, start=-inf)
qsum(lambda n: n * n, factorial)
lambert(abs)
Daleks.series()
Daleks.series("saved", 3)
Daleks.series("lower_bound")
(1 / pochhammer(-q, q**2), theta3(), Daleks.series())
Distribution({1: 1, "two": 2, (3, 4): "1/2"})
Battle(4, 3).survivors()
Battle(5, 3).simulate(1000)
Branching([0, 0, 2], 2).simulate(1000)
fit(harmonic, lambda n: [log(n), 1, Number(n) ** -1], range(20, 400, 20))[1]
relation([zeta(2), pi**2])
guess_product(theta3())
growth_law(1 / euler(1), 400)
explore(1 / euler(1), 200)
identify("0.29540897515091933788")
check([{"value": "pi", "stated": "3.15"}])[0]
Table(rows={"n": [2, 3]}, columns=[{"value": "n"}, {"value": "sqrt(n)", "digits": 4}, {"value": "1/n"}])
Countdown(4, 6)
used(Countdown(4, 6, 8), "limit")
Battle(5, 3)
used(Branching([0, 2, 3], 2), "extinction")
Daleks("1/3")
DaleksBoard([(2, 1), (3, 0)], [(1, 0)])
Game(0, {0: {1: 1, 2: 3}}.get)
DomainError("division by zero")
(sin, sqrt, log, gamma, roots, integral, fit, identify, euler, qsum, explore, build, check, atlas, read_sequence)
""".strip().splitlines()

QUESTIONS = {
    astragal.Countdown: "limit",
    astragal.Battle: "win",
    astragal.Branching: "extinction",
    astragal.Daleks: "tardis",
    astragal.Game: "final_states",
    astragal.Table: "latex",
}


def used(game, method):
    getattr(game, method)()
    return game


def shown(value):
    """Everything that a user can read off a value, as data for JSON."""
    if type(value) in QUESTIONS:
        return shown(getattr(value, QUESTIONS[type(value)])())
    if isinstance(value, astragal.Number):
        return [value.standing, value.digits(25)]
    if isinstance(value, astragal.Series):
        return [value.latex(), repr(value)]
    if isinstance(value, astragal.Conjecture):
        return [repr(value), shown(value.details)]
    if isinstance(value, astragal.DaleksBoard | Exception):
        return repr(value)
    if dataclasses.is_dataclass(value):
        return shown({name: item for name, item in vars(value).items() if not name.startswith("_")})
    if isinstance(value, Mapping):
        return {str(key): shown(item) for key, item in value.items()}
    if isinstance(value, tuple | list):
        return [shown(item) for item in value]
    return value.__name__ if callable(value) else repr(value)


def pickles():
    names = {name: getattr(astragal, name) for name in astragal.__all__} | {"used": used}
    stored = {}
    for text in [*(f'{name}("1/3")' for name in FUNCTIONS), *OTHERS]:
        value = eval(text, names)
        stored[text] = {"pickle": base64.b64encode(pickle.dumps(value)).decode(), "shows": shown(value)}
    return stored


def parameters(function):
    return [
        [p.name, p.kind.name, None if p.default is p.empty else repr(p.default)]
        for p in inspect.signature(function).parameters.values()
    ]


def surface():
    """Every public name, member and command, with its parameters or flags."""
    solution = astragal.Game(0, {}.get).solve()
    identification = astragal.identify("0.5000000")
    returned = [solution, identification, identification.candidates[0], astragal.explore([1, 2, 3, 4])]
    returned += astragal.check([{"holds": "True"}])
    public = {name: getattr(astragal, name) for name in astragal.__all__}
    public |= {type(value).__name__: type(value) for value in returned}
    names = {}
    for name, value in public.items():
        is_error = isinstance(value, type) and issubclass(value, Exception)
        names[name] = parameters(value) if callable(value) and not is_error else None
        if isinstance(value, type):
            for member in [*vars(value), *getattr(value, "__dataclass_fields__", ())]:
                if not member.startswith("_"):
                    found = getattr(value, member, None)
                    names[f"{name}.{member}"] = parameters(found) if inspect.isfunction(found) else None
    commands = {name: cli.get_command(None, name) for name in cli.list_commands(None)}
    flags = {name: [flag for p in command.params for flag in p.opts] for name, command in commands.items()}
    words = json.loads(_printed("doc", "--json"))["names"]
    return {"names": names, "flags": flags, "vocabulary": {"names": [word["name"] for word in words]}}


def _printed(*arguments):
    from click.testing import CliRunner

    return CliRunner().invoke(cli, arguments).output


def freeze(folder):
    as_json = functools.partial(json.dumps, ensure_ascii=False)
    verdicts = {verdict.name: verdict.verdict for verdict in astragal.check(folder / "claims.toml")}
    for name, document in {"pickles": pickles(), "verdicts": verdicts, **surface()}.items():
        lines = [f" {as_json(key)}: {as_json(value)}" for key, value in document.items()]
        text = "{\n" + ",\n".join(lines) + "\n}"
        (folder / f"{name}.json").write_text(text + "\n", encoding="utf-8")
    astragal.build(folder / "spec.toml", folder / "built")
    astragal.atlas(folder / "atlas.jsonl", 7, 2, effort=300)
    run(["prove", "4", "6", "--out", str(folder / "certificate.json")])
    for form in ("list", "bfile", "csv", "json"):
        (folder / f"series.{form}").write_text(_printed("series", "Daleks.series()", "--format", form))


if __name__ == "__main__":
    freeze(Path(sys.argv[1]))
