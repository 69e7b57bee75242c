import gc
import random
import runpy
from fractions import Fraction
from itertools import product
from types import MappingProxyType, SimpleNamespace

import pytest
import sympy
from hypothesis import given, settings
from hypothesis import strategies as st
from twins import ROOT

from astragal import Battle, Countdown, Game, InputError, LimitError, Series, argmax, inf, maximum, pi, q, substitute
from astragal.games.custom import graph, linear

examples = SimpleNamespace(**runpy.run_path(ROOT / "examples/games.py"))
p = sympy.Symbol("p")

outcomes = st.dictionaries(st.integers(0, 5), st.integers(1, 3), min_size=1, max_size=2)
tables = st.lists(st.lists(outcomes, min_size=1, max_size=2), min_size=4, max_size=4)  # states 4 and 5 are over


def plain_value(table, policy, payoffs, per_turn=0):
    """Solve one policy's equations with sympy. None stands for a mean of ∞."""
    step = [table[i][policy[i]] for i in range(4)]
    ends, reached = {4, 5}, {0}
    for _ in range(5):
        ends |= {i for i in range(4) if ends & step[i].keys()}
        reached |= {j for i in reached if i < 4 for j in step[i]}
    if per_turn and not reached <= ends:
        return None
    matrix, right = sympy.eye(6), sympy.Matrix([0, 0, 0, 0, *payoffs])
    for i in (ends & reached) - {4, 5}:
        right[i] = per_turn
        for j, weight in step[i].items():
            matrix[i, j] -= sympy.Rational(weight, sum(step[i].values()))
    return Fraction(str(matrix.LUsolve(right)[0]))


@settings(max_examples=200)
@given(tables, st.tuples(st.integers(-2, 2), st.integers(-2, 2)), st.sampled_from(["best", "worst"]))
def test_best_play_matches_trying_every_policy(table, payoffs, play):
    game = Game(0, lambda i: dict(enumerate(table[i])) if i < 4 else None)
    policies = list(product(*(range(len(actions)) for actions in table)))
    solution = game.solve(payoff=lambda i: payoffs[i - 4], play=play)
    assert solution.value() == (max if play == "best" else min)(
        plain_value(table, policy, payoffs) for policy in policies
    )
    assert game.mean_payoff(lambda i: payoffs[i - 4], solution.policy()) == solution.value()
    law = game.final_states(solution.policy())
    assert law[4] * payoffs[0] + law[5] * payoffs[1] == solution.value()
    assert solution.policy()[0] in solution.best()
    turns = [inf if (mean := plain_value(table, policy, (0, 0), 1)) is None else mean for policy in policies]
    solution = game.solve(play=play)
    assert solution.value() == (min if play == "best" else max)(turns) == game.mean_turns(solution.policy())


def test_examples():
    assert examples.craps.probability(examples.won).exact == Fraction(244, 495)
    assert examples.tennis(Fraction(3, 5)).probability(examples.won).exact == Fraction(29889, 40625)
    assert examples.penney("THH", "HHH") == Fraction(7, 8)
    assert examples.penney("HH", "HTH") == Fraction(2, 3)
    assert examples.penney("HTH", "HH") == Fraction(1, 3)
    assert examples.ruin(300, 1000, 0.5).mean_turns() == 300 * 700
    assert examples.ruin(2, 5, Fraction(2, 3)).probability(lambda n: n == 5) == Fraction(24, 31)
    pig = examples.pig.solve(payoff=lambda state: state[0])
    assert pig.value().places(12, truncate=True) == "8.141794893727"
    assert pig.best((20, False)) == ("hold", "roll")


def test_a_large_board_with_a_choice_of_dice():
    rng = random.Random(1)
    squares = rng.sample(range(1, 400), 120)
    game = examples.snakes_and_ladders(400, dict(zip(squares[::2], squares[1::2])), dice=(4, 6))
    solution = game.solve()
    assert all(min(solution.choices(s).values()) == solution.value(s) for s in solution.policy())
    assert abs(game.simulate(1000).distance(solution.value())) < 4
    assert solution.value() < game.mean_turns(lambda square: 6)


@given(st.lists(st.integers(1, 9), min_size=1, max_size=3), st.integers(1, 60))
def test_countdown_as_a_game(dice, n):
    game = Game(n, lambda k: {d: {k - roll: 1 for roll in range(1, d + 1)} for d in sorted(dice)} if k > 0 else None)
    solution = game.solve(lambda k: k == 0)
    assert (solution.value(), solution.best()) == (Countdown(dice).win(n), Countdown(dice).best(n))


@given(st.integers(1, 12), st.integers(0, 12))
def test_battle_as_a_game(attackers, defenders):
    def moves(state):
        a, d = state
        return {(a - i, d - j): chance for (i, j), chance in Battle(a, d).round().items()} if a > 1 and d else None

    game, battle = Game((attackers, defenders), moves), Battle(attackers, defenders)
    assert (game.probability(lambda s: s[1] == 0), game.mean_turns()) == (battle.win(), battle.mean_rounds())
    assert game.final_states() == battle.survivors()


def test_the_law_of_the_turns():
    game = examples.ruin(2, 5, Fraction(1, 3))
    function = game.turns_generating_function()
    (z,) = function.free_symbols
    assert Series.from_sympy(function)[:12] == [game.p_turns(n) for n in range(12)]
    mean, second = (function.diff(z, k).subs(z, 1) for k in (1, 2))
    assert (game.mean_turns(), game.turns_variance()) == (mean, second + mean - mean**2)


def test_hard_cases():
    stuck = Game("a", {"a": {"b": 1, "end": 1, "never": 0}, "b": MappingProxyType({"b": 1})}.get)
    assert (stuck.mean_turns(), stuck.turns_variance(), dict(stuck.final_states())) == (
        inf,
        inf,
        {"end": 0.5, None: 0.5},
    )
    assert stuck.probability(lambda s: s == "never") == 0
    assert stuck.simulate(100, max_turns=5).lower is None
    over = Game(7, lambda s: None)
    assert (over.mean_turns(), over.probability(lambda s: s == 7), over.p_turns(0), over.final_states()[7]) == (
        0,
        1,
        1,
        1,
    )
    assert Game(0, lambda n: {n + 1: 1}).probability(lambda n: n == 30_000) == 1
    assert Game(0, lambda n: {n + 1: 1, -1 - n: 1} if 0 <= n < 20_000 else None).mean_payoff(
        lambda n: "1/3"
    ) == Fraction(1, 3)


@pytest.mark.parametrize(
    ("result", "words"),
    [
        ({1: -1, 2: 2}, "not negative"),
        ({1: 0}, "above zero"),
        ([1, 2], "must return"),
        ({1: 1, 2: {3: 1}}, "mixes"),
        ({1: {3: 1}, 2: 1}, "every choice"),
        ({1: {}}, "above zero"),
        ({1: pi}, "exact"),
        ({1: "x"}, "not a number"),
        ({1: [1]}, "expected a number"),
    ],
)
def test_faulty_moves_name_the_state(result, words):
    with pytest.raises(InputError, match=f"at state 'odd': .*{words}"):
        Game(0, {0: {"odd": 1}, "odd": result}.get).mean_turns()


def test_exceptions_and_endless_games():
    with pytest.raises(InputError, match="at state 3: ZeroDivisionError"):
        Game(0, lambda n: {n + 1: 6 // (3 - n)}).mean_turns()
    with pytest.raises(LimitError, match="more than 500 states"):
        Game(0, lambda n: {n + 1: 1}, max_states=500).mean_turns()
    with pytest.raises(InputError, match="unhashable"):
        Game([], lambda s: None).mean_turns()


@pytest.fixture
def early_scout(monkeypatch):
    """It starts after the first states, and is in no hurry."""
    monkeypatch.setattr(graph, "_BETWEEN_CHECKS", 1000)
    monkeypatch.setattr(graph, "_LONG_SEARCH", 0)
    monkeypatch.setattr(graph, "_SCOUT_SPEED", 1e-9)


def test_an_endless_game_with_many_moves_is_refused_early(early_scout):
    asked = []

    def moves(n):
        asked.append(n)
        return dict.fromkeys(range(n + 1, n + 101), 1)

    with pytest.raises(LimitError, match="more than 5,000 states"):
        Game(0, moves, max_states=5000).mean_turns()
    assert len(asked) < 100


def test_the_scout_counts_only_states_that_the_search_would_find(early_scout):
    def moves(n):
        return {-n - 1: "0"} | dict.fromkeys(range(n + 1, n + 21), 1)

    assert Game(0, moves, max_states=420).probability(lambda n: n >= 400) == 1
    with pytest.raises(LimitError, match="more than 419 states"):
        Game(0, moves, max_states=419).probability(lambda n: n >= 400)


def test_a_game_that_does_not_fit_in_memory(monkeypatch):
    def greedy(n):
        raise MemoryError

    thresholds = gc.get_threshold()
    with pytest.raises(LimitError, match="does not fit in memory"):
        Game(0, greedy).mean_turns()
    monkeypatch.setattr(graph, "spare_memory", lambda: 10**6)
    with pytest.raises(LimitError, match="does not fit in memory"):
        Game(0, lambda n: {n + 1: 1, n + 2: 1}).mean_turns()
    assert gc.get_threshold() == thresholds


@pytest.mark.parametrize(("decimal", "binary"), [(0.1, Fraction(0.1)), (1e23, int(1e23))])
def test_equal_weights_that_are_read_differently(decimal, binary):
    game = Game(0, {0: {1: decimal, "lost": 1}, 1: {"won": binary, "lost": 1}}.get)
    first = Fraction(str(decimal))
    assert game.probability(examples.won) == first / (first + 1) * Fraction(binary) / (binary + 1)


def test_a_dense_core_in_floats():
    rng = random.Random(0)
    rows = {i: {j: rng.random() / 60 for j in range(60)} for i in range(60)}
    x = linear.unknowns({i: dict(row) for i, row in rows.items()}, dict.fromkeys(rows, 1.0))
    assert [1 + sum(a * x[j] for j, a in rows[i].items()) for i in rows] == pytest.approx([x[i] for i in rows])


def test_symbols():
    chance = examples.tennis(p).probability(examples.won)
    assert sympy.cancel(chance - p**4 * (15 - 34 * p + 28 * p**2 - 8 * p**3) / (1 - 2 * p + 2 * p**2)) == 0
    assert substitute(chance, p="3/5").exact == Fraction(29889, 40625)
    assert substitute(chance, p=q)[4] == 15
    assert argmax(examples.tennis(p).mean_turns(), 0, 1).digits(9) == "0.500000000"
    assert maximum(chance - p, "1/2", 1) > 0.2
    a, b = sympy.symbols("a b")
    assert Game(0, {0: {0: 1, 1: a, 2: b}}.get).final_states() == {1: a / (a + b), 2: b / (a + b)}
    with pytest.raises(InputError, match="give a policy"):
        Game(0, {0: {"x": {1: p, 2: 1}, "y": {1: 1}}}.get).mean_turns()


def test_an_icepool_die_is_a_distribution():
    icepool = pytest.importorskip("icepool")
    game = Game(0, lambda total: 2 @ icepool.d6 + total if total < 5 else None)
    assert game.final_states()[7] == game.probability(lambda total: total == 7) > Fraction(1, 6)


def test_a_plugin_reaches_the_command_line(astragal):
    assert astragal("eval", "craps.probability(won)", "--plugin", ROOT / "examples/games.py").out.startswith("244/495")


def test_symbols_in_a_game_that_may_not_end():
    ruin = Game(1, lambda n: {n + 1: p, n - 1: 1 - p} if 0 < n < 3 else {n: 1})
    assert sympy.cancel(ruin.probability(lambda n: n == 3) - p**2 / (1 - p + p**2)) == 0
    assert ruin.mean_turns() == inf
    assert str(Game(0, {0: {1: 1, 2: 1}, 1: {1: 1}}.get).turns_generating_function()) == "z/2"
    assert Game(0, {0: {1: p / (p + 1) + 1 / (p + 1), 2: 1}}.get).final_states()[1] == Fraction(1, 2)
    assert Game(0, lambda s: None).mean_payoff(lambda s: p * 0.517208123456) == p * sympy.Rational("0.517208123456")
