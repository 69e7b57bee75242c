"""Two players, rewards and the long run: against every pair of policies, and in balls against exact values."""

import logging
import math
import pickle
import random
import runpy
from fractions import Fraction
from itertools import product
from types import SimpleNamespace

import pytest
import sympy
from flint import fmpq, fmpq_mat
from twins import ROOT

from astragal import Battle, DomainError, Game, InputError, Number, Undecided, inf, log, pi, sqrt
from astragal.games.custom import answers, iteration, refinement
from astragal.numbers.graph import ball_at

examples = SimpleNamespace(**runpy.run_path(ROOT / "examples/games.py"))
won = examples.won
TINY = fmpq(1, 10**40)


class Table:
    """A random game. The states from `size` on are final."""

    def __init__(self, seed, size=4):
        self.rng = rng = random.Random(seed)
        self.size = size
        reach = size + rng.choice([0, 1, 2, 2, 2])
        self.actions = [
            [
                {rng.randrange(reach): rng.randint(1, 3) for _ in range(rng.choice([1, 1, 2, 3]))}
                for _ in range(rng.choice([1, 2, 2]))
            ]
            for _ in range(size)
        ]
        self.theirs = [rng.random() < 0.45 for _ in range(size)]
        kinds = rng.choice([[0], [0], [0, 0, 0, 1], [0, 0, 0, -2], [0, 0, 0, 0, 1, -1], [-2, -1, 0, 1, 3]])
        self.rewards = {key: rng.choice(kinds) for key in product(range(size), range(2), range(size + 2))}
        self.payoffs = {size: rng.randint(-2, 2), size + 1: rng.randint(-2, 2)}

    def game(self, exact=True, unit=1):
        def moves(i):
            if i < self.size:
                return {a: {j: unit * w for j, w in action.items()} for a, action in enumerate(self.actions[i])}

        return Game(0, moves, opponent=lambda i: self.theirs[i], exact=exact)

    def solve(self, game, unit=1, **options):
        payoff = None if options.get("long_run") else lambda i: unit * self.payoffs[i]
        return game.solve(payoff=payoff, reward=lambda *move: unit * self.rewards[move], **options)

    def policies(self):
        return list(product(*(range(len(actions)) for actions in self.actions)))

    def discounted(self, policy, discount):
        n = self.size + 2
        matrix = fmpq_mat([[int(i == j) for j in range(n)] for i in range(n)])
        right = fmpq_mat([[self.payoffs.get(i, 0)] for i in range(n)])
        for i, a in enumerate(policy):
            for j, weight in self.actions[i][a].items():
                chance = fmpq(weight, sum(self.actions[i][a].values()))
                matrix[i, j] -= discount * chance
                right[i, 0] += chance * self.rewards[i, a, j]
        return [Fraction(int(x.p), int(x.q)) for x in matrix.solve(right).entries()]

    def gains(self, policy):
        return [(x / 10**40).limit_denominator(10**12) for x in self.discounted(policy, 1 - TINY)]

    def total(self, policy):
        """It is NaN where it is undefined."""

        def reached(i):
            found = [i]
            for j in found:
                found += [k for k in (self.actions[j][policy[j]] if j < self.size else ()) if k not in found]
            return found

        recurrent = [i for i in reached(0) if i < self.size and all(i in reached(j) for j in reached(i))]
        earning = [i for i in recurrent if any(self.rewards[i, policy[i], j] for j in self.actions[i][policy[i]])]
        if earning:
            return sum(math.inf * self.gains(policy)[i] for i in earning)
        return self.discounted(policy, 1 - TINY)[0].limit_denominator(10**12)

    def require_a_saddle(self, solution, value, side=1):
        """Neither player does better by a change, wherever the other's policy leads."""
        chosen = solution.policy()
        pair = tuple(chosen.get(i, 0) for i in range(self.size))
        for other in self.policies():
            movers = {self.theirs[i] for i in range(self.size) if other[i] != pair[i]}
            if movers == {True}:
                assert not side * value(other) < side * value(pair)
            if movers == {False}:
                assert not side * value(other) > side * value(pair)
        return value(pair)


def value_of(solution):
    try:
        value = solution.value()
    except DomainError:
        return None
    return float(value) if value.is_infinite else value


@pytest.mark.parametrize("batch", range(3))
def test_against_all_pairs_of_policies(batch, monkeypatch):
    monkeypatch.setattr(iteration, "_WORTH_A_GUESS", 0 if batch else 100)
    seen = set()
    for seed in range(250 * batch, 250 * batch + 250):
        table = Table(seed)
        side, play = table.rng.choice([(1, "best"), (-1, "worst")])
        solution = table.solve(table.game(), play=play)
        total = table.require_a_saddle(solution, table.total, side)
        assert value_of(solution) == (total if total == total else None), seed
        seen.add(str(total) if isinstance(total, float) else "finite")
        if total == total:
            assert solution.policy()[0] in solution.best()
            assert value_of(table.solve(table.game(), play=solution.policy() if side > 0 else play)) == total, seed
        solution = table.solve(table.game(), play=play, long_run=True)
        assert solution.value() == table.require_a_saddle(solution, lambda p: table.gains(p)[0], side), seed  # noqa: B023
        solution = table.solve(table.game(), play=play, discount="9/10")
        assert solution.value() == table.require_a_saddle(solution, lambda p: table.discounted(p, fmpq(9, 10))[0], side)  # noqa: B023
    assert seen >= {"finite", "inf", "-inf"}


def encloses(ball, exact):
    ball = ball_at(ball, 200)
    return ball.is_finite() and ball.rad() < 1e-30 and ball.overlaps(ball_at(Number(exact), 400))


@pytest.mark.parametrize("options", [{}, {"long_run": True}, {"discount": "9/10"}])
@pytest.mark.parametrize(("weight", "unit"), [(1, 1), (pi, sqrt(2))])
def test_balls_against_exact_values(options, weight, unit):
    compared = 0
    for seed in range(70):
        table = Table(seed, size=3 + seed % 7)
        exact = value_of(table.solve(table.game(), **options))
        try:
            found = value_of(solution := table.solve(table.game(False, weight), unit, **options))
        except Undecided:
            assert (unit, options) != (1, {})
            continue
        assert encloses(found, unit * exact) if isinstance(exact, Number) else found == exact, seed
        if isinstance(exact, Number):
            both_fixed = Game(0, table.game()._moves)
            assert table.solve(both_fixed, play=solution.policy(), **options).value() == exact, seed
        compared += 1
    assert compared > 55


def test_the_check_in_balls_can_fail(monkeypatch):
    """A margin that is too small must be caught, and the component is then solved another way."""
    margins, outcomes = refinement.System._margins, []
    enclosed = refinement.System.enclosed
    monkeypatch.setattr(refinement.System, "_margins", lambda *parts: margins(*parts) / 2**20)
    monkeypatch.setattr(refinement.System, "enclosed", lambda *parts: outcomes.append(enclosed(*parts)) or outcomes[-1])
    assert encloses(examples.pig_race(6, exact=False).probability(won), examples.pig_race(6).probability(won))
    assert set(outcomes) == {None}


def from_table(table, theirs, **options):
    return Game(0, lambda s: dict(enumerate(table[s])) if s in table else None, opponent=theirs, **options)


@pytest.mark.parametrize("exact", [True, False])
def test_where_naive_methods_fail(exact):
    cycling = {
        0: [{2: 8, "won": 1, "L": 1}, {1: 8, "L": 2}],
        1: [{1: 5, "won": 2, "L": 3}, {0: 9, "L": 1}],
        2: [{"won": 2, "L": 8}, {0: 8, "won": 1, "L": 1}],
    }
    solution = from_table(cycling, bool, exact=exact).solve(won)
    assert [solution.value(s) for s in range(3)] == [Fraction(13, 50), Fraction(117, 500), Fraction(1, 5)]
    stalling = {0: [{1: 1}, {"won": 1, "L": 2}], 1: [{0: 1}, {"won": 2, "L": 1}]}
    solution = from_table(stalling, bool, exact=exact).solve(won)
    assert (solution.value(), solution.best(), solution.policy()) == (Fraction(1, 3), (0, 1), {0: 1, 1: 0})
    assert from_table(stalling, bool, exact=exact).probability(won, play={0: 0}) == 0


def test_published_games():
    assert examples.pig_race(10).probability(won).places(4) == "0.7094"
    assert examples.pig_race(40, exact=False).probability(won).digits(19) == "0.5446943934816964172"
    assert encloses(examples.hog(12, exact=False).probability(won), examples.hog(12).probability(won))
    battle = examples.open_battle(6, 4).solve(lambda state: state[2] == 0)
    assert (battle.value(), battle.best(), battle.best((1, 6, 4, 3))) == (Battle(6, 4).win(), (3,), (2,))
    assert examples.parrondo.long_run(examples.winnings) == Fraction(12, 37)
    mixed = Game(0, lambda c: {(c + 1) % 3: 25 if c else 12, (c - 1) % 3: 15 if c else 28})
    assert mixed.long_run(examples.winnings) == Fraction(18, 709)
    assert dict(mixed.stationary()) == {0: Fraction(245, 709), 1: Fraction(180, 709), 2: Fraction(284, 709)}
    assert examples.craps.given(won).mean_turns() == Fraction(9858, 3355)

    def d100(face):
        again = dict.fromkeys(range(1, 101), 1)
        return {0: again, "kept": None}.get(face, {"keep": {"kept": 1}, "again": again})

    pay = {"again": lambda face: -1, "keep": lambda face: face, None: lambda face: 0}
    assert Game(0, d100).mean_reward(lambda face, choice, after: pay[choice](face)) == Fraction(1223, 14)


def test_a_large_chain_in_balls():
    game = examples.left_center_right(3)
    twin = Game(game.start, game._moves)
    assert encloses(game.mean_turns(), twin.mean_turns())
    assert encloses(game.turns_variance(), twin.turns_variance())
    assert encloses(game.p_turns(9), twin.p_turns(9))
    law, exact_law = game.final_states(), twin.final_states()
    assert set(law) == set(exact_law)
    assert all(encloses(law[state], exact_law[state]) for state in law)
    assert game.mean_turns().digits(300) == twin.mean_turns().digits(300)
    assert pickle.loads(pickle.dumps(game.mean_turns())).digits(50) == twin.mean_turns().digits(50)


def test_a_board_in_the_long_run():
    def moves(square):
        return {10 if (square + roll) % 80 == 30 else (square + roll) % 80: n for roll, n in examples.TWO_DICE.items()}

    law, balls = Game(0, moves).stationary(), Game(0, moves, exact=False).stationary()
    assert law.mode() == (10,)
    assert all(law[j] == sum(law[i] * moves(i).get(j, 0) for i in law) / 36 for j in (0, 10, 17, 30))
    assert all(encloses(balls[square], law[square]) for square in law)
    mean = Game(0, moves, exact=False).long_run(lambda square, choice, after: sqrt(square))
    assert encloses(mean, sum(law[square] * sqrt(square) for square in law))


def test_irrational_numbers():
    solution = examples.kelly(125, 2)
    assert encloses(solution.value(), log(125) + 2 * (3 * log("6/5") + 2 * log("4/5")) / 5)
    assert solution.best() == (25,)
    with pytest.raises(InputError, match="exact=False"):
        Game(0, {0: {1: 1}}.get).mean_payoff(lambda s: pi)


def test_a_tie_in_balls_is_proved_or_undecided(monkeypatch):
    table = {0: [{1: 1}, {2: 1}], 1: [{1: 1, "won": 1, "L": 2}], 2: [{2: 4, "won": 1, "L": 2}]}
    assert from_table(table, None, exact=False).solve(won).best() == (0, 1)
    monkeypatch.setattr(answers, "SMALL", 0)
    monkeypatch.setattr(answers, "_STATES_TIMES_BITS", 1000)
    with pytest.raises(Undecided, match="at state 0"):
        from_table(table, None, exact=False).solve(won).best()


def test_totals_that_are_not_finite():
    fork = Game(0, {0: {1: 1, 2: 2}, 1: {1: 1}, 2: {2: 1}}.get)
    assert fork.mean_reward(lambda s, c, after: s) == inf
    assert fork.mean_reward(lambda s, c, after: -(s == 1)) == -inf
    assert fork.long_run(lambda s, c, after: s) == Fraction(5, 3)
    assert fork.mean_reward(lambda s, c, after: 1, discount=0) == 1
    with pytest.raises(DomainError, match="undefined"):
        fork.mean_reward(lambda s, c, after: (0, 1, -1)[s])
    g = sympy.Symbol("g")
    assert sympy.cancel(fork.mean_reward(lambda s, c, after: 1, discount=g) - 1 / (1 - g)) == 0


def test_given_a_goal():
    ruin = examples.ruin(2, 5, Fraction(1, 2))
    assert ruin.given(lambda n: n == 5).mean_turns() == Fraction(5**2 - 2**2, 3)
    assert Game(2, ruin._moves, exact=False).given(lambda n: n == 5).mean_turns().digits(9) == "7.00000000"
    p = sympy.Symbol("p")
    turns = examples.ruin(2, 5, p).given(lambda n: n == 5).mean_turns()
    assert turns.subs(p, sympy.Rational(1, 2)) == 7
    running = Game(0, lambda n: {n + 1: 1, n + 2: 1} if n < 4 else None)
    assert running.given(lambda n: n == 1).mean_turns() == 1 + Game(1, running._moves).mean_turns()
    with pytest.raises(InputError, match="before and after"):
        ruin.given(lambda n: n == 3)
    with pytest.raises(DomainError, match="never reached"):
        ruin.given(lambda n: n == 9)


@pytest.mark.parametrize("seed", range(40))
def test_the_law_of_the_turns(seed):
    table = Table(seed)
    law = Game(0, lambda i: table.actions[i][0] if i < table.size else None).turns()
    chances = list(law.table(300).values())
    assert law.tail(7) == 1 - sum(chances[:8])
    assert law.mode() == tuple(n for n, p in enumerate(chances) if p == max(chances) > 0)
    for level in Number("1/3"), 1 - law[inf] or 1:
        assert law.quantile(level) == next((n for n in range(300) if 1 - law.tail(n) >= level), inf)


def test_a_law_is_not_kept_past_a_change_of_the_rules():
    weights = {0: 1, 1: 1}
    game = Game(0, {0: weights}.get)
    assert game.turns() is game.turns()
    weights[0] = 2
    assert game.p_turns(1) == Fraction(1, 3)


def test_simulated_totals():
    race = examples.pig_race(10)
    assert abs(race.simulate(10**8, won).distance(race.probability(won))) < 4
    timid = lambda state: "hold"  # noqa: E731
    assert abs(race.simulate(10**8, won, timid).distance(race.probability(won, timid))) < 4
    for seed in 2, 5, 11, 14:
        table = Table(seed)
        aim = {"payoff": table.payoffs.get, "reward": lambda *move: table.rewards[move], "discount": "1/2"}  # noqa: B023
        estimate, exact = table.game().simulate(3000, **aim), table.game().solve(**aim).value()
        assert abs(estimate.value - float(exact)) <= 4 * (estimate.standard_error or 1e-12)
    assert examples.craps.simulate(10**6, payoff=lambda s: 1 if won(s) else -1).histogram.keys() == {1, -1}


def test_a_long_exact_solve_suggests_balls(monkeypatch, caplog):
    monkeypatch.setattr(answers, "PATIENT_SECONDS", 0)
    with caplog.at_level(logging.WARNING):
        examples.pig_race(15).probability(won)
    assert "exact=False" in caplog.text


@pytest.mark.parametrize(
    ("attempt", "words"),
    [
        (lambda g: g.mean_reward(1), "the reward must be a function"),
        (lambda g: g.mean_reward(lambda s: 1), "at state 0: TypeError"),
        (lambda g: g.mean_reward(lambda *move: inf), "finite"),
        (lambda g: g.mean_reward(lambda *move: 1, discount=2), "from 0 to 1"),
        (lambda g: g.solve(won, reward=max), "not both"),
        (lambda g: g.solve(long_run=True), "takes a reward"),
        (lambda g: Game(0, dict, opponent=1), "the opponent must be a function"),
    ],
)
def test_bad_questions(attempt, words):
    with pytest.raises(InputError, match=words):
        attempt(examples.craps)


def test_balls_avoid_a_trap():
    game = Game(0, {0: {"trap": {"stuck": 1}, "go": {"end": 1}}, "stuck": {"stuck": 1}}.get, exact=False)
    assert (game.solve().policy(), game.solve().best(), game.p_turns(1)) == ({0: "go"}, ("go",), 1)


@pytest.mark.parametrize("order", ["AB", "BA"])
def test_a_tie_goes_to_a_defined_total(order):
    table = {0: {way: {way: 1} for way in order}, "A": {"A": 1, "C": 1}, "C": {"A": 1, "C": 1}, "B": {"end": 1}}
    assert (
        Game(0, table.get).mean_reward(lambda s, c, t: {0: int(c == "B"), "B": -1}.get(s, 1 if t == "A" else -1)) == 0
    )


def test_formulas_with_long_coefficients():
    game = Game(1, lambda n: {n + 1: 49, n - 1: 51} if 0 < n < 14 else None)
    function = game.turns_generating_function()
    assert function == sympy.factor(function)
    assert function.diff().subs("z", 1) == game.mean_turns()


def test_a_tiny_chance_in_balls():
    game = Game(1, lambda n: {n + 1: 1, n - 1: 3} if 0 < n < 2100 else None, exact=False)
    assert game.probability(lambda n: n == 2100).digits(9) == (2 / (Number(3) ** 2100 - 1)).digits(9)


def test_given_in_balls_settles_ties():
    assert Game(1, examples.ruin(1, 4, 0.5)._moves, exact=False).given(lambda n: n == 4).turns().quantile("1/2") == 3


def test_a_simulated_game_that_never_ends_pays_nothing():
    estimate = Game(0, {0: {"won": 1, 1: 1}, 1: {1: 1}}.get).simulate(10**6, payoff=lambda s: 1, max_turns=5)
    assert (round(estimate.value, 2), estimate.lower, estimate.trials) == (0.5, None, 10**6)
