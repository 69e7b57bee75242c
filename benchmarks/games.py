"""Games for `Game`, and the same games as Storm's models. Storm gets them through its own language, PRISM."""

import random
import sys
import tempfile
from collections import Counter
from functools import cache

ROUNDS = {
    (1, 1): [15, 21],
    (2, 1): [125, 91],
    (3, 1): [855, 441],
    (1, 2): [55, 161],
    (2, 2): [295, 420, 581],
    (3, 2): [2890, 2611, 2275],
}
LAST = 3000
_SQUARES = random.Random(0).sample(range(1, LAST), 600)
FAR = dict(zip(_SQUARES[::2], _SQUARES[1::2]))
_RANDOM = random.Random(1)
NEAR = {s: s + _RANDOM.choice([-1, 1]) * _RANDOM.randint(1, 60) for s in _RANDOM.sample(range(61, LAST - 61), 300)}


def battle(state):
    a, d = state
    if a and d:
        weights = ROUNDS[min(a, 3), min(d, 2)]
        pairs = len(weights) - 1
        return {(a - lost, d - pairs + lost): w for lost, w in enumerate(weights)}


def countdown(n):
    return {die: dict.fromkeys(range(n - die, n), 1) for die in (4, 6, 8)} if n > 0 else None


def roll(square, sides, jumps):
    return Counter(jumps.get(to, to) if to <= LAST else square for to in range(square + 1, square + sides + 1))


def snakes(dice, jumps):
    return lambda square: {sides: roll(square, sides, jumps) for sides in dice} if square < LAST else None


def storm(model, question, eliminate=False):
    import stormpy
    from stormpy.developer import EquationSolverType

    environment = stormpy.Environment()
    if eliminate:
        environment.solver().set_linear_equation_solver_type(EquationSolverType.ELIMINATION)
    with tempfile.NamedTemporaryFile("w", suffix=".prism") as file:
        file.write(model)
        file.flush()
        program = stormpy.parse_prism_program(file.name)
    properties = stormpy.parse_properties(question, program)
    built = stormpy.build_model[stormpy.Rational](program, properties)
    result = stormpy.model_checking(built, properties[0], environment=environment)
    top, _, bottom = str(result[built.initial_states[0]]).split(" [")[0].partition("/")
    return int(top), int(bottom or 1)


def storm_battle():
    lines = []
    for (x, y), weights in ROUNDS.items():
        updates = (f"{w}/{sum(weights)}:(a'=a-{i})&(d'=d-{min(x, y) - i})" for i, w in enumerate(weights))
        lines.append(f"[] a{'>=' if x == 3 else '='}{x} & d{'>=' if y == 2 else '='}{y} -> {'+'.join(updates)};")
    return storm(f"dtmc module m a:[0..299] init 299; d:[0..300] init 300; {' '.join(lines)} endmodule", "P=? [F d=0]")


def storm_countdown():
    lines = ["[] n>0 -> " + "+".join(f"1/{die}:(n'=n-{k})" for k in range(1, die + 1)) + ";" for die in (4, 6, 8)]
    return storm(f"mdp module m n:[-8..10000] init 10000; {' '.join(lines)} endmodule", "Pmax=? [F n=0]")


def storm_snakes(dice, jumps, eliminate=False):
    lines = [
        f"[] s={s} -> " + "+".join(f"{w}/{die}:(s'={to})" for to, w in roll(s, die, jumps).items()) + ";"
        for s in range(LAST)
        for die in dice
    ]
    kind, least = ("mdp", "min") if len(dice) > 1 else ("dtmc", "")
    model = f"{kind} module m s:[0..{LAST}] init 0; {' '.join(lines)} endmodule rewards s<{LAST}:1; endrewards"
    return storm(model, f"R{least}=? [F s={LAST}]", eliminate)


def icepool_battle():
    import icepool

    @cache  # faster than icepool.map, whether to a fixed point or for 600 rounds
    def wins(a, d):
        if following := battle((a, d)):
            return icepool.Die([wins(*state) for state in following], times=list(following.values()))
        return icepool.Die([d == 0])

    sys.setrecursionlimit(10_000)
    chance = wins(299, 300).probability(True)
    return chance.numerator, chance.denominator
